//! Searching in a run of code points.
//!
//! Units are tested 64 at a time into the bits of a word, so that the only branch on the text is
//! whether any bit is left.

use memchr::memmem;
use smallvec::SmallVec;

use super::short;
use super::units::{LANES, Unit, Units, same_bytes, with_slice};

const BLOCK: usize = u64::BITS as usize;

/// A bit for each of the bytes from `start` on that is in the range.
#[inline(always)]
pub fn narrow_mask(bytes: &[u8], start: usize, range: [u8; 2]) -> u64 {
    let lanes = |lanes: &[u8; LANES]| short::bits_within(u128::from_le_bytes(*lanes), range);
    if let Some(block) = bytes[start..].first_chunk::<BLOCK>() {
        return block.as_chunks().0.iter().rfold(0, |bits, each| bits << LANES | lanes(each));
    }
    let Some(last) = bytes.len().checked_sub(LANES) else {
        return (short::bits_within(short::padded(bytes), range) & ((1 << bytes.len()) - 1))
            >> start;
    };
    // Lanes that would pass the end overlap those before, and their first bits are dropped.
    (0..BLOCK / LANES).fold(0, |bits, index| {
        let at = start + index * LANES;
        let found = bytes[at.min(last)..].first_chunk().map_or(0, lanes);
        bits | found >> (at - at.min(last)).min(LANES) << (index * LANES)
    })
}

/// The same for wide units that pass a test, which should have no branches.
#[inline(always)]
pub fn wide_mask<T: Unit>(codes: &[T], start: usize, test: impl Fn(T) -> bool) -> u64 {
    let lanes = |lanes: &[T; LANES]| {
        let flags = lanes.map(|code| if test(code) { 0xff } else { 0 });
        short::bits_within(u128::from_le_bytes(flags), [0xff; 2])
    };
    let (groups, rest) = codes[start..codes.len().min(start + BLOCK)].as_chunks();
    let last = rest.iter().rfold(0, |bits, &code| bits << 1 | u64::from(test(code)));
    groups.iter().rfold(last, |bits, each| bits << LANES | lanes(each))
}

/// The first or the last place of a unit. Looking for its low byte is the quickest way, for as
/// long as that seldom turns up in other units.
#[inline(never)]
pub fn find_wide_unit<T: Unit, const LAST: bool>(haystack: &[T], wanted: T) -> Option<usize> {
    const SHORTEST_LEAP: usize = 64;
    if haystack.len() < 2 * LANES {
        let mut units = haystack.iter();
        let is_wanted = |&unit: &T| unit == wanted;
        return if LAST { units.rposition(is_wanted) } else { units.position(is_wanted) };
    }
    let (mut left, low) = (0..haystack.len(), wanted.code() as u8);
    loop {
        let bytes = T::as_bytes(&haystack[left.clone()]);
        let offset = if LAST { memchr::memrchr(low, bytes) } else { memchr::memchr(low, bytes) }?;
        let (at, before) = (left.start + offset / size_of::<T>(), left.len());
        if haystack[at] == wanted {
            return Some(at);
        }
        left = if LAST { left.start..at } else { at + 1..left.end };
        if before - left.len() < SHORTEST_LEAP {
            return search::<T, LAST>(&haystack[left.clone()], &[wanted]).map(|at| left.start + at);
        }
    }
}

/// The set bits of the masks for a text of this length, as indices.
#[inline(always)]
fn set_bits(length: usize, mask_at: impl Fn(usize) -> u64) -> impl Iterator<Item = usize> {
    let (mut bits, mut end) = (0u64, 0);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while bits == 0 {
                bits = (end < length).then(|| mask_at(end))?;
                end += BLOCK;
            }
            let index = end - BLOCK + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(index)
        },
    )
}

/// The places from `start` on where the low bits of these two units occur, `gap` apart.
#[inline(never)]
fn candidates<T: Unit>(haystack: &[T], [first, last]: [u32; 2], gap: usize, start: usize) -> u64 {
    let firsts = T::places(first, &haystack[..haystack.len() - gap], start);
    if gap == 0 || firsts == 0 { firsts } else { firsts & T::places(last, &haystack[gap..], start) }
}

