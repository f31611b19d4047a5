//! Bounds the round-off of a formula over one box of inputs.
//!
//! With `a` real and `ã = a + e(a)` computed, each operation's error is exactly linear in its
//! operands' errors, plus its own rounding `d`:
//!
//! ```text
//! e(a * b) = b̃ e(a) + a e(b) + d        e(a / b) = (e(a) - (a / b) e(b)) / b̃ + d
//! e(a + b) = e(a) + e(b) + d            e(√a) = e(a) / (√ã + √a) + d
//! ```
//!
//! A forward pass encloses those slopes. A backward pass multiplies them out, to a first-order Taylor
//! form with no remainder: one coefficient for each rounding, so that an error that takes two paths
//! can cancel. The slopes also enclose the derivatives, which gives the range a mean-value form.

use egg::Language;

use crate::formula::{Formula, Term};
use crate::interval::{Interval, is_power_of_two};
use crate::precision::{difference, enclose, power_of_two};
use crate::{Operator, Precision};

/// What is known of a leaf.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    /// Holds the computed value.
    pub range: Interval,
    /// The magnitude of the computed value is at least this.
    pub gap: f64,
    pub error: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hazard {
    ZeroDivisor,
    NegativeRoot,
    Overflow,
}

/// A hazard, and the number of the term that has it.
pub type Failure = (Hazard, usize);

#[derive(Clone, Copy)]
pub struct Enclosure {
    pub real: Interval,
    pub computed: Interval,
    /// Holds the computed value less the real one.
    pub error: Interval,
}

#[derive(Clone, Copy)]
struct Step {
    value: Enclosure,
    /// The computed value is a multiple of two to this power, which is the greatest if it is constant.
    grain: i32,
    slopes: [Interval; 3],
    /// The part of the error that the slopes do not account for.
    own_error: Interval,
}

impl Step {
    fn source(value: Enclosure, precision: Precision) -> Step {
        let grain = precision.grain_of(value.computed);
        Step { value, grain, slopes: [Interval::ZERO; 3], own_error: value.error }
    }
}

pub struct Analysis<'a> {
    formula: &'a Formula,
    pub inputs: &'a [Input],
    precision: Precision,
    steps: Vec<Step>,
    /// How the result moves with each term.
    weights: Vec<Interval>,
    /// Whether the slopes enclose the derivatives, which they do not across a corner.
    is_smooth: bool,
}

impl<'a> Analysis<'a> {
    pub fn new(formula: &'a Formula, inputs: &'a [Input], precision: Precision) -> Self {
        let step = |term: &Term| {
            let mut value =
                Enclosure { real: Interval::ZERO, computed: Interval::ZERO, error: Interval::ZERO };
            if let Term::Number(number) = term {
                let nearest = precision.nearest(number);
                (value.real, value.computed) = (enclose(&number.0), Interval::point(nearest));
                value.error = difference(nearest, number);
            }
            Step::source(value, precision)
        };
        let steps = formula.iter().map(step).collect();
        Analysis { formula, inputs, precision, steps, weights: Vec::new(), is_smooth: true }
    }

    /// `region` holds the real value of each leaf.
    pub fn enclose(&mut self, region: &[Interval]) -> Result<Enclosure, Failure> {
        self.is_smooth = true;
        for (index, term) in self.formula.iter().enumerate() {
            match *term {
                Term::Number(_) if self.steps[index].value.computed.is_bounded() => {}
                Term::Number(_) => return Err((Hazard::Overflow, index)),
                Term::Leaf(leaf) => {
                    let (Input { range, error, .. }, real) = (self.inputs[leaf], region[leaf]);
                    let computed = real.widened(error).within(range);
                    let value = Enclosure { real, computed, error: Interval::around(error) };
                    self.steps[index] = Step::source(value, self.precision);
                }
                Term::Apply(operator, [left, right, _]) => {
                    let operands = term.operands(|id| self.steps[usize::from(id)]);
                    let step = self.step(operator, &operands, left == right);
                    self.steps[index] = step.map_err(|hazard| (hazard, index))?;
                }
            }
        }

        self.weights.clear();
        self.weights.resize(self.steps.len() - 1, Interval::ZERO);
        self.weights.push(Interval::ONE);
        let mut error = Interval::ZERO;
        for (index, term) in self.formula.iter().enumerate().rev() {
            let (weight, step) = (self.weights[index], &self.steps[index]);
            error = error + weight * step.own_error;
            for (&operand, &slope) in term.children().iter().zip(&step.slopes) {
                let sum = &mut self.weights[usize::from(operand)];
                *sum = *sum + weight * slope;
            }
        }
        let result = self.steps[self.steps.len() - 1].value;
        Ok(Enclosure { error: error.within(result.error), ..result })
    }

