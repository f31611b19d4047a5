//! The simplified program. Each statement applies one operation to variables and constants.
//! Functions have been inlined, and of fields only probes of convolutions remain.

use std::rc::Rc;

use davit_diderot_abi::{Border, StrandSet};
use davit_frontend::Span;
use davit_midend::ir::{InlinedCalls, InlinedId};
use index_vec::{IndexVec, define_index_type};

use crate::kernel::Kernel;
use crate::tensor::{Arithmetic, TensorOp};
use crate::types::{Precision, Type};

define_index_type! { pub struct Var = u32; }

pub type Body = Vec<Statement>;

pub struct Program {
    pub precision: Precision,
    pub variables: IndexVec<Var, Variable>,
    pub inputs: Vec<Input>,
    /// Sets up the globals.
    pub initialize: Body,
    /// Then gives the extents of the creation clause, or creates the strands one by one.
    pub launch: Body,
    pub creation: Creation,
    pub strand: Strand,
    pub start: Body,
    pub update: Body,
    /// The calls of functions and methods that statements are inside.
    pub inlined: InlinedCalls,
}

pub struct Variable {
    /// Empty for a temporary.
    pub name: Rc<str>,
    pub ty: Type,
    pub home: Home,
    /// Whether it may be assigned again once it has been read.
    pub is_mutable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Local,
    State,
    Global,
}

pub struct Input {
    pub variable: Var,
    pub help: String,
    pub default: Option<Preset>,
}

pub enum Preset {
    /// A constant. That of a dynamic sequence is a fixed one.
    Value(Operand),
    File(Rc<str>),
}

#[derive(Default)]
pub struct Creation {
    pub is_grid: bool,
    /// Each counter, slowest first, and the global or constant that it stays below.
    pub counters: Vec<(Var, Operand)>,
    /// Sets the strand's parameters from the counters.
    pub body: Body,
}

#[derive(Default)]
pub struct Strand {
    pub name: String,
    pub parameters: Vec<Var>,
    pub outputs: Vec<Var>,
    /// The variable `pos`, if there are queries.
    pub position: Option<Var>,
    /// Whether a few at a time go through each step together, though they are independent.
    pub takes_turns: bool,
    pub initialize: Body,
    pub start: Body,
    pub update: Body,
    pub stabilize: Body,
}

#[derive(Clone)]
pub struct Statement {
    pub action: Action,
    pub span: Span,
    pub inlined: Option<InlinedId>,
}

#[derive(Clone)]
pub enum Action {
    Assign(Var, Op, Vec<Operand>),
    If(Operand, Body, Body),
    /// Over a sequence, or over the integers from a first to a last.
    Foreach(Var, Vec<Operand>, Body),
    /// The body of a function that may return early, by `Leave` with this number.
    Block(usize, Body),
    Leave(usize),
    Exit(Exit),
    Do(Effect, Vec<Operand>),
    /// Other strands take their turns here. It stands only outermost in `update`.
    Pause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Continue,
    Stabilize,
    Die,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Print,
    New,
    StabilizeAll,
    KillAll,
    AddExtent,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    Select,
    Not,
    Compare(Comparison),
    /// Integers wrap, and division truncates.
    Int(Arithmetic),
    Remainder,
    ToReal,
    Tensor(TensorOp),
    Eigenvalues,
    Eigenvectors,
    /// Makes a fixed sequence.
    Items,
    /// Indexes the first axis of a sequence or a tensor.
    Item,
    Length,
    /// Takes a dynamic sequence and any sequence.
    Join,
    LoadSequence(Rc<str>),
    LoadImage(Rc<str>),
    ImageSize(usize),
    /// Takes an image, and the value of a constant border.
    View(Border, Kernel),
    /// These take a view and a position.
    Inside(Convolution),
    Probe(Convolution),
    /// Takes a centre and a radius.
    Sphere,
    Strands(StrandSet),
    Count(StrandSet),
    /// A state variable of another strand.
    Member(Var),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Convolution {
    pub kernel: Kernel,
    pub border: Border,
    pub dimension: usize,
    /// How many times it is differentiated.
    pub order: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    LessEqual,
    Equal,
    NotEqual,
    GreaterEqual,
    Greater,
}

pub const COMPARISONS: [(&str, Comparison); 6] = [
    ("<", Comparison::Less),
    ("<=", Comparison::LessEqual),
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    (">=", Comparison::GreaterEqual),
    (">", Comparison::Greater),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    pub ty: Type,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Variable(Var),
    /// Also a truth, or with 0 an image that has no value.
    Int(i64),
    Text(Rc<str>),
    /// The bits of a tensor's components.
    Reals(Rc<[u64]>),
    /// The constants of a fixed sequence, or none for an empty dynamic one.
    Items(Rc<[Operand]>),
}

impl Variable {
    pub fn is_temporary(&self) -> bool {
        self.name.is_empty() && !self.is_mutable && self.home == Home::Local
    }
}

impl Operand {
    pub fn int(number: i64) -> Operand {
        Operand { ty: Type::Int, source: Source::Int(number) }
    }

