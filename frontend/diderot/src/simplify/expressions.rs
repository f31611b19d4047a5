//! Reduces each kind of expression to a term.

use super::fields::article;
use super::{Binding, Section, Simplifier, Term};
use crate::kernel::KERNELS;
use crate::syntax::{Expression, ExpressionKind as Kind, Name};
use crate::tensor::TensorOp;
use crate::tree::{Op, Operand, Source};
use crate::types::Type;
use crate::{Result, error};
use davit_diderot_abi::StrandSet;

const SETS: [(&str, StrandSet); 3] =
    [("all", StrandSet::All), ("active", StrandSet::Active), ("stable", StrandSet::Stable)];

impl<'a> Simplifier<'a, '_> {
    pub(super) fn expression_as(
        &mut self,
        expression: &'a Expression<'a>,
        ty: &Type,
    ) -> Result<Term> {
        let term = self.expression(expression)?;
        self.at(expression.span, |this| this.coerce(term, ty))
    }

    pub(super) fn data_as(&mut self, expression: &'a Expression<'a>, ty: &Type) -> Result<Operand> {
        self.expression_as(expression, ty).and_then(|term| self.data(term))
    }

    pub(super) fn expressions(&mut self, expressions: &'a [Expression<'a>]) -> Result<Vec<Term>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn expression(&mut self, expression: &'a Expression<'a>) -> Result<Term> {
        let span = expression.span;
        self.at(span, |this| match &*expression.kind {
            Kind::Name(text) => this.variable(Name { text, span }),
            &Kind::Bool(truth) => Ok(Operand::bool(truth).into()),
            &Kind::Int(number) if this.precision.wrap(number) == number => {
                Ok(Operand::int(number).into())
            }
            Kind::Int(_) => this
                .fail("this does not fit a 32-bit int; write a real, or compile with --long-int"),
            &Kind::Real(number) => Ok(Operand::real(number).into()),
            Kind::Text(text) => {
                Ok(Operand { ty: Type::String, source: Source::Text(text.as_str().into()) }.into())
            }
            &Kind::Kernel(text, continuity) => match this.variable(Name { text, span })? {
                Term::Kernel(kernel, _) => Ok(Term::Kernel(kernel, continuity)),
                _ => this.fail(format!("`{text}` is not a kernel")),
            },
            Kind::Unary(operator, operand) => {
                this.expression(operand).and_then(|it| this.unary(operator, it))
            }
            Kind::Binary(operator @ ("&&" | "||"), left, right) => {
                this.logical(*operator == "&&", left, right)
            }
            Kind::Binary("..", ..) => this.range(expression),
            Kind::Binary(operator, left, right) => {
                let (left, right) = (this.expression(left)?, this.expression(right)?);
                this.binary(operator, left, right)
            }
            Kind::Conditional { condition, then, otherwise } => {
                this.conditional(condition, then, otherwise)
            }
            Kind::Call(callee, arguments) => this.call(callee, arguments),
            Kind::Index(base, indices) => {
                this.expression(base).and_then(|base| this.index(base, indices))
            }
            Kind::Member(base, name) => this.member(base, *name),
            Kind::Tensor(items) => this.expressions(items).and_then(|items| this.tensor(items)),
            Kind::Sequence(items) => {
                this.expressions(items).and_then(|items| this.sequence(items)).map(Term::Data)
            }
            Kind::Comprehension(item, iteration) => this.comprehension(item, iteration),
            Kind::Identity(size) => {
                let size = this.extent(size, 2)?;
                this.check_extents(&Type::Tensor(vec![size; 2]))?;
                Ok(Operand::tensor(&[size; 2], |index| f64::from(index % (size + 1) == 0)).into())
            }
            Kind::Filled(number, shape) => {
                Ok(Operand::tensor(&this.shape(shape)?, |_| *number).into())
            }
            Kind::LoadImage(name) => this.load_image(name),
            Kind::LoadSequence(name) => this.load_sequence(name),
        })
    }

    pub(super) fn variable(&self, name: Name) -> Result<Term> {
        match (self.binding(name.text), KERNELS.iter().find(|(known, ..)| *known == name.text)) {
            (Some(Binding::Fixed(term)), _) => Ok(term.clone()),
            (Some(&Binding::Variable(variable)), _) => Ok(self.operand(variable).into()),
            (Some(&Binding::Static(index)), _) => Ok(self.statics[index].clone()),
            (None, Some(&(_, kernel, continuity))) => Ok(Term::Kernel(kernel, continuity)),
            _ if name.text == "inf" => Ok(Operand::real(f64::INFINITY).into()),
            _ => Err(self.unknown(name, "variable", KERNELS.iter().map(|kernel| kernel.0))),
        }
    }

    /// The right operand is evaluated only if the left one is `goes_on`.
    fn logical(
        &mut self,
        goes_on: bool,
        left: &'a Expression<'a>,
        right: &'a Expression<'a>,
    ) -> Result<Term> {
        let left = self.data_as(left, &Type::Bool)?;
        let arm = |this: &mut Self, truth| match truth == goes_on {
            true => this.data_as(right, &Type::Bool),
            false => Ok(Operand::bool(truth)),
        };
        self.either(left, Type::Bool, arm).map(Term::Data)
    }

    fn conditional(
        &mut self,
        condition: &'a Expression<'a>,
        then: &'a Expression<'a>,
        otherwise: &'a Expression<'a>,
    ) -> Result<Term> {
        let condition = self.data_as(condition, &Type::Bool)?;
        let then = self.arm(&condition, true, |this| this.expression(then))?;
        let otherwise = self.arm(&condition, false, |this| this.expression(otherwise))?;
        let ty = self.common_type(&[then.1.clone(), otherwise.1.clone()])?;
        if let Term::Data(_) = then.1 {
            return self.merge(condition, ty, [then, otherwise]).map(Term::Data);
        }
        let condition = self.capture(condition);
        self.branch(condition.clone(), then.0, otherwise.0);
        self.choose(&condition, then.1, otherwise.1)
    }

    /// A field hides a function of its name, but a variable of any other type does not.
    fn call(
        &mut self,
        callee: &'a Expression<'a>,
        arguments: &'a [Expression<'a>],
    ) -> Result<Term> {
        if let Kind::Name(text) = *callee.kind
            && let name = (Name { text, span: callee.span })
            && (self.binding(text).is_none() || !matches!(self.variable(name), Ok(Term::Field(_))))
        {
            if let Some(number) = self.function_named(text) {
                return self.call_function(number, arguments);
            } else if super::builtins::names().any(|known| known == text) {
                return self.builtin(text, arguments);
            } else if self.binding(text).is_none() {
                return Err(self.unknown_function(name));
            }
        }
        match (self.expression(callee)?, arguments) {
            (Term::Field(field), [position]) => {
                self.expression(position).and_then(|it| self.probe(field, it))
            }
            (Term::Field(_), _) => self.fail("a field is probed at one position, such as `[x, y]`"),
            (Term::Image(_), _) => self
                .fail("an image cannot be probed; convolve it with a kernel, as in `tent ⊛ image`"),
            (other, _) => {
                error(callee.span, format!("{} cannot be called", article(&self.type_of(&other))))
            }
        }
    }

    fn index(&mut self, mut base: Term, indices: &'a [Option<Expression<'a>>]) -> Result<Term> {
        let ty = self.type_of(&base);
        let rank = match &ty {
            Type::Sequence(..) => 1,
            Type::Tensor(shape) | Type::Field(_, _, shape) if !shape.is_empty() => shape.len(),
            _ => return self.fail(format!("{} cannot be indexed", article(&ty))),
        };
        if indices.len() != rank {
            let noun = if rank == 1 { "index" } else { "indices" };
            return self.fail(format!(
                "{} takes {rank} {noun}, not {}",
                article(&ty),
                indices.len()
            ));
        }
        let (extents, mut pattern) = (ty.extents(), Vec::new());
        for (axis, index) in indices.iter().enumerate() {
            let Some(expression) = index else {
                pattern.push(None);
                continue;
            };
            let index = self.data_as(expression, &Type::Int)?;
            let known = index.as_int().filter(|_| !ty.is_dynamic());
            match known.map(|it| usize::try_from(it).ok().filter(|&it| it < extents[axis])) {
                // A function may be called with constants that its own tests rule out.
                Some(None) if !self.is_dead && self.call.is_none_or(|call| call.is_trial) => {
                    return error(
                        expression.span,
                        format!("this index is not from 0 to {}", extents[axis] - 1),
                    );
                }
                Some(fixed @ Some(_)) if !matches!(ty, Type::Sequence(..)) => pattern.push(fixed),
                _ if matches!(base, Term::Field(_)) || pattern.contains(&None) => {
                    return error(expression.span, "this index must be a constant");
                }
                _ => {
                    pattern.resize(rank - axis + pattern.len(), None);
                    let whole = self
                        .slice(base, std::mem::take(&mut pattern))
                        .and_then(|it| self.data(it))?;
                    base = self.item(whole, index).into();
                }
            }
        }
        match (ty, &pattern[..]) {
            (Type::Sequence(..), [None]) => self.fail("a sequence cannot be sliced"),
            _ => self.slice(base, pattern),
        }
    }

    fn slice(&mut self, base: Term, pattern: Vec<Option<usize>>) -> Result<Term> {
        if pattern.iter().all(Option::is_none) {
            Ok(base)
        } else {
            self.apply(TensorOp::Slice(pattern), &[base])
        }
    }

    fn member(&mut self, base: &'a Expression<'a>, name: Name) -> Result<Term> {
        let strand = self.syntax.strand.name.text;
        if matches!(*base.kind, Kind::Name(text) if text == strand && self.binding(text).is_none())
        {
            let Some(&(_, set)) = SETS.iter().find(|(known, _)| *known == name.text) else {
                return error(name.span, "the sets of strands are `all`, `active` and `stable`");
            };
            self.check_allowed(&format!("{strand}.{}", name.text), &[Section::GlobalBlock], false)?;
            return Ok(self
                .compute(Op::Strands(set), Vec::new(), Type::dynamic(Type::Strand))
                .into());
        }
        let base = self.data_as(base, &Type::Strand)?;
        let Some(&member) = self.state.get(name.text) else {
            return Err(self.unknown(name, "state variable", self.state.keys().copied()));
        };
        Ok(self.compute(Op::Member(member), vec![base], self.variables[member].ty.clone()).into())
    }

    fn tensor(&mut self, items: Vec<Term>) -> Result<Term> {
        let items = Vec::from_iter(items.into_iter().map(|item| self.numeric(item)));
        if items.len() < 2 {
            return self.fail("a tensor has at least two components on each axis");
        }
        let first = self.type_of(&items[0]);
        for item in &items {
            match self.type_of(item) {
                Type::Tensor(shape) | Type::Field(_, _, shape) if shape == first.extents() => {}
                ty @ (Type::Tensor(_) | Type::Field(..)) => {
                    return self.fail(format!(
                        "the shapes do not match: there is {} and {}",
                        article(&first),
                        article(&ty)
                    ));
                }
                other => return self.fail(format!("a tensor cannot hold {}", article(&other))),
            }
        }
        self.apply(TensorOp::Stack, &items)
    }
}
