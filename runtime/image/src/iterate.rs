//! Loops that repeat one step: `next = step(current)`.
//!
//! Where the program measures each image, the same step is run several times in one pass, ahead of
//! the program, which then finds its answers waiting. That is right whatever the loop does, as an
//! answer is used only once the program has asked for that very image.
//!
//! Where the compiler has shown that nothing sees the steps, a step that can only settle is taken
//! straight to its fixed point.

use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use crate::graph::{Content, Graph, MOST_WEIGHT, Node, Op, Operands, Point};
use crate::{Binary, Engine, Format, Image, Measure, Neighbourhood, Pick, Pixels, Result};

/// More steps in a pass gain little, and overshoot the end of the loop by more.
const MOST_UNROLLED: usize = 8;
/// Steps on bits are far cheaper, but the program's own recipes for them must fit a pass.
const MOST_BINARY_STEPS: usize = MOST_WEIGHT / 4;

/// A function from one image to another. Its result is the last term.
#[derive(PartialEq)]
struct Step(Vec<Term>);

#[derive(PartialEq)]
enum Term {
    Argument,
    Fixed(Image),
    Apply(Op, Format, Operands<usize>),
}

#[derive(Default)]
pub struct Lookahead {
    /// The image that was measured last, and how.
    last: Option<(Weak<Node>, Measure)>,
    /// The step that led to it, and how many times running that has been repeated.
    step: Option<Step>,
    repeats: usize,
    /// The answers for the images that would follow it, and the pixels of the last of those.
    answers: VecDeque<u64>,
    pixels: Option<Rc<Pixels>>,
    /// Whether its images have been found to have more than two levels.
    is_grey: bool,
}

impl Engine {
    /// Finds the answer for `image` ahead of time, if it continues a series.
    pub(crate) fn run_ahead(&mut self, image: &Image, measure: Measure) -> Result<()> {
        let known = &mut self.lookahead;
        let last = known.last.replace((Rc::downgrade(&image.0), measure));
        let last =
            last.filter(|last| last.1 == measure).and_then(|last| last.0.upgrade()).map(Image);
        if last.as_ref() == Some(image) {
            return Ok(());
        }
        let mut step = last.as_ref().and_then(|last| Step::between(last, image));
        let (Some(last), Some(step)) =
            (last, step.take_if(|step| Some(&*step) == known.step.as_ref()))
        else {
            *known = Lookahead { last: known.last.take(), step, ..Lookahead::default() };
            return Ok(());
        };
        known.repeats += 1;
        if known.answers.is_empty() && known.repeats.min(step.most_unrolled()) > 1 {
            self.forecast.end_demand();
            self.take_steps(&step, &last, measure)?;
        }
        let known = &mut self.lookahead;
        if let Some(answer) = known.answers.pop_front() {
            image.answer(measure).set(Some(answer));
            let pixels = known.pixels.take_if(|_| known.answers.is_empty());
            pixels.into_iter().for_each(|pixels| image.store(pixels));
        }
        Ok(())
    }

    /// Running no further ahead than the loop has come wastes at most half of the work.
    fn take_steps(&mut self, step: &Step, start: &Image, measure: Measure) -> Result<()> {
        let repeats = self.lookahead.repeats;
        let may_be_binary = measure == Measure::Volume && !self.lookahead.is_grey;
        if let Some((pick, shape, mask)) = step.as_geodesic().filter(|_| may_be_binary) {
            let mask = step.apply(self, start).swap_remove(mask);
            let most = MOST_BINARY_STEPS.min(MOST_UNROLLED * repeats);
            if let Some((volumes, last)) =
                self.take_binary_steps(pick, [start, &mask], shape, most)?
            {
                (self.lookahead.answers, self.lookahead.pixels) = (volumes.into(), Some(last));
                return Ok(());
            }
            self.lookahead.is_grey = true;
        }
        let images = step.unroll(self, start, step.most_unrolled().min(repeats));
        let last = &images[images.len() - 1];
        let measures: Vec<_> = images.iter().map(|image| (image.clone(), measure)).collect();
        self.evaluate(&[last], &measures)?;
        self.lookahead.answers = images.iter().filter_map(|it| it.answer(measure).get()).collect();
        self.lookahead.pixels = last.stored();
        Ok(())
    }

