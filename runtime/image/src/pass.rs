//! Runs stages down an image, a strip of rows at a time, with a ring of rows between each stage and
//! those that read it.
//!
//! A stage runs ahead of its readers by as far as they reach. Threads take bands of rows, and each
//! computes for itself the halo of rows around its band that later stages need.

use std::ops::Range;
use std::sync::Mutex;
use std::thread;

use smallvec::{SmallVec, smallvec};

use crate::kernels::{Job, Kernel, Plane, Processor};
use crate::memory::{Buffer, stride};
use crate::stages::{Stage, Stages, Work};
use crate::{Engine, Format, Result};

/// A strip of one stage is about this large, so that the next finds it in the first-level cache.
const STRIP_BYTES: usize = 8 << 10;
/// An image of this size is unlikely to be in the second-level cache.
const FAR_BYTES: usize = 1 << 20;
/// A thread pays for its start once it has this many bytes to put through kernels.
const BYTES_PER_THREAD: usize = 4 << 20;
/// With several bands each, a thread that starts late takes fewer.
const BANDS_PER_THREAD: usize = 8;

/// One for each stage, of which only the measures have any.
type Answers = SmallVec<[Option<u64>; 8]>;

#[derive(Clone, Copy, Default)]
struct Schedule {
    /// How many rows it runs ahead of the last stages.
    lead: usize,
    /// How many rows beyond a band it must make.
    halo: usize,
    /// How many rows before its newest strip are still to be read.
    history: usize,
    last_reader: usize,
    place: Place,
}

#[derive(Clone, Copy, Default)]
enum Place {
    #[default]
    Nowhere,
    Whole(Plane),
    Ring(Ring),
}

/// A power of two of rows in a thread's scratch memory.
#[derive(Clone, Copy)]
struct Ring {
    offset: usize,
    stride: usize,
    rows: usize,
}

struct Pass {
    stages: Vec<Stage>,
    schedules: Vec<Schedule>,
    processor: Processor,
    height: usize,
    strip: usize,
    scratch_bytes: usize,
}

impl Engine {
    /// Gives the answer to each of the measures.
    pub(crate) fn run(&mut self, format: Format, stages: Stages) -> Result<Answers> {
        let Stages { all, outputs, measures } = stages;
        let kernels = all.iter().filter(|stage| matches!(stage.work, Work::Kernel(_)));
        let work: usize = kernels.map(|stage| stage.format.bytes()).sum();
        let mut pass = Pass::new(all, format, self.processor);
        // A band should be taller than what is computed twice around it.
        let halos = 2 * pass.longest_lead() + 1;
        let threads = self.threads.min(work / BYTES_PER_THREAD).min(pass.height / halos).max(1);
        let rounds = (pass.height / (threads * 16 * halos)).clamp(1, BANDS_PER_THREAD);
        pass.place(&outputs, threads > 1);

        for thread in 0..threads {
            if self.scratch.get(thread).is_none_or(|it| it.bytes() < pass.scratch_bytes) {
                self.scratch.truncate(thread);
                self.scratch.push(Buffer::new(pass.scratch_bytes)?);
            }
        }
        self.passes_run += 1;
        let answers = match &mut self.scratch[..threads] {
            [scratch] => pass.run_band(0..pass.height, scratch),
            scratch => pass.run_bands(threads * rounds, scratch),
        };
        Ok(measures.iter().map(|&stage| answers[stage]).collect())
    }
}

impl Pass {
    fn new(stages: Vec<Stage>, format: Format, processor: Processor) -> Pass {
        let mut schedules = vec![Schedule::default(); stages.len()];
        for (index, stage) in stages.iter().enumerate().rev() {
            for (input, reach) in stage.reaches() {
                schedules[input].halo = schedules[input].halo.max(schedules[index].halo + reach);
            }
        }
        // Each stage runs as late as it can, but a measure keeps pace with what it reads.
        for (index, stage) in stages.iter().enumerate() {
            let leader = if stage.is_measure() { stage.inputs[0] } else { index };
            schedules[index].lead = schedules[leader].halo;
            schedules[index].history =
                matches!(&stage.work, Work::Kernel(it) if it.is_running()).into();
        }
        // Rings hold a power of two of rows, and most need two more than a strip.
        let rows = (STRIP_BYTES / stride(format)).clamp(4, 64).next_power_of_two();
        let height = format.height();
        Pass { stages, schedules, processor, height, strip: rows - 2, scratch_bytes: 0 }
    }

