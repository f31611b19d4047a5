//! The functions of `math` that add or multiply many numbers, keeping what rounding would lose.

use smallvec::SmallVec;

use super::{scale, split_exponent};
use crate::containers::cursor::Cursor;
use crate::containers::sequence::exact_items;
use crate::numbers::{Int, to_f64};
use crate::prelude::*;
use crate::system::maths::with_fused_instructions;

/// The rounded sum and its error, which together are exact.
#[inline(always)]
fn exact_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}

/// The rounded product and its error.
#[inline(always)]
fn exact_product(a: f64, b: f64) -> (f64, f64) {
    (a * b, a.mul_add(b, -(a * b)))
}

/// A few floats with the same exact sum as many, if all of those are floats of moderate size.
/// Each is added, as an integer, to a bin for its exponent.
fn condensed(items: &[Value]) -> Option<List> {
    const FEWEST: usize = 64;
    const PIECE_BITS: i64 = 43;
    if items.len() < FEWEST {
        return None;
    }
    let mut bins = [0i128; 64];
    for item in items {
        let float = item.as_float()?;
        let exponent = (float.to_bits() >> 52 & 0x7ff) as usize;
        if (128..1920).contains(&exponent) {
            let size = (float.to_bits() & ((1 << 52) - 1) | 1 << 52) as i64;
            let signed = if float < 0.0 { -size } else { size };
            bins[exponent / 32] += i128::from(signed) * i128::from(1i64 << (exponent % 32));
        } else if float != 0.0 {
            return None;
        }
    }
    let pieces = List::new();
    for (index, mut bin) in (0..).zip(bins) {
        let mut exponent = 32 * index - 1075;
        while bin != 0 {
            let piece = bin % (1 << PIECE_BITS);
            pieces.push(scale(piece as i64 as f64, exponent).into());
            (bin, exponent) = (bin / (1 << PIECE_BITS), exponent + PIECE_BITS);
        }
    }
    Some(pieces)
}

/// Shewchuk's method: the sum so far is held exactly, as floats of growing size that share no bits.
fn sum_exactly(iterable: Value) -> Outcome<f64> {
    let (mut parts, mut infinities, mut nans) = (Vec::<f64>::with_capacity(32), 0.0, 0.0);
    let iterable = exact_items(iterable).and_then(condensed).map_or(iterable, Value::from);
    protocol::for_each(iterable, |item| {
        let mut carried = to_f64(item)?;
        if !carried.is_finite() {
            *if carried.is_nan() { &mut nans } else { &mut infinities } += carried;
            parts.clear();
            return Ok(());
        }
        let (all, mut kept) = (parts.as_mut_slice(), 0);
        for index in 0..all.len() {
            let error;
            (carried, error) = exact_sum(carried, all[index]);
            if error != 0.0 {
                all[kept] = error;
                kept += 1;
            }
        }
        parts.truncate(kept);
        match carried {
            0.0 => {}
            _ if carried.is_finite() => parts.push(carried),
            _ => return raise!(OverflowError, "intermediate overflow in fsum"),
        }
        Ok(())
    })?;
    if f64::is_nan(infinities) {
        return raise!(ValueError, "-inf + inf in fsum");
    } else if infinities + nans != 0.0 {
        return Ok(infinities + nans);
    }
    let (mut total, mut error) = (0.0, 0.0);
    while error == 0.0
        && let Some(part) = parts.pop()
    {
        (total, error) = exact_sum(total, part);
    }
    // What looked like a tie is not one if the smaller parts lean the same way.
    let leans_on = parts.last().is_some_and(|&next| (next < 0.0) == (error < 0.0));
    let beyond = total + 2.0 * error;
    Ok(if leans_on && beyond - total == 2.0 * error { beyond } else { total })
}

/// The Euclidean norm, rounded correctly in all but the rarest cases.
fn norm(coordinates: &[f64]) -> f64 {
    with_fused_instructions(
        #[inline(always)]
        || exact_norm(coordinates),
    )
}

/// The same for the usual two, which stay in registers.
#[inline(always)]
fn plane_norm(x: f64, y: f64) -> f64 {
    if !MODERATE.contains(&(x.abs() + y.abs())) {
        return norm(&[x, y]);
    }
    with_fused_instructions(
        #[inline(always)]
        move || root_of_squares([x, y].into_iter()),
    )
}

/// The squares of these need no scaling.
const MODERATE: std::ops::Range<f64> = 1e-100..1e100;

#[inline(always)]
fn exact_norm(coordinates: &[f64]) -> f64 {
    let larger = |largest: f64, x: &f64| if x.abs() > largest { x.abs() } else { largest };
    let largest = coordinates.iter().fold(0.0, larger);
    if coordinates.iter().any(|x| x.is_nan()) && largest.is_finite() {
        return f64::NAN;
    } else if largest == 0.0 || largest.is_infinite() || coordinates.len() == 1 {
        return largest;
    }
    // Scaling by a power of two is exact, and keeps the squares in range.
    let exponent = if MODERATE.contains(&largest) { 0 } else { split_exponent(largest).1 };
    let rescale = |x: f64, exponent| if exponent == 0 { x } else { scale(x, exponent) };
    rescale(root_of_squares(coordinates.iter().map(|&x| rescale(x, -exponent))), exponent)
}

#[inline(always)]
fn root_of_squares(mut coordinates: impl Iterator<Item = f64>) -> f64 {
    let first = coordinates.next().unwrap_or(0.0);
    let (mut sum, mut lost) = exact_product(first, first);
    for coordinate in coordinates {
        let (square, square_error) = exact_product(coordinate, coordinate);
        let sum_error;
        (sum, sum_error) = exact_sum(sum, square);
        lost += square_error + sum_error;
    }
    // One step of Newton's method, on the exact residual.
    let root = (sum + lost).sqrt();
    root + ((-root).mul_add(root, sum) + lost) / (2.0 * root)
}

