//! Loops. One over `range`, `enumerate`, `zip` or `reversed(range(...))` counts for itself, and
//! makes none of those objects.

use dashu_int::IBig;
use davit_midend::builder::Variable;
use davit_midend::ir::{BlockId, Value};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::operators::{Binary, Comparison};
use davit_python_abi::routines::Routine;

use super::Frame;
use super::statements::Item;
use super::unwinding::Region;
use crate::hir::{Constant, Operation};
use crate::tree::{Block, Code, Expr};

/// Where a loop has got to.
#[derive(Clone)]
pub enum Cursor {
    /// Goes on while `next` compares with `stop` by `test`. With no test, the sign of `step` says.
    Range {
        next: Variable,
        stop: Value,
        step: Step,
        test: Option<Comparison>,
    },
    Enumerate {
        count: Variable,
        items: Box<Cursor>,
    },
    Zip(Vec<Cursor>),
    Source {
        source: Value,
        index: Variable,
    },
}

#[derive(Clone, Copy)]
pub enum Step {
    Known(i64),
    Computed(Value),
}

/// An iterable that has been evaluated. A call takes its arguments' iterators only after that.
enum Iterable {
    Started(Cursor),
    Object(Value),
}

impl<'a> Frame<'_, 'a, '_> {
    /// `start` begins each round, or leaves for the block that it is given.
    pub(super) fn repeat(
        &mut self,
        start: impl FnOnce(&mut Self, BlockId),
        body: &'a Block,
        otherwise: &'a Block,
    ) {
        let (again, finished, end) =
            (self.flow.loop_header(), self.flow.label(), self.flow.label());
        start(self, finished);
        self.regions.push(Region::Loop { again, end });
        self.block(body);
        self.regions.pop();
        self.flow.jump(again, &[]);
        self.flow.place(finished);
        self.block(otherwise);
        self.flow.fall_into(end);
    }

    pub(super) fn cursor(&mut self, source: &'a Expr) -> Cursor {
        if let Some([iterable]) = source.operands_of(Operation::Routine(Routine::LoopSource)) {
            let iterable = self.iterable(iterable);
            self.at(source.span);
            return self.start(iterable);
        }
        let source = self.expression(source);
        match self.world.first_cursors.get(&(self.module, self.scope)).cloned() {
            Some(outer) => self.unpack_cursor(&outer, source, &mut 0),
            None => self.source_cursor(source),
        }
    }

    /// Starts the first loop of a generator expression, and gives the argument that lets the
    /// expression's code carry on with it.
    pub(super) fn start_first_loop(&mut self, code: &Code, source: &'a Expr) -> Value {
        let cursor = self.cursor(source);
        if let Cursor::Source { source, .. } = cursor {
            return source;
        }
        let mut parts = Vec::new();
        self.pack_cursor(&cursor, &mut parts);
        self.world.first_cursors.insert((self.module, code.scope), cursor);
        self.routine(Routine::NewTuple, &parts)
    }

    fn pack_cursor(&mut self, cursor: &Cursor, parts: &mut Vec<Value>) {
        match *cursor {
            Cursor::Range { next, stop, step, .. } => {
                parts.extend([self.flow.ir.read(next), stop]);
                if let Step::Computed(step) = step {
                    parts.push(step);
                }
            }
            Cursor::Enumerate { count, ref items } => {
                parts.push(self.flow.ir.read(count));
                self.pack_cursor(items, parts);
            }
            Cursor::Zip(ref columns) => columns.iter().for_each(|it| self.pack_cursor(it, parts)),
            Cursor::Source { source, .. } => parts.push(source),
        }
    }

