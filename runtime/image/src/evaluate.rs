//! Answers demands for pixels and measures, and chooses which images a pass stores.
//!
//! Storing an image that is never read again wastes memory and bandwidth, and failing to store one
//! that is read again wastes a computation. Either way the result is the same.

use std::mem::take;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::graph::{Entry, Graph, MOST_WEIGHT, Op, Point};
use crate::stages::{Goals, Stages};
use crate::{Engine, Image, Measure, Pixels, Result};

const REMEMBERED_ORIGINS: usize = 256;

/// What is known or guessed about the program's next demands.
pub struct Forecast {
    /// What the compiler has said of the next pass.
    kept: Vec<Image>,
    requests: Vec<(Image, Measure)>,
    discarded: Vec<Image>,
    /// A hash of the operators since the last demand. In a loop it comes round to the same values,
    /// and so tells the images of one round apart.
    trail: u32,
    /// The origins of images that were needed again after a pass had let them go.
    missed: [u32; REMEMBERED_ORIGINS],
}

impl Default for Forecast {
    fn default() -> Self {
        let (kept, requests, discarded) = Default::default();
        Forecast { kept, requests, discarded, trail: 0, missed: [0; REMEMBERED_ORIGINS] }
    }
}

impl Forecast {
    /// Is never 0, which stands for no origin.
    pub(crate) fn origin_of(&mut self, op: &Op) -> u32 {
        let kind = match *op {
            Op::Point(Point::Binary(binary)) => binary as u32,
            Op::Point(_) => 16,
            Op::Rectangle(pick, _) | Op::Steps(pick, ..) => 17 + pick as u32,
            Op::Constant(_) => 19,
            Op::Convolve(_) => 20,
        };
        self.trail = (self.trail.rotate_left(5) ^ (kind + 1)).wrapping_mul(0x9e37_79b1);
        self.trail.max(1)
    }

    fn slot(&mut self, origin: u32) -> &mut u32 {
        &mut self.missed[(origin >> 24) as usize]
    }

    /// Says whether images like this one are needed again, after noting if this one is.
    fn expects_again(&mut self, image: &Image, is_missed: bool) -> bool {
        let origin = image.0.origin;
        if is_missed && origin != 0 {
            *self.slot(origin) = origin;
        }
        is_missed || (origin != 0 && *self.slot(origin) == origin)
    }

    pub(crate) fn end_demand(&mut self) {
        self.kept.clear();
        self.requests.clear();
        self.discarded.clear();
        self.trail = 0;
    }
}

impl Engine {
    /// Says that `image` is used after the next demand.
    pub fn keep(&mut self, image: &Image) {
        self.forecast.kept.push(image.clone());
    }

    /// Says that measuring `image` is the last that is done with it.
    pub fn discard(&mut self, image: &Image) {
        self.forecast.discarded.push(image.clone());
    }

    /// Says that this measure follows the next demand, so that one pass can take both.
    pub fn request(&mut self, image: &Image, measure: Measure) {
        self.forecast.requests.push((image.clone(), measure));
    }

    pub fn pixels(&mut self, image: &Image) -> Result<Rc<Pixels>> {
        self.store_now(&[image])?;
        self.forecast.end_demand();
        Ok(image.stored().expect("it has just been stored"))
    }

    pub fn measure(&mut self, image: &Image, measure: Measure) -> Result<u64> {
        self.run_ahead(image, measure)?;
        self.take(image, measure)
    }

    /// Measures without regard to any loop.
    pub(crate) fn take(&mut self, image: &Image, measure: Measure) -> Result<u64> {
        if image.answer(measure).get().is_none() {
            let mut measures = vec![(image.clone(), measure)];
            measures.append(&mut self.forecast.requests);
            // With no word from the compiler, a measured image is likely to be a result.
            for (image, _) in &measures {
                if !self.forecast.discarded.contains(image) {
                    self.keep(image);
                }
            }
            self.evaluate(&[], &measures)?;
        }
        // If the answer was known, the hints are still good for the measures that were requested.
        if self.forecast.requests.iter().all(|(it, measure)| it.answer(*measure).get().is_some()) {
            self.forecast.end_demand();
        }
        Ok(image.answer(measure).get().expect("it has just been measured"))
    }

