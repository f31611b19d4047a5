//! The special methods that correspond to slots, and the wrappers that show a builtin class's
//! slots as such methods.

use super::class::Class;
use super::{instance, method, object};
use crate::exceptions::raise_stop;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Special {
    New,
    Init,
    Call,
    Repr,
    Str,
    Format,
    Hash,
    Truth,
    Length,
    GetItem,
    SetItem,
    DeleteItem,
    Contains,
    Iterate,
    Next,
    GetAttribute,
    SetAttribute,
    DeleteAttribute,
    Get,
    Set,
    Delete,
    Compare(Comparison),
    Binary(Binary),
    Reflected(Binary),
    InPlace(Binary),
    Unary(Unary),
}

/// The name of an operator's method: `$prefix` goes between the underscores and the stem.
macro_rules! operator_name {
    ($operator:expr, $prefix:literal, [$($stem:literal)*]) => {{
        const NAMES: &[Str] = &[$(literal!(concat!("__", $prefix, $stem, "__"))),*];
        NAMES[$operator as usize]
    }};
    ($operator:expr, $prefix:literal) => {
        operator_name!($operator, $prefix, [
            "add" "sub" "mul" "matmul" "truediv" "floordiv" "mod" "pow" "lshift" "rshift" "and"
            "or" "xor"
        ])
    };
}

impl Special {
    fn all() -> impl Iterator<Item = Special> {
        use Special as S;
        #[rustfmt::skip]
        let simple = [
            S::New, S::Init, S::Call, S::Repr, S::Str, S::Format, S::Hash, S::Truth, S::Length,
            S::GetItem, S::SetItem, S::DeleteItem, S::Contains, S::Iterate, S::Next,
            S::GetAttribute, S::SetAttribute, S::DeleteAttribute, S::Get, S::Set, S::Delete,
        ];
        let binary =
            |&operator| [S::Binary(operator), S::Reflected(operator), S::InPlace(operator)];
        simple
            .into_iter()
            .chain(Comparison::ALL.iter().copied().map(S::Compare))
            .chain(Binary::ALL.iter().flat_map(binary))
            .chain(Unary::ALL.iter().copied().map(S::Unary))
    }

    #[inline]
    pub fn name(self) -> Str {
        match self {
            Special::New => literal!("__new__"),
            Special::Init => literal!("__init__"),
            Special::Call => literal!("__call__"),
            Special::Repr => literal!("__repr__"),
            Special::Str => literal!("__str__"),
            Special::Format => literal!("__format__"),
            Special::Hash => literal!("__hash__"),
            Special::Truth => literal!("__bool__"),
            Special::Length => literal!("__len__"),
            Special::GetItem => literal!("__getitem__"),
            Special::SetItem => literal!("__setitem__"),
            Special::DeleteItem => literal!("__delitem__"),
            Special::Contains => literal!("__contains__"),
            Special::Iterate => literal!("__iter__"),
            Special::Next => literal!("__next__"),
            Special::GetAttribute => literal!("__getattribute__"),
            Special::SetAttribute => literal!("__setattr__"),
            Special::DeleteAttribute => literal!("__delattr__"),
            Special::Get => literal!("__get__"),
            Special::Set => literal!("__set__"),
            Special::Delete => literal!("__delete__"),
            Special::Compare(it) => operator_name!(it, "", ["eq" "ne" "lt" "le" "gt" "ge"]),
            Special::Binary(it) => operator_name!(it, ""),
            Special::Reflected(it) => operator_name!(it, "r"),
            Special::InPlace(it) => operator_name!(it, "i"),
            Special::Unary(it) => operator_name!(it, "", ["neg" "pos" "invert"]),
        }
    }

    fn belongs_to(self, class: BuiltinClass) -> bool {
        let (slots, is_object) = (Slots::of_builtin(class), class == BuiltinClass::Object);
        match self {
            Special::New => slots.new.is_some() || slots.construct.is_some(),
            Special::Init => slots.init.is_some(),
            Special::Call => slots.call.is_some(),
            Special::Repr => slots.repr.is_some(),
            Special::Str => slots.str.is_some(),
            Special::Format => slots.format.is_some(),
            Special::Hash => slots.hash.is_some(),
            Special::Truth => slots.truth.is_some(),
            Special::Length => slots.length.is_some(),
            Special::GetItem => slots.get_item.is_some(),
            Special::SetItem => slots.set_item.is_some(),
            Special::DeleteItem => slots.delete_item.is_some(),
            Special::Contains => slots.contains.is_some(),
            Special::Iterate => slots.iterate.is_some() || slots.next.is_some(),
            Special::Next => slots.next.is_some(),
            Special::GetAttribute => slots.look_up.is_some() || is_object,
            Special::SetAttribute | Special::DeleteAttribute => slots.assign.is_some() || is_object,
            Special::Get => slots.get.is_some(),
            Special::Set | Special::Delete => slots.set.is_some(),
            Special::Compare(_) => slots.compare.is_some(),
            Special::Reflected(Binary::Add) if slots.is_sequence => false,
            Special::Binary(it) | Special::Reflected(it) => slots.operators.contains(&it),
            Special::InPlace(it) => slots.in_place_operators.contains(&it),
            Special::Unary(Unary::Invert) if class != BuiltinClass::Int => false,
            Special::Unary(_) => slots.unary.is_some(),
        }
    }
}

