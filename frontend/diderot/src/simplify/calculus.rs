//! The formulas of fields, and their derivatives.
//!
//! A partial derivative has the shape of its field, so the product and chain rules need no indices.
//! They carry every derivative down to the convolutions, where it falls on the kernel.

use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashMap;

use crate::tensor::{Arithmetic, Math, TensorOp};
use crate::tree::{Convolution, Operand};
use crate::types::{Shape, Type};

define_index_type! { pub struct Formula = u32; }

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    /// The same everywhere.
    Uniform(Operand),
    Position(usize),
    /// With the view of the image, and the shape of its samples.
    Convolution(Convolution, Operand, Shape),
    Apply(TensorOp, Vec<Formula>),
    /// The first field, at the position that the second gives.
    Compose(Formula, Formula),
    /// One field or another, by a truth that is the same everywhere.
    Choice(Operand, Formula, Formula),
}

/// Equal formulas are one, so a probe evaluates each once.
#[derive(Default)]
pub struct Formulas {
    nodes: IndexVec<Formula, (Node, Shape)>,
    known: FxHashMap<Node, Formula>,
    partials: FxHashMap<(Formula, usize), Derivative>,
}

/// `None` is zero.
type Derivative = Option<Formula>;

impl Formulas {
    pub fn node(&self, formula: Formula) -> &Node {
        &self.nodes[formula].0
    }

    pub fn shape(&self, formula: Formula) -> &[usize] {
        &self.nodes[formula].1
    }

    pub fn add(&mut self, node: Node) -> Formula {
        let shape = match &node {
            Node::Uniform(operand) => operand.ty.extents(),
            Node::Position(dimension) => Type::point(*dimension).extents(),
            Node::Convolution(it, _, sample) => {
                [sample.clone(), Type::point(it.dimension).extents().repeat(it.order)].concat()
            }
            Node::Apply(op, operands) => {
                op.shape(&Vec::from_iter(operands.iter().map(|&it| self.shape(it))))
            }
            Node::Compose(formula, _) | Node::Choice(_, formula, _) => {
                self.shape(*formula).to_vec()
            }
        };
        *self.known.entry(node).or_insert_with_key(|node| self.nodes.push((node.clone(), shape)))
    }

    fn apply(&mut self, op: TensorOp, operands: &[Formula]) -> Formula {
        self.add(Node::Apply(op, operands.to_vec()))
    }

    fn math(&mut self, function: Math, operand: Formula) -> Formula {
        self.apply(TensorOp::Math(function), &[operand])
    }

    fn number(&mut self, number: f64) -> Formula {
        self.add(Node::Uniform(Operand::real(number)))
    }

    fn or_zero(&mut self, derivative: Derivative, like: Formula) -> Formula {
        derivative
            .unwrap_or_else(|| self.add(Node::Uniform(Operand::tensor(self.shape(like), |_| 0.0))))
    }

    fn sum(&mut self, left: Derivative, right: Derivative) -> Derivative {
        left.zip(right)
            .map(|(left, right)| self.apply(TensorOp::ADD, &[left, right]))
            .or(left)
            .or(right)
    }

    fn difference(&mut self, left: Derivative, right: Derivative) -> Derivative {
        match (left, right) {
            (_, None) => left,
            (None, Some(right)) => Some(self.apply(TensorOp::Negate, &[right])),
            (Some(left), Some(right)) => Some(self.apply(TensorOp::SUBTRACT, &[left, right])),
        }
    }

