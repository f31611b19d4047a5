//! The module's functions and its class.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::rc::Rc;

use davit_image::{Depth, Error, Format, Pixels, files};
use davit_python_abi::for_each_image_operator;
use davit_python_abi::image::{Measure, Operator, PIXEL_FIELDS};

use super::operators::{self, Call, integer_argument};
use super::{Fault, Handle, image_argument, with_engine};
use crate::exceptions::raise_os_error;
use crate::io;
use crate::prelude::*;
use crate::text::{Bytes, bytes_argument};

macro_rules! operator_natives {
    ($($variant:ident $name:ident $parameters:tt)*) => {
        natives! { "_image": $(
            fn $name(arguments) {
                const OPERATOR: Operator = Operator::$variant;
                const OPTIONAL: usize = OPERATOR.parameters().len() - OPERATOR.required();
                let (required, optional) =
                    arguments.bind::<{ OPERATOR.required() }, OPTIONAL>(OPERATOR.parameters())?;
                apply(OPERATOR, &required, &optional)
            }
        )* }
    };
}

for_each_image_operator!(operator_natives);

natives! { "_image":
    fn from_bytes(arguments) {
        let ([data, width, height], [depth]) = arguments.bind(&["data", "width", "height", "depth"])?;
        from_bytes(bytes_argument(data)?, width, height, depth).map_err(Fault::raise)
    }

    fn to_bytes(arguments) {
        let ([image], []) = arguments.bind(&["img"])?;
        let pixels = pixels(image)?;
        Bytes::try_fill(pixels.format().bytes(), |out| {
            let places = out.chunks_exact_mut(pixels.format().row_bytes());
            places.zip(pixels.rows()).for_each(|(place, row)| place.copy_from_slice(row));
        })
    }

    fn read(arguments) {
        let ([name], []) = arguments.bind(&["path"])?;
        read(io::path::of(name)?)
    }

    fn write(arguments) {
        let ([image, name], []) = arguments.bind(&["img", "path"])?;
        write(image, io::path::of(name)?)
    }

    fn volume(arguments) { measure(arguments, Measure::Volume) }
    fn minimum(arguments) { Ok(measure(arguments, Measure::Minimum)? >> PIXEL_FIELDS[0]) }
    fn maximum(arguments) { Ok(measure(arguments, Measure::Maximum)? >> PIXEL_FIELDS[0]) }
    fn min_coord(arguments) { measure(arguments, Measure::Minimum).map(located) }
    fn max_coord(arguments) { measure(arguments, Measure::Maximum).map(located) }

    fn equal(arguments) {
        let ([first, second], []) = arguments.bind(&["a", "b"])?;
        operators::equal(first, second).map_err(Fault::raise)
    }
}

natives! { "davit.image.Image":
    fn width(this: Handle, _) { Ok(this.image().format().width()) }
    fn height(this: Handle, _) { Ok(this.image().format().height()) }
    fn depth(this: Handle, _) { Ok(this.image().format().depth.bits()) }
    fn __copy__(this: Handle, arguments) { arguments.none().map(|()| this) }
    fn __deepcopy__(this: Handle, arguments) { arguments.one().map(|_| this) }
}

library_classes! {
    "davit.image.Image": Image => Slots {
        repr: Some(|this| Ok(Str::new(&format!("<Image {}>", this.to::<Handle>().image().format())))),
        get_item: Some(get_pixel),
        ..Slots::NONE
    };
}

fn from_bytes(
    data: &[u8],
    width: Value,
    height: Value,
    depth: Option<Value>,
) -> Result<Handle, Fault> {
    let depth = Depth::of_bits(depth.map_or(Ok(8), |bits| integer_argument("depth", bits))?)?;
    let (width, height) = (integer_argument("width", width)?, integer_argument("height", height)?);
    let format = Format::new(width, height, depth)?;
    with_engine(|engine| engine.from_bytes(data, format)).map(Handle::new)
}

fn apply(operator: Operator, required: &[Value], optional: &[Option<Value>]) -> Outcome<Handle> {
    let mut given = required.iter().copied().map(Some).chain(optional.iter().copied());
    operators::apply(&Call { operator, arguments: std::array::from_fn(|_| given.next()?) })
        .map_err(Fault::raise)
}

fn measure(arguments: Arguments<'_>, measure: Measure) -> Outcome<u64> {
    let ([image], []) = arguments.bind(&["img"])?;
    operators::measure(image, measure).map_err(Fault::raise)
}

fn located(answer: u64) -> Tuple {
    Tuple::new(&PIXEL_FIELDS.map(|shift| Value::from(answer >> shift & 0xffff)))
}

fn get_pixel(this: Value, place: Value) -> Outcome {
    let Some(&[x, y]) = place.cast().map(Tuple::as_slice) else {
        return raise!(TypeError, "an image takes two indices, as in img[x, y]");
    };
    match operators::pixel(this, x, y).map_err(Fault::raise)? {
        Some(pixel) => Ok(u32::from(pixel).into()),
        None => raise!(IndexError, "pixel outside the image"),
    }
}

fn pixels(image: Value) -> Outcome<Rc<Pixels>> {
    let image = image_argument("img", image).map_err(Fault::raise)?;
    with_engine(|engine| engine.pixels(&image)).map_err(Fault::raise)
}

fn path_of(name: Value) -> Outcome<PathBuf> {
    Ok(OsStr::from_bytes(io::path::encode(name)?.as_bytes()).into())
}

fn with_file<T>(name: Value, call: impl FnMut() -> std::io::Result<T>) -> Outcome<T> {
    io::flush_all();
    io::with_descriptor(call).map_err(|error| raise_os_error(&error, Some(name)))
}

fn read(name: Value) -> Outcome<Handle> {
    let path = path_of(name)?;
    let file = with_file(name, || std::fs::read(&path))?;
    match with_engine(|engine| engine.decode(&file)) {
        Err(Fault::Engine(Error::Invalid(why))) => {
            raise!(ValueError, "cannot read {}: {why}", protocol::repr(name)?)
        }
        image => image.map(Handle::new).map_err(Fault::raise),
    }
}

fn write(image: Value, name: Value) -> Outcome<()> {
    let path = path_of(name)?;
    let encode = match path.as_os_str().as_bytes().to_ascii_lowercase().last_chunk() {
        Some(b".pgm") => files::encode_pgm,
        Some(b".png") => files::encode_png,
        _ => return raise!(ValueError, "{} ends in neither .pgm nor .png", protocol::repr(name)?),
    };
    let file = encode(&*pixels(image)?);
    with_file(name, || std::fs::write(&path, &file))
}
