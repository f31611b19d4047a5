//! Lengths, items and loops, for operands known to be exactly of a builtin class.

use std::rc::Rc;

use davit_midend::ir::{BinaryOp, BlockId, IntCondition, Type as MachineType, Value};
use davit_python_abi::classes::BuiltinClass::{self, *};
use davit_python_abi::routines::Routine;
use davit_python_abi::{objects, text, value};

use super::dictionaries::part_of;
use super::emitter::Emitter;
use super::layout;
use super::operand::{Operand, Recipe};
use super::operations::Site;
use super::walker::Walker;
use crate::hir::{Constant, Operation};
use crate::infer::{Atom, Rep, Test, Type, Width};

fn is_indexed(class: BuiltinClass) -> bool {
    matches!(class, List | Tuple | Str | Bytes | ByteArray)
}

/// Whether an item of this type is likely to be subscripted in turn.
pub fn is_row(ty: &Type) -> bool {
    !ty.is_empty()
        && ty.atoms().all(|atom| matches!(atom.builtin_class(), Some(List | ByteArray | Array)))
}

fn is_flat(items: &Type) -> bool {
    items.width == Width::Small && items.atoms().all(|atom| atom.is_number() || atom == Atom::NONE)
}

impl Walker<'_, '_> {
    /// The subject may be the payload of `instance`.
    pub fn builtin_operation(&mut self, site: &Site, class: BuiltinClass, instance: Option<Value>) {
        let subject = &site.operands[0];
        let has_index =
            || site.types[1].atoms().any(|atom| atom.is_integer() || atom == Atom::Unknown);
        let routine = match (site.operation, class) {
            (Operation::Truth, _) => {
                return match self.builtin_truth(subject, class) {
                    Some(truth) => self.give(Operand::Bool(truth)),
                    None => self.leave_to_generic(),
                };
            }
            (Operation::Unpack { count, star: None }, List | Tuple) => {
                return self.unpack(subject, class, count);
            }
            (Operation::GetAttribute(name), Complex) => {
                let miss = self.miss();
                let parts = self.complex_parts(subject, miss);
                return self.give(Operand::Float(
                    parts[usize::from(self.out.program.text(name) == "imag")],
                ));
            }
            (Operation::LoopNext, List | Tuple) => return self.next_of_sequence(site, class),
            (Operation::LoopNext, Generator) => {
                let end = Operand::Immediate(value::ABSENT);
                let other = if self.may_delegate(site.types[0]) {
                    self.generic_path()
                } else {
                    self.rare_generic_path()
                };
                return self.give_next(subject, site.types[0], None, Some(&end), other);
            }
            (Operation::Routine(routine), _) => routine,
            _ => return self.leave_to_generic(),
        };
        match (routine, class) {
            (Routine::Index, Int)
            | (Routine::LoopSource, List | Tuple | Str | Bytes | Range)
            | (
                Routine::LoopSource | Routine::Iterate,
                Generator | DictKeyIterator | DictValueIterator | DictItemIterator,
            ) => self.give(subject.clone()),
            (Routine::Awaitable, Coroutine) => {
                let (coroutine, other) = (self.boxed(subject), self.rare_generic_path());
                let status = self.get(coroutine, layout::GENERATOR_STATUS);
                self.require(IntCondition::Equal, status, objects::status::IDLE.into(), other);
                self.give(subject.clone());
            }
            (Routine::Contains, List | Tuple)
                if site.types[1].rep() == Rep::Small
                    && !matches!(subject, Operand::Constant(_)) =>
            {
                self.search_integers(site, class)
            }
            (Routine::MatchSequence, List | Tuple | Str | Dict | Int | Float) => {
                self.give(Operand::boolean(matches!(class, List | Tuple)));
            }
            (Routine::SetItem, ByteArray) if has_index() && site.types[2].has(Atom::INT) => {
                let ((bytes, index), miss) = (self.checked_index(site, class), self.miss());
                let byte = self.signed(&site.operands[2], site.types[2], miss);
                self.require(IntCondition::Below, byte, 256, miss);
                self.store_byte(bytes, index, byte);
                self.give(Operand::NONE);
            }
            (Routine::GetItem | Routine::SetItem, Array) if has_index() => self.array_item(site),
            (Routine::GetItem, Image) => self.image_pixel(site),
            (Routine::Length, _) => match self.length(subject, class) {
                Some(length) => self.give(Operand::Signed(length)),
                None => self.leave_to_generic(),
            },
            (Routine::GetItem, List) if has_index() && is_row(site.result) => {
                let ((list, index), miss) = (self.checked_index(site, class), self.miss());
                let address = self.item_address(list, index);
                let row = self.get(address, layout::LIST_ROW);
                let is_object = self.is_object(row);
                self.guard(is_object, miss);
                self.give(Operand::Word(row));
            }
            (Routine::SetItem, List)
                if has_index()
                    && self.has_rows
                    && is_flat(&site.plan.items)
                    && is_flat(site.types[2]) =>
            {
                self.overwrite_number(site)
            }
            (Routine::ExpectItems, List | Tuple | Str | Int) => self.expect_items(site, class),
            (Routine::LoopSource | Routine::Iterate, Dict | DictKeys | DictValues | DictItems) => {
                let iterator = self.iterate_dict(subject, class);
                self.give(Operand::Word(iterator));
            }
            (Routine::GetItem, _) if is_indexed(class) && has_index() => {
                let (sequence, index) = self.checked_index(site, class);
                let item = self.item(sequence, class, index);
                self.give(item);
            }
            (Routine::SetItem, List) if has_index() => {
                let (list, index) = self.checked_index(site, class);
                self.assign_item(list, index, &site.operands[2]);
                self.give(Operand::NONE);
            }
            (Routine::GetItem, Dict) if let Some(instance) = instance => {
                let words = self.all_boxed(&site.operands);
                let (outcome, missing) = (self.routine(Routine::DictFind, &words), self.block());
                self.check(outcome);
                self.require(IntCondition::NotEqual, outcome, value::ABSENT as i64, missing);
                self.give(Operand::Word(outcome));
                self.switch_to(missing);
                let outcome = self.routine(Routine::DictMissing, &[instance, words[1]]);
                self.give_outcome(outcome);
            }
            (Routine::Contains, Tuple | Str) if let &Operand::Constant(choices) = subject => {
                self.is_among_constants(site, choices);
            }
            (Routine::GetItem | Routine::SetItem, Dict) => {
                let words = self.all_boxed(&site.operands);
                let direct = if routine == Routine::GetItem {
                    Routine::DictItem
                } else {
                    Routine::DictStore
                };
                let outcome = self.routine(direct, &words);
                self.give_outcome(outcome);
            }
            (Routine::Contains, Dict | Set) => {
                let words = self.all_boxed(&site.operands);
                let direct =
                    if class == Dict { Routine::DictContains } else { Routine::SetContains };
                let outcome = self.routine(direct, &words);
                self.give_answer(outcome);
            }
            _ => self.leave_to_generic(),
        }
    }

