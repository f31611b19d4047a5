//! Loops, iterators and generators.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::objects::Part;

use super::solver::{Place, Solver};
use super::{Atom, ContextId, Type};

fn is_indexed(atom: Atom) -> bool {
    matches!(atom, Atom::List(_) | Atom::Tuple(..) | Atom::Sequence(_))
        || matches!(atom, Atom::STR | Atom::BYTES | Atom::RANGE | Atom::Unknown)
}

/// The iterators that compiled code steps by itself.
fn iterator_of(iterable: Atom) -> Option<Atom> {
    match iterable {
        Atom::Generator(..) => Some(iterable),
        Atom::Dict(site) => Some(Atom::Collection(Part::Key.iterator(), site)),
        Atom::Collection(class, site) => {
            let part =
                Part::ALL.into_iter().find(|it| it.view() == class || it.iterator() == class)?;
            Some(Atom::Collection(part.iterator(), site))
        }
        _ => None,
    }
}

impl Solver<'_> {
    pub fn loop_source(&mut self, iterable: &Type) -> Type {
        let iterable = self.payloads(iterable, &["__iter__"]);
        let sequences = iterable.filter(is_indexed);
        self.expect_sequences(&sequences);
        sequences.or(&self.iterate(&iterable.filter(|atom| !is_indexed(atom))))
    }

    /// What `iter` gives.
    pub fn iterate(&mut self, iterable: &Type) -> Type {
        let (returned, others) = self.call_specials(iterable, "__iter__", &[]);
        self.expect_builtins(&others);
        let is_opaque =
            |atom: Atom| iterator_of(atom).is_none() && !atom.is_number() && atom != Atom::NONE;
        let opaque = others.filter(is_opaque);
        let iterators = (!opaque.is_empty()).then(|| self.collect(Atom::Iterable, &opaque));
        let known = others.atoms().filter_map(iterator_of).map(Type::from);
        known.chain(iterators).chain([returned]).collect()
    }

    pub fn next_item(&mut self, source: &Type) -> Type {
        let (returned, others) = self.call_specials(source, "__next__", &[]);
        self.expect_sequences(&others);
        returned.or(&self.elements(&others))
    }

    pub fn awaitable(&mut self, value: &Type) -> Type {
        self.expect_builtins(value);
        let is_coroutine = |atom| matches!(atom, Atom::Generator(BuiltinClass::Coroutine, _));
        let others = value.filter(|atom| !is_coroutine(atom));
        let own = self.call_special_indirectly(&others, "__await__", &[]);
        let unknown = others.atoms().any(|atom| !matches!(atom, Atom::Instance(_)));
        let unknown = if unknown { Atom::Unknown.into() } else { Type::default() };
        value.filter(is_coroutine).or(&own).or(&unknown)
    }

    /// Gives what the current generator is sent.
    pub fn yield_item(&mut self, item: &Type) -> Type {
        let context = self.current.0;
        self.write(Place::Yielded(context), item);
        let sent = self.read(Place::Sent(context));
        let is_unseen = sent.is_empty()
            && self.uses[self.contexts[context].code][self.current.1] != 0
            && !self.waits_for(&[Type::default()]);
        if is_unseen { Atom::Unknown.into() } else { sent }
    }

    /// Gives what the iterator returns.
    pub fn delegate(&mut self, iterator: &Type) -> Type {
        let (elements, sent) = (self.elements(iterator), self.read(Place::Sent(self.current.0)));
        self.write(Place::Yielded(self.current.0), &elements);
        (iterator.atoms())
            .map(|atom| match atom {
                Atom::Generator(_, inner) => {
                    self.write(Place::Sent(inner), &sent);
                    self.read(Place::Returned(inner))
                }
                _ => Atom::Unknown.into(),
            })
            .collect()
    }

    pub fn send(&mut self, generator: ContextId, value: &Type) -> Type {
        self.write(Place::Sent(generator), value);
        self.read(Place::Yielded(generator))
    }
}
