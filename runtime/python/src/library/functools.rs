//! `_functools`: `partial`, `reduce`, `cmp_to_key` and `update_wrapper`.

use crate::containers::cursor::Cursor;
use crate::model::descriptors::{Accessor, store_in};
use crate::model::method;
use crate::prelude::*;
use crate::text::StrBuilder;

#[repr(C)]
struct PartialObject {
    header: Header,
    function: Value,
    positional: Tuple,
    keywords: Dict,
    attributes: Dict,
    /// How many of the positional arguments are `Placeholder`.
    holes: usize,
}

heap::layout!(PartialObject, Partial);

type Partial = Gc<PartialObject>;

/// The class is in the library's `functools`.
fn is_placeholder(value: Value) -> bool {
    value.has_program_class() && value.class().short_name().is("_PlaceholderType")
}

impl Partial {
    /// Fills what holes it can from `given`, and appends the rest.
    fn join(self, given: &[Value]) -> Tuple {
        if self.holes == 0 {
            return Tuple::joined(self.positional.as_slice(), given);
        }
        let mut given = given.iter().copied();
        let fill =
            |&own: &Value| if is_placeholder(own) { given.next().unwrap_or(own) } else { own };
        let filled: Buffer = self.positional.as_slice().iter().map(fill).collect();
        given.for_each(|value| filled.push(value));
        Tuple::new(filled.as_slice())
    }

    fn merge(self, arguments: Arguments<'_>) -> Dict {
        let keywords = self.keywords.copy();
        arguments.keywords().for_each(|(name, value)| keywords.set_name(name, value));
        keywords
    }

    fn call(self, arguments: Arguments<'_>) -> Outcome {
        let (given, wanted) = (arguments.positional().len(), self.holes);
        if given < wanted {
            return raise!(
                TypeError,
                "missing positional arguments in 'partial' call; expected at least {wanted}, got {given}"
            );
        }
        match (self.positional.as_slice(), self.keywords.is_empty() && wanted == 0) {
            ([first], true) => protocol::call_on(self.function, *first, arguments),
            (own, true) => {
                let values = Tuple::joined(own, arguments.values());
                protocol::call_with(
                    self.function,
                    Arguments::new(values.as_slice(), arguments.names()),
                )
            }
            (_, false) => {
                let keywords =
                    if arguments.has_keywords() { self.merge(arguments) } else { self.keywords };
                let positional = self.join(arguments.positional());
                protocol::call_with_dict(self.function, positional.as_slice(), Some(keywords))
            }
        }
    }
}

fn new_partial(arguments: Arguments<'_>) -> Outcome {
    let [function, given @ ..] = arguments.positional() else {
        return raise!(TypeError, "type 'partial' takes at least one argument");
    };
    if !protocol::is_callable(*function) {
        return raise!(TypeError, "the first argument must be callable");
    } else if given.last().is_some_and(|last| is_placeholder(*last)) {
        return raise!(TypeError, "trailing Placeholders are not allowed");
    } else if arguments.keywords().any(|(_, value)| is_placeholder(value)) {
        return raise!(TypeError, "Placeholder cannot be passed as a keyword argument");
    }
    let new = |function, positional: Tuple, keywords| {
        let holes = positional.as_slice().iter().filter(|it| is_placeholder(**it)).count();
        let (header, attributes) = (PartialObject::HEADER, Dict::new());
        Gc::allocate(PartialObject { header, function, positional, keywords, attributes, holes })
    };
    let inner = function.exact::<Partial>().filter(|inner| inner.attributes.is_empty());
    let inner = inner.unwrap_or_else(|| new(*function, Tuple::empty(), Dict::new()));
    Ok(new(inner.function, inner.join(given), inner.merge(arguments)).into())
}

/// `name(positional, keyword=value)`.
pub fn describe_call(name: &str, arguments: Arguments<'_>) -> Outcome<Str> {
    let mut text = StrBuilder::new();
    text.push_str(name);
    text.push_str("(");
    let positional = arguments.positional().iter().map(|value| (None, *value));
    let keywords = arguments.keywords().map(|(name, value)| (Some(name), value));
    for (index, (name, value)) in positional.chain(keywords).enumerate() {
        text.push_str(if index == 0 { "" } else { ", " });
        text.push_str(&name.map_or(String::new(), |name| format!("{name}=")));
        text.push_repr(value)?;
    }
    text.push_str(")");
    Ok(text.finish())
}

