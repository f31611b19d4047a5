//! The members of strings and bytes.

use super::{NativeClass, members};
use crate::classes::BuiltinClass;

/// The methods of all three classes, and then one's own. The hints are for a result of the class
/// itself, and for a list and a tuple of such.
macro_rules! with_shared_members {
    ($same:ident, $list:ident, $tuple:ident: $($own:tt)*) => {
        members! {
            Method capitalize -> $same;
            Method center -> $same;
            Method expandtabs -> $same;
            Method join -> $same;
            Method ljust -> $same;
            Method lower -> $same;
            Method lstrip -> $same;
            Method removeprefix -> $same;
            Method removesuffix -> $same;
            Method replace -> $same;
            Method rjust -> $same;
            Method rstrip -> $same;
            Method strip -> $same;
            Method swapcase -> $same;
            Method title -> $same;
            Method translate -> $same;
            Method upper -> $same;
            Method zfill -> $same;
            Method count -> Int;
            Method find -> Int;
            Method index -> Int;
            Method rfind -> Int;
            Method rindex -> Int;
            Method endswith -> Bool;
            Method isalnum -> Bool;
            Method isalpha -> Bool;
            Method isascii -> Bool;
            Method isdigit -> Bool;
            Method islower -> Bool;
            Method isspace -> Bool;
            Method istitle -> Bool;
            Method isupper -> Bool;
            Method startswith -> Bool;
            Method rsplit -> $list;
            Method split -> $list;
            Method splitlines -> $list;
            Method partition -> $tuple;
            Method rpartition -> $tuple;
            Function maketrans -> Any;
            $($own)*
        }
    };
}

pub const CLASSES: &[NativeClass] = &[
    NativeClass {
        class: BuiltinClass::Str,
        members: with_shared_members! { Str, ListOfStr, TupleOfStr:
            Method casefold -> Str;
            Method format -> Str;
            Method format_map -> Str;
            Method isdecimal -> Bool;
            Method isidentifier -> Bool;
            Method isnumeric -> Bool;
            Method isprintable -> Bool;
            Method encode -> Bytes;
            Method __getnewargs__ -> Any;
        },
    },
    NativeClass {
        class: BuiltinClass::Bytes,
        members: with_shared_members! { Bytes, Any, Any:
            Method __bytes__ -> Bytes;
            Method __getnewargs__ -> Any;
            Method decode -> Str;
            Method hex -> Str;
            ClassMethod fromhex -> Bytes;
        },
    },
    NativeClass {
        class: BuiltinClass::ByteArray,
        members: with_shared_members! { Same, Any, Any:
            Method append -> None;
            Method clear -> None;
            Method extend -> None;
            Method insert -> None;
            Method remove -> None;
            Method resize -> None;
            Method reverse -> None;
            Method copy -> Same;
            Method pop -> Int;
            Method decode -> Str;
            Method hex -> Str;
            ClassMethod fromhex -> Any;
        },
    },
];
