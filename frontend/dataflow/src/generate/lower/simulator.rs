//! The `main` of a simulator, which hands the node and a description of its ports to the runtime.
//! The runtime's `model` module says how the description is written.

use std::fmt::Write;

use davit_midend::ir::{Linkage, Signature, Type};

use super::code::Code;
use super::driven::{Driven, opaque_port};
use super::{Lowering, Machine};
use crate::circuit::{Layout, part_name};
use crate::clocked::{self, Bounds, Definition, Node, NodeId, Program};

const MAX_COLUMNS: usize = 1 << 20;

/// Says why a node cannot be simulated, if it cannot.
pub fn check_simulated(program: &Program, layout: &Layout, node: &Node) -> Result<(), String> {
    if let Some(reason) = opaque_port(program, layout, node) {
        return Err(format!("a trace cannot hold {reason}"));
    }
    let mut columns = 0;
    for port in node.inputs.iter().chain(&node.outputs) {
        layout.for_each_scalar(&port.ty, 0, &mut |_, _| columns += 1);
        if columns > MAX_COLUMNS {
            return Err(format!("a trace has at most {MAX_COLUMNS} columns"));
        }
    }
    Ok(())
}

fn column_type(program: &Program, layout: &Layout, ty: &clocked::Type) -> Option<String> {
    Some(match ty {
        clocked::Type::Bool => format!("bool {}", layout.bool_type.bytes()),
        clocked::Type::Int => "int".to_owned(),
        clocked::Type::Float32 => "float".to_owned(),
        clocked::Type::Float64 => "double".to_owned(),
        clocked::Type::Named(id) => match &program.types[*id].definition {
            Definition::Enumeration(cases) => format!("enum {}", cases.join(" ")),
            _ => return None,
        },
        _ => return None,
    })
}

impl Lowering<'_> {
    pub fn define_main(&mut self, id: NodeId, machine: &Machine) {
        let node = &self.program.nodes[id];
        let Driven { step, reset, port_bytes, offsets, presences, .. } =
            self.define_driven(id, machine);
        let mut text = format!("{} {port_bytes} {}\n", node.name, machine.storage.state.size);
        for (index, port) in node.inputs.iter().chain(&node.outputs).enumerate() {
            let way = if index < node.inputs.len() { "in" } else { "out" };
            let flag = presences[index].map_or("-".to_owned(), |offset| offset.to_string());
            let range = node
                .input_bounds(index)
                .map_or(String::new(), |Bounds { ends: [low, high], .. }| format!(" {low} {high}"));
            let start = format!("{way} {flag}");
            self.describe(&mut text, [&start, &range], &port.name, &port.ty, offsets[index]);
        }

        let main = self.declare(
            "main",
            Signature::new(&[Type::I32, Type::I64], &[Type::I32]),
            Linkage::Export,
        );
        let mut code = Code::new(self, main);
        let mut arguments = vec![code.builder.param(0), code.builder.param(1), code.text(&text)];
        arguments.extend([reset, step].map(|function| code.builder.function_address(function)));
        let status = code.call_library("davit_simulate", &arguments, &[Type::I32]);
        code.finish(&status);
    }

    fn describe(
        &self,
        text: &mut String,
        [start, end]: [&str; 2],
        name: &str,
        ty: &clocked::Type,
        offset: u32,
    ) {
        if let Some(column) = column_type(self.program, self.layout, ty) {
            let _ = writeln!(text, "{start} {name} {offset} {column}{end}");
            return;
        }
        for index in 0..self.layout.part_count(ty) {
            let name = part_name(self.program, name, ty, index);
            let (inner, part) = self.layout.part(ty, index);
            self.describe(text, [start, end], &name, &part, offset + inner);
        }
    }
}