    /// A cursor of the same form as `outer`, from the items of `parts` that start at `taken`.
    fn unpack_cursor(&mut self, outer: &Cursor, parts: Value, taken: &mut u32) -> Cursor {
        let mut take = |this: &mut Self| {
            *taken += 1;
            this.emit(Operation::TupleItem(*taken - 1), &[parts])
        };
        match *outer {
            Cursor::Range { step, test, .. } => {
                let (first, stop) = (take(self), take(self));
                let step =
                    if let Step::Computed(_) = step { Step::Computed(take(self)) } else { step };
                Cursor::Range { next: self.counter(first), stop, step, test }
            }
            Cursor::Enumerate { ref items, .. } => {
                let first = take(self);
                let items = Box::new(self.unpack_cursor(items, parts, taken));
                Cursor::Enumerate { count: self.counter(first), items }
            }
            Cursor::Zip(ref columns) => {
                Cursor::Zip(columns.iter().map(|it| self.unpack_cursor(it, parts, taken)).collect())
            }
            Cursor::Source { .. } => {
                let source = take(self);
                self.source_cursor(source)
            }
        }
    }

    /// For a loop that appends one item to `list` in each round.
    pub(super) fn expect_items(&mut self, cursor: &Cursor, list: Value) {
        let source = match *cursor {
            Cursor::Range { next, stop, step: Step::Known(1), .. } => {
                let first = self.flow.ir.read(next);
                self.emit(Operation::Binary(Binary::Subtract), &[stop, first])
            }
            Cursor::Range { .. } => return,
            Cursor::Enumerate { ref items, .. } => return self.expect_items(items, list),
            Cursor::Zip(ref columns) => return self.expect_items(&columns[0], list),
            Cursor::Source { source, .. } => source,
        };
        self.routine(Routine::ExpectItems, &[source, list]);
    }

    fn source_cursor(&mut self, source: Value) -> Cursor {
        let zero = self.integer(0);
        Cursor::Source { source, index: self.counter(zero) }
    }

    fn start(&mut self, iterable: Iterable) -> Cursor {
        match iterable {
            Iterable::Started(cursor) => cursor,
            Iterable::Object(object) => {
                let source = self.routine(Routine::LoopSource, &[object]);
                self.source_cursor(source)
            }
        }
    }

    fn iterable(&mut self, iterable: &'a Expr) -> Iterable {
        let cursor = match self.builtin_call(iterable) {
            Some(("range", bounds @ ([_] | [_, _] | [_, _, _]), false)) => {
                Some(self.range(bounds, iterable))
            }
            Some(("reversed", [range], false)) => match self.builtin_call(range) {
                Some(("range", bounds @ ([_] | [_, _]), false)) => {
                    Some(self.reversed_range(bounds, range))
                }
                _ => None,
            },
            Some(("enumerate", [items], false)) => Some(self.enumerate(items, None, iterable)),
            Some(("enumerate", [items, first], _)) => {
                Some(self.enumerate(items, Some(first), iterable))
            }
            Some(("zip", columns @ [_, ..], false)) => {
                let columns: Vec<_> = columns.iter().map(|column| self.iterable(column)).collect();
                self.at(iterable.span);
                Some(Cursor::Zip(columns.into_iter().map(|column| self.start(column)).collect()))
            }
            _ => None,
        };
        cursor.map_or_else(|| Iterable::Object(self.expression(iterable)), Iterable::Started)
    }

    /// The start, stop and step of a call of `range`.
    fn bounds(&mut self, bounds: &'a [Expr], call: &Expr) -> [Value; 3] {
        let values = self.expressions(bounds);
        self.at(call.span);
        let mut values: Vec<_> =
            bounds.iter().zip(values).map(|(it, value)| self.index(it, value)).collect();
        if values.len() == 1 {
            values.insert(0, self.integer(0));
        }
        [values[0], values[1], values.get(2).copied().unwrap_or_else(|| self.integer(1))]
    }

    fn index(&mut self, expression: &Expr, value: Value) -> Value {
        match self.constant_of(expression) {
            Some(Constant::Int(_)) => value,
            _ => self.routine(Routine::Index, &[value]),
        }
    }

