//! Finds and reads the modules that a program can import, and what of the library it can reach.

mod finder;
mod missing;
mod reach;
pub mod standard;

use std::path::{Path, PathBuf};

use davit_frontend::{Context, Failed, FileId, Span};
use finder::{Finder, Found, Source};
use index_vec::IndexVec;
pub use missing::Chains;
pub use reach::Reach;
use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use crate::desugar::{self, Identity};
use crate::hir::{ModuleId, Program};
use crate::parse;
use crate::tree::{self, Name};

pub const MAIN: ModuleId = ModuleId::from_raw_unchecked(0);

#[derive(Default)]
pub struct Modules<'t> {
    pub all: IndexVec<ModuleId, Module<'t>>,
    /// Each name that was looked for.
    found: FxHashMap<Name, Option<ModuleId>>,
    /// The names that are C extension modules, with their files.
    extensions: FxHashMap<Name, PathBuf>,
    pub imported_by_user: FxHashSet<ModuleId>,
    pub reach: Reach,
    pub chains: Chains,
}

pub struct Module<'t> {
    /// The dotted name.
    pub name: Name,
    /// Where its submodules are. Only a package has any.
    pub folders: Vec<PathBuf>,
    /// A native module has none.
    pub tree: Option<&'t tree::Module>,
    /// Whether it is native or from davit's library, and so holds only what the program reaches.
    pub is_standard: bool,
}

impl<'t> Modules<'t> {
    pub fn get(&self, name: &str) -> Option<ModuleId> {
        *self.found.get(name)?
    }

    pub fn submodule(&self, package: &str, member: &str) -> Option<ModuleId> {
        self.get(&format!("{package}.{member}"))
    }

    pub fn trees(&self) -> impl Iterator<Item = (ModuleId, &'t tree::Module)> {
        self.all.iter_enumerated().filter_map(|(id, module)| Some((id, module.tree?)))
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
pub fn load<'t>(
    script: &Path,
    trees: &'t Arena<tree::Module>,
    program: &mut Program,
    context: &mut Context,
) -> Result<Modules<'t>, Failed> {
    let (finder, file) = (Finder::new(script, context), parse::read(script, None, context)?);
    let mut loader = Loader { modules: Modules::default(), finder, trees, program, context };
    loader.add("__main__", Some(file), Vec::new(), false)?;
    loader.modules.found.insert("__main__".into(), Some(MAIN));

    let sites = reach::explore(&mut loader)?;
    let mut modules = loader.modules;
    let users = sites.iter().filter(|site| !modules.all[site.importer].is_standard);
    modules.imported_by_user = users.flat_map(|site| site.found.iter().copied()).collect();
    modules.chains = Chains::new(&sites);
    missing::report(&sites, &modules, context);
    Ok(modules)
}

struct Loader<'a, 't, 'c> {
    modules: Modules<'t>,
    finder: Finder,
    trees: &'t Arena<tree::Module>,
    program: &'a mut Program,
    context: &'a mut Context<'c>,
}

impl Loader<'_, '_, '_> {
    /// Reads the module unless that has been done. Its package must have been looked for.
    fn find(&mut self, name: &str, span: Span) -> Result<Option<ModuleId>, Failed> {
        if let Some(&known) = self.modules.found.get(name) {
            return Ok(known);
        }
        let package = name.rsplit_once('.').and_then(|(package, _)| self.modules.get(package));
        let folders = package.map(|package| &*self.modules.all[package].folders);
        let mut found = None;
        if let Some(Found { source, folders }) = self.finder.find(name, folders, self.context) {
            let is_standard = matches!(source, Source::Native | Source::Library(..));
            let file = match source {
                Source::Native => None,
                Source::File(path) => Some(parse::read(&path, Some(span), self.context)?),
                Source::Library(path, text) => Some(self.context.sources.add(path, text)),
                Source::Namespace => Some(self.context.sources.add(&folders[0], "")),
                Source::Extension(path) => {
                    self.modules.extensions.insert(name.into(), path);
                    return Ok(None);
                }
            };
            found = Some(self.add(name, file, folders, is_standard)?);
        }
        self.modules.found.insert(name.into(), found);
        Ok(found)
    }

    fn add(
        &mut self,
        name: &str,
        file: Option<FileId>,
        folders: Vec<PathBuf>,
        is_standard: bool,
    ) -> Result<ModuleId, Failed> {
        let identity = Identity { name, package: package_of(name, &folders), is_standard };
        let read = |file| {
            let suite = parse::parse(file, self.context)?;
            Ok(&*self.trees.alloc(desugar::module(
                &suite,
                file,
                identity,
                self.program,
                self.context,
            )))
        };
        let tree = file.map(read).transpose()?;
        Ok(self.modules.all.push(Module { name: name.into(), folders, tree, is_standard }))
    }
}
