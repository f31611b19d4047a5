//! What `globals()` gives: a mapping whose items are a compiled module's variables.

use super::module::Module;
use crate::prelude::*;

#[repr(C)]
struct ViewObject {
    header: Header,
    module: Module,
}

heap::layout!(ViewObject, ModuleVariables);

pub fn new(module: Module) -> Value {
    Gc::allocate(ViewObject { header: ViewObject::HEADER, module }).into()
}

fn module(view: Value) -> Module {
    view.to::<Gc<ViewObject>>().module
}

/// A dictionary of a view's items, and any other value as it is.
fn copy(value: Value) -> Value {
    value.exact::<Gc<ViewObject>>().map_or(value, |view| view.module.variables().into())
}

fn find(view: Value, key: Value) -> Option<Value> {
    module(view).get(key.cast()?)
}

fn name(key: Value) -> Outcome<Str> {
    key.cast().ok_or_else(|| raised!(TypeError, "a global's name must be a string"))
}

/// Changes a copy, and then makes the module agree with it.
fn edit<T>(view: Value, change: impl FnOnce(Value) -> Outcome<T>) -> Outcome<T> {
    let (module, before) = (module(view), module(view).variables());
    let after = before.copy();
    let result = change(after.into());
    for (key, _) in before.entries().chain(after.entries()) {
        let value = after.get_name(name(key)?);
        if value != before.get_name(name(key)?) {
            module.set(name(key)?, value)?;
        }
    }
    result
}

pub const SLOTS: Slots = Slots {
    repr: Some(|this| protocol::repr(copy(this))),
    compare: Some(|operator, this, other| protocol::compare(operator, copy(this), copy(other))),
    binary: Some(|operator, left, right| protocol::binary(operator, copy(left), copy(right))),
    operators: &[Binary::Or],
    length: Some(|this| protocol::length(copy(this))),
    get_item: Some(|this, key| {
        find(this, key).map_or_else(|| protocol::get_item(copy(this), key), Ok)
    }),
    set_item: Some(|this, key, value| module(this).set(name(key)?, Some(value))),
    delete_item: Some(|this, key| edit(this, |dict| protocol::delete_item(dict, key))),
    contains: Some(|this, key| Ok(find(this, key).is_some())),
    iterate: Some(|this| protocol::iterate(copy(this))),
    ..Slots::NONE
};

macro_rules! forward {
    ($($name:ident)*) => {
        natives! { "module_variables": $(
            fn $name(this: Value, arguments) {
                edit(this, |dict| {
                    protocol::call_with(protocol::get_attribute(dict, literal!(stringify!($name)))?, arguments)
                })
            }
        )* }
    };
}

forward!(copy items keys pop setdefault update values);

natives! { "module_variables":
    fn get(this: Value, arguments) {
        let ([key], [default]) = arguments.unpack()?;
        Ok(find(this, key).or(default))
    }
}
