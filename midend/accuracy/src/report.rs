//! What a study found, for people and as JSON.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::{Obstacle, Obstacles, Value};
use crate::print::Printer;
use crate::roundoff::Hazard;
use crate::{Graph, Node, NodeId, Notation, Place};

const MAX_WARNINGS: usize = 20;

pub struct Output {
    pub name: String,
    pub node: NodeId,
    pub place: Place,
}

pub struct Report {
    /// Why formulas have no bound.
    pub warnings: Vec<(Place, String)>,
    /// A paragraph for each output, and for each inexact update of state that is not one.
    pub findings: Vec<(Place, String)>,
    /// An object for each output.
    pub json: Vec<String>,
}

impl Report {
    pub(crate) fn new(
        graph: &Graph,
        unit: &str,
        outputs: &[Output],
        values: &FxHashMap<NodeId, Value>,
        obstacles: &Obstacles,
        notation: &dyn Notation,
    ) -> Report {
        let current = |id| values.get(&id).map_or(id, |value| value.node);
        let mut printer = Printer::new(graph, notation, &current);
        let mut warnings: Vec<_> = (obstacles.iter().take(MAX_WARNINGS))
            .map(|&(obstacle, id)| {
                (graph.notes[id].place, warning(graph, obstacle, id, &mut printer))
            })
            .collect();
        warnings.sort();
        warnings.dedup();

        let mut report = Report { warnings, findings: Vec::new(), json: Vec::new() };
        let mut shown: FxHashSet<_> = outputs.iter().map(|output| current(output.node)).collect();
        for Output { name, node, place } in outputs {
            let (text, formula) = finding(graph, &values[node], &mut printer, &mut shown);
            report.findings.push((*place, format!("in `{unit}`, `{name}` {text}")));
            report.json.push(json(graph, unit, name, &values[node], &formula));
        }
        let mut stored: FxHashSet<_> = outputs.iter().map(|output| output.node).collect();
        for next in graph.notes.iter().filter_map(|notes| Some(notes.update?.next)) {
            let (value, notes) = (&values[&next], &graph.notes[next]);
            if value.written > 0.0 && stored.insert(next) {
                let name = notes.name.as_ref().map_or("value".to_owned(), |it| format!("`{it}`"));
                let text = finding(graph, value, &mut printer, &mut shown).0;
                report
                    .findings
                    .push((notes.place, format!("in `{unit}`, the stored {name} {text}")));
            }
        }
        report
    }
}

fn warning(graph: &Graph, obstacle: Obstacle, id: NodeId, printer: &mut Printer) -> String {
    let operand = graph[id].operands().last().unwrap_or(id);
    let reason = match obstacle {
        Obstacle::NoRange => format!("`{}` has no range", printer.mention(id)),
        Obstacle::UnknownError => format!("the error of `{}` is not known", printer.mention(id)),
        Obstacle::Hazard(Hazard::ZeroDivisor) => {
            format!("the divisor `{}` can be zero", printer.mention(operand))
        }
        Obstacle::Hazard(Hazard::NegativeRoot) => {
            format!("`{}` can be negative under its square root", printer.mention(operand))
        }
        Obstacle::Hazard(Hazard::Overflow) => format!("`{}` can overflow", printer.mention(id)),
    };
    reason + ", so what depends on it has no bound and is left as written"
}

/// Also gives the formula alone. A variable that it uses is explained once, if that has changed too.
fn finding(
    graph: &Graph,
    value: &Value,
    printer: &mut Printer,
    shown: &mut FxHashSet<NodeId>,
) -> (String, String) {
    let mut text = match value.range {
        range if range.is_bounded() => {
            format!("is in [{:?}, {:?}]", outward(range.low, -1.0, 5), outward(range.high, 1.0, 5))
        }
        _ => "has no range".to_owned(),
    };
    let [written, rewritten] = [value.written, value.rewritten].map(|it| outward(it, 1.0, 2));
    let _ = match value.written {
        0.0 => write!(text, ", and is exact"),
        f64::INFINITY => write!(text, ", and its error has no bound"),
        _ if rewritten == 0.0 => {
            write!(text, ", with an error of at most {written:.2e} as written and none rewritten")
        }
        _ if rewritten == written => write!(text, ", with an error of at most {written:.2e}"),
        _ => write!(
            text,
            ", with an error of at most {written:.2e} as written and {rewritten:.2e} rewritten"
        ),
    };
    printer.named.clear();
    let formula = printer.definition(value.node);
    let _ = write!(text, "\n  = {formula}");
    while let Some(id) = printer.named.pop() {
        let is_formula = matches!(graph[id], Node::Apply(..) | Node::Choice { .. });
        if is_formula && graph.notes[id].is_replacement && shown.insert(id) {
            let _ = write!(text, "\n  where {} = {}", printer.mention(id), printer.definition(id));
        }
    }
    if let Some(line) = unstable_line(graph, value) {
        let _ = write!(
            text,
            "\n  rounding could flip the test at line {line}, which the bound does not cover"
        );
    }
    (text, formula)
}

fn unstable_line(graph: &Graph, value: &Value) -> Option<u32> {
    value.unstable.filter(|_| value.written.is_finite()).map(|test| graph.notes[test].place.line)
}

/// Rounded to this many digits after the first, in the direction of `sign`.
fn outward(value: f64, sign: f64, digits: usize) -> f64 {
    let round = |value: f64| format!("{value:.digits$e}").parse().unwrap_or(value);
    let unit = || 10f64.powf(value.abs().log10().floor() - digits as f64);
    let nearest: f64 = round(value);
    0.0 + if (nearest - value) * sign < 0.0 { round(nearest + sign * unit()) } else { nearest }
}

fn json(graph: &Graph, unit: &str, name: &str, value: &Value, formula: &str) -> String {
    let number =
        |it: f64| if it.is_finite() { format!("{:?}", it.abs()) } else { "null".to_owned() };
    let caveat = unstable_line(graph, value).map(|line| format!(", \"unstable_line\": {line}"));
    format!(
        r#"{{"node": {}, "output": {}, "written": {}, "rewritten": {}, "formula": {}{}}}"#,
        quoted(unit),
        quoted(name),
        number(value.written),
        number(value.rewritten),
        quoted(formula),
        caveat.unwrap_or_default()
    )
}

fn quoted(text: &str) -> String {
    let escape = |it: char| match it {
        '"' | '\\' | '\0'..' ' => format!("\\u{:04x}", u32::from(it)),
        _ => it.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
