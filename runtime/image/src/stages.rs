//! Turns recipes into stages, each of which is one row kernel.
//!
//! Adjacent erosions by rectangles become one. A rectangle takes only a few stages, as
//! the taps of each can be as far apart as all before it are wide. Equal stages are shared.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use crate::graph::{Graph, Op, Operands};
use crate::kernels::{Kernel, Line, Plane, WIDEST_STEP};
use crate::{Depth, Format, Measure, Neighbourhood, Pick, Pixels};

/// Beyond this, lines whose spacing keeps growing take fewer stages than steps do.
const SHORT_REACH: usize = 10;

/// What a pass is for, by index in its graph.
#[derive(Default)]
pub struct Goals {
    pub stores: SmallVec<[(usize, Rc<Pixels>); 4]>,
    pub measures: SmallVec<[(usize, Measure); 4]>,
}

#[derive(PartialEq)]
pub struct Stage {
    pub work: Work,
    /// Earlier stages.
    pub inputs: Operands<usize>,
    /// That of the image that it makes or measures.
    pub format: Format,
}

#[derive(PartialEq)]
pub enum Work {
    Stored(Plane),
    Constant(u16),
    Kernel(Kernel),
}

pub struct Stages {
    pub all: Vec<Stage>,
    /// The stages whose rows are to be kept, and where.
    pub outputs: SmallVec<[(usize, Plane); 4]>,
    /// The stage for each of the goals' measures.
    pub measures: SmallVec<[usize; 4]>,
}

impl Stages {
    pub fn new(graph: &Graph, goals: &Goals) -> Stages {
        let entries = &graph.entries;
        let mut uses: SmallVec<[u32; 64]> = smallvec![0; entries.len()];
        let wanted = goals.stores.iter().map(|it| it.0).chain(goals.measures.iter().map(|it| it.0));
        let operands = entries.iter().flat_map(|entry| &entry.operands).copied();
        operands.chain(wanted).for_each(|index| uses[index] += 1);
        // A rectangle that only feeds another of its kind is absorbed by it.
        let mut is_absorbed: SmallVec<[bool; 64]> = smallvec![false; entries.len()];
        for entry in entries {
            if let Some(Op::Rectangle(pick, _)) = entry.op {
                let inner = entry.operands[0];
                is_absorbed[inner] = uses[inner] == 1
                    && matches!(entries[inner].op, Some(Op::Rectangle(it, _)) if it == pick);
            }
        }

        let mut stages = Stages {
            all: Vec::with_capacity(2 * entries.len()),
            outputs: SmallVec::new(),
            measures: smallvec![0; goals.measures.len()],
        };
        // For each entry, its last stage and the reach that is still owed to it.
        let mut made: SmallVec<[(usize, [usize; 2]); 16]> = SmallVec::new();
        for (index, entry) in entries.iter().enumerate() {
            let format = entry.image.format();
            let inputs: Operands<_> = entry.operands.iter().map(|&it| made[it].0).collect();
            let mut owed = [0; 2];
            let stage = match entry.op.clone() {
                None => {
                    let pixels = entry.image.stored().expect("a graph stops at stored images");
                    stages.add(Work::Stored(pixels.plane()), &[], format)
                }
                Some(Op::Constant(value)) => stages.add(Work::Constant(value), &[], format),
                Some(Op::Point(point)) => stages.kernel(Kernel::Point(point), &inputs, format),
                Some(Op::Rectangle(pick, [across, down])) => {
                    let earlier = made[entry.operands[0]].1;
                    let reach = [across + earlier[0], down + earlier[1]];
                    if is_absorbed[index] {
                        owed = reach;
                        inputs[0]
                    } else {
                        stages.rectangle(pick, inputs[0], reach)
                    }
                }
                Some(Op::Steps(pick, neighbourhood, count)) => (0..count)
                    .fold(inputs[0], |input, _| stages.step(pick, input, neighbourhood, 1)),
                Some(Op::Convolve(convolution)) => {
                    let lanes = stages.kernel(Kernel::Spread(convolution.clone()), &inputs, format);
                    stages.kernel(Kernel::Gather(convolution), &[lanes], format)
                }
            };
            made.push((stage, owed));
            stages.deliver(stage, index, goals);
        }
        stages
    }

