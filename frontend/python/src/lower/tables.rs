//! The description of the program that the runtime reads: modules, codes, classes and roots.

use davit_midend::ir::{Data, DataId, Linkage, Module, Symbol};
use davit_python_abi::classes::{BuiltinClass, FIRST_STATIC_CLASS};
use davit_python_abi::natives::{self, NativeModule};
use davit_python_abi::program::AssumptionKind;
use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::generators::has_cleanup;
use super::layout::WORD;
use super::output::Output;
use crate::hir::{ClassId, CodeId, Constant, ExportId, GlobalId, ModuleId, Native, Owner, Program};
use crate::infer::{Assumption, Layout};

/// The roots are each module's globals, then the modules, the exports, the classes, and assumed
/// functions.
pub struct Tables {
    pub roots: DataId,
    pub codes: IndexVec<CodeId, DataId>,
    pub classes: IndexVec<ClassId, DataId>,
    globals: IndexVec<GlobalId, usize>,
    by_module: IndexVec<ModuleId, Vec<GlobalId>>,
    export_count: usize,
    assumptions: IndexMap<Assumption, (), FxBuildHasher>,
}

pub fn class_number(class: ClassId) -> u32 {
    FIRST_STATIC_CLASS + class.raw()
}

impl Tables {
    pub fn new(program: &Program, module: &mut Module) -> Self {
        let mut add = |name: String| module.add_data(Data::new(name, Linkage::Local, true));
        let mut by_module = index_vec![Vec::new(); program.modules.len()];
        for (id, global) in program.globals.iter_enumerated() {
            by_module[global.module].push(id);
        }
        let mut globals = index_vec![0; program.globals.len()];
        for (root, &global) in by_module.iter().flatten().enumerate() {
            globals[global] = root;
        }
        Tables {
            roots: add("program.roots".to_owned()),
            codes: (0..program.codes.len()).map(|index| add(format!("code.{index}"))).collect(),
            classes: (0..program.classes.len())
                .map(|index| add(format!("class.{index}")))
                .collect(),
            globals,
            by_module,
            export_count: program.exports.len(),
            assumptions: IndexMap::default(),
        }
    }

    pub fn global_root(&self, global: GlobalId) -> usize {
        self.globals[global]
    }

    pub fn module_root(&self, module: ModuleId) -> usize {
        self.globals.len() + module.index()
    }

    pub fn export_root(&self, export: ExportId) -> usize {
        self.globals.len() + self.by_module.len() + export.index()
    }

    pub fn class_root(&self, class: ClassId) -> usize {
        self.export_root(ExportId::new(self.export_count)) + class.index()
    }

    /// Asks the runtime to keep the assumption true. Gives the root for the function it finds.
    pub fn assume(&mut self, assumption: &Assumption) -> usize {
        let (index, _) = self.assumptions.insert_full(assumption.clone(), ());
        self.class_root(self.classes.next_idx()) + index
    }
}

