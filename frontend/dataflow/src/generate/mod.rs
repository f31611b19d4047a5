//! Takes the clocked core to the midend's IR and C headers: inline, minimise, schedule, lower.

mod header;
mod lower;
mod names;
mod schedule;
mod storage;

use davit_accuracy::Report;
use davit_frontend::interface::Interface;
use davit_frontend::{ACCURACY, Context, Diagnostic, Failed, FileId, Severity, Stage, Unit};
use davit_midend::ir::{InlinedCalls, Module};
use index_vec::{IndexVec, index_vec};
use lower::{Compiled, Machine, Purpose};
use schedule::Schedule;
use storage::{Area, Storage};

use crate::circuit::{self, Circuit, Elaborator, Layout, Op, Pool, Settings, Summary};
use crate::clocked::{Implementation, Node, NodeId, Program, Type};

pub const FLATTEN: Stage =
    Stage { name: "flatten", summary: "inline nodes, and unroll short iterators", optional: true };
pub const MINIMIZE: Stage = Stage {
    name: "minimize",
    summary: "merge equivalent streams, and drop dead state",
    optional: true,
};
pub const VECTORIZE: Stage = Stage {
    name: "vectorize",
    summary: "compute alike float streams side by side, after `minimize`",
    optional: true,
};
pub const SCHEDULE: Stage = Stage {
    name: "schedule",
    summary: "order equations, and lower them to the IR",
    optional: false,
};

/// The streams that inlining may add to a whole program, besides those of small nodes. The nodes
/// that nothing calls are the ones that run, so they share it.
const INLINING_BUDGET: u32 = 20_000;
/// The most bytes in a value, a state or a frame.
const MAX_BYTES: u32 = 1 << 29;
/// The most bytes of records that a step takes by value. On x86-64 each word is a parameter.
const MAX_RECORD_BYTES: u64 = 4 << 20;
/// The most streams that `inlined` calls may add to a program.
const MAX_FORCED_SIZE: u32 = 1_000_000;

pub fn generate(mut program: Program, context: &mut Context) -> Result<Unit, Failed> {
    let layout = Layout::new(&program);
    let driven = Vec::from_iter(simulated_node(&program, &layout, context)?);
    let purpose = if driven.is_empty() { Purpose::Object } else { Purpose::Simulator };
    let header = context.options.header.as_deref();
    compile(&mut program, &layout, purpose, &driven, context, |compiled| {
        let (program, states) = (compiled.program, compiled.states);
        let headers = header.map(|name| header::headers(program, &layout, states, name));
        let headers = headers.transpose()?.unwrap_or_default();
        Ok(Unit { module: lower::lower(compiled)?, headers })
    })
}

/// Adds the file's nodes to a program in another language.
pub fn import(
    mut program: Program,
    file: FileId,
    prefix: &str,
    module: &mut Module,
    context: &mut Context,
) -> Result<Interface, Failed> {
    let layout = Layout::new(&program);
    let (mut driven, mut refused) = (Vec::new(), Vec::new());
    for (id, node) in program.nodes.iter_enumerated().filter(|(_, node)| node.is_offered()) {
        match lower::opaque_port(&program, &layout, node) {
            Some(reason) => refused.push((node.name.clone(), reason)),
            None => driven.push(id),
        }
    }
    compile(&mut program, &layout, Purpose::Import, &driven, context, |compiled| {
        Ok(Interface { refused, ..lower::import(compiled, file, prefix, module)? })
    })
}

/// The `driven` nodes are stepped through a buffer of ports. `finish` lowers the machines, and
/// fails with a name that two things would have.
fn compile<T>(
    program: &mut Program,
    layout: &Layout,
    purpose: Purpose,
    driven: &[NodeId],
    context: &mut Context,
    finish: impl FnOnce(Compiled) -> Result<T, String>,
) -> Result<T, Failed> {
    circuit::expand_elementwise(program, layout);
    let (summaries, callees_first) = circuit::summarise(program, purpose != Purpose::Object);
    check_inlining(program, &summaries, driven).map_err(|error| context.fail(*error))?;
    let mut generator = Generator {
        program,
        layout,
        summaries,
        purpose,
        pool: Pool::default(),
        inlined: InlinedCalls::default(),
    };
    let (mut circuits, driven) = generator.circuits(&callees_first, driven, context);

    context.time(SCHEDULE.name, |context| {
        let mut states = index_vec![Area::EMPTY; program.nodes.len()];
        let mut machines: IndexVec<NodeId, _> = program.nodes.iter().map(|_| None).collect();
        for id in callees_first {
            let node = &program.nodes[id];
            let is_in_c = !matches!(node.implementation, Implementation::Equations(_));
            if circuits[id].is_some() || is_in_c && generator.summaries[id].is_called {
                check_records(node, layout).map_err(|error| context.fail(*error))?;
            }
            if let Some(circuit) = circuits[id].take() {
                let machine = generator.machine(id, circuit, &states, context)?;
                states[id] = machine.storage.state;
                machines[id] = Some(machine);
            } else if node.stateful {
                states[id] =
                    Area { size: context.options.external_state.next_multiple_of(8), align: 8 };
            }
        }
        let machine = |(id, circuit)| Ok((id, generator.machine(id, circuit, &states, context)?));
        let driven = driven.into_iter().map(machine).collect::<Result<Vec<_>, _>>()?;
        let compiled = Compiled {
            program,
            layout,
            pool: &generator.pool,
            inlined: &generator.inlined,
            sources: &context.sources,
            machines: &machines,
            states: &states,
            architecture: context.options.architecture,
            purpose,
            driven: &driven,
        };
        finish(compiled).map_err(|name| {
            let message = format!("two things in C would be named `{name}`: rename one");
            context.fail(Diagnostic::new(Severity::Error, None, message))
        })
    })
}

