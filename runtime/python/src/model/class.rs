//! Class objects, and the table that finds one from the number in a header.

use std::cell::Cell;

use davit_python_abi::classes::FIRST_STATIC_CLASS;
use davit_python_abi::program::StaticClass;

use super::casts::classes_in;
use super::instance::Layout;
use super::method::Native;
use super::{cache, descriptors, overrides, prediction, special};
use crate::prelude::*;
use crate::start;
use crate::state::Shared;

#[repr(C)]
pub struct ClassObject {
    /// Holds the number of the metaclass.
    pub(super) header: Cell<Header>,
    /// The number of instances that compiled code assumes nothing about.
    pub id: u32,
    /// What compiled code assumes about instances that have the prediction's number.
    pub(super) prediction: Cell<Option<&'static StaticClass<Value>>>,
    pub(super) is_abstract: Cell<bool>,
    /// Whether the `__class__` of an instance may be another class, as for a proxy.
    pub(super) may_pretend: Cell<bool>,
    pub(super) name: Field<Str>,
    pub(super) qualified_name: Field<Str>,
    pub(super) bases: Tuple,
    pub(super) order: Field<Tuple>,
    pub(super) subclasses: Buffer<Class>,
    /// A builtin class gathers these when they are first needed.
    members: Field<Option<Dict>>,
    slots: Field<&'static Slots>,
    pub layout: Layout,
}

heap::layout!(ClassObject, Type);

pub type Class = Gc<ClassObject>;

/// Indexed by number. A builtin class is made when it is first needed, and no class is freed.
static CLASSES: Shared<Buffer<Option<Class>>> = Shared(Buffer::new());

fn classes() -> &'static Buffer<Option<Class>> {
    &CLASSES.0
}

/// Sets the numbers below `count` aside for builtin and predicted classes.
pub fn reserve_numbers(count: usize) {
    heap::add_roots(classes(), 1);
    classes().replace((0..count.max(FIRST_STATIC_CLASS as usize)).map(|_| None).collect());
}

/// The number that the next class will take.
fn next_id() -> u32 {
    classes().len() as u32
}

#[inline]
pub fn builtin_with_id(id: u32) -> Option<BuiltinClass> {
    BuiltinClass::ALL.get(id as usize - 1).copied()
}

impl Class {
    /// For a value that is known to be a class.
    #[inline]
    pub fn known(value: Value) -> Class {
        Class::of(value).expect("the value is a class")
    }

    #[inline(always)]
    pub fn with_id(id: u32) -> Class {
        Class::numbered(id as usize).unwrap_or_else(|| Class::make_builtin(id))
    }

    #[inline(always)]
    pub(super) fn numbered(id: usize) -> Option<Class> {
        classes().get(id).flatten()
    }

    pub(super) fn take_number(self, id: usize) {
        classes().set(id, Some(self));
    }

    #[inline]
    pub fn builtin(class: BuiltinClass) -> Class {
        Class::with_id(class as u32)
    }

    #[cold]
    fn make_builtin(id: u32) -> Class {
        let builtin = builtin_with_id(id).expect("a header holds the number of a class");
        let base = builtin.base().map(Class::builtin);
        let name = Str::new(builtin.name().rsplit('.').next().unwrap_or_default());
        let second = builtin.second_base().map(Class::builtin);
        let bases: Buffer = base.into_iter().chain(second).map(Value::from).collect();
        let bases = Tuple::new(bases.as_slice());
        let class = Class::new(id, name, bases, Layout::of_builtin(builtin));
        class.slots.set(Slots::of_builtin(builtin));
        let is_shared = |ancestor: &Class| second.is_some_and(|it| it.is_subclass_of(*ancestor));
        let ancestors = base.into_iter().flat_map(Class::order).filter(|it| !is_shared(it));
        let ancestors = ancestors.chain(second.into_iter().flat_map(Class::order));
        let order: Buffer = [class].into_iter().chain(ancestors).map(Value::from).collect();
        class.order.set(Tuple::new(order.as_slice()));
        class.bases().for_each(|base| base.subclasses.push(class));
        class
    }

    /// A class of the program, with no method resolution order or slots yet.
    pub(super) fn define(name: Str, bases: Tuple, layout: Layout, members: Dict) -> Class {
        let id = next_id();
        classes().push(None);
        let class = Class::new(id, name, bases, layout);
        class.members.set(Some(members));
        class
    }

    fn new(id: u32, name: Str, bases: Tuple, layout: Layout) -> Class {
        let class = Gc::allocate(ClassObject {
            header: Cell::new(ClassObject::HEADER),
            id,
            prediction: Cell::new(None),
            is_abstract: Cell::new(false),
            may_pretend: Cell::new(false),
            name: Field::new(name),
            qualified_name: Field::new(name),
            bases,
            order: Field::new(bases),
            subclasses: Buffer::new(),
            members: Field::new(None),
            slots: Field::new(&Slots::NONE),
            layout,
        });
        class.take_number(id as usize);
        class
    }

    #[inline]
    pub fn as_builtin(self) -> Option<BuiltinClass> {
        builtin_with_id(self.id)
    }

    /// The name that messages give, which for some builtin classes includes the module.
    pub fn name(self) -> Str {
        match self.as_builtin().map(BuiltinClass::name) {
            Some(dotted) if dotted.contains('.') => Str::new(dotted),
            _ => self.name.get(),
        }
    }

    /// `__name__`.
    pub fn short_name(self) -> Str {
        self.name.get()
    }

    pub fn qualified_name(self) -> Str {
        self.qualified_name.get()
    }

