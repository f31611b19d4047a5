//! The functions made for each code: its versions, its generic body and its entry.

use davit_midend::ir::{
    BlockId, Body, Conversion, FuncId, Inlining, IntCondition, Origin, Position, Type, Value,
};
use davit_python_abi::objects::status;
use davit_python_abi::program::CodeKind;
use davit_python_abi::routines::Routine;

use super::boxing::machine_type;
use super::emitter::Emitter;
use super::frame::Frame;
use super::generators::has_cleanup;
use super::layout::{self, WORD};
use super::operand::Operand;
use super::output::Output;
use super::walker::{Exit, Resumptions, Walker};
use crate::hir::{Code, CodeId};
use crate::infer::{Atom, Context, ContextId, Rep, Test};

/// Exits cost code in proportion to the frame, so functions past these sizes stay generic.
const MAX_FRAME: usize = 256;
const MAX_INSTRUCTIONS: usize = 20_000;

/// A version's second result.
#[derive(Clone, Copy)]
pub enum Status {
    Returned,
    Raised,
    /// The result is not of the predicted type, and waits in the runtime's state.
    Surprised,
}

/// Whether versions of the code take the function object, before the parameters.
pub fn takes_function(code: &Code, frame: &Frame) -> bool {
    let function = code.body.blocks[Body::ENTRY].params[0];
    code.kind != CodeKind::Plain || frame.live_on_entry(Body::ENTRY).contains(&function)
}

fn versions<'p>(out: &Output<'p>, code: CodeId) -> Vec<(ContextId, &'p Context)> {
    let is_modest = out.frames[code].size <= MAX_FRAME
        && out.program.codes[code].body.size() <= MAX_INSTRUCTIONS;
    let Some(inference) = out.inference.filter(|_| is_modest) else { return Vec::new() };
    inference.versions[code].iter().map(|&id| (id, &inference.contexts[id])).collect()
}

pub fn declare(out: &mut Output, id: CodeId) {
    let (program, code) = (out.program, &out.program.codes[id]);
    let name = program.symbol(id);
    let params: &[_] = if program.modules[code.module].body == id { &[] } else { &[Type::I64; 2] };
    let entry = out.declare(format!("{name}.entry"), params, &[Type::I64]);
    out.entries.insert(id, entry);
    for (version, context) in versions(out, id) {
        let function = takes_function(code, &out.frames[id]).then_some(Type::I64);
        let parameters = context.parameters(program).map(|ty| machine_type(ty.rep()));
        let params: Vec<_> = function.into_iter().chain(parameters).collect();
        let results = [machine_type(context.result.rep()), Type::I8];
        let function = out.declare(name.clone(), &params, &results);
        out.versions.insert(version, function);
        if code.kind != CodeKind::Plain {
            let resume = out.declare(format!("{name}.resume"), &[Type::I64; 2], &[Type::I64]);
            out.resumes.insert(version, resume);
        }
    }
}

pub fn lower_code(out: &mut Output, id: CodeId) {
    let versions = versions(out, id);
    let is_plain = out.program.codes[id].kind == CodeKind::Plain;
    let name = out.program.symbol(id) + if versions.is_empty() { "" } else { ".generic" };
    let params = vec![Type::I64; if is_plain { 2 } else { 3 }];
    let generic = out.declare(name, &params, &[Type::I64]);
    if !versions.is_empty() {
        out.module.functions[generic].inlining = Inlining::Never;
    }
    // Debuggers call a function by Python's name if it holds the statements, and the rest by symbol.
    let code = &out.program.codes[id];
    let origin = Origin::new(&out.program.text(code.qualified_name), declaration(code));
    let holders = if is_plain { &out.versions } else { &out.resumes };
    for function in versions.iter().map(|(version, _)| holders[version]).chain([generic]) {
        out.module.functions[function].origin = Some(origin.clone());
    }
    let mut lowering = Lowering { id, generic, resumptions: Resumptions::new() };
    for &(version, context) in &versions {
        let function = out.versions[&version];
        let body = match is_plain {
            true => lowering.version(out, function, context),
            false => lowering.generator_version(out, version, context),
        };
        out.define(function, body);
        out.inline_if_it_steps(id, function);
    }
    let body = lowering.entry(out, versions);
    out.define(out.entries[&id], body);
    let body = lowering.generic_body(out, &params);
    out.define(generic, body);
}

