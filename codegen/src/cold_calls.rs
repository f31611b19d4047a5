//! Keeps rare calls from costing a loop its registers.
//!
//! Cranelift's register allocator ignores coldness, so one call anywhere in a loop evicts every
//! float, and most integers, that are live across it. Such a call goes through a thunk that
//! preserves all registers instead:
//!
//! ```text
//! r = call f(a, b)    =>    record = [f, a, b]
//!                           call thunk(&record)      ; record[0] = record[0](record[1], record[2])
//!                           r = record[0]
//! ```
//!
//! The record's address is the only value that needs a particular register. The thunk saves the
//! others in its frame, where a collector that scans the stack sees them.

use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use davit_midend::analysis::Cfg;
use davit_midend::ir::{BlockId, Body, Signature, Type};
use index_vec::{IndexVec, index_vec};

use crate::Target;
use crate::abi::{self, ADDRESS, MEMORY};

const WORD: usize = 8;

/// Marks the cold blocks that lie on a cycle through hot code.
pub fn blocks_rejoining_loops(body: &Body, cfg: &Cfg) -> IndexVec<BlockId, bool> {
    let mut rejoins = index_vec![false; body.blocks.len()];
    let mut seen = rejoins.clone();
    // Kosaraju: in reverse postorder, the unseen blocks that reach a block form its component.
    for &root in cfg.reverse_postorder() {
        let mut component = Vec::new();
        let mut pending = vec![root];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut seen[block], true) {
                component.push(block);
                pending.extend(cfg.predecessors(block));
            }
        }
        if component.iter().any(|&block| !body.blocks[block].cold) {
            component.into_iter().for_each(|block| rejoins[block] = body.blocks[block].cold);
        }
    }
    rejoins
}

pub fn thunk_signature() -> clif::Signature {
    clif::Signature {
        params: vec![AbiParam::new(ADDRESS)],
        ..clif::Signature::new(CallConv::PreserveAll)
    }
}

pub fn thunk_name(signature: &Signature) -> String {
    let list = |types: &[Type]| -> String {
        types.iter().map(|&ty| format!(".{}", abi::machine_type(ty))).collect()
    };
    format!("cold_call{}${}", list(&signature.params), list(&signature.results))
}

/// The size of the record for a call.
pub fn record_bytes(signature: &Signature) -> u32 {
    (WORD * signature.results.len().max(1 + signature.params.len())) as u32
}

pub fn write_record(builder: &mut FunctionBuilder, record: clif::Value, values: &[clif::Value]) {
    for (index, &value) in values.iter().enumerate() {
        builder.ins().store(MEMORY, value, record, (index * WORD) as i32);
    }
}

pub fn read_record(
    builder: &mut FunctionBuilder,
    record: clif::Value,
    types: &[Type],
) -> Vec<clif::Value> {
    let load = |(index, &ty): (usize, &Type)| {
        builder.ins().load(abi::machine_type(ty), MEMORY, record, (index * WORD) as i32)
    };
    types.iter().enumerate().map(load).collect()
}

pub fn thunk(signature: &Signature, target: Target, isa: &dyn TargetIsa) -> clif::Function {
    let mut function = clif::Function::with_name_signature(Default::default(), thunk_signature());
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut context);
    let entry = builder.create_block();
    let record = builder.append_block_param(entry, ADDRESS);
    builder.switch_to_block(entry);

    let inputs = read_record(&mut builder, record, &[&[Type::I64], &signature.params[..]].concat());
    let callee = builder.import_signature(abi::signature(signature, target));
    let call = builder.ins().call_indirect(callee, inputs[0], &inputs[1..]);
    let results = builder.inst_results(call).to_vec();
    write_record(&mut builder, record, &results);
    builder.ins().return_(&[]);

    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
    function
}
