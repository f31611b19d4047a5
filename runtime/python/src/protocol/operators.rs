//! Arithmetic and comparison, with their reflected methods.

use super::{call_on_first, truth};
use crate::containers::items;
use crate::model::special::Special;
use crate::numbers::{self, Int};
use crate::prelude::*;
use crate::stack::descend;

/// Gives the answer unless it is `NotImplemented`.
macro_rules! attempt {
    ($outcome:expr) => {
        let answer = $outcome?;
        if !answer.is_not_implemented() {
            return Ok(answer);
        }
    };
}

routines! {
    pub fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
        common_case(operator, left, right).unwrap_or_else(|| operate(operator, left, right, ""))
    }

    pub fn in_place(operator: Binary, left: Value, right: Value) -> Outcome {
        common_case(operator, left, right).unwrap_or_else(|| operate_in_place(operator, left, right))
    }

    fn binary_declined(operator: Binary, in_place: usize, left: Value, right: Value) -> Outcome {
        if left.class() != right.class() {
            attempt!(ask_method(Special::Reflected(operator).name(), right, left));
        }
        unsupported_operands(operator, in_place, left, right)
    }

    fn unsupported_operands(operator: Binary, in_place: usize, left: Value, right: Value) -> Outcome {
        Err(unsupported(operator, if in_place == 0 { "" } else { "=" }, left, right))
    }

    pub fn unary(operator: Unary, operand: Value) -> Outcome {
        let answer = match Slots::of(operand).unary {
            Some(unary) => Some(unary(operator, operand)?).filter(|it| !it.is_not_implemented()),
            None => super::call_special(operand, Special::Unary(operator).name(), &[])?,
        };
        answer.ok_or_else(|| {
            let (symbol, given) = (operator.symbol(), operand.type_name());
            raised!(TypeError, "bad operand type for unary {symbol}: '{given}'")
        })
    }

    #[inline]
    pub fn compare(operator: Comparison, left: Value, right: Value) -> Outcome {
        match left.as_small_int().zip(right.as_small_int()) {
            Some((left, right)) => Ok(numbers::satisfies(operator, Some(left.cmp(&right))).into()),
            None => items::compare_alike(operator, left, right)
                .unwrap_or_else(|| compare_others(operator, left, right)),
        }
    }

    fn compare_declined(operator: Comparison, left: Value, right: Value) -> Outcome {
        attempt!(ask(mirrored(operator), right, left));
        compare_by_default(operator, left, right)
    }

    pub fn identical(left: Value, right: Value) -> Value {
        let is_int = |value: Value| value.class_id() == BuiltinClass::Int as u32;
        let are_equal_ints = || is_int(left) && is_int(right) && left.to::<Int>().cmp(&right.to()).is_eq();
        (left == right || are_equal_ints()).into()
    }
}

/// The commonest cases, which need no frame.
#[inline(always)]
fn common_case(operator: Binary, left: Value, right: Value) -> Option<Outcome> {
    match (operator, Int::unless_bool(left), Int::unless_bool(right)) {
        (Binary::Add, Some(left), Some(right)) => Some(Ok((left + right).into())),
        (Binary::MatrixMultiply, ..) => None,
        (_, Some(left), Some(right)) => Some(left.apply(operator, right)),
        (Binary::Add, ..) => {
            Some(left.exact::<Str>()?.concatenate(right.exact()?).map(Value::from))
        }
        _ => None,
    }
}

/// `suffix` follows the operator's symbol in a message.
#[inline(never)]
fn operate(operator: Binary, left: Value, right: Value, suffix: &str) -> Outcome {
    if let Some((left, right)) = left.as_float().zip(right.as_float()) {
        attempt!(numbers::float::apply(operator, left, right));
    }
    attempt!(try_binary(operator, left, right));
    Err(unsupported(operator, suffix, left, right))
}

#[inline(never)]
fn operate_in_place(operator: Binary, left: Value, right: Value) -> Outcome {
    let slots = Slots::of(left);
    if left.has_program_class() && !slots.computes_payload {
        attempt!(ask_method(Special::InPlace(operator).name(), left, right));
    } else if let Some(in_place) =
        slots.in_place.filter(|_| slots.in_place_operators.contains(&operator))
    {
        if slots.is_sequence && right.has_program_class() && right.payload() == right {
            attempt!(ask_method(Special::Reflected(operator).name(), right, left));
        }
        attempt!(in_place(operator, left, right));
    }
    operate(operator, left, right, "=")
}

