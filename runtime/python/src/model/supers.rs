//! `super`.

use super::class::Class;
use super::descriptors::Accessor;
use super::function::Function;
use super::object;
use crate::prelude::*;

#[repr(C)]
struct SuperObject {
    header: Header,
    target: Field<Option<Target>>,
}

heap::layout!(SuperObject, Super);

type Super = Gc<SuperObject>;

#[derive(Clone, Copy)]
struct Target {
    /// The search starts after this class.
    after: Class,
    /// The receiver, and the class whose order is searched.
    bound: Option<(Value, Class)>,
}

impl Target {
    fn new(after: Value, receiver: Option<Value>) -> Outcome<Target> {
        let Some(after) = Class::of(after) else {
            return raise!(
                TypeError,
                "super() argument 1 must be a type, not {}",
                after.type_name()
            );
        };
        let bind = |receiver| Ok((receiver, searched_class(after, receiver)?));
        Ok(Target { after, bound: receiver.and_then(Value::unless_none).map(bind).transpose()? })
    }

    fn find(self, name: Str) -> Option<Value> {
        self.bound?.1.search_after(self.after, name).filter(|_| !name.is("__class__"))
    }

    /// The receiver, unless it is a class that stands for itself.
    fn instance(self) -> Option<Value> {
        self.bound.filter(|(receiver, class)| *receiver != Value::from(*class)).map(|it| it.0)
    }

    fn bind(self, attribute: Value) -> Outcome {
        let class = self.bound.map_or(self.after, |(_, class)| class);
        object::through_descriptor(attribute, self.instance(), class)
    }

    fn into_object(self) -> Value {
        new(Some(self))
    }
}

fn new(target: Option<Target>) -> Value {
    Gc::allocate(SuperObject { header: SuperObject::HEADER, target: Field::new(target) }).into()
}

fn searched_class(after: Class, receiver: Value) -> Outcome<Class> {
    let fits = |class: &Class| class.is_subclass_of(after);
    if let Some(class) = Class::of(receiver).filter(fits).or(Some(receiver.class()).filter(fits)) {
        return Ok(class);
    }
    let claimed = protocol::find_attribute(receiver, literal!("__class__"))?;
    claimed.and_then(Class::of).filter(fits).ok_or_else(|| {
        let (kind, name) = match Class::of(receiver) {
            Some(class) => ("type", class.name()),
            None => ("instance of", receiver.type_name()),
        };
        raised!(
            TypeError,
            "super(type, obj): obj ({kind} {name}) is not an instance or subtype of type ({}).",
            after.name()
        )
    })
}

fn target(this: Value) -> Option<Target> {
    this.to::<Super>().target.get()
}

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|_| Ok(new(None))),
    init: Some(|this, arguments| {
        // The compiler supplies the arguments of a `super()` in a method.
        let ([], [Some(after), receiver]) = arguments.unpack()? else {
            return raise!(RuntimeError, "super(): no arguments");
        };
        this.to::<Super>().target.set(Some(Target::new(after, receiver)?));
        Ok(())
    }),
    repr: Some(|this| {
        let after = target(this).map_or(literal!("NULL"), |target| target.after.name());
        let bound = target(this).and_then(|target| target.bound);
        let bound = bound.map_or("NULL".into(), |(_, class)| format!("<{} object>", class.name()));
        Ok(Str::new(&format!("<super: <class '{after}'>, {bound}>")))
    }),
    look_up: Some(|this, name| {
        match target(this).and_then(|target| Some((target, target.find(name)?))) {
            Some((target, attribute)) => target.bind(attribute).map(Some),
            None => object::look_up(this, name),
        }
    }),
    accessors: &[
        Accessor::new("__thisclass__", |this| Ok(target(this).map(|it| it.after).into())),
        Accessor::new("__self__", |this| Ok(target(this).and_then(|it| Some(it.bound?.0)).into())),
        Accessor::new("__self_class__", |this| {
            Ok(target(this).and_then(|it| Some(it.bound?.1)).into())
        }),
    ],
    ..Slots::NONE
};

routines! {
    fn find_super_method(class: Value, receiver: Value, name: Str) -> Outcome {
        let target = Target::new(class, Some(receiver))?;
        match target.find(name) {
            Some(found) if found.exact::<Function>().is_some() && target.instance().is_some() => {
                Ok(protocol::taking_receiver(found))
            }
            Some(found) => target.bind(found),
            None => protocol::get_attribute(target.into_object(), name),
        }
    }
}
