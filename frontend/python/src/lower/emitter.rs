//! Writes one function: fields, tags, allocation and calls to the runtime.

use std::ops::{Deref, DerefMut};

use davit_midend::builder::Builder;
use davit_midend::ir::{
    BinaryOp, BlockId, Body, Conversion, Effects, FuncId, IntCondition, SlotId, Type, Value,
};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::routines::{Effect, Routine};
use davit_python_abi::state::{CARD_SHIFT, Cursor, MAX_INLINE_WORDS, SITE_COUNT};
use davit_python_abi::value;

use super::layout::{self, Field, WORD};
use super::output::Output;
use super::statics::Static;
use crate::hir::{CodeId, ConstId, Name, Native};

pub struct Emitter<'a, 'p> {
    builder: Builder,
    pub out: &'a mut Output<'p>,
    /// Set by whatever the program could notice being done twice.
    pub has_effect: bool,
    /// The code and the line that calls are made from.
    pub site: Option<(CodeId, u32)>,
    arguments: Option<SlotId>,
}

impl Deref for Emitter<'_, '_> {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        &self.builder
    }
}

impl DerefMut for Emitter<'_, '_> {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl<'a, 'p> Emitter<'a, 'p> {
    pub fn new(out: &'a mut Output<'p>, params: &[Type]) -> Self {
        Emitter {
            builder: Builder::new(params),
            out,
            has_effect: false,
            site: None,
            arguments: None,
        }
    }

    pub fn finish(self) -> Body {
        self.builder.finish()
    }

    pub fn word(&mut self, word: u64) -> Value {
        self.i64(word as i64)
    }

    pub fn static_word(&mut self, value: Static) -> Value {
        match value {
            Static::Immediate(word) => self.word(word),
            Static::Object(object) => self.data_address(object),
        }
    }

    pub fn constant(&mut self, id: ConstId) -> Value {
        let value = self.out.constant(id);
        self.static_word(value)
    }

    pub fn native_object(&mut self, native: Native) -> Value {
        let object = self.out.object(&crate::hir::Constant::Native(native));
        self.data_address(object)
    }

    pub fn widen(&mut self, value: Value) -> Value {
        match self.type_of(value) {
            Type::I64 => value,
            _ => self.convert(Conversion::ZeroExtend, Type::I64, value),
        }
    }

    pub fn narrow(&mut self, ty: Type, value: Value) -> Value {
        if self.type_of(value) == ty { value } else { self.convert(Conversion::Narrow, ty, value) }
    }

    pub fn equals(&mut self, value: Value, word: u64) -> Value {
        self.compare_imm(IntCondition::Equal, value, word as i64)
    }

    pub fn require(&mut self, condition: IntCondition, left: Value, right: i64, miss: BlockId) {
        let holds = self.compare_imm(condition, left, right);
        self.guard(holds, miss);
    }

    /// Runs one of two pieces of code, and gives the value of the one that ran.
    pub fn either(
        &mut self,
        condition: Value,
        is_likely: bool,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (first, join) = (self.block(), self.block());
        let second = if is_likely { self.cold_block() } else { self.block() };
        self.branch(condition, first, second);
        self.switch_to(first);
        let value = then(self);
        self.jump(join, &[value]);
        self.switch_to(second);
        let other = otherwise(self);
        self.jump(join, &[other]);
        self.switch_to(join);
        let ty = self.type_of(value);
        self.block_param(join, ty)
    }

    /// Gives a narrow field zero-extended.
    pub fn get(&mut self, object: Value, field: Field) -> Value {
        self.get_named(object, field, None)
    }

    pub fn get_named(&mut self, object: Value, field: Field, attribute: Option<Name>) -> Value {
        let alias = self.out.alias(field.memory, attribute);
        let value = self.load(field.ty, object, field.offset as i32, alias);
        if field.ty.is_float() { value } else { self.widen(value) }
    }

    /// Stores with no barrier.
    pub fn set(&mut self, object: Value, field: Field, value: Value) {
        self.set_named(object, field, None, value);
    }

    pub fn set_named(
        &mut self,
        object: Value,
        field: Field,
        attribute: Option<Name>,
        value: Value,
    ) {
        let (alias, value) =
            (self.out.alias(field.memory, attribute), self.narrow(field.ty, value));
        self.store(object, field.offset as i32, alias, value);
    }

