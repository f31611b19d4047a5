//! Clock inference, by unification.
//!
//! Streams that must be present together form a class, which may be known to be the base clock or
//! `on` a selector. A clock `on c` samples the clock of `c`, so it needs no structure of its own:
//! two are equal if they have the same selector and case. A class that nothing decides takes the
//! clock of the control block that it is in.

use davit_frontend::{Diagnostic, Span};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::Summaries;
use crate::clocked::{Clock, ClockId, Operation, Program, StreamId, Type};
use crate::draft::{Clocking, Draft, Start, Term, cases};
use crate::fault::{Result, fail, limit};

/// For each input and then each output, the port and case that it is sampled on.
pub type Signature = Vec<Option<(usize, u32)>>;

/// Sets the clock of each stream.
pub fn infer(program: &Program, draft: &mut Draft, summaries: &Summaries) -> Result<Signature> {
    let count = draft.notes.len();
    let mut solver = Solver {
        program,
        draft,
        leaders: draft.notes.indices().collect(),
        terms: index_vec![None; count],
    };
    solver.constrain_all(summaries)?;
    let held = solver.solve_currents()?;
    let mut clocks =
        Clocks { all: index_vec![Clock::Base], ids: FxHashMap::default(), depths: index_vec![0] };
    let of_streams: IndexVec<StreamId, ClockId> = draft
        .notes
        .indices()
        .map(|id| solver.resolve(id, &mut clocks, 0))
        .collect::<Result<_>>()?;
    let signature = solver.signature()?;
    solver.check_resets(&clocks, &of_streams)?;

    draft.equations.clocks = clocks.all;
    for (stream, clock) in draft.equations.streams.iter_mut().zip(of_streams) {
        stream.clock = clock;
    }
    for (current, selector, case) in held {
        hold(program, draft, current, selector, case);
    }
    Ok(signature)
}

/// Makes `y = current x` into `y = merge c (case -> x) (otherwise -> pre y)`.
fn hold(program: &Program, draft: &mut Draft, current: StreamId, selector: StreamId, case: u32) {
    let (stream, note) = (draft.equations.streams[current].clone(), draft.notes[current]);
    let before = draft.add(stream.ty, stream.span, note.home, note.order);
    draft.set(before, Operation::Pre, &[current]);
    draft.equations.streams[before].clock = stream.clock;
    draft.notes[before].start = Start::Defined;
    let count = cases(program, &draft.equations.streams[selector].ty).map_or(0, <[_]>::len);
    let mut operands = vec![before; 1 + count];
    (operands[0], operands[1 + case as usize]) = (selector, stream.operands[0]);
    draft.set(current, Operation::Merge, &operands);
}

struct Clocks {
    all: IndexVec<ClockId, Clock>,
    ids: FxHashMap<(StreamId, u32), ClockId>,
    depths: IndexVec<ClockId, usize>,
}

struct Solver<'a> {
    program: &'a Program,
    draft: &'a Draft<'a>,
    leaders: IndexVec<StreamId, StreamId>,
    /// For the leader of each class.
    terms: IndexVec<StreamId, Option<Term>>,
}

