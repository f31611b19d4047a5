//! Strings.

use std::fmt;

use davit_python_abi::objects::Str as StrObject;
use davit_python_abi::text::{self, Width};

use crate::heap::Contents;
use crate::prelude::*;
use crate::state::Global;

pub type Str = Gc<StrObject>;

// SAFETY: it is the layout of a `str`.
unsafe impl Object for StrObject {
    const CLASS: BuiltinClass = BuiltinClass::Str;
}

/// A static `Str` of ASCII text. It may be used in constants.
macro_rules! literal {
    ($text:expr) => {{
        static LITERAL: $crate::text::str::Literal = $crate::text::str::Literal::new($text);
        LITERAL.get()
    }};
}
pub(crate) use literal;

pub struct Literal(Global<StrObject>);

impl Literal {
    pub const fn new(text: &'static str) -> Literal {
        assert!(text.is_ascii());
        let header = Header { aux: text::hash(text.as_bytes()), ..StrObject::HEADER };
        let (length, data) = (text.len() as u32, text.as_ptr());
        Literal(Global::new(StrObject { header, length, width: Width::Ascii, data }))
    }

    #[inline(always)]
    pub const fn get(&'static self) -> Str {
        // SAFETY: it is a static string.
        unsafe { Gc::from_raw(self.0.as_ptr()) }
    }
}

impl Str {
    pub fn new(text: &str) -> Str {
        let (header, length) = (StrObject::HEADER, text.len() as u32);
        let object = StrObject { header, length, width: Width::Ascii, data: std::ptr::null() };
        let string = Gc::allocate_with_tail(object, text.len(), Contents::PointerFree);
        // SAFETY: the tail has room.
        unsafe {
            std::ptr::copy_nonoverlapping(text.as_ptr(), string.tail(), text.len());
            (*string.raw()).data = string.tail();
        }
        string
    }

    /// Its text, if that is all ASCII.
    pub fn as_ascii<'a>(self) -> Option<&'a str> {
        // SAFETY: the data is `length` ASCII bytes.
        (self.width == Width::Ascii).then(|| unsafe {
            std::str::from_utf8_unchecked(std::slice::from_raw_parts(self.data, self.length as _))
        })
    }

    /// Whether it is this ASCII text.
    pub fn is(self, text: &str) -> bool {
        self.as_ascii() == Some(text)
    }

    pub fn equals(self, other: Str) -> bool {
        self == other || self.as_ascii() == other.as_ascii()
    }
}

impl fmt::Display for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_ascii().unwrap_or_default())
    }
}
