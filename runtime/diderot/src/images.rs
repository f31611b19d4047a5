//! Images, and the views of them that probes read.
//!
//! A view's samples are already reals and already have their border, so a probe converts nothing
//! and has no separate path for the edges.

use std::any::Any;
use std::path::Path;
use std::ptr;

use davit_diderot_abi::{Border, Format, Lanes, Scalar, View, index_bias};
use davit_nrrd::{Orientation, Reader, Sample};

use crate::Result;
use crate::values::{self, Real};

/// Beyond this, a position in single precision cannot name every sample.
const MAX_SINGLE_SIZE: usize = (1 << 23) - 32;

pub struct Image {
    pub name: String,
    /// Of the samples, once they are reals.
    pub format: Format,
    /// Fastest first.
    pub sizes: Vec<usize>,
    pub orientation: Orientation,
    pub sample: Sample,
    pub bytes: Vec<u8>,
}

/// All that a world has loaded. Compiled code holds their addresses, so each is boxed.
#[derive(Default)]
#[allow(clippy::vec_box)]
pub struct Images {
    images: Vec<Box<Image>>,
    padded: Vec<Padded>,
    views: Vec<Box<View>>,
}

#[derive(PartialEq)]
struct Padding {
    image: *const Image,
    border: Border,
    margin: usize,
    /// The components of a constant border.
    beyond: Vec<f64>,
}

struct Padded {
    padding: Padding,
    start: u64,
    _samples: Box<dyn Any>,
}

impl Image {
    pub fn load(path: &Path, dimension: usize, format: &Format) -> Result<Image> {
        let name = path.display().to_string();
        let read = || {
            let reader = Reader::open(path)?;
            reader.header.check_image(dimension, format.shape())?;
            let orientation = reader.header.orientation(dimension)?;
            let (header, bytes) = reader.read()?;
            let sizes = header.sizes[header.sizes.len() - dimension..].to_vec();
            Ok(Image {
                name: name.clone(),
                format: *format,
                sizes,
                orientation,
                sample: header.sample,
                bytes,
            })
        };
        read().map_err(|fault: String| format!("cannot load `{name}`: {fault}"))
    }

    /// Missing axes have one sample and no margin.
    fn axes(&self, margin: usize) -> [(usize, usize); 3] {
        [0, 1, 2].map(|axis| self.sizes.get(axis).map_or((1, 0), |&size| (size, margin)))
    }

    fn pad<R: Real>(&self, padding: Padding) -> Padded {
        let axes = self.axes(padding.margin);
        let [width, height, depth] = axes.map(|(size, margin)| size + 2 * margin);
        let source = |axis: usize, index: usize| {
            let (size, index) = (axes[axis].0 as isize, index as isize - axes[axis].1 as isize);
            let folded = index.rem_euclid(2 * size);
            match padding.border {
                Border::None | Border::Clamp => Some(index.clamp(0, size - 1)),
                Border::Wrap => Some(folded % size),
                Border::Mirror => Some(folded.min(2 * size - 1 - folded)),
                Border::Constant => (0..size).contains(&index).then_some(index),
            }
        };
        let lanes = self.format.sample_bytes() / size_of::<R>();
        let places = Vec::from_iter(self.format.offsets().map(|offset| offset / size_of::<R>()));
        let mut beyond = vec![R::default(); lanes];
        places
            .iter()
            .zip(&padding.beyond)
            .for_each(|(&place, &it)| beyond[place] = R::round_from(it));

        // A probe's last vector may reach past the last sample.
        let mut samples = vec![R::default(); width * height * depth * lanes + 4];
        let (size, margin) = axes[0];
        let mut numbers = vec![R::default(); size * places.len()];
        let row_bytes = numbers.len() * self.sample.bytes();
        for (index, row) in samples.chunks_exact_mut(width * lanes).take(height * depth).enumerate()
        {
            let (Some(y), Some(z)) = (source(1, index % height), source(2, index / height)) else {
                row.chunks_mut(lanes).for_each(|sample| sample.copy_from_slice(&beyond));
                continue;
            };
            let bytes =
                &self.bytes[(z as usize * axes[1].0 + y as usize) * row_bytes..][..row_bytes];
            let within = &mut row[margin * lanes..];
            if lanes == places.len() {
                self.sample.decode(bytes, within, R::round_from);
            } else {
                self.sample.decode(bytes, &mut numbers, R::round_from);
                for (sample, numbers) in within.chunks_mut(lanes).zip(numbers.chunks(places.len()))
                {
                    places.iter().zip(numbers).for_each(|(&place, &number)| sample[place] = number);
                }
            }
            for x in (0..margin).chain(margin + size..width) {
                match source(0, x).map(|from| (from as usize + margin) * lanes) {
                    Some(from) => row.copy_within(from..from + lanes, x * lanes),
                    None => row[x * lanes..][..lanes].copy_from_slice(&beyond),
                }
            }
        }
        Padded { padding, start: samples.as_ptr() as u64, _samples: Box::new(samples) }
    }

