//! The `sys` module.

use crate::containers::record;
use crate::containers::set::Set;
use crate::exceptions::{self, raise_with};
use crate::io::console::Standard;
use crate::model::asynchronous::HOOKS as ASYNC_HOOKS;
use crate::model::module;
use crate::numbers::{HASH_MODULUS, Int};
use crate::prelude::*;
use crate::state::Global;
use crate::text::{ByteArray, Bytes, str_argument};
use crate::{io, stack, start};

/// The version of the language.
const VERSION: [u8; 3] = [3, 14, 0];
const HEX_VERSION: u32 = u32::from_be_bytes([VERSION[0], VERSION[1], VERSION[2], 0xf0]);

/// One of the module's variables, if the program has imported the module and can name it.
#[inline]
pub fn variable(name: Str) -> Option<Value> {
    module::loaded().get_name(literal!("sys"))?.exact::<module::Module>()?.get(name)
}

pub fn record(name: &str, fields: &str, items: &[Value]) -> Outcome {
    record::new(literal!("sys"), Str::new(name), fields, items)
}

fn version_info() -> Outcome {
    let [major, minor, micro] = VERSION.map(Value::from);
    let items = [major, minor, micro, "final".into(), 0.into()];
    record("version_info", "major minor micro releaselevel serial", &items)
}

/// The bytes of the value itself, without what it refers to, laid out as CPython would.
fn size_of_value(value: Value) -> usize {
    let value = value.payload();
    if let Some(int) = value.exact::<Int>() {
        24 + 4 * int.bit_length().div_ceil(30).max(1) as usize
    } else if let Some(text) = value.exact::<Str>() {
        let unit = match text.units().iter().max().unwrap_or(0) {
            ..0x80 => return 41 + text.len(),
            0x80..0x100 => 1,
            0x100..0x1_0000 => 2,
            _ => 4,
        };
        56 + unit * (text.len() + 1)
    } else if let Some(bytes) = value.exact::<Bytes>() {
        33 + bytes.as_slice().len()
    } else if let Some(bytes) = value.exact::<ByteArray>() {
        56 + bytes.as_slice().len()
    } else if let Some(tuple) = value.exact::<Tuple>() {
        48 + 8 * tuple.len()
    } else if let Some(list) = value.exact::<List>() {
        56 + 8 * list.items.capacity()
    } else if let Some(dict) = value.exact::<Dict>() {
        64 + dict.table_size()
    } else if let Some(set) = value.exact::<Set>() {
        88 + set.table_size()
    } else if value.as_float().is_some() {
        24
    } else if value.is_none() {
        16
    } else {
        48
    }
}

