//! Sends an edge past a test that it decides, by way of a copy of the block. What decides is the
//! edge's constant arguments, and the branches that led to it.
//!
//! ```text
//! a: jump join(%x, 0)                  a: jump copy(%x, 0)
//! join(%v, %status):            =>     copy(%v, %status):
//!   branch %status, fail, next           jump next
//! ```
//!
//! This is what makes the status of an inlined call, or a boxed condition, cost nothing. Cold edges
//! also get their own copy of a short block that returns, so that they do not blur the hot one.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::Context;
use super::evaluate::evaluate;
use crate::analysis::{Cfg, Definitions, Incoming};
use crate::duplicate::Duplicates;
use crate::ir::{BlockId, Body, Module, Op, Terminator, Value};

/// The most instructions in a block that is copied.
const MAX_SIZE: usize = 12;
/// How many branches before an edge are taken into account.
const MAX_HISTORY: usize = 8;
/// Each round can uncover another test of the same values.
const MAX_ROUNDS: usize = 3;

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    (0..MAX_ROUNDS).take_while(|_| thread_once(body, context.module)).count() > 0
}

fn thread_once(body: &mut Body, module: &Module) -> bool {
    let cfg = Cfg::new(body);
    let graph = Graph { module, body, definitions: Definitions::new(body, &cfg), cfg: &cfg };
    // Later blocks go first, so that a copy takes over its original's edges as they end up.
    let plans = Vec::from_iter(
        cfg.reverse_postorder().iter().rev().filter_map(|&block| Some((block, graph.plan(block)?))),
    );
    let mut duplicates = Duplicates::default();
    for (block, groups) in plans {
        for (outcome, edges) in groups {
            let copy = duplicates.copy(body, &[block]);
            let cold = edges.iter().all(|edge| body.blocks[edge.block].cold);
            let block = &mut body.blocks[copy];
            if let Some(index) = outcome {
                block.terminator = Terminator::Jump(block.terminator.edge(index).clone());
            }
            block.cold |= cold;
            edges.iter().for_each(|edge| edge.edge_mut(body).target = copy);
        }
    }
    duplicates.repair(body)
}

/// The edges that share a copy, by the number of the edge that the copy leaves by.
type Plan = BTreeMap<Option<usize>, Vec<Incoming>>;

struct Graph<'a> {
    module: &'a Module,
    body: &'a Body,
    cfg: &'a Cfg,
    definitions: Definitions,
}

impl Graph<'_> {
    fn plan(&self, id: BlockId) -> Option<Plan> {
        let (block, incoming) = (&self.body.blocks[id], self.cfg.incoming(id));
        let size = || block.insts.iter().filter(|inst| !inst.op.is_constant()).count();
        // A second way into a loop would make it no loop.
        if incoming.len() < 2
            || size() > MAX_SIZE
            || incoming.iter().any(|edge| self.cfg.retreats(edge.block, id))
        {
            return None;
        }
        let mut plan = Plan::new();
        for &edge in incoming {
            let outcome = match block.terminator {
                Terminator::Return(_) if !block.cold && size() > 0 => {
                    self.body.blocks[edge.block].cold.then_some(None)
                }
                _ => self.outcome(id, edge).map(Some),
            };
            outcome.into_iter().for_each(|outcome| plan.entry(outcome).or_default().push(edge));
        }
        Some(plan)
    }

    /// The number of the edge by which a block is left when it is entered by `edge`, if that decides.
    fn outcome(&self, id: BlockId, edge: Incoming) -> Option<usize> {
        let block = &self.body.blocks[id];
        let tested = block.terminator.tested()?;
        let mut known = self.history(edge);
        for (&param, &arg) in block.params.iter().zip(&edge.edge(self.body).args) {
            known.extend(self.constant(&known, arg).map(|op| (param, op)));
        }
        for inst in block.insts.iter().filter(|inst| !inst.op.is_constant()) {
            for (index, &result) in inst.results.iter().enumerate() {
                let found = evaluate(self.module, self.body, inst, index, |value| {
                    self.constant(&known, value)
                });
                known.extend(found.map(|op| (result, op)));
            }
        }
        match self.constant(&known, tested)? {
            Op::Int(number) => Some(block.terminator.edge_for(number)),
            _ => None,
        }
    }

    /// What the tests on the only way to an edge have shown.
    fn history(&self, edge: Incoming) -> Known {
        let earlier = |edge: &Incoming| match self.cfg.incoming(edge.block) {
            &[only] => Some(only),
            _ => None,
        };
        let way = std::iter::successors(Some(edge), earlier).take(MAX_HISTORY);
        let tests = way.filter_map(|edge| {
            self.body.blocks[edge.block].terminator.implied_by(edge.index as usize)
        });
        tests.map(|(value, number)| (value, Op::Int(number))).collect()
    }

    fn constant(&self, known: &Known, value: Value) -> Option<Op> {
        let found = known.iter().find(|&&(other, _)| other == value);
        found.map(|&(_, op)| op).or_else(|| self.definitions.constant(value))
    }
}

type Known = SmallVec<[(Value, Op); 16]>;
