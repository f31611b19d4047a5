//! Polynomials with exact coefficients. A variable is a class of the e-graph.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, Mul, Sub};

use dashu_ratio::RBig;
use egg::Id;

use crate::exact::is_reasonable;

const MAX_TERMS: usize = 64;
const MAX_DEGREE: usize = 16;

/// The variables from the greatest down, each as often as its power.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Monomial(pub Vec<Id>);

/// By degree first, so that division ends.
impl Ord for Monomial {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.0.len(), &self.0).cmp(&(other.0.len(), &other.0))
    }
}

impl PartialOrd for Monomial {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Monomial {
    fn times(&self, other: &Monomial) -> Monomial {
        let mut all = [&self.0[..], &other.0].concat();
        all.sort_by(|a, b| b.cmp(a));
        Monomial(all)
    }

    fn over(&self, divisor: &Monomial) -> Option<Monomial> {
        let mut rest = self.0.clone();
        for variable in &divisor.0 {
            rest.remove(rest.iter().position(|it| it == variable)?);
        }
        Some(Monomial(rest))
    }

    /// The power of a variable, and the rest.
    fn split(&self, variable: Id) -> (usize, Monomial) {
        let rest: Vec<_> = self.0.iter().copied().filter(|&it| it != variable).collect();
        (self.0.len() - rest.len(), Monomial(rest))
    }
}

/// No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(pub BTreeMap<Monomial, RBig>);

impl Polynomial {
    fn term(monomial: Monomial, coefficient: RBig) -> Self {
        let mut term = Polynomial::default();
        term.add_term(monomial, coefficient);
        term
    }

    pub fn constant(value: RBig) -> Self {
        Polynomial::term(Monomial::default(), value)
    }

    pub fn variable(variable: Id) -> Self {
        Polynomial::term(Monomial(vec![variable]), RBig::ONE)
    }

