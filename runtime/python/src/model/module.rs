//! Modules and imports. A module's variables are static data of the program.

use davit_python_abi::program;

use super::descriptors::{Accessor, store_in};
use super::{annotations, compiled, object, variables};
use crate::exceptions::raise_about;
use crate::prelude::*;
use crate::start::{items, program};

#[repr(C)]
pub struct ModuleObject {
    header: Header,
    /// Nothing for one that the program made by calling the class.
    compiled: Option<&'static program::Module<Value>>,
    /// The position of each compiled variable, by name, once that is needed.
    positions: Field<Option<Dict>>,
    /// Attributes that are not compiled variables.
    extras: Dict,
    /// What `globals()` gives, once that is needed.
    view: Field<Option<Value>>,
    is_running: std::cell::Cell<bool>,
}

heap::layout!(ModuleObject, Module);

pub type Module = Gc<ModuleObject>;

/// `sys.modules`.
pub fn loaded() -> Dict {
    static LOADED: Root<Dict> = Root::new();
    LOADED.get_or_init(Dict::new)
}

/// The variables of the module that some code is in.
pub fn globals_of(code: &program::Code<Value>) -> Value {
    let module = loaded().get_name(code.module_name.to()).and_then(Value::cast);
    module.map_or_else(|| Dict::new().into(), Module::namespace)
}

/// A variable of a module that the compiler may have left out. The module runs if it has not yet.
pub fn member(module: Str, name: Str) -> Outcome<Option<Value>> {
    let module = position(module.into()).map(import_module).transpose()?;
    Ok(module.and_then(|module| module.cast::<Module>()?.get(name)))
}

impl Module {
    fn new(compiled: Option<&'static program::Module<Value>>) -> Module {
        let (header, positions, is_running) =
            (ModuleObject::HEADER, Field::new(None), false.into());
        let (extras, view) = (Dict::new(), Field::new(None));
        Gc::allocate(ModuleObject { header, compiled, positions, extras, view, is_running })
    }

    /// `__dict__`.
    fn namespace(self) -> Value {
        if self.compiled.is_some() && self.view.get().is_none() {
            self.view.set(Some(variables::new(self)));
        }
        self.view.get().unwrap_or(self.extras.into())
    }

    /// The values of its compiled variables.
    pub fn values(self) -> impl Iterator<Item = Value> {
        (0..self.names().len()).filter_map(move |index| self.variable_at(index)?.get())
    }

    pub fn name(self) -> Str {
        let name = self.get(literal!("__name__")).or(self.compiled.map(|compiled| compiled.name));
        name.and_then(Value::cast).unwrap_or(literal!("?"))
    }

    fn names(self) -> &'static [Value] {
        self.compiled.map_or(&[], |compiled| items(&compiled.names))
    }

    fn variable(self, name: Str) -> Option<&'static Field<Option<Value>>> {
        let positions = self.positions.get().unwrap_or_else(|| {
            let positions = Dict::new();
            let names = self.names().iter().enumerate();
            names.for_each(|(index, name)| positions.set_name(name.to(), index.into()));
            self.positions.set(Some(positions));
            positions
        });
        self.variable_at(positions.get_name(name)?.as_small_int()? as usize)
    }

    fn variable_at(self, index: usize) -> Option<&'static Field<Option<Value>>> {
        compiled::variables(self.compiled?).get(index)
    }

    pub fn get(self, name: Str) -> Option<Value> {
        self.variable(name).map_or_else(|| self.extras.get_name(name), Field::get)
    }

    pub fn set(self, name: Str, value: Option<Value>) -> Outcome<()> {
        match self.variable(name).map(|variable| variable.replace(value).or(value)) {
            Some(Some(_)) => Ok(()),
            Some(None) => Err(object::no_attribute(self.into(), name)),
            None => store_in(self.extras, self.into(), name, value),
        }
    }

    /// For a compiled module this is a copy.
    pub fn variables(self) -> Dict {
        if self.compiled.is_none() {
            return self.extras;
        }
        let variables = Dict::new();
        for name in self.names().iter().copied().chain(self.extras.entries().map(|(name, _)| name))
        {
            self.get(name.to()).inspect(|value| variables.set_name(name.to(), *value));
        }
        variables
    }

    fn file(self) -> Option<Str> {
        self.get(literal!("__file__"))?.cast()
    }
}

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|_| Ok(Module::new(None).into())),
    init: Some(|this, arguments| {
        let ([name], [doc]) = arguments.bind(&["name", "doc"])?;
        this.to::<Module>().set(literal!("__name__"), Some(name))?;
        this.to::<Module>().set(literal!("__doc__"), Some(doc.into()))
    }),
    repr: Some(|this| {
        let (module, name) = (this.to::<Module>(), this.to::<Module>().name());
        Ok(Str::new(&match (module.file(), module.compiled) {
            (Some(file), _) => format!("<module '{name}' from '{file}'>"),
            (None, Some(_)) => format!("<module '{name}' (built-in)>"),
            (None, None) => format!("<module '{name}'>"),
        }))
    }),
    get_attribute: Some(|this, name| {
        let module = this.to::<Module>();
        let found = module.get(name);
        if found.is_some() || this.class().lookup(name).is_some() {
            return Ok(found);
        }
        let hook = module.get(literal!("__getattr__"));
        hook.map(|hook| protocol::call(hook, &[name.into()])).transpose()
    }),
    set_attribute: Some(|this, name, value| this.to::<Module>().set(name, value)),
    accessors: &[
        Accessor::new("__dict__", |this| Ok(this.to::<Module>().namespace())),
        Accessor::new("__annotations__", |this| {
            let (module, name) = (this.to::<Module>(), literal!("__annotations__"));
            annotations::read(module.get(name), module.get(literal!("__annotate__")), |it| {
                module.set(name, Some(it))
            })
        }),
    ],
    ..Slots::NONE
};

