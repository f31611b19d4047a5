//! Python's operations. Each gives one value; those with nothing to say give `None`.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::operators::{Binary, Comparison, Conversion, Unary};
use davit_python_abi::routines::{Kind, Routine};

use super::{
    ClassId, CodeId, ConstId, Constant, ExportId, ForeignId, GlobalId, ModuleId, Name, Native,
    Program,
};

/// Operands are listed in parentheses, and `?` marks one that may be nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Constant(ConstId),
    BuiltinClass(BuiltinClass),
    /// `...` or `NotImplemented`, by its class.
    Singleton(BuiltinClass),
    /// The bits of the imaginary part.
    Imaginary(u64),
    /// The value of a native module's variable.
    NativeValue(Native),

    /// (value?) Gives the value, or raises the error for an unbound name.
    CheckBound(Binding, Name),
    /// May give nothing.
    LoadGlobal(GlobalId),
    /// (value?)
    StoreGlobal(GlobalId),
    /// (value?)
    NewCell,
    /// (cell) May give nothing.
    LoadCell,
    /// (cell, value?)
    StoreCell,
    /// (function) One of the cells that the function was made with.
    ClosureCell(u32),
    /// (tuple of defaults?, dictionary of keyword-only defaults?, cells...)
    MakeFunction(CodeId),

    /// (function for the body, name, tuple of bases, dictionary of keywords?)
    BuildClass(ClassId),
    /// (namespace, value)
    StoreClassName(ClassId, Name),
    /// (namespace) Gives what [`IsAbsent`](Self::IsAbsent) tests.
    FindClassName(ClassId, Name),
    ImportModule(ModuleId),
    /// (module)
    ImportFrom(Name),

    /// (object)
    GetAttribute(Name),
    /// (object, value)
    SetAttribute(Name),
    /// (object, value) As `object.__setattr__` does, whatever the object's class has instead.
    SetOwnAttribute(Name),
    /// (callee, arguments...) The constant is a tuple that names the last arguments.
    Call(Option<ConstId>),
    /// (receiver) Only one [`CallMethod`](Self::CallMethod) may use the result, and it may not pass
    /// through a block parameter.
    LoadMethod(Name),
    /// (class, receiver) The same, for `super(class, receiver)`.
    LoadSuperMethod(Name),
    /// (method, receiver, arguments...)
    CallMethod(Option<ConstId>),

    /// (left, right)
    Binary(Binary),
    /// (left, right)
    InPlace(Binary),
    /// (operand)
    Unary(Unary),
    /// (left, right) May give any object, so a branch needs [`Truth`](Self::Truth) of it.
    Compare(Comparison),
    /// (left?, right?)
    Is,
    /// (value) Gives `True` or `False`.
    Truth,
    /// (`True` or `False`)
    Not,
    /// (value, what `isinstance` said of it) Gives the value, where the answer was this one.
    Narrow(bool),
    /// (value, specification?)
    FormatValue(Conversion),

    /// (what `Routine::LoopSource` gave, an `int` that counts from 0) Gives what
    /// [`IsAbsent`](Self::IsAbsent) tests.
    LoopNext,
    /// (item or its absence) Only this and [`Present`](Self::Present) may use such an operand.
    IsAbsent,
    /// (item) The item, where it is known to be neither absent nor nothing.
    Present,
    /// (iterable) A tuple of `count` items, in which the one at `star` lists the surplus.
    Unpack {
        count: u32,
        star: Option<u32>,
    },
    /// (exactly a tuple, which is long enough)
    TupleItem(u32),

    /// (value) Gives what was sent.
    Yield,
    /// (iterator) `yield from` or `await`. Gives what the iterator returned.
    Delegate,
    /// Whether the instruction before it raised. It is the last in its block, which branches on it
    /// to the handler. The handler starts with `Routine::Catch`.
    Raised,

    /// (arguments...) Converts them, and calls a function of another language.
    Foreign(ForeignId),
    /// (function) Makes it what C calls, and gives it.
    Export(ExportId),

    /// A routine whose parameters are all `Value` or `Maybe`, or are just `items` and `count`, for
    /// which the operands are the items.
    Routine(Routine),
}

/// Where a name lives, which decides the error when it is unbound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    Local,
    Free,
    Global,
}

impl Operation {
    pub fn may_raise(self) -> bool {
        use Operation::*;
        match self {
            Constant(_) | BuiltinClass(_) | Singleton(_) | Imaginary(_) | LoadGlobal(_)
            | StoreGlobal(_) | NewCell | LoadCell | StoreCell | ClosureCell(_)
            | MakeFunction(_) | Is | Not | Narrow(_) | IsAbsent | Present | TupleItem(_)
            | Raised | Export(_) => false,
            Routine(routine) => routine.declaration().result == Kind::Outcome,
            _ => true,
        }
    }

    /// The constant or name that it holds.
    pub fn constant(self) -> Option<ConstId> {
        use Operation::*;
        match self {
            Call(names) | CallMethod(names) => names,
            Constant(name)
            | CheckBound(_, name)
            | StoreClassName(_, name)
            | FindClassName(_, name)
            | ImportFrom(name)
            | GetAttribute(name)
            | SetAttribute(name)
            | SetOwnAttribute(name)
            | LoadMethod(name)
            | LoadSuperMethod(name) => Some(name),
            _ => None,
        }
    }

    /// How dumps show it.
    pub fn describe(self, program: &Program) -> String {
        use Operation::*;
        let debug = format!("{self:?}");
        let detail = match self {
            Constant(id) | Call(Some(id)) | CallMethod(Some(id)) => describe_constant(program, id),
            LoadGlobal(global) | StoreGlobal(global) => program.text(program.globals[global].name),
            MakeFunction(code) => program.symbol(code),
            BuildClass(class) => program.symbol(program.classes[class].body),
            ImportModule(module) => program.text(program.modules[module].name),
            NativeValue(native) => native.member.name.to_owned(),
            Export(export) => program.exports[export].name.clone(),
            Routine(routine) => return format!("{routine:?}"),
            _ => match self.constant() {
                Some(name) => program.text(name),
                None => return debug,
            },
        };
        format!("{}({detail})", debug.split('(').next().unwrap_or_default())
    }
}

pub fn describe_constant(program: &Program, id: ConstId) -> String {
    match program.constant(id) {
        Constant::Int(value) => value.to_string(),
        Constant::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
        Constant::Str(_) => format!("'{}'", program.text(id).escape_debug()),
        Constant::Native(native) => native.member.name.to_owned(),
        Constant::Tuple(items) => {
            let items: Vec<_> =
                items.iter().map(|&item| describe_constant(program, item)).collect();
            format!("({})", items.join(", "))
        }
        Constant::None => "None".to_owned(),
        Constant::Bool(value) => if *value { "True" } else { "False" }.to_owned(),
        Constant::Bytes(bytes) => format!("b'{}'", bytes.escape_ascii()),
    }
}
