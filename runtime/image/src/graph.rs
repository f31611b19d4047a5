//! An image is its pixels, or a recipe that makes them from other images.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::convolution::Convolution;
use crate::{Format, Pixels, Result, require};

#[derive(Clone)]
pub struct Image(pub(crate) Rc<Node>);

pub(crate) struct Node {
    pub format: Format,
    pub content: RefCell<Content>,
    /// Grows with each image made.
    pub serial: u64,
    /// Names the place in the program that made it: see `Forecast`.
    pub origin: u32,
    /// At least the weight of its [`Graph`].
    pub weight: Cell<usize>,
    /// Whether it has been through a pass, stored or not.
    pub was_computed: Cell<bool>,
    /// The answer to each [`Measure`] that has been taken.
    pub answers: [Cell<Option<u64>>; 3],
    /// Where it is in the last [`Graph`] that took it.
    index: Cell<usize>,
}

#[derive(Clone)]
pub(crate) enum Content {
    Stored(Rc<Pixels>),
    Recipe(Op, Operands<Image>),
}

pub(crate) type Operands<T> = SmallVec<[T; 3]>;

#[derive(Clone, PartialEq)]
pub(crate) enum Op {
    Constant(u16),
    Point(Point),
    /// Picks from all that is within so many columns and rows.
    Rectangle(Pick, [usize; 2]),
    /// Picks from the neighbourhood so many times.
    Steps(Pick, Neighbourhood, usize),
    Convolve(Arc<Convolution>),
}

/// An operation that needs only its operands' pixels at the same place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Point {
    Binary(Binary),
    Select,
    Log2,
    ShiftRight(u32),
    Threshold {
        low: u16,
        high: u16,
        binarize: bool,
    },
    /// To the other depth.
    Cast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    AddSat,
    SubSat,
    MulSat,
    Div,
    AbsDiff,
    Inf,
    Sup,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// Erodes.
    Least,
    /// Dilates.
    Greatest,
}

impl Pick {
    pub fn opposite(self) -> Pick {
        if self == Pick::Least { Pick::Greatest } else { Pick::Least }
    }

    pub(crate) fn binary(self) -> Binary {
        if self == Pick::Least { Binary::Inf } else { Binary::Sup }
    }
}

/// For even and for odd rows, bit `3 * (dy + 1) + dx + 1` says whether that neighbour counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neighbourhood([u16; 2]);

impl Neighbourhood {
    pub const CROSS: Neighbourhood = Neighbourhood([0b010_111_010; 2]);
    pub const HEXAGON: Neighbourhood = Neighbourhood([0b110_111_110, 0b011_111_011]);
    pub const SQUARE: Neighbourhood = Neighbourhood([0b111_111_111; 2]);
    pub(crate) const ACROSS: Neighbourhood = Neighbourhood([0b000_111_000; 2]);
    pub(crate) const DOWN: Neighbourhood = Neighbourhood([0b010_010_010; 2]);

    pub fn of_connexity(connexity: i64) -> Result<Neighbourhood> {
        require!(matches!(connexity, 4 | 6 | 8), "the connexity must be 4, 6 or 8");
        Ok([Self::CROSS, Self::HEXAGON, Self::SQUARE][connexity as usize / 2 - 2])
    }

    pub fn of_kernel(kernel: &[i64]) -> Result<Neighbourhood> {
        require!(kernel.len() == 9, "a kernel has 9 entries, not {}", kernel.len());
        let bits = kernel.iter().rev().fold(0, |bits, &entry| bits << 1 | u16::from(entry != 0));
        Ok(Neighbourhood([bits; 2]))
    }

    /// Whether a pixel in row `y` has this neighbour.
    #[inline(always)]
    pub fn has(self, y: usize, dx: isize, dy: isize) -> bool {
        self.0[y % 2] >> (3 * (dy + 1) + dx + 1) & 1 != 0
    }

