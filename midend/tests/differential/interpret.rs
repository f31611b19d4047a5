//! Runs the generated programs. It shares nothing with the optimiser's own arithmetic, and panics
//! at whatever the IR leaves undefined.

use davit_midend::ir::{
    BinaryOp, Body, Conversion, FloatCondition, FuncId, IntCondition, Module, Op, OverflowOp,
    Terminator, Type, UnaryOp,
};

use crate::generate::{LINK, OBJECT_BYTES};

/// All that a run shows: what it passed to imports, its results, and the writable data.
pub fn run(module: &Module, args: [i64; 2]) -> Vec<i64> {
    let mut machine =
        Machine { module, regions: vec![Vec::new()], shown: Vec::new(), escaped: Vec::new() };
    for data in &module.data {
        let mut bytes = data.bytes.clone();
        bytes.resize(data.size as usize, 0);
        machine.regions.push(bytes);
    }
    let main = module.functions.position(|function| function.name == "main").unwrap();
    let results = machine.call(main, &args);
    machine.show_cells();
    [machine.shown, results].concat()
}

/// Each object, slot and piece of data is a region of its own, with a gap after it.
const REGION_BYTES: i64 = 1 << 16;

struct Machine<'a> {
    module: &'a Module,
    regions: Vec<Vec<u8>>,
    shown: Vec<i64>,
    /// An object is known by its place here, since addresses change when allocations go.
    escaped: Vec<i64>,
}

impl Machine<'_> {
    fn allocate(&mut self, size: i64) -> i64 {
        self.regions.push(vec![0; size as usize]);
        (self.regions.len() as i64 - 1) * REGION_BYTES
    }

    fn bytes(&mut self, address: i64, ty: Type) -> &mut [u8] {
        &mut self.regions[(address / REGION_BYTES) as usize][(address % REGION_BYTES) as usize..]
            [..ty.bytes() as usize]
    }

    fn load(&mut self, address: i64, ty: Type) -> i64 {
        self.bytes(address, ty).iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte))
    }

    fn store(&mut self, address: i64, ty: Type, word: i64) {
        self.bytes(address, ty).copy_from_slice(&word.to_le_bytes()[..ty.bytes() as usize]);
    }

    /// Shows and changes a word.
    fn bump(&mut self, address: i64) {
        let word = self.load(address, Type::I64);
        self.shown.push(word);
        self.store(address, Type::I64, word.wrapping_add(self.shown.len() as i64 % 2));
    }

    /// The cells are dropped from a program that never names them, so only changes are shown.
    fn show_cells(&mut self) {
        let cells = self.module.data.position(|data| data.name == "cells");
        let bytes = cells.map_or(&[][..], |cells| &self.regions[cells.index() + 1]);
        self.shown.extend(
            bytes
                .iter()
                .zip(0..)
                .filter(|(byte, _)| **byte != 0)
                .map(|(&byte, at)| at << 8 | i64::from(byte)),
        );
    }

    fn disturb(&mut self, object: i64) {
        if !self.escaped.contains(&object) {
            self.escaped.push(object);
        }
        self.shown.extend(
            self.escaped.iter().position(|&known| known == object).map(|place| place as i64),
        );
        [0, 8].into_iter().for_each(|offset| self.bump(object + offset));
        let tag = self.load(object + OBJECT_BYTES - 8, Type::I64);
        self.shown.push(tag);
    }

    fn import(&mut self, name: &str, args: &[i64]) -> Vec<i64> {
        match name {
            "allocate" => return vec![self.allocate(args[0])],
            "mix" => return vec![args[0].rotate_left(7) % 11],
            "show" => self.shown.push(args[0]),
            "disturb" => {
                let linked = self.load(args[0] + i64::from(LINK), Type::I64);
                let earlier = self.escaped.first().copied().unwrap_or(0);
                [args[0], linked, earlier]
                    .into_iter()
                    .filter(|&object| object != 0)
                    .for_each(|object| self.disturb(object));
                self.show_cells();
                if let Some(cells) = self.module.data.position(|data| data.name == "cells") {
                    let address = (cells.index() as i64 + 1) * REGION_BYTES;
                    let word = self.load(address, Type::I64);
                    self.store(address, Type::I64, word.wrapping_mul(3));
                }
                return vec![self.shown.len() as i64 % 5];
            }
            _ => assert_eq!((name, args[1] - args[0]), ("barrier", LINK.into())),
        }
        Vec::new()
    }

    /// Integers are held sign-extended, and floats as their bits.
    fn call(&mut self, id: FuncId, args: &[i64]) -> Vec<i64> {
        let function = &self.module.functions[id];
        let Some(body) = &function.body else { return self.import(&function.name, args) };
        let slots = Vec::from_iter(body.slots.iter().map(|slot| self.allocate(slot.size.into())));
        let mut values = vec![0; body.values.len()];
        let (mut block, mut passed) = (&body.blocks[Body::ENTRY], args.to_vec());
        loop {
            block.params.iter().zip(passed).for_each(|(param, word)| values[param.index()] = word);
            for inst in &block.insts {
                let args = Vec::from_iter(inst.args.iter().map(|arg| values[arg.index()]));
                let [from, to] = [inst.args.last(), inst.results.first()]
                    .map(|value| value.map_or(Type::I64, |&value| body.type_of(value)));
                let results = match inst.op {
                    Op::Load(access) => vec![self.load(args[0] + i64::from(access.offset), to)],
                    Op::Store(access) => {
                        self.store(args[0] + i64::from(access.offset), from, args[1]);
                        Vec::new()
                    }
                    Op::SlotAddress(slot) => vec![slots[slot.index()]],
                    Op::DataAddress(data) => vec![(data.index() as i64 + 1) * REGION_BYTES],
                    Op::Call(callee) => self.call(callee, &args),
                    Op::Overflow(op) => {
                        let (number, overflowed) = match op {
                            OverflowOp::Add => args[0].overflowing_add(args[1]),
                            OverflowOp::Sub => args[0].overflowing_sub(args[1]),
                            OverflowOp::Mul => args[0].overflowing_mul(args[1]),
                        };
                        vec![number, overflowed.into()]
                    }
                    op => vec![compute(op, from, &args)],
                };
                for (&result, word) in inst.results.iter().zip(results) {
                    values[result.index()] = body.type_of(result).wrap(word);
                }
            }
            let edge = match &block.terminator {
                Terminator::Jump(edge) => edge,
                Terminator::Branch { condition, then, otherwise } => {
                    [otherwise, then][values[condition.index()] as usize]
                }
                Terminator::Switch { value, cases, default } => cases
                    .iter()
                    .find(|(case, _)| *case == values[value.index()])
                    .map_or(default, |(_, edge)| edge),
                Terminator::Return(results) => {
                    return results.iter().map(|result| values[result.index()]).collect();
                }
                Terminator::Unreachable => panic!("the unreachable was reached"),
            };
            (block, passed) = (
                &body.blocks[edge.target],
                edge.args.iter().map(|arg| values[arg.index()]).collect(),
            );
        }
    }
}