impl<'a> Units<'a> {
    /// The indices of the units that may be line breaks, or if `WITH_SPACE` any white space.
    #[inline(always)]
    pub fn possible_breaks<const WITH_SPACE: bool>(self) -> impl Iterator<Item = usize> {
        let most = if WITH_SPACE { 0x20 } else { 0x1f };
        // No space or line break lies between U+00A0 and U+1680, or above U+3000.
        let may_break = move |code: u32| {
            (code <= most.into())
                | (0x85..=0xa0).contains(&code)
                | (0x1680..=0x3000).contains(&code)
        };
        set_bits(self.len(), move |start| match self {
            Units::Ascii(bytes) | Units::Latin1(bytes) => narrow_mask(bytes, start, [0x85, most]),
            Units::Basic(codes) => wide_mask(codes, start, |unit| may_break(unit.code())),
            Units::Wide(codes) => wide_mask(codes, start, may_break),
        })
    }

    /// Where a needle that is not empty occurs, without overlaps.
    #[inline(always)]
    pub fn occurrences(self, needle: Units<'a>) -> impl Iterator<Item = usize> {
        let (gap, mut from) = (needle.len() - 1, 0);
        let ends = [needle.at(0), needle.at(gap)];
        let ends_decide = gap <= 1 && needle.width().size() <= self.width().size();
        let mut places = set_bits(
            self.len().saturating_sub(gap),
            move |start| with_slice!(self, haystack => candidates(haystack, ends, gap, start)),
        );
        std::iter::from_fn(
            #[inline(always)]
            move || loop {
                // Trying each candidate for a long needle could take quadratic time.
                let at = if gap >= LANES {
                    from + self.slice(from..).find(needle)?
                } else {
                    places.next()?
                };
                if at >= from && (ends_decide || self.slice(at..).starts_with(needle)) {
                    from = at + needle.len();
                    return Some(at);
                }
            },
        )
    }

    #[inline]
    pub fn find_code(self, code: u32) -> Option<usize> {
        match self {
            Units::Ascii(slice) | Units::Latin1(slice) => {
                u8::try_from(code).ok()?.position_in(slice)
            }
            Units::Basic(slice) => u16::try_from(code).ok()?.position_in(slice),
            Units::Wide(slice) => code.position_in(slice),
        }
    }

    /// The needle must be as narrow as it can be, as a whole string is.
    #[inline]
    pub fn find(self, needle: Units) -> Option<usize> {
        match needle.len() {
            0 => Some(0),
            1 => self.find_code(needle.at(0)),
            _ => self.search::<First>(needle),
        }
    }

    pub fn find_last(self, needle: Units) -> Option<usize> {
        match (self, needle.len()) {
            (_, 0) => Some(self.len()),
            (Units::Basic(slice), 1) => u16::try_from(needle.at(0)).ok()?.last_position_in(slice),
            _ => self.search::<Last>(needle),
        }
    }

    /// Counts occurrences that do not overlap.
    pub fn count(self, needle: Units) -> usize {
        match needle.len() {
            0 => self.len() + 1,
            1..=LANES => self.search::<Count>(needle).unwrap_or(0),
            _ => self.occurrences(needle).count(),
        }
    }

    #[inline(never)]
    fn search<G: Goal>(self, needle: Units) -> Option<usize> {
        match self {
            _ if needle.len() > self.len() || needle.width().size() > self.width().size() => None,
            Units::Ascii(haystack) | Units::Latin1(haystack) => {
                G::reach(haystack, needle.as_bytes())
            }
            Units::Basic(haystack) => G::reach(haystack, &widened(needle)),
            Units::Wide(haystack) => G::reach(haystack, &widened(needle)),
        }
    }
}

