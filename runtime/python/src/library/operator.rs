//! `operator`.

use crate::containers::cursor::Cursor;
use crate::exceptions::catch_only;
use crate::prelude::*;

macro_rules! of_two {
    ($($function:ident($kind:ident): $($name:ident $operator:ident),*;)*) => {
        natives! { "operator": $($(
            fn $name(arguments) {
                let ([left, right], []) = arguments.unpack()?;
                protocol::$function($kind::$operator, left, right)
            }
        )*)* }
    };
}

of_two! {
    binary(Binary): add Add, sub Subtract, mul Multiply, matmul MatrixMultiply, truediv Divide,
        floordiv FloorDivide, mod Modulo, pow Power, lshift ShiftLeft, rshift ShiftRight, and_ And,
        or_ Or, xor Xor;
    in_place(Binary): iadd Add, isub Subtract, imul Multiply, imatmul MatrixMultiply,
        itruediv Divide, ifloordiv FloorDivide, imod Modulo, ipow Power, ilshift ShiftLeft,
        irshift ShiftRight, iand And, ior Or, ixor Xor;
    compare(Comparison): eq Equal, ne NotEqual, lt Less, le LessEqual, gt Greater, ge GreaterEqual;
}

macro_rules! positional {
    ($($name:ident($($parameter:ident),*) => $body:expr;)*) => {
        natives! { "operator": $(
            fn $name(arguments) {
                let ([$($parameter),*], []) = arguments.unpack()?;
                $body
            }
        )* }
    };
}

positional! {
    abs(value) => crate::numbers::abs(value);
    concat(left, right) => protocol::binary(Binary::Add, sequence(left)?, right);
    contains(container, item) => protocol::contains(container, item);
    countOf(items, wanted) => positions(items, wanted, usize::MAX).map(|(count, _)| count);
    delitem(container, key) => protocol::delete_item(container, key);
    getitem(container, key) => protocol::get_item(container, key);
    iconcat(left, right) => protocol::in_place(Binary::Add, sequence(left)?, right);
    index(value) => protocol::index(value);
    indexOf(items, wanted) => match positions(items, wanted, 1)? {
        (0, _) => raise!(ValueError, "sequence.index(x): x not in sequence"),
        (_, read) => Ok(read - 1),
    };
    inv(value) => protocol::unary(Unary::Invert, value);
    invert(value) => protocol::unary(Unary::Invert, value);
    is_(left, right) => Ok(protocol::identical(left, right));
    is_none(value) => Ok(value.is_none());
    is_not(left, right) => Ok(protocol::identical(left, right) == Value::FALSE);
    is_not_none(value) => Ok(!value.is_none());
    neg(value) => protocol::unary(Unary::Negate, value);
    not_(value) => protocol::truth(value).map(|truth| !truth);
    pos(value) => protocol::unary(Unary::Plus, value);
    setitem(container, key, value) => protocol::set_item(container, key, value);
    truth(value) => protocol::truth(value);
}

natives! { "operator":
    fn call(callee: Value, arguments) {
        protocol::call_with(callee, arguments)
    }

    fn length_hint(arguments) {
        let ([value], [default]) = arguments.unpack()?;
        let default = protocol::index(default.unwrap_or(0.into()))?;
        if Slots::of(value).length.is_some() {
            return protocol::length(value).map(Value::from);
        }
        match protocol::call_special(value, literal!("__length_hint__"), &[]) {
            Ok(Some(hint)) if hint.is_instance(BuiltinClass::Int) => match protocol::to_isize(hint)? {
                ..0 => raise!(ValueError, "__length_hint__() should return >= 0"),
                hint => Ok(hint.into()),
            },
            Ok(Some(hint)) if !hint.is_not_implemented() => {
                raise!(TypeError, "__length_hint__ must be an integer, not {}", hint.type_name())
            }
            Ok(_) => Ok(default),
            Err(raised) => catch_only(raised, BuiltinClass::TypeError).map(|_| default),
        }
    }
}

fn sequence(value: Value) -> Outcome {
    if Slots::of(value).get_item.is_none() || value.is_instance(BuiltinClass::Dict) {
        return raise!(TypeError, "'{}' object can't be concatenated", value.type_name());
    }
    Ok(value)
}

/// Reads until `most` items have equalled `wanted`. Gives how many did, and how many it read.
fn positions(items: Value, wanted: Value, most: usize) -> Outcome<(usize, usize)> {
    let (mut cursor, mut found, mut read) = (Cursor::new(items)?, 0, 0);
    while found < most
        && let Some(item) = cursor.next()?
    {
        found += usize::from(protocol::equal(item, wanted)?);
        read += 1;
    }
    Ok((found, read))
}