    /// The derivative along every axis, which is a new last one unless there is only one.
    pub fn gradient(&mut self, formula: Formula, dimension: usize) -> Formula {
        let is_uniform = |it: Formula| matches!(self.node(it), Node::Uniform(_));
        let is_factor = |it: Formula| is_uniform(it) && self.shape(it).is_empty();
        // What is linear in whole tensors keeps them whole, and so in vectors.
        let (op, mut operands, varying) = match self.node(formula).clone() {
            Node::Convolution(it, view, sample) => {
                return self.add(Node::Convolution(
                    Convolution { order: it.order + 1, ..it },
                    view,
                    sample,
                ));
            }
            Node::Apply(TensorOp::ADD | TensorOp::SUBTRACT, it) if is_uniform(it[1]) => {
                return self.gradient(it[0], dimension);
            }
            Node::Apply(op @ (TensorOp::ADD | TensorOp::SUBTRACT), it) => (op, it, 0..2),
            Node::Apply(op @ TensorOp::Negate, it) => (op, it, 0..1),
            Node::Apply(op @ (TensorOp::MULTIPLY | TensorOp::DIVIDE), it) if is_factor(it[1]) => {
                (op, it, 0..1)
            }
            Node::Apply(op @ TensorOp::MULTIPLY, it) if is_factor(it[0]) => (op, it, 1..2),
            _ => {
                let partials =
                    Vec::from_iter((0..dimension).map(|axis| self.partial_or_zero(formula, axis)));
                return if dimension == 1 {
                    partials[0]
                } else {
                    self.apply(TensorOp::StackLast, &partials)
                };
            }
        };
        operands[varying]
            .iter_mut()
            .for_each(|operand| *operand = self.gradient(*operand, dimension));
        self.apply(op, &operands)
    }

    pub fn partial_or_zero(&mut self, formula: Formula, axis: usize) -> Formula {
        let partial = self.partial(formula, axis);
        self.or_zero(partial, formula)
    }

    fn partial(&mut self, formula: Formula, axis: usize) -> Derivative {
        if let Some(&known) = self.partials.get(&(formula, axis)) {
            return known;
        }
        let partial = match self.node(formula).clone() {
            Node::Uniform(_) => None,
            Node::Position(_) => {
                let unit = Operand::tensor(self.shape(formula), |index| f64::from(index == axis));
                Some(self.add(Node::Uniform(unit)))
            }
            Node::Convolution(Convolution { dimension, .. }, ..) => {
                let gradient = self.gradient(formula, dimension);
                Some(if dimension == 1 { gradient } else { self.last_index(gradient, axis) })
            }
            Node::Apply(op, operands) => self.partial_of_operation(formula, op, &operands, axis),
            Node::Compose(outer, inner) => self.partial_of_composition(outer, inner, axis),
            Node::Choice(condition, then, otherwise) => {
                let [then, otherwise] = [then, otherwise].map(|it| self.partial_or_zero(it, axis));
                Some(self.add(Node::Choice(condition, then, otherwise)))
            }
        };
        self.partials.insert((formula, axis), partial);
        partial
    }

    fn last_index(&mut self, formula: Formula, index: usize) -> Formula {
        let rank = self.shape(formula).len();
        self.apply(TensorOp::slice(rank, rank - 1, index), &[formula])
    }

    fn partial_of_composition(
        &mut self,
        outer: Formula,
        inner: Formula,
        axis: usize,
    ) -> Derivative {
        let (motion, dimension) = (self.partial(inner, axis)?, self.shape(inner).first().copied());
        (0..dimension.unwrap_or(1)).fold(None, |total, index| {
            let term = self.partial(outer, index).map(|slope| {
                let slope = self.add(Node::Compose(slope, inner));
                let speed =
                    if dimension.is_some() { self.last_index(motion, index) } else { motion };
                self.apply(TensorOp::MULTIPLY, &[speed, slope])
            });
            self.sum(total, term)
        })
    }

