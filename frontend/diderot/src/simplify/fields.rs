//! Makes fields, differentiates them, and turns their probes into statements.

use davit_diderot_abi::Border;
use davit_frontend::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calculus::{self, Formula, Node};
use super::{Field, Image, Section, Simplifier, Term};
use crate::Result;
use crate::kernel::Kernel;
use crate::tensor::TensorOp;
use crate::tree::{Action, Convolution, Home, Op, Operand, Statement};
use crate::types::{SMOOTH, Type};

/// What a probe has worked out so far, at one position.
type Values = FxHashMap<Formula, Operand>;

impl Simplifier<'_, '_> {
    /// Applies an operation to tensors, or to fields and tensors, whose shapes suit it.
    pub(super) fn apply(&mut self, op: TensorOp, terms: &[Term]) -> Result<Term> {
        let shapes = Vec::from_iter(terms.iter().map(|term| self.type_of(term).extents()));
        let ty = Type::Tensor(op.shape(&Vec::from_iter(shapes.iter().map(Vec::as_slice))));
        self.check_extents(&ty)?;
        let fields = Vec::from_iter(terms.iter().filter_map(|term| match term {
            Term::Field(field) => Some(*field),
            _ => None,
        }));
        let Some(&Field { dimension, .. }) = fields.first() else {
            let operands =
                terms.iter().map(|term| self.data(term.clone())).collect::<Result<_>>()?;
            return Ok(self.compute(Op::Tensor(op), operands, ty).into());
        };
        if let Some(other) = fields.iter().find(|field| field.dimension != dimension) {
            return self.fail(format!(
                "this mixes fields of {dimension} and {} dimensions",
                other.dimension
            ));
        } else if !calculus::is_differentiable(&op) {
            return self.fail("this does not apply to a field; probe the field first");
        }
        let formulas = terms.iter().map(|term| Ok(self.lift(term.clone(), dimension)?.formula));
        let node = Node::Apply(op, formulas.collect::<Result<_>>()?);
        let continuity = fields.iter().map(|field| field.continuity).min().unwrap_or(SMOOTH);
        Ok(Term::Field(Field { formula: self.formulas.add(node), continuity, dimension }))
    }

    /// A field as it is, and a tensor as the field that has it everywhere.
    pub(super) fn lift(&mut self, term: Term, dimension: usize) -> Result<Field> {
        if let Term::Field(field) = term {
            return Ok(field);
        }
        let value = self.data(term)?;
        let node = Node::Uniform(self.capture(value));
        Ok(Field { formula: self.formulas.add(node), continuity: SMOOTH, dimension })
    }

    pub(super) fn convolve(
        &mut self,
        image: Image,
        kernel: Kernel,
        continuity: u32,
    ) -> Result<Term> {
        let Type::Image(dimension, shape) = image.handle.ty.clone() else {
            unreachable!("it is an image")
        };
        let operands = Vec::from_iter([image.handle].into_iter().chain(image.beyond));
        let is_settled =
            |it: &Operand| it.variable().is_none_or(|it| self.variables[it].home == Home::Global);
        if self.section != Section::Globals
            && self.call.is_none_or(|call| !call.is_trial)
            && !operands.iter().all(is_settled)
        {
            return self
                .fail("an image and the value of its border must be settled among the globals");
        }
        let view = self.new_variable("view", Type::View, Home::Global, false);
        let action = Action::Assign(view, Op::View(image.border, kernel), operands);
        if self.section == Section::Globals {
            self.push(action);
        } else if !self.is_dead {
            self.late_views.push(Statement { action, span: self.span, inlined: None });
        }
        let convolution = Convolution { kernel, border: image.border, dimension, order: 0 };
        let formula = self.formulas.add(Node::Convolution(convolution, self.operand(view), shape));
        Ok(Term::Field(Field { formula, continuity, dimension }))
    }

    pub(super) fn with_border(
        &mut self,
        image: Image,
        border: Border,
        beyond: Option<Term>,
    ) -> Result<Term> {
        let beyond = beyond
            .map(|it| self.coerce_data(it, &Type::Tensor(image.handle.ty.extents())))
            .transpose()?;
        Ok(Term::Image(Image { border, beyond: beyond.map(|it| self.capture(it)), ..image }))
    }

