//! Where an image's samples lie in space. A header has three ways to say.

use crate::header::number;
use crate::{Header, Result};

/// Axes beyond the image's are those of the identity.
#[derive(Clone, Copy, Debug)]
pub struct Orientation {
    /// The step from one sample to the next, along each axis.
    pub directions: [[f64; 3]; 3],
    /// The position of the first sample.
    pub origin: [f64; 3],
}

impl Orientation {
    pub const IDENTITY: Orientation = Orientation {
        directions: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        origin: [0.0; 3],
    };

    /// The matrix whose row `i` is the gradient of index `i`, unless the axes do not span space.
    pub fn inverse(&self) -> Option<[[f64; 3]; 3]> {
        let entry = |axis: usize, index: usize| self.directions[axis % 3][index % 3];
        let cofactor = |i: usize, j: usize| {
            entry(i + 1, j + 1) * entry(i + 2, j + 2) - entry(i + 1, j + 2) * entry(i + 2, j + 1)
        };
        let determinant: f64 = (0..3).map(|j| entry(0, j) * cofactor(0, j)).sum();
        let inverse = [0, 1, 2].map(|i| [0, 1, 2].map(|j| cofactor(i, j) / determinant));
        let numbers = inverse.as_flattened().iter().chain(&self.origin);
        numbers.copied().all(f64::is_finite).then_some(inverse)
    }
}

impl Header {
    /// The orientation of the last `dimension` axes, which are at most three.
    pub fn orientation(&self, dimension: usize) -> Result<Orientation> {
        let (orientation, field) = match self.vectors("space directions")? {
            Some(directions) => (self.in_space(dimension, directions)?, "space directions"),
            None if self.field("axis maxs").is_some() => (self.aligned(dimension)?, "axis maxs"),
            None => (self.aligned(dimension)?, "spacings"),
        };
        let fault = || format!("the axes that `{field}` gives do not span the space");
        orientation.inverse().map(|_| orientation).ok_or_else(fault)
    }

    fn in_space(&self, dimension: usize, directions: Vec<Option<Vec<f64>>>) -> Result<Orientation> {
        let directions = self.one_per_axis("space directions", directions)?;
        let mut orientation = self.at_space_origin(dimension)?;
        let given = &directions[directions.len() - dimension..];
        for (direction, given) in orientation.directions.iter_mut().zip(given) {
            copy_vector("space directions", given.as_deref(), &mut direction[..dimension])?;
        }
        Ok(orientation)
    }

    fn at_space_origin(&self, dimension: usize) -> Result<Orientation> {
        let mut orientation = Orientation::IDENTITY;
        if let Some([Some(origin)]) = self.vectors("space origin")?.as_deref() {
            copy_vector("space origin", Some(origin), &mut orientation.origin[..dimension])?;
        }
        Ok(orientation)
    }

    fn aligned(&self, dimension: usize) -> Result<Orientation> {
        let [least, greatest, spacings] =
            ["axis mins", "axis maxs", "spacings"].map(|name| self.per_axis::<f64>(name));
        let (least, greatest, spacings) = (least?, greatest?, spacings?);
        let centres = self.per_axis::<String>("centers")?.or(self.per_axis("centerings")?);
        let mut orientation = self.at_space_origin(dimension)?;
        for (index, axis) in (self.sizes.len() - dimension..self.sizes.len()).enumerate() {
            let known = |field: &Option<Vec<f64>>| {
                field.as_ref().map(|field| field[axis]).filter(|number| !number.is_nan())
            };
            let is_node = centres.as_ref().is_some_and(|it| it[axis].eq_ignore_ascii_case("node"));
            orientation.directions[index][index] = match (known(&least), known(&greatest)) {
                (Some(least), Some(greatest)) => {
                    let steps = self.sizes[axis] - usize::from(is_node);
                    let spacing = (greatest - least) / steps as f64;
                    orientation.origin[index] = if is_node { least } else { least + spacing / 2.0 };
                    spacing
                }
                _ => known(&spacings).unwrap_or(1.0),
            };
        }
        Ok(orientation)
    }

    /// A field such as `none (1,0) (0, 1)`. A vector of NaNs also means `none`.
    pub(crate) fn vectors(&self, name: &str) -> Result<Option<Vec<Option<Vec<f64>>>>> {
        let Some(mut rest) = self.field(name) else { return Ok(None) };
        let mut vectors = Vec::new();
        while !rest.is_empty() {
            let (vector, after) = match rest.strip_prefix('(').and_then(|it| it.split_once(')')) {
                Some((inside, after)) => {
                    let numbers = inside.split(',').map(|word| number::<f64>(name, word));
                    (Some(numbers.collect::<Result<Vec<_>>>()?), after)
                }
                None => match rest.strip_prefix("none") {
                    Some(after) => (None, after),
                    None => return Err(format!("`{name}` cannot hold `{rest}`")),
                },
            };
            vectors.push(vector.filter(|vector| !vector[0].is_nan()));
            rest = after.trim_start();
        }
        Ok(Some(vectors))
    }
}

fn copy_vector(field: &str, given: Option<&[f64]>, wanted: &mut [f64]) -> Result<()> {
    let (given, dimension) = (given.unwrap_or_default(), wanted.len());
    if given.len() != dimension {
        return Err(format!(
            "`{field}` has a vector of {} numbers, but the image's dimension is {dimension}",
            given.len()
        ));
    }
    wanted.copy_from_slice(given);
    Ok(())
}
