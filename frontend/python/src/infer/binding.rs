//! Binding a call's arguments to parameters, and choosing the callee's context.

use super::calls::Call;
use super::solver::{Place, Solver};
use super::{Atom, Invocation, Rep, Source, Type};
use crate::hir::CodeId;

/// Calls of further shapes share one context.
const MAX_CONTEXTS: usize = 24;

/// As much of an argument's type as earns the callee a version of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Held(Rep),
    Exactly(Atom),
    Containing(Box<Shape>),
}

impl Solver<'_> {
    /// Gives no invocation, and opens the plan, where the call cannot be bound yet or at all.
    pub fn invoke(&mut self, code: CodeId, call: &Call) -> (Type, Option<Invocation>) {
        let bound = self.bind(code, call);
        let Some((sources, types)) = bound.filter(|(_, types)| !self.waits_for(types)) else {
            self.plan.open = true;
            return (Type::default(), None);
        };
        let shapes: Vec<_> =
            types.iter().enumerate().map(|(index, ty)| self.shape(ty, index == 0, 2)).collect();
        let known = &self.by_shape[code];
        let shapes = Some(shapes);
        let fits = known.len() < MAX_CONTEXTS || known.contains_key(&shapes);
        let context = self.context(code, shapes.filter(|_| fits));
        for (index, ty) in types.iter().enumerate() {
            self.write(Place::Parameter(context, index), ty);
        }
        self.settle(context);
        (self.result_of(context), Some(Invocation { context, method: None, arguments: sources }))
    }

    /// Whether to put off acting on types, some of which are unseen, until all else has settled.
    pub fn waits_for(&mut self, types: &[Type]) -> bool {
        let waits = types.iter().any(Type::is_empty) && !self.impatient.contains(&self.current.0);
        if waits {
            self.waiting.insert(self.current.0);
        }
        waits
    }

    /// Each parameter's source and type, or nothing if the call would raise.
    fn bind(&mut self, code: CodeId, call: &Call) -> Option<(Vec<Source>, Vec<Type>)> {
        let parameters = &self.program.codes[code].parameters;
        let positional = parameters.positional as usize;
        let named = positional + parameters.keyword_only as usize;
        let (given, surplus) = call.positional.split_at(positional.min(call.positional.len()));
        let mut bound: Vec<_> = given.iter().cloned().map(Some).collect();
        bound.resize(named, None);
        let mut extra_keywords = Vec::new();
        for (name, source, ty) in &call.keywords {
            let first = parameters.positional_only as usize;
            match (first..named).find(|&index| parameters.names[index] == *name) {
                Some(index) if bound[index].is_none() => {
                    bound[index] = Some((source.clone(), ty.clone()));
                }
                None if parameters.has_double_star => {
                    extra_keywords.push((*name, source.clone(), ty))
                }
                _ => return None,
            }
        }

        let (mut sources, mut types) = (Vec::new(), Vec::new());
        for (index, argument) in bound.into_iter().enumerate() {
            let (source, ty) = match argument {
                Some(argument) => argument,
                None if index < positional => self.default(code, positional - index)?,
                None => {
                    let defaults = self.read(Place::KeywordDefaults(code));
                    let name = parameters.names[index];
                    (
                        Source::KeywordDefault(name),
                        self.item_for(&defaults, &Type::str_literal(name)),
                    )
                }
            };
            sources.push(source);
            types.push(ty);
        }
        if parameters.has_star {
            let (items, item_types): (Vec<_>, Vec<_>) = surplus.iter().cloned().unzip();
            sources.push(Source::Surplus(items));
            types.push(self.tuple(&item_types));
        } else if !surplus.is_empty() {
            return None;
        }
        if parameters.has_double_star {
            let entries: Vec<_> = extra_keywords
                .iter()
                .map(|&(name, _, ty)| (Type::str_literal(name), ty.clone()))
                .collect();
            sources.push(Source::Keywords(
                extra_keywords.into_iter().map(|(name, source, _)| (name, source)).collect(),
            ));
            types.push(self.dict(&entries));
        }
        Some((sources, types))
    }

    fn default(&mut self, code: CodeId, from_end: usize) -> Option<(Source, Type)> {
        let defaults = self.read(Place::Defaults(code));
        let Atom::Tuple(_, count) = defaults.atoms().next()? else { return None };
        let (count, index) = (usize::from(count), usize::from(count).checked_sub(from_end)?);
        let ty = self.item_at(&defaults, Some(index as i128));
        Some((Source::Default { index, count }, ty))
    }

    fn shape(&mut self, ty: &Type, is_receiver: bool, depth: u32) -> Shape {
        let is_container =
            |atom| matches!(atom, Atom::List(_) | Atom::Sequence(_) | Atom::Tuple(..));
        match ty.only() {
            Some(atom @ Atom::Instance(_)) if is_receiver => Shape::Exactly(atom),
            Some(atom @ (Atom::Function(_) | Atom::Cached(_) | Atom::Class(_) | Atom::STR)) => {
                Shape::Exactly(atom)
            }
            _ if depth > 0 && !ty.is_empty() && ty.atoms().all(is_container) => {
                let elements = self.elements(ty);
                Shape::Containing(Box::new(self.shape(&elements, false, depth - 1)))
            }
            _ if ty.is_unknown() => Shape::Exactly(Atom::Unknown),
            _ => Shape::Held(ty.rep()),
        }
    }
}
