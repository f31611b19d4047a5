//! Tracebacks, which an exception gathers on its way out.

use davit_python_abi::program::Code;

use crate::model::descriptors::Accessor;
use crate::prelude::*;

#[repr(C)]
pub struct TracebackObject {
    /// `aux` is the line.
    header: Header,
    pub code: &'static Code<Value>,
    /// The call that this one made.
    pub next: Option<Traceback>,
}

heap::layout!(TracebackObject, Traceback);

pub type Traceback = Gc<TracebackObject>;

impl Traceback {
    pub fn line(self) -> u32 {
        self.header.aux
    }
}

pub const SLOTS: Slots = Slots {
    accessors: &[
        Accessor::new("tb_frame", |this| {
            let traceback = this.to::<Traceback>();
            Ok(crate::model::frames::new(traceback.code, traceback.line(), None).into())
        }),
        Accessor::new("tb_lineno", |this| Ok(this.to::<Traceback>().line().into())),
        Accessor::new("tb_next", |this| Ok(this.to::<Traceback>().next.into())),
    ],
    ..Slots::NONE
};

routines! {
    pub fn add_traceback(code: &'static Code<Value>, line: usize) {
        let exception = super::pending();
        let header = Header { aux: line as u32, ..TracebackObject::HEADER };
        let next = exception.traceback.get();
        exception.traceback.set(Some(Gc::allocate(TracebackObject { header, code, next })));
    }
}
