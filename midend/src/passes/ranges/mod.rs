//! Finds the range of each integer at each point, and removes the checks that cannot fail.
//!
//! A walk down the dominator tree computes ranges, and narrows them by each branch that it passes.
//! It is repeated until what it assumes of each loop's parameters holds on the edges back. A last
//! walk, which takes what those edges really brought, rewrites the code.

mod facts;

use index_vec::{IndexVec, index_vec};

use super::Context;
use crate::analysis::{Arrival, Cfg, Definitions, Dominators, Exits, Incoming, Paths, Range};
use crate::edit::Substitution;
use crate::ir::{BinaryOp, Block, BlockId, Body, Inst, Op, Terminator, Value};
use facts::Facts;

/// After this many walks, nothing is assumed of any loop.
const MAX_WALKS: usize = 8;
/// The most instructions that may run in vain when one guard is left to the next.
const MAX_BETWEEN_GUARDS: usize = 4;

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let cfg = Cfg::new(body);
    let (dominators, definitions) = (Dominators::new(&cfg), Definitions::new(body, &cfg));
    let mut analysis = Analysis {
        facts: Facts::new(context.module, body, &definitions),
        paths: Paths::new(&cfg, &dominators),
        brought: index_vec![None; body.values.len()],
        brought_back: index_vec![None; body.values.len()],
        assumed: index_vec![None; body.values.len()],
        cycle_params: Vec::new(),
        rewrites: Vec::new(),
        body,
    };
    let before_cycle = blocks_before_cycles(body, &cfg);
    if before_cycle[Body::ENTRY]
        && !(0..MAX_WALKS).any(|_| analysis.walk(|block| before_cycle[block]).has_settled())
    {
        analysis.brought_back = body.values.iter().map(|info| Some(Range::full(info.ty))).collect();
    }
    analysis.assumed.clone_from(&analysis.brought_back);
    analysis.walk(|_| true);

    let Analysis { paths, rewrites, .. } = analysis;
    let changed = !rewrites.is_empty();
    let mut substitution = Substitution::default();
    // Later instructions go first, because a rewrite may add one.
    for (block, index, rewrite) in rewrites.into_iter().rev() {
        let insts = &mut body.blocks[block].insts;
        match (rewrite, &mut insts[index]) {
            (Rewrite::Constant(number), inst) => {
                (inst.op, inst.args) = (Op::Int(number), Default::default())
            }
            (Rewrite::Value(value), inst) => substitution.replace(inst.results[0], value),
            (Rewrite::Operation(op), inst) => {
                inst.op = Op::Binary(op);
                if inst.results.len() == 2 {
                    let flag = Inst::new(Op::Int(0), &[], &[inst.results.remove(1)], inst.position);
                    insts.insert(index + 1, flag);
                }
            }
        }
    }
    substitution.apply(body);
    for block in body.blocks.indices().filter(|&block| paths.is_decided(block)) {
        context.remark(body.blocks[block].position, || "removed a needless test".to_owned());
    }
    paths.cut_other_edges(body) || changed
}

/// The blocks that lead to an edge that closes a cycle. Only they bear on what loops assume.
fn blocks_before_cycles(body: &Body, cfg: &Cfg) -> IndexVec<BlockId, bool> {
    let mut leads = index_vec![false; body.blocks.len()];
    for (id, block) in body.blocks.iter_enumerated().rev() {
        leads[id] = block.terminator.successors().any(|next| cfg.retreats(id, next) || leads[next]);
    }
    leads
}

enum Rewrite {
    Constant(i64),
    Value(Value),
    /// A cheaper operation, with a false flag if there was one.
    Operation(BinaryOp),
}

struct Analysis<'a, 'graph> {
    body: &'a Body,
    facts: Facts<'a>,
    paths: Paths<'graph>,
    /// What each parameter has been passed in this walk, by edges that do not close a cycle.
    brought: IndexVec<Value, Option<Range>>,
    /// The same, by edges that do.
    brought_back: IndexVec<Value, Option<Range>>,
    /// What those edges are taken to bring.
    assumed: IndexVec<Value, Option<Range>>,
    /// The parameters of the blocks that head cycles, each with the range that the walk gave it.
    cycle_params: Vec<(Value, Range)>,
    rewrites: Vec<(BlockId, usize, Rewrite)>,
}

