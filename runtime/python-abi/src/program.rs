//! The static description of a program, which the compiler emits and `main` hands to the runtime.

use crate::classes::BuiltinClass;
use crate::objects::Native;

#[repr(C)]
pub struct Array<T> {
    pub items: *mut T,
    pub length: usize,
}

#[repr(C)]
pub struct Program<V: 'static> {
    /// Every global and every other cell named below. They are stored to with no barrier.
    pub roots: Array<Option<V>>,
    /// The first is `__main__`.
    pub modules: Array<Module<V>>,
    /// The members of builtin classes whose names the program mentions.
    pub methods: Array<&'static Native<V>>,
    /// The first class number that no [`StaticClass`] has.
    pub first_dynamic_class: usize,
    /// Whether compiled code stores the [sites](crate::state::SITES_SYMBOL) of its calls.
    pub has_sites: bool,
}

#[repr(C)]
pub struct Module<V: 'static> {
    /// The dotted name.
    pub name: V,
    /// Runs the module's statements, which also set `__name__` and its kin.
    pub body: unsafe extern "C" fn() -> Option<V>,
    /// Where the runtime keeps the module object from the start of its import, unless that fails.
    pub object: *mut Option<V>,
    pub names: Array<V>,
    /// One for each name.
    pub globals: *mut Option<V>,
}

/// Takes the function and one value for each parameter, in the order of [`Code::parameters`].
pub type Entry<V> = unsafe extern "C" fn(V, *const V) -> Option<V>;

/// A function, a class body or a module's statements.
#[repr(C)]
pub struct Code<V> {
    /// Nothing for a module.
    pub entry: Option<Entry<V>>,
    pub name: V,
    pub qualified_name: V,
    pub module_name: V,
    pub file: V,
    /// A string or `None`.
    pub doc: V,
    /// A tuple of names: positional, then keyword-only, then `*args`, then `**kwargs`.
    pub parameters: V,
    pub line: u32,
    pub positional_only: u32,
    /// Includes the positional-only ones.
    pub positional: u32,
    pub keyword_only: u32,
    pub cells: u32,
    pub has_star: bool,
    pub has_double_star: bool,
    pub kind: CodeKind,
    /// Whether it can stop inside a `try` or a `with`, and so must be closed if it is abandoned.
    pub has_cleanup: bool,
}

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CodeKind {
    Plain,
    Generator,
    Coroutine,
    AsyncGenerator,
}

impl CodeKind {
    /// The class of what a call gives, for the kinds of generator.
    pub const fn class(self) -> Option<BuiltinClass> {
        match self {
            CodeKind::Plain => None,
            CodeKind::Generator => Some(BuiltinClass::Generator),
            CodeKind::Coroutine => Some(BuiltinClass::Coroutine),
            CodeKind::AsyncGenerator => Some(BuiltinClass::AsyncGenerator),
        }
    }
}

/// What the compiler predicted about one `class` statement.
///
/// The first class that the statement makes takes the number `id` and the slots, if its builtin
/// base is `base` and every assumption holds. Compiled code that finds `id` in a
/// header relies on all of them, with no other test. So when a change to a class or a base breaks
/// one, the runtime clears `object` and renumbers the class and its instances. It renumbers one
/// instance, keeping its class, when that gains an attribute that hides an assumed one or when
/// its attributes leave their slots.
#[repr(C)]
pub struct StaticClass<V: 'static> {
    pub id: usize,
    /// `object`, or the builtin base of which instances hold a [payload](crate::objects::Wrapper).
    pub base: usize,
    /// Holds the class while the assumptions do.
    pub object: *mut Option<V>,
    /// The attribute that each slot holds. None may be hidden by a data descriptor of the class,
    /// other than a member of `__slots__`, and each must be one that instances may have.
    pub slots: Array<V>,
    pub assumptions: Array<Assumption<V>>,
    /// The program can see the order of attributes, so compiled code may fill an empty slot only
    /// while the later ones and `extras` are empty.
    pub keeps_order: bool,
}

/// What looking `name` up along the class's method resolution order gives.
#[repr(C)]
pub struct Assumption<V: 'static> {
    pub name: V,
    /// If not 0, the search starts after the class that took this number, as for `super`.
    pub after: u32,
    pub kind: AssumptionKind,
    pub code: Option<&'static Code<V>>,
    /// Where the runtime puts the function that has `code`, each time it checks. May be null.
    pub function: *mut Option<V>,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AssumptionKind {
    /// Nothing, or what the builtin base has.
    Inherited,
    /// A function with `code`.
    Method,
    /// A `staticmethod` of one.
    StaticMethod,
    /// A `classmethod` of one.
    ClassMethod,
    /// A `property` whose getter is one.
    Getter,
    /// A `property` whose setter is one.
    Setter,
    /// The field of a named tuple. `code` takes the class, and then the fields in their order.
    Field,
    /// Always holds. `function` gets what is found, or nothing if that is a descriptor.
    Value,
    /// `name` is unused, here and below: the metaclass reads attributes as `type` does.
    PlainMetaclass,
    /// The metaclass calls the class as `type` does, and the class is not abstract.
    PlainCall,
    /// The metaclass tests instances as `type` does.
    PlainInstanceCheck,
    /// The class that took the number `after` is in the resolution order.
    Subclass,
    /// The opposite, which holds too while no class has that number.
    NotSubclass,
}
