//! Exception objects, and the behaviour of the builtin exception classes.

use std::cell::Cell;

use super::traceback::{self, Traceback};
use super::{groups, system};
use crate::model::class::Class;
use crate::model::descriptors::Accessor;
use crate::model::{instance, object};
use crate::prelude::*;

/// An [`instance::Instance`] whose reserved words are these fields.
#[repr(C)]
pub struct ExceptionObject {
    header: Header,
    _extras: Option<Value>,
    arguments: Field<Option<Tuple>>,
    pub(super) traceback: Field<Option<Traceback>>,
    pub(super) context: Field<Option<Exception>>,
    pub(super) cause: Field<Option<Exception>>,
    /// The attributes that only some builtin classes have, such as `errno`.
    details: Field<Option<Dict>>,
    pub(super) suppresses_context: Cell<bool>,
}

heap::layout!(ExceptionObject, BaseException);

pub type Exception = Gc<ExceptionObject>;

impl Exception {
    /// Runs no `__init__`.
    pub fn new(class: Class, arguments: &[Value]) -> Exception {
        let arguments = Tuple::new(arguments);
        let exception = Exception::known(instance::allocate(class).into());
        exception.arguments.set(Some(arguments));
        exception
    }

    #[inline]
    pub fn known(value: Value) -> Exception {
        Exception::of(value).expect("the value is an exception")
    }

    pub fn arguments<'a>(self) -> &'a [Value] {
        self.arguments.get().map_or(&[], Tuple::as_slice)
    }

    pub(super) fn set_arguments(self, arguments: &[Value]) {
        if self.arguments() != arguments {
            self.arguments.set(Some(Tuple::new(arguments)));
        }
    }

    pub(super) fn detail(self, name: Str) -> Option<Value> {
        self.details.get()?.get_name(name)
    }

    pub(super) fn set_detail(self, name: Str, value: Value) {
        let details = self.details.get().unwrap_or_else(Dict::new);
        self.details.set(Some(details));
        details.set_name(name, value);
    }

    /// A detail that is the argument at `position` until it is set.
    fn detail_or_argument(self, name: Str, position: usize) -> Value {
        self.detail(name).or(self.arguments().get(position).copied()).into()
    }

    /// `StopIteration.value`.
    pub fn stop_value(self) -> Value {
        self.detail_or_argument(literal!("value"), 0)
    }

    /// `SystemExit.code`.
    pub(super) fn exit_code(self) -> Value {
        match self.detail(literal!("code")) {
            None if self.arguments().len() > 1 => self.arguments.get().into(),
            _ => self.detail_or_argument(literal!("code"), 0),
        }
    }

    pub(super) fn set_cause(self, cause: Option<Exception>) {
        self.cause.set(cause);
        self.suppresses_context.set(true);
    }

    /// Makes `context` its context, cutting the link that would make that a cycle.
    pub(super) fn chain_to(self, context: Exception) {
        if context == self {
            return;
        }
        // The program may have made a cycle itself, which the slower walker then detects.
        let (mut link, mut slower, mut steps) = (context, context, 0usize);
        while let Some(next) = link.context.get().filter(|next| *next != slower) {
            if next == self {
                link.context.set(None);
                break;
            }
            (link, steps) = (next, steps + 1);
            slower = slower.context.get().filter(|_| steps % 2 == 0).unwrap_or(slower);
        }
        self.context.set(Some(context));
    }
}

#[inline]
pub fn is_exception_class(class: Class) -> bool {
    class.layout.solid == BuiltinClass::BaseException
}

/// Slots that add attributes. Each is a detail, `None` or the given default until it is set.
macro_rules! with_details {
    ($($name:literal $(= $default:expr)?),*) => {
        &Slots {
            accessors: const { &[$(
                Accessor::new($name, |this| {
                    let (exception, name) = (Exception::known(this), literal!($name));
                    Ok(with_details!(@read exception, name $(, $default)?))
                })
                .or_set(|this, it| Ok(Exception::known(this).set_detail(literal!($name), it.into())))
            ),*] },
            ..SLOTS
        }
    };
    (@read $exception:ident, $name:ident) => { $exception.detail($name).into() };
    (@read $exception:ident, $name:ident, $position:expr) => {
        $exception.detail_or_argument($name, $position)
    };
}

