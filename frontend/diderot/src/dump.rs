//! The simplified program as text, for `-fdump-tree`.

use std::fmt::Write;

use davit_diderot_abi::Scalar;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::commas;
use crate::tensor::{Arithmetic, TensorOp};
use crate::tree::{
    Action, Body, COMPARISONS, Effect, Exit, Op, Operand, Preset, Program, Source, Var,
};
use crate::types::{Precision, Type};

pub fn program(program: &Program) -> String {
    let names = index_vec![String::new(); program.variables.len()];
    let mut printer = Printer { program, names, uses: FxHashMap::default(), text: String::new() };
    for input in &program.inputs {
        let default = match &input.default {
            Some(Preset::Value(value)) => format!(" = {}", constant(value, program.precision)),
            Some(Preset::File(path)) => format!(" = load({path:?})"),
            None => String::new(),
        };
        let line = format!("input {}{default};", printer.target(input.variable));
        printer.line(0, &line);
    }
    printer.section(0, "initialize", &program.initialize);
    let strand = &program.strand;
    let parameters = commas(strand.parameters.iter().map(|&it| printer.target(it)), ", ");
    printer.line(0, &format!("strand {}({parameters}) {{", strand.name));
    printer.section(1, "initialize", &strand.initialize);
    for (name, body) in ["start", "update", "stabilize"].into_iter().zip(strand.methods()) {
        printer.section(1, name, body);
    }
    printer.line(0, "}");
    printer.section(0, "start", &program.start);
    printer.section(0, "update", &program.update);
    printer.section(0, "launch", &program.launch);
    let counters = program.creation.counters.iter();
    let counters = commas(
        counters.map(|(it, end)| format!("{} < {}", printer.name(*it), printer.operand(end))),
        ", ",
    );
    let kind = if program.creation.is_grid { "array" } else { "collection" };
    printer.section(0, &format!("create_{kind} ({counters})"), &program.creation.body);
    printer.text
}

/// A constant as the source would spell it.
pub fn constant(operand: &Operand, precision: Precision) -> String {
    match (&operand.source, &operand.ty) {
        (Source::Int(truth), Type::Bool) => (*truth != 0).to_string(),
        (Source::Int(number), _) => number.to_string(),
        (Source::Text(text), _) => format!("{text:?}"),
        (Source::Items(items), _) => {
            format!("{{{}}}", commas(items.iter().map(|it| constant(it, precision)), ", "))
        }
        (_, ty) => {
            let spell = |number: f64| match precision.real {
                Scalar::Float => format!("{:?}", number as f32).to_lowercase(),
                _ => format!("{number:?}").to_lowercase(),
            };
            let mut items =
                Vec::from_iter(operand.as_reals().unwrap_or_default().into_iter().map(spell));
            for &extent in ty.extents().iter().rev() {
                items = items.chunks(extent).map(|row| format!("[{}]", row.join(", "))).collect();
            }
            items.concat()
        }
    }
}

