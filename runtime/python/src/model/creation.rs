//! Making a class: the `class` statement, and `type.__new__`.

use davit_python_abi::program::StaticClass;

use super::class::{Class, ClassObject};
use super::descriptors::{self, ClassMethod, Member, StaticMethod};
use super::function::{Function, Variable};
use super::instance::{Key, Layout};
use super::{object, prediction, special};
use crate::containers::alias;
use crate::exceptions::{self, catch_only};
use crate::prelude::*;
use crate::state::Global;

/// The name of the class that a metaclass is making, and what has been predicted of it.
static EXPECTED: Global<Option<(Str, &'static StaticClass<Value>)>> = Global::new(None);

routines! {
    fn build_class(
        body: Function,
        name: Str,
        written_bases: Tuple,
        keywords: Option<Dict>,
        predicted: Option<&'static StaticClass<Value>>,
    ) -> Outcome {
        let bases = resolve_bases(written_bases)?;
        let explicit = keywords.and_then(|keywords| keywords.remove_name(literal!("metaclass")));
        let implied = bases.as_slice().first().map(|base| base.class().into());
        let mut metaclass = explicit.or(implied).unwrap_or(Class::builtin(BuiltinClass::Type).into());
        if let Some(class) = Class::of(metaclass) {
            metaclass = most_derived_metaclass(class, bases)?.into();
        }
        let namespace = match protocol::find_attribute(metaclass, literal!("__prepare__"))? {
            Some(prepare) => protocol::call_with_dict(prepare, &[name.into(), bases.into()], keywords)?,
            None => Dict::new().into(),
        };
        let define = |name: Str, value: Value| protocol::set_item(namespace, name.into(), value);
        let cell = protocol::call(body.into(), &[namespace])?;
        if bases != written_bases {
            define(literal!("__orig_bases__"), written_bases.into())?;
        }
        if !cell.is_none() {
            define(literal!("__classcell__"), cell)?;
        }
        // A metaclass with a namespace of its own, as an enumeration's, may make instances at once.
        let is_prepared = namespace.exact::<Dict>().is_none();
        let outer = EXPECTED.get();
        EXPECTED.set(predicted.filter(|_| is_prepared).map(|predicted| (name, predicted)));
        let made = protocol::call_with_dict(metaclass, &[name.into(), bases.into(), namespace], keywords);
        EXPECTED.set(outer);
        let made = made?;
        let Some(class) = Class::of(made) else { return Ok(made) };
        if cell.exact::<Variable>().is_some_and(|cell| cell.value.get().is_none()) {
            return raise!(
                RuntimeError,
                "__class__ not set defining '{name}' as {}. \
                 Was __classcell__ propagated to type.__new__?",
                protocol::repr(made)?
            );
        }
        if let Some(predicted) = predicted.filter(|_| class.as_builtin().is_none()) {
            prediction::adopt(class, predicted);
        }
        Ok(made)
    }

    fn find_name(namespace: Value, name: Str) -> Outcome {
        match namespace.exact::<Dict>() {
            Some(names) => Ok(names.get_name(name).unwrap_or(Value::ABSENT)),
            None => protocol::get_item(namespace, name.into())
                .or_else(|raised| catch_only(raised, BuiltinClass::KeyError).map(|_| Value::ABSENT)),
        }
    }

    fn delete_name(namespace: Value, name: Str) -> Outcome<()> {
        protocol::delete_item(namespace, name.into()).or_else(|raised| {
            catch_only(raised, BuiltinClass::KeyError)?;
            Err(exceptions::undefined_name(name))
        })
    }
}

/// Replaces each base that is not a class by its `__mro_entries__`.
fn resolve_bases(written: Tuple) -> Outcome<Tuple> {
    let (bases, mut changed) = (Buffer::new(), false);
    for &written_base in written.as_slice() {
        let base = alias::origin(written_base).unwrap_or(written_base);
        changed |= base != written_base;
        let hook = match Class::of(base) {
            Some(_) => None,
            None => protocol::find_attribute(base, literal!("__mro_entries__"))?,
        };
        match hook.map(|hook| protocol::call(hook, &[written.into()])).transpose()? {
            Some(entries) => {
                let refuse = || raised!(TypeError, "__mro_entries__ must return a tuple");
                bases.extend_from_slice(entries.cast::<Tuple>().ok_or_else(refuse)?.as_slice());
                changed = true;
            }
            None => bases.push(base),
        }
    }
    Ok(if changed { Tuple::new(bases.as_slice()) } else { written })
}

fn most_derived_metaclass(first: Class, bases: Tuple) -> Outcome<Class> {
    bases.as_slice().iter().map(|base| base.class()).try_fold(first, |best, other| {
        if best.is_subclass_of(other) {
            Ok(best)
        } else if other.is_subclass_of(best) {
            Ok(other)
        } else {
            raise!(
                TypeError,
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) \
                 subclass of the metaclasses of all its bases"
            )
        }
    })
}

