//! Follows source variables through minimisation, to say what became of each.

use davit_frontend::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::circuit::rebuild::Renaming;
use crate::circuit::{Circuit, Label, Op, Wires};

pub struct Report {
    /// The variables about which nothing has been said yet.
    labels: Vec<Label>,
    remarks: Vec<(Span, String)>,
}

impl Report {
    /// Leaves out the variables that are written as constants, or as other names for a variable.
    pub fn new(circuit: &mut Circuit) -> Self {
        let mut labels = std::mem::take(&mut circuit.labels);
        let mut seen = FxHashSet::default();
        labels.retain_mut(|label| {
            for wire in &mut label.wires {
                while circuit[*wire].op == Op::Copy {
                    *wire = circuit[*wire].operands[0];
                }
            }
            let is_computed = label.wires.iter().any(|&wire| !circuit[wire].operands.is_empty());
            is_computed && seen.insert(label.wires.clone())
        });
        Report { labels, remarks: Vec::new() }
    }

    pub fn follow(&mut self, circuit: &Circuit, renaming: &Renaming) {
        let mut names: FxHashMap<Wires, String> = FxHashMap::default();
        self.labels.retain_mut(|Label { name, span, wires }| {
            let renamed: Wires = wires.iter().filter_map(|&wire| renaming[wire]).collect();
            let fate = match renamed[..] {
                [] => "is not needed".to_owned(),
                _ if renamed.len() < wires.len() => return false,
                [wire] if circuit[wire].constant().is_some() => {
                    format!("is always {}", circuit[wire])
                }
                _ => match names.get(&renamed) {
                    Some(first) if first == name => "is the same in two calls".to_owned(),
                    Some(first) => format!("merged with `{first}`"),
                    None => {
                        names.insert(renamed.clone(), name.clone());
                        *wires = renamed;
                        return true;
                    }
                },
            };
            self.remarks.push((*span, format!("`{name}` {fate}")));
            false
        });
    }

    pub fn remarks(mut self) -> Vec<(Span, String)> {
        self.remarks.sort();
        self.remarks.dedup();
        self.remarks
    }
}
