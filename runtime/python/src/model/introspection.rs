//! The builtin functions that ask about objects and their attributes.

use super::class::Class;
use super::instance::Instance;
use super::module::Module;
use crate::prelude::*;

natives! { "builtins":
    fn getattr(arguments) {
        let ([object, name], [default]) = arguments.unpack()?;
        let name = protocol::attribute_name(name)?;
        match default {
            Some(default) => Ok(protocol::find_attribute(object, name)?.unwrap_or(default)),
            None => protocol::get_attribute(object, name),
        }
    }

    fn setattr(arguments) {
        let ([object, name, value], []) = arguments.unpack()?;
        protocol::set_attribute(object, protocol::attribute_name(name)?, value)
    }

    fn delattr(arguments) {
        let ([object, name], []) = arguments.unpack()?;
        protocol::delete_attribute(object, protocol::attribute_name(name)?)
    }

    fn hasattr(arguments) {
        let ([object, name], []) = arguments.unpack()?;
        Ok(protocol::find_attribute(object, protocol::attribute_name(name)?)?.is_some())
    }

    fn isinstance(arguments) {
        let ([value, classes], []) = arguments.unpack()?;
        protocol::is_instance(value, classes)
    }

    fn issubclass(arguments) {
        let ([class, classes], []) = arguments.unpack()?;
        protocol::is_subclass(class, classes)
    }

    fn callable(arguments) {
        Ok(protocol::is_callable(arguments.one()?))
    }

    fn id(arguments) {
        Ok(arguments.one()?.bits())
    }

    fn vars(arguments) {
        let dict = protocol::find_attribute(subject("vars", arguments)?, literal!("__dict__"))?;
        dict.ok_or_else(|| raised!(TypeError, "vars() argument must have __dict__ attribute"))
    }

    fn dir(arguments) {
        let object = subject("dir", arguments)?;
        let names = match protocol::call_special(object, literal!("__dir__"), &[])? {
            Some(names) => names,
            None => attribute_names(object)?,
        };
        let list = List::collect(names)?;
        crate::containers::sort::sort(list, None, None)?;
        Ok(list)
    }
}

fn subject(function: &str, arguments: Arguments<'_>) -> Outcome {
    let ([], [object]) = arguments.unpack()?;
    object.ok_or_else(|| {
        raised!(NotImplementedError, "{function}() needs an argument in a compiled program")
    })
}

/// `object.__dir__`.
pub fn attribute_names(object: Value) -> Outcome {
    let module = object.cast::<Module>();
    let names = match (Instance::of(object), module) {
        (_, Some(module)) => module.variables().copy(),
        (Some(instance), _) => instance.attributes(),
        _ => {
            let own = protocol::find_attribute(object, literal!("__dict__"))?;
            own.and_then(Value::cast::<Dict>).map_or_else(Dict::new, Dict::copy)
        }
    };
    let classes = Class::of(object).unwrap_or(object.class()).order().filter(|_| module.is_none());
    for (name, member) in classes.flat_map(|class| class.members().entries()) {
        name.cast::<Str>().inspect(|name| names.set_name(*name, member));
    }
    Ok(List::from_buffer(names.entries().map(|(name, _)| name).collect()).into())
}
