//! How values lie in memory.
//!
//! Every value is an array of scalars of one type, with the last axis fastest. The rows of a tensor
//! are padded to whole vectors.

pub const VECTOR_BYTES: usize = 16;
/// The most axes that a value has, counting those of fixed sequences.
pub const MAX_RANK: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u64)]
pub enum Scalar {
    #[default]
    Bool,
    Int,
    Long,
    Float,
    Double,
    /// The address of a C string, or of something that only the runtime looks into.
    Address,
}

impl Scalar {
    pub fn bytes(self) -> usize {
        match self {
            Scalar::Bool => 1,
            Scalar::Int | Scalar::Float => 4,
            Scalar::Long | Scalar::Double | Scalar::Address => 8,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Format {
    pub scalar: Scalar,
    /// 1 for a dynamic sequence, of which the rest describes an element.
    pub dynamic: u64,
    /// How many of the axes are those of fixed sequences. They come before those of a tensor.
    pub sequences: usize,
    pub rank: usize,
    pub extents: [usize; MAX_RANK],
}

impl Format {
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let counts = [self.sequences, self.rank].into_iter().chain(self.extents);
        [self.scalar as u64, self.dynamic].into_iter().chain(counts.map(|count| count as u64))
    }

    pub fn is_dynamic(&self) -> bool {
        self.dynamic != 0
    }

    pub fn shape(&self) -> &[usize] {
        &self.extents[..self.rank]
    }

    pub fn components(&self) -> usize {
        self.shape().iter().product()
    }

    /// The number of scalars in a row, and the distance in bytes between rows.
    pub fn row(&self) -> (usize, usize) {
        match self.shape()[self.sequences..].last() {
            Some(&length) => {
                (length, (length * self.scalar.bytes()).next_multiple_of(VECTOR_BYTES))
            }
            None => (self.components(), self.components() * self.scalar.bytes()),
        }
    }

    /// The size of a value, or of an element of a dynamic sequence.
    pub fn bytes(&self) -> usize {
        let (length, stride) = self.row();
        self.components() / length * stride
    }

    /// The size of a sample in a [`View`](crate::View), where two floats are not padded.
    pub fn sample_bytes(&self) -> usize {
        if self.scalar == Scalar::Float && self.shape() == [2] { 8 } else { self.bytes() }
    }

    /// The offset of each component.
    pub fn offsets(&self) -> impl Iterator<Item = usize> + use<> {
        let ((length, stride), width) = (self.row(), self.scalar.bytes());
        (0..self.components()).map(move |index| index / length * stride + index % length * width)
    }
}