    pub(super) fn differentiate(&mut self, operator: &str, term: Term) -> Result<Term> {
        let ty = self.type_of(&term);
        let Term::Field(field @ Field { formula, dimension, .. }) = term else {
            return self.fail(format!("`{operator}` takes a field, but this is {}", article(&ty)));
        };
        if field.continuity == 0 {
            let error = Diagnostic::error(
                self.span,
                format!("one derivative too many: {} has none left", article(&ty)),
            );
            return Err(error
                .help("use a smoother kernel, and declare the field with its continuity")
                .into());
        }
        let continuity = field.continuity - u32::from(field.continuity != SMOOTH);
        let derived = |formula| Term::Field(Field { formula, continuity, dimension });
        let (shape, rank) = (ty.extents(), ty.extents().len());
        let partial = |this: &mut Self, index: usize, axis: usize| {
            let partial = derived(this.formulas.partial_or_zero(formula, axis));
            this.apply(TensorOp::slice(rank, rank - 1, index), &[partial])
        };
        let twist = |this: &mut Self, from: usize, to: usize| {
            let terms = [partial(this, to, from)?, partial(this, from, to)?];
            this.apply(TensorOp::SUBTRACT, &terms)
        };
        match (operator, &shape[..]) {
            ("∇", []) | ("∇⊗", [_, ..]) => {
                self.check_extents(&Type::Tensor(
                    [shape, Type::point(dimension).extents()].concat(),
                ))?;
                Ok(derived(self.formulas.gradient(formula, dimension)))
            }
            ("∇•", &[.., last]) if last == dimension => {
                let terms =
                    (0..dimension).map(|axis| partial(self, axis, axis)).collect::<Result<_>>()?;
                self.total(terms)
            }
            ("∇×", [2]) if dimension == 2 => twist(self, 0, 1),
            ("∇×", [3]) if dimension == 3 => {
                let components = [twist(self, 1, 2)?, twist(self, 2, 0)?, twist(self, 0, 1)?];
                self.apply(TensorOp::Stack, &components)
            }
            _ => {
                let wanted = match operator {
                    "∇" => "a scalar field (`∇⊗` takes the others)",
                    "∇⊗" => "a field of vectors or tensors (`∇` takes a scalar one)",
                    _ => "a field of vectors with a component for each dimension",
                };
                self.fail(format!("`{operator}` takes {wanted}, but this is {}", article(&ty)))
            }
        }
    }

    pub(super) fn compose(&mut self, outer: Field, inner: Field) -> Result<Term> {
        let (wanted, given) = (
            Type::point(outer.dimension),
            Type::Tensor(self.formulas.shape(inner.formula).to_vec()),
        );
        if wanted != given {
            return self.fail(format!(
                "the outer field takes a {wanted}, but the inner one gives a {given}"
            ));
        }
        let formula = self.formulas.add(Node::Compose(outer.formula, inner.formula));
        Ok(Term::Field(Field {
            formula,
            continuity: outer.continuity.min(inner.continuity),
            ..inner
        }))
    }

    pub(super) fn probe(&mut self, field: Field, position: Term) -> Result<Term> {
        if let Term::Field(inner) = position {
            return self.compose(field, inner);
        }
        let position = self.coerce_data(position, &Type::point(field.dimension))?;
        Ok(self.evaluate(field.formula, &position, &mut Values::default())?.into())
    }

