//! Rewrites operators on arrays that stay in memory as iterators, so that they become loops.
//!
//! ```text
//! a + b    becomes    map add (a, b)
//! a = b    becomes    fold equal (a, b, true)
//! ```

use davit_frontend::Span;
use smallvec::SmallVec;

use super::{Kind, Layout};
use crate::clocked::{
    Binary, Call, Clock, ClockId, Constant, Equations, Implementation, Iteration, Node, NodeId,
    Operation, Port, Program, Stream, StreamId, Type, Unary,
};

pub fn expand_elementwise(program: &mut Program, layout: &Layout) {
    // The nodes that this adds, and the streams that it adds to a node, are expanded in turn.
    let mut next = NodeId::new(0);
    while next < program.nodes.len_idx() {
        let first_helper = program.nodes.len();
        let mut helpers = Vec::new();
        if let Implementation::Equations(equations) = &mut program.nodes[next].implementation {
            let mut id = StreamId::new(0);
            while id < equations.streams.len_idx() {
                let callee = NodeId::new(first_helper + helpers.len());
                helpers.extend(expand(equations, id, callee, layout));
                id += 1;
            }
        }
        program.nodes.extend(helpers);
        next += 1;
    }
}

/// Returns the node that the stream now calls as `callee`, if it does.
fn expand(
    equations: &mut Equations,
    id: StreamId,
    callee: NodeId,
    layout: &Layout,
) -> Option<Node> {
    let stream = &equations.streams[id];
    if !matches!(stream.operation, Operation::Unary(_) | Operation::Binary(_)) {
        return None;
    }
    let ty = equations.streams[stream.operands[0]].ty.clone();
    if layout.shape(&ty).leaves.iter().all(|(_, kind)| matches!(kind, Kind::Scalar(_))) {
        return None;
    }
    let Stream { operation, mut operands, clock, span, .. } = stream.clone();
    let mut adder = Adder { equations, clock, span };
    let equal = Operation::Binary(Binary::Equal);
    let mut helper = None;
    let (operation, operands): (_, SmallVec<_>) = match &ty {
        _ if operation == Operation::Binary(Binary::NotEqual) => {
            let same = adder.add(equal, &operands, Type::Bool);
            (Operation::Unary(Unary::Not), [same].into_iter().collect())
        }
        Type::Array(element, count) => {
            let accumulates = operation == equal;
            helper = Some(element_node(operation, operands.len(), element, span));
            operands.extend(accumulates.then(|| adder.truth()));
            let iteration =
                Some(Iteration { count: *count, shared: 0, indexed: false, accumulates });
            let call = Call { callee, resets: Vec::new(), inlined: false, iteration };
            let call = adder.add(Operation::Call(Box::new(call)), &operands, Type::Unit);
            (Operation::Output(0), [call].into_iter().collect())
        }
        _ => {
            let mut all = adder.truth();
            for ((_, field), index) in layout.fields(&ty).iter().zip(0..) {
                let part = |&record| adder.add(Operation::Part(index), &[record], field.clone());
                let parts: Vec<_> = operands.iter().map(part).collect();
                let same = adder.add(equal.clone(), &parts, Type::Bool);
                all = adder.add(Operation::Binary(Binary::And), &[all, same], Type::Bool);
            }
            (Operation::Copy, [all].into_iter().collect())
        }
    };
    let stream = &mut equations.streams[id];
    (stream.operation, stream.operands) = (operation, operands);
    helper
}

/// A function that applies `operation` to one element of each array.
fn element_node(operation: Operation, arity: usize, element: &Type, span: Span) -> Node {
    let accumulates = operation == Operation::Binary(Binary::Equal);
    let result = if accumulates { Type::Bool } else { element.clone() };
    let mut types = vec![element.clone(); arity];
    types.extend(accumulates.then_some(Type::Bool));

    let mut equations = Equations::default();
    let mut adder = Adder { equations: &mut equations, clock: Clock::BASE, span };
    let input = |(ty, port): (&Type, u32)| adder.add(Operation::Input(port), &[], ty.clone());
    let inputs: Vec<_> = types.iter().zip(0..).map(input).collect();
    let mut output = adder.add(operation, &inputs[..arity], result.clone());
    if accumulates {
        output = adder.add(Operation::Binary(Binary::And), &[inputs[arity], output], Type::Bool);
    }
    equations.outputs.push(output);
    let port = |ty| Port { name: String::new(), ty };
    Node {
        module: String::new(),
        name: "elementwise".to_owned(),
        span,
        exported: false,
        stateful: false,
        inputs: types.into_iter().map(port).collect(),
        outputs: vec![port(result)],
        implementation: Implementation::Equations(equations),
        sizes: None,
    }
}

struct Adder<'a> {
    equations: &'a mut Equations,
    clock: ClockId,
    span: Span,
}

impl Adder<'_> {
    fn add(&mut self, operation: Operation, operands: &[StreamId], ty: Type) -> StreamId {
        let (operands, clock, span) = (operands.into(), self.clock, self.span);
        self.equations.streams.push(Stream { operation, operands, ty, clock, span, name: None })
    }

    fn truth(&mut self) -> StreamId {
        self.add(Operation::Constant(Constant::Bool(true)), &[], Type::Bool)
    }
}
