//! Follows floats into and out of the lanes of vectors.

use super::Walk;
use crate::ir::LaneOp::{self, AllLess, Extract, Insert, Shuffle, Splat};
use crate::ir::{Op, Type, Value};

/// A vector and one of its lanes.
type Lane = (Value, u8);

impl Walk<'_> {
    pub(super) fn lanes(&mut self, op: LaneOp, ty: Type, args: &[Value]) -> Option<Value> {
        match op {
            Extract(lane) => self.extract(ty, (args[0], lane)),
            Splat => match self.definitions[args[0]].op? {
                Op::Float(bits) => {
                    Some(self.constant(Op::vector(ty, |_| f64::from_bits(bits)), ty))
                }
                _ => self.permute(ty, |walk, _| walk.extracted(args[0])),
            },
            Insert(lane) => self.insert_constant(ty, (args[0], lane), args[1]).or_else(|| {
                self.permute(ty, |walk, index| match index == lane {
                    true => walk.extracted(args[1]),
                    false => Some(walk.origin((args[0], index))),
                })
            }),
            Shuffle(lanes) => {
                let picked = |index: u8| self.picked(args, lanes[usize::from(index)]);
                let first = picked(0).0;
                (0..ty.lanes() as u8).all(|index| picked(index) == (first, index)).then_some(first)
            }
            AllLess => None,
        }
    }

    fn extract(&mut self, ty: Type, (vector, lane): Lane) -> Option<Value> {
        let [first, second, _] = self.definitions[vector].args;
        let (source, lane) = match self.definitions[vector].op? {
            Op::Lanes(Splat) => return Some(first),
            Op::Lanes(Insert(replaced)) if replaced == lane => return Some(second),
            Op::Lanes(Insert(_)) => (first, lane),
            Op::Lanes(Shuffle(_)) => self.origin((vector, lane)),
            op => {
                let number = op.lane(ty.vector(), lane.into())?;
                return Some(self.constant(Op::Float(number.to_bits()), ty));
            }
        };
        Some(self.compute(Op::Lanes(Extract(lane)), &[source], ty))
    }

    fn insert_constant(&mut self, ty: Type, (vector, lane): Lane, number: Value) -> Option<Value> {
        let (Op::Float(bits), old) =
            (self.definitions[number].op?, self.definitions.constant(vector)?)
        else {
            return None;
        };
        let new = |index| old.lane(ty, index).filter(|_| index != usize::from(lane));
        Some(self.constant(Op::vector(ty, |index| new(index).unwrap_or(f64::from_bits(bits))), ty))
    }

    /// One shuffle, if every lane that `source` gives is of the same vector.
    fn permute(&mut self, ty: Type, source: impl Fn(&Self, u8) -> Option<Lane>) -> Option<Value> {
        let (vector, mut lanes) = (source(self, 0)?.0, [0; 4]);
        for (index, lane) in (0..).zip(&mut lanes[..ty.lanes()]) {
            *lane = source(self, index).filter(|&(other, _)| other == vector)?.1;
        }
        Some(self.compute(Op::Lanes(Shuffle(lanes)), &[vector, vector], ty))
    }

    fn extracted(&self, number: Value) -> Option<Lane> {
        let Op::Lanes(Extract(lane)) = self.definitions[number].op? else { return None };
        Some((self.definitions[number].args[0], lane))
    }

    /// Where a lane was before the shuffle, if any, that made its vector.
    fn origin(&self, (vector, lane): Lane) -> Lane {
        let definition = &self.definitions[vector];
        match definition.op {
            Some(Op::Lanes(Shuffle(lanes))) => {
                self.picked(&definition.args, lanes[usize::from(lane)])
            }
            _ => (vector, lane),
        }
    }

    fn picked(&self, vectors: &[Value], number: u8) -> Lane {
        let count = self.body.type_of(vectors[0]).lanes() as u8;
        (vectors[usize::from(number / count)], number % count)
    }
}