    fn range(&mut self, bounds: &'a [Expr], call: &Expr) -> Cursor {
        let [start, stop, step] = self.bounds(bounds, call);
        let test = match bounds.get(2).map(|step| self.constant_of(step)) {
            None => Some(Comparison::Less),
            Some(Some(Constant::Int(step))) if *step > IBig::ZERO => Some(Comparison::Less),
            Some(Some(Constant::Int(step))) if *step < IBig::ZERO => Some(Comparison::Greater),
            Some(_) => {
                let (zero, valid) = (self.integer(0), self.flow.label());
                let is_valid = self.compare(Comparison::NotEqual, step, zero);
                self.flow.exit_if(is_valid, valid);
                // The real `range` raises for a step of zero.
                let range = self.emit(Operation::BuiltinClass(BuiltinClass::Range), &[]);
                self.emit(Operation::Call(None), &[range, start, stop, step]);
                self.flow.unreachable();
                self.flow.place(valid);
                None
            }
        };
        let known = match bounds.get(2).map(|step| self.constant_of(step)) {
            None => Some(1),
            Some(Some(Constant::Int(step))) => step.try_into().ok(),
            Some(_) => None,
        };
        let step = known.map_or(Step::Computed(step), Step::Known);
        Cursor::Range { next: self.counter(start), stop, step, test }
    }

    fn reversed_range(&mut self, bounds: &'a [Expr], call: &Expr) -> Cursor {
        let ([start, stop, _], step) = (self.bounds(bounds, call), self.integer(-1));
        let last = self.emit(Operation::Binary(Binary::Add), &[stop, step]);
        Cursor::Range {
            next: self.counter(last),
            stop: start,
            step: Step::Known(-1),
            test: Some(Comparison::GreaterEqual),
        }
    }

    fn enumerate(&mut self, items: &'a Expr, first: Option<&'a Expr>, call: &Expr) -> Cursor {
        let items = self.iterable(items);
        let first = first.map(|first| (first, self.expression(first)));
        self.at(call.span);
        let first = match first {
            Some((expression, value)) => self.index(expression, value),
            None => self.integer(0),
        };
        Cursor::Enumerate { count: self.counter(first), items: Box::new(self.start(items)) }
    }

    fn counter(&mut self, first: Value) -> Variable {
        let counter = self.flow.declare("", false);
        self.flow.assign(counter, Some(first));
        counter
    }

    /// Adds `step`, or 1, and gives what the counter held before.
    fn count(&mut self, counter: Variable, step: Option<Value>) -> Value {
        let (current, step) = (self.flow.ir.read(counter), step.unwrap_or_else(|| self.integer(1)));
        let next = self.emit(Operation::Binary(Binary::Add), &[current, step]);
        self.flow.assign(counter, Some(next));
        current
    }

    fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        let result = self.emit(Operation::Compare(comparison), &[left, right]);
        self.emit(Operation::Truth, &[result])
    }

    /// Gives the next item, or leaves for `finished`.
    pub(super) fn advance(&mut self, cursor: &Cursor, finished: BlockId) -> Item {
        match *cursor {
            Cursor::Range { next, stop, step, test } => {
                let current = self.flow.ir.read(next);
                let step = match step {
                    Step::Known(step) => self.integer(step),
                    Step::Computed(step) => step,
                };
                let goes_on = |test| move |this: &mut Self| this.compare(test, current, stop);
                let goes_on = match test {
                    Some(test) => goes_on(test)(self),
                    None => {
                        let zero = self.integer(0);
                        let rises = self.compare(Comparison::Greater, step, zero);
                        self.choose(rises, goes_on(Comparison::Less), goes_on(Comparison::Greater))
                    }
                };
                self.flow.exit_unless(goes_on, finished);
                Item::Whole(self.count(next, Some(step)))
            }
            Cursor::Enumerate { count, ref items } => {
                let item = self.advance(items, finished);
                Item::Parts(vec![Item::Whole(self.count(count, None)), item])
            }
            Cursor::Zip(ref columns) => {
                Item::Parts(columns.iter().map(|column| self.advance(column, finished)).collect())
            }
            Cursor::Source { source, index } => {
                let position = self.flow.ir.read(index);
                let next = self.emit(Operation::LoopNext, &[source, position]);
                let is_absent = self.emit(Operation::IsAbsent, &[next]);
                self.flow.exit_if(is_absent, finished);
                let item = self.emit(Operation::Present, &[next]);
                self.count(index, None);
                Item::Whole(item)
            }
        }
    }
}
