//! The `builtins` and `sys` modules.

use super::{NativeModule, members};
use crate::classes::BuiltinClass::*;

pub const MODULES: &[NativeModule] = &[
    NativeModule {
        name: "builtins",
        members: members! {
            Function abs -> Same;
            Function aiter -> Any;
            Function all -> Bool;
            Function anext -> Any;
            Function any -> Bool;
            Function ascii -> Str;
            Function bin -> Str;
            Function callable -> Bool;
            Function chr -> Str;
            Function delattr -> None;
            Function dir -> ListOfStr;
            Function divmod -> Any;
            Function exit -> None;
            Function format -> Str;
            Function getattr -> Any;
            Function hasattr -> Bool;
            Function hash -> Int;
            Function hex -> Str;
            Function id -> Int;
            Function input -> Str;
            Function isinstance -> Bool;
            Function issubclass -> Bool;
            Function iter -> Any;
            Function len -> Int;
            Function max -> Any;
            Function min -> Any;
            Function next -> Any;
            Function oct -> Str;
            Function open -> Any;
            Function ord -> Int;
            Function pow -> Any;
            Function print -> None;
            Function quit -> None;
            Function repr -> Str;
            Function round -> Any;
            Function setattr -> None;
            Function sorted -> Any;
            Function sum -> Any;
            Function vars -> Any;
        },
        classes: &[
            Object,
            Type,
            Property,
            StaticMethod,
            ClassMethod,
            Super,
            Int,
            Bool,
            Float,
            Complex,
            Str,
            Bytes,
            ByteArray,
            Tuple,
            List,
            Dict,
            Set,
            FrozenSet,
            Range,
            Slice,
            MemoryView,
            Enumerate,
            Zip,
            Reversed,
            Map,
            Filter,
        ],
    },
    NativeModule {
        name: "sys",
        members: members! {
            Constant abiflags -> Str;
            Function addaudithook -> None;
            Constant argv -> ListOfStr;
            Function audit -> None;
            Constant base_exec_prefix -> Str;
            Constant base_prefix -> Str;
            Constant builtin_module_names -> TupleOfStr;
            Constant byteorder -> Str;
            Function displayhook -> None;
            Constant dont_write_bytecode -> Bool;
            Function exc_info -> Any;
            Function excepthook -> None;
            Function exception -> Any;
            Constant exec_prefix -> Str;
            Constant executable -> Str;
            Function exit -> None;
            Constant flags -> Any;
            Constant float_info -> Any;
            Constant float_repr_style -> Str;
            Function get_int_max_str_digits -> Int;
            Function getdefaultencoding -> Str;
            Function getfilesystemencodeerrors -> Str;
            Function getfilesystemencoding -> Str;
            Function getprofile -> None;
            Function getrecursionlimit -> Int;
            Function getsizeof -> Int;
            Function getswitchinterval -> Float;
            Function gettrace -> None;
            Constant hash_info -> Any;
            Constant hexversion -> Int;
            Constant implementation -> Any;
            Constant int_info -> Any;
            Function intern -> Str;
            Function is_finalizing -> Bool;
            Constant maxsize -> Int;
            Constant maxunicode -> Int;
            Constant meta_path -> Any;
            Constant modules -> Any;
            Constant orig_argv -> ListOfStr;
            Constant path -> ListOfStr;
            Constant path_hooks -> Any;
            Constant path_importer_cache -> Any;
            Constant platform -> Str;
            Constant platlibdir -> Str;
            Constant prefix -> Str;
            Constant pycache_prefix -> None;
            Function set_int_max_str_digits -> None;
            Function setrecursionlimit -> None;
            Function setswitchinterval -> None;
            Constant stderr -> Any;
            Constant stdin -> Any;
            Constant stdout -> Any;
            Function unraisablehook -> None;
            Constant version -> Str;
            Constant version_info -> Any;
            Constant warnoptions -> ListOfStr;
            Function __displayhook__ -> None;
            Function __excepthook__ -> None;
            Constant __stderr__ -> Any;
            Constant __stdin__ -> Any;
            Constant __stdout__ -> Any;
            Function __unraisablehook__ -> None;
            Function _getframe -> Any;
        },
        classes: &[],
    },
];
