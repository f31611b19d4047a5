//! The macros that define what compiled code links to: routines and natives.

use davit_python_abi::for_each_routine;
use davit_python_abi::operators::Conversion;
use davit_python_abi::routines::Kind;

use crate::prelude::*;

/// Defines functions, and exports each as the routine of its name. A signature that differs from
/// the table's does not compile.
///
/// A `Value` may be taken as a handle such as `Str`, a `Word` as an integer or an operator, and
/// an `Address` as [`Items`] or a reference. An `Outcome` may hold anything that becomes a value.
macro_rules! routines {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $(-> $result:ty)?
            $body:block
    )*) => {$(
        $(#[$attribute])*
        $visibility fn $name($($parameter: $type),*) $(-> $result)? $body

        const _: () = {
            use $crate::exports::{Returned, declared, has_signature};
            type Result = $crate::exports::routines!(@result $($result)?);
            let parameters = [$(<$type as $crate::exports::Parameter>::KIND),*];
            assert!(has_signature(declared::$name(), &parameters, <Result as Returned>::KIND));

            #[allow(unsafe_code, reason = "the ABI's table has each name once")]
            #[unsafe(export_name = concat!("davit_", stringify!($name)))]
            extern "C" fn export($($parameter: $type),*) -> <Result as Returned>::Raw {
                Returned::into_raw($name($($parameter),*))
            }
        };
    )*};
    (@result) => { () };
    (@result $result:ty) => { $result };
}
pub(crate) use routines;

/// Exports members of the class or module `$owner` as `davit.OWNER.NAME`.
///
/// ```text
/// natives! { "str":
///     fn upper(this: Str, arguments) { arguments.none()?; Ok(upper(this)) }
///     fn maketrans(arguments) { ... }
/// }
/// ```
///
/// A body gives an `Outcome` of anything that becomes a value. The first form, for methods and
/// getters, casts the receiver to its payload; `this: Value` takes it as it is. The class of the
/// receiver has already been checked. The names do not enter the module's scope.
macro_rules! natives {
    ($owner:literal: $($(#[$attribute:meta])* fn $name:ident $parameters:tt $body:block)*) => {$(
        const _: () = {
            use $crate::prelude::{Arguments, Outcome, Tuple, Value};

            $(#[$attribute])*
            #[allow(unsafe_code, reason = "it is called through a raw pointer")]
            #[unsafe(export_name = concat!("davit.", $owner, ".", stringify!($name)))]
            unsafe extern "C" fn export(
                items: *const Value,
                count: usize,
                names: Option<Tuple>,
            ) -> Option<Value> {
                let callee = &concat!($owner, ".", stringify!($name));
                // SAFETY: this is how every native is called.
                let arguments = unsafe { Arguments::from_raw(callee, items, count, names) };
                #[deny(unsafe_code)]
                let run = $crate::exports::natives!(@closure $parameters $body);
                let outcome: Outcome<_> = run(arguments);
                outcome.ok().map(Value::from)
            }
        };
    )*};
    (@closure ($arguments:pat) $body:block) => {
        |$arguments: Arguments<'_>| $body
    };
    (@closure ($this:ident: $type:ty, $arguments:pat) $body:block) => {
        |arguments: Arguments<'_>| {
            let ($this, $arguments) = arguments.receiver::<$type>()?;
            $body
        }
    };
}
pub(crate) use natives;

/// Exports the functions that the midend knows by their roles, as `davit_image_NAME`.
macro_rules! image_entries {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[allow(unsafe_code, reason = "the ABI's table has each name once")]
        #[unsafe(export_name = concat!("davit_image_", stringify!($name)))]
        extern "C" fn $name($($parameter: $type),*) $(-> $result)? {
            #[deny(unsafe_code)]
            $body
        }
    )*};
}
pub(crate) use image_entries;

/// A method that the runtime adds to a class that it makes. It ignores all but its receiver.
pub trait MadeMethod {
    fn call(this: Value) -> Outcome;
}

