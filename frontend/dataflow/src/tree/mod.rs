//! The symbol tree, which Heptagon and Lustre share. It keeps what the source says, such as the
//! digits of each literal, and drops what only one grammar needs.

mod dump;
mod operators;

use compact_str::CompactString;
use davit_frontend::Span;
pub use dump::dump;
pub use operators::{Domain, Fixity, Operator, precedence};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: CompactString,
    pub span: Span,
}

/// A name, which in Heptagon may follow its module's: `Mathlib.sin`.
#[derive(Clone, Debug)]
pub struct Path {
    pub module: Option<Box<Name>>,
    pub name: Name,
}

impl Path {
    pub fn span(&self) -> Span {
        self.module.as_ref().map_or(self.name.span, |module| module.span.to(self.name.span))
    }
}

impl From<Name> for Path {
    fn from(name: Name) -> Path {
        Path { module: None, name }
    }
}

#[derive(Debug, Default)]
pub struct File {
    pub imports: Vec<Import>,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Import {
    pub kind: ImportKind,
    pub name: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    /// `open Abc`, or `#open "abc"`.
    Open,
    /// `#open <abc>`, which does not look beside the file.
    OpenLibrary,
    /// `Abc.name`
    Mention,
    /// `include "abc.lus"`
    Include,
}

#[derive(Debug)]
pub enum Item {
    Type(Name, TypeDefinition),
    Constant(Name, Option<Type>, Expression),
    Node(Box<Node>),
}

#[derive(Debug)]
pub enum TypeDefinition {
    Abstract,
    Alias(Type),
    Enumeration(Vec<Name>),
    Record(Vec<(Name, Type)>),
}

/// `base^size^size`, with the innermost size first.
#[derive(Clone, Debug)]
pub struct Type {
    pub base: Path,
    pub sizes: Vec<Expression>,
}

#[derive(Debug)]
pub struct Node {
    pub name: Name,
    /// Declared `fun` or `function`, so it may hold no state.
    pub is_function: bool,
    pub is_unsafe: bool,
    /// Heptagon's static parameters. Lustre's are among the inputs.
    pub parameters: Vec<Variable>,
    pub constraints: Vec<Expression>,
    pub inputs: Vec<Variable>,
    pub outputs: Vec<Variable>,
    /// The number of a Lustre `const` input, with a node that it is passed to.
    pub passed_constants: Vec<(usize, CompactString)>,
    pub contract: Option<Contract>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Block(Block),
    /// Written in C, with the language's interface.
    External,
    /// `prototype C`: a plain C function.
    Prototype,
}

#[derive(Debug)]
pub struct Contract {
    pub block: Block,
    /// What it assumes and enforces.
    pub conditions: Vec<Expression>,
    pub controllables: Vec<Variable>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    /// A Lustre local may leave its type to be inferred.
    pub ty: Option<Type>,
    pub clock: Option<Box<Clock>>,
    pub role: Role,
}

impl Variable {
    /// The variables of `a, b : ty`.
    pub fn each(
        names: Vec<Name>,
        ty: Option<Type>,
        clock: Option<Box<Clock>>,
        role: Role,
    ) -> Vec<Variable> {
        let variable =
            |name| Variable { name, ty: ty.clone(), clock: clock.clone(), role: role.clone() };
        names.into_iter().map(variable).collect()
    }
}

#[derive(Clone, Debug)]
pub enum Role {
    Stream,
    /// Declared `last`, with its value before the first instant.
    Last(Option<Box<Expression>>),
    /// Known when compiling, from each call.
    Parameter,
    Constant(Box<Expression>),
}

#[derive(Clone, Debug)]
pub struct Clock {
    /// Whether it starts from `.`, and not from whichever clock its first selector has.
    pub from_base: bool,
    pub samplings: Vec<Sampling>,
    pub span: Span,
}

/// The instants at which `selector` is the constructor `case`.
#[derive(Clone, Debug)]
pub struct Sampling {
    pub case: Name,
    pub selector: Expression,
}

#[derive(Debug, Default)]
pub struct Block {
    pub locals: Vec<Variable>,
    pub statements: Vec<Statement>,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// All of an equation, and the first word of a control block.
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Equation(Vec<Name>, Expression),
    Assert(Expression),
    Automaton(Vec<State>),
    Switch(Expression, Vec<(Name, Block)>),
    /// Its last block is the default.
    Present(Vec<(Expression, Block)>, Block),
    Reset(Block, Expression),
    Block(Block),
    /// `/salsa/ranges/x/: (low, high)`, with each bound's sign and digits.
    Range(Name, Box<[Name; 2]>),
    /// Any other annotation.
    Annotation(Name, Expression),
}

#[derive(Debug)]
pub struct State {
    pub name: Name,
    pub unless: Vec<Transition>,
    pub body: Block,
    pub until: Vec<Transition>,
}

#[derive(Debug)]
pub struct Transition {
    pub guard: Expression,
    pub restarts: bool,
    pub target: Name,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

type Operand = Box<Expression>;

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Bool(bool),
    Int(i32),
    /// The exact decimal.
    Float(CompactString),
    String(String),
    /// A variable, a constant or a constructor.
    Name(Path),
    Last(Name),
    Tuple(Vec<Expression>),
    Unary(&'static Operator, Operand),
    /// Binary operators applied from the left, so that a long sum is not a deep tree.
    Chain(Operand, Vec<(&'static Operator, Expression)>),
    If(Box<[Expression; 3]>),
    Call(Box<Call>),

    Pre(Operand),
    Arrow(Operand, Operand),
    Fby(Operand, Operand),
    When(Operand, Box<Sampling>),
    Merge(Operand, Vec<(Name, Expression)>),
    /// The selector, then what it splits.
    Split(Operand, Operand),
    OnClock(Operand, Box<Clock>),

    /// Its type, if that is written, and its fields.
    Record(Option<Box<Path>>, Vec<(Path, Expression)>),
    Field(Operand, Name),
    WithField(Operand, Name, Operand),
    Array(Vec<Expression>),
    Repeat(Operand, Operand),
    Concatenate(Operand, Operand),
    /// The array, its first index and its last.
    Slice(Box<[Expression; 3]>),
    Index(Operand, Operand),
    IndexClamped(Operand, Operand),
    /// The array, the indices and the default.
    IndexOr(Operand, Vec<Expression>, Operand),
    /// The array, the indices and the new element.
    WithElement(Operand, Vec<Expression>, Operand),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Path,
    pub parameters: Vec<Expression>,
    pub arguments: Vec<Expression>,
    /// Lustre's `every`.
    pub reset: Option<Expression>,
    pub inlined: bool,
    pub iterator: Option<Iteration>,
}

impl Call {
    pub fn new(callee: Path, arguments: Vec<Expression>) -> Call {
        Call { callee, parameters: vec![], arguments, reset: None, inlined: false, iterator: None }
    }
}

#[derive(Clone, Debug)]
pub struct Iteration {
    pub kind: &'static IteratorKind,
    /// The innermost first.
    pub sizes: Vec<Expression>,
    /// The arguments that every instance takes unchanged.
    pub shared: Vec<Expression>,
}

#[derive(Debug)]
pub struct IteratorKind {
    pub name: &'static str,
    pub maps: bool,
    pub accumulates: bool,
    pub indexed: bool,
}

pub static ITERATORS: [IteratorKind; 5] = [
    IteratorKind { name: "map", maps: true, accumulates: false, indexed: false },
    IteratorKind { name: "mapi", maps: true, accumulates: false, indexed: true },
    IteratorKind { name: "fold", maps: false, accumulates: true, indexed: false },
    IteratorKind { name: "foldi", maps: false, accumulates: true, indexed: true },
    IteratorKind { name: "mapfold", maps: true, accumulates: true, indexed: false },
];
