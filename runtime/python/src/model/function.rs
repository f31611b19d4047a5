//! Functions, their code and their cells.

use davit_python_abi::objects;
use davit_python_abi::program::{Code, CodeKind};

use super::descriptors::{Accessor, store_in};
use super::{annotations, method, module};
use crate::prelude::*;

/// [`objects::Function`], with the fields that change.
#[repr(C)]
pub struct FunctionObject {
    header: Header,
    pub code: &'static Code<Value>,
    pub defaults: Field<Option<Tuple>>,
    pub keyword_defaults: Field<Option<Dict>>,
    attributes: Field<Option<Gc<Attributes>>>,
}

heap::layout!(FunctionObject, Function);
const _: () = assert!(size_of::<FunctionObject>() == size_of::<objects::Function<Value>>());

pub type Function = Gc<FunctionObject>;

struct Attributes {
    /// `__dict__`.
    own: Field<Dict>,
    /// What replaces the name, the documentation and the like that the code gives.
    replaced: Dict,
}

impl Function {
    fn attributes(self) -> Gc<Attributes> {
        self.attributes.get().unwrap_or_else(|| {
            let attributes =
                Gc::allocate(Attributes { own: Field::new(Dict::new()), replaced: Dict::new() });
            self.attributes.set(Some(attributes));
            attributes
        })
    }

    fn replaced(self, name: Str) -> Option<Value> {
        self.attributes.get()?.replaced.get_name(name)
    }

    pub fn name(self) -> Str {
        self.replaced(literal!("__name__")).unwrap_or(self.code.name).to()
    }

    pub fn qualified_name(self) -> Str {
        self.replaced(literal!("__qualname__")).unwrap_or(self.code.qualified_name).to()
    }
}

/// An attribute that the code supplies until the program sets it.
macro_rules! replaceable {
    ($name:literal, $field:ident, $must_be_text:literal) => {
        Accessor::new($name, |this| {
            let function = this.to::<Function>();
            Ok(function.replaced(literal!($name)).unwrap_or(function.code.$field))
        })
        .or_set(|this, value| replace(this.to(), literal!($name), value.into(), $must_be_text))
    };
}

fn replace(function: Function, name: Str, value: Value, must_be_text: bool) -> Outcome<()> {
    if must_be_text && value.cast::<Str>().is_none() {
        return raise!(TypeError, "{name} must be set to a string object");
    }
    function.attributes().replaced.set_name(name, value);
    Ok(())
}

/// For an attribute that is a `T` or `None`.
fn optional<T: Cast>(name: &str, value: Option<Value>) -> Outcome<Option<T>> {
    let refuse = || raised!(TypeError, "{name} must be set to a {} object", T::CLASS.name());
    value.and_then(Value::unless_none).map(|value| value.cast().ok_or_else(refuse)).transpose()
}