    fn view(&self, padded: &Padded, support: usize) -> View {
        let (real, margin) = (self.format.scalar, padded.padding.margin);
        let lanes = |spare: f64, lane: &dyn Fn(usize) -> f64| {
            let mut bytes = Vec::new();
            for axis in 0..4 {
                let number = if axis < self.sizes.len() { lane(axis) } else { spare };
                values::append_number(real, number, &mut bytes);
            }
            let mut lanes = Lanes::default();
            let words = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
            lanes.iter_mut().zip(words).for_each(|(lane, word)| *lane = word);
            lanes
        };
        let inverse = self.orientation.inverse().expect("it was checked on loading");
        let size = |axis: usize| self.sizes[axis] as f64;
        let mut view = View {
            origin: lanes(0.0, &|axis| self.orientation.origin[axis]),
            columns: [0, 1, 2].map(|column| lanes(0.0, &|row| inverse[row][column])),
            rows: [0, 1, 2].map(|row| lanes(0.0, &|column| inverse[row][column])),
            sizes: lanes(1.0, &size),
            inverse_sizes: lanes(1.0, &|axis| size(axis).recip()),
            ends: lanes(1.0, &|axis| size(axis) - support as f64),
            limit: lanes(1.0, &|axis| size(axis) + support as f64 - 1.0),
            base: padded.start,
            strides: [0; 3],
            image: ptr::from_ref(self).cast(),
        };
        let bias = index_bias(real);
        let zero =
            if real == Scalar::Float { (bias as f32).to_bits().into() } else { bias.to_bits() };
        let mut stride = self.format.sample_bytes() as u64;
        for (axis, size) in self.sizes.iter().enumerate() {
            let first = (margin as u64 + 1).wrapping_sub(support as u64).wrapping_sub(zero);
            view.base = view.base.wrapping_add(first.wrapping_mul(stride));
            view.strides[axis] = stride;
            stride *= (size + 2 * margin) as u64;
        }
        view
    }
}

impl Images {
    pub fn add(&mut self, image: Image) -> Result<*const Image> {
        if image.format.scalar == Scalar::Float
            && image.sizes.iter().any(|&size| size > MAX_SINGLE_SIZE)
        {
            let name = image.name;
            return Err(format!(
                "`{name}` has `sizes` over {MAX_SINGLE_SIZE}: compile with --double"
            ));
        }
        self.images.push(Box::new(image));
        Ok(&*self.images[self.images.len() - 1])
    }

    /// Once the globals are set up, every view has been made.
    pub fn drop_files(&mut self) {
        self.images.iter_mut().for_each(|image| image.bytes = Vec::new());
    }

    pub fn view(
        &mut self,
        image: &Image,
        border: Border,
        support: usize,
        beyond: Vec<f64>,
    ) -> *const View {
        let margin = if border == Border::None { 1 } else { 2 * support };
        let padding = Padding { image, border, margin, beyond };
        let index =
            self.padded.iter().position(|known| known.padding == padding).unwrap_or_else(|| {
                let is_single = image.format.scalar == Scalar::Float;
                self.padded.push(if is_single {
                    image.pad::<f32>(padding)
                } else {
                    image.pad::<f64>(padding)
                });
                self.padded.len() - 1
            });
        self.views.push(Box::new(image.view(&self.padded[index], support)));
        &*self.views[self.views.len() - 1]
    }
}