#[repr(C)]
pub struct WrapperObject {
    header: Header,
    pub owner: BuiltinClass,
    pub special: Special,
}

heap::layout!(WrapperObject, SlotWrapper);

pub type Wrapper = Gc<WrapperObject>;

pub fn add_wrappers(owner: BuiltinClass, members: Dict) {
    for special in Special::all().filter(|special| special.belongs_to(owner)) {
        let wrapper = Gc::allocate(WrapperObject { header: WrapperObject::HEADER, owner, special });
        members.set_name(special.name(), wrapper.into());
    }
    let slots = Slots::of_builtin(owner);
    if slots.compare.is_some() && slots.hash.is_none() {
        members.set_name(Special::Hash.name(), Value::NONE);
    }
}

pub const SLOTS: Slots = Slots {
    call: Some(|wrapper, arguments| call(wrapper.to(), arguments)),
    repr: Some(|wrapper| {
        let WrapperObject { owner, special, .. } = *wrapper.to::<Wrapper>();
        Ok(Str::new(&format!("<slot wrapper '{}' of '{}' objects>", special.name(), owner.name())))
    }),
    get: Some(|wrapper, instance, _| {
        let receiver = instance.filter(|_| wrapper.to::<Wrapper>().special != Special::New);
        Ok(receiver.map_or(wrapper, |receiver| method::bind(wrapper, receiver)))
    }),
    get_attribute: Some(|wrapper, name| {
        Ok(name.is("__name__").then(|| wrapper.to::<Wrapper>().special.name().into()))
    }),
    ..Slots::NONE
};

fn call(wrapper: Wrapper, arguments: Arguments<'_>) -> Outcome {
    let (owner, name) = (wrapper.owner, wrapper.special.name());
    if arguments.positional().is_empty() {
        return match wrapper.special {
            Special::New => raise!(TypeError, "{}.__new__(): not enough arguments", owner.name()),
            _ => raise!(
                TypeError,
                "descriptor '{name}' of '{}' object needs an argument",
                owner.name()
            ),
        };
    }
    let (receiver, arguments) = arguments.named(class_name(owner)).receiver::<Value>()?;
    if wrapper.special == Special::New {
        return call_new(owner, receiver, arguments);
    } else if owner != BuiltinClass::Object && !receiver.is_instance(owner) {
        let (owner, given) = (owner.name(), receiver.type_name());
        return raise!(
            TypeError,
            "descriptor '{name}' requires a '{owner}' object but received a '{given}'"
        );
    }
    invoke(Slots::of_builtin(owner), wrapper.special, receiver, arguments)
}

/// The name in the form that [`Arguments::named`] takes.
#[inline]
pub fn class_name(class: BuiltinClass) -> &'static &'static str {
    static NAMES: [&str; BuiltinClass::ALL.len()] = {
        let (mut names, mut index) = ([""; BuiltinClass::ALL.len()], 0);
        while index < names.len() {
            names[index] = BuiltinClass::ALL[index].name();
            index += 1;
        }
        names
    };
    &NAMES[class as usize - 1]
}

fn call_new(owner: BuiltinClass, class: Value, arguments: Arguments<'_>) -> Outcome {
    let name = owner.name();
    let Some(class) = Class::of(class) else {
        let given = class.type_name();
        return raise!(TypeError, "{name}.__new__(X): X is not a type object ({given})");
    };
    let sub = class.name();
    if !class.is_subclass_of(Class::builtin(owner)) {
        return raise!(TypeError, "{name}.__new__({sub}): {sub} is not a subtype of {name}");
    } else if class.layout.solid != owner {
        let solid = class.layout.solid.name();
        return raise!(TypeError, "{name}.__new__({sub}) is not safe, use {solid}.__new__()");
    }
    make(class, arguments)
}

/// What the `__new__` of the class's builtin base does.
#[inline]
pub fn make(class: Class, arguments: Arguments<'_>) -> Outcome {
    let slots = Slots::of_builtin(class.layout.solid);
    match (slots.construct, slots.new) {
        (Some(construct), _) => construct(class, arguments),
        (_, Some(new)) if class.as_builtin().is_some() => new(arguments),
        (_, Some(new)) => {
            // Keywords that a subclass's `__init__` takes mean nothing to an immutable base.
            let ignores_keywords = matches!(
                class.layout.solid,
                BuiltinClass::Tuple | BuiltinClass::Float | BuiltinClass::FrozenSet
            ) && class.slots().init.is_some();
            let positional = Arguments::new(arguments.positional(), None);
            let positional = positional.named(class_name(class.layout.solid));
            let payload = new(if ignores_keywords { positional } else { arguments })?;
            Ok(instance::wrap(class, payload.payload()))
        }
        _ => raise!(TypeError, "cannot create '{}' instances", class.name()),
    }
}

