//! What each operator makes of its arguments. Nothing here raises or runs the program's code.

use davit_image::{Binary, Depth, Engine, Format, Image, Neighbourhood, Operand, Pick};
use davit_python_abi::image::{MOST_ARGUMENTS, Measure, Operator};

use super::{Fault, Handle, image_argument};
use crate::numbers::int::Int;
use crate::prelude::{BuiltinClass, List, Tuple, Value};

pub struct Call {
    pub operator: Operator,
    pub arguments: [Option<Value>; MOST_ARGUMENTS],
}

impl Call {
    pub fn run(&self, engine: &mut Engine) -> Result<Image, Fault> {
        use Operator::*;
        use Pick::{Greatest, Least};
        let made = match self.operator {
            Constant => {
                let depth = Depth::of_bits(self.integer_or(3, 8)?)?;
                let format = Format::new(self.integer(0)?, self.integer(1)?, depth)?;
                engine.constant(format, self.integer(2)?)
            }
            Cast => engine.cast(&self.image(0)?, Depth::of_bits(self.integer(1)?)?),
            Add => return self.binary(engine, Binary::Add),
            Sub => return self.binary(engine, Binary::Sub),
            Mul => return self.binary(engine, Binary::Mul),
            AddSat => return self.binary(engine, Binary::AddSat),
            SubSat => return self.binary(engine, Binary::SubSat),
            MulSat => return self.binary(engine, Binary::MulSat),
            Div => return self.binary(engine, Binary::Div),
            AbsDiff => return self.binary(engine, Binary::AbsDiff),
            Inf => return self.binary(engine, Binary::Inf),
            Sup => return self.binary(engine, Binary::Sup),
            BitAnd => return self.binary(engine, Binary::And),
            BitOr => return self.binary(engine, Binary::Or),
            BitXor => return self.binary(engine, Binary::Xor),
            Invert => engine.invert(&self.image(0)?),
            Log2 => engine.log2(&self.image(0)?),
            Threshold => {
                let (image, bounds) = (self.image(0)?, [self.integer(1)?, self.integer(2)?]);
                engine.threshold(&image, bounds, self.integer_or(3, 1)? != 0)
            }
            Select => {
                let (mask, images) = (self.image(0)?, [1, 2].map(|index| self.image(index).ok()));
                engine.select(&mask, self.operand(1, &images[0])?, self.operand(2, &images[1])?)
            }
            Erode => return self.morph(engine, &[Least]),
            Dilate => return self.morph(engine, &[Greatest]),
            Opening => return self.morph(engine, &[Least, Greatest]),
            Closing => return self.morph(engine, &[Greatest, Least]),
            Gradient => return self.difference(engine, &[Greatest], &[Least]),
            InnerGradient => return self.difference(engine, &[], &[Least]),
            OuterGradient => return self.difference(engine, &[Greatest], &[]),
            OpenTophat => return self.difference(engine, &[], &[Least, Greatest]),
            CloseTophat => return self.difference(engine, &[Greatest, Least], &[]),
            ErodeWith | DilateWith => {
                let pick = if self.operator == ErodeWith { Least } else { Greatest };
                let (image, kernel) = (self.image(0)?, Neighbourhood::of_kernel(&self.list(1)?)?);
                engine.morph(pick, &image, kernel, self.integer_or(2, 1)?)
            }
            ReconstructDilate | ReconstructErode => {
                let pick = if self.operator == ReconstructErode { Least } else { Greatest };
                engine.reconstruct(pick, &self.image(0)?, &self.image(1)?, self.connexity()?)
            }
            Convolve => {
                let (image, weights) = (self.image(0)?, self.list(1)?);
                let rest = [self.integer_or(2, 3)?, self.integer_or(3, 1)?, self.integer_or(4, 0)?];
                engine.convolve(&image, &weights, rest)
            }
        };
        Ok(made?)
    }

    fn binary(&self, engine: &mut Engine, binary: Binary) -> Result<Image, Fault> {
        let images = [0, 1].map(|index| self.image(index).ok());
        let (left, right) = (self.operand(0, &images[0])?, self.operand(1, &images[1])?);
        if images[0].is_none() && images[1].is_none() {
            return Err(Fault::Type("a", "an Image if 'b' is not", self.given(0).1));
        }
        Ok(engine.binary(binary, left, right)?)
    }

