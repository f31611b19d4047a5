//! The operators. Each refuses bad arguments at once, and leaves the pixels for later.

use std::rc::Rc;
use std::sync::Arc;

use crate::convolution::Convolution;
use crate::graph::{Content, Graph, MOST_WEIGHT, Op, Operands, Point};
use crate::{Binary, Depth, Engine, Format, Image, Measure, Neighbourhood, Pick, Result, require};

/// A longer run of steps is split, so that a pass can end in between.
const MOST_STEPS: usize = 32;

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Image(&'a Image),
    Constant(i64),
}

impl<'a> From<&'a Image> for Operand<'a> {
    fn from(image: &'a Image) -> Self {
        Operand::Image(image)
    }
}

impl Engine {
    /// Runs operators only to see whether they accept their arguments.
    pub fn check<T>(&mut self, operators: impl FnOnce(&mut Engine) -> T) -> T {
        self.is_checking = true;
        let result = operators(self);
        self.is_checking = false;
        result
    }

    /// Takes rows with no padding, in which 16-bit pixels are little-endian.
    pub fn from_bytes(&mut self, data: &[u8], format: Format) -> Result<Image> {
        self.copy_rows(data, format, |_| {})
    }

    /// `adjust` is given each row once it is in place.
    pub(crate) fn copy_rows(
        &mut self,
        data: &[u8],
        format: Format,
        adjust: impl Fn(&mut [u8]),
    ) -> Result<Image> {
        let (given, needed) = (data.len(), format.bytes());
        require!(given == needed, "an image of {format} takes {needed} bytes, not {given}");
        let mut pixels = self.allocate(format)?;
        for (y, row) in data.chunks_exact(format.row_bytes()).enumerate() {
            pixels.row_mut(y).copy_from_slice(row);
            adjust(pixels.row_mut(y));
        }
        Ok(self.image(format, Content::Stored(Rc::new(pixels)), 0))
    }

    pub fn constant(&mut self, format: Format, value: i64) -> Result<Image> {
        let white = format.depth.white();
        require!((0..=white.into()).contains(&value), "a constant must be from 0 to {white}");
        Ok(self.recipe(format, Op::Constant(value as u16), Operands::new()))
    }

    pub fn cast(&mut self, image: &Image, depth: Depth) -> Result<Image> {
        if image.format().depth == depth {
            return Ok(image.clone());
        }
        self.apply(image.format().with_depth(depth), Op::Point(Point::Cast), &[image])
    }

    pub fn binary(&mut self, binary: Binary, left: Operand, right: Operand) -> Result<Image> {
        let format = match (left, right) {
            (Operand::Image(image), _) | (_, Operand::Image(image)) => image.format(),
            _ => return Err(crate::Error::invalid("one operand must be an image")),
        };
        let operands = [&self.operand(format, left)?, &self.operand(format, right)?];
        match (binary, right) {
            (Binary::Div, Operand::Constant(divisor)) if divisor.count_ones() == 1 => {
                self.apply(format, Op::Point(Point::ShiftRight(divisor.ilog2())), &operands[..1])
            }
            _ => self.apply(format, Op::Point(Point::Binary(binary)), &operands),
        }
    }

    pub fn invert(&mut self, image: &Image) -> Result<Image> {
        let white = Operand::Constant(image.format().depth.white().into());
        self.binary(Binary::Xor, image.into(), white)
    }

    pub fn log2(&mut self, image: &Image) -> Result<Image> {
        self.apply(image.format(), Op::Point(Point::Log2), &[image])
    }

    pub fn threshold(
        &mut self,
        image: &Image,
        [low, high]: [i64; 2],
        binarize: bool,
    ) -> Result<Image> {
        let format = image.format();
        let (low, high) = (low.max(0), high.min(format.depth.white().into()));
        if low > high {
            return self.constant(format, 0);
        }
        let threshold = Point::Threshold { low: low as u16, high: high as u16, binarize };
        self.apply(format, Op::Point(threshold), &[image])
    }