    pub fn state(&mut self) -> Value {
        self.builder.data_address(self.out.state)
    }

    pub fn roots(&mut self) -> Value {
        self.builder.data_address(self.out.tables.roots)
    }

    pub fn root(&mut self, index: usize) -> Value {
        let roots = self.roots();
        self.get(roots, layout::ROOT.at(index))
    }

    /// The address of word `index` of an array.
    pub fn element(&mut self, array: Value, index: Value) -> Value {
        let offset = self.binary_imm(BinaryOp::ShiftLeft, index, WORD.ilog2().into());
        self.add(array, offset)
    }

    pub fn is_small_int(&mut self, word: Value) -> Value {
        self.compare_imm(IntCondition::AboveEqual, word, value::FIRST_INT as i64)
    }

    pub fn is_float(&mut self, word: Value) -> Value {
        let bits = self.add_imm(word, -(value::BIAS as i64));
        self.compare_imm(IntCondition::Below, bits, (value::FIRST_INT - value::BIAS) as i64)
    }

    pub fn is_bool(&mut self, word: Value) -> Value {
        let merged = self.binary_imm(BinaryOp::Or, word, (value::TRUE ^ value::FALSE) as i64);
        self.equals(merged, value::TRUE)
    }

    pub fn is_object(&mut self, word: Value) -> Value {
        let offset = self.add_imm(word, -(value::FIRST_OBJECT as i64));
        self.compare_imm(IntCondition::Below, offset, (value::BIAS - value::FIRST_OBJECT) as i64)
    }

    /// For a class whose instances are all objects.
    pub fn require_class(&mut self, word: Value, class: BuiltinClass, miss: BlockId) {
        let is_object = self.is_object(word);
        self.guard(is_object, miss);
        let found = self.get(word, layout::BUILTIN_CLASS);
        self.require(IntCondition::Equal, found, class as i64, miss);
    }

    /// Gives its result, or `None` if it has none.
    pub fn routine(&mut self, routine: Routine, args: &[Value]) -> Value {
        let only_makes =
            matches!(routine, Routine::NewTuple | Routine::NewList | Routine::NewSlice);
        self.has_effect |= routine.declaration().effect != Effect::Pure && !only_makes;
        let function = self.out.routine(routine);
        self.call_function(function, args)
            .first()
            .copied()
            .unwrap_or_else(|| self.word(value::NONE))
    }

    pub fn call_function(&mut self, function: FuncId, args: &[Value]) -> Vec<Value> {
        if self.out.module.functions[function].effects == Effects::ANY {
            self.record_site();
        }
        let results = &self.out.module.functions[function].signature.results;
        self.builder.call(function, args, results).to_vec()
    }

    /// Tells `sys._getframe` what this frame is doing.
    pub fn record_site(&mut self) {
        let Some((sites, (code, line))) = self.out.sites.zip(self.site) else { return };
        let state = self.state();
        let depth = self.get(state, layout::DEPTH_LEFT);
        let index = self.binary_imm(BinaryOp::And, depth, SITE_COUNT as i64 - 1);
        let (sites, words) = (self.data_address(sites), self.add(index, index));
        let site = self.element(sites, words);
        let (code, line) = (self.code_address(code), self.word(line.into()));
        self.set(site, layout::SITE, code);
        self.set(site, layout::SITE.at(1), line);
    }

    /// The last arguments are those that the constant `keywords` names.
    pub fn call_native(
        &mut self,
        native: Native,
        args: &[Value],
        keywords: Option<ConstId>,
    ) -> Value {
        self.has_effect = true;
        let (function, args) = (self.out.native(native), self.call_arguments(args, keywords));
        self.call_function(function, &args)[0]
    }

    /// An array of the arguments, how many are positional, and the names of the rest.
    pub fn call_arguments(&mut self, args: &[Value], keywords: Option<ConstId>) -> [Value; 3] {
        let named = match keywords.map(|names| self.out.program.constant(names)) {
            Some(crate::hir::Constant::Tuple(names)) => names.len(),
            _ => 0,
        };
        let names = match keywords {
            Some(names) => self.constant(names),
            None => self.word(0),
        };
        [self.array(args), self.word((args.len() - named) as u64), names]
    }

