//! The `sys` module.

use crate::containers::record;
use crate::containers::set::Set;
use crate::exceptions::{self, raise_with};
use crate::io::console::Standard;
use crate::model::module;
use crate::numbers::{HASH_MODULUS, Int};
use crate::prelude::*;
use crate::text::{ByteArray, Bytes, str_argument};
use crate::{io, stack, start};

/// The version of the language.
const VERSION: [u8; 3] = [3, 14, 0];

/// One of the module's variables, if the program has imported the module and can name it.
#[inline]
pub fn variable(name: Str) -> Option<Value> {
    module::loaded().get_name(literal!("sys"))?.exact::<module::Module>()?.get(name)
}

fn record(name: &str, fields: &str, items: &[Value]) -> Outcome {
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
    fn argv(_) {
        let list = List::new();
        for argument in start::arguments() {
            list.push(io::path::decode(argument.to_bytes())?);
        }
        Ok(list)
    }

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
        let [major, minor, micro] = VERSION;
        Ok(u32::from_be_bytes([major, minor, micro, 0xf0]))
    }

    fn implementation(_) {
        record("implementation", "name version", &["davit".into(), version_info()?])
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
