//! Lets strands that follow a field take turns, a probe at a time.
//!
//! ```text
//! update { v = F(x); w = F(x + v); x += w; }    =>    update { v = F(x); y = x + v; pause;
//!                                                              w = F(y); x += w; }
//! ```
//!
//! When each probe waits for the one before, a strand is one long chain and leaves most of the
//! processor idle. So a few strands all run up to a pause before any goes on, and their probes
//! overlap. This is done at every level of optimisation, since it decides which of two failing
//! strands is reported.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{self, Action, Body, Effect, Exit, Home, Op, Operand, Program, Statement, Var};

type Variables = FxHashSet<Var>;

pub fn arrange(program: &mut Program) {
    if !program.is_independent()
        || tree::has_effect(&program.strand.methods(), Effect::Print)
        || !follows_field(program)
    {
        return;
    }
    let mut straight = Vec::new();
    straighten(mem::take(&mut program.strand.update), &mut straight);
    let last_probe = straight.iter().rposition(has_probe).unwrap_or(0);

    // What the present turn has learnt from its probes, and the turn that first mentions each variable.
    let (mut learnt, mut first_turns, mut turn) = (Variables::default(), FxHashMap::default(), 0);
    for (index, statement) in straight.into_iter().enumerate() {
        let actions = tree::actions_of([&statement]);
        let waits = |action: &&Action| position(action).is_some_and(|it| learnt.contains(&it));
        if index <= last_probe && actions.iter().any(waits) {
            program.strand.update.push(Statement { action: Action::Pause, ..statement });
            (learnt, turn) = (Variables::default(), turn + 1);
        }
        learn(&actions, &mut learnt);
        for variable in actions.iter().flat_map(|action| mentions(action)) {
            let home = &mut program.variables[variable].home;
            if *first_turns.entry(variable).or_insert(turn) < turn && *home == Home::Local {
                *home = Home::State;
            }
        }
        program.strand.update.push(statement);
    }
    program.strand.takes_turns = true;
}

/// Whether what one step's probes give decides where the next step probes.
fn follows_field(program: &Program) -> bool {
    let (actions, mut learnt) = (tree::actions(&[&program.strand.update]), Variables::default());
    learn(&actions, &mut learnt);
    learnt.retain(|&variable| program.variables[variable].home == Home::State);
    spread(&actions, &mut learnt);
    actions
        .iter()
        .any(|action| is_probe(action) && position(action).is_some_and(|it| learnt.contains(&it)))
}

/// Adds the results of probes, and what is computed from them or from the others.
fn learn(actions: &[&Action], learnt: &mut Variables) {
    learnt.extend(
        actions.iter().filter(|action| is_probe(action)).filter_map(|action| action.target()),
    );
    spread(actions, learnt);
}

fn spread(actions: &[&Action], variables: &mut Variables) {
    let mut users: FxHashMap<Var, Vec<Var>> = FxHashMap::default();
    for action in actions {
        sources(action).for_each(|source| users.entry(source).or_default().extend(action.target()));
    }
    let mut pending =
        Vec::from_iter(users.keys().copied().filter(|source| variables.contains(source)));
    while let Some(source) = pending.pop() {
        pending.extend(
            users.remove(&source).into_iter().flatten().filter(|&user| variables.insert(user)),
        );
    }
}

/// Only the outermost statements can be paused between, so an arm with probes is moved out there
/// wherever the other arm ends the step.
fn straighten(body: Body, straight: &mut Body) {
    let (mut pending, ends) = (Vec::from_iter(body.into_iter().rev()), |arm: &Body| {
        matches!(arm.last(), Some(Statement { action: Action::Exit(_), .. }))
    });
    while let Some(mut statement) = pending.pop() {
        if let Action::If(_, then, otherwise) = &mut statement.action {
            let (inner, other) =
                if then.iter().any(has_probe) { (then, otherwise) } else { (otherwise, then) };
            if inner.iter().any(has_probe) && !ends(inner) && (ends(other) || pending.is_empty()) {
                other.extend((!ends(other)).then_some(Statement {
                    action: Action::Exit(Exit::Continue),
                    span: statement.span,
                    inlined: statement.inlined,
                }));
                pending.extend(mem::take(inner).into_iter().rev());
            }
        }
        straight.push(statement);
    }
}

fn is_probe(action: &Action) -> bool {
    matches!(action, Action::Assign(_, Op::Probe(_), _))
}

fn has_probe(statement: &Statement) -> bool {
    tree::actions_of([statement]).into_iter().any(is_probe)
}

/// Where a probe is, or the test of `inside` that shares its first steps.
fn position(action: &Action) -> Option<Var> {
    let Action::Assign(_, Op::Probe(_) | Op::Inside(_), operands) = action else { return None };
    operands[1].variable()
}

fn sources(action: &Action) -> impl Iterator<Item = Var> {
    action.operands().iter().filter_map(Operand::variable)
}

fn mentions(action: &Action) -> impl Iterator<Item = Var> {
    sources(action).chain(action.target())
}
