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
            Function activate_stack_trampoline -> None;
            Function addaudithook -> None;
            Constant api_version -> Int;
            Constant argv -> ListOfStr;
            Function audit -> None;
            Constant base_exec_prefix -> Str;
            Constant base_prefix -> Str;
            Function breakpointhook -> None;
            Constant builtin_module_names -> TupleOfStr;
            Constant byteorder -> Str;
            Function call_tracing -> Any;
            Constant copyright -> Str;
            Function deactivate_stack_trampoline -> None;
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
            Function get_asyncgen_hooks -> Any;
            Function get_coroutine_origin_tracking_depth -> Int;
            Function get_int_max_str_digits -> Int;
            Function getallocatedblocks -> Int;
            Function getdefaultencoding -> Str;
            Function getdlopenflags -> Int;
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
            Function is_remote_debug_enabled -> Bool;
            Function is_stack_trampoline_active -> Bool;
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
            Function set_asyncgen_hooks -> None;
            Function set_coroutine_origin_tracking_depth -> None;
            Function set_int_max_str_digits -> None;
            Function setdlopenflags -> None;
            Function setprofile -> None;
            Function setrecursionlimit -> None;
            Function setswitchinterval -> None;
            Function settrace -> None;
            Constant stderr -> Any;
            Constant stdin -> Any;
            Constant stdlib_module_names -> Any;
            Constant stdout -> Any;
            Constant thread_info -> Any;
            Function unraisablehook -> None;
            Constant version -> Str;
            Constant version_info -> Any;
            Constant warnoptions -> ListOfStr;
            Function __breakpointhook__ -> None;
            Function __displayhook__ -> None;
            Function __excepthook__ -> None;
            Constant __stderr__ -> Any;
            Constant __stdin__ -> Any;
            Constant __stdout__ -> Any;
            Function __unraisablehook__ -> None;
            Function _getframe -> Any;
            Function _is_gil_enabled -> Bool;
            Constant _xoptions -> Any;
        },
        classes: &[],
    },
];
