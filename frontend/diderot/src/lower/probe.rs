//! Probes: separable convolution on vectors.
//!
//! Whole rows of samples are loaded and weighed along the slowest axis first, so only the last sum
//! is across lanes. A derivative differs only in its weights. The code is straight and always in
//! one form, so the midend's value numbering shares positions, weights and partial sums among
//! `inside`, a probe and its derivatives, wherever in a method they stand.

use std::mem::offset_of;
use std::ops::Range;

use davit_diderot_abi::{Border, Lanes, VECTOR_BYTES, View, index_bias};
use davit_midend::ir::{self, BinaryOp, Conversion, LaneOp, UnaryOp, Value};
use rustc_hash::FxHashMap;

use super::code::{Code, Parts};
use super::routines::Routine;
use crate::tensor::{Machine, Tensor, TensorOp};
use crate::tree::{Convolution, Operand};
use crate::types::{Shape, Type};

/// A probe that is at most this many samples outside is taken to be on the edge, where rounding
/// may have put it.
const TOLERANCE: f64 = 1.0 / 256.0;

/// How many times each axis is differentiated, or which sample under the kernel is meant.
type PerAxis = [usize; 3];

struct Probe<'code, 'unit, 'a> {
    code: &'code mut Code<'unit, 'a>,
    convolution: Convolution,
    view: Value,
    /// For each axis, the fraction of the position in every lane, and -1 where it is mirrored.
    fractions: Vec<Value>,
    signs: Vec<Value>,
    /// The address of the first sample under the kernel.
    corner: Value,
    sample: Shape,
    weights: FxHashMap<(usize, usize), Vec<Value>>,
    sums: FxHashMap<(usize, PerAxis, PerAxis, usize), Value>,
}

impl Code<'_, '_> {
    pub fn inside(
        &mut self,
        convolution: Convolution,
        view: &Operand,
        position: &Operand,
    ) -> Value {
        let view = self.scalar(view);
        let index = self.index_position(convolution.dimension, view, position);
        self.is_deeper(convolution, view, &index, 0.0)
    }

    pub fn probe(
        &mut self,
        convolution: Convolution,
        view: &Operand,
        position: &Operand,
        shape: Shape,
    ) -> Parts {
        let (view, dimension, lanes) = (self.scalar(view), convolution.dimension, self.lanes());
        let index = self.index_position(dimension, view, position);
        if convolution.border == Border::None {
            self.check_inside(convolution, view, &index, position);
        }
        let cells = Vec::from_iter(
            index.iter().enumerate().map(|(part, &x)| self.cell(convolution, view, part, x)),
        );
        let (mut corner, mut fractions, mut signs) =
            (self.view_word(view, offset_of!(View, base)), vec![], vec![]);
        let sample = shape
            [..shape.len() - Type::point(dimension).extents().len() * convolution.order]
            .to_vec();
        for axis in 0..dimension {
            let (cell, lane) = (&cells[axis / lanes], axis % lanes);
            let stride = match axis {
                0 => self
                    .builder
                    .i64(self.unit.format(&Type::Tensor(sample.clone())).sample_bytes() as i64),
                _ => self.stride(view, axis),
            };
            let whole = self.biased_bits(cell.whole, lane);
            let distance = self.builder.mul(whole, stride);
            corner = self.builder.add(corner, distance);
            fractions.push(self.spread(cell.fraction, lane));
            signs.extend(cell.sign.map(|sign| self.spread(sign, lane)));
        }
        let (weights, sums) = Default::default();
        Probe { code: self, convolution, view, fractions, signs, corner, sample, weights, sums }
            .in_world(shape)
            .parts
    }

    fn view_word(&mut self, view: Value, offset: usize) -> Value {
        let class = self.class("settled", true);
        self.builder.load(ir::Type::I64, view, offset as i32, class)
    }

    fn stride(&mut self, view: Value, axis: usize) -> Value {
        self.view_word(view, offset_of!(View, strides) + axis * size_of::<u64>())
    }

    /// One of the vectors of a [`Lanes`] in the view.
    fn view_vector(&mut self, view: Value, offset: usize, part: usize) -> Value {
        let class = self.class("settled", true);
        self.builder.load(self.real().vector(), view, (offset + part * VECTOR_BYTES) as i32, class)
    }

    fn view_matrix(&mut self, view: Value, offset: usize, dimension: usize) -> Tensor<Value> {
        let width = self.row_parts(&[dimension]);
        let part = |index| {
            self.view_vector(view, offset + index / width * size_of::<Lanes>(), index % width)
        };
        Tensor { shape: vec![dimension; 2], parts: (0..dimension * width).map(part).collect() }
    }

