//! The fields that compiled code touches, each with the class of memory that it belongs to.

use std::mem::offset_of;

use davit_midend::ir::{AliasKind, Type};
use davit_python_abi::objects::*;
use davit_python_abi::state::State;
use davit_python_abi::value::Word;

pub const WORD: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Memory {
    pub name: &'static str,
    pub is_record: bool,
    pub is_immutable: bool,
    /// Every value stored is a count, which is far from overflowing.
    pub is_length: bool,
    pub within: Option<&'static Memory>,
}

impl Memory {
    const fn any(name: &'static str) -> Self {
        Memory { name, is_record: false, is_immutable: false, is_length: false, within: None }
    }

    const fn record(name: &'static str) -> Self {
        Memory { is_record: true, ..Memory::any(name) }
    }

    const fn immutable(name: &'static str) -> Self {
        Memory { is_immutable: true, ..Memory::any(name) }
    }

    const fn of_lengths(self) -> Self {
        Memory { is_length: true, ..self }
    }

    pub fn kind(self) -> AliasKind {
        match (self.is_immutable, self.is_record) {
            (true, _) => AliasKind::Immutable,
            (_, true) => AliasKind::Record,
            _ => AliasKind::Any,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    pub offset: usize,
    pub ty: Type,
    pub memory: Memory,
}

impl Field {
    const fn word(offset: usize, memory: Memory) -> Self {
        Field { offset, ty: Type::I64, memory }
    }

    pub const fn typed(self, ty: Type) -> Self {
        Field { ty, ..self }
    }

    /// The word that lies `index` words further on.
    pub const fn at(self, index: usize) -> Self {
        Field { offset: self.offset + index * WORD, ..self }
    }
}

const FIXED: Memory = Memory::immutable("fixed");
pub const LIST_LENGTHS: Memory = Memory::record("list.length").of_lengths();
pub const LISTS: Memory = Memory::record("list");
pub const LIST_ITEMS: Memory = Memory::any("list.items");
pub const ARGUMENTS: Memory = Memory::any("arguments");
pub const FRAMES: Memory = Memory::any("frame");
pub const CARDS: Memory = Memory::any("cards");
/// Whatever else the runtime changes.
pub const RUNTIME: Memory = Memory::any("runtime");
const CURSORS: Memory = Memory::any("cursors");
const GENERATORS: Memory = Memory::record("generator");

/// The runtime may renumber an instance, but never to or from a builtin class.
pub const BUILTIN_CLASS: Field = Field::word(offset_of!(Header, class), FIXED).typed(Type::I32);
pub const CLASS: Field = Field { memory: Memory::record("class"), ..BUILTIN_CLASS };
/// Not for strings and bytes, whose hash is filled in later.
pub const AUX: Field = Field::word(offset_of!(Header, aux), FIXED).typed(Type::I32);

pub const FIRST_LIMB: Field = Field::word(offset_of!(BigInt, limbs), FIXED);
pub const COMPLEX_PART: Field = Field::word(offset_of!(Complex, parts), FIXED).typed(Type::F64);
pub const STR_LENGTH: Field = Field::word(offset_of!(Str, length), FIXED).typed(Type::I32);
pub const STR_WIDTH: Field = Field::word(offset_of!(Str, width), FIXED).typed(Type::I8);
pub const STR_DATA: Field = Field::word(offset_of!(Str, data), FIXED);
pub const BYTES_LENGTH: Field =
    Field::word(offset_of!(Bytes, length), Memory::immutable("bytes.length").of_lengths());
pub const BYTES_DATA: Field = Field::word(offset_of!(Bytes, data), FIXED);
const BYTE_ARRAYS: Memory = Memory::record("bytearray").of_lengths();
pub const BYTE_ARRAY_LENGTH: Field = Field::word(offset_of!(ByteArray, length), BYTE_ARRAYS);
pub const BYTE_ARRAY_DATA: Field =
    Field::word(offset_of!(ByteArray, data), Memory::record("bytearray.data"));
pub const BYTE_ARRAY_CAPACITY: Field = Field::word(offset_of!(ByteArray, capacity), BYTE_ARRAYS);
pub const BYTE: Field = Field::word(0, Memory::any("bytes")).typed(Type::I8);
pub const ARRAY_BYTES: Field = Field::word(offset_of!(Array, bytes), FIXED);
pub const ARRAY_LETTER: Field = Field::word(offset_of!(Array, letter), FIXED).typed(Type::I8);
pub const TEXT_UNIT: Field = Field::word(0, FIXED).typed(Type::I8);
pub const TUPLE_ITEM: Field = Field::word(offset_of!(Tuple<Word>, items), FIXED);
pub const LIST_LENGTH: Field = Field::word(offset_of!(List<Word>, length), LIST_LENGTHS);
pub const LIST_DATA: Field = Field::word(offset_of!(List<Word>, items), LISTS);
pub const LIST_CAPACITY: Field = Field::word(offset_of!(List<Word>, capacity), LISTS);
pub const LIST_ITEM: Field = Field::word(0, LIST_ITEMS);
/// An item that is tested, as soon as it is read, to be an object.
pub const LIST_ROW: Field =
    Field::word(0, Memory { within: Some(&LIST_ITEMS), ..Memory::any("list.rows") });
/// An item that is tested, just before it is overwritten, to be no object. So it is no row.
pub const LIST_NUMBER: Field =
    Field::word(0, Memory { within: Some(&LIST_ITEMS), ..Memory::any("list.numbers") });
const DICTS: Memory = Memory::record("dict");
pub const DICT_USED: Field = Field::word(offset_of!(Dict<Word>, used), DICTS);
pub const DICT_ENTRIES: Field = Field::word(offset_of!(Dict<Word>, entries), DICTS);
pub const DICT_FIRST: Field = Field::word(offset_of!(Dict<Word>, first), DICTS);
const ENTRIES: Memory = Memory::any("dict.entries");
pub const ENTRY_HASH: Field = Field::word(offset_of!(DictEntry<Word>, hash), ENTRIES);
pub const ENTRY_KEY: Field = Field::word(offset_of!(DictEntry<Word>, key), ENTRIES);
pub const ENTRY_VALUE: Field = Field::word(offset_of!(DictEntry<Word>, value), ENTRIES);
pub const VIEW_DICT: Field = Field::word(offset_of!(DictView<Word>, dict), FIXED);
pub const VIEW_PART: Field = Field::word(offset_of!(DictView<Word>, part), FIXED).typed(Type::I8);
const ITERATORS: Memory = Memory::record("iterator");
pub const ITERATOR_DICT: Field = Field::word(offset_of!(DictIterator<Word>, dict), ITERATORS);
pub const ITERATOR_POSITION: Field =
    Field::word(offset_of!(DictIterator<Word>, position), ITERATORS);
pub const ITERATOR_LENGTH: Field = Field::word(offset_of!(DictIterator<Word>, length), ITERATORS);
pub const ITERATOR_LEFT: Field = Field::word(offset_of!(DictIterator<Word>, left), ITERATORS);
pub const ITERATOR_PART: Field =
    Field::word(offset_of!(DictIterator<Word>, part), FIXED).typed(Type::I8);
pub const TABLE_LENGTH: Field =
    Field::word(offset_of!(Table, length), Memory::record("table.length").of_lengths());
pub const CELL_VALUE: Field = Field::word(offset_of!(Cell<Word>, value), Memory::record("cell"));
pub const FUNCTION_CODE: Field = Field::word(offset_of!(Function<Word>, code), FIXED);
pub const FUNCTION_CELL: Field = Field::word(offset_of!(Function<Word>, cells), FIXED);
pub const FUNCTION_DEFAULTS: Field =
    Field::word(offset_of!(Function<Word>, defaults), Memory::record("function"));
pub const FUNCTION_KEYWORD_DEFAULTS: Field =
    Field { offset: offset_of!(Function<Word>, keyword_defaults), ..FUNCTION_DEFAULTS };
pub const METHOD_FUNCTION: Field = Field::word(offset_of!(Method<Word>, function), FIXED);
pub const METHOD_RECEIVER: Field = Field::word(offset_of!(Method<Word>, receiver), FIXED);
pub const RANGE_START: Field = Field::word(offset_of!(Range<Word>, start), FIXED);
pub const RANGE_STOP: Field = Field::word(offset_of!(Range<Word>, stop), FIXED);
pub const RANGE_STEP: Field = Field::word(offset_of!(Range<Word>, step), FIXED);
pub const RANGE_LENGTH: Field = Field::word(offset_of!(Range<Word>, length), FIXED);
pub const EXTRAS: Field = Field::word(offset_of!(Instance<Word>, extras), Memory::record("extras"));
pub const PAYLOAD: Field = Field::word(offset_of!(Wrapper<Word>, payload), FIXED);
pub const WRAPPER_SLOT: Field = Field { offset: offset_of!(Wrapper<Word>, slots), ..INSTANCE_SLOT };
pub const INSTANCE_SLOT: Field =
    Field::word(offset_of!(Instance<Word>, slots), Memory::record("slots"));
pub const GENERATOR_POINT: Field =
    Field::word(offset_of!(Generator<Word>, point), GENERATORS).typed(Type::I32);
pub const GENERATOR_STATUS: Field =
    Field::word(offset_of!(Generator<Word>, status), GENERATORS).typed(Type::I8);
pub const GENERATOR_DELEGATE: Field =
    Field::word(offset_of!(Generator<Word>, delegate), GENERATORS);
pub const GENERATOR_RESUME: Field = Field::word(offset_of!(Generator<Word>, resume), FIXED);
pub const GENERATOR_FUNCTION: Field = Field::word(offset_of!(Generator<Word>, function), FIXED);
pub const GENERATOR_FRAME: usize = offset_of!(Generator<Word>, slots);

pub const ROOT: Field = Field::word(0, Memory::record("roots"));
pub const FRAME_SLOT: Field = Field::word(0, FRAMES);
pub const ARGUMENT: Field = Field::word(0, ARGUMENTS);
pub const CARD: Field = Field::word(0, CARDS).typed(Type::I8);
pub const DEPTH_LEFT: Field =
    Field::word(offset_of!(State<Word>, depth_left), Memory::any("depth"));
pub const SITE: Field = Field::word(0, Memory::any("sites"));
pub const SURPRISE: Field = Field::word(offset_of!(State<Word>, surprise), RUNTIME);
pub const CURSOR: Field = Field::word(offset_of!(State<Word>, cursors), CURSORS);
