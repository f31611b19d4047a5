//! Where the globals and the state variables lie in their records.

use std::mem::offset_of;

use davit_diderot_abi::{Format, Held, Scalar, Sequence, VECTOR_BYTES};
use davit_midend::ir::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{self, Action, Home, Op, Program, Var};

/// The runtime's own word at the start of a state.
const STATE_HEADER_BYTES: usize = 8;

#[derive(Default)]
pub struct Layout {
    pub offsets: FxHashMap<Var, usize>,
    pub globals: Record,
    pub state: Record,
    /// What neighbours read comes first in a state, and takes this many bytes.
    pub shared_size: usize,
}

#[derive(Default)]
pub struct Record {
    pub size: usize,
    /// The offsets of its dynamic sequences.
    pub sequences: Vec<usize>,
}

impl Layout {
    pub fn new(program: &Program) -> Layout {
        let strand = &program.strand;
        let members =
            tree::actions(&strand.methods()).into_iter().filter_map(|action| match action {
                Action::Assign(_, Op::Member(member), _) => Some(*member),
                _ => None,
            });
        let shared = FxHashSet::from_iter(members);
        let mut variables = Vec::from_iter(tree::targets(&[
            &program.initialize,
            &program.launch,
            &strand.initialize,
            &strand.update,
        ]));
        variables.extend(
            program
                .inputs
                .iter()
                .map(|input| input.variable)
                .chain(strand.parameters.iter().copied()),
        );
        let format = |variable: Var| program.precision.format(&program.variables[variable].ty);
        variables.sort_by_key(|&it| (!shared.contains(&it), size_and_alignment(&format(it)).1, it));
        variables.dedup();

        let mut layout = Layout::default();
        layout.state.size = STATE_HEADER_BYTES;
        layout.shared_size = if strand.position.is_some() { VECTOR_BYTES } else { 0 };
        for variable in variables {
            let record = match program.variables[variable].home {
                Home::Local => continue,
                Home::State => &mut layout.state,
                Home::Global => &mut layout.globals,
            };
            let (size, alignment) = size_and_alignment(&format(variable));
            let offset = record.size.next_multiple_of(alignment);
            record.size = offset + size;
            record.sequences.extend(format(variable).is_dynamic().then_some(offset));
            layout.offsets.insert(variable, offset);
            if shared.contains(&variable) {
                layout.shared_size = record.size.next_multiple_of(VECTOR_BYTES);
            }
        }
        layout.state.size = layout.state.size.next_multiple_of(VECTOR_BYTES);
        layout
    }
}

fn size_and_alignment(format: &Format) -> (usize, usize) {
    if format.is_dynamic() {
        (size_of::<Held>(), align_of::<Held>())
    } else {
        (format.bytes(), parts(format)[0].0.bytes() as usize)
    }
}

pub fn scalar_type(scalar: Scalar) -> Type {
    match scalar {
        Scalar::Bool => Type::I8,
        Scalar::Int => Type::I32,
        Scalar::Long | Scalar::Address => Type::I64,
        Scalar::Float => Type::F32,
        Scalar::Double => Type::F64,
    }
}

/// The type and the offset of each of the IR values that hold a value.
pub fn parts(format: &Format) -> Vec<(Type, i32)> {
    if format.is_dynamic() {
        return [offset_of!(Sequence, elements), offset_of!(Sequence, length)]
            .map(|it| (Type::I64, it as i32))
            .into();
    }
    let scalar = scalar_type(format.scalar);
    let ty = if format.rank > format.sequences { scalar.vector() } else { scalar };
    (0..format.bytes() as i32).step_by(ty.bytes() as usize).map(|offset| (ty, offset)).collect()
}