    fn splat(&mut self, number: f64) -> Value {
        self.builder.float(self.real().vector(), number)
    }

    /// The position in units of samples. Spare lanes are zero.
    fn index_position(&mut self, dimension: usize, view: Value, position: &Operand) -> Parts {
        let mut parts = self.read(position);
        if dimension == 1 {
            parts[0] = self.pack(&parts);
        }
        for (index, part) in parts.iter_mut().enumerate() {
            let origin = self.view_vector(view, offset_of!(View, origin), index);
            *part = self.builder.float_sub(*part, origin);
        }
        let columns = self.view_matrix(view, offset_of!(View, columns), dimension);
        self.apply(&TensorOp::Contract(1), &[Tensor { shape: vec![dimension], parts }, columns])
            .parts
    }

    /// Whether the position is more than `depth` samples within where the kernel fits.
    fn is_deeper(
        &mut self,
        convolution: Convolution,
        view: Value,
        index: &[Value],
        depth: f64,
    ) -> Value {
        let (lanes, start) = (self.lanes(), convolution.kernel.support() as f64 - 1.0);
        let tests = Vec::from_iter(index.iter().enumerate().map(|(part, &x)| {
            let is_axis = |lane| part * lanes + lane < convolution.dimension;
            let starts = self
                .builder
                .vector(self.real().vector(), |lane| if is_axis(lane) { start } else { -1.0 });
            let ends = self.view_vector(view, offset_of!(View, ends), part);
            let (above, below) =
                (self.builder.float_sub(x, starts), self.builder.float_sub(ends, x));
            let margins =
                [self.splat(depth), self.builder.binary(BinaryOp::FloatMin, above, below)];
            self.builder.lanes(LaneOp::AllLess, &margins)
        }));
        tests.into_iter().reduce(|all, test| self.builder.and(all, test)).expect("there is an axis")
    }

    /// The first test is that of `inside`, so it folds away where the program has made it.
    fn check_inside(
        &mut self,
        convolution: Convolution,
        view: Value,
        index: &[Value],
        position: &Operand,
    ) {
        let (is_inside, fine, doubtful) = (
            self.is_deeper(convolution, view, index, 0.0),
            self.builder.block(),
            self.builder.block(),
        );
        self.builder.branch(is_inside, fine, doubtful);
        self.builder.switch_to(doubtful);
        let is_on_edge = self.is_deeper(convolution, view, index, -TOLERANCE);
        self.require(is_on_edge, |code| {
            let arguments =
                [code.source_place(), view, code.format(&position.ty), code.address(position)];
            code.ask(Routine::FailProbe, &arguments);
        });
        self.builder.jump(fine, &[]);
        self.builder.switch_to(fine);
    }

    /// Splits one vector of a position, and brings it to where the view has samples.
    fn cell(&mut self, convolution: Convolution, view: Value, part: usize, x: Value) -> Cell {
        let floor = |code: &mut Self, it| code.builder.unary(UnaryOp::Floor, it);
        let whole = floor(self, x);
        let mut cell = Cell { whole, fraction: self.builder.float_sub(x, whole), sign: None };
        if matches!(convolution.border, Border::Wrap | Border::Mirror) {
            // A count that rounding puts one out leaves the cell in the margin, which is as good.
            let [size, inverse] = [offset_of!(View, sizes), offset_of!(View, inverse_sizes)]
                .map(|it| self.view_vector(view, it, part));
            let copies = self.builder.float_mul(x, inverse);
            let copies = floor(self, copies);
            let skipped = self.builder.float_mul(copies, size);
            cell.whole = self.builder.float_sub(whole, skipped);
            if convolution.border == Border::Mirror {
                // In every other copy `n + f` stands for `(size - 2 - n) + (1 - f)`.
                let [half, one, two, minus_two] = [0.5, 1.0, 2.0, -2.0].map(|it| self.splat(it));
                let pairs = self.builder.float_mul(copies, half);
                let pairs = floor(self, pairs);
                let is_odd = self.mul_add(pairs, minus_two, copies);
                let (sign, last) =
                    (self.mul_add(is_odd, minus_two, one), self.builder.float_sub(size, two));
                let start = self.builder.float_mul(is_odd, last);
                let (whole, fraction) = (
                    self.mul_add(sign, cell.whole, start),
                    self.mul_add(sign, cell.fraction, is_odd),
                );
                cell = Cell { whole, fraction, sign: Some(sign) };
            }
        }
        if convolution.border != Border::None {
            // This also takes a NaN to a place that can be read.
            let (least, greatest) = (
                self.splat(-1.0 - convolution.kernel.support() as f64),
                self.view_vector(view, offset_of!(View, limit), part),
            );
            let raised = self.builder.binary(BinaryOp::FloatMax, cell.whole, least);
            cell.whole = self.builder.binary(BinaryOp::FloatMin, raised, greatest);
        }
        let bias = self.splat(index_bias(self.unit.program.precision.real));
        Cell { whole: self.builder.float_add(cell.whole, bias), ..cell }
    }

