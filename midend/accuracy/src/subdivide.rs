//! Tightens the bounds of a formula by branch and bound: the box with the worst bound is halved,
//! until that is near what a single point gives or the splits run out.

use crate::Precision;
use crate::formula::Formula;
use crate::interval::Interval;
use crate::roundoff::{Analysis, Enclosure, Failure, Input};

/// The splits that may be spent on getting any bound at all.
const RESCUE_SPLITS: usize = 256;
/// Leaves with a gap around zero start as two boxes each, up to this many boxes.
const MAX_FIRST_BOXES: usize = 8;
/// A bound this close to the truth, in proportion, is left as it is.
const TOLERANCE: f64 = 1.0 / 128.0;

type Region = Vec<Interval>;

pub struct Bound {
    pub error: f64,
    /// Holds the computed value, loosely.
    pub computed: Interval,
    /// About where the error is greatest.
    pub worst_point: Vec<f64>,
}

pub fn bound_error(
    formula: &Formula,
    inputs: &[Input],
    precision: Precision,
    splits: usize,
) -> Result<Bound, Failure> {
    let mut analysis = Analysis::new(formula, inputs, precision);
    let error = |found: &Enclosure| found.error.greatest_magnitude();
    let boxes = refine(&mut analysis, Analysis::enclose, error, splits)?;
    let (region, worst) = &boxes[boxes.len() - 1];
    Ok(Bound {
        error: error(worst),
        computed: boxes.iter().fold(worst.computed, |all, (_, it)| all.hull(it.computed)),
        worst_point: region.iter().map(|side| side.middle()).collect(),
    })
}

/// Encloses the real value.
pub fn bound_range(
    formula: &Formula,
    inputs: &[Input],
    precision: Precision,
    splits: usize,
) -> Result<Interval, Failure> {
    let mut analysis = Analysis::new(formula, inputs, precision);
    let mut end = |outward: fn(&Enclosure) -> f64| {
        let boxes = refine(&mut analysis, Analysis::enclose_range, outward, splits)?;
        Ok(boxes.iter().fold(boxes[0].1.real, |all, (_, it)| all.hull(it.real)))
    };
    let upper = end(|it| it.real.high)?;
    if splits == 0 {
        return Ok(upper);
    }
    Ok(end(|it| -it.real.low)?.within(upper))
}

/// Gives boxes that cover the inputs, with the one whose `measure` is greatest last.
fn refine<'a>(
    analysis: &mut Analysis<'a>,
    enclose: fn(&mut Analysis<'a>, &[Interval]) -> Result<Enclosure, Failure>,
    measure: impl Fn(&Enclosure) -> f64,
    splits: usize,
) -> Result<Vec<(Region, Enclosure)>, Failure> {
    let whole: Region = analysis.inputs.iter().map(|it| it.range.widened(it.error)).collect();
    let (mut pending, mut boxes) = (first_boxes(analysis.inputs, &whole), Vec::new());
    let (mut rescues, mut attained) = (0, f64::NEG_INFINITY);
    for split in 0.. {
        while let Some(region) = pending.pop() {
            match enclose(analysis, &region) {
                Ok(found) => {
                    let is_less = |(_, other): &(_, _)| measure(other) <= measure(&found);
                    boxes.insert(boxes.partition_point(is_less), (region, found));
                }
                Err(failure) => {
                    rescues += 1;
                    let halves = halve(&region, &whole).filter(|_| rescues <= RESCUE_SPLITS);
                    pending.extend(halves.ok_or(failure)?);
                }
            }
        }
        let (region, worst) = &boxes[boxes.len() - 1];
        let Some(halves) = halve(region, &whole).filter(|_| split < splits) else { break };
        if split % 8 == 0 {
            let found = [true, false].map(|outer| enclose(analysis, &corner(region, outer)));
            attained = found.iter().flatten().map(&measure).fold(attained, f64::max);
        }
        if measure(worst) - attained <= TOLERANCE * measure(worst).abs() {
            break;
        }
        boxes.pop();
        pending.extend(halves);
    }
    Ok(boxes)
}

fn first_boxes(inputs: &[Input], whole: &Region) -> Vec<Region> {
    let mut boxes = vec![whole.clone()];
    for (leaf, input) in inputs.iter().enumerate() {
        let gap = (Interval::point(input.gap) - Interval::point(input.error)).low;
        let sides = [Interval::new(f64::NEG_INFINITY, -gap), Interval::new(gap, f64::INFINITY)];
        let sides: Vec<_> = sides.iter().filter_map(|side| side.meet(whole[leaf])).collect();
        if gap > 0.0 && !sides.is_empty() && boxes.len() * sides.len() <= MAX_FIRST_BOXES {
            let with =
                |region: &Region, side| [&region[..leaf], &[side], &region[leaf + 1..]].concat();
            boxes = boxes.iter().flat_map(|it| sides.iter().map(|&side| with(it, side))).collect();
        }
    }
    boxes
}

/// A box so small that it is nearly a point, just inside the corner furthest from zero or nearest.
fn corner(region: &Region, outer: bool) -> Region {
    let side = |side: &Interval| {
        let inset = side.width() / 4096.0;
        match (side.high >= -side.low) == outer {
            true => Interval::new(side.high - inset * 1.001, side.high - inset),
            false => Interval::new(side.low + inset, side.low + inset * 1.001),
        }
    };
    region.iter().map(side).collect()
}

/// Cuts the side that is longest in proportion. One that spans many magnitudes counts as long, and
/// is cut at its geometric middle.
fn halve(region: &Region, whole: &Region) -> Option<[Region; 2]> {
    let is_steep = |side: Interval| {
        side.least_magnitude() > 0.0 && side.greatest_magnitude() > 8.0 * side.least_magnitude()
    };
    let length = |&leaf: &usize| {
        let share = region[leaf].width() / whole[leaf].width();
        if is_steep(region[leaf]) { share.max(0.25) } else { share }
    };
    let is_wide = |&leaf: &usize| region[leaf].width() > 1e-12 * region[leaf].greatest_magnitude();
    let leaf = (0..region.len()).filter(is_wide).max_by(|a, b| length(a).total_cmp(&length(b)))?;
    let side @ Interval { low, high } = region[leaf];
    let geometric = (low.abs().sqrt() * high.abs().sqrt()).copysign(low);
    let cut = if is_steep(side) { geometric } else { side.middle() };
    let mut halves = [region.clone(), region.clone()];
    (halves[0][leaf].high, halves[1][leaf].low) = (cut, cut);
    Some(halves)
}
