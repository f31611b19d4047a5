//! What inference tells the lowering about one instruction: which cases to expect of its subject
//! (the callee, receiver, container or left operand), and what to do in each.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::program::AssumptionKind;

use super::{ContextId, Type};
use crate::hir::{ClassId, CodeId, GlobalId, ModuleId, Name, Native, Operation};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub cases: Vec<Case>,
    /// The generic operation is expected to be needed, so needing it is no reason to leave.
    pub open: bool,
    /// What the generic operation is expected to call.
    pub indirect: Vec<ContextId>,
    /// The method is a plain attribute: it is loaded as one, and called with no receiver.
    pub is_attribute: bool,
    /// The left operand is a number, and the right one is the subject.
    pub is_reflected: bool,
    /// The callee is a bound method. Its function is the subject, and this its first argument.
    pub receiver: Option<Type>,
    /// `*arguments` is expected to be a tuple of these, and the cases are those of a plain call.
    pub spread: Option<Vec<Type>>,
    /// What the list that is stored to is expected to hold.
    pub items: Type,
    /// The class that `super` is expected to be given.
    pub after: Option<ClassId>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub test: Test,
    pub action: Action,
    pub assumptions: Vec<Assumption>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// The subject is exactly of this class.
    Builtin(BuiltinClass),
    Instance(ClassId),
    /// The subject is a function with this code.
    Function(CodeId),
    /// The subject is this very object.
    Class(ClassId),
    BuiltinType(BuiltinClass),
    Module(ModuleId),
    Native(Native),
}

#[derive(Clone, Debug)]
pub enum Action {
    /// What the operation does for the builtin class, or by default.
    Builtin,
    /// The same, for the payload of an instance of a subclass.
    Payload(BuiltinClass),
    /// With the class's attribute that shows while the slot is empty.
    Slot(ClassId, Name, Option<Assumption>),
    Global(GlobalId),
    /// Gives what the assumption finds.
    Assumed(Assumption),
    Invoke(Invocation),
    /// Invokes an operator's method, if the right operand is builtin or of one of these classes,
    /// and so has no claim to go first.
    Operator(Invocation, Vec<ClassId>),
    /// Binds the method that the assumption finds to the subject.
    Bind(Assumption),
    /// Reads this item of a named tuple.
    Field(usize),
    /// Makes an instance of a subclass of `tuple`, which holds operand 1.
    Wrap(ClassId),
    /// Makes an instance, and invokes `__init__` if there is one.
    Construct(ClassId, Option<Invocation>),
    Native(Native),
    /// `isinstance` or a class pattern, with tests for the classes asked about.
    IsInstance {
        classes: Vec<Test>,
        in_tuple: bool,
        answers: Vec<Answer>,
    },
    /// A builtin such as `len`, which is this operation on its one argument.
    OnArgument(Operation, Box<Plan>),
    /// `==` or `!=` is decided by identity, if the right operand is no object or of these classes.
    Identity(Vec<ClassId>),
}

/// Whether a likely subject is an instance.
#[derive(Clone, Debug)]
pub struct Answer {
    pub subject: Test,
    pub is_instance: bool,
    /// The slots that a class pattern then reads.
    pub slots: Vec<Name>,
}

/// A direct call.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub context: ContextId,
    /// How the function is found, unless it is the subject.
    pub method: Option<Assumption>,
    /// One for each parameter.
    pub arguments: Vec<Source>,
}

#[derive(Clone, Debug)]
pub enum Source {
    /// An operand of the instruction.
    Operand(usize),
    /// The instance being made.
    Fresh,
    /// One of so many defaults.
    Default {
        index: usize,
        count: usize,
    },
    KeywordDefault(Name),
    /// The dictionary for `**kwargs`.
    Keywords(Vec<(Name, Source)>),
    /// The tuple for `*args`.
    Surplus(Vec<Source>),
}

/// A fact that the runtime keeps true of whatever has the class's number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assumption {
    pub class: ClassId,
    pub name: String,
    pub after: Option<ClassId>,
    pub kind: AssumptionKind,
    pub code: Option<CodeId>,
}

impl Assumption {
    pub fn new(class: ClassId, name: &str, kind: AssumptionKind) -> Self {
        Assumption { class, name: name.to_owned(), after: None, kind, code: None }
    }

    pub fn inherited(class: ClassId, name: &str) -> Self {
        Assumption::new(class, name, AssumptionKind::Inherited)
    }
}

impl Plan {
    /// More cases than this cost more in code than they gain.
    const MAX_CASES: usize = 32;

    pub fn add(&mut self, test: Test, action: Action) {
        self.add_assuming(test, action, Vec::new());
    }

    pub fn add_assuming(&mut self, test: Test, action: Action, assumptions: Vec<Assumption>) {
        if self.cases.iter().any(|case| case.test == test) {
            return;
        }
        if self.cases.len() < Self::MAX_CASES {
            self.cases.push(Case { test, action, assumptions });
        } else {
            self.open = true;
            self.indirect.extend(action.invocation().map(|invocation| invocation.context));
        }
    }

    /// Adds to what the case for instances of the class relies on.
    pub fn assume_for(&mut self, class: ClassId, assumption: Assumption) {
        if let Some(case) = self.cases.iter_mut().find(|case| case.test == Test::Instance(class)) {
            case.assumptions.push(assumption);
        }
    }

    /// Every context that the instruction is expected to call.
    pub fn callees(&self) -> impl Iterator<Item = ContextId> {
        let direct = self.cases.iter().filter_map(|case| case.action.invocation());
        direct.map(|invocation| invocation.context).chain(self.indirect.iter().copied())
    }
}

impl Action {
    pub fn invocation(&self) -> Option<&Invocation> {
        match self {
            Action::Invoke(invocation) | Action::Operator(invocation, _) => Some(invocation),
            Action::Construct(_, invocation) => invocation.as_ref(),
            _ => None,
        }
    }
}
