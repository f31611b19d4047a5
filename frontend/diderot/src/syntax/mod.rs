//! The syntax tree, which is the same for both versions of the language.

mod declarations;
mod expressions;
mod lex;
mod parser;

use davit_frontend::Span;
pub use declarations::parse;
use rustc_hash::FxHashSet;

pub struct Program<'a> {
    pub globals: Vec<Global<'a>>,
    pub initialize: Option<Statement<'a>>,
    pub strand: Strand<'a>,
    pub start: Option<Statement<'a>>,
    pub update: Option<Statement<'a>>,
    pub creation: Creation<'a>,
    /// Every name that some statement assigns to. A variable of any other name never changes.
    pub assigned: FxHashSet<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

pub enum Global<'a> {
    Constant(Declaration<'a>),
    Input(Declaration<'a>, String),
    Variable(Declaration<'a>),
    /// A field given by a formula in the named position.
    Field(Declaration<'a>, Name<'a>),
    Function(Function<'a>),
}

pub struct Declaration<'a> {
    pub ty: Type<'a>,
    pub name: Name<'a>,
    pub value: Option<Expression<'a>>,
}

pub struct Function<'a> {
    /// It has a value if the body is an expression.
    pub heading: Declaration<'a>,
    pub parameters: Vec<Declaration<'a>>,
    pub body: Option<Statement<'a>>,
}

pub struct Strand<'a> {
    pub name: Name<'a>,
    pub parameters: Vec<Declaration<'a>>,
    /// Each with whether it is an output.
    pub state: Vec<(Declaration<'a>, bool)>,
    pub initialize: Option<Statement<'a>>,
    pub start: Option<Statement<'a>>,
    pub update: Option<Statement<'a>>,
    pub stabilize: Option<Statement<'a>>,
}

pub struct Creation<'a> {
    pub is_grid: bool,
    pub strand: Name<'a>,
    pub arguments: Vec<Expression<'a>>,
    pub iterators: Vec<Iteration<'a>>,
    /// The first place where an iterator's range mentions an earlier iterator.
    pub dependence: Option<Span>,
}

pub struct Iteration<'a> {
    pub name: Name<'a>,
    pub over: Expression<'a>,
}

pub struct Type<'a> {
    pub kind: TypeKind<'a>,
    pub span: Span,
}

pub enum TypeKind<'a> {
    /// A keyword such as `vec3`, or the strand's name.
    Named(&'a str),
    Tensor(Vec<Expression<'a>>),
    Sequence(Box<Type<'a>>, Option<Expression<'a>>),
    Image(Expression<'a>, Vec<Expression<'a>>),
    Field(Option<u32>, Expression<'a>, Vec<Expression<'a>>),
    Kernel(u32),
}

pub struct Statement<'a> {
    pub kind: Box<StatementKind<'a>>,
    pub span: Span,
}

pub enum StatementKind<'a> {
    Block(Vec<Statement<'a>>),
    Declare(Declaration<'a>),
    /// The operator of `+=` and its like is written without the `=`.
    Assign(Name<'a>, Option<&'static str>, Expression<'a>),
    If(Expression<'a>, Statement<'a>, Option<Statement<'a>>),
    Foreach(Type<'a>, Iteration<'a>, Statement<'a>),
    Print(Vec<Expression<'a>>),
    New(Name<'a>, Vec<Expression<'a>>),
    Return(Expression<'a>),
    Continue,
    Stabilize,
    Die,
}

pub struct Expression<'a> {
    pub kind: Box<ExpressionKind<'a>>,
    pub span: Span,
}

pub enum ExpressionKind<'a> {
    Name(&'a str),
    Bool(bool),
    Int(i64),
    Real(f64),
    Text(String),
    /// A kernel with another continuity, as in `tent#1`.
    Kernel(&'a str, u32),
    /// The operator of a norm is `|`.
    Unary(&'static str, Expression<'a>),
    Binary(&'static str, Expression<'a>, Expression<'a>),
    Conditional {
        condition: Expression<'a>,
        then: Expression<'a>,
        otherwise: Expression<'a>,
    },
    Call(Expression<'a>, Vec<Expression<'a>>),
    /// An index that is `None` keeps its axis.
    Index(Expression<'a>, Vec<Option<Expression<'a>>>),
    Member(Expression<'a>, Name<'a>),
    Tensor(Vec<Expression<'a>>),
    Sequence(Vec<Expression<'a>>),
    Comprehension(Expression<'a>, Iteration<'a>),
    Identity(Expression<'a>),
    /// A tensor of zeros or of NaNs.
    Filled(f64, Vec<Expression<'a>>),
    LoadImage(Expression<'a>),
    LoadSequence(Expression<'a>),
}
