//! Finds and parses a file and the modules that it leads to. A module is always read from its
//! source, so there are no compiled interfaces to go out of date.

use std::path::{Path, PathBuf};

use davit_frontend::{Context, Diagnostic, Failed, FileId, Span};
use index_vec::{IndexVec, define_index_type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::clocked::Dialect;
use crate::syntax;
use crate::tree::{File, Import, ImportKind, Item, Node, Role};

define_index_type! { pub struct ModuleId = u32; }

pub type Modules = IndexVec<ModuleId, Module>;

/// The file being compiled.
pub const MAIN: ModuleId = ModuleId::from_raw_unchecked(0);

pub struct Module {
    pub name: String,
    /// With the items of the files that it includes.
    pub tree: File,
    /// The modules whose names it can use as they are. A later one hides an earlier one.
    pub opened: Vec<ModuleId>,
    /// The modules that it names.
    pub named: FxHashMap<String, ModuleId>,
    /// The text of a module of the standard library.
    pub library: Option<&'static str>,
}

fn library(dialect: Dialect, name: &str) -> Option<(&'static str, &'static str)> {
    Some(match (dialect, name) {
        (Dialect::Heptagon, "Pervasives") => ("Pervasives", ""),
        (Dialect::Heptagon, "Mathlib") => ("Mathlib", include_str!("../library/mathlib.ept")),
        (Dialect::Heptagon, "Iostream") => ("Iostream", include_str!("../library/iostream.ept")),
        (Dialect::Lustre, "lustrec_math" | "math") => {
            ("lustrec_math", include_str!("../library/lustrec_math.lus"))
        }
        (Dialect::Lustre, "conv") => ("conv", include_str!("../library/conv.lus")),
        (Dialect::Lustre, "simulink_math_fcn") => {
            ("simulink_math_fcn", include_str!("../library/simulink_math_fcn.lus"))
        }
        _ => return None,
    })
}

pub fn load(input: &Path, dialect: Dialect, context: &mut Context) -> Result<Modules, Failed> {
    let mut loader = Loader { dialect, context, modules: Modules::new(), ids: Default::default() };
    loader.file_module(input, None)?;
    let mut next = MAIN;
    while next < loader.modules.len() {
        loader.follow_imports(next)?;
        next += 1;
    }
    let mut modules = loader.modules;
    if dialect == Dialect::Lustre {
        open_transitively(&mut modules);
        spread_parameters(&mut modules);
    }
    Ok(modules)
}

/// In Lustre, opening a module opens those that it opens.
fn open_transitively(modules: &mut Modules) {
    for id in modules.indices() {
        let (mut reached, mut seen, mut next) = (vec![id], FxHashSet::from_iter([id]), 0);
        while let Some(&module) = reached.get(next) {
            reached.extend(modules[module].opened.iter().rev().filter(|&&id| seen.insert(id)));
            next += 1;
        }
        modules[id].opened = reached[1..].iter().rev().copied().collect();
    }
}

/// A Lustre `const` input is a static parameter if it decides a size, or is passed to a node that
/// has one.
fn spread_parameters(modules: &mut Modules) {
    let items = modules.iter_mut().flat_map(|module| &mut module.tree.items);
    let mut nodes: Vec<&mut Node> = items
        .filter_map(|item| if let Item::Node(node) = item { Some(&mut **node) } else { None })
        .collect();
    let mut callers: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (caller, node) in nodes.iter().enumerate() {
        for (input, callee) in &node.passed_constants {
            callers.entry(callee.clone()).or_default().push((caller, *input));
        }
    }
    let is_generic =
        |&id: &usize| nodes[id].inputs.iter().any(|v| matches!(v.role, Role::Parameter));
    let mut generic: Vec<usize> = (0..nodes.len()).filter(is_generic).collect();
    while let Some(callee) = generic.pop() {
        for (caller, input) in callers.remove(&nodes[callee].name.text).unwrap_or_default() {
            nodes[caller].inputs[input].role = Role::Parameter;
            generic.push(caller);
        }
    }
}

struct Loader<'a, 'b> {
    dialect: Dialect,
    context: &'a mut Context<'b>,
    modules: Modules,
    ids: FxHashMap<PathBuf, ModuleId>,
}

impl Loader<'_, '_> {
    fn follow_imports(&mut self, id: ModuleId) -> Result<(), Failed> {
        let own = self.ids.iter().filter(|&(_, &module)| module == id);
        let mut included: FxHashSet<PathBuf> = own.map(|(path, _)| path.clone()).collect();
        let mut next = 0;
        while let Some(import) = self.modules[id].tree.imports.get(next).cloned() {
            next += 1;
            if import.kind == ImportKind::Include {
                let names = [import.name.text.to_string()];
                let path =
                    self.find(&import, &names).ok_or_else(|| self.missing(&import, &names))?;
                if included.insert(identity(&path)) {
                    let File { imports, items } = self.read(&path, Some(import.name.span))?;
                    self.modules[id].tree.imports.extend(imports);
                    self.modules[id].tree.items.splice(..0, items);
                }
                continue;
            }
            let other = match self.modules[id].named.get(&*import.name.text) {
                Some(&known) => known,
                None => self.module(id, &import)?,
            };
            self.modules[id].named.insert(import.name.text.to_string(), other);
            if import.kind != ImportKind::Mention {
                self.modules[id].opened.push(other);
            }
        }
        Ok(())
    }

    fn module(&mut self, importer: ModuleId, import: &Import) -> Result<ModuleId, Failed> {
        let name = &*import.name.text;
        let files = match self.dialect {
            Dialect::Heptagon if name == self.modules[importer].name => return Ok(importer),
            Dialect::Heptagon => {
                let stem = name[..1].to_lowercase() + &name[1..];
                [".ept", ".epi"]
                    .iter()
                    .flat_map(|end| [stem.clone() + end, format!("{name}{end}")])
                    .collect()
            }
            Dialect::Lustre => vec![format!("{name}.lus"), format!("{name}.lusi")],
        };
        // A peer's library folder, if it is on the search path, holds only interfaces to its C.
        let standard = library(self.dialect, name);

        let is_wanted = |path: &PathBuf| {
            standard.is_none() || self.modules[importer].library.is_none() && !is_interface(path)
        };
        match (self.find(import, &files).filter(is_wanted), standard) {
            (Some(path), _) => self.file_module(&path, Some(import.name.span)),
            (None, Some((name, text))) => self.library_module(name, text),
            (None, None) => Err(self.missing(import, &files)),
        }
    }

    /// The first of `files` beside the importing file, in a `-I` folder or in the current one.
    fn find(&self, import: &Import, files: &[String]) -> Option<PathBuf> {
        let beside = self.context.sources[import.name.span.file].path().parent();
        let is_local = import.kind != ImportKind::OpenLibrary;
        (beside.filter(|_| is_local).into_iter())
            .chain(self.context.options.import_path.iter().map(PathBuf::as_path))
            .chain(is_local.then_some(Path::new("")))
            .flat_map(|folder| files.iter().map(|file| folder.join(file)))
            .find(|path| self.context.is_file(path))
    }

    fn missing(&mut self, Import { kind, name }: &Import, files: &[String]) -> Failed {
        let error = match (kind, files) {
            (ImportKind::Include, _) | (_, []) => {
                Diagnostic::error(name.span, format!("cannot find `{name}`"))
            }
            (_, [source, ..]) => {
                let interface = &files[files.len() / 2];
                Diagnostic::error(name.span, format!("cannot find the module `{name}`"))
                    .note(format!("its file would be `{source}` or `{interface}`"))
            }
        };
        self.context.fail(error.help("name its folder with `-I`"))
    }

    fn file_module(&mut self, path: &Path, wanted_at: Option<Span>) -> Result<ModuleId, Failed> {
        if let Some(&id) = self.ids.get(&identity(path)) {
            return Ok(id);
        }
        let mut name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if let (Dialect::Heptagon, Some(first)) = (self.dialect, name.get_mut(..1)) {
            first.make_ascii_uppercase();
        }
        let tree = self.read(path, wanted_at)?;
        Ok(self.add(identity(path), name, tree, None))
    }

    fn library_module(&mut self, name: &str, text: &'static str) -> Result<ModuleId, Failed> {
        let path = PathBuf::from(format!("<{name}>"));
        if let Some(&id) = self.ids.get(&path) {
            return Ok(id);
        }
        let file = self.context.sources.add(&path, text);
        let tree = self.parse(file)?;
        Ok(self.add(path, name.to_owned(), tree, Some(text)))
    }

    fn add(
        &mut self,
        identity: PathBuf,
        name: String,
        tree: File,
        library: Option<&'static str>,
    ) -> ModuleId {
        let module = Module { name, tree, opened: Vec::new(), named: Default::default(), library };
        let id = self.modules.push(module);
        self.ids.insert(identity, id);
        id
    }

    /// Only comments and strings may hold more than ASCII, so their encoding does not matter.
    fn read(&mut self, path: &Path, wanted_at: Option<Span>) -> Result<File, Failed> {
        let bytes = self.context.read(path, wanted_at)?;
        let file = self.context.sources.add(path, &String::from_utf8_lossy(&bytes));
        self.parse(file)
    }

    fn parse(&mut self, file: FileId) -> Result<File, Failed> {
        let source = &self.context.sources[file];
        let parsed = syntax::parse(file, source.text(), self.dialect, is_interface(source.path()));
        parsed.map_err(|error| self.context.fail(*error))
    }
}

fn is_interface(path: &Path) -> bool {
    path.extension().is_some_and(|suffix| suffix == "epi" || suffix == "lusi")
}

/// The same for every path to one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