fn declaration(code: &Code) -> Position {
    let first = &code.body.blocks[Body::ENTRY];
    let start = first.insts.first().map_or(first.position, |inst| inst.position);
    if start == Position::NONE { start } else { Position::new(start.file, code.line, 1) }
}

struct Lowering {
    id: CodeId,
    /// Takes the frame, the number of the point to start at and, in a generator, what was sent.
    generic: FuncId,
    resumptions: Resumptions,
}

impl Lowering {
    fn version<'p>(
        &mut self,
        out: &mut Output<'p>,
        function: FuncId,
        context: &'p Context,
    ) -> Body {
        let rep = context.result.rep();
        let mut walker = Walker::new(self.emitter_for(out, function), self.id, Some(context), rep);
        let params = &walker.code.body.blocks[Body::ENTRY].params;
        for (&param, operand) in params.iter().zip(walker.received(self.id, context)) {
            walker.bind(param, operand);
        }
        walker.emitter.enter_frame(walker.endings.raised);
        walker.begin();
        walker.walk(&Resumptions::new());

        let size = (walker.frame.size.max(1) * WORD) as u32;
        let slot = walker.slot(size, WORD as u32);
        let word = self.write_exits(&mut walker, |emitter| emitter.slot_address(slot));
        let (returned, raised) = (walker.endings.returned, walker.endings.raised);
        let surprised = walker.cold_block();
        walker.require(IntCondition::NotEqual, word, 0, raised);
        let result = walker.held(&Operand::Word(word), rep, surprised);
        walker.jump(returned, &[result]);

        walker.switch_to(surprised);
        let state = walker.state();
        walker.set(state, layout::SURPRISE, word);
        for (block, status) in
            [(surprised, Status::Surprised), (raised, Status::Raised), (returned, Status::Returned)]
        {
            walker.switch_to(block);
            let result = walker.result_in(block, machine_type(rep));
            let status = walker.int(Type::I8, status as i64);
            walker.change_depth(-1);
            walker.ret(&[result, status]);
        }
        walker.emitter.finish()
    }

    /// The version makes the generator, whose steps are a function of their own.
    fn generator_version<'p>(
        &mut self,
        out: &mut Output<'p>,
        version: ContextId,
        context: &'p Context,
    ) -> Body {
        let (function, resume) = (out.versions[&version], out.resumes[&version]);
        let mut walker =
            Walker::new(self.emitter_for(out, resume), self.id, Some(context), Rep::Word);
        let (returned, raised) = (walker.endings.returned, walker.endings.raised);
        let (frame, point) = walker.open_generator(raised);
        (walker.frame_address, walker.sent) = (Some(frame), Some(walker.param(1)));
        walk_from(&mut walker, point, &Resumptions::new());
        let word = self.write_exits(&mut walker, |_| frame);
        walker.require(IntCondition::NotEqual, word, 0, raised);
        walker.jump(returned, &[word]);
        let body = walker.emitter.close_generator(self.id, returned, raised);
        self.define_resume(out, resume, body);

        let mut emitter = self.emitter_for(out, function);
        let operands = emitter.received(self.id, context);
        let words = emitter.all_boxed(&operands);
        let results = [emitter.new_generator(self.id, resume, &words), emitter.bool(false)];
        emitter.ret(&results);
        emitter.finish()
    }

    /// The runtime stands in between where the generator may stop while it handles an exception.
    fn define_resume(&self, out: &mut Output, resume: FuncId, body: Body) {
        if !has_cleanup(out.program, self.id) {
            return out.define(resume, body);
        }
        let name = out.module.functions[resume].name.clone() + ".guarded";
        let guarded = out.declare(name, &[Type::I64; 2], &[Type::I64]);
        out.define(guarded, body);
        out.module.functions[guarded].origin = out.module.functions[resume].origin.take();
        let mut emitter = self.emitter_for(out, resume);
        let args = [emitter.param(0), emitter.param(1), emitter.function_address(guarded)];
        let result = emitter.routine(Routine::ResumeGuarded, &args);
        emitter.ret(&[result]);
        let body = emitter.finish();
        out.define(resume, body);
    }

    /// Leaves off in the block that they all lead to, and gives what the generic body gave there.
    fn write_exits(&mut self, walker: &mut Walker, frame: impl Fn(&mut Emitter) -> Value) -> Value {
        let common = walker.cold_block();
        for Exit { block, point, position, values } in std::mem::take(&mut walker.exits) {
            let next = (1 + walker.frame.stops.len() + self.resumptions.len()) as i64;
            let passed = || (next, values.iter().map(|&(value, _)| value).collect());
            let number = self.resumptions.entry(point).or_insert_with(passed).0;
            walker.switch_to(block);
            walker.set_position(position);
            let address = frame(walker);
            let slots =
                values.into_iter().map(|(value, operand)| (walker.frame.slots[value], operand));
            let slots = slots.collect();
            walker.save(address, slots);
            let number = walker.i64(number);
            walker.jump(common, &[number]);
        }
        walker.switch_to(common);
        let declared = declaration(walker.code);
        walker.set_position(declared);
        let mut args = vec![frame(walker), walker.block_param(common, Type::I64)];
        args.extend(walker.sent.map(|_| walker.boxed(&Operand::NONE)));
        let result = walker.call_function(self.generic, &args)[0];
        walker.set_position(Position::NONE);
        result
    }

    fn generic_body(&self, out: &mut Output, params: &[Type]) -> Body {
        let mut walker = Walker::new(Emitter::new(out, params), self.id, None, Rep::Word);
        let passed = self.resumptions.values().flat_map(|(_, values)| values);
        for &value in passed.chain(walker.frame.clone().live_on_entry(Body::ENTRY)) {
            walker.in_frame[value] = true;
        }
        walker.frame_address = Some(walker.param(0));
        walker.sent = (params.len() > 2).then(|| walker.param(2));
        let point = walker.param(1);
        walk_from(&mut walker, point, &self.resumptions);
        for block in [walker.endings.returned, walker.endings.raised] {
            walker.switch_to(block);
            let result = walker.result_in(block, Type::I64);
            walker.ret(&[result]);
        }
        walker.emitter.finish()
    }

    /// Calls the first version that the arguments suit, or else the generic body.
    fn entry(&self, out: &mut Output, mut versions: Vec<(ContextId, &Context)>) -> Body {
        let (program, code) = (out.program, &out.program.codes[self.id]);
        let mut emitter = self.emitter_for(out, out.entries[&self.id]);
        let is_module = program.modules[code.module].body == self.id;
        let mut words = vec![if is_module { emitter.word(0) } else { emitter.param(0) }];
        for index in 0..code.parameters.names.len() {
            let array = emitter.param(1);
            words.push(emitter.get(array, layout::ARGUMENT.at(index)));
        }
        let has_choice = versions.len() > 1;
        versions.sort_by_key(|(_, context)| {
            context.parameters(program).filter(|ty| entry_test(ty.only()).is_none()).count()
        });
        for (version, context) in versions {
            let next = emitter.block();
            emitter.enter_version(version, context, &words, has_choice, next);
            emitter.switch_to(next);
        }

        let result = if code.kind == CodeKind::Plain {
            let failed = emitter.cold_block();
            let size = emitter.out.frames[self.id].size.max(1) * WORD;
            let slot = emitter.slot(size as u32, WORD as u32);
            let args = [emitter.slot_address(slot), emitter.word(0)];
            emitter.store_parameters(self.id, args[0], &words);
            self.call_generic(&mut emitter, &args, failed)
        } else {
            let resume = self.generic_resume(emitter.out);
            emitter.new_generator(self.id, resume, &words)
        };
        emitter.ret(&[result]);
        emitter.finish()
    }

    fn generic_resume(&self, out: &mut Output) -> FuncId {
        let name = out.module.functions[self.generic].name.clone() + ".resume";
        let resume = out.declare(name, &[Type::I64; 2], &[Type::I64]);
        let mut emitter = self.emitter_for(out, resume);
        let (returned, raised) = (emitter.block(), emitter.cold_block());
        emitter.block_param(returned, Type::I64);
        let ((frame, point), sent) = (emitter.open_generator(raised), emitter.param(1));
        let word = emitter.call_function(self.generic, &[frame, point, sent])[0];
        emitter.require(IntCondition::NotEqual, word, 0, raised);
        emitter.jump(returned, &[word]);
        let body = emitter.close_generator(self.id, returned, raised);
        self.define_resume(out, resume, body);
        resume
    }

    fn call_generic(&self, emitter: &mut Emitter, args: &[Value], failed: BlockId) -> Value {
        let join = emitter.block();
        emitter.enter_frame(failed);
        let result = emitter.call_function(self.generic, args);
        emitter.jump(join, &result);
        emitter.switch_to(failed);
        let nothing = emitter.word(0);
        emitter.jump(join, &[nothing]);
        emitter.switch_to(join);
        emitter.change_depth(-1);
        emitter.block_param(join, Type::I64)
    }

    fn emitter_for<'a, 'p>(&self, out: &'a mut Output<'p>, function: FuncId) -> Emitter<'a, 'p> {
        let params = out.module.functions[function].signature.params.clone();
        let position = declaration(&out.program.codes[self.id]);
        let mut emitter = Emitter::new(out, &params);
        emitter.set_position(position);
        emitter
    }
}