    pub(crate) fn store_now(&mut self, images: &[&Image]) -> Result<()> {
        if images.iter().all(|image| image.stored().is_some()) {
            return Ok(());
        }
        self.evaluate(images, &[])
    }

    /// Runs one pass. The first store or measure sets its size.
    pub(crate) fn evaluate(
        &mut self,
        stores: &[&Image],
        measures: &[(Image, Measure)],
    ) -> Result<()> {
        let format = stores.first().map_or_else(|| measures[0].0.format(), |it| it.format());
        let fits = |image: &Image| image.format().with_depth(format.depth) == format;
        let mut graph = Graph { entries: Vec::with_capacity(16) };
        let mut stored: SmallVec<[_; 8]> = stores.iter().map(|image| graph.add(image)).collect();
        let mut goals = Goals::default();
        for (image, measure) in measures {
            if fits(image) && image.answer(*measure).get().is_none() {
                goals.measures.push((graph.add(image), *measure));
            }
        }
        let kept = take(&mut self.forecast.kept);
        let kept: SmallVec<[_; 8]> = kept.iter().filter_map(|it| join(&mut graph, it)).collect();
        self.choose_stores(&graph, &goals, &kept, &mut stored);

        for (index, entry) in graph.entries.iter().enumerate() {
            if entry.op.is_some() && stored.contains(&index) {
                goals.stores.push((index, Rc::new(self.allocate(entry.image.format())?)));
            }
        }
        let answers = self.run(format, Stages::new(&graph, &goals))?;

        for (&(index, measure), answer) in goals.measures.iter().zip(answers) {
            graph.entries[index].image.answer(measure).set(answer);
        }
        graph.entries.iter().for_each(|entry| entry.image.0.was_computed.set(true));
        goals.stores.into_iter().for_each(|(at, pixels)| graph.entries[at].image.store(pixels));
        Ok(())
    }

    /// Adds what is worth storing to what must be stored.
    fn choose_stores(
        &mut self,
        graph: &Graph,
        goals: &Goals,
        kept: &[usize],
        stored: &mut SmallVec<[usize; 8]>,
    ) {
        let entries = &graph.entries;
        let is_old = |entry: &Entry| entry.image.0.was_computed.get();
        // These are what the program has come back for, if a pass has had them before.
        let mut is_sought: SmallVec<[_; 64]> = SmallVec::from_elem(false, entries.len());
        let operands = entries.iter().filter(|it| !is_old(it)).flat_map(|it| &it.operands);
        let measured = goals.measures.iter().map(|(index, _)| index);
        operands.chain(&*stored).chain(measured).for_each(|&index| is_sought[index] = true);

        for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| is_work(entry)) {
            let is_missed = is_sought[index] && is_old(entry);
            let is_needed =
                self.forecast.expects_again(&entry.image, is_missed) || kept.contains(&index);
            // One pointwise step from one stored image costs no more than reading a copy.
            let mut sources = entry.operands.iter().filter(|&&it| !is_constant(&entries[it]));
            let is_cheap = matches!(entry.op, Some(Op::Point(_)))
                && sources.next().is_some_and(|it| !is_work(&entries[*it]) || stored.contains(it))
                && sources.next().is_none();
            if is_needed && !is_cheap {
                stored.push(index);
            }
        }
    }
}

/// Adds `image` to the graph if the two have work in common.
fn join(graph: &mut Graph, image: &Image) -> Option<usize> {
    let known = graph.entries.len();
    let index = graph.add(image);
    let mut operands = graph.entries[known..].iter().flat_map(|entry| &entry.operands);
    let is_joined = index < known
        || (operands.any(|&it| it < known && is_work(&graph.entries[it]))
            && graph.weight() <= 2 * MOST_WEIGHT);
    if !is_joined {
        graph.entries.truncate(known);
    }
    is_joined.then_some(index)
}

fn is_constant(entry: &Entry) -> bool {
    matches!(entry.op, Some(Op::Constant(_)))
}

fn is_work(entry: &Entry) -> bool {
    entry.op.is_some() && !is_constant(entry)
}