    fn longest_lead(&self) -> usize {
        self.schedules.iter().map(|schedule| schedule.lead).max().unwrap_or(0)
    }

    /// Says where each stage's rows are.
    fn place(&mut self, outputs: &[(usize, Plane)], is_split: bool) {
        for &(stage, plane) in outputs {
            self.place_output(stage, plane, is_split);
        }
        for (index, stage) in self.stages.iter().enumerate() {
            let lead = self.schedules[index].lead;
            for (input, reach) in stage.reaches() {
                let input = &mut self.schedules[input];
                input.history = input.history.max(input.lead + reach - lead);
                input.last_reader = index;
            }
        }
        // A ring with no history is free again once its last reader has had the strip.
        let mut shared: SmallVec<[(Ring, usize); 8]> = SmallVec::new();
        let mut has_rings = false;
        for index in 0..self.stages.len() {
            let (stage, schedule) = (&self.stages[index], self.schedules[index]);
            let mut ring = |stride, rows: usize| {
                let rows = rows.min(self.height).next_power_of_two();
                let ring = Ring { offset: self.scratch_bytes, stride, rows };
                self.scratch_bytes += stride * rows;
                ring
            };
            self.schedules[index].place = Place::Ring(match &stage.work {
                &Work::Stored(plane) => {
                    self.schedules[index].place = Place::Whole(plane);
                    continue;
                }
                Work::Constant(_) => ring(stride(stage.format), 1),
                _ if stage.is_measure() || matches!(schedule.place, Place::Whole(_)) => continue,
                Work::Kernel(kernel) => {
                    has_rings = true;
                    let stride = kernel.stride(stage.format);
                    let is_free = |(ring, until): &&mut (Ring, usize)| {
                        schedule.history == 0 && ring.stride == stride && *until < index
                    };
                    if let Some((ring, until)) = shared.iter_mut().find(is_free) {
                        *until = schedule.last_reader;
                        *ring
                    } else {
                        let ring = ring(stride, self.strip + schedule.history);
                        shared.extend(
                            (schedule.history == 0).then_some((ring, schedule.last_reader)),
                        );
                        ring
                    }
                }
            });
        }
        let kernels = self.stages.iter().filter(|stage| matches!(stage.work, Work::Kernel(_)));
        if !has_rings && kernels.count() == 1 {
            self.strip = self.height;
        }
    }

    /// A stage writes straight to the image unless another thread could be reading those rows.
    fn place_output(&mut self, stage: usize, plane: Plane, is_split: bool) {
        let Schedule { lead, halo, place, .. } = self.schedules[stage];
        let strays = |reader: &Stage| {
            reader.inputs.contains(&stage)
                && matches!(&reader.work, Work::Kernel(kernel) if kernel.reads_beyond_row())
        };
        let is_direct =
            matches!((&self.stages[stage].work, place), (Work::Kernel(_), Place::Nowhere))
                && !(is_split && (halo > 0 || self.stages.iter().any(strays)));
        if is_direct {
            self.schedules[stage].place = Place::Whole(plane);
        } else {
            let (work, format) = (Work::Kernel(Kernel::Copy), self.stages[stage].format);
            self.stages.push(Stage { work, inputs: smallvec![stage], format });
            self.schedules.push(Schedule {
                lead,
                place: Place::Whole(plane),
                ..Schedule::default()
            });
        }
    }

