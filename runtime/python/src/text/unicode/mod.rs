//! Character classes and case mappings, of the Unicode version that CPython 3.14 has. The standard
//! library's follow the version of Rust, and lack title case, folding and digits.

mod cases;
pub mod categories;
mod classes;
pub mod decompositions;
pub mod properties;

use crate::state::Global;

pub const ALPHA: u16 = 1 << 0;
pub const DECIMAL: u16 = 1 << 1;
pub const DIGIT: u16 = 1 << 2;
pub const NUMERIC: u16 = 1 << 3;
pub const PRINTABLE: u16 = 1 << 4;
pub const LOWER: u16 = 1 << 5;
pub const UPPER: u16 = 1 << 6;
pub const TITLE: u16 = 1 << 7;
pub const CASE_IGNORABLE: u16 = 1 << 8;
pub const IDENTIFIER_START: u16 = 1 << 9;
pub const IDENTIFIER_CONTINUE: u16 = 1 << 10;
pub const CASED: u16 = LOWER | UPPER | TITLE;

pub const MAX_CODE_POINT: u32 = 0x10_ffff;

/// A run is its first code point, above this many bits of flags.
const FLAG_BITS: u32 = 11;
const FLAG_MASK: u32 = (1 << FLAG_BITS) - 1;
const BLOCK_BITS: u32 = 7;

/// The first and last code points, the step between them, and what to add to each.
type Shift = (u32, u32, u32, i32);
/// A code point, and the two or three that it becomes.
type Expansion = (u16, [u16; 3]);

static RUNS: &[u32] = classes::CLASS_RUNS;

/// The run in which each block of the first two planes starts.
static BLOCK_RUNS: [u16; 0x2_0000 >> BLOCK_BITS] = runs_at_multiples_of(1 << BLOCK_BITS);

static LATIN1_FLAGS: [u16; 256] = {
    let mut flags = runs_at_multiples_of(1);
    let mut code = 0;
    while code < flags.len() {
        flags[code] = (classes::CLASS_RUNS[flags[code] as usize] & FLAG_MASK) as u16;
        code += 1;
    }
    flags
};

const fn runs_at_multiples_of<const N: usize>(step: u32) -> [u16; N] {
    let (mut runs, mut index, mut run) = ([0; N], 0, 0);
    while index < N {
        while classes::CLASS_RUNS[run + 1] >> FLAG_BITS <= index as u32 * step {
            run += 1;
        }
        runs[index] = run as u16;
        index += 1;
    }
    runs
}

#[inline(never)]
fn run_of(code: u32) -> u32 {
    let block = (code >> BLOCK_BITS) as usize;
    let runs = match BLOCK_RUNS.get(block..block + 2) {
        Some(bounds) => &RUNS[bounds[0] as usize..=bounds[1] as usize],
        None => RUNS,
    };
    runs[runs.partition_point(|run| run >> FLAG_BITS <= code) - 1]
}

#[inline]
pub fn flags(code: u32) -> u16 {
    match LATIN1_FLAGS.get(code as usize) {
        Some(&flags) => flags,
        None => {
            const KNOWN: u16 = 1 << FLAG_BITS;
            static MEMO: Memo = Memo::new();
            MEMO.get(code, || (run_of(code) & FLAG_MASK) as u16 | KNOWN) & !KNOWN
        }
    }
}

/// What has been looked up for the characters of the first plane. It takes memory only where used.
pub struct Memo(Global<[u16; 0x1_0000]>);

impl Memo {
    pub const fn new() -> Memo {
        Memo(Global::new([0; _]))
    }

    /// An answer of 0 is not remembered.
    #[inline(always)]
    pub fn get(&self, code: u32, look_up: impl FnOnce() -> u16) -> u16 {
        self.0.with(|answers| match answers.get_mut(code as usize) {
            Some(&mut answer) if answer != 0 => answer,
            place => {
                let answer = look_up();
                place.into_iter().for_each(|place| *place = answer);
                answer
            }
        })
    }
}

/// Whether the character is in any of these classes.
#[inline]
pub fn is(classes: u16, code: u32) -> bool {
    flags(code) & classes != 0
}

/// Unicode keeps each script's ten digits together and in order.
pub fn decimal_value(code: u32) -> Option<u8> {
    let run = run_of(code);
    (run as u16 & DECIMAL != 0).then(|| ((code - (run >> FLAG_BITS)) % 10) as u8)
}

#[inline]
pub fn is_space(code: u32) -> bool {
    if code <= 0x20 {
        return matches!(code, 9..=13 | 0x1c..);
    }
    code >= 0x85
        && matches!(
            code,
            0x85 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000
        )
}

#[inline]
pub fn is_line_break(code: u32) -> bool {
    matches!(code, 10..=13 | 0x1c..=0x1e | 0x85 | 0x2028 | 0x2029)
}

pub fn is_surrogate(code: u32) -> bool {
    matches!(code, 0xd800..=0xdfff)
}

/// What one character becomes in another case.
pub enum Mapped {
    One(u32),
    /// Padded with zeros.
    Many(&'static [u16; 3]),
}

fn look_up(shifts: &[Shift], expansions: &'static [Expansion], code: u32) -> Option<Mapped> {
    if let Some(&(first, _, step, delta)) = shifts.get(shifts.partition_point(|row| row.1 < code))
        && first <= code
        && (code - first) & (step - 1) == 0
    {
        return Some(Mapped::One(code.wrapping_add_signed(delta)));
    }
    let index = expansions.binary_search_by_key(&code, |row| row.0.into()).ok()?;
    Some(Mapped::Many(&expansions[index].1))
}

#[inline]
pub fn to_lower(code: u32) -> Mapped {
    match code {
        ..0x80 => Some(Mapped::One((code as u8).to_ascii_lowercase().into())),
        _ if is(UPPER | TITLE, code) => look_up(cases::LOWER_SHIFTS, cases::LOWER_EXPANSIONS, code),
        _ => None,
    }
    .unwrap_or(Mapped::One(code))
}

#[inline]
pub fn to_upper(code: u32) -> Mapped {
    match code {
        ..0x80 => Some(Mapped::One((code as u8).to_ascii_uppercase().into())),
        _ if is(LOWER | TITLE, code) => look_up(cases::UPPER_SHIFTS, cases::UPPER_EXPANSIONS, code),
        _ => None,
    }
    .unwrap_or(Mapped::One(code))
}

pub fn to_title(code: u32) -> Mapped {
    let own = (code >= 0x80).then(|| look_up(cases::TITLE_SHIFTS, cases::TITLE_EXPANSIONS, code));
    own.flatten().unwrap_or_else(|| to_upper(code))
}

pub fn to_folded(code: u32) -> Mapped {
    let own = (code >= 0x80).then(|| look_up(cases::FOLD_SHIFTS, cases::FOLD_EXPANSIONS, code));
    own.flatten().unwrap_or_else(|| to_lower(code))
}
