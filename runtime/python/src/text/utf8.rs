//! UTF-8 that is not all ASCII.
//!
//! The lengths of characters cannot be predicted. So a block is first converted in vectors, as if
//! each place were a character of any length, and then packed.

use davit_python_abi::text::Width;

use super::search::{narrow_mask, wide_mask};
use super::unicode::is_surrogate;
use super::units::{Unit, leading};
use crate::prelude::*;

const BLOCK: usize = u64::BITS as usize;

#[inline(always)]
fn starts_character(byte: u8) -> bool {
    byte as i8 >= -0x40
}

/// Gives nothing if the bytes are not valid.
#[inline(never)]
pub fn decode(bytes: &[u8]) -> Option<Str> {
    let (mut length, mut highest) = (0, 0);
    // A byte-sized tally lets a vector hold one for each byte.
    for chunk in bytes.chunks(224) {
        let tally = |tally: u8, &byte: &u8| tally.wrapping_add(starts_character(byte).into());
        length += usize::from(chunk.iter().fold(0, tally));
        highest = chunk.iter().copied().fold(highest, u8::max);
    }
    let width = match highest {
        ..0x80 => Width::Ascii,
        0x80..0xc4 => Width::Latin1,
        0xc4..0xf0 => Width::Basic,
        _ => Width::Wide,
    };
    let mut validity = None;
    let string = Str::fill(length, width, |out| {
        validity = match width {
            Width::Ascii | Width::Latin1 => decode_basic::<u8>(out, bytes),
            Width::Basic => decode_basic(u16::in_bytes(out), bytes),
            Width::Wide => decode_each(u32::in_bytes(out), bytes),
        }
    });
    validity.map(|()| if length == 1 { string.at(0) } else { string })
}

#[inline(always)]
fn decode_each<T: Unit>(out: &mut [T], bytes: &[u8]) -> Option<()> {
    let pairs = out.iter_mut().zip(str::from_utf8(bytes).ok()?.chars());
    Some(pairs.for_each(|(out, char)| *out = T::from_code(char.into())))
}

/// No character has four bytes, and `out` has a place for each byte that starts one.
#[inline(never)]
fn decode_basic<T: Unit>(out: &mut [T], mut bytes: &[u8]) -> Option<()> {
    // `owed` has a bit for each byte at the start that must continue a character.
    let (mut written, mut owed) = (0, 0);
    while let Some(block) = bytes.first_chunk::<{ BLOCK + 2 }>() {
        bytes = &bytes[BLOCK..];
        if owed == 0 && block[..BLOCK].iter().fold(0, |all, byte| all | byte) < 0x80 {
            let pairs = out[written..][..BLOCK].iter_mut().zip(block);
            pairs.for_each(|(out, &byte)| *out = T::from_code(byte.into()));
            written += BLOCK;
            continue;
        }
        let (mut codes, mut is_wrong) = ([T::from_code(0); BLOCK], false);
        for at in 0..BLOCK {
            let [first, second, third] = [block[at], block[at + 1], block[at + 2]].map(u16::from);
            let two = (first & 0x1f) << 6 | second & 0x3f;
            let is_three = size_of::<T>() > 1 && first >= 0xe0;
            let long = if is_three { two << 6 | third & 0x3f } else { two };
            is_wrong |= (first & 0xfe == 0xc0) | is_three & matches!(long & 0xf800, 0 | 0xd800);
            codes[at] = T::from_code(if first < 0x80 { first } else { long }.into());
        }
        let mut starts = narrow_mask(block, 0, [0xc0, 0x7f]);
        let [longs, threes] = [0xc0, 0xe0].map(|least| narrow_mask(block, 0, [least, 0xff]));
        if is_wrong || owed | longs << 1 | threes << 2 != !starts {
            return None;
        }
        owed = longs >> (BLOCK - 1) | threes >> (BLOCK - 2);
        while starts != 0 {
            out[written] = codes[starts.trailing_zeros() as usize % BLOCK];
            (starts, written) = (starts & (starts - 1), written + 1);
        }
    }
    let (continuation, rest) = bytes.split_at(owed.trailing_ones() as usize);
    continuation.iter().all(|&byte| !starts_character(byte)).then_some(())?;
    decode_each(&mut out[written..], rest)
}

