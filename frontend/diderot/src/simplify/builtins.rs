//! The functions that every program has. Most are spelt out in simpler operations, so they apply
//! to fields too and need no rules for their derivatives.

use std::rc::Rc;

use davit_diderot_abi::{Border, StrandSet};

use super::sequences::REDUCTIONS;
use super::{Section, Simplifier, Term};
use crate::syntax::Expression;
use crate::tensor::{Arithmetic, Math, TensorOp};
use crate::tree::{Op, Operand};
use crate::types::Type;
use crate::{Result, commas};

/// Each function other than those of reals and the reductions, with what it takes.
const FUNCTIONS: &[(&str, &str)] = &[
    ("border", "an image and a value of its samples' shape"),
    ("clamp", "an image, or a least value, a greatest one and a tensor"),
    ("clerp", "two tensors of one shape, and one real or three"),
    ("det", "a 2x2 or 3x3 matrix"),
    ("evals", "a 2x2 or 3x3 matrix"),
    ("evecs", "a 2x2 or 3x3 matrix"),
    ("inside", "a position and a field"),
    ("inv", "a real, or a 2x2 or 3x3 matrix"),
    ("length", "a sequence"),
    ("lerp", "two tensors of one shape, and one real or three"),
    ("max", "two numbers, or a sequence of them"),
    ("min", "two numbers, or a sequence of them"),
    ("mirror", "an image"),
    ("modulate", "two tensors of one shape"),
    ("normalize", "a tensor"),
    ("numActive", "nothing"),
    ("numStable", "nothing"),
    ("numStrands", "nothing"),
    ("real", "an int"),
    ("size", "an image"),
    ("sphere", "a radius, or a centre and a radius"),
    ("trace", "a square matrix"),
    ("transpose", "a matrix"),
    ("wrap", "an image"),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    let math =
        Math::ALL.iter().filter(|&&function| function != Math::Abs).map(|function| function.name());
    FUNCTIONS.iter().map(|(name, _)| *name).chain(math).chain(REDUCTIONS)
}

