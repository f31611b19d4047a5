//! A borrowed run of code points, and searching in one. Strings and bytes share it, so that their
//! methods are written once.

use std::cmp::Ordering;
use std::ops::{Bound, Range, RangeBounds};

use memchr::memmem;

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

pub trait Unit: Copy + Eq {
    fn code(self) -> u32;
    fn position_in(self, haystack: &[Self]) -> Option<usize>;
    fn as_bytes(units: &[Self]) -> &[u8];
}

impl Unit for u8 {
    fn code(self) -> u32 {
        self.into()
    }

    #[inline]
    fn position_in(self, haystack: &[u8]) -> Option<usize> {
        // Fields and words are short, and one word's test costs less than the call.
        const ONES: u64 = u64::MAX / 255;
        let Some(word) = haystack.first_chunk() else {
            return haystack.iter().position(|&byte| byte == self);
        };
        let differences = u64::from_le_bytes(*word) ^ (ONES * u64::from(self));
        match differences.wrapping_sub(ONES) & !differences & ONES << 7 {
            0 => memchr::memchr(self, haystack),
            zeros => Some(zeros.trailing_zeros() as usize / 8),
        }
    }

    fn as_bytes(units: &[u8]) -> &[u8] {
        units
    }
}

/// How many units are tested at once, with no early exit, so that the test is vectorised.
const LANES: usize = 16;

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

    fn position_in(self, haystack: &[u32]) -> Option<usize> {
        Some(leading(haystack, |unit| unit != self)).filter(|&index| index < haystack.len())
    }

    fn as_bytes(units: &[u32]) -> &[u8] {
        // SAFETY: any memory can be read as bytes.
        unsafe { std::slice::from_raw_parts(units.as_ptr().cast(), size_of_val(units)) }
    }
}