fn position(name: Value) -> Option<usize> {
    let name = name.cast::<Str>()?;
    items(&program().modules).iter().position(|module| module.name.to::<Str>().equals(name))
}

natives! { "_imp":
    fn exists(arguments) {
        Ok(position(arguments.one()?).is_some())
    }

    // Gives `None` if the module was not compiled into the program.
    fn load(arguments) {
        position(arguments.one()?).map(import_module).transpose()
    }
}

routines! {
    pub fn import_module(index: usize) -> Outcome {
        let compiled = &items(&program().modules)[index];
        let object = compiled::module_cell(compiled);
        if let Some(module) = object.get() {
            return Ok(module);
        }
        let (module, name) = (Module::new(Some(compiled)), compiled.name.to::<Str>());
        object.set(Some(module.into()));
        loaded().set_name(name, module.into());
        module.is_running.set(true);
        let outcome = compiled::run(compiled);
        module.is_running.set(false);
        if outcome.is_none() {
            object.set(None);
            loaded().remove_name(name);
            return Err(Raised);
        }
        if let Some((parent, child)) = name.to_string().rsplit_once('.')
            && let Some(parent) = loaded().get_name(Str::new(parent))
        {
            protocol::set_attribute(parent, Str::new(child), module.into())?;
        }
        Ok(module.into())
    }

    fn import_from(source: Value, name: Str) -> Outcome {
        if let Some(found) = protocol::find_attribute(source, name)? {
            return Ok(found);
        }
        let module = source.cast::<Module>();
        let (owner, file) = (module.map_or(literal!("<unknown module name>"), Module::name), module.and_then(Module::file));
        // A submodule is not bound in its parent until it has finished.
        loaded().get_name(Str::new(&format!("{owner}.{name}"))).ok_or_else(|| {
            let source = match module.is_some_and(|module| module.is_running.get()) {
                true => format!(
                    "partially initialized module '{owner}' (most likely due to a circular import)"
                ),
                false => format!("'{owner}'"),
            };
            let place = file.unwrap_or(literal!("unknown location"));
            let details = [(literal!("name"), owner.into()), (literal!("path"), file.into()), (literal!("name_from"), name.into())];
            let message = format_args!("cannot import name '{name}' from {source} ({place})");
            raise_about(BuiltinClass::ImportError, message, &details)
        })
    }

    fn import_star(from: Value, into: Module) -> Outcome<()> {
        let listed = protocol::find_attribute(from, literal!("__all__"))?;
        let Some(names) = listed.map_or_else(|| protocol::find_attribute(from, literal!("__dict__")), |it| Ok(Some(it)))? else {
            return raise!(ImportError, "from-import-* object has no __dict__ and no __all__");
        };
        protocol::for_each(Tuple::collect(names)?.into(), |item| {
            let Some(name) = item.cast::<Str>() else {
                let (from, given) = (from.cast().map_or(literal!("?"), Module::name), item.type_name());
                return raise!(TypeError, "Item in {from}.__all__ must be str, not {given}");
            };
            if listed.is_some() || !name.to_string().starts_with('_') {
                into.set(name, Some(protocol::get_attribute(from, name)?))?;
            }
            Ok(())
        })
    }

    // The compiler found no such module, but the program may have put one in `sys.modules`.
    fn missing_module(name: Str) -> Outcome {
        loaded().get_name(name).and_then(Value::unless_none).ok_or_else(|| {
            let message = format_args!("No module named '{name}'");
            raise_about(BuiltinClass::ModuleNotFoundError, message, &[(literal!("name"), name.into())])
        })
    }
}
