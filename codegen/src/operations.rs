//! The Cranelift instructions for each operation that refers to no symbol or slot.

use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, InstructionData, MemFlagsData, Value, types};
use cranelift_frontend::FunctionBuilder;
use davit_midend::ir::{
    BinaryOp, Conversion, FloatCondition, IntCondition, Op, OverflowOp, Type, UnaryOp,
};

use crate::abi::{self, MEMORY};
use crate::{Target, by_constant, vectors};

/// Returns the results, of which the first has type `result`.
pub fn translate(
    builder: &mut FunctionBuilder,
    op: Op,
    args: &[Value],
    result: Option<Type>,
    target: Target,
) -> Vec<Value> {
    let ty = || result.expect("the operation has a result");
    let value = match op {
        Op::Unary(op) => unary(builder, op, args[0]),
        Op::Binary(op) => binary(builder, op, args[0], args[1]),
        Op::MulAdd => builder.ins().fma(args[0], args[1], args[2]),
        Op::Lanes(op) => vectors::translate(builder, op, args, target),
        Op::Overflow(op) => return overflow(builder, op, args[0], args[1]).into(),
        Op::IntCompare(condition) => builder.ins().icmp(int_condition(condition), args[0], args[1]),
        Op::FloatCompare(condition) => {
            builder.ins().fcmp(float_condition(condition), args[0], args[1])
        }
        Op::Convert(conversion) => convert(builder, conversion, args[0], ty()),
        Op::Select => builder.ins().select(args[0], args[1], args[2]),
        Op::Load(access) => {
            builder.ins().load(abi::machine_type(ty()), MEMORY, args[0], access.offset)
        }
        Op::Store(access) => {
            builder.ins().store(MEMORY, args[1], args[0], access.offset);
            return Vec::new();
        }
        Op::Int(_)
        | Op::Float(_)
        | Op::Vector(_)
        | Op::SlotAddress(_)
        | Op::DataAddress(_)
        | Op::FunctionAddress(_)
        | Op::Call(_)
        | Op::CallIndirect => {
            unreachable!("the translator handles {op:?}")
        }
    };
    vec![value]
}

pub fn constant(builder: &mut FunctionBuilder, op: Op, ty: Type) -> Value {
    match op {
        Op::Int(value) => integer(builder, ty, value),
        Op::Float(bits) if ty == Type::F32 => builder.ins().f32const(f64::from_bits(bits) as f32),
        Op::Float(bits) => builder.ins().f64const(f64::from_bits(bits)),
        Op::Vector(words) => vectors::constant(builder, words, abi::machine_type(ty)),
        _ => unreachable!("{op:?} is not a constant"),
    }
}

/// A float in a register. Cranelift would make it in an integer register and move it across, but
/// it loads a vector from the pool.
pub fn pooled_float(builder: &mut FunctionBuilder, op: Op, ty: Type) -> Value {
    let bits = op.constant_bits(ty).expect("it is a constant");
    let entry = builder.func.dfg.constants.insert(u128::from(bits).to_le_bytes()[..].into());
    let lanes = if ty == Type::F32 { types::F32X4 } else { types::F64X2 };
    let vector = builder.ins().vconst(lanes, entry);
    builder.ins().extractlane(vector, 0)
}

/// The place of the operand where x86-64 takes a float constant without a register, if any.
pub fn constant_operand(op: Op) -> Option<usize> {
    match op {
        Op::FloatCompare(FloatCondition::Less | FloatCondition::LessEqual) => Some(0),
        Op::FloatCompare(_) | Op::Store(_) => Some(1),
        Op::Binary(op) if op.is_float() => Some(1),
        _ => None,
    }
}