/// Writes the body, and the jump to whichever of its starts `point` names.
fn walk_from(walker: &mut Walker, point: Value, resumptions: &Resumptions) {
    let (dispatch, beginning) = (walker.current_block(), walker.block());
    walker.switch_to(beginning);
    walker.begin();
    walker.walk(resumptions);
    walker.switch_to(dispatch);
    let starts = std::mem::take(&mut walker.starts);
    walker.switch(point, starts, beginning);
}

fn entry_test(atom: Option<Atom>) -> Option<Test> {
    match atom? {
        Atom::Instance(class) => Some(Test::Instance(class)),
        Atom::Function(code) => Some(Test::Function(code)),
        Atom::Class(class) => Some(Test::Class(class)),
        atom => atom.builtin_class().map(Test::Builtin),
    }
}

impl Emitter<'_, '_> {
    /// Counts the frame, even if it does not fit and goes to `failed`.
    fn enter_frame(&mut self, failed: BlockId) {
        let (room, overflow) = (self.change_depth(1), self.cold_block());
        self.require(IntCondition::Greater, room, 0, overflow);
        let resume = self.current_block();
        self.switch_to(overflow);
        self.routine(Routine::RecursionOverflow, &[]);
        self.jump(failed, &[]);
        self.switch_to(resume);
    }

