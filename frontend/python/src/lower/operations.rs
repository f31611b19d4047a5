//! Writes one operation: the fast paths that its plan and types suggest, and the way out when
//! none applies.

use davit_midend::ir::{BlockId, Inst, IntCondition, Type as MachineType, Value};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::operators::Conversion;
use davit_python_abi::routines::Routine;
use davit_python_abi::value;

use super::boxing::machine_type;
use super::layout;
use super::operand::Operand;
use super::walker::Walker;
use crate::hir::Operation;
use crate::infer::{Action, Case, Context, Plan, Rep, Test, Type};

/// The paths written so far for the current instruction.
pub struct Attempt {
    pub result: Value,
    pub error: Option<BlockId>,
    /// A test is expected to fail at times, so that leads to the generic operation.
    pub rejoins: bool,
    /// Under `try`, a test fails for each exception, so none leads out of the version.
    is_caught: bool,
    /// The result being given is known not to be of the predicted type.
    pub is_surprised: bool,
    generic: Option<BlockId>,
    outcomes: Vec<(BlockId, Operand)>,
}

impl Attempt {
    pub fn new(result: Value, is_caught: bool) -> Self {
        let outcomes = Vec::new();
        Attempt {
            result,
            error: None,
            rejoins: false,
            is_caught,
            is_surprised: false,
            generic: None,
            outcomes,
        }
    }
}

impl Default for Attempt {
    fn default() -> Self {
        Attempt::new(Value::new(0), false)
    }
}

/// An instruction of a version, with what is known and predicted of its operands.
#[derive(Clone)]
pub struct Site<'p> {
    pub operation: Operation,
    pub operands: Vec<Operand>,
    pub types: Vec<&'p Type>,
    pub result: &'p Type,
    pub plan: &'p Plan,
}

/// Its result has the predicted type only once another operation has looked at it.
pub fn may_be_no_value(operation: Operation) -> bool {
    use Operation::*;
    matches!(operation, LoopNext | FindClassName(..) | LoadMethod(_) | LoadSuperMethod(_))
}

