//! Direct calls: of functions, methods, operators and classes.

use davit_midend::ir::{BinaryOp, BlockId, IntCondition, Value};
use davit_python_abi::classes::{BuiltinClass, FIRST_STATIC_CLASS};
use davit_python_abi::objects::Method;
use davit_python_abi::operators::Binary;
use davit_python_abi::program::AssumptionKind;
use davit_python_abi::routines::Routine;
use davit_python_abi::value::{ABSENT, TAKES_RECEIVER, Word};

use super::functions::{Status, takes_function};
use super::layout;
use super::operand::Operand;
use super::operations::Site;
use super::tables::class_number;
use super::walker::Walker;
use crate::hir::{ClassId, Operation};
use crate::infer::{Action, Assumption, Invocation, Rep, Source, Test, Type};

impl<'p> Walker<'_, 'p> {
    /// Tests the receiver now, as Python looks the method up before it evaluates the arguments.
    pub fn load_method(&mut self, site: &Site<'p>) -> bool {
        let is_super = matches!(site.operation, Operation::LoadSuperMethod(_));
        if site.plan.cases.is_empty() || is_super != site.plan.after.is_some() {
            return false;
        }
        if let Some(after) = site.plan.after {
            let miss = self.miss();
            self.require_any(&site.operands[0], &[Test::Class(after)], miss);
        }
        let cases = self.branch_on_cases(&site.operands[usize::from(is_super)], site.plan);
        for (number, (case, block)) in (1..).zip(cases) {
            self.switch_to(block);
            let (callee, takes_receiver) = match &case.action {
                Action::Invoke(Invocation { method: Some(method), .. }) => {
                    (self.assumed(method), method.kind != AssumptionKind::StaticMethod)
                }
                &Action::Native(native) => (self.native_object(native), true),
                // `object.__init__`, which is called at once and so is never looked at.
                _ => (self.word(0), false),
            };
            let word = self.add_imm(callee, if takes_receiver { TAKES_RECEIVER as i64 } else { 0 });
            let case = self.word(number);
            self.give(Operand::Method { word, case });
        }
        true
    }

    /// Turns the call of a bound method into one of its function.
    pub fn unbind(&mut self, site: &Site<'p>, receiver: &'p Type) -> Site<'p> {
        let (method, miss) = (self.boxed(&site.operands[0]), self.miss());
        self.require_class(method, BuiltinClass::Method, miss);
        let mut site = site.clone();
        let parts = [layout::METHOD_FUNCTION, layout::METHOD_RECEIVER];
        site.operands.splice(..1, parts.map(|field| Operand::Word(self.get(method, field))));
        site.types.insert(1, receiver);
        site
    }

    /// Turns a call with `*arguments`, and with no keywords after all, into a plain one.
    pub fn spread(&mut self, site: &Site<'p>, types: &'p [Type]) -> Site<'p> {
        let other = self.rare_generic_path();
        if !matches!(site.operands[2], Operand::Immediate(0)) {
            let keywords = self.boxed(&site.operands[2]);
            self.require_class(keywords, BuiltinClass::Dict, other);
            let count = self.get(keywords, layout::TABLE_LENGTH);
            self.require(IntCondition::Equal, count, 0, other);
        }
        let items = self.tuple_of(&site.operands[1], types.len(), other);
        let operands = [&site.operands[..1], &items].concat();
        let types = [site.types[0]].into_iter().chain(types).collect();
        Site { operation: Operation::Call(None), operands, types, ..*site }
    }

    pub fn bind_method(&mut self, site: &Site, method: &Assumption) {
        let (function, receiver) = (self.assumed(method), self.boxed(&site.operands[0]));
        let bound = self.new_object(BuiltinClass::Method, size_of::<Method<Word>>());
        self.set(bound, layout::METHOD_FUNCTION, function);
        self.set(bound, layout::METHOD_RECEIVER, receiver);
        self.give(Operand::Word(bound));
    }

    pub fn call_method(&mut self, site: &Site<'p>) -> bool {
        let Operand::Method { word, case } = site.operands[0] else { return false };
        let blocks: Vec<_> = site.plan.cases.iter().map(|_| self.block()).collect();
        let other = self.miss();
        self.switch(case, (1..).zip(blocks.iter().copied()), other);
        for (case, block) in site.plan.cases.iter().zip(blocks) {
            self.switch_to(block);
            self.act(site, case, Some(word));
        }
        true
    }

    pub fn assumed(&mut self, method: &Assumption) -> Value {
        let root = self.out.tables.assume(method);
        self.root(root)
    }

    /// `then` ends each path on which the callee returned.
    pub fn invoke(
        &mut self,
        site: &Site,
        invocation: &Invocation,
        method: Option<Value>,
        fresh: Option<Value>,
        then: &dyn Fn(&mut Self, Operand),
    ) {
        let (Some(&version), Some(inference)) =
            (self.out.versions.get(&invocation.context), self.out.inference)
        else {
            return self.leave_to_generic();
        };
        let (program, context) = (self.out.program, &inference.contexts[invocation.context]);
        let function = match (method, &invocation.method) {
            (Some(word), _) => self.binary_imm(BinaryOp::And, word, !TAKES_RECEIVER as i64),
            (None, Some(method)) => self.assumed(method),
            (None, None) => self.boxed(&site.operands[0]),
        };
        let has_function =
            takes_function(&program.codes[context.code], &self.out.frames[context.code]);
        let mut args = Vec::from_iter(has_function.then_some(function));
        for (source, ty) in invocation.arguments.iter().zip(context.parameters(program)) {
            let (operand, rep) = (self.argument(site, source, function, fresh), ty.rep());
            let miss = if operand.is_held_as(rep) { self.current_block() } else { self.miss() };
            args.push(self.held(&operand, rep, miss));
        }

        self.has_effect = true;
        let (results, rep) = (self.call_function(version, &args), context.result.rep());
        let error = self.error();
        let unusual = if rep == Rep::Word { error } else { self.cold_block() };
        self.require(IntCondition::Equal, results[1], Status::Returned as i64, unusual);
        then(self, Operand::held_as(rep, results[0]));
        if unusual != error {
            self.switch_to(unusual);
            self.require(IntCondition::Equal, results[1], Status::Surprised as i64, error);
            let state = self.state();
            let surprise = self.get(state, layout::SURPRISE);
            self.attempt.is_surprised = true;
            then(self, Operand::Word(surprise));
            self.attempt.is_surprised = false;
        }
    }

    fn argument(
        &mut self,
        site: &Site,
        source: &Source,
        function: Value,
        fresh: Option<Value>,
    ) -> Operand {
        Operand::Word(match source {
            &Source::Operand(index) => return site.operands[index].clone(),
            Source::Fresh => fresh.expect("only a constructor passes a new instance"),
            &Source::Default { index, count } => {
                let (defaults, miss) = (self.get(function, layout::FUNCTION_DEFAULTS), self.miss());
                return self.tuple_of(&Operand::Word(defaults), count, miss).swap_remove(index);
            }
            // Neither of these two runs Python code, as the keys are strings.
            &Source::KeywordDefault(name) => {
                let (defaults, miss) =
                    (self.get(function, layout::FUNCTION_KEYWORD_DEFAULTS), self.miss());
                self.require_class(defaults, BuiltinClass::Dict, miss);
                let name = self.constant(name);
                let found = self.routine(Routine::DictFind, &[defaults, name]);
                self.check(found);
                self.require(IntCondition::NotEqual, found, ABSENT as i64, miss);
                found
            }
            Source::Keywords(entries) => {
                let mut items = Vec::new();
                for (name, source) in entries {
                    items.extend([
                        Operand::Constant(*name),
                        self.argument(site, source, function, fresh),
                    ]);
                }
                let items = self.all_boxed(&items);
                let dict = self.perform(Operation::Routine(Routine::NewDict), &items);
                self.check(dict);
                dict
            }
            Source::Surplus(sources) => {
                let items: Vec<_> = sources
                    .iter()
                    .map(|source| self.argument(site, source, function, fresh))
                    .collect();
                let items = self.all_boxed(&items);
                self.new_tuple(&items)
            }
        })
    }

    /// An empty instance whose slots start at `first`, if the class has been predicted.
    pub fn new_instance(&mut self, class: ClassId, first: layout::Field) -> Option<Value> {
        let slots = self.out.layout(class)?.slots.len();
        let instance = self.allocate(first.at(slots).offset);
        let number = self.word(class_number(class).into());
        self.set(instance, layout::CLASS, number);
        Some(instance)
    }

    pub fn construct(&mut self, site: &Site, class: ClassId, initialiser: Option<&Invocation>) {
        let Some(instance) = self.new_instance(class, layout::INSTANCE_SLOT) else {
            return self.leave_to_generic();
        };
        let done = |this: &mut Self, _| this.give(Operand::Word(instance));
        match initialiser {
            Some(invocation) => self.invoke(site, invocation, None, Some(instance), &done),
            None => done(self, Operand::NONE),
        }
    }

    pub fn invoke_operator(&mut self, site: &Site, invocation: &Invocation, partners: &[ClassId]) {
        if site.operands[1].class(self.out.program).is_none() {
            let (right, miss, allowed) = (self.boxed(&site.operands[1]), self.miss(), self.block());
            let number = self.admit_partners(right, partners, allowed);
            let is_builtin =
                self.compare_imm(IntCondition::Below, number, FIRST_STATIC_CLASS.into());
            self.branch(is_builtin, allowed, miss);
            self.switch_to(allowed);
        }
        let (routine, first) = match site.operation {
            Operation::Compare(operator) => (Routine::CompareDeclined, vec![operator as u64]),
            Operation::Binary(operator) => (Routine::BinaryDeclined, vec![operator as u64, 0]),
            Operation::InPlace(operator) => match &invocation.method {
                Some(method) if method.name == format!("__i{}__", operator.stem()) => {
                    (Routine::Binary, vec![operator as u64])
                }
                _ => (Routine::BinaryDeclined, vec![operator as u64, 1]),
            },
            _ => unreachable!("only operators can be declined"),
        };
        self.invoke(site, invocation, None, None, &|this, result| {
            this.give_unless_declined(site, result, routine, &first)
        });
    }

    /// Goes to `allowed` for what is no object, or is of one of the classes. Otherwise carries on,
    /// and gives the object's class number.
    pub fn admit_partners(&mut self, word: Value, partners: &[ClassId], allowed: BlockId) -> Value {
        let is_object = self.is_object(word);
        self.guard(is_object, allowed);
        let number = self.get(word, layout::CLASS);
        let is_partner = self.is_among(number, partners);
        self.exit_if(is_partner, allowed);
        number
    }

    /// Whether a class number is that of one of the classes, tested by runs.
    fn is_among(&mut self, number: Value, classes: &[ClassId]) -> Value {
        let mut numbers: Vec<_> =
            classes.iter().map(|&class| i64::from(class_number(class))).collect();
        numbers.sort_unstable();
        let mut is_among = self.bool(false);
        for run in numbers.chunk_by(|first, second| first + 1 == *second) {
            let offset = self.add_imm(number, -run[0]);
            let is_in_run = self.compare_imm(IntCondition::Below, offset, run.len() as i64);
            is_among = self.or(is_among, is_in_run);
        }
        is_among
    }

    /// `number op instance`, where the number is sure to decline.
    pub fn reflected_operator(&mut self, site: &Site<'p>, operator: Binary) -> bool {
        if site.plan.cases.is_empty() {
            return false;
        }
        let (numbers, miss) =
            ([BuiltinClass::Int, BuiltinClass::Float].map(Test::Builtin), self.miss());
        self.require_any(&site.operands[0], &numbers, miss);
        for (case, block) in self.branch_on_cases(&site.operands[1], site.plan) {
            self.switch_to(block);
            let invocation = case.action.invocation().expect("a reflected method is invoked");
            self.invoke(site, invocation, None, None, &|this, result| {
                let in_place = matches!(site.operation, Operation::InPlace(_));
                this.give_unless_declined(
                    site,
                    result,
                    Routine::Unsupported,
                    &[operator as u64, in_place.into()],
                );
            });
        }
        true
    }

    /// If the result is `NotImplemented`, the routine takes over, with the operands last.
    fn give_unless_declined(
        &mut self,
        site: &Site,
        result: Operand,
        routine: Routine,
        first: &[u64],
    ) {
        if let Operand::Word(word) = result {
            let accepted = self.block();
            self.require_class(word, BuiltinClass::NotImplementedType, accepted);
            self.set_current_cold();
            let mut args: Vec<_> = first.iter().map(|&word| self.word(word)).collect();
            args.extend(self.all_boxed(&site.operands));
            let outcome = self.routine(routine, &args);
            self.give_outcome(outcome);
            self.switch_to(accepted);
        }
        self.give(result);
    }
}

impl<'p> Site<'p> {
    /// What a call passes, with a method's receiver first.
    pub fn arguments(&self) -> &[Operand] {
        &self.operands[1..]
    }

    pub fn argument_types(&self) -> &[&'p Type] {
        &self.types[1..]
    }

    pub fn keywords(&self) -> Option<crate::hir::ConstId> {
        match self.operation {
            Operation::Call(keywords) | Operation::CallMethod(keywords) => keywords,
            _ => None,
        }
    }
}