/// The negation of a condition, if branching on that costs no more.
pub fn opposite(builder: &mut FunctionBuilder, condition: Value, target: Target) -> Option<Value> {
    match definition(builder, condition) {
        Some(InstructionData::IntCompare { cond, args: [left, right], .. }) => {
            Some(builder.ins().icmp(cond.complement(), left, right))
        }
        // On aarch64, Cranelift lacks the orderings that hold for NaN.
        Some(InstructionData::FloatCompare { cond, args: [left, right], .. }) => {
            (target == Target::X86_64 || matches!(cond, FloatCC::Equal | FloatCC::NotEqual))
                .then(|| builder.ins().fcmp(cond.complement(), left, right))
        }
        _ => Some(builder.ins().icmp_imm_u(IntCC::Equal, condition, 0)),
    }
}

fn definition(builder: &FunctionBuilder, value: Value) -> Option<InstructionData> {
    let dfg = &builder.func.dfg;
    dfg.value_def(value).inst().map(|inst| dfg.insts[inst])
}

fn integer_constant(builder: &FunctionBuilder, value: Value) -> Option<i64> {
    let InstructionData::UnaryImm { imm, .. } = definition(builder, value)? else { return None };
    Some(imm.sign_extend_from_width(builder.func.dfg.value_type(value).bits()).bits())
}

fn integer(builder: &mut FunctionBuilder, ty: Type, value: i64) -> Value {
    builder.ins().iconst(abi::machine_type(ty), ty.unsigned(value) as i64)
}

fn unary(builder: &mut FunctionBuilder, op: UnaryOp, value: Value) -> Value {
    let ins = builder.ins();
    match op {
        UnaryOp::Neg => ins.ineg(value),
        UnaryOp::Not => ins.bnot(value),
        UnaryOp::LeadingZeros => ins.clz(value),
        UnaryOp::TrailingZeros => ins.ctz(value),
        UnaryOp::CountOnes => ins.popcnt(value),
        UnaryOp::FloatNeg => ins.fneg(value),
        UnaryOp::FloatAbs => ins.fabs(value),
        UnaryOp::Sqrt => ins.sqrt(value),
        UnaryOp::Floor => ins.floor(value),
        UnaryOp::Ceil => ins.ceil(value),
        UnaryOp::Trunc => ins.trunc(value),
    }
}

fn binary(builder: &mut FunctionBuilder, op: BinaryOp, left: Value, right: Value) -> Value {
    if let Some(constant) = integer_constant(builder, right)
        && let Some(result) = by_constant::translate(builder, op, left, constant)
    {
        return result;
    }
    // Cranelift would read a loaded operand from memory, and then make the constant in a register.
    // A cast, which costs nothing, hides the load.
    let left = match (definition(builder, left), definition(builder, right)) {
        (
            Some(InstructionData::Load { .. }),
            Some(InstructionData::UnaryIeee32 { .. } | InstructionData::UnaryIeee64 { .. }),
        ) => {
            let ty = builder.func.dfg.value_type(left);
            builder.ins().bitcast(ty, MemFlagsData::new(), left)
        }
        _ => left,
    };
    let is_vector = builder.func.dfg.value_type(left).is_vector();
    let ins = builder.ins();
    match op {
        BinaryOp::Add => ins.iadd(left, right),
        BinaryOp::Sub => ins.isub(left, right),
        BinaryOp::Mul => ins.imul(left, right),
        BinaryOp::SignedDiv => ins.sdiv(left, right),
        BinaryOp::UnsignedDiv => ins.udiv(left, right),
        BinaryOp::SignedRem => ins.srem(left, right),
        BinaryOp::UnsignedRem => ins.urem(left, right),
        BinaryOp::And => ins.band(left, right),
        BinaryOp::Or => ins.bor(left, right),
        BinaryOp::Xor => ins.bxor(left, right),
        BinaryOp::ShiftLeft => ins.ishl(left, right),
        BinaryOp::SignedShiftRight => ins.sshr(left, right),
        BinaryOp::UnsignedShiftRight => ins.ushr(left, right),
        BinaryOp::FloatAdd => ins.fadd(left, right),
        BinaryOp::FloatSub => ins.fsub(left, right),
        BinaryOp::FloatMul => ins.fmul(left, right),
        BinaryOp::FloatDiv => ins.fdiv(left, right),
        BinaryOp::CopySign if is_vector => vectors::copy_sign(builder, left, right),
        BinaryOp::CopySign => ins.fcopysign(left, right),
        BinaryOp::FloatMin => vectors::choose(builder, [left, right], [left, right]),
        BinaryOp::FloatMax => vectors::choose(builder, [right, left], [left, right]),
    }
}

