//! The header's fields, and what they say of the axes.

use std::io::{BufRead, Read};
use std::str::FromStr;

use crate::{Result, Sample};

pub const MAX_HEADER_BYTES: usize = 4 << 20;
const MAX_AXES: usize = 16;

/// The kinds of axis that hold the components of a tensor. The first for a shape is written.
const TENSOR_KINDS: &[(&str, &[usize])] = &[
    ("2-vector", &[2]),
    ("3-vector", &[3]),
    ("4-vector", &[4]),
    ("2D-matrix", &[2, 2]),
    ("3D-matrix", &[3, 3]),
];

#[derive(Debug)]
pub struct Header {
    pub sample: Sample,
    pub sizes: Vec<usize>,
    /// Each name is in lower case and has no spaces.
    fields: Vec<(String, String)>,
    /// The lines after `data file: LIST`.
    pub(crate) listed: Vec<String>,
}

impl Header {
    /// Reads up to the first sample.
    pub fn read(input: &mut impl BufRead) -> Result<Header> {
        let mut input = input.take(MAX_HEADER_BYTES as u64);
        let mut next_line = || {
            let mut line = Vec::new();
            input.read_until(b'\n', &mut line).map_err(|error| error.to_string())?;
            if input.limit() == 0 {
                return Err("it is not a NRRD file, or its header is over 4 MiB".to_owned());
            }
            Ok(String::from_utf8_lossy(&line).trim().to_owned())
        };
        if !next_line()?.trim_start_matches('\u{feff}').starts_with("NRRD00") {
            return Err("it is not a NRRD file, which starts with a line like `NRRD0004`".into());
        }
        let mut header =
            Header { sample: Sample::U8, sizes: vec![], fields: vec![], listed: vec![] };
        let mut is_listing = false;
        while let line = next_line()?
            && !line.is_empty()
        {
            match line.split_once(':') {
                _ if is_listing => header.listed.push(line),
                _ if line.starts_with('#') => {}
                Some((_, value)) if value.starts_with('=') => {}
                Some((name, value)) => {
                    is_listing = key(name) == "datafile" && value.trim().starts_with("LIST");
                    header.fields.push((key(name), value.trim().to_owned()));
                }
                None => {
                    let start = String::from_iter(line.chars().take(40));
                    return Err(format!("the header's line {start:?} is not `field: value`"));
                }
            }
        }
        header.read_layout()?;
        Ok(header)
    }

    fn read_layout(&mut self) -> Result<()> {
        let name = self.required("type")?;
        self.sample = Sample::named(&name.to_ascii_lowercase())
            .ok_or_else(|| format!("`type` is `{name}`, which is not a type of number"))?;
        let axes: usize = number("dimension", self.required("dimension")?)?;
        if !(1..=MAX_AXES).contains(&axes) {
            return Err(format!("`dimension` is {axes}, but must be from 1 to {MAX_AXES}"));
        }
        self.sizes = vec![1; axes];
        self.required("sizes")?;
        self.sizes = self.per_axis("sizes")?.unwrap_or_default();
        let bytes = self.sizes.iter().try_fold(8, |bytes: usize, &size| bytes.checked_mul(size));
        match bytes {
            Some(0) => Err("`sizes` has an empty axis".to_owned()),
            None => Err("`sizes` claims more samples than a file can hold".to_owned()),
            Some(_) => self.per_axis::<String>("kinds").map(drop),
        }
    }

