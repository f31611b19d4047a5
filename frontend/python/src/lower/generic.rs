//! The form of each operation that is right for any values.

use davit_midend::ir::Value;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::objects::{Cell, List};
use davit_python_abi::routines::{Kind, Routine};
use davit_python_abi::value::{self, Word};

use super::emitter::Emitter;
use super::layout::{self, WORD};
use super::operand::Operand;
use crate::hir::{Binding, CodeId, GlobalId, Operation};
use crate::infer::Width;

impl Emitter<'_, '_> {
    /// The operations that cannot raise and need no prediction, which take operands in any form.
    pub fn perform_simple(
        &mut self,
        operation: Operation,
        operands: &[Operand],
    ) -> Option<Operand> {
        Some(match operation {
            Operation::Present | Operation::Narrow(_) => operands[0].clone(),
            Operation::TupleItem(index) if let Operand::Tuple(tuple) = &operands[0] => {
                tuple.operands[index as usize].clone()
            }
            Operation::Not => {
                let truth = self.condition(&operands[0]);
                Operand::Bool(self.invert(truth))
            }
            Operation::IsAbsent => match operands[0] {
                Operand::Item { is_absent, .. } => Operand::Bool(is_absent),
                ref item => {
                    let word = self.boxed(item);
                    Operand::Bool(self.equals(word, value::ABSENT))
                }
            },
            Operation::Is => Operand::Bool(self.is(&operands[0], &operands[1])),
            Operation::StoreCell => {
                let cell = self.boxed(&operands[0]);
                self.assign(cell, layout::CELL_VALUE, None, &operands[1]);
                Operand::NONE
            }
            Operation::Export(export) => {
                let (roots, root) = (self.roots(), self.out.tables.export_root(export));
                let function = self.boxed(&operands[0]);
                self.set(roots, layout::ROOT.at(root), function);
                self.has_effect = true;
                operands[0].clone()
            }
            _ => return None,
        })
    }

    /// Gives nothing if the operation raised.
    pub fn perform(&mut self, operation: Operation, words: &[Value]) -> Value {
        use Operation::*;
        use davit_python_abi::routines::Routine;
        let (routine, before, after) = match operation {
            Singleton(class) => (Routine::Singleton, vec![self.word(class as u64)], vec![]),
            Imaginary(bits) => {
                let parts = [self.f64(0.0), self.f64(f64::from_bits(bits))];
                return self.new_complex(parts);
            }
            NativeValue(native) => return self.call_native(native, &[], None),
            CheckBound(binding, name) => {
                let routine = match binding {
                    Binding::Local => Routine::UnboundLocal,
                    Binding::Free => Routine::UnboundFree,
                    Binding::Global => Routine::UnboundGlobal,
                };
                let is_unbound = self.equals(words[0], 0);
                let (is_bound, has_effect) = (self.invert(is_unbound), self.has_effect);
                let raise = |this: &mut Self| {
                    let name = this.constant(name);
                    this.routine(routine, &[name]);
                    this.word(0)
                };
                let word = self.either(is_bound, true, |_| words[0], raise);
                self.has_effect = has_effect;
                return word;
            }
            LoadGlobal(global) => return self.root(self.out.tables.global_root(global)),
            StoreGlobal(global) => {
                let (roots, root) = (self.roots(), self.out.tables.global_root(global));
                let word = self.canonical(global, words[0]);
                self.set(roots, layout::ROOT.at(root), word);
                self.has_effect = true;
                return self.word(value::NONE);
            }
            NewCell => {
                let cell = self.new_object(self::BuiltinClass::Cell, size_of::<Cell<Word>>());
                self.set(cell, layout::CELL_VALUE, words[0]);
                return cell;
            }
            LoadCell => return self.get(words[0], layout::CELL_VALUE),
            ClosureCell(index) => {
                return self.get(words[0], layout::FUNCTION_CELL.at(index as usize));
            }
            MakeFunction(code) => return self.make_function(code, words),
            TupleItem(index) => return self.get(words[0], layout::TUPLE_ITEM.at(index as usize)),

            BuildClass(class) => {
                let prediction = match self.out.layout(class) {
                    Some(_) => self.static_word(super::statics::Static::Object(
                        self.out.tables.classes[class],
                    )),
                    None => self.word(0),
                };
                (Routine::BuildClass, vec![], vec![prediction])
            }
            StoreClassName(_, name) | SetAttribute(name) => {
                let is_attribute = matches!(operation, SetAttribute(_));
                let routine = if is_attribute { Routine::SetAttribute } else { Routine::SetItem };
                let name = self.constant(name);
                return self.routine(routine, &[words[0], name, words[1]]);
            }
            SetOwnAttribute(name) => {
                let (object, hook) = (
                    self.boxed(&Operand::BuiltinClass(self::BuiltinClass::Object)),
                    self.out.static_str("__setattr__"),
                );
                let hook = self.static_word(hook);
                let words = [
                    self.routine(Routine::GetAttribute, &[object, hook]),
                    words[0],
                    self.constant(name),
                    words[1],
                ];
                return self.perform(Call(None), &words);
            }
            FindClassName(_, name) => (Routine::FindName, vec![], vec![self.constant(name)]),
            ImportModule(module) => {
                (Routine::ImportModule, vec![self.word(module.raw().into())], vec![])
            }
            ImportFrom(name) => (Routine::ImportFrom, vec![], vec![self.constant(name)]),
            GetAttribute(name) => (Routine::GetAttribute, vec![], vec![self.constant(name)]),
            LoadMethod(name) => (Routine::FindMethod, vec![], vec![self.constant(name)]),
            LoadSuperMethod(name) => (Routine::FindSuperMethod, vec![], vec![self.constant(name)]),
            Call(keywords) | CallMethod(keywords) => {
                let is_method = matches!(operation, CallMethod(_));
                let routine = if is_method { Routine::CallMethod } else { Routine::Call };
                let [items, count, names] = self.call_arguments(&words[1..], keywords);
                return self.routine(routine, &[words[0], items, count, names]);
            }

            Binary(operator) => (Routine::Binary, vec![self.word(operator as u64)], vec![]),
            InPlace(operator) => (Routine::InPlace, vec![self.word(operator as u64)], vec![]),
            Unary(operator) => (Routine::Unary, vec![self.word(operator as u64)], vec![]),
            Compare(operator) => (Routine::Compare, vec![self.word(operator as u64)], vec![]),
            Truth => (Routine::Truth, vec![], vec![]),
            FormatValue(conversion) => {
                let conversion = self.word(conversion as u64);
                return self.routine(Routine::FormatValue, &[words[0], conversion, words[1]]);
            }
            LoopNext => (Routine::LoopNext, vec![], vec![]),
            Unpack { count, star } => {
                let star = self.i64(star.map_or(-1, i64::from));
                (Routine::Unpack, vec![], vec![self.word(count.into()), star])
            }
            Operation::Routine(routine) => return self.perform_routine(routine, words),
            Constant(_)
            | Operation::BuiltinClass(_)
            | Raised
            | Present
            | Not
            | Narrow(_)
            | IsAbsent
            | Is
            | StoreCell
            | Export(_)
            | Foreign(_)
            | Yield
            | Delegate => unreachable!("{operation:?} is no call"),
        };
        self.routine(routine, &[&before, words, &after].concat())
    }