    /// The same, with the real range tightened by its mean-value form.
    pub fn enclose_range(&mut self, region: &[Interval]) -> Result<Enclosure, Failure> {
        let whole = self.enclose(region)?;
        if !self.is_smooth {
            return Ok(whole);
        }
        let (mut middles, mut spread) = (Vec::<Interval>::new(), Interval::ZERO);
        for (index, term) in self.formula.iter().enumerate() {
            middles.push(match *term {
                Term::Number(_) => self.steps[index].value.real,
                Term::Leaf(leaf) => {
                    let middle = Interval::point(region[leaf].middle());
                    spread = spread + self.weights[index] * (region[leaf] - middle);
                    middle
                }
                Term::Apply(operator, _) => {
                    operator.over(term.operands(|id| middles[usize::from(id)]), false)
                }
            });
        }
        Ok(Enclosure { real: whole.real.within(middles[middles.len() - 1] + spread), ..whole })
    }

    fn step(&mut self, op: Operator, operands: &[Step; 3], are_same: bool) -> Result<Step, Hazard> {
        let values = operands.each_ref().map(|it| it.value);
        let [a, b, _] = values;
        let either = |value: Enclosure| value.real.hull(value.computed);
        let real = op.over(values.map(|it| it.real), are_same);
        let (zero, one) = (Interval::ZERO, Interval::ONE);
        let mut unexplained = zero;
        let slopes = match op {
            Operator::Add => [one, one, zero],
            Operator::Subtract => [one, -one, zero],
            Operator::Multiply | Operator::MultiplyAdd => [either(b), a.real, one],
            Operator::Divide if either(b).least_magnitude() == 0.0 => {
                return Err(Hazard::ZeroDivisor);
            }
            Operator::Divide => [either(b).reciprocal(), -real / either(b), zero],
            Operator::Negate => [-one, zero, zero],
            Operator::Abs if either(a).low >= 0.0 => [one, zero, zero],
            Operator::Abs if either(a).high <= 0.0 => [-one, zero, zero],
            Operator::Abs => [Interval::around(1.0), zero, zero],
            Operator::Sqrt if a.computed.low < 0.0 => return Err(Hazard::NegativeRoot),
            Operator::Sqrt if either(a).low > a.error.greatest_magnitude() => {
                [Interval::point(0.5) / either(a).sqrt(), zero, zero]
            }
            // Near zero the slope has no bound, but |√ã - √a| is at most √|ã - a|.
            Operator::Sqrt => {
                self.is_smooth = false;
                unexplained = Interval::around(a.error.abs().sqrt().high);
                [zero; 3]
            }
        };
        let carried =
            (0..op.arity()).fold(unexplained, |sum, at| sum + slopes[at] * values[at].error);
        let unrounded = op.over(values.map(|it| it.computed), are_same).within(real + carried);
        if unrounded.greatest_magnitude() > self.precision.greatest() || !carried.is_bounded() {
            return Err(Hazard::Overflow);
        }
        let (rounding, grain) = self.rounding(op, operands, unrounded);
        let [low, high] = [unrounded.low, unrounded.high].map(|end| self.precision.round(end));
        let (computed, rounding) = (Interval::new(low, high), Interval::around(rounding));
        Ok(Step {
            value: Enclosure { real, computed, error: carried + rounding },
            grain: grain.max(self.precision.grain_of(computed)),
            slopes,
            own_error: unexplained + rounding,
        })
    }

    /// The most that rounding loses, and the grain of the unrounded result.
    fn rounding(&self, op: Operator, [a, b, c]: &[Step; 3], unrounded: Interval) -> (f64, i32) {
        let precision = self.precision;
        let size = |step: &Step| step.value.computed.greatest_magnitude();
        let scales =
            |step: &Step| step.value.computed.width() == 0.0 && is_power_of_two(size(step));
        let product = a.grain.saturating_add(b.grain);
        // An operand of a sum is a float, so the sum loses no more than the other.
        let (grain, keeps_digits, limit) = match op {
            Operator::Negate | Operator::Abs => return (0.0, a.grain),
            Operator::Add | Operator::Subtract => {
                (a.grain.min(b.grain), false, size(a).min(size(b)))
            }
            Operator::Multiply => (product, scales(a) || scales(b), f64::INFINITY),
            Operator::MultiplyAdd => (product.min(c.grain), false, f64::INFINITY),
            Operator::Divide if scales(b) => (a.grain.saturating_sub(b.grain), true, f64::INFINITY),
            Operator::Divide | Operator::Sqrt => (i32::MIN, false, f64::INFINITY),
        };
        let magnitude = unrounded.greatest_magnitude();
        let fits =
            keeps_digits || magnitude <= power_of_two(grain.saturating_add(precision.digits()));
        let lost = match fits && grain >= precision.finest_grain() || magnitude == 0.0 {
            true => 0.0,
            false if keeps_digits => precision.worst_rounding(0.0),
            false => precision.worst_rounding(magnitude).min(limit),
        };
        (lost, grain)
    }
}