fn check_records(node: &Node, layout: &Layout) -> crate::fault::Result<()> {
    let records = node.inputs.iter().filter(|port| matches!(port.ty, Type::Named(_)));
    if records.map(|port| u64::from(layout.shape(&port.ty).size)).sum::<u64>() <= MAX_RECORD_BYTES {
        return Ok(());
    }
    let most = MAX_RECORD_BYTES >> 20;
    let message = format!("`{}` takes more than {most} MiB of records by value", node.name);
    Err(Diagnostic::error(node.span, message).help("arrays are passed by pointer").into())
}

/// Each node that is compiled has its own copy of all that it inlines, so a chain is quadratic.
fn check_inlining(
    program: &Program,
    summaries: &IndexVec<NodeId, Summary>,
    driven: &[NodeId],
) -> crate::fault::Result<()> {
    let is_compiled = |&id: &NodeId| {
        summaries[id].is_called_plainly
            || if let [only] = driven { id == *only } else { program.nodes[id].exported }
    };
    let sizes = summaries.indices().filter(is_compiled).map(|id| (summaries[id].forced_size, id));
    let total = sizes.clone().fold(0, |total: u32, (size, _)| total.saturating_add(size));
    let Some((_, largest)) = sizes.max().filter(|_| total > MAX_FORCED_SIZE) else { return Ok(()) };
    let node = &program.nodes[largest];
    let message = format!("inlining adds more than {MAX_FORCED_SIZE} operations to this file");
    let error = Diagnostic::error(node.span, message).label(node.span, "most go to this node");
    Err(error.help("ask for inlining only where an output feeds an input of the same call").into())
}

fn simulated_node(
    program: &Program,
    layout: &Layout,
    context: &mut Context,
) -> Result<Option<NodeId>, Failed> {
    let Some(name) = &context.options.node else { return Ok(None) };
    let candidates = || program.nodes.iter_enumerated().filter(|(_, node)| node.is_offered());
    let Some((id, node)) = candidates().find(|(_, node)| node.name == *name) else {
        let names: Vec<_> =
            candidates().rev().take(8).map(|(_, node)| format!("`{}`", node.name)).collect();
        let error = Diagnostic::new(
            Severity::Error,
            None,
            format!("there is no node `{name}` to simulate"),
        )
        .note("a node with static parameters can be simulated only through one that calls it");
        let help = format!("`--node` can name {}", names.join(", "));
        return Err(context.fail(if names.is_empty() { error } else { error.help(help) }));
    };
    let checked = lower::check_simulated(program, layout, node);
    checked.map(|()| Some(id)).map_err(|reason| context.fail(Diagnostic::error(node.span, reason)))
}

type Circuits = IndexVec<NodeId, Option<Circuit>>;

struct Generator<'a> {
    program: &'a Program,
    layout: &'a Layout,
    summaries: IndexVec<NodeId, Summary>,
    purpose: Purpose,
    pool: Pool,
    inlined: InlinedCalls,
}

