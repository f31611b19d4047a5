//! What a value is predicted to be: a set of atoms.

use davit_midend::ir::Value;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::value::SMALL_INTS;
use smallvec::{SmallVec, smallvec};

use super::ContextId;
use crate::hir::{ClassId, CodeId, ConstId, ModuleId, Name, Program};

/// A larger set gains only `Unknown`, which bounds the work.
const MAX_ATOMS: usize = 48;

/// The empty type means that no value has been seen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Type {
    /// Sorted, without repeats.
    atoms: SmallVec<[Atom; 2]>,
    /// These two describe the value if it is an `int`.
    pub width: Width,
    pub constant: Option<i128>,
    /// The one string that it is, if it is a `str`.
    pub literal: Option<ConstId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    /// Anything; the other atoms are then only the likely ones.
    Unknown,
    Unbound,
    /// Exactly of this class, with no parts that are followed.
    Builtin(BuiltinClass),
    List(Site),
    Set(Site),
    /// Item 0 is the keys, and item 1 the values.
    Dict(Site),
    /// With a type for each of so many items.
    Tuple(Site, u8),
    /// A tuple of any length.
    Sequence(Site),
    /// Exactly of this class, which is some other collection.
    Collection(BuiltinClass, Site),
    /// Any other builtin that can be iterated.
    Iterable(Site),
    Cell(Site),
    /// Of this class, which is one of the three kinds.
    Generator(BuiltinClass, ContextId),
    Instance(ClassId),
    Class(ClassId),
    /// `Class[T]`.
    Alias(ClassId),
    BuiltinType(BuiltinClass),
    Function(CodeId),
    BoundMethod(CodeId, ClassId),
    /// The method of this name, bound to item 0.
    BoundNative(Site, BuiltinClass, Name),
    /// A builtin wrapper that passes its arguments on to this function.
    Cached(CodeId),
    StaticMethod(CodeId),
    ClassMethod(CodeId),
    /// The getter and the setter.
    Property(CodeId, Option<CodeId>),
    Module(ModuleId),
    Native(ConstId),
}

/// Where containers are made. All those from one site share the types of their items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Site {
    /// An instruction may make containers inside containers, which the number tells apart.
    Instruction(ContextId, Value, u8),
    Constant(ConstId),
    /// The payloads of a class's instances.
    Class(ClassId),
}

/// How large an integer is expected to grow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Width {
    #[default]
    Small,
    Signed,
    Unsigned,
    Big,
}

/// How specialised code holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rep {
    Word,
    /// An `i64` that is expected to need no allocation when boxed.
    Small,
    Signed,
    Unsigned,
    Float,
    Bool,
}

impl Width {
    pub fn of(value: i128) -> Width {
        match (i64::try_from(value), u64::try_from(value)) {
            (Ok(value), _) if SMALL_INTS.contains(&value) => Width::Small,
            (Ok(_), _) => Width::Signed,
            (_, Ok(_)) => Width::Unsigned,
            _ => Width::Big,
        }
    }
}

impl Atom {
    pub const NONE: Atom = Atom::Builtin(BuiltinClass::NoneType);
    pub const BOOL: Atom = Atom::Builtin(BuiltinClass::Bool);
    pub const INT: Atom = Atom::Builtin(BuiltinClass::Int);
    pub const FLOAT: Atom = Atom::Builtin(BuiltinClass::Float);
    pub const STR: Atom = Atom::Builtin(BuiltinClass::Str);
    pub const BYTES: Atom = Atom::Builtin(BuiltinClass::Bytes);
    pub const BYTE_ARRAY: Atom = Atom::Builtin(BuiltinClass::ByteArray);
    pub const COMPLEX: Atom = Atom::Builtin(BuiltinClass::Complex);
    pub const RANGE: Atom = Atom::Builtin(BuiltinClass::Range);

    /// Its exact class, for the data that builtin operations act on.
    pub fn builtin_class(self) -> Option<BuiltinClass> {
        match self {
            Atom::Builtin(class) | Atom::Collection(class, _) | Atom::Generator(class, _) => {
                Some(class)
            }
            Atom::List(_) => Some(BuiltinClass::List),
            Atom::Set(_) => Some(BuiltinClass::Set),
            Atom::Dict(_) => Some(BuiltinClass::Dict),
            Atom::Tuple(..) | Atom::Sequence(_) => Some(BuiltinClass::Tuple),
            _ => None,
        }
    }

