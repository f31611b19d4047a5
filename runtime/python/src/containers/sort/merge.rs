//! A stable, adaptive merge sort for comparisons that may fail or contradict each other.
//!
//! It finds natural runs, pads short ones by binary insertion, merges them in powersort's order,
//! and gallops through lopsided merges. It asks the same questions in the same order as CPython's,
//! because programs can tell: NaNs and sets are only partly ordered, and `__lt__` may print.
//! Whatever the answers, the items end up as a permutation of themselves.

use std::ops::Range;

/// How many wins in a row make galloping worth trying.
const GALLOP_STREAK: usize = 7;

pub fn sort<T: Copy, E>(
    items: &mut [T],
    less: impl FnMut(T, T) -> Result<bool, E>,
) -> Result<(), E> {
    let length = items.len();
    let mut sorter = Sorter { items, less, spare: Vec::new(), threshold: GALLOP_STREAK };
    let shortest = shortest_run(length);
    // Each waiting run, with the depth of the boundary at its end.
    let mut waiting: Vec<(Range<usize>, u32)> = Vec::new();
    let mut last = 0..0;
    while last.end < length {
        let start = last.end;
        let natural = start + sorter.natural_run(start)?;
        let run = start..natural.max(length.min(start + shortest));
        sorter.insert_each(start, natural..run.end)?;
        if !last.is_empty() {
            let depth = boundary_depth(&last, &run, length);
            while let Some((earlier, _)) = waiting.pop_if(|(_, deeper)| *deeper > depth) {
                last = sorter.merge(earlier, last)?;
            }
            waiting.push((last, depth));
        }
        last = run;
    }
    while let Some((middle, depth)) = waiting.pop() {
        match waiting.pop_if(|(first, _)| first.len() < last.len()) {
            Some((first, _)) => waiting.push((sorter.merge(first, middle)?, depth)),
            None => last = sorter.merge(middle, last)?,
        }
    }
    Ok(())
}

/// A length up to 64 that splits the items into a power of two of runs, or just under.
fn shortest_run(length: usize) -> usize {
    let halvings = (usize::BITS - length.leading_zeros()).saturating_sub(6);
    length.div_ceil(1 << halvings)
}

/// The first binary digit in which the two runs' midpoints, as fractions of the whole, differ.
fn boundary_depth(left: &Range<usize>, right: &Range<usize>, length: usize) -> u32 {
    let midpoint = |run: &Range<usize>| (((run.start + run.end) as u128) << 63) / length as u128;
    (midpoint(left) ^ midpoint(right)).leading_zeros()
}

/// Counts the leading items that are `before` some key, searching outwards from one end.
fn gallop<T: Copy, E>(
    run: &[T],
    from_end: bool,
    mut before: impl FnMut(T) -> Result<bool, E>,
) -> Result<usize, E> {
    let (mut low, mut high) = (0, run.len());
    let mut distance = 0;
    while distance < run.len() {
        let at = if from_end { run.len() - 1 - distance } else { distance };
        let is_before = before(run[at])?;
        (low, high) = if is_before { (at + 1, high) } else { (low, at) };
        if is_before == from_end {
            break;
        }
        distance = 2 * distance + 1;
    }
    bisect(run, low..high, before)
}

#[inline]
fn bisect<T: Copy, E>(
    run: &[T],
    Range { start: mut low, end: mut high }: Range<usize>,
    mut before: impl FnMut(T) -> Result<bool, E>,
) -> Result<usize, E> {
    while low < high {
        let middle = (low + high) / 2;
        (low, high) = if before(run[middle])? { (middle + 1, high) } else { (low, middle) };
    }
    Ok(low)
}

struct Sorter<'a, T, F> {
    items: &'a mut [T],
    less: F,
    spare: Vec<T>,
    /// The streak at which merges now start to gallop. It follows how well galloping has paid.
    threshold: usize,
}

