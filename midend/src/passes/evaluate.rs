//! Computes an instruction whose operands are constants.
//!
//! What is undefined is left for run time. So is a NaN result, whose bits depend on the target.

use crate::ir::{
    BinaryOp, Body, Conversion, Data, FloatCondition, Inst, IntCondition, Linkage, Module, Op,
    OverflowOp, Type, UnaryOp, Value,
};

/// The constant that is result `index` of `inst`, given those of its operands that `known` has.
pub fn evaluate(
    module: &Module,
    body: &Body,
    inst: &Inst,
    index: usize,
    known: impl Fn(Value) -> Option<Op>,
) -> Option<Op> {
    if inst.op.is_constant() {
        return Some(inst.op);
    }
    let (first, last) = (known(*inst.args.first()?)?, known(*inst.args.last()?));
    let (from, to) = (body.type_of(inst.args[0]), body.type_of(*inst.results.get(index)?));
    match (inst.op, first) {
        (Op::Select, Op::Int(condition)) => known(inst.args[if condition == 0 { 2 } else { 1 }]),
        (Op::Load(access), Op::DataAddress(data)) => read(&module.data[data], access.offset, to),
        (Op::MulAdd, _) => mul_add([first, known(inst.args[1])?, last?], to),
        (op, _) => arithmetic(op, [first, last?], [from, to], index),
    }
}

/// Result `index` of `op`, given its first and last operands, their type and the result's type.
pub fn arithmetic(
    op: Op,
    [first, last]: [Op; 2],
    [from, to]: [Type; 2],
    index: usize,
) -> Option<Op> {
    let float = |value: f64| {
        let rounded = if to == Type::F32 { f64::from(value as f32) } else { value };
        (!value.is_nan()).then_some(Op::Float(rounded.to_bits()))
    };
    let truth = |holds: bool| Some(Op::Int(holds.into()));
    match (op, first, last) {
        (Op::Unary(op), Op::Int(a), _) => Some(Op::Int(to.wrap(int_unary(op, to, a)?))),
        (Op::Unary(op), Op::Float(a), _) => float(float_unary(op, f64::from_bits(a))?),
        (Op::Binary(op), Op::Int(a), Op::Int(b)) => {
            Some(Op::Int(to.wrap(int_binary(op, to, a, b)?)))
        }
        (Op::Binary(op), Op::Float(a), Op::Float(b)) => {
            float(float_binary(op, f64::from_bits(a), f64::from_bits(b))?)
        }
        (Op::Overflow(op), Op::Int(a), Op::Int(b)) => {
            let exact = match op {
                OverflowOp::Add => i128::from(a) + i128::from(b),
                OverflowOp::Sub => i128::from(a) - i128::from(b),
                OverflowOp::Mul => i128::from(a) * i128::from(b),
            };
            let wrapped = from.wrap(exact as i64);
            if index == 0 { Some(Op::Int(wrapped)) } else { truth(exact != wrapped.into()) }
        }
        (Op::IntCompare(condition), Op::Int(a), Op::Int(b)) => truth(int_compare(condition, a, b)),
        (Op::FloatCompare(condition), Op::Float(a), Op::Float(b)) => {
            truth(float_compare(condition, f64::from_bits(a), f64::from_bits(b)))
        }
        (Op::Convert(conversion), Op::Int(a), _) => match (conversion, to) {
            (Conversion::ZeroExtend, _) => Some(Op::Int(from.unsigned(a) as i64)),
            (Conversion::SignedToFloat, Type::F32) => float((a as f32).into()),
            (Conversion::SignedToFloat, _) => float(a as f64),
            (Conversion::UnsignedToFloat, Type::F32) => float((from.unsigned(a) as f32).into()),
            (Conversion::UnsignedToFloat, _) => float(from.unsigned(a) as f64),
            _ => from_bits(to, a as u64),
        },
        (Op::Convert(conversion), Op::Float(bits), _) => match conversion {
            Conversion::FloatToSigned => {
                let greatest = i64::MAX >> (64 - to.bits());
                Some(Op::Int((f64::from_bits(bits) as i64).clamp(!greatest, greatest)))
            }
            Conversion::Bitcast | Conversion::FloatBits => {
                from_bits(to, first.constant_bits(from)?)
            }
            _ => float(f64::from_bits(bits)),
        },
        _ => None,
    }
}

