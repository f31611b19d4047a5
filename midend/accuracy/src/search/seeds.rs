//! Seeds an e-graph from the exact algebra of its formula.
//!
//! Each sum is taken as a polynomial, in its leaves, roots and quotients, and is added expanded, in
//! Horner's forms, re-centred on the ranges, factored, decomposed as `p(q(x))`, and over its conjugate.
//! What has a division is also taken as one fraction, and split into a whole part and a remainder.

use std::collections::BTreeMap;

use dashu_int::ops::Abs;
use dashu_ratio::RBig;
use egg::{Id, Language};
use rustc_hash::FxHashMap;

use super::polynomial::Polynomial;
use super::rules::EGraph;
use crate::Operator::{self, Add, Divide, Multiply, MultiplyAdd, Negate, Sqrt, Subtract};
use crate::formula::{Formula, Term};
use crate::interval::Interval;
use crate::precision::power_of_two;
use crate::{Exact, Precision};

/// Past this many nodes, a polynomial gets only its plainest form.
const MAX_NODES: usize = 1200;
/// How deep the parts of a form get forms of their own.
const DEPTH: u32 = 2;
const MAX_FRACTION_TERMS: usize = 12;

/// A numerator, and a denominator that is never zero.
type Fraction = (Polynomial, Polynomial);

/// Adds a formula and its seeds, and gives its class.
pub fn plant(graph: &mut EGraph, formula: &Formula) -> Id {
    let mut seeder = Seeder { graph, radicands: BTreeMap::new(), known: FxHashMap::default() };
    let mut views: Vec<(Id, Polynomial, Fraction)> = Vec::new();
    let mut is_whole = vec![false; formula.len()];
    for term in formula {
        let id = seeder.graph.add(term.clone().map_children(|it| views[usize::from(it)].0));
        let atom = match &seeder.graph[id].data.constant {
            Some(number) => Polynomial::constant(number.0.clone()),
            None => Polynomial::variable(id),
        };
        let (mut plain, mut fraction) = (None, None);
        if let Term::Apply(operator, _) = *term {
            let operands = term.operands(|it| &views[usize::from(it)]);
            let whole = operands.map(|it| (it.1.clone(), one()));
            plain = combine(operator, whole.each_ref())
                .filter(|(it, under)| it.is_small() && *under == one());
            fraction = combine(operator, operands.map(|it| &it.2)).filter(|(over, under)| {
                [over, under].iter().all(|it| it.is_small() && it.0.len() <= MAX_FRACTION_TERMS)
            });
            if operator == Sqrt && atom.degree() > 0 {
                seeder.radicands.insert(id, operands[0].1.clone());
            }
            // The forms of a sum or of a product cover its parts, unless those are fractions.
            for &operand in term.children() {
                let kinds = [Some(operator), formula[operand].discriminant()];
                let is_sum = kinds.map(|it| matches!(it, Some(Add | Subtract)));
                is_whole[usize::from(operand)] |= plain.is_none()
                    || is_sum == [false, true]
                    || is_sum == [true, false] && views[usize::from(operand)].2.1.degree() > 0;
            }
            is_whole[views.len()] |= operator == Divide || operator == Sqrt;
        }
        let plain = plain.map_or(atom, |(polynomial, _)| polynomial);
        views.push((id, plain.clone(), fraction.unwrap_or((plain, one()))));
    }
    is_whole[formula.len() - 1] = true;
    for ((id, plain, fraction), _) in views.iter().zip(is_whole).rev().filter(|it| it.1) {
        if seeder.has_room() && plain.degree() > 0 {
            let mut forms = vec![seeder.class(plain, DEPTH)];
            forms.extend(seeder.quotients(*id, fraction));
            forms.extend(seeder.root_from_centre(*id));
            forms.into_iter().for_each(|form| _ = seeder.graph.union(*id, form));
        } else if plain.degree() == 0 {
            let number = seeder.number(plain.constant_term());
            seeder.graph.union(*id, number);
        }
    }
    views[views.len() - 1].0
}

fn one() -> Polynomial {
    Polynomial::constant(RBig::ONE)
}