    pub(crate) fn is_connexity(self) -> bool {
        matches!(self, Self::CROSS | Self::HEXAGON | Self::SQUARE)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Volume,
    /// The first such pixel, as `value << 32 | y << 16 | x`.
    Extreme(Pick),
}

impl Measure {
    pub(crate) fn index(self) -> usize {
        match self {
            Measure::Volume => 0,
            Measure::Extreme(pick) => 1 + pick as usize,
        }
    }

    /// The answer for an upper part of an image and the part below it together.
    pub(crate) fn combine(self, upper: Option<u64>, lower: u64) -> u64 {
        match (self, upper) {
            (Measure::Volume, Some(upper)) => upper + lower,
            (Measure::Extreme(Pick::Least), Some(upper)) if upper >> 32 <= lower >> 32 => upper,
            (Measure::Extreme(Pick::Greatest), Some(upper)) if upper >> 32 >= lower >> 32 => upper,
            _ => lower,
        }
    }
}

/// What a pass may hold. It bounds both line buffers and the stored images that recipes keep alive.
pub(crate) const MOST_WEIGHT: usize = 256;
pub(crate) const STORED_WEIGHT: usize = 16;

impl Op {
    /// About how many line buffers it takes.
    pub fn weight(&self) -> usize {
        match *self {
            Op::Steps(_, _, count) => count,
            _ => 1,
        }
    }
}

impl Image {
    pub(crate) fn new(format: Format, content: Content, serial: u64, origin: u32) -> Image {
        let weight = match &content {
            Content::Stored(_) => STORED_WEIGHT,
            Content::Recipe(op, operands) => {
                op.weight() + operands.iter().map(|it| it.0.weight.get()).sum::<usize>()
            }
        };
        Image(Rc::new(Node {
            format,
            content: content.into(),
            serial,
            origin,
            weight: weight.into(),
            was_computed: false.into(),
            answers: Default::default(),
            index: 0.into(),
        }))
    }

    pub fn format(&self) -> Format {
        self.0.format
    }

    /// Its pixels, if they are in memory.
    pub fn stored(&self) -> Option<Rc<Pixels>> {
        match &*self.0.content.borrow() {
            Content::Stored(pixels) => Some(pixels.clone()),
            Content::Recipe(..) => None,
        }
    }

    /// Lets go of the recipe, and so of the images that only it needed.
    pub(crate) fn store(&self, pixels: Rc<Pixels>) {
        self.0.content.replace(Content::Stored(pixels));
        self.0.weight.set(STORED_WEIGHT);
    }

    pub(crate) fn answer(&self, measure: Measure) -> &Cell<Option<u64>> {
        &self.0.answers[measure.index()]
    }
}

/// Identity, not equality of pixels.
impl PartialEq for Image {
    fn eq(&self, other: &Image) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// Some images and all that their recipes need, each once, operands first. Only the latest graph
/// can be added to or searched.
#[derive(Default)]
pub(crate) struct Graph {
    pub entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub image: Image,
    /// Is absent where the graph stops.
    pub op: Option<Op>,
    pub operands: Operands<usize>,
}

impl Graph {
    pub fn find(&self, image: &Image) -> Option<usize> {
        let index = image.0.index.get();
        self.entries.get(index).is_some_and(|entry| entry.image == *image).then_some(index)
    }

    pub fn add(&mut self, image: &Image) -> usize {
        self.add_since(image, 0)
    }

    /// Stops at stored images, and at those whose serial is at most `since`.
    pub fn add_since(&mut self, image: &Image, since: u64) -> usize {
        if let Some(index) = self.find(image) {
            return index;
        }
        let (op, operands) = match &*image.0.content.borrow() {
            Content::Recipe(op, operands) if image.0.serial > since => {
                (Some(op.clone()), operands.iter().map(|it| self.add_since(it, since)).collect())
            }
            _ => (None, Operands::new()),
        };
        image.0.index.set(self.entries.len());
        self.entries.push(Entry { image: image.clone(), op, operands });
        self.entries.len() - 1
    }

    pub fn weight(&self) -> usize {
        self.entries.iter().map(|entry| entry.op.as_ref().map_or(STORED_WEIGHT, Op::weight)).sum()
    }
}
