//! The values that the compiler can lay out ahead of time.

use dashu_int::IBig;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::natives::{self, Member};

use super::ConstId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    None,
    Bool(bool),
    Int(IBig),
    /// The bits of an `f64`.
    Float(u64),
    /// Code points, which may be surrogates.
    Str(Box<[u32]>),
    Bytes(Box<[u8]>),
    Tuple(Box<[ConstId]>),
    /// A function of a native module, or a member of a builtin class.
    Native(Native),
}

impl Constant {
    pub fn str(text: &str) -> Self {
        Constant::Str(text.chars().map(u32::from).collect())
    }
}

/// A row of the runtime's native tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Native {
    pub owner: Owner,
    pub member: &'static Member,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Module(&'static str),
    Class(BuiltinClass),
}

impl Native {
    /// The member that `class` itself defines under `name`.
    pub fn of_class(class: BuiltinClass, name: &str) -> Option<Native> {
        let tables = natives::classes().filter(|table| table.class == class);
        let member = tables.flat_map(|table| table.members).find(|member| member.name == name)?;
        Some(Native { owner: Owner::Class(class), member })
    }

    /// The owner's name and the member's.
    pub fn path(self) -> (&'static str, &'static str) {
        match self.owner {
            Owner::Module(name) => (name, self.member.name),
            Owner::Class(class) => (class.name(), self.member.name),
        }
    }
}
