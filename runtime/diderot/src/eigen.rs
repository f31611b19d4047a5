//! Eigensystems of symmetric matrices, without iteration or trigonometry, in double precision.
//!
//! Of three eigenvalues, the one that lies furthest from the others is well conditioned, and so is
//! its vector. The other two come from the plane at right angles to it, however close they are.

use davit_diderot_abi::{Format, Scalar};

use crate::values::Real;

type Vector = [f64; 3];
type Matrix = [Vector; 3];
/// Eigenvalues from the largest down, and their unit vectors.
type System = (Vector, Matrix);

const AXES: Matrix = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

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
fn plane(a: f64, b: f64, c: f64) -> System {
    if b == 0.0 {
        let [x, y, _] = AXES;
        return if a < c { ([c, a, 0.0], [y, x, x]) } else { ([a, c, 0.0], [x, y, y]) };
    }
    let (mean, half, scale) = ((a + c) / 2.0, (a - c) / 2.0, ((a - c) / 2.0).abs() + b.abs());
    let (half, b) = (half / scale, b / scale);
    let radius = (half * half + b * b).sqrt();
    let [x, y, _] =
        unit(if half < 0.0 { [b, radius - half, 0.0] } else { [radius + half, b, 0.0] });
    ([mean + radius * scale, mean - radius * scale, 0.0], [[x, y, 0.0], [-y, x, 0.0], AXES[2]])
}

fn space(mut matrix: Matrix, wants_vectors: bool) -> System {
    if [matrix[0][1], matrix[0][2], matrix[1][2]] == [0.0; 3] {
        let mut order = [0, 1, 2];
        order.sort_unstable_by(|&i, &j| matrix[j][j].total_cmp(&matrix[i][i]));
        return (order.map(|axis| matrix[axis][axis]), order.map(|axis| AXES[axis]));
    }
    // Shifted and scaled, the characteristic equation is `x^3 - 3x = det`, with `|det| <= 2`.
    let mean = (matrix[0][0] + matrix[1][1] + matrix[2][2]) / 3.0;
    (0..3).for_each(|axis| matrix[axis][axis] -= mean);
    let magnitude: f64 = matrix.map(|row| dot(row.map(f64::abs), [1.0; 3])).iter().sum();
    matrix = matrix.map(|row| scaled(row, magnitude.recip()));
    let spread = (matrix.map(|row| dot(row, row)).iter().sum::<f64>() / 6.0).sqrt();
    matrix = matrix.map(|row| scaled(row, spread.recip()));
    let determinant = dot(matrix[0], cross(matrix[1], matrix[2]));

    // A parabola comes within 0.003 of the outer root, and Newton's method squares the error.
    let size = determinant.abs();
    let mut root = 3f64.sqrt() + size * (0.1607 - 0.01336 * size);
    for _ in 0..3 {
        root = (2.0 * root * root * root + size) / (3.0 * (root * root - 1.0));
    }
    let (outer, square_gap) = (root.copysign(determinant), 3.0 - 0.75 * root * root);
    let (inner, vectors) = if wants_vectors || square_gap < 1e-3 {
        deflate(matrix, outer)
    } else {
        ([square_gap.sqrt(), -square_gap.sqrt()].map(|gap| gap - outer / 2.0), AXES)
    };
    let [outer, first, second] =
        [outer, inner[0], inner[1]].map(|root| mean + root * spread * magnitude);
    match determinant.is_sign_positive() {
        true => ([outer, first, second], vectors),
        false => ([first, second, outer], [vectors[1], vectors[2], vectors[0]]),
    }
}

/// The other two eigenvalues, and the vectors of the `known` one and of those.
fn deflate(matrix: Matrix, known: f64) -> ([f64; 2], Matrix) {
    let mut rows = matrix;
    (0..3).for_each(|axis| rows[axis][axis] -= known);
    let longer = |a: Vector, b: Vector| if dot(a, a) < dot(b, b) { b } else { a };
    let normal =
        longer(cross(rows[0], rows[1]), longer(cross(rows[1], rows[2]), cross(rows[2], rows[0])));
    let axis @ [x, y, z] = unit(normal);
    let u = unit(longer([-z, 0.0, x], [0.0, z, -y]));
    let v = cross(axis, u);
    let [image_u, image_v] = [u, v].map(|vector| matrix.map(|row| dot(row, vector)));
    let (values, within) = plane(dot(u, image_u), dot(u, image_v), dot(v, image_v));
    let lifted = |[a, b, _]: Vector| [0, 1, 2].map(|index| a * u[index] + b * v[index]);
    ([values[0], values[1]], [axis, lifted(within[0]), lifted(within[1])])
}

unsafe fn solve<R: Real>(format: &Format, matrix: *const R, wants_vectors: bool, result: *mut R) {
    let (size, stride) = format.row();
    let stride = stride / size_of::<R>();
    let entry =
        |i: usize, j: usize| unsafe { matrix.add(i.min(j) * stride + i.max(j)).read().into() };
    let (values, vectors) = match size {
        2 => plane(entry(0, 0), entry(0, 1), entry(1, 1)),
        _ => space([0, 1, 2].map(|i| [0, 1, 2].map(|j| entry(i, j))), wants_vectors),
    };
    let rows = if wants_vectors { &vectors[..size] } else { &[values][..] };
    for (index, row) in rows.iter().enumerate() {
        for lane in 0..stride {
            let number = R::round_from(row[lane.min(2)]);
            unsafe { result.add(index * stride + lane).write(number) };
        }
    }
}

/// Reads the upper triangle. `result` has room for a matrix, whose first row takes the eigenvalues
/// or whose rows take the vectors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_diderot_eigen(
    format: *const Format,
    matrix: *const u8,
    wants_vectors: bool,
    result: *mut u8,
) {
    unsafe {
        match (*format).scalar {
            Scalar::Float => solve::<f32>(&*format, matrix.cast(), wants_vectors, result.cast()),
            _ => solve::<f64>(&*format, matrix.cast(), wants_vectors, result.cast()),
        }
    }
}
