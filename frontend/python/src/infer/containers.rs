//! The items of containers, and the operations that move them about.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::objects::Part;
use davit_python_abi::operators::Binary;
use davit_python_abi::routines::Routine;

use super::solver::{Place, Solver};
use super::types::Site;
use super::{Action, Atom, Test, Type, Width};
use crate::hir::ConstId;

/// Longer tuples have one type for all their items.
pub const MAX_TUPLE: usize = 24;

impl Solver<'_> {
    pub fn container_routine(&mut self, routine: Routine, operands: &[&Type]) -> Option<Type> {
        let all = || operands.iter().map(|&ty| ty.clone());
        Some(match routine {
            Routine::NewTuple => self.tuple(&all().collect::<Vec<_>>()),
            Routine::NewList => self.container(Atom::List, &all().collect()),
            Routine::NewSet => self.container(Atom::Set, &all().collect()),
            Routine::NewDict => self.dict(&Vec::from_iter(
                operands.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())),
            )),
            Routine::NewSlice => Atom::Builtin(BuiltinClass::Slice).into(),
            Routine::ListAppend | Routine::SetAdd => {
                self.add_elements(operands[0], operands[1]);
                Atom::NONE.into()
            }
            Routine::ListExtend | Routine::SetUpdate => {
                let elements = self.elements(operands[1]);
                self.add_elements(operands[0], &elements);
                Atom::NONE.into()
            }
            Routine::DictUpdate | Routine::MergeKeywords => {
                self.update_dict(operands[0], operands[1]);
                Atom::NONE.into()
            }
            Routine::ListToTuple => self.collect(Atom::Sequence, operands[0]),
            Routine::GetItem | Routine::DictItem => self.get_item(operands[0], operands[1]),
            Routine::SetItem | Routine::DictStore => {
                self.set_item(operands[0], operands[1], operands[2]);
                Atom::NONE.into()
            }
            Routine::SetSlice => {
                self.set_item(operands[0], &Atom::Builtin(BuiltinClass::Slice).into(), operands[4]);
                Atom::NONE.into()
            }
            Routine::GetSlice => self.slice(operands[0]),
            Routine::Contains => {
                let container = self.payloads(operands[0], &["__contains__"]);
                let (_, others) = self.call_specials(&container, "__contains__", &[operands[1]]);
                self.expect_builtins(&others);
                Atom::BOOL.into()
            }
            Routine::ExpectItems => {
                self.expect_sequences(operands[0]);
                Atom::NONE.into()
            }
            Routine::Length => self.length(operands[0]),
            _ => return None,
        })
    }

    pub fn length(&mut self, sized: &Type) -> Type {
        let sized = self.payloads(sized, &["__len__"]);
        let (_, others) = self.call_specials(&sized, "__len__", &[]);
        self.expect_sequences(&others);
        Type::int(Width::Small)
    }

    /// An unknown sequence is most likely a list or a tuple.
    pub fn expect_sequences(&mut self, ty: &Type) {
        self.expect_builtins(ty);
        for class in
            [BuiltinClass::List, BuiltinClass::Tuple].into_iter().filter(|_| ty.is_unknown())
        {
            self.plan.add(Test::Builtin(class), Action::Builtin);
        }
    }

    /// Plans the builtin behaviour for each exact class in `ty`.
    pub fn expect_builtins(&mut self, ty: &Type) {
        ty.atoms().filter(|&atom| atom != Atom::NONE).for_each(|atom| self.expect_builtin(atom));
    }

    pub fn expect_builtin(&mut self, atom: Atom) {
        match atom.builtin_class() {
            Some(class) => self.plan.add(Test::Builtin(class), Action::Builtin),
            None => self.plan.open = true,
        }
    }

    pub fn container(&mut self, kind: fn(Site) -> Atom, elements: &Type) -> Type {
        let site = self.new_site();
        self.write(Place::Item(site, 0), elements);
        kind(site).into()
    }

    /// A new container of what `iterable` gives.
    pub fn collect(&mut self, kind: fn(Site) -> Atom, iterable: &Type) -> Type {
        let elements = self.elements(iterable);
        self.container(kind, &elements)
    }

    pub fn dict(&mut self, entries: &[(Type, Type)]) -> Type {
        let dict = self.container(Atom::Dict, &Type::default());
        entries.iter().for_each(|(key, value)| self.store_item(&dict, key, value));
        dict
    }

    pub fn tuple(&mut self, items: &[Type]) -> Type {
        let site = self.new_site();
        self.tuple_at(site, items)
    }

    pub fn tuple_at(&mut self, site: Site, items: &[Type]) -> Type {
        let is_short = items.len() <= MAX_TUPLE;
        for (index, item) in items.iter().enumerate() {
            self.write(Place::Item(site, if is_short { index as u8 } else { 0 }), item);
        }
        if is_short { Atom::Tuple(site, items.len() as u8) } else { Atom::Sequence(site) }.into()
    }

    /// What iterating gives, or a cell holds.
    pub fn elements(&mut self, iterable: &Type) -> Type {
        (iterable.atoms())
            .map(|atom| match atom {
                Atom::List(site)
                | Atom::Set(site)
                | Atom::Dict(site)
                | Atom::Sequence(site)
                | Atom::Collection(_, site)
                | Atom::Iterable(site)
                | Atom::Cell(site) => self.read(Place::Item(site, 0)),
                Atom::Tuple(site, count) => {
                    (0..count).map(|index| self.read(Place::Item(site, index))).collect()
                }
                Atom::Generator(_, context) => self.read(Place::Yielded(context)),
                Atom::Class(class) if self.classes[class].is_enumeration => {
                    Atom::Instance(class).into()
                }
                Atom::STR => atom.into(),
                Atom::BYTES | Atom::BYTE_ARRAY | Atom::RANGE => Type::int(Width::Small),
                Atom::Instance(class) => match self.payload(class) {
                    Some(payload) if !self.defines(class, "__iter__") => {
                        self.elements(&payload.into())
                    }
                    _ => self.instance_elements(&atom.into()),
                },
                Atom::NONE | Atom::INT | Atom::FLOAT | Atom::BOOL | Atom::Unbound => {
                    Type::default()
                }
                _ => Atom::Unknown.into(),
            })
            .collect()
    }

    fn instance_elements(&mut self, instance: &Type) -> Type {
        let iterator = self.call_special_indirectly(instance, "__iter__", &[]);
        let builtin = iterator.filter(|atom| !matches!(atom, Atom::Instance(_)));
        self.elements(&builtin).or(&self.call_special_indirectly(&iterator, "__next__", &[]))
    }

    pub fn add_elements(&mut self, container: &Type, elements: &Type) {
        for atom in container.atoms() {
            match atom {
                // An array converts what it is given.
                Atom::Collection(BuiltinClass::Array, _) => {}
                Atom::List(site)
                | Atom::Set(site)
                | Atom::Cell(site)
                | Atom::Collection(_, site)
                | Atom::Sequence(site @ Site::Class(_)) => {
                    self.write(Place::Item(site, 0), elements);
                }
                Atom::Unknown => self.escape(elements),
                _ => {}
            }
        }
    }

    /// What subscripting a builtin gives, with a key that may be a known integer.
    pub fn item_at(&mut self, container: &Type, index: Option<i128>) -> Type {
        (container.atoms())
            .map(|atom| match (atom, index) {
                (Atom::Dict(site), _) => self.read(Place::Item(site, 1)),
                (Atom::Tuple(site, count), Some(index)) => {
                    let index = if index < 0 { index + i128::from(count) } else { index };
                    let index = u8::try_from(index).ok().filter(|&index| index < count);
                    index.map(|index| self.read(Place::Item(site, index))).unwrap_or_default()
                }
                (Atom::Builtin(BuiltinClass::Image), _) => Type::int(Width::Small),
                (Atom::Instance(_) | Atom::Set(_) | Atom::Generator(..), _) => Type::default(),
                _ => self.elements(&atom.into()),
            })
            .collect()
    }

    /// A dictionary that is used as a record has a type for each of its keys.
    pub fn item_for(&mut self, container: &Type, key: &Type) -> Type {
        (container.atoms())
            .map(|atom| match (atom, literal_key(key)) {
                (Atom::Dict(site), key @ Some(_)) => {
                    self.read(Place::Entry(site, key)).or(&self.read(Place::Entry(site, None)))
                }
                _ => self.item_at(&atom.into(), key.constant),
            })
            .collect()
    }

    pub fn store_item(&mut self, container: &Type, key: &Type, value: &Type) {
        for atom in container.atoms() {
            if let Atom::Dict(site) = atom {
                self.write(Place::Item(site, 0), key);
                self.write(Place::Item(site, 1), value);
                self.write(Place::Entry(site, literal_key(key)), value);
            }
        }
    }

    /// From a mapping or from pairs.
    pub fn update_dict(&mut self, dict: &Type, source: &Type) {
        let is_mapping = |atom| matches!(atom, Atom::Dict(_));
        let mappings = source.filter(is_mapping);
        let pairs = self.elements(&source.filter(|atom| !is_mapping(atom)));
        let keys = self.elements(&mappings).or(&self.item_at(&pairs, Some(0)));
        let values = self.item_at(&mappings, None).or(&self.item_at(&pairs, Some(1)));
        self.store_item(dict, &keys, &values);
    }

    fn get_item(&mut self, container: &Type, key: &Type) -> Type {
        if key.has(Atom::Builtin(BuiltinClass::Slice)) {
            self.plan.open = true;
            return self.slice(container);
        }
        if let Some(Atom::Class(class)) = container.only()
            && !self.metaclass_defines(class, "__getitem__")
        {
            self.plan.open = true;
            return Atom::Alias(class).into();
        }
        let missing = self.call_special_indirectly(container, "__missing__", &[key]);
        let container = &self.payloads(container, &["__getitem__"]);
        // Waiting for the key keeps a constant index from blurring a tuple's items.
        let mut result = missing;
        if !key.is_empty() {
            result.join(&self.item_for(container, key));
        }
        result.or(&self.subscript(container, "__getitem__", &[key]))
    }

    fn set_item(&mut self, container: &Type, key: &Type, value: &Type) {
        if key.has(Atom::Builtin(BuiltinClass::Slice)) {
            let elements = self.elements(value);
            self.add_elements(container, &elements);
            self.plan.open = true;
            return;
        }
        let container = &self.payloads(container, &["__setitem__"]);
        self.add_elements(container, value);
        self.store_item(container, key, value);
        self.plan.items = self.elements(&container.filter(|atom| matches!(atom, Atom::List(_))));
        self.subscript(container, "__setitem__", &[key, value]);
    }

    /// Plans for each kind of container, and gives what the special method may.
    fn subscript(&mut self, container: &Type, method: &str, operands: &[&Type]) -> Type {
        let is_instance = |atom| matches!(atom, Atom::Instance(_));
        self.expect_sequences(&container.filter(|atom| !is_instance(atom)));
        let has_sequence = container.atoms().any(|atom| !matches!(atom, Atom::Dict(_)));
        self.plan.open |= has_sequence && operands[0].is_unknown();
        (container.atoms())
            .map(|atom| match atom {
                Atom::Instance(class) => self.call_special(class, method, operands),
                _ => Type::default(),
            })
            .collect()
    }

    fn slice(&mut self, sequence: &Type) -> Type {
        (sequence.atoms())
            .map(|atom| match atom {
                // Sharing the original's site keeps sets of sites small.
                Atom::List(_)
                | Atom::Sequence(_)
                | Atom::Collection(..)
                | Atom::BYTE_ARRAY
                | Atom::STR
                | Atom::BYTES
                | Atom::RANGE => atom.into(),
                Atom::Tuple(..) => self.collect(Atom::Sequence, &atom.into()),
                _ if atom.is_data() => Type::default(),
                _ => Atom::Unknown.into(),
            })
            .collect()
    }

    pub fn unpack(&mut self, iterable: &Type, count: u32, star: Option<u32>) -> Type {
        let iterable = &self.payloads(iterable, &["__iter__"]);
        self.expect_sequences(iterable);
        let site = self.new_site();
        let items: Vec<_> = (0..count)
            .map(|index| match star {
                Some(star) if index == star => self.collect(Atom::List, iterable),
                Some(star) if index > star => {
                    self.item_of_unpacked(iterable, i128::from(index) - i128::from(count))
                }
                _ => self.item_of_unpacked(iterable, index.into()),
            })
            .collect();
        self.tuple_at(site, &items)
    }

    pub fn item_of_unpacked(&mut self, iterable: &Type, index: i128) -> Type {
        let is_tuple = |atom| matches!(atom, Atom::Tuple(..));
        let from_tuples = self.item_at(&iterable.filter(is_tuple), Some(index));
        from_tuples.or(&self.elements(&iterable.filter(|atom| !is_tuple(atom))))
    }

    /// `left` is neither a number nor an instance.
    pub fn container_operator(
        &mut self,
        operator: Binary,
        in_place: bool,
        left: Atom,
        right: &Type,
    ) -> Type {
        use Binary::*;
        let own: Type = left.into();
        match (left, operator) {
            (Atom::STR | Atom::BYTES, Add | Multiply | Modulo) => own,
            (Atom::List(_), Add) | (Atom::Set(_), Or | Xor) => {
                let result = if in_place {
                    own
                } else {
                    self.collect(if operator == Add { Atom::List } else { Atom::Set }, &own)
                };
                let elements = self.elements(right);
                self.add_elements(&result, &elements);
                result
            }
            (Atom::List(_) | Atom::Sequence(_), Multiply) | (Atom::Set(_), And | Subtract) => own,
            (Atom::Tuple(..) | Atom::Sequence(_), Add) => {
                let tuples = right.filter(|atom| atom.builtin_class() == Some(BuiltinClass::Tuple));
                self.collect(Atom::Sequence, &own.or(&tuples))
            }
            (Atom::Tuple(..), Multiply) => self.collect(Atom::Sequence, &own),
            (Atom::Dict(_), Or) => {
                self.update_dict(&own, right);
                own
            }
            (Atom::Collection(class, _), _) if Part::of_view(class).is_some() => {
                self.collect(Atom::Set, &own.or(right))
            }
            (Atom::Collection(..) | Atom::BYTE_ARRAY | Atom::COMPLEX, _) => own,
            _ if left.is_data() => Type::default(),
            _ => Atom::Unknown.into(),
        }
    }
}

fn literal_key(key: &Type) -> Option<ConstId> {
    key.literal.filter(|_| key.only().is_some())
}
