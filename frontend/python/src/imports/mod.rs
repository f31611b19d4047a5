//! Finds and reads the modules that a program can import, and what of the library it can reach.

mod finder;
mod missing;
mod reach;
pub mod standard;
mod walk;

use std::path::{Path, PathBuf};

use davit_frontend::{Context, Diagnostic, Failed, FileId, Importer, Span};
use finder::{Finder, Found, Source};
use index_vec::IndexVec;
pub use missing::Chains;
pub use reach::Reach;
use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use crate::desugar::{self, Contents, Identity};
use crate::hir::{ModuleId, Program};
use crate::tree::{self, Name};
use crate::{foreign, parse};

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
    /// Whether it is native or written by davit, and so holds only what the program reaches.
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
    loader.add_script(script, file)?;

    let sites = walk::explore(&mut loader)?;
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
                Source::Nodes(files) => return self.add_nodes(name, &files, span).map(Some),
                Source::Extension(path) => {
                    self.modules.extensions.insert(name.into(), path);
                    return Ok(None);
                }
            };
            found = Some(match file {
                Some(file) => {
                    let suite = parse::parse(file, self.context)?;
                    let contents = self.contents(&suite, file);
                    self.add(name, Some((file, contents)), folders, is_standard)
                }
                None => self.add(name, None, folders, is_standard),
            });
        }
        self.modules.found.insert(name.into(), found);
        Ok(found)
    }

    fn add_script(&mut self, script: &Path, file: FileId) -> Result<(), Failed> {
        let suite = parse::parse(file, self.context)?;
        let contents = self.contents(&suite, file);
        self.program.is_guest = foreign::is_guest(&contents.declarations, self.context);
        let stem = script.file_stem().unwrap_or_default().to_string_lossy().replace('.', "_");
        let name = if self.program.is_guest { &stem } else { "__main__" };
        self.add(name, Some((file, contents)), Vec::new(), false);
        // A library named after a standard module still imports that one.
        if name == "__main__" || !standard::is_module(name) {
            self.modules.found.insert(name.into(), Some(MAIN));
        }
        Ok(())
    }

    fn add_nodes(
        &mut self,
        name: &str,
        files: &[(PathBuf, &dyn Importer)],
        span: Span,
    ) -> Result<ModuleId, Failed> {
        let [(path, importer)] = files else {
            let [one, other] = [0, 1].map(|index| files[index].0.display());
            let error = Diagnostic::error(span, format!("`{name}` could be `{one}` or `{other}`"));
            return Err(self.context.fail(error.help("rename or move one of them")));
        };
        let prefix = format!("{name}.node.");
        let interface = importer.import(path, &prefix, &mut self.program.linked, self.context)?;
        let generated = foreign::bindings(&interface, self.program);
        let contents = Contents { generated, ..Contents::default() };
        let module = self.add(name, Some((interface.file, contents)), Vec::new(), true);
        self.modules.found.insert(name.into(), Some(module));
        Ok(module)
    }

    fn contents<'s>(&mut self, suite: &'s [ruff_python_ast::Stmt], file: FileId) -> Contents<'s> {
        let declarations = foreign::declarations(suite, file, self.context);
        Contents { suite, declarations, generated: Vec::new() }
    }

    fn add(
        &mut self,
        name: &str,
        source: Option<(FileId, Contents)>,
        folders: Vec<PathBuf>,
        is_standard: bool,
    ) -> ModuleId {
        let identity = Identity { name, package: package_of(name, &folders), is_standard };
        let tree = source.map(|(file, contents)| {
            &*self.trees.alloc(desugar::module(
                contents,
                file,
                identity,
                self.program,
                self.context,
            ))
        });
        self.modules.all.push(Module { name: name.into(), folders, tree, is_standard })
    }
}