impl<'a> Units<'a> {
    #[inline]
    pub fn len(self) -> usize {
        with_slice!(self, slice => slice.len())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn at(self, index: usize) -> u32 {
        with_slice!(self, slice => slice[index].code())
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<u32> {
        with_slice!(self, slice => slice.get(index).map(|unit| unit.code()))
    }

    /// The byte there, which is 0xff for any wider character: for parsing ASCII syntax.
    #[inline]
    pub fn byte(self, index: usize) -> Option<u8> {
        self.get(index).map(|code| code.min(0xff) as u8)
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    #[inline]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Units<'a> {
        let range: (Bound<usize>, Bound<usize>) =
            (range.start_bound().cloned(), range.end_bound().cloned());
        match self {
            Units::Ascii(slice) => Units::Ascii(&slice[range]),
            Units::Latin1(slice) => Units::Latin1(&slice[range]),
            Units::Wide(slice) => Units::Wide(&slice[range]),
        }
    }

    /// The memory that holds them.
    #[inline]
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

    #[inline]
    pub fn compare(self, other: Units) -> Ordering {
        match (self, other) {
            (Units::Wide(_), _) | (_, Units::Wide(_)) => self.compare_wide(other),
            _ => self.as_bytes().cmp(other.as_bytes()),
        }
    }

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

    #[inline]
    pub fn find_code(self, code: u32) -> Option<usize> {
        match self {
            Units::Ascii(slice) | Units::Latin1(slice) => {
                u8::try_from(code).ok()?.position_in(slice)
            }
            Units::Wide(slice) => code.position_in(slice),
        }
    }

    /// The needle must be as narrow as it can be, as a whole string is.
    #[inline]
    pub fn find(self, needle: Units) -> Option<usize> {
        match needle.len() {
            0 => Some(0),
            1 => self.find_code(needle.at(0)),
            _ => self.search(needle, find, find),
        }
    }

    pub fn find_last(self, needle: Units) -> Option<usize> {
        if needle.is_empty() { Some(self.len()) } else { self.search(needle, find_last, find_last) }
    }

    /// Counts occurrences that do not overlap.
    pub fn count(self, needle: Units) -> usize {
        if needle.is_empty() {
            return self.len() + 1;
        }
        self.search(needle, count, count).unwrap_or(0)
    }

    /// Brings the needle to this width.
    #[inline]
    fn search(
        self,
        needle: Units,
        narrow: impl Fn(&[u8], &[u8]) -> Option<usize>,
        wide: impl Fn(&[u32], &[u32]) -> Option<usize>,
    ) -> Option<usize> {
        match (self, needle) {
            _ if needle.len() > self.len() => None,
            (Units::Wide(haystack), Units::Wide(needle)) => wide(haystack, needle),
            (Units::Wide(haystack), _) => {
                wide(haystack, &needle.iter().collect::<smallvec::SmallVec<[u32; 32]>>())
            }
            (_, Units::Wide(_)) => None,
            _ => narrow(self.as_bytes(), needle.as_bytes()),
        }
    }
}

/// `==`, without a call for the short strings that most are.
#[inline]
pub fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> (Option<&[u8; N]>, Option<&[u8; N]>) {
        (bytes.first_chunk(), bytes.last_chunk())
    }
    left.len() == right.len()
        && match left.len() {
            0 => true,
            1 => left[0] == right[0],
            2..4 => ends::<2>(left) == ends::<2>(right),
            4..8 => ends::<4>(left) == ends::<4>(right),
            8..=16 => ends::<8>(left) == ends::<8>(right),
            _ => left == right,
        }
}

/// A byte for each of these places, which is 1 where the needle's first and last units both occur.
#[inline(always)]
fn candidates<T: Unit>(haystack: &[T], needle: &[T], places: Range<usize>) -> u128 {
    let (first, last) = (needle[0], needle[needle.len() - 1]);
    let (starts, ends) = (&haystack[places.clone()], &haystack[needle.len() - 1..][places]);
    let fits = |start: T, end: T| u8::from((start == first) & (end == last));
    match (starts.first_chunk::<LANES>(), ends.first_chunk::<LANES>()) {
        (Some(starts), Some(ends)) => {
            u128::from_le_bytes(std::array::from_fn(|lane| fits(starts[lane], ends[lane])))
        }
        _ => starts
            .iter()
            .zip(ends)
            .rfold(0, |all, (&start, &end)| all << 8 | u128::from(fits(start, end))),
    }
}

/// Tries the candidates, which needs no preparation. Should too many fail, `memmem` takes over,
/// which is linear in the worst case, and for many bytes also the fastest.
#[inline(always)]
fn search<T: Unit, const LAST: bool>(haystack: &[T], needle: &[T]) -> Option<usize> {
    let (mut left, mut effort) = (0..(haystack.len() + 1).checked_sub(needle.len())?, 0);
    let (wanted, count) = (T::as_bytes(needle), left.len());
    let patience = if size_of::<T>() == 1 && !LAST { 256 } else { usize::MAX };
    while !left.is_empty()
        && effort <= 256 + 4 * (count - left.len())
        && count - left.len() < patience
    {
        let size = left.len().min(LANES);
        let first = if LAST { left.end - size } else { left.start };
        let mut bits = candidates(haystack, needle, first..first + size);
        while bits != 0 {
            let offset = if LAST { bits.ilog2() } else { bits.trailing_zeros() };
            let start = first + offset as usize / 8;
            if same_bytes(T::as_bytes(&haystack[start..][..needle.len()]), wanted) {
                return Some(start);
            }
            (bits, effort) = (bits ^ 1 << offset, effort + needle.len());
        }
        left = if LAST { left.start..first } else { first + size..left.end };
    }
    while !left.is_empty() {
        let rest = T::as_bytes(&haystack[left.start..left.end + needle.len() - 1]);
        let offset = if LAST { memmem::rfind(rest, wanted) } else { memmem::find(rest, wanted) }?;
        let start = left.start + offset.div_ceil(size_of::<T>());
        if offset.is_multiple_of(size_of::<T>()) {
            return Some(start);
        }
        left = if LAST { left.start..start } else { start..left.end };
    }
    None
}

fn find<T: Unit>(haystack: &[T], needle: &[T]) -> Option<usize> {
    search::<T, false>(haystack, needle)
}

fn find_last<T: Unit>(haystack: &[T], needle: &[T]) -> Option<usize> {
    search::<T, true>(haystack, needle)
}

fn count<T: Unit>(mut haystack: &[T], needle: &[T]) -> Option<usize> {
    if let [wanted] = *needle {
        // A byte-sized tally lets a vector hold one for each unit.
        let tally = |chunk: &[T]| {
            chunk.iter().fold(0u8, |tally, &unit| tally.wrapping_add((unit == wanted).into()))
        };
        return Some(haystack.chunks(224).map(|chunk| usize::from(tally(chunk))).sum());
    }
    if size_of::<T>() == 1 && haystack.len() > 256 {
        return Some(memmem::find_iter(T::as_bytes(haystack), T::as_bytes(needle)).count());
    }
    let mut count = 0;
    while let Some(start) = find(haystack, needle) {
        haystack = &haystack[start + needle.len()..];
        count += 1;
    }
    Some(count)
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