impl<'p> Output<'p> {
    /// Nothing unless the class has been predicted.
    pub fn layout(&self, class: ClassId) -> Option<&'p Layout> {
        self.inference?.layouts[class].as_ref()
    }

    pub fn describe_program(&mut self) -> DataId {
        let program = self.program;
        program.codes.indices().for_each(|code| self.describe_code(code));
        program.classes.indices().for_each(|class| self.describe_class(class));
        let root_count =
            self.tables.class_root(self.tables.classes.next_idx()) + self.tables.assumptions.len();
        self.module.data[self.tables.roots].push_zeros((root_count * WORD) as u64);

        let mut data = Data::new("program.description", Linkage::Local, true);
        self.push_root(&mut data, 0).push_word(root_count as u64);
        self.push_array(&mut data, program.modules.indices(), Self::push_module);
        self.push_array(&mut data, mentioned_methods(program), |output, data, native| {
            output.static_value(&Constant::Native(native)).push_to(data);
        });
        data.push_word(class_number(program.classes.next_idx()).into());
        data.push_word(self.sites.is_some().into());
        self.module.add_data(data)
    }

    fn push_module(&mut self, data: &mut Data, id: ModuleId) {
        let (module, globals) = (&self.program.modules[id], self.tables.by_module[id].clone());
        self.constant(module.name).push_to(data);
        data.push_address(Symbol::Function(self.entries[&module.body]), 0);
        self.push_root(data, self.tables.module_root(id));
        self.push_array(data, &globals, |output, data, &global| {
            output.constant(output.program.globals[global].name).push_to(data);
        });
        self.push_root(data, globals.first().map_or(0, |&first| self.tables.global_root(first)));
    }

    fn describe_code(&mut self, id: CodeId) {
        let code = &self.program.codes[id];
        let (module, parameters) = (&self.program.modules[code.module], &code.parameters);
        let mut data = self.module.data[self.tables.codes[id]].clone();
        if module.body == id || !self.is_made[id] {
            data.push_word(0);
        } else {
            data.push_address(Symbol::Function(self.entries[&id]), 0);
        }
        for constant in [code.name, code.qualified_name, module.name, module.file, code.doc] {
            self.constant(constant).push_to(&mut data);
        }
        self.static_value(&Constant::Tuple(parameters.names[..].into())).push_to(&mut data);
        data.push_u32(code.line).push_u32(parameters.positional_only);
        data.push_u32(parameters.positional).push_u32(parameters.keyword_only).push_u32(code.cells);
        let flags =
            [parameters.has_star.into(), parameters.has_double_star.into(), code.kind as u8];
        data.push_bytes(&flags)
            .push_bytes(&[has_cleanup(self.program, id).into()])
            .pad_to(WORD as u64);
        self.module.data[self.tables.codes[id]] = data;
    }

    fn describe_class(&mut self, class: ClassId) {
        let Some(layout) = self.layout(class) else { return };
        for name in ["__getattribute__", "__class__"] {
            self.tables.assume(&Assumption::inherited(class, name));
        }
        self.tables.assume(&Assumption::new(class, "", AssumptionKind::PlainMetaclass));
        let all = self.tables.assumptions.keys();
        let assumptions: Vec<_> = all.filter(|known| known.class == class).cloned().collect();

        let mut data = self.module.data[self.tables.classes[class]].clone();
        data.push_word(class_number(class).into()).push_word(layout.base as u64);
        self.push_root(&mut data, self.tables.class_root(class));
        self.push_array(&mut data, &layout.slots, |output, data, &name| {
            output.constant(name).push_to(data)
        });
        self.push_array(&mut data, assumptions, |output, data, assumption| {
            output.static_str(&assumption.name).push_to(data);
            data.push_u32(assumption.after.map_or(0, class_number))
                .push_u32(assumption.kind as u32);
            match assumption.code {
                Some(code) => data.push_address(Symbol::Data(output.tables.codes[code]), 0),
                None => data.push_word(0),
            };
            let root = output.tables.assume(&assumption);
            output.push_root(data, root);
        });
        data.push_word(layout.keeps_order.into());
        self.module.data[self.tables.classes[class]] = data;
    }

    pub fn push_root<'d>(&self, data: &'d mut Data, root: usize) -> &'d mut Data {
        data.push_address(Symbol::Data(self.tables.roots), (root * WORD) as i64)
    }

    /// Appends an `Array` whose items `push` lays out.
    pub fn push_array<Item>(
        &mut self,
        data: &mut Data,
        items: impl IntoIterator<Item = Item>,
        push: impl Fn(&mut Self, &mut Data, Item),
    ) {
        let mut array = Data::new("", Linkage::Local, true);
        let length = items.into_iter().map(|item| push(self, &mut array, item)).count();
        array.name = format!("array.{}", self.module.data.len());
        data.push_address(Symbol::Data(self.module.add_data(array)), 0).push_word(length as u64);
    }
}

/// The runtime cannot know a library class as it does a builtin one, so it looks up special methods
/// that the program never names.
fn is_library_hook(native: Native) -> bool {
    let is_library =
        matches!(native.owner, Owner::Class(it) if BuiltinClass::LIBRARY.contains(&it));
    is_library && native.member.name.starts_with("__")
}

/// The members of builtin classes that the program may ask for by name.
fn mentioned_methods(program: &Program) -> Vec<Native> {
    // A format string or a path can name attributes too: `"{0.real}"`, `attrgetter("x.real")`.
    let names_attributes = |points: &[u32]| {
        let has = |mark: char| points.contains(&mark.into());
        has('{') || has('.') && !has(' ')
    };
    let mut in_formats = FxHashSet::default();
    for (id, constant) in program.constants() {
        if matches!(constant, Constant::Str(points) if names_attributes(points)) {
            let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
            in_formats.extend(program.text(id).split(is_separator).map(str::to_owned));
        }
    }
    let is_mentioned = |name| {
        program.is_reflective || program.find_str(name).is_some() || in_formats.contains(name)
    };
    let is_imported = |table: &&NativeModule| {
        let name = program.find_str(table.name);
        program.modules.iter().any(|module| Some(module.name) == name)
    };
    let listed: Vec<_> = natives::modules().filter(is_imported).flat_map(|it| it.classes).collect();
    let (imported, unused): (Vec<_>, Vec<_>) =
        BuiltinClass::LIBRARY.iter().partition(|class| listed.contains(class));
    // The runtime looks such a method up only on what is not exactly one of its own core classes.
    let is_called = |native: &Native| {
        let is_library =
            matches!(native.owner, Owner::Class(class) if BuiltinClass::LIBRARY.contains(&class));
        (is_library || !program.classes.is_empty())
            && natives::CALLED_BY_NAME.contains(&native.member.name)
    };
    let slots = |&class| Native { owner: Owner::Class(class), member: natives::SLOTS };
    natives::classes()
        .filter(|table| !unused.contains(&&table.class))
        .flat_map(|table| {
            table.members.iter().map(|member| Native { owner: Owner::Class(table.class), member })
        })
        .filter(|native| {
            is_mentioned(native.member.name) || is_library_hook(*native) || is_called(native)
        })
        .chain(imported.into_iter().map(slots))
        .collect()
}
