//! Gives a program's inputs their values: from words, from files, or from a C caller's arrays.

use std::ffi::{CString, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;

use davit_diderot_abi::{Format, Input, Scalar, Sequence};
use davit_nrrd::Reader;

use crate::images::Image;
use crate::sequences::{self, Buffer};
use crate::worker::Worker;
use crate::world::World;
use crate::{Result, items, path, text, values};

/// Whether a command line gives it as the name of a file.
pub fn takes_file(input: &Input) -> bool {
    input.dimension > 0 || input.variable.format.is_dynamic()
}

impl World {
    fn place(&self, input: &Input) -> *mut u8 {
        self.globals().wrapping_add(input.variable.offset)
    }

    /// Takes a file's name, or a word for each component.
    pub fn set_from_words(&mut self, input: &Input, words: &[&OsStr]) -> Result<()> {
        let format = &input.variable.format;
        if takes_file(input) {
            return self.set_from_file(input, Path::new(words[0]));
        }
        let mut packed = Vec::new();
        for word in words {
            let spelling = word.to_string_lossy().to_ascii_lowercase();
            let (bytes, wanted) = match format.scalar {
                Scalar::Bool => (parse_bool(&spelling).map(|it| vec![it.into()]), "true or false"),
                Scalar::Int => (
                    spelling.parse().ok().map(|it: i32| it.to_le_bytes().into()),
                    "a 32-bit integer",
                ),
                Scalar::Long => (
                    spelling.parse().ok().map(|it: i64| it.to_le_bytes().into()),
                    "a 64-bit integer",
                ),
                Scalar::Float => {
                    (spelling.parse().ok().map(|it: f32| it.to_le_bytes().into()), "a number")
                }
                Scalar::Double => {
                    (spelling.parse().ok().map(|it: f64| it.to_le_bytes().into()), "a number")
                }
                Scalar::Address => (Some(self.keep_string(word).to_le_bytes().into()), "text"),
            };
            packed.extend(bytes.ok_or_else(|| format!("`{}` is not {wanted}", word.display()))?);
        }
        self.set_from_packed(input, &packed);
        Ok(())
    }

    fn keep_string(&mut self, word: &OsStr) -> usize {
        self.strings.push(CString::new(word.as_bytes()).expect("it came from a C string"));
        self.strings[self.strings.len() - 1].as_ptr() as usize
    }

    pub fn set_from_file(&mut self, input: &Input, file: &Path) -> Result<()> {
        let format = &input.variable.format;
        if input.dimension > 0 {
            return self.set_image(input, Image::load(file, input.dimension, format)?);
        }
        self.set_from_packed(input, &read_sequence(file, format)?);
        Ok(())
    }

    pub fn set_image(&mut self, input: &Input, image: Image) -> Result<()> {
        let image = self.images.add(image)?;
        // SAFETY: the input is an image.
        unsafe { self.place(input).cast::<*const Image>().write(image) };
        Ok(())
    }

    /// Takes all the components of the value, or of a dynamic sequence's elements.
    pub fn set_from_packed(&mut self, input: &Input, packed: &[u8]) {
        let (format, place) = (&input.variable.format, self.place(input));
        // SAFETY: the globals have a value of this format there.
        unsafe {
            if !format.is_dynamic() {
                return values::unpack(format, packed, place);
            }
            let (sequence, buffer) = new_sequence(format, packed);
            place.cast::<Sequence>().write(sequence);
            sequences::keep(self.globals(), &[input.variable.offset], &mut vec![buffer]);
        }
    }

    /// Loads the default files of the inputs that were not `given`, and checks that none is lacking.
    pub fn complete_inputs(&mut self, given: &[bool]) -> Result<()> {
        let program = self.program;
        for (input, _) in items(&program.inputs).iter().zip(given).filter(|(_, given)| !**given) {
            if input.default.is_null() {
                // SAFETY: these are the program's strings.
                let (name, ty) =
                    unsafe { (text(input.variable.name), text(input.variable.type_name)) };
                return Err(format!("the input `{name}` ({ty}) has no default, and was not given"));
            } else if input.is_file != 0 {
                // SAFETY: as above.
                self.set_from_file(input, unsafe { path(input.default) })?;
            }
        }
        Ok(())
    }
}

fn parse_bool(word: &str) -> Option<bool> {
    match word {
        "true" | "t" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

fn new_sequence(format: &Format, packed: &[u8]) -> (Sequence, Buffer) {
    let length = packed.len() / (format.components() * format.scalar.bytes());
    let buffer = Buffer::new(length * format.bytes(), length * format.bytes());
    // SAFETY: the buffer has room for so many elements.
    unsafe { values::unpack(format, packed, buffer.elements()) };
    (Sequence { elements: buffer.elements(), length }, buffer)
}

/// The components of all the elements, converted to the format's scalar.
fn read_sequence(file: &Path, format: &Format) -> Result<Vec<u8>> {
    let read = || {
        let reader = Reader::open(file)?;
        reader.header.sequence_length(format.components())?;
        let (header, bytes) = reader.read()?;
        let (scalar, name) = (format.scalar, header.sample.name());
        if (scalar, header.sample) == (Scalar::Long, davit_nrrd::Sample::I64) {
            return Ok(bytes);
        }
        let mut numbers = vec![0.0; header.count()];
        header.sample.decode(&bytes, &mut numbers, |number| number);
        let mut packed = vec![0; numbers.len() * scalar.bytes()];
        for (place, number) in packed.chunks_mut(scalar.bytes()).zip(numbers) {
            // SAFETY: the chunk is as long as the scalar.
            let stored = unsafe {
                values::write_number(scalar, place.as_mut_ptr(), number);
                values::read_number(scalar, place.as_ptr())
            };
            let is_inexact = stored != number || number.abs() >= 2f64.powi(53);
            if matches!(scalar, Scalar::Int | Scalar::Long) && is_inexact {
                return Err(format!(
                    "its `type` is {name}, and it holds {number}, which is no `int`"
                ));
            }
        }
        Ok(packed)
    };
    read().map_err(|fault: String| format!("cannot load `{}`: {fault}", file.display()))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_diderot_load_sequence(
    worker: *mut Worker,
    place: *const c_char,
    file: *const c_char,
    format: *const Format,
) -> Sequence {
    let (worker, format) = unsafe { (&mut *worker, &*format) };
    let Some(packed) = (unsafe { worker.check(place, read_sequence(path(file), format)) }) else {
        return Sequence { elements: ptr::null_mut(), length: 0 };
    };
    let (sequence, buffer) = new_sequence(format, &packed);
    worker.buffers.push(buffer);
    sequence
}
