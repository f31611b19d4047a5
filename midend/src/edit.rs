//! Changes to a body that the builder and several passes share.

use index_vec::{IndexVec, index_vec};

use crate::analysis::Cfg;
use crate::ir::{Block, Body, Value};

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
pub fn remove_trivial_params(body: &mut Body, cfg: &Cfg) {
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
    if source.iter_enumerated().any(|(value, &source)| value != source) {
        retain_params(body, cfg, |param| needed[param]);
        Substitution { replacements: source }.apply(body);
    }
}
