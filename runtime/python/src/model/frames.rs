//! Frame objects, which are snapshots: the code, the line and the caller.

use davit_python_abi::program::Code;
use davit_python_abi::state::SITE_COUNT;

use super::function::code_object;
use super::module;
use crate::prelude::*;
use crate::stack;
use crate::state::{SITES, STATE, Site};

/// The place for the frame that is `outward` calls from the current one.
fn position(outward: usize) -> usize {
    (STATE.with(|state| state.depth_left) as usize).wrapping_add(outward) % SITE_COUNT
}

/// For a frame that the runtime counts on behalf of `code`.
#[inline(always)]
pub fn record(outward: usize, code: &'static Code<Value>) {
    let site = Site { code: Some(code), line: code.line as usize };
    SITES.with(|sites| sites[position(outward)] = site);
}

/// Moves the sites of the `depth` frames, just before `depth_left` changes by `change`.
pub fn shift(depth: usize, change: isize) {
    SITES.with(|sites| {
        let saved: Vec<_> = (0..depth).map(|outward| sites[position(outward)]).collect();
        for (outward, site) in saved.into_iter().enumerate() {
            sites[position(outward.wrapping_add_signed(change))] = site;
        }
    });
}

#[repr(C)]
pub struct FrameObject {
    /// `aux` is the line.
    header: Header,
    code: &'static Code<Value>,
    back: Option<Frame>,
}

heap::layout!(FrameObject, Frame);

pub type Frame = Gc<FrameObject>;

pub fn new(code: &'static Code<Value>, line: u32, back: Option<Frame>) -> Frame {
    Gc::allocate(FrameObject { header: Header { aux: line, ..FrameObject::HEADER }, code, back })
}

pub const SLOTS: Slots = Slots {
    get_attribute: Some(|this, name| {
        let frame = this.to::<Frame>();
        Ok(Some(match name.as_ascii().unwrap_or_default() {
            "f_back" => frame.back.into(),
            "f_code" => code_object(frame.code),
            "f_lineno" => frame.header.aux.into(),
            "f_locals" if frame.code.entry.is_some() => {
                return raise!(NotImplementedError, "a compiled function's locals cannot be read");
            }
            "f_globals" | "f_locals" => module::globals_of(frame.code),
            _ => return Ok(None),
        }))
    }),
    ..Slots::NONE
};

natives! { "sys":
    fn _getframe(arguments) {
        let ([], [skipped]) = arguments.unpack()?;
        let skipped = skipped.map_or(Ok(0), protocol::to_isize)?.max(0) as usize;
        let sites = (skipped..stack::depth()).rev().map(|it| SITES.with(|sites| sites[position(it)]));
        let frame = sites.fold(None, |back, it| it.code.map(|code| new(code, it.line as u32, back)).or(back));
        frame.ok_or_else(|| raised!(ValueError, "call stack is not deep enough"))
    }
}
