//! The C calling convention, where it differs from what Cranelift does unasked.

use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, MemFlagsData, types};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use davit_midend::ir::{Signature, Type};

use crate::{Target, vectors};

pub const ADDRESS: clif::Type = types::I64;

/// Faults are not traps to be recorded, and no load is `readonly`, so none moves across a call.
pub const MEMORY: MemFlagsData = MemFlagsData::new().with_notrap();

pub fn machine_type(ty: Type) -> clif::Type {
    match ty {
        Type::I8 => types::I8,
        Type::I16 => types::I16,
        Type::I32 => types::I32,
        Type::I64 => types::I64,
        Type::F32 => types::F32,
        Type::F64 => types::F64,
        Type::F32x4 => types::F32X4,
        Type::F64x2 => types::F64X2,
    }
}

/// Two results travel as a C struct with a word for each. AAPCS64 returns such a struct in
/// integer registers unless both are floats of one type.
pub fn signature(signature: &Signature, target: Target) -> clif::Signature {
    let all_integers = target == Target::Aarch64
        && matches!(signature.results[..], [first, second] if first != second);
    let result = |&ty: &Type| {
        let ty = machine_type(ty);
        parameter(if all_integers { ty.as_int() } else { ty })
    };
    clif::Signature {
        params: signature.params.iter().map(|&ty| parameter(machine_type(ty))).collect(),
        returns: signature.results.iter().map(result).collect(),
        call_conv: CallConv::SystemV,
    }
}

/// The parameters that find no register, and their offsets from the frame pointer. Each takes a word,
/// above the saved frame pointer and the return address.
pub fn stack_parameters(
    signature: &Signature,
    target: Target,
) -> impl Iterator<Item = (usize, i32)> {
    let mut free = [if target == Target::X86_64 { 6 } else { 8 }, 8];
    let on_stack = (0..signature.params.len()).filter(move |&index| {
        let free = &mut free[usize::from(signature.params[index].is_float())];
        *free -= 1;
        *free < 0
    });
    on_stack.zip((16..).step_by(8))
}

/// On x86-64, code from LLVM expects `bool` and other narrow arguments to arrive extended.
fn parameter(ty: clif::Type) -> AbiParam {
    if ty.bits() < 32 { AbiParam::new(ty).uext() } else { AbiParam::new(ty) }
}

/// The bits of `value` as a `ty`, which moves a result to or from the register that carries it.
pub fn reinterpret(
    builder: &mut FunctionBuilder,
    value: clif::Value,
    ty: clif::Type,
) -> clif::Value {
    if builder.func.dfg.value_type(value) == ty {
        value
    } else if ty.is_vector() {
        vectors::cast(builder, value, ty)
    } else {
        builder.ins().bitcast(ty, MemFlagsData::new(), value)
    }
}
