//! Regular expressions: the native part of `re`.
//!
//! A pattern is [parsed](syntax) to a tree, [compiled](program) to instructions, and run by a
//! backtracking [machine]. Python's rules for groups, empty repetitions and lookarounds are those
//! of backtracking, and programs make patterns at run time, so compiling has to be cheap too.

mod characters;
mod escapes;
mod found;
mod machine;
mod pattern;
mod program;
mod syntax;
mod template;

use self::pattern::Pattern;
use crate::exceptions::raise_instance_of;
use crate::numbers::Int;
use crate::prelude::*;
use crate::text::{Kind, StrBuilder, Text};

/// The values of `re.IGNORECASE` and its kin.
mod flag {
    pub const IGNORE_CASE: u32 = 2;
    pub const LOCALE: u32 = 4;
    pub const MULTILINE: u32 = 8;
    pub const DOT_ALL: u32 = 16;
    pub const UNICODE: u32 = 32;
    pub const VERBOSE: u32 = 64;
    pub const ASCII: u32 = 256;
    /// At most one of these may be set.
    pub const ALPHABETS: u32 = LOCALE | UNICODE | ASCII;
}

const CACHE_SIZE: usize = 512;

static CACHE: Root<Dict> = Root::new();
static ERROR_CLASS: Root<Value> = Root::new();

/// Raises `re.PatternError`.
#[cold]
fn pattern_error(message: &str, place: Option<(Value, usize)>) -> Raised {
    let (source, position) = place.unzip();
    raise_instance_of(ERROR_CLASS.get().into(), &[message.into(), source.into(), position.into()])
}

fn compile(source: Value, flags: Value) -> Outcome<Pattern> {
    let flags = Int::index(flags)?.saturate() as u32;
    if let Some(pattern) = source.exact() {
        return match flags {
            0 => Ok(pattern),
            _ => raise!(ValueError, "cannot process flags argument with a compiled pattern"),
        };
    }
    if source.cast::<Text>().is_none_or(|text| text.kind == Kind::ByteArray) {
        return raise!(TypeError, "first argument must be string or compiled pattern");
    }
    let cache = CACHE.get_or_init(Dict::new);
    let key = if flags == 0 { source } else { Tuple::new(&[source, flags.into()]).into() };
    if let Some(pattern) = cache.get(key)? {
        return Ok(pattern.to());
    }
    if cache.len() == CACHE_SIZE {
        cache.clear();
    }
    let pattern = Pattern::new(source, flags)?;
    cache.set(key, pattern.into())?;
    Ok(pattern)
}

natives! { "_re":
    fn set_error_class(arguments) { arguments.one().map(|class| ERROR_CLASS.set(class)) }
    fn purge(arguments) { arguments.none().map(|()| CACHE.set(Dict::new())) }

    fn compile(arguments) {
        let ([source, flags], []) = arguments.unpack()?;
        compile(source, flags)
    }

    fn escape(arguments) {
        let ([source], []) = arguments.bind(&["pattern"])?;
        let Some(text) = source.cast::<Text>() else {
            let name = source.type_name();
            return raise!(TypeError, "decoding to str: need a bytes-like object, {name} found");
        };
        let mut out = StrBuilder::new();
        for code in text.units.iter() {
            if matches!(code, 9..=13) || b"()[]{}?*+-|^$\\.&~# ".contains(&(code.min(0xff) as u8)) {
                out.tail().push(b'\\');
            }
            out.push_code_point(code);
        }
        Ok(text.kind.frozen().make(out.units()))
    }
}
