//! The objects that compiled code reads, writes or emits as static data. A zero-length array
//! marks items that follow the object. Static objects are writable, and are never collected.

use crate::classes::BuiltinClass;
use crate::program::Code;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Header {
    /// A [`BuiltinClass`] exactly, or a class of the program.
    pub class: u32,
    /// Its meaning depends on the class.
    pub aux: u32,
}

/// `aux` is the number of limbs as an `i32`, negated for a negative number. Limbs hold the
/// magnitude, least significant first, and the last is not zero.
#[repr(C)]
pub struct BigInt {
    pub header: Header,
    pub limbs: [u64; 0],
}

/// `aux` is the [hash](crate::text::hash), or 0 until it is needed.
#[repr(C)]
pub struct Str {
    pub header: Header,
    pub length: u32,
    /// The narrowest that holds every code point.
    pub width: crate::text::Width,
    /// The runtime's note of how it was built. It is 0 in static data.
    pub appends: u8,
    pub data: *const u8,
}

/// `aux` is the hash, or 0 until it is needed.
#[repr(C)]
pub struct Bytes {
    pub header: Header,
    pub length: usize,
    pub data: *const u8,
}

/// Starts as [`Bytes`] does, but its length and data change.
#[repr(C)]
pub struct ByteArray {
    pub header: Header,
    pub length: usize,
    pub data: *mut u8,
    pub capacity: usize,
}

/// An `array.array`.
#[repr(C)]
pub struct Array {
    pub header: Header,
    pub bytes: *mut ByteArray,
    /// Its type code.
    pub letter: u8,
    pub item_size: u8,
}

/// `aux` is the length.
#[repr(C)]
pub struct Tuple<V> {
    pub header: Header,
    pub items: [V; 0],
}

/// With all fields zero it is empty.
#[repr(C)]
pub struct List<V> {
    pub header: Header,
    pub length: usize,
    pub items: *mut V,
    pub capacity: usize,
}

/// Each field is an `int`.
#[repr(C)]
pub struct Range<V> {
    pub header: Header,
    pub start: V,
    pub stop: V,
    pub step: V,
    pub length: V,
}

/// A function or a native, bound to its first argument.
#[repr(C)]
pub struct Method<V> {
    pub header: Header,
    pub function: V,
    pub receiver: V,
}

/// How every `dict`, `set`, `frozenset` and `deque` starts.
#[repr(C)]
pub struct Table {
    pub header: Header,
    pub length: usize,
}

#[repr(C)]
pub struct Dict<V> {
    pub table: Table,
    /// How many entries there are, holes included.
    pub used: usize,
    pub entries: *mut DictEntry<V>,
    pub capacity: usize,
    pub index: usize,
    /// Only holes precede it.
    pub first: usize,
    /// What stands in for the index of a short dictionary.
    pub tags: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DictEntry<V> {
    pub hash: i64,
    pub key: V,
    pub value: V,
}

/// The hash of an entry that has been removed. Nothing else hashes to it.
pub const HOLE: i64 = -1;

/// What of each entry a view or an iterator shows.
#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Key,
    Value,
    Item,
}

impl Part {
    pub const ALL: [Part; 3] = [Part::Key, Part::Value, Part::Item];

    pub const fn view(self) -> BuiltinClass {
        use BuiltinClass::{DictItems, DictKeys, DictValues};
        [DictKeys, DictValues, DictItems][self as usize]
    }

    /// The class of the iterator that goes forward.
    pub const fn iterator(self) -> BuiltinClass {
        use BuiltinClass::{DictItemIterator, DictKeyIterator, DictValueIterator};
        [DictKeyIterator, DictValueIterator, DictItemIterator][self as usize]
    }

    pub fn of_view(class: BuiltinClass) -> Option<Part> {
        Part::ALL.into_iter().find(|part| part.view() == class)
    }
}

#[repr(C)]
pub struct DictView<V> {
    pub header: Header,
    pub dict: V,
    pub part: Part,
}

#[repr(C)]
pub struct DictIterator<V> {
    pub header: Header,
    /// Dropped at the end.
    pub dict: Option<V>,
    pub position: usize,
    /// The length that the dictionary must keep.
    pub length: usize,
    pub left: usize,
    pub part: Part,
    pub is_backward: bool,
}

#[repr(C)]
pub struct Cell<V> {
    pub header: Header,
    pub value: Option<V>,
}

#[repr(C)]
pub struct Function<V: 'static> {
    pub header: Header,
    pub code: &'static Code<V>,
    /// A tuple, for the last positional parameters.
    pub defaults: Option<V>,
    /// A dictionary, for keyword-only parameters.
    pub keyword_defaults: Option<V>,
    /// Whatever the program has set on the function, in a form that is the runtime's own.
    pub attributes: Option<V>,
    pub cells: [V; 0],
}

/// Takes positional arguments, their count, and a tuple naming the keyword arguments that follow
/// them. Gives nothing if it raised.
pub type NativeEntry<V> = unsafe extern "C" fn(*const V, usize, Option<V>) -> Option<V>;

/// A member of the [native tables](crate::natives). The compiler emits those that it can reach.
/// `aux` is its [`Kind`](crate::natives::Kind).
#[repr(C)]
pub struct Native<V> {
    pub header: Header,
    pub entry: NativeEntry<V>,
    pub name: V,
    /// The builtin class that it belongs to, or 0 for a member of a module.
    pub owner: usize,
}

/// An instance of a class that has a [`StaticClass`](crate::program::StaticClass).
#[repr(C)]
pub struct Instance<V> {
    pub header: Header,
    /// Attributes that have no slot, in a form that is the runtime's own.
    pub extras: Option<V>,
    pub slots: [Option<V>; 0],
}

/// The same, for a class derived from a builtin one.
#[repr(C)]
pub struct Wrapper<V> {
    pub header: Header,
    pub extras: Option<V>,
    /// An exact instance of the builtin, which holds the contents. It is never replaced.
    pub payload: V,
    pub slots: [Option<V>; 0],
}

/// Takes an [idle](status::IDLE) generator and the value sent, or nothing to raise the pending
/// exception where it stopped. Gives the value yielded or returned, or nothing if it raised. It
/// keeps `point` and `status` up to date, so compiled code can call it as well as the runtime.
pub type Resume<V> = unsafe extern "C" fn(V, Option<V>) -> Option<V>;

/// A generator, coroutine or asynchronous generator. `aux` is the runtime's own.
#[repr(C)]
pub struct Generator<V> {
    pub header: Header,
    /// Where it stopped: 0 before the first step, which must be sent `None`.
    pub point: u32,
    pub status: u8,
    pub resume: Resume<V>,
    pub function: V,
    /// `resume` takes the first step of a `yield from` or `await`. If that yields, it stores the
    /// iterator here. The runtime drives it to its end, clears this, and resumes with the outcome.
    pub delegate: Option<V>,
    /// The runtime's own.
    pub link: Option<V>,
    /// The exception being handled where it stopped.
    pub handled: Option<V>,
    /// `resume` stores here with no barrier, and marks the cards when it stops.
    pub slots: [Option<V>; 0],
}

/// What a generator is doing. The runtime has further states of its own.
pub mod status {
    pub const IDLE: u8 = 0;
    pub const RUNNING: u8 = 1;
    pub const FINISHED: u8 = 2;
    pub const DELEGATING: u8 = 4;
}

#[repr(C)]
pub struct Complex {
    pub header: Header,
    /// The real part, and then the imaginary.
    pub parts: [f64; 2],
}
