//! The native parts of `datetime` and `decimal`.

use super::{Member, NativeClass, NativeModule, members};
use crate::classes::BuiltinClass::*;

pub const MODULES: &[NativeModule] = &[
    NativeModule {
        name: "_datetime",
        members: members! {},
        classes: &[Date, DateTime, Time, Duration, Zone, FixedZone],
    },
    NativeModule {
        name: "_decimal",
        members: members! {
            Function compare -> Int;
            Function count_digits -> Int;
            Function finish_by -> Any;
            Function fit -> Any;
            Function install -> None;
            Function largest -> Any;
            Function make -> Any;
            Function operand -> Any;
            Function parse -> Any;
            Function propagate -> Any;
            Function rescale -> Any;
            Function set_current -> None;
            Function settings -> Any;
            Function signal -> None;
            Function strip_zeros -> Any;
        },
        classes: &[Decimal, DecimalSettings],
    },
];

/// Adds what `time` and `datetime` share.
macro_rules! with_clock {
    ($($own:tt)*) => {
        members! {
            Method dst -> Any;
            Getter fold -> Int;
            Getter hour -> Int;
            Method isoformat -> Str;
            Getter microsecond -> Int;
            Getter minute -> Int;
            Method replace -> Same;
            Getter second -> Int;
            Getter tzinfo -> Any;
            Method tzname -> Any;
            Method utcoffset -> Any;
            $($own)*
        }
    };
}

const DATE: &[Member] = members! {
    Getter day -> Int;
    ClassMethod fromisocalendar -> Any;
    ClassMethod fromisoformat -> Any;
    ClassMethod fromordinal -> Any;
    ClassMethod fromtimestamp -> Any;
    Method isoformat -> Str;
    Method isoweekday -> Int;
    Getter month -> Int;
    Method replace -> Same;
    Method strftime -> Str;
    ClassMethod today -> Any;
    Method toordinal -> Int;
    Method weekday -> Int;
    Getter year -> Int;
    Getter _fields -> Any;
    Getter _iso_week -> Any;
};

const DATETIME: &[Member] = with_clock! {
    Method astimezone -> Same;
    ClassMethod combine -> Any;
    Method date -> Any;
    ClassMethod fromtimestamp -> Any;
    ClassMethod now -> Any;
    Method time -> Any;
    Method timestamp -> Float;
    Method timetz -> Any;
};

const TIME: &[Member] = with_clock! {
    ClassMethod fromisoformat -> Any;
    Method strftime -> Str;
};

const DURATION: &[Member] = members! {
    Getter days -> Int;
    Getter microseconds -> Int;
    Getter seconds -> Int;
    Method total_seconds -> Float;
    Method __abs__ -> Same;
    Method __divmod__ -> Any;
};

const FIXED_ZONE: &[Member] = members! {
    Method dst -> None;
    Method tzname -> Str;
    Method utcoffset -> Any;
    Method __getinitargs__ -> Any;
};

const DECIMAL: &[Member] = members! {
    Method adjusted -> Int;
    Method compare_total -> Same;
    Method copy_abs -> Same;
    Method copy_negate -> Same;
    Method is_finite -> Bool;
    Method is_infinite -> Bool;
    Method is_nan -> Bool;
    Method is_signed -> Bool;
    Method is_zero -> Bool;
    Method max -> Same;
    Method max_mag -> Same;
    Method min -> Same;
    Method min_mag -> Same;
    Method normalize -> Same;
    Method quantize -> Same;
    Method remainder_near -> Same;
    Method scaleb -> Same;
    Method to_eng_string -> Str;
    Method to_integral -> Same;
    Method to_integral_exact -> Same;
    Method to_integral_value -> Same;
    Getter _coefficient -> Int;
    Getter _exponent -> Int;
    Getter _kind -> Int;
    Getter _parts -> Any;
    Getter _sign -> Int;
    Method __abs__ -> Same;
    Method __ceil__ -> Int;
    Method __divmod__ -> Any;
    Method __float__ -> Float;
    Method __floor__ -> Int;
    Method __int__ -> Int;
    Method __rdivmod__ -> Any;
    Method __round__ -> Any;
    Method __trunc__ -> Int;
};

const SETTINGS: &[Member] = members! {
    Method Etiny -> Int;
    Method Etop -> Int;
    Method add -> Any;
    Method divide -> Any;
    Method divide_int -> Any;
    Method divmod -> Any;
    Method minus -> Any;
    Method multiply -> Any;
    Method plus -> Any;
    Method remainder -> Any;
    Method subtract -> Any;
    Method to_sci_string -> Str;
    Method _take -> None;
};

pub const CLASSES: &[NativeClass] = &[
    NativeClass { class: Date, members: DATE },
    NativeClass { class: DateTime, members: DATETIME },
    NativeClass { class: Time, members: TIME },
    NativeClass { class: Duration, members: DURATION },
    NativeClass { class: FixedZone, members: FIXED_ZONE },
    NativeClass { class: Decimal, members: DECIMAL },
    NativeClass { class: DecimalSettings, members: SETTINGS },
];