fn combine(
    operator: Operator,
    [(a, under_a), (b, under_b), _]: [&Fraction; 3],
) -> Option<Fraction> {
    let (over, under) = match operator {
        Add if under_a == under_b => (a + b, under_a.clone()),
        Subtract if under_a == under_b => (a - b, under_a.clone()),
        Add => (&(a * under_b) + &(b * under_a), under_a * under_b),
        Subtract => (&(a * under_b) - &(b * under_a), under_a * under_b),
        Multiply => (a * b, under_a * under_b),
        Divide if !b.is_zero() => (a * under_b, under_a * b),
        Negate => (a.scaled(&RBig::NEG_ONE), under_a.clone()),
        Divide | Sqrt | Operator::Abs | MultiplyAdd => return None,
    };
    let scale = RBig::ONE / under.leading_coefficient();
    Some((over.scaled(&scale), under.scaled(&scale)))
}

/// Which variable Horner's rule takes out next, among those in the most terms.
#[derive(Clone, Copy, PartialEq)]
enum Nesting {
    None,
    Smallest,
    Largest,
}

/// A class to add, or if the flag is set to subtract.
type Signed = (bool, Id);

struct Seeder<'a> {
    graph: &'a mut EGraph,
    /// What each square root is of.
    radicands: BTreeMap<Id, Polynomial>,
    known: FxHashMap<Polynomial, Id>,
}

