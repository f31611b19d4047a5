//! Types: reading, comparing and showing them, and keeping them within the limits.

use davit_frontend::{Diagnostic, Span};

use super::builder::Value;
use super::names::{ItemId, Space};
use super::{Builder, Globals};
use crate::clocked::{Definition, Dialect, Type, TypeDeclaration, TypeId};
use crate::fault::{Result, fail, limit};
use crate::tree::{self, Item, Name, Path, TypeDefinition};

/// The length of an array that depends on a static parameter with no value. It matches any other.
pub const UNKNOWN: u32 = 0;

#[derive(Clone, Copy, Debug)]
pub struct Measure {
    scalars: u64,
    depth: u32,
    /// Whether it holds a string or an abstract type.
    pub is_opaque: bool,
}

impl Measure {
    const SCALAR: Measure = Measure { scalars: 1, depth: 0, is_opaque: false };
    const OPAQUE: Measure = Measure { is_opaque: true, ..Measure::SCALAR };

    fn check(self, span: Span) -> Result<Measure> {
        if self.scalars > limit::SCALARS {
            return fail(span, format!("this holds more than {} values", limit::SCALARS));
        }
        if self.depth > limit::TYPE_DEPTH {
            return fail(span, format!("this type nests more than {} deep", limit::TYPE_DEPTH));
        }
        Ok(self)
    }
}

pub fn same(left: &Type, right: &Type) -> bool {
    match (left, right) {
        (Type::Array(left, m), Type::Array(right, n)) => {
            (m == n || *m == UNKNOWN || *n == UNKNOWN) && same(left, right)
        }
        _ => left == right,
    }
}

impl<'t> Globals<'t> {
    pub(super) fn named_type(&mut self, id: ItemId) -> Result<Type> {
        if let Some(ty) = self.types.get(&id) {
            return Ok(ty.clone());
        }
        let Item::Type(name, written) = self.item(id) else { unreachable!("it is a type's id") };
        let definition = self.define(id, name, |builder| builder.definition(written))?;
        let alias = if let Definition::Alias(ty) = &definition { Some(ty.clone()) } else { None };
        let module = self.modules[id.module].name.clone();
        let declaration = TypeDeclaration { module, name: name.to_string(), definition };
        let named = self.add_type(declaration, name.span)?;
        let members: Vec<&Name> = match written {
            TypeDefinition::Enumeration(constructors) => constructors.iter().collect(),
            TypeDefinition::Record(fields) => fields.iter().map(|(name, _)| name).collect(),
            TypeDefinition::Abstract | TypeDefinition::Alias(_) => Vec::new(),
        };
        self.members.extend(members.into_iter().map(|name| (named, &*name.text)).zip(0..));
        Ok(self.types.entry(id).or_insert(alias.unwrap_or(Type::Named(named))).clone())
    }

    pub(super) fn add_type(&mut self, declaration: TypeDeclaration, span: Span) -> Result<TypeId> {
        let measure = match &declaration.definition {
            Definition::Enumeration(_) | Definition::Alias(_) => Measure::SCALAR,
            Definition::Abstract => Measure::OPAQUE,
            Definition::Record(fields) => {
                let add = |record: Measure, field: Measure| Measure {
                    scalars: record.scalars + field.scalars,
                    depth: record.depth.max(field.depth + 1),
                    is_opaque: record.is_opaque || field.is_opaque,
                };
                let empty = Measure { scalars: 0, ..Measure::SCALAR };
                fields.iter().map(|(_, ty)| self.measure(ty)).fold(empty, add).check(span)?
            }
        };
        self.measures.push(measure);
        Ok(self.program.types.push(declaration))
    }

    pub(super) fn measure(&self, ty: &Type) -> Measure {
        match ty {
            Type::Named(id) => self.measures[*id],
            Type::String => Measure::OPAQUE,
            Type::Array(element, length) => {
                let Measure { scalars, depth, is_opaque } = self.measure(element);
                Measure { scalars: scalars * u64::from(*length), depth: depth + 1, is_opaque }
            }
            _ => Measure::SCALAR,
        }
    }