    fn perform_routine(&mut self, routine: Routine, words: &[Value]) -> Value {
        match routine {
            Routine::NewTuple => self.new_tuple(words),
            Routine::NewList if Self::fits_inline(size_of::<List<Word>>() + words.len() * WORD) => {
                self.new_list(words)
            }
            _ if routine.declaration().params == [Kind::Address, Kind::Word] => {
                let (items, count) = (self.array(words), self.word(words.len() as u64));
                self.routine(routine, &[items, count])
            }
            _ => self.routine(routine, words),
        }
    }

    /// The items share the list's allocation until it outgrows that. An empty one is there to grow.
    fn new_list(&mut self, items: &[Value]) -> Value {
        let capacity = if items.is_empty() { 4 } else { items.len() };
        let list = self.new_object(BuiltinClass::List, size_of::<List<Word>>() + capacity * WORD);
        let data = self.add_imm(list, size_of::<List<Word>>() as i64);
        let [length, capacity] = [items.len(), capacity].map(|count| self.word(count as u64));
        self.set(list, layout::LIST_LENGTH, length);
        self.set(list, layout::LIST_DATA, data);
        self.set(list, layout::LIST_CAPACITY, capacity);
        for (index, &item) in items.iter().enumerate() {
            self.set(data, layout::LIST_ITEM.at(index), item);
        }
        list
    }

    /// A big integer that versions expect in a global is stored as the very object they test for.
    fn canonical(&mut self, global: GlobalId, word: Value) -> Value {
        let expected = self.out.inference.and_then(|inference| inference.constants[global]);
        let Some(expected) = expected.filter(|&it| Width::of(it) > Width::Small) else {
            return word;
        };
        let expected = Operand::Integer(expected);
        let (is_expected, expected) =
            (self.is(&Operand::Word(word), &expected), self.boxed(&expected));
        self.select(is_expected, expected, word)
    }

    fn make_function(&mut self, code: CodeId, words: &[Value]) -> Value {
        let cells = &words[2..];
        let bytes = layout::FUNCTION_CELL.at(cells.len()).offset;
        let function = self.new_object(BuiltinClass::Function, bytes);
        let code = self.code_address(code);
        self.set(function, layout::FUNCTION_CODE, code);
        self.set(function, layout::FUNCTION_DEFAULTS, words[0]);
        self.set(function, layout::FUNCTION_KEYWORD_DEFAULTS, words[1]);
        for (index, &cell) in cells.iter().enumerate() {
            self.set(function, layout::FUNCTION_CELL.at(index), cell);
        }
        function
    }

    pub fn code_address(&mut self, code: CodeId) -> Value {
        let data = self.out.tables.codes[code];
        self.data_address(data)
    }

    fn is(&mut self, left: &Operand, right: &Operand) -> Value {
        let classes = [left, right].map(|operand| operand.class(self.out.program));
        if matches!(classes, [Some(left), Some(right)] if left != right) {
            return self.bool(false);
        }
        let is_no_int =
            |operand: &Operand| matches!(operand, Operand::Immediate(_) | Operand::BuiltinClass(_));
        let may_be_big = !is_no_int(left) && !is_no_int(right);
        let (left, right) = (self.boxed(left), self.boxed(right));
        let is_same = self.compare(davit_midend::ir::IntCondition::Equal, left, right);
        if !may_be_big {
            return is_same;
        }
        // Equal big integers are identical, since specialised code may box one value twice.
        let join = self.block();
        let done = self.block();
        self.require_class(left, BuiltinClass::Int, done);
        self.set_current_cold();
        let identical = self.routine(Routine::Identical, &[left, right]);
        let identical = self.equals(identical, value::TRUE);
        self.jump(join, &[identical]);
        self.switch_to(done);
        self.jump(join, &[is_same]);
        self.switch_to(join);
        self.block_param(join, davit_midend::ir::Type::I8)
    }

    pub fn set_current_cold(&mut self) {
        let block = self.current_block();
        self.set_cold(block);
    }
}