impl Solver<'_> {
    fn leader(&mut self, mut id: StreamId) -> StreamId {
        while self.leaders[id] != id {
            self.leaders[id] = self.leaders[self.leaders[id]];
            id = self.leaders[id];
        }
        id
    }

    fn term(&mut self, id: StreamId) -> Option<Term> {
        let leader = self.leader(id);
        self.terms[leader]
    }

    fn unify(&mut self, left: StreamId, right: StreamId, span: Span) -> Result<()> {
        match (self.term(left), self.term(right)) {
            (_, Some(term)) => self.require(left, term, span)?,
            (Some(term), None) => self.require(right, term, span)?,
            (None, None) => {}
        }
        let (left, right) = (self.leader(left), self.leader(right));
        self.leaders[left.max(right)] = left.min(right);
        Ok(())
    }

    fn require(&mut self, id: StreamId, term: Term, span: Span) -> Result<()> {
        let leader = self.leader(id);
        match self.terms[leader] {
            Some(known) if known == term => return Ok(()),
            known @ Some(_) => return Err(self.mismatch(id, known, term, span)),
            None => {}
        }
        // A clock cannot be a sampling of itself.
        let (mut above, mut depth) = (Some(term), 0);
        while let Some(Term::On { selector, .. }) = above {
            if self.leader(selector) == leader {
                return Err(self.mismatch(id, None, term, span));
            }
            (above, depth) = (self.term(selector), depth + 1);
            within_limit(depth, span)?;
        }
        self.terms[leader] = Some(term);
        Ok(())
    }

    fn constrain_all(&mut self, summaries: &Summaries) -> Result<()> {
        let (streams, notes) = (&self.draft.equations.streams, &self.draft.notes);
        let mut outputs = FxHashMap::default();
        for (id, stream) in streams.iter_enumerated() {
            if let Operation::Output(number) = stream.operation {
                outputs.insert((stream.operands[0], number as usize), id);
            }
        }
        let mut order: Vec<StreamId> = notes.indices().collect();
        order.sort_by_key(|&id| notes[id].order);
        for id in order {
            let (operands, span) = (&streams[id].operands[..], streams[id].span);
            for &reset in self.draft.resets(id) {
                if notes[reset].clocking == Clocking::Reset {
                    self.unify(reset, id, span)?;
                }
            }
            match (notes[id].clocking, &streams[id].operation) {
                (Clocking::Reset | Clocking::Current, _) | (_, Operation::Output(_)) => {}
                (Clocking::When { selector, case }, _) => {
                    self.unify(operands[0], selector, span)?;
                    self.require(id, Term::On { selector, case }, span)?;
                }
                (Clocking::Declared(term), _) => {
                    self.require(operands[0], term, span)?;
                    self.unify(id, operands[0], span)?;
                }
                (Clocking::Plain, Operation::Merge) => {
                    for (&arm, case) in operands[1..].iter().zip(0..) {
                        self.require(arm, Term::On { selector: operands[0], case }, span)?;
                    }
                    self.unify(id, operands[0], span)?;
                }
                (Clocking::Plain, Operation::Call(call)) => {
                    let callee = &self.program.nodes[call.callee];
                    let results = (0..callee.outputs.len()).map(|number| outputs[&(id, number)]);
                    let ports: Vec<_> = operands.iter().copied().chain(results).collect();
                    let signature = summaries[call.callee].as_ref().map_or(&[][..], |s| &s.clocks);
                    if call.iteration.is_some() && signature.iter().any(Option::is_some) {
                        let name = &callee.name;
                        return fail(
                            span,
                            format!("`{name}` has sampled ports, so it cannot be iterated"),
                        );
                    }
                    self.constrain_call(id, &ports, signature, span)?;
                }
                (Clocking::Plain, _) => {
                    operands.windows(2).try_for_each(|pair| self.unify(pair[1], pair[0], span))?;
                    operands.first().map_or(Ok(()), |&first| self.unify(id, first, span))?;
                }
            }
        }
        Ok(())
    }

    fn constrain_call(
        &mut self,
        call: StreamId,
        ports: &[StreamId],
        signature: &[Option<(usize, u32)>],
        span: Span,
    ) -> Result<()> {
        for (number, &port) in ports.iter().enumerate() {
            match signature.get(number).copied().flatten() {
                Some((by, case)) => {
                    self.require(port, Term::On { selector: ports[by], case }, span)?
                }
                None => self.unify(port, call, span)?,
            }
        }
        Ok(())
    }

    /// Gives each `current` with the selector and case of its operand's clock.
    fn solve_currents(&mut self) -> Result<Vec<(StreamId, StreamId, u32)>> {
        let (streams, notes) = (&self.draft.equations.streams, &self.draft.notes);
        let mut waiting: Vec<_> =
            notes.indices().filter(|&id| notes[id].clocking == Clocking::Current).collect();
        let mut solved = Vec::new();
        while let Some(&first) = waiting.first() {
            let before = solved.len();
            for id in std::mem::take(&mut waiting) {
                match self.term(streams[id].operands[0]) {
                    Some(term @ Term::On { selector, case }) if term != notes[id].home => {
                        self.unify(id, selector, streams[id].span)?;
                        solved.push((id, selector, case));
                    }
                    _ => waiting.push(id),
                }
            }
            if solved.len() == before {
                return fail(
                    streams[first].span,
                    "`current` needs a stream that is sampled by `when`",
                );
            }
        }
        Ok(solved)
    }

    fn resolve(&mut self, id: StreamId, clocks: &mut Clocks, depth: usize) -> Result<ClockId> {
        let (leader, span) = (self.leader(id), self.draft.equations.streams[id].span);
        within_limit(depth, span)?;
        let Term::On { selector, case } =
            *self.terms[leader].get_or_insert(self.draft.notes[leader].home)
        else {
            return Ok(Clock::BASE);
        };
        if let Some(&known) = clocks.ids.get(&(selector, case)) {
            return Ok(known);
        }
        let parent = self.resolve(selector, clocks, depth + 1)?;
        within_limit(clocks.depths[parent] + 1, span)?;
        clocks.depths.push(clocks.depths[parent] + 1);
        let clock = clocks.all.push(Clock::On { parent, selector, case });
        clocks.ids.insert((selector, case), clock);
        Ok(clock)
    }

    /// A caller has to know when each port is present, and when an input is, before the call.
    fn signature(&mut self) -> Result<Signature> {
        let (equations, notes) = (&self.draft.equations, &self.draft.notes);
        let is_input =
            |&id: &StreamId| matches!(equations.streams[id].operation, Operation::Input(_));
        let ports: Vec<_> =
            notes.indices().take_while(is_input).chain(equations.outputs.iter().copied()).collect();
        let numbers: FxHashMap<_, _> = ports.iter().copied().zip(0usize..).collect();
        let clock = |port: &StreamId| {
            let Some(Term::On { selector, case }) = self.term(*port) else { return Ok(None) };
            let (kind, allowed) = match numbers.get(&selector) {
                Some(&number) if is_input(&selector) || !is_input(port) => {
                    return Ok(Some((number, case)));
                }
                _ if is_input(port) => ("input", "an input"),
                _ => ("output", "an input or an output"),
            };
            let span = notes[*port].definition.unwrap_or(equations.streams[*port].span);
            let (name, clock) =
                (self.subject(*port), self.describe(Some(Term::On { selector, case })));
            let error = Diagnostic::error(span, format!("the {kind} {name} is {clock}"));
            Err(error.note(format!("only {allowed} can be the clock of an {kind}")).into())
        };
        ports.iter().map(clock).collect()
    }

    fn check_resets(&self, clocks: &Clocks, of: &IndexVec<StreamId, ClockId>) -> Result<()> {
        let parent = |&clock: &ClockId| match clocks.all[clock] {
            Clock::On { parent, .. } => Some(parent),
            Clock::Base => None,
        };
        for (id, stream) in self.draft.equations.streams.iter_enumerated() {
            if self.draft.notes[id].clocking == Clocking::Reset
                && !std::iter::successors(Some(of[id]), parent)
                    .any(|clock| clock == of[stream.operands[0]])
            {
                return fail(
                    stream.span,
                    "this reset is absent at some instants of what it resets",
                );
            }
        }
        Ok(())
    }

    fn subject(&self, id: StreamId) -> String {
        self.draft.notes[id].variable.map_or("a stream".to_owned(), |name| format!("`{name}`"))
    }

    fn describe(&self, term: Option<Term>) -> String {
        let Some(Term::On { selector, case }) = term else {
            return if term.is_some() { "on the base clock" } else { "not sampled" }.to_owned();
        };
        let ty = &self.draft.equations.streams[selector].ty;
        let constructor = cases(self.program, ty).map_or("", |all| &all[case as usize]);
        match (self.draft.notes[selector].variable, ty, case) {
            (Some(name), Type::Bool, 1) => format!("sampled `when {name}`"),
            (Some(name), Type::Bool, _) => format!("sampled `when not {name}`"),
            (Some(name), ..) => format!("sampled `when {constructor}({name})`"),
            (None, ..) => format!("on the clock of the branch `{constructor}`"),
        }
    }

    fn mismatch(
        &self,
        id: StreamId,
        found: Option<Term>,
        wanted: Term,
        span: Span,
    ) -> Box<Diagnostic> {
        let (subject, found, wanted) =
            (self.subject(id), self.describe(found), self.describe(Some(wanted)));
        let message = format!("clock mismatch: {subject} is {found}, but here it must be {wanted}");
        let help = "`when` puts a stream on a slower clock, and `merge` brings it back";
        Diagnostic::error(span, message).help(help).into()
    }
}

fn within_limit(depth: usize, span: Span) -> Result<()> {
    match depth > limit::CLOCK_DEPTH {
        true => fail(span, format!("clocks nest more than {} deep here", limit::CLOCK_DEPTH)),
        false => Ok(()),
    }
}
