//! The few operations that all of tensor algebra is reduced to, written once for any machine that
//! has vectors: the one that folds constants, and the one that emits IR.

use crate::types::Shape;

/// An operand with no axes is repeated to fit the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// These give the first operand when either is a NaN.
    Min,
    Max,
}

/// Declares the functions of reals, each with its name in both Diderot and C.
macro_rules! functions {
    ($($variant:ident $name:ident($($index:literal),*),)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Math {
            $($variant,)*
        }

        impl Math {
            pub const ALL: &[Math] = &[$(Math::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Math::$variant => stringify!($name),)*
                }
            }

            pub fn arity(self) -> usize {
                match self {
                    $(Math::$variant => [$($index),*].len(),)*
                }
            }

            pub fn evaluate(self, arguments: &[f64]) -> f64 {
                match self {
                    $(Math::$variant => libm::$name($(arguments[$index]),*),)*
                }
            }
        }
    };
}

functions! {
    Abs fabs(0), Sqrt sqrt(0), Exp exp(0), Log log(0), Log2 log2(0), Log10 log10(0),
    Sin sin(0), Cos cos(0), Tan tan(0), Asin asin(0), Acos acos(0), Atan atan(0),
    Floor floor(0), Ceil ceil(0), Round round(0), Trunc trunc(0), Erf erf(0), Erfc erfc(0),
    Atan2 atan2(0, 1), Fmod fmod(0, 1), Pow pow(0, 1),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TensorOp {
    Arithmetic(Arithmetic),
    Negate,
    Math(Math),
    /// Sums over so many of the first operand's last axes and the second's first.
    Contract(usize),
    Cross,
    /// Joins the operands along a new first axis, or a new last one.
    Stack,
    StackLast,
    /// Fixes the axes that have an index.
    Slice(Vec<Option<usize>>),
}

impl TensorOp {
    pub const ADD: TensorOp = TensorOp::Arithmetic(Arithmetic::Add);
    pub const SUBTRACT: TensorOp = TensorOp::Arithmetic(Arithmetic::Subtract);
    pub const MULTIPLY: TensorOp = TensorOp::Arithmetic(Arithmetic::Multiply);
    pub const DIVIDE: TensorOp = TensorOp::Arithmetic(Arithmetic::Divide);

    /// Fixes one axis of a tensor of this rank.
    pub fn slice(rank: usize, axis: usize, index: usize) -> TensorOp {
        TensorOp::Slice((0..rank).map(|other| (other == axis).then_some(index)).collect())
    }

    /// The operands' shapes must suit the operation.
    pub fn shape(&self, operands: &[&[usize]]) -> Shape {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        match self {
            TensorOp::Arithmetic(_) if first.is_empty() => last.to_vec(),
            TensorOp::Cross if first == [2] => Vec::new(),
            TensorOp::Arithmetic(_) | TensorOp::Negate | TensorOp::Math(_) | TensorOp::Cross => {
                first.to_vec()
            }
            TensorOp::Contract(axes) => [&first[..first.len() - axes], &last[*axes..]].concat(),
            TensorOp::Stack => [&[operands.len()], first].concat(),
            TensorOp::StackLast => [first, &[operands.len()]].concat(),
            TensorOp::Slice(indices) => {
                first.iter().zip(indices).filter(|it| it.1.is_none()).map(|it| *it.0).collect()
            }
        }
    }
}

/// A real is one scalar. Any other tensor is its rows in order, each in as many vectors as it
/// needs. Spare lanes hold anything.
#[derive(Clone)]
pub struct Tensor<V> {
    pub shape: Shape,
    pub parts: Vec<V>,
}

pub trait Machine: Sized {
    /// A scalar or a vector.
    type Value: Copy;

    fn lanes(&self) -> usize;
    /// The vector that starts with these scalars. One scalar fills every lane.
    fn pack(&mut self, scalars: &[Self::Value]) -> Self::Value;
    fn extract(&mut self, vector: Self::Value, lane: usize) -> Self::Value;
    /// The sum of the first `count` lanes.
    fn sum_lanes(&mut self, vector: Self::Value, count: usize) -> Self::Value;
    fn arithmetic(&mut self, op: Arithmetic, left: Self::Value, right: Self::Value) -> Self::Value;
    fn negate(&mut self, value: Self::Value) -> Self::Value;
    fn math(&mut self, function: Math, scalars: &[Self::Value]) -> Self::Value;

    /// The number of vectors in a row of a tensor with this shape.
    fn row_parts(&self, shape: &[usize]) -> usize {
        shape.last().map_or(1, |length| length.div_ceil(self.lanes()))
    }

    fn component(&mut self, tensor: &Tensor<Self::Value>, index: usize) -> Self::Value {
        let Some(length) = tensor.shape.last() else { return tensor.parts[0] };
        let (row, column) = (index / length, index % length);
        let part = tensor.parts[row * self.row_parts(&tensor.shape) + column / self.lanes()];
        self.extract(part, column % self.lanes())
    }

    fn assemble(&mut self, shape: Shape, components: &[Self::Value]) -> Tensor<Self::Value> {
        let Some(&length) = shape.last() else {
            return Tensor { shape, parts: components.to_vec() };
        };
        let lanes = self.lanes();
        let groups = components.chunks(length).flat_map(|row| row.chunks(lanes));
        Tensor { parts: groups.map(|scalars| self.pack(scalars)).collect(), shape }
    }

    /// The tensor whose component `i` is component `source(i).1` of operand `source(i).0`.
    fn gather(
        &mut self,
        shape: Shape,
        operands: &[Tensor<Self::Value>],
        source: impl Fn(usize) -> (usize, usize),
    ) -> Tensor<Self::Value> {
        let places = (0..shape.iter().product()).map(source);
        let components = Vec::from_iter(
            places.map(|(operand, index)| self.component(&operands[operand], index)),
        );
        self.assemble(shape, &components)
    }

    fn apply(&mut self, op: &TensorOp, operands: &[Tensor<Self::Value>]) -> Tensor<Self::Value> {
        let shape = op.shape(&Vec::from_iter(operands.iter().map(|operand| &operand.shape[..])));
        let (first, last, count) = (&operands[0], &operands[operands.len() - 1], operands.len());
        let all_parts =
            || Vec::from_iter(operands.iter().flat_map(|operand| operand.parts.iter().copied()));
        let parts = match op {
            &TensorOp::Arithmetic(op) => {
                let [left, right] = [first, last].map(|operand| match operand.shape == shape {
                    true => operand.parts.clone(),
                    false => {
                        vec![self.pack(&operand.parts); first.parts.len().max(last.parts.len())]
                    }
                });
                left.into_iter()
                    .zip(right)
                    .map(|(left, right)| self.arithmetic(op, left, right))
                    .collect()
            }
            TensorOp::Negate => first.parts.iter().map(|&part| self.negate(part)).collect(),
            &TensorOp::Math(function) => vec![self.math(function, &all_parts())],
            &TensorOp::Contract(axes) if axes == last.shape.len() => {
                return contract_whole(self, shape, first, last);
            }
            &TensorOp::Contract(axes) => combine_rows(self, first, last, axes),
            TensorOp::Cross => return cross(self, first, last),
            TensorOp::Stack if !first.shape.is_empty() => all_parts(),
            TensorOp::Stack | TensorOp::StackLast => {
                return self.gather(shape, operands, |index| (index % count, index / count));
            }
            TensorOp::Slice(indices) => {
                let source = |index| sliced_index(&first.shape, indices, index);
                let (Some(None), Some(&length)) = (indices.last(), shape.last()) else {
                    return self.gather(shape, operands, |index| (0, source(index)));
                };
                let (width, starts) =
                    (self.row_parts(&shape), (0..shape.iter().product()).step_by(length));
                starts
                    .flat_map(|start| &first.parts[source(start) / length * width..][..width])
                    .copied()
                    .collect()
            }
        };
        Tensor { shape, parts }
    }
}

/// Where a component of a slice lies in the whole.
fn sliced_index(shape: &[usize], indices: &[Option<usize>], mut index: usize) -> usize {
    let (mut source, mut stride) = (0, 1);
    for (&extent, fixed) in shape.iter().zip(indices).rev() {
        source += stride * fixed.unwrap_or(index % extent);
        index /= if fixed.is_some() { 1 } else { extent };
        stride *= extent;
    }
    source
}

fn sum<M: Machine>(machine: &mut M, terms: Vec<M::Value>) -> M::Value {
    terms
        .into_iter()
        .reduce(|sum, term| machine.arithmetic(Arithmetic::Add, sum, term))
        .expect("no axis is empty")
}

/// A contraction that uses up `right`: each component is a product of vectors, summed across.
fn contract_whole<M: Machine>(
    machine: &mut M,
    shape: Shape,
    left: &Tensor<M::Value>,
    right: &Tensor<M::Value>,
) -> Tensor<M::Value> {
    let (width, lanes) = (machine.row_parts(&right.shape), machine.lanes());
    let length = right.shape[right.shape.len() - 1];
    let components = Vec::from_iter(left.parts.chunks(right.parts.len()).map(|parts| {
        let columns = Vec::from_iter((0..width).map(|column| {
            let pairs = parts.iter().zip(&right.parts).skip(column).step_by(width);
            let products =
                pairs.map(|(&a, &b)| machine.arithmetic(Arithmetic::Multiply, a, b)).collect();
            let total = sum(machine, products);
            machine.sum_lanes(total, lanes.min(length - column * lanes))
        }));
        sum(machine, columns)
    }));
    machine.assemble(shape, &components)
}

/// Any other contraction: each row is a sum of rows of `right`, weighed by components of `left`.
fn combine_rows<M: Machine>(
    machine: &mut M,
    left: &Tensor<M::Value>,
    right: &Tensor<M::Value>,
    axes: usize,
) -> Vec<M::Value> {
    let terms: usize = right.shape[..axes].iter().product();
    let (width, mut parts) = (right.parts.len() / terms, Vec::new());
    for start in (0..left.shape.iter().product()).step_by(terms) {
        let weights = Vec::from_iter((start..start + terms).map(|index| {
            let weight = machine.component(left, index);
            machine.pack(&[weight])
        }));
        for column in 0..width {
            let pairs = weights.iter().zip(right.parts[column..].iter().step_by(width));
            let products =
                pairs.map(|(&a, &b)| machine.arithmetic(Arithmetic::Multiply, a, b)).collect();
            parts.push(sum(machine, products));
        }
    }
    parts
}

fn cross<M: Machine>(
    machine: &mut M,
    left: &Tensor<M::Value>,
    right: &Tensor<M::Value>,
) -> Tensor<M::Value> {
    let size = left.shape[0];
    let turn = |machine: &mut M, vector: &Tensor<M::Value>| {
        machine.gather(vec![size], std::slice::from_ref(vector), |index| (0, (index + 1) % size))
    };
    let products = [(left, right), (right, left)].map(|(one, other)| {
        let turned = turn(machine, other);
        machine.apply(&TensorOp::MULTIPLY, &[one.clone(), turned])
    });
    let difference = machine.apply(&TensorOp::SUBTRACT, &products);
    if size == 3 {
        turn(machine, &difference)
    } else {
        machine.gather(Vec::new(), &[difference], |_| (0, 0))
    }
}
