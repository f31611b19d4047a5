//! What named tuples and dataclasses need to be quick.

use super::class::Class;
use super::descriptors::Accessor;
use super::instance;
use crate::prelude::*;

/// Reads one item of a named tuple.
#[repr(C)]
pub struct TupleFieldObject {
    /// `aux` is the index.
    header: Header,
    doc: Field<Value>,
}

heap::layout!(TupleFieldObject, TupleField);

pub type TupleField = Gc<TupleFieldObject>;

impl TupleField {
    pub fn index(self) -> usize {
        self.header.aux as usize
    }

    #[inline]
    pub fn read(self, record: Value) -> Outcome {
        let Some(items) = record.cast::<Tuple>() else {
            let (index, given) = (self.index(), record.type_name());
            return raise!(
                TypeError,
                "descriptor for index '{index}' for tuple subclasses doesn't apply to '{given}' object"
            );
        };
        items
            .as_slice()
            .get(self.index())
            .copied()
            .ok_or_else(|| raised!(IndexError, "tuple index out of range"))
    }
}

pub const FIELD_SLOTS: Slots = Slots {
    get: Some(|this, record, _| record.map_or(Ok(this), |it| this.to::<TupleField>().read(it))),
    set: Some(|_, _, value| {
        raise!(AttributeError, "can't {} attribute", if value.is_some() { "set" } else { "delete" })
    }),
    accessors: &[Accessor::new("__doc__", |this| Ok(this.to::<TupleField>().doc.get()))
        .or_set(|this, doc| Ok(this.to::<TupleField>().doc.set(doc.into())))],
    ..Slots::NONE
};

routines! {
    fn new_record(class: Value, items: Value) -> Outcome {
        let is_derived = |class: &Class| class.layout.solid == BuiltinClass::Tuple && class.as_builtin().is_none();
        if let Some(class) = Class::of(class).filter(is_derived) {
            return Ok(instance::wrap(class, items));
        }
        let tuple = Class::builtin(BuiltinClass::Tuple).into();
        protocol::call_method(tuple, literal!("__new__"), &[class, items])
    }
}

natives! { "_runtime":
    fn tuple_field(arguments) {
        let ([index, doc], []) = arguments.unpack()?;
        let header = Header { aux: protocol::to_isize(index)? as u32, ..TupleFieldObject::HEADER };
        Ok(Gc::allocate(TupleFieldObject { header, doc: Field::new(doc) }))
    }

    // Calls the object's class with a keyword for each of `names`, whose value is in `changes` or
    // else in the object. Gives `None`, having called nothing, if `changes` has any other key.
    fn rebuild(arguments) {
        let ([object, names, changes], []) = arguments.unpack()?;
        let (Some(names), Some(changes)) = (names.exact::<Tuple>(), changes.exact::<Dict>()) else {
            return Ok(Value::NONE);
        };
        let values = Buffer::with_capacity(names.len());
        let mut unused = changes.len();
        for &name in names.as_slice() {
            let name = protocol::attribute_name(name)?;
            let changed = if unused == 0 { None } else { changes.get_name(name) };
            unused -= usize::from(changed.is_some());
            values.push(changed.map_or_else(|| protocol::get_attribute(object, name), Ok)?);
        }
        match unused {
            0 => protocol::call_with(object.class().into(), Arguments::new(values.as_slice(), Some(names))),
            _ => Ok(Value::NONE),
        }
    }
}
