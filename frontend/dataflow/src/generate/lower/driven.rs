//! The form of a node that a simulator or another language drives. Its step takes one buffer, which
//! holds the inputs, the outputs and their presence flags, and then the state.

use davit_midend::ir::{FuncId, Linkage, Signature, Type};

use super::calls::Ports;
use super::reset::Extent;
use super::{Lowering, Machine};
use crate::circuit::Layout;
use crate::clocked::{self, Definition, Node, NodeId, Program};

pub struct Driven {
    pub node: NodeId,
    pub step: FuncId,
    /// Takes the state.
    pub reset: FuncId,
    pub state_bytes: u32,
    pub port_bytes: u32,
    /// Of each input, and then each output.
    pub offsets: Vec<u32>,
    /// The offsets of the flags of those that are not on the base clock.
    pub presences: Vec<Option<u32>>,
}

/// Names a port whose values only C can make, if there is one.
pub fn opaque_port(program: &Program, layout: &Layout, node: &Node) -> Option<String> {
    let mut ports = node.inputs.iter().chain(&node.outputs);
    let port = ports.find(|port| is_opaque(program, layout, &port.ty))?;
    Some(format!("`{}`, which has a string or an abstract type", port.name))
}

pub fn is_opaque(program: &Program, layout: &Layout, ty: &clocked::Type) -> bool {
    match ty.element() {
        clocked::Type::String | clocked::Type::Unit => true,
        named @ clocked::Type::Named(id) => {
            matches!(program.types[*id].definition, Definition::Abstract)
                || layout.fields(named).iter().any(|(_, ty)| is_opaque(program, layout, ty))
        }
        _ => false,
    }
}

impl Lowering<'_> {
    pub fn define_driven(&mut self, id: NodeId, machine: &Machine) -> Driven {
        let node = &self.program.nodes[id];
        let (ports, slow) = (node.inputs.iter().chain(&node.outputs), node.slow_ports());
        let types = ports.map(|port| port.ty.clone());
        let (buffer, mut offsets) =
            self.layout.structure(types.chain(slow.iter().map(|_| clocked::Type::Bool)));

        let mut declare = |suffix, arity| {
            let signature = Signature::new(&vec![Type::I64; arity], &[]);
            self.declare(&format!("{}.{suffix}", node.name), signature, Linkage::Local)
        };
        let (step, reset) = (declare("step", 2), declare("reset", 1));
        self.define_step(step, id, machine, |code| {
            let (inputs, outputs) = offsets.split_at(node.inputs.len());
            Ports {
                values: vec![code.builder.param(0)],
                inputs: inputs.iter().map(|&offset| (0, Some(offset))).collect(),
                outputs: outputs.iter().map(|&offset| (0, offset)).collect(),
                state: code.builder.param(1),
            }
        });
        self.define_reset(reset, machine, Extent::Whole);

        let flags = offsets.split_off(offsets.len() - slow.len());
        let mut presences = vec![None; offsets.len()];
        slow.iter().zip(flags).for_each(|(&(port, _), flag)| presences[port] = Some(flag));
        let (state_bytes, port_bytes) = (machine.storage.state.size, buffer.size);
        Driven { node: id, step, reset, state_bytes, port_bytes, offsets, presences }
    }
}
