//! The functions that the runtime calls. `davit_diderot_abi::Program` says what each is for.

use std::collections::BTreeSet;

use davit_diderot_abi::Status;
use davit_midend::builder::{Builder, Variable};
use davit_midend::ir::{
    self, BinaryOp, BlockId, DataId, FuncId, Function, Inlining, IntCondition, Linkage, Signature,
    Value,
};

use super::Unit;
use super::code::Code;
use super::routines::Routine;
use crate::tree::{self, Action, Body, Effect, Home, Op, Operand, Preset, Statement, Var};

/// A state variable with more parts than this is better left in memory.
const MAX_PROMOTED_PARTS: usize = 8;
/// The places of an entry's parameters, after the worker and the globals.
const STRANDS: usize = 2;
const COUNT: usize = 3;
const ARGUMENT: usize = 4;

pub struct Entries {
    pub defaults: FuncId,
    pub initialize: FuncId,
    pub create: FuncId,
    pub advance: FuncId,
    pub start: FuncId,
    pub update: FuncId,
}

pub fn define(unit: &mut Unit) -> Entries {
    let program = unit.program;
    let set_up = function(unit, "set_up_strand", 3, true, set_up_strand);
    unit.set_up_strand = Some(set_up);
    if !tree::has_effect(&[&program.launch], Effect::New)
        && !tree::has_effect(&program.strand.methods(), Effect::New)
    {
        unit.module.functions[set_up].inlining = Inlining::Always;
    }
    let mut global =
        |name, bodies: &[&Body]| function(unit, name, 5, false, |code| global_block(code, bodies));
    Entries {
        initialize: global("initialize", &[&program.initialize, &program.launch]),
        start: global("start", &[&program.start]),
        update: global("update", &[&program.update]),
        defaults: function(unit, "defaults", 5, false, defaults),
        create: function(unit, "create", 5, true, create),
        advance: function(unit, "advance", 5, true, advance),
    }
}

pub fn define_main(unit: &mut Unit, description: DataId) {
    let signature = Signature::new(&[ir::Type::I32, ir::Type::I64], &[ir::Type::I32]);
    let mut builder = Builder::new(&signature.params);
    let arguments = [builder.param(0), builder.param(1), builder.data_address(description)];
    let status = builder.call(unit.routine(Routine::Main), &arguments, &signature.results);
    builder.ret(&status);
    unit.module.add_function(Function {
        body: Some(builder.finish()),
        ..Function::new("main", signature, Linkage::Export)
    });
}

/// It gives 0, unless `write` returns something else.
fn function(
    unit: &mut Unit,
    name: &str,
    parameters: usize,
    is_strand: bool,
    write: impl FnOnce(&mut Code),
) -> FuncId {
    let mut code = Code::new(unit, parameters, is_strand);
    write(&mut code);
    let zero = code.builder.i64(0);
    code.builder.ret(&[zero]);
    let mut body = code.builder.finish();
    body.adopt_inlined(&unit.program.inlined);
    let signature = Signature::new(&vec![ir::Type::I64; parameters], &[ir::Type::I64]);
    unit.module.add_function(Function {
        body: Some(body),
        ..Function::new(format!("diderot.{name}"), signature, Linkage::Local)
    })
}

fn global_block(code: &mut Code, bodies: &[&Body]) {
    let end = code.builder.block();
    code.exits = vec![end];
    bodies.iter().for_each(|body| code.body(body));
    code.builder.jump(end, &[]);
    code.builder.switch_to(end);
}

fn defaults(code: &mut Code) {
    let program = code.unit.program;
    for input in &program.inputs {
        let (ty, Some(Preset::Value(value))) =
            (&program.variables[input.variable].ty, &input.default)
        else {
            continue;
        };
        let parts = if value.ty == *ty {
            code.read(value)
        } else {
            code.operation(&Op::Join, &[Operand::zero(ty), value.clone()], ty)
        };
        code.write(input.variable, &parts);
    }
}

fn set_up_strand(code: &mut Code) {
    code.state = Some(code.builder.param(STRANDS));
    code.body(&code.unit.program.strand.initialize);
    keep_sequences(code);
}

fn keep_sequences(code: &mut Code) {
    if let Some(state) = code.state.filter(|_| !code.unit.layout.state.sequences.is_empty()) {
        code.ask(Routine::Keep, &[state]);
    }
}

/// Lets go of the sequences that a strand has made and not kept.
fn release_sequences(code: &mut Code) {
    let (program, strand) = (code.unit.program, &code.unit.program.strand);
    let actions = tree::actions(&[
        &program.creation.body,
        &strand.initialize,
        &strand.start,
        &strand.update,
        &strand.stabilize,
    ]);
    if !code.unit.layout.state.sequences.is_empty()
        || actions.iter().any(|it| matches!(it, Action::Assign(_, Op::Join, _)))
    {
        code.ask(Routine::Release, &[]);
    }
}

fn each_strand(code: &mut Code, body: impl FnOnce(&mut Code, Value, Value)) {
    code.count_to(code.builder.param(COUNT), |code, index| {
        let (offset, class) =
            (code.builder.binary_imm(BinaryOp::Mul, index, 8), code.class("settled", true));
        let address = code.builder.add(code.builder.param(STRANDS), offset);
        let state = code.builder.load(ir::Type::I64, address, 0, class);
        code.state = Some(state);
        body(code, state, index);
    });
}

