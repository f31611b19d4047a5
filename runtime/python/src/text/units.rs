//! A borrowed run of code points. Strings and bytes share it, so that their methods are written once.

use std::cmp::Ordering;
use std::ops::{Bound, RangeBounds};
use std::slice::from_raw_parts;

use davit_python_abi::text::Width;

use super::{search, short};

/// The variant bounds the code points, which may all be narrower. Bytes are `Latin1`.
/// A variant has its width's number, so that one becomes the other with no branch.
#[derive(Clone, Copy)]
#[repr(usize)]
pub enum Units<'a> {
    Ascii(&'a [u8]) = Width::Ascii as usize,
    Latin1(&'a [u8]) = Width::Latin1 as usize,
    Basic(&'a [u16]) = Width::Basic as usize,
    Wide(&'a [u32]) = Width::Wide as usize,
}

/// Expands `$body` once for each type of slice.
macro_rules! with_slice {
    ($units:expr, $slice:ident => $body:expr) => {
        match $units {
            Units::Ascii($slice) | Units::Latin1($slice) => $body,
            Units::Basic($slice) => $body,
            Units::Wide($slice) => $body,
        }
    };
}
pub(crate) use with_slice;

pub trait Unit: Copy + Ord {
    fn code(self) -> u32;
    /// Keeps the low bits.
    fn from_code(code: u32) -> Self;
    /// A bit for each of 64 units from `start` on that has the low bits of `code`.
    fn places(code: u32, units: &[Self], start: usize) -> u64;
    fn position_in(self, haystack: &[Self]) -> Option<usize>;
    fn last_position_in(self, haystack: &[Self]) -> Option<usize>;

    #[inline(always)]
    fn as_bytes(units: &[Self]) -> &[u8] {
        // SAFETY: every unit is an integer, which can be read as bytes.
        unsafe { from_raw_parts(units.as_ptr().cast(), size_of_val(units)) }
    }

    /// The memory of a string of this width.
    #[inline(always)]
    fn in_bytes(bytes: &mut [u8]) -> &mut [Self] {
        // SAFETY: any bytes make an integer.
        let (before, units, _) = unsafe { bytes.align_to_mut() };
        debug_assert!(before.is_empty());
        units
    }
}

impl Unit for u8 {
    fn code(self) -> u32 {
        self.into()
    }

    fn from_code(code: u32) -> u8 {
        code as u8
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

macro_rules! wide_units {
    ($($type:ty)*) => {$(
        impl Unit for $type {
            fn code(self) -> u32 {
                self.into()
            }

            fn from_code(code: u32) -> $type {
                code as $type
            }

            #[inline(always)]
            fn places(code: u32, units: &[$type], start: usize) -> u64 {
                search::wide_mask(units, start, |unit| unit == code as $type)
            }

            fn position_in(self, haystack: &[$type]) -> Option<usize> {
                search::find_wide_unit::<_, false>(haystack, self)
            }

            fn last_position_in(self, haystack: &[$type]) -> Option<usize> {
                search::find_wide_unit::<_, true>(haystack, self)
            }
        }
    )*};
}

wide_units!(u16 u32);

impl<'a> Units<'a> {
    /// # Safety
    /// `data` is that many code points of that width, which outlive the result.
    #[inline(always)]
    pub(super) unsafe fn from_raw(width: Width, data: *const u8, length: usize) -> Units<'a> {
        // SAFETY: the caller's promise. Each variant is its number and then a slice. A `match`
        // here would become a table in every caller.
        unsafe {
            let mut units = Units::Ascii(from_raw_parts(data, length));
            (&raw mut units).cast::<usize>().write(width as usize);
            units
        }
    }

    #[inline(always)]
    pub fn width(self) -> Width {
        match self {
            Units::Ascii(_) => Width::Ascii,
            Units::Latin1(_) => Width::Latin1,
            Units::Basic(_) => Width::Basic,
            Units::Wide(_) => Width::Wide,
        }
    }

    /// Whether each takes one byte.
    #[inline(always)]
    pub fn is_narrow(self) -> bool {
        self.width() <= Width::Latin1
    }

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
        let data = self.start().wrapping_add(start * self.width().size());
        // SAFETY: the range is within it. This needs no branch on the width.
        unsafe { Units::from_raw(self.width(), data, end - start) }
    }

    /// The memory that holds them.
    #[inline(always)]
    pub fn as_bytes(self) -> &'a [u8] {
        // SAFETY: any memory can be read as bytes.
        unsafe { from_raw_parts(self.start(), self.len() * self.width().size()) }
    }

    #[inline(always)]
    fn start(self) -> *const u8 {
        with_slice!(self, slice => slice.as_ptr().cast())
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
        if !self.is_narrow() || !other.is_narrow() {
            return self.compare_wide(other);
        }
        match short::load(self.as_bytes()).zip(short::load(other.as_bytes())) {
            Some((left, right)) => {
                (left.swap_bytes(), self.len()).cmp(&(right.swap_bytes(), other.len()))
            }
            None => self.as_bytes().cmp(other.as_bytes()),
        }
    }

    #[inline(never)]
    fn compare_wide(self, other: Units) -> Ordering {
        const PIECE: usize = 256;
        let mut same = 0;
        if self.width() == other.width() {
            let pieces = self.as_bytes().chunks(PIECE).zip(other.as_bytes().chunks(PIECE));
            let count = pieces.take_while(|(left, right)| left == right).count();
            same = (count * PIECE / self.width().size()).min(self.len());
        }
        self.slice(same..).iter().cmp(other.slice(same..).iter())
    }

    #[inline]
    pub fn equals(self, other: Units) -> bool {
        if self.width().size() == other.width().size() {
            same_bytes(self.as_bytes(), other.as_bytes())
        } else {
            self.len() == other.len() && self.equals_in_other_width(other)
        }
    }

    #[inline(never)]
    fn equals_in_other_width(self, other: Units) -> bool {
        (0..self.len()).all(|index| self.at(index) == other.at(index))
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

/// Takes storage that is aligned, and changes by whole units.
pub fn as_wide(bytes: &[u8]) -> &[u32] {
    // SAFETY: any four bytes are a number.
    unsafe { bytes.align_to() }.1
}
