//! The functions of `math` that work on integers.

use dashu_int::ops::SquareRoot;

use crate::numbers::Int;
use crate::numbers::int::check_bit_length;
use crate::prelude::*;

/// Up to this, every binomial coefficient fits two words.
const TABLED_ROWS: usize = 131;
/// No coefficient fits one word if this many are chosen, or more.
const FEWEST_TOO_MANY: u64 = 34;

/// The odd part of each factorial modulo 2^128, and its inverse.
static ODD_FACTORIALS: [(u128, u128); TABLED_ROWS + 1] = {
    let (mut table, mut n) = ([(1u128, 1); TABLED_ROWS + 1], 1);
    while n <= TABLED_ROWS {
        let odd = table[n - 1].0.wrapping_mul((n >> n.trailing_zeros()) as u128);
        // Each step of Newton's method doubles the bits that are right.
        let mut inverse = odd;
        while odd.wrapping_mul(inverse) != 1 {
            inverse = inverse.wrapping_mul(2u128.wrapping_sub(odd.wrapping_mul(inverse)));
        }
        table[n] = (odd, inverse);
        n += 1;
    }
    table
};

/// The product of `count` integers from `top` down. Splitting it in halves keeps the factors of
/// each multiplication alike in size, which is what the fast algorithms need.
fn falling_product(top: Int, count: u64) -> Int {
    let machine = || {
        let top = top.fit::<u64>().filter(|_| count <= 34)?;
        (0..count).try_fold(1u128, |product, index| product.checked_mul((top - index).into()))
    };
    match machine() {
        Some(product) => Int::from_double_limb(false, product),
        None if count <= 1 => {
            if count == 0 {
                Int::ONE
            } else {
                top
            }
        }
        None => {
            let half = count / 2;
            falling_product(top, half) * falling_product(top - half.into(), count - half)
        }
    }
}

/// `what` names the count, which is at most `top`, in a message.
fn permutations(top: Int, count: Int, what: &str) -> Outcome<Int> {
    let Some(count) = count.fit::<i64>() else {
        return raise!(OverflowError, "{what} not exceed {}", i64::MAX);
    };
    check_bit_length(count as u128)?;
    Ok(falling_product(top, count as u64))
}

fn factorial(n: Int) -> Outcome<Int> {
    if n.is_negative() {
        return raise!(ValueError, "factorial() not defined for negative values");
    }
    if let Some(n @ ..=20) = n.fit::<usize>() {
        return Ok(((ODD_FACTORIALS[n].0 as u64) << (n - n.count_ones() as usize)).into());
    }
    permutations(n, n, "factorial() argument should")
}

/// `count` is at most half of `top`.
fn combinations(top: Int, count: u64) -> Outcome<Int> {
    if let (Some(n @ ..=TABLED_ROWS), k) = (top.fit(), count as usize) {
        let odd = ODD_FACTORIALS[n]
            .0
            .wrapping_mul(ODD_FACTORIALS[k].1)
            .wrapping_mul(ODD_FACTORIALS[n - k].1);
        let twos = k.count_ones() + (n - k).count_ones() - n.count_ones();
        return Ok(Int::from_double_limb(false, odd << twos));
    }
    let machine = || {
        let top = top.fit::<u64>().filter(|_| count < FEWEST_TOO_MANY)?;
        (0..count).try_fold(1u64, |ways, index| {
            (u128::from(ways) * u128::from(top - index) / u128::from(index + 1)).try_into().ok()
        })
    };
    if let Some(ways) = machine() {
        return Ok(ways.into());
    }
    falling_product(top, count).floor_divide(falling_product(count.into(), count))
}

fn counts(n: Value, k: Value) -> Outcome<(Int, Int)> {
    match (Int::index(n)?, Int::index(k)?) {
        (n, _) if n.is_negative() => raise!(ValueError, "n must be a non-negative integer"),
        (_, k) if k.is_negative() => raise!(ValueError, "k must be a non-negative integer"),
        both => Ok(both),
    }
}

natives! { "math":
    fn factorial(arguments) { factorial(Int::index(arguments.one()?)?) }

    fn perm(arguments) {
        let ([n], [k]) = arguments.unpack()?;
        let Some(k) = k.and_then(Value::unless_none) else { return factorial(Int::index(n)?) };
        let (n, k) = counts(n, k)?;
        if k > n { Ok(Int::ZERO) } else { permutations(n, k, "k must") }
    }

    fn comb(arguments) {
        let ([n, k], []) = arguments.unpack()?;
        let (n, k) = counts(n, k)?;
        match k.min(n - k).fit::<i64>() {
            _ if k > n => Ok(Int::ZERO),
            Some(count) => check_bit_length(count as u128).and_then(|()| combinations(n, count as u64)),
            None => raise!(OverflowError, "min(n - k, k) must not exceed {}", i64::MAX),
        }
    }

    fn gcd(arguments) {
        let mut values = arguments.variadic()?.iter();
        values.try_fold(Int::ZERO, |common, &value| Ok(common.gcd(Int::index(value)?)))
    }

    fn lcm(arguments) {
        arguments.variadic()?.iter().try_fold(Int::ONE, |multiple, &value| {
            let size = Int::index(value)?.abs();
            Ok(if size.is_zero() { size } else { multiple.div_mod(multiple.gcd(size))?.0 * size })
        })
    }

    fn isqrt(arguments) {
        match Int::index(arguments.one()?)? {
            n if n.is_negative() => raise!(ValueError, "isqrt() argument must be nonnegative"),
            n => Ok(match n.fit::<u64>() {
                Some(n) => n.isqrt().into(),
                None => Int::from_ubig(false, &n.to_ubig().sqrt()),
            }),
        }
    }
}