    fn add_term(&mut self, monomial: Monomial, coefficient: RBig) {
        let sum = self.0.remove(&monomial).map_or(coefficient.clone(), |it| it + coefficient);
        if !sum.is_zero() {
            self.0.insert(monomial, sum);
        }
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_small(&self) -> bool {
        self.0.len() <= MAX_TERMS
            && self.degree() <= MAX_DEGREE
            && self.0.values().all(is_reasonable)
    }

    pub fn degree(&self) -> usize {
        self.0.last_key_value().map_or(0, |(monomial, _)| monomial.0.len())
    }

    pub fn leading_coefficient(&self) -> RBig {
        self.0.last_key_value().map_or(RBig::ZERO, |(_, coefficient)| coefficient.clone())
    }

    pub fn constant_term(&self) -> RBig {
        self.0.get(&Monomial::default()).cloned().unwrap_or_default()
    }

    pub fn variables(&self) -> BTreeSet<Id> {
        self.0.keys().flat_map(|monomial| &monomial.0).copied().collect()
    }

    pub fn scaled(&self, factor: &RBig) -> Self {
        self * &Polynomial::constant(factor.clone())
    }

    fn power(&self, exponent: usize) -> Option<Self> {
        let one = Polynomial::constant(RBig::ONE);
        (0..exponent).try_fold(one, |power, _| Some(&power * self).filter(Polynomial::is_small))
    }

    /// What multiplies each power of a variable, from the zeroth.
    pub fn by_powers(&self, variable: Id) -> Vec<Polynomial> {
        let mut coefficients = vec![Polynomial::default()];
        for (monomial, coefficient) in &self.0 {
            let (power, rest) = monomial.split(variable);
            coefficients.resize(coefficients.len().max(power + 1), Polynomial::default());
            coefficients[power].add_term(rest, coefficient.clone());
        }
        coefficients
    }

    pub fn substitute(&self, variable: Id, value: &Polynomial) -> Option<Self> {
        self.by_powers(variable).iter().rev().try_fold(Polynomial::default(), |sum, coefficient| {
            Some(&(&sum * value) + coefficient).filter(Polynomial::is_small)
        })
    }

    /// The quotient and the remainder, unless they grow too large.
    pub fn divide(&self, divisor: &Polynomial) -> Option<(Self, Self)> {
        let (lead, scale) = divisor.0.last_key_value()?;
        let (mut quotient, mut rest) = (Polynomial::default(), self.clone());
        while let Some((monomial, coefficient)) = rest
            .0
            .iter()
            .rev()
            .find_map(|(it, coefficient)| Some((it.over(lead)?, coefficient / scale)))
        {
            for (other, factor) in &divisor.0 {
                rest.add_term(monomial.times(other), -(&coefficient * factor));
            }
            quotient.add_term(monomial, coefficient);
            if quotient.0.len() > MAX_TERMS {
                return None;
            }
        }
        Some((quotient, rest))
    }

    pub fn divide_exactly(&self, divisor: &Polynomial) -> Option<Self> {
        self.divide(divisor).and_then(|(quotient, rest)| rest.is_zero().then_some(quotient))
    }

    /// The factors `x - r` and `x ± y` with their powers, and what is left.
    pub fn linear_factors(&self) -> (Vec<(Polynomial, usize)>, Polynomial) {
        let (variables, mut candidates) = (self.variables(), Vec::new());
        for &variable in &variables {
            let x = Polynomial::variable(variable);
            // A root for all values of the other variables is one for any monomial of them.
            let by_powers = self.by_powers(variable);
            let Some((others, _)) = by_powers.last().and_then(|it| it.0.last_key_value()) else {
                continue;
            };
            let slice =
                by_powers.iter().map(|it| it.0.get(others).map_or(0.0, |it| it.to_f64().value()));
            let roots =
                likely_roots(&slice.collect::<Vec<_>>()).into_iter().filter_map(simplest_near);
            candidates.extend(roots.map(|root| &x - &Polynomial::constant(root)));
            for &other in variables.range(..variable).filter(|_| variables.len() <= 4) {
                candidates
                    .extend([&x - &Polynomial::variable(other), &x + &Polynomial::variable(other)]);
            }
        }
        let (mut factors, mut rest) = (Vec::new(), self.clone());
        for candidate in candidates {
            let mut power = 0;
            while rest.degree() > 0
                && let Some(quotient) = rest.divide_exactly(&candidate)
            {
                (rest, power) = (quotient, power + 1);
            }
            factors.extend((power > 0).then_some((candidate, power)));
        }
        (factors, rest)
    }

    /// Writes it as `p(q)` with `p` of this degree. Gives the coefficients of `p` from the zeroth, and `q`.
    pub fn decompose(&self, degree: usize) -> Option<(Vec<RBig>, Polynomial)> {
        let (lead, scale) = self.0.last_key_value()?;
        let root = Monomial(lead.0.iter().copied().step_by(degree).collect());
        let mut inner = Polynomial::term(root, RBig::ONE);
        let next_power = inner.power(degree - 1)?.0.pop_last()?.0;
        // Only `q` to the full power reaches the highest terms, which give its own one by one.
        let monic = self.scaled(&(RBig::ONE / scale));
        for _ in 0..MAX_DEGREE {
            let Some((monomial, excess)) = (&monic - &inner.power(degree)?).0.pop_last() else {
                break;
            };
            let Some(term) =
                monomial.over(&next_power).filter(|it| !it.0.is_empty() && monomial < *lead)
            else {
                break;
            };
            inner.add_term(term, excess / RBig::from(degree));
        }
        let (mut outer, mut rest) = (Vec::new(), self.clone());
        while !rest.is_zero() {
            let (quotient, digit) = rest.divide(&inner).filter(|(_, digit)| digit.degree() == 0)?;
            outer.push(digit.constant_term());
            rest = quotient;
        }
        Some((outer, inner))
    }
}

/// The real roots of a polynomial and of its derivatives, in order. A repeated root is a simple one
/// of some derivative, where bisection finds it closely.
fn likely_roots(coefficients: &[f64]) -> Vec<f64> {
    let [lower @ .., lead] = coefficients else { return Vec::new() };
    let derivative: Vec<_> =
        (1..coefficients.len()).map(|it| coefficients[it] * it as f64).collect();
    let mut roots = likely_roots(&derivative);
    let reach = 1.0 + lower.iter().fold(0.0, |most, it| (it / lead).abs().max(most));
    let ends = [&[-reach], &roots[..], &[reach]].concat();
    let is_positive = |x: f64| coefficients.iter().rev().fold(0.0, |sum, it| sum * x + it) > 0.0;
    for pair in ends.windows(2).filter(|pair| is_positive(pair[0]) != is_positive(pair[1])) {
        let (mut low, mut high) = (pair[0], pair[1]);
        for _ in 0..100 {
            let middle = 0.5 * (low + high);
            *(if is_positive(middle) == is_positive(pair[0]) { &mut low } else { &mut high }) =
                middle;
        }
        roots.push(if low.abs() < 1e-25 * reach { 0.0 } else { low });
    }
    roots.sort_by(f64::total_cmp);
    roots.dedup_by(|a, b| (*a - *b).abs() <= 1e-13 * a.abs());
    roots
}

fn simplest_near(value: f64) -> Option<RBig> {
    let [low, high] = [-1e-11, 1e-11].map(|shift| RBig::try_from(value + shift * value.abs()).ok());
    let simplest = if value == 0.0 { RBig::ZERO } else { RBig::simplest_in(low?, high?) };
    Some(simplest)
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: &Polynomial) -> Polynomial {
        let mut sum = self.clone();
        other.0.iter().for_each(|(monomial, it)| sum.add_term(monomial.clone(), it.clone()));
        sum
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: &Polynomial) -> Polynomial {
        self.add(&other.scaled(&RBig::NEG_ONE))
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: &Polynomial) -> Polynomial {
        let mut product = Polynomial::default();
        for (monomial, coefficient) in &self.0 {
            for (second, factor) in &other.0 {
                product.add_term(monomial.times(second), coefficient * factor);
            }
        }
        product
    }
}