impl Analysis<'_, '_> {
    fn walk(&mut self, wanted: impl Fn(BlockId) -> bool) -> &mut Self {
        let dominators = self.paths.dominators;
        self.paths = Paths::new(self.paths.cfg, dominators);
        self.brought.raw.fill(None);
        self.brought_back.raw.fill(None);
        self.cycle_params.clear();
        self.rewrites.clear();
        let mut scopes = Vec::new();
        for &block in dominators.preorder().iter().filter(|&&block| wanted(block)) {
            while let Some((_, mark)) =
                scopes.pop_if(|&mut (above, _)| !dominators.dominates(above, block))
            {
                self.facts.undo_to(mark);
            }
            if let Some(arrival) = self.paths.arrive(block) {
                scopes.push((block, self.facts.mark()));
                self.enter(block, &arrival);
                for (index, inst) in self.body.blocks[block].insts.iter().enumerate() {
                    self.facts.define(inst);
                    self.rewrites
                        .extend(rewrite(&self.facts, inst).map(|rewrite| (block, index, rewrite)));
                }
                self.leave(block);
            }
        }
        self.facts.undo_to(0);
        self
    }

    /// Whether the last walk's assumptions held. Those that did not are loosened: to just what is
    /// needed the first time, which suits a value that is checked on each trip, and then widely.
    fn has_settled(&mut self) -> bool {
        let mut settled = true;
        for &(param, used) in &self.cycle_params {
            if let Some(back) = self.brought_back[param].filter(|&back| !used.contains(back)) {
                self.assumed[param] =
                    Some(if self.assumed[param].is_some() { used.widen(back) } else { back });
                settled = false;
            }
        }
        settled
    }

    fn enter(&mut self, block: BlockId, arrival: &Arrival) {
        if let Some(edge) = arrival.only_edge() {
            self.take(edge);
        }
        for (index, &param) in self.body.blocks[block].params.iter().enumerate() {
            let known = [self.brought[param], self.assumed[param].filter(|_| arrival.heads_cycle)];
            let known = known
                .into_iter()
                .flatten()
                .reduce(Range::union)
                .filter(|_| !arrival.is_irreducible);
            let range = known.unwrap_or(Range::full(self.body.type_of(param)));
            self.facts.set(param, range);
            if arrival.heads_cycle {
                self.cycle_params.push((param, range));
                self.bound_countdown(block, arrival, index);
            }
        }
    }

    /// A parameter that only ever steps down stays at or below its first value.
    fn bound_countdown(&mut self, header: BlockId, arrival: &Arrival, index: usize) {
        let Some(entry) = arrival.only_edge() else { return };
        let (cfg, param) = (self.paths.cfg, self.body.blocks[header].params[index]);
        let mut latches =
            cfg.incoming(header).iter().filter(|edge| cfg.retreats(edge.block, header));
        if latches.all(|edge| self.facts.steps_down(param, edge.edge(self.body).args[index])) {
            self.facts.relate(param, entry.edge(self.body).args[index], 0);
        }
    }

    /// An edge that is the only one left teaches nothing, since its test may have been dropped.
    fn take(&mut self, edge: Incoming) {
        if !self.paths.is_decided(edge.block) {
            self.assume_taken(edge);
        }
    }

    fn assume_taken(&mut self, edge: Incoming) {
        if let Some((value, number)) =
            self.body.blocks[edge.block].terminator.implied_by(edge.index as usize)
        {
            self.facts.assume_equal(value, number);
        }
    }

