//! The operators, as compiled code names them to the runtime.

macro_rules! operators {
    ($name:ident { $($variant:ident $symbol:literal $method:literal,)* }) => {
        #[repr(usize)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            pub const fn symbol(self) -> &'static str {
                match self { $($name::$variant => $symbol,)* }
            }

            /// The special method's name, without its underscores.
            pub const fn stem(self) -> &'static str {
                match self { $($name::$variant => $method,)* }
            }
        }
    };
}

operators!(Binary {
    Add "+" "add",
    Subtract "-" "sub",
    Multiply "*" "mul",
    MatrixMultiply "@" "matmul",
    Divide "/" "truediv",
    FloorDivide "//" "floordiv",
    Modulo "%" "mod",
    Power "**" "pow",
    ShiftLeft "<<" "lshift",
    ShiftRight ">>" "rshift",
    And "&" "and",
    Or "|" "or",
    Xor "^" "xor",
});

operators!(Unary {
    Negate "-" "neg",
    Plus "+" "pos",
    Invert "~" "invert",
});

operators!(Comparison {
    Equal "==" "eq",
    NotEqual "!=" "ne",
    Less "<" "lt",
    LessEqual "<=" "le",
    Greater ">" "gt",
    GreaterEqual ">=" "ge",
});

/// What `!s`, `!r` and `!a` ask for in an f-string.
#[repr(usize)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    None,
    Str,
    Repr,
    Ascii,
}
