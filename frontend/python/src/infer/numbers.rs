//! How wide the results of integer arithmetic are expected to be.

use davit_python_abi::operators::{Binary, Unary};

use super::{Atom, Type, Width};

/// Exact arithmetic on constants, where the result is an integer that fits.
pub fn fold(operator: Binary, left: i128, right: i128) -> Option<i128> {
    let count = u32::try_from(right).ok().filter(|&count| count < 127);
    match operator {
        Binary::Add => left.checked_add(right),
        Binary::Subtract => left.checked_sub(right),
        Binary::Multiply => left.checked_mul(right),
        Binary::FloorDivide => (right > 0).then(|| left.div_euclid(right)),
        Binary::Modulo => (right > 0).then(|| left.rem_euclid(right)),
        Binary::Power => left.checked_pow(count?),
        Binary::ShiftLeft => left.checked_mul(1 << count?),
        Binary::ShiftRight => Some(left >> count?),
        Binary::And => Some(left & right),
        Binary::Or => Some(left | right),
        Binary::Xor => Some(left ^ right),
        Binary::Divide | Binary::MatrixMultiply => None,
    }
}

pub fn fold_unary(operator: Unary, operand: i128) -> Option<i128> {
    match operator {
        Unary::Negate => operand.checked_neg(),
        Unary::Plus => Some(operand),
        Unary::Invert => Some(!operand),
    }
}

/// Whether compiled code does this complex arithmetic by itself.
pub fn is_complex(operator: Binary, left: &Type, right: &Type) -> bool {
    let is_number = |ty: &Type| {
        ty.only() == Some(Atom::COMPLEX) || ty.filter(|atom| atom != Atom::COMPLEX).is_real()
    };
    matches!(operator, Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide)
        && is_number(left)
        && is_number(right)
        && (left.has(Atom::COMPLEX) || right.has(Atom::COMPLEX))
}

/// Which operand of `&` is taken to bound the result. People write the mask second.
pub fn mask_side(left: &Type, right: &Type) -> usize {
    let is_mask = |ty: &Type| ty.constant.is_some_and(|constant| constant >= 0);
    let is_unbounded = right.constant.map_or(right.width == Width::Big, |constant| constant < 0);
    usize::from(is_mask(right) || !(is_mask(left) || is_unbounded))
}

pub fn integer_result(operator: Binary, left: &Type, right: &Type) -> Type {
    let constants = left.constant.zip(right.constant);
    if let Some(value) = constants.and_then(|(left, right)| fold(operator, left, right)) {
        return Type::int_constant(value);
    }
    let (narrower, wider) = (left.width.min(right.width), left.width.max(right.width));
    Type::int(match operator {
        Binary::Divide => return Atom::FLOAT.into(),
        Binary::MatrixMultiply => return Type::default(),
        Binary::Add | Binary::Subtract if wider == Width::Unsigned && narrower > Width::Small => {
            Width::Big
        }
        Binary::Add | Binary::Subtract | Binary::Or | Binary::Xor => wider,
        Binary::Multiply if wider > Width::Small => Width::Big,
        Binary::Multiply => match left.constant.or(right.constant).map(i128::unsigned_abs) {
            None | Some(..0x10_0000) => Width::Small,
            Some(..0x1_0000_0000) => Width::Signed,
            Some(_) => Width::Big,
        },
        Binary::Power => match (left.width, right.constant) {
            (_, Some(..0)) => return Atom::FLOAT.into(),
            (Width::Small, Some(..=3)) => Width::Small,
            _ => Width::Big,
        },
        Binary::ShiftLeft => match (left.width, right.constant) {
            (Width::Small, None | Some(..=16)) => Width::Small,
            (Width::Small, Some(..32)) => Width::Signed,
            (Width::Small, Some(..64)) => Width::Unsigned,
            _ => Width::Big,
        },
        Binary::ShiftRight => match (left.width, right.constant) {
            (Width::Big, _) => Width::Big,
            (_, Some(15..)) => Width::Small,
            (Width::Unsigned, Some(1..)) => Width::Signed,
            (width, _) => width,
        },
        Binary::FloorDivide => left.width,
        Binary::Modulo => right.constant.map_or(right.width, |m| Width::of(m.saturating_sub(1))),
        Binary::And => [left.width, right.width][mask_side(left, right)],
    })
}

pub fn unary_integer_result(operator: Unary, operand: &Type) -> Type {
    match operand.constant.and_then(|constant| fold_unary(operator, constant)) {
        Some(value) => Type::int_constant(value),
        None if operand.width == Width::Unsigned => Type::int(Width::Big),
        None => Type::int(operand.width),
    }
}
