//! Bounds the round-off of floating-point code, and finds equal formulas that lose less. Nothing here
//! knows a language: a front end builds a [`Graph`], and reads the new formulas from the same one.
//!
//! | Module | Does |
//! | --- | --- |
//! | `flow` | Cuts the graph into formulas, and carries ranges through tests and state |
//! | `roundoff` | Bounds the error of one formula over one box of inputs |
//! | `subdivide` | Tightens that by splitting the box |
//! | `search` | Finds the equal formula with the least bound |
//! | `report`, `print` | Say what was found, in the front end's [`Notation`] |

mod exact;
mod flow;
mod formula;
mod graph;
mod interval;
mod precision;
mod print;
mod report;
mod roundoff;
mod search;
mod subdivide;

pub use exact::Exact;
use flow::Flow;
pub use formula::Operator;
pub use graph::{Graph, Node, NodeId, Place, Relation};
pub use precision::Precision;
pub use print::Notation;
use print::Printer;
pub use report::{Output, Report};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Settings {
    /// Without this the graph is only analysed.
    pub rewrites: bool,
    /// Whether a fused multiply-add is one instruction.
    pub has_fma: bool,
}

pub struct Study {
    /// What to compute in place of each observed node that has changed.
    pub replacements: FxHashMap<NodeId, NodeId>,
    pub report: Report,
}

impl Study {
    /// An observed node as it is now to be computed, in terms of the inputs, unless that is very long.
    pub fn expand(&self, graph: &Graph, id: NodeId, notation: &dyn Notation) -> Option<String> {
        let current = |id| self.replacements.get(&id).copied().unwrap_or(id);
        Printer::new(graph, notation, &current).code(current(id))
    }
}

/// `unit` is the name of the node or function that the graph stands for.
pub fn study(
    graph: &mut Graph,
    unit: &str,
    outputs: &[Output],
    notation: &dyn Notation,
    settings: Settings,
) -> Study {
    outputs.iter().for_each(|output| graph.observe(output.node));
    let observed = graph.observed();
    let mut flow = Flow::new(graph, settings);
    let values: FxHashMap<_, _> = observed.iter().map(|&id| (id, flow.value(id))).collect();
    let obstacles = flow.into_obstacles();
    let report = Report::new(graph, unit, outputs, &values, &obstacles, notation);
    let replacements = values.iter().map(|(&old, value)| (old, value.node));
    Study { replacements: replacements.filter(|(old, new)| old != new).collect(), report }
}

/// Runs a step of a walk that goes as deep as the program does.
pub fn deep<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 32 << 20, step)
}