fn argument<T: Cast>(position: usize, value: Value) -> Outcome<T> {
    value.cast().ok_or_else(|| {
        let (wanted, given) = (T::CLASS.name(), value.type_name());
        raised!(TypeError, "type.__new__() argument {position} must be {wanted}, not {given}")
    })
}

/// `type.__new__`.
pub fn construct(called: Class, arguments: Arguments<'_>) -> Outcome {
    let &[name, bases, namespace] = arguments.positional() else {
        return raise!(TypeError, "type() takes 1 or 3 arguments");
    };
    let (name, mut bases) = (argument::<Str>(1, name)?, argument::<Tuple>(2, bases)?);
    let members = argument::<Dict>(3, namespace)?.copy();
    let metaclass = most_derived_metaclass(called, bases)?;
    if let Some(construct) = metaclass.slots().construct.filter(|_| metaclass != called) {
        return construct(metaclass, arguments);
    } else if bases.as_slice().is_empty() {
        bases = Tuple::new(&[Class::builtin(BuiltinClass::Object).into()]);
    }
    let (layout, own_members) = lay_out(name, bases, members)?;
    let ancestors = linearise(bases)?;
    let qualified_name = members.remove_name(literal!("__qualname__")).unwrap_or(name.into());
    let Some(qualified_name) = qualified_name.cast() else {
        return raise!(
            TypeError,
            "type __qualname__ must be a str, not {}",
            qualified_name.type_name()
        );
    };
    let cell = members.remove_name(literal!("__classcell__"));

    let class = Class::define(name, bases, layout, members);
    class.header.set(Header { class: metaclass.id, ..ClassObject::HEADER });
    class.qualified_name.set(qualified_name);
    let order = Buffer::from_slice(&[class.into()]);
    order.extend_from_slice(ancestors.as_slice());
    class.order.set(Tuple::new(order.as_slice()));
    own_members
        .as_slice()
        .iter()
        .for_each(|name| members.set_name(*name, Member::new(class, *name).into()));
    add_implied_members(class, members);
    class.refresh_slots();
    class.bases().for_each(|base| base.subclasses.push(class));
    if let Some((_, predicted)) = EXPECTED.get().filter(|&(expected, _)| expected == name) {
        prediction::adopt(class, predicted);
    }
    cell.and_then(Variable::exactly).inspect(|cell| cell.value.set(Some(class.into())));

    for (name, member) in members.copy().entries() {
        protocol::call_special(member, literal!("__set_name__"), &[class.into(), name])?;
    }
    let keywords = Arguments::new(&arguments.values()[3..], arguments.names());
    match class.search_after(class, literal!("__init_subclass__")) {
        Some(hook) => {
            _ = protocol::call_with(object::through_descriptor(hook, None, class)?, keywords)?
        }
        None => accept_subclass(class, keywords)?,
    }
    Ok(class.into())
}

/// `object.__init_subclass__`.
pub fn accept_subclass(class: Class, arguments: Arguments<'_>) -> Outcome<()> {
    let class = class.qualified_name();
    match arguments.values().len() {
        0 => Ok(()),
        _ if arguments.has_keywords() => {
            raise!(TypeError, "{class}.__init_subclass__() takes no keyword arguments")
        }
        count => {
            raise!(TypeError, "{class}.__init_subclass__() takes no arguments ({count} given)")
        }
    }
}

fn add_implied_members(class: Class, members: Dict) {
    let default = |name: Str, value: Value| {
        if members.get_name(name).is_none() {
            members.set_name(name, value);
        }
    };
    let decorate = |name: Str, decorator: fn(Value) -> Value| {
        let function = members.get_name(name).filter(|it| it.exact::<Function>().is_some());
        function.inspect(|function| members.set_name(name, decorator(*function)));
    };
    decorate(special::Special::New.name(), |function| StaticMethod::new(function).into());
    decorate(literal!("__init_subclass__"), |function| ClassMethod::new(function).into());
    decorate(literal!("__class_getitem__"), |function| ClassMethod::new(function).into());
    default(literal!("__module__"), literal!("__main__").into());
    if class.layout.has_dict && !class.bases().any(|base| base.layout.has_dict) {
        let accessors = Dict::new();
        descriptors::add_accessors(BuiltinClass::Object, object::DICT_ACCESSORS, accessors);
        accessors.entries().for_each(|(name, accessor)| default(name.to(), accessor));
    }
    default(literal!("__doc__"), Value::NONE);
    if members.get_name(literal!("__eq__")).is_some() {
        default(literal!("__hash__"), Value::NONE);
    }
}

