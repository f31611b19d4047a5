//! Searching in a run of code points.
//!
//! Units are tested 64 at a time into the bits of a word, so that the only branch on the text is
//! whether any bit is left.

use memchr::memmem;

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
pub fn wide_mask(codes: &[u32], start: usize, test: impl Fn(u32) -> bool) -> u64 {
    let mut flags = [0; BLOCK];
    flags.iter_mut().zip(&codes[start..]).for_each(|(flag, &code)| *flag = test(code).into());
    narrow_mask(&flags, 0, [1, 1])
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
        set_bits(self.len(), move |start| match self {
            Units::Ascii(bytes) | Units::Latin1(bytes) => narrow_mask(bytes, start, [0x85, most]),
            // No space or line break lies between U+00A0 and U+1680, or above U+3000.
            Units::Wide(codes) => wide_mask(codes, start, |code| {
                (code <= most.into())
                    | (0x85..=0xa0).contains(&code)
                    | (0x1680..=0x3000).contains(&code)
            }),
        })
    }

    /// Where a needle that is not empty occurs, without overlaps.
    #[inline(always)]
    pub fn occurrences(self, needle: Units<'a>) -> impl Iterator<Item = usize> {
        let (gap, mut from) = (needle.len() - 1, 0);
        let ends = [needle.at(0), needle.at(gap)];
        let is_narrow = |units| !matches!(units, Units::Wide(_));
        let ends_decide = gap <= 1 && (is_narrow(needle) || !is_narrow(self));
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
            Units::Wide(slice) => code.position_in(slice),
        }
    }

    /// The needle must be as narrow as it can be, as a whole string is.
    #[inline]
    pub fn find(self, needle: Units) -> Option<usize> {
        match needle.len() {
            0 => Some(0),
            1 => self.find_code(needle.at(0)),
            _ => self.search(needle, search::<_, false>, search::<_, false>),
        }
    }

    pub fn find_last(self, needle: Units) -> Option<usize> {
        if needle.is_empty() { Some(self.len()) } else { self.search(needle, find_last, find_last) }
    }

    /// Counts occurrences that do not overlap.
    pub fn count(self, needle: Units) -> usize {
        match needle.len() {
            0 => self.len() + 1,
            1 => self.search(needle, count_unit, count_unit).unwrap_or(0),
            _ => self.occurrences(needle).count(),
        }
    }

    /// Brings the needle to this width.
    #[inline(never)]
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

/// Tries the candidates, which needs no preparation. Should too many fail, `memmem` takes over,
/// which is linear in the worst case, and forwards through a long text also the fastest.
#[inline(never)]
fn search<T: Unit, const LAST: bool>(haystack: &[T], needle: &[T]) -> Option<usize> {
    let (mut left, mut effort) = (0..(haystack.len() + 1).checked_sub(needle.len())?, 0);
    let (wanted, count, gap) = (T::as_bytes(needle), left.len(), needle.len() - 1);
    let (ends, patience) =
        ([needle[0].code(), needle[gap].code()], if LAST { usize::MAX } else { 256 });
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

fn find_last<T: Unit>(haystack: &[T], needle: &[T]) -> Option<usize> {
    match *needle {
        [only] => only.last_position_in(haystack),
        _ => search::<T, true>(haystack, needle),
    }
}

fn count_unit<T: Unit>(haystack: &[T], needle: &[T]) -> Option<usize> {
    let wanted = needle[0];
    // A byte-sized tally lets a vector hold one for each unit.
    let tally = |chunk: &[T]| {
        chunk.iter().fold(0u8, |tally, &unit| tally.wrapping_add((unit == wanted).into()))
    };
    Some(haystack.chunks(224).map(|chunk| usize::from(tally(chunk))).sum())
}
