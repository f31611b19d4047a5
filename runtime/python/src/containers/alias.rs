//! The objects that spell types: `list[int]` and `int | None`.

use super::sequence::{self, Sequence};
use super::set::Set;
use crate::model::class::Class;
use crate::model::module;
use crate::prelude::*;
use crate::text::StrBuilder;

#[repr(C)]
struct AliasObject {
    /// `aux` is 1 for `*tuple[int]`.
    header: Header,
    origin: Value,
    arguments: Tuple,
}

type Alias = Gc<AliasObject>;

heap::layout!(AliasObject, GenericAlias);

/// `origin[key]`.
pub fn new(origin: Value, key: Value) -> Value {
    let arguments = key.cast().unwrap_or_else(|| Tuple::new(&[key]));
    Gc::allocate(AliasObject { header: AliasObject::HEADER, origin, arguments }).into()
}

/// `class[key]`, if the class is or derives from a builtin one that is generic.
pub fn subscript(class: Class, key: Value) -> Option<Outcome> {
    use BuiltinClass::{
        Array, AsyncGenerator, BaseExceptionGroup, Chain, ClassMethod, Coroutine, Deque, Dict,
        Enumerate, FrozenSet, Generator, List, MappingProxy, MemoryView, Partial, Set,
        StaticMethod, Tuple, Type, WeakReference,
    };
    if class.as_builtin() == Some(BuiltinClass::Union) {
        return Some(union_of(key.cast().unwrap_or_else(|| super::Tuple::new(&[key])).as_slice()));
    }
    #[rustfmt::skip]
    let generic = [
        Tuple, List, Dict, Set, FrozenSet, Enumerate, Generator, Deque, Chain, Array, AsyncGenerator,
        BaseExceptionGroup, ClassMethod, Coroutine, MappingProxy, MemoryView, Partial, StaticMethod,
        WeakReference,
    ];
    let is_generic = class.as_builtin() == Some(Type)
        || class.order().filter_map(Class::as_builtin).any(|base| generic.contains(&base));
    is_generic.then(|| Ok(new(class.into(), key)))
}

pub const ALIAS_SLOTS: Slots = Slots {
    new: Some(|arguments| arguments.unpack().map(|([origin, key], [])| new(origin, key))),
    call: Some(|this, arguments| protocol::call_with(this.to::<Alias>().origin, arguments)),
    repr: Some(|this| {
        let (alias, mut out) = (this.to::<Alias>(), StrBuilder::new());
        out.push_str(if alias.header.aux == 0 { "" } else { "*" });
        write_type(&mut out, alias.origin)?;
        out.push_str(if alias.arguments.is_empty() { "[()" } else { "[" });
        write_types(&mut out, alias.arguments, ", ")?;
        out.push_str("]");
        Ok(out.finish())
    }),
    hash: Some(|this| protocol::hash(essence(this.to()))),
    compare: Some(|operator, left, right| {
        protocol::equality(operator, right.cast(), |right| {
            protocol::equal(essence(left.to()), essence(right))
        })
    }),
    binary: Some(|_, left, right| union(left, right)),
    operators: &[Binary::Or],
    get_item: Some(|this, key| substitute(this, this.to::<Alias>().arguments, key)),
    iterate: Some(|this| {
        let AliasObject { header, origin, arguments } = *this.to::<Alias>();
        let starred =
            Gc::allocate(AliasObject { header: Header { aux: 1, ..header }, origin, arguments });
        protocol::iterate(Tuple::new(&[starred.into()]).into())
    }),
    get_attribute: Some(|this, name| {
        let alias: Alias = this.to();
        match name.as_ascii() {
            Some("__origin__") => Ok(Some(alias.origin)),
            Some("__args__") => Ok(Some(alias.arguments.into())),
            Some("__parameters__") => Ok(Some(parameters(alias.arguments)?.into())),
            Some("__unpacked__") => Ok(Some((alias.header.aux != 0).into())),
            Some("__class__" | "__bases__" | "__mro_entries__") => Ok(None),
            _ => protocol::find_attribute(alias.origin, name),
        }
    }),
    ..Slots::NONE
};

/// The class that the value stands for in a list of bases, if it is an alias.
pub fn origin(value: Value) -> Option<Value> {
    value.exact::<Alias>().map(|alias| alias.origin)
}

/// The list in `Callable[[int], str]` must not make it unhashable.
fn essence(alias: Alias) -> Value {
    let frozen = |it: Value| it.exact::<List>().map_or(it, |list| list.to_tuple().into());
    let arguments =
        Tuple::from_fn(alias.arguments.len(), |at| frozen(alias.arguments.as_slice()[at]));
    Tuple::new(&[alias.origin, arguments.into(), alias.header.aux.into()]).into()
}

