//! The fixed point: contexts are evaluated again whenever a place that they read grows.

use std::collections::BTreeSet;

use davit_midend::analysis::Cfg;
use davit_midend::ir::{Body, Terminator, Value};
use index_vec::{IndexVec, index_vec};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::binding::Shape;
use super::classes::ClassFacts;
use super::types::Site;
use super::{Atom, Context, ContextId, Inference, Plan, Type};
use crate::hir::{ClassId, CodeId, ConstId, GlobalId, ModuleId, Name, Program};

/// How often the average instruction may be evaluated. Stopping early only loses predictions.
const STEPS_PER_INSTRUCTION: usize = 100;
const MAX_NESTING: usize = 24;

/// Something whose type is shared between contexts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Global(GlobalId),
    Field(ClassId, Name),
    ClassAttribute(ClassId, Name),
    /// The instances that have an attribute of this name: the guess for an unknown receiver.
    Holders(Name),
    /// Those of the class and of its subclasses.
    Instances(ClassId),
    Item(Site, u8),
    /// A dictionary's values under one literal key, or under the keys that are not literal.
    Entry(Site, Option<ConstId>),
    Closure(CodeId, u32),
    Defaults(CodeId),
    KeywordDefaults(CodeId),
    Parameter(ContextId, usize),
    Returned(ContextId),
    Yielded(ContextId),
    Sent(ContextId),
}

#[derive(Default)]
struct Shared {
    ty: Type,
    readers: BTreeSet<ContextId>,
}

pub struct Solver<'a> {
    pub program: &'a Program,
    pub classes: IndexVec<ClassId, ClassFacts>,
    pub globals: FxHashMap<(ModuleId, Name), GlobalId>,
    pub contexts: IndexVec<ContextId, Context>,
    pub by_shape: IndexVec<CodeId, FxHashMap<Option<Vec<Shape>>, ContextId>>,
    /// Functions that the runtime may call, each with the class of its receiver.
    pub escapes: IndexSet<(CodeId, Option<ClassId>), FxBuildHasher>,
    /// Contexts with a call that waits to see its arguments, and those that wait no longer.
    pub waiting: BTreeSet<ContextId>,
    pub impatient: BTreeSet<ContextId>,
    /// The instruction being evaluated, its plan, and how many sites it has used.
    pub current: (ContextId, Value),
    pub plan: Plan,
    sites: u8,
    /// How often each value is an operand.
    pub uses: IndexVec<CodeId, IndexVec<Value, u32>>,
    /// The contexts being evaluated, callers first.
    active: Vec<ContextId>,
    places: FxHashMap<Place, Shared>,
    queue: BTreeSet<ContextId>,
    pub graphs: IndexVec<CodeId, Cfg>,
    steps_left: usize,
}

impl<'a> Solver<'a> {
    pub fn new(program: &'a Program) -> Self {
        let size: usize = program.codes.iter().map(|code| code.body.size()).sum();
        let globals = program.globals.iter_enumerated();
        Solver {
            program,
            classes: program.classes.iter().map(|class| ClassFacts::new(program, class)).collect(),
            globals: globals.map(|(id, global)| ((global.module, global.name), id)).collect(),
            contexts: IndexVec::new(),
            by_shape: index_vec![FxHashMap::default(); program.codes.len()],
            escapes: IndexSet::default(),
            waiting: BTreeSet::new(),
            impatient: BTreeSet::new(),
            current: (ContextId::new(0), Value::new(0)),
            plan: Plan::default(),
            sites: 0,
            uses: program.codes.iter().map(|code| code.use_counts()).collect(),
            active: Vec::new(),
            places: FxHashMap::default(),
            queue: BTreeSet::new(),
            graphs: program.codes.iter().map(|code| Cfg::new(&code.body)).collect(),
            steps_left: STEPS_PER_INSTRUCTION * (size + 1000),
        }
    }

