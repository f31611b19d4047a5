//! Passing C structs by value, under the System V x86-64 ABI (3.2.3) and AAPCS64 (6.8.2).
//!
//! The IR passes only scalars. Both conventions fill integer and float registers apart and put the
//! rest on the stack in order, so a list of scalars can put every byte where C would: first those
//! for registers, then padding for the registers left, then the words for the stack.

use davit_frontend::Architecture;
use davit_midend::ir::Type;

use crate::circuit::Layout;
use crate::clocked;

/// What a parameter is to C.
pub enum Parameter {
    Scalar(Type),
    Struct(clocked::Type),
}

/// One scalar that the IR passes.
#[derive(Clone, Copy)]
pub struct Piece {
    pub ty: Type,
    pub role: Role,
}

#[derive(Clone, Copy)]
pub enum Role {
    Padding,
    /// The parameter with this number. For a struct, the address of a copy.
    Whole(usize),
    /// The bytes of a struct parameter at an offset.
    Part(usize, u32),
}

pub fn pieces(parameters: &[Parameter], layout: &Layout, architecture: Architecture) -> Vec<Piece> {
    // Integers are counted first, then floats.
    let mut free = if architecture == Architecture::X86_64 { [6, 8] } else { [8, 8] };
    let class = |piece: &Piece| usize::from(piece.ty.is_float());
    let (mut registers, mut stack) = (Vec::new(), Vec::new());
    let pad = |registers: &mut Vec<Piece>, free: &mut [usize; 2], class: usize| {
        let padding = Piece { ty: [Type::I64, Type::F64][class], role: Role::Padding };
        registers.extend(vec![padding; std::mem::take(&mut free[class])]);
    };
    for (index, parameter) in parameters.iter().enumerate() {
        let (preferred, in_memory) = match parameter {
            Parameter::Scalar(ty) => {
                let whole = vec![Piece { ty: *ty, role: Role::Whole(index) }];
                (Some(whole.clone()), whole)
            }
            Parameter::Struct(ty) => classify(index, ty, layout, architecture),
        };
        let wanted =
            [0, 1].map(|it| preferred.iter().flatten().filter(|piece| class(piece) == it).count());
        match preferred {
            Some(pieces) if wanted[0] <= free[0] && wanted[1] <= free[1] => {
                free = [free[0] - wanted[0], free[1] - wanted[1]];
                registers.extend(pieces);
            }
            _ => {
                // AAPCS64 gives no register to what follows a struct that did not fit.
                if architecture == Architecture::Aarch64 {
                    pad(&mut registers, &mut free, usize::from(wanted[1] > 0));
                }
                stack.extend(in_memory);
            }
        }
    }
    stack.iter().for_each(|piece| pad(&mut registers, &mut free, class(piece)));
    [registers, stack].concat()
}

/// How a struct goes in registers, if it can, and how it goes on the stack.
fn classify(
    index: usize,
    ty: &clocked::Type,
    layout: &Layout,
    architecture: Architecture,
) -> (Option<Vec<Piece>>, Vec<Piece>) {
    let size = layout.shape(ty).size;
    let part = |offset, ty| Piece { ty, role: Role::Part(index, offset) };
    let words = || (0..size).step_by(8).map(|offset| part(offset, Type::I64)).collect::<Vec<_>>();
    let mut scalars = Vec::new();
    if size <= 32 {
        layout.for_each_scalar(ty, 0, &mut |offset, ty| {
            scalars.extend(layout.shape(ty).kind().scalar().map(|ty| (offset, ty)))
        });
    }
    match architecture {
        Architecture::X86_64 => {
            let word = |start| {
                let mut inside = scalars.iter().filter(|(offset, _)| offset / 8 == start / 8);
                part(start, if inside.all(|(_, ty)| ty.is_float()) { Type::F64 } else { Type::I64 })
            };
            ((size <= 16).then(|| (0..size).step_by(8).map(word).collect()), words())
        }
        Architecture::Aarch64 => {
            let is_homogeneous = (1..=4).contains(&scalars.len())
                && scalars.iter().all(|&(_, ty)| ty.is_float() && ty == scalars[0].1);
            if is_homogeneous {
                (Some(scalars.iter().map(|&(offset, ty)| part(offset, ty)).collect()), words())
            } else {
                let address = || vec![Piece { ty: Type::I64, role: Role::Whole(index) }];
                let pieces = if size <= 16 { words() } else { address() };
                (Some(pieces.clone()), pieces)
            }
        }
    }
}
