//! What compiled Python and its runtime agree on for `davit.image`.
//!
//! Besides a native for each function, the runtime has entries that specialised code calls with no
//! array of arguments. They never raise: given anything bad they fail, and the native then raises.
//! The midend's `ImageRole` says what each of them does.

pub const MODULE: &str = "_image";
/// How many arguments follow the operator's number. One that is left out is 0.
pub const MOST_ARGUMENTS: usize = 5;

/// Calls `$derive!` with every operator, its required parameters and its optional ones.
#[macro_export]
macro_rules! for_each_image_operator {
    ($derive:ident) => {
        $derive! {
            Constant constant(width height value; depth)
            Cast cast(img depth;)
            Add add(a b;)
            Sub sub(a b;)
            Mul mul(a b;)
            AddSat add_sat(a b;)
            SubSat sub_sat(a b;)
            MulSat mul_sat(a b;)
            Div div(a b;)
            AbsDiff absdiff(a b;)
            Inf inf(a b;)
            Sup sup(a b;)
            BitAnd bit_and(a b;)
            BitOr bit_or(a b;)
            BitXor bit_xor(a b;)
            Invert invert(img;)
            Log2 log2(img;)
            Threshold threshold(img low high; binarize)
            Select select(mask a b;)
            Erode erode(img; size connexity)
            Dilate dilate(img; size connexity)
            Opening opening(img; size connexity)
            Closing closing(img; size connexity)
            Gradient gradient(img; size connexity)
            InnerGradient inner_gradient(img; size connexity)
            OuterGradient outer_gradient(img; size connexity)
            OpenTophat open_tophat(img; size connexity)
            CloseTophat close_tophat(img; size connexity)
            ErodeWith erode_with(img kernel; size)
            DilateWith dilate_with(img kernel; size)
            ReconstructDilate reconstruct_dilate(marker mask; connexity)
            ReconstructErode reconstruct_erode(marker mask; connexity)
            Convolve convolve(img weights; columns divisor offset)
        }
    };
}

macro_rules! declare {
    ($($variant:ident $name:ident($($required:ident)*; $($optional:ident)*))*) => {
        /// A function that makes an image from its arguments alone.
        #[repr(u64)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operator {
            $($variant,)*
        }

        impl Operator {
            pub fn named(name: &str) -> Option<Operator> {
                match name {
                    $(stringify!($name) => Some(Operator::$variant),)*
                    _ => None,
                }
            }

            pub const fn parameters(self) -> &'static [&'static str] {
                match self {
                    $(Operator::$variant => &[$(stringify!($required),)* $(stringify!($optional),)*],)*
                }
            }

            /// How many of the parameters have no default.
            pub const fn required(self) -> usize {
                match self {
                    $(Operator::$variant => [$(stringify!($required)),*].len(),)*
                }
            }
        }
    };
}

for_each_image_operator!(declare);

impl Operator {
    /// Whether a size of 0 gives the image back. The entries take that size unboxed.
    pub fn repeats(self) -> bool {
        matches!(self, Operator::Erode | Operator::Dilate | Operator::Opening | Operator::Closing)
    }

    pub fn reads_list(self) -> bool {
        matches!(self, Operator::ErodeWith | Operator::DilateWith | Operator::Convolve)
    }
}

/// The last two give the first such pixel, as `value << 32 | y << 16 | x`.
#[repr(u64)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Volume,
    Minimum,
    Maximum,
}

/// Where the value, x and y are in such an answer. Each has 16 bits.
pub const PIXEL_FIELDS: [u32; 3] = [32, 0, 16];
