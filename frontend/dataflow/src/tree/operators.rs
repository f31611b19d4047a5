//! Each language's operators: how they are written, how tightly they bind and what they take.

use crate::clocked::Binary::*;
use crate::clocked::Unary::{Negate, Not};
use crate::clocked::{Binary, Dialect, Unary};

#[derive(Debug)]
pub struct Operator {
    pub text: &'static str,
    pub fixity: Fixity,
    /// Higher binds tighter.
    pub precedence: u8,
    pub domain: Domain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Prefix(Unary),
    Left(Binary),
    Right(Binary),
}

/// The types that an operator takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Bool,
    Int,
    Float,
    Number,
    /// Numbers, or arrays of them element by element.
    Numbers,
    Any,
}

impl Operator {
    pub fn prefix(dialect: Dialect, text: &str) -> Option<&'static Operator> {
        let table = if dialect == Dialect::Heptagon { HEPTAGON_PREFIX } else { LUSTRE_PREFIX };
        table.iter().find(|operator| operator.text == text)
    }

    pub fn infix(dialect: Dialect, text: &str) -> Option<&'static Operator> {
        let table = if dialect == Dialect::Heptagon { HEPTAGON_INFIX } else { LUSTRE_INFIX };
        table.iter().find(|operator| operator.text == text)
    }

    pub fn compares(&self) -> bool {
        matches!(
            self.fixity,
            Fixity::Left(Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
        )
    }
}

/// Where the other forms stand among the operators below.
pub mod precedence {
    pub mod heptagon {
        pub const CONCATENATE: u8 = 1;
        pub const ARROW: u8 = 2;
        pub const WHEN: u8 = 6;
        pub const FBY: u8 = 10;
        pub const REPEAT: u8 = 11;
        pub const PREFIX: u8 = 12;

        /// The precedence of an operator that a program defines, and the least of its right operand.
        pub fn own_operator(text: &str) -> (u8, u8) {
            match text.as_bytes() {
                [b'*', b'*', ..] => (9, 10),
                [b'*' | b'/' | b'%', ..] => (8, 9),
                [b'+' | b'-', ..] => (7, 8),
                [b'@' | b'^', ..] => (6, 6),
                _ => (5, 6),
            }
        }
    }

    pub mod lustre {
        pub const ARROW: u8 = 1;
        pub const CONCATENATE: u8 = 2;
        pub const WHEN: u8 = 3;
        pub const REPEAT: u8 = 12;
        pub const SELECT: u8 = 13;
    }
}

const fn prefix(text: &'static str, unary: Unary, precedence: u8, domain: Domain) -> Operator {
    Operator { text, fixity: Fixity::Prefix(unary), precedence, domain }
}

const fn left(text: &'static str, binary: Binary, precedence: u8, domain: Domain) -> Operator {
    Operator { text, fixity: Fixity::Left(binary), precedence, domain }
}

const HEPTAGON_PREFIX: &[Operator] = &[
    prefix("not", Not, 9, Domain::Bool),
    prefix("-", Negate, 12, Domain::Int),
    prefix("~-", Negate, 12, Domain::Int),
    prefix("-.", Negate, 12, Domain::Float),
    prefix("~-.", Negate, 12, Domain::Float),
    prefix("~~", Not, 12, Domain::Int),
];

const HEPTAGON_INFIX: &[Operator] = &[
    left("or", Or, 3, Domain::Bool),
    left("and", And, 4, Domain::Bool),
    left("&", And, 4, Domain::Bool),
    left("=", Equal, 5, Domain::Any),
    left("<>", NotEqual, 5, Domain::Any),
    left("=>", Implies, 5, Domain::Bool),
    left("<", Less, 5, Domain::Int),
    left("<=", LessEqual, 5, Domain::Int),
    left(">", Greater, 5, Domain::Int),
    left(">=", GreaterEqual, 5, Domain::Int),
    left("<.", Less, 5, Domain::Float),
    left("<=.", LessEqual, 5, Domain::Float),
    left(">.", Greater, 5, Domain::Float),
    left(">=.", GreaterEqual, 5, Domain::Float),
    left("&&&", And, 5, Domain::Int),
    left("|||", Or, 5, Domain::Int),
    left("<<<", ShiftLeft, 5, Domain::Int),
    left(">>>", ShiftRight, 5, Domain::Int),
    left("+", Add, 7, Domain::Int),
    left("-", Subtract, 7, Domain::Int),
    left("+.", Add, 7, Domain::Float),
    left("-.", Subtract, 7, Domain::Float),
    left("xor", Xor, 7, Domain::Bool),
    left("*", Multiply, 8, Domain::Int),
    left("/", Divide, 8, Domain::Int),
    left("%", Remainder, 8, Domain::Int),
    left("*.", Multiply, 8, Domain::Float),
    left("/.", Divide, 8, Domain::Float),
];

const LUSTRE_PREFIX: &[Operator] =
    &[prefix("not", Not, 7, Domain::Bool), prefix("-", Negate, 11, Domain::Numbers)];

const LUSTRE_INFIX: &[Operator] = &[
    Operator { text: "=>", fixity: Fixity::Right(Implies), precedence: 4, domain: Domain::Bool },
    left("or", Or, 5, Domain::Bool),
    left("||", Or, 5, Domain::Bool),
    left("xor", Xor, 5, Domain::Bool),
    left("and", And, 6, Domain::Bool),
    left("&&", And, 6, Domain::Bool),
    left("=", Equal, 8, Domain::Any),
    left("<>", NotEqual, 8, Domain::Any),
    left("!=", NotEqual, 8, Domain::Any),
    left("<", Less, 8, Domain::Number),
    left("<=", LessEqual, 8, Domain::Number),
    left(">", Greater, 8, Domain::Number),
    left(">=", GreaterEqual, 8, Domain::Number),
    left("+", Add, 9, Domain::Numbers),
    left("-", Subtract, 9, Domain::Numbers),
    left("*", Multiply, 10, Domain::Numbers),
    left("/", Divide, 10, Domain::Numbers),
    left("div", Divide, 10, Domain::Numbers),
    left("mod", Remainder, 10, Domain::Int),
];
