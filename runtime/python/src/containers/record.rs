//! Tuples whose items also have names, such as `sys.version_info`.

use davit_python_abi::natives::Kind;
use davit_python_abi::objects::{Native, NativeEntry};

use super::sequence::Sequence;
use crate::exports::{MadeMethod, entry_of};
use crate::model::class::Class;
use crate::prelude::*;
use crate::text::StrBuilder;

/// Makes a class as `type(name, bases, members)` does.
pub fn new_class(module: Str, name: Str, bases: &[Value], members: Dict) -> Outcome {
    members.set_name(literal!("__module__"), module.into());
    let arguments = [name.into(), Tuple::new(bases).into(), members.into()];
    protocol::call(Class::builtin(BuiltinClass::Type).into(), &arguments)
}

/// The one instance of a new [`class`].
pub fn new(module: Str, name: Str, fields: &str, items: &[Value]) -> Outcome {
    protocol::call(class(module, name, fields)?, &[Tuple::new(items).into()])
}

/// A new subclass of `tuple`. The names of the `fields` are split at spaces.
pub fn class(module: Str, name: Str, fields: &str) -> Outcome {
    let fields = List::from_buffer(fields.split(' ').map(Value::from).collect()).to_tuple();
    let members = Dict::new();
    members.set_name(literal!("__match_args__"), fields.into());
    add_method(members, literal!("__init__"), entry_of::<Initialise>);
    add_method(members, literal!("__repr__"), entry_of::<Repr>);
    new_class(module, name, &[Class::builtin(BuiltinClass::Tuple).into()], members)
}

fn add_method(members: Dict, name: Str, entry: NativeEntry<Value>) {
    let header = Header { class: BuiltinClass::Native as u32, aux: Kind::Method as u32 };
    let native = Native { header, entry, name: name.into(), owner: BuiltinClass::Tuple as usize };
    members.set_name(name, Gc::allocate(native).into());
}

struct Initialise;
struct Repr;

impl MadeMethod for Initialise {
    fn call(this: Value) -> Outcome {
        initialise(this)
    }
}

impl MadeMethod for Repr {
    fn call(this: Value) -> Outcome {
        repr(this)
    }
}

fn fields(this: Value) -> Outcome<Tuple> {
    Tuple::collect(protocol::get_attribute(this, literal!("__match_args__"))?)
}

fn initialise(this: Value) -> Outcome {
    let (fields, items) = (fields(this)?, this.to::<Tuple>());
    if fields.len() != items.len() {
        let (class, wanted, given) = (this.class().full_name(), fields.len(), items.len());
        return raise!(TypeError, "{class}() takes a {wanted}-sequence ({given}-sequence given)");
    }
    for (field, item) in fields.iter().zip(items.iter()) {
        protocol::set_attribute(this, protocol::str(field)?, item)?;
    }
    Ok(Value::NONE)
}

fn repr(this: Value) -> Outcome {
    let mut out = StrBuilder::new();
    out.push_str(&format!("{}(", this.class().full_name()));
    for (index, (field, item)) in fields(this)?.iter().zip(this.to::<Tuple>().iter()).enumerate() {
        out.push_str(if index == 0 { "" } else { ", " });
        out.push_display(field)?;
        out.push_str("=");
        out.push_repr(item)?;
    }
    out.push_str(")");
    Ok(out.finish().into())
}
