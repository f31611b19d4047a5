//! The dimensions of a `memoryview`, whose last index varies fastest.

use crate::containers::slice::{Index, Span};
use crate::prelude::*;

const MAX_DIMENSIONS: usize = 64;

/// Its items are small integers.
#[derive(Clone, Copy)]
pub struct Shape(pub Tuple);

impl Shape {
    pub fn of(lengths: &[usize]) -> Shape {
        Shape(Tuple::from_fn(lengths.len(), |at| lengths[at].into()))
    }

    pub fn read(value: Value) -> Outcome<Shape> {
        if value.cast::<List>().is_none() && value.cast::<Tuple>().is_none() {
            return raise!(TypeError, "shape must be a list or a tuple");
        }
        let items = Tuple::collect(value)?;
        if items.len() > MAX_DIMENSIONS {
            raise!(ValueError, "memoryview: number of dimensions must not exceed {MAX_DIMENSIONS}")
        } else if items.as_slice().iter().any(|it| it.as_small_int().is_none()) {
            raise!(TypeError, "memoryview.cast(): elements of shape must be integers")
        } else if items.as_slice().iter().any(|it| it.as_small_int() < Some(1)) {
            raise!(ValueError, "memoryview.cast(): elements of shape must be integers > 0")
        } else {
            Ok(Shape(items))
        }
    }

    pub fn lengths(self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.0.as_slice().iter().map(|it| it.as_small_int().unwrap_or(0) as usize)
    }

    pub fn first(self) -> Outcome<usize> {
        self.lengths().next().ok_or_else(|| raised!(TypeError, "0-dim memory has no length"))
    }

    pub fn size(self) -> usize {
        self.size_from(0)
    }

    fn size_from(self, dimension: usize) -> usize {
        self.lengths().skip(dimension).fold(1, usize::saturating_mul)
    }

    /// `step` is that between items.
    pub fn strides(self, step: isize) -> Tuple {
        Tuple::from_fn(self.0.len(), |at| (step * self.size_from(at + 1) as isize).into())
    }

    pub fn position(self, indices: Tuple) -> Outcome<usize> {
        let (given, dimensions) = (indices.len(), self.0.len());
        if given < dimensions {
            return raise!(NotImplementedError, "multi-dimensional sub-views are not implemented");
        } else if given > dimensions {
            return raise!(
                TypeError,
                "cannot index {dimensions}-dimension view with {given}-element tuple"
            );
        }
        let mut position = 0;
        for (dimension, (length, index)) in (1..).zip(self.lengths().zip(indices.as_slice())) {
            let index = Index::convert(*index)?
                .ok_or_else(|| raised!(TypeError, "memoryview: invalid slice key"))?;
            let beyond = || raised!(IndexError, "index out of bounds on dimension {dimension}");
            position = position * length + index.position(length).ok_or_else(beyond)?;
        }
        Ok(position)
    }

    /// The items in some rows, and their shape.
    pub fn rows(self, rows: Span) -> Outcome<(Span, Shape)> {
        if rows.step != 1 && rows.length > 1 {
            return raise!(
                NotImplementedError,
                "memoryview: rows can be sliced only with a step of 1"
            );
        }
        let (width, shape) =
            (self.size_from(1), Tuple::joined(&[rows.length.into()], &self.0.as_slice()[1..]));
        Ok((
            Span { start: rows.start.wrapping_mul(width), step: 1, length: rows.length * width },
            Shape(shape),
        ))
    }

    /// The items of one part of a dimension, as lists of lists.
    pub fn nest(self, dimension: usize, items: &[Value]) -> Value {
        if dimension == self.0.len() {
            return items[0];
        }
        let parts = items.chunks(self.size_from(dimension + 1));
        List::from_buffer(parts.map(|part| self.nest(dimension + 1, part)).collect()).into()
    }

    /// The positions of all items, with the first index varying fastest.
    pub fn by_columns(self) -> impl Iterator<Item = usize> {
        (0..self.size()).map(move |rank| {
            self.lengths()
                .fold((0, rank), |(at, rest), length| (at * length + rest % length, rest / length))
                .0
        })
    }
}
