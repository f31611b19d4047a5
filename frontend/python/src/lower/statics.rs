//! Constants, laid out as finished objects.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, Sign};
use davit_midend::ir::{Data, DataId, Linkage, Symbol};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::objects::{Bytes, Str};
use davit_python_abi::{text, value};

use super::output::Output;
use crate::hir::{ConstId, Constant, Owner};

/// A value that is known at link time.
#[derive(Clone, Copy)]
pub enum Static {
    Immediate(u64),
    Object(DataId),
}

impl Static {
    pub fn push_to(self, data: &mut Data) {
        match self {
            Static::Immediate(word) => data.push_word(word),
            Static::Object(object) => data.push_address(Symbol::Data(object), 0),
        };
    }
}

impl Output<'_> {
    pub fn constant(&mut self, id: ConstId) -> Static {
        self.static_value(self.program.constant(id))
    }

    pub fn static_str(&mut self, text: &str) -> Static {
        self.static_value(&Constant::str(text))
    }

    pub fn static_value(&mut self, constant: &Constant) -> Static {
        Static::Immediate(match constant {
            Constant::None => value::NONE,
            Constant::Bool(true) => value::TRUE,
            Constant::Bool(false) => value::FALSE,
            Constant::Float(bits) => value::from_float(f64::from_bits(*bits)),
            Constant::Int(number) => match i64::try_from(number) {
                Ok(small) if value::SMALL_INTS.contains(&small) => value::from_small_int(small),
                _ => return Static::Object(self.object(constant)),
            },
            _ => return Static::Object(self.object(constant)),
        })
    }

    pub fn object(&mut self, constant: &Constant) -> DataId {
        if let Some(&object) = self.objects.get(constant) {
            return object;
        }
        let mut data = Data::new(format!("constant.{}", self.objects.len()), Linkage::Local, true);
        let id = self.module.add_data(data.clone());
        self.objects.insert(constant.clone(), id);
        match constant {
            Constant::Int(number) => push_big_int(&mut data, number),
            Constant::Str(points) => push_str(&mut data, id, points),
            Constant::Bytes(bytes) => {
                data.push_u32(BuiltinClass::Bytes as u32).push_u32(text::hash(bytes));
                data.push_word(bytes.len() as u64);
                data.push_address(Symbol::Data(id), size_of::<Bytes>() as i64).push_bytes(bytes);
            }
            Constant::Tuple(items) => {
                data.push_u32(BuiltinClass::Tuple as u32).push_u32(items.len() as u32);
                items.iter().for_each(|&item| self.constant(item).push_to(&mut data));
            }
            &Constant::Native(native) => {
                data.push_u32(BuiltinClass::Native as u32).push_u32(native.member.kind as u32);
                data.push_address(Symbol::Function(self.native(native)), 0);
                self.static_str(native.member.name).push_to(&mut data);
                data.push_word(match native.owner {
                    Owner::Module(_) => 0,
                    Owner::Class(class) => class as u64,
                });
            }
            Constant::None | Constant::Bool(_) | Constant::Float(_) => {
                unreachable!("{constant:?} is immediate")
            }
        }
        self.module.data[id] = data;
        id
    }
}

fn push_big_int(data: &mut Data, number: &IBig) {
    let magnitude = number.unsigned_abs();
    let limbs = magnitude.as_words();
    let count =
        if number.sign() == Sign::Negative { -(limbs.len() as i32) } else { limbs.len() as i32 };
    data.push_u32(BuiltinClass::Int as u32).push_u32(count as u32);
    for &limb in limbs {
        data.push_word(limb);
    }
}

fn push_str(data: &mut Data, id: DataId, points: &[u32]) {
    let width = text::Width::of(points.iter().copied().max().unwrap_or(0));
    let bytes: Vec<_> = points
        .iter()
        .flat_map(|point| point.to_le_bytes().into_iter().take(width.size()))
        .collect();
    data.push_u32(BuiltinClass::Str as u32).push_u32(text::hash(&bytes));
    data.push_u32(points.len() as u32).push_u32(width as u32);
    data.push_address(Symbol::Data(id), size_of::<Str>() as i64).push_bytes(&bytes);
}
