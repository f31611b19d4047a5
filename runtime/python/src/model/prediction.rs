//! Checks what the compiler predicted about a class, and withdraws the class's number when a
//! change makes that untrue. Compiled code is sound only because of this; see [`StaticClass`].

use davit_python_abi::program::{Assumption, AssumptionKind, StaticClass};

use super::cache;
use super::class::{self, Class};
use super::compiled;
use super::descriptors::{ClassMethod, Member, StaticMethod};
use super::function::Function;
use super::instance::Key;
use super::property::Property;
use super::records::TupleField;
use crate::prelude::*;
use crate::start::items;

type Prediction = &'static StaticClass<Value>;

/// Gives a class that was just made the predicted number and slots, if all is as predicted.
pub fn adopt(class: Class, prediction: Prediction) {
    let layout = &class.layout;
    let is_unused = class.prediction.get().is_none() && !layout.has_instances.get();
    if Class::numbered(prediction.id).is_some()
        || !is_unused
        || layout.solid as usize != prediction.base
    {
        return;
    }
    // An assumption about `super` finds the class by its number, even if no instance ever has it.
    class.take_number(prediction.id);
    // Its metaclass may already have derived classes from it, which were checked too early.
    if !class.subclasses.is_empty() {
        class::everything_changed();
    }
    if !holds(class, prediction, None) {
        return;
    }
    let is_member = |name: Str| layout.members().any(|member| member.equals(name));
    let names = items(&prediction.slots).iter().map(|name| name.to::<Str>());
    let unlisted = layout.members().filter(|member| !names.clone().any(|n| n.equals(*member)));
    // Compiled code allocates only the slots that it knows of.
    if unlisted.count() != 0 {
        return;
    }
    layout.keys.replace(names.map(|name| Key { name, is_member: is_member(name) }).collect());
    layout.learns.set(false);
    layout.has_instances.set(true);
    class.prediction.set(Some(prediction));
    layout.keys.as_slice().iter().for_each(|key| cache::forget(class, key.name));
    compiled::class_cell(prediction).set(Some(class.into()));
}

/// Follows a change to the attribute `only`, or to anything, of the class or a base.
pub fn recheck(class: Class, only: Option<Str>) {
    let Some(prediction) = class.prediction.get() else { return };
    if holds(class, prediction, only) {
        return;
    }
    class.prediction.set(None);
    compiled::class_cell(prediction).set(None);
    let renumbered = Header { class: class.id, aux: class.layout.words() as u32 };
    heap::for_each_header(|header| {
        if header.class as usize == prediction.id {
            *header = renumbered;
        }
    });
}

/// Whether an instance's own attribute of this name would hide one that compiled code relies on.
pub fn assumes(class: Class, name: Str) -> bool {
    let assumptions = class.prediction.get().map_or(&[][..], |it| items(&it.assumptions));
    assumptions.iter().any(|assumption| assumption.after == 0 && is_about(assumption, name))
}

fn is_about(assumption: &Assumption<Value>, name: Str) -> bool {
    match assumption.kind {
        AssumptionKind::PlainInstanceCheck => name.is("__nominal__"),
        kind => kind < AssumptionKind::PlainMetaclass && assumption.name.to::<Str>().equals(name),
    }
}

fn holds(class: Class, prediction: Prediction, only: Option<Str>) -> bool {
    let slots = items(&prediction.slots).iter().map(|name| name.to::<Str>());
    let mut slots = slots.filter(|name| only.is_none_or(|only| only.equals(*name)));
    let assumptions = items(&prediction.assumptions).iter();
    let mut assumptions = assumptions.filter(|it| only.is_none_or(|only| is_about(it, only)));
    // Compiled code would make instances without having them watched.
    !class.layout.has_finaliser.get()
        && slots.all(|name| is_plain_slot(class, name))
        && assumptions.all(|it| is_true(class, it))
}

fn is_plain_slot(class: Class, name: Str) -> bool {
    let found = class.search(name);
    if class.layout.members().any(|member| member.equals(name)) {
        return found.and_then(Value::exact::<Member>).is_some_and(|it| it.is_slot_of(class, name));
    }
    class.layout.has_dict && found.is_none_or(|found| Slots::of(found).set.is_none())
}

fn metaclass_inherits(class: Class, hook: Str) -> bool {
    class.metaclass().search(hook) == Class::builtin(BuiltinClass::Type).search(hook)
}

/// Whether `abc` vouches that the class has no subclasses other than those derived from it.
pub fn is_nominal(class: Class) -> bool {
    class.members().get_name(literal!("__nominal__")).is_some()
}

fn has_plain_metaclass(class: Class) -> bool {
    let metaclass = class.metaclass();
    // A data descriptor of the metaclass hides the class's own attribute.
    let own = metaclass.order().filter(|class| class.as_builtin().is_none());
    let mut members = own.flat_map(|class| class.members().entries());
    metaclass_inherits(class, literal!("__getattribute__"))
        && !members.any(|(name, member)| {
            Slots::of(member).set.is_some()
                && name.cast().is_some_and(|it| class.search(it).is_some())
        })
}

fn is_true(class: Class, assumption: &Assumption<Value>) -> bool {
    let ancestor =
        Class::numbered(assumption.after as usize).filter(|it| class.is_subclass_of(*it));
    let name = match assumption.kind {
        AssumptionKind::PlainMetaclass => return has_plain_metaclass(class),
        AssumptionKind::PlainCall => {
            return !class.is_abstract.get() && metaclass_inherits(class, literal!("__call__"));
        }
        AssumptionKind::PlainInstanceCheck => {
            return is_nominal(class) || metaclass_inherits(class, literal!("__instancecheck__"));
        }
        AssumptionKind::Subclass => return ancestor.is_some(),
        AssumptionKind::NotSubclass => return ancestor.is_none(),
        _ => assumption.name.to(),
    };
    let found = match ancestor {
        _ if assumption.after == 0 => class.search(name),
        Some(after) => class.search_after(after, name),
        None => return false,
    };
    let function = match assumption.kind {
        AssumptionKind::Value => {
            let plain = found.filter(|found| !Slots::of(*found).is_descriptor());
            compiled::publish(assumption, plain);
            return true;
        }
        AssumptionKind::Field => {
            let parameters =
                assumption.code.map_or(&[][..], |it| it.parameters.to::<Tuple>().as_slice());
            let field = found.and_then(TupleField::exactly);
            return field.and_then(|it| parameters.get(1 + it.index())) == Some(&assumption.name);
        }
        AssumptionKind::Method => found,
        AssumptionKind::StaticMethod => {
            found.and_then(StaticMethod::exactly).map(|it| it.function())
        }
        AssumptionKind::ClassMethod => found.and_then(ClassMethod::exactly).map(|it| it.function()),
        AssumptionKind::Getter => found.and_then(Property::exactly).and_then(|it| it.getter.get()),
        AssumptionKind::Setter => found.and_then(Property::exactly).and_then(|it| it.setter.get()),
        _ => return found == Class::builtin(class.layout.solid).search(name),
    };
    let code = function.and_then(Function::exactly).map(|function| function.code);
    let is_expected = code.zip(assumption.code).is_some_and(|(a, b)| std::ptr::eq(a, b));
    if is_expected {
        compiled::publish(assumption, function);
    }
    is_expected
}