struct Printer<'a> {
    program: &'a Program,
    /// Empty until the variable is first mentioned.
    names: IndexVec<Var, String>,
    uses: FxHashMap<&'a str, usize>,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        _ = writeln!(self.text, "{}{line}", "  ".repeat(depth));
    }

    /// Temporaries are `%0`, `%1` and so on, and namesakes `x`, `x.1`.
    fn name(&mut self, variable: Var) -> String {
        if self.names[variable].is_empty() {
            let name = &*self.program.variables[variable].name;
            let uses = self.uses.entry(name).or_default();
            self.names[variable] = match *uses {
                number if name.is_empty() => format!("%{number}"),
                0 => name.to_owned(),
                number => format!("{name}.{number}"),
            };
            *uses += 1;
        }
        self.names[variable].clone()
    }

    /// The name, after its type if this is the first mention.
    fn target(&mut self, variable: Var) -> String {
        let output = if self.program.strand.outputs.contains(&variable) { "output " } else { "" };
        match self.names[variable].is_empty() {
            true => {
                format!("{output}{} {}", self.program.variables[variable].ty, self.name(variable))
            }
            false => self.name(variable),
        }
    }

    fn operand(&mut self, operand: &Operand) -> String {
        operand
            .variable()
            .map_or_else(|| constant(operand, self.program.precision), |it| self.name(it))
    }

    fn operands(&mut self, operands: &[Operand]) -> Vec<String> {
        operands.iter().map(|operand| self.operand(operand)).collect()
    }

    fn section(&mut self, depth: usize, heading: &str, body: &Body) {
        if !body.is_empty() {
            self.block(depth, heading, body);
        }
    }

    fn block(&mut self, depth: usize, heading: &str, body: &Body) {
        self.line(depth, &format!("{heading} {{"));
        body.iter().for_each(|statement| self.action(depth + 1, &statement.action));
        self.line(depth, "}");
    }

    fn action(&mut self, depth: usize, action: &Action) {
        let line = match action {
            Action::Assign(target, op, operands) => {
                let value = self.operation(op, operands);
                format!("{} = {value}", self.target(*target))
            }
            Action::If(condition, then, otherwise) => {
                let heading = format!("if ({})", self.operand(condition));
                self.block(depth, &heading, then);
                return self.section(depth, "else", otherwise);
            }
            Action::Foreach(item, over, body) => {
                let heading = format!(
                    "foreach ({} in {})",
                    self.target(*item),
                    self.operands(over).join(" .. ")
                );
                return self.block(depth, &heading, body);
            }
            Action::Block(label, body) => return self.block(depth, &format!("call{label}:"), body),
            Action::Pause => "pause".to_owned(),
            Action::Leave(label) => format!("leave call{label}"),
            Action::Exit(Exit::Continue) => "continue".to_owned(),
            Action::Exit(Exit::Stabilize) | Action::Do(Effect::StabilizeAll, _) => {
                "stabilize".to_owned()
            }
            Action::Exit(Exit::Die) | Action::Do(Effect::KillAll, _) => "die".to_owned(),
            Action::Do(effect, operands) => {
                let name = match effect {
                    Effect::New => &format!("new {}", self.program.strand.name),
                    Effect::AddExtent => "extent",
                    _ => "print",
                };
                format!("{name}({})", self.operands(operands).join(", "))
            }
        };
        self.line(depth, &(line + ";"));
    }

    fn operation(&mut self, op: &Op, operands: &[Operand]) -> String {
        let operands = self.operands(operands);
        let (all, first) = (operands.join(", "), operands.first().map_or("", String::as_str));
        let infix = |symbol: &str| operands.join(&format!(" {symbol} "));
        let call = |name: &str| format!("{}({all})", name.to_lowercase());
        match op {
            Op::Copy => all,
            Op::Not => format!("!{all}"),
            Op::Compare(wanted) => {
                infix(COMPARISONS.iter().find(|(_, it)| it == wanted).map_or("", |it| it.0))
            }
            Op::Int(op) | Op::Tensor(TensorOp::Arithmetic(op)) => match op {
                Arithmetic::Add => infix("+"),
                Arithmetic::Subtract => infix("-"),
                Arithmetic::Multiply => infix("*"),
                Arithmetic::Divide => infix("/"),
                Arithmetic::Min | Arithmetic::Max => call(&format!("{op:?}")),
            },
            Op::Remainder => infix("%"),
            Op::Join => infix("@"),
            Op::ToReal => call("real"),
            Op::Tensor(TensorOp::Negate) => format!("-{all}"),
            Op::Tensor(TensorOp::Math(function)) => call(function.name()),
            Op::Tensor(TensorOp::Contract(axes)) => {
                infix(["⊗", "•", ":"].get(*axes).unwrap_or(&"⋮"))
            }
            Op::Tensor(TensorOp::Cross) => infix("×"),
            Op::Tensor(TensorOp::Stack) => format!("[{all}]"),
            Op::Tensor(TensorOp::StackLast) => call("columns"),
            Op::Tensor(TensorOp::Slice(indices)) => {
                format!(
                    "{first}[{}]",
                    commas(
                        indices.iter().map(|it| it.map_or(":".into(), |it| it.to_string())),
                        ","
                    )
                )
            }
            Op::Items => format!("{{{all}}}"),
            Op::Item => format!("{first}[{}]", operands[1]),
            Op::LoadSequence(path) | Op::LoadImage(path) => format!("load({path:?})"),
            Op::ImageSize(axis) => format!("size({all})[{axis}]"),
            Op::View(border, kernel) => format!(
                "{} ⊛ {}",
                kernel.name(),
                call(&format!("{border:?}")).replace("none(", "(")
            ),
            Op::Inside(_) => format!("inside({}, {first})", operands[1]),
            Op::Probe(convolution) => {
                format!("{}{first}({})", "∇".repeat(convolution.order), operands[1])
            }
            Op::Strands(set) => {
                format!("{}.{}", self.program.strand.name, format!("{set:?}").to_lowercase())
            }
            Op::Count(set) => format!("count({})", format!("{set:?}").to_lowercase()),
            Op::Member(member) => format!("{first}.{}", self.program.variables[*member].name),
            Op::Select | Op::Eigenvalues | Op::Eigenvectors | Op::Length | Op::Sphere => {
                call(&format!("{op:?}"))
            }
        }
    }
}