    pub fn bool(truth: bool) -> Operand {
        Operand { ty: Type::Bool, source: Source::Int(truth.into()) }
    }

    pub fn real(number: f64) -> Operand {
        Operand::tensor(&[], |_| number)
    }

    pub fn tensor(shape: &[usize], component: impl Fn(usize) -> f64) -> Operand {
        let bits = (0..shape.iter().product()).map(|index| component(index).to_bits());
        Operand { ty: Type::Tensor(shape.to_vec()), source: Source::Reals(bits.collect()) }
    }

    pub fn zero(ty: &Type) -> Operand {
        let source = match ty {
            Type::Tensor(shape) => return Operand::tensor(shape, |_| 0.0),
            Type::Sequence(element, length) => {
                Source::Items(vec![Operand::zero(element); length.unwrap_or(0)].into())
            }
            Type::String => Source::Text("".into()),
            _ => Source::Int(0),
        };
        Operand { ty: ty.clone(), source }
    }

    pub fn variable(&self) -> Option<Var> {
        if let Source::Variable(variable) = self.source { Some(variable) } else { None }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Source::Int(number) = self.source { Some(number) } else { None }
    }

    pub fn as_reals(&self) -> Option<Vec<f64>> {
        let Source::Reals(bits) = &self.source else { return None };
        Some(bits.iter().copied().map(f64::from_bits).collect())
    }
}

impl Action {
    pub fn target(&self) -> Option<Var> {
        if let Action::Assign(target, ..) = self { Some(*target) } else { None }
    }

    pub fn operands(&self) -> &[Operand] {
        match self {
            Action::Assign(_, _, operands)
            | Action::Foreach(_, operands, _)
            | Action::Do(_, operands) => operands,
            Action::If(condition, ..) => std::slice::from_ref(condition),
            _ => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Operand] {
        match self {
            Action::Assign(_, _, operands)
            | Action::Foreach(_, operands, _)
            | Action::Do(_, operands) => operands,
            Action::If(condition, ..) => std::slice::from_mut(condition),
            _ => &mut [],
        }
    }

    pub fn bodies_mut(&mut self) -> Vec<&mut Body> {
        match self {
            Action::If(_, then, otherwise) => vec![then, otherwise],
            Action::Foreach(_, _, body) | Action::Block(_, body) => vec![body],
            _ => Vec::new(),
        }
    }
}

/// Every action in the bodies, however deep.
pub fn actions<'a>(bodies: &[&'a Body]) -> Vec<&'a Action> {
    actions_of(bodies.iter().copied().flatten())
}

pub fn actions_of<'a>(statements: impl IntoIterator<Item = &'a Statement>) -> Vec<&'a Action> {
    let mut found = Vec::from_iter(statements.into_iter().map(|statement| &statement.action));
    let mut next = 0;
    while let Some(&action) = found.get(next) {
        let inner: &[&Body] = match action {
            Action::If(_, then, otherwise) => &[then, otherwise],
            Action::Foreach(_, _, body) | Action::Block(_, body) => &[body],
            _ => &[],
        };
        found.extend(inner.iter().copied().flatten().map(|statement| &statement.action));
        next += 1;
    }
    found
}

/// The target of each assignment in the bodies.
pub fn targets<'a>(bodies: &[&'a Body]) -> impl Iterator<Item = Var> + use<'a> {
    actions(bodies).into_iter().filter_map(Action::target)
}

pub fn has_effect(bodies: &[&Body], wanted: Effect) -> bool {
    actions(bodies)
        .iter()
        .any(|action| matches!(action, Action::Do(effect, _) if *effect == wanted))
}

impl Strand {
    pub fn methods(&self) -> [&Body; 3] {
        [&self.start, &self.update, &self.stabilize]
    }
}

impl Program {
    /// Whether each strand can run to its end before the next begins.
    pub fn is_independent(&self) -> bool {
        self.strand.position.is_none()
            && self.start.is_empty()
            && self.update.is_empty()
            && !has_effect(&self.strand.methods(), Effect::New)
            && !has_effect(&[&self.launch], Effect::New)
    }
}
