//! Cheaper instructions for arithmetic with a constant.
//!
//! A quotient is the high half of a product with the divisor's reciprocal, scaled and rounded up.
//! That is exact when the rounding error, times the largest dividend, is less than the scale.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value, types::I64};
use cranelift_frontend::FunctionBuilder;
use davit_midend::ir::{BinaryOp, OverflowOp};

/// `left op constant`, unless the plain instruction is as good.
pub fn translate(
    builder: &mut FunctionBuilder,
    op: BinaryOp,
    left: Value,
    constant: i64,
) -> Option<Value> {
    if op == BinaryOp::Add && i32::try_from(constant).is_err() {
        // On x86-64 a wide constant takes a register in `add`, but is read from memory in `sub`.
        let negated = builder.ins().iconst(I64, constant.wrapping_neg());
        return Some(builder.ins().isub(left, negated));
    }
    let constant = u64::try_from(constant).ok().filter(|&constant| constant > 1)?;
    let (signed, remainder) = match op {
        BinaryOp::Mul if constant.is_power_of_two() => {
            return Some(builder.ins().ishl_imm_u(left, i64::from(constant.ilog2())));
        }
        // Both targets add a shifted operand in one instruction.
        BinaryOp::Mul if matches!(constant, 3 | 5 | 9) => {
            let shifted = builder.ins().ishl_imm_u(left, i64::from(constant.ilog2()));
            return Some(builder.ins().iadd(left, shifted));
        }
        BinaryOp::UnsignedRem if constant.is_power_of_two() => {
            return Some(builder.ins().band_imm_u(left, constant as i64 - 1));
        }
        BinaryOp::SignedDiv => (true, false),
        BinaryOp::SignedRem => (true, true),
        BinaryOp::UnsignedDiv => (false, false),
        BinaryOp::UnsignedRem => (false, true),
        _ => return None,
    };
    let ty = builder.func.dfg.value_type(left);
    if signed && ty != I64 {
        return Some(narrow_signed(builder, left, constant, remainder));
    }
    let dividend = match ty {
        I64 => left,
        _ => builder.ins().uextend(I64, left),
    };
    let quotient = if signed { signed_quotient } else { unsigned_quotient };
    let mut result = quotient(builder, dividend, constant);
    if remainder {
        result = what_remains(builder, dividend, result, constant);
    }
    Some(if ty == I64 { result } else { builder.ins().ireduce(ty, result) })
}

/// The sum or difference and whether it overflowed. Cranelift fuses a comparison with the branch
/// that tests it, which it does not do for the overflow flag.
pub fn overflow(
    builder: &mut FunctionBuilder,
    op: OverflowOp,
    left: Value,
    constant: i64,
) -> Option<[Value; 2]> {
    let addend = match op {
        _ if builder.func.dfg.value_type(left) != I64 => return None,
        OverflowOp::Add => constant,
        OverflowOp::Sub => constant.checked_neg()?,
        OverflowOp::Mul => return None,
    };
    let sum = builder.ins().iadd_imm_s(left, addend);
    let (wrapped, limit) = match addend {
        0.. => (IntCC::SignedLessThan, i64::MIN + addend),
        _ => (IntCC::SignedGreaterThan, i64::MAX + addend),
    };
    Some([sum, builder.ins().icmp_imm_s(wrapped, sum, limit)])
}

/// The multiplier, of up to 65 bits, and the least shift past 64 that is exact for dividends
/// whose magnitude has `bits` bits.
fn reciprocal(divisor: u64, bits: u32) -> (u128, i64) {
    let divisor = u128::from(divisor);
    let candidate = |shift: u32| {
        let scale = 1 << (64 + shift);
        let multiplier = scale / divisor + 1;
        (multiplier * divisor - scale <= scale >> bits).then_some((multiplier, shift.into()))
    };
    (0..64).find_map(candidate).expect("a shift of the divisor's width is exact")
}

