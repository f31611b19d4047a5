//! The runtime's routines and the C library's functions, as imports.

use std::ffi::c_char;

use davit_diderot_abi::{Border, Format, Sequence, Status, StrandSet, View};
use davit_midend::ir::{Effects, FuncId, Function, Linkage, Signature, Type};

use super::Unit;

/// Compiled code sees these only through addresses.
pub enum Worker {}
pub enum Image {}
pub type Program = davit_diderot_abi::Program<Worker>;

/// How a Rust type travels in a call.
trait Passed {
    const TYPES: &[Type] = &[Type::I64];
}

macro_rules! passed {
    ($($($ty:ty),* => $types:expr;)*) => {$($(
        impl Passed for $ty {
            const TYPES: &[Type] = &$types;
        }
    )*)*};
}

passed! {
    () => [];
    bool, Status => [Type::I8];
    i32 => [Type::I32];
    i64, usize, Border, StrandSet => [Type::I64];
    f64 => [Type::F64];
    Sequence => [Type::I64, Type::I64];
}

impl<T> Passed for *const T {}
impl<T> Passed for *mut T {}

macro_rules! declare {
    ($($variant:ident $symbol:ident($($name:ident: $ty:ty),*) -> $result:ty;)*) => {
        #[derive(Clone, Copy)]
        pub enum Routine {
            $($variant,)*
        }

        impl Routine {
            fn declaration(self) -> (&'static str, Signature) {
                match self {
                    $(Routine::$variant => {
                        let parameters = [$(<$ty>::TYPES),*].concat();
                        (stringify!($symbol), Signature::new(&parameters, <$result>::TYPES))
                    })*
                }
            }
        }
    };
}
davit_diderot_abi::routines!(declare);

impl Unit<'_> {
    pub fn routine(&mut self, routine: Routine) -> FuncId {
        let (name, signature) = routine.declaration();
        self.import(name, signature, Effects::ANY)
    }

    pub fn import(&mut self, name: &str, signature: Signature, effects: Effects) -> FuncId {
        *self.imports.entry(name.to_owned()).or_insert_with(|| {
            self.module.add_function(Function {
                effects,
                ..Function::new(name, signature, Linkage::Import)
            })
        })
    }
}
