//! Writes the Python module that stands for a file of nodes in another language.
//!
//! A node becomes a class around a `bytearray`. Its `step` stores each input there, calls the node's
//! code, and loads the outputs. Once those are inlined, the midend forwards the stores to the loads.
//! The module's own names start with `_davit_`, so that none of the file's can hide them.

use std::fmt::Write;

use davit_frontend::Span;
use davit_frontend::interface::{
    Definition, Fault, Interface, Literal, NamedType, Node, Port, ValueType,
};
use davit_midend::ir::Type;
use indexmap::IndexSet;

use super::spelling::{identifiers, listed, literal, string};
use crate::hir::{CType, Callee, Foreign, Program};

/// In the text, a call of this, followed by a number, is of that foreign function.
pub const FOREIGN_PREFIX: &str = "_davit_foreign_";

const PRELUDE: &str = "\
from collections import namedtuple as _davit_record
from davit._nodes import case as _davit_case, copy_node as _davit_copy, sized as _davit_sized
def _davit_error(number):
    kind, message = _davit_faults[number - 1]
    return kind(message)
";

/// The module's statements, each with the place that it is blamed on.
pub fn bindings(interface: &Interface, program: &mut Program) -> Vec<(String, Span)> {
    let mut text = PRELUDE.to_owned() + &types(interface) + &faults(interface);
    let (values, nodes) = (named_values(interface), interface.nodes.iter());
    let refused = interface.refused.iter().map(|(name, _)| name);
    // Where two things have one name in Python, the earlier keeps it.
    let names = nodes.clone().map(|it| &it.name).chain(refused).chain(values.iter().map(|it| it.0));
    let mut names = identifiers(names).into_iter();
    let classes = Vec::from_iter(nodes.zip(&mut names).map(|(node, name)| {
        let parameters = identifiers(node.inputs.iter().map(|port| &port.field.name));
        let class =
            Class { interface, node, name, parameters, program, text: String::new(), locals: 0 };
        (class.write(), node.span)
    }));
    for ((_, reason), name) in interface.refused.iter().zip(&mut names) {
        let message = string(&format!("Python cannot pass {reason}"));
        _ = writeln!(text, "def {name}(): raise __builtins_NotImplementedError__({message})");
    }
    values.iter().zip(names).for_each(|((_, value), name)| _ = writeln!(text, "{name} = {value}"));
    [(text, Span::new(interface.file, 0, 0))].into_iter().chain(classes).collect()
}

/// The names of the constants, types and constructors, each with its value.
fn named_values(interface: &Interface) -> IndexSet<(&String, String)> {
    let constants = interface.constants.iter().map(|(name, value)| (name, literal(value)));
    let (mut values, mut types) =
        (IndexSet::from_iter(constants), Vec::from_iter(interface.types.iter().enumerate()));
    types.sort_by_key(|(_, named)| !named.is_own);
    for (number, named) in types {
        values.insert((&named.name, format!("_davit_type{number}")));
        if let Definition::Enumeration(cases) = &named.definition {
            values.extend(cases.iter().map(|case| (case, string(case))));
        }
    }
    values
}

fn types(interface: &Interface) -> String {
    let definition = |(number, named): (usize, &NamedType)| match &named.definition {
        Definition::Enumeration(cases) => {
            let names = listed(cases.iter().map(|it| string(it)));
            let numbers =
                listed(cases.iter().enumerate().map(|(at, it)| format!("{}: {at}", string(it))));
            format!("_davit_type{number} = ({names})\n_davit_numbers{number} = {{{numbers}}}\n")
        }
        Definition::Record(fields) => {
            let name = string(&identifiers([&named.name])[0]);
            let fields =
                listed(identifiers(fields.iter().map(|it| &it.name)).iter().map(|it| string(it)));
            format!("_davit_type{number} = _davit_record({name}, [{fields}], rename=True)\n")
        }
    };
    interface.types.iter().enumerate().map(definition).collect()
}