    /// The sequence, and an index that lies in it.
    fn checked_index(&mut self, site: &Site, class: BuiltinClass) -> (Value, Value) {
        let sequence = self.boxed(&site.operands[0]);
        let length = self.length(&Operand::Word(sequence), class).expect("a sequence has a length");
        (sequence, self.index_within(site, length))
    }

    pub fn index_within(&mut self, site: &Site, length: Value) -> Value {
        let key = site.types[1];
        self.attempt.rejoins |= key.is_sometimes_bool();
        let miss = self.miss();
        let index = self.signed(&site.operands[1], key, miss);
        let from_end = |this: &mut Emitter| {
            let index = this.add(index, length);
            let is_inside = this.compare(IntCondition::Below, index, length);
            this.guard(is_inside, miss);
            index
        };
        if site.operands[1].constant().is_some_and(|index| index < 0) {
            return from_end(self);
        }
        let is_inside = self.compare(IntCondition::Below, index, length);
        if site.operands[1].constant().is_some() {
            self.guard(is_inside, miss);
            return index;
        }
        self.either(is_inside, true, |_| index, from_end)
    }

    fn unpack(&mut self, subject: &Operand, class: BuiltinClass, count: u32) {
        let (sequence, miss) = (self.boxed(subject), self.miss());
        let length = self.length(subject, class).expect("a sequence has a length");
        self.require(IntCondition::Equal, length, count.into(), miss);
        if class == Tuple {
            return self.give(Operand::Word(sequence));
        }
        let data = self.get(sequence, layout::LIST_DATA);
        let items: Vec<_> =
            (0..count as usize).map(|index| self.get(data, layout::LIST_ITEM.at(index))).collect();
        let tuple = self.new_tuple(&items);
        self.give(Operand::Word(tuple));
    }

    /// Testing what it replaces lets `grid[y]` be read once for many stores to `grid[y][x]`.
    fn overwrite_number(&mut self, site: &Site) {
        let ((list, index), miss) = (self.checked_index(site, List), self.miss());
        let address = self.item_address(list, index);
        let old = self.get(address, layout::LIST_ITEM);
        match site.plan.items.rep() {
            Rep::Word => {
                let is_object = self.is_object(old);
                self.exit_if(is_object, miss);
            }
            rep => _ = self.held(&Operand::Word(old), rep, miss),
        }
        self.assign(address, layout::LIST_NUMBER, None, &site.operands[2]);
        self.give(Operand::NONE);
    }

