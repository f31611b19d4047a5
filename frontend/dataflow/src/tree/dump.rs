//! The tree as text, for `-fdump-tree`: a line for each declaration and statement, and expressions
//! as nested lists that show how they were grouped.

use std::fmt::{self, Display, Formatter};

use super::*;

pub fn dump(module: &str, file: &File) -> String {
    let mut out = Lines::default();
    out.section(format_args!("module {module}"), |out| {
        for Import { kind, name } in &file.imports {
            match kind {
                ImportKind::Open | ImportKind::OpenLibrary => out.line(format_args!("open {name}")),
                ImportKind::Include => out.line(format_args!("include {name}")),
                ImportKind::Mention => {}
            }
        }
        file.items.iter().for_each(|item| out.item(item));
    });
    out.text
}

#[derive(Default)]
struct Lines {
    text: String,
    depth: usize,
}

impl Lines {
    fn line(&mut self, line: impl Display) {
        self.text += &format!("{:1$}{line}\n", "", 2 * self.depth);
    }

    fn section(&mut self, heading: impl Display, contents: impl FnOnce(&mut Self)) {
        self.line(heading);
        self.depth += 1;
        contents(self);
        self.depth -= 1;
    }

    fn each(&mut self, word: &str, items: &[impl Display]) {
        items.iter().for_each(|item| self.line(format_args!("{word} {item}")));
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Type(name, definition) => {
                self.section(format_args!("type {name}"), |out| match definition {
                    TypeDefinition::Abstract => {}
                    TypeDefinition::Alias(ty) => out.line(format_args!("alias {ty}")),
                    TypeDefinition::Enumeration(names) => out.each("constructor", names),
                    TypeDefinition::Record(fields) => {
                        for (name, ty) in fields {
                            out.line(format_args!("field {name} : {ty}"));
                        }
                    }
                })
            }
            Item::Constant(name, None, value) => self.line(format_args!("const {name} = {value}")),
            Item::Constant(name, Some(ty), value) => {
                self.line(format_args!("const {name} : {ty} = {value}"));
            }
            Item::Node(node) => self.node(node),
        }
    }

    fn node(&mut self, node: &Node) {
        let safety = if node.is_unsafe { "unsafe " } else { "" };
        let kind = if node.is_function { "function" } else { "node" };
        self.section(format_args!("{safety}{kind} {}", node.name), |out| {
            out.each("parameter", &node.parameters);
            out.each("constraint", &node.constraints);
            out.each("input", &node.inputs);
            out.each("output", &node.outputs);
            if let Some(contract) = &node.contract {
                out.section("contract", |out| {
                    out.block(&contract.block);
                    out.each("condition", &contract.conditions);
                    out.each("controllable", &contract.controllables);
                });
            }
            match &node.body {
                Body::Block(block) => out.block(block),
                Body::External => out.line("external"),
                Body::Prototype => out.line("prototype C"),
            }
        });
    }

    fn block(&mut self, block: &Block) {
        self.each("local", &block.locals);
        block.statements.iter().for_each(|statement| self.statement(&statement.kind));
    }

    fn nested(&mut self, heading: impl Display, block: &Block) {
        self.section(heading, |out| out.block(block));
    }

    fn statement(&mut self, statement: &StatementKind) {
        match statement {
            StatementKind::Equation(targets, value) => {
                self.line(format_args!("define{} = {value}", spaced(targets)));
            }
            StatementKind::Assert(condition) => self.line(format_args!("assert {condition}")),
            StatementKind::Automaton(states) => self.section("automaton", |out| {
                for state in states {
                    out.section(format_args!("state {}", state.name), |out| {
                        out.each("unless", &state.unless);
                        out.block(&state.body);
                        out.each("until", &state.until);
                    });
                }
            }),
            StatementKind::Switch(selector, cases) => {
                self.section(format_args!("switch {selector}"), |out| {
                    for (case, block) in cases {
                        out.nested(format_args!("case {case}"), block);
                    }
                });
            }
            StatementKind::Present(cases, default) => self.section("present", |out| {
                for (condition, block) in cases {
                    out.nested(format_args!("case {condition}"), block);
                }
                out.nested("default", default);
            }),
            StatementKind::Reset(block, condition) => {
                self.nested(format_args!("reset every {condition}"), block);
            }
            StatementKind::Block(block) => self.nested("block", block),
            StatementKind::Range(name, bounds) => {
                self.line(format_args!("range {name}{}", spaced(&bounds[..])));
            }
            StatementKind::Annotation(key, value) => {
                self.line(format_args!("annotation {key} {value}"));
            }
        }
    }
}

