//! Tuples whose items also have names, such as `sys.version_info`.

use davit_python_abi::natives::Kind;
use davit_python_abi::objects::Native;

use super::sequence::Sequence;
use crate::model::class::Class;
use crate::prelude::*;
use crate::text::StrBuilder;

/// Makes a class as `type(name, bases, members)` does.
pub fn new_class(module: Str, name: Str, bases: &[Value], members: Dict) -> Outcome {
    members.set_name(literal!("__module__"), module.into());
    let arguments = [name.into(), Tuple::new(bases).into(), members.into()];
    protocol::call(Class::builtin(BuiltinClass::Type).into(), &arguments)
}

/// The one instance of a new subclass of `tuple`. The names of the `fields` are split at spaces.
pub fn new(module: Str, name: Str, fields: &str, items: &[Value]) -> Outcome {
    let fields = List::from_buffer(fields.split(' ').map(Value::from).collect()).to_tuple();
    let members = Dict::new();
    members.set_name(literal!("__match_args__"), fields.into());
    members.set_name(literal!("__repr__"), repr_method());
    fields.iter().zip(items).for_each(|(field, item)| members.set_name(field.to(), *item));
    let class = new_class(module, name, &[Class::builtin(BuiltinClass::Tuple).into()], members)?;
    protocol::call(class, &[Tuple::new(items).into()])
}

fn repr_method() -> Value {
    unsafe extern "C" fn entry(
        items: *const Value,
        count: usize,
        names: Option<Value>,
    ) -> Option<Value> {
        // SAFETY: this is how every native is called.
        let arguments =
            unsafe { Arguments::from_raw(&"tuple.__repr__", items, count, names.map(Value::to)) };
        arguments.one().and_then(repr).ok()
    }
    let header = Header { class: BuiltinClass::Native as u32, aux: Kind::Method as u32 };
    let (name, owner) = (literal!("__repr__").into(), BuiltinClass::Tuple as usize);
    Value::from_bits(Gc::allocate(Native { header, entry, name, owner }).raw() as u64)
}

fn repr(this: Value) -> Outcome {
    let attribute = |name| protocol::get_attribute(this, name);
    let mut out = StrBuilder::new();
    out.push_display(attribute(literal!("__module__"))?)?;
    out.push_str(&format!(".{}(", this.type_name()));
    let fields = Tuple::collect(attribute(literal!("__match_args__"))?)?;
    for (index, (field, item)) in fields.iter().zip(this.to::<Tuple>().iter()).enumerate() {
        out.push_str(if index == 0 { "" } else { ", " });
        out.push_display(field)?;
        out.push_str("=");
        out.push_repr(item)?;
    }
    out.push_str(")");
    Ok(out.finish().into())
}