    /// The block's parameter, or else a zero.
    fn result_in(&mut self, block: BlockId, ty: Type) -> Value {
        let param = self.block_params(block).first().copied();
        param.unwrap_or_else(|| self.inst(davit_midend::ir::Op::zero(ty), &[], &[ty])[0])
    }

    /// The function object and the arguments that a version is given.
    fn received(&self, id: CodeId, context: &Context) -> Vec<Operand> {
        let has_function = takes_function(&self.out.program.codes[id], &self.out.frames[id]);
        let function = if has_function { Operand::Word(self.param(0)) } else { Operand::NOTHING };
        let parameters = context.parameters(self.out.program).zip(usize::from(has_function)..);
        let arguments = parameters.map(|(ty, index)| Operand::held_as(ty.rep(), self.param(index)));
        std::iter::once(function).chain(arguments).collect()
    }

    /// Begins a generator's `resume`. Gives its frame, and where it stopped.
    fn open_generator(&mut self, raised: BlockId) -> (Value, Value) {
        let generator = self.param(0);
        self.set_status(generator, status::RUNNING);
        self.enter_frame(raised);
        let frame = self.add_imm(generator, layout::GENERATOR_FRAME as i64);
        (frame, self.get(generator, layout::GENERATOR_POINT))
    }

    fn close_generator(mut self, id: CodeId, returned: BlockId, raised: BlockId) -> Body {
        let generator = self.param(0);
        for block in [returned, raised] {
            self.switch_to(block);
            self.change_depth(-1);
            if block == returned {
                self.mark_generator(id, generator);
            } else {
                self.site = None;
                self.routine(Routine::FailGenerator, &[generator]);
            }
            let result = self.result_in(block, Type::I64);
            self.ret(&[result]);
        }
        self.finish()
    }

