//! The native parts of the library modules for text, binary data and numbers.

use super::{NativeClass, NativeModule, members};
use crate::classes::BuiltinClass::{Hash, Random, ReMatch, RePattern, ReScanner, Struct, Unpacker};

pub const MODULES: &[NativeModule] = &[
    NativeModule {
        name: "_re",
        members: members! {
            Function compile -> Any;
            Function escape -> Same;
            Function purge -> None;
            Function set_error_class -> None;
        },
        classes: &[RePattern, ReMatch, ReScanner],
    },
    NativeModule {
        name: "_json",
        members: members! {
            Function decode -> Any;
            Function decode_with -> Any;
            Function encode -> Str;
        },
        classes: &[],
    },
    NativeModule { name: "_random", members: members! {}, classes: &[Random] },
    NativeModule {
        name: "_string",
        members: members! {
            Function parse_format -> Any;
            Function split_field_name -> Any;
        },
        classes: &[],
    },
    NativeModule {
        name: "_codecs",
        members: members! {
            Constant error_handlers -> Any;
            Function usual_name -> Any;
        },
        classes: &[],
    },
    NativeModule {
        name: "_hashlib",
        members: members! {
            Function blake2b -> Any;
            Function blake2s -> Any;
            Function md5 -> Any;
            Function pbkdf2 -> Bytes;
            Function scrypt -> Bytes;
            Function sha1 -> Any;
            Function sha224 -> Any;
            Function sha256 -> Any;
            Function sha384 -> Any;
            Function sha512 -> Any;
            Function sha3_224 -> Any;
            Function sha3_256 -> Any;
            Function sha3_384 -> Any;
            Function sha3_512 -> Any;
            Function shake_128 -> Any;
            Function shake_256 -> Any;
        },
        classes: &[Hash],
    },
    NativeModule {
        name: "_deflate",
        members: members! {
            Function adler32 -> Int;
            Function copy -> Int;
            Function free -> None;
            Function packer -> Int;
            Function run -> Any;
            Function unpacker -> Int;
        },
        classes: &[],
    },
    NativeModule {
        name: "struct",
        members: members! {
            Constant error -> Any;
            Function calcsize -> Int;
            Function pack -> Bytes;
            Function pack_into -> None;
            Function iter_unpack -> Any;
            Function unpack -> Any;
            Function unpack_from -> Any;
        },
        classes: &[Struct, Unpacker],
    },
    NativeModule {
        name: "binascii",
        members: members! {
            Constant Error -> Any;
            Function a2b_base64 -> Bytes;
            Function a2b_hex -> Bytes;
            Function b2a_base64 -> Bytes;
            Function b2a_hex -> Bytes;
            Function hexlify -> Bytes;
            Function unhexlify -> Bytes;
            Function crc32 -> Int;
            Function crc_hqx -> Int;
        },
        classes: &[],
    },
    NativeModule {
        name: "cmath",
        members: members! {
            Constant e -> Float;
            Constant inf -> Float;
            Constant nan -> Float;
            Constant pi -> Float;
            Constant tau -> Float;
            Constant infj -> Any;
            Constant nanj -> Any;
            Function acos -> Any;
            Function acosh -> Any;
            Function asin -> Any;
            Function asinh -> Any;
            Function atan -> Any;
            Function atanh -> Any;
            Function cos -> Any;
            Function cosh -> Any;
            Function exp -> Any;
            Function log -> Any;
            Function log10 -> Any;
            Function polar -> Any;
            Function rect -> Any;
            Function sin -> Any;
            Function sinh -> Any;
            Function sqrt -> Any;
            Function tan -> Any;
            Function tanh -> Any;
            Function phase -> Float;
            Function isclose -> Bool;
            Function isfinite -> Bool;
            Function isinf -> Bool;
            Function isnan -> Bool;
        },
        classes: &[],
    },
    NativeModule {
        name: "unicodedata",
        members: members! {
            Constant unidata_version -> Str;
            Function bidirectional -> Str;
            Function category -> Str;
            Function decomposition -> Str;
            Function east_asian_width -> Str;
            Function lookup -> Str;
            Function name -> Str;
            Function normalize -> Str;
            Function combining -> Int;
            Function decimal -> Int;
            Function digit -> Int;
            Function mirrored -> Int;
            Function numeric -> Float;
            Function is_normalized -> Bool;
        },
        classes: &[],
    },
];

pub const CLASSES: &[NativeClass] = &[
    NativeClass {
        class: RePattern,
        members: members! {
            ClassMethod __class_getitem__ -> Any;
            Method __copy__ -> Same;
            Method __deepcopy__ -> Same;
            Method findall -> Any;
            Method finditer -> Any;
            Method fullmatch -> Any;
            Method match -> Any;
            Method scanner -> Any;
            Method search -> Any;
            Method subn -> Any;
            Method split -> ListOfStr;
            Method sub -> Str;
            Getter flags -> Int;
            Getter groups -> Int;
            Getter groupindex -> Any;
            Getter pattern -> Any;
        },
    },
    NativeClass {
        class: ReMatch,
        members: members! {
            ClassMethod __class_getitem__ -> Any;
            Method __copy__ -> Same;
            Method __deepcopy__ -> Same;
            Method end -> Int;
            Method start -> Int;
            Method expand -> Str;
            Method group -> Str;
            Method groups -> TupleOfStr;
            Method groupdict -> Any;
            Method span -> Any;
            Getter endpos -> Int;
            Getter pos -> Int;
            Getter lastgroup -> Any;
            Getter lastindex -> Any;
            Getter re -> Any;
            Getter regs -> Any;
            Getter string -> Any;
        },
    },
    NativeClass {
        class: ReScanner,
        members: members! {
            Method match -> Any;
            Method search -> Any;
        },
    },
    NativeClass {
        class: Random,
        members: members! {
            Method random -> Float;
            Method _randbelow -> Int;
            Method getrandbits -> Int;
            Method randint -> Int;
            Method randrange -> Int;
            Method choice -> Any;
            Method getstate -> Any;
            Method seed -> None;
            Method setstate -> None;
            Method shuffle -> None;
        },
    },
    NativeClass {
        class: Hash,
        members: members! {
            Method update -> None;
            Method digest -> Bytes;
            Method hexdigest -> Str;
            Method copy -> Same;
            Getter name -> Str;
            Getter block_size -> Int;
            Getter digest_size -> Int;
        },
    },
    NativeClass {
        class: Struct,
        members: members! {
            Method pack -> Bytes;
            Method pack_into -> None;
            Method iter_unpack -> Any;
            Method unpack -> Any;
            Method unpack_from -> Any;
            Getter format -> Str;
            Getter size -> Int;
        },
    },
    NativeClass { class: Unpacker, members: members! {} },
];
