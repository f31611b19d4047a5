//! Makes programs that end, touch only their own memory, and never show an address. They are
//! small in their choice of variables and constants, so that the passes find much to do.

use davit_midend::builder::{Builder, Variable};
use davit_midend::ir::Type::{F64, I8, I16, I32, I64};
use davit_midend::ir::{
    AliasId, BinaryOp, BlockId, Conversion, DataId, FloatCondition, FuncId, Inlining, IntCondition,
    Linkage, Module, OverflowOp, Signature, SlotId, UnaryOp, Value,
};
use fastrand::Rng;

/// An object has two numbers, an address that may be null, and a number that is set once.
pub const OBJECT_BYTES: i64 = 32;
pub const LINK: i32 = 16;
const TAG: i32 = 24;

const PRELUDE: &str = "
alias field record
alias link record
alias tag immutable from 0 to 255
alias cell any
alias card any
data @cells writable { zeros 64 }
data @table { 3, -1, 0x7fffffffffffffff, 40 }
import function @allocate(i64) -> i64 allocates reads() writes()
import function @barrier(i64, i64) barrier reads() writes(card)
import function @show(i64) reads() writes(card)
import function @disturb(i64) -> i64
import function @mix(i64) -> i64 reads() writes()
";
const FIELD: AliasId = AliasId::from_raw_unchecked(0);
const LINKS: AliasId = AliasId::from_raw_unchecked(1);
const TAGS: AliasId = AliasId::from_raw_unchecked(2);
const CELL: AliasId = AliasId::from_raw_unchecked(3);
const CELLS: DataId = DataId::from_raw_unchecked(0);
const TABLE: DataId = DataId::from_raw_unchecked(1);
const ALLOCATE: FuncId = FuncId::from_raw_unchecked(0);
const BARRIER: FuncId = FuncId::from_raw_unchecked(1);
const SHOW: FuncId = FuncId::from_raw_unchecked(2);
const DISTURB: FuncId = FuncId::from_raw_unchecked(3);
const MIX: FuncId = FuncId::from_raw_unchecked(4);

pub fn number(random: &mut Rng) -> i64 {
    let near = [0, 0, 0, 0, 4, 8, 128, 1 << 31, 1 << 49, -1 << 49, 1 << 62, i64::MIN];
    random.choice(near).unwrap().wrapping_add(random.i64(-2..3))
}

/// `main` takes two numbers. The others take an object too. All give a number and a status.
pub fn program(seed: u64) -> Module {
    let mut module = davit_midend::text::parse(PRELUDE).unwrap();
    let mut random = Rng::with_seed(seed);
    let mut callees = Vec::new();
    for remaining in (0..random.usize(1..4)).rev() {
        let (name, linkage, params) = match remaining {
            0 => ("main".to_owned(), Linkage::Export, &[I64; 2][..]),
            _ => (format!("helper{remaining}"), Linkage::Local, &[I64; 3][..]),
        };
        let mut function =
            davit_midend::ir::Function::new(name, Signature::new(params, &[I64, I64]), linkage);
        function.inlining = random
            .choice([Inlining::Auto, Inlining::Always, Inlining::Never, Inlining::Late])
            .unwrap();
        let mut code = Builder::new(params);
        let mut writer = Writer {
            numbers: std::array::from_fn(|_| code.declare(I64, "")),
            objects: std::array::from_fn(|_| code.declare(I64, "")),
            slot: code.slot(16, 8),
            weights: std::array::from_fn(|_| random.choice([0, 0, 1, 1, 4]).unwrap()),
            conditions: Vec::new(),
            shared_exit: None,
            callees: &callees,
            random: &mut random,
            code,
        };
        writer.function(params.len());
        function.body = Some(writer.code.finish());
        callees.push(module.add_function(function));
    }
    module
}

struct Writer<'a> {
    code: Builder,
    random: &'a mut Rng,
    callees: &'a [FuncId],
    numbers: [Variable; 4],
    objects: [Variable; 2],
    slot: SlotId,
    /// How much this function likes each kind of statement.
    weights: [usize; 18],
    /// The seeds of earlier conditions, to be used again.
    conditions: Vec<u64>,
    shared_exit: Option<BlockId>,
}

