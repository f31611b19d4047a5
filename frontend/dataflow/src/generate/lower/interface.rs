//! Describes a file's nodes, types and constants to the language that imports it.

use davit_accuracy::Precision;
use davit_frontend::FileId;
use davit_frontend::interface::{self, Field, Interface, Literal, NamedType, Port, ValueType};
use davit_midend::ir::{FuncId, Inlining, Linkage, Signature, Type};
use index_vec::IndexVec;

use super::Lowering;
use super::code::{Address, Code};
use super::driven::{Driven, is_opaque};
use crate::circuit::Layout;
use crate::clocked::{self, Constant, Definition, Implementation, Program, TypeId};

impl Lowering<'_> {
    pub fn interface(&mut self, file: FileId, driven: &[Driven]) -> Interface {
        let (program, types) = (self.program, Types::new(self.program, self.layout));
        if self.faults.is_empty() {
            self.pending_fault = None;
        }
        let nodes = driven.iter().map(|driven| self.describe_node(driven, &types)).collect();
        let constants = program.constants.iter();
        let constants = constants.filter(|it| !is_opaque(program, self.layout, &it.ty));
        let is_in_c = |node: &clocked::Node| match node.implementation {
            Implementation::Equations(_) => false,
            Implementation::External { .. } => true,
            Implementation::Prototype => node.outputs.is_empty(),
        };
        Interface {
            file,
            may_print: program.nodes.iter().any(is_in_c)
                || self.imports.keys().any(|it| it.ends_with("printf")),
            constants: constants
                .map(|it| (it.name.clone(), types.literal(&it.value, &it.ty)))
                .collect(),
            types: types.described,
            nodes,
            refused: Vec::new(),
            faults: std::mem::take(&mut self.faults),
        }
    }

    /// An instance holds the ports, and then the state.
    fn describe_node(&mut self, driven: &Driven, types: &Types) -> interface::Node {
        let (node, state) =
            (&self.program.nodes[driven.node], driven.port_bytes.next_multiple_of(8));
        let ports = node.inputs.iter().chain(&node.outputs).enumerate();
        let mut inputs = Vec::from_iter(ports.map(|(index, port)| {
            let field = |ty, offset| Field { name: port.name.clone(), ty: types.of(ty), offset };
            let bounds = node.input_bounds(index);
            Port {
                field: field(&port.ty, driven.offsets[index]),
                presence: driven.presences[index].map(|flag| field(&clocked::Type::Bool, flag)),
                range: bounds
                    .map(|it| it.ends.each_ref().map(|end| Precision::Double.nearest(end))),
            }
        }));
        interface::Node {
            name: node.name.clone(),
            span: node.span,
            bytes: state + driven.state_bytes,
            reset: self.define_entry(driven.reset, state),
            step: self.define_entry(driven.step, state),
            outputs: inputs.split_off(node.inputs.len()),
            inputs,
        }
    }

    /// Calls a step or a reset with the parts of an instance.
    fn define_entry(&mut self, callee: FuncId, state: u32) -> FuncId {
        let function = &mut self.module.functions[callee];
        // The entry is all that calls it, and is itself judged as a whole.
        function.inlining = Inlining::Always;
        let name = function.name[self.prefix.len()..].to_owned() + ".entry";
        let is_step = function.signature.params.len() == 2;
        let results = Vec::from_iter(self.pending_fault.filter(|_| is_step).map(|_| Type::I32));
        let entry = self.declare(&name, Signature::new(&[Type::I64], &results), Linkage::Local);
        let mut code = Code::new(self, entry);
        let memory = code.builder.param(0);
        let state = code.pointer(Address { base: memory, offset: state });
        let fault = if is_step {
            code.catch_fault(|code| _ = code.call(callee, &[memory, state], &[]))
        } else {
            code.call(callee, &[state], &[]);
            None
        };
        code.finish(fault.as_slice());
        entry
    }
}

/// The enumerations and records that another language can hold.
struct Types<'a> {
    program: &'a Program,
    layout: &'a Layout,
    described: Vec<NamedType>,
    /// Meaningless for the types that are left out.
    numbers: IndexVec<TypeId, usize>,
}

impl<'a> Types<'a> {
    fn new(program: &'a Program, layout: &'a Layout) -> Self {
        let mut types = Types { program, layout, described: Vec::new(), numbers: IndexVec::new() };
        for (id, declaration) in program.types.iter_enumerated() {
            let named = clocked::Type::Named(id);
            let definition = match &declaration.definition {
                Definition::Enumeration(cases) => {
                    Some(interface::Definition::Enumeration(cases.clone()))
                }
                Definition::Record(fields) if !is_opaque(program, layout, &named) => {
                    let fields = fields.iter().zip(layout.fields(&named));
                    let fields = fields.map(|((name, ty), &(offset, _))| Field {
                        name: name.clone(),
                        ty: types.of(ty),
                        offset,
                    });
                    Some(interface::Definition::Record(fields.collect()))
                }
                _ => None,
            };
            types.numbers.push(types.described.len());
            let (name, is_own) = (declaration.name.clone(), declaration.module == program.module);
            types.described.extend(definition.map(|definition| NamedType {
                name,
                is_own,
                definition,
            }));
        }
        types
    }

    fn of(&self, ty: &clocked::Type) -> ValueType {
        match ty {
            clocked::Type::Bool => ValueType::Bool(self.layout.bool_type),
            clocked::Type::Int => ValueType::Int32,
            clocked::Type::Float32 => ValueType::Float32,
            clocked::Type::Float64 => ValueType::Float64,
            clocked::Type::Named(id) => ValueType::Named(self.numbers[*id]),
            clocked::Type::Array(element, length) => ValueType::Array {
                element: self.of(element).into(),
                length: *length,
                stride: self.layout.shape(element).size,
            },
            clocked::Type::String | clocked::Type::Unit => unreachable!("it is not opaque"),
        }
    }

    fn literal(&self, constant: &Constant, ty: &clocked::Type) -> Literal {
        let part = |index| self.literal(constant.part(index), &self.layout.part(ty, index).1);
        let parts = || (0..self.layout.part_count(ty)).map(part).collect();
        match (constant, ty) {
            (&Constant::Bool(truth), _) => Literal::Bool(truth),
            (&Constant::Int(case), clocked::Type::Named(id))
                if let Definition::Enumeration(cases) = &self.program.types[*id].definition =>
            {
                Literal::Constructor(cases[case as usize].clone())
            }
            (&Constant::Int(number), _) => Literal::Int(number),
            (&Constant::Float(number, _), clocked::Type::Float32) => {
                Literal::Float((number as f32).into())
            }
            (&Constant::Float(number, _), _) => Literal::Float(number),
            (_, clocked::Type::Named(id)) => Literal::Record(self.numbers[*id], parts()),
            (Constant::Repeat(_), _) => Literal::Repeat(part(0).into(), self.layout.part_count(ty)),
            _ => Literal::Array(parts()),
        }
    }
}