    /// Whether one of the images is a step from the other and has another volume. Unlike their
    /// equality, that can be found ahead of time.
    pub(crate) fn is_changed_by_step(&mut self, first: &Image, second: &Image) -> Result<bool> {
        let (from, to) =
            if first.0.serial < second.0.serial { (first, second) } else { (second, first) };
        Ok(Step::between(from, to).is_some()
            && self.measure(to, Measure::Volume)? != self.take(from, Measure::Volume)?)
    }

    /// Gives `to`, or a later image at which the loop will stop as it would have.
    ///
    /// The loop must do nothing but repeat the step that led from `from` to `to`, for as long as
    /// the volume moves and `goes_on` allows the way. The same step must have made `from`: so all that the step
    /// reads is older than that, and cannot be mistaken for it.
    pub fn converge(
        &mut self,
        from: &Image,
        to: &Image,
        goes_on: impl Fn(Pick) -> bool,
    ) -> Result<Image> {
        // A stored image that is part of the step hides what it was made from.
        let is_hidden =
            |term: &Term| matches!(term, Term::Fixed(it) if it.0.serial > from.0.serial);
        let step = Step::between(from, to).filter(|step| !step.0.iter().any(is_hidden));
        let Some(step) = step.filter(Step::settles) else { return Ok(to.clone()) };
        // Every pixel moves one way, so the volume stays the same just when the image does.
        let (after, before) = (self.take(to, Measure::Volume)?, self.take(from, Measure::Volume)?);
        if after == before || !goes_on(if after > before { Pick::Greatest } else { Pick::Least }) {
            return Ok(to.clone());
        }
        if let Some((pick, neighbourhood, mask)) = step.as_geodesic() {
            let mask = step.apply(self, to).swap_remove(mask);
            return self.reconstruct(pick, to, &mask, neighbourhood);
        }
        let (mut current, count) = (to.clone(), step.most_unrolled().max(2));
        loop {
            let images = step.unroll(self, &current, count);
            let [before, last] = [2, 1].map(|back| (images[count - back].clone(), Measure::Volume));
            self.evaluate(&[&last.0], &[before.clone(), last.clone()])?;
            if before.0.answer(Measure::Volume) == last.0.answer(Measure::Volume) {
                return Ok(last.0);
            }
            current = last.0;
        }
    }
}

impl Step {
    fn between(from: &Image, to: &Image) -> Option<Step> {
        if from == to || from.format() != to.format() {
            return None;
        }
        let mut graph = Graph::default();
        graph.add_since(to, from.0.serial);
        graph.find(from)?;
        let terms = graph.entries.into_iter().map(|entry| match entry.op {
            Some(op) => Term::Apply(op, entry.image.format(), entry.operands),
            None if entry.image == *from => Term::Argument,
            None => Term::Fixed(entry.image),
        });
        Some(Step(terms.collect()))
    }

    fn most_unrolled(&self) -> usize {
        let weights =
            self.0.iter().map(|it| if let Term::Apply(op, ..) = it { op.weight() } else { 0 });
        (MOST_WEIGHT / 2 / weights.sum::<usize>()).clamp(1, MOST_UNROLLED)
    }

    /// Gives an image for each term.
    fn apply(&self, engine: &mut Engine, argument: &Image) -> Vec<Image> {
        let mut images: Vec<Image> = Vec::with_capacity(self.0.len());
        for term in &self.0 {
            images.push(match term {
                Term::Argument => argument.clone(),
                Term::Fixed(image) => image.clone(),
                Term::Apply(op, format, operands) => {
                    let operands = operands.iter().map(|&index| images[index].clone()).collect();
                    engine.image(*format, Content::Recipe(op.clone(), operands), 0)
                }
            });
        }
        images
    }

