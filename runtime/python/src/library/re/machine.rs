//! Runs a program on a text. Its choices wait on a stack of its own, so only the nesting of
//! lookarounds and atomic groups uses the processor's.

use super::characters::{Alphabet, Guard, Set};
use super::program::{Instruction, LAST_GROUP, Label, Program, Register};
use super::syntax::{Assertion, ENDLESS, Greed};
use crate::state::Global;
use crate::text::{Unit, Units, with_slice};

/// In a register that has not been set.
pub const UNSET: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The match starts where it is asked to.
    Prefix,
    /// It also ends where the text does.
    Whole,
    Search,
    /// Follows an empty match, so it must not be empty at the same place.
    SearchOnward,
}

/// What to do on failure.
#[derive(Clone, Copy)]
enum Frame {
    /// Fail the whole lookaround or atomic group.
    Bottom,
    Restore(Register, usize),
    Resume(Label, usize),
    /// Take one character from the `Run` at the label, which ends at `at`, down to `limit`.
    Shrink {
        label: Label,
        at: usize,
        limit: usize,
    },
    /// Give it one more, up to `limit`.
    Grow {
        label: Label,
        at: usize,
        limit: usize,
    },
    /// Repeat the body of the lazy `Loop` at the label once more.
    Repeat(Label, usize),
}

struct Scratch {
    frames: Vec<Frame>,
    registers: Vec<usize>,
}

static SCRATCH: Global<Scratch> =
    Global::new(Scratch { frames: Vec::new(), registers: Vec::new() });

/// The stack is freed after a match that needed more frames than this.
const MOST_KEPT_FRAMES: usize = 1 << 14;

struct Machine<'a, T> {
    code: &'a [Instruction],
    text: &'a [T],
    frames: &'a mut Vec<Frame>,
    registers: &'a mut [usize],
    /// A match may not end before this.
    earliest_end: usize,
}

impl Program {
    /// Gives `take` the last group that closed, and each group's start and end. It must not run
    /// Python code. The text ends where the match must.
    #[inline]
    pub fn find<R>(
        &self,
        text: Units<'_>,
        start: usize,
        mode: Mode,
        take: impl FnOnce(usize, &[[usize; 2]]) -> R,
    ) -> Option<R> {
        SCRATCH.with(|scratch| {
            let span = with_slice!(text, codes => self.search(codes, text, start, mode, scratch));
            if scratch.frames.capacity() > MOST_KEPT_FRAMES {
                scratch.frames = Vec::new();
            }
            let spans = &mut scratch.registers.as_chunks_mut().0[..self.groups];
            let [last_group, _] = std::mem::replace(&mut spans[0], span?);
            Some(take(last_group, spans))
        })
    }

    fn search<T: Unit>(
        &self,
        text: &[T],
        units: Units<'_>,
        mut start: usize,
        mode: Mode,
        scratch: &mut Scratch,
    ) -> Option<[usize; 2]> {
        if scratch.registers.len() < self.registers {
            scratch.registers.resize(self.registers, UNSET);
        }
        let earliest_end = match mode {
            Mode::Whole => text.len(),
            Mode::SearchOnward => start + 1,
            _ => 0,
        };
        let registers = &mut scratch.registers[..self.registers];
        let mut machine = Machine {
            code: self.instructions,
            text,
            frames: &mut scratch.frames,
            registers,
            earliest_end,
        };
        let scans = matches!(mode, Mode::Search | Mode::SearchOnward) && !self.is_anchored;
        let last = text.len().checked_sub(self.shortest)?;
        if let (Some(set), true, 1) = (self.only_run, scans, size_of::<T>()) {
            start += set.ascii.leading(T::as_bytes(text.get(start..)?), false);
            start += text[start..].iter().position(|unit| set.contains(unit.code()))?;
            machine.registers[..2].fill(UNSET);
            return Some([start, start + run_length(set, &text[start..])]);
        }
        while start <= last {
            if scans && !self.prefix.is_empty() {
                start += units.slice(start..).find(self.prefix.units())?;
            } else if let (true, Some(guard)) = (scans, self.guard) {
                start += text[start..].iter().take_while(|unit| !guard.allows(unit.code())).count();
            }
            machine.frames.clear();
            machine.registers[..2 * self.groups].iter_mut().for_each(|register| *register = UNSET);
            if let Some(end) = machine.run(0, start) {
                return Some([start, end]);
            } else if !scans {
                break;
            }
            start += 1 + self.leading_run.map_or(0, |set| run_length(set, &text[start..]));
        }
        None
    }
}

