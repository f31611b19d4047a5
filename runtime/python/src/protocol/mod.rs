//! The operations that apply to any value.
#![allow(unused_variables)]

use crate::prelude::*;

/// Calls with positional arguments.
pub fn call(callee: Value, arguments: &[Value]) -> Outcome {
    Err(Raised)
}

pub fn call_with(callee: Value, arguments: Arguments<'_>) -> Outcome {
    Err(Raised)
}

/// `receiver.name(*arguments)`.
pub fn call_method(receiver: Value, name: Str, arguments: &[Value]) -> Outcome {
    Err(Raised)
}

/// Calls a special method of the receiver's class, if it has one.
pub fn call_special(receiver: Value, name: Str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Err(Raised)
}

pub fn is_callable(value: Value) -> bool {
    false
}

pub fn get_attribute(object: Value, name: Str) -> Outcome {
    Err(Raised)
}

/// Gives nothing in place of an `AttributeError`.
pub fn find_attribute(object: Value, name: Str) -> Outcome<Option<Value>> {
    Err(Raised)
}

pub fn set_attribute(object: Value, name: Str, value: Value) -> Outcome<()> {
    Err(Raised)
}

pub fn is_instance(value: Value, class: Value) -> Outcome<bool> {
    Err(Raised)
}

pub fn truth(value: Value) -> Outcome<bool> {
    Err(Raised)
}

pub fn hash(value: Value) -> Outcome<i64> {
    Err(Raised)
}

/// Identity or `==`, as containers compare their items.
pub fn equal(left: Value, right: Value) -> Outcome<bool> {
    Err(Raised)
}

pub fn compare(operator: Comparison, left: Value, right: Value) -> Outcome {
    Err(Raised)
}

/// The truth of `compare`.
pub fn holds(operator: Comparison, left: Value, right: Value) -> Outcome<bool> {
    Err(Raised)
}

pub fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    Err(Raised)
}

pub fn in_place(operator: Binary, left: Value, right: Value) -> Outcome {
    Err(Raised)
}

/// Tries a special method and its reflection, as for `divmod`; may give `NotImplemented`.
pub fn binary_special(name: Str, reflected: Str, left: Value, right: Value) -> Outcome {
    Err(Raised)
}

pub fn unary(operator: Unary, operand: Value) -> Outcome {
    Err(Raised)
}

pub fn repr(value: Value) -> Outcome<Str> {
    Err(Raised)
}

pub fn str(value: Value) -> Outcome<Str> {
    Err(Raised)
}

pub fn format(value: Value, specification: Str) -> Outcome<Str> {
    Err(Raised)
}

/// `operator.index`: exactly an `int`, small or big.
pub fn index(value: Value) -> Outcome {
    Err(Raised)
}

/// The same, but nothing in place of the `TypeError` for a class without `__index__`.
pub fn try_index(value: Value) -> Outcome<Option<Value>> {
    Err(Raised)
}

/// An index that fits a machine word, or `OverflowError`.
pub fn to_isize(value: Value) -> Outcome<isize> {
    Err(Raised)
}

pub fn length(value: Value) -> Outcome<usize> {
    Err(Raised)
}

pub fn get_item(container: Value, key: Value) -> Outcome {
    Err(Raised)
}

pub fn set_item(container: Value, key: Value, value: Value) -> Outcome<()> {
    Err(Raised)
}

pub fn delete_item(container: Value, key: Value) -> Outcome<()> {
    Err(Raised)
}

pub fn contains(container: Value, item: Value) -> Outcome<bool> {
    Err(Raised)
}

pub fn is_iterable(value: Value) -> bool {
    false
}

pub fn is_iterator(value: Value) -> bool {
    false
}

pub fn iterate(iterable: Value) -> Outcome {
    Err(Raised)
}

/// Gives nothing at the end.
pub fn next(iterator: Value) -> Outcome<Option<Value>> {
    Err(Raised)
}

/// Raises `StopIteration` at the end, with a generator's result.
pub fn next_or_stop(iterator: Value) -> Outcome {
    Err(Raised)
}

pub fn for_each(iterable: Value, action: impl FnMut(Value) -> Outcome<()>) -> Outcome<()> {
    Err(Raised)
}
routines! {
    fn recursion_overflow() -> Outcome {
        raise!(RecursionError, "maximum recursion depth exceeded")
    }
}

natives! { "builtins":
    fn callable(arguments) {
        Ok(is_callable(arguments.one()?))
    }
}

natives! { "object":
    fn __dir__(this: Value, arguments) {
        arguments.none()?;
        Ok(this)
    }
}