impl Writer<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.random.choice(choices).unwrap()
    }

    fn function(&mut self, params: usize) {
        for index in 0..self.numbers.len() {
            let value = if index < 2 { self.code.param(index) } else { self.constant() };
            self.code.define(self.numbers[index], value);
        }
        for index in 0..self.objects.len() {
            let object = if index + 2 < params { self.code.param(2) } else { self.allocate() };
            self.code.define(self.objects[index], object);
            let (slot, value) = (self.code.slot_address(self.slot), self.operand());
            self.code.store(slot, index as i32 * 8, CELL, value);
        }
        let length = self.random.usize(2..12);
        self.statements(length, 3);
        self.finish(0);
        if let Some(exit) = self.shared_exit {
            self.code.switch_to(exit);
            self.disturb();
            self.finish(2);
        }
    }

    fn finish(&mut self, status: i64) {
        let values = self.numbers.map(|variable| self.code.read(variable));
        let sum = values.into_iter().reduce(|sum, value| self.code.xor(sum, value)).unwrap();
        let status = self.code.i64(status);
        self.code.ret(&[sum, status]);
    }

    fn constant(&mut self) -> Value {
        self.code.i64(number(self.random))
    }

    fn operand(&mut self) -> Value {
        let variable = self.pick(&{ self.numbers });
        if self.random.u8(..4) == 0 { self.constant() } else { self.code.read(variable) }
    }

    fn object(&mut self) -> Value {
        let variable = self.pick(&{ self.objects });
        self.code.read(variable)
    }

    fn assign(&mut self, value: Value) {
        let variable = self.pick(&{ self.numbers });
        self.code.define(variable, value);
    }

    fn expression(&mut self, depth: u32) -> Value {
        use BinaryOp::*;
        if depth == 0 {
            return self.operand();
        }
        let (x, y) = (
            self.expression(depth - 1),
            if self.random.bool() { self.constant() } else { self.operand() },
        );
        let op = self.pick(&[
            Add,
            Add,
            Sub,
            Sub,
            Mul,
            And,
            And,
            Or,
            Xor,
            ShiftLeft,
            SignedShiftRight,
            UnsignedShiftRight,
        ]);
        match self.random.u8(..12) {
            0 => {
                let op = self.pick(&[
                    UnaryOp::Neg,
                    UnaryOp::Not,
                    UnaryOp::LeadingZeros,
                    UnaryOp::TrailingZeros,
                    UnaryOp::CountOnes,
                ]);
                self.code.unary(op, x)
            }
            1 => {
                let condition = self.condition();
                self.code.select(condition, x, y)
            }
            2 => {
                let ty = self.pick(&[I8, I16, I32]);
                let [x, y] = [x, y].map(|value| self.code.convert(Conversion::Narrow, ty, value));
                let (narrow, extend) = (
                    self.code.binary(op, x, y),
                    self.pick(&[Conversion::SignExtend, Conversion::ZeroExtend]),
                );
                self.code.convert(extend, I64, narrow)
            }
            3 => {
                let [x, y] =
                    [x, y].map(|value| self.code.convert(Conversion::SignedToFloat, F64, value));
                let op = self.pick(&[FloatAdd, FloatSub, FloatMul, FloatDiv, CopySign]);
                let float = self.code.binary(op, x, y);
                self.code.convert(Conversion::FloatToSigned, I64, float)
            }
            4 => {
                let condition = self.condition();
                self.code.convert(Conversion::ZeroExtend, I64, condition)
            }
            5 => self.code.call(MIX, &[x], &[I64])[0],
            6 => x,
            7 => {
                let float = self.code.convert(Conversion::SignedToFloat, F64, x);
                let bits = self.code.convert(Conversion::FloatBits, I64, float);
                self.code.add_imm(bits, 1 << 49)
            }
            8 => {
                let bias = self.pick(&[1 << 49, -1 << 49]);
                self.code.add_imm(x, bias)
            }
            _ => self.code.binary(op, x, y),
        }
    }

    fn condition(&mut self) -> Value {
        let repeats = !self.conditions.is_empty() && self.random.bool();
        let seed = if repeats {
            self.conditions[self.random.usize(..self.conditions.len())]
        } else {
            self.random.u64(..)
        };
        self.conditions.push(seed);
        let outer = std::mem::replace(self.random, Rng::with_seed(seed));
        let operands = [(); 2].map(|()| {
            let (value, distance) =
                (self.operand(), self.pick(&[0, 0, 0, 1, -1, 1 << 49, -1 << 49]));
            if distance == 0 { value } else { self.code.add_imm(value, distance) }
        });
        *self.random = outer;
        self.comparison(operands)
    }

    fn comparison(&mut self, [x, y]: [Value; 2]) -> Value {
        use IntCondition::*;
        let test = self.pick(&[
            Equal,
            NotEqual,
            Less,
            LessEqual,
            Greater,
            GreaterEqual,
            Below,
            BelowEqual,
            Above,
            AboveEqual,
        ]);
        let condition = self.code.compare(test, x, y);
        match self.random.u8(..12) {
            0 => self.code.invert(condition),
            1 => {
                let (op, other) =
                    (self.pick(&[BinaryOp::And, BinaryOp::Or, BinaryOp::Xor]), self.condition());
                self.code.binary(op, condition, other)
            }
            2 => {
                let [x, y] = [x, y].map(|value| self.code.convert(Conversion::Bitcast, F64, value));
                let test = self.pick(&[
                    FloatCondition::Less,
                    FloatCondition::NotEqual,
                    FloatCondition::GreaterEqual,
                ]);
                let condition = self.code.float_compare(test, x, y);
                self.code.invert(condition)
            }
            _ => condition,
        }
    }

    fn allocate(&mut self) -> Value {
        let size = self.code.i64(OBJECT_BYTES);
        let (object, tag) = (self.code.call(ALLOCATE, &[size], &[I64])[0], self.operand());
        let tag = self.code.binary_imm(BinaryOp::And, tag, 255);
        self.code.store(object, TAG, TAGS, tag);
        object
    }

    fn disturb(&mut self) {
        let object = self.object();
        let result = self.code.call(DISTURB, &[object], &[I64])[0];
        self.assign(result);
    }

    /// A place that holds a number.
    fn place(&mut self) -> (Value, i32, AliasId) {
        let offset = self.pick(&[0, 8]);
        match self.random.u8(..7) {
            0 => (self.code.slot_address(self.slot), offset, CELL),
            1 | 2 => (self.code.data_address(CELLS), offset, CELL),
            3 => {
                let (cells, index) = (self.code.data_address(CELLS), self.operand());
                let distance = self.code.binary_imm(BinaryOp::And, index, 12);
                (self.code.add(cells, distance), offset, CELL)
            }
            _ => (self.object(), offset, FIELD),
        }
    }

    /// Goes by way of a cold block if `fails`, which may leave the function or come back.
    fn guard(&mut self, fails: Value, may_rejoin: bool) {
        let choice = self.random.u8(..if may_rejoin { 5 } else { 3 });
        if choice == 0 {
            let exit = *self.shared_exit.get_or_insert_with(|| self.code.cold_block());
            return self.code.exit_if(fails, exit);
        }
        let exit = self.code.cold_block();
        self.code.exit_if(fails, exit);
        let next = self.code.current_block();
        self.code.switch_to(exit);
        self.statements(1, 0);
        if choice % 2 == 1 {
            self.disturb();
        }
        if choice > 2 {
            self.code.jump(next, &[])
        } else {
            self.finish(1)
        }
        self.code.switch_to(next);
    }

    fn statements(&mut self, count: usize, depth: u32) {
        for _ in 0..count {
            let kinds = if depth == 0 { 9 } else { self.weights.len() };
            let choices = (0..kinds).flat_map(|kind| {
                std::iter::repeat_n(kind, self.weights[kind] + usize::from(kind == 0))
            });
            match self.pick(&Vec::from_iter(choices)) {
                kind @ 0..9 => self.plain_statement(kind),
                kind => self.branching_statement(kind, depth - 1),
            }
        }
    }

    fn plain_statement(&mut self, kind: usize) {
        let ty = self.pick(&[I64, I64, I64, I64, I64, I64, I64, F64, F64, I32]);
        match kind {
            0 => {
                let value = self.expression(2);
                self.assign(value);
            }
            1 | 2 => {
                let (base, offset, class) = self.place();
                let value = self.code.load(ty, base, offset, class);
                let conversion =
                    if ty == F64 { Conversion::Bitcast } else { Conversion::SignExtend };
                let value =
                    if ty == I64 { value } else { self.code.convert(conversion, I64, value) };
                self.assign(value);
            }
            3 | 4 => {
                let ((base, offset, class), value) = (self.place(), self.operand());
                let conversion = if ty == F64 { Conversion::Bitcast } else { Conversion::Narrow };
                let value =
                    if ty == I64 { value } else { self.code.convert(conversion, ty, value) };
                self.code.store(base, offset, class, value);
            }
            5 => {
                let object = if self.random.u8(..4) == 0 { self.object() } else { self.allocate() };
                let variable = self.pick(&{ self.objects });
                self.code.define(variable, object);
            }
            6 => {
                let (from, to) = (self.object(), self.object());
                self.code.store(from, LINK, LINKS, to);
                let address = self.code.add_imm(from, LINK.into());
                self.code.call(BARRIER, &[from, address], &[]);
            }
            7 => {
                let (object, table, row) =
                    (self.object(), self.code.data_address(TABLE), self.random.i32(0..4));
                let (base, offset, class) =
                    self.pick(&[(object, TAG, TAGS), (table, row * 8, CELL)]);
                let value = self.code.load(I64, base, offset, class);
                self.assign(value);
            }
            _ if self.random.u8(..4) == 0 => self.disturb(),
            _ => {
                let value = self.expression(1);
                self.code.call(SHOW, &[value], &[]);
            }
        }
    }

    fn branching_statement(&mut self, kind: usize, depth: u32) {
        let (x, y) = (self.operand(), self.operand());
        match kind {
            9 => {
                for _ in 0..self.random.u8(1..3) {
                    let fails = self.condition();
                    self.guard(fails, true);
                }
            }
            10 => {
                let op = self.pick(&[OverflowOp::Add, OverflowOp::Sub, OverflowOp::Mul]);
                let (value, overflowed) = self.code.overflow(op, x, y);
                self.guard(overflowed, true);
                self.assign(value);
            }
            11 => {
                let fails = self.code.compare_imm(IntCondition::LessEqual, y, 0);
                self.guard(fails, false);
                let op = self.pick(&[
                    BinaryOp::SignedDiv,
                    BinaryOp::SignedRem,
                    BinaryOp::UnsignedDiv,
                    BinaryOp::UnsignedRem,
                ]);
                let value = self.code.binary(op, x, y);
                self.assign(value);
            }
            12 | 13 => self.choice(x, depth),
            14 => self.repetition(x, depth),
            15 => {
                let (base, offset, class) = self.place();
                let saved = self.code.load(I64, base, offset, class);
                self.code.store(base, offset, class, x);
                self.statements(2, depth);
                self.code.store(base, offset, class, saved);
            }
            16 => {
                let (object, variable) = (self.object(), self.pick(&{ self.objects }));
                let linked = self.code.load(I64, object, LINK, LINKS);
                let is_null = self.code.compare_imm(IntCondition::Equal, linked, 0);
                (0..self.random.u8(..3)).for_each(|_| self.read_unless(is_null, linked));
                self.guard(is_null, false);
                self.code.define(variable, linked);
            }
            _ if self.callees.is_empty() => self.repetition(x, depth),
            _ => {
                let (callee, object) = (self.pick(self.callees), self.object());
                let results = self.code.call(callee, &[x, y, object], &[I64, I64]);
                let failed = self.code.compare_imm(IntCondition::NotEqual, results[1], 0);
                self.guard(failed, true);
                self.assign(results[0]);
            }
        }
    }

    fn read_unless(&mut self, is_null: Value, object: Value) {
        let (skip, join) = (self.code.cold_block(), self.code.block());
        self.code.exit_if(is_null, skip);
        let value = self.code.load(I64, object, 0, FIELD);
        self.assign(value);
        self.code.jump(join, &[]);
        self.code.switch_to(skip);
        self.statements(1, 0);
        self.code.jump(join, &[]);
        self.code.switch_to(join);
    }

    fn choice(&mut self, tested: Value, depth: u32) {
        let (arms, join) = ([(); 3].map(|()| self.code.block()), self.code.block());
        if self.random.u8(..4) == 0 {
            self.code.switch(tested, [(0, arms[0]), (1, arms[1]), (4, arms[0])], arms[2]);
        } else {
            let condition = self.condition();
            self.code.branch(condition, arms[0], arms[1]);
        }
        for arm in arms {
            self.code.switch_to(arm);
            let length = self.random.usize(..3);
            self.statements(length, depth);
            self.code.jump(join, &[]);
        }
        self.code.switch_to(join);
    }

    /// A counted loop, upward or downward, and now and then with a second way in.
    fn repetition(&mut self, limit: Value, depth: u32) {
        let [header, first, second, done] = [(); 4].map(|()| self.code.block());
        let (counter, limit) =
            (self.code.declare(I64, "i"), self.code.binary_imm(BinaryOp::SignedRem, limit, 6));
        let zero = self.code.i64(0);
        let (start, test, end, step) = self.pick(&[
            (zero, IntCondition::Less, limit, 1),
            (limit, IntCondition::GreaterEqual, zero, -1),
        ]);
        self.code.define(counter, start);
        if self.random.u8(..6) == 0 {
            let condition = self.condition();
            self.code.branch(condition, header, second);
        }
        self.code.jump(header, &[]);
        self.code.switch_to(header);
        let index = self.code.read(counter);
        let goes_on = self.code.compare(test, index, end);
        self.code.branch(goes_on, first, done);
        self.code.switch_to(first);
        if self.random.bool() {
            let check = self.comparison([index, limit]);
            self.guard(check, true);
            self.assign(index);
        }
        self.statements(2, depth);
        self.code.jump(second, &[]);
        self.code.switch_to(second);
        self.statements(2, depth);
        let index = self.code.read(counter);
        let next = self.code.add_imm(index, step);
        self.code.define(counter, next);
        self.code.jump(header, &[]);
        self.code.switch_to(done);
    }
}