    fn evaluate(
        &mut self,
        formula: Formula,
        position: &Operand,
        values: &mut Values,
    ) -> Result<Operand> {
        if let Some(value) = values.get(&formula) {
            return Ok(value.clone());
        }
        self.check_size()?;
        let ty = Type::Tensor(self.formulas.shape(formula).to_vec());
        let value = match self.formulas.node(formula).clone() {
            Node::Uniform(value) => value,
            Node::Position(_) => position.clone(),
            Node::Convolution(convolution, view, _) => {
                self.compute(Op::Probe(convolution), vec![view, position.clone()], ty)
            }
            Node::Apply(op, formulas) => {
                let operands = formulas
                    .iter()
                    .map(|&it| self.evaluate(it, position, values))
                    .collect::<Result<_>>()?;
                self.compute(Op::Tensor(op), operands, ty)
            }
            Node::Compose(outer, inner) => {
                let position = self.evaluate(inner, position, values)?;
                self.evaluate(outer, &position, &mut Values::default())?
            }
            Node::Choice(condition, then, otherwise) => {
                self.either(condition, ty, |this, holds| {
                    this.evaluate(
                        if holds { then } else { otherwise },
                        position,
                        &mut values.clone(),
                    )
                })?
            }
        };
        values.insert(formula, value.clone());
        Ok(value)
    }

    /// Whether every convolution that a probe needs has all its samples.
    pub(super) fn inside(&mut self, formula: Formula, position: &Operand) -> Result<Operand> {
        let (mut pending, mut seen, mut views) = (vec![formula], FxHashSet::default(), Vec::new());
        let mut holds = Operand::bool(true);
        while let Some(formula) = pending.pop() {
            match self.formulas.node(formula).clone() {
                _ if !seen.insert(formula) => {}
                Node::Uniform(_) | Node::Position(_) => {}
                Node::Apply(_, operands) => pending.extend(operands.iter().rev()),
                Node::Convolution(_, view, _) if views.contains(&view) => {}
                Node::Convolution(it, view, _) => {
                    views.push(view.clone());
                    let (op, operands) =
                        (Op::Inside(Convolution { order: 0, ..it }), vec![view, position.clone()]);
                    holds = self.both(holds, |this| {
                        Ok(this.compute(op.clone(), operands.clone(), Type::Bool))
                    })?;
                }
                Node::Compose(outer, inner) => {
                    holds = self.both(holds, |this| this.inside(inner, position))?;
                    holds = self.both(holds, |this| {
                        let position = this.evaluate(inner, position, &mut Values::default())?;
                        this.inside(outer, &position)
                    })?;
                }
                Node::Choice(condition, then, otherwise) => {
                    let arm = |this: &mut Self, holds| {
                        this.inside(if holds { then } else { otherwise }, position)
                    };
                    holds =
                        self.both(holds, |this| this.either(condition.clone(), Type::Bool, arm))?;
                }
            }
        }
        Ok(holds)
    }

    fn both(
        &mut self,
        first: Operand,
        second: impl Fn(&mut Self) -> Result<Operand>,
    ) -> Result<Operand> {
        self.either(
            first,
            Type::Bool,
            |this, holds| if holds { second(this) } else { Ok(Operand::bool(false)) },
        )
    }

    /// One of two images, kernels or fields, by a condition that has been captured.
    pub(super) fn choose(
        &mut self,
        condition: &Operand,
        then: Term,
        otherwise: Term,
    ) -> Result<Term> {
        match (then, otherwise) {
            (then, otherwise) if then == otherwise || condition.as_int() == Some(1) => Ok(then),
            (_, otherwise) if condition.as_int() == Some(0) => Ok(otherwise),
            (Term::Field(then), Term::Field(otherwise)) => {
                let formula = self.formulas.add(Node::Choice(condition.clone(), then.formula, otherwise.formula));
                Ok(Term::Field(Field { formula, continuity: then.continuity.min(otherwise.continuity), ..then }))
            }
            (Term::Image(then), Term::Image(otherwise)) if (then.border, &then.beyond) == (otherwise.border, &otherwise.beyond) => {
                let ty = then.handle.ty.clone();
                let handle = self.compute(Op::Select, vec![condition.clone(), then.handle, otherwise.handle], ty);
                Ok(Term::Image(Image { handle: self.capture(handle), ..then }))
            }
            _ => self.fail("a kernel or a border cannot be chosen at run time; choose between the fields instead"),
        }
    }
}

/// The name of a type, after "a" or "an".
pub fn article(ty: &Type) -> String {
    let name = ty.to_string();
    format!("{} {name}", if name.starts_with('i') { "an" } else { "a" })
}