    pub fn store_parameters(&mut self, id: CodeId, address: Value, words: &[Value]) {
        let (frame, code) = (self.out.frames[id].clone(), &self.out.program.codes[id]);
        for (param, &word) in code.body.blocks[Body::ENTRY].params.iter().zip(words) {
            if frame.live_on_entry(Body::ENTRY).contains(param) {
                self.set(address, layout::FRAME_SLOT.at(frame.slots[*param]), word);
            }
        }
    }

    /// Writes values to their slots. Whatever takes a call is done last, so that as few values as
    /// possible must outlast one, which would cost the hot code its registers.
    fn save(&mut self, frame: Value, mut slots: Vec<(usize, Operand)>) {
        slots.sort_by_key(|(_, operand)| {
            matches!(
                operand,
                Operand::Character(_)
                    | Operand::Tuple(_)
                    | Operand::Item { .. }
                    | Operand::Wrapped { .. }
            )
        });
        let mut masks = std::collections::BTreeMap::<usize, [u64; 2]>::new();
        for (slot, operand) in slots {
            let word = match operand {
                Operand::Signed(raw) | Operand::Unsigned(raw) => {
                    let kind = usize::from(matches!(operand, Operand::Unsigned(_)));
                    masks.entry(slot / 64).or_default()[kind] |= 1 << (slot % 64);
                    raw
                }
                _ => self.boxed(&operand),
            };
            self.set(frame, layout::FRAME_SLOT.at(slot), word);
        }
        for (group, [signed, unsigned]) in masks {
            let words = self.add_imm(frame, (group * 64 * WORD) as i64);
            let args = [words, self.word(signed), self.word(unsigned)];
            self.routine(Routine::BoxIntegers, &args);
        }
    }

    /// Calls a version and returns its result boxed, unless the arguments do not suit it.
    fn enter_version(
        &mut self,
        id: ContextId,
        context: &Context,
        words: &[Value],
        has_choice: bool,
        next: BlockId,
    ) {
        let code = &self.out.program.codes[context.code];
        let has_function = takes_function(code, &self.out.frames[context.code]);
        let mut args = words[..usize::from(has_function)].to_vec();
        for (ty, &word) in context.parameters(self.out.program).zip(&words[1..]) {
            let operand = Operand::Word(word);
            if let Some(test) =
                entry_test(ty.only()).filter(|_| has_choice && ty.rep() == Rep::Word)
            {
                let passed = self.dispatch(&operand, &[test], next)[0];
                self.switch_to(passed);
            }
            args.push(self.held(&operand, ty.rep(), next));
        }
        let results = self.call_function(self.out.versions[&id], &args);
        let unusual = self.cold_block();
        self.require(IntCondition::Equal, results[1], Status::Returned as i64, unusual);
        let word = self.boxed(&Operand::held_as(context.result.rep(), results[0]));
        self.ret(&[word]);

        self.switch_to(unusual);
        let state = self.state();
        let status = self.convert(Conversion::ZeroExtend, Type::I64, results[1]);
        let is_surprised = self.equals(status, Status::Surprised as u64);
        let (surprise, nothing) = (self.get(state, layout::SURPRISE), self.word(0));
        let word = self.select(is_surprised, surprise, nothing);
        self.ret(&[word]);
    }
}