natives! { "sys":
    fn byteorder(_) {
        Ok(if cfg!(target_endian = "little") { "little" } else { "big" })
    }

    fn exc_info(arguments) {
        arguments.none()?;
        let Some(exception) = exceptions::handled() else { return Ok(Tuple::new(&[Value::NONE; 3])) };
        let traceback = protocol::find_attribute(exception, literal!("__traceback__"))?;
        Ok(Tuple::new(&[exception.class().into(), exception, traceback.into()]))
    }

    fn exception(arguments) {
        arguments.none().map(|()| exceptions::handled())
    }

    fn executable(_) {
        let path = std::env::current_exe().unwrap_or_default();
        io::path::decode(path.as_os_str().as_encoded_bytes())
    }

    fn exit(arguments) {
        let ([], [status]) = arguments.unpack()?;
        let status = status.and_then(Value::unless_none);
        let items = status.and_then(Value::cast).map_or(status.as_slice(), Tuple::as_slice);
        Outcome::<()>::Err(raise_with(BuiltinClass::SystemExit, items))
    }

    fn float_info(_) {
        let items = [
            f64::MAX.into(), f64::MAX_EXP.into(), f64::MAX_10_EXP.into(),
            f64::MIN_POSITIVE.into(), f64::MIN_EXP.into(), f64::MIN_10_EXP.into(),
            f64::DIGITS.into(), f64::MANTISSA_DIGITS.into(), f64::EPSILON.into(),
            f64::RADIX.into(), 1.into(),
        ];
        let fields = "max max_exp max_10_exp min min_exp min_10_exp dig mant_dig epsilon radix rounds";
        record("float_info", fields, &items)
    }

    fn float_repr_style(_) {
        Ok("short")
    }

    fn getdefaultencoding(arguments) {
        arguments.none().map(|()| "utf-8")
    }

    fn getfilesystemencodeerrors(arguments) {
        arguments.none().map(|()| "surrogateescape")
    }

    fn getfilesystemencoding(arguments) {
        arguments.none().map(|()| "utf-8")
    }

    fn getrecursionlimit(arguments) {
        arguments.none().map(|()| stack::recursion_limit())
    }

    fn getsizeof(arguments) {
        let ([value], [_]) = arguments.bind(&["object", "default"])?;
        let own = crate::numbers::call_override(value, literal!("__sizeof__"), &[])?;
        Ok(own.unwrap_or_else(|| size_of_value(value).into()))
    }

    fn hash_info(_) {
        let items = [64.into(), HASH_MODULUS.into(), 314_159.into(), 0.into(), 1_000_003.into()];
        record("hash_info", "width modulus inf nan imag", &items)
    }

    fn hexversion(_) {
        Ok(HEX_VERSION)
    }

    fn implementation(_) {
        let items = ["davit".into(), Value::NONE, version_info()?, HEX_VERSION.into()];
        record("implementation", "name cache_tag version hexversion", &items)
    }

    fn intern(arguments) {
        static INTERNED: Root<Dict> = Root::new();
        let text = arguments.one()?;
        str_argument(text, "intern", "argument")?;
        if text.has_program_class() {
            return raise!(TypeError, "can't intern subclass of string");
        }
        INTERNED.get_or_init(Dict::new).get_or_insert(text, text)
    }

    fn maxsize(_) {
        Ok(isize::MAX)
    }

    fn maxunicode(_) {
        Ok(u32::from(char::MAX))
    }

    fn modules(_) {
        Ok(module::loaded())
    }

    fn path(_) {
        let main = module::loaded().get_name(literal!("__main__"));
        let file = main.and_then(|main| main.cast::<module::Module>()?.get(literal!("__file__")));
        let file = file.and_then(Value::cast::<Str>).map(|file| file.to_string());
        let folder = file.as_deref().and_then(|file| file.rsplit_once('/')).map(|(it, _)| it);
        Ok(List::from_slice(&[folder.unwrap_or(".").into()]))
    }

    fn platform(_) {
        Ok(std::env::consts::OS)
    }

    fn setrecursionlimit(arguments) {
        stack::set_recursion_limit(protocol::to_isize(arguments.one()?)?)
    }

    fn stderr(_) {
        Ok(Standard::Error.original())
    }

    fn stdin(_) {
        Ok(Standard::Input.original())
    }

    fn stdout(_) {
        Ok(Standard::Output.original())
    }

    fn __stderr__(_) {
        Ok(Standard::Error.original())
    }

    fn __stdin__(_) {
        Ok(Standard::Input.original())
    }

    fn __stdout__(_) {
        Ok(Standard::Output.original())
    }

    fn version(_) {
        let [major, minor, micro] = VERSION;
        Ok(Str::new(&format!("{major}.{minor}.{micro} (davit {})", env!("CARGO_PKG_VERSION"))))
    }

    fn version_info(_) {
        version_info()
    }

    fn warnoptions(_) {
        Ok(List::new())
    }
}

fn command_line() -> Outcome<List> {
    let list = List::new();
    for argument in start::arguments() {
        list.push(io::path::decode(argument.to_bytes())?);
    }
    Ok(list)
}

