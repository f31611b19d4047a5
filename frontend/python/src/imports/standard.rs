//! What of CPython's standard library and builtins davit has, and what it knows to be missing.

use davit_frontend::Diagnostic;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::natives::{self, Kind};

use crate::hir::{Constant, Native, Operation, Owner, Program};

/// The path and text of each file in `library/`.
const LIBRARY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The folder that tracebacks and diagnostics say the library is in.
pub const FOLDER: &str = "<library>";

/// The builtins that are written in Python, and the module that holds them.
pub const PYTHON_BUILTINS: [&str; 4] = ["__import__", "compile", "eval", "exec"];
pub const BUILTINS_MODULE: &str = "_builtins";

/// The names in `builtins` that are not rows of the native tables or exceptions' own names.
const OTHER_BUILTINS: &[(&str, Member)] = &[
    ("Ellipsis", Member::Singleton(BuiltinClass::Ellipsis)),
    ("NotImplemented", Member::Singleton(BuiltinClass::NotImplementedType)),
    ("EnvironmentError", Member::Class(BuiltinClass::OSError)),
    ("IOError", Member::Class(BuiltinClass::OSError)),
];

/// The other names of the functions in `operator`.
const OPERATOR_ALIASES: &str = "__abs__ __add__ __and__ __call__ __concat__ __contains__ \
    __delitem__ __eq__ __floordiv__ __ge__ __getitem__ __gt__ __iadd__ __iand__ __iconcat__ \
    __ifloordiv__ __ilshift__ __imatmul__ __imod__ __imul__ __index__ __inv__ __invert__ __ior__ \
    __ipow__ __irshift__ __isub__ __itruediv__ __ixor__ __le__ __lshift__ __lt__ __matmul__ __mod__ \
    __mul__ __ne__ __neg__ __not__ __or__ __pos__ __pow__ __rshift__ __setitem__ __sub__ \
    __truediv__ __xor__";

/// Something in a native module.
#[derive(Clone, Copy)]
pub enum Member {
    Native(Native),
    Class(BuiltinClass),
    Singleton(BuiltinClass),
}

impl Member {
    /// The operation that gives it.
    pub fn load(self, program: &mut Program) -> Operation {
        match self {
            Member::Native(it) if it.member.kind == Kind::Constant => Operation::NativeValue(it),
            Member::Native(it) => Operation::Constant(program.intern(Constant::Native(it))),
            Member::Class(class) => Operation::BuiltinClass(class),
            Member::Singleton(class) => Operation::Singleton(class),
        }
    }
}

pub fn is_native(module: &str) -> bool {
    natives::modules().any(|table| table.name == module)
}

pub fn members(module: &str) -> impl Iterator<Item = (&'static str, Member)> {
    let class = |&class: &BuiltinClass| {
        (class.name().rsplit('.').next().unwrap_or_default(), Member::Class(class))
    };
    let listed =
        natives::modules().filter(move |table| table.name == module).flat_map(move |table| {
            let owner = Owner::Module(table.name);
            let native = move |member| Member::Native(Native { owner, member });
            let natives = table.members.iter().map(move |member| (member.name, native(member)));
            natives.chain(table.classes.iter().map(class))
        });
    let is_exception = |class: &&BuiltinClass| class.is_subclass_of(BuiltinClass::BaseException);
    let exceptions = BuiltinClass::ALL.iter().filter(is_exception).map(class);
    let unlisted =
        exceptions.filter(|(name, _)| is_builtin(name)).chain(OTHER_BUILTINS.iter().copied());
    let listed: Vec<_> = listed.collect();
    let alias = |name: &'static str| {
        let found = listed.iter().find(|it| it.0.trim_end_matches('_') == name.trim_matches('_'));
        found.filter(|_| module == "operator").map(|it| (name, it.1))
    };
    let aliases: Vec<_> = OPERATOR_ALIASES.split(' ').filter_map(alias).collect();
    listed
        .into_iter()
        .chain(aliases)
        .chain((module == "builtins").then_some(unlisted).into_iter().flatten())
}

/// The path and text of a module that is written in Python.
pub fn library_source(module: &str) -> Option<(&'static str, &'static str)> {
    let base = module.replace('.', "/");
    let is_module = |path: &str| matches!(path.strip_prefix(&base), Some(".py" | "/__init__.py"));
    LIBRARY.iter().copied().find(|(path, _)| is_module(path))
}

/// Whether CPython's standard library has this top-level module.
pub fn is_module(name: &str) -> bool {
    davit_python_abi::standard::MODULES.split_ascii_whitespace().any(|known| known == name)
}

/// Whether CPython has this builtin.
pub fn is_builtin(name: &str) -> bool {
    include_str!("standard_builtins.txt").split_ascii_whitespace().any(|known| known == name)
}

/// Adds the name that `wrong` is most likely a slip for, if one is near.
pub fn suggest<'a>(
    diagnostic: Diagnostic,
    wrong: &str,
    names: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    let limit = wrong.chars().count() / 3;
    let wrong = wrong.to_lowercase();
    let distances = names.map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name));
    match distances.min().filter(|&(distance, _)| distance <= limit) {
        Some((_, name)) => diagnostic.help(format!("did you mean `{name}`?")),
        None => diagnostic,
    }
}