/// Each item after a space.
fn spaced(items: &[impl Display]) -> impl Display {
    fmt::from_fn(move |f| items.iter().try_for_each(|item| write!(f, " {item}")))
}

fn pairs(pairs: &[(impl Display, Expression)]) -> impl Display {
    fmt::from_fn(move |f| pairs.iter().try_for_each(|(key, value)| write!(f, " ({key} {value})")))
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.module.iter().try_for_each(|module| write!(f, "{module}."))?;
        self.name.fmt(f)
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.base.fmt(f)?;
        self.sizes.iter().try_for_each(|size| write!(f, "^{size}"))
    }
}

impl Display for Clock {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "(clock{}{})", if self.from_base { " ." } else { "" }, spaced(&self.samplings))
    }
}

impl Display for Sampling {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "({} {})", self.case, self.selector)
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.name.fmt(f)?;
        self.ty.iter().try_for_each(|ty| write!(f, " : {ty}"))?;
        self.clock.iter().try_for_each(|clock| write!(f, " {clock}"))?;
        match &self.role {
            Role::Stream => Ok(()),
            Role::Last(first) => write!(f, " (last{})", spaced(first.as_slice())),
            Role::Parameter => write!(f, " (static)"),
            Role::Constant(value) => write!(f, " (const {value})"),
        }
    }
}

impl Display for Transition {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let verb = if self.restarts { "restart" } else { "resume" };
        write!(f, "{} {verb} {}", self.guard, self.target)
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        use ExpressionKind::*;
        match &self.kind {
            Bool(value) => value.fmt(f),
            Int(value) => value.fmt(f),
            Float(digits) => digits.fmt(f),
            String(text) => write!(f, "{text:?}"),
            Name(path) => path.fmt(f),
            Last(name) => write!(f, "(last {name})"),
            Tuple(parts) => write!(f, "(tuple{})", spaced(parts)),
            Unary(operator, operand) => write!(f, "({} {operand})", operator.text),
            Chain(first, rest) => {
                rest.iter().rev().try_for_each(|(operator, _)| write!(f, "({} ", operator.text))?;
                first.fmt(f)?;
                rest.iter().try_for_each(|(_, operand)| write!(f, " {operand})"))
            }
            If(parts) => write!(f, "(if{})", spaced(&parts[..])),
            Call(call) => call.fmt(f),
            Pre(operand) => write!(f, "(pre {operand})"),
            Arrow(first, later) => write!(f, "(-> {first} {later})"),
            Fby(first, delayed) => write!(f, "(fby {first} {delayed})"),
            When(operand, sampling) => write!(f, "(when {operand} {sampling})"),
            Merge(selector, arms) => write!(f, "(merge {selector}{})", pairs(arms)),
            Split(selector, operand) => write!(f, "(split {selector} {operand})"),
            OnClock(operand, clock) => write!(f, "(on {operand} {clock})"),
            Record(ty, fields) => write!(f, "(record{}{})", spaced(ty.as_slice()), pairs(fields)),
            Field(record, field) => write!(f, "(field {record} {field})"),
            WithField(record, field, value) => write!(f, "(with-field {record} {field} {value})"),
            Array(elements) => write!(f, "(array{})", spaced(elements)),
            Repeat(element, size) => write!(f, "(repeat {element} {size})"),
            Concatenate(front, back) => write!(f, "(concatenate {front} {back})"),
            Slice(parts) => write!(f, "(slice{})", spaced(&parts[..])),
            Index(array, index) => write!(f, "(index {array} {index})"),
            IndexClamped(array, index) => write!(f, "(index-clamped {array} {index})"),
            IndexOr(array, at, default) => write!(f, "(index-or {array}{} {default})", spaced(at)),
            WithElement(array, at, value) => {
                write!(f, "(with-element {array}{} {value})", spaced(at))
            }
        }
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let list = |f: &mut Formatter, word: &str, items: &[Expression]| match items {
            [] => Ok(()),
            _ => write!(f, " ({word}{})", spaced(items)),
        };
        let verb = self.iterator.as_ref().map_or("call", |iterator| iterator.kind.name);
        write!(f, "({}{verb} {}", if self.inlined { "inlined " } else { "" }, self.callee)?;
        list(f, "static", &self.parameters)?;
        if let Some(iterator) = &self.iterator {
            list(f, "sizes", &iterator.sizes)?;
            list(f, "shared", &iterator.shared)?;
        }
        list(f, "every", self.reset.as_slice())?;
        write!(f, "{})", spaced(&self.arguments))
    }
}
