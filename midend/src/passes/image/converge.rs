//! Lets a loop that repeats one step until an image stops changing skip to its last round.
//!
//! ```text
//! head(%m, %previous):                  head(%m, %previous, %stepped):
//!   %next = step(%m)                      %next = call @converge(%stepped, step(%m), 3)
//!   %v = call @measure(VOLUME, %next)     %v = call @measure(VOLUME, %next)
//!   branch (ne %v, %previous),     =>     branch (ne %v, %previous),
//!     head(%next, %v), done                 head(%next, %v, %next), done
//! ```
//!
//! The loop stays, and its first and last rounds run as written. The pass shows that the rounds in
//! between leave nothing behind: the step depends only on the image and on what never changes, all
//! else that a round makes is made afresh by the next, and no other exit depends on the round.
//! The runtime, which sees the step's operators, finds the quickest way to where it ends.
//!
//! `%stepped` is 0 on entry. So the runtime acts only once a whole round has passed every guard,
//! and on an image that the step itself has made.

use rustc_hash::FxHashMap;

use super::{function_for, is_failure_test, is_operator, uses_images};
use crate::analysis::{
    Aliasing, Cfg, Definitions, Dominators, Incoming, Liveness, Location, Loop, Loops, Range,
};
use crate::edit::Constants;
use crate::ir::{
    BinaryOp, BlockId, Body, ImageRole, Inst, IntCondition, MEASURE_LIMIT, Module, Op, Terminator,
    Type, VOLUME, Value,
};
use crate::passes::Context;
use crate::passes::evaluate::int_compare;

/// What a value depends on, as bits. With none it is the same in every round.
type Sources = u8;
/// The image that the round starts with.
const OLD: Sources = 1;
/// The image that it hands on.
const NEW: Sources = 2;
/// Something found from an image, which is not just more operators.
const NUMBER: Sources = 4;
/// Anything else that an earlier round handed on. After a skip it is out of date for one round.
const STALE: Sources = 8;

const SEEN: &str = "other code may see them";
const ACCUMULATES: &str = "it counts or accumulates";

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let module = context.module;
    if !uses_images(module, body) {
        return false;
    }
    let Some(converge) = function_for(module, ImageRole::Converge) else { return false };
    let cfg = Cfg::new(body);
    let (dominators, definitions) = (Dominators::new(&cfg), Definitions::new(body, &cfg));
    let mut skips = Vec::new();
    for candidate in Loops::new(&cfg, &dominators).iter() {
        let header = candidate.header();
        let is_latch = |edge: &&Incoming| dominators.dominates(header, edge.block);
        let latches: Vec<_> = cfg.incoming(header).iter().filter(is_latch).collect();
        let &[&latch] = &latches[..] else { continue };
        let round =
            |index| Round::new(body, module, &definitions, &dominators, candidate, latch, index);
        let Some(round) = (0..body.blocks[header].params.len()).find_map(round) else { continue };

        let ((block, index), outcome) = (round.measure, round.judge(&cfg));
        context.remark(body.blocks[block].insts[index].position, || match outcome {
            Ok(_) => {
                "nothing sees this loop's steps, so it can skip to their fixed point".to_owned()
            }
            Err(why) => format!("this loop's steps can share passes, but not be skipped: {why}"),
        });
        let skip = |ways| Skip { header, latch, measure: round.measure, next: round.next, ways };
        skips.extend(outcome.map(skip));
    }
    let mut constants = Constants::default();
    for skip in &skips {
        skip.insert(body, &cfg, &dominators, Op::Call(converge), &mut constants);
    }
    constants.finish(body);
    !skips.is_empty()
}

struct Skip {
    header: BlockId,
    latch: Incoming,
    measure: (BlockId, usize),
    next: Value,
    ways: i64,
}