fn faults(interface: &Interface) -> String {
    let faults = interface.faults.iter().map(|(fault, message)| {
        let class = match fault {
            Fault::Division => "ZeroDivisionError",
            Fault::Index => "IndexError",
            Fault::Assertion => "AssertionError",
        };
        format!("(__builtins_{class}__, {})", string(message))
    });
    format!("_davit_faults = ({})\n", listed(faults))
}

struct Class<'a> {
    interface: &'a Interface,
    node: &'a Node,
    name: String,
    parameters: Vec<String>,
    program: &'a mut Program,
    text: String,
    locals: usize,
}

/// What a number in an input must satisfy, and what an error calls it.
struct Demand {
    subject: String,
    range: Option<[f64; 2]>,
}

impl Class<'_> {
    fn write(mut self) -> String {
        let (node, parameters) = (self.node, self.parameters.clone());
        let reset = self.call(Callee::Linked(node.reset), Vec::new(), CType::Void);
        self.text = format!(
            "\
class {name}:
    __slots__ = ('_memory',)
    def __init__(self):
        self.reset()
    def __copy__(self):
        return _davit_copy(self)
    def reset(self):
        self._memory = _davit_memory = __builtins_bytearray__({bytes})
        {reset}(_davit_memory)
    def step(_davit_self, {inputs}):
        _davit_memory = _davit_self._memory
",
            name = self.name,
            bytes = node.bytes,
            inputs = parameters.join(", "),
        );
        node.inputs.iter().zip(&parameters).for_each(|(port, name)| self.store_input(port, name));
        if self.interface.faults.is_empty() {
            let step = self.call(Callee::Linked(node.step), Vec::new(), CType::Void);
            self.line(2, &format!("{step}(_davit_memory)"));
        } else {
            let step = self.call(Callee::Linked(node.step), Vec::new(), CType::Int32);
            self.line(
                2,
                &format!(
                    "if _davit_fault := {step}(_davit_memory): raise _davit_error(_davit_fault)"
                ),
            );
        }
        for (port, name) in node.inputs.iter().zip(&parameters) {
            if let Some(is_used) = self.presence(port) {
                let message =
                    string(&format!("{} is None, but is on its clock", self.subject(name)));
                self.line(
                    2,
                    &format!(
                        "if {name} is None and {is_used}: raise __builtins_TypeError__({message})"
                    ),
                );
            }
        }
        let outputs = Vec::from_iter(node.outputs.iter().map(|port| {
            let value = self.load(&port.field.ty, &port.field.offset.to_string());
            match self.presence(port) {
                Some(is_present) => format!("({value} if {is_present} else None)"),
                None => value,
            }
        }));
        self.line(2, &format!("return {}", outputs.join(", ")));
        self.text
    }

    fn subject(&self, parameter: &str) -> String {
        format!("{}.step() argument '{parameter}'", self.name)
    }

    fn presence(&mut self, port: &Port) -> Option<String> {
        port.presence.as_ref().map(|flag| self.load(&flag.ty, &flag.offset.to_string()))
    }

    fn store_input(&mut self, port: &Port, name: &str) {
        let is_slow = port.presence.is_some();
        if is_slow {
            self.line(2, &format!("if {name} is not None:"));
        }
        let demand = Demand { subject: self.subject(name), range: port.range };
        self.store(
            &port.field.ty,
            &port.field.offset.to_string(),
            name,
            &demand,
            2 + usize::from(is_slow),
        );
    }

    fn store(&mut self, ty: &ValueType, offset: &str, value: &str, demand: &Demand, depth: usize) {
        let (interface, subject) = (self.interface, string(&demand.subject));
        let part =
            |suffix: &str| Demand { subject: format!("{}{suffix}", demand.subject), ..*demand };
        let mut value = value.to_owned();
        match ty {
            ValueType::Array { element, length, stride } => {
                let (items, index) = (self.local(), self.local());
                self.line(depth, &format!("{items} = _davit_sized({value}, {length}, {subject})"));
                self.line(depth, &format!("for {index} in __builtins_range__({length}):"));
                let (offset, item) =
                    (format!("{offset} + {index} * {stride}"), format!("{items}[{index}]"));
                return self.store(element, &offset, &item, &part("[...]"), depth + 1);
            }
            &ValueType::Named(number) => match &interface.types[number].definition {
                Definition::Record(fields) => {
                    let items = self.local();
                    self.line(
                        depth,
                        &format!("{items} = _davit_sized({value}, {}, {subject})", fields.len()),
                    );
                    for (index, field) in fields.iter().enumerate() {
                        let (offset, item) =
                            (format!("{offset} + {}", field.offset), format!("{items}[{index}]"));
                        self.store(
                            &field.ty,
                            &offset,
                            &item,
                            &part(&format!(".{}", field.name)),
                            depth,
                        );
                    }
                    return;
                }
                Definition::Enumeration(_) => {
                    value = format!("_davit_case({value}, _davit_numbers{number}, {subject})");
                }
            },
            _ => {}
        }
        let (kind, stored) = scalar(ty);
        let parameters = vec![(CType::Int64, String::new()), (kind, demand.subject.clone())];
        let store = self.call(Callee::Store(stored), parameters, CType::Void);
        self.line(depth, &format!("{store}(_davit_memory, {offset}, {value})"));
        if let Some([low, high]) = demand.range.filter(|_| kind != CType::Bool) {
            let message = string(&format!("{} must be from {low} to {high}", demand.subject));
            let [low, high] = [low, high].map(|end| literal(&Literal::Float(end)));
            self.line(
                depth,
                &format!(
                    "if not {low} <= {value} <= {high}: raise __builtins_ValueError__({message})"
                ),
            );
        }
    }

    fn load(&mut self, ty: &ValueType, offset: &str) -> String {
        let (interface, mut table) = (self.interface, None);
        match ty {
            ValueType::Array { element, length, stride } => {
                let index = self.local();
                let item = self.load(element, &format!("{offset} + {index} * {stride}"));
                return format!("[{item} for {index} in __builtins_range__({length})]");
            }
            &ValueType::Named(number) => match &interface.types[number].definition {
                Definition::Record(fields) => {
                    let fields = fields
                        .iter()
                        .map(|it| self.load(&it.ty, &format!("{offset} + {}", it.offset)));
                    return format!("_davit_type{number}({})", listed(fields));
                }
                Definition::Enumeration(_) => table = Some(number),
            },
            _ => {}
        }
        let (kind, stored) = scalar(ty);
        let load = self.call(Callee::Load(stored), vec![(CType::Int64, String::new())], kind);
        let value = format!("{load}(_davit_memory, {offset})");
        table.map(|number| format!("_davit_type{number}[{value}]")).unwrap_or(value)
    }

    /// The name of a function that takes the node's memory first.
    fn call(&mut self, callee: Callee, parameters: Vec<(CType, String)>, result: CType) -> String {
        let may_print = self.interface.may_print && matches!(callee, Callee::Linked(_));
        let foreign =
            Foreign { callee, memory: Some(self.node.bytes), parameters, result, may_print };
        format!("{FOREIGN_PREFIX}{}", self.program.add_foreign(foreign).index())
    }

    fn local(&mut self) -> String {
        self.locals += 1;
        format!("_davit_{}", self.locals)
    }

    fn line(&mut self, depth: usize, statement: &str) {
        _ = writeln!(self.text, "{}{statement}", "    ".repeat(depth));
    }
}

/// What Python passes, and what memory holds.
fn scalar(ty: &ValueType) -> (CType, Type) {
    match ty {
        &ValueType::Bool(stored) => (CType::Bool, stored),
        ValueType::Float32 => (CType::Float32, Type::F32),
        ValueType::Float64 => (CType::Float64, Type::F64),
        _ => (CType::Int32, Type::I32),
    }
}