    pub(crate) fn field(&self, name: &str) -> Option<&str> {
        let name = key(name);
        self.fields.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn required(&self, name: &str) -> Result<&str> {
        self.field(name).ok_or_else(|| format!("the field `{name}` is missing"))
    }

    /// A field with a word for each axis.
    pub(crate) fn per_axis<T: FromStr>(&self, name: &str) -> Result<Option<Vec<T>>> {
        let Some(value) = self.field(name) else { return Ok(None) };
        let words = value.split_whitespace().map(|word| number(name, word));
        self.one_per_axis(name, words.collect::<Result<_>>()?).map(Some)
    }

    pub(crate) fn one_per_axis<T>(&self, name: &str, entries: Vec<T>) -> Result<Vec<T>> {
        let (count, axes) = (entries.len(), self.sizes.len());
        match count == axes {
            true => Ok(entries),
            false => Err(format!("`{name}` has {count} entries, but `dimension` is {axes}")),
        }
    }

    pub fn count(&self) -> usize {
        self.sizes.iter().product()
    }

    /// Whether an axis runs through space, and not through components, if the header says.
    fn is_spatial(&self, axis: usize) -> Option<bool> {
        match self.kind(axis).map(str::to_ascii_lowercase).as_deref() {
            Some("space" | "domain" | "time") => Some(true),
            None | Some("???" | "none") => {
                let directions = self.vectors("space directions").ok()??;
                Some(directions.get(axis)?.is_some())
            }
            Some(_) => Some(false),
        }
    }

    fn kind(&self, axis: usize) -> Option<&str> {
        self.field("kinds")?.split_whitespace().nth(axis)
    }

    /// The dimension of the image that the file holds, and the shape of its samples.
    pub fn image_type(&self) -> (usize, Vec<usize>) {
        let (axes, first) = (self.sizes.len(), self.sizes[0]);
        if self.is_spatial(0) != Some(false) || axes == 1 {
            return (axes, Vec::new());
        }
        let kind = self.kind(0).unwrap_or_default();
        let shape = match TENSOR_KINDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(kind)) {
            Some((_, shape)) if shape.iter().product::<usize>() == first => shape.to_vec(),
            _ => Vec::from_iter((first > 1).then_some(first)),
        };
        (axes - 1, shape)
    }

    /// Checks that the file can be an image of this type. Its last axes are then the spatial ones.
    pub fn check_image(&self, dimension: usize, shape: &[usize]) -> Result<()> {
        let components: usize = shape.iter().product();
        let has_components = self.sizes[0] == components && self.is_spatial(0) != Some(true);
        let fits = match self.sizes.len().checked_sub(dimension) {
            Some(0) => components == 1 && self.image_type().0 == dimension,
            Some(1) => has_components,
            _ => false,
        };
        if !fits {
            let (found, sizes) = (self.image_type(), words(&self.sizes));
            return Err(format!(
                "its `dimension`, `sizes` ({sizes}) and `kinds` ({}) make it an {}, not an {}",
                self.field("kinds").unwrap_or("not given"),
                image_name(found.0, &found.1),
                image_name(dimension, shape),
            ));
        }
        match (1..self.sizes.len()).find(|&axis| self.is_spatial(axis) == Some(false)) {
            Some(axis) => Err(format!("`kinds` puts components on axis {axis}, not on axis 0")),
            None => Ok(()),
        }
    }

    /// The length of the sequence that the file holds, if its elements have so many components.
    pub fn sequence_length(&self, components: usize) -> Result<usize> {
        let length = self.sizes[self.sizes.len() - 1];
        match self.count() / length {
            found if found == components => Ok(length),
            // Tools drop the last axis when it has one entry.
            1 if length == components => Ok(1),
            found => Err(format!(
                "its `sizes` ({}) give each element {found} components, not {components}",
                words(&self.sizes)
            )),
        }
    }
}

/// The kind of an axis that holds the components of a tensor.
pub fn kind_of_shape(shape: &[usize]) -> &'static str {
    TENSOR_KINDS.iter().find(|(_, known)| *known == shape).map_or("list", |(name, _)| name)
}

/// What comes before raw little-endian samples, given the size and the kind of each axis.
pub fn attached_header(sample: Sample, axes: &[(usize, &str)]) -> String {
    let (sizes, kinds): (Vec<usize>, Vec<&str>) = axes.iter().copied().unzip();
    format!(
        "NRRD0004\ntype: {}\ndimension: {}\nsizes: {}\nkinds: {}\nendian: little\nencoding: raw\n\n",
        sample.name(),
        axes.len(),
        words(&sizes),
        kinds.join(" "),
    )
}

pub(crate) fn number<T: FromStr>(field: &str, word: &str) -> Result<T> {
    word.trim().parse().map_err(|_| format!("`{field}` cannot hold `{word}`"))
}

fn key(name: &str) -> String {
    name.to_ascii_lowercase().replace(' ', "")
}

fn words(numbers: &[usize]) -> String {
    Vec::from_iter(numbers.iter().map(usize::to_string)).join(" ")
}

fn image_name(dimension: usize, shape: &[usize]) -> String {
    format!("image({dimension})[{}]", words(shape).replace(' ', ","))
}