const PARTIAL_SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(new_partial),
    call: Some(|this, arguments| this.to::<Partial>().call(arguments)),
    repr: Some(|this| {
        let partial = this.to::<Partial>();
        let values = Buffer::from_slice(&[partial.function]);
        values.extend_from_slice(partial.positional.as_slice());
        let names = Buffer::new();
        for (name, value) in partial.keywords.entries() {
            names.push(protocol::str(name)?.into());
            values.push(value);
        }
        let arguments = Arguments::new(values.as_slice(), Some(Tuple::new(names.as_slice())));
        describe_call(&this.class().full_name(), arguments)
    }),
    get: Some(|this, instance, _| Ok(instance.map_or(this, |it| method::bind(this, it)))),
    get_attribute: Some(|this, name| Ok(this.to::<Partial>().attributes.get_name(name))),
    set_attribute: Some(|this, name, value| {
        store_in(this.to::<Partial>().attributes, this, name, value)
    }),
    accessors: &[
        Accessor::new("func", |this| Ok(this.to::<Partial>().function)),
        Accessor::new("args", |this| Ok(this.to::<Partial>().positional.into())),
        Accessor::new("keywords", |this| Ok(this.to::<Partial>().keywords.into())),
        Accessor::new("__dict__", |this| Ok(this.to::<Partial>().attributes.into())),
    ],
    ..Slots::NONE
};

/// What `cmp_to_key` gives, and with an object what calling that gives.
#[repr(C)]
struct KeyObject {
    header: Header,
    compare: Value,
    object: Option<Value>,
}

heap::layout!(KeyObject, KeyWrapper);

type Key = Gc<KeyObject>;

fn new_key(compare: Value, object: Option<Value>) -> Value {
    Gc::allocate(KeyObject { header: KeyObject::HEADER, compare, object }).into()
}

const KEY_SLOTS: Slots = Slots {
    call: Some(|this, arguments| {
        let ([object], []) = arguments.named(&"K").bind(&["obj"])?;
        Ok(new_key(this.to::<Key>().compare, Some(object)))
    }),
    compare: Some(|operator, this, other| {
        let (this, Some(other)) = (this.to::<Key>(), other.exact::<Key>()) else {
            return raise!(TypeError, "other argument must be K instance");
        };
        let (left, right) =
            this.object.zip(other.object).ok_or_else(|| raised!(AttributeError, "object"))?;
        protocol::compare(operator, protocol::call(this.compare, &[left, right])?, 0.into())
    }),
    accessors: &[Accessor::new("obj", |this| Ok(this.to::<Key>().object.into()))],
    ..Slots::NONE
};

library_classes! {
    "functools.partial": Partial => PARTIAL_SLOTS;
    "functools.KeyWrapper": KeyWrapper => KEY_SLOTS;
}

natives! { "_functools":
    fn cmp_to_key(arguments) {
        let ([compare], []) = arguments.bind(&["mycmp"])?;
        Ok(new_key(compare, None))
    }

    fn reduce(arguments) {
        let ([function, items], [initial]) = arguments.bind(&["function", "iterable", "/", "initial"])?;
        if !protocol::is_iterable(items) {
            return raise!(TypeError, "reduce() arg 2 must support iteration");
        }
        let mut cursor = Cursor::new(items)?;
        let Some(mut total) = initial.map_or_else(|| cursor.next(), |initial| Ok(Some(initial)))? else {
            return raise!(TypeError, "reduce() of empty iterable with no initial value");
        };
        while let Some(item) = cursor.next()? {
            total = protocol::call(function, &[total, item])?;
        }
        Ok(total)
    }

    // This is native so that using it does not make a program reflective.
    fn update_wrapper(arguments) {
        let ([wrapper, wrapped, assigned, updated], []) = arguments.unpack()?;
        protocol::for_each(assigned, |name| {
            let name = protocol::attribute_name(name)?;
            let value = protocol::find_attribute(wrapped, name)?;
            value.map_or(Ok(()), |value| protocol::set_attribute(wrapper, name, value))
        })?;
        protocol::for_each(updated, |name| {
            let name = protocol::attribute_name(name)?;
            let target = protocol::get_attribute(wrapper, name)?;
            let source = protocol::find_attribute(wrapped, name)?.unwrap_or_else(|| Dict::new().into());
            match target.exact::<Dict>() {
                Some(target) => target.update(source),
                None => protocol::call_method(target, literal!("update"), &[source]).map(drop),
            }
        })?;
        protocol::set_attribute(wrapper, literal!("__wrapped__"), wrapped).map(|()| wrapper)
    }
}
