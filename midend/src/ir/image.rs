//! What a front end tells the midend of its image runtime.
//!
//! An image is an opaque word for a value that never changes. The runtime defers operators, and
//! runs them together when a measure or a pixel is asked for. None of these functions has an effect
//! that the program can see, or holds on to the words that it is given, which may be anything.

/// A measure, a comparison or a read that succeeds gives less than this.
pub const MEASURE_LIMIT: i64 = 1 << 48;
/// The measure that is the sum of the pixels.
pub const VOLUME: i64 = 0;

/// Every parameter and result is an `i64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageRole {
    /// `(defers)`: operators are deferred only if this is not 0.
    Start,
    /// `(operator, ...)`: a new word for an image, or 0. Only the sizes and depths of its images
    /// can make it fail, never their pixels.
    Operator,
    /// `(operator, image, count, ...)`: an operator that gives its image back if the count is 0.
    Repeat,
    /// As an operator, but gives only whether that would succeed.
    Check,
    /// `(measure, image)`: a number that is found from all the pixels.
    Measure,
    /// `(image, image)`: 1 or 0.
    Equal,
    /// `(image, ...)`: a number that needs the image in memory.
    Read,
    /// `(from, to, ways)`: an image at which a loop will end as it would have from `to`. The loop
    /// only repeats the step between the two, which also made `from`, while that raises the volume
    /// (bit 0 of `ways`) or lowers it (bit 1). If `from` is 0 it gives `to`.
    Converge,
    /// `(image)`: it will be used after the next measure.
    Keep,
    /// `(image)`: it will not be used after the next measure.
    Discard,
    /// `(measure, image)`: this follows the next measure.
    Request,
    /// `(image)`: this word will never be used again.
    Release,
}

impl ImageRole {
    pub fn has_result(self) -> bool {
        use ImageRole::*;
        !matches!(self, Start | Keep | Discard | Request | Release)
    }

    /// Whether a function with this role can take so many parameters.
    pub fn takes(self, count: usize) -> bool {
        use ImageRole::*;
        match self {
            Start | Keep | Discard | Release => count == 1,
            Measure | Equal | Request => count == 2,
            Converge => count == 3,
            Repeat => count >= 3,
            Operator | Check | Read => count >= 1,
        }
    }

    pub fn is_operator(self) -> bool {
        matches!(self, ImageRole::Operator | ImageRole::Repeat)
    }

    /// Whether it gives a number below [`MEASURE_LIMIT`].
    pub fn is_demand(self) -> bool {
        matches!(self, ImageRole::Measure | ImageRole::Equal | ImageRole::Read)
    }

    /// Whether the passes add calls of it, so that it must outlast having none.
    pub fn is_added(self) -> bool {
        use ImageRole::*;
        matches!(self, Check | Converge | Keep | Discard | Request | Release)
    }
}
