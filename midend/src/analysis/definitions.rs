//! Where and how each value is defined.

use index_vec::{IndexVec, index_vec};

use super::Cfg;
use crate::ir::{BinaryOp, BlockId, Body, Inst, Op, Value};

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// `None` for a block parameter.
    pub op: Option<Op>,
    /// The first operands. Places beyond the last hold the first result.
    pub args: [Value; 3],
    /// The instruction's first result, which for an overflow flag is the wrapped number.
    pub first: Value,
    pub block: BlockId,
    /// Grows along every edge that does not close a cycle.
    pub order: u32,
}

pub struct Definitions {
    table: IndexVec<Value, Definition>,
}

const UNKNOWN: Definition = {
    let value = Value::from_raw_unchecked(0);
    Definition { op: None, args: [value; 3], first: value, block: Body::ENTRY, order: u32::MAX }
};

impl Definitions {
    pub fn new(body: &Body, cfg: &Cfg) -> Self {
        let mut definitions = Definitions { table: index_vec![UNKNOWN; body.values.len()] };
        let mut order = 0;
        for &block in cfg.reverse_postorder() {
            for &param in &body.blocks[block].params {
                definitions.record_param(param, block);
            }
            for inst in &body.blocks[block].insts {
                definitions.record(inst, block);
            }
            for value in body.blocks[block].definitions() {
                definitions.table[value].order = order;
                order += 1;
            }
        }
        definitions
    }

    /// Notes an instruction that is new or has changed. New values come last in the order.
    pub fn record(&mut self, inst: &Inst, block: BlockId) {
        for &result in &inst.results {
            let first = inst.results[0];
            let args = std::array::from_fn(|index| inst.args.get(index).copied().unwrap_or(first));
            let entry = self.entry(result);
            *entry = Definition { op: Some(inst.op), args, first, block, order: entry.order };
        }
    }

    pub fn record_param(&mut self, param: Value, block: BlockId) {
        *self.entry(param) = Definition { first: param, block, ..UNKNOWN };
    }

    fn entry(&mut self, value: Value) -> &mut Definition {
        if value >= self.table.len() {
            self.table.resize(value.index() + 1, UNKNOWN);
        }
        &mut self.table[value]
    }

    pub fn constant(&self, value: Value) -> Option<Op> {
        self[value].op.filter(|op| op.is_constant())
    }

    pub fn int(&self, value: Value) -> Option<i64> {
        match self[value].op {
            Some(Op::Int(number)) => Some(number),
            _ => None,
        }
    }

    /// The operands of `value`, if `op` made it and the second is a constant.
    pub fn with_constant(&self, op: BinaryOp, value: Value) -> Option<(Value, i64)> {
        let definition = &self[value];
        (definition.op == Some(Op::Binary(op))).then_some(())?;
        Some((definition.args[0], self.int(definition.args[1])?))
    }
}

impl std::ops::Index<Value> for Definitions {
    type Output = Definition;

    fn index(&self, value: Value) -> &Definition {
        &self.table[value]
    }
}