    fn run_bands(&self, count: usize, scratch: &mut [Buffer]) -> Answers {
        let mut bands = vec![Answers::new(); count];
        let queue = Mutex::new(bands.iter_mut().enumerate());
        let take = || queue.lock().ok()?.next();
        let work = |scratch: &mut Buffer| {
            while let Some((band, answers)) = take() {
                let rows = band * self.height / count..(band + 1) * self.height / count;
                *answers = self.run_band(rows, scratch);
            }
        };
        let (own, others) = scratch.split_first_mut().expect("there is a thread");
        thread::scope(|scope| {
            for scratch in others {
                // If the system refuses a thread, the others take its bands.
                _ = thread::Builder::new().spawn_scoped(scope, || work(scratch));
            }
            work(own);
        });
        let total = |(index, stage): (usize, &Stage)| {
            let Work::Kernel(Kernel::Measure(measure)) = stage.work else { return None };
            let parts = bands.iter().filter_map(|answers| answers[index]);
            parts.fold(None, |upper, lower| Some(measure.combine(upper, lower)))
        };
        self.stages.iter().enumerate().map(total).collect()
    }

    fn run_band(&self, band: Range<usize>, scratch: &mut Buffer) -> Answers {
        let plane = |stage: usize| match self.schedules[stage].place {
            Place::Nowhere => Plane::NONE,
            Place::Whole(plane) => plane,
            Place::Ring(Ring { offset, stride, rows }) => {
                Plane::ring(scratch.start().wrapping_add(offset), stride, rows)
            }
        };
        let mut jobs = Vec::with_capacity(self.stages.len());
        for (index, stage) in self.stages.iter().enumerate() {
            let input = |number| stage.inputs.get(number).map_or(Plane::NONE, |&it| plane(it));
            let (inputs, output) = (std::array::from_fn(input), plane(index));
            match &stage.work {
                Work::Stored(_) => {}
                // SAFETY: the ring is this thread's, and has one row.
                &Work::Constant(value) => unsafe { output.fill_row(stage.format, value) },
                Work::Kernel(kernel) => {
                    let format = stage.format;
                    jobs.push((
                        index,
                        Job { kernel, inputs, output, format, has_begun: false, answer: None },
                    ));
                }
            }
        }

        let warm_up = jobs.iter().map(|(index, _)| {
            let Schedule { lead, halo, .. } = self.schedules[*index];
            lead + halo.min(band.start)
        });
        let first = band.start as isize - warm_up.max().unwrap_or(0) as isize;
        // Whole images are fetched a strip ahead and a little before each job, so that waiting for
        // memory overlaps the work.
        let is_far = jobs.len() > 1 && self.stages[0].format.bytes() >= FAR_BYTES;
        let whole = self.schedules.iter().filter(|_| is_far).filter_map(|it| match it.place {
            Place::Whole(plane) => Some((plane, (it.lead + self.strip) as isize)),
            _ => None,
        });
        let (whole, shares): (SmallVec<[_; 4]>, _) = (whole.collect(), jobs.len());
        for top in (first..band.end as isize).step_by(self.strip) {
            for (share, (index, job)) in jobs.iter_mut().enumerate() {
                for &(plane, ahead) in &whole {
                    plane.prefetch((top + ahead).max(0) as usize, self.strip, share, shares);
                }
                let Schedule { lead, halo, .. } = self.schedules[*index];
                let (least, most) =
                    (band.start.saturating_sub(halo), self.height.min(band.end + halo));
                let bound = |row: isize| (row.max(0) as usize).clamp(least, most);
                let top = top + lead as isize;
                let rows = bound(top)..bound(top + self.strip as isize);
                if !rows.is_empty() {
                    // SAFETY: the leads and histories keep every row that it reads in its plane.
                    // It writes to this thread's rings, or to this band's rows of a fresh image.
                    unsafe { self.processor.run(job, rows) };
                    job.has_begun = true;
                }
            }
        }
        let mut answers: Answers = smallvec![None; self.stages.len()];
        jobs.iter().for_each(|(index, job)| answers[*index] = job.answer);
        answers
    }
}

impl Stage {
    /// Each input, and how many rows above and below its own it reads of that.
    fn reaches(&self) -> impl Iterator<Item = (usize, usize)> {
        let first = if let Work::Kernel(kernel) = &self.work { kernel.reach() } else { 0 };
        self.inputs.iter().copied().zip([first, 0, 0])
    }

    fn is_measure(&self) -> bool {
        matches!(self.work, Work::Kernel(Kernel::Measure(_)))
    }
}