#[inline(always)]
fn try_binary(operator: Binary, left: Value, right: Value) -> Outcome {
    let is_number = |it: &Value| it.as_small_int().is_some() || it.as_float().is_some();
    let [left, right] = payloads([left, right], |slots| slots.computes_payload)
        .filter(|numbers| numbers.iter().all(is_number))
        .unwrap_or([left, right]);
    if left.has_program_class() || right.has_program_class() {
        let (name, reflected) = (Special::Binary(operator), Special::Reflected(operator));
        return binary_special(name.name(), reflected.name(), left, right);
    }
    let slot = |operand| {
        let slots = Slots::of(operand);
        slots.binary.filter(|_| slots.operators.contains(&operator))
    };
    if let Some(binary) = slot(left) {
        attempt!(binary(operator, left, right));
    }
    match slot(right).filter(|_| left.class_id() != right.class_id()) {
        Some(binary) => binary(operator, left, right),
        None => Ok(Value::not_implemented()),
    }
}

/// Tries a special method and its reflection, as for `divmod`; may give `NotImplemented`.
pub fn binary_special(name: Str, reflected: Str, left: Value, right: Value) -> Outcome {
    if left.class_id() == right.class_id() || left.class() == right.class() {
        return ask_method(name, left, right);
    }
    let overrides = || right.class().lookup(reflected) != left.class().lookup(reflected);
    if is_proper_subclass(right, left) && overrides() {
        attempt!(ask_method(reflected, right, left));
        return ask_method(name, left, right);
    }
    attempt!(ask_method(name, left, right));
    ask_method(reflected, right, left)
}

#[inline]
fn is_proper_subclass(value: Value, other: Value) -> bool {
    value.class_id() != other.class_id()
        && value.class().order().skip(1).any(|class| class == other.class())
}

#[inline]
fn ask_method(name: Str, this: Value, other: Value) -> Outcome {
    Ok(call_on_first(name, [this, other])?.unwrap_or_else(Value::not_implemented))
}

#[cold]
fn unsupported(operator: Binary, suffix: &str, left: Value, right: Value) -> Raised {
    let is_sequence = |operand: Value| Slots::of(operand.payload()).is_sequence;
    let (first, second) = (left.type_name(), right.type_name());
    match operator {
        Binary::Add if is_sequence(left) => match left.payload().type_name() {
            own if own.is("bytes") || own.is("bytearray") => {
                raised!(TypeError, "can't concat {second} to {first}")
            }
            own => raised!(TypeError, "can only concatenate {own} (not \"{second}\") to {own}"),
        },
        Binary::Multiply if is_sequence(left) || is_sequence(right) => {
            let count = if is_sequence(left) { second } else { first };
            raised!(TypeError, "can't multiply sequence by non-int of type '{count}'")
        }
        _ => {
            let suffix =
                if operator == Binary::Power && suffix.is_empty() { " or pow()" } else { suffix };
            let symbol = operator.symbol();
            raised!(
                TypeError,
                "unsupported operand type(s) for {symbol}{suffix}: '{first}' and '{second}'"
            )
        }
    }
}

