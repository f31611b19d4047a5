//! The size and depth of an image.

use std::fmt;

use crate::{Result, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Eight,
    Sixteen,
}

impl Depth {
    pub fn of_bits(bits: i64) -> Result<Depth> {
        require!(bits == 8 || bits == 16, "the depth must be 8 or 16");
        Ok(if bits == 8 { Depth::Eight } else { Depth::Sixteen })
    }

    pub fn bytes(self) -> usize {
        self as usize + 1
    }

    pub fn bits(self) -> usize {
        self.bytes() * 8
    }

    /// The value of a white pixel.
    pub fn white(self) -> u16 {
        u16::MAX >> (16 - self.bits())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    width: u16,
    height: u16,
    pub depth: Depth,
}

impl Format {
    pub fn new(width: i64, height: i64, depth: Depth) -> Result<Format> {
        let sides = 1..=i64::from(u16::MAX);
        require!(
            sides.contains(&width) && sides.contains(&height),
            "an image's width and height must be from 1 to 65535"
        );
        Ok(Format { width: width as u16, height: height as u16, depth })
    }

    pub fn width(self) -> usize {
        self.width.into()
    }

    pub fn height(self) -> usize {
        self.height.into()
    }

    pub fn with_depth(self, depth: Depth) -> Format {
        Format { depth, ..self }
    }

    /// The size of a row with no padding.
    pub fn row_bytes(self) -> usize {
        self.width() * self.depth.bytes()
    }

    /// The size of all rows with no padding.
    pub fn bytes(self) -> usize {
        self.row_bytes() * self.height()
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{} at {} bits", self.width, self.height, self.depth.bits())
    }
}