fn exactly<const COUNT: usize>(
    special: Special,
    arguments: Arguments<'_>,
) -> Outcome<[Value; COUNT]> {
    if arguments.has_keywords() {
        return raise!(TypeError, "wrapper {}() takes no keyword arguments", special.name());
    }
    let (given, s) = (arguments.values().len(), crate::arguments::plural(COUNT));
    let values = arguments.values().try_into();
    values.map_err(|_| raised!(TypeError, "expected {COUNT} argument{s}, got {given}"))
}

fn filled<T>(slot: Option<T>) -> T {
    slot.expect("a wrapper exists only for a slot that is filled")
}

fn invoke(slots: &Slots, special: Special, this: Value, arguments: Arguments<'_>) -> Outcome {
    let alone = || exactly::<0>(special, arguments).map(|[]| this);
    let operand = || exactly(special, arguments).map(|[operand]| operand);
    let name = || protocol::attribute_name(operand()?);
    let assign = slots.assign.unwrap_or(object::assign);
    let keep_subclass = |result: Value| if result == this.payload() { this } else { result };
    Ok(match special {
        Special::New => unreachable!("it takes a class"),
        Special::Init => filled(slots.init)(this, arguments)?.into(),
        Special::Call => filled(slots.call)(this, arguments)?,
        Special::Repr => filled(slots.repr)(alone()?)?.into(),
        Special::Str => filled(slots.str)(alone()?)?.into(),
        Special::Format => {
            let given = operand()?;
            let specification = given.cast().ok_or_else(|| {
                raised!(TypeError, "__format__() argument must be str, not {}", given.type_name())
            })?;
            filled(slots.format)(this, specification)?.into()
        }
        Special::Hash => filled(slots.hash)(alone()?)?.into(),
        Special::Truth => filled(slots.truth)(alone()?)?.into(),
        Special::Length => filled(slots.length)(alone()?)?.into(),
        Special::GetItem => filled(slots.get_item)(this, operand()?)?,
        Special::SetItem => {
            let [key, value] = exactly(special, arguments)?;
            filled(slots.set_item)(this, key, value)?.into()
        }
        Special::DeleteItem => filled(slots.delete_item)(this, operand()?)?.into(),
        Special::Contains => filled(slots.contains)(this, operand()?)?.into(),
        Special::Iterate => slots.iterate.unwrap_or(Ok)(alone()?)?,
        Special::Next if !this.has_program_class() => protocol::next_or_stop(alone()?)?,
        Special::Next => filled(slots.next)(alone()?)?.ok_or_else(|| raise_stop(Value::NONE))?,
        Special::GetAttribute => {
            let name = name()?;
            let found = slots.look_up.unwrap_or(object::look_up)(this, name)?;
            found.ok_or_else(|| object::no_attribute(this, name))?
        }
        Special::SetAttribute => {
            let [name, value] = exactly(special, arguments)?;
            assign(this, protocol::attribute_name(name)?, Some(value))?.into()
        }
        Special::DeleteAttribute => assign(this, name()?, None)?.into(),
        Special::Get => {
            let ([instance], [class]) = arguments.named(&"__get__").unpack()?;
            let (instance, class) = (instance.unless_none(), class.and_then(Class::of));
            let Some(class) = class.or(instance.map(Value::class)) else {
                return raise!(TypeError, "__get__(None, None) is invalid");
            };
            filled(slots.get)(this, instance, class)?
        }
        Special::Set => {
            let [instance, value] = exactly(special, arguments)?;
            filled(slots.set)(this, instance, Some(value))?.into()
        }
        Special::Delete => filled(slots.set)(this, operand()?, None)?.into(),
        Special::Compare(operator) => filled(slots.compare)(operator, this, operand()?)?,
        Special::Binary(operator) => filled(slots.binary)(operator, this, operand()?)?,
        Special::Reflected(operator) => filled(slots.binary)(operator, operand()?, this)?,
        Special::InPlace(it) => keep_subclass(filled(slots.in_place)(it, this, operand()?)?),
        Special::Unary(operator) => filled(slots.unary)(operator, alone()?)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operator_names_follow_the_order_of_the_operators() {
        for special in Special::all() {
            let (prefix, stem) = match special {
                Special::Compare(operator) => ("", operator.stem()),
                Special::Binary(operator) => ("", operator.stem()),
                Special::Reflected(operator) => ("r", operator.stem()),
                Special::InPlace(operator) => ("i", operator.stem()),
                Special::Unary(operator) => ("", operator.stem()),
                _ => continue,
            };
            assert!(special.name().is(&format!("__{prefix}{stem}__")));
        }
    }
}
