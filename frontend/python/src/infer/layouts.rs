//! Which attributes get fixed slots, and in what order.

use davit_midend::analysis::Cfg;
use davit_midend::ir::{Body, Inst};
use davit_python_abi::routines::Routine;
use index_vec::IndexVec;
use indexmap::IndexSet;

use super::classes::Found;
use super::solver::{Place, Solver};
use super::{Action, Atom, ContextId, Layout, Source};
use crate::hir::{Class, ClassId, Constant, Name, Operation, Program};

/// How many calls deep `__init__` is followed.
const MAX_DEPTH: u32 = 6;

impl Solver<'_> {
    pub fn has_slot(&mut self, class: ClassId, name: Name) -> bool {
        let is_unhidden = match self.find(class, name, None) {
            Found::Nothing => true,
            Found::Other(ty) => self.is_plain_data(&ty),
            Found::Function(_) => false,
        };
        let is_special = self.program.text(name).ends_with("__");
        let is_stored = !self.read(Place::Field(class, name)).is_empty();
        self.is_plain(class) && is_unhidden && is_stored && !is_special
    }

    pub fn lay_out_classes(&mut self) -> IndexVec<ClassId, Option<Layout>> {
        let keeps_order = shows_attribute_order(self.program);
        let classes = self.program.classes.indices();
        let plain = |class| self.is_plain(class).then(|| self.lay_out(class, keeps_order));
        classes.map(plain).collect()
    }

    /// Following `__init__` also makes related classes tend to agree on their offsets.
    fn lay_out(&mut self, class: ClassId, keeps_order: bool) -> Layout {
        let mut slots = IndexSet::new();
        for &owner in self.classes[class].order.iter().rev() {
            slots.extend(declared_members(self.program, &self.program.classes[owner]));
        }
        let members = slots.clone();
        if let Found::Function(method) = self.find_special(class, "__init__") {
            let takes_it = |id: &ContextId| {
                let receiver = self.contexts[*id].parameters(self.program).next();
                receiver.is_some_and(|ty| ty.has(Atom::Instance(class)))
            };
            let contexts = self.by_shape[method.code.expect("a method has code")].values();
            if let Some(context) = contexts.copied().filter(takes_it).max() {
                self.add_assigned(context, MAX_DEPTH, &mut slots);
            }
        }
        slots.retain(|&name| members.contains(&name) || self.has_slot(class, name));
        for name in self.classes[class].fields.clone() {
            slots.extend(self.has_slot(class, name).then_some(name));
        }
        Layout { base: self.classes[class].base, slots: slots.into_iter().collect(), keeps_order }
    }

    /// The attributes that a method sets on its receiver, in order.
    fn add_assigned(&self, id: ContextId, depth: u32, names: &mut IndexSet<Name>) {
        let (context, program) = (&self.contexts[id], self.program);
        let body = &program.codes[context.code].body;
        let receiver = body.blocks[Body::ENTRY].params.get(1);
        let cfg = Cfg::new(body);
        for inst in cfg.reverse_postorder().iter().flat_map(|&block| &body.blocks[block].insts) {
            if let Some(Operation::SetAttribute(name) | Operation::SetOwnAttribute(name)) =
                program.operation(inst)
            {
                names.extend((inst.args.first() == receiver).then_some(name));
            }
            let plan = context.plans.get(&inst.results[0]).filter(|_| depth > 0);
            if let Some((plan, Action::Invoke(call))) =
                plan.and_then(|plan| Some((plan, &plan.cases.first()?.action)))
                && let Some(&Source::Operand(index)) = call.arguments.first()
                && inst.args.get(index + usize::from(plan.is_attribute)) == receiver
            {
                self.add_assigned(call.context, depth - 1, names);
            }
        }
    }
}

/// What the class's `__slots__` lists, if that is written out.
fn declared_members(program: &Program, class: &Class) -> Vec<Name> {
    let body = &program.codes[class.body].body;
    let is_declaration = |inst: &&Inst| match program.operation(inst) {
        Some(Operation::StoreClassName(_, name)) => program.text(name) == "__slots__",
        _ => false,
    };
    let (mut members, mut pending) = (Vec::new(), Vec::new());
    pending.extend(body.insts().filter(is_declaration).map(|inst| inst.args[1]));
    while let Some(value) = pending.pop() {
        let Some(inst) = body.insts().find(|inst| inst.results[0] == value) else { continue };
        match program.operation(inst) {
            Some(Operation::Constant(id)) => match program.constant(id) {
                Constant::Tuple(names) => members.extend(names),
                _ => members.push(id),
            },
            Some(Operation::Routine(Routine::NewList)) => pending.extend(&inst.args),
            _ => {}
        }
    }
    members.retain(|&name| matches!(program.constant(name), Constant::Str(_)));
    members.retain(|&name| !program.text(name).ends_with("__"));
    members
}

fn shows_attribute_order(program: &Program) -> bool {
    let is_vars = |constant: &Constant| matches!(constant, Constant::Native(native) if native.path() == ("builtins", "vars"));
    ["__dict__", "__getstate__"].iter().any(|name| program.find_str(name).is_some())
        || program.constants().any(|(_, constant)| is_vars(constant))
}