pub const fn slots(class: BuiltinClass) -> Option<&'static Slots> {
    const SYSTEM_EXIT: &[Accessor] =
        &[Accessor::new("code", |it| Ok(Exception::known(it).exit_code()))
            .or_set(|it, code| Ok(Exception::known(it).set_detail(literal!("code"), code.into())))];
    Some(match class {
        BuiltinClass::BaseException => &Slots { accessors: ACCESSORS, ..SLOTS },
        BuiltinClass::BaseExceptionGroup => &Slots { accessors: groups::ACCESSORS, ..SLOTS },
        BuiltinClass::SystemExit => &Slots { accessors: SYSTEM_EXIT, ..SLOTS },
        BuiltinClass::StopIteration => with_details!("value" = 0),
        BuiltinClass::OSError => with_details!("errno", "strerror", "filename", "filename2"),
        BuiltinClass::ImportError => with_details!("msg" = 0, "name", "path", "name_from"),
        BuiltinClass::AttributeError => with_details!("name", "obj"),
        BuiltinClass::NameError => with_details!("name"),
        BuiltinClass::SyntaxError => {
            with_details!(
                "msg" = 0,
                "filename",
                "lineno",
                "offset",
                "text",
                "end_lineno",
                "end_offset",
                "print_file_and_line"
            )
        }
        BuiltinClass::UnicodeDecodeError | BuiltinClass::UnicodeEncodeError => {
            with_details!("encoding" = 0, "object" = 1, "start" = 2, "end" = 3, "reason" = 4)
        }
        BuiltinClass::UnicodeTranslateError => {
            with_details!("encoding", "object" = 0, "start" = 1, "end" = 2, "reason" = 3)
        }
        BuiltinClass::Traceback => &traceback::SLOTS,
        _ if class.is_subclass_of(BuiltinClass::BaseException) => &SLOTS,
        _ => return None,
    })
}

const SLOTS: Slots = Slots {
    subclassable: true,
    construct: Some(|class, arguments| {
        let arguments = arguments.positional();
        if groups::is_group_class(class) {
            return groups::construct(class, arguments);
        }
        Ok(Exception::new(system::refine(class, arguments), arguments).into())
    }),
    init: Some(init),
    repr: Some(|this| {
        let name = this.class().short_name();
        Ok(Str::new(&match Exception::known(this).arguments() {
            [only] => format!("{name}({})", protocol::repr(*only)?),
            all => format!("{name}{}", protocol::repr(Tuple::new(all).into())?),
        }))
    }),
    str: Some(str),
    ..Slots::NONE
};

const ACCESSORS: &[Accessor] = &[
    object::DICT,
    Accessor::new("args", |this| Ok(Exception::known(this).arguments.get().into())).or_set(
        |this, arguments| {
            let arguments = Tuple::collect(required("args", arguments)?)?;
            Ok(Exception::known(this).arguments.set(Some(arguments)))
        },
    ),
    Accessor::new("__traceback__", |this| Ok(Exception::known(this).traceback.get().into()))
        .or_set(|this, it| set_traceback(Exception::known(this), required("__traceback__", it)?)),
    Accessor::new("__context__", |this| Ok(Exception::known(this).context.get().into()))
        .or_set(|this, it| Ok(Exception::known(this).context.set(link("context", it)?))),
    Accessor::new("__cause__", |this| Ok(Exception::known(this).cause.get().into()))
        .or_set(|this, it| Ok(Exception::known(this).set_cause(link("cause", it)?))),
    Accessor::new("__suppress_context__", |this| {
        Ok(Exception::known(this).suppresses_context.get().into())
    })
    .or_set(|this, flag| {
        let refuse = || raised!(TypeError, "attribute value type must be bool");
        let flag = flag.and_then(Value::as_bool).ok_or_else(refuse)?;
        Ok(Exception::known(this).suppresses_context.set(flag))
    }),
];

fn required(name: &str, value: Option<Value>) -> Outcome {
    value.ok_or_else(|| raised!(TypeError, "{name} may not be deleted"))
}

fn link(role: &str, value: Option<Value>) -> Outcome<Option<Exception>> {
    let value = required(&format!("__{role}__"), value)?.unless_none();
    let refuse =
        || raised!(TypeError, "exception {role} must be None or derive from BaseException");
    value.map(|value| Exception::of(value).ok_or_else(refuse)).transpose()
}

pub(super) fn set_traceback(exception: Exception, traceback: Value) -> Outcome<()> {
    if traceback.exact::<Traceback>().is_none() && !traceback.is_none() {
        return raise!(TypeError, "__traceback__ must be a traceback or None");
    }
    exception.traceback.set(traceback.exact());
    Ok(())
}

fn init(this: Value, arguments: Arguments<'_>) -> Outcome<()> {
    let exception = Exception::known(this);
    exception.set_arguments(arguments.positional());
    for (name, value) in arguments.keywords() {
        let allowed: &[&str] = match () {
            () if this.is_instance(BuiltinClass::ImportError) => &["name", "path", "name_from"],
            () if this.is_instance(BuiltinClass::AttributeError) => &["name", "obj"],
            () if this.is_instance(BuiltinClass::NameError) => &["name"],
            () => return raise!(TypeError, "{}() takes no keyword arguments", this.type_name()),
        };
        if !allowed.iter().any(|allowed| name.is(allowed)) {
            let class = this.type_name();
            return raise!(TypeError, "{class}() got an unexpected keyword argument '{name}'");
        }
        exception.set_detail(name, value);
    }
    match arguments.positional() {
        [] | [_] => {}
        all if this.is_instance(BuiltinClass::OSError) => system::init(exception, all),
        [_, place] if this.is_instance(BuiltinClass::SyntaxError) => {
            let names = [
                literal!("filename"),
                literal!("lineno"),
                literal!("offset"),
                literal!("text"),
                literal!("end_lineno"),
                literal!("end_offset"),
            ];
            let parts = names.into_iter().zip(Tuple::collect(*place)?.as_slice());
            parts.for_each(|(name, value)| exception.set_detail(name, *value));
        }
        _ => {}
    }
    Ok(())
}