fn unsigned_quotient(builder: &mut FunctionBuilder, dividend: Value, divisor: u64) -> Value {
    if divisor.is_power_of_two() {
        return builder.ins().ushr_imm_u(dividend, i64::from(divisor.ilog2()));
    }
    let (multiplier, shift) = reciprocal(divisor, 64);
    let low_bits = builder.ins().iconst(I64, multiplier as i64);
    let high = builder.ins().umulhi(dividend, low_bits);
    if multiplier >> 64 == 0 {
        return builder.ins().ushr_imm_u(high, shift);
    }
    // The 65th bit adds the dividend. Halving the sum as it is formed keeps it in a word.
    let difference = builder.ins().isub(dividend, high);
    let half = builder.ins().ushr_imm_u(difference, 1);
    let mean = builder.ins().iadd(high, half);
    builder.ins().ushr_imm_u(mean, shift - 1)
}

fn what_remains(
    builder: &mut FunctionBuilder,
    dividend: Value,
    quotient: Value,
    divisor: u64,
) -> Value {
    let whole = translate(builder, BinaryOp::Mul, quotient, divisor as i64)
        .unwrap_or_else(|| builder.ins().imul_imm_u(quotient, divisor as i64));
    builder.ins().isub(dividend, whole)
}

/// For a dividend of at most 32 bits, the whole product fits in a word.
fn narrow_signed(
    builder: &mut FunctionBuilder,
    dividend: Value,
    divisor: u64,
    remainder: bool,
) -> Value {
    let ty = builder.func.dfg.value_type(dividend);
    let quotient = if divisor.is_power_of_two() {
        let raised = builder.ins().iadd_imm_u(dividend, divisor as i64 - 1);
        let is_positive = builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, dividend, 0);
        let biased = builder.ins().select(is_positive, dividend, raised);
        if remainder {
            let whole = builder.ins().band_imm_s(biased, -(divisor as i64));
            return builder.ins().isub(dividend, whole);
        }
        builder.ins().sshr_imm_u(biased, i64::from(divisor.ilog2()))
    } else {
        // The least multiplier is the likeliest to fit in the instruction.
        let multiplier = |shift: u32| (1u64 << shift) / divisor + 1;
        let is_exact =
            |&shift: &u32| multiplier(shift) * divisor - (1 << shift) <= 1 << (shift - 31);
        let shift = (31..63).find(is_exact).expect("a shift of the divisor's width is exact");
        let wide = builder.ins().sextend(I64, dividend);
        let product = builder.ins().imul_imm_u(wide, multiplier(shift) as i64);
        let sign = builder.ins().sshr_imm_u(wide, 63);
        let floor = builder.ins().sshr_imm_u(product, i64::from(shift));
        let quotient = builder.ins().isub(floor, sign);
        builder.ins().ireduce(ty, quotient)
    };
    if remainder { what_remains(builder, dividend, quotient, divisor) } else { quotient }
}

fn signed_quotient(builder: &mut FunctionBuilder, dividend: Value, divisor: u64) -> Value {
    let sign = builder.ins().sshr_imm_u(dividend, 63);
    if divisor.is_power_of_two() {
        let shift = i64::from(divisor.ilog2());
        let toward_zero = builder.ins().ushr_imm_u(sign, 64 - shift);
        let biased = builder.ins().iadd(dividend, toward_zero);
        return builder.ins().sshr_imm_u(biased, shift);
    }
    let (multiplier, shift) = reciprocal(divisor, 63);
    let low_bits = builder.ins().iconst(I64, multiplier as i64);
    let mut high = builder.ins().smulhi(dividend, low_bits);
    if multiplier >> 63 != 0 {
        // The instruction took the multiplier's top bit for a sign.
        high = builder.ins().iadd(high, dividend);
    }
    let floor = builder.ins().sshr_imm_u(high, shift);
    builder.ins().isub(floor, sign)
}