    fn leave(&mut self, block: BlockId) {
        let terminator = &self.body.blocks[block].terminator;
        let exits = match self.exits(terminator) {
            Exits::All => [0, 1]
                .into_iter()
                .find(|&onward| self.is_covered_by_next(block, onward))
                .map_or(Exits::All, Exits::Only),
            decided => decided,
        };
        self.paths.leave(block, exits);
        for (edge, index) in terminator.edges().zip(0..) {
            let incoming = Incoming { block, index };
            if edge.args.is_empty() || !self.paths.can_take(incoming) {
                continue;
            }
            let mark = self.facts.mark();
            self.take(incoming);
            let retreats = self.paths.cfg.retreats(block, edge.target);
            let brought = if retreats { &mut self.brought_back } else { &mut self.brought };
            for (&param, &arg) in self.body.blocks[edge.target].params.iter().zip(&edge.args) {
                let range = self.facts.range(arg);
                brought[param] = Some(brought[param].map_or(range, |earlier| earlier.union(range)));
            }
            self.facts.undo_to(mark);
        }
    }

    /// Whether a guard can go because the next one, straight after it and with the same exit, fails
    /// whenever it does. A test for null before a test of the tag is the usual case.
    fn is_covered_by_next(&mut self, block: BlockId, onward: usize) -> bool {
        let guard @ Terminator::Branch { .. } = &self.body.blocks[block].terminator else {
            return false;
        };
        let (next, exit) = (guard.edge(onward).target, guard.edge(1 - onward));
        let Block { insts, terminator, .. } = &self.body.blocks[next];
        if self.paths.cfg.incoming(next).len() > 1
            || !guard.edge(onward).args.is_empty()
            || insts.len() > MAX_BETWEEN_GUARDS
            || !insts.iter().all(|inst| inst.op.can_speculate())
            || terminator.edge_count() != 2
            || !terminator.edges().any(|edge| edge == exit)
        {
            return false;
        }
        let mark = self.facts.mark();
        self.assume_taken(Incoming { block, index: 1 - onward as u32 });
        insts.iter().for_each(|inst| self.facts.define(inst));
        let fails =
            matches!(self.exits(terminator), Exits::Only(index) if terminator.edge(index) == exit);
        self.facts.undo_to(mark);
        fails
    }

    fn exits(&self, terminator: &Terminator) -> Exits {
        let Some(range) = terminator.tested().map(|tested| self.facts.range(tested)) else {
            return Exits::All;
        };
        let is_possible = |case: i64| range.contains(Range::exactly(range.ty(), case));
        match (range.single(), terminator) {
            (Some(number), _) => Exits::Only(terminator.edge_for(number)),
            (_, Terminator::Switch { cases, .. })
                if !cases.iter().any(|&(case, _)| is_possible(case)) =>
            {
                Exits::Only(cases.len())
            }
            _ => Exits::All,
        }
    }
}

fn rewrite(facts: &Facts, inst: &Inst) -> Option<Rewrite> {
    use BinaryOp::*;
    if inst.op.is_constant() || !inst.op.is_pure() {
        return None;
    }
    let arg = |index: usize| facts.range(inst.args[index]);
    let non_negative = || arg(0).is_non_negative() && arg(1).is_non_negative();
    match (inst.op, facts.range(*inst.results.last()?).single()) {
        (Op::Overflow(op), flag) => (flag == Some(0)).then_some(Rewrite::Operation(op.wrapping())),
        (_, Some(number)) => Some(Rewrite::Constant(number)),
        (Op::Select, _) => {
            Some(Rewrite::Value(inst.args[if arg(0).single()? == 0 { 2 } else { 1 }]))
        }
        (Op::Binary(And), _) => {
            arg(0).fits_mask(arg(1).single()?).then_some(Rewrite::Value(inst.args[0]))
        }
        (Op::Binary(SignedRem | UnsignedRem), _)
            if non_negative() && facts.is_at_most(inst.args[0], inst.args[1], -1) =>
        {
            Some(Rewrite::Value(inst.args[0]))
        }
        (Op::Binary(SignedShiftRight), _) => facts.undone_shift(inst).map(Rewrite::Value),
        (Op::Binary(SignedDiv), _) if non_negative() => Some(Rewrite::Operation(UnsignedDiv)),
        (Op::Binary(SignedRem), _) if non_negative() => Some(Rewrite::Operation(UnsignedRem)),
        _ => None,
    }
}
