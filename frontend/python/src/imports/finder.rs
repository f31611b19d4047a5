//! Where a module's name leads, in the order that CPython searches.

use std::env;
use std::path::{Path, PathBuf};

use davit_frontend::{Context, Importer};

use super::standard;

pub struct Found {
    pub source: Source,
    /// Where its submodules are, if it is a package.
    pub folders: Vec<PathBuf>,
}

pub enum Source {
    Native,
    File(PathBuf),
    Library(PathBuf, &'static str),
    /// A package of folders that have no `__init__.py`.
    Namespace,
    /// Files of nodes, one for each language that has such a file here.
    Nodes(Vec<(PathBuf, &'static dyn Importer)>),
    /// A C extension module, which davit cannot use.
    Extension(PathBuf),
}

pub struct Finder {
    /// The script's folder, those of `-I` and those of `PYTHONPATH`. They come before the library.
    before: Vec<PathBuf>,
    /// Those of the active virtual environment.
    after: Vec<PathBuf>,
}

impl Finder {
    pub fn new(script: &Path, context: &mut Context) -> Self {
        let mut before = vec![script.parent().unwrap_or(script).to_owned()];
        before.extend_from_slice(&context.options.import_path);
        before.extend(context.variable("PYTHONPATH").iter().flat_map(env::split_paths));

        let environments = context.variable("VIRTUAL_ENV").map(PathBuf::from);
        let versions = environments.map(|it| context.list(&it.join("lib"))).unwrap_or_default();
        let mut after = Vec::new();
        for site in versions.iter().map(|version| version.join("site-packages")) {
            after.push(site.clone());
            // An editable install leaves a file that lists its folders.
            for list in
                context.list(&site).iter().filter(|it| it.extension().is_some_and(|it| it == "pth"))
            {
                let text = context.read(list, None).unwrap_or_default();
                let lines =
                    text.split(|&byte| byte == b'\n').filter_map(|it| str::from_utf8(it).ok());
                after.extend(
                    lines
                        .map(|line| site.join(line.trim_end()))
                        .filter(|it| context.is_directory(it)),
                );
            }
        }
        Finder { before, after }
    }

    /// `package` holds the folders of the package that the module is in.
    pub fn find(
        &self,
        name: &str,
        package: Option<&[PathBuf]>,
        context: &Context,
    ) -> Option<Found> {
        if standard::is_native(name) {
            return Some(Found { source: Source::Native, folders: Vec::new() });
        }
        let last = name.rsplit('.').next().unwrap_or(name);
        let (before, after) =
            package.map_or((&*self.before, &*self.after), |folders| (folders, &[]));
        let search =
            |folders: &[PathBuf]| folders.iter().find_map(|it| source(&it.join(last), context));
        let is_in_library =
            package.is_none_or(|it| it.iter().any(|it| it.starts_with(standard::FOLDER)));
        let found = search(before).or_else(|| library(name).filter(|_| is_in_library));
        if found.is_some() || standard::is_module(name) {
            return found;
        }
        let all = || before.iter().chain(after);
        let in_any_language =
            search(after).or_else(|| all().find_map(|it| nodes(&it.join(last), context)));
        in_any_language
            .or_else(|| all().find_map(|folder| extension(folder, last, context)))
            .or_else(|| {
                let folders: Vec<_> =
                    all().map(|it| it.join(last)).filter(|it| context.is_directory(it)).collect();
                (!folders.is_empty()).then_some(Found { source: Source::Namespace, folders })
            })
    }
}

fn source(base: &Path, context: &Context) -> Option<Found> {
    let package = (base.join("__init__.py"), vec![base.to_owned()]);
    let candidates = [package, (base.with_extension("py"), Vec::new())];
    let (path, folders) = candidates.into_iter().find(|(path, _)| context.is_file(path))?;
    Some(Found { source: Source::File(path), folders })
}

fn nodes(base: &Path, context: &Context) -> Option<Found> {
    let importers = context.driver.importers().into_iter();
    let files = importers.map(|(suffix, importer)| (base.with_extension(suffix), importer));
    let files: Vec<_> = files.filter(|(path, _)| context.is_file(path)).collect();
    (!files.is_empty()).then_some(Found { source: Source::Nodes(files), folders: Vec::new() })
}

fn library(name: &str) -> Option<Found> {
    let (path, text) = standard::library_source(name)?;
    let path = Path::new(standard::FOLDER).join(path);
    let folder = path.parent().filter(|_| path.ends_with("__init__.py"));
    let folders = Vec::from_iter(folder.map(Path::to_owned));
    Some(Found { source: Source::Library(path, text), folders })
}

/// Python source beside an extension wins, since packages ship it as the fallback.
fn extension(folder: &Path, name: &str, context: &Context) -> Option<Found> {
    let is_extension = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "so")
            && path.file_prefix().is_some_and(|it| it == name)
    };
    let path = context.list(folder).into_iter().find(is_extension)?;
    Some(Found { source: Source::Extension(path), folders: Vec::new() })
}
