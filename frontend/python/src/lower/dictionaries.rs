//! Views of dictionaries, and loops over them.

use davit_midend::ir::{BinaryOp, BlockId, Edge, IntCondition, Type, Value};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::objects::{DictEntry, DictIterator, DictView, HOLE, Part};
use davit_python_abi::value::Word;

use super::emitter::Emitter;
use super::layout;
use super::operand::Operand;

/// What an iterator of this class gives, if it is one of a dictionary's.
pub fn part_of(class: BuiltinClass) -> Option<Part> {
    Part::ALL.into_iter().find(|part| part.iterator() == class)
}

impl Emitter<'_, '_> {
    pub fn new_view(&mut self, dict: &Operand, part: Part) -> Value {
        let (dict, number) = (self.boxed(dict), self.word(part as u64));
        let view = self.new_object(part.view(), size_of::<DictView<Word>>());
        self.set(view, layout::VIEW_DICT, dict);
        self.set(view, layout::VIEW_PART, number);
        view
    }

    /// The subject is a dictionary or a view of one.
    pub fn iterate_dict(&mut self, subject: &Operand, class: BuiltinClass) -> Value {
        let (subject, part) = (self.boxed(subject), Part::of_view(class));
        let dict = if part.is_some() { self.get(subject, layout::VIEW_DICT) } else { subject };
        let (part, length) = (part.unwrap_or(Part::Key), self.get(dict, layout::TABLE_LENGTH));
        let iterator = self.new_object(part.iterator(), size_of::<DictIterator<Word>>());
        let part = self.word(part as u64);
        self.set(iterator, layout::ITERATOR_DICT, dict);
        self.set(iterator, layout::ITERATOR_LENGTH, length);
        self.set(iterator, layout::ITERATOR_LEFT, length);
        self.set(iterator, layout::ITERATOR_PART, part);
        iterator
    }

    /// Gives the position of the next entry, and whether there is none. Doing it again is harmless.
    pub fn find_next_entry(&mut self, iterator: &Operand, exit: BlockId) -> (Value, Value) {
        let iterator = self.boxed(iterator);
        let dict = self.get(iterator, layout::ITERATOR_DICT);
        self.require(IntCondition::NotEqual, dict, 0, exit);
        let lengths =
            [self.get(dict, layout::TABLE_LENGTH), self.get(iterator, layout::ITERATOR_LENGTH)];
        let is_unchanged = self.compare(IntCondition::Equal, lengths[0], lengths[1]);
        self.guard(is_unchanged, exit);

        let ([again, hole, ended, join], start) =
            ([(); 4].map(|()| self.block()), self.get(iterator, layout::ITERATOR_POSITION));
        self.jump(again, &[start]);
        self.switch_to(again);
        let (position, used) =
            (self.block_param(again, Type::I64), self.get(dict, layout::DICT_USED));
        let is_inside = self.compare(IntCondition::Below, position, used);
        self.guard(is_inside, ended);
        let entry = self.entry(dict, position);
        let hash = self.get(entry, layout::ENTRY_HASH);
        self.require(IntCondition::NotEqual, hash, HOLE, hole);
        let (left, no) = (self.get(iterator, layout::ITERATOR_LEFT), self.bool(false));
        self.require(IntCondition::NotEqual, left, 0, exit);
        self.jump(join, &[no]);

        self.switch_to(hole);
        let (next, first) = (self.add_imm(position, 1), self.get(dict, layout::DICT_FIRST));
        let is_early = self.compare(IntCondition::Below, next, first);
        self.branch(is_early, Edge::new(again, &[first]), Edge::new(again, &[next]));

        self.switch_to(ended);
        let (nothing, yes) = (self.word(0), self.bool(true));
        self.set(iterator, layout::ITERATOR_DICT, nothing);
        self.jump(join, &[yes]);
        self.switch_to(join);
        (position, self.block_param(join, Type::I8))
    }

    /// Moves the iterator past the entry that was found.
    pub fn take_entry(&mut self, iterator: Value, part: Part, position: Value) -> Operand {
        let [dict, left] =
            [layout::ITERATOR_DICT, layout::ITERATOR_LEFT].map(|it| self.get(iterator, it));
        let (next, left) = (self.add_imm(position, 1), self.add_imm(left, -1));
        self.set(iterator, layout::ITERATOR_POSITION, next);
        self.set(iterator, layout::ITERATOR_LEFT, left);
        self.has_effect = true;
        let entry = self.entry(dict, position);
        let [key, value] = [layout::ENTRY_KEY, layout::ENTRY_VALUE].map(|it| self.get(entry, it));
        Operand::Word(match part {
            Part::Key => key,
            Part::Value => value,
            Part::Item => self.new_tuple(&[key, value]),
        })
    }

    fn entry(&mut self, dict: Value, position: Value) -> Value {
        let offset = self.binary_imm(BinaryOp::Mul, position, size_of::<DictEntry<Word>>() as i64);
        let entries = self.get(dict, layout::DICT_ENTRIES);
        self.add(entries, offset)
    }
}
