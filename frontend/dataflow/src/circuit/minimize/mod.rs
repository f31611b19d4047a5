//! Finds the smallest circuit that has the same sinks.
//!
//! Each round folds gates and drops dead ones, finds the streams that are constant, and merges
//! those that are equivalent. The last two see through cycles of delays. A merge can let more fold,
//! as when it makes the arms of an `if` equal, so rounds repeat until nothing changes.

mod arrows;
mod constants;
mod ranges;
mod refine;
mod report;

pub use arrows::hidden_starts;
use davit_frontend::Span;
use report::Report;

use super::rebuild::rebuild;
use super::{Circuit, Layout, Pool};

/// Keeps the time near-linear. A further round is needed only for each delay that lies between one
/// collapsed gate and the next.
const MAX_ROUNDS: usize = 12;

/// Also says what became of the labelled variables.
pub fn minimize(
    mut circuit: Circuit,
    layout: &Layout,
    pool: &Pool,
) -> (Circuit, Vec<(Span, String)>) {
    let mut report = Report::new(&mut circuit);
    let mut rebuilt = |circuit: &Circuit| {
        let (folded, renaming) = rebuild(circuit, Some((layout, pool)));
        report.follow(&folded, &renaming);
        folded
    };
    circuit = rebuilt(&circuit);
    for _ in 0..MAX_ROUNDS {
        let found_constants = constants::propagate(&mut circuit);
        if !(refine::merge_equivalent(&mut circuit) || found_constants) {
            break;
        }
        circuit = rebuilt(&circuit);
    }
    for simplify in [arrows::absorb, ranges::simplify] {
        if simplify(&mut circuit) {
            circuit = rebuilt(&circuit);
        }
    }
    // Folding leaves behind the operands that it made unneeded.
    circuit = rebuilt(&circuit);
    (circuit, report.remarks())
}