    /// Measures follow at once, while the rows are in the nearest cache.
    fn deliver(&mut self, stage: usize, entry: usize, goals: &Goals) {
        for (_, pixels) in goals.stores.iter().filter(|(index, _)| *index == entry) {
            self.outputs.push((stage, pixels.plane()));
        }
        for (number, &(index, measure)) in goals.measures.iter().enumerate() {
            if index == entry {
                let format = self.all[stage].format;
                self.measures[number] = self.kernel(Kernel::Measure(measure), &[stage], format);
            }
        }
    }

    fn rectangle(&mut self, pick: Pick, mut stage: usize, reach: [usize; 2]) -> usize {
        let format = self.all[stage].format;
        let (across, down) = (reach[0].min(format.width() - 1), reach[1].min(format.height() - 1));
        // Steps of the square, and then of its middle row, are the quickest way to a short reach.
        let mut covered = [0; 2];
        let shapes = [(Neighbourhood::SQUARE, across.min(down)), (Neighbourhood::ACROSS, across)];
        for (shape, wanted) in shapes {
            let goal = if wanted <= SHORT_REACH { wanted } else { 1 + WIDEST_STEP };
            while covered[0] < goal {
                let spacing = WIDEST_STEP.min(2 * covered[0] + 1).min(goal - covered[0]);
                stage = self.step(pick, stage, shape, spacing);
                covered[0] += spacing;
            }
            covered[1] = if shape == Neighbourhood::SQUARE { covered[0] } else { covered[1] };
        }
        let columns = lines(pick, covered[1], down).map(Kernel::Down);
        let kernels = columns.chain(lines(pick, covered[0], across).map(Kernel::Across));
        kernels.fold(stage, |input, kernel| self.kernel(kernel, &[input], format))
    }

    fn step(&mut self, pick: Pick, input: usize, shape: Neighbourhood, spacing: usize) -> usize {
        let format = self.all[input].format;
        let neutral = self.add(Work::Constant(neutral(pick, format.depth)), &[], format);
        self.kernel(Kernel::Step(pick, shape, spacing), &[input, neutral], format)
    }

    fn kernel(&mut self, kernel: Kernel, inputs: &[usize], format: Format) -> usize {
        self.add(Work::Kernel(kernel), inputs, format)
    }

    fn add(&mut self, work: Work, inputs: &[usize], format: Format) -> usize {
        let stage = Stage { work, inputs: inputs.into(), format };
        let first = inputs.iter().max().map_or(0, |last| last + 1);
        (first..self.all.len()).find(|&index| self.all[index] == stage).unwrap_or_else(|| {
            self.all.push(stage);
            self.all.len() - 1
        })
    }
}

/// The value that loses to any other.
fn neutral(pick: Pick, depth: Depth) -> u16 {
    if pick == Pick::Least { depth.white() } else { 0 }
}

/// The stages that extend a reach from `covered` to `wanted`. Taps may be as far apart as what
/// each of them already covers is wide.
fn lines(pick: Pick, mut covered: usize, wanted: usize) -> impl Iterator<Item = Line> {
    std::iter::from_fn(move || {
        let (left, widest) = (wanted - covered, 2 * covered + 1);
        let (is_long, spacing) = match left {
            0 => return None,
            _ if left <= widest => (false, left),
            _ if left <= 2 * widest && left % 2 == 0 => (true, left / 2),
            // Three taps now leave no more than three can finish.
            _ if left <= 4 * widest => (false, widest),
            _ => (true, widest),
        };
        let line = Line { pick, is_long, spacing };
        covered += line.reach();
        Some(line)
    })
}