/// # Safety
/// It is called as every native is.
pub unsafe extern "C" fn entry_of<Method: MadeMethod>(
    items: *const Value,
    count: usize,
    names: Option<Value>,
) -> Option<Value> {
    // SAFETY: the caller's promise.
    let arguments = unsafe { Arguments::from_raw(&"method", items, count, names.map(Value::to)) };
    Method::call(arguments.receiver().ok()?.0).ok()
}

impl Arguments<'_> {
    /// # Safety
    /// `items` holds `count` values and then one for each of `names`.
    #[inline(always)]
    pub unsafe fn from_raw(
        callee: &'static &'static str,
        items: *const Value,
        count: usize,
        names: Option<Tuple>,
    ) -> Self {
        let total = count + names.map_or(0, |names| names.as_slice().len());
        let values = match total {
            // An empty array may have any address.
            0 => &[],
            // SAFETY: the caller's promise.
            _ => unsafe { std::slice::from_raw_parts(items, total) },
        };
        Arguments::new(values, names).named(callee)
    }
}

/// The address of an array of values that compiled code passed.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Items<T = Value>(*mut T);

impl<T> Items<T> {
    /// `count` is what compiled code passed with the address.
    #[inline(always)]
    pub fn slice<'a>(self, count: usize) -> &'a mut [T] {
        match count {
            // An empty array may have any address.
            0 => &mut [],
            // SAFETY: the array is the routine's until it returns.
            _ => unsafe { std::slice::from_raw_parts_mut(self.0, count) },
        }
    }
}

pub trait Parameter {
    const KIND: Kind;
}

pub trait Returned {
    const KIND: Kind;
    type Raw;

    fn into_raw(self) -> Self::Raw;
}

macro_rules! passed_as_they_are {
    ($($kind:ident: $([$($generics:tt)*] $type:ty),*;)*) => {$($(
        impl<$($generics)*> Parameter for $type {
            const KIND: Kind = Kind::$kind;
        }

        impl<$($generics)*> Returned for $type {
            const KIND: Kind = Kind::$kind;
            type Raw = Self;

            #[inline(always)]
            fn into_raw(self) -> Self {
                self
            }
        }
    )*)*};
}

passed_as_they_are! {
    Value: [] Value, [T] Gc<T>, [] crate::numbers::Int;
    Maybe: [] Option<Value>, [T] Option<Gc<T>>;
    Word: [] usize, [] isize, [] u64, [] i64, [] Binary, [] Unary, [] Comparison, [] Conversion;
    Word: [] davit_python_abi::foreign::CType;
    Float: [] f64;
    Address: [T] Items<T>, [T] *mut T, [T] &T, [T] Option<&T>;
    Address: [] davit_python_abi::objects::Resume<Value>;
    Nothing: [] ();
}

impl<T: Into<Value>> Returned for Outcome<T> {
    const KIND: Kind = Kind::Outcome;
    type Raw = Option<Value>;

    #[inline(always)]
    fn into_raw(self) -> Option<Value> {
        self.ok().map(Into::into)
    }
}

pub const fn has_signature(declared: (&[Kind], Kind), parameters: &[Kind], result: Kind) -> bool {
    let mut same = declared.0.len() == parameters.len() && declared.1 as u8 == result as u8;
    let mut index = 0;
    while same && index < parameters.len() {
        same = declared.0[index] as u8 == parameters[index] as u8;
        index += 1;
    }
    same
}

macro_rules! declare {
    ($(
        $(#[$doc:meta])*
        $variant:ident $name:ident($($param:ident: $kind:ident),*) -> $result:ident, $effect:ident;
    )*) => {
        /// The parameters and result of each routine, by name.
        pub mod declared {
            use super::Kind;
            $(pub const fn $name() -> (&'static [Kind], Kind) {
                (&[$(Kind::$kind),*], Kind::$result)
            })*
        }
    };
}

for_each_routine!(declare);
