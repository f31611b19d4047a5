//! Sets of characters: what `[a-z]`, `\d`, `.` and a letter of either case match.

use super::flag;
use crate::text::short;
use crate::text::unicode::{self, Mapped};

/// No character above this has a case.
const LAST_CASED: u32 = 0x1_e943;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alphabet {
    Ascii,
    Unicode,
}

impl Alphabet {
    pub fn of(flags: u32) -> Alphabet {
        if flags & flag::UNICODE != 0 { Alphabet::Unicode } else { Alphabet::Ascii }
    }

    #[inline]
    pub fn is_word(self, code: u32) -> bool {
        code == '_'.into()
            || (self.has(code) && unicode::is(unicode::ALPHA | unicode::NUMERIC, code))
    }

    #[inline]
    fn has(self, code: u32) -> bool {
        code < 0x80 || self == Alphabet::Unicode
    }

    pub fn lower(self, code: u32) -> u32 {
        match unicode::to_lower(code) {
            _ if !self.has(code) => code,
            Mapped::One(lower) => lower,
            Mapped::Many(lower) => lower[0].into(),
        }
    }

    /// One character for all those that differ only in case, such as `s`, `S` and `ſ`.
    fn fold(self, code: u32) -> u32 {
        match unicode::to_upper(code) {
            Mapped::One(upper) if self.has(code) => self.lower(upper),
            _ => self.lower(code),
        }
    }
}

/// The letters of the escapes for categories, in the order of their bits.
pub const CATEGORIES: &[u8] = b"dDsSwW";

/// A set as the pattern gives it. `Ranges` holds the first and last of each range.
#[derive(Clone, Copy)]
pub struct Description<Ranges> {
    pub ranges: Ranges,
    pub categories: u8,
    pub negated: bool,
    pub ignores_case: bool,
    pub alphabet: Alphabet,
}

pub type Draft = Description<Vec<(u32, u32)>>;

impl Draft {
    pub fn new(ranges: &[(u32, u32)], flags: u32) -> Draft {
        let (ignores_case, alphabet) = (flags & flag::IGNORE_CASE != 0, Alphabet::of(flags));
        Description {
            ranges: ranges.to_vec(),
            categories: 0,
            negated: false,
            ignores_case,
            alphabet,
        }
    }

    /// Adds the folded form of each member if case is ignored, and sorts and merges the ranges.
    fn normalise(&mut self) {
        if self.ignores_case {
            let members =
                self.ranges.iter().flat_map(|&(first, last)| first..=last.min(LAST_CASED));
            let cased = members.filter(|&code| unicode::is(unicode::CASED, code));
            let folded: Vec<_> = cased.map(|code| self.alphabet.fold(code)).collect();
            self.ranges.extend(folded.iter().map(|&code| (code, code)));
        }
        self.ranges.sort_unstable();
        self.ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
    }
}

impl Description<&'static [(u32, u32)]> {
    fn contains(&self, code: u32) -> bool {
        let in_ranges = |code| {
            let next = self.ranges.partition_point(|range| range.1 < code);
            self.ranges.get(next).is_some_and(|range| range.0 <= code)
        };
        // A category's bit comes before that of its opposite.
        let in_pair = |shift: u32, test: &dyn Fn() -> bool| match self.categories >> shift & 3 {
            0 => false,
            bits => bits & if test() { 1 } else { 2 } != 0,
        };
        let is_space = || match self.alphabet {
            Alphabet::Ascii => matches!(code, 9..=13 | 0x20),
            Alphabet::Unicode => unicode::is_space(code),
        };
        let listed = in_ranges(code)
            || in_pair(0, &|| self.alphabet.has(code) && unicode::is(unicode::DECIMAL, code))
            || in_pair(2, &is_space)
            || in_pair(4, &|| self.alphabet.is_word(code))
            || (self.ignores_case && in_ranges(self.alphabet.fold(code)));
        listed != self.negated
    }
}

/// Which characters may come next. All those above U+00FF count as one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Guard([bool; 257]);

impl Guard {
    pub const NOTHING: Guard = Guard([false; 257]);

    #[inline(always)]
    pub fn allows(&self, code: u32) -> bool {
        self.0[code.min(256) as usize]
    }

    pub fn add(&mut self, code: u32) {
        self.0[code.min(256) as usize] = true;
    }

    pub fn add_all(&mut self, other: &Guard) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    pub fn overlaps(&self, other: &Guard) -> bool {
        self.0.iter().zip(&other.0).fold(false, |any, (own, other)| any | (own & other))
    }
}

/// The members of a set below U+0080, as ranges that a vector of bytes can be tested against.
#[derive(Clone, Copy)]
pub struct AsciiRanges(Option<[[u8; 2]; 4]>);

impl AsciiRanges {
    fn of(guard: &Guard) -> AsciiRanges {
        let members: Vec<u8> = (0..0x80).filter(|&byte| guard.allows(byte.into())).collect();
        let runs = members.chunk_by(|byte, next| byte + 1 == *next);
        let ranges: Vec<_> = runs.map(|run| [run[0], run[run.len() - 1]]).collect();
        let repeated = || std::array::from_fn(|at| ranges[at % ranges.len()]);
        AsciiRanges((1..=4).contains(&ranges.len()).then(repeated))
    }

    /// How many bytes at the start are ASCII, and are members or are not. It may stop short.
    #[inline(always)]
    pub fn leading(&self, bytes: &[u8], are_members: bool) -> usize {
        let (Some(ranges), mut done) = (&self.0, 0) else { return 0 };
        while let Some(word) = short::load(&bytes[done..bytes.len().min(done + short::MOST)]) {
            let members =
                ranges.iter().fold(0, |bits, &range| bits | short::bits_within(word, range));
            let passing =
                if are_members { members } else { !members & short::bits_within(word, [0, 0x7f]) };
            let count = passing.trailing_ones() as usize;
            done = bytes.len().min(done + count);
            if count < short::MOST {
                break;
            }
        }
        done
    }
}

#[derive(Clone, Copy)]
pub struct Set {
    /// Exact up to U+00FF.
    pub guard: Guard,
    /// The byte that ends a run of members, if only one does.
    pub only_outsider: Option<u8>,
    pub ascii: AsciiRanges,
    description: Description<&'static [(u32, u32)]>,
}

impl Set {
    pub fn new(mut draft: Draft) -> Set {
        draft.normalise();
        let Description { ranges, categories, negated, ignores_case, alphabet } = draft;
        let may_be_wide = negated
            || categories != 0 && (alphabet == Alphabet::Unicode || categories & 0b10_1010 != 0)
            || ignores_case
            || ranges.last().is_some_and(|range| range.1 > 0xff);
        let ranges = super::program::keep(&ranges);
        let description = Description { ranges, categories, negated, ignores_case, alphabet };
        let guard = Guard(std::array::from_fn(|code| match code {
            256 => may_be_wide,
            _ => description.contains(code as u32),
        }));
        let mut outsiders = (0..=u8::MAX).filter(|&byte| !guard.allows(byte.into()));
        Set {
            guard,
            ascii: AsciiRanges::of(&guard),
            only_outsider: outsiders.next().filter(|_| outsiders.next().is_none()),
            description,
        }
    }

    #[inline(always)]
    pub fn contains(&self, code: u32) -> bool {
        self.guard.allows(code) && (code < 256 || self.description.contains(code))
    }
}
