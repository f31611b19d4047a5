//! Reconstruction: the fixed point of dilating under a mask, or of eroding above one.

use crate::graph::{Op, Point};
use crate::kernels::Flood;
use crate::{Binary, Engine, Image, Neighbourhood, Pick, Result, require};

impl Engine {
    /// Unlike other operators this one runs at once, as no line buffer could hold what it needs.
    pub fn reconstruct(
        &mut self,
        pick: Pick,
        marker: &Image,
        mask: &Image,
        neighbourhood: Neighbourhood,
    ) -> Result<Image> {
        require!(neighbourhood.is_connexity(), "a reconstruction takes a connexity");
        let format = marker.format();
        let operands = [marker.clone(), self.operand(format, mask.into())?];
        if self.is_checking {
            return Ok(marker.clone());
        }
        let bound = Op::Point(Point::Binary(pick.opposite().binary()));
        let mut flooded = self.recipe(format, bound, operands);
        // Erosion is the dilation of the negative.
        let is_inverted = pick == Pick::Least;
        if is_inverted {
            let white = self.constant(format, format.depth.white().into())?;
            flooded = self.recipe(format, Op::Point(Point::Binary(Binary::Xor)), [flooded, white]);
        }
        self.store_now(&[&flooded, mask])?;
        let (marker, mask) = (self.pixels(&flooded)?, self.pixels(mask)?);
        let flood = Flood {
            marker: marker.plane(),
            mask: mask.plane(),
            is_inverted,
            format,
            neighbourhood,
        };
        // SAFETY: both are whole images of this format, and nothing else has seen `flooded`.
        unsafe { self.processor.flood(&flood) };
        if is_inverted { self.invert(&flooded) } else { Ok(flooded) }
    }
}
