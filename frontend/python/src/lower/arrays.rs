//! The items of an `array.array`.

use davit_midend::ir::{BinaryOp, Conversion, FloatCondition, IntCondition, Type, Value};

use super::layout;
use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
use crate::infer::Atom;

const FLOATS: &[(u8, Type)] = &[(b'd', Type::F64), (b'f', Type::F32)];
const INTEGERS: &[(u8, Type)] = &[
    (b'b', Type::I8),
    (b'B', Type::I8),
    (b'h', Type::I16),
    (b'H', Type::I16),
    (b'i', Type::I32),
    (b'I', Type::I32),
    (b'l', Type::I64),
    (b'q', Type::I64),
];

impl Walker<'_, '_> {
    /// Reads an item or, given a third operand, writes one.
    pub fn array_item(&mut self, site: &Site) {
        let item = site.types.get(2).unwrap_or(&site.result);
        let is_store = site.operands.len() == 3;
        // Any array of numbers takes an integer.
        let has_floats = item.has(Atom::FLOAT) || is_store && item.has(Atom::INT);
        let formats = [(FLOATS, has_floats), (INTEGERS, item.has(Atom::INT))];
        let formats = formats
            .into_iter()
            .filter(|&(_, is_likely)| is_likely)
            .flat_map(|(formats, _)| formats);
        let cases: Vec<_> = formats.map(|&(letter, ty)| (letter, ty, self.block())).collect();
        self.attempt.rejoins |= item.is_unknown() || item.width > crate::infer::Width::Signed;

        let (array, miss) = (self.boxed(&site.operands[0]), self.miss());
        let (bytes, letter) =
            (self.get(array, layout::ARRAY_BYTES), self.get(array, layout::ARRAY_LETTER));
        let [size, data] = [layout::BYTE_ARRAY_LENGTH, layout::BYTE_ARRAY_DATA]
            .map(|field| self.get(bytes, field));
        self.switch(letter, cases.iter().map(|&(letter, _, block)| (letter.into(), block)), miss);
        for (letter, ty, block) in cases {
            self.switch_to(block);
            let shift = ty.bytes().ilog2().into();
            let length = self.binary_imm(BinaryOp::UnsignedShiftRight, size, shift);
            let index = self.index_within(site, length);
            let offset = self.binary_imm(BinaryOp::ShiftLeft, index, shift);
            let (address, alias) =
                (self.add(data, offset), self.out.alias(layout::BYTE.memory, None));
            if is_store {
                let packed = self.pack(site, letter, ty);
                self.store(address, 0, alias, packed);
                self.has_effect = true;
                self.give(Operand::NONE);
            } else {
                let packed = self.load(ty, address, 0, alias);
                let item = self.unpack_item(packed, letter);
                self.give(item);
            }
        }
    }

    fn pack(&mut self, site: &Site, letter: u8, ty: Type) -> Value {
        let (item, predicted, miss) = (&site.operands[2], site.types[2], self.miss());
        if ty.is_float() {
            let number = self.as_float(item, predicted, false, miss);
            return if ty == Type::F64 {
                number
            } else {
                self.convert(Conversion::FloatResize, ty, number)
            };
        }
        let number = self.signed(item, predicted, miss);
        let packed = self.narrow(ty, number);
        let restored = self.extend(packed, letter);
        let fits = self.compare(IntCondition::Equal, restored, number);
        self.guard(fits, miss);
        packed
    }

    fn unpack_item(&mut self, packed: Value, letter: u8) -> Operand {
        let number = match self.type_of(packed) {
            Type::F64 => packed,
            Type::F32 => self.convert(Conversion::FloatResize, Type::F64, packed),
            _ => return Operand::Signed(self.extend(packed, letter)),
        };
        // The bits may be those of a NaN that cannot be boxed.
        let is_number = self.float_compare(FloatCondition::Equal, number, number);
        let miss = self.miss();
        self.guard(is_number, miss);
        Operand::Float(number)
    }

    fn extend(&mut self, packed: Value, letter: u8) -> Value {
        match letter {
            b'b' | b'h' | b'i' => self.convert(Conversion::SignExtend, Type::I64, packed),
            _ => self.widen(packed),
        }
    }
}
