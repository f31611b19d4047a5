//! Gives a program's inputs their values: from words, from files, or from a C caller's arrays.

use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use davit_diderot_abi::{Format, Input, Scalar};
use davit_nrrd::Reader;

use crate::images::Image;
use crate::layout::{self, items};
use crate::world::World;
use crate::{Result, values};

/// Whether a command line gives it as the name of a file.
pub fn takes_file(input: &Input) -> bool {
    input.dimension > 0 || input.variable.format.is_dynamic()
}

impl World {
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
        self.globals.set(&input.variable, &packed);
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
        self.globals.set(&input.variable, &read_sequence(file, format)?);
        Ok(())
    }

    pub fn set_image(&mut self, input: &Input, image: Image) -> Result<()> {
        self.globals.set_image(input, self.images.add(image)?);
        Ok(())
    }

    /// Loads the default files of the inputs that were not `given`, and checks that none is lacking.
    pub fn complete_inputs(&mut self, given: &[bool]) -> Result<()> {
        let program = self.program;
        for (input, _) in items(&program.inputs).iter().zip(given).filter(|(_, given)| !**given) {
            let Some(default) = layout::default(input) else {
                let (name, ty) =
                    (layout::name(&input.variable), layout::type_name(&input.variable));
                return Err(format!("the input `{name}` ({ty}) has no default, and was not given"));
            };
            if input.is_file != 0 {
                self.set_from_file(input, default)?;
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

/// The components of all the elements, converted to the format's scalar.
pub fn read_sequence(file: &Path, format: &Format) -> Result<Vec<u8>> {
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
        let mut packed = Vec::with_capacity(numbers.len() * scalar.bytes());
        for number in numbers {
            values::append_number(scalar, number, &mut packed);
            let stored = values::read_number(scalar, &packed[packed.len() - scalar.bytes()..]);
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
