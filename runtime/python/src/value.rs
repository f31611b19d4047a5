//! Values, and the outcome of anything that may raise.

use std::num::NonZeroU64;

use davit_python_abi::classes::FIRST_STATIC_CLASS;
use davit_python_abi::value as word;

use crate::model::{class, instance, singletons};
use crate::numbers::int;
use crate::prelude::*;

/// Any Python value. `==` is identity.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(NonZeroU64);

/// Says that an exception is pending.
#[derive(Debug)]
pub struct Raised;

pub type Outcome<T = Value> = Result<T, Raised>;

/// A typed view of the values of one builtin class.
pub trait Cast: Sized {
    const CLASS: BuiltinClass;

    /// Accepts exactly that class. [`Value::cast`] also accepts the program's subclasses.
    fn exactly(value: Value) -> Option<Self>;
}

impl Value {
    pub const NONE: Value = Value::from_bits(word::NONE);
    pub const FALSE: Value = Value::from_bits(word::FALSE);
    pub const TRUE: Value = Value::from_bits(word::TRUE);
    pub const ABSENT: Value = Value::from_bits(word::ABSENT);

    #[inline(always)]
    pub(crate) const fn from_bits(bits: u64) -> Value {
        debug_assert!(bits != 0);
        // SAFETY: no encoding gives 0.
        Value(unsafe { NonZeroU64::new_unchecked(bits) })
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    pub fn not_implemented() -> Value {
        singletons::not_implemented()
    }

    /// Gives nothing if the integer is too large to be small; `Value::from` takes any.
    #[inline(always)]
    pub fn small_int(value: i64) -> Option<Value> {
        word::SMALL_INTS.contains(&value).then(|| Value::from_bits(word::from_small_int(value)))
    }

    #[inline(always)]
    pub fn as_small_int(self) -> Option<i64> {
        word::is_small_int(self.bits()).then(|| word::to_small_int(self.bits()))
    }

    /// For exactly a `float`.
    #[inline(always)]
    pub fn as_float(self) -> Option<f64> {
        word::is_float(self.bits()).then(|| word::to_float(self.bits()))
    }

    #[inline(always)]
    pub fn as_bool(self) -> Option<bool> {
        (self == Value::TRUE || self == Value::FALSE).then_some(self == Value::TRUE)
    }

    #[inline(always)]
    pub fn is_none(self) -> bool {
        self == Value::NONE
    }

    /// Turns Python's `None` into Rust's.
    #[inline(always)]
    pub fn unless_none(self) -> Option<Value> {
        (!self.is_none()).then_some(self)
    }

    #[inline(always)]
    pub fn is_not_implemented(self) -> bool {
        self == Value::not_implemented()
    }

    #[inline(always)]
    pub fn is_object(self) -> bool {
        word::is_object(self.bits())
    }

    #[inline(always)]
    pub fn header(self) -> Option<Header> {
        // SAFETY: every object starts with a header.
        self.is_object().then(|| unsafe { *(self.bits() as *const Header) })
    }

    /// The number of its class, as in a header.
    #[inline(always)]
    pub fn class_id(self) -> u32 {
        let class = match self.header() {
            Some(header) => return header.class,
            None if word::is_small_int(self.bits()) => BuiltinClass::Int,
            None if word::is_float(self.bits()) => BuiltinClass::Float,
            None if self.is_none() => BuiltinClass::NoneType,
            None => BuiltinClass::Bool,
        };
        class as u32
    }

    #[inline]
    pub fn class(self) -> class::Class {
        class::Class::with_id(self.class_id())
    }

    /// Its class, unless the program defined that.
    #[inline(always)]
    pub fn builtin_class(self) -> Option<BuiltinClass> {
        class::builtin_with_id(self.class_id())
    }

    /// Whether the program defined its class.
    #[inline(always)]
    pub fn has_program_class(self) -> bool {
        self.header().is_some_and(|header| header.class >= FIRST_STATIC_CLASS)
    }

    /// Whether its class is the program's or a [library class](BuiltinClass::LIBRARY). The runtime
    /// knows what the core classes do, and must look up the special methods of these.
    #[inline(always)]
    pub fn has_foreign_class(self) -> bool {
        self.header().is_some_and(|header| header.class >= BuiltinClass::LIBRARY[0] as u32)
    }

    /// Whether its class is `class` or derives from it.
    #[inline(never)]
    pub fn is_instance(self, class: BuiltinClass) -> bool {
        match self.builtin_class() {
            Some(own) => own.is_subclass_of(class),
            None => self.class().is_subclass_of(class::Class::builtin(class)),
        }
    }

    /// The name of its class, for messages.
    #[inline(never)]
    pub fn type_name(self) -> Str {
        self.class().name()
    }

    /// An instance of a subclass of `int`, `list` and the like wraps an exact one, which this
    /// gives. Any other value is its own payload.
    #[inline(always)]
    pub fn payload(self) -> Value {
        if self.has_program_class() { instance::payload(self) } else { self }
    }

    #[inline(always)]
    pub fn exact<T: Cast>(self) -> Option<T> {
        T::exactly(self)
    }

    /// Like [`Value::exact`], but sees through to the payload.
    #[inline(always)]
    pub fn cast<T: Cast>(self) -> Option<T> {
        T::exactly(self).or_else(|| T::exactly(self.payload()))
    }

    /// The cast for a slot's receiver, whose class the caller has checked.
    #[inline(always)]
    pub fn to<T: Cast>(self) -> T {
        self.cast().unwrap_or_else(|| wrong_receiver())
    }
}

#[cold]
fn wrong_receiver() -> ! {
    panic!("a slot was given a value of another class")
}

impl Cast for f64 {
    const CLASS: BuiltinClass = BuiltinClass::Float;

    #[inline(always)]
    fn exactly(value: Value) -> Option<f64> {
        value.as_float()
    }
}

/// Lets a method take its receiver as it is.
impl Cast for Value {
    const CLASS: BuiltinClass = BuiltinClass::Object;

    #[inline(always)]
    fn exactly(value: Value) -> Option<Value> {
        Some(value)
    }
}

impl From<()> for Value {
    #[inline(always)]
    fn from((): ()) -> Value {
        Value::NONE
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline(always)]
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::NONE, Into::into)
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(value: bool) -> Value {
        if value { Value::TRUE } else { Value::FALSE }
    }
}

/// A NaN that was made from arbitrary bits must first be replaced by `f64::NAN`.
impl From<f64> for Value {
    #[inline(always)]
    fn from(value: f64) -> Value {
        Value::from_bits(word::from_float(value))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Str::new(text).into()
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Value {
            #[inline(always)]
            fn from(value: $integer) -> Value {
                let wide = value as i128;
                let small = i64::try_from(wide).ok().and_then(Value::small_int);
                small.unwrap_or_else(|| int::from_i128(wide))
            }
        }
    )*};
}

from_integers!(u8 i32 u32 i64 u64 isize usize i128);
