//! The `main` of a simulator, which hands the node and a description of its ports to the runtime.
//! The runtime's `model` module says how the description is written.

use std::fmt::Write;

use davit_midend::ir::{Linkage, Position, Signature, Type};

use super::Lowering;
use super::calls::Ports;
use super::code::Code;
use super::reset::Extent;
use crate::circuit::{Fault, Layout, part_name};
use crate::clocked::{self, Bounds, Definition, Node, NodeId, Program};

const MAX_COLUMNS: usize = 1 << 20;

/// Says why a node cannot be simulated, if it cannot.
pub fn check_simulated(program: &Program, layout: &Layout, node: &Node) -> Result<(), String> {
    let mut columns = 0;
    for port in node.inputs.iter().chain(&node.outputs) {
        let mut has_text = true;
        layout.for_each_scalar(&port.ty, 0, &mut |_, ty| {
            has_text &= column_type(program, layout, ty).is_some();
            columns += 1;
        });
        if !has_text {
            return Err(format!(
                "a trace cannot hold `{}`, which has a string or an abstract type",
                port.name
            ));
        }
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
    /// The step takes the state, and one buffer that holds the inputs, outputs and presence flags.
    pub fn define_main(&mut self, id: NodeId) {
        let (node, layout) = (&self.program.nodes[id], self.layout);
        let (ports, slow) = (|| node.inputs.iter().chain(&node.outputs), node.slow_ports());
        let types =
            ports().map(|port| port.ty.clone()).chain(slow.iter().map(|_| clocked::Type::Bool));
        let (buffer, offsets) = layout.structure(types);
        let mut flags = vec!["-".to_owned(); ports().count()];
        for (&(port, _), offset) in slow.iter().zip(&offsets[flags.len()..]) {
            flags[port] = offset.to_string();
        }
        let mut text = format!("{} {} {}\n", node.name, buffer.size, self.states[id].size);
        for (index, port) in ports().enumerate() {
            let start = format!(
                "{} {}",
                if index < node.inputs.len() { "in" } else { "out" },
                flags[index]
            );
            let range = node
                .input_bounds(index)
                .map_or(String::new(), |Bounds { ends: [low, high], .. }| format!(" {low} {high}"));
            self.describe(&mut text, [&start, &range], &port.name, &port.ty, offsets[index]);
        }

        let step =
            self.declare("simulated.step", Signature::new(&[Type::I64; 2], &[]), Linkage::Local);
        let machine = self.machines[id].as_ref().expect("the node is compiled");
        self.define_step(step, id, machine, |code| {
            let (inputs, outputs) = offsets.split_at(node.inputs.len());
            Ports {
                values: vec![code.builder.param(0)],
                inputs: inputs.iter().map(|&offset| (0, Some(offset))).collect(),
                outputs: outputs.iter().map(|&offset| (0, offset)).collect(),
                state: code.builder.param(1),
            }
        });
        let reset = self.reset(id, Extent::Whole);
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

impl Code<'_, '_> {
    /// Ends the program. Only a simulator says why.
    pub fn fail(&mut self, fault: Fault, Position { file, line, column, .. }: Position) {
        if self.unit.simulated.is_none() {
            self.call_library("abort", &[], &[]);
            return;
        }
        let reason = match fault {
            Fault::Division => "division by zero",
            Fault::Index => "index out of range",
            Fault::Assertion => "assertion failed",
        };
        let path = self.unit.sources[file].path().display();
        let message = self.text(&format!("{path}:{line}:{column}: error: {reason}"));
        self.call_library("davit_simulator_fail", &[message], &[]);
    }

    fn text(&mut self, text: &str) -> davit_midend::ir::Value {
        self.pooled(&[text.as_bytes(), &[0]].concat())
    }
}
