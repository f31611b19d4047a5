//! Reads PGM, PNG and JPEG, and writes the first two.
//!
//! A reader's memory grows with what it has decoded, so a header cannot make it allocate.

use std::fmt::Display;
use std::io::Cursor;

use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, ScanlineReadStatus};

use crate::{Depth, Engine, Error, Format, Image, Pixels, Result, require};

/// Even a blank JPEG spends a bit on each block of 8 by 8.
const MOST_JPEG_PIXELS_PER_BYTE: usize = 8 * 64;

impl Engine {
    /// Goes by the content. Colours become their luma, transparency is ignored, and a photo
    /// is turned upright.
    pub fn decode(&mut self, file: &[u8]) -> Result<Image> {
        let decoded;
        let (format, data) = if let [b'P', b'5', rest @ ..] = file {
            decode_pgm(rest)?
        } else {
            decoded = match file {
                [0x89, b'P', b'N', b'G', ..] => decode_png(file)?,
                [0xff, 0xd8, ..] => decode_jpeg(file)?,
                _ => return Err(Error::invalid("it is not a binary PGM, a PNG or a JPEG")),
            };
            (decoded.0, &decoded.1[..])
        };
        self.copy_rows(data, format, |row| swap_byte_order(row, format.depth))
    }
}

/// Files are big-endian, and memory is not.
fn swap_byte_order(data: &mut [u8], depth: Depth) {
    if depth == Depth::Sixteen {
        data.as_chunks_mut::<2>().0.iter_mut().for_each(|pixel| pixel.reverse());
    }
}

fn append_big_endian(data: &mut Vec<u8>, pixels: &Pixels) {
    let start = data.len();
    data.reserve(pixels.format().bytes());
    pixels.rows().for_each(|row| data.extend_from_slice(row));
    swap_byte_order(&mut data[start..], pixels.format().depth);
}

pub fn encode_pgm(pixels: &Pixels) -> Vec<u8> {
    let format = pixels.format();
    let header = format!("P5\n{} {}\n{}\n", format.width(), format.height(), format.depth.white());
    let mut file = header.into_bytes();
    append_big_endian(&mut file, pixels);
    file
}

pub fn encode_png(pixels: &Pixels) -> Vec<u8> {
    let (format, mut data, mut file) = (pixels.format(), Vec::new(), Vec::new());
    append_big_endian(&mut data, pixels);
    let mut encoder = png::Encoder::new(&mut file, format.width() as u32, format.height() as u32);
    encoder.set_depth(match format.depth {
        Depth::Eight => png::BitDepth::Eight,
        Depth::Sixteen => png::BitDepth::Sixteen,
    });
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&data));
    written.expect("the sizes agree, and a vector takes every write");
    file
}

fn decode_pgm(mut rest: &[u8]) -> Result<(Format, &[u8])> {
    let (Some(width), Some(height), Some(white), [b' ' | b'\t'..=b'\r', data @ ..]) =
        (pgm_number(&mut rest), pgm_number(&mut rest), pgm_number(&mut rest), rest)
    else {
        return Err(Error::invalid("the PGM's header is damaged"));
    };
    require!((1..=65535).contains(&white), "a PGM's greatest value must be from 1 to 65535");
    let format = Format::new(width, height, Depth::of_bits(if white > 255 { 16 } else { 8 })?)?;
    let (held, needed) = (data.len(), format.bytes());
    require!(held >= needed, "the PGM is cut short: {format} takes {needed} bytes, not {held}");
    Ok((format, &data[..needed]))
}