/// The type variables in these types, in order.
fn parameters(types: Tuple) -> Outcome<Tuple> {
    let (found, _level) = (List::new(), crate::stack::descend(" while finding type variables")?);
    for item in types.iter().filter(|it| Class::of(*it).is_none()) {
        let inner = match item.exact::<List>() {
            Some(list) => Some(parameters(list.to_tuple())?),
            None if item.class().lookup(literal!("__typing_apply__")).is_some() => {
                Some(Tuple::new(&[item]))
            }
            None => {
                protocol::find_attribute(item, literal!("__parameters__"))?.and_then(Value::cast)
            }
        };
        for &variable in inner.map_or(&[][..], Tuple::as_slice) {
            if !found.as_slice().contains(&variable) {
                found.push(variable);
            }
        }
    }
    Ok(found.to_tuple())
}

/// `list[T][int]`. Type variables come from `typing`, which does the work.
fn substitute(generic: Value, types: Tuple, key: Value) -> Outcome {
    match parameters(types)?.as_slice().first() {
        Some(&first) => protocol::call_method(first, literal!("__typing_apply__"), &[generic, key]),
        None => raise!(TypeError, "{} is not a generic class", protocol::repr(generic)?),
    }
}

fn write_types(out: &mut StrBuilder, types: impl Sequence, separator: &str) -> Outcome<()> {
    types.iter().enumerate().try_for_each(|(index, item)| {
        out.push_str(if index == 0 { "" } else { separator });
        write_type(out, item)
    })
}

fn write_type(out: &mut StrBuilder, item: Value) -> Outcome<()> {
    if let Some(list) = item.exact::<List>() {
        let _level = crate::stack::descend(" while getting the repr of an object")?;
        out.push_str("[");
        write_types(out, list, ", ")?;
        out.push_str("]");
        return Ok(());
    }
    match Class::of(item) {
        None if item.builtin_class() == Some(BuiltinClass::Ellipsis) => out.push_str("..."),
        None => out.push_repr(item)?,
        Some(class) if class.as_builtin() == Some(BuiltinClass::NoneType) => out.push_str("None"),
        Some(_) => {
            let module = protocol::str(protocol::get_attribute(item, literal!("__module__"))?)?;
            if !module.is("builtins") {
                out.push(module);
                out.push_str(".");
            }
            out.push(protocol::str(protocol::get_attribute(item, literal!("__qualname__"))?)?);
        }
    }
    Ok(())
}

#[repr(C)]
struct UnionObject {
    header: Header,
    members: Tuple,
}

type Union = Gc<UnionObject>;

heap::layout!(UnionObject, Union);

/// `left | right` for types; `NotImplemented` for anything else.
pub fn union(left: Value, right: Value) -> Outcome {
    let is_type = |it: Value| {
        it.is_none()
            || Class::of(it).is_some()
            || origin(it).is_some()
            || union_members(it).is_some()
    };
    if is_type(left) && is_type(right) {
        union_of(&[left, right])
    } else {
        Ok(Value::not_implemented())
    }
}

fn union_of(operands: &[Value]) -> Outcome {
    let members = List::new();
    for &operand in operands {
        let alone = if operand.is_none() { operand.class().into() } else { refer(operand)? };
        let parts = union_members(operand).unwrap_or_else(|| Tuple::new(&[alone]));
        for part in parts.iter() {
            if !sequence::contains(members, part)? {
                members.push(part);
            }
        }
    }
    Ok(match *members.as_slice() {
        [] => return raise!(TypeError, "Cannot take a Union of no types."),
        [only] => only,
        _ => {
            let members = members.to_tuple();
            Gc::allocate(UnionObject { header: UnionObject::HEADER, members }).into()
        }
    })
}

/// Makes a string a forward reference, if the program has `typing`.
fn refer(operand: Value) -> Outcome {
    let typing = operand.cast::<Str>().and_then(|_| module::loaded().get_name(literal!("typing")));
    let class = typing.and_then(|it| it.cast::<module::Module>()?.get(literal!("ForwardRef")));
    class.map_or(Ok(operand), |class| protocol::call(class, &[operand]))
}

pub fn union_members(value: Value) -> Option<Tuple> {
    value.exact::<Union>().map(|union| union.members)
}

fn member_set(union: Union) -> Outcome {
    Ok(Set::collect(BuiltinClass::FrozenSet, union.members.into())?.into())
}

pub const UNION_SLOTS: Slots = Slots {
    repr: Some(|this| {
        let mut out = StrBuilder::new();
        write_types(&mut out, this.to::<Union>().members, " | ")?;
        Ok(out.finish())
    }),
    hash: Some(|this| protocol::hash(member_set(this.to())?)),
    compare: Some(|operator, left, right| {
        protocol::equality(operator, right.cast(), |right| {
            protocol::equal(member_set(left.to())?, member_set(right)?)
        })
    }),
    binary: Some(|_, left, right| union(left, right)),
    operators: &[Binary::Or],
    get_item: Some(|this, key| substitute(this, this.to::<Union>().members, key)),
    get_attribute: Some(|this, name| {
        Ok(match name.as_ascii() {
            Some("__parameters__") => Some(parameters(this.to::<Union>().members)?.into()),
            Some("__args__") => Some(this.to::<Union>().members.into()),
            Some("__origin__") => Some(this.class().into()),
            _ => None,
        })
    }),
    ..Slots::NONE
};