pub const SLOTS: Slots = Slots {
    call: Some(|this, arguments| this.to::<Function>().call(arguments)),
    repr: Some(|this| {
        let name = this.to::<Function>().qualified_name();
        Ok(Str::new(&format!("<function {name} at {:#x}>", this.bits())))
    }),
    get: Some(|this, instance, _| Ok(instance.map_or(this, |it| method::bind(this, it)))),
    get_attribute: Some(|this, name| {
        Ok(this.to::<Function>().attributes.get().and_then(|it| it.own.get().get_name(name)))
    }),
    set_attribute: Some(|this, name, value| {
        store_in(this.to::<Function>().attributes().own.get(), this, name, value)
    }),
    accessors: &[
        replaceable!("__name__", name, true),
        replaceable!("__qualname__", qualified_name, true),
        replaceable!("__module__", module_name, false),
        replaceable!("__doc__", doc, false),
        Accessor::new("__annotate__", |this| {
            Ok(this.to::<Function>().replaced(literal!("__annotate__")).into())
        })
        .or_set(|this, it| {
            this.to::<Function>().attributes().replaced.remove_name(literal!("__annotations__"));
            replace(this.to(), literal!("__annotate__"), it.into(), false)
        }),
        Accessor::new("__annotations__", |this| {
            let (function, name) = (this.to::<Function>(), literal!("__annotations__"));
            let known = function.replaced(name).and_then(Value::unless_none);
            annotations::read(known, function.replaced(literal!("__annotate__")), |it| {
                replace(function, name, it, false)
            })
        })
        .or_set(|this, it| replace(this.to(), literal!("__annotations__"), it.into(), false)),
        Accessor::new("__dict__", |this| Ok(this.to::<Function>().attributes().own.get().into()))
            .or_set(|this, dict| {
                let refuse = || raised!(TypeError, "__dict__ must be set to a dictionary");
                let dict = dict.and_then(Value::cast).ok_or_else(refuse)?;
                Ok(this.to::<Function>().attributes().own.set(dict))
            }),
        Accessor::new("__defaults__", |this| Ok(this.to::<Function>().defaults.get().into()))
            .or_set(|this, it| {
                Ok(this.to::<Function>().defaults.set(optional("__defaults__", it)?))
            }),
        Accessor::new("__kwdefaults__", |this| {
            Ok(this.to::<Function>().keyword_defaults.get().into())
        })
        .or_set(|this, it| {
            Ok(this.to::<Function>().keyword_defaults.set(optional("__kwdefaults__", it)?))
        }),
        Accessor::new("__type_params__", |this| {
            Ok(this
                .to::<Function>()
                .replaced(literal!("__type_params__"))
                .unwrap_or(Tuple::empty().into()))
        })
        .or_set(|this, it| replace(this.to(), literal!("__type_params__"), it.into(), false)),
        Accessor::new("__globals__", |this| Ok(module::globals_of(this.to::<Function>().code))),
        Accessor::new("__code__", |this| Ok(code_object(this.to::<Function>().code))),
        Accessor::new("__closure__", |this| {
            let cells = this.to::<Function>().cells();
            Ok((!cells.is_empty()).then(|| Tuple::new(cells)).into())
        }),
    ],
    ..Slots::NONE
};

/// [`objects::Cell`].
#[repr(C)]
pub struct VariableObject {
    header: Header,
    pub value: Field<Option<Value>>,
}

heap::layout!(VariableObject, Cell);

pub type Variable = Gc<VariableObject>;

pub const CELL_SLOTS: Slots = Slots {
    new: Some(|arguments| {
        let ([], [value]) = arguments.unpack()?;
        Ok(Gc::allocate(VariableObject {
            header: VariableObject::HEADER,
            value: Field::new(value),
        })
        .into())
    }),
    accessors: &[Accessor::new("cell_contents", |this| {
        this.to::<Variable>().value.get().ok_or_else(|| raised!(ValueError, "Cell is empty"))
    })
    .or_set(|this, value| Ok(this.to::<Variable>().value.set(value)))],
    ..Slots::NONE
};

#[repr(C)]
struct CodeObject {
    header: Header,
    code: &'static Code<Value>,
}

heap::layout!(CodeObject, Code);

pub fn code_object(code: &'static Code<Value>) -> Value {
    Gc::allocate(CodeObject { header: CodeObject::HEADER, code }).into()
}

fn code_of(value: Value) -> &'static Code<Value> {
    value.to::<Gc<CodeObject>>().code
}

pub const CODE_SLOTS: Slots = Slots {
    hash: Some(|this| Ok(std::ptr::from_ref(code_of(this)) as i64)),
    compare: Some(|operator, this, other| {
        let other = other.exact::<Gc<CodeObject>>();
        protocol::equality(operator, other, |other| Ok(std::ptr::eq(code_of(this), other.code)))
    }),
    get_attribute: Some(|this, name| {
        let code = code_of(this);
        Ok(Some(match name.as_ascii().unwrap_or_default() {
            "co_name" => code.name,
            "co_qualname" => code.qualified_name,
            "co_filename" => code.file,
            "co_firstlineno" => code.line.into(),
            "co_argcount" => code.positional.into(),
            "co_posonlyargcount" => code.positional_only.into(),
            "co_kwonlyargcount" => code.keyword_only.into(),
            // Compiled code keeps no names for its other variables.
            "co_varnames" => code.parameters,
            "co_flags" => flags(code).into(),
            _ => return Ok(None),
        }))
    }),
    ..Slots::NONE
};

/// The `CO_` flags of `inspect`.
fn flags(code: &Code<Value>) -> u32 {
    let kind = match code.kind {
        CodeKind::Plain => 0,
        CodeKind::Generator => 0x20,
        CodeKind::Coroutine => 0x80,
        CodeKind::AsyncGenerator => 0x200,
    };
    0x3 | u32::from(code.has_star) << 2 | u32::from(code.has_double_star) << 3 | kind
}