    /// The next `count` images after `start`.
    fn unroll(&self, engine: &mut Engine, start: &Image, count: usize) -> Vec<Image> {
        let mut images = Vec::with_capacity(count);
        for _ in 0..count {
            let next = self.apply(engine, images.last().unwrap_or(start)).pop();
            images.extend(next);
        }
        images
    }

    fn reads_argument(&self) -> Vec<bool> {
        let mut reads = Vec::with_capacity(self.0.len());
        for term in &self.0 {
            reads.push(match term {
                Term::Apply(_, _, operands) => operands.iter().any(|&index| reads[index]),
                _ => *term == Term::Argument,
            });
        }
        reads
    }

    /// If the step ends by bounding a term with a mask that never changes: which way the bound lets
    /// pixels move, the term and the mask.
    fn as_bounded(&self) -> Option<(Pick, usize, usize)> {
        let Term::Apply(Op::Point(Point::Binary(binary)), _, operands) = self.0.last()? else {
            return None;
        };
        let pick = [Pick::Least, Pick::Greatest].into_iter().find(|it| it.binary() == *binary)?;
        let (reads, first, second) = (self.reads_argument(), operands[0], operands[1]);
        let (moving, mask) = if reads[first] { (first, second) } else { (second, first) };
        (!reads[mask]).then_some((pick.opposite(), moving, mask))
    }

    /// The way, the neighbourhood and the mask's term, if it is one step of a reconstruction.
    fn as_geodesic(&self) -> Option<(Pick, Neighbourhood, usize)> {
        let (way, moving, mask) = self.as_bounded()?;
        let Term::Apply(op, _, operands) = &self.0[moving] else { return None };
        let (pick, neighbourhood) = match *op {
            Op::Rectangle(pick, [1, 1]) => (pick, Neighbourhood::SQUARE),
            Op::Steps(pick, neighbourhood, 1) => (pick, neighbourhood),
            _ => return None,
        };
        (pick == way && neighbourhood.is_connexity() && self.0[operands[0]] == Term::Argument)
            .then_some((pick, neighbourhood, mask))
    }

    /// Whether it moves no pixel down, or none up, given an image that it made itself. Such an
    /// image is already within a final bound.
    fn settles(&self) -> bool {
        let bounded = self.as_bounded();
        [Pick::Least, Pick::Greatest].into_iter().any(|way| {
            let moves = self.terms_moving(way);
            moves[self.0.len() - 1] || bounded.is_some_and(|it| it.0 == way && moves[it.1])
        })
    }

    /// For each term, whether it is everywhere at least the argument, or at most.
    fn terms_moving(&self, way: Pick) -> Vec<bool> {
        let mut moves = Vec::with_capacity(self.0.len());
        let saturating = if way == Pick::Least { Binary::SubSat } else { Binary::AddSat };
        let bitwise = if way == Pick::Least { Binary::And } else { Binary::Or };
        for term in &self.0 {
            let Term::Apply(op, _, operands) = term else {
                moves.push(*term == Term::Argument);
                continue;
            };
            let operand = |number: usize| moves[operands[number]];
            moves.push(match *op {
                Op::Rectangle(pick, _) => pick == way && operand(0),
                Op::Steps(pick, shape, _) => pick == way && shape.has(0, 0, 0) && operand(0),
                Op::Point(Point::Binary(it)) if it == way.binary() || it == bitwise => {
                    operand(0) || operand(1)
                }
                Op::Point(Point::Binary(it)) if it == way.opposite().binary() => {
                    operand(0) && operand(1)
                }
                Op::Point(Point::Binary(it)) if it == saturating => operand(0),
                Op::Point(Point::Select) => operand(1) && operand(2),
                _ => false,
            });
        }
        moves
    }
}
