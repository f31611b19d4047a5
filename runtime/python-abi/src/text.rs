//! How strings are stored and hashed, so that the compiler can emit finished ones.

/// The strings of the first 256 code points, as an array of [`Str`](crate::objects::Str).
pub const CHARACTERS_SYMBOL: &str = "davit_characters";

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// One byte for each code point, all below 128.
    Ascii = 0,
    /// One byte for each code point.
    Latin1 = 1,
    /// Two bytes for each code point, all in the basic plane.
    Basic = 2,
    /// Four bytes for each code point.
    Wide = 4,
}

impl Width {
    /// The narrowest that holds this code point.
    #[inline(always)]
    pub const fn of(code: u32) -> Width {
        match code {
            ..0x80 => Width::Ascii,
            0x80..0x100 => Width::Latin1,
            0x100..0x1_0000 => Width::Basic,
            _ => Width::Wide,
        }
    }

    /// The bytes in each code point.
    #[inline(always)]
    pub fn size(self) -> usize {
        (self as usize).max(1)
    }
}

/// The hash of a string's or a `bytes` object's stored bytes. It is never 0.
pub const fn hash(bytes: &[u8]) -> u32 {
    let Some(last) = bytes.last_chunk() else {
        let (mut word, mut at) = (0, bytes.len());
        while at > 0 {
            at -= 1;
            word = word << 8 | bytes[at] as u128;
        }
        return short_hash(word, bytes.len());
    };
    // The two states take words in turn, so that their multiplications overlap.
    let (mut rest, mut states) = (bytes, [0, 0]);
    while let Some((word, after)) = rest.split_first_chunk()
        && !after.is_empty()
    {
        states = [states[1], absorb(states[0], u128::from_le_bytes(*word))];
        rest = after;
    }
    let earlier = (states[0] as u128) << 64 | states[1] as u128;
    short_hash(u128::from_le_bytes(*last) ^ earlier, bytes.len())
}

/// The same for up to sixteen bytes, given in little-endian order and padded with zeros.
#[inline(always)]
pub const fn short_hash(word: u128, length: usize) -> u32 {
    match mix(absorb(0, word) ^ length as u64, 0x9e37_79b9_7f4a_7c15) as u32 {
        0 => 1,
        hash => hash,
    }
}

const fn absorb(state: u64, word: u128) -> u64 {
    mix(word as u64 ^ 0x243f_6a88_85a3_08d3, (word >> 64) as u64 ^ 0xa409_3822_299f_31d1 ^ state)
}

const fn mix(left: u64, right: u64) -> u64 {
    let product = left as u128 * right as u128;
    product as u64 ^ (product >> 64) as u64
}
