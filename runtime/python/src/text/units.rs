//! A borrowed run of code points. Strings and bytes share it, so that their methods are written once.

use std::cmp::Ordering;
use std::ops::{Bound, RangeBounds};

use super::{search, short};

/// The variant bounds the code points, which may all be narrower. Bytes are `Latin1`.
#[derive(Clone, Copy)]
pub enum Units<'a> {
    Ascii(&'a [u8]),
    Latin1(&'a [u8]),
    Wide(&'a [u32]),
}

/// Expands `$body` once for each type of slice.
macro_rules! with_slice {
    ($units:expr, $slice:ident => $body:expr) => {
        match $units {
            Units::Ascii($slice) | Units::Latin1($slice) => $body,
            Units::Wide($slice) => $body,
        }
    };
}
pub(super) use with_slice;

pub trait Unit: Copy + Eq {
    fn code(self) -> u32;
    /// A bit for each of 64 units from `start` on that has the low bits of `code`.
    fn places(code: u32, units: &[Self], start: usize) -> u64;
    fn position_in(self, haystack: &[Self]) -> Option<usize>;
    fn last_position_in(self, haystack: &[Self]) -> Option<usize>;
    fn as_bytes(units: &[Self]) -> &[u8];
}

impl Unit for u8 {
    fn code(self) -> u32 {
        self.into()
    }

    #[inline(always)]
    fn places(code: u32, units: &[u8], start: usize) -> u64 {
        search::narrow_mask(units, start, [code as u8; 2])
    }

    #[inline(never)]
    fn position_in(self, haystack: &[u8]) -> Option<usize> {
        // Fields and words are short, and one vector's test costs less than the call.
        let head = &haystack[..haystack.len().min(LANES)];
        match short::load(head)
            .map(|word| short::bits_within(word, [self; 2]).trailing_zeros() as usize)
        {
            Some(index) if index < head.len() => Some(index),
            Some(_) if haystack.len() <= LANES => None,
            _ => memchr::memchr(self, haystack),
        }
    }

    fn last_position_in(self, haystack: &[u8]) -> Option<usize> {
        memchr::memrchr(self, haystack)
    }

    fn as_bytes(units: &[u8]) -> &[u8] {
        units
    }
}

/// How many units are tested at once, with no early exit, so that the test is vectorised.
pub const LANES: usize = 16;

/// How many units at the start pass a test, which should have no branches.
#[inline(always)]
pub fn leading<T: Copy>(units: &[T], test: impl Fn(T) -> bool) -> usize {
    let passes = |chunk: &&[T; LANES]| chunk.iter().fold(true, |all, &unit| all & test(unit));
    let skipped = LANES * units.as_chunks().0.iter().take_while(passes).count();
    skipped + units[skipped..].iter().take_while(|&&unit| test(unit)).count()
}

impl Unit for u32 {
    fn code(self) -> u32 {
        self
    }

    #[inline(always)]
    fn places(code: u32, units: &[u32], start: usize) -> u64 {
        search::wide_mask(units, start, |unit| unit == code)
    }

    fn position_in(self, haystack: &[u32]) -> Option<usize> {
        // SAFETY: it reads only the haystack, whose units are the size of a wide character.
        let found = unsafe { libc::wmemchr(haystack.as_ptr().cast(), self as _, haystack.len()) };
        (!found.is_null()).then(|| (found as usize - haystack.as_ptr() as usize) / 4)
    }

    fn last_position_in(self, haystack: &[u32]) -> Option<usize> {
        let lacks =
            |chunk: &&[u32; LANES]| chunk.iter().fold(true, |all, &unit| all & (unit != self));
        let skipped = LANES * haystack.as_rchunks().1.iter().rev().take_while(lacks).count();
        haystack[..haystack.len() - skipped].iter().rposition(|&unit| unit == self)
    }

    fn as_bytes(units: &[u32]) -> &[u8] {
        // SAFETY: any memory can be read as bytes.
        unsafe { std::slice::from_raw_parts(units.as_ptr().cast(), size_of_val(units)) }
    }
}

impl<'a> Units<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        with_slice!(self, slice => slice.len())
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn at(self, index: usize) -> u32 {
        with_slice!(self, slice => slice[index].code())
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u32> {
        with_slice!(self, slice => slice.get(index).map(|unit| unit.code()))
    }

    /// The byte there, which is 0xff for any wider character: for parsing ASCII syntax.
    #[inline(always)]
    pub fn byte(self, index: usize) -> Option<u8> {
        self.get(index).map(|code| code.min(0xff) as u8)
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    #[inline(always)]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Units<'a> {
        let start = if let Bound::Included(&start) = range.start_bound() { start } else { 0 };
        let end = match range.end_bound() {
            Bound::Included(last) => last + 1,
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len(),
        };
        assert!(start <= end && end <= self.len());
        let range = start..end;
        match self {
            Units::Ascii(slice) => Units::Ascii(&slice[range]),
            Units::Latin1(slice) => Units::Latin1(&slice[range]),
            Units::Wide(slice) => Units::Wide(&slice[range]),
        }
    }

    /// The memory that holds them.
    #[inline(always)]
    pub fn as_bytes(self) -> &'a [u8] {
        with_slice!(self, slice => Unit::as_bytes(slice))
    }

    /// The index of the first code point from `start` on that passes the test, or the length.
    #[inline]
    pub fn skip_until(self, start: usize, test: impl Fn(u32) -> bool) -> usize {
        with_slice!(self, slice => {
            let found = slice[start..].iter().position(|unit| test(unit.code()));
            found.map_or(slice.len(), |offset| start + offset)
        })
    }

    /// As [`leading`] does.
    #[inline(always)]
    pub fn leading(self, test: impl Fn(u32) -> bool) -> usize {
        with_slice!(self, slice => leading(slice, |unit| test(unit.code())))
    }

    /// The index after the last code point before `end` that passes the test, or 0.
    #[inline]
    pub fn skip_back_until(self, end: usize, test: impl Fn(u32) -> bool) -> usize {
        with_slice!(self, slice => {
            slice[..end].iter().rposition(|unit| test(unit.code())).map_or(0, |index| index + 1)
        })
    }

    #[inline]
    pub fn all(self, test: impl Fn(u32) -> bool) -> bool {
        with_slice!(self, slice => slice.iter().all(|unit| test(unit.code())))
    }

    #[inline(always)]
    pub fn compare(self, other: Units) -> Ordering {
        match (self, other) {
            (Units::Wide(_), _) | (_, Units::Wide(_)) => self.compare_wide(other),
            _ => match short::load(self.as_bytes()).zip(short::load(other.as_bytes())) {
                Some((left, right)) => {
                    (left.swap_bytes(), self.len()).cmp(&(right.swap_bytes(), other.len()))
                }
                None => self.as_bytes().cmp(other.as_bytes()),
            },
        }
    }

    #[inline(never)]
    fn compare_wide(self, other: Units) -> Ordering {
        if let (Units::Wide(left), Units::Wide(right)) = (self, other) {
            let mut pairs = left.chunks(8 * LANES).zip(right.chunks(8 * LANES));
            return pairs
                .find(|(left, right)| left != right)
                .map_or(left.len().cmp(&right.len()), |(left, right)| left.cmp(right));
        }
        with_slice!(self, left => with_slice!(other, right => {
            left.iter().map(|unit| unit.code()).cmp(right.iter().map(|unit| unit.code()))
        }))
    }

    #[inline]
    pub fn equals(self, other: Units) -> bool {
        if matches!(self, Units::Wide(_)) == matches!(other, Units::Wide(_)) {
            same_bytes(self.as_bytes(), other.as_bytes())
        } else {
            self.len() == other.len() && self.compare_wide(other).is_eq()
        }
    }

    #[inline]
    pub fn starts_with(self, prefix: Units) -> bool {
        prefix.len() <= self.len() && self.slice(..prefix.len()).equals(prefix)
    }

    #[inline]
    pub fn ends_with(self, suffix: Units) -> bool {
        self.len().checked_sub(suffix.len()).is_some_and(|start| self.slice(start..).equals(suffix))
    }
}

/// `==`, without a call for the short strings that most are.
#[inline(always)]
pub fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len()
        && short::load(left)
            .zip(short::load(right))
            .map_or_else(|| left == right, |(left, right)| left == right)
}

/// `copy_from_slice`, without a call for the short strings that most are.
#[inline(always)]
pub fn copy_bytes(out: &mut [u8], bytes: &[u8]) {
    #[inline(always)]
    fn ends<const N: usize>(out: &mut [u8], bytes: &[u8]) {
        let last = bytes.len() - N;
        out[..N].copy_from_slice(&bytes[..N]);
        out[last..].copy_from_slice(&bytes[last..]);
    }
    let out = &mut out[..bytes.len()];
    match bytes.len() {
        0 => {}
        1 => out[0] = bytes[0],
        2..4 => ends::<2>(out, bytes),
        4..8 => ends::<4>(out, bytes),
        8..=16 => ends::<8>(out, bytes),
        _ => out.copy_from_slice(bytes),
    }
}