    fn biased_bits(&mut self, wholes: Value, lane: usize) -> Value {
        let whole = self.extract(wholes, lane);
        if self.real() == ir::Type::F64 {
            return self.builder.convert(Conversion::Bitcast, ir::Type::I64, whole);
        }
        let bits = self.builder.convert(Conversion::Bitcast, ir::Type::I32, whole);
        self.builder.convert(Conversion::ZeroExtend, ir::Type::I64, bits)
    }

    /// The language fixes no rounding within a probe, so this is fused where that is quick.
    fn mul_add(&mut self, left: Value, right: Value, addend: Value) -> Value {
        if self.unit.has_fma {
            return self.builder.mul_add(left, right, addend);
        }
        let product = self.builder.float_mul(left, right);
        self.builder.float_add(product, addend)
    }
}

struct Cell {
    /// With [`index_bias`] added, once it is complete.
    whole: Value,
    fraction: Value,
    sign: Option<Value>,
}

impl Probe<'_, '_, '_> {
    /// Takes each derivative along the image's axes, and turns them into those along the world's.
    fn in_world(&mut self, shape: Shape) -> Tensor<Value> {
        let Convolution { dimension, order, .. } = self.convolution;
        let (count, mut known) = (dimension.pow(order as u32), FxHashMap::default());
        let partials = Vec::from_iter((0..count).map(|index| {
            let mut orders = [0; 3];
            (0..order)
                .for_each(|place| orders[index / dimension.pow(place as u32) % dimension] += 1);
            known.entry(orders).or_insert_with(|| self.along_axes(orders)).clone()
        }));
        if order == 0 {
            return partials[0].clone();
        }
        let code = &mut *self.code;
        let rows = code.view_matrix(self.view, offset_of!(View, rows), dimension);
        if dimension == 1 {
            let scale = code.gather(Vec::new(), &[rows], |_| (0, 0));
            return (0..order).fold(partials[0].clone(), |it, _| {
                code.apply(&TensorOp::MULTIPLY, &[it, scale.clone()])
            });
        }
        let mut tensor =
            code.gather(shape.clone(), &partials, |index| (index % count, index / count));
        // Each turn brings another derivative's axis last. They are symmetric, so any order will do.
        let turned = |index: usize| {
            let (within, rest) = (index % count, count / dimension);
            (0, index - within + within % rest * dimension + within / rest)
        };
        for turn in 0..order {
            if turn > 0 {
                tensor = code.gather(shape.clone(), &[tensor], turned);
            }
            tensor = code.apply(&TensorOp::Contract(1), &[tensor, rows.clone()]);
        }
        tensor
    }

    fn taps(&self) -> usize {
        2 * self.convolution.kernel.support()
    }

    fn sample_bytes(&self) -> usize {
        self.code.unit.format(&Type::Tensor(self.sample.clone())).sample_bytes()
    }

    /// The first sample of each vector of weights. The last vector overlaps the one before it
    /// rather than reach samples outside the kernel, which might be NaNs.
    fn windows(&self) -> Vec<usize> {
        let (taps, lanes) = (self.taps(), self.code.lanes());
        (0..taps).step_by(lanes).map(|start| start.min(taps.saturating_sub(lanes))).collect()
    }

    fn along_axes(&mut self, orders: PerAxis) -> Tensor<Value> {
        let (bytes, lanes, taps) = (self.sample_bytes(), self.code.lanes(), self.taps());
        let parts = if self.sample.is_empty() {
            let (windows, weights) = (self.windows(), self.weights(0, orders[0]));
            let sum = self.sum(0..windows.len(), &|this, index| {
                (weights[index], this.across(1, orders, [0; 3], windows[index] * bytes))
            });
            vec![self.code.sum_lanes(sum, lanes.min(taps))]
        } else if bytes < VECTOR_BYTES {
            // Two samples to a vector.
            let sum = self.sum(0..taps / 2, &|this, pair| {
                let (vector, lane) = this.weight(0, orders[0], 2 * pair);
                let weights = this
                    .code
                    .builder
                    .lanes(LaneOp::Shuffle([0, 0, 1, 1].map(|it| lane as u8 + it)), &[vector; 2]);
                (weights, this.across(1, orders, [0; 3], pair * VECTOR_BYTES))
            });
            vec![self.code.fold_halves(sum)]
        } else {
            (0..bytes)
                .step_by(VECTOR_BYTES)
                .map(|offset| self.across(0, orders, [0; 3], offset))
                .collect()
        };
        Tensor { shape: self.sample.clone(), parts }
    }

    /// One vector, `offset` bytes into the samples, summed over `axis` and all slower axes.
    fn across(&mut self, axis: usize, mut orders: PerAxis, taps: PerAxis, offset: usize) -> Value {
        if axis == self.convolution.dimension {
            return self.load(orders[axis - 1], taps, offset);
        }
        orders[..axis].fill(0);
        if let Some(&sum) = self.sums.get(&(axis, orders, taps, offset)) {
            return sum;
        }
        let sum = self.sum(0..self.taps(), &|this, tap| {
            let mut taps = taps;
            taps[axis] = tap;
            let (value, (vector, lane)) =
                (this.across(axis + 1, orders, taps, offset), this.weight(axis, orders[axis], tap));
            (this.code.spread(vector, lane), value)
        });
        *self.sums.entry((axis, orders, taps, offset)).or_insert(sum)
    }

    /// Samples that will meet other weights are of another alias class. So they are loaded again,
    /// which is cheaper than holding them all.
    fn load(&mut self, order: usize, taps: PerAxis, offset: usize) -> Value {
        let (offset, code) = (offset + taps[0] * self.sample_bytes(), &mut *self.code);
        let mut address = self.corner;
        for axis in [2, 1].into_iter().filter(|&axis| taps[axis] > 0) {
            let stride = code.stride(self.view, axis);
            let distance = code.builder.binary_imm(BinaryOp::Mul, stride, taps[axis] as i64);
            address = code.builder.add(address, distance);
        }
        let class = code.class(&format!("samples.{order}"), true);
        code.builder.load(code.real().vector(), address, offset as i32, class)
    }

    /// Adds up the products that `factors` gives, as a balanced tree.
    fn sum(
        &mut self,
        terms: Range<usize>,
        factors: &dyn Fn(&mut Self, usize) -> (Value, Value),
    ) -> Value {
        if terms.len() > 2 {
            let middle = terms.start + terms.len().div_ceil(4) * 2;
            let (first, second) =
                (self.sum(terms.start..middle, factors), self.sum(middle..terms.end, factors));
            return self.code.builder.float_add(first, second);
        }
        let (weight, value) = factors(self, terms.start);
        let first = self.code.builder.float_mul(value, weight);
        terms.skip(1).fold(first, |first, term| {
            let (weight, value) = factors(self, term);
            self.code.mul_add(value, weight, first)
        })
    }

    /// The vector and the lane that hold the weight of one sample.
    fn weight(&mut self, axis: usize, order: usize, tap: usize) -> (Value, usize) {
        let window = tap / self.code.lanes();
        (self.weights(axis, order)[window], tap - self.windows()[window])
    }

    /// Evaluates the polynomials of all samples at once, by Estrin's scheme for its short chains.
    fn weights(&mut self, axis: usize, order: usize) -> Vec<Value> {
        if let Some(known) = self.weights.get(&(axis, order)) {
            return known.clone();
        }
        let (polynomials, windows, code) =
            (self.convolution.kernel.weights(order), self.windows(), &mut *self.code);
        let weights = Vec::from_iter(windows.iter().enumerate().map(|(window, start)| {
            let own = window * code.lanes()..polynomials.len();
            let coefficient = |lane: usize, power: usize| {
                if own.contains(&(start + lane)) { polynomials[start + lane][power] } else { 0.0 }
            };
            let (vector, mut power) = (code.real().vector(), self.fractions[axis]);
            let mut terms = Vec::from_iter(
                (0..polynomials[0].len())
                    .map(|power| code.builder.vector(vector, |lane| coefficient(lane, power))),
            );
            while terms.len() > 1 {
                terms = terms
                    .chunks(2)
                    .map(|pair| {
                        pair.get(1).map_or(pair[0], |&high| code.mul_add(high, power, pair[0]))
                    })
                    .collect();
                power = code.builder.float_mul(power, power);
            }
            self.signs
                .get(axis)
                .filter(|_| order % 2 == 1)
                .map_or(terms[0], |&sign| code.builder.float_mul(terms[0], sign))
        }));
        self.weights.entry((axis, order)).or_insert(weights).clone()
    }
}
