//! How values lie in memory, as C has them, and how they are split among wires.

use davit_midend::ir;
use index_vec::IndexVec;
use smallvec::{SmallVec, smallvec};

use super::Kind;
use crate::clocked::{Definition, Dialect, Iteration, Node, Program, Type, TypeId};

/// An array that would take more wires than this takes one, and stays in memory.
const MAX_WIRES: usize = 16;

pub struct Layout {
    pub bool_type: ir::Type,
    named: IndexVec<TypeId, Named>,
}

struct Named {
    shape: Shape,
    cases: u32,
    fields: Vec<(u32, Type)>,
}

#[derive(Clone, Debug)]
pub struct Shape {
    /// Saturates, so that a size past the limit is seen to be.
    pub size: u32,
    pub align: u32,
    pub is_aggregate: bool,
    /// The offset and kind of each wire.
    pub leaves: SmallVec<[(u32, Kind); 2]>,
}

impl Shape {
    /// The kind of one wire that holds the whole value.
    pub fn kind(&self) -> Kind {
        if self.is_aggregate { Kind::Block(self.size) } else { self.leaves[0].1 }
    }
}

impl Layout {
    pub fn new(program: &Program) -> Self {
        let bool_type = match program.dialect {
            Dialect::Heptagon => ir::Type::I32,
            Dialect::Lustre => ir::Type::I8,
        };
        let mut layout = Layout { bool_type, named: IndexVec::new() };
        for declaration in &program.types {
            let plain = |ty| Named { shape: layout.shape(ty), cases: 0, fields: Vec::new() };
            let named = match &declaration.definition {
                Definition::Enumeration(cases) => {
                    Named { cases: cases.len() as u32, ..plain(&Type::Int) }
                }
                Definition::Alias(ty) => plain(ty),
                Definition::Abstract => plain(&Type::String),
                Definition::Record(fields) => {
                    let types = || fields.iter().map(|(_, ty)| ty.clone());
                    let (shape, offsets) = layout.structure(types());
                    Named { shape, cases: 0, fields: offsets.into_iter().zip(types()).collect() }
                }
            };
            layout.named.push(named);
        }
        layout
    }

    pub fn shape(&self, ty: &Type) -> Shape {
        let scalar = |ty| {
            let size = self.size(Kind::Scalar(ty));
            Shape {
                size,
                align: size,
                is_aggregate: false,
                leaves: smallvec![(0, Kind::Scalar(ty))],
            }
        };
        match ty {
            Type::Unit => self.structure([]).0,
            Type::Bool => scalar(ir::Type::I8),
            Type::Int => scalar(ir::Type::I32),
            Type::Float32 => scalar(ir::Type::F32),
            Type::Float64 => scalar(ir::Type::F64),
            Type::String => scalar(ir::Type::I64),
            Type::Named(id) => self.named[*id].shape.clone(),
            Type::Array(element, length) => {
                let element = self.shape(element);
                let size = element.size.saturating_mul(*length);
                let leaves = if element.leaves.len().max(1) * *length as usize > MAX_WIRES {
                    smallvec![(0, Kind::Block(size))]
                } else {
                    let starts = (0..*length).map(|index| index.saturating_mul(element.size));
                    starts.flat_map(|start| moved(&element, start)).collect()
                };
                Shape { size, align: element.align, is_aggregate: true, leaves }
            }
        }
    }

    /// The shape of a C struct with fields of these types, and their offsets.
    pub fn structure(&self, fields: impl IntoIterator<Item = Type>) -> (Shape, Vec<u32>) {
        let pad = |size: u32, align| size.checked_next_multiple_of(align).unwrap_or(u32::MAX);
        let mut whole = Shape { size: 0, align: 1, is_aggregate: true, leaves: SmallVec::new() };
        let mut offsets = Vec::new();
        for field in fields.into_iter().map(|ty| self.shape(&ty)) {
            let offset = pad(whole.size, field.align);
            offsets.push(offset);
            whole.leaves.extend(moved(&field, offset));
            whole.size = offset.saturating_add(field.size);
            whole.align = whole.align.max(field.align);
        }
        whole.size = pad(whole.size, whole.align);
        (whole, offsets)
    }