fn compute(op: Op, ty: Type, args: &[i64]) -> i64 {
    let [x, y] = [0, 1].map(|index| args.get(index).copied().unwrap_or(0));
    let ([wide_x, wide_y], [unsigned_x, unsigned_y]) =
        ([x, y].map(i128::from), [x, y].map(|word| ty.unsigned(word)));
    let [float_x, float_y] = [x, y].map(|word| f64::from_bits(word as u64));
    let count = unsigned_y & u64::from(ty.bits() - 1);
    let bits = |float: f64| float.to_bits() as i64;
    match op {
        Op::Int(number) => number,
        Op::Float(bits) => bits as i64,
        Op::Select => [args[2], y][x as usize],
        Op::Unary(UnaryOp::Neg) => -wide_x as i64,
        Op::Unary(UnaryOp::Not) => !x,
        Op::Unary(UnaryOp::LeadingZeros) => x.leading_zeros().into(),
        Op::Unary(UnaryOp::TrailingZeros) => x.trailing_zeros().into(),
        Op::Unary(UnaryOp::CountOnes) => x.count_ones().into(),
        Op::Binary(op) => match op {
            BinaryOp::Add => (wide_x + wide_y) as i64,
            BinaryOp::Sub => (wide_x - wide_y) as i64,
            BinaryOp::Mul => (wide_x * wide_y) as i64,
            BinaryOp::SignedDiv => x / y,
            BinaryOp::SignedRem => x % y,
            BinaryOp::UnsignedDiv => (unsigned_x / unsigned_y) as i64,
            BinaryOp::UnsignedRem => (unsigned_x % unsigned_y) as i64,
            BinaryOp::And => x & y,
            BinaryOp::Or => x | y,
            BinaryOp::Xor => x ^ y,
            BinaryOp::ShiftLeft => (wide_x << count) as i64,
            BinaryOp::SignedShiftRight => x >> count,
            BinaryOp::UnsignedShiftRight => (unsigned_x >> count) as i64,
            BinaryOp::FloatAdd => bits(float_x + float_y),
            BinaryOp::FloatSub => bits(float_x - float_y),
            BinaryOp::FloatMul => bits(float_x * float_y),
            BinaryOp::FloatDiv => bits(float_x / float_y),
            BinaryOp::CopySign => bits(float_x.copysign(float_y)),
            BinaryOp::FloatMin => [y, x][usize::from(float_x < float_y)],
            BinaryOp::FloatMax => [y, x][usize::from(float_x > float_y)],
        },
        Op::IntCompare(test) => i64::from(match test {
            IntCondition::Equal => x == y,
            IntCondition::NotEqual => x != y,
            IntCondition::Less => x < y,
            IntCondition::LessEqual => x <= y,
            IntCondition::Greater => x > y,
            IntCondition::GreaterEqual => x >= y,
            IntCondition::Below => unsigned_x < unsigned_y,
            IntCondition::BelowEqual => unsigned_x <= unsigned_y,
            IntCondition::Above => unsigned_x > unsigned_y,
            IntCondition::AboveEqual => unsigned_x >= unsigned_y,
        }),
        Op::FloatCompare(FloatCondition::Less) => (float_x < float_y).into(),
        Op::FloatCompare(FloatCondition::NotEqual) => (float_x != float_y).into(),
        Op::FloatCompare(FloatCondition::GreaterEqual) => (float_x >= float_y).into(),
        Op::Convert(
            Conversion::SignExtend
            | Conversion::Narrow
            | Conversion::Bitcast
            | Conversion::FloatBits,
        ) => x,
        Op::Convert(Conversion::ZeroExtend) => unsigned_x as i64,
        Op::Convert(Conversion::SignedToFloat) => bits(x as f64),
        Op::Convert(Conversion::FloatToSigned) => float_x as i64,
        _ => panic!("no generated program has {op:?}"),
    }
}
