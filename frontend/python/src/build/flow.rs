//! Control flow that tracks, as it is written, whether it can be reached and which variables are
//! certain to be bound.
//!
//! Every edge into a block is written before the block is, except for those that close a loop. A
//! variable that nothing deletes stays bound around a loop, so those edges can be ignored.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use davit_midend::builder::{Builder, Variable};
use davit_midend::ir::{BlockId, Type, Value};
use rustc_hash::FxHashMap;

/// Sets of variables are the bits of a number.
pub struct Flow {
    pub ir: Builder,
    /// `None` where control cannot reach.
    bound: Option<UBig>,
    /// What is bound along every edge so far into each block that has not been placed.
    arriving: FxHashMap<BlockId, UBig>,
    deletable: Vec<Variable>,
}

impl Flow {
    pub fn new(params: &[Type]) -> Self {
        let (arriving, deletable) = Default::default();
        Flow { ir: Builder::new(params), bound: Some(UBig::ZERO), arriving, deletable }
    }

    pub fn declare(&mut self, name: &str, is_deletable: bool) -> Variable {
        let variable = self.ir.declare(Type::I64, name);
        self.deletable.extend(is_deletable.then_some(variable));
        variable
    }

    pub fn is_reachable(&self) -> bool {
        self.bound.is_some()
    }

    pub fn is_bound(&self, variable: Variable) -> bool {
        self.bound.as_ref().is_none_or(|bound| bound.bit(variable.index()))
    }

    /// Assigns a value, or unbinds the variable.
    pub fn assign(&mut self, variable: Variable, value: Option<Value>) {
        match (&mut self.bound, value) {
            (Some(bound), Some(_)) => bound.set_bit(variable.index()),
            (Some(bound), None) => bound.clear_bit(variable.index()),
            (None, _) => {}
        }
        let value = value.unwrap_or_else(|| self.ir.i64(0));
        self.ir.define(variable, value);
    }

    pub fn label(&mut self) -> BlockId {
        self.ir.block()
    }

    /// A block that takes one value.
    pub fn join(&mut self) -> (BlockId, Value) {
        let block = self.label();
        (block, self.ir.block_param(block, Type::I64))
    }

    pub fn place(&mut self, block: BlockId) {
        self.bound = self.arriving.remove(&block);
        self.ir.switch_to(block);
    }

    pub fn fall_into(&mut self, block: BlockId) {
        self.jump(block, &[]);
        self.place(block);
    }

    /// Starts a block that later code may jump back to.
    pub fn loop_header(&mut self) -> BlockId {
        let header = self.label();
        self.fall_into(header);
        if let Some(bound) = &mut self.bound {
            self.deletable.iter().for_each(|variable| bound.clear_bit(variable.index()));
        }
        header
    }

    fn arrive(&mut self, block: BlockId) {
        if let Some(bound) = &self.bound {
            let arriving = self.arriving.entry(block);
            arriving.and_modify(|common| *common &= bound).or_insert_with(|| bound.clone());
        }
    }

    pub fn jump(&mut self, block: BlockId, values: &[Value]) {
        self.arrive(block);
        self.ir.jump(block, values);
        self.bound = None;
    }

    pub fn exit_if(&mut self, condition: Value, exit: BlockId) {
        self.arrive(exit);
        self.ir.exit_if(condition, exit);
    }

    pub fn exit_unless(&mut self, condition: Value, exit: BlockId) {
        self.arrive(exit);
        self.ir.guard(condition, exit);
    }

    pub fn ret(&mut self, value: Value) {
        self.ir.ret(&[value]);
        self.bound = None;
    }

    pub fn unreachable(&mut self) {
        self.ir.unreachable();
        self.bound = None;
    }
}