/// Takes white space and comments, and then a number.
fn pgm_number(rest: &mut &[u8]) -> Option<i64> {
    let length = rest.len();
    loop {
        *rest = match *rest {
            [b' ' | b'\t'..=b'\r', after @ ..] => after,
            [b'#', after @ ..] => &after[after.iter().position(|it| b"\n\r".contains(it))?..],
            _ if rest.len() == length => return None,
            _ => break,
        };
    }
    let digits = rest.split_off(..rest.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
    str::from_utf8(digits).ok()?.parse().ok()
}

fn damaged(kind: &str, cause: impl Display) -> Error {
    Error::invalid(format_args!("the {kind} is damaged or cut short: {}", cause.to_string().trim()))
}

fn decode_png(file: &[u8]) -> Result<(Format, Vec<u8>)> {
    let damaged = |error| damaged("PNG", error);
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    let size = Format::new(width.into(), height.into(), Depth::Eight)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (colours, bits) = reader.output_color_type();
    let format = size.with_depth(Depth::of_bits(bits as i64)?);

    let (mut data, mut pieces) = (Vec::new(), Vec::new());
    while let Some(row) = reader.next_interlaced_row().map_err(damaged)? {
        let start = data.len();
        append_luma(&mut data, row.data(), colours.samples(), format.depth);
        if let &png::InterlaceInfo::Adam7(place) = row.interlace() {
            pieces.push((place, start..data.len()));
        }
    }
    reader.finish().map_err(damaged)?;
    require!(data.len() == format.bytes(), "the PNG's first frame is not of its size");
    if pieces.is_empty() {
        return Ok((format, data));
    }
    let mut whole = vec![0; data.len()];
    for (place, range) in pieces {
        png::expand_interlaced_row(
            &mut whole,
            format.row_bytes(),
            &data[range],
            &place,
            bits as u8,
        );
    }
    Ok((format, whole))
}

fn decode_jpeg(file: &[u8]) -> Result<(Format, Vec<u8>)> {
    let damaged = |error| damaged("JPEG", error);
    // Some cameras leave stray bytes between the headers.
    let options = DecoderOptions::default().set_strict_mode(false);
    let options = options.set_max_width(u16::MAX.into()).set_max_height(u16::MAX.into());
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(file), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let format = Format::new(width as i64, height as i64, Depth::Eight)?;
    require!(
        format.bytes() <= file.len() * MOST_JPEG_PIXELS_PER_BYTE,
        "the JPEG is too short for its size, {width}x{height}"
    );
    let colours = match decoder.input_colorspace() {
        Some(ColorSpace::YCbCr | ColorSpace::Luma) => ColorSpace::Luma,
        _ => ColorSpace::RGB,
    };
    // From here on a lenient decoder would paint whatever is missing grey.
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(colours));

    let orientation = decoder.exif().and_then(|exif| orientation(exif));

    let samples = colours.num_components();
    let (mut data, mut row, mut lines) =
        (Vec::new(), vec![0; width * samples], decoder.scanline_output());
    while data.len() < format.bytes() {
        let status = lines.read_scanlines(&mut row, width * samples).map_err(damaged)?;
        require!(status == ScanlineReadStatus::RowsProcessed { rows: 1 }, "the JPEG is cut short");
        append_luma(&mut data, &row, samples, Depth::Eight);
    }
    match orientation {
        Some(orientation @ 2..=8) => turn_upright(format, &data, orientation),
        _ => Ok((format, data)),
    }
}

/// Which way up a photo is, from the first directory of its Exif data, which has TIFF's layout.
fn orientation(exif: &[u8]) -> Option<usize> {
    const TAG: usize = 0x112;
    const ENTRY_BYTES: usize = 12;
    let number = |at: usize, length: usize| {
        let (bytes, append) =
            (exif.get(at..at + length)?.iter(), |high, &low| high << 8 | low as usize);
        Some(if exif.starts_with(b"MM") { bytes.fold(0, append) } else { bytes.rfold(0, append) })
    };
    let directory = number(4, 4)?;
    let mut entries = (0..number(directory, 2)?).map(|index| directory + 2 + index * ENTRY_BYTES);
    number(entries.find(|&entry| number(entry, 2) == Some(TAG))? + 8, 2)
}

fn turn_upright(stored: Format, data: &[u8], orientation: usize) -> Result<(Format, Vec<u8>)> {
    let (width, height, is_transposed) = (stored.width(), stored.height(), orientation > 4);
    let (columns, rows) = if is_transposed { (height, width) } else { (width, height) };
    let pixel = |column, row| {
        let (x, y) = if is_transposed { (row, column) } else { (column, row) };
        let x = if matches!(orientation, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
        let y = if matches!(orientation, 3 | 4 | 6 | 7) { height - 1 - y } else { y };
        data[y * width + x]
    };
    let upright = (0..rows).flat_map(|row| (0..columns).map(move |column| pixel(column, row)));
    Ok((Format::new(columns as i64, rows as i64, stored.depth)?, upright.collect()))
}

/// Takes big-endian pixels that are grey, or red, green and blue, either with an opacity or not.
/// The weights are those of ITU-R BT.601, as in JPEG.
fn append_luma(data: &mut Vec<u8>, row: &[u8], samples: usize, depth: Depth) {
    let luma =
        |[red, green, blue]: [u32; 3]| (19595 * red + 38470 * green + 7471 * blue + 32768) >> 16;
    let pixels = row.chunks_exact(samples * depth.bytes());
    match (samples, depth) {
        (1, _) => data.extend_from_slice(row),
        (2, _) => data.extend(pixels.flat_map(|pixel| &pixel[..depth.bytes()])),
        (_, Depth::Eight) => {
            data.extend(pixels.map(|it| luma([0, 1, 2].map(|at| it[at].into())) as u8))
        }
        (_, Depth::Sixteen) => data.extend(pixels.flat_map(|pixel| {
            let colour = [0, 2, 4].map(|at| u16::from_be_bytes([pixel[at], pixel[at + 1]]).into());
            (luma(colour) as u16).to_be_bytes()
        })),
    }
}
