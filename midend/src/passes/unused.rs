//! Drops the functions and data that no export leads to, and renumbers the rest.

use index_vec::{Idx, IndexVec};
use rustc_hash::FxHashSet;

use crate::ir::{Body, FuncId, ImageRole, Linkage, Module, Op, Symbol};

pub fn run(module: &mut Module) {
    let used = used_symbols(module);
    if used.len() == module.functions.len() + module.data.len() {
        return;
    }
    let functions = retain(&mut module.functions, |id| used.contains(&Symbol::Function(id)));
    let data = retain(&mut module.data, |id| used.contains(&Symbol::Data(id)));
    let bodies = module.functions.iter_mut().filter_map(|function| function.body.as_mut());
    for inst in bodies.flat_map(|body| &mut body.blocks).flat_map(|block| &mut block.insts) {
        match &mut inst.op {
            Op::Call(id) | Op::FunctionAddress(id) => *id = functions[*id],
            Op::DataAddress(id) => *id = data[*id],
            _ => {}
        }
    }
    for relocation in module.data.iter_mut().flat_map(|data| &mut data.relocations) {
        match &mut relocation.target {
            Symbol::Function(id) => *id = functions[*id],
            Symbol::Data(id) => *id = data[*id],
        }
    }
}

fn used_symbols(module: &Module) -> FxHashSet<Symbol> {
    let functions = module.functions.iter_enumerated();
    let functions = functions.map(|(id, function)| (Symbol::Function(id), function.linkage));
    let data = module.data.iter_enumerated().map(|(id, data)| (Symbol::Data(id), data.linkage));
    let exports = functions.chain(data).filter(|&(_, linkage)| linkage == Linkage::Export);
    let mut pending: Vec<Symbol> = exports.map(|(symbol, _)| symbol).collect();
    // The image passes add calls of these.
    let is_added = |id: &FuncId| module.functions[*id].image.is_some_and(ImageRole::is_added);
    pending.extend(module.functions.indices().filter(is_added).map(Symbol::Function));
    let mut used = FxHashSet::default();
    while let Some(symbol) = pending.pop() {
        match symbol {
            _ if !used.insert(symbol) => {}
            Symbol::Function(id) => {
                let insts = module.functions[id].body.iter().flat_map(Body::insts);
                pending.extend(insts.filter_map(|inst| inst.op.symbol()));
            }
            Symbol::Data(id) => {
                pending.extend(module.data[id].relocations.iter().map(|entry| entry.target));
            }
        }
    }
    used
}

/// Gives the new number of each item that is kept.
pub fn retain<I: Idx, T>(items: &mut IndexVec<I, T>, keep: impl Fn(I) -> bool) -> IndexVec<I, I> {
    let mut numbers = IndexVec::with_capacity(items.len());
    for (id, item) in std::mem::take(items).into_iter_enumerated() {
        numbers.push(items.next_idx());
        if keep(id) {
            items.push(item);
        }
    }
    numbers
}