fn str(this: Value) -> Outcome<Str> {
    let exception = Exception::known(this);
    let special = match exception.arguments() {
        _ if this.is_instance(BuiltinClass::OSError) => system::describe(exception)?,
        _ if groups::is_group_class(this.class()) => Some(groups::describe(exception)?),
        [key] if this.is_instance(BuiltinClass::KeyError) => return protocol::repr(*key),
        [_, _, _, _] | [_, _, _, _, _] if this.is_instance(BuiltinClass::UnicodeError) => {
            describe_coding(this)?
        }
        [_, ..] if this.is_instance(BuiltinClass::SyntaxError) => Some(describe_syntax(exception)?),
        _ => None,
    };
    match (special, exception.arguments()) {
        (Some(text), _) => Ok(Str::new(&text)),
        (_, []) => Ok(literal!("")),
        (_, [only]) => protocol::str(*only),
        _ => protocol::str(exception.arguments.get().into()),
    }
}

fn describe_syntax(exception: Exception) -> Outcome<String> {
    let message = protocol::str(exception.detail_or_argument(literal!("msg"), 0))?;
    let file = exception.detail(literal!("filename")).and_then(Value::cast::<Str>);
    let file = file.and_then(|it| it.to_string().rsplit('/').next().map(str::to_owned));
    let line = exception.detail(literal!("lineno")).and_then(Value::as_small_int);
    let place: Vec<_> = file.into_iter().chain(line.map(|line| format!("line {line}"))).collect();
    Ok(if place.is_empty() {
        message.to_string()
    } else {
        format!("{message} ({})", place.join(", "))
    })
}

/// The message of a subclass of `UnicodeError`.
fn describe_coding(this: Value) -> Outcome<Option<String>> {
    let part = |name| protocol::find_attribute(this, name).map(Value::from);
    let (start, end) = (part(literal!("start"))?, part(literal!("end"))?);
    let Some((first, end)) = start.as_small_int().zip(end.as_small_int()) else { return Ok(None) };
    let is_decoding = this.is_instance(BuiltinClass::UnicodeDecodeError);
    let (verb, noun) = if is_decoding { ("decode", "byte") } else { ("encode", "character") };
    let object = part(literal!("object"))?;
    let subject = if end == first + 1 && (0..protocol::length(object)? as i64).contains(&first) {
        let item = protocol::get_item(object, start)?;
        let shown = match item.cast::<Str>().map(|character| character.units().at(0)) {
            Some(code @ ..0x100) => format!("'\\x{code:02x}'"),
            Some(code @ ..0x1_0000) => format!("'\\u{code:04x}'"),
            Some(code) => format!("'\\U{code:08x}'"),
            None => format!("0x{:02x}", protocol::to_isize(item)?),
        };
        format!("{noun} {shown} in position {first}")
    } else {
        format!("{noun}s in position {first}-{}", end - 1)
    };
    let encoding = protocol::str(part(literal!("encoding"))?)?;
    let reason = protocol::str(part(literal!("reason"))?)?;
    if this.is_instance(BuiltinClass::UnicodeTranslateError) {
        return Ok(Some(format!("can't translate {subject}: {reason}")));
    }
    Ok(Some(format!("'{encoding}' codec can't {verb} {subject}: {reason}")))
}

natives! { "BaseException":
    fn with_traceback(this: Value, arguments) {
        set_traceback(Exception::known(this), arguments.one()?).map(|()| this)
    }

    fn __reduce__(this: Value, arguments) {
        arguments.none()?;
        let exception = Exception::known(this);
        let mut arguments = Tuple::new(exception.arguments());
        if let Some(file) = exception.detail(literal!("filename")).filter(|_| this.is_instance(BuiltinClass::OSError)) {
            arguments = Tuple::joined(arguments.as_slice(), &[file]);
        }
        let state = instance::Instance::of(this).map(|it| it.attributes()).filter(|it| !it.is_empty());
        Ok(Tuple::joined(&[this.class().into(), arguments.into()], state.map(Value::from).as_slice()))
    }

    fn add_note(this: Value, arguments) {
        let (note, name) = (arguments.one()?, literal!("__notes__"));
        if note.cast::<Str>().is_none() {
            return raise!(TypeError, "add_note() argument must be str, not {}", note.type_name());
        }
        match protocol::find_attribute(this, name)?.map(Value::cast::<List>) {
            Some(Some(notes)) => Ok(notes.push(note)),
            Some(None) => raise!(TypeError, "Cannot add note: __notes__ is not a list"),
            None => protocol::set_attribute(this, name, List::from_slice(&[note]).into()),
        }
    }
}
