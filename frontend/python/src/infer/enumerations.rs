//! Enumerations, whose metaclass turns what the body binds into instances.

use davit_python_abi::classes::BuiltinClass;

use super::solver::{Place, Solver};
use super::{Atom, Type, Width};
use crate::hir::{ClassId, Name};

/// What a member holds, and the library's base class seems to define.
const NAMES: [&str; 2] = ["name", "_name_"];
const VALUES: [&str; 2] = ["value", "_value_"];

impl Solver<'_> {
    /// Flags do not count, since their metaclass changes their operators.
    pub fn is_enumeration(&self, order: &[ClassId], metaclass: Option<ClassId>) -> bool {
        metaclass.is_some_and(|it| self.is_named(it, "enum.EnumType"))
            && !order.iter().any(|&it| self.is_named(it, "enum.Flag"))
    }

    /// Notes the members, and gives whether there are any.
    pub fn make_members(&mut self, class: ClassId) -> bool {
        let mut values = Type::default();
        for name in self.classes[class].names.clone() {
            let bound = self.read(Place::ClassAttribute(class, name));
            if self.is_member(name, &bound) {
                values.join(&bound);
            }
        }
        if values.is_empty() {
            return false;
        }
        let hooks = ["__new__", "_generate_next_value_"].map(|it| self.program.find_str(it));
        let mut own = self.classes[class].order.iter().filter(|&&it| !self.is_in_library(it));
        let is_computed =
            own.any(|&it| self.classes[it].names.iter().any(|&name| hooks.contains(&Some(name))));
        let value = match self.classes[class].base {
            _ if is_computed => Atom::Unknown.into(),
            BuiltinClass::Object | BuiltinClass::Int if values.atoms().all(Atom::is_data) => values,
            BuiltinClass::Object | BuiltinClass::Int => {
                values.filter(Atom::is_data).or(&Type::int(Width::Small))
            }
            base => Atom::Builtin(base).into(),
        };
        let instance = self.instantiate(class);
        for (fields, ty) in [(NAMES, Atom::STR.into()), (VALUES, value)] {
            for field in fields.iter().filter_map(|it| self.program.find_str(it)) {
                self.classes[class].fields.insert(field);
                self.write(Place::Field(class, field), &ty);
                self.write(Place::Holders(field), &instance);
            }
        }
        true
    }

    /// What the class holds once it is made, if its body has bound this. Nothing if that only
    /// stands in for a field of the members.
    pub fn enumeration_attribute(&self, class: ClassId, name: Name, bound: Type) -> Option<Type> {
        let is_method = |atom| {
            use Atom::*;
            matches!(atom, Function(_) | StaticMethod(_) | ClassMethod(_) | Property(..))
        };
        let is_field = [NAMES, VALUES].as_flattened().contains(&&*self.program.text(name));
        Some(match bound {
            _ if is_field && self.is_in_library(class) => return None,
            _ if self.is_member(name, &bound) => Atom::Instance(class).into(),
            _ if bound.atoms().all(is_method) => bound,
            _ => Atom::Unknown.into(),
        })
    }

    fn is_member(&self, name: Name, bound: &Type) -> bool {
        let is_value = |atom: Atom| {
            atom.is_data() || matches!(atom, Atom::Instance(it) if self.is_named(it, "enum.auto"))
        };
        !self.program.text(name).starts_with('_')
            && !bound.is_empty()
            && bound.atoms().all(is_value)
    }
}
