//! The Cranelift instructions for vectors, in the forms that it lowers to single instructions.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{Endianness, InstBuilder, MemFlagsData, Type, Value, types};
use cranelift_frontend::FunctionBuilder;
use davit_midend::ir::LaneOp;

use crate::Target;

pub fn constant(builder: &mut FunctionBuilder, words: [u64; 2], ty: Type) -> Value {
    let bytes = builder.func.dfg.constants.insert(words.map(u64::to_le_bytes).concat().into());
    builder.ins().vconst(ty, bytes)
}

pub fn translate(
    builder: &mut FunctionBuilder,
    op: LaneOp,
    args: &[Value],
    target: Target,
) -> Value {
    let ty = builder.func.dfg.value_type(args[0]);
    match op {
        LaneOp::Splat => {
            let vector = if ty == types::F32 { types::F32X4 } else { types::F64X2 };
            builder.ins().splat(vector, args[0])
        }
        LaneOp::Extract(lane) => builder.ins().extractlane(args[0], lane),
        LaneOp::Insert(lane) => builder.ins().insertlane(args[0], args[1], lane),
        LaneOp::Shuffle(lanes) => {
            let width = ty.lane_type().bytes() as u8;
            let source = |byte: u8| lanes[usize::from(byte / width)] * width + byte % width;
            let mask = builder.func.dfg.immediates.push(Vec::from_iter((0..16).map(source)).into());
            let [left, right] = [0, 1].map(|index| cast(builder, args[index], types::I8X16));
            let bytes = builder.ins().shuffle(left, right, mask);
            cast(builder, bytes, ty)
        }
        LaneOp::AllLess => {
            let mask = builder.ins().fcmp(FloatCC::LessThan, args[0], args[1]);
            if target == Target::Aarch64 {
                return builder.ins().vall_true(mask);
            }
            let signs = builder.ins().vhigh_bits(types::I32, mask);
            builder.ins().icmp_imm_u(IntCC::Equal, signs, (1 << ty.lane_count()) - 1)
        }
    }
}

/// `first` where `less` is below `more`, and `second` elsewhere, for floats or vectors of them.
pub fn choose(
    builder: &mut FunctionBuilder,
    [less, more]: [Value; 2],
    [first, second]: [Value; 2],
) -> Value {
    let ty = builder.func.dfg.value_type(first);
    let holds = builder.ins().fcmp(FloatCC::LessThan, less, more);
    if !ty.is_vector() {
        return builder.ins().select(holds, first, second);
    }
    let mask = cast(builder, holds, ty);
    builder.ins().bitselect(mask, first, second)
}

pub fn cast(builder: &mut FunctionBuilder, vector: Value, ty: Type) -> Value {
    builder.ins().bitcast(ty, MemFlagsData::new().with_endianness(Endianness::Little), vector)
}

/// x86-64 has no rule for the sign of a vector.
pub fn copy_sign(builder: &mut FunctionBuilder, magnitude: Value, sign: Value) -> Value {
    let ty = builder.func.dfg.value_type(magnitude);
    let word = if ty == types::F32X4 { 1 << 63 | 1 << 31 } else { 1 << 63 };
    let mask = constant(builder, [word; 2], ty);
    builder.ins().bitselect(mask, sign, magnitude)
}
