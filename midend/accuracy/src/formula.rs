//! One formula: arithmetic on exact numbers and numbered leaves, with operands before their users.

use std::fmt;

use egg::{FromOp, Id, Language, RecExpr};

use crate::Exact;
use crate::interval::Interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Abs,
    Sqrt,
    /// `a * b + c`, rounded once.
    MultiplyAdd,
}

impl Operator {
    const ALL: [Operator; 8] = {
        use Operator::*;
        [Add, Subtract, Multiply, Divide, Negate, Abs, Sqrt, MultiplyAdd]
    };

    pub fn arity(self) -> usize {
        match self {
            Operator::Negate | Operator::Abs | Operator::Sqrt => 1,
            Operator::MultiplyAdd => 3,
            _ => 2,
        }
    }

    /// The usual spelling, which is that of a function for all but the first five.
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "-", "abs", "sqrt", "fma"][self as usize]
    }

    /// Roughly how long it takes, with an addition as 1.
    pub(crate) fn cost(self) -> u32 {
        if matches!(self, Operator::Divide | Operator::Sqrt) { 4 } else { 1 }
    }

    pub(crate) fn at(self, [a, b, c]: [f64; 3]) -> f64 {
        match self {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
            Operator::Negate => -a,
            Operator::Abs => a.abs(),
            Operator::Sqrt => a.max(0.0).sqrt(),
            Operator::MultiplyAdd => a * b + c,
        }
    }

    /// `are_same` says that the first two operands are one value.
    pub(crate) fn over(self, [a, b, c]: [Interval; 3], are_same: bool) -> Interval {
        let product = || if are_same { a.square() } else { a * b };
        match self {
            Operator::Add => a + b,
            Operator::Subtract if are_same => Interval::ZERO,
            Operator::Subtract => a - b,
            Operator::Multiply => product(),
            Operator::Divide => a / b,
            Operator::Negate => -a,
            Operator::Abs => a.abs(),
            Operator::Sqrt => a.sqrt(),
            Operator::MultiplyAdd => product() + c,
        }
    }
}

pub type Formula = RecExpr<Term>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    /// Operands past the arity are 0.
    Apply(Operator, [Id; 3]),
    /// The program has the nearest float.
    Number(Exact),
    Leaf(usize),
}

impl Term {
    pub fn apply(operator: Operator, operands: &[Id]) -> Term {
        Term::Apply(
            operator,
            std::array::from_fn(|at| operands.get(at).copied().unwrap_or_default()),
        )
    }

    /// What `get` gives for each operand. The last stands in for those past the arity.
    pub fn operands<T>(&self, mut get: impl FnMut(Id) -> T) -> [T; 3] {
        let children = self.children();
        std::array::from_fn(|place| get(children[place.min(children.len() - 1)]))
    }
}

pub fn cost(formula: &Formula) -> u32 {
    let cost = |term: &Term| if let Term::Apply(operator, _) = term { operator.cost() } else { 0 };
    formula.iter().map(cost).sum()
}

impl Language for Term {
    type Discriminant = Option<Operator>;

    fn discriminant(&self) -> Option<Operator> {
        if let Term::Apply(operator, _) = self { Some(*operator) } else { None }
    }

    fn matches(&self, other: &Term) -> bool {
        match self {
            Term::Apply(operator, _) => other.discriminant() == Some(*operator),
            _ => self == other,
        }
    }

    fn children(&self) -> &[Id] {
        if let Term::Apply(operator, operands) = self { &operands[..operator.arity()] } else { &[] }
    }

    fn children_mut(&mut self) -> &mut [Id] {
        if let Term::Apply(operator, all) = self { &mut all[..operator.arity()] } else { &mut [] }
    }
}

/// For the patterns of the search.
impl FromOp for Term {
    type Error = fmt::Error;

    fn from_op(word: &str, operands: Vec<Id>) -> Result<Term, fmt::Error> {
        let is_it = |it: &Operator| it.symbol() == word && it.arity() == operands.len();
        match Operator::ALL.into_iter().find(is_it) {
            Some(operator) => Ok(Term::apply(operator, &operands)),
            None => Exact::parse(word).map(Term::Number).ok_or(fmt::Error),
        }
    }
}
