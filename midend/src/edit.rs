//! Changes to a body that the builder and several passes share.

use index_vec::{IndexVec, index_vec};

use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Incoming};
use crate::ir::{Block, BlockId, Body, Inst, Op, Position, Terminator, Type, Value};

/// One value for each constant, to be defined in the entry block.
#[derive(Default)]
pub struct Constants {
    known: FxHashMap<(Op, Type), Value>,
    insts: Vec<Inst>,
}

impl Constants {
    pub fn get(&mut self, body: &mut Body, op: Op, ty: Type) -> Value {
        *self.known.entry((op, ty)).or_insert_with(|| {
            let value = body.new_value(ty);
            self.insts.push(Inst::new(op, &[], &[value], Position::NONE));
            value
        })
    }

    /// Takes over an instruction from the body, and gives the value that stands for its result.
    pub fn adopt(&mut self, inst: &Inst, ty: Type) -> Value {
        *self.known.entry((inst.op, ty)).or_insert_with(|| {
            self.insts.push(Inst { position: Position::NONE, ..inst.clone() });
            inst.results[0]
        })
    }

    pub fn finish(self, body: &mut Body) {
        body.blocks[Body::ENTRY].insts.splice(0..0, self.insts);
    }
}

/// Values that stand for other values.
#[derive(Default)]
pub struct Substitution {
    replacements: IndexVec<Value, Value>,
}

impl Substitution {
    pub fn replace(&mut self, old: Value, new: Value) {
        let known = self.replacements.len();
        self.replacements.extend((known..=old.index()).map(Value::new));
        self.replacements[old] = self.resolve(new);
    }

    pub fn resolve(&mut self, value: Value) -> Value {
        let mut root = value;
        while let Some(&next) = self.replacements.get(root).filter(|&&next| next != root) {
            root = next;
        }
        let mut step = value;
        while step != root {
            step = std::mem::replace(&mut self.replacements[step], root);
        }
        root
    }

    pub fn apply(&mut self, body: &mut Body) {
        if !self.replacements.is_empty() {
            for block in &mut body.blocks {
                block.for_each_operand_mut(|value| *value = self.resolve(*value));
            }
        }
    }
}

/// Empties the blocks that cannot be reached, so that they use no value and lead nowhere.
pub fn clear_unreachable(body: &mut Body, cfg: &Cfg) {
    for (id, block) in body.blocks.iter_mut_enumerated() {
        if !cfg.is_reachable(id) {
            *block = Block::new(true);
        }
    }
}

/// Drops the blocks that cannot be reached, and numbers the others in reverse postorder.
pub fn order_blocks(body: &mut Body) {
    let cfg = Cfg::new(body);
    if cfg.reverse_postorder().iter().copied().eq(body.blocks.indices()) {
        return;
    }
    let mut blocks = std::mem::take(&mut body.blocks);
    body.blocks.reserve(cfg.reverse_postorder().len());
    for &id in cfg.reverse_postorder() {
        let mut block = std::mem::replace(&mut blocks[id], Block::new(true));
        for edge in block.terminator.edges_mut() {
            edge.target = BlockId::from_raw(cfg.rank(edge.target));
        }
        body.blocks.push(block);
    }
}

/// Puts an empty block on an edge, and moves the edge's arguments to that block's jump.
pub fn split_edge(body: &mut Body, edge: Incoming) -> BlockId {
    let source = &body.blocks[edge.block];
    let (cold, position) =
        (source.cold || body.blocks[edge.edge(body).target].cold, source.position);
    let block = body.new_block(cold);
    let onward = std::mem::replace(edge.edge_mut(body), block.into());
    (body.blocks[block].terminator, body.blocks[block].position) =
        (Terminator::Jump(onward), position);
    block
}

/// Splits each edge that passes a `wanted` value from a hot block to a cold one, so that the use
/// lies in a cold block.
pub fn split_cold_edges(body: &mut Body, wanted: impl Fn(Value) -> bool) {
    for block in body.blocks.indices() {
        for index in 0..body.blocks[block].terminator.edge_count() as u32 {
            let incoming = Incoming { block, index };
            let edge = incoming.edge(body);
            let leaves = !body.blocks[block].cold && body.blocks[edge.target].cold;
            if leaves && edge.args.iter().any(|&arg| wanted(arg)) {
                split_edge(body, incoming);
            }
        }
    }
}

/// Counts the operands that each value is.
pub fn count_uses(body: &Body) -> IndexVec<Value, u32> {
    let mut uses = index_vec![0; body.values.len()];
    body.blocks.iter().for_each(|block| block.for_each_operand(|value| uses[value] += 1));
    uses
}

/// Drops each block parameter that `keep` refuses, with the arguments passed to it.
pub fn retain_params(body: &mut Body, cfg: &Cfg, keep: impl Fn(Value) -> bool) {
    for &block in &cfg.reverse_postorder()[1..] {
        if body.blocks[block].params.iter().all(|&param| keep(param)) {
            continue;
        }
        let mut params = std::mem::take(&mut body.blocks[block].params);
        for incoming in cfg.incoming(block) {
            let mut kept = params.iter().map(|&param| keep(param));
            incoming.edge_mut(body).args.retain(|_| kept.next() == Some(true));
        }
        params.retain(|&param| keep(param));
        body.blocks[block].params = params;
    }
}

/// Replaces each block parameter that only ever receives one value, perhaps by way of other
/// parameters. Every parameter is taken to equal its first argument until another contradicts it.
pub fn remove_trivial_params(body: &mut Body, cfg: &Cfg) -> bool {
    let mut source: IndexVec<Value, Value> = body.values.indices().collect();
    let mut needed: IndexVec<Value, bool> = index_vec![false; body.values.len()];
    let blocks = &cfg.reverse_postorder()[1..];
    // Sweeps alternate: one derives sources along forward edges, the next tests the other edges.
    for deriving in [true, false].into_iter().cycle() {
        let mut contradicted = false;
        for &block in blocks {
            let params = &body.blocks[block].params;
            let edges = if params.is_empty() { &[] } else { cfg.incoming(block) };
            for (index, incoming) in edges.iter().enumerate() {
                if cfg.retreats(incoming.block, block) == deriving {
                    continue;
                }
                for (&param, &arg) in params.iter().zip(&incoming.edge(body).args) {
                    if needed[param] {
                        source[param] = if deriving { param } else { source[param] };
                    } else if index == 0 {
                        source[param] = source[arg];
                    } else if source[param] != source[arg] {
                        (needed[param], contradicted) = (true, true);
                        source[param] = if deriving { param } else { source[param] };
                    }
                }
            }
        }
        if !deriving && !contradicted {
            break;
        }
    }
    let changed = source.iter_enumerated().any(|(value, &source)| value != source);
    if changed {
        retain_params(body, cfg, |param| needed[param]);
        Substitution { replacements: source }.apply(body);
    }
    changed
}
