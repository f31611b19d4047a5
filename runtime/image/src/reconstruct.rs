//! Reconstruction: the fixed point of dilating under a mask, or of eroding above one.

use std::rc::Rc;

use crate::graph::{Op, Point};
use crate::kernels::{Bitmap, Flood, Steps};
use crate::{Binary, Engine, Image, Measure, Neighbourhood, Pick, Pixels, Result, require};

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

    /// Takes up to `most` geodesic steps, if the images have only black and one other level. Gives
    /// the volume after each, and the last image.
    pub(crate) fn take_binary_steps(
        &mut self,
        pick: Pick,
        [marker, mask]: [&Image; 2],
        neighbourhood: Neighbourhood,
        most: usize,
    ) -> Result<Option<(Vec<u64>, Rc<Pixels>)>> {
        self.store_now(&[marker, mask])?;
        let level = (self.take(mask, Measure::Extreme(Pick::Greatest))? >> 32) as u16;
        let (format, is_inverted) = (marker.format(), pick == Pick::Least);
        let (marker, mask, output) =
            (self.pixels(marker)?, self.pixels(mask)?, self.allocate(format)?);
        let flood = Flood {
            marker: marker.plane(),
            mask: mask.plane(),
            is_inverted,
            format,
            neighbourhood,
        };
        let scratch = [Bitmap::new(format)?, Bitmap::new(format)?, Bitmap::new(format)?];
        let steps = Steps { flood, level, most, output: output.plane(), scratch };
        // SAFETY: all are of this format, and the output and the bitmaps have just been made.
        let volumes = unsafe { self.processor.take_binary_steps(&steps) };
        Ok((!volumes.is_empty()).then(|| (volumes, Rc::new(output))))
    }
}