impl Seeder<'_> {
    fn has_room(&self) -> bool {
        self.graph.nodes().len() < MAX_NODES
    }

    fn apply(&mut self, operator: Operator, operands: &[Id]) -> Id {
        self.graph.add(Term::apply(operator, operands))
    }

    fn number(&mut self, number: RBig) -> Id {
        self.graph.add(Term::Number(Exact(number)))
    }

    fn range(&self, id: Id) -> Interval {
        self.graph[id].data.range
    }

    /// A class with the forms of a polynomial.
    fn class(&mut self, polynomial: &Polynomial, depth: u32) -> Id {
        if let Some(&id) = self.known.get(polynomial) {
            return id;
        }
        let id = self.nested(polynomial, Nesting::Largest);
        self.known.insert(polynomial.clone(), id);
        if polynomial.0.len() < 2 || !self.has_room() {
            return id;
        }
        let mut forms = Vec::new();
        if depth > 0 {
            forms.extend(self.factored(polynomial, depth - 1));
            forms.extend(self.decomposed(polynomial, depth - 1));
            forms.extend(self.conjugated(polynomial, depth - 1));
        }
        // Away from zero the shift is often exact. Across it, it still makes the terms smaller.
        let mut versions = vec![Some(polynomial.clone())];
        versions.extend([true, false].map(|only_clear| self.recentred(polynomial, only_clear)));
        versions.dedup();
        for version in versions.iter().rev().flatten() {
            for nesting in [Nesting::Smallest, Nesting::None, Nesting::Largest] {
                if self.has_room() {
                    forms.push(self.nested(version, nesting));
                    forms.extend(self.with_exact_constant(version, nesting));
                }
            }
        }
        forms.into_iter().for_each(|form| _ = self.graph.union(id, form));
        id
    }

    fn nested(&mut self, polynomial: &Polynomial, nesting: Nesting) -> Id {
        let (is_negative, id) = self.signed(polynomial, nesting);
        if is_negative { self.apply(Negate, &[id]) } else { id }
    }

    fn signed(&mut self, polynomial: &Polynomial, nesting: Nesting) -> Signed {
        let (mut rest, mut terms) = (polynomial.clone(), Vec::new());
        while let Some(variable) = self.next_variable(&rest, nesting) {
            let inner;
            (inner, rest) =
                rest.divide(&Polynomial::variable(variable)).expect("the parts are smaller");
            let (is_negative, inner) = self.signed(&inner, nesting);
            terms.push((is_negative, self.apply(Multiply, &[variable, inner])));
        }
        for (monomial, coefficient) in &rest.0 {
            let powers = monomial.0.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()));
            let product = self.product(coefficient.clone().abs(), powers.collect());
            terms.push((*coefficient < RBig::ZERO, product));
        }
        self.sum(terms)
    }

    fn next_variable(&self, polynomial: &Polynomial, nesting: Nesting) -> Option<Id> {
        let rank = |variable: Id| {
            let size = self.range(variable).greatest_magnitude();
            let terms = polynomial.0.keys().filter(|it| it.0.contains(&variable)).count();
            (terms, if nesting == Nesting::Largest { size } else { -size }, variable)
        };
        let ranks = polynomial.variables().into_iter().map(rank);
        let best = ranks.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        (best.0 > 1 && nesting != Nesting::None).then_some(best.2)
    }

    fn product(&mut self, coefficient: RBig, powers: Vec<(Id, usize)>) -> Id {
        let mut factors: Vec<_> =
            powers.into_iter().map(|(id, power)| self.power(id, power)).collect();
        if factors.is_empty() || !coefficient.is_one() {
            factors.push(self.number(coefficient));
        }
        factors
            .into_iter()
            .reduce(|all, it| self.apply(Multiply, &[it, all]))
            .expect("there is one")
    }

    fn power(&mut self, base: Id, exponent: usize) -> Id {
        if exponent == 1 {
            return base;
        }
        let half = self.power(base, exponent / 2);
        let square = self.apply(Multiply, &[half, half]);
        if exponent % 2 == 1 { self.apply(Multiply, &[square, base]) } else { square }
    }

    /// Always adds the two terms whose sum is smallest, since that is what each rounding costs.
    fn sum(&mut self, mut terms: Vec<Signed>) -> Signed {
        let range =
            |this: &Self, (negated, id)| if negated { -this.range(id) } else { this.range(id) };
        let mut ranges: Vec<_> = terms.iter().map(|&term| range(self, term)).collect();
        loop {
            let size = |&(i, j): &(usize, usize)| {
                (ranges[i].high + ranges[j].high).max(-ranges[i].low - ranges[j].low)
            };
            let pairs = (0..terms.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
            let least = pairs.map(|it| (size(&it), it)).min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, (i, j))) = least else { break };
            terms[i] = match (terms[i], terms.remove(j)) {
                ((false, a), (true, b)) | ((true, b), (false, a)) => {
                    (false, self.apply(Subtract, &[a, b]))
                }
                ((negated, a), (_, b)) => (negated, self.apply(Add, &[a, b])),
            };
            ranges.remove(j);
            ranges[i] = range(self, terms[i]);
        }
        terms.pop().unwrap_or_else(|| (false, self.number(RBig::ZERO)))
    }

    /// Adds the leading digits of the constant last, so that its own rounding is of the rest alone.
    fn with_exact_constant(&mut self, polynomial: &Polynomial, nesting: Nesting) -> Option<Id> {
        let constant = Exact(polynomial.constant_term());
        let nearest = self.graph.analysis.precision.nearest(&constant);
        let leading =
            short(nearest, nearest / 1024.0).filter(|_| Exact::of(nearest) != Some(constant))?;
        let rest = self.signed(&(polynomial - &Polynomial::constant(leading.clone())), nesting);
        Some(self.offset(leading, rest))
    }

    fn offset(&mut self, constant: RBig, (is_negative, rest): Signed) -> Id {
        let constant = self.number(constant);
        self.apply(if is_negative { Subtract } else { Add }, &[constant, rest])
    }

    /// The polynomial in `x - c`, for each variable with `c` about the middle of its range.
    fn recentred(&mut self, polynomial: &Polynomial, only_clear: bool) -> Option<Polynomial> {
        let mut shifted = polynomial.clone();
        for variable in polynomial.variables() {
            let range = self.range(variable);
            let is_clear = range.least_magnitude() > range.greatest_magnitude() / 8.0;
            let centre = short(range.middle(), range.width() / 8.0).filter(|it| !it.is_zero());
            let Some(centre) = centre.filter(|_| is_clear || !only_clear) else { continue };
            let amount = self.number(centre.clone().abs());
            let operator = if centre < RBig::ZERO { Add } else { Subtract };
            let distance = Polynomial::variable(self.apply(operator, &[variable, amount]));
            shifted = shifted.substitute(variable, &(&distance + &Polynomial::constant(centre)))?;
        }
        Some(shifted)
    }

    fn factored(&mut self, polynomial: &Polynomial, depth: u32) -> Option<Id> {
        let (factors, rest) = (polynomial.degree() > 1).then(|| polynomial.linear_factors())?;
        let mut powers: Vec<_> =
            factors.iter().map(|(it, power)| (self.class(it, 0), *power)).collect();
        if powers.is_empty() {
            return None;
        }
        if rest.degree() == 0 {
            return Some(self.product(rest.constant_term(), powers));
        }
        powers.push((self.class(&rest, depth), 1));
        Some(self.product(RBig::ONE, powers))
    }

    fn decomposed(&mut self, polynomial: &Polynomial, depth: u32) -> Option<Id> {
        let degree = polynomial.degree();
        let is_proper = |&outer: &usize| {
            degree.is_multiple_of(outer) && (outer < degree || polynomial.variables().len() > 1)
        };
        let (outer, inner) =
            (2..=degree).filter(is_proper).find_map(|it| polynomial.decompose(it))?;
        let inner = Polynomial::variable(self.class(&inner, depth));
        let step =
            |sum: Polynomial, it: &RBig| &(&sum * &inner) + &Polynomial::constant(it.clone());
        Some(self.class(&outer.iter().rev().fold(Polynomial::default(), step), depth))
    }

    /// `a + b√c` as `(a² - b²c) / (a - b√c)`, where that divisor is clear of zero.
    fn conjugated(&mut self, polynomial: &Polynomial, depth: u32) -> Option<Id> {
        let root =
            polynomial.variables().into_iter().rfind(|it| self.radicands.contains_key(it))?;
        let conjugate =
            polynomial.substitute(root, &Polynomial::variable(root).scaled(&RBig::NEG_ONE))?;
        let divisor = self.nested(&conjugate, Nesting::Largest);
        if self.range(divisor).least_magnitude() == 0.0 {
            return None;
        }
        let mut product = polynomial * &conjugate;
        for (&root, radicand) in self.radicands.iter().rev() {
            let step = |sum: Polynomial, pair: &[Polynomial]| {
                let odd =
                    pair.get(1).map(|it| it * &Polynomial::variable(root)).unwrap_or_default();
                Some(&(&(&sum * radicand) + &pair[0]) + &odd).filter(Polynomial::is_small)
            };
            product =
                product.by_powers(root).chunks(2).rev().try_fold(Polynomial::default(), step)?;
        }
        let parts = [self.class(&product, depth), self.class(&conjugate, 0)];
        Some(self.apply(Divide, &parts))
    }

    /// A square root as its typical value plus a small quotient.
    fn root_from_centre(&mut self, id: Id) -> Option<Id> {
        let centre = self.centre(id).filter(|_| self.radicands.contains_key(&id))?;
        let excess = &Polynomial::variable(id) - &Polynomial::constant(centre.clone());
        let excess = self.conjugated(&excess, 1)?;
        Some(self.offset(centre, (false, excess)))
    }

    fn centre(&self, id: Id) -> Option<RBig> {
        let class = &self.graph[id].data;
        short(class.typical, class.typical.abs().min(class.range.width()) / 32.0)
    }

    fn quotients(&mut self, id: Id, (over, under): &Fraction) -> Vec<Id> {
        let (mut over, mut under) = (over.clone(), under.clone());
        for (factor, power) in
            under.linear_factors().0.into_iter().chain([(under.clone(), 1), (over.clone(), 1)])
        {
            for _ in 0..power {
                if let (Some(a), Some(b)) =
                    (over.divide_exactly(&factor), under.divide_exactly(&factor))
                {
                    (over, under) = (a, b);
                }
            }
        }
        let scale = RBig::ONE / under.leading_coefficient();
        let (over, under) = (over.scaled(&scale), under.scaled(&scale));
        if under.degree() == 0 {
            return vec![self.class(&over, DEPTH)];
        }
        let mut wholes = vec![Polynomial::default()];
        wholes.extend(over.divide(&under).map(|(quotient, _)| quotient));
        wholes.extend(self.centre(id).map(Polynomial::constant));
        wholes.dedup();
        let divisor = self.class(&under, 1);
        let form = |whole: Polynomial| {
            let rest = Some(&over - &(&whole * &under)).filter(Polynomial::is_small)?;
            let rest = self.class(&rest, 1);
            let rest = self.apply(Divide, &[rest, divisor]);
            let whole = (!whole.is_zero()).then(|| self.class(&whole, 1));
            Some(whole.map_or(rest, |whole| self.apply(Add, &[whole, rest])))
        };
        wholes.into_iter().filter_map(form).collect()
    }
}

/// A number with few binary digits that is within `tolerance` of `value`.
fn short(value: f64, tolerance: f64) -> Option<RBig> {
    let unit = power_of_two(Precision::Double.grain(tolerance) + Precision::Double.digits());
    RBig::try_from((value / unit).round() * unit).ok().filter(|_| tolerance != 0.0)
}