impl Skip {
    fn insert(
        &self,
        body: &mut Body,
        cfg: &Cfg,
        dominators: &Dominators,
        converge: Op,
        constants: &mut Constants,
    ) {
        let Skip { header, latch, measure: (block, index), next, ways } = *self;
        let stepped = body.new_param(header, Type::I64);
        let later = body.values.push(body.values[next].clone());
        let [zero, ways] = [0, ways].map(|number| constants.get(body, Op::Int(number), Type::I64));
        for &edge in cfg.incoming(header) {
            edge.edge_mut(body).args.push(if edge.block == latch.block { next } else { zero });
        }
        let position = body.blocks[block].insts[index].position;
        let mut earlier: Vec<_> = body.blocks[block].insts.drain(..index).collect();
        earlier.push(Inst::new(converge, &[stepped, next, ways], &[later], position));
        for after in body.blocks.indices().filter(|&after| dominators.dominates(block, after)) {
            let redirect = |value: &mut Value| *value = if *value == next { later } else { *value };
            body.blocks[after].for_each_operand_mut(redirect);
        }
        body.blocks[block].insts.splice(..0, earlier);
    }
}

struct Round<'a> {
    body: &'a Body,
    module: &'a Module,
    definitions: &'a Definitions,
    dominators: &'a Dominators,
    blocks: &'a [BlockId],
    latch: Incoming,
    /// The header's parameter, and what the latch passes to it.
    image: Value,
    next: Value,
    /// The first instruction that measures or compares `next`.
    measure: (BlockId, usize),
}

/// The branch that ends the loop.
struct Exit {
    edge: Incoming,
    /// As the runtime takes them.
    ways: i64,
    /// Whether it judges the step of the round before.
    is_late: bool,
}

impl<'a> Round<'a> {
    /// Gives a round if the header's parameter `index` is an image that each round measures.
    fn new(
        body: &'a Body,
        module: &'a Module,
        definitions: &'a Definitions,
        dominators: &'a Dominators,
        candidate: &'a Loop,
        latch: Incoming,
        index: usize,
    ) -> Option<Self> {
        let (image, next) =
            (body.blocks[candidate.header()].params[index], latch.edge(body).args[index]);
        definitions[next].op.filter(|&op| is_operator(module, op))?;
        let measures_next = |inst: &Inst| {
            matches!(module.image_role(inst.op), Some(ImageRole::Measure | ImageRole::Equal))
                && inst.args.contains(&next)
        };
        let blocks = &candidate.blocks[..];
        let measure = blocks.iter().find_map(|&block| {
            Some((block, body.blocks[block].insts.iter().position(measures_next)?))
        })?;
        let round =
            Round { body, module, definitions, dominators, blocks, latch, image, next, measure };
        (round.always_runs(measure.0) && round.depends_on_image(next)).then_some(round)
    }

    fn always_runs(&self, block: BlockId) -> bool {
        self.dominators.dominates(block, self.latch.block)
    }

    fn depends_on_image(&self, value: Value) -> bool {
        let mut dependents = vec![self.image];
        for inst in self.insts().filter(|inst| is_operator(self.module, inst.op)) {
            if inst.args.iter().any(|arg| dependents.contains(arg)) {
                dependents.push(inst.results[0]);
            }
        }
        dependents.contains(&value)
    }

