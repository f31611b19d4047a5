//! Calling.

use davit_python_abi::value::TAKES_RECEIVER;

use crate::containers::sequence::exact_items;
use crate::exports::Items;
use crate::model::cache::{self, Kind};
use crate::model::class::Class;
use crate::model::function::Function;
use crate::model::method::{Method, Native};
use crate::model::{metatype, object};
use crate::prelude::*;
use crate::stack::descend;

/// Calls with positional arguments.
#[inline]
pub fn call(callee: Value, arguments: &[Value]) -> Outcome {
    call_with(callee, Arguments::new(arguments, None))
}

#[inline(always)]
pub fn call_with(callee: Value, arguments: Arguments<'_>) -> Outcome {
    match callee.exact::<Function>() {
        Some(function) => function.call(arguments),
        None => call_other(callee, arguments.values(), arguments.names()),
    }
}

#[inline(never)]
fn call_other(callee: Value, values: &[Value], names: Option<Tuple>) -> Outcome {
    let arguments = Arguments::new(values, names);
    if let Some(native) = callee.exact::<Native>() {
        return native.call(arguments);
    } else if let Some(method) = callee.exact::<Method>()
        && let Some(function) = method.function.exact::<Function>()
    {
        return with_first(method.receiver, arguments, |arguments| function.call(arguments));
    } else if let Some(method) = callee.exact::<Method>()
        && let Some(native) = method.function.exact::<Native>()
    {
        return with_first(method.receiver, arguments, |arguments| native.call(arguments));
    }
    let Some(call) = Slots::of(callee).call else {
        return raise!(TypeError, "'{}' object is not callable", callee.type_name());
    };
    let _level = descend(" while calling a Python object")?;
    call(callee, arguments)
}

/// Calls with `first` before the arguments.
#[inline]
pub fn call_on(callee: Value, first: Value, arguments: Arguments<'_>) -> Outcome {
    with_first(first, arguments, |arguments| call_with(callee, arguments))
}

