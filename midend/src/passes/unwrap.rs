//! Passes a block parameter unwrapped, when every edge wraps it alike and its users unwrap it.
//!
//! ```text
//! %boxed = add %x, 8                   jump head(%x)
//! jump head(%boxed)              =>    head(%raw): %p = add %raw, 8
//! head(%p): %y = add %p, -8                        %y = add %p, -8
//! ```
//!
//! `numbering` then cancels the pair. This is how a boxed variable comes to stay in a register of
//! its own kind, once `peel` has taken away the first iteration, in which it had another type.

use rustc_hash::FxHashSet;

use super::Context;
use crate::analysis::{Cfg, Definitions};
use crate::edit::Constants;
use crate::ir::{BinaryOp, BlockId, Body, Conversion, Inst, Op, Type, Value};

const FLOAT_BITS: Op = Op::Convert(Conversion::FloatBits);

pub fn run(body: &mut Body, _: &mut Context) -> bool {
    let cfg = Cfg::new(body);
    let definitions = Definitions::new(body, &cfg);
    let results = body.insts().filter_map(|inst| inst.results.first());
    let sums: FxHashSet<_> =
        results.filter_map(|&sum| definitions.with_constant(BinaryOp::Add, sum)).collect();
    let mut unwrapper = Unwrapper { body, cfg: &cfg, definitions, constants: Constants::default() };
    let mut changed = false;
    for &block in cfg.reverse_postorder() {
        for index in 0..unwrapper.body.blocks[block].params.len() {
            changed |= unwrapper.unwrap(block, index, &sums).is_some();
        }
    }
    unwrapper.constants.finish(body);
    changed
}

struct Unwrapper<'a> {
    body: &'a mut Body,
    cfg: &'a Cfg,
    definitions: Definitions,
    constants: Constants,
}

/// What an edge can pass in place of its argument.
#[derive(Clone, Copy)]
enum Inner {
    Value(Value),
    Bits(i64),
    /// The new parameter, where the old one was passed around a loop unchanged.
    Itself,
}

impl Unwrapper<'_> {
    /// `sums` has each value that a constant is added to, with the constant.
    fn unwrap(
        &mut self,
        block: BlockId,
        index: usize,
        sums: &FxHashSet<(Value, i64)>,
    ) -> Option<()> {
        let (definitions, incoming) = (&self.definitions, self.cfg.incoming(block));
        let param = self.body.blocks[block].params[index];
        let args = || incoming.iter().map(|edge| edge.edge(self.body).args[index]);
        let (_, bias) = args().find_map(|arg| definitions.with_constant(BinaryOp::Add, arg))?;
        sums.contains(&(param, bias.wrapping_neg())).then_some(())?;
        let unbiased = |arg: Value| match (
            definitions.int(arg),
            definitions.with_constant(BinaryOp::Add, arg),
        ) {
            _ if arg == param => Some(Inner::Itself),
            (Some(number), _) => Some(Inner::Bits(number.wrapping_sub(bias))),
            (_, Some((inner, added))) if added == bias && inner != param => {
                Some(Inner::Value(inner))
            }
            _ => None,
        };
        let integers: Vec<Inner> = args().map(unbiased).collect::<Option<_>>()?;
        let as_float = |&inner: &Inner| match inner {
            Inner::Value(bits) => (definitions[bits].op == Some(FLOAT_BITS))
                .then_some(Inner::Value(definitions[bits].args[0])),
            Inner::Bits(bits) if f64::from_bits(bits as u64).is_nan() => None,
            _ => Some(inner),
        };
        let floats: Option<Vec<Inner>> = integers.iter().map(as_float).collect();

        let outer_type = self.body.type_of(param);
        let (ty, inners) = floats.map_or((outer_type, integers), |floats| (Type::F64, floats));
        let raw = self.body.new_value(ty);
        for (edge, inner) in incoming.iter().zip(inners) {
            edge.edge_mut(self.body).args[index] = match inner {
                Inner::Value(value) => value,
                Inner::Bits(bits) => {
                    self.constants.get(self.body, Op::from_bits(ty, bits as u64), ty)
                }
                Inner::Itself => raw,
            };
        }
        let (position, bias) = (
            self.body.blocks[block].position,
            self.constants.get(self.body, Op::Int(bias), outer_type),
        );
        let bits = if ty.is_float() { self.body.new_value(outer_type) } else { raw };
        let conversion = ty.is_float().then(|| Inst::new(FLOAT_BITS, &[raw], &[bits], position));
        let sum = Inst::new(Op::Binary(BinaryOp::Add), &[bits, bias], &[param], position);
        let block = &mut self.body.blocks[block];
        block.params[index] = raw;
        block.insts.splice(0..0, conversion.into_iter().chain([sum]));
        Some(())
    }
}