    pub fn solve(mut self) -> Inference {
        let modules = self.program.modules.iter();
        let bodies: Vec<_> = modules.map(|module| self.context(module.body, None)).collect();
        let mut escapes = Vec::new();
        while self.steps_left > 0 {
            // The newest first: callees settle before their callers look again.
            if let Some(context) = self.queue.pop_last() {
                self.evaluate(context);
            } else if !self.waiting.is_empty() {
                self.queue.extend(&self.waiting);
                self.impatient.append(&mut self.waiting);
            } else {
                escapes.extend(self.call_escapes());
                if self.queue.is_empty() {
                    break;
                }
            }
        }
        for id in self.contexts.indices() {
            self.contexts[id].result = self.result_of(id);
            self.widen_sums(id);
        }
        let globals = self.program.globals.indices();
        let constants = globals.map(|global| self.read(Place::Global(global)).constant).collect();
        let (versions, layouts) = (self.choose_versions(&bodies, &escapes), self.lay_out_classes());
        Inference { contexts: self.contexts, versions, layouts, constants }
    }

    pub fn read(&mut self, place: Place) -> Type {
        let shared = self.places.entry(place).or_default();
        shared.readers.insert(self.current.0);
        shared.ty.clone()
    }

    pub fn write(&mut self, place: Place, ty: &Type) {
        let shared = self.places.entry(place).or_default();
        // Elsewhere, one value seen so far is too weak a sign that there will be no other.
        let keeps_constant = matches!(place, Place::Global(_) | Place::ClassAttribute(..))
            || (ty.constant, ty.literal) == (None, None);
        let ty = if keeps_constant { ty } else { &ty.without_constant() };
        if shared.ty.join(ty) {
            self.queue.extend(&shared.readers);
        }
    }

    /// A site for a container that the current instruction makes.
    pub fn new_site(&mut self) -> Site {
        self.sites = self.sites.saturating_add(1);
        Site::Instruction(self.current.0, self.current.1, self.sites)
    }

    /// The context for arguments of these shapes, or for any.
    pub fn context(&mut self, code: CodeId, shapes: Option<Vec<Shape>>) -> ContextId {
        *self.by_shape[code].entry(shapes).or_insert_with(|| {
            let types = index_vec![Type::default(); self.program.codes[code].body.values.len()];
            let context = Context { code, types, result: Type::default(), plans: <_>::default() };
            let id = self.contexts.push(context);
            self.queue.insert(id);
            id
        })
    }

    /// What a call gives.
    pub fn result_of(&mut self, context: ContextId) -> Type {
        match self.program.codes[self.contexts[context].code].kind.class() {
            Some(class) => Atom::Generator(class, context).into(),
            None => self.read(Place::Returned(context)),
        }
    }

    /// Evaluates a callee at once if it is due, so that a chain of calls, each of which needs the
    /// result of the last, takes one pass over the caller.
    pub fn settle(&mut self, callee: ContextId) {
        let outer = (self.current, self.sites, std::mem::take(&mut self.plan));
        while self.active.len() < MAX_NESTING
            && !self.active.contains(&callee)
            && self.steps_left > 0
            && self.queue.remove(&callee)
        {
            self.evaluate(callee);
        }
        (self.current, self.sites, self.plan) = outer;
    }

    fn evaluate(&mut self, id: ContextId) {
        self.active.push(id);
        self.current.0 = id;
        self.waiting.remove(&id);
        let code = self.contexts[id].code;
        let body = &self.program.codes[code].body;
        let order = self.graphs[code].reverse_postorder().to_vec();
        let mut types = std::mem::take(&mut self.contexts[id].types);
        for (index, &param) in body.blocks[Body::ENTRY].params[1..].iter().enumerate() {
            types[param] = self.read(Place::Parameter(id, index));
        }
        let mut methods = FxHashMap::default();
        for block_id in order {
            let block = &body.blocks[block_id];
            for inst in &block.insts {
                let result = inst.results[0];
                (self.current.1, self.sites) = (result, 0);
                let operands: Vec<_> = inst.args.iter().map(|&arg| &types[arg]).collect();
                let ty = self.transfer(inst, &operands, &mut methods);
                types[result].join(&ty);
                self.contexts[id].plans.insert(result, std::mem::take(&mut self.plan));
            }
            if let Terminator::Return(values) = &block.terminator {
                self.write(Place::Returned(id), &types[values[0]]);
            }
            for edge in block.terminator.edges() {
                for (&param, &arg) in body.blocks[edge.target].params.iter().zip(&edge.args) {
                    let passed = types[arg].clone();
                    if types[param].join(&passed)
                        && self.graphs[code].retreats(block_id, edge.target)
                    {
                        self.queue.insert(id);
                    }
                }
            }
            self.steps_left = self.steps_left.saturating_sub(block.size());
        }
        self.contexts[id].types = types;
        self.active.pop();
    }
}
