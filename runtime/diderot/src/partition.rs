//! A k-d tree, for the queries that are far larger or smaller than the grid's cells were made for.

use crate::values::Real;

const LEAF_POINTS: usize = 16;

/// A tree with no pointers: the middle point of a range splits the rest.
pub struct Partition<R, const AXES: usize> {
    points: Vec<Point<R, AXES>>,
}

#[derive(Clone, Copy)]
struct Point<R, const AXES: usize> {
    position: [R; AXES],
    number: u32,
    /// The axis along which it splits its range.
    axis: u8,
}

impl<R: Real, const AXES: usize> Partition<R, AXES> {
    /// Points that are not finite are left out, since no sphere holds them.
    pub fn new(positions: impl Iterator<Item = [R; AXES]>) -> Self {
        let is_finite = |(position, _): &([R; AXES], u32)| {
            position.iter().all(|&coordinate| coordinate.into().is_finite())
        };
        let point = |(position, number)| Point { position, number, axis: 0 };
        let mut points = Vec::from_iter(positions.zip(0..).filter(is_finite).map(point));
        split(&mut points);
        Partition { points }
    }

    /// Gives `visit` the number and position of each point within `reach` of `centre` on every
    /// axis, and of some near those.
    pub fn near(&self, centre: [R; AXES], reach: f64, visit: &mut impl FnMut(usize, [R; AXES])) {
        search(&self.points, centre, reach, visit);
    }
}

fn split<R: Real, const AXES: usize>(points: &mut [Point<R, AXES>]) {
    if points.len() <= LEAF_POINTS {
        return;
    }
    let along = |axis: usize, point: &Point<R, AXES>| -> f64 { point.position[axis].into() };
    let extents: [f64; AXES] = std::array::from_fn(|axis| {
        let coordinates = points.iter().map(|point| along(axis, point));
        let (low, high) =
            coordinates.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        high - low
    });
    let axis = (0..AXES).max_by(|&a, &b| extents[a].total_cmp(&extents[b])).unwrap_or(0);
    let (before, middle, after) = points
        .select_nth_unstable_by(points.len() / 2, |a, b| along(axis, a).total_cmp(&along(axis, b)));
    middle.axis = axis as u8;
    split(before);
    split(after);
}

fn search<R: Real, const AXES: usize>(
    points: &[Point<R, AXES>],
    centre: [R; AXES],
    reach: f64,
    visit: &mut impl FnMut(usize, [R; AXES]),
) {
    if points.len() <= LEAF_POINTS {
        return points.iter().for_each(|point| visit(point.number as usize, point.position));
    }
    let middle = points.len() / 2;
    let Point { position, number, axis } = points[middle];
    let beyond = position[usize::from(axis)].into() - centre[usize::from(axis)].into();
    if beyond >= -reach {
        search(&points[..middle], centre, reach, visit);
    }
    visit(number as usize, position);
    if beyond <= reach {
        search(&points[middle + 1..], centre, reach, visit);
    }
}