impl<'p> Walker<'_, 'p> {
    pub fn operation(
        &mut self,
        operation: Operation,
        inst: &Inst,
        operands: Vec<Operand>,
    ) -> Operand {
        if let (Operation::Present, [item @ Operand::Item { .. }]) = (operation, &operands[..]) {
            return self.load_loop_item(item);
        }
        if let Some(result) = self.perform_simple(operation, &operands) {
            return result;
        }
        let Some(mut site) =
            self.context.and_then(|context| site(context, operation, inst, &operands))
        else {
            return self.generic(operation, &operands);
        };
        match operation {
            Operation::LoadMethod(name) if site.plan.is_attribute => {
                site.operation = Operation::GetAttribute(name)
            }
            Operation::CallMethod(keywords) if site.plan.is_attribute => {
                site.operation = Operation::Call(keywords);
                site.operands.remove(1);
                site.types.remove(1);
            }
            _ => {}
        }
        self.attempt.rejoins |= site.plan.open;
        self.remark_on(&site);
        if !self.fast_paths(&site) {
            return self.generic(site.operation, &site.operands);
        }
        if let Some(block) = self.attempt.generic {
            self.switch_to(block);
            let result = self.generic(site.operation, &site.operands);
            self.give(result);
        }
        self.join_outcomes(site.operation)
    }

    fn generic(&mut self, operation: Operation, operands: &[Operand]) -> Operand {
        let words = self.all_boxed(operands);
        let word = self.perform(operation, &words);
        if operation.may_raise() {
            self.check(word);
        }
        match operation {
            Operation::Truth
            | Operation::Routine(
                Routine::Contains
                | Routine::Truth
                | Routine::MatchSequence
                | Routine::ExceptionMatches,
            ) => Operand::Bool(self.equals(word, value::TRUE)),
            _ => Operand::Word(word),
        }
    }

    /// Says whether it wrote any. Each path ends by giving a result, or by leaving.
    fn fast_paths(&mut self, site: &Site<'p>) -> bool {
        use Operation::*;
        match site.operation {
            CheckBound(binding, _) => self.check_bound(site, binding),
            Binary(operator) | InPlace(operator) if site.plan.is_reflected => {
                return self.reflected_operator(site, operator);
            }
            Routine(self::Routine::MatchClass) => return self.match_class(site),
            Binary(operator) | InPlace(operator) => return self.arithmetic(site, operator),
            Compare(operator) => return self.comparison(site, operator),
            Unary(operator) => return self.unary_operator(site, operator),
            FormatValue(Conversion::None) => return self.plain_field(site),
            LoopNext => return self.loop_next(site) || self.cases(site),
            LoadMethod(_) | LoadSuperMethod(_) => return self.load_method(site),
            CallMethod(_) => return self.call_method(site),
            Call(_)
                if let Some(receiver) = &site.plan.receiver
                    && !site.plan.cases.is_empty() =>
            {
                let unbound = self.unbind(site, receiver);
                return self.cases(&unbound);
            }
            Routine(self::Routine::CallUnpacked) if let Some(types) = &site.plan.spread => {
                let plain = self.spread(site, types);
                if !self.fast_paths(&plain) {
                    self.leave_to_generic();
                }
            }
            Routine(self::Routine::SumStep) => return self.sum_step(site),
            Routine(self::Routine::SumEnd)
                if site.operands[0].class(self.out.program) == Some(self::BuiltinClass::Int) =>
            {
                self.sum_end(site)
            }
            Routine(self::Routine::ListAppend) => {
                let list = self.boxed(&site.operands[0]);
                self.append(list, &site.operands[1]);
                self.give(Operand::NONE);
            }
            GetAttribute(_)
            | SetAttribute(_)
            | SetOwnAttribute(_)
            | Call(_)
            | Truth
            | Unpack { .. } => {
                return self.cases(site);
            }
            Routine(routine) => {
                use self::Routine::*;
                let is_planned = matches!(
                    routine,
                    GetItem
                        | SetItem
                        | Contains
                        | Length
                        | Index
                        | LoopSource
                        | Iterate
                        | Awaitable
                        | ExpectItems
                        | NewRecord
                        | ContextMethod
                        | MatchSequence
                );
                return is_planned && self.cases(site);
            }
            _ => return false,
        }
        true
    }

    /// Branches on the first operand as the plan says.
    pub fn cases(&mut self, site: &Site<'p>) -> bool {
        if site.plan.cases.is_empty() {
            return false;
        }
        for (case, block) in self.branch_on_cases(&site.operands[0], site.plan) {
            self.switch_to(block);
            self.act(site, case, None);
        }
        true
    }

    pub fn branch_on_cases(
        &mut self,
        subject: &Operand,
        plan: &'p Plan,
    ) -> Vec<(&'p Case, BlockId)> {
        let tests: Vec<_> = plan.cases.iter().map(|case| case.test).collect();
        for assumption in plan.cases.iter().flat_map(|case| &case.assumptions) {
            self.out.tables.assume(assumption);
        }
        let miss = self.miss();
        plan.cases.iter().zip(self.dispatch(subject, &tests, miss)).collect()
    }

    /// `method` is what a `LoadMethod` found, if the instruction is its call.
    pub fn act(&mut self, site: &Site<'p>, case: &'p Case, method: Option<Value>) {
        match (&case.action, case.test) {
            (Action::Slot(class, name, default), _) => {
                self.use_slot(site, *class, *name, default.as_ref())
            }
            (&Action::Payload(class), _) => {
                let (instance, mut inner) = (self.boxed(&site.operands[0]), site.clone());
                inner.operands[0] = Operand::Word(self.get(instance, layout::PAYLOAD));
                self.builtin_operation(&inner, class, Some(instance));
            }
            (&Action::Global(global), _) => {
                let word = self.emitter.root(self.emitter.out.tables.global_root(global));
                self.give_if_bound(site, &Operand::Word(word), true);
            }
            (Action::Assumed(assumption), _) => {
                let word = self.assumed(assumption);
                self.give_if_bound(site, &Operand::Word(word), true);
            }
            (Action::Invoke(invocation), _) => self.invoke_special(site, invocation, method),
            (Action::Bind(method), _) => self.bind_method(site, method),
            (&Action::Field(index), _) => self.read_field(site, index),
            (&Action::Wrap(class), _) => self.wrap_tuple(site, class),
            (Action::Identity(partners), _) => self.compare_identities(site, partners),
            (Action::Operator(invocation, partners), _) => {
                self.invoke_operator(site, invocation, partners)
            }
            (Action::Construct(class, invocation), _) => {
                self.construct(site, *class, invocation.as_ref())
            }
            (&Action::Native(native), _) => self.native(site, native, case.test),
            (Action::IsInstance { classes, in_tuple, answers }, _) => {
                self.is_instance(site, classes, *in_tuple, answers)
            }
            (&Action::OnArgument(operation, ref plan), _) => {
                let (operands, types) = (site.arguments().to_vec(), site.argument_types().to_vec());
                let inner = Site { operation, operands, types, plan, ..*site };
                self.attempt.rejoins |= plan.open;
                if !self.cases(&inner) {
                    self.leave_to_generic();
                }
            }
            (Action::Builtin, Test::BuiltinType(class)) => self.call_builtin_type(site, class),
            (Action::Builtin, Test::Builtin(class)) => self.builtin_operation(site, class, None),
            // An instance with no say in its truth, or `object.__init__`.
            (Action::Builtin, _) => {
                let is_truth = site.operation == Operation::Truth;
                self.give(if is_truth { Operand::boolean(true) } else { Operand::NONE });
            }
        }
    }

    /// The truth of an instance of exactly this class, if there is a quick way to tell.
    pub fn builtin_truth(&mut self, operand: &Operand, class: BuiltinClass) -> Option<Value> {
        Some(match (class, operand) {
            (BuiltinClass::NoneType, _) => self.bool(false),
            (BuiltinClass::Bool, _) => self.condition(operand),
            (_, &Operand::Signed(number) | &Operand::Unsigned(number)) => {
                self.compare_imm(IntCondition::NotEqual, number, 0)
            }
            (BuiltinClass::Int, _) => {
                let word = self.boxed(operand);
                self.compare_imm(IntCondition::NotEqual, word, value::from_small_int(0) as i64)
            }
            (BuiltinClass::Float, _) => {
                let miss = self.miss();
                let (number, zero) = (self.held(operand, Rep::Float, miss), self.f64(0.0));
                self.float_compare(davit_midend::ir::FloatCondition::NotEqual, number, zero)
            }
            _ => {
                let length = self.length(operand, class)?;
                self.compare_imm(IntCondition::NotEqual, length, 0)
            }
        })
    }

    /// Where a failed test leads. It may be used only before the path has had any effect.
    pub fn miss(&mut self) -> BlockId {
        match (self.attempt.rejoins, self.attempt.is_caught) {
            (true, _) => self.generic_path(),
            (_, true) => self.rare_generic_path(),
            _ => self.exit(),
        }
    }

    /// The generic operation stays cold unless some other path leads to it.
    pub fn rare_generic_path(&mut self) -> BlockId {
        let (current, rare, generic) =
            (self.current_block(), self.cold_block(), self.generic_path());
        self.switch_to(rare);
        self.jump(generic, &[]);
        self.switch_to(current);
        rare
    }

    /// Where to go when all is as expected, but the quick form does not apply.
    pub fn generic_path(&mut self) -> BlockId {
        *self.attempt.generic.get_or_insert_with(|| self.emitter.block())
    }

    /// Ends the path as a failed test does.
    pub fn leave(&mut self) {
        let miss = self.miss();
        self.jump(miss, &[]);
    }

    /// Ends a path that is expected, but has no quicker form.
    pub fn leave_to_generic(&mut self) {
        let generic = self.generic_path();
        self.jump(generic, &[]);
    }

    /// Ends the path with a result.
    pub fn give(&mut self, result: Operand) {
        if self.attempt.is_surprised {
            let exit = self.exit_after(&result);
            self.jump(exit, &[]);
        } else if !self.is_terminated() {
            self.attempt.outcomes.push((self.emitter.current_block(), result));
        }
    }

    /// Checks what a routine gave, and ends the path with it.
    pub fn give_outcome(&mut self, word: Value) {
        self.check(word);
        self.give(Operand::Word(word));
    }

    /// The same, for an outcome that is `True` or `False`.
    pub fn give_answer(&mut self, word: Value) {
        self.check(word);
        let truth = self.equals(word, value::TRUE);
        self.give(Operand::Bool(truth));
    }

    fn join_outcomes(&mut self, operation: Operation) -> Operand {
        let mut outcomes = std::mem::take(&mut self.attempt.outcomes);
        if outcomes.len() == 1 {
            let (block, result) = outcomes.remove(0);
            self.switch_to(block);
            return result;
        }
        let join = self.block();
        let is_method =
            matches!(operation, Operation::LoadMethod(_) | Operation::LoadSuperMethod(_));
        let is_used = self.next.live.last() == Some(&self.attempt.result);
        let rep =
            if may_be_no_value(operation) { Rep::Word } else { self.rep(self.attempt.result) };
        for (block, result) in outcomes {
            self.switch_to(block);
            let args = match result {
                _ if !is_used => vec![],
                Operand::Method { word, case } => vec![word, case],
                _ if is_method => vec![self.boxed(&result), self.word(0)],
                _ if rep == Rep::Word => vec![self.boxed(&result)],
                _ if result.is_held_as(rep) => vec![self.held(&result, rep, join)],
                _ => {
                    let exit = self.exit_after(&result);
                    vec![self.held(&result, rep, exit)]
                }
            };
            self.jump(join, &args);
        }
        self.switch_to(join);
        if !is_used {
            return Operand::NONE;
        }
        let word = self.block_param(join, machine_type(rep));
        match is_method {
            true => Operand::Method { word, case: self.block_param(join, MachineType::I64) },
            false => Operand::held_as(rep, word),
        }
    }
}

fn site<'p>(
    context: &'p Context,
    operation: Operation,
    inst: &Inst,
    operands: &[Operand],
) -> Option<Site<'p>> {
    let result = inst.results[0];
    Some(Site {
        operation,
        operands: operands.to_vec(),
        types: inst.args.iter().map(|&arg| &context.types[arg]).collect(),
        result: &context.types[result],
        plan: context.plans.get(&result)?,
    })
}