impl<'a> Simplifier<'a, '_> {
    pub(super) fn builtin(&mut self, name: &str, arguments: &'a [Expression<'a>]) -> Result<Term> {
        if let [sequence] = arguments
            && REDUCTIONS.contains(&name)
        {
            return self.reduce(name, sequence);
        }
        let terms = self.expressions(arguments)?;
        let math = Math::ALL.iter().find(|function| function.name() == name);
        let result = match (
            terms.iter().map(|term| self.shape_of(term)).collect::<Option<Vec<_>>>(),
            math,
        ) {
            (Some(shapes), Some(&function))
                if shapes.len() == function.arity() && shapes.concat().is_empty() =>
            {
                let terms = Vec::from_iter(terms.iter().map(|term| self.numeric(term.clone())));
                Some(self.apply(TensorOp::Math(function), &terms)?)
            }
            (Some(shapes), _) => {
                self.on_tensors(name, &terms, &Vec::from_iter(shapes.iter().map(Vec::as_slice)))?
            }
            _ => None,
        };
        if let Some(result) =
            result.map_or_else(|| self.on_others(name, &terms), |it| Ok(Some(it)))?
        {
            return Ok(result);
        }
        let wanted = match (FUNCTIONS.iter().find(|(known, _)| *known == name), math) {
            (Some((_, wanted)), _) => wanted,
            (_, Some(function)) => ["a real", "two reals"][function.arity() - 1],
            _ => "a sequence",
        };
        let given = commas(terms.iter().map(|term| self.type_of(term)), ", ");
        self.fail(format!("`{name}` takes {wanted}, not ({given})"))
    }

    fn on_tensors(
        &mut self,
        name: &str,
        terms: &[Term],
        shapes: &[&[usize]],
    ) -> Result<Option<Term>> {
        let term = |index: usize| terms[index].clone();
        Ok(Some(match (name, shapes) {
            ("real", [[]]) => self.numeric(term(0)),
            ("min", [[], []]) => self.arithmetic(Arithmetic::Min, term(0), term(1))?,
            ("max", [[], []]) => self.arithmetic(Arithmetic::Max, term(0), term(1))?,
            ("clamp", [low, high, shape]) if low == high && (low.is_empty() || low == shape) => {
                self.clamp(term(0), term(1), term(2))?
            }
            ("lerp" | "clerp", [from, to, []] | [from, to, [], [], []]) if from == to => {
                self.interpolate(terms, name == "clerp")?
            }
            ("modulate", [one, other]) if one == other => {
                let first = self.numeric(term(0));
                self.arithmetic(Arithmetic::Multiply, first, term(1))?
            }
            ("normalize", [_]) => {
                let tensor = self.numeric(term(0));
                let norm = self.unary("|", tensor.clone())?;
                self.apply(TensorOp::DIVIDE, &[tensor, norm])?
            }
            ("trace", &[&[rows, columns]]) if rows == columns => {
                let diagonal = (0..rows)
                    .map(|index| self.entry(&terms[0], index, index))
                    .collect::<Result<_>>()?;
                self.total(diagonal)?
            }
            ("transpose", &[&[rows, _]]) => {
                self.rows(&terms[0], rows).and_then(|it| self.apply(TensorOp::StackLast, &it))?
            }
            ("det", &[&[size @ (2 | 3), columns]]) if size == columns => {
                self.determinant(&terms[0], size)?
            }
            ("inv", [[]]) => {
                self.arithmetic(Arithmetic::Divide, Operand::real(1.0).into(), term(0))?
            }
            ("inv", &[&[size @ (2 | 3), columns]]) if size == columns => {
                self.inverse(&terms[0], size)?
            }
            ("evals" | "evecs", &[&[size @ (2 | 3), columns]]) if size == columns => {
                let (op, element) = if name == "evals" {
                    (Op::Eigenvalues, Type::REAL)
                } else {
                    (Op::Eigenvectors, Type::point(size))
                };
                self.compute(
                    op,
                    vec![self.data(term(0))?],
                    Type::Sequence(Rc::new(element), Some(size)),
                )
                .into()
            }
            _ => return Ok(None),
        }))
    }

    fn on_others(&mut self, name: &str, terms: &[Term]) -> Result<Option<Term>> {
        Ok(Some(match (name, terms) {
            ("clamp", [Term::Image(image)]) => {
                self.with_border(image.clone(), Border::Clamp, None)?
            }
            ("wrap", [Term::Image(image)]) => {
                self.with_border(image.clone(), Border::Wrap, None)?
            }
            ("mirror", [Term::Image(image)]) => {
                self.with_border(image.clone(), Border::Mirror, None)?
            }
            ("border", [Term::Image(image), value]) => {
                self.with_border(image.clone(), Border::Constant, Some(value.clone()))?
            }
            ("size", [Term::Image(image)]) => {
                let Type::Image(dimension, _) = image.handle.ty else {
                    unreachable!("it is an image")
                };
                let size = |axis| {
                    self.compute(Op::ImageSize(axis), vec![image.handle.clone()], Type::Int).into()
                };
                let sizes = (0..dimension).map(size).collect();
                self.sequence(sizes)?.into()
            }
            ("inside", [position, Term::Field(field)]) => {
                let position = self.coerce_data(position.clone(), &Type::point(field.dimension))?;
                self.inside(field.formula, &position)?.into()
            }
            ("length", [Term::Data(sequence @ Operand { ty: Type::Sequence(..), .. })]) => {
                self.length(sequence).into()
            }
            ("numActive", []) => self.count(name, StrandSet::Active)?,
            ("numStable", []) => self.count(name, StrandSet::Stable)?,
            ("numStrands", []) => self.count(name, StrandSet::All)?,
            ("sphere", [radius]) => self.sphere(None, radius)?,
            ("sphere", [centre, radius]) => self.sphere(Some(centre), radius)?,
            _ => return Ok(None),
        }))
    }

    fn count(&mut self, name: &str, set: StrandSet) -> Result<Term> {
        self.check_allowed(name, &[Section::GlobalBlock], false)?;
        Ok(self.compute(Op::Count(set), Vec::new(), Type::Int).into())
    }

    fn sphere(&mut self, centre: Option<&Term>, radius: &Term) -> Result<Term> {
        self.check_allowed("sphere", &[Section::Method, Section::Stabilize], false)?;
        let is_point =
            |&pos: &_| (1..=3).any(|dimension| self.operand(pos).ty == Type::point(dimension));
        self.position = self.state.get("pos").copied().filter(is_point);
        let Some(own) = self.position.map(|pos| self.operand(pos)) else {
            return self
                .fail("`sphere` needs a state variable `pos` that is a real, a vec2 or a vec3");
        };
        let centre =
            centre.map_or(Ok(own.clone()), |centre| self.coerce_data(centre.clone(), &own.ty))?;
        let operands = vec![centre, self.coerce_data(radius.clone(), &Type::REAL)?];
        Ok(self.compute(Op::Sphere, operands, Type::dynamic(Type::Strand)).into())
    }

    fn clamp(&mut self, low: Term, high: Term, value: Term) -> Result<Term> {
        let value = self.numeric(value);
        let raised = self.arithmetic(Arithmetic::Max, low, value)?;
        self.arithmetic(Arithmetic::Min, high, raised)
    }

    fn interpolate(&mut self, terms: &[Term], is_clamped: bool) -> Result<Term> {
        let terms = Vec::from_iter(terms.iter().map(|term| self.numeric(term.clone())));
        let from = |this: &mut Self, first: usize, last: usize| {
            this.apply(TensorOp::SUBTRACT, &[terms[last].clone(), terms[first].clone()])
        };
        let mut fraction = terms[2].clone();
        if terms.len() == 5 {
            let distances = [from(self, 2, 3)?, from(self, 2, 4)?];
            fraction = self.apply(TensorOp::DIVIDE, &distances)?;
        }
        if is_clamped {
            fraction =
                self.clamp(Operand::real(0.0).into(), Operand::real(1.0).into(), fraction)?;
        }
        let whole = from(self, 0, 1)?;
        let part = self.apply(TensorOp::MULTIPLY, &[fraction, whole])?;
        self.apply(TensorOp::ADD, &[terms[0].clone(), part])
    }

    fn entry(&mut self, matrix: &Term, row: usize, column: usize) -> Result<Term> {
        self.apply(TensorOp::Slice(vec![Some(row), Some(column)]), std::slice::from_ref(matrix))
    }

    fn rows(&mut self, matrix: &Term, count: usize) -> Result<Vec<Term>> {
        (0..count)
            .map(|row| self.apply(TensorOp::slice(2, 0, row), std::slice::from_ref(matrix)))
            .collect()
    }

    fn determinant(&mut self, matrix: &Term, size: usize) -> Result<Term> {
        let rows = self.rows(matrix, size)?;
        let area = self.apply(TensorOp::Cross, &rows[size - 2..])?;
        if size == 2 {
            Ok(area)
        } else {
            self.apply(TensorOp::Contract(1), &[rows[0].clone(), area])
        }
    }

    fn inverse(&mut self, matrix: &Term, size: usize) -> Result<Term> {
        let (rows, mut columns) = (self.rows(matrix, size)?, Vec::new());
        for index in 0..size {
            columns.push(if size == 3 {
                self.apply(TensorOp::Cross, &[1, 2].map(|step| rows[(index + step) % 3].clone()))?
            } else {
                let mut entries =
                    [self.entry(matrix, 1 - index, 1)?, self.entry(matrix, 1 - index, 0)?];
                entries[1 - index] = self.unary("-", entries[1 - index].clone())?;
                self.apply(TensorOp::Stack, &entries)?
            });
        }
        let parts = [self.apply(TensorOp::StackLast, &columns)?, self.determinant(matrix, size)?];
        self.apply(TensorOp::DIVIDE, &parts)
    }
}
