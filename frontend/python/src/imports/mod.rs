//! Finds and reads every module that a program can import.

mod missing;
pub mod standard;

use std::path::{Path, PathBuf};

use davit_frontend::{Context, Failed, FileId, Span};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::hir::{ModuleId, Program};
use crate::tree::{self, Exports, Name};
use crate::{desugar, parse};

pub const MAIN: ModuleId = ModuleId::from_raw_unchecked(0);

#[derive(Default)]
pub struct Modules {
    pub all: IndexVec<ModuleId, Module>,
    /// Each name that was looked for.
    found: FxHashMap<Name, Option<ModuleId>>,
}

pub struct Module {
    /// The dotted name.
    pub name: Name,
    /// Where its submodules are. Only a package has any.
    pub folders: Vec<PathBuf>,
    /// A native module has none.
    pub tree: Option<tree::Module>,
}

impl Modules {
    pub fn get(&self, name: &str) -> Option<ModuleId> {
        *self.found.get(name)?
    }

    pub fn submodule(&self, package: &str, member: &str) -> Option<ModuleId> {
        self.get(&format!("{package}.{member}"))
    }

    pub fn trees(&self) -> impl Iterator<Item = (ModuleId, &tree::Module)> {
        self.all.iter_enumerated().filter_map(|(id, module)| Some((id, module.tree.as_ref()?)))
    }

    /// The members that `from module import member` names, which for `*` are those of `__all__`.
    fn named_by(&self, module: ModuleId, member: &Name) -> Vec<Name> {
        match self.all[module].tree.as_ref().map(|tree| &tree.exports) {
            _ if &**member != "*" => vec![member.clone()],
            Some(Exports::Listed(names)) => names.clone(),
            _ => Vec::new(),
        }
    }
}

/// What relative imports in a module start from.
pub fn package_of<'a>(name: &'a str, folders: &[PathBuf]) -> &'a str {
    if folders.is_empty() { name.rsplit_once('.').unwrap_or_default().0 } else { name }
}

/// `a`, `a.b` and `a.b.c`, for `a.b.c`.
pub fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(end, _)| &name[..end]).chain([name])
}

/// Reads the script and everything that it leads to. Only a file that cannot be read or parsed
/// stops it; other errors are reported and passed over.
pub fn load(
    script: &Path,
    program: &mut Program,
    context: &mut Context,
) -> Result<Modules, Failed> {
    let mut path = vec![script.parent().unwrap_or(script).to_owned()];
    path.extend_from_slice(&context.options.import_path);
    let file = parse::read(script, None, context)?;
    let mut loader = Loader { modules: Modules::default(), path, program, context };
    loader.add("__main__", Some(file), Vec::new())?;
    loader.modules.found.insert("__main__".into(), Some(MAIN));

    let mut next = MAIN;
    while let Some(module) = loader.modules.all.get(next) {
        for import in module.tree.as_ref().map(|tree| tree.imports.clone()).unwrap_or_default() {
            loader.follow(&import)?;
        }
        next += 1;
    }
    let modules = loader.modules;
    missing::report(&modules, context);
    Ok(modules)
}

struct Loader<'a, 'c> {
    modules: Modules,
    /// Where top-level modules are looked for, in order.
    path: Vec<PathBuf>,
    program: &'a mut Program,
    context: &'a mut Context<'c>,
}

impl Loader<'_, '_> {
    fn follow(&mut self, import: &tree::Import) -> Result<(), Failed> {
        let mut parent = None;
        for name in prefixes(&import.module) {
            parent = self.find(name, parent, import.span)?;
            if parent.is_none() {
                return Ok(());
            }
        }
        let module = parent.expect("a name has at least one part");
        for (member, span) in &import.members {
            for member in self.modules.named_by(module, member) {
                self.find(&format!("{}.{member}", import.module), parent, *span)?;
            }
        }
        Ok(())
    }

    fn find(
        &mut self,
        name: &str,
        parent: Option<ModuleId>,
        span: Span,
    ) -> Result<Option<ModuleId>, Failed> {
        if let Some(&known) = self.modules.found.get(name) {
            return Ok(known);
        }
        let found = self.search(name, parent, span)?;
        self.modules.found.insert(name.into(), found);
        Ok(found)
    }

    /// The order is CPython's: native modules; each folder's package, then its module; the
    /// library; and last the folders that have no `__init__.py`, which together form one package.
    fn search(
        &mut self,
        name: &str,
        parent: Option<ModuleId>,
        span: Span,
    ) -> Result<Option<ModuleId>, Failed> {
        if standard::is_native(name) {
            return self.add(name, None, Vec::new()).map(Some);
        }
        let folders = parent.map_or(&self.path, |parent| &self.modules.all[parent].folders);
        let last = name.rsplit('.').next().unwrap_or(name);
        let mut bases: Vec<_> = folders.iter().map(|folder| folder.join(last)).collect();
        for base in &bases {
            let package = (base.join("__init__.py"), vec![base.clone()]);
            for (path, folders) in [package, (base.with_extension("py"), Vec::new())] {
                if self.context.is_file(&path) {
                    let file = parse::read(&path, Some(span), self.context)?;
                    return self.add(name, Some(file), folders).map(Some);
                }
            }
        }
        if let Some((path, text)) = standard::library_source(name) {
            let path = Path::new("<library>").join(path);
            let folders = Vec::from_iter(
                path.parent().filter(|_| path.ends_with("__init__.py")).map(Path::to_owned),
            );
            let file = self.context.sources.add(path, text);
            return self.add(name, Some(file), folders).map(Some);
        }
        bases.retain(|base| self.context.is_directory(base) && !standard::is_module(name));
        let Some(first) = bases.first() else { return Ok(None) };
        let empty = self.context.sources.add(first, "");
        self.add(name, Some(empty), bases).map(Some)
    }

    fn add(
        &mut self,
        name: &str,
        file: Option<FileId>,
        folders: Vec<PathBuf>,
    ) -> Result<ModuleId, Failed> {
        let read = |file| {
            let suite = parse::parse(file, self.context)?;
            Ok(desugar::module(
                &suite,
                file,
                package_of(name, &folders),
                self.program,
                self.context,
            ))
        };
        let tree = file.map(read).transpose()?;
        Ok(self.modules.all.push(Module { name: name.into(), folders, tree }))
    }
}
