//! Writes the Python module that stands for a file of nodes in another language.
//!
//! A node becomes a class around a `bytearray`. Its `step` stores each input there, calls the node's
//! code, and loads the outputs. Once those are inlined, the midend forwards the stores to the loads.
//! The module's own names start with `_davit_`, so that none of the file's can hide them.

use std::fmt::Write;

use davit_frontend::Span;
use davit_frontend::interface::{Definition, Fault, Interface, Literal, Node, Port, ValueType};
use davit_midend::ir::Type;

use crate::hir::{CType, Callee, Foreign, Program};

/// In the text, a call of this, followed by a number, is of that foreign function.
pub const FOREIGN_PREFIX: &str = "_davit_foreign_";

const PRELUDE: &str = "\
from collections import namedtuple as _davit_record
from davit._nodes import case as _davit_case, sized as _davit_sized
";

/// The module's statements, each with the place that it is blamed on.
pub fn bindings(interface: &Interface, program: &mut Program) -> Vec<(String, Span)> {
    let mut text = PRELUDE.to_owned();
    for (number, named) in interface.types.iter().enumerate() {
        let name = identifier(&named.name);
        match &named.definition {
            Definition::Enumeration(cases) => {
                let numbers =
                    cases.iter().enumerate().map(|(number, it)| format!("{it:?}: {number}"));
                _ = writeln!(
                    text,
                    "_davit_type{number} = ({})",
                    listed(cases.iter().map(|it| format!("{it:?}")))
                );
                _ = writeln!(text, "_davit_numbers{number} = {{{}}}", listed(numbers));
                cases.iter().for_each(|case| _ = writeln!(text, "{} = {case:?}", identifier(case)));
            }
            Definition::Record(fields) => {
                let fields = listed(fields.iter().map(|it| format!("{:?}", identifier(&it.name))));
                _ = writeln!(
                    text,
                    "_davit_type{number} = _davit_record({name:?}, [{fields}], rename=True)"
                );
            }
        }
        _ = writeln!(text, "{name} = _davit_type{number}");
    }
    for (name, value) in &interface.constants {
        _ = writeln!(text, "{} = {}", identifier(name), literal(value));
    }
    let faults = interface.faults.iter().map(|(fault, message)| {
        let class = match fault {
            Fault::Division => "ZeroDivisionError",
            Fault::Index => "IndexError",
            Fault::Assertion => "AssertionError",
        };
        format!("(__builtins_{class}__, {})", string(message))
    });
    _ = writeln!(text, "_davit_faults = ({})", listed(faults));
    _ = writeln!(
        text,
        "def _davit_fail(number):\n    kind, message = _davit_faults[number - 1]\n    raise kind(message)"
    );
    for (name, reason) in &interface.refused {
        let message = string(&format!("Python cannot pass {reason}"));
        _ = writeln!(
            text,
            "def {}(): raise __builtins_NotImplementedError__({message})",
            identifier(name)
        );
    }
    let classes = interface.nodes.iter().map(|node| {
        (Class { interface, node, program, text: String::new(), locals: 0 }.write(), node.span)
    });
    [(text, Span::new(interface.file, 0, 0))].into_iter().chain(classes).collect()
}

struct Class<'a> {
    interface: &'a Interface,
    node: &'a Node,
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
        let (node, name) = (self.node, identifier(&self.node.name));
        let reset = self.call(Callee::Linked(node.reset), Vec::new(), CType::Void);
        let parameters: String =
            node.inputs.iter().map(|it| format!(", {}", identifier(&it.field.name))).collect();
        self.text = format!(
            "\
class {name}:
    __slots__ = ('_memory',)
    def __init__(self):
        self._memory = _davit_memory = __builtins_bytearray__({bytes})
        {reset}(_davit_memory)
    def __copy__(self):
        twin = __builtins_object__.__new__(__builtins_type__(self))
        twin._memory = self._memory[:]
        return twin
    def reset(self):
        self._memory = _davit_memory = __builtins_bytearray__({bytes})
        {reset}(_davit_memory)
    def step(_davit_self{parameters}):
        _davit_memory = _davit_self._memory
",
            bytes = node.bytes
        );
        node.inputs.iter().for_each(|port| self.store_input(port));
        if self.interface.faults.is_empty() {
            let step = self.call(Callee::Linked(node.step), Vec::new(), CType::Void);
            self.line(2, &format!("{step}(_davit_memory)"));
        } else {
            let step = self.call(Callee::Linked(node.step), Vec::new(), CType::Int32);
            self.line(
                2,
                &format!("if _davit_fault := {step}(_davit_memory): _davit_fail(_davit_fault)"),
            );
        }
        for port in &node.inputs {
            if let Some(is_used) = self.presence(port) {
                let name = identifier(&port.field.name);
                let message =
                    string(&format!("{} is None, but is on its clock", self.subject(port)));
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

    fn subject(&self, port: &Port) -> String {
        format!("{}.step() argument '{}'", self.node.name, identifier(&port.field.name))
    }

    fn presence(&mut self, port: &Port) -> Option<String> {
        port.presence.as_ref().map(|flag| self.load(&flag.ty, &flag.offset.to_string()))
    }

    fn store_input(&mut self, port: &Port) {
        let (name, is_slow) = (identifier(&port.field.name), port.presence.is_some());
        if is_slow {
            self.line(2, &format!("if {name} is not None:"));
        }
        let demand = Demand { subject: self.subject(port), range: port.range };
        self.store(
            &port.field.ty,
            &port.field.offset.to_string(),
            &name,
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

fn literal(value: &Literal) -> String {
    match value {
        Literal::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
        Literal::Int(number) => number.to_string(),
        Literal::Float(number) if number.is_finite() => format!("{number:?}"),
        Literal::Float(number) => format!("__builtins_float__('{number}')"),
        Literal::Constructor(name) => string(name),
        Literal::Record(number, fields) => {
            format!("_davit_type{number}({})", listed(fields.iter().map(literal)))
        }
        Literal::Array(items) => format!("[{}]", listed(items.iter().map(literal))),
        Literal::Repeat(item, count) => {
            format!("[{} for _ in __builtins_range__({count})]", literal(item))
        }
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.map(|item| item + ", ").collect()
}

fn string(text: &str) -> String {
    let escaped = text.chars().map(|it| match it {
        ' '..='~' if it != '"' && it != '\\' => it.to_string(),
        _ => format!("\\U{:08x}", u32::from(it)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// A prime is spelt as in C. A name that Python keeps for itself gains `_`.
fn identifier(name: &str) -> String {
    let spelt = name.replace('\'', "_prime").replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    let is_name =
        ruff_python_parser::parse_expression(&spelt).is_ok_and(|it| it.expr().is_name_expr());
    match spelt.strip_prefix("__") {
        Some(rest) => format!("_dunder_{rest}"),
        None if is_name => spelt,
        None => spelt + "_",
    }
}