fn mul_add(operands: [Op; 3], ty: Type) -> Option<Op> {
    let [Op::Float(a), Op::Float(b), Op::Float(c)] = operands else { return None };
    let [a, b, c] = [a, b, c].map(f64::from_bits);
    let result = match ty {
        Type::F32 => (a as f32).mul_add(b as f32, c as f32).into(),
        _ => a.mul_add(b, c),
    };
    (!result.is_nan()).then_some(Op::Float(result.to_bits()))
}

/// An `F32` constant cannot hold every NaN.
fn from_bits(ty: Type, bits: u64) -> Option<Op> {
    (ty != Type::F32 || !f32::from_bits(bits as u32).is_nan()).then(|| Op::from_bits(ty, bits))
}

fn read(data: &Data, offset: i32, ty: Type) -> Option<Op> {
    let start = u32::try_from(offset).ok()?;
    let end = start + ty.bytes();
    if ty.is_vector()
        || data.writable
        || data.linkage == Linkage::Import
        || u64::from(end) > data.size
    {
        return None;
    }
    match data.relocations.iter().find(|entry| entry.offset < end && start < entry.offset + 8) {
        Some(entry) => (entry.offset == start && entry.addend == 0 && ty == Type::I64)
            .then(|| entry.target.address()),
        None => {
            let byte = |at: u32| u64::from(data.bytes.get(at as usize).copied().unwrap_or(0));
            from_bits(ty, (start..end).rev().fold(0, |bits, at| bits << 8 | byte(at)))
        }
    }
}

fn int_unary(op: UnaryOp, ty: Type, a: i64) -> Option<i64> {
    Some(match op {
        UnaryOp::Neg => a.wrapping_neg(),
        UnaryOp::Not => !a,
        UnaryOp::LeadingZeros => (ty.unsigned(a).leading_zeros() - (64 - ty.bits())).into(),
        UnaryOp::TrailingZeros => a.trailing_zeros().min(ty.bits()).into(),
        UnaryOp::CountOnes => ty.unsigned(a).count_ones().into(),
        _ => return None,
    })
}

fn float_unary(op: UnaryOp, a: f64) -> Option<f64> {
    Some(match op {
        UnaryOp::FloatNeg => -a,
        UnaryOp::FloatAbs => a.abs(),
        UnaryOp::Sqrt => a.sqrt(),
        UnaryOp::Floor => a.floor(),
        UnaryOp::Ceil => a.ceil(),
        UnaryOp::Trunc => a.trunc(),
        _ => return None,
    })
}

fn int_binary(op: BinaryOp, ty: Type, a: i64, b: i64) -> Option<i64> {
    let count = b as u32 % ty.bits();
    Some(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::SignedDiv => a.checked_div(b)?,
        BinaryOp::SignedRem => a.checked_rem(b)?,
        BinaryOp::UnsignedDiv => ty.unsigned(a).checked_div(ty.unsigned(b))? as i64,
        BinaryOp::UnsignedRem => ty.unsigned(a).checked_rem(ty.unsigned(b))? as i64,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::ShiftLeft => a << count,
        BinaryOp::SignedShiftRight => a >> count,
        BinaryOp::UnsignedShiftRight => (ty.unsigned(a) >> count) as i64,
        _ => return None,
    })
}

/// Rounding these results to `f32` afterwards gives what `f32` arithmetic gives.
fn float_binary(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::FloatAdd => a + b,
        BinaryOp::FloatSub => a - b,
        BinaryOp::FloatMul => a * b,
        BinaryOp::FloatDiv => a / b,
        BinaryOp::CopySign => a.copysign(b),
        BinaryOp::FloatMin if a < b => a,
        BinaryOp::FloatMax if a > b => a,
        BinaryOp::FloatMin | BinaryOp::FloatMax => b,
        _ => return None,
    })
}

/// Sign extension keeps the unsigned order too, so the type does not matter.
pub fn int_compare(condition: IntCondition, a: i64, b: i64) -> bool {
    use IntCondition::*;
    let order = if condition.is_unsigned() { (a as u64).cmp(&(b as u64)) } else { a.cmp(&b) };
    match condition {
        Equal => order.is_eq(),
        NotEqual => order.is_ne(),
        Less | Below => order.is_lt(),
        LessEqual | BelowEqual => order.is_le(),
        Greater | Above => order.is_gt(),
        GreaterEqual | AboveEqual => order.is_ge(),
    }
}

fn float_compare(condition: FloatCondition, a: f64, b: f64) -> bool {
    match condition {
        FloatCondition::Equal => a == b,
        FloatCondition::NotEqual => a != b,
        FloatCondition::Less => a < b,
        FloatCondition::LessEqual => a <= b,
        FloatCondition::Greater => a > b,
        FloatCondition::GreaterEqual => a >= b,
    }
}
