//! How strings are stored and hashed, so that the compiler can emit finished ones.

/// The strings of the first 256 code points, as an array of [`Str`](crate::objects::Str).
pub const CHARACTERS_SYMBOL: &str = "davit_characters";

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// One byte for each code point, all below 128.
    Ascii,
    /// One byte for each code point.
    Latin1,
    /// Four bytes for each code point.
    Wide,
}

/// The hash of a string's or a `bytes` object's stored bytes. It is never 0.
pub const fn hash(mut bytes: &[u8]) -> u32 {
    let mut state = bytes.len() as u64 ^ 0x243f_6a88_85a3_08d3;
    while let Some((word, rest)) = bytes.split_first_chunk::<8>() {
        state = mix(state ^ u64::from_le_bytes(*word));
        bytes = rest;
    }
    let tail = match (bytes.first_chunk::<4>(), bytes.last_chunk::<4>(), bytes) {
        (Some(low), Some(high), _) => {
            u32::from_le_bytes(*low) as u64 | (u32::from_le_bytes(*high) as u64) << 32
        }
        (_, _, []) => 0,
        (_, _, [first, ..]) => {
            let (middle, last) = (bytes[bytes.len() / 2], bytes[bytes.len() - 1]);
            (*first as u64) << 8 | (middle as u64) << 16 | (last as u64) << 24
        }
    };
    match mix(mix(state) ^ tail) as u32 {
        0 => 1,
        hash => hash,
    }
}

const fn mix(word: u64) -> u64 {
    let product = word as u128 * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