    fn insts(&self) -> impl Iterator<Item = &'a Inst> {
        self.blocks.iter().flat_map(|&block| &self.body.blocks[block].insts)
    }

    /// Gives the ways in which the volume may move while the loop goes on, or why it must not skip.
    fn judge(&self, cfg: &Cfg) -> Result<i64, &'static str> {
        let params = &self.body.blocks[self.blocks[0]].params;
        let first = |&param: &Value| match param {
            _ if param == self.image => (param, OLD),
            _ if self.old_volume(param).is_some() => (param, OLD | NUMBER),
            _ => (param, STALE),
        };
        let mut sources: FxHashMap<Value, Sources> = params.iter().map(first).collect();
        let of = |sources: &FxHashMap<Value, Sources>, values: &[Value]| {
            values.iter().filter_map(|value| sources.get(value)).fold(0, |all, more| all | more)
        };
        let mut exit: Option<Exit> = None;
        for &id in self.blocks {
            let block = &self.body.blocks[id];
            if id != self.blocks[0] && (cfg.incoming(id).len() > 1 || !block.params.is_empty()) {
                return Err("it has more than one path");
            }
            for (index, inst) in block.insts.iter().enumerate() {
                // What is stored after the test outlasts the last round, which does not get there.
                let lingers = exit.as_ref().is_some_and(|exit| !exit.is_late);
                let given = of(&sources, &inst.args);
                let made = match inst.op {
                    Op::Store(_) if of(&sources, &inst.args[..1]) != 0 => return Err(SEEN),
                    Op::Store(_) if given & STALE != 0 || lingers && given & OLD != 0 => {
                        return Err(SEEN);
                    }
                    _ if is_operator(self.module, inst.op) && (id, index) > self.measure => {
                        return Err(SEEN);
                    }
                    _ => self.sources_of(inst, given)?,
                };
                sources.extend(inst.results.iter().map(|&result| (result, made)));
            }
            let tested = of(&sources, block.terminator.own_operands());
            if tested != 0 {
                let found = self.exit_at(id).filter(|_| exit.is_none() && self.always_runs(id));
                let why =
                    if tested == STALE | NUMBER { ACCUMULATES } else { "it has another test" };
                exit = Some(found.ok_or(why)?);
            }
        }
        if of(&sources, &self.latch.edge(self.body).args) & STALE != 0 {
            return Err(ACCUMULATES);
        }
        let exit = exit.ok_or("it does not test whether the image has changed")?;
        let (edge, liveness) = (exit.edge.edge(self.body), Liveness::new(self.body, cfg));
        let taken_out = of(&sources, &edge.args) | of(&sources, liveness.live_in(edge.target));
        if !exit.is_late && taken_out & STALE != 0 { Err(SEEN) } else { Ok(exit.ways) }
    }

    /// What an instruction's results depend on, where its operands depend on `given`.
    fn sources_of(&self, inst: &Inst, given: Sources) -> Result<Sources, &'static str> {
        let role = self.module.image_role(inst.op);
        let number = if given == 0 { 0 } else { given | NUMBER };
        match inst.op {
            Op::IntCompare(_) if self.is_settled(inst) => Ok(0),
            Op::Store(_) => Ok(0),
            _ if inst.op.is_pure() => Ok(number),
            _ if self.module.is_barrier(inst.op) => Ok(0),
            _ if self.has_effect(inst) => Err("it calls a function that may see them"),
            _ if self.reads_what_is_stored(inst) => Err(ACCUMULATES),
            _ if role.is_some_and(ImageRole::is_demand) => Ok(number),
            _ if given == 0 => Ok(0),
            _ if !role.is_some_and(ImageRole::is_operator) => Err(SEEN),
            _ if given & STALE != 0 => Err(ACCUMULATES),
            _ if given & NUMBER != 0 => Err("the step depends on a measure"),
            _ if inst.results[0] == self.next => Ok(NEW),
            _ => Ok(given),
        }
    }

    fn has_effect(&self, inst: &Inst) -> bool {
        self.module.allocates(inst.op)
            || self.module.effects(inst.op).is_some_and(|effects| !effects.writes.is_empty())
    }

    fn reads_what_is_stored(&self, inst: &Inst) -> bool {
        let aliasing = Aliasing { module: self.module, definitions: self.definitions };
        let stores = self.insts().filter(|inst| matches!(inst.op, Op::Store(_)));
        let mut stored = stores.filter_map(|store| Location::of(self.body, store));
        let effects = self.module.effects(inst.op);
        match Location::of(self.body, inst) {
            Some(read) => stored.any(|written| aliasing.may_overlap(read, written)),
            None => stored.any(|written| {
                effects.is_some_and(|it| self.module.meets(&it.reads, written.class))
            }),
        }
    }

    /// Whether a comparison is a test for failure, or is decided by the limit on measures.
    fn is_settled(&self, compare: &Inst) -> bool {
        let (value, offset) = self.without_offset(compare.args[0]);
        let role = self.definitions[value].op.and_then(|op| self.module.image_role(op));
        if value == self.image || role.is_some_and(ImageRole::is_operator) {
            return offset == 0 && is_failure_test(self.definitions, compare);
        }
        let offset = match role {
            Some(ImageRole::Measure | ImageRole::Equal) => Some(offset),
            _ => self.old_volume(compare.args[0]),
        };
        let (Op::IntCompare(condition), Some(offset), Some(bound)) =
            (compare.op, offset, self.definitions.int(compare.args[1]))
        else {
            return false;
        };
        let range =
            Range::new(Type::I64, (0, i128::from(MEASURE_LIMIT) - 1)).shifted(offset.into());
        let bound = Range::exactly(Type::I64, bound);
        !range.may_compare(condition, bound) || !range.may_compare(condition.negated(), bound)
    }

    fn exit_at(&self, block: BlockId) -> Option<Exit> {
        let Terminator::Branch { condition, then, otherwise } = &self.body.blocks[block].terminator
        else {
            return None;
        };
        let stays = [then, otherwise].map(|edge| self.blocks.contains(&edge.target));
        // A flag holds the outcome of a comparison in the round before.
        let flagged = self.handed_on(*condition);
        let test = &self.definitions[flagged.unwrap_or(*condition)];
        let Op::IntCompare(holds) = test.op? else { return None };
        let (goes_on, [left, right, _]) =
            (if stays[0] { holds } else { holds.negated() }, test.args);
        let (ways, rounds_late) = (self.compares_images(goes_on, left, right))
            .or_else(|| self.compares_volumes(goes_on, left, right))
            .or_else(|| self.compares_volumes(goes_on.swapped(), right, left))?;
        let is_late = match rounds_late + usize::from(flagged.is_some()) {
            0 => false,
            1 if block < self.measure.0 => true,
            _ => return None,
        };
        let edge = Incoming { block, index: stays[0].into() };
        (stays[0] != stays[1]).then_some(Exit { edge, ways, is_late })
    }

    /// If `goes_on` holds only when the step has changed the image: the ways that it allows, and
    /// how many rounds ago that step was.
    fn compares_images(
        &self,
        goes_on: IntCondition,
        answer: Value,
        bound: Value,
    ) -> Option<(i64, usize)> {
        let (made, bound) = (&self.definitions[answer], self.definitions.int(bound)?);
        (self.module.image_role(made.op?) == Some(ImageRole::Equal)
            && [self.image, self.next].iter().all(|image| made.args[..2].contains(image))
            && int_compare(goes_on, 0, bound)
            && !int_compare(goes_on, 1, bound))
        .then_some((3, 0))
    }

    /// The same for a change of volume.
    fn compares_volumes(
        &self,
        goes_on: IntCondition,
        newer: Value,
        older: Value,
    ) -> Option<(i64, usize)> {
        let (offsets, rounds_late) = match self.volume_of(self.next, newer) {
            Some(offset) => ([offset, self.old_volume(older)?], 0),
            None => ([self.old_volume(newer)?, self.carried(older, Self::old_volume)?], 1),
        };
        let [rises, falls] = [(1, 0), (0, 1)].map(|(new, old)| int_compare(goes_on, new, old));
        (offsets[0] == offsets[1]
            && (offsets[0] == 0 || goes_on == IntCondition::NotEqual)
            && !int_compare(goes_on, 0, 0))
        .then_some((i64::from(rises) | i64::from(falls) << 1, rounds_late))
    }

    /// What the latch passes to `param`, if that is a parameter of the header.
    fn handed_on(&self, param: Value) -> Option<Value> {
        let index = self.body.blocks[self.blocks[0]].params.iter().position(|&it| it == param)?;
        Some(self.latch.edge(self.body).args[index])
    }

    /// Sees through the constants that boxing adds.
    fn without_offset(&self, value: Value) -> (Value, i64) {
        self.definitions.with_constant(BinaryOp::Add, value).unwrap_or((value, 0))
    }

    /// By how much `value` exceeds the volume of `image`, if it is known to.
    fn volume_of(&self, image: Value, value: Value) -> Option<i64> {
        let (value, offset) = self.without_offset(value);
        let made = &self.definitions[value];
        (self.module.image_role(made.op?) == Some(ImageRole::Measure)
            && self.definitions.int(made.args[0]) == Some(VOLUME)
            && made.args[1] == image)
            .then_some(offset)
    }

    /// The same for the image that the round starts with, in any round but the first.
    fn old_volume(&self, value: Value) -> Option<i64> {
        let new_volume = |round: &Self, value| round.volume_of(round.next, value);
        self.volume_of(self.image, value).or_else(|| self.carried(value, new_volume))
    }

    /// If `value` comes from a parameter of the header, what `offset_of` says of its next value.
    fn carried(
        &self,
        value: Value,
        offset_of: impl Fn(&Self, Value) -> Option<i64>,
    ) -> Option<i64> {
        let (value, offset) = self.without_offset(value);
        Some(offset.wrapping_add(offset_of(self, self.handed_on(value)?)?))
    }
}