    /// Whether all that can be done with it is followed, so that anything else must be an error.
    pub fn is_data(self) -> bool {
        use Atom::*;
        matches!(self, List(_) | Set(_) | Dict(_) | Tuple(..) | Sequence(_))
            || matches!(self, Atom::NONE | Atom::STR | Atom::BYTES | Atom::RANGE)
            || self.is_number()
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Atom::INT | Atom::BOOL)
    }

    pub fn is_number(self) -> bool {
        self.is_integer() || self == Atom::FLOAT
    }

    fn describe(self, program: &Program) -> String {
        match self {
            Atom::Instance(class) => program.text(program.codes[program.classes[class].body].name),
            Atom::Function(code) => program.symbol(code),
            _ => match self.builtin_class() {
                Some(class) => class.name().to_owned(),
                None => format!("{self:?}").split('(').next().unwrap_or_default().to_lowercase(),
            },
        }
    }
}

impl From<Atom> for Type {
    fn from(atom: Atom) -> Self {
        Type { atoms: smallvec![atom], ..Type::default() }
    }
}

impl FromIterator<Type> for Type {
    fn from_iter<Types: IntoIterator<Item = Type>>(types: Types) -> Self {
        types.into_iter().fold(Type::default(), |all, ty| all.or(&ty))
    }
}

impl Type {
    pub fn int(width: Width) -> Type {
        Type { width, ..Atom::INT.into() }
    }

    pub fn int_constant(value: i128) -> Type {
        Type { constant: Some(value), ..Type::int(Width::of(value)) }
    }

    pub fn str_literal(id: ConstId) -> Type {
        Type { literal: Some(id), ..Atom::STR.into() }
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> + Clone + '_ {
        self.atoms.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.atoms.is_empty()
    }

    pub fn has(&self, atom: Atom) -> bool {
        self.atoms.binary_search(&atom).is_ok()
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.atoms.first(), Some(Atom::Unknown))
    }

    /// Such a value stays boxed, and the fast paths take a boxed `bool` for no integer.
    pub fn is_sometimes_bool(&self) -> bool {
        self.has(Atom::BOOL) && self.only().is_none()
    }

    /// Whether it is a `float`, or an `int` that fits a word.
    pub fn is_real(&self) -> bool {
        let is_plain = |atom| atom == Atom::FLOAT || atom == Atom::INT;
        !self.is_empty() && self.atoms().all(is_plain) && self.width < Width::Big
    }

    pub fn only(&self) -> Option<Atom> {
        match self.atoms[..] {
            [atom] => Some(atom),
            _ => None,
        }
    }

    pub fn filter(&self, keep: impl Fn(Atom) -> bool) -> Type {
        let atoms: SmallVec<_> = self.atoms().filter(|&atom| keep(atom)).collect();
        let integer = if atoms.contains(&Atom::INT) { self } else { &Type::default() };
        Type {
            atoms,
            width: integer.width,
            constant: integer.constant,
            literal: self.literal.filter(|_| keep(Atom::STR)),
        }
    }

    pub fn without_constant(&self) -> Type {
        Type { constant: None, literal: None, ..self.clone() }
    }

    pub fn or(mut self, other: &Type) -> Type {
        self.join(other);
        self
    }

    /// Says whether it grew.
    pub fn join(&mut self, other: &Type) -> bool {
        let before = (self.atoms.len(), self.width, self.constant, self.literal);
        if other.has(Atom::INT) {
            let agrees = !self.has(Atom::INT) || self.constant == other.constant;
            self.constant = other.constant.filter(|_| agrees);
            self.width = self.width.max(other.width);
        }
        if other.has(Atom::STR) {
            self.literal =
                other.literal.filter(|_| !self.has(Atom::STR) || self.literal == other.literal);
        }
        for atom in other.atoms() {
            if let Err(index) = self.atoms.binary_search(&atom) {
                if self.atoms.len() < MAX_ATOMS || atom == Atom::INT {
                    self.atoms.insert(index, atom);
                } else if !self.is_unknown() {
                    self.atoms.insert(0, Atom::Unknown);
                }
            }
        }
        before != (self.atoms.len(), self.width, self.constant, self.literal)
    }

    pub fn rep(&self) -> Rep {
        match (self.only(), self.width) {
            (Some(Atom::FLOAT), _) => Rep::Float,
            (Some(Atom::BOOL), _) => Rep::Bool,
            (Some(Atom::INT), Width::Small) => Rep::Small,
            (Some(Atom::INT), Width::Signed) => Rep::Signed,
            (Some(Atom::INT), Width::Unsigned) => Rep::Unsigned,
            _ => Rep::Word,
        }
    }

    pub fn describe(&self, program: &Program) -> String {
        let mut names: Vec<_> = (self.atoms())
            .map(|atom| match (atom, self.width) {
                (Atom::INT, Width::Signed) => "int64".to_owned(),
                (Atom::INT, Width::Unsigned) => "uint64".to_owned(),
                (Atom::INT, Width::Big) => "bigint".to_owned(),
                _ => atom.describe(program),
            })
            .collect();
        names.dedup();
        if names.is_empty() { "unseen".to_owned() } else { names.join(" | ") }
    }
}