#[inline(always)]
fn with_first(
    first: Value,
    arguments: Arguments<'_>,
    call: impl FnOnce(Arguments<'_>) -> Outcome,
) -> Outcome {
    const ON_STACK: usize = 8;
    let rest = arguments.values();
    let mut on_stack = [first; ON_STACK];
    let values = if rest.len() < ON_STACK {
        // Counting to a constant keeps the compiler from making this a call to `memcpy`.
        for index in 0..ON_STACK - 1 {
            let Some(value) = rest.get(index) else { break };
            on_stack[1 + index] = *value;
        }
        &on_stack[..=rest.len()]
    } else {
        Tuple::joined(&[first], rest).as_slice()
    };
    call(Arguments::new(values, arguments.names()))
}

/// `callee(*positional, **keywords)`.
pub fn call_with_dict(callee: Value, positional: &[Value], keywords: Option<Dict>) -> Outcome {
    let Some(keywords) = keywords.filter(|keywords| !keywords.is_empty()) else {
        return call(callee, positional);
    };
    let names = Buffer::with_capacity(keywords.len());
    let values = Buffer::with_capacity(positional.len() + keywords.len());
    values.extend_from_slice(positional);
    for (name, value) in keywords.entries() {
        let name =
            name.cast::<Str>().ok_or_else(|| raised!(TypeError, "keywords must be strings"))?;
        names.push(name.into());
        values.push(value);
    }
    call_with(callee, Arguments::new(values.as_slice(), Some(Tuple::new(names.as_slice()))))
}

/// `receiver.name(*arguments)`.
pub fn call_method(receiver: Value, name: Str, arguments: &[Value]) -> Outcome {
    let method = super::find_method(receiver, name)?;
    match wanting_receiver(method) {
        Some(callee) => call_on(callee, receiver, Arguments::new(arguments, None)),
        None => call(method, arguments),
    }
}

/// Calls a special method of the receiver's class, if it has one.
pub fn call_special(receiver: Value, name: Str, arguments: &[Value]) -> Outcome<Option<Value>> {
    call_found(receiver, name, Arguments::new(arguments, None))
}

/// The same, with the receiver as the first of the operands, which saves copying them.
#[inline(always)]
pub fn call_on_first<const COUNT: usize>(
    name: Str,
    operands: [Value; COUNT],
) -> Outcome<Option<Value>> {
    match cached_function(operands[0], name) {
        Some(function) => function.call(Arguments::new(&operands, None)).map(Some),
        None => call_special(operands[0], name, &operands[1..]),
    }
}

/// The method of the receiver's class, if it is a plain function and has been looked up lately.
#[inline(always)]
pub(super) fn cached_function(receiver: Value, name: Str) -> Option<Function> {
    cache::peek(receiver.class_id(), name)?.value?.exact()
}

/// As [`call_special`], with any arguments.
#[inline]
pub fn call_found(receiver: Value, name: Str, arguments: Arguments<'_>) -> Outcome<Option<Value>> {
    let entry = cache::find(receiver.class_id(), name);
    match (entry.value, entry.kind) {
        (None, _) => Ok(None),
        (Some(method), Kind::Method) => call_on(method, receiver, arguments).map(Some),
        (Some(other), _) => {
            let bound = object::through_descriptor(other, Some(receiver), receiver.class())?;
            call_other(bound, arguments.values(), arguments.names()).map(Some)
        }
    }
}

pub fn is_callable(value: Value) -> bool {
    Slots::of(value).call.is_some()
}

/// Marks a callee as one that is still to be given the receiver.
#[inline(always)]
pub fn taking_receiver(callee: Value) -> Value {
    Value::from_bits(callee.bits() | TAKES_RECEIVER)
}

#[inline(always)]
fn wanting_receiver(method: Value) -> Option<Value> {
    let is_marked = method.is_object() && method.bits() & TAKES_RECEIVER != 0;
    is_marked.then(|| Value::from_bits(method.bits() & !TAKES_RECEIVER))
}

/// How messages about arguments name a callee.
fn describe(callee: Value) -> Outcome<String> {
    let callee = callee.exact::<Method>().map_or(callee, |method| method.function);
    let text = |name| Ok(super::find_attribute(callee, name)?.and_then(Value::cast::<Str>));
    Ok(match (text(literal!("__module__"))?, text(literal!("__qualname__"))?) {
        (Some(module), Some(name)) if !module.is("builtins") => format!("{module}.{name}()"),
        (_, Some(name)) => format!("{name}()"),
        (_, None) => super::str(callee)?.to_string(),
    })
}

mod exported {
    use super::*;

    #[inline(always)]
    fn values<'a>(items: Items, count: usize, names: Option<Tuple>) -> &'a [Value] {
        items.slice(count + names.map_or(0, Tuple::len))
    }

    routines! {
        fn call(callee: Value, items: Items, count: usize, names: Option<Tuple>) -> Outcome {
            call_with(callee, Arguments::new(values(items, count, names), names))
        }

        fn call_method(method: Value, items: Items, count: usize, names: Option<Tuple>) -> Outcome {
            let values = values(items, count, names);
            match wanting_receiver(method) {
                Some(callee) => call_with(callee, Arguments::new(values, names)),
                None => call_with(method, Arguments::new(&values[1..], names)),
            }
        }

        fn call_builtin_class(class: usize, items: Items, count: usize, names: Option<Tuple>) -> Outcome {
            let arguments = Arguments::new(values(items, count, names), names);
            metatype::instantiate(Class::with_id(class as u32), arguments)
        }

        fn call_unpacked(callee: Value, arguments: Value, keywords: Option<Value>) -> Outcome {
            let as_dict = |mapping: Value| mapping.exact::<Dict>().map_or_else(|| {
                let dict = Dict::new();
                merge_keywords(dict, mapping, callee).map(|()| dict)
            }, Ok);
            let keywords = keywords.map(as_dict).transpose()?.filter(|dict| !dict.is_empty());
            // A function copies its arguments before it runs anything that could change a list.
            if let (Some(function), Some(items), None) = (callee.exact::<Function>(), exact_items(arguments), keywords) {
                return function.call(Arguments::new(items, None));
            } else if !protocol::is_iterable(arguments) {
                let (callee, given) = (describe(callee)?, arguments.type_name());
                return raise!(TypeError, "{callee} argument after * must be an iterable, not {given}");
            }
            // Iterating may run code that changes the caller's dictionary.
            let keywords = if exact_items(arguments).is_some() { keywords } else { keywords.map(Dict::copy) };
            call_with_dict(callee, Tuple::collect(arguments)?.as_slice(), keywords)
        }

        fn merge_keywords(keywords: Dict, mapping: Value, callee: Value) -> Outcome<()> {
            let add = |key: Value, value: Value| {
                let before = keywords.len();
                keywords.set(key, value)?;
                if keywords.len() > before {
                    return Ok(());
                }
                let (callee, key) = (describe(callee)?, protocol::str(key)?);
                raise!(TypeError, "{callee} got multiple values for keyword argument '{key}'")
            };
            if let Some(dict) = mapping.exact::<Dict>() {
                return dict.entries().try_for_each(|(key, value)| add(key, value));
            }
            let keys = match protocol::find_attribute(mapping, literal!("keys"))? {
                Some(keys) => protocol::call(keys, &[])?,
                // The `keys` of a builtin class is linked only if the program names it.
                None if mapping.is_instance(BuiltinClass::Dict) => mapping,
                None if mapping.is_instance(BuiltinClass::MappingProxy) => mapping,
                None => {
                    let (callee, given) = (describe(callee)?, mapping.type_name());
                    return raise!(TypeError, "{callee} argument after ** must be a mapping, not {given}");
                }
            };
            protocol::for_each(keys, |key| add(key, protocol::get_item(mapping, key)?))
        }
    }
}