fn create(code: &mut Code) {
    let creation = &code.unit.program.creation;
    if creation.counters.is_empty() {
        return;
    }
    each_strand(code, |code, state, index| {
        let place = code.builder.add(code.builder.param(ARGUMENT), index);
        let mut rest = code.int(place);
        for (counter, extent) in creation.counters[1..].iter().rev() {
            let extent = code.scalar(extent);
            let slower = code.builder.binary(BinaryOp::UnsignedDiv, rest, extent);
            let passed = code.builder.mul(slower, extent);
            let count = code.builder.sub(rest, passed);
            code.write(*counter, &[count]);
            rest = slower;
        }
        code.write(creation.counters[0].0, &[rest]);
        code.body(&creation.body);
        code.set_up_strand(state);
        release_sequences(code);
    });
}

/// A part of `update` that the strands go through one after another.
#[derive(Clone, Copy)]
struct Turn<'a> {
    statements: &'a [Statement],
    is_first: bool,
    is_last: bool,
    /// The strand goes on to its next step at once.
    repeats: bool,
}

fn advance(code: &mut Code) {
    let (program, strand) = (code.unit.program, &code.unit.program.strand);
    let repeats = program.is_independent() && !strand.takes_turns;
    let is_promoted = |&target: &Var| {
        let variable = &program.variables[target];
        repeats
            && variable.home == Home::State
            && !variable.ty.is_dynamic()
            && code.parts(&variable.ty).len() <= MAX_PROMOTED_PARTS
    };
    let promoted = BTreeSet::from_iter(tree::targets(&[&strand.update]).filter(is_promoted));
    code.promoted.extend(&promoted);

    let [most, taken] = ["most", "taken"].map(|name| code.builder.declare(ir::Type::I64, name));
    let parts =
        Vec::from_iter(strand.update.split(|statement| matches!(statement.action, Action::Pause)));
    for (index, &statements) in parts.iter().enumerate() {
        let turn =
            Turn { statements, is_first: index == 0, is_last: index + 1 == parts.len(), repeats };
        each_strand(code, |code, state, _| {
            for &variable in &promoted {
                let place = code.place_in(state, variable);
                let parts = code.load(&program.variables[variable].ty, place);
                code.write(variable, &parts);
            }
            let (status, class) = (methods(code, state, turn, taken), code.class("state", false));
            code.builder.store(state, 0, class, status);
            for &variable in &promoted {
                let (parts, place) = (code.read_variable(variable), code.place_in(state, variable));
                code.store(&program.variables[variable].ty, place, &parts);
            }
            keep_sequences(code);
            release_sequences(code);
            if repeats {
                let [before, own] = [most, taken].map(|variable| code.builder.read(variable));
                let is_more = code.builder.compare(IntCondition::Greater, own, before);
                let greater = code.builder.select(is_more, own, before);
                code.builder.define(most, greater);
            }
        });
    }
    let most = code.builder.read(most);
    code.builder.ret(&[most]);
}

/// Runs whichever methods are due, and gives the strand's new status.
fn methods(code: &mut Code, state: Value, turn: Turn, taken: Variable) -> Value {
    let (program, strand) = (code.unit.program, &code.unit.program.strand);
    let [start, ready, stop, end] = [(); 4].map(|()| code.builder.block());
    let outcome = code.builder.block_param(end, ir::Type::I8);
    let (zero, class) = (code.builder.i64(0), code.class("state", false));
    code.builder.define(taken, zero);
    let status = code.builder.load(ir::Type::I8, state, 0, class);
    let is_stopped_by_globals =
        tree::has_effect(&[&program.start, &program.update], Effect::StabilizeAll);
    for (can_be, wanted, block) in [
        (!turn.is_first, Status::Paused, ready),
        (turn.is_first && !strand.start.is_empty(), Status::Fresh, start),
        (turn.is_last && (is_stopped_by_globals || !turn.is_first), Status::Stopping, stop),
    ] {
        if can_be {
            let is_so = code.builder.compare_imm(IntCondition::Equal, status, wanted as i64);
            code.builder.exit_if(is_so, block);
        }
    }
    code.builder.terminate(ir::Terminator::Jump(if turn.is_first {
        ready.into()
    } else {
        ir::Edge::new(end, &[status])
    }));

    let [active, paused, stopping, stable, dead] =
        [Status::Active, Status::Paused, Status::Stopping, Status::Stable, Status::Dead].map(
            |status| {
                let block = code.builder.block();
                code.builder.switch_to(block);
                let status = code.builder.int(ir::Type::I8, status as i64);
                code.builder.jump(end, &[status]);
                block
            },
        );
    let method = |code: &mut Code, body: &[Statement], continued: BlockId, finished: BlockId| {
        code.exits = vec![continued, if turn.is_last { stop } else { stopping }, dead];
        code.body(body);
        code.builder.jump(finished, &[]);
    };
    if turn.is_first {
        code.builder.switch_to(start);
        method(code, &strand.start, ready, ready);
    }
    code.builder.switch_to(ready);
    if !strand.takes_turns {
        let steps = code.builder.read(taken);
        let may_step =
            code.builder.compare(IntCondition::NotEqual, steps, code.builder.param(ARGUMENT));
        code.builder.guard(may_step, active);
        let steps = code.builder.add_imm(steps, 1);
        code.builder.define(taken, steps);
    }
    let updated = if turn.repeats { code.builder.block() } else { active };
    method(code, turn.statements, updated, if turn.is_last { updated } else { paused });
    if turn.repeats {
        code.builder.switch_to(updated);
        keep_sequences(code);
        release_sequences(code);
        code.builder.jump(ready, &[]);
    }
    if turn.is_last {
        code.builder.switch_to(stop);
        method(code, &strand.stabilize, stable, stable);
    }
    code.builder.switch_to(end);
    outcome
}
