//! Runs the table: applies the switches, dumps and times each pass, and shares out the functions.
//!
//! Functions that are optimised at the same time cannot see each other's bodies, so the result
//! does not depend on the number of threads.

use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;

use super::table::PIPELINE;
use super::{Level, Options, Report, Stage};
use crate::ir::{Body, FuncId, Module, Op, Position, Symbol};
use crate::{edit, text, verify};

pub fn optimize(module: &mut Module, options: &Options) -> Report {
    let mut report = Report::default();
    check(module, "the front end");
    if options.debug_info {
        module.complete_origins()
    } else {
        module.forget_origins()
    }
    report.dump(options, Options::INPUT, || text::print(module));
    let bodies = module.functions.raw.par_iter_mut().filter_map(|function| function.body.as_mut());
    bodies.for_each(edit::order_blocks);
    for phase in PIPELINE {
        match *phase {
            Phase::Module(passes) => run_on_module(module, passes, options, &mut report),
            Phase::CalleesFirst(steps) | Phase::Functions(steps)
                if !passes_in(steps).any(|pass| pass.is_enabled(options)) => {}
            Phase::CalleesFirst(steps) => {
                run_on_functions(module, call_graph_levels(module), steps, options, &mut report);
            }
            Phase::Functions(steps) => {
                let (late, others) =
                    module.functions.indices().partition(|&id| is_late(module, id));
                run_on_functions(module, vec![late, others], steps, options, &mut report);
            }
        }
    }
    report.dump(options, Options::FINAL, || text::print(module));
    report
}

/// Each pass once, in the order in which they first run.
pub fn stages() -> Vec<Stage> {
    let mut stages = Vec::new();
    let mut add = |stage: Stage| {
        if !stages.contains(&stage) {
            stages.push(stage);
        }
    };
    for phase in PIPELINE {
        match phase {
            Phase::Module(passes) => passes.iter().for_each(|pass| add(pass.stage)),
            Phase::CalleesFirst(steps) | Phase::Functions(steps) => {
                passes_in(steps).for_each(|pass| add(pass.stage));
            }
        }
    }
    stages
}

