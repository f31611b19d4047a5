//! Checks the types of a program and simplifies it, in one walk.
//!
//! Each expression is reduced to a [`Term`]. Data is a constant, or a variable that a new statement
//! has just set. Kernels and fields never exist at run time: they are formulas, which turn into
//! statements where they are probed. A call is the walk of the function's body.

mod builtins;
mod calculus;
mod coercion;
mod expressions;
mod fields;
mod files;
mod fold;
mod functions;
mod operators;
mod program;
mod sequences;
mod statements;
mod types;

use std::mem;

use davit_diderot_abi::Border;
use davit_frontend::{Context, Diagnostic, Span};
use davit_midend::ir::{InlinedCalls, InlinedId};
use index_vec::IndexVec;
pub use program::simplify;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::Kernel;
use crate::syntax::{self, Name};
use crate::tree::{Action, Body, Home, Op, Operand, Source, Statement, Var, Variable};
use crate::types::{Precision, Type};
use crate::{Result, error};
use calculus::{Formula, Formulas};

/// The most expressions and statements that a program may grow to.
const MAX_WORK: usize = 400_000;

/// The name of a variable that holds a value for a field.
const KEPT: &str = "kept";

#[derive(Clone, PartialEq)]
enum Term {
    Data(Operand),
    Image(Image),
    /// With its continuity.
    Kernel(Kernel, u32),
    Field(Field),
}

#[derive(Clone, PartialEq)]
struct Image {
    handle: Operand,
    border: Border,
    /// The value of a constant border.
    beyond: Option<Operand>,
}

#[derive(Clone, Copy, PartialEq)]
struct Field {
    formula: Formula,
    continuity: u32,
    dimension: usize,
}

#[derive(Clone)]
enum Binding {
    /// It cannot be assigned to, or never is.
    Fixed(Term),
    Variable(Var),
    /// An image, kernel or field that is assigned to: its place among `statics`.
    Static(usize),
}

/// The part of the program that is being walked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Globals,
    Creation,
    StrandState,
    /// `start` or `update`.
    Method,
    Stabilize,
    GlobalBlock,
}

struct Simplifier<'a, 'context> {
    syntax: &'a syntax::Program<'a>,
    context: &'a mut Context<'context>,
    precision: Precision,
    variables: IndexVec<Var, Variable>,
    formulas: Formulas,
    /// The globals, then each enclosing block.
    scopes: Vec<FxHashMap<&'a str, (Binding, Span)>>,
    statics: Vec<Term>,
    /// How many of the statics were declared outside the present loop, function or section.
    frozen: usize,
    functions: Vec<&'a syntax::Function<'a>>,
    /// The innermost call that is being inlined.
    call: Option<functions::Call>,
    section: Section,
    /// Where statements go, and the place that they are given.
    body: Body,
    span: Span,
    inside: Option<InlinedId>,
    inlined: InlinedCalls,
    /// The body has ended in a jump, so further statements are checked and dropped.
    has_left: bool,
    /// Nothing of the present code will be kept, because it cannot run or is only being checked.
    is_dead: bool,
    /// Views that were asked for after the globals, and must be made with them.
    late_views: Body,
    parameters: Vec<Var>,
    /// What other strands can read.
    state: FxHashMap<&'a str, Var>,
    position: Option<Var>,
    files: files::Expectation,
    warned: FxHashSet<Span>,
    work: usize,
}

/// Statements that are not yet part of the body.
struct Fragment {
    body: Body,
    has_left: bool,
}

