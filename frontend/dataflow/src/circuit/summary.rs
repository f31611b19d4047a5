//! What a caller needs to know of a node without looking inside it.

use index_vec::{IndexVec, index_vec};

use super::order::Postorder;
use crate::clocked::{
    Binary, Call, Constant, Implementation, Node, NodeId, Operation, Program, Stream, Type,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The streams that do any work, without those of its callees.
    pub own_size: u32,
    /// The same with every call inlined and every iterator unrolled. It saturates.
    pub full_size: u32,
    /// What the calls that the source marks as inlined add. It saturates.
    pub forced_size: u32,
    pub can_fail: bool,
    pub is_unsafe: bool,
    pub is_called: bool,
    /// Whether some call of it is not marked as inlined.
    pub is_called_plainly: bool,
    /// Whether it or a callee has a variable with a range.
    pub has_ranges: bool,
}

/// Also gives the nodes with callees before their callers.
pub fn summarise(
    program: &Program,
    checks_assertions: bool,
) -> (IndexVec<NodeId, Summary>, Vec<NodeId>) {
    let callees = |id: NodeId| calls(&program.nodes[id]).map(|call| call.callee);
    let order = Postorder::all(program.nodes.len(), callees);
    let mut summaries = index_vec![Summary::default(); program.nodes.len()];
    for &id in &order {
        let node = &program.nodes[id];
        let is_unsafe = match node.implementation {
            Implementation::External { is_unsafe } => is_unsafe,
            Implementation::Prototype => node.outputs.is_empty(),
            Implementation::Equations(_) => false,
        };
        let mut summary =
            Summary { is_unsafe, has_ranges: !node.bounds().is_empty(), ..Summary::default() };
        let streams = streams(node);
        for stream in streams {
            let is_free = matches!(
                stream.operation,
                Operation::Copy
                    | Operation::Constant(_)
                    | Operation::Input(_)
                    | Operation::Output(_)
            );
            summary.own_size += u32::from(!is_free);
            summary.is_unsafe |= matches!(stream.operation, Operation::Print { .. });
            summary.can_fail |= match stream.operation {
                Operation::Binary(Binary::Divide | Binary::Remainder) => {
                    let divisor = &streams[stream.operands[1].index()].operation;
                    !matches!(stream.ty, Type::Float32 | Type::Float64)
                        && !matches!(divisor, Operation::Constant(Constant::Int(..=-1 | 1..)))
                }
                Operation::Index => true,
                Operation::Assert => checks_assertions,
                _ => false,
            };
        }
        summary.full_size = summary.own_size.max(1);
        for call in calls(node) {
            let callee = &mut summaries[call.callee];
            let count = call.iteration.map_or(1, |it| it.count);
            let size = callee.full_size.saturating_mul(count);
            if call.inlined {
                let copy = callee.forced_size.saturating_add(callee.own_size.max(1));
                summary.forced_size =
                    summary.forced_size.saturating_add(copy.saturating_mul(count));
            }
            summary.full_size = summary.full_size.saturating_add(size);
            summary.can_fail |= callee.can_fail;
            summary.is_unsafe |= callee.is_unsafe;
            summary.has_ranges |= callee.has_ranges;
            callee.is_called = true;
            callee.is_called_plainly |= !call.inlined;
        }
        summaries[id] = summary;
    }
    (summaries, order)
}

fn streams(node: &Node) -> &[Stream] {
    match &node.implementation {
        Implementation::Equations(equations) => &equations.streams.raw,
        _ => &[],
    }
}

fn calls(node: &Node) -> impl Iterator<Item = &Call> {
    streams(node).iter().filter_map(|stream| match &stream.operation {
        Operation::Call(call) => Some(&**call),
        _ => None,
    })
}
