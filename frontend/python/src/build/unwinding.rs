//! Leaving statements early: by an exception, `return`, `break` or `continue`.
//!
//! Cleanup code is built afresh on each way out, so that no flag says where to go next and no
//! variable's type is blurred by a join.

use davit_midend::ir::{BlockId, Value};
use davit_python_abi::routines::Routine;

use super::Frame;
use crate::tree::{Block, Try};

#[derive(Clone, Copy)]
pub enum Region<'a> {
    Loop {
        again: BlockId,
        end: BlockId,
    },
    /// An exception goes to `handler`, and every other way out runs `cleanup`.
    Protected {
        handler: BlockId,
        cleanup: Cleanup<'a>,
    },
}

#[derive(Clone, Copy)]
pub enum Cleanup<'a> {
    Run(&'a Block),
    /// Makes this the exception being handled again.
    RestoreHandled(Value),
}

impl<'a> Frame<'_, 'a, '_> {
    /// Where an exception goes, unless it leaves the frame.
    pub(super) fn handler(&self) -> Option<BlockId> {
        self.regions.iter().rev().find_map(|region| match *region {
            Region::Protected { handler, .. } => Some(handler),
            Region::Loop { .. } => None,
        })
    }

    /// Runs the cleanups of all but the `kept` outermost regions.
    pub(super) fn unwind(&mut self, kept: usize) {
        let left = self.regions[kept..].to_vec();
        for &region in left.iter().rev() {
            self.regions.pop();
            if let Region::Protected { cleanup, .. } = region {
                self.clean_up(cleanup);
            }
        }
        self.regions.extend(left);
    }

    fn clean_up(&mut self, cleanup: Cleanup<'a>) {
        match cleanup {
            Cleanup::Run(block) => self.block(block),
            Cleanup::RestoreHandled(previous) => {
                self.routine(Routine::SwapHandled, &[previous]);
            }
        }
    }

    /// Jumps to one of the innermost loop's two targets.
    pub(super) fn leave_loop(&mut self, pick: fn(BlockId, BlockId) -> BlockId) {
        let mut loops =
            self.regions.iter().enumerate().filter_map(|(depth, region)| match *region {
                Region::Loop { again, end } => Some((depth, pick(again, end))),
                Region::Protected { .. } => None,
            });
        let (depth, target) = loops.next_back().expect("the tree has no jump outside a loop");
        self.unwind(depth);
        self.flow.jump(target, &[]);
    }

    pub(super) fn attempt(&mut self, attempt: &'a Try) {
        let body = |this: &mut Self| this.block(&attempt.body);
        let handler = self.protect(Cleanup::Run(&attempt.on_leave), body);
        self.block(&attempt.otherwise);
        self.catch(handler, |this, exception| {
            this.store(attempt.caught, exception);
            this.handling(exception, &attempt.handler);
        });
    }

    pub(super) fn finally(&mut self, body: &'a Block, cleanup: &'a Block) {
        let handler = self.protect(Cleanup::Run(cleanup), |this| this.block(body));
        self.catch(handler, |this, exception| {
            this.handling(exception, cleanup);
            this.routine(Routine::Reraise, &[exception]);
        });
    }

    /// Runs `block` with `exception` as the one being handled.
    fn handling(&mut self, exception: Value, block: &'a Block) {
        let restore = Cleanup::RestoreHandled(self.routine(Routine::SwapHandled, &[exception]));
        let handler = self.protect(restore, |this| this.block(block));
        self.catch(handler, |this, newer| {
            this.clean_up(restore);
            this.routine(Routine::Reraise, &[newer]);
        });
    }

    /// Builds `body` and then `cleanup`, and gives the block that the body's exceptions go to.
    fn protect(&mut self, cleanup: Cleanup<'a>, body: impl FnOnce(&mut Self)) -> BlockId {
        let handler = self.flow.ir.cold_block();
        self.regions.push(Region::Protected { handler, cleanup });
        body(self);
        self.regions.pop();
        self.clean_up(cleanup);
        handler
    }

    /// Fills in `handler`, and joins its end with the code so far.
    fn catch(&mut self, handler: BlockId, handle: impl FnOnce(&mut Self, Value)) {
        let end = self.flow.label();
        self.flow.jump(end, &[]);
        self.flow.place(handler);
        if self.flow.is_reachable() {
            let exception = self.routine(Routine::Catch, &[]);
            handle(self, exception);
        }
        self.flow.fall_into(end);
    }
}