    fn expect_items(&mut self, site: &Site, class: BuiltinClass) {
        let (list, other) = (self.boxed(&site.operands[1]), self.generic_path());
        let count = self.length(&site.operands[0], class);
        let count = count.unwrap_or_else(|| self.held(&site.operands[0], Rep::Small, other));
        let capacity = self.get(list, layout::LIST_CAPACITY);
        let fits = self.compare(IntCondition::LessEqual, count, capacity);
        self.guard(fits, other);
        self.give(Operand::NONE);
    }

    /// Only small integers are sure to differ when their words do.
    fn search_integers(&mut self, site: &Site, class: BuiltinClass) {
        let (words, other) = (self.all_boxed(&site.operands), self.generic_path());
        let is_small = self.is_small_int(words[1]);
        self.guard(is_small, other);
        let length = self.length(&site.operands[0], class).expect("a sequence has a length");
        let ([again, found, missing], first) = ([(); 3].map(|()| self.block()), self.i64(0));
        self.jump(again, &[first]);
        self.switch_to(again);
        let index = self.block_param(again, MachineType::I64);
        let is_inside = self.compare(IntCondition::Below, index, length);
        self.guard(is_inside, missing);
        let item = self.item(words[0], class, index);
        let item = self.boxed(&item);
        let (is_equal, is_small) =
            (self.compare(IntCondition::Equal, item, words[1]), self.is_small_int(item));
        self.exit_if(is_equal, found);
        self.guard(is_small, other);
        let next = self.add_imm(index, 1);
        self.jump(again, &[next]);
        for (block, answer) in [(found, true), (missing, false)] {
            self.switch_to(block);
            self.give(Operand::boolean(answer));
        }
    }

    fn next_of_sequence(&mut self, site: &Site, class: BuiltinClass) {
        let (sequence, miss, ended) = (self.boxed(&site.operands[0]), self.miss(), self.block());
        let index = self.signed(&site.operands[1], site.types[1], miss);
        let length = self.length(&site.operands[0], class).expect("a sequence has a length");
        let is_inside = self.compare(IntCondition::Below, index, length);
        self.guard(is_inside, ended);
        let item = self.item(sequence, class, index);
        self.give(item);
        self.switch_to(ended);
        self.give(Operand::Immediate(value::ABSENT));
    }

    /// A loop over one class of sequence tests the index now, and loads the item where it is used.
    pub fn loop_next(&mut self, site: &Site) -> bool {
        let class = match site.plan.cases[..] {
            [ref case] if !site.plan.open => match case.test {
                Test::Builtin(class)
                    if is_indexed(class) || class == Range || part_of(class).is_some() =>
                {
                    class
                }
                _ => return false,
            },
            _ => return false,
        };
        let exit = self.exit();
        self.require_any(&site.operands[0], &[Test::Builtin(class)], exit);
        let (index, is_absent) = match part_of(class) {
            Some(_) => self.find_next_entry(&site.operands[0], exit),
            None => self.find_next_item(site, class, exit),
        };
        let recipe = Rc::new(Recipe { operation: site.operation, operands: site.operands.clone() });
        self.give(Operand::Item { class, index, is_absent, recipe });
        true
    }

    /// Gives the index, and whether it is past the end.
    fn find_next_item(
        &mut self,
        site: &Site,
        class: BuiltinClass,
        exit: BlockId,
    ) -> (Value, Value) {
        let index = self.signed(&site.operands[1], site.types[1], exit);
        let length = self.length(&site.operands[0], class).unwrap_or_else(|| {
            let range = self.boxed(&site.operands[0]);
            let fields =
                [layout::RANGE_START, layout::RANGE_STOP, layout::RANGE_STEP, layout::RANGE_LENGTH];
            fields.map(|field| {
                let word = Operand::Word(self.get(range, field));
                self.held(&word, Rep::Small, exit)
            })[3]
        });
        (index, self.compare(IntCondition::AboveEqual, index, length))
    }
}

impl Emitter<'_, '_> {
    pub fn length(&mut self, operand: &Operand, class: BuiltinClass) -> Option<Value> {
        let field = match class {
            _ if matches!(operand, Operand::Character(_)) => return Some(self.i64(1)),
            Str if let &Operand::Constant(id) = operand
                && let Constant::Str(points) = self.out.program.constant(id) =>
            {
                return Some(self.word(points.len() as u64));
            }
            List => layout::LIST_LENGTH,
            Tuple => layout::AUX,
            Str => layout::STR_LENGTH,
            Bytes => layout::BYTES_LENGTH,
            ByteArray => layout::BYTE_ARRAY_LENGTH,
            Dict | Set | FrozenSet | Deque => layout::TABLE_LENGTH,
            _ => return None,
        };
        let object = self.boxed(operand);
        Some(self.get(object, field))
    }