impl<T: Copy, E, F: FnMut(T, T) -> Result<bool, E>> Sorter<'_, T, F> {
    /// The length of the run at `start`. A descending one is turned round, keeping ties in order.
    fn natural_run(&mut self, start: usize) -> Result<usize, E> {
        let (items, less) = (&mut self.items[start..], &mut self.less);
        let ascend = |items: &[T], less: &mut F, mut end: usize| {
            while end < items.len() && !less(items[end], items[end - 1])? {
                end += 1;
            }
            Ok(end)
        };
        let mut end = ascend(items, less, 1)?;
        if end == items.len() || end > 1 && less(items[0], items[end - 1])? {
            return Ok(end);
        }
        items[..end].reverse();
        let mut ties_start = end;
        end += 1;
        while end < items.len() {
            if less(items[end], items[end - 1])? {
                items[ties_start..end].reverse();
                ties_start = end;
            } else if less(items[end - 1], items[end])? {
                break;
            }
            end += 1;
        }
        items[ties_start..end].reverse();
        items[..end].reverse();
        ascend(items, less, end)
    }

    /// Inserts each of the `unsorted` items among the sorted ones from `start` up to it.
    fn insert_each(&mut self, start: usize, unsorted: Range<usize>) -> Result<(), E> {
        for from in unsorted {
            let new = self.items[from];
            let to = bisect(self.items, start..from, |item| Ok(!(self.less)(new, item)?))?;
            self.items.copy_within(to..from, to + 1);
            self.items[to] = new;
        }
        Ok(())
    }

    fn merge(&mut self, left: Range<usize>, right: Range<usize>) -> Result<Range<usize>, E> {
        let (whole, middle) = (left.start..right.end, left.end);
        let (items, less) = (&*self.items, &mut self.less);
        // Items at either end that are already in place take no part.
        let (right_first, left_last) = (items[middle], items[middle - 1]);
        let start = left.start + gallop(&items[left], false, |item| Ok(!less(right_first, item)?))?;
        if start == middle {
            return Ok(whole);
        }
        let end = middle + gallop(&items[right], true, |item| less(item, left_last))?;
        if middle - start <= end - middle {
            self.merge_trimmed::<false>(start..middle, middle..end)?;
        } else if end > middle {
            self.merge_trimmed::<true>(middle..end, start..middle)?;
        }
        Ok(whole)
    }

    fn merge_trimmed<const BACKWARD: bool>(
        &mut self,
        shorter: Range<usize>,
        longer: Range<usize>,
    ) -> Result<(), E> {
        self.spare.clear();
        self.spare.extend_from_slice(&self.items[shorter]);
        let mut merge = Merge::<T, BACKWARD> { items: self.items, held: &self.spare, rest: longer };
        let outcome = merge.interleave(&mut self.less, &mut self.threshold);
        if outcome.is_ok() {
            merge.take(false, merge.rest.len());
        }
        merge.take(true, merge.held.len());
        outcome
    }
}

/// The shorter run is `held` aside, which leaves a gap of its size beside the `rest` of the longer.
/// The gap is filled from the far side: forwards if the left run is held, else backwards.
struct Merge<'a, T, const BACKWARD: bool> {
    items: &'a mut [T],
    held: &'a [T],
    rest: Range<usize>,
}

impl<T: Copy, const BACKWARD: bool> Merge<'_, T, BACKWARD> {
    /// Stops when at most the last held item, which trimming showed to belong at the end, is left.
    fn interleave<E>(
        &mut self,
        less: &mut impl FnMut(T, T) -> Result<bool, E>,
        threshold: &mut usize,
    ) -> Result<(), E> {
        self.take(false, 1);
        while !self.is_decided() {
            let (mut streak, mut winner) = (0, false);
            while streak < *threshold {
                let held_wins = !less(self.next(BACKWARD), self.next(!BACKWARD))?;
                streak = if held_wins == winner { streak + 1 } else { 1 };
                winner = held_wins;
                self.take(held_wins, 1);
                if self.is_decided() {
                    return Ok(());
                }
            }
            *threshold += 1;
            let mut is_paying = true;
            while is_paying {
                *threshold = (*threshold - 1).max(1);
                is_paying = false;
                for is_left in [true, false] {
                    let is_held = is_left != BACKWARD;
                    let (run, key) = (self.run(is_held), self.next(!is_held));
                    let before = gallop(run, BACKWARD, |item| match is_left {
                        true => Ok(!less(key, item)?),
                        false => less(item, key),
                    })?;
                    let count = if BACKWARD { run.len() - before } else { before };
                    is_paying |= count >= GALLOP_STREAK;
                    for (is_held, count) in [(is_held, count), (!is_held, 1)] {
                        self.take(is_held, count);
                        if self.is_decided() {
                            return Ok(());
                        }
                    }
                }
            }
            *threshold += 1;
        }
        Ok(())
    }

    fn is_decided(&self) -> bool {
        self.rest.is_empty() || self.held.len() <= 1
    }

    fn run(&self, is_held: bool) -> &[T] {
        if is_held { self.held } else { &self.items[self.rest.clone()] }
    }

    #[inline(always)]
    fn next(&self, is_held: bool) -> T {
        let run = self.run(is_held);
        run[if BACKWARD { run.len() - 1 } else { 0 }]
    }

    /// Moves the next `count` items of one run to their final place.
    #[inline(always)]
    fn take(&mut self, is_held: bool, count: usize) {
        let gap = self.held.len();
        let to = if BACKWARD { self.rest.end + gap - count } else { self.rest.start - gap };
        if is_held {
            let (front, back) = self.held.split_at(if BACKWARD { gap - count } else { count });
            let (taken, kept) = if BACKWARD { (back, front) } else { (front, back) };
            self.items[to..to + count].copy_from_slice(taken);
            self.held = kept;
        } else if BACKWARD {
            self.rest.end -= count;
            self.items.copy_within(self.rest.end..self.rest.end + count, to);
        } else {
            self.items.copy_within(self.rest.start..self.rest.start + count, to);
            self.rest.start += count;
        }
    }
}