    pub(super) fn show(&self, ty: &Type) -> String {
        match ty {
            Type::Unit => "()".to_owned(),
            Type::Bool => "bool".to_owned(),
            Type::Int => "int".to_owned(),
            Type::Float32 => "float".to_owned(),
            Type::Float64 => "real".to_owned(),
            Type::String => "string".to_owned(),
            Type::Named(id) => match &self.program.types[*id] {
                TypeDeclaration { module, name, .. } if *module == self.program.module => {
                    name.clone()
                }
                TypeDeclaration { module, name, .. } => format!("{module}.{name}"),
            },
            Type::Array(element, UNKNOWN) => format!("{}^_", self.show(element)),
            Type::Array(element, length) => format!("{}^{length}", self.show(element)),
        }
    }
}

impl<'t> Builder<'_, 't> {
    fn definition(&mut self, written: &'t TypeDefinition) -> Result<Definition> {
        Ok(match written {
            TypeDefinition::Abstract => Definition::Abstract,
            TypeDefinition::Alias(ty) => Definition::Alias(self.resolve_type(ty)?),
            TypeDefinition::Enumeration(names) => {
                Definition::Enumeration(names.iter().map(Name::to_string).collect())
            }
            TypeDefinition::Record(fields) => {
                let field =
                    |(name, ty): &'t (Name, _)| Ok((name.to_string(), self.resolve_type(ty)?));
                Definition::Record(fields.iter().map(field).collect::<Result<_>>()?)
            }
        })
    }

    pub(super) fn resolve_type(&mut self, written: &'t tree::Type) -> Result<Type> {
        let mut ty = self.base_type(&written.base)?;
        for size in &written.sizes {
            let length = self.length(size)?;
            ty = self.array_type(ty, length, size.span)?;
        }
        Ok(ty)
    }

    pub(super) fn base_type(&mut self, path: &'t Path) -> Result<Type> {
        if let Some(id) = self.lookup(Space::Type, path) {
            return self.globals.named_type(id);
        }
        match (self.predefined(path), self.dialect()) {
            (Some("bool"), _) => Ok(Type::Bool),
            (Some("int"), _) => Ok(Type::Int),
            (Some("real"), _) | (Some("float"), Dialect::Heptagon) => Ok(self.float()),
            (Some("string"), Dialect::Heptagon) => Ok(Type::String),
            _ => Err(self.unknown(Space::Type, path)),
        }
    }

    pub(super) fn float(&self) -> Type {
        if self.dialect() == Dialect::Heptagon { Type::Float32 } else { Type::Float64 }
    }

    pub(super) fn array_type(&self, element: Type, length: u32, span: Span) -> Result<Type> {
        let ty = Type::array(element, length);
        self.globals.measure(&ty).check(span).map(|_| ty)
    }

    pub(super) fn expect(&self, value: Value, expected: &Type) -> Result<()> {
        if same(self.ty(value), expected) {
            return Ok(());
        }
        Err(self.mismatch(value, &format!("`{}`", self.globals.show(expected))).into())
    }

    pub(super) fn mismatch(&self, value: Value, expected: &str) -> Diagnostic {
        let found = self.globals.show(self.ty(value));
        let error = Diagnostic::error(value.span, format!("expected {expected}, found `{found}`"));
        let text = self.globals.sources.text(value.span);
        let wants_float = matches!(expected, "`real`" | "`float`");
        match wants_float && text.bytes().all(|byte| byte.is_ascii_digit()) {
            true => error.fix("write it with a point", value.span, format!("{text}.0")),
            false => error,
        }
    }

    /// The number of the constructor or field of `ty` that has this name.
    pub(super) fn member(&self, ty: &Type, name: &'t Name) -> Option<u32> {
        match (ty, &*name.text) {
            (Type::Bool, "false") => Some(0),
            (Type::Bool, "true") => Some(1),
            (Type::Named(id), text) => self.globals.members.get(&(*id, text)).copied(),
            _ => None,
        }
    }
}
