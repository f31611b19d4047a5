//! Up to sixteen bytes as one word. Most strings are that short, and their lengths vary too much to
//! predict, so these functions read a whole word, past the end, and never branch on the length.

use std::arch::asm;

use davit_python_abi::text;

pub const MOST: usize = 16;
/// Memory is mapped in multiples of this, so a read that stays within one cannot fault.
const PAGE: usize = 4096;

static MASKS: [u128; MOST] = {
    let (mut masks, mut last) = ([0; MOST], 0);
    while last < MOST {
        masks[last] = u128::MAX >> (8 * (MOST - 1 - last));
        last += 1;
    }
    masks
};

/// The word at `address`, which overlaps `bytes`, if they are few and it does not cross a page.
#[inline(always)]
fn word_around(bytes: &[u8], address: *const u8) -> Option<u128> {
    if !(1..=MOST).contains(&bytes.len()) || address as usize % PAGE > PAGE - MOST {
        return None;
    }
    let (low, high): (u64, u64);
    // SAFETY: the word is in a page that has one of the bytes. Rust's own reads must stay within an
    // object, and the processor's need not.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov {0}, [{2}]", "mov {1}, [{2} + 8]", out(reg) low, lateout(reg) high, in(reg) address,
            options(pure, readonly, nostack, preserves_flags),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "ldp {0}, {1}, [{2}]", lateout(reg) low, lateout(reg) high, in(reg) address,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    Some(u128::from(high) << 64 | u128::from(low))
}

/// One to sixteen bytes in little-endian order, and then zeros. It may decline even those.
#[inline(always)]
pub fn load(bytes: &[u8]) -> Option<u128> {
    Some(word_around(bytes, bytes.as_ptr())? & MASKS[(bytes.len() - 1) % MOST])
}

/// The same for any sixteen bytes or fewer.
#[inline(always)]
pub fn padded(bytes: &[u8]) -> u128 {
    #[cold]
    fn assemble(bytes: &[u8]) -> u128 {
        bytes.iter().rfold(0, |word, &byte| word << 8 | u128::from(byte))
    }
    load(bytes).unwrap_or_else(|| assemble(bytes))
}

/// The hash of any number of bytes.
#[inline(always)]
pub fn hash(bytes: &[u8]) -> u32 {
    load(bytes).map_or_else(|| text::hash(bytes), |word| text::short_hash(word, bytes.len()))
}

/// A bit for each byte of the word that is in the range, which may wrap round.
#[inline(always)]
pub fn bits_within(word: u128, [first, last]: [u8; 2]) -> u64 {
    let span = last.wrapping_sub(first);
    // SAFETY: every processor of the target has these instructions, and a vector is any 16 bytes.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::*;
            let offsets = _mm_sub_epi8(
                std::mem::transmute::<u128, __m128i>(word),
                _mm_set1_epi8(first as i8),
            );
            let limited = _mm_min_epu8(offsets, _mm_set1_epi8(span as i8));
            u64::from(_mm_movemask_epi8(_mm_cmpeq_epi8(limited, offsets)) as u16)
        }
        #[cfg(target_arch = "aarch64")]
        {
            use std::arch::aarch64::*;
            let offsets = vsubq_u8(vreinterpretq_u8_p128(word), vdupq_n_u8(first));
            let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let bits = vandq_u8(vcleq_u8(offsets, vdupq_n_u8(span)), weights);
            u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
    }
}

/// Copies the bytes so that they end at `end`, and may overwrite what comes before them.
///
/// # Safety
/// There is room for them and for sixteen more before `end`, apart from `bytes`.
#[inline(always)]
pub unsafe fn copy_ending_at(end: *mut u8, bytes: &[u8]) {
    // SAFETY: the caller's promise.
    unsafe {
        match word_around(bytes, bytes.as_ptr_range().end.wrapping_sub(MOST)) {
            Some(word) => end.sub(MOST).cast::<u128>().write_unaligned(word),
            None => end.sub(bytes.len()).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()),
        }
    }
}