#[inline(always)]
fn widened<T: Unit>(needle: Units) -> SmallVec<[T; LANES]> {
    let mut units = match needle.len() {
        length @ ..=LANES => SmallVec::from_buf_and_len([T::from_code(0); LANES], length),
        length => SmallVec::from_vec(vec![T::from_code(0); length]),
    };
    units.iter_mut().enumerate().for_each(|(at, unit)| *unit = T::from_code(code_at(needle, at)));
    units
}

/// Needles are short, and do not repay a loop for each pair of widths.
#[inline(never)]
fn code_at(units: Units, at: usize) -> u32 {
    units.at(at)
}

/// What a search gives, written once for every width.
trait Goal {
    fn reach<T: Unit>(haystack: &[T], needle: &[T]) -> Option<usize>;
}

struct First;
struct Last;
/// For a short needle.
struct Count;

impl Goal for First {
    fn reach<T: Unit>(haystack: &[T], needle: &[T]) -> Option<usize> {
        search::<T, false>(haystack, needle)
    }
}

impl Goal for Last {
    fn reach<T: Unit>(haystack: &[T], needle: &[T]) -> Option<usize> {
        match *needle {
            [only] => only.last_position_in(haystack),
            _ => search::<T, true>(haystack, needle),
        }
    }
}

impl Goal for Count {
    fn reach<T: Unit>(haystack: &[T], needle: &[T]) -> Option<usize> {
        let (gap, mut from, mut count) = (needle.len() - 1, 0, 0);
        if gap == 0 {
            return Some(count_unit(haystack, needle[0]));
        }
        let ends = [needle[0].code(), needle[gap].code()];
        for at in set_bits(haystack.len() - gap, |start| candidates(haystack, ends, gap, start)) {
            if at >= from && same_bytes(T::as_bytes(&haystack[at..=at + gap]), T::as_bytes(needle))
            {
                (from, count) = (at + needle.len(), count + 1);
            }
        }
        Some(count)
    }
}

/// Tries the candidates, which needs no preparation. Should too many fail, `memmem` takes over,
/// which is linear in the worst case, and forwards through a long text also the fastest.
#[inline(never)]
fn search<T: Unit, const LAST: bool>(haystack: &[T], needle: &[T]) -> Option<usize> {
    let (mut left, mut effort) = (0..(haystack.len() + 1).checked_sub(needle.len())?, 0);
    let (wanted, count, gap) = (T::as_bytes(needle), left.len(), needle.len() - 1);
    let (ends, patience) =
        ([needle[0].code(), needle[gap].code()], if LAST || gap == 0 { usize::MAX } else { 256 });
    while !left.is_empty()
        && effort <= 256 + 4 * (count - left.len())
        && count - left.len() < patience
    {
        let size = left.len().min(BLOCK);
        let first = if LAST { left.end - size } else { left.start };
        let mut bits = candidates(&haystack[..left.end + gap], ends, gap, first);
        while bits != 0 {
            let offset = if LAST { bits.ilog2() } else { bits.trailing_zeros() };
            let start = first + offset as usize;
            if same_bytes(T::as_bytes(&haystack[start..][..needle.len()]), wanted) {
                return Some(start);
            }
            (bits, effort) = (bits ^ 1 << offset, effort + needle.len());
        }
        left = if LAST { left.start..first } else { first + size..left.end };
    }
    while !left.is_empty() {
        let rest = T::as_bytes(&haystack[left.start..left.end + gap]);
        let offset = if LAST { memmem::rfind(rest, wanted) } else { memmem::find(rest, wanted) }?;
        let start = left.start + offset.div_ceil(size_of::<T>());
        if offset.is_multiple_of(size_of::<T>()) {
            return Some(start);
        }
        left = if LAST { left.start..start } else { start..left.end };
    }
    None
}

fn count_unit<T: Unit>(haystack: &[T], wanted: T) -> usize {
    // A byte-sized tally lets a vector hold one for each unit.
    let tally = |chunk: &[T]| {
        chunk.iter().fold(0u8, |tally, &unit| tally.wrapping_add((unit == wanted).into()))
    };
    haystack.chunks(224).map(|chunk| usize::from(tally(chunk))).sum()
}