/// How many units at the start have an encoding, which a surrogate has not.
#[inline(never)]
pub fn encodable<T: Unit>(units: &[T]) -> usize {
    leading(units, |unit| !is_surrogate(unit.code()))
}

/// The bytes in their encoding.
#[inline(never)]
pub fn measure<T: Unit>(units: &[T]) -> usize {
    let followers = |tally: u8, unit: &T| {
        let is_from = |least| u8::from(unit.code() >= least);
        tally.wrapping_add(is_from(0x80) + is_from(0x800) + is_from(0x1_0000))
    };
    let tallies = units.chunks(BLOCK).map(|block| block.iter().fold(0, followers));
    units.len() + tallies.map(usize::from).sum::<usize>()
}

/// `out` has room. Gives how many bytes it wrote.
#[inline(never)]
pub fn encode<T: Unit>(mut out: &mut [u8], mut units: &[T]) -> usize {
    let size = out.len();
    while size_of::<T>() < 4
        && let Some((block, rest)) = units.split_first_chunk::<BLOCK>()
        && let Some(room) = out.first_chunk_mut::<{ 2 * BLOCK }>()
    {
        let used = match block.iter().fold(0, |all, unit| all | unit.code()) {
            ..0x80 => {
                room.iter_mut().zip(block).for_each(|(out, unit)| *out = unit.code() as u8);
                BLOCK
            }
            0x80..0x800 => encode_short(room, block),
            _ => encode_each(out, block),
        };
        (out, units) = (&mut out[used..], rest);
    }
    size - out.len() + encode_each(out, units)
}

/// For characters of one or two bytes. Gives how many bytes count.
#[inline(always)]
fn encode_short<T: Unit>(room: &mut [u8; 2 * BLOCK], block: &[T; BLOCK]) -> usize {
    let (mut pairs, mut used) = ([0; BLOCK], 0);
    for (pair, code) in pairs.iter_mut().zip(block.iter().map(|unit| unit.code() as u16)) {
        *pair = if code < 0x80 { code } else { 0x80c0 | code >> 6 | (code & 0x3f) << 8 };
    }
    let mut are_long = wide_mask(block, 0, |unit| unit.code() >= 0x80);
    for four in pairs.as_chunks::<4>().0 {
        let places = room[used..].first_chunk_mut::<8>().expect("no character has more than two");
        let mut at = 0;
        for pair in four {
            places[at..at + 2].copy_from_slice(&pair.to_le_bytes());
            (at, are_long) = (at + 1 + (are_long & 1) as usize, are_long >> 1);
        }
        used += at;
    }
    used
}

/// Gives how many bytes it wrote.
#[inline(never)]
fn encode_each<T: Unit>(out: &mut [u8], units: &[T]) -> usize {
    let mut used = 0;
    for code in units.iter().map(|unit| unit.code()) {
        let (lead, follower) =
            (|mark: u32| mark as u8, |shift: u32| 0x80 | (code >> shift & 0x3f) as u8);
        let mut put = |bytes: &[u8]| {
            out[used..][..bytes.len()].copy_from_slice(bytes);
            used += bytes.len();
        };
        match code {
            ..0x80 => put(&[lead(code)]),
            0x80..0x800 => put(&[lead(0xc0 | code >> 6), follower(0)]),
            0x800..0x1_0000 => put(&[lead(0xe0 | code >> 12), follower(6), follower(0)]),
            _ => put(&[lead(0xf0 | code >> 18), follower(12), follower(6), follower(0)]),
        }
    }
    used
}

/// A surrogate is encoded as if it were a character.
pub fn append(out: &mut Vec<u8>, code: u32) {
    let mut room = [0; 4];
    let used = encode_each(&mut room, &[code]);
    out.extend_from_slice(&room[..used]);
}
