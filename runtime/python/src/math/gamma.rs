//! The gamma function and its logarithm. CPython does not take them from the C library, so these
//! use the same Lanczos approximation, of 13 terms, to give the same last digits.

use std::f64::consts::PI;

const G: f64 = 6.024_680_040_776_73;
const LN_PI: f64 = 1.144_729_885_849_400_2;

/// The coefficients of the numerator and the denominator, constant term first.
const TERMS: [(f64, f64); 13] = [
    (23_531_376_880.410_76, 0.0),
    (42_919_803_642.649_1, 39_916_800.0),
    (35_711_959_237.355_67, 120_543_840.0),
    (17_921_034_426.037_21, 150_917_976.0),
    (6_039_542_586.352_028, 105_258_076.0),
    (1_439_720_407.311_721_6, 45_995_730.0),
    (248_874_557.862_054_17, 13_339_535.0),
    (31_426_415.585_400_194, 2_637_558.0),
    (2_876_370.628_935_372_5, 357_423.0),
    (186_056.265_395_223_48, 32_670.0),
    (8_071.672_002_365_816, 1_925.0),
    (210.824_277_751_579_36, 66.0),
    (2.506_628_274_631_000_2, 1.0),
];

/// Works in powers of `1 / x` for a large argument, which would overflow otherwise.
fn lanczos_sum(x: f64) -> f64 {
    let (numerator, denominator) = if x < 5.0 {
        TERMS.iter().rfold((0.0, 0.0), |sum, term| (sum.0 * x + term.0, sum.1 * x + term.1))
    } else {
        TERMS.iter().fold((0.0, 0.0), |sum, term| (sum.0 / x + term.0, sum.1 / x + term.1))
    };
    numerator / denominator
}

/// `sin(pi * x)` for a positive `x`, which is reduced first, while that is still exact.
fn sin_pi(x: f64) -> f64 {
    let turn = x % 2.0;
    let quarter = (2.0 * turn).round();
    let angle = PI * (turn - quarter / 2.0);
    match quarter as u32 % 4 {
        0 => angle.sin(),
        1 => angle.cos(),
        2 => -angle.sin(),
        _ => -angle.cos(),
    }
}

fn is_pole(x: f64) -> bool {
    x <= 0.0 && x == x.floor()
}

/// Gives a NaN at a pole.
pub fn gamma(x: f64) -> f64 {
    let size = x.abs();
    match x {
        _ if is_pole(x) || x.is_nan() => return f64::NAN,
        1.0..=23.0 if x == x.floor() => return (1..x as u32).map(f64::from).product(),
        _ if size < 1e-20 => return 1.0 / x,
        _ if x > 200.0 => return f64::INFINITY,
        _ if x < -200.0 => return 0.0 / -sin_pi(size),
        _ => {}
    }
    let shift = G - 0.5;
    let base = size + shift;
    let rounding = (base - size.max(shift)) - size.min(shift);
    let correction = rounding * G / base;
    // Near the end of the range, the power overflows unless it is applied in two halves.
    let powers =
        if size < 140.0 { [base.powf(size - 0.5), 1.0] } else { [base.powf(size / 2.0 - 0.25); 2] };
    if x < 0.0 {
        let factor = -PI / sin_pi(size) / size * base.exp() / lanczos_sum(size);
        (factor - correction * factor) / powers[0] / powers[1]
    } else {
        let factor = lanczos_sum(size) / base.exp();
        (factor + correction * factor) * powers[0] * powers[1]
    }
}

/// The logarithm of the magnitude of gamma. Gives a NaN at a pole.
pub fn log_gamma(x: f64) -> f64 {
    let size = x.abs();
    match x {
        _ if !x.is_finite() => size,
        _ if is_pole(x) => f64::NAN,
        1.0 | 2.0 => 0.0,
        _ if size < 1e-20 => -size.ln(),
        _ => {
            let positive =
                lanczos_sum(size).ln() - G + (size - 0.5) * ((size + G - 0.5).ln() - 1.0);
            if x > 0.0 { positive } else { LN_PI - sin_pi(size).abs().ln() - size.ln() - positive }
        }
    }
}
