//! Named tuples. The library makes their classes, but the statement's body holds a constructor
//! whose parameters are the fields.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::program::AssumptionKind;

use super::calls::Call;
use super::solver::{Place, Solver};
use super::types::Site;
use super::{Action, Assumption, Atom, Source, Test, Type};
use crate::hir::{ClassId, CodeId, Name};

/// What the library gives every named tuple, besides its fields.
const MEMBERS: &[&str] = &[
    "__doc__",
    "__getnewargs__",
    "__match_args__",
    "__new__",
    "__replace__",
    "__repr__",
    "__slots__",
    "_asdict",
    "_field_defaults",
    "_fields",
    "_make",
    "_replace",
];

#[derive(Clone, Copy)]
pub struct Record {
    /// The class that declares the fields.
    pub owner: ClassId,
    pub constructor: CodeId,
}

impl<'a> Solver<'a> {
    pub fn fields(&self, record: Record) -> &'a [Name] {
        &self.program.codes[record.constructor].parameters.names[1..]
    }

    /// Whether the library puts `name` in the class.
    pub fn is_record_member(&self, class: ClassId, name: Name) -> bool {
        self.classes[class].record.is_some_and(|record| {
            record.owner == class
                && (self.fields(record).contains(&name)
                    || MEMBERS.contains(&&self.program.text(name)[..])
                        && !self.classes[class].names.contains(&name))
        })
    }

    /// The class's record, if no subclass hides what that has under `name`.
    pub fn record_with(&self, class: ClassId, name: Name) -> Option<Record> {
        let record = self.classes[class].record.filter(|_| self.is_plain(class))?;
        let mut earlier = self.classes[class].order.iter().take_while(|&&it| it != record.owner);
        let is_hidden = earlier.any(|&it| self.classes[it].names.contains(&name));
        (!is_hidden && self.is_record_member(record.owner, name)).then_some(record)
    }

    pub fn record_field(&mut self, class: ClassId, name: Name) -> Option<Type> {
        let record = self.record_with(class, name)?;
        let index = self.fields(record).iter().position(|&field| field == name)?;
        let field = Assumption::new(class, &self.program.text(name), AssumptionKind::Field);
        let field = Assumption { code: Some(record.constructor), ..field };
        self.plan.add_assuming(Test::Instance(class), Action::Field(index), vec![field]);
        let item = self.read(Place::Item(Site::Class(record.owner), index as u8));
        let is_unseen = item.is_empty() && !self.waits_for(&[Type::default()]);
        Some(if is_unseen { self.give_up() } else { item })
    }

    /// Plans a call of the class, unless a subclass has a say in it.
    pub fn construct_record(&mut self, class: ClassId, call: &Call) -> Option<Type> {
        let record = self.record_with(class, self.program.find_str("__new__")?)?;
        if self.defines(class, "__init__") {
            return None;
        }
        let new = Assumption::new(class, "__new__", AssumptionKind::StaticMethod);
        let new = Assumption { code: Some(record.constructor), ..new };
        let call = call.with_first(Source::Operand(0), Atom::Class(class).into());
        if let (_, Some(invocation)) = self.invoke_method(new, Source::Operand(0), &call) {
            let assumptions = vec![
                Assumption::inherited(class, "__init__"),
                Assumption::new(class, "", AssumptionKind::PlainCall),
            ];
            self.plan.add_assuming(Test::Class(class), Action::Invoke(invocation), assumptions);
        } else {
            self.note_fields(record, &call, 1);
        }
        Some(Atom::Instance(class).into())
    }

    /// `_make` and `_replace`, on the class or on an instance.
    pub fn call_record_method(&mut self, class: ClassId, name: Name, call: &Call) -> Option<Type> {
        let record = self.record_with(class, name)?;
        match &self.program.text(name)[..] {
            "_replace" => self.note_fields(record, call, 0),
            "_make" => self.fill_record(record, &call.positional(0)),
            _ => return None,
        }
        self.plan.open = true;
        Some(self.instantiate(class))
    }

    /// `tuple.__new__(class, items)`.
    pub fn new_record(&mut self, class: &Type, items: &Type) -> Type {
        (class.atoms())
            .map(|atom| match atom {
                Atom::Class(class) if self.classes[class].base == BuiltinClass::Tuple => {
                    match self.classes[class].record {
                        Some(record) => self.fill_record(record, items),
                        None => {
                            let elements = self.elements(items);
                            self.write(Place::Item(Site::Class(class), 0), &elements);
                        }
                    }
                    match self.is_plain(class) {
                        true => self.plan.add(Test::Class(class), Action::Wrap(class)),
                        false => self.plan.open = true,
                    }
                    self.instantiate(class)
                }
                _ => self.give_up(),
            })
            .collect()
    }

    pub fn fill_record(&mut self, record: Record, items: &Type) {
        for index in 0..self.fields(record).len() as u8 {
            let item = self.item_of_unpacked(items, index.into());
            self.write(Place::Item(Site::Class(record.owner), index), &item);
        }
    }

    /// For a call that is left to the runtime, whose arguments from `first` on are fields.
    fn note_fields(&mut self, record: Record, call: &Call, first: usize) {
        for (index, &field) in self.fields(record).iter().enumerate() {
            let named = call.keywords.iter().find(|(name, ..)| *name == field);
            let ty = named.map_or_else(|| call.positional(first + index), |(.., ty)| ty.clone());
            self.write(Place::Item(Site::Class(record.owner), index as u8), &ty);
        }
    }
}