    fn partial_of_operation(
        &mut self,
        whole: Formula,
        op: TensorOp,
        operands: &[Formula],
        axis: usize,
    ) -> Derivative {
        let partials = Vec::from_iter(operands.iter().map(|&operand| self.partial(operand, axis)));
        partials.iter().flatten().next()?;
        let (f, g) = (operands[0], operands[operands.len() - 1]);
        let (df, dg) = (partials[0], partials[operands.len() - 1]);
        match op {
            TensorOp::ADD => self.sum(df, dg),
            TensorOp::SUBTRACT => self.difference(df, dg),
            TensorOp::MULTIPLY | TensorOp::Contract(_) | TensorOp::Cross => {
                let first = df.map(|df| self.apply(op.clone(), &[df, g]));
                let second = dg.map(|dg| self.apply(op, &[f, dg]));
                self.sum(first, second)
            }
            TensorOp::DIVIDE => {
                let loss = dg.map(|dg| self.apply(TensorOp::MULTIPLY, &[whole, dg]));
                let numerator = self.difference(df, loss)?;
                Some(self.apply(op, &[numerator, g]))
            }
            TensorOp::Negate | TensorOp::Stack | TensorOp::StackLast | TensorOp::Slice(_) => {
                let partials = Vec::from_iter(
                    partials.iter().zip(operands).map(|(&it, &like)| self.or_zero(it, like)),
                );
                Some(self.apply(op, &partials))
            }
            TensorOp::Math(Math::Pow) => {
                let by_base = df.map(|df| {
                    let one = self.number(1.0);
                    let lower = self.apply(TensorOp::SUBTRACT, &[g, one]);
                    let power = self.apply(op, &[f, lower]);
                    self.product(&[g, power, df])
                });
                let by_exponent = dg.map(|dg| {
                    let logarithm = self.math(Math::Log, f);
                    self.product(&[whole, logarithm, dg])
                });
                self.sum(by_base, by_exponent)
            }
            TensorOp::Math(function) => Some(self.chain(function, whole, f, df?)),
            TensorOp::Arithmetic(Arithmetic::Min | Arithmetic::Max) => {
                unreachable!("it is not smooth")
            }
        }
    }

    fn product(&mut self, factors: &[Formula]) -> Formula {
        factors[1..]
            .iter()
            .fold(factors[0], |product, &it| self.apply(TensorOp::MULTIPLY, &[product, it]))
    }

    /// The derivative of `whole`, which is `function(f)`.
    fn chain(&mut self, function: Math, whole: Formula, f: Formula, df: Formula) -> Formula {
        let with_square = |this: &mut Self, op, it| {
            let (one, square) = (this.number(1.0), this.product(&[it, it]));
            this.apply(op, &[one, square])
        };
        let (op, factor) = match function {
            Math::Abs => (TensorOp::MULTIPLY, self.apply(TensorOp::DIVIDE, &[f, whole])),
            Math::Sqrt => (TensorOp::DIVIDE, self.apply(TensorOp::ADD, &[whole, whole])),
            Math::Exp => (TensorOp::MULTIPLY, whole),
            Math::Log => (TensorOp::DIVIDE, f),
            Math::Sin => (TensorOp::MULTIPLY, self.math(Math::Cos, f)),
            Math::Cos => (TensorOp::MULTIPLY, self.math(Math::Sin, f)),
            Math::Tan => (TensorOp::MULTIPLY, with_square(self, TensorOp::ADD, whole)),
            Math::Asin | Math::Acos => {
                let square = with_square(self, TensorOp::SUBTRACT, f);
                (TensorOp::DIVIDE, self.math(Math::Sqrt, square))
            }
            Math::Atan => (TensorOp::DIVIDE, with_square(self, TensorOp::ADD, f)),
            _ => unreachable!("it does not apply to fields"),
        };
        let rate = self.apply(op, &[df, factor]);
        if matches!(function, Math::Cos | Math::Acos) {
            self.apply(TensorOp::Negate, &[rate])
        } else {
            rate
        }
    }
}

/// Whether the operation applies to fields, which takes a rule for its derivative.
pub fn is_differentiable(op: &TensorOp) -> bool {
    use Math::*;
    match op {
        TensorOp::Arithmetic(op) => !matches!(op, Arithmetic::Min | Arithmetic::Max),
        TensorOp::Math(it) => {
            matches!(it, Abs | Sqrt | Exp | Log | Pow | Sin | Cos | Tan | Asin | Acos | Atan)
        }
        _ => true,
    }
}
