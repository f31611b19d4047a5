//! Heptagon's iterators. The core iterates a node over one dimension, so an operator gets a node
//! of its own, and each further dimension a node that iterates over the ones inside it.

use davit_frontend::Span;

use super::Builder;
use super::builder::{Value, Values};
use super::calls::{Callee, expect_arguments};
use super::types::same;
use crate::clocked::{Iteration, NodeId, Operation, Type};
use crate::fault::{Result, fail};
use crate::tree::{self, Call, IteratorKind};

/// What the operands of an iterator are.
#[derive(Clone, Copy)]
struct Layout {
    kind: &'static IteratorKind,
    shared: usize,
}

impl Layout {
    /// Whether the operand at `index` among `count` is an array to go through.
    fn is_array(self, index: usize, count: usize) -> bool {
        index >= self.shared && index + usize::from(self.kind.accumulates) < count
    }

    /// Where the index goes among `count` operands.
    fn index_place(self, count: usize) -> usize {
        count - usize::from(self.kind.accumulates)
    }
}

impl<'t> Builder<'_, 't> {
    pub(super) fn iterate(
        &mut self,
        callee: Callee,
        call: &'t Call,
        iterator: &'t tree::Iteration,
        span: Span,
    ) -> Result<Values> {
        let kind = iterator.kind;
        let lengths: Vec<_> =
            iterator.sizes.iter().map(|size| self.length(size)).collect::<Result<_>>()?;
        let mut operands = self.expressions(&iterator.shared)?;
        let layout = Layout { kind, shared: operands.len() };
        operands.extend(self.expressions(&call.arguments)?);
        if kind.accumulates && operands.len() == layout.shared {
            return fail(span, format!("`{}` needs an accumulator", kind.name));
        }

        let indices = if kind.indexed { lengths.len() } else { 0 };
        let mut node = match callee {
            Callee::Node(id) => self.instance(id, &call.parameters, &[], span)?,
            Callee::Intrinsic(intrinsic) => {
                let inputs = self.element_types(layout, &operands, lengths.len(), indices)?;
                self.synthesise(inputs, span, |inner, inputs| {
                    inner.intrinsic(intrinsic, call, inputs, span)
                })?
            }
        };
        self.check_iterated(node, call, layout, &lengths, &operands, span)?;

        let (&outermost, inner) = lengths.split_last().expect("the parser wants a size");
        for &length in inner {
            node = self.over_dimension(node, layout, length, span)?;
        }
        self.emit_iteration(node, layout, outermost, &operands, span)
    }

    /// The inputs that a callee needs, to be iterated over `operands`.
    fn element_types(
        &self,
        layout: Layout,
        operands: &[Value],
        dimensions: usize,
        indices: usize,
    ) -> Result<Vec<Type>> {
        let mut types = Vec::new();
        for (index, &operand) in operands.iter().enumerate() {
            let mut ty = self.ty(operand).clone();
            if layout.is_array(index, operands.len()) {
                for _ in 0..dimensions {
                    (ty, _) = self.shape(&ty, operand.span)?;
                }
            }
            types.push(ty);
        }
        let place = layout.index_place(types.len());
        types.splice(place..place, vec![Type::Int; indices]);
        Ok(types)
    }

    fn check_iterated(
        &self,
        node: NodeId,
        call: &Call,
        layout: Layout,
        lengths: &[u32],
        operands: &[Value],
        span: Span,
    ) -> Result<()> {
        let (Layout { kind, .. }, ports) = (layout, &self.globals.program.nodes[node]);
        let needs =
            |what: &str| fail(span, format!("for `{}`, `{}` must {what}", kind.name, call.callee));
        let mut inputs: Vec<&Type> = ports.inputs.iter().map(|input| &input.ty).collect();
        if kind.indexed {
            let place = layout.index_place(operands.len());
            let indices = place..place + lengths.len();
            if inputs.get(indices.clone()).is_none_or(|all| all.iter().any(|ty| **ty != Type::Int))
            {
                return needs("take an `int` index after the elements");
            }
            inputs.drain(indices);
        }
        expect_arguments(&call.callee.name, inputs.len(), operands, span)?;
        for (index, (&operand, &input)) in operands.iter().zip(&inputs).enumerate() {
            let dimensions = if layout.is_array(index, operands.len()) { lengths } else { &[] };
            let array = |ty, &length| self.array_type(ty, length, operand.span);
            self.expect(operand, &dimensions.iter().try_fold(input.clone(), array)?)?;
        }
        let accumulators = inputs.last().zip(ports.outputs.last());
        if kind.accumulates && accumulators.is_none_or(|(input, output)| !same(input, &output.ty)) {
            return needs("give a last output of the accumulator's type");
        }
        if !kind.maps && ports.outputs.len() != 1 {
            return needs("have one output");
        }
        Ok(())
    }

    /// A node that iterates `node` over an inner dimension. If the iterator is indexed, the index of
    /// the dimension outside comes in as a scalar, and goes to each instance.
    fn over_dimension(
        &mut self,
        node: NodeId,
        layout: Layout,
        length: u32,
        span: Span,
    ) -> Result<NodeId> {
        let ports = &self.globals.program.nodes[node].inputs;
        let mut inputs: Vec<Type> = ports.iter().map(|input| input.ty.clone()).collect();
        let outer_index = layout.kind.indexed.then(|| {
            inputs.remove(layout.index_place(inputs.len()) - 1);
            layout.index_place(inputs.len()) - 1
        });
        for index in 0..inputs.len() {
            if layout.is_array(index, inputs.len()) && Some(index) != outer_index {
                inputs[index] = Type::array(inputs[index].clone(), length);
            }
        }
        self.synthesise(inputs, span, |inner, inputs| {
            let mut operands = inputs.to_vec();
            if let Some(index) = outer_index {
                let ty = Type::array(Type::Int, length);
                operands[index] = inner.emit(Operation::Repeat, &[inputs[index]], ty, span);
            }
            inner.emit_iteration(node, layout, length, &operands, span)
        })
    }

    fn emit_iteration(
        &mut self,
        node: NodeId,
        layout: Layout,
        count: u32,
        operands: &[Value],
        span: Span,
    ) -> Result<Values> {
        let IteratorKind { indexed, accumulates, .. } = *layout.kind;
        let ports = &self.globals.program.nodes[node].outputs;
        let mut outputs: Vec<Type> = ports.iter().map(|output| output.ty.clone()).collect();
        for gathered in &mut outputs[..ports.len() - usize::from(accumulates)] {
            *gathered = self.array_type(gathered.clone(), count, span)?;
        }
        let iteration = Iteration { count, shared: layout.shared as u32, indexed, accumulates };
        Ok(self.emit_call(node, false, Some(iteration), operands, outputs, span))
    }
}