#[inline(always)]
fn run_length<T: Unit>(set: &Set, text: &[T]) -> usize {
    let mut done = 0;
    if size_of::<T>() == 1 {
        let bytes = T::as_bytes(text);
        match set.only_outsider {
            Some(outsider) => return outsider.position_in(bytes).unwrap_or(text.len()),
            None => done = set.ascii.leading(bytes, true),
        }
    }
    done + text[done..].iter().take_while(|unit| set.contains(unit.code())).count()
}

impl<T: Unit> Machine<'_, T> {
    #[inline(always)]
    fn code_at(&self, at: usize) -> Option<u32> {
        self.text.get(at).map(|unit| unit.code())
    }

    #[inline(always)]
    fn passes(&self, guard: Option<&Guard>, at: usize) -> bool {
        guard.zip(self.code_at(at)).is_none_or(|(guard, code)| guard.allows(code))
    }

    /// With no choice to go back to, there is no need to keep the old value.
    #[inline(always)]
    fn store(&mut self, register: Register, value: usize) {
        let old = std::mem::replace(&mut self.registers[register as usize], value);
        if !self.frames.is_empty() {
            self.frames.push(Frame::Restore(register, old));
        }
    }

    fn captured(&self, group: Register) -> Option<&[T]> {
        self.text.get(self.registers[group as usize]..self.registers[group as usize + 1])
    }

    #[inline(always)]
    fn holds(&self, assertion: Assertion, at: usize) -> bool {
        let (before, after) = (self.code_at(at.wrapping_sub(1)), self.code_at(at));
        let is_boundary = |alphabet: Alphabet| {
            before.is_some_and(|code| alphabet.is_word(code))
                != after.is_some_and(|code| alphabet.is_word(code))
        };
        match assertion {
            Assertion::Start => at == 0,
            Assertion::LineStart => before.is_none_or(|code| code == 10),
            Assertion::End => after.is_none(),
            Assertion::EndOrLastNewline => {
                after.is_none_or(|code| code == 10 && at + 1 == self.text.len())
            }
            Assertion::LineEnd => after.is_none_or(|code| code == 10),
            Assertion::Boundary(alphabet) => is_boundary(alphabet),
            Assertion::NotBoundary(alphabet) => !is_boundary(alphabet),
        }
    }

    /// Gives where the text that the group captured ends, if it comes again at `at`.
    fn repeats(&self, group: Register, alphabet: Option<Alphabet>, at: usize) -> Option<usize> {
        let captured = self.captured(group)?;
        let next = self.text.get(at..at + captured.len())?;
        let lower = |unit: &T| alphabet.map_or(unit.code(), |alphabet| alphabet.lower(unit.code()));
        captured.iter().map(lower).eq(next.iter().map(lower)).then_some(at + next.len())
    }

    /// Starts another repetition of a loop that has had its least.
    fn begin_repetition(&mut self, counter: Register, at: usize) {
        self.store(counter, self.registers[counter as usize] + 1);
        self.store(counter + 1, at);
    }

    /// Runs a body up to its `Return`, and drops its choices. What it captured stays if `keeps`.
    fn enclosed(&mut self, label: Label, at: usize, keeps: bool) -> Option<usize> {
        let base = self.frames.len();
        self.frames.push(Frame::Bottom);
        let end = self.run(label, at)?;
        let mut kept = base;
        for index in base + 1..self.frames.len() {
            if let Frame::Restore(..) = self.frames[index] {
                self.frames[kept] = self.frames[index];
                kept += 1;
            }
        }
        self.frames.truncate(kept);
        while !keeps && self.frames.len() > base {
            if let Some(Frame::Restore(register, old)) = self.frames.pop() {
                self.registers[register as usize] = old;
            }
        }
        Some(end)
    }

    /// Ends a greedy run at the last place from `at` down to `limit` that its guard allows.
    #[inline(always)]
    fn shrink(
        &mut self,
        label: Label,
        guard: Option<&Guard>,
        mut at: usize,
        limit: usize,
    ) -> Option<usize> {
        while at > limit && !self.passes(guard, at) {
            at -= 1;
        }
        if at > limit {
            self.frames.push(Frame::Shrink { label, at, limit });
        }
        self.passes(guard, at).then_some(at)
    }

    /// Ends a lazy run at the first place from `at` up to `limit` that its guard allows.
    #[inline(always)]
    fn grow(
        &mut self,
        label: Label,
        set: &Set,
        guard: Option<&Guard>,
        mut at: usize,
        limit: usize,
    ) -> Option<usize> {
        loop {
            let can_grow = at < limit && set.contains(self.text[at].code());
            if self.passes(guard, at) {
                if can_grow {
                    self.frames.push(Frame::Grow { label, at, limit });
                }
                return Some(at);
            }
            at = can_grow.then_some(at + 1)?;
        }
    }

    /// Gives where to go on, after undoing what came since the last choice.
    #[inline(always)]
    fn backtrack(&mut self) -> Option<(Label, usize)> {
        loop {
            let (label, at) = match self.frames.pop()? {
                Frame::Bottom => return None,
                Frame::Resume(label, at) => return Some((label, at)),
                Frame::Restore(register, old) => {
                    self.registers[register as usize] = old;
                    continue;
                }
                frame @ (Frame::Shrink { label, at, limit } | Frame::Grow { label, at, limit }) => {
                    let Instruction::Run { set, guard, .. } = self.code[label as usize] else {
                        continue;
                    };
                    match frame {
                        Frame::Shrink { .. } => (label, self.shrink(label, guard, at - 1, limit)),
                        _ => (label, self.grow(label, set, guard, at + 1, limit)),
                    }
                }
                Frame::Repeat(label, at) => {
                    let Instruction::Loop { counter, .. } = self.code[label as usize] else {
                        continue;
                    };
                    self.begin_repetition(counter, at);
                    (label, Some(at))
                }
            };
            if let Some(at) = at {
                return Some((label + 1, at));
            }
        }
    }

    /// Gives where the match, or the enclosed body, ends.
    fn run(&mut self, mut label: Label, mut at: usize) -> Option<usize> {
        let (code, text) = (self.code, self.text);
        loop {
            let (here, mut next) = (label, label + 1);
            let reached = match code[here as usize] {
                Instruction::Character(wanted) => {
                    (self.code_at(at) == Some(wanted)).then_some(at + 1)
                }
                Instruction::Set(set) => {
                    self.code_at(at).is_some_and(|code| set.contains(code)).then_some(at + 1)
                }
                Instruction::Run { set, repetition, guard } => {
                    let most = if repetition.most == ENDLESS {
                        text.len()
                    } else {
                        repetition.most as usize
                    };
                    let (least, limit) =
                        (at + repetition.least as usize, text.len().min(at + most));
                    let scanned =
                        if repetition.greed == Greed::Lazy { least.min(limit) } else { limit };
                    let end = at + run_length(set, &text[at..scanned]);
                    match repetition.greed {
                        _ if end < least => None,
                        Greed::Possessive => Some(end),
                        Greed::Greedy => self.shrink(here, guard, end, least),
                        Greed::Lazy => self.grow(here, set, guard, end, limit),
                    }
                }
                Instruction::Choice { first, second, guards } => {
                    let (tries_first, tries_second) =
                        (self.passes(guards[0], at), self.passes(guards[1], at));
                    if tries_first && tries_second {
                        self.frames.push(Frame::Resume(second, at));
                    }
                    next = if tries_first { first } else { second };
                    (tries_first || tries_second).then_some(at)
                }
                Instruction::Jump(target) => {
                    next = target;
                    Some(at)
                }
                Instruction::Open(group) => {
                    self.store(group, at);
                    Some(at)
                }
                Instruction::Close(group) => {
                    self.store(group + 1, at);
                    self.store(LAST_GROUP, group as usize / 2);
                    Some(at)
                }
                Instruction::Assertion(assertion) => self.holds(assertion, at).then_some(at),
                Instruction::StartLoop(counter) => {
                    self.store(counter, 0);
                    self.store(counter + 1, UNSET);
                    Some(at)
                }
                Instruction::Loop { counter, repetition, exit } => {
                    let (count, began) =
                        (self.registers[counter as usize], self.registers[counter as usize + 1]);
                    if count < repetition.least as usize {
                        self.store(counter, count + 1);
                    } else if count == repetition.most as usize || began == at {
                        next = exit;
                    } else if repetition.greed == Greed::Lazy {
                        self.frames.push(Frame::Repeat(here, at));
                        next = exit;
                    } else {
                        self.frames.push(Frame::Resume(exit, at));
                        self.begin_repetition(counter, at);
                    }
                    Some(at)
                }
                Instruction::Atomic { exit } => {
                    next = exit;
                    self.enclosed(here + 1, at, true)
                }
                Instruction::Look { back, negated, exit } => {
                    next = exit;
                    let end = at
                        .checked_sub(back as usize)
                        .and_then(|from| self.enclosed(here + 1, from, !negated));
                    (end.is_some() != negated).then_some(at)
                }
                Instruction::Reference(group, alphabet) => self.repeats(group, alphabet, at),
                Instruction::JumpUnlessMatched(group, target) => {
                    next = if self.captured(group).is_some() { next } else { target };
                    Some(at)
                }
                Instruction::Match if at < self.earliest_end => None,
                Instruction::Return | Instruction::Match => return Some(at),
            };
            (label, at) = match reached {
                Some(at) => (next, at),
                None => self.backtrack()?,
            };
        }
    }
}
