//! Writes one IR function, with the memory operations and library calls that all of them use.

use davit_midend::builder::Builder;
use davit_midend::ir::{Conversion, FuncId, IntCondition, Signature, Type, Value, Values};

use super::Lowering;
use crate::circuit::Kind;

/// A longer copy is left to the C library.
const MAX_INLINE_COPY: u32 = 48;

#[derive(Clone, Copy)]
pub struct Address {
    pub base: Value,
    pub offset: u32,
}

impl Address {
    pub fn plus(self, offset: u32) -> Address {
        Address { offset: self.offset + offset, ..self }
    }
}

impl From<Value> for Address {
    fn from(base: Value) -> Self {
        Address { base, offset: 0 }
    }
}

pub struct Code<'a, 'b> {
    pub unit: &'b mut Lowering<'a>,
    pub builder: Builder,
    function: FuncId,
}

impl<'a, 'b> Code<'a, 'b> {
    pub fn new(unit: &'b mut Lowering<'a>, function: FuncId) -> Self {
        let builder = Builder::new(&unit.module.functions[function].signature.params);
        Code { unit, builder, function }
    }

    pub fn finish(mut self, results: &[Value]) {
        self.builder.ret(results);
        let mut body = self.builder.finish();
        body.adopt_inlined(self.unit.inlined);
        self.unit.module.functions[self.function].body = Some(body);
    }

    pub fn pointer(&mut self, address: Address) -> Value {
        if address.offset == 0 {
            address.base
        } else {
            self.builder.add_imm(address.base, address.offset.into())
        }
    }

    /// `address` plus `index` times `stride`.
    pub fn element(&mut self, address: Address, index: Value, stride: u32) -> Address {
        let stride = self.builder.i64(stride.into());
        let offset = self.builder.mul(index, stride);
        Address { base: self.builder.add(address.base, offset), ..address }
    }

    /// Room in the frame for `size` bytes, in whole words.
    pub fn scratch(&mut self, size: u32) -> Address {
        let slot = self.builder.slot(size.max(1).next_multiple_of(8), 8);
        self.builder.slot_address(slot).into()
    }

    pub fn pooled(&mut self, bytes: &[u8]) -> Value {
        let data = self.unit.constant(bytes);
        self.builder.data_address(data)
    }

    pub fn text(&mut self, text: &str) -> Value {
        self.pooled(&[text.as_bytes(), &[0]].concat())
    }

    pub fn load(&mut self, ty: Type, address: Address) -> Value {
        self.builder.load(ty, address.base, address.offset as i32, self.unit.memory)
    }

    pub fn store(&mut self, address: Address, value: Value) {
        self.builder.store(address.base, address.offset as i32, self.unit.memory, value);
    }

    /// The value that C has put at `address`. That of a block is the address itself.
    pub fn read(&mut self, kind: Kind, address: Address) -> Value {
        match kind {
            Kind::Scalar(ty) => {
                let value = self.load(self.unit.c_type(ty), address);
                self.narrowed(kind, value)
            }
            _ => self.pointer(address),
        }
    }

    pub fn write(&mut self, kind: Kind, address: Address, value: Value) {
        match kind {
            Kind::Block(size) => self.copy(address, value.into(), size),
            _ => {
                let value = self.widened(value);
                self.store(address, value);
            }
        }
    }

    /// A scalar from C, where a boolean may be an `int`.
    pub fn narrowed(&mut self, kind: Kind, value: Value) -> Value {
        let is_wide = kind == Kind::BOOL && self.builder.type_of(value) != Type::I8;
        if is_wide { self.builder.compare_imm(IntCondition::NotEqual, value, 0) } else { value }
    }

    /// A scalar for C.
    pub fn widened(&mut self, value: Value) -> Value {
        let ty = self.builder.type_of(value);
        match self.unit.c_type(ty) {
            wide if wide != ty => self.builder.convert(Conversion::ZeroExtend, wide, value),
            _ => value,
        }
    }

    /// The two may overlap.
    pub fn copy(&mut self, to: Address, from: Address, size: u32) {
        if size > MAX_INLINE_COPY {
            let arguments = [self.pointer(to), self.pointer(from), self.builder.i64(size.into())];
            self.call_library("memmove", &arguments, &[Type::I64]);
            return;
        }
        let (mut words, mut done) = (Vec::new(), 0);
        for ty in [Type::I64, Type::I32, Type::I8] {
            while size - done >= ty.bytes() {
                words.push((done, self.load(ty, from.plus(done))));
                done += ty.bytes();
            }
        }
        words.into_iter().for_each(|(offset, word)| self.store(to.plus(offset), word));
    }

    pub fn clear(&mut self, address: Address, size: u32) {
        let arguments =
            [self.pointer(address), self.builder.int(Type::I32, 0), self.builder.i64(size.into())];
        self.call_library("memset", &arguments, &[Type::I64]);
    }

    /// Runs `body` with each index below `count`, as an `I64`.
    pub fn repeat(&mut self, count: u32, body: impl FnOnce(&mut Self, Value)) {
        if count == 0 {
            return;
        }
        let (again, done, zero) = (self.builder.block(), self.builder.block(), self.builder.i64(0));
        let index = self.builder.block_param(again, Type::I64);
        self.builder.jump(again, &[zero]);
        self.builder.switch_to(again);
        body(self, index);
        let next = self.builder.add_imm(index, 1);
        let more = self.builder.compare_imm(IntCondition::Below, next, count.into());
        self.builder.branch(more, davit_midend::ir::Edge::new(again, &[next]), done);
        self.builder.switch_to(done);
    }

    pub fn call_library(&mut self, name: &str, arguments: &[Value], results: &[Type]) -> Values {
        let params: Vec<_> = arguments.iter().map(|&value| self.builder.type_of(value)).collect();
        let function = self.unit.import(name, Signature::new(&params, results));
        self.call(function, arguments, results)
    }

    /// The program may have declared a C function otherwise than the compiler does.
    pub fn call(&mut self, function: FuncId, arguments: &[Value], results: &[Type]) -> Values {
        let Signature { params, results: declared } =
            &self.unit.module.functions[function].signature;
        let types = arguments.iter().map(|&value| self.builder.type_of(value));
        if declared == results && types.eq(params.iter().copied()) {
            return self.builder.call(function, arguments, results);
        }
        let address = self.builder.function_address(function);
        self.builder.call_indirect(address, arguments, results)
    }
}