/// The layout that the bases and `__slots__` call for, and the members that are new in it.
fn lay_out(name: Str, bases: Tuple, members: Dict) -> Outcome<(Layout, Buffer<Str>)> {
    let mut best = Class::builtin(BuiltinClass::Object);
    let mut has_dict = false;
    for &base in bases.as_slice() {
        let base = Class::of(base).ok_or_else(|| raised!(TypeError, "bases must be types"))?;
        if !base.slots().subclassable {
            return raise!(TypeError, "type '{}' is not an acceptable base type", base.name());
        } else if extends(base, best) {
            best = base;
        } else if !extends(best, base) {
            return raise!(TypeError, "multiple bases have instance lay-out conflict");
        }
        has_dict |= base.layout.has_dict;
    }
    let solid = best.layout.solid;
    let own = Buffer::new();
    match members.get_name(literal!("__slots__")) {
        Some(declared) => has_dict |= read_slots(name, declared, members, &own)?,
        None => has_dict = true,
    }
    let varies = matches!(
        solid,
        BuiltinClass::Int | BuiltinClass::Bytes | BuiltinClass::Tuple | BuiltinClass::Type
    );
    if varies && !own.is_empty() {
        return raise!(
            TypeError,
            "nonempty __slots__ not supported for subtype of '{}'",
            solid.name()
        );
    }
    let keys = Buffer::<Key>::new();
    for name in best.layout.members().chain(own.as_slice().iter().copied()) {
        if !keys.as_slice().iter().any(|key| key.name.equals(name)) {
            keys.push(Key { name, is_member: true });
        }
    }
    // The attributes of a class are its members.
    Ok((Layout::new(solid, has_dict && solid != BuiltinClass::Type, keys), own))
}

/// Whether instances of `class` have everything that those of `other` need.
fn extends(class: Class, other: Class) -> bool {
    let (layout, needed) = (&class.layout, &other.layout);
    [layout.solid, BuiltinClass::Object].contains(&needed.solid)
        && needed.members().all(|name| layout.members().any(|member| member == name))
}

/// Adds the names in `__slots__` to `own`, and gives whether `__dict__` is among them.
fn read_slots(class: Str, declared: Value, members: Dict, own: &Buffer<Str>) -> Outcome<bool> {
    let declared =
        if declared.cast::<Str>().is_some() { Tuple::new(&[declared]).into() } else { declared };
    let mut has_dict = false;
    protocol::for_each(declared, |item| {
        let Some(name) = item.cast::<Str>() else {
            return raise!(
                TypeError,
                "__slots__ items must be strings, not '{}'",
                item.type_name()
            );
        };
        if name.is("__dict__") {
            has_dict = true;
        } else if members.get_name(mangle(class, name)).is_some() {
            return raise!(ValueError, "'{name}' in __slots__ conflicts with class variable");
        } else if name.is("__weakref__") {
            members.set_name(name, Value::NONE);
        } else {
            own.push(mangle(class, name));
        }
        Ok(())
    })?;
    Ok(has_dict)
}

fn mangle(class: Str, name: Str) -> Str {
    let (class, text) = (class.to_string(), name.to_string());
    let class = class.trim_start_matches('_');
    let is_private = text.starts_with("__") && !text.ends_with("__") && !class.is_empty();
    if is_private { Str::new(&format!("_{class}{text}")) } else { name }
}

/// The C3 order of the ancestors of a class with these bases.
fn linearise(bases: Tuple) -> Outcome<Buffer> {
    let bases = bases.as_slice();
    if let Some((_, base)) = bases.iter().enumerate().find(|(i, base)| bases[..*i].contains(base)) {
        return raise!(TypeError, "duplicate base class {}", Class::known(*base).name());
    }
    let orders = bases.iter().map(|base| Class::known(*base).order.get().as_slice());
    // Each slice is part of a tuple that a base or the caller keeps alive.
    let mut lists: Vec<&[Value]> = orders.chain([bases]).collect();
    let merged = Buffer::new();
    while !lists.is_empty() {
        let mut heads = lists.iter().map(|list| list[0]);
        let Some(next) = heads.find(|head| !lists.iter().any(|list| list[1..].contains(head)))
        else {
            let mut names = Vec::new();
            for name in lists.iter().map(|list| Class::known(list[0]).name().to_string()) {
                names.extend((!names.contains(&name)).then_some(name));
            }
            return raise!(
                TypeError,
                "Cannot create a consistent method resolution order (MRO) for bases {}",
                names.join(", ")
            );
        };
        merged.push(next);
        lists.iter_mut().for_each(|list| *list = list.strip_prefix(&[next]).unwrap_or(list));
        lists.retain(|list| !list.is_empty());
    }
    Ok(merged)
}