    pub fn module_name(self) -> Option<Value> {
        let Some(builtin) = self.as_builtin() else {
            return self.members().get_name(literal!("__module__"));
        };
        Some(builtin.name().rsplit_once('.').map_or("builtins", |(module, _)| module).into())
    }

    /// The qualified name, after the module's unless that is `builtins`.
    pub fn full_name(self) -> String {
        match self.module_name().and_then(Value::cast::<Str>) {
            Some(module) if !module.is("builtins") => format!("{module}.{}", self.qualified_name()),
            _ => self.qualified_name().to_string(),
        }
    }

    #[inline(always)]
    pub fn slots(self) -> &'static Slots {
        self.slots.get()
    }

    #[inline]
    pub fn metaclass(self) -> Class {
        Value::from(self).class()
    }

    pub fn bases(self) -> impl Iterator<Item = Class> {
        classes_in(self.bases)
    }

    /// The method resolution order.
    #[inline]
    pub fn order(self) -> impl Iterator<Item = Class> {
        classes_in(self.order.get())
    }

    #[inline]
    pub fn is_subclass_of(self, other: Class) -> bool {
        self.order().any(|class| class == other)
    }

    /// Its own attributes. Only [`Class::set_member`] may change them.
    pub(super) fn members(self) -> Dict {
        self.members.get().unwrap_or_else(|| self.gather_builtin_members())
    }

    #[cold]
    fn gather_builtin_members(self) -> Dict {
        let builtin = self.as_builtin().expect("the program's classes start with their members");
        let members = Dict::new();
        // Every exception class has the slots of `BaseException`.
        if builtin == self.layout.solid || self.layout.solid != BuiltinClass::BaseException {
            special::add_wrappers(builtin, members);
        }
        descriptors::add_accessors(builtin, self.slots().accessors, members);
        for native in start::items(&start::program().methods) {
            if native.owner == builtin as usize {
                members.set_name(native.name.to(), Native::emitted(native).into());
            }
        }
        if builtin == BuiltinClass::Object {
            members.set_name(literal!("__doc__"), Value::NONE);
        }
        self.members.set(Some(members));
        members
    }

    /// Searches the method resolution order, and binds nothing.
    #[inline(always)]
    pub fn lookup(self, name: Str) -> Option<Value> {
        cache::find(self.id, name).value
    }

    /// The same without the cache.
    pub(super) fn search(self, name: Str) -> Option<Value> {
        self.order().find_map(|class| class.members().get_name(name))
    }

    pub(super) fn search_after(self, after: Class, name: Str) -> Option<Value> {
        let rest = self.order().skip_while(|class| *class != after).skip(1);
        rest.into_iter().find_map(|class| class.members().get_name(name))
    }

    /// Sets or deletes one of its own attributes, and brings all that depends on it up to date.
    pub(super) fn set_member(self, name: Str, value: Option<Value>) {
        match value {
            Some(value) => self.members().set_name(name, value),
            None => _ = self.members().remove_name(name),
        }
        let is_special = name.as_ascii().is_some_and(|name| name.starts_with("__"));
        self.for_each_descendant(&mut |class| {
            cache::forget(class, name);
            if is_special {
                class.refresh_slots();
            }
        });
        let is_metaclass = self.layout.solid == BuiltinClass::Type;
        let is_descriptor = || value.is_some_and(|value| Slots::of(value).set.is_some());
        if is_special && cache::depends_on(name) || is_metaclass && (is_special || is_descriptor())
        {
            // The change may reach classes that hold instances of this one, or are some.
            everything_changed();
        } else {
            let only = (!is_special).then_some(name);
            self.for_each_descendant(&mut |class| prediction::recheck(class, only));
        }
    }

    pub(super) fn refresh_slots(self) {
        self.layout.has_finaliser.set(self.search(literal!("__del__")).is_some());
        let slots = Gc::allocate(overrides::derive_slots(self));
        let claim = self.search(literal!("__class__")).and_then(Value::builtin_class);
        self.may_pretend.set(slots.look_up.is_some() || claim != Some(BuiltinClass::Accessor));
        self.slots.set(slots.as_static());
    }

    /// Includes the class itself.
    fn for_each_descendant(self, visit: &mut impl FnMut(Class)) {
        visit(self);
        for subclass in self.subclasses.as_slice() {
            // A class is reached through only one of its bases, lest diamonds multiply the work.
            subclass.for_each_descendant_of(self, self, visit);
        }
    }

    fn for_each_descendant_of(self, root: Class, parent: Class, visit: &mut impl FnMut(Class)) {
        if self.bases().find(|base| base.is_subclass_of(root)) == Some(parent) {
            visit(self);
            for subclass in self.subclasses.as_slice() {
                subclass.for_each_descendant_of(root, self, visit);
            }
        }
    }
}

/// For a change whose reach is not worth working out.
pub(super) fn everything_changed() {
    cache::clear();
    let predicted = FIRST_STATIC_CLASS as usize..start::program().first_dynamic_class;
    predicted.filter_map(Class::numbered).for_each(|class| prediction::recheck(class, None));
}

natives! { "_runtime":
    // Gives a builtin class the methods and attributes of one that is written in Python.
    fn extend(arguments) {
        let ([class, addition], []) = arguments.unpack()?;
        let own = ["__dict__", "__doc__", "__module__", "__weakref__"];
        for (name, member) in Class::known(addition).members().entries() {
            if !own.iter().any(|own| name.to::<Str>().is(own)) {
                Class::known(class).members().set_name(name.to(), member);
            }
        }
        Ok(everything_changed())
    }
}

routines! {
    fn builtin_class(class: usize) -> Class {
        Class::with_id(class as u32)
    }
}
