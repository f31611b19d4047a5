//! The builtin functions of numbers.

use super::{Complex, Int, call_override, float, int_class};
use crate::prelude::*;

pub fn abs(value: Value) -> Outcome {
    if let Some(result) = call_override(value, literal!("__abs__"), &[])? {
        Ok(result)
    } else if let Some(int) = value.cast::<Int>() {
        Ok(int.abs().into())
    } else if let Some(float) = value.cast::<f64>() {
        Ok(float.abs().into())
    } else if let Some(complex) = value.cast::<Complex>() {
        complex.abs().map(Value::from)
    } else {
        raise!(TypeError, "bad operand type for abs(): '{}'", value.type_name())
    }
}

fn div_mod(left: Value, right: Value) -> Outcome {
    let mut result = Value::not_implemented();
    if left.has_foreign_class() || right.has_foreign_class() {
        let (name, reflected) = (literal!("__divmod__"), literal!("__rdivmod__"));
        result = protocol::binary_special(name, reflected, left, right)?;
    }
    for builtin in [int_class::div_mod, float::div_mod] {
        if result.is_not_implemented() {
            result = builtin(left, right)?;
        }
    }
    if result.is_not_implemented() {
        let (left, right) = (left.type_name(), right.type_name());
        return raise!(
            TypeError,
            "unsupported operand type(s) for divmod(): '{left}' and '{right}'"
        );
    }
    Ok(result)
}

fn power_modulo(base: Value, exponent: Value, modulus: Value) -> Outcome {
    let attempts = [(base, literal!("__pow__"), exponent), (exponent, literal!("__rpow__"), base)];
    for (receiver, name, other) in attempts {
        // The methods of the builtin classes take no modulus.
        let is_own = |method: Value| {
            !matches!(
                method.builtin_class(),
                Some(BuiltinClass::SlotWrapper | BuiltinClass::Native)
            )
        };
        if receiver.has_foreign_class()
            && receiver.class().lookup(name).is_some_and(is_own)
            && let Some(result) = protocol::call_special(receiver, name, &[other, modulus])?
            && !result.is_not_implemented()
        {
            return Ok(result);
        }
    }
    let operands = [base, exponent, modulus];
    if let [Some(base), Some(exponent), Some(modulus)] = operands.map(Value::cast::<Int>) {
        return base.power_modulo(exponent, modulus).map(Value::from);
    }
    for operand in operands {
        if operand.cast::<f64>().is_some() {
            return raise!(
                TypeError,
                "pow() 3rd argument not allowed unless all arguments are integers"
            );
        } else if operand.cast::<Complex>().is_some() {
            return raise!(ValueError, "complex modulo");
        }
    }
    let [base, exponent, modulus] = operands.map(Value::type_name);
    raise!(
        TypeError,
        "unsupported operand type(s) for ** or pow(): '{base}', '{exponent}', '{modulus}'"
    )
}

fn round(number: Value, decimals: Option<Value>) -> Outcome {
    if let Some(result) = call_override(number, literal!("__round__"), decimals.as_slice())? {
        Ok(result)
    } else if let Some(float) = number.cast() {
        float::round(float, decimals)
    } else if let Some(int) = number.cast::<Int>() {
        int.round(decimals).map(Value::from)
    } else {
        raise!(TypeError, "type {} doesn't define __round__ method", number.type_name())
    }
}

natives! { "int":
    // It replaces the slot's wrapper, which takes no modulus.
    fn __pow__(base: Int, arguments) {
        let ([exponent], [modulus]) = arguments.unpack()?;
        match (exponent.cast::<Int>(), modulus.and_then(Value::unless_none).map(Value::cast)) {
            (Some(exponent), None) => base.apply(Binary::Power, exponent),
            (Some(exponent), Some(Some(modulus))) => base.power_modulo(exponent, modulus).map(Value::from),
            _ => Ok(Value::not_implemented()),
        }
    }
}

natives! { "builtins":
    fn abs(arguments) { abs(arguments.one()?) }
    fn bin(arguments) { Int::index(arguments.one()?)?.to_str(2, "0b") }
    fn oct(arguments) { Int::index(arguments.one()?)?.to_str(8, "0o") }
    fn hex(arguments) { Int::index(arguments.one()?)?.to_str(16, "0x") }

    fn divmod(arguments) {
        let ([left, right], []) = arguments.unpack()?;
        div_mod(left, right)
    }

    fn pow(arguments) {
        let ([base, exponent], [modulus]) = arguments.bind(&["base", "exp", "mod"])?;
        match modulus.and_then(Value::unless_none) {
            Some(modulus) => power_modulo(base, exponent, modulus),
            None => protocol::binary(Binary::Power, base, exponent),
        }
    }

    fn round(arguments) {
        let ([number], [decimals]) = arguments.bind(&["number", "ndigits"])?;
        round(number, decimals.and_then(Value::unless_none))
    }
}