/// A program is its own installation.
fn prefix() -> Outcome {
    let path = std::env::current_exe().unwrap_or_default();
    io::path::decode(path.parent().unwrap_or(&path).as_os_str().as_encoded_bytes())
}

fn display(arguments: Arguments<'_>) -> Outcome<()> {
    let Some(value) = arguments.one()?.unless_none() else { return Ok(()) };
    let out = variable(literal!("stdout")).unwrap_or_else(|| Standard::Output.original());
    let line = protocol::repr(value)?.concatenate(literal!("\n"))?;
    protocol::call_method(out, literal!("write"), &[line.into()]).map(drop)
}

fn refuse(what: &str) -> Outcome<()> {
    raise!(NotImplementedError, "{what} is not supported in a compiled program")
}

fn stop_in_debugger() -> Outcome<()> {
    let is_disabled = std::env::var_os("PYTHONBREAKPOINT").is_some_and(|it| it == "0");
    if is_disabled { Ok(()) } else { refuse("the debugger") }
}

static LOADER_FLAGS: Global<isize> = Global::new(libc::RTLD_NOW as isize);
static AUDIT_HOOKS: Root<List> = Root::new();
static SWITCH_INTERVAL: Global<f64> = Global::new(0.005);

// What describes or steers an interpreter, as it is when the interpreter is given no options.
natives! { "sys":
    fn abiflags(_) { Ok("") }
    fn argv(_) { command_line() }
    fn orig_argv(_) { command_line() }
    fn prefix(_) { prefix() }
    fn exec_prefix(_) { prefix() }
    fn base_prefix(_) { prefix() }
    fn base_exec_prefix(_) { prefix() }
    fn platlibdir(_) { Ok("lib") }
    fn pycache_prefix(_) { Ok(()) }
    fn dont_write_bytecode(_) { Ok(false) }
    fn meta_path(_) { Ok(List::new()) }
    fn path_hooks(_) { Ok(List::new()) }
    fn path_importer_cache(_) { Ok(Dict::new()) }
    fn displayhook(arguments) { display(arguments) }
    fn __displayhook__(arguments) { display(arguments) }
    fn gettrace(arguments) { arguments.none() }
    fn getprofile(arguments) { arguments.none() }
    fn settrace(arguments) { arguments.one()?.unless_none().map_or(Ok(()), |_| refuse("tracing")) }
    fn setprofile(arguments) { arguments.one()?.unless_none().map_or(Ok(()), |_| refuse("profiling")) }
    fn breakpointhook(_) { stop_in_debugger() }
    fn __breakpointhook__(_) { stop_in_debugger() }
    fn api_version(_) { Ok(1013) }
    fn copyright(_) { Ok("Compiled by davit, which is under the MIT and Apache-2.0 licences.") }
    fn _xoptions(_) { Ok(Dict::new()) }
    fn getallocatedblocks(arguments) { arguments.none().map(|()| 0) }
    fn getdlopenflags(arguments) { arguments.none().map(|()| LOADER_FLAGS.get()) }
    fn setdlopenflags(arguments) { Ok(LOADER_FLAGS.set(protocol::to_isize(arguments.one()?)?)) }
    fn get_coroutine_origin_tracking_depth(arguments) { arguments.none().map(|()| 0) }
    fn is_remote_debug_enabled(arguments) { arguments.none().map(|()| false) }
    fn is_stack_trampoline_active(arguments) { arguments.none().map(|()| false) }
    fn deactivate_stack_trampoline(arguments) { arguments.none() }
    fn activate_stack_trampoline(_) { Outcome::<()>::Err(raised!(ValueError, "perf trampoline not available")) }
    fn _is_gil_enabled(arguments) { arguments.none().map(|()| true) }
    fn getswitchinterval(arguments) { arguments.none().map(|()| SWITCH_INTERVAL.get()) }
    fn is_finalizing(arguments) { arguments.none().map(|()| exceptions::IS_FINALISING.get()) }

    fn setswitchinterval(arguments) {
        match crate::numbers::to_f64(arguments.one()?)? {
            interval if interval > 0.0 => Ok(SWITCH_INTERVAL.set(interval)),
            _ => raise!(ValueError, "switch interval must be strictly positive"),
        }
    }

    fn builtin_module_names(_) {
        let names: Buffer = ["builtins", "itertools", "math", "sys"].into_iter().map(Value::from).collect();
        Ok(Tuple::new(names.as_slice()))
    }

    fn flags(_) {
        let fields = "debug inspect interactive optimize dont_write_bytecode no_user_site no_site \
            ignore_environment verbose bytes_warning quiet hash_randomization isolated dev_mode \
            utf8_mode warn_default_encoding safe_path int_max_str_digits";
        let mut items = [Value::from(0); 18];
        (items[13], items[14], items[16], items[17]) = (Value::FALSE, 1.into(), Value::FALSE, 4300.into());
        record("flags", fields, &items)
    }

    fn stdlib_module_names(_) {
        let names = davit_python_abi::standard::MODULES.split(' ').map(Value::from).collect();
        Set::collect(BuiltinClass::FrozenSet, List::from_buffer(names).into())
    }

    fn thread_info(_) {
        record("thread_info", "name lock version", &[Value::NONE; 3])
    }

    fn call_tracing(arguments) {
        let ([function, items], []) = arguments.unpack()?;
        let Some(items) = items.cast::<Tuple>() else {
            return raise!(TypeError, "call_tracing() argument 2 must be tuple, not {}", items.type_name());
        };
        protocol::call(function, items.as_slice())
    }

    fn get_asyncgen_hooks(arguments) {
        let hooks = arguments.none().map(|()| ASYNC_HOOKS.get().unwrap_or([Value::NONE; 2]))?;
        record::new(literal!("builtins"), literal!("asyncgen_hooks"), "firstiter finalizer", &hooks)
    }

    fn set_asyncgen_hooks(arguments) {
        const NAMES: [&str; 2] = ["firstiter", "finalizer"];
        let ([], given) = arguments.bind::<0, 2>(&NAMES)?;
        let before = ASYNC_HOOKS.get().unwrap_or([Value::NONE; 2]);
        let hooks = [0, 1].map(|at| given[at].unwrap_or(before[at]));
        match (0..2).rfind(|&at| !hooks[at].is_none() && !protocol::is_callable(hooks[at])) {
            Some(at) => raise!(TypeError, "callable {} expected, got {}", NAMES[at], hooks[at].type_name()),
            None => Ok(ASYNC_HOOKS.set(hooks)),
        }
    }

    fn set_coroutine_origin_tracking_depth(arguments) {
        let ([depth], []) = arguments.bind(&["depth"])?;
        match protocol::to_isize(depth)? {
            ..0 => raise!(ValueError, "depth must be >= 0"),
            0 => Ok(()),
            _ => refuse("tracking coroutines' origins"),
        }
    }

    fn int_info(_) {
        let fields = "bits_per_digit sizeof_digit default_max_str_digits str_digits_check_threshold";
        record("int_info", fields, &[30, 4, 4300, 640].map(Value::from))
    }

    fn addaudithook(arguments) {
        let ([hook], []) = arguments.bind(&["hook"])?;
        Ok(AUDIT_HOOKS.get_or_init(List::new).push(hook))
    }

    fn audit(arguments) {
        let [event, details @ ..] = arguments.variadic()? else {
            return raise!(TypeError, "audit expected at least 1 argument, got 0");
        };
        str_argument(*event, "audit", "argument 1")?;
        let call = |hook| protocol::call(hook, &[*event, Tuple::new(details).into()]).map(drop);
        protocol::for_each(AUDIT_HOOKS.get_or_init(List::new).into(), call)
    }
}