    pub fn select(&mut self, mask: &Image, then: Operand, otherwise: Operand) -> Result<Image> {
        let format = mask.format();
        let operands = [mask, &self.operand(format, then)?, &self.operand(format, otherwise)?];
        self.apply(format, Op::Point(Point::Select), &operands)
    }

    /// Erodes or dilates `size` times.
    pub fn morph(
        &mut self,
        pick: Pick,
        image: &Image,
        neighbourhood: Neighbourhood,
        size: i64,
    ) -> Result<Image> {
        require!(size >= 0, "the size must not be negative");
        let (format, mut size) = (image.format(), size as usize);
        let reach = match neighbourhood {
            _ if size == 0 || self.is_checking => return Ok(image.clone()),
            Neighbourhood::SQUARE => Some([size, size]),
            Neighbourhood::ACROSS => Some([size, 0]),
            Neighbourhood::DOWN => Some([0, size]),
            _ => None,
        };
        if let Some(reach) = reach {
            let reach = reach.map(|it| it.min(u16::MAX.into()));
            return self.apply(format, Op::Rectangle(pick, reach), &[image]);
        }
        // By then each pixel has met all that it can reach, and with the centre it keeps them.
        if neighbourhood.is_connexity() {
            size = size.min(format.width() + format.height());
        } else if neighbourhood.has(0, 0, 0) {
            size = size.min(format.width() * format.height());
        }
        let mut image = image.clone();
        for done in (0..size).step_by(MOST_STEPS) {
            let steps = Op::Steps(pick, neighbourhood, MOST_STEPS.min(size - done));
            image = self.apply(format, steps, &[&image])?;
        }
        Ok(image)
    }

    pub fn convolve(
        &mut self,
        image: &Image,
        weights: &[i64],
        [columns, divisor, offset]: [i64; 3],
    ) -> Result<Image> {
        let format = image.format();
        let convolution = Convolution::new(format.depth, weights, columns, divisor, offset)?;
        self.apply(format, Op::Convolve(Arc::new(convolution)), &[image])
    }

    pub fn equal(&mut self, first: &Image, second: &Image) -> Result<bool> {
        if first == second || first.format() != second.format() {
            return Ok(first == second);
        }
        if let Some((first, second)) = first.stored().zip(second.stored()) {
            self.forecast.end_demand();
            return Ok(first.rows().eq(second.rows()));
        }
        if self.is_changed_by_step(first, second)? {
            return Ok(false);
        }
        let xor = Op::Point(Point::Binary(Binary::Xor));
        let difference = self.recipe(first.format(), xor, [first.clone(), second.clone()]);
        self.discard(&difference);
        Ok(self.take(&difference, Measure::Volume)? == 0)
    }

    pub(crate) fn operand(&mut self, format: Format, operand: Operand) -> Result<Image> {
        match operand {
            Operand::Constant(value) => self.constant(format, value),
            Operand::Image(image) => {
                let other = image.format();
                require!(other == format, "the images differ: {format} and {other}");
                Ok(image.clone())
            }
        }
    }

    fn apply(&mut self, format: Format, op: Op, operands: &[&Image]) -> Result<Image> {
        let image = self.recipe(format, op, operands.iter().map(|&it| it.clone()));
        if !self.is_checking && (!self.defers || is_too_heavy(&image)) {
            self.store_now(&[&image])?;
        }
        Ok(image)
    }

    pub(crate) fn recipe(
        &mut self,
        format: Format,
        op: Op,
        operands: impl IntoIterator<Item = Image>,
    ) -> Image {
        let origin = self.forecast.origin_of(&op);
        self.image(format, Content::Recipe(op, operands.into_iter().collect()), origin)
    }

    pub(crate) fn image(&mut self, format: Format, content: Content, origin: u32) -> Image {
        self.images_made += 1;
        Image::new(format, content, self.images_made, origin)
    }
}

/// An image's own figure counts shared operands twice, so it is corrected before it is believed.
fn is_too_heavy(image: &Image) -> bool {
    if image.0.weight.get() > MOST_WEIGHT {
        let mut graph = Graph::default();
        graph.add(image);
        image.0.weight.set(graph.weight());
    }
    image.0.weight.get() > MOST_WEIGHT
}
