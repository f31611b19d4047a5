//! Moves what strands compute from unchanging globals alone into the set-up of the globals.
//!
//! ```text
//! update { %0 = |eye|; %1 = %0 + depth; }    =>    initialize { %0 = |eye|; }
//!                                                  update { %1 = %0 + depth; }
//! ```
//!
//! Only operations that cannot fail are moved, since they now run whether or not a strand would
//! have reached them.

use std::mem;

use davit_frontend::Context;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::tensor::Arithmetic;
use crate::tree::{
    self, Action, Body, Home, Op, Operand, Program, Source, Statement, Var, Variable,
};

pub fn hoist(program: &mut Program, context: &mut Context) {
    let mut is_uniform: IndexVec<Var, bool> =
        program.variables.iter().map(|it| it.home == Home::Global).collect();
    tree::targets(&[&program.start, &program.update]).for_each(|target| is_uniform[target] = false);
    let strand = &mut program.strand;
    let bodies = [
        &mut program.creation.body,
        &mut strand.initialize,
        &mut strand.start,
        &mut strand.update,
        &mut strand.stabilize,
    ];
    let mut assignments = index_vec![0; is_uniform.len()];
    tree::targets(&bodies.each_ref().map(|body| &**body))
        .for_each(|target| assignments[target] += 1);
    let mut hoister = Hoister {
        variables: &mut program.variables,
        is_uniform,
        assignments,
        known: FxHashMap::default(),
        replaced: FxHashMap::default(),
        hoisted: Vec::new(),
    };
    bodies.into_iter().for_each(|body| hoister.body(body));
    let mut places = Vec::from_iter(hoister.hoisted.iter().map(|statement| statement.span));
    places.dedup_by_key(|span| context.sources.position(*span).line);
    for span in places {
        context
            .remark(crate::UNIFORM.name, span, || "computed this once for all strands".to_owned());
    }
    program.initialize.append(&mut hoister.hoisted);
}

struct Hoister<'a> {
    variables: &'a mut IndexVec<Var, Variable>,
    is_uniform: IndexVec<Var, bool>,
    assignments: IndexVec<Var, usize>,
    /// The global that holds each computation, and what stands in for each local that has gone.
    known: FxHashMap<(Op, Vec<Operand>), Var>,
    replaced: FxHashMap<Var, Source>,
    hoisted: Body,
}

impl Hoister<'_> {
    fn body(&mut self, body: &mut Body) {
        for mut statement in mem::take(body) {
            for operand in statement.action.operands_mut() {
                if let Some(source) = operand.variable().and_then(|it| self.replaced.get(&it)) {
                    operand.source = source.clone();
                }
            }
            statement.action.bodies_mut().into_iter().for_each(|body| self.body(body));
            if !self.moves(&statement) {
                body.push(statement);
            }
        }
    }

    fn moves(&mut self, statement: &Statement) -> bool {
        let Action::Assign(target, op, operands) = &statement.action else { return false };
        let is_uniform =
            |operand: &Operand| operand.variable().is_none_or(|it| self.is_uniform[it]);
        if self.variables[*target].home != Home::Local
            || self.assignments[*target] > 1
            || !operands.iter().all(is_uniform)
            || !is_safe(op, operands)
        {
            return false;
        }
        let source = match op {
            Op::Copy => operands[0].source.clone(),
            _ => Source::Variable(
                *self.known.entry((op.clone(), operands.clone())).or_insert_with(|| {
                    (self.variables[*target].home, self.is_uniform[*target]) = (Home::Global, true);
                    self.hoisted.push(statement.clone());
                    *target
                }),
            ),
        };
        self.replaced.insert(*target, source);
        true
    }
}

fn is_safe(op: &Op, operands: &[Operand]) -> bool {
    match op {
        Op::Int(Arithmetic::Divide) | Op::Remainder => {
            operands[1].as_int().is_some_and(|divisor| divisor != 0)
        }
        Op::Item => match (operands[0].ty.element(), operands[1].as_int()) {
            (Some((_, Some(length))), Some(index)) => (0..length as i64).contains(&index),
            _ => false,
        },
        Op::Probe(_) | Op::Sphere => false,
        _ => true,
    }
}
