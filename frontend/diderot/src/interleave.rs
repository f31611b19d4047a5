//! Brings probes that do not depend on each other side by side.
//!
//! ```text
//! a = F(x); b = F(a); c = F(y); d = F(c);    =>    a = F(x); c = F(y); b = F(a); d = F(c);
//! ```
//!
//! A probe is one long chain of instructions, and a processor looks ahead by little more than one
//! probe. This is done at every level of optimisation, since it decides which of two bad probes is
//! the one reported.

use rustc_hash::FxHashMap;

use crate::tree::{Action, Body, Op, Operand, Statement, Var};

pub fn interleave(body: &mut Body) {
    body.iter_mut().flat_map(|statement| statement.action.bodies_mut()).for_each(interleave);
    for run in body.split_mut(|statement| !matches!(statement.action, Action::Assign(..))) {
        let mut ranked = Vec::from_iter(depths(run).into_iter().zip(run.iter().cloned()));
        ranked.sort_by_key(|(depth, _)| *depth);
        run.iter_mut().zip(ranked).for_each(|(place, (_, statement))| *place = statement);
    }
}

/// For each assignment, the most probes that lead to it one after another. It is never less than
/// that of an earlier one which it must follow.
fn depths(run: &[Statement]) -> Vec<usize> {
    // The depth of each variable's last assignment, and the greatest of any mention.
    let mut variables: FxHashMap<Var, (usize, usize)> = FxHashMap::default();
    let depth = |statement: &Statement| {
        let Action::Assign(target, op, operands) = &statement.action else { return 0 };
        let sources = || operands.iter().filter_map(Operand::variable);
        let known = |variable| variables.get(&variable).copied().unwrap_or_default();
        let ready = sources().map(|source| known(source).0).max().unwrap_or(0);
        // What needs no probe stays among the first, so that it is not held in registers for longer.
        let depth = (ready + usize::from(matches!(op, Op::Probe(_)))).max(known(*target).1);
        for source in sources() {
            let mentioned = &mut variables.entry(source).or_default().1;
            *mentioned = depth.max(*mentioned);
        }
        variables.insert(*target, (depth, depth));
        depth.max(1)
    };
    run.iter().map(depth).collect()
}
