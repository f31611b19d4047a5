//! Turns assignments to variables into SSA form.
//!
//! A variable may need a parameter at each join in the iterated dominance frontier of its
//! assignments, but gets one only where a read reaches that join. The cost for a variable follows
//! the number of its assignments, joins and reads, not the length of its lifetime.

use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::{Cfg, Dominators};
use crate::edit::{self, Substitution};
use crate::ir::{BlockId, Body, Inst, Op, Position, Type, Value, ValueInfo};

define_index_type! { pub struct Variable = u32; }

/// Within a block, reads and assignments must be reported in order. Blocks may come in any order.
#[derive(Default)]
pub struct Variables {
    variables: IndexVec<Variable, History>,
    /// What each variable holds after the part of a block reported so far.
    current: FxHashMap<(Variable, BlockId), Value>,
}

struct History {
    info: ValueInfo,
    assigned_in: Vec<BlockId>,
    /// Stand-ins for what the variable holds on entry to a block.
    reads: Vec<(BlockId, Value)>,
}

impl Variables {
    pub fn declare(&mut self, ty: Type, name: Option<Box<str>>) -> Variable {
        let info = ValueInfo { ty, name };
        self.variables.push(History { info, assigned_in: Vec::new(), reads: Vec::new() })
    }

    pub fn info(&self, variable: Variable) -> &ValueInfo {
        &self.variables[variable].info
    }

    pub fn define(&mut self, variable: Variable, block: BlockId, value: Value) {
        self.current.insert((variable, block), value);
        let assigned_in = &mut self.variables[variable].assigned_in;
        if assigned_in.last() != Some(&block) {
            assigned_in.push(block);
        }
    }

    /// The result may be a stand-in that nothing defines until `resolve` replaces it.
    pub fn read(&mut self, body: &mut Body, variable: Variable, block: BlockId) -> Value {
        *self.current.entry((variable, block)).or_insert_with(|| {
            let history = &mut self.variables[variable];
            let stand_in = body.new_value(history.info.ty);
            history.reads.push((block, stand_in));
            stand_in
        })
    }

    /// Adds block parameters and replaces the stand-ins, along with whatever `substitution` holds.
    /// A variable is zero until it is assigned. Unreachable blocks are emptied.
    pub fn resolve(self, body: &mut Body, substitution: Substitution) {
        let cfg = Cfg::new(body);
        edit::clear_unreachable(body, &cfg);
        let dominators = Dominators::new(&cfg);
        let mut resolver = Resolver {
            frontiers: dominators.frontiers(&cfg),
            cfg: &cfg,
            dominators,
            current: self.current,
            zeros: Vec::new(),
            substitution,
        };
        for (variable, history) in self.variables.iter_enumerated() {
            if !history.reads.is_empty() {
                resolver.resolve(body, variable, history);
            }
        }
        body.blocks[Body::ENTRY].insts.splice(0..0, resolver.zeros);
        resolver.substitution.apply(body);
        edit::remove_trivial_params(body, &cfg);
    }
}

struct Resolver<'a> {
    cfg: &'a Cfg,
    dominators: Dominators,
    frontiers: IndexVec<BlockId, SmallVec<[BlockId; 4]>>,
    current: FxHashMap<(Variable, BlockId), Value>,
    zeros: Vec<Inst>,
    substitution: Substitution,
}

/// A block in which one variable may change.
#[derive(Clone, Copy, Default)]
struct Site {
    assigned: Option<Value>,
    joins: bool,
    param: Option<Value>,
}

/// A point at which a variable's value is wanted.
#[derive(Clone, Copy)]
enum Point {
    Start(BlockId),
    End(BlockId),
}

struct Sites {
    by_block: FxHashMap<BlockId, Site>,
    /// From each index in the dominator tree's preorder on, the nearest site that dominates.
    nearest: Vec<(u32, Option<BlockId>)>,
    /// Joins that have their parameter but not yet its arguments.
    unfed: Vec<BlockId>,
}

impl Resolver<'_> {
    fn resolve(&mut self, body: &mut Body, variable: Variable, history: &History) {
        let mut sites = self.sites(variable, history);
        for &(block, stand_in) in &history.reads {
            if self.cfg.is_reachable(block) {
                let value = self.value_at(body, &mut sites, &history.info, Point::Start(block));
                self.substitution.replace(stand_in, value);
            }
        }
        while let Some(join) = sites.unfed.pop() {
            for incoming in self.cfg.incoming(join) {
                let arg =
                    self.value_at(body, &mut sites, &history.info, Point::End(incoming.block));
                incoming.edge_mut(body).args.push(arg);
            }
        }
    }

    fn sites(&self, variable: Variable, history: &History) -> Sites {
        let mut by_block: FxHashMap<BlockId, Site> = FxHashMap::default();
        let mut blocks = Vec::new();
        for &block in history.assigned_in.iter().filter(|&&block| self.cfg.is_reachable(block)) {
            let assigned = Some(self.current[&(variable, block)]);
            if by_block.insert(block, Site { assigned, ..Site::default() }).is_none() {
                blocks.push(block);
            }
        }
        let mut visited = 0;
        while let Some(&block) = blocks.get(visited) {
            visited += 1;
            for &join in &self.frontiers[block] {
                let site = by_block.entry(join).or_insert_with(|| {
                    blocks.push(join);
                    Site::default()
                });
                site.joins = true;
            }
        }

        blocks.sort_unstable_by_key(|&block| self.dominators.span(block).start);
        let mut nearest = vec![(0, None)];
        let mut open: Vec<BlockId> = Vec::new();
        for next in blocks.into_iter().map(Some).chain([None]) {
            let start = next.map_or(u32::MAX, |block| self.dominators.span(block).start);
            while let Some(closed) = open.pop_if(|block| self.dominators.span(*block).end <= start)
            {
                nearest.push((self.dominators.span(closed).end, open.last().copied()));
            }
            nearest.push((start, next));
            open.extend(next);
        }
        Sites { by_block, nearest, unfed: Vec::new() }
    }

    fn value_at(
        &mut self,
        body: &mut Body,
        sites: &mut Sites,
        info: &ValueInfo,
        point: Point,
    ) -> Value {
        let below = match point {
            Point::End(block) => block,
            Point::Start(block) if block == Body::ENTRY => return self.zero(body, info.ty),
            Point::Start(block) if sites.by_block.get(&block).is_some_and(|site| site.joins) => {
                return sites.param(body, block, info);
            }
            Point::Start(block) => self.dominators.parent(block),
        };
        let index = self.dominators.span(below).start;
        let after = sites.nearest.partition_point(|&(start, _)| start <= index);
        let Some(site) = sites.nearest[after - 1].1 else { return self.zero(body, info.ty) };
        sites.by_block[&site].assigned.unwrap_or_else(|| sites.param(body, site, info))
    }

    fn zero(&mut self, body: &mut Body, ty: Type) -> Value {
        let mut known = self.zeros.iter().map(|inst| inst.results[0]);
        known.find(|&zero| body.type_of(zero) == ty).unwrap_or_else(|| {
            let zero = body.new_value(ty);
            self.zeros.push(Inst::new(Op::zero(ty), &[], &[zero], Position::NONE));
            zero
        })
    }
}

impl Sites {
    fn param(&mut self, body: &mut Body, join: BlockId, info: &ValueInfo) -> Value {
        *self.by_block.entry(join).or_default().param.get_or_insert_with(|| {
            let param = body.values.push(info.clone());
            body.blocks[join].params.push(param);
            self.unfed.push(join);
            param
        })
    }
}
