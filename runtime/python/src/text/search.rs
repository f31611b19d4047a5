//! Searching in a run of code points.
//!
//! Units are tested 64 at a time into the bits of a word, so that the only branch on the text is
//! whether any bit is left.

use memchr::memmem;

use super::units::{LANES, Unit, Units, same_bytes, with_slice};

const BLOCK: usize = u64::BITS as usize;

/// A bit for each of the units from `start` on that passes a test, which should have no branches.
#[inline(always)]
pub fn mask<T: Unit>(units: &[T], start: usize, test: impl Fn(T) -> bool) -> u64 {
    let Some(last) = units.len().checked_sub(LANES) else {
        return (lane_bits(&T::padded(units), &test) & ((1 << units.len()) - 1)) >> start;
    };
    let (mut bits, mut at) = (0, start);
    while at < units.len().min(start + BLOCK) {
        // The last lanes overlap those before, so that they stay within the units.
        let from = at.min(last);
        let lanes = units[from..].first_chunk().map_or(0, |lanes| lane_bits(lanes, &test));
        bits |= lanes >> (at - from) << (at - start);
        at += LANES;
    }
    bits
}

#[inline(always)]
fn lane_bits<T: Unit>(lanes: &[T; LANES], test: &impl Fn(T) -> bool) -> u64 {
    let mut flags = [0u8; LANES];
    for at in 0..LANES {
        flags[at] = u8::from(test(lanes[at])).wrapping_neg();
    }
    top_bits(flags)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn top_bits(flags: [u8; LANES]) -> u64 {
    use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};
    // SAFETY: every x86-64 processor has SSE2, and the flags fill a vector.
    u64::from(unsafe { _mm_movemask_epi8(_mm_loadu_si128(flags.as_ptr().cast())) } as u16)
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn top_bits(flags: [u8; LANES]) -> u64 {
    // The product moves the top bit of each byte into the last byte.
    let gather =
        |half: u64| (half & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56;
    let flags = u128::from_le_bytes(flags);
    gather(flags as u64) | gather((flags >> 64) as u64) << 8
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
    let places = |units: &[T], code| mask(units, start, |unit| unit == T::from_code(code));
    let firsts = places(&haystack[..haystack.len() - gap], first);
    if gap == 0 || firsts == 0 { firsts } else { firsts & places(&haystack[gap..], last) }
}

impl<'a> Units<'a> {
    /// The indices of the units that may be line breaks, or if `WITH_SPACE` any white space.
    #[inline(always)]
    pub fn possible_breaks<const WITH_SPACE: bool>(self) -> impl Iterator<Item = usize> {
        let least = if WITH_SPACE { 0x21 } else { 0x20 };
        set_bits(self.len(), move |start| match self {
            Units::Ascii(bytes) | Units::Latin1(bytes) => {
                mask(bytes, start, |byte| (byte as i8) < least)
            }
            // No space or line break lies between U+00A0 and U+1680, or above U+3000.
            Units::Wide(codes) => mask(codes, start, |code| {
                (code < least as u32)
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
