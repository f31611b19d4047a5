//! Eigensystems of symmetric matrices, without iteration or trigonometry, in double precision.
//!
//! Of three eigenvalues, the one that lies furthest from the others is well conditioned, and so is
//! its vector. The other two come from the plane at right angles to it, however close they are.

use std::hint::select_unpredictable;

use crate::values::Real;

type Vector = [f64; 3];
type Matrix = [Vector; 3];
/// Eigenvalues from the largest down, and their unit vectors.
type System = (Vector, Matrix);

const AXES: Matrix = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// Matrices of another size are scaled, so that no square overflows. No single-precision one is.
const MODERATE: std::ops::Range<f64> = 1e-60..1e60;
/// Beside moderate entries this is lost in rounding.
const NEGLIGIBLE: f64 = 1e-140;

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn scaled(vector: Vector, factor: f64) -> Vector {
    [vector[0] * factor, vector[1] * factor, vector[2] * factor]
}

fn unit(vector: Vector) -> Vector {
    scaled(vector, dot(vector, vector).sqrt().recip())
}

/// Of the matrix `[[a, b], [b, c]]`.
#[inline(always)]
fn plane(a: f64, b: f64, c: f64) -> System {
    if b.abs() < NEGLIGIBLE {
        let [x, y, _] = AXES;
        return if a < c { ([c, a, 0.0], [y, x, x]) } else { ([a, c, 0.0], [x, y, y]) };
    }
    let (mean, half) = ((a + c) / 2.0, (a - c) / 2.0);
    let radius = (half * half + b * b).sqrt();
    let long = radius + half.abs();
    let length = (2.0 * radius * long).sqrt();
    let [x, y] = select_unpredictable(half < 0.0, [b, long], [long, b]).map(|it| it / length);
    ([mean + radius, mean - radius, 0.0], [[x, y, 0.0], [-y, x, 0.0], AXES[2]])
}

#[inline(always)]
fn space(mut matrix: Matrix, wants_vectors: bool, refinements: usize) -> System {
    if matrix[0][1].abs() + matrix[0][2].abs() + matrix[1][2].abs() < NEGLIGIBLE {
        let mut order = [0, 1, 2];
        order.sort_unstable_by(|&i, &j| matrix[j][j].total_cmp(&matrix[i][i]));
        return (order.map(|axis| matrix[axis][axis]), order.map(|axis| AXES[axis]));
    }
    // Shifted and scaled, the characteristic equation is `x^3 - 3x = det`, with `|det| <= 2`.
    let mean = (matrix[0][0] + matrix[1][1] + matrix[2][2]) * (1.0 / 3.0);
    (0..3).for_each(|axis| matrix[axis][axis] -= mean);
    let [a, b, c] = matrix;
    let spread = ((dot(a, a) + dot(b, b) + dot(c, c)) * (1.0 / 6.0)).sqrt();
    let matrix = [scaled(a, spread.recip()), scaled(b, spread.recip()), scaled(c, spread.recip())];
    let determinant = dot(matrix[0], cross(matrix[1], matrix[2]));

    // This fit comes within 2e-6 of the outer root, and Newton's method squares the error.
    let (size, square) = (determinant.abs(), determinant * determinant);
    let mut root = (1.732_051_94 + 0.166_622_81 * size)
        + square
            * ((-0.023_777_38 + 0.005_494_96 * size)
                + square * (-0.001_131_96 + 0.000_123_89 * size));
    for _ in 0..refinements {
        root = (2.0 * root * root * root + size) / (3.0 * (root * root - 1.0));
    }
    let (outer, square_gap) = (root.copysign(determinant), 3.0 - 0.75 * root * root);
    let (inner, [one, two, three]) = if wants_vectors || square_gap < 1e-3 {
        deflate(matrix, outer)
    } else {
        ([square_gap.sqrt() - outer / 2.0, -square_gap.sqrt() - outer / 2.0], AXES)
    };
    let restored = |root: f64| mean + root * spread;
    let (outer, first, second) = (restored(outer), restored(inner[0]), restored(inner[1]));
    match determinant.is_sign_positive() {
        true => ([outer, first, second], [one, two, three]),
        false => ([first, second, outer], [two, three, one]),
    }
}

/// The other two eigenvalues, and the vectors of the `known` one and of those.
#[inline(always)]
fn deflate(matrix: Matrix, known: f64) -> ([f64; 2], Matrix) {
    let mut rows = matrix;
    (0..3).for_each(|axis| rows[axis][axis] -= known);
    let longer = |a: Vector, b: Vector| select_unpredictable(dot(a, a) < dot(b, b), b, a);
    let normal =
        longer(cross(rows[0], rows[1]), longer(cross(rows[1], rows[2]), cross(rows[2], rows[0])));
    let axis @ [x, y, z] = unit(normal);
    let u = unit(longer([-z, 0.0, x], [0.0, z, -y]));
    let v = cross(axis, u);
    let image = |it| [dot(matrix[0], it), dot(matrix[1], it), dot(matrix[2], it)];
    let (image_u, image_v) = (image(u), image(v));
    let (values, within) = plane(dot(u, image_u), dot(u, image_v), dot(v, image_v));
    let lifted =
        |[a, b, _]: Vector| [a * u[0] + b * v[0], a * u[1] + b * v[1], a * u[2] + b * v[2]];
    ([values[0], values[1]], [axis, lifted(within[0]), lifted(within[1])])
}

/// Reads the upper triangle. The first row of `result` takes the eigenvalues, or its rows take the
/// vectors. Rows are padded to `STRIDE`.
pub fn solve<R: Real, const SIZE: usize, const STRIDE: usize>(
    entries: &[[R; STRIDE]; SIZE],
    wants_vectors: bool,
    result: &mut [[R; STRIDE]; SIZE],
) {
    let is_double = size_of::<R>() == 8;
    let mut matrix = [[0.0; 3]; 3];
    for (i, j) in (0..SIZE * SIZE).map(|index| (index / SIZE, index % SIZE)) {
        matrix[i][j] = entries[i.min(j)][i.max(j)].into();
    }
    let magnitude: f64 = matrix.as_flattened().iter().map(|entry| entry.abs()).sum();
    let is_extreme = is_double && magnitude > 0.0 && !MODERATE.contains(&magnitude);
    if is_extreme {
        matrix.as_flattened_mut().iter_mut().for_each(|entry| *entry /= magnitude);
    }
    let system = |wants_vectors| match SIZE {
        2 => plane(matrix[0][0], matrix[0][1], matrix[1][1]),
        _ => space(matrix, wants_vectors, 1 + usize::from(is_double)),
    };
    let mut write = |index: usize, row: Vector| {
        result[index] = std::array::from_fn(|lane| R::round_from(row[lane.min(2)]));
    };
    if wants_vectors {
        let vectors = system(true).1;
        (0..SIZE).for_each(|index| write(index, vectors[index]));
    } else {
        write(0, scaled(system(false).0, if is_extreme { magnitude } else { 1.0 }));
    }
}