/// A callable that remembers the arguments that it was made with.
#[repr(C)]
struct Recipe<const KIND: u8> {
    header: Header,
    values: Tuple,
    names: Option<Tuple>,
    /// For an `attrgetter`, a tuple of the parts of each dotted name.
    paths: Option<Tuple>,
}

heap::layout!(Recipe<0>, AttrGetter);
heap::layout!(Recipe<1>, ItemGetter);
heap::layout!(Recipe<2>, MethodCaller);

impl<const KIND: u8> Recipe<KIND>
where
    Self: Object,
{
    fn make(arguments: Arguments<'_>, paths: Option<Tuple>) -> Outcome {
        let (values, names) = (Tuple::new(arguments.values()), arguments.names());
        Ok(Gc::allocate(Self { header: Self::HEADER, values, names, paths }).into())
    }

    fn arguments<'a>(this: Value) -> Arguments<'a> {
        let recipe = this.to::<Gc<Self>>();
        Arguments::new(recipe.values.as_slice(), recipe.names)
    }

    const SLOTS: Slots = Slots {
        repr: Some(|this| {
            super::functools::describe_call(Self::CLASS.name(), Self::arguments(this))
        }),
        ..Slots::NONE
    };
}

/// One result as it is, and several as a tuple.
#[inline(always)]
fn each(keys: &[Value], get: impl Fn(Value) -> Outcome) -> Outcome {
    match keys {
        [only] => get(*only),
        _ => Ok(Tuple::try_from_fn(keys.len(), |index| get(keys[index]).map(Some))?.into()),
    }
}

fn at_least_one<'a>(callee: &str, arguments: Arguments<'a>) -> Outcome<&'a [Value]> {
    match arguments.variadic()? {
        [] => raise!(TypeError, "{callee} expected 1 argument, got 0"),
        values => Ok(values),
    }
}

const ATTRIBUTE_SLOTS: Slots = Slots {
    new: Some(|arguments| {
        let paths = List::new();
        for name in at_least_one("attrgetter", arguments)? {
            let name = name
                .cast::<Str>()
                .ok_or_else(|| raised!(TypeError, "attribute name must be a string"))?;
            let text = name.to_string();
            // A name that is one of the program's own strings is quicker to look up.
            let part = |part: &str| if part == text { name.into() } else { Value::from(part) };
            paths.push(Tuple::new(text.split('.').map(part).collect::<Buffer>().as_slice()).into());
        }
        Recipe::<0>::make(arguments, Some(paths.to_tuple()))
    }),
    call: Some(|this, arguments| {
        let ([object], []) = arguments.named(&"attrgetter").unpack()?;
        each(this.to::<Gc<Recipe<0>>>().paths.map_or(&[], Tuple::as_slice), |path| {
            let mut names = path.to::<Tuple>().as_slice().iter();
            names.try_fold(object, |object, name| protocol::get_attribute(object, name.to()))
        })
    }),
    ..Recipe::<0>::SLOTS
};

const ITEM_SLOTS: Slots = Slots {
    new: Some(|arguments| {
        at_least_one("itemgetter", arguments).and_then(|_| Recipe::<1>::make(arguments, None))
    }),
    call: Some(|this, arguments| {
        let ([container], []) = arguments.named(&"itemgetter").unpack()?;
        each(Recipe::<1>::arguments(this).values(), |key| protocol::get_item(container, key))
    }),
    ..Recipe::<1>::SLOTS
};

const METHOD_SLOTS: Slots = Slots {
    new: Some(|arguments| match arguments.positional().first().map(|name| name.cast::<Str>()) {
        Some(Some(_)) => Recipe::<2>::make(arguments, None),
        Some(None) => raise!(TypeError, "method name must be a string"),
        None => raise!(TypeError, "methodcaller needs at least one argument, the method name"),
    }),
    call: Some(|this, arguments| {
        let ([object], []) = arguments.named(&"methodcaller").unpack()?;
        let (name, arguments) = Recipe::<2>::arguments(this).receiver()?;
        protocol::call_with(protocol::get_attribute(object, name)?, arguments)
    }),
    ..Recipe::<2>::SLOTS
};

library_classes! {
    "operator.attrgetter": AttrGetter => ATTRIBUTE_SLOTS;
    "operator.itemgetter": ItemGetter => ITEM_SLOTS;
    "operator.methodcaller": MethodCaller => METHOD_SLOTS;
}