impl<'a> Simplifier<'a, '_> {
    fn new_variable(&mut self, name: &str, ty: Type, home: Home, is_mutable: bool) -> Var {
        self.variables.push(Variable { name: name.into(), ty, home, is_mutable })
    }

    fn operand(&self, variable: Var) -> Operand {
        Operand { ty: self.variables[variable].ty.clone(), source: Source::Variable(variable) }
    }

    fn push(&mut self, action: Action) {
        self.work += 1;
        if !self.has_left {
            self.body.push(Statement { action, span: self.span, inlined: self.inside });
        }
    }

    fn check_size(&mut self) -> Result<()> {
        self.work += 1;
        match self.work > MAX_WORK {
            true => error(
                self.span,
                format!("the program has over {MAX_WORK} operations once functions are inlined"),
            ),
            false => Ok(()),
        }
    }

    /// The result of an operation: a constant if that can be known, or else a new temporary.
    fn compute(&mut self, op: Op, operands: Vec<Operand>, ty: Type) -> Operand {
        fold::fold(&op, &operands, &ty, self.precision).unwrap_or_else(|| {
            let target = self.new_variable("", ty, Home::Local, false);
            self.push(Action::Assign(target, op, operands));
            self.operand(target)
        })
    }

    /// A temporary that the last statement has set has no other use, so `target` takes its place.
    fn assign(&mut self, target: Var, value: Operand) {
        match self.body.last_mut().map(|statement| &mut statement.action) {
            Some(Action::Assign(last, ..))
                if value.variable() == Some(*last) && self.variables[*last].is_temporary() =>
            {
                *last = target;
            }
            _ => self.push(Action::Assign(target, Op::Copy, vec![value])),
        }
    }

    /// A variable for a value that several statements will set.
    fn accumulator(&mut self, ty: Type) -> Var {
        self.new_variable("", ty, Home::Local, true)
    }

    /// The present value of `operand`, in a form that lasts as long as a field declared here.
    fn capture(&mut self, operand: Operand) -> Operand {
        let home = match self.section {
            Section::Globals => Home::Global,
            Section::StrandState => Home::State,
            _ => Home::Local,
        };
        match operand.variable().map(|it| &mut self.variables[it]) {
            Some(it) if it.is_temporary() => (it.name, it.home) = (KEPT.into(), home),
            Some(it) if it.is_mutable || it.home < home => {
                let copy = self.new_variable(KEPT, operand.ty.clone(), home, false);
                self.assign(copy, operand);
                return self.operand(copy);
            }
            _ => {}
        }
        operand
    }

    /// Collects what `walk` emits, in a scope of its own.
    fn fragment<T>(&mut self, walk: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Fragment, T)> {
        let mut fragment = Fragment { body: Vec::new(), has_left: false };
        let result = self.extend(&mut fragment, |this| this.scoped(walk))?;
        Ok((fragment, result))
    }

    /// Adds what `walk` emits to a fragment.
    fn extend<T>(&mut self, fragment: &mut Fragment, walk: impl FnOnce(&mut Self) -> T) -> T {
        let swap = |this: &mut Self, fragment: &mut Fragment| {
            mem::swap(&mut this.body, &mut fragment.body);
            mem::swap(&mut this.has_left, &mut fragment.has_left);
        };
        swap(self, fragment);
        let result = walk(self);
        swap(self, fragment);
        result
    }

    fn splice(&mut self, mut fragment: Fragment) {
        if !self.has_left {
            self.body.append(&mut fragment.body);
            self.has_left = fragment.has_left;
        }
    }

    /// Emits a choice between two fragments, or the one that a constant picks.
    fn branch(&mut self, condition: Operand, then: Fragment, otherwise: Fragment) {
        match condition.as_int() {
            Some(truth) => self.splice(if truth != 0 { then } else { otherwise }),
            None if then.body.is_empty() && otherwise.body.is_empty() => {}
            None => {
                self.push(Action::If(condition, then.body, otherwise.body));
                self.has_left |= then.has_left && otherwise.has_left;
            }
        }
    }

    fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(FxHashMap::default());
        let result = walk(self);
        self.scopes.pop();
        result
    }

    /// Walks code that may run many times, and so cannot assign to the statics outside it.
    fn repeated<T>(&mut self, walk: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = mem::replace(&mut self.frozen, self.statics.len());
        let result = walk(self);
        self.frozen = outer;
        result
    }

    /// Gives what `walk` emits, and its errors, the place `span`.
    fn at<T>(&mut self, span: Span, walk: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = mem::replace(&mut self.span, span);
        let result = self.check_size().and_then(|()| walk(self));
        self.span = outer;
        result
    }

    fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        error(self.span, message)
    }

    fn bind(&mut self, name: Name<'a>, binding: Binding) -> Result<()> {
        let scope = self.scopes.last_mut().expect("there is a scope of globals");
        match scope.insert(name.text, (binding, name.span)) {
            Some((_, first)) => Err(declared_twice(name, first)),
            None => Ok(()),
        }
    }

    fn binding(&self, name: &str) -> Option<&Binding> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name)).map(|(binding, _)| binding)
    }

    /// The error for a name that means nothing, with the nearest of those that would do.
    fn unknown<'b>(
        &self,
        name: Name,
        what: &str,
        others: impl Iterator<Item = &'b str>,
    ) -> Box<Diagnostic>
    where
        'a: 'b,
    {
        let known = self.scopes.iter().flat_map(|scope| scope.keys().copied()).chain(others);
        let nearest = known.map(|known| (strsim::osa_distance(known, name.text), known)).min();
        let error = Diagnostic::error(name.span, format!("there is no {what} `{}`", name.text));
        Box::new(
            match nearest.filter(|&(distance, _)| distance > 0 && 3 * distance <= name.text.len()) {
                Some((_, known)) => error.fix(format!("did you mean `{known}`?"), name.span, known),
                None => error,
            },
        )
    }

    fn type_of(&self, term: &Term) -> Type {
        match term {
            Term::Data(operand) | Term::Image(Image { handle: operand, .. }) => operand.ty.clone(),
            Term::Kernel(_, continuity) => Type::Kernel(*continuity),
            Term::Field(it) => {
                Type::Field(it.continuity, it.dimension, self.formulas.shape(it.formula).to_vec())
            }
        }
    }
}

fn declared_twice(name: Name, first: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(name.span, format!("`{}` is declared twice", name.text));
    Box::new(error.label(first, "the first is here"))
}

impl From<Operand> for Term {
    fn from(operand: Operand) -> Term {
        Term::Data(operand)
    }
}