    /// The address of an array of these words, which lasts until the next is made.
    pub fn array(&mut self, words: &[Value]) -> Value {
        let slot = *self.arguments.get_or_insert_with(|| self.builder.slot(0, WORD as u32));
        self.grow_slot(slot, (words.len().max(1) * WORD) as u32);
        let array = self.slot_address(slot);
        for (index, &word) in words.iter().enumerate() {
            self.set(array, layout::ARGUMENT.at(index), word);
        }
        array
    }

    pub fn fits_inline(bytes: usize) -> bool {
        bytes <= MAX_INLINE_WORDS * WORD
    }

    /// A zeroed object with no header yet.
    pub fn allocate(&mut self, bytes: usize) -> Value {
        let allocator = self.out.shared("heap.allocate", |out| {
            let mut helper = Emitter::new(out, &[Type::I64]);
            let object = helper.take_from_cursor();
            helper.ret(&[object]);
            let function = Output::late_helper(helper.finish(), &[Type::I64], Effects::PURE);
            davit_midend::ir::Function { allocates: true, ..function }
        });
        let words = self.word(bytes.div_ceil(WORD).max(2) as u64);
        if Self::fits_inline(bytes) {
            self.call_function(allocator, &[words])[0]
        } else {
            self.routine(Routine::Allocate, &[words])
        }
    }

    fn take_from_cursor(&mut self) -> Value {
        let (words, state) = (self.param(0), self.state());
        let offset = self.binary_imm(BinaryOp::Mul, words, size_of::<Cursor>() as i64);
        let cursor = self.add(state, offset);
        let (next, limit) =
            (self.get(cursor, layout::CURSOR), self.get(cursor, layout::CURSOR.at(1)));
        let has_room = self.compare(IntCondition::NotEqual, next, limit);
        let take = |this: &mut Self| {
            let after = this.element(next, words);
            this.set(cursor, layout::CURSOR, after);
            next
        };
        self.either(has_room, true, take, |this| this.routine(Routine::Allocate, &[words]))
    }

    pub fn new_object(&mut self, class: BuiltinClass, bytes: usize) -> Value {
        let (object, class) = (self.allocate(bytes), self.word(class as u64));
        self.set(object, layout::BUILTIN_CLASS, class);
        object
    }

    pub fn new_tuple(&mut self, items: &[Value]) -> Value {
        let (bytes, count) =
            (layout::TUPLE_ITEM.at(items.len()).offset, self.word(items.len() as u64));
        if items.is_empty() {
            let empty = self.out.object(&crate::hir::Constant::Tuple([].into()));
            return self.data_address(empty);
        }
        if !Self::fits_inline(bytes) {
            let array = self.array(items);
            return self.routine(Routine::NewTuple, &[array, count]);
        }
        let tuple = self.new_object(BuiltinClass::Tuple, bytes);
        self.set(tuple, layout::AUX, count);
        for (index, &item) in items.iter().enumerate() {
            self.set(tuple, layout::TUPLE_ITEM.at(index), item);
        }
        tuple
    }

    /// Tells the collector that the field may now hold a younger object.
    pub fn barrier(&mut self, object: Value, field: Field) {
        let barrier = self.out.shared("heap.barrier", |out| {
            let effects = Effects { writes: out.alias_set(&[layout::CARDS]), ..Effects::PURE };
            let mut helper = Emitter::new(out, &[Type::I64]);
            let address = helper.param(0);
            let low = helper.narrow(Type::I32, address);
            let index = helper.binary_imm(BinaryOp::UnsignedShiftRight, low, CARD_SHIFT.into());
            let (index, cards) =
                (helper.widen(index), helper.builder.data_address(helper.out.cards));
            let (card, dirty) = (helper.add(cards, index), helper.word(1));
            helper.set(card, layout::CARD, dirty);
            helper.ret(&[]);
            let function = Output::late_helper(helper.finish(), &[], effects);
            davit_midend::ir::Function { barrier: true, ..function }
        });
        let address = self.add_imm(object, field.offset as i64);
        self.call_function(barrier, &[address]);
    }

    /// Counts a frame in or out, and gives how many fitted before.
    pub fn change_depth(&mut self, frames: i64) -> Value {
        let state = self.state();
        let before = self.get(state, layout::DEPTH_LEFT);
        let after = self.add_imm(before, -frames);
        self.set(state, layout::DEPTH_LEFT, after);
        before
    }
}
