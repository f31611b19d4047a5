//! Bound methods, and the functions that the runtime implements.

use davit_python_abi::natives::Kind;
use davit_python_abi::objects;

use super::class::{self, Class};
use super::descriptors::{Accessor, does_not_apply};
use super::object;
use crate::prelude::*;

#[repr(C)]
pub struct MethodObject {
    header: Header,
    pub function: Value,
    pub receiver: Value,
}

heap::layout!(MethodObject, Method);
const _: () = assert!(size_of::<MethodObject>() == size_of::<objects::Method<Value>>());

pub type Method = Gc<MethodObject>;

#[inline]
pub fn bind(function: Value, receiver: Value) -> Value {
    Gc::allocate(MethodObject { header: MethodObject::HEADER, function, receiver }).into()
}

pub const SLOTS: Slots = Slots {
    new: Some(|arguments| match arguments.unpack()? {
        ([function, _], []) if !protocol::is_callable(function) => {
            raise!(TypeError, "first argument must be callable")
        }
        ([_, Value::NONE], []) => raise!(TypeError, "instance must not be None"),
        ([function, receiver], []) => Ok(bind(function, receiver)),
    }),
    call: Some(|this, arguments| {
        let method = this.to::<Method>();
        protocol::call_on(method.function, method.receiver, arguments)
    }),
    repr: Some(|this| {
        let MethodObject { function, receiver, .. } = *this.to::<Method>();
        let text = if let Some(native) = function.exact::<Native>() {
            let (name, class) = (native.name.to::<Str>(), receiver.type_name());
            format!("<built-in method {name} of {class} object at {:#x}>", receiver.bits())
        } else {
            let name = protocol::find_attribute(function, literal!("__qualname__"))?;
            let name = name.and_then(Value::cast).unwrap_or(literal!("?"));
            format!("<bound method {name} of {}>", protocol::repr(receiver)?)
        };
        Ok(Str::new(&text))
    }),
    hash: Some(|this| {
        let method = this.to::<Method>();
        Ok((protocol::hash(method.function)? ^ object::hash(method.receiver)) & i64::MAX)
    }),
    compare: Some(|operator, this, other| {
        let this = this.to::<Method>();
        protocol::equality(operator, other.exact::<Method>(), |other| {
            Ok(this.receiver == other.receiver && protocol::equal(this.function, other.function)?)
        })
    }),
    get_attribute: Some(|this, name| match this.class().lookup(name) {
        Some(_) if !name.is("__doc__") => Ok(None),
        _ => protocol::find_attribute(this.to::<Method>().function, name),
    }),
    accessors: &[
        Accessor::new("__func__", |this| Ok(this.to::<Method>().function)),
        Accessor::new("__self__", |this| Ok(this.to::<Method>().receiver)),
    ],
    ..Slots::NONE
};

heap::layout!(objects::Native<Value>, Native);

pub type Native = Gc<objects::Native<Value>>;

impl Native {
    fn owner(self) -> Option<BuiltinClass> {
        (self.owner != 0).then(|| class::builtin_with_id(self.owner as u32)).flatten()
    }

    #[inline]
    pub fn call(self, arguments: Arguments<'_>) -> Outcome {
        let given = arguments.positional();
        if self.owner != 0 && given.first().is_none_or(|it| it.class_id() as usize != self.owner) {
            self.check_receiver(given.first().copied())?;
        }
        self.enter(arguments)
    }

    fn check_receiver(self, receiver: Option<Value>) -> Outcome<()> {
        match (self.kind(), receiver.zip(self.owner())) {
            (Kind::Method | Kind::Getter, Some((receiver, owner)))
                if !receiver.is_instance(owner) =>
            {
                Err(does_not_apply(&self.name.to::<Str>(), &owner.name(), receiver))
            }
            (Kind::ClassMethod, Some((receiver, owner))) => match Class::of(receiver) {
                Some(class) if class.is_subclass_of(Class::builtin(owner)) => Ok(()),
                _ => Err(does_not_apply(&self.name.to::<Str>(), &owner.name(), receiver)),
            },
            _ => Ok(()),
        }
    }
}

pub const NATIVE_SLOTS: Slots = Slots {
    call: Some(|this, arguments| this.to::<Native>().call(arguments)),
    repr: Some(|this| {
        let native = this.to::<Native>();
        let name = native.name.to::<Str>();
        Ok(Str::new(&match (native.kind(), native.owner().map(BuiltinClass::name)) {
            (Kind::Getter, Some(owner)) => format!("<attribute '{name}' of '{owner}' objects>"),
            (_, Some(owner)) => format!("<method '{name}' of '{owner}' objects>"),
            (_, None) => format!("<built-in function {name}>"),
        }))
    }),
    get: Some(|this, instance, class| match (this.to::<Native>().kind(), instance) {
        (Kind::Method, Some(instance)) => Ok(bind(this, instance)),
        (Kind::Getter, Some(instance)) => protocol::call(this, &[instance]),
        (Kind::ClassMethod, _) => Ok(bind(this, class.into())),
        _ => Ok(this),
    }),
    accessors: &[
        Accessor::new("__name__", |this| Ok(this.to::<Native>().name)),
        Accessor::new("__qualname__", |this| {
            let native = this.to::<Native>();
            let qualify = |owner| {
                format!("{}.{}", Class::builtin(owner).qualified_name(), native.name.to::<Str>())
            };
            Ok(native.owner().map_or(native.name, |owner| qualify(owner).as_str().into()))
        }),
    ],
    ..Slots::NONE
};
