//! How items flow through the library's native functions and classes.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::operators::Binary;

use super::calls::Call;
use super::solver::{Place, Solver};
use super::{Atom, Type, Width};
use crate::hir::Native;

impl Solver<'_> {
    pub fn library_function(&mut self, native: Native, call: &Call) -> Option<Type> {
        let (first, second) = (call.positional(0), call.positional(1));
        Some(match native.path() {
            ("_heapq", name) => {
                self.add_elements(&first, &second);
                let elements = self.elements(&first);
                self.order(&elements);
                if name.contains("pop") || name.contains("replace") {
                    elements
                } else {
                    Atom::NONE.into()
                }
            }
            ("bisect", name) => {
                let (elements, is_search) = (self.elements(&first), name.starts_with("bisect"));
                self.call_key(call, &elements);
                if is_search {
                    return Some(Type::int(Width::Small));
                }
                self.add_elements(&first, &second);
                Atom::NONE.into()
            }
            ("_runtime", "rebuild") => {
                let changes = call.positional(2);
                for atom in first.atoms() {
                    let Atom::Instance(class) = atom else { continue };
                    for field in self.classes[class].fields.clone() {
                        let value = self.item_for(&changes, &Type::str_literal(field));
                        self.write(
                            Place::Field(class, field),
                            &value.filter(|it| it != Atom::Unknown),
                        );
                    }
                }
                first
            }
            ("_re", "compile") => Atom::Builtin(BuiltinClass::RePattern).into(),
            ("itertools", "tee") => {
                let copy = self.collect(Atom::Iterable, &first);
                self.container(Atom::Sequence, &copy)
            }
            ("_collections", "count_elements") => {
                let (counts, keys) = (self.contents(&first), self.elements(&second));
                self.store_item(&counts, &keys, &Type::int(Width::Small));
                Atom::NONE.into()
            }
            (_, "reduce") => {
                // The total is fed back through a place of its own.
                let (elements, total) = (self.elements(&second), Place::Item(self.new_site(), 0));
                self.write(
                    total,
                    if call.positional.len() > 2 { &call.positional[2].1 } else { &elements },
                );
                let arguments = [self.read(total), elements];
                let next = self.call_back(&first, arguments);
                self.write(total, &next);
                self.read(total)
            }
            _ => return None,
        })
    }

    pub fn library_method(&mut self, native: Native, call: &Call) -> Option<Type> {
        let found = Type::from(Atom::Builtin(BuiltinClass::ReMatch));
        Some(match native.path() {
            ("_random.Random", "choice") => self.elements(&call.positional(0)),
            ("_random.Random", "randrange" | "randint") => {
                Type::int(call.types().map(|bound| bound.width).max().unwrap_or_default())
            }
            ("_random.Random", "getrandbits") => {
                let greatest =
                    |bits| 1_i128.checked_shl(u32::try_from(bits).ok().filter(|&it| it < 127)?);
                let greatest = call.positional(0).constant.and_then(greatest);
                Type::int(greatest.map_or(Width::Big, |limit| Width::of(limit - 1)))
            }
            ("re.Pattern", "match" | "fullmatch" | "search") => found.or(&Atom::NONE.into()),
            ("re.Pattern", "finditer") => self.container(Atom::Iterable, &found),
            ("re.Pattern", "sub" | "subn") => {
                self.call_back(&call.positional(0), [found]);
                return None;
            }
            ("re.Match", "group") if call.positional.len() > 1 => {
                self.container(Atom::Sequence, &Atom::STR.into())
            }
            _ => return None,
        })
    }

    pub fn library_class(&mut self, class: BuiltinClass, call: &Call) -> Type {
        let (first, second, small) =
            (call.positional(0), call.positional(1), Type::int(Width::Small));
        let name = class.name();
        let element = match name.strip_prefix("itertools.").unwrap_or(name) {
            "collections.deque" => return self.collection(class, &first),
            "array.array" => {
                let item = match first.literal.map(|code| self.program.text(code)).as_deref() {
                    Some("d" | "f") => Atom::FLOAT.into(),
                    Some("q" | "l") => Type::int(Width::Signed),
                    Some("Q" | "L") => Type::int(Width::Unsigned),
                    Some("u" | "w") | None => Atom::Unknown.into(),
                    Some(_) => small,
                };
                let site = self.new_site();
                self.write(Place::Item(site, 0), &item);
                return Atom::Collection(class, site).into();
            }
            "functools._lru_cache_wrapper" => {
                let cached = |atom| {
                    if let Atom::Function(code) = atom { Atom::Cached(code) } else { Atom::Unknown }
                };
                return first.atoms().map(|atom| cached(atom).into()).collect();
            }
            "count" if call.is_empty() => small,
            "count" => call.types().map(Type::without_constant).collect(),
            "repeat" => first,
            "cycle" | "islice" | "compress" => self.elements(&first),
            "chain" => self.elements_of_each(call, 0).into_iter().collect(),
            "dropwhile" | "takewhile" | "filterfalse" => {
                let elements = self.elements(&second);
                self.call_back(&first, [elements.clone()]);
                elements
            }
            "accumulate" => {
                let elements = self.elements(&first).or(&self.keyword(call, "initial"));
                let totals = match second.or(&self.keyword(call, "func")) {
                    function if function.is_empty() => self.indirectly(|solver| {
                        solver.binary(Binary::Add, false, &elements, &elements)
                    }),
                    function => self.call_back(&function, [elements.clone(), elements.clone()]),
                };
                elements.or(&totals)
            }
            "pairwise" => {
                let elements = self.elements(&first);
                self.tuple(&[elements.clone(), elements])
            }
            "product" | "zip_longest" if call.keywords.is_empty() => {
                let filler =
                    if name.ends_with("product") { Type::default() } else { Atom::NONE.into() };
                let items: Vec<_> =
                    self.elements_of_each(call, 0).into_iter().map(|ty| ty.or(&filler)).collect();
                self.tuple(&items)
            }
            "product" | "zip_longest" => {
                let items: Type = self.elements_of_each(call, 0).into_iter().collect();
                self.container(Atom::Sequence, &items.or(&self.keyword(call, "fillvalue")))
            }
            "batched" | "combinations" | "combinations_with_replacement" | "permutations" => {
                self.collect(Atom::Sequence, &first)
            }
            "groupby" => {
                let (elements, key) =
                    (self.elements(&first), second.or(&self.keyword(call, "key")));
                let key = if key.is_empty() {
                    elements.clone()
                } else {
                    self.call_back(&key, [elements.clone()])
                };
                let group = self.container(Atom::Iterable, &elements);
                self.tuple(&[key, group])
            }
            "starmap" => {
                let arguments = self.elements(&second);
                self.indirectly(|solver| solver.call_unpacked(&first, &arguments, &Type::default()))
            }
            _ => {
                call.types().for_each(|ty| self.escape(ty));
                return Atom::Builtin(class).into();
            }
        };
        self.container(Atom::Iterable, &element)
    }

    pub fn collection(&mut self, class: BuiltinClass, iterable: &Type) -> Type {
        let elements = self.elements(iterable);
        self.collection_of(class, &elements)
    }

    pub fn collection_of(&mut self, class: BuiltinClass, elements: &Type) -> Type {
        let site = self.new_site();
        self.write(Place::Item(site, 0), elements);
        Atom::Collection(class, site).into()
    }

    pub fn call_back(
        &mut self,
        function: &Type,
        arguments: impl IntoIterator<Item = Type>,
    ) -> Type {
        let call = Call::by_runtime(arguments);
        self.indirectly(|solver| solver.call(function, &call))
    }

    /// Follows the runtime's comparisons of these values.
    pub fn order(&mut self, values: &Type) {
        self.call_special_indirectly(values, "__lt__", &[values]);
    }
}
