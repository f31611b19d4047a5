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
use davit_midend::analysis::{Cfg, Dominators, Loop, Loops};
use davit_midend::ir::{Block, BlockId, Body, Op, Signature, Type};
use index_vec::{IndexVec, index_vec};

use crate::Target;
use crate::abi::{self, ADDRESS, MEMORY};

const WORD: usize = 8;

/// Marks the cold blocks of the loops that make no other call. In the rest, the harm is done.
pub fn blocks_sparing_loops(body: &Body, cfg: &Cfg) -> IndexVec<BlockId, bool> {
    let has_hot_call = |block: &Block| {
        !block.cold
            && block.insts.iter().any(|inst| matches!(inst.op, Op::Call(_) | Op::CallIndirect))
    };
    let calls: IndexVec<BlockId, _> = body.blocks.iter().map(has_hot_call).collect();
    let mut spares = index_vec![false; body.blocks.len()];
    for Loop { blocks, .. } in Loops::new(cfg, &Dominators::new(cfg)).iter() {
        if blocks.iter().all(|&it| !calls[it]) && blocks.iter().any(|&it| !body.blocks[it].cold) {
            blocks.iter().for_each(|&block| spares[block] = body.blocks[block].cold);
        }
    }
    spares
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
