//! Gathers the output variables of strands, and writes them as NRRD or PNG files.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use davit_diderot_abi::{Format, Scalar, Variable};
use davit_nrrd::Sample;

use crate::layout::{self, Strand, items};
use crate::staging::Staging;
use crate::{Program, Result, values};

/// The outputs of all strands, in their order.
pub struct Table {
    pub pieces: Vec<Piece>,
    /// The extents of a grid, slowest first.
    pub grid: Option<Vec<usize>>,
}

/// The outputs of some strands: a column for each variable.
pub struct Piece {
    strands: usize,
    pub columns: Vec<Column>,
}

#[derive(Default)]
pub struct Column {
    pub packed: Vec<u8>,
    /// Of each strand's dynamic sequence.
    pub lengths: Vec<usize>,
}

impl Piece {
    pub fn new<'a>(
        program: &'a Program,
        strands: impl Iterator<Item = &'a Strand> + Clone,
    ) -> Piece {
        let count = strands.clone().count();
        let gather = |variable @ Variable { format, .. }: &'a Variable| {
            let mut column = Column::default();
            column.packed.reserve(count * format.components() * format.scalar.bytes());
            let values = || layout::column(variable, strands.clone());
            values::pack(format, values(), &mut column.packed);
            if format.is_dynamic() {
                let bytes = format.bytes();
                column.lengths.extend(values().map(|elements| elements.len() / bytes));
            }
            column
        };
        Piece { strands: count, columns: items(&program.outputs).iter().map(gather).collect() }
    }
}

impl Table {
    pub fn strands(&self) -> usize {
        self.pieces.iter().map(|piece| piece.strands).sum()
    }

    /// Writes the output with this number, in the format that the suffix of `path` names.
    pub fn write(
        &self,
        number: usize,
        format: &Format,
        path: &Path,
        staging: &mut Staging,
    ) -> Result<()> {
        let columns = || self.pieces.iter().map(|piece| &piece.columns[number]);
        let packed = || columns().map(|column| &column.packed[..]);
        let strand_axes = match &self.grid {
            Some(extents) => extents.iter().rev().map(|&extent| (extent, "space")).collect(),
            None => vec![(self.strands(), "list")],
        };
        let kind =
            if format.sequences > 0 { "list" } else { davit_nrrd::kind_of_shape(format.shape()) };
        let components = Vec::from_iter((format.rank > 0).then_some((format.components(), kind)));
        let sample = sample(format.scalar);
        if is_png(path) {
            return write_png(
                staging,
                path,
                format,
                [strand_axes[0].0, strand_axes[1].0],
                packed(),
            );
        } else if !format.is_dynamic() {
            return write_nrrd(
                staging,
                path,
                sample,
                &[components, strand_axes].concat(),
                packed(),
            );
        }

        let (mut spans, mut total) = (Vec::new(), 0);
        for &length in columns().flat_map(|column| &column.lengths) {
            spans.extend([total as i32, length as i32].map(i32::to_le_bytes).as_flattened());
            total += length;
        }
        if i32::try_from(total).is_err() {
            return Err(format!("cannot write `{}`: it has over 2^31 elements", path.display()));
        }
        let axes = [vec![(2, "2-vector")], strand_axes].concat();
        write_nrrd(staging, &tagged(path, "len"), Sample::I32, &axes, [&spans[..]].into_iter())?;
        let path = tagged(path, "data");
        if total == 0 {
            eprintln!(
                "warning: `{}` is not written, since every sequence is empty",
                path.display()
            );
            return Ok(());
        }
        write_nrrd(staging, &path, sample, &[components, vec![(total, "list")]].concat(), packed())
    }
}

pub fn sample(scalar: Scalar) -> Sample {
    match scalar {
        Scalar::Bool => Sample::U8,
        Scalar::Int => Sample::I32,
        Scalar::Long | Scalar::Address => Sample::I64,
        Scalar::Float => Sample::F32,
        Scalar::Double => Sample::F64,
    }
}

/// `out.nrrd` becomes `out-TAG.nrrd`.
pub fn tagged(path: &Path, tag: &str) -> PathBuf {
    let (stem, suffix) = (path.file_stem().unwrap_or_default(), path.extension());
    let parts = [stem, "-".as_ref(), tag.as_ref(), ".".as_ref(), suffix.unwrap_or("nrrd".as_ref())];
    path.with_file_name(parts.join(OsStr::new("")))
}

fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("png"))
}

/// Finds what would stop an output from being written, before a long run and not after it.
pub fn check(output: &Variable, grid_axes: usize, path: &Path) -> Result<()> {
    let (name, ty) = (layout::name(output), layout::type_name(output));
    let is_pixel =
        !output.format.is_dynamic() && output.format.rank <= 1 && output.format.components() <= 4;
    let fault = match path.parent().filter(|folder| !Path::new(".").join(folder).is_dir()) {
        Some(folder) => format!("there is no folder `{}`", folder.display()),
        None if !is_png(path) => return Ok(()),
        None if grid_axes != 2 => "a PNG needs a grid of strands with two iterators".to_owned(),
        None if !is_pixel => format!("a pixel has one to four numbers, but `{name}` is a {ty}"),
        None => return Ok(()),
    };
    Err(format!("cannot write `{}`: {fault}", path.display()))
}

fn write_nrrd<'a>(
    staging: &mut Staging,
    path: &Path,
    sample: Sample,
    axes: &[(usize, &str)],
    mut parts: impl Iterator<Item = &'a [u8]>,
) -> Result<()> {
    staging.write(path, |file| {
        file.write_all(davit_nrrd::attached_header(sample, axes).as_bytes())?;
        parts.try_for_each(|part| file.write_all(part))
    })
}

/// Reals and truths run from 0 to 1, and integers from 0 to 255.
fn write_png<'a>(
    staging: &mut Staging,
    path: &Path,
    format: &Format,
    [width, height]: [usize; 2],
    parts: impl Iterator<Item = &'a [u8]>,
) -> Result<()> {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let scale = if matches!(format.scalar, Scalar::Int | Scalar::Long) { 1.0 } else { 255.0 };
    let level = |bytes| (values::read_number(format.scalar, bytes) * scale + 0.5) as u8;
    let levels =
        Vec::from_iter(parts.flat_map(|part| part.chunks(format.scalar.bytes())).map(level));
    staging.write(path, |file| {
        let mut encoder = png::Encoder::new(file, width as u32, height as u32);
        encoder.set_color([Grayscale, GrayscaleAlpha, Rgb, Rgba][format.components() - 1]);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&levels)?;
        Ok(writer.finish()?)
    })
}
