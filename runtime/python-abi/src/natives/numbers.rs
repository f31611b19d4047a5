//! The members of numbers, and the `math` and `_time` modules.

use super::{NativeClass, NativeModule, members};
use crate::classes::BuiltinClass;

pub const MODULES: &[NativeModule] = &[
    NativeModule {
        name: "math",
        members: members! {
            Constant e -> Float;
            Constant inf -> Float;
            Constant nan -> Float;
            Constant pi -> Float;
            Constant tau -> Float;
            Function acos -> Float;
            Function acosh -> Float;
            Function asin -> Float;
            Function asinh -> Float;
            Function atan -> Float;
            Function atan2 -> Float;
            Function atanh -> Float;
            Function cbrt -> Float;
            Function copysign -> Float;
            Function cos -> Float;
            Function cosh -> Float;
            Function degrees -> Float;
            Function dist -> Float;
            Function erf -> Float;
            Function erfc -> Float;
            Function exp -> Float;
            Function exp2 -> Float;
            Function expm1 -> Float;
            Function fabs -> Float;
            Function fma -> Float;
            Function fmod -> Float;
            Function fsum -> Float;
            Function gamma -> Float;
            Function hypot -> Float;
            Function ldexp -> Float;
            Function lgamma -> Float;
            Function log -> Float;
            Function log10 -> Float;
            Function log1p -> Float;
            Function log2 -> Float;
            Function nextafter -> Float;
            Function pow -> Float;
            Function radians -> Float;
            Function remainder -> Float;
            Function sin -> Float;
            Function sinh -> Float;
            Function sqrt -> Float;
            Function tan -> Float;
            Function tanh -> Float;
            Function ulp -> Float;
            Function ceil -> Int;
            Function comb -> Int;
            Function factorial -> Int;
            Function floor -> Int;
            Function gcd -> Int;
            Function isqrt -> Int;
            Function lcm -> Int;
            Function perm -> Int;
            Function trunc -> Int;
            Function isclose -> Bool;
            Function isfinite -> Bool;
            Function isinf -> Bool;
            Function isnan -> Bool;
            Function frexp -> Any;
            Function modf -> Any;
            Function prod -> Any;
            Function sumprod -> Any;
        },
        classes: &[],
    },
    NativeModule {
        name: "_time",
        members: members! {
            Constant CLOCK_BOOTTIME -> Int;
            Constant CLOCK_MONOTONIC -> Int;
            Constant CLOCK_MONOTONIC_RAW -> Int;
            Constant CLOCK_PROCESS_CPUTIME_ID -> Int;
            Constant CLOCK_REALTIME -> Int;
            Constant CLOCK_THREAD_CPUTIME_ID -> Int;
            Constant altzone -> Int;
            Constant daylight -> Int;
            Constant timezone -> Int;
            Constant struct_time -> Any;
            Constant tzname -> Any;
            Function clock_getres -> Float;
            Function clock_gettime -> Float;
            Function mktime -> Float;
            Function monotonic -> Float;
            Function perf_counter -> Float;
            Function process_time -> Float;
            Function thread_time -> Float;
            Function time -> Float;
            Function clock_gettime_ns -> Int;
            Function monotonic_ns -> Int;
            Function perf_counter_ns -> Int;
            Function process_time_ns -> Int;
            Function thread_time_ns -> Int;
            Function time_ns -> Int;
            Function asctime -> Str;
            Function ctime -> Str;
            Function strftime -> Str;
            Function gmtime -> Any;
            Function localtime -> Any;
            Function sleep -> None;
            Function tzset -> Any;
        },
        classes: &[],
    },
];

pub const CLASSES: &[NativeClass] = &[
    NativeClass {
        class: BuiltinClass::Int,
        members: members! {
            Method __abs__ -> Int;
            Method __ceil__ -> Int;
            Method __floor__ -> Int;
            Method __index__ -> Int;
            Method __pow__ -> Any;
            Method __int__ -> Int;
            Method __round__ -> Int;
            Method __trunc__ -> Int;
            Method bit_count -> Int;
            Method bit_length -> Int;
            Method conjugate -> Int;
            Method __float__ -> Float;
            Method __divmod__ -> Any;
            Method __getnewargs__ -> Any;
            Method __rdivmod__ -> Any;
            Method as_integer_ratio -> Any;
            Method is_integer -> Bool;
            Method to_bytes -> Bytes;
            ClassMethod from_bytes -> Int;
            Getter denominator -> Int;
            Getter imag -> Int;
            Getter numerator -> Int;
            Getter real -> Int;
        },
    },
    NativeClass {
        class: BuiltinClass::Float,
        members: members! {
            Method __ceil__ -> Int;
            Method __floor__ -> Int;
            Method __int__ -> Int;
            Method __trunc__ -> Int;
            Method __abs__ -> Float;
            Method __float__ -> Float;
            Method conjugate -> Float;
            Method __divmod__ -> Any;
            Method __getnewargs__ -> Any;
            Method __rdivmod__ -> Any;
            Method __round__ -> Any;
            Method as_integer_ratio -> Any;
            Method hex -> Str;
            Method is_integer -> Bool;
            ClassMethod from_number -> Float;
            ClassMethod fromhex -> Float;
            Getter imag -> Float;
            Getter real -> Float;
        },
    },
    NativeClass {
        class: BuiltinClass::Complex,
        members: members! {
            Method __abs__ -> Float;
            Method __complex__ -> Same;
            Method conjugate -> Same;
            Method __getnewargs__ -> Any;
            ClassMethod from_number -> Any;
            Getter imag -> Float;
            Getter real -> Float;
        },
    },
];