pub enum Phase {
    Module(&'static [ModulePass]),
    /// All the passes on each function, after those that it calls, as far as recursion allows.
    CalleesFirst(&'static [Step]),
    /// All the passes on each function. Only the bodies of `Inlining::Late` functions are in sight.
    Functions(&'static [Step]),
}

/// Passes that always run, and those that follow if any of them has made a change.
pub struct Step(pub &'static [FunctionPass], pub &'static [FunctionPass]);

fn passes_in(steps: &[Step]) -> impl Iterator<Item = &FunctionPass> {
    steps.iter().flat_map(|Step(first, then)| first.iter().chain(*then))
}

pub type ModulePass = Pass<fn(&mut Module)>;
pub type FunctionPass = Pass<fn(&mut Body, &mut Context) -> bool>;

pub struct Pass<Run> {
    stage: Stage,
    run: Run,
    level: Level,
}

impl<Run: Copy> Pass<Run> {
    pub const fn new(name: &'static str, run: Run, summary: &'static str) -> Self {
        Pass { stage: Stage { name, summary }, run, level: Level::O2 }
    }

    pub const fn at_every_level(self) -> Self {
        Pass { level: Level::O0, ..self }
    }

    fn is_enabled(&self, options: &Options) -> bool {
        options.switch(self.stage.name).unwrap_or(options.level >= self.level)
    }
}

/// What a function pass knows beyond the body.
pub struct Context<'a> {
    /// The bodies being optimised, this one's included, are absent from it.
    pub module: &'a Module,
    pub function: FuncId,
    /// How many calls of each function there were when the phase began.
    pub call_counts: &'a IndexVec<FuncId, u32>,
    options: &'a Options,
    stage: &'static str,
    report: &'a mut Report,
}

impl Context<'_> {
    pub fn remark(&mut self, position: Position, message: impl FnOnce() -> String) {
        self.report.remark(self.options, self.stage, position, message);
    }
}

fn is_late(module: &Module, function: FuncId) -> bool {
    module.functions[function].inlining == crate::ir::Inlining::Late
}

fn check(module: &Module, culprit: &str) {
    if cfg!(debug_assertions)
        && let Err(fault) = verify::verify(module)
    {
        panic!("{culprit} left faulty IR\n{}", fault.explain(module));
    }
}

fn run_on_module(
    module: &mut Module,
    passes: &[ModulePass],
    options: &Options,
    report: &mut Report,
) {
    for pass in passes.iter().filter(|pass| pass.is_enabled(options)) {
        report.time(options, pass.stage.name, |_| (pass.run)(module));
        report.dump(options, pass.stage.name, || text::print(module));
        check(module, pass.stage.name);
    }
}

/// The groups are taken in turn, and the functions of a group in parallel.
fn run_on_functions(
    module: &mut Module,
    groups: Vec<Vec<FuncId>>,
    steps: &[Step],
    options: &Options,
    report: &mut Report,
) {
    let mut call_counts = index_vec![0; module.functions.len()];
    for function in module.functions.indices() {
        callees(module, function).for_each(|callee| call_counts[callee] += 1);
    }
    for group in groups {
        let take = |id: FuncId| Some((id, module.functions[id].body.take()?, Report::default()));
        let mut jobs: Vec<_> = group.into_iter().filter_map(take).collect();
        jobs.par_iter_mut().with_max_len(1).for_each(|(function, body, report)| {
            let (function, call_counts) = (*function, &call_counts);
            let context = Context { module, function, call_counts, options, stage: "", report };
            run_on_body(body, steps, context);
        });
        for (function, body, told) in jobs {
            module.functions[function].body = Some(body);
            report.append(told);
        }
    }
}

fn run_on_body(body: &mut Body, steps: &[Step], mut context: Context) {
    let options = context.options;
    let mut run_all = |passes: &[FunctionPass]| {
        let enabled = passes.iter().filter(|pass| pass.is_enabled(options));
        enabled.filter(|pass| run_pass(body, pass, &mut context)).count() > 0
    };
    for Step(first, then) in steps {
        if run_all(first) {
            run_all(then);
        }
    }
}

fn run_pass(body: &mut Body, pass: &FunctionPass, context: &mut Context) -> bool {
    let Context { module, function: id, options, .. } = *context;
    let (stage, function) = (pass.stage.name, &module.functions[id]);
    context.stage = stage;
    let start = std::time::Instant::now();
    let changed = (pass.run)(body, context);
    if changed {
        edit::order_blocks(body);
    }
    context.report.add_time(options, stage, start.elapsed());
    context.report.dump(options, stage, || text::print_function(module, function, Some(body)));
    if cfg!(debug_assertions)
        && changed
        && let Err(fault) = verify::verify_body(module, Symbol::Function(id), function, body)
    {
        panic!("{stage} left faulty IR\n{}", fault.explain_in(module, Some(body)));
    }
    changed
}

/// One item for each call.
pub fn callees(module: &Module, function: FuncId) -> impl Iterator<Item = FuncId> {
    let insts = module.functions[function].body.iter().flat_map(Body::insts);
    insts.filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
}

/// Groups the functions so that each comes after those it names, but for edges that close a cycle.
pub fn call_graph_levels(module: &Module) -> Vec<Vec<FuncId>> {
    let named = |function: FuncId| {
        let insts = module.functions[function].body.iter().flat_map(Body::insts);
        insts.filter_map(|inst| match inst.op.symbol() {
            Some(Symbol::Function(named)) => Some(named),
            _ => None,
        })
    };
    let mut levels: Vec<Vec<FuncId>> = Vec::new();
    // For a finished function, the first level that is open to its callers.
    let mut above: IndexVec<FuncId, Option<usize>> = index_vec![None; module.functions.len()];
    for root in module.functions.indices() {
        let mut stack = Vec::from_iter(above[root].is_none().then(|| (root, named(root))));
        while let Some((function, rest)) = stack.last_mut() {
            let function = *function;
            above[function] = Some(0);
            if let Some(callee) = rest.find(|&callee| above[callee].is_none()) {
                stack.push((callee, named(callee)));
                continue;
            }
            let level = named(function).filter_map(|callee| above[callee]).max().unwrap_or(0);
            levels.resize(levels.len().max(level + 1), Vec::new());
            levels[level].push(function);
            above[function] = Some(level + 1);
            stack.pop();
        }
    }
    levels
}