/// A sum of products in three times a float's precision, after Ogita, Rump and Oishi.
#[derive(Clone, Copy, Default)]
struct DotProduct([f64; 3]);

impl DotProduct {
    /// Gives nothing unless there is a float, and an integer or another, with a finite outcome.
    #[inline(always)]
    fn add(self, left: Value, right: Value) -> Option<DotProduct> {
        let real = |value: Value| {
            value.as_float().or_else(|| Some(value.exact::<Int>()?.scaled_to_f64(0)))
        };
        left.as_float().or(right.as_float())?;
        let DotProduct([high, middle, low]) = self;
        let (product, product_error) = exact_product(real(left)?, real(right)?);
        let (high, high_error) = exact_sum(high, product);
        let (middle, first_error) = exact_sum(middle, product_error);
        let (middle, second_error) = exact_sum(middle, high_error);
        high.is_finite().then_some(DotProduct([high, middle, low + first_error + second_error]))
    }

    fn total(self) -> f64 {
        let (sum, error) = exact_sum(self.0[1], self.0[0]);
        self.0[2] + error + sum
    }
}

/// Gives nothing unless the two are equally long, not empty, and hold only floats.
fn sum_of_float_products(left: &[Value], right: &[Value]) -> Option<f64> {
    let add = |sum: DotProduct, (&left, &right): (&Value, &Value)| {
        left.as_float().and(right.as_float()).and_then(|_| sum.add(left, right))
    };
    (left.len() == right.len() && !left.is_empty()).then_some(())?;
    with_fused_instructions(
        #[inline(always)]
        || {
            let mut sum = DotProduct::default();
            for pair in left.iter().zip(right) {
                sum = add(sum, pair)?;
            }
            Some(sum.total())
        },
    )
}

/// Leading products of integers are exact, and the run of floats after them is rounded once.
fn sum_of_products(left: Value, right: Value) -> Outcome {
    let sequences = exact_items(left).zip(exact_items(right));
    if let Some(sum) = sequences.and_then(|(left, right)| sum_of_float_products(left, right)) {
        return Ok((0.0 + sum).into());
    }
    let (mut left, mut right) = (Cursor::new(left)?, Cursor::new(right)?);
    let mut next = || match (left.next()?, right.next()?) {
        (Some(left), Some(right)) => Ok(Some((left, right))),
        (None, None) => Ok(None),
        _ => raise!(ValueError, "Inputs are not the same length"),
    };
    let (mut whole, mut pair) = (0i64, next()?);
    let word =
        |value: Value| value.as_bool().is_none().then(|| value.exact::<Int>()?.fit::<i64>())?;
    while let Some(sum) =
        pair.and_then(|(left, right)| whole.checked_add(word(left)?.checked_mul(word(right)?)?))
    {
        (whole, pair) = (sum, next()?);
    }
    let (mut total, mut run) = (Value::from(whole), None::<DotProduct>);
    with_fused_instructions(
        #[inline(always)]
        || {
            while let Some((left, right)) = pair
                && let Some(sum) = run.unwrap_or_default().add(left, right)
            {
                (run, pair) = (Some(sum), next()?);
            }
            Ok(())
        },
    )?;
    if let Some(run) = run {
        total = protocol::binary(Binary::Add, total, run.total().into())?;
    }
    while let Some((left, right)) = pair {
        total =
            protocol::binary(Binary::Add, total, protocol::binary(Binary::Multiply, left, right)?)?;
        pair = next()?;
    }
    Ok(total)
}

natives! { "math":
    fn fsum(arguments) { sum_exactly(arguments.one()?) }

    fn hypot(arguments) {
        if let &[x, y] = arguments.variadic()? {
            return Ok(plane_norm(to_f64(x)?, to_f64(y)?));
        }
        let mut coordinates = SmallVec::<[f64; 8]>::new();
        for &value in arguments.variadic()? {
            coordinates.push(to_f64(value)?);
        }
        Ok(norm(&coordinates))
    }

    fn dist(arguments) {
        let ([from, to], []) = arguments.unpack()?;
        let (from, to, mut differences) = (Tuple::collect(from)?.as_slice(), Tuple::collect(to)?.as_slice(), SmallVec::<[f64; 8]>::new());
        if from.len() != to.len() {
            return raise!(ValueError, "both points must have the same number of dimensions");
        }
        for (&from, &to) in from.iter().zip(to) {
            differences.push(to_f64(from)? - to_f64(to)?);
        }
        Ok(norm(&differences))
    }

    fn prod(arguments) {
        let ([iterable], [start]) = arguments.bind(&["iterable", "/", "*", "start"])?;
        let mut product = start.unwrap_or(Int::ONE.into());
        if let (None, Some(items @ [_, ..])) = (start, exact_items(iterable))
            && let Some(all) = items.iter().try_fold(1.0, |all, item| Some(all * item.as_float()?))
        {
            return Ok(all.into());
        }
        protocol::for_each(iterable, |item| {
            product = match product.as_float().zip(item.as_float()) {
                Some((product, item)) => (product * item).into(),
                None => protocol::binary(Binary::Multiply, product, item)?,
            };
            Ok(())
        })?;
        Ok(product)
    }

    fn sumprod(arguments) {
        let ([left, right], []) = arguments.unpack()?;
        sum_of_products(left, right)
    }
}
