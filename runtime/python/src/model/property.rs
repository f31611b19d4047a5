//! `property`.

use super::class;
use super::descriptors::{Accessor, is_abstract};
use crate::prelude::*;

#[repr(C)]
pub struct PropertyObject {
    header: Header,
    pub getter: Field<Option<Value>>,
    pub setter: Field<Option<Value>>,
    deleter: Field<Option<Value>>,
    doc: Field<Option<Value>>,
    name: Field<Option<Value>>,
}

heap::layout!(PropertyObject, Property);

pub type Property = Gc<PropertyObject>;

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|_| {
        let [getter, setter, deleter, doc, name] = Default::default();
        let header = PropertyObject::HEADER;
        Ok(Gc::allocate(PropertyObject { header, getter, setter, deleter, doc, name }).into())
    }),
    init: Some(|this, arguments| {
        let ([], parts) = arguments.bind::<0, 4>(&["fget", "fset", "fdel", "doc"])?;
        let property = this.to::<Property>();
        let was_in_use = property.getter.get().or(property.setter.get()).is_some();
        for (field, part) in property.parts().into_iter().zip(parts) {
            field.set(part.and_then(Value::unless_none));
        }
        if was_in_use {
            class::everything_changed();
        }
        Ok(())
    }),
    get: Some(|this, instance, _| match (instance, this.to::<Property>().getter.get()) {
        (None, _) => Ok(this),
        (Some(instance), Some(getter)) => protocol::call(getter, &[instance]),
        (Some(instance), None) => lacks(this.to(), instance, "getter"),
    }),
    set: Some(|this, instance, value| {
        let property = this.to::<Property>();
        let outcome = match (value, property.setter.get(), property.deleter.get()) {
            (Some(value), Some(setter), _) => protocol::call(setter, &[instance, value]),
            (Some(_), None, _) => lacks(property, instance, "setter"),
            (None, _, Some(deleter)) => protocol::call(deleter, &[instance]),
            (None, _, None) => lacks(property, instance, "deleter"),
        };
        outcome.map(drop)
    }),
    accessors: &[
        Accessor::new("fget", |this| Ok(this.to::<Property>().getter.get().into())),
        Accessor::new("fset", |this| Ok(this.to::<Property>().setter.get().into())),
        Accessor::new("fdel", |this| Ok(this.to::<Property>().deleter.get().into())),
        Accessor::new("__doc__", |this| {
            let property = this.to::<Property>();
            Ok(property.own_or_getters(property.doc.get(), literal!("__doc__"))?.into())
        })
        .or_set(|this, doc| Ok(this.to::<Property>().doc.set(doc))),
        Accessor::new("__name__", |this| {
            let missing =
                || raised!(AttributeError, "'property' object has no attribute '__name__'");
            this.to::<Property>().name()?.ok_or_else(missing)
        }),
        Accessor::new("__isabstractmethod__", |this| {
            let property = this.to::<Property>();
            let mut functions = property.parts().into_iter().take(3).filter_map(Field::get);
            Ok(functions.try_fold(false, |any, it| Ok(any || is_abstract(it)?))?.into())
        }),
    ],
    ..Slots::NONE
};

impl PropertyObject {
    /// In the order that `property()` takes them.
    fn parts(&self) -> [&Field<Option<Value>>; 4] {
        [&self.getter, &self.setter, &self.deleter, &self.doc]
    }

    fn own_or_getters(&self, own: Option<Value>, name: Str) -> Outcome<Option<Value>> {
        match (own, self.getter.get()) {
            (None, Some(getter)) => protocol::find_attribute(getter, name),
            _ => Ok(own),
        }
    }

    fn name(&self) -> Outcome<Option<Value>> {
        self.own_or_getters(self.name.get(), literal!("__name__"))
    }
}

#[cold]
fn lacks(property: Property, instance: Value, part: &str) -> Outcome {
    let name = property.name()?.map(protocol::repr).transpose()?;
    let name = name.map_or(String::new(), |name| format!(" {name}"));
    let class = instance.class().qualified_name();
    raise!(AttributeError, "property{name} of '{class}' object has no {part}")
}

/// A copy with one part replaced.
fn with_part(this: Value, position: usize, arguments: Arguments<'_>) -> Outcome {
    let mut parts = this.to::<Property>().parts().map(|part| Value::from(part.get()));
    parts[position] = arguments.one()?;
    protocol::call(this.class().into(), &parts)
}

natives! { "property":
    fn getter(this: Value, arguments) {
        with_part(this, 0, arguments)
    }

    fn setter(this: Value, arguments) {
        with_part(this, 1, arguments)
    }

    fn deleter(this: Value, arguments) {
        with_part(this, 2, arguments)
    }

    fn __set_name__(this: Property, arguments) {
        let ([_, name], []) = arguments.unpack()?;
        this.name.set(Some(name));
        Ok(())
    }
}