fn overflow(
    builder: &mut FunctionBuilder,
    op: OverflowOp,
    left: Value,
    right: Value,
) -> [Value; 2] {
    if let Some(constant) = integer_constant(builder, right)
        && let Some(results) = by_constant::overflow(builder, op, left, constant)
    {
        return results;
    }
    let ins = builder.ins();
    match op {
        OverflowOp::Add => ins.sadd_overflow(left, right).into(),
        OverflowOp::Sub => ins.ssub_overflow(left, right).into(),
        OverflowOp::Mul => ins.smul_overflow(left, right).into(),
    }
}

fn convert(builder: &mut FunctionBuilder, conversion: Conversion, value: Value, to: Type) -> Value {
    let ty = abi::machine_type(to);
    match conversion {
        Conversion::SignExtend => builder.ins().sextend(ty, value),
        Conversion::ZeroExtend => builder.ins().uextend(ty, value),
        Conversion::Narrow => builder.ins().ireduce(ty, value),
        Conversion::SignedToFloat => builder.ins().fcvt_from_sint(ty, value),
        Conversion::UnsignedToFloat => builder.ins().fcvt_from_uint(ty, value),
        Conversion::FloatToSigned if to.bits() < 32 => float_to_narrow(builder, value, to),
        Conversion::FloatToSigned => builder.ins().fcvt_to_sint_sat(ty, value),
        Conversion::FloatResize if to == Type::F64 => builder.ins().fpromote(ty, value),
        Conversion::FloatResize => builder.ins().fdemote(ty, value),
        Conversion::Bitcast | Conversion::FloatBits => abi::reinterpret(builder, value, ty),
    }
}

/// Cranelift saturates only to 32 and 64 bits on x86-64.
fn float_to_narrow(builder: &mut FunctionBuilder, value: Value, to: Type) -> Value {
    let limit = 1 << (to.bits() - 1);
    let least = integer(builder, Type::I32, -limit);
    let greatest = integer(builder, Type::I32, limit - 1);
    let wide = builder.ins().fcvt_to_sint_sat(types::I32, value);
    let raised = builder.ins().smax(wide, least);
    let clamped = builder.ins().smin(raised, greatest);
    builder.ins().ireduce(abi::machine_type(to), clamped)
}

fn int_condition(condition: IntCondition) -> IntCC {
    match condition {
        IntCondition::Equal => IntCC::Equal,
        IntCondition::NotEqual => IntCC::NotEqual,
        IntCondition::Less => IntCC::SignedLessThan,
        IntCondition::LessEqual => IntCC::SignedLessThanOrEqual,
        IntCondition::Greater => IntCC::SignedGreaterThan,
        IntCondition::GreaterEqual => IntCC::SignedGreaterThanOrEqual,
        IntCondition::Below => IntCC::UnsignedLessThan,
        IntCondition::BelowEqual => IntCC::UnsignedLessThanOrEqual,
        IntCondition::Above => IntCC::UnsignedGreaterThan,
        IntCondition::AboveEqual => IntCC::UnsignedGreaterThanOrEqual,
    }
}

fn float_condition(condition: FloatCondition) -> FloatCC {
    match condition {
        FloatCondition::Equal => FloatCC::Equal,
        FloatCondition::NotEqual => FloatCC::NotEqual,
        FloatCondition::Less => FloatCC::LessThan,
        FloatCondition::LessEqual => FloatCC::LessThanOrEqual,
        FloatCondition::Greater => FloatCC::GreaterThan,
        FloatCondition::GreaterEqual => FloatCC::GreaterThanOrEqual,
    }
}
