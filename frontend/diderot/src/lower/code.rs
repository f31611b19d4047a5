//! One function as it is written: where its variables live, and how it calls the runtime and fails.

use davit_frontend::Span;
use davit_midend::builder::{Builder, Variable};
use davit_midend::ir::{
    self, AliasId, AliasKind, BlockId, Conversion, IntCondition, Value, Values,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Unit;
use super::layout::{self, scalar_type};
use super::routines::Routine;
use crate::tree::{Home, Operand, Source, Var};
use crate::types::Type;

/// The IR values that hold one value of the program.
pub type Parts = Vec<Value>;

pub struct Code<'unit, 'a> {
    pub unit: &'unit mut Unit<'a>,
    pub builder: Builder,
    pub worker: Value,
    pub globals: Value,
    /// The present strand's, except in a global block.
    pub state: Option<Value>,
    /// Whether strands are running, so that nothing can change the globals.
    pub is_strand: bool,
    /// The state variables that are kept in registers, as locals are.
    pub promoted: FxHashSet<Var>,
    registers: FxHashMap<Var, Vec<Variable>>,
    /// Where each kind of `Exit` leads, and each `Leave`.
    pub exits: Vec<BlockId>,
    pub labels: FxHashMap<usize, BlockId>,
    /// The statement that is being lowered.
    pub span: Option<Span>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub base: Value,
    pub offset: i32,
    pub class: AliasId,
}

impl<'unit, 'a> Code<'unit, 'a> {
    /// All parameters are words. The first two are the worker and the globals.
    pub fn new(unit: &'unit mut Unit<'a>, parameters: usize, is_strand: bool) -> Self {
        let builder = Builder::new(&vec![ir::Type::I64; parameters]);
        let (worker, globals) = (builder.param(0), builder.param(1));
        let (promoted, registers, exits, labels) = Default::default();
        Code {
            unit,
            builder,
            worker,
            globals,
            state: None,
            is_strand,
            promoted,
            registers,
            exits,
            labels,
            span: None,
        }
    }

    pub fn real(&self) -> ir::Type {
        scalar_type(self.unit.program.precision.real)
    }

    pub fn parts(&self, ty: &Type) -> Vec<(ir::Type, i32)> {
        layout::parts(&self.unit.format(ty))
    }

    pub fn class(&mut self, name: &str, is_fixed: bool) -> AliasId {
        self.unit.module.alias(name, if is_fixed { AliasKind::Immutable } else { AliasKind::Any })
    }

    /// Where a global or a state variable lies, given the address of its record.
    pub fn place_in(&mut self, base: Value, variable: Var) -> Place {
        let class = match self.unit.program.variables[variable].home {
            Home::Global if self.is_strand => self.class("settled", true),
            Home::Global => self.class("globals", false),
            _ => self.class("state", false),
        };
        Place { base, offset: self.unit.layout.offsets[&variable] as i32, class }
    }

    fn place(&mut self, variable: Var) -> Option<Place> {
        let base = match self.unit.program.variables[variable].home {
            Home::Global => self.globals,
            Home::State if !self.promoted.contains(&variable) => self.state?,
            _ => return None,
        };
        Some(self.place_in(base, variable))
    }

    pub fn is_in_registers(&mut self, operand: &Operand) -> bool {
        operand.variable().is_some_and(|variable| self.place(variable).is_none())
    }

    fn registers(&mut self, variable: Var) -> Vec<Variable> {
        if !self.registers.contains_key(&variable) {
            let info = &self.unit.program.variables[variable];
            let registers = self
                .parts(&info.ty)
                .iter()
                .map(|&(ty, _)| self.builder.declare(ty, &info.name))
                .collect();
            self.registers.insert(variable, registers);
        }
        self.registers[&variable].clone()
    }

    pub fn load(&mut self, ty: &Type, Place { base, offset, class }: Place) -> Parts {
        self.parts(ty)
            .iter()
            .map(|&(ty, at)| self.builder.load(ty, base, offset + at, class))
            .collect()
    }

    pub fn store(&mut self, ty: &Type, Place { base, offset, class }: Place, parts: &[Value]) {
        self.parts(ty)
            .iter()
            .zip(parts)
            .for_each(|(&(_, at), &part)| self.builder.store(base, offset + at, class, part));
    }

    pub fn write(&mut self, variable: Var, parts: &[Value]) {
        match self.place(variable) {
            Some(place) => self.store(&self.unit.program.variables[variable].ty, place, parts),
            None => self
                .registers(variable)
                .iter()
                .zip(parts)
                .for_each(|(&it, &part)| self.builder.define(it, part)),
        }
    }

    pub fn read_variable(&mut self, variable: Var) -> Parts {
        match self.place(variable) {
            Some(place) => self.load(&self.unit.program.variables[variable].ty, place),
            None => self
                .registers(variable)
                .iter()
                .map(|&register| self.builder.read(register))
                .collect(),
        }
    }

    pub fn read(&mut self, operand: &Operand) -> Parts {
        match &operand.source {
            &Source::Variable(variable) => self.read_variable(variable),
            &Source::Int(number) => vec![self.builder.int(self.parts(&operand.ty)[0].0, number)],
            Source::Text(text) => vec![self.string(text)],
            Source::Items(items) if items.is_empty() => vec![self.builder.i64(0); 2],
            Source::Items(items) => items.iter().flat_map(|item| self.read(item)).collect(),
            Source::Reals(_) => {
                let (numbers, real) = (operand.as_reals().unwrap_or_default(), self.real());
                let Some(&length) = operand.ty.extents().last() else {
                    return vec![self.builder.float(real, numbers[0])];
                };
                let groups =
                    numbers.chunks(length).flat_map(|row| row.chunks(real.vector().lanes()));
                groups
                    .map(|it| {
                        self.builder.vector(real.vector(), |lane| *it.get(lane).unwrap_or(&it[0]))
                    })
                    .collect()
            }
        }
    }

    pub fn scalar(&mut self, operand: &Operand) -> Value {
        self.read(operand)[0]
    }

    /// An integer, as 64 bits.
    pub fn wide(&mut self, operand: &Operand) -> Value {
        let value = self.scalar(operand);
        self.resize(value, ir::Type::I64)
    }

    pub fn resize(&mut self, integer: Value, ty: ir::Type) -> Value {
        match self.builder.type_of(integer).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Less => self.builder.convert(Conversion::SignExtend, ty, integer),
            std::cmp::Ordering::Equal => integer,
            std::cmp::Ordering::Greater => self.builder.convert(Conversion::Narrow, ty, integer),
        }
    }

    /// A count as an `int`.
    pub fn int(&mut self, count: Value) -> Value {
        self.resize(count, scalar_type(self.unit.program.precision.int))
    }

    pub fn scratch(&mut self, ty: &Type) -> Place {
        let size = self.parts(ty).iter().map(|(ty, _)| ty.bytes()).sum();
        let slot = self.builder.slot(size, 16);
        Place {
            base: self.builder.slot_address(slot),
            offset: 0,
            class: self.class("scratch", false),
        }
    }

    /// Where a value lies in memory. It is put there if it is in registers.
    pub fn in_memory(&mut self, operand: &Operand) -> Place {
        if operand.variable().is_none() && !operand.ty.is_dynamic() {
            let data = self.unit.constant_data(operand);
            return Place {
                base: self.builder.data_address(data),
                offset: 0,
                class: self.class("settled", true),
            };
        }
        operand.variable().and_then(|variable| self.place(variable)).unwrap_or_else(|| {
            let (parts, place) = (self.read(operand), self.scratch(&operand.ty));
            self.store(&operand.ty, place, &parts);
            place
        })
    }

    pub fn address(&mut self, operand: &Operand) -> Value {
        let place = self.in_memory(operand);
        self.builder.add_imm(place.base, place.offset.into())
    }

    pub fn string(&mut self, text: &str) -> Value {
        let data = self.unit.string(text);
        self.builder.data_address(data)
    }

    pub fn format(&mut self, ty: &Type) -> Value {
        let data = self.unit.format_data(self.unit.format(ty));
        self.builder.data_address(data)
    }

    /// The text that names the present statement in a message.
    pub fn source_place(&mut self) -> Value {
        let at = self.unit.sources.position(self.span.expect("only a statement can fail"));
        self.string(&format!(
            "{}:{}:{}",
            self.unit.sources[at.file].path().display(),
            at.line,
            at.column
        ))
    }

    pub fn call(&mut self, function: ir::FuncId, arguments: &[Value]) -> Values {
        self.builder.call(
            function,
            arguments,
            &self.unit.module.functions[function].signature.results,
        )
    }

    /// Calls a routine whose first parameter is the worker.
    pub fn ask(&mut self, routine: Routine, arguments: &[Value]) -> Values {
        let routine = self.unit.routine(routine);
        self.call(routine, &[&[self.worker], arguments].concat())
    }

    /// Unless `condition` holds, gives up after `report` has told the runtime why.
    pub fn require(&mut self, condition: Value, report: impl FnOnce(&mut Self)) {
        let failure = self.builder.cold_block();
        self.builder.guard(condition, failure);
        let rest = self.builder.current_block();
        self.builder.switch_to(failure);
        report(self);
        let failed = self.builder.i64(-1);
        self.builder.ret(&[failed]);
        self.builder.switch_to(rest);
    }

    /// Gives up if a routine has given null or false.
    pub fn checked(&mut self, result: Value) -> Value {
        let is_fine = self.builder.compare_imm(IntCondition::NotEqual, result, 0);
        self.require(is_fine, |_| {});
        result
    }

    /// Runs `body` for each number from 0 up to `count`, which may be negative.
    pub fn count_to(&mut self, count: Value, body: impl FnOnce(&mut Self, Value)) {
        let (trip, end, zero) = (self.builder.block(), self.builder.block(), self.builder.i64(0));
        let index = self.builder.block_param(trip, ir::Type::I64);
        let enter = |builder: &mut Builder, index: Value| {
            let goes_on = builder.compare(IntCondition::Less, index, count);
            builder.branch(goes_on, ir::Edge::new(trip, &[index]), end);
        };
        enter(&mut self.builder, zero);
        self.builder.switch_to(trip);
        body(self, index);
        let next = self.builder.add_imm(index, 1);
        enter(&mut self.builder, next);
        self.builder.switch_to(end);
    }
}