    /// Erodes and dilates in turn, each by the call's size and connexity.
    fn morph(&self, engine: &mut Engine, picks: &[Pick]) -> Result<Image, Fault> {
        let (image, size, shape) = (self.image(0)?, self.integer_or(1, 1)?, self.connexity()?);
        Ok(picks.iter().try_fold(image, |image, &pick| engine.morph(pick, &image, shape, size))?)
    }

    fn difference(&self, engine: &mut Engine, high: &[Pick], low: &[Pick]) -> Result<Image, Fault> {
        let (high, low) = (self.morph(engine, high)?, self.morph(engine, low)?);
        Ok(engine.binary(Binary::Sub, (&high).into(), (&low).into())?)
    }

    /// A parameter's name and its argument.
    fn given(&self, index: usize) -> (&'static str, Value) {
        (self.operator.parameters()[index], self.arguments[index].into())
    }

    fn image(&self, index: usize) -> Result<Image, Fault> {
        let (name, value) = self.given(index);
        image_argument(name, value)
    }

    fn operand<'a>(&self, index: usize, image: &'a Option<Image>) -> Result<Operand<'a>, Fault> {
        let (name, value) = self.given(index);
        let operand = image.as_ref().map(Operand::Image).or(integer(value).map(Operand::Constant));
        operand.ok_or(Fault::Type(name, "an Image or an int", value))
    }

    fn integer(&self, index: usize) -> Result<i64, Fault> {
        let (name, value) = self.given(index);
        integer_argument(name, value)
    }

    fn integer_or(&self, index: usize, default: i64) -> Result<i64, Fault> {
        self.arguments[index].map_or(Ok(default), |_| self.integer(index))
    }

    fn connexity(&self) -> Result<Neighbourhood, Fault> {
        Ok(Neighbourhood::of_connexity(self.integer_or(2, 8)?)?)
    }

    fn list(&self, index: usize) -> Result<Vec<i64>, Fault> {
        let (name, value) = self.given(index);
        let items = value.cast().map(List::as_slice).or_else(|| value.cast().map(Tuple::as_slice));
        let items = items.ok_or(Fault::Type(name, "a list of ints", value))?;
        items.iter().map(|&it| integer(it).ok_or(Fault::Type(name, "all ints", it))).collect()
    }
}

/// An `int` beyond 64 bits becomes the nearest within them, which every limit treats alike.
fn integer(value: Value) -> Option<i64> {
    value.as_small_int().or_else(|| {
        let int = value.is_instance(BuiltinClass::Int).then(|| Int::index(value).ok())??;
        Some(int.saturate() as i64)
    })
}

pub fn integer_argument(name: &'static str, value: Value) -> Result<i64, Fault> {
    integer(value).ok_or(Fault::Type(name, "an int", value))
}

pub fn engine_measure(measure: Measure) -> davit_image::Measure {
    match measure {
        Measure::Volume => davit_image::Measure::Volume,
        Measure::Minimum => davit_image::Measure::Extreme(Pick::Least),
        Measure::Maximum => davit_image::Measure::Extreme(Pick::Greatest),
    }
}

pub fn apply(call: &Call) -> Result<Handle, Fault> {
    super::with_engine(|engine| call.run(engine)).map(Handle::new)
}

pub fn measure(image: Value, measure: Measure) -> Result<u64, Fault> {
    let image = image_argument("img", image)?;
    super::with_engine(|engine| engine.measure(&image, engine_measure(measure)))
}

pub fn equal(first: Value, second: Value) -> Result<bool, Fault> {
    let (first, second) = (image_argument("a", first)?, image_argument("b", second)?);
    super::with_engine(|engine| engine.equal(&first, &second))
}

/// Gives nothing for a place outside the image.
pub fn pixel(image: Value, x: Value, y: Value) -> Result<Option<u16>, Fault> {
    let image = image_argument("img", image)?;
    let (x, y) = (integer_argument("x", x)? as usize, integer_argument("y", y)? as usize);
    if x >= image.format().width() || y >= image.format().height() {
        return Ok(None);
    }
    Ok(Some(super::with_engine(|engine| engine.pixels(&image))?.get(x, y)))
}