#[inline(never)]
fn compare_others(operator: Comparison, left: Value, right: Value) -> Outcome {
    let is_plain =
        |it: Value| it.is_none() || it.has_program_class() && Slots::of(it).equals_by_identity;
    if is_plain(left)
        && is_plain(right)
        && matches!(operator, Comparison::Equal | Comparison::NotEqual)
    {
        return compare_by_default(operator, left, right);
    } else if let Some([left, right]) = payloads([left, right], |slots| slots.compares_payload)
        && left.class_id() == right.class_id()
        && matches!(
            left.builtin_class(),
            Some(BuiltinClass::Int | BuiltinClass::Str | BuiltinClass::Tuple)
        )
    {
        return compare(operator, left, right);
    } else if left.has_program_class() && left.class_id() == right.class_id() {
        let _level = descend(" in comparison")?;
        attempt!(ask(operator, left, right));
        return compare_declined(operator, left, right);
    } else if let Some(order) = numbers::compare(left, right) {
        return Ok(numbers::satisfies(operator, order).into());
    } else if left.class_id() == right.class_id()
        && let Some(
            BuiltinClass::Date
            | BuiltinClass::DateTime
            | BuiltinClass::Duration
            | BuiltinClass::Decimal,
        ) = left.builtin_class()
    {
        // These hold no containers, and always answer for their own kind.
        return ask(operator, left, right);
    }
    let _level = descend(" in comparison")?;
    if right.has_program_class() && is_proper_subclass(right, left) {
        attempt!(ask(mirrored(operator), right, left));
        attempt!(ask(operator, left, right));
        return compare_by_default(operator, left, right);
    }
    attempt!(ask(operator, left, right));
    compare_declined(operator, left, right)
}

/// Some operand is of the program's classes, and the payload of each such one may stand for it.
#[inline(always)]
fn payloads(operands: [Value; 2], may_stand: impl Fn(&Slots) -> bool) -> Option<[Value; 2]> {
    let is_plain = |it: &Value| !it.has_program_class() || may_stand(Slots::of(*it));
    (operands.iter().any(|it| it.has_program_class()) && operands.iter().all(is_plain))
        .then(|| operands.map(Value::payload))
}

/// What one operand's own comparison method says.
#[inline]
pub fn ask(operator: Comparison, this: Value, other: Value) -> Outcome {
    if this.has_program_class() {
        return ask_method(Special::Compare(operator).name(), this, other);
    }
    Slots::of(this).compare.map_or(Ok(Value::not_implemented()), |it| it(operator, this, other))
}

fn mirrored(operator: Comparison) -> Comparison {
    match operator {
        Comparison::Less => Comparison::Greater,
        Comparison::LessEqual => Comparison::GreaterEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterEqual => Comparison::LessEqual,
        Comparison::Equal | Comparison::NotEqual => operator,
    }
}

fn compare_by_default(operator: Comparison, left: Value, right: Value) -> Outcome {
    match operator {
        Comparison::Equal => Ok((left == right).into()),
        Comparison::NotEqual => Ok((left != right).into()),
        _ => {
            let (symbol, left, right) = (operator.symbol(), left.type_name(), right.type_name());
            raise!(
                TypeError,
                "'{symbol}' not supported between instances of '{left}' and '{right}'"
            )
        }
    }
}

/// The truth of [`compare`].
#[inline]
pub fn holds(operator: Comparison, left: Value, right: Value) -> Outcome<bool> {
    let is_order = !matches!(operator, Comparison::Equal | Comparison::NotEqual);
    if is_order && left.has_program_class() && left.class_id() == right.class_id() {
        // Heaps and sorts of the program's objects spend their time here.
        let name = Special::Compare(operator).name();
        if let Some(function) = super::calls::cached_function(left, name) {
            let answer = function.call(Arguments::new(&[left, right], None))?;
            let is_declined = answer.is_not_implemented();
            return truth(if is_declined {
                compare_declined(operator, left, right)?
            } else {
                answer
            });
        }
    }
    truth(compare(operator, left, right)?)
}

/// Identity or `==`, as containers compare their items.
#[inline]
pub fn equal(left: Value, right: Value) -> Outcome<bool> {
    if left == right {
        return Ok(true);
    }
    match left.exact::<Str>().zip(right.exact()) {
        Some((left, right)) => Ok(left.equals(right)),
        None => holds(Comparison::Equal, left, right),
    }
}

/// The `compare` slot of a class that has only `==` and `!=`. `other` is the right operand, if
/// that is of the class.
pub fn equality<T>(
    operator: Comparison,
    other: Option<T>,
    equals: impl FnOnce(T) -> Outcome<bool>,
) -> Outcome {
    match (operator, other) {
        (Comparison::Equal, Some(other)) => Ok(equals(other)?.into()),
        (Comparison::NotEqual, Some(other)) => Ok((!equals(other)?).into()),
        _ => Ok(Value::not_implemented()),
    }
}