    pub fn load_loop_item(&mut self, item: &Operand) -> Operand {
        let Operand::Item { class, index, recipe, .. } = item else { return item.clone() };
        let sequence = self.boxed(&recipe.operands[0]);
        match part_of(*class) {
            Some(part) => self.take_entry(sequence, part, *index),
            None => self.item(sequence, *class, *index),
        }
    }

    pub fn item(&mut self, sequence: Value, class: BuiltinClass, index: Value) -> Operand {
        let byte = |this: &mut Self, data| {
            let address = this.add(data, index);
            this.get(address, layout::TEXT_UNIT)
        };
        match class {
            List => {
                let address = self.item_address(sequence, index);
                Operand::Word(self.get(address, layout::LIST_ITEM))
            }
            Tuple => {
                let address = self.element(sequence, index);
                Operand::Word(self.get(address, layout::TUPLE_ITEM))
            }
            // Its loop has tested that the bounds are small.
            Range => {
                let [start, step] = [layout::RANGE_START, layout::RANGE_STEP].map(|field| {
                    let word = self.get(sequence, field);
                    self.small_int_in(word)
                });
                let distance = self.mul(index, step);
                Operand::Signed(self.add(start, distance))
            }
            ByteArray => {
                let data = self.get(sequence, layout::BYTE_ARRAY_DATA);
                let address = self.add(data, index);
                Operand::Signed(self.get(address, layout::BYTE))
            }
            Bytes => {
                let data = self.get(sequence, layout::BYTES_DATA);
                Operand::Signed(byte(self, data))
            }
            _ => {
                let (data, width) =
                    (self.get(sequence, layout::STR_DATA), self.get(sequence, layout::STR_WIDTH));
                let is_narrow =
                    self.compare_imm(IntCondition::Below, width, text::Width::Basic as i64);
                // The width is the size, and the last half of a code point counts if that is four.
                let wide = |this: &mut Self| {
                    let offset = this.mul(index, width);
                    let first = this.add(data, offset);
                    let spare = this.add_imm(width, -2);
                    let last = this.add(first, spare);
                    let [low, high] = [first, last]
                        .map(|half| this.get(half, layout::TEXT_UNIT.typed(MachineType::I16)));
                    let weight = this.binary_imm(BinaryOp::ShiftLeft, spare, 15);
                    let high = this.mul(high, weight);
                    let point = this.or(low, high);
                    this.binary_imm(BinaryOp::And, point, 0x1f_ffff)
                };
                Operand::Character(self.either(is_narrow, true, |this| byte(this, data), wide))
            }
        }
    }

    fn item_address(&mut self, list: Value, index: Value) -> Value {
        let data = self.get(list, layout::LIST_DATA);
        self.element(data, index)
    }

    pub fn assign_item(&mut self, list: Value, index: Value, item: &Operand) {
        let address = self.item_address(list, index);
        self.assign(address, layout::LIST_ITEM, None, item);
    }

    fn store_byte(&mut self, bytes: Value, index: Value, byte: Value) {
        let data = self.get(bytes, layout::BYTE_ARRAY_DATA);
        let address = self.add(data, index);
        self.set(address, layout::BYTE, byte);
        self.has_effect = true;
    }

    /// Goes to `other` if there is no room, or it is no byte.
    pub fn append_byte(&mut self, bytes: &Operand, byte: &Operand, other: BlockId) {
        let (bytes, byte) = (self.boxed(bytes), self.held(byte, Rep::Small, other));
        let [length, capacity] = [layout::BYTE_ARRAY_LENGTH, layout::BYTE_ARRAY_CAPACITY]
            .map(|field| self.get(bytes, field));
        let (has_room, longer) =
            (self.compare(IntCondition::Below, length, capacity), self.add_imm(length, 1));
        self.guard(has_room, other);
        self.require(IntCondition::Below, byte, 256, other);
        self.store_byte(bytes, length, byte);
        self.set(bytes, layout::BYTE_ARRAY_LENGTH, longer);
    }

    pub fn append(&mut self, list: Value, item: &Operand) {
        let (length, capacity) =
            (self.get(list, layout::LIST_LENGTH), self.get(list, layout::LIST_CAPACITY));
        let has_room = self.compare(IntCondition::Below, length, capacity);
        let grow = |this: &mut Self| {
            let one = this.word(1);
            this.routine(Routine::ListReserve, &[list, one]);
            length
        };
        self.either(has_room, true, |_| length, grow);
        self.assign_item(list, length, item);
        let longer = self.add_imm(length, 1);
        self.set(list, layout::LIST_LENGTH, longer);
    }
}