    /// The struct that holds what a call of `node` gives.
    pub fn results(&self, node: &Node, iteration: Option<Iteration>) -> (Shape, Vec<u32>) {
        self.structure(result_types(node, iteration))
    }

    /// The bytes that a wire's value takes in a block or a port.
    pub fn size(&self, kind: Kind) -> u32 {
        match kind {
            Kind::BOOL => self.bool_type.bytes(),
            Kind::Scalar(ty) => ty.bytes(),
            Kind::Block(size) => size,
            Kind::Event => 0,
        }
    }

    /// The offset and type of each field of a record. Other types have none.
    pub fn fields(&self, ty: &Type) -> &[(u32, Type)] {
        if let Type::Named(id) = ty { &self.named[*id].fields } else { &[] }
    }

    /// The offset and type of a field or an element.
    pub fn part(&self, ty: &Type, index: u32) -> (u32, Type) {
        match ty {
            Type::Array(element, _) => (index * self.shape(element).size, (**element).clone()),
            _ => self.fields(ty)[index as usize].clone(),
        }
    }

    /// Visits the offset and type of each scalar in a value that lies at `start`.
    pub fn for_each_scalar(&self, ty: &Type, start: u32, visit: &mut impl FnMut(u32, &Type)) {
        if !self.shape(ty).is_aggregate {
            return visit(start, ty);
        }
        for (offset, part) in (0..self.part_count(ty)).map(|index| self.part(ty, index)) {
            self.for_each_scalar(&part, start + offset, visit);
        }
    }

    /// What the source calls each wire of a variable.
    pub fn wire_names(&self, program: &Program, name: &str, ty: &Type) -> Vec<String> {
        if !self.shape(ty).is_aggregate || self.is_block(ty) {
            return vec![name.to_owned()];
        }
        let part = |index| {
            self.wire_names(program, &part_name(program, name, ty, index), &self.part(ty, index).1)
        };
        (0..self.part_count(ty)).flat_map(part).collect()
    }

    pub fn part_count(&self, ty: &Type) -> u32 {
        if let Type::Array(_, length) = ty { *length } else { self.fields(ty).len() as u32 }
    }

    /// How many values a boolean or an enumeration has.
    pub fn cases(&self, ty: &Type) -> u32 {
        if let Type::Named(id) = ty { self.named[*id].cases } else { 2 }
    }

    /// Whether the type is an array that takes one wire as a whole.
    pub fn is_block(&self, ty: &Type) -> bool {
        let Type::Array(element, length) = ty else { return false };
        self.shape(element).leaves.len().max(1) * *length as usize > MAX_WIRES
    }
}

/// A field or an element of something that has a name.
pub fn part_name(program: &Program, name: &str, ty: &Type, index: u32) -> String {
    match ty {
        Type::Named(id) if let Definition::Record(fields) = &program.types[*id].definition => {
            format!("{name}.{}", fields[index as usize].0)
        }
        _ => format!("{name}[{index}]"),
    }
}

/// The types of a call's outputs.
pub fn result_types(node: &Node, iteration: Option<Iteration>) -> impl Iterator<Item = Type> {
    node.outputs.iter().enumerate().map(move |(index, port)| match iteration {
        Some(it) if !it.accumulates || index + 1 < node.outputs.len() => {
            Type::array(port.ty.clone(), it.count)
        }
        _ => port.ty.clone(),
    })
}

fn moved(shape: &Shape, start: u32) -> impl Iterator<Item = (u32, Kind)> {
    shape.leaves.iter().map(move |&(offset, kind)| (start.saturating_add(offset), kind))
}