impl Generator<'_> {
    /// The circuits of the nodes that are exported or still called, and those of the driven ones.
    fn circuits(
        &mut self,
        callees_first: &[NodeId],
        driven: &[NodeId],
        context: &mut Context,
    ) -> (Circuits, Vec<(NodeId, Circuit)>) {
        let (nodes, is_object) = (&self.program.nodes, self.purpose == Purpose::Object);
        let mut wanted: IndexVec<NodeId, _> =
            nodes.iter().map(|node| is_object && node.exported).collect();
        let is_root = |id: NodeId| wanted[id] && !self.summaries[id].is_called;
        let roots: IndexVec<NodeId, _> = nodes.indices().map(is_root).collect();
        let root_count = driven.len() + roots.iter().filter(|&&is_root| is_root).count();
        let share = INLINING_BUDGET / root_count.max(1) as u32;

        let want_callees = |circuit: &Circuit, wanted: &mut IndexVec<NodeId, bool>| {
            for gate in &circuit.gates {
                if let Op::Call { callee, .. } = gate.op {
                    wanted[callee] = true;
                }
            }
        };
        let driven: Vec<_> =
            driven.iter().map(|&id| (id, self.circuit(id, true, share, context))).collect();
        driven.iter().for_each(|(_, circuit)| want_callees(circuit, &mut wanted));
        let mut circuits: IndexVec<NodeId, _> = nodes.iter().map(|_| None).collect();
        for &id in callees_first.iter().rev() {
            if wanted[id] && matches!(nodes[id].implementation, Implementation::Equations(_)) {
                let circuit = self.circuit(id, false, if roots[id] { share } else { 0 }, context);
                want_callees(&circuit, &mut wanted);
                circuits[id] = Some(circuit);
            }
        }
        (circuits, driven)
    }

    fn circuit(
        &mut self,
        id: NodeId,
        is_driven: bool,
        share: u32,
        context: &mut Context,
    ) -> Circuit {
        let (program, layout, node) = (self.program, self.layout, &self.program.nodes[id]);
        let (minimizes, summary) = (context.is_enabled(MINIMIZE.name), self.summaries[id]);
        let is_notable = !summary.is_called || !node.bounds().is_empty();
        let is_reported = match self.purpose {
            // A node that is both driven and called has two circuits, and is reported once.
            Purpose::Import => is_driven && is_notable,
            _ => is_driven || is_notable,
        };
        let is_studied = context.options.studies_accuracy() && (is_reported || summary.has_ranges);
        // The accuracy pass must see the same circuit whatever the options are.
        let share = if is_studied { INLINING_BUDGET } else { share };
        let settings = Settings {
            budget: (is_studied || context.is_enabled(FLATTEN.name))
                .then(|| share + 4 * summary.own_size),
            keeps_meanings: is_studied,
            checks_assertions: self.purpose != Purpose::Object,
            reports_presence: is_driven,
            keeps_labels: minimizes && context.options.remarks,
        };
        let dump = |stage: Stage, circuit: &dyn Fn() -> String, context: &mut Context| {
            if context.wants_dump(stage.name) {
                context.dump(&format!("; after {}\nnode {}\n{}", stage.name, node.name, circuit()));
            }
        };
        let (mut circuit, meanings) = context.time(FLATTEN.name, |context| {
            let elaborator = Elaborator {
                program,
                layout,
                summaries: &self.summaries,
                sources: &context.sources,
            };
            elaborator.elaborate(id, settings, &mut self.pool, &mut self.inlined)
        });
        dump(FLATTEN, &|| circuit.ordered().to_string(), context);
        if let Some(meanings) = meanings {
            let (rewrites, has_fma) =
                (context.options.rewrites_formulas(), context.options.has_fma);
            let settings = davit_accuracy::Settings { rewrites, has_fma };
            let Report { warnings, findings, json } = context.time(ACCURACY.name, |_| {
                circuit::improve_accuracy(&mut circuit, &meanings, program, &node.name, settings)
            });
            if is_reported {
                context.report_accuracy(warnings, findings, json);
            }
            dump(ACCURACY, &|| circuit.ordered().to_string(), context);
        }
        if !minimizes {
            return context.time(SCHEDULE.name, |_| circuit::form_registers(circuit.ordered()));
        }

        let written = context
            .options
            .remarks
            .then(|| circuit::form_registers(circuit.ordered()).delay_count());
        let (circuit, remarks) =
            context.time(MINIMIZE.name, |_| circuit::minimize(circuit, layout, &self.pool));
        let mut circuit = context.time(SCHEDULE.name, |_| circuit::form_registers(circuit));
        for (span, remark) in remarks {
            context.remark(MINIMIZE.name, span, || format!("in `{}`, {remark}", node.name));
        }
        if let Some(written) = written.filter(|&written| written > circuit.delay_count()) {
            let summary = || {
                format!("`{}` keeps {} of its {written} delays", node.name, circuit.delay_count())
            };
            context.remark(MINIMIZE.name, node.span, summary);
        }
        dump(MINIMIZE, &|| circuit.to_string(), context);
        if context.is_enabled(VECTORIZE.name) {
            circuit = context.time(VECTORIZE.name, |_| circuit::vectorize(circuit));
            dump(VECTORIZE, &|| circuit.to_string(), context);
        }
        context.time(SCHEDULE.name, |_| circuit::add_branches(circuit))
    }

    fn machine(
        &self,
        id: NodeId,
        circuit: Circuit,
        states: &IndexVec<NodeId, Area>,
        context: &mut Context,
    ) -> Result<Machine, Failed> {
        let node = &self.program.nodes[id];
        let schedule = Schedule::new(&circuit);
        let storage = Storage::new(&circuit, &schedule, states);
        let ports = self
            .layout
            .structure(node.inputs.iter().chain(&node.outputs).map(|port| port.ty.clone()));
        if [storage.state.size, storage.frame.size, ports.0.size]
            .iter()
            .any(|&size| size > MAX_BYTES)
        {
            let message = format!("`{}` needs more than {} MiB", node.name, MAX_BYTES >> 20);
            return Err(context.fail(Diagnostic::error(node.span, message)));
        }
        Ok(Machine { circuit, schedule, storage, position: context.sources.position(node.span) })
    }
}
