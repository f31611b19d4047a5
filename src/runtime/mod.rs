//! Where the runtime libraries come from. The host's are part of davit. The other target's are
//! built from embedded sources on request, and kept in the user's cache.

mod archive;

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use davit_codegen::Target;

pub use archive::PARTS;
use archive::{SPARE_UNWIND_TABLES, UNWIND_TABLES};

use crate::link;
use crate::outputs::{self, Output};

static HOST_LIBRARIES: [&[u8]; PARTS.len()] =
    include!(concat!(env!("OUT_DIR"), "/runtime_libraries.rs"));
static SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/runtime_sources.rs"));

/// What follows the libraries on the linker's command line. Nothing in the runtime unwinds, so
/// programs need not load `libgcc_s`.
pub const LINK_FLAGS: [&str; 3] = ["-Wl,--gc-sections", "-static-libgcc", "-lm"];

/// The libraries that a link takes.
#[derive(Clone, Copy)]
pub struct Runtime {
    pub target: Target,
    /// Debuggers need them to get through the runtime's frames, and nothing else does.
    pub has_unwind_tables: bool,
}

impl Runtime {
    pub fn plain(target: Target) -> Self {
        Runtime { target, has_unwind_tables: false }
    }

    /// Paths to all the libraries, which stay valid after davit exits.
    pub fn lasting_libraries(self) -> Result<Vec<PathBuf>> {
        let paths = self.paths(&self.cached_folder()?);
        if !paths.iter().all(|path| path.is_file()) {
            let target = self.target;
            let advice = setup_advice(target);
            ensure!(
                !self.is_installed_apart(),
                "the runtime for {target} is not installed\n{advice}"
            );
            self.store(
                (0..PARTS.len())
                    .map(|part| Ok(self.contents(part)?.into()))
                    .collect::<Result<_>>()?,
            )?;
        }
        Ok(paths)
    }

    /// Paths to the libraries for one link. The host's go in `scratch`, so they need no home folder.
    pub fn libraries(self, wanted: &[&str], scratch: &Path) -> Result<Vec<PathBuf>> {
        let library = |part: usize| {
            if self.is_installed_apart() {
                return Ok(self.lasting_libraries()?.swap_remove(part));
            }
            let path = self.paths(scratch).swap_remove(part);
            fs::write(&path, self.contents(part)?)
                .with_context(|| format!("cannot write `{}`", path.display()))?;
            Ok(path)
        };
        (0..PARTS.len()).filter(|&part| wanted.contains(&PARTS[part])).map(library).collect()
    }

    /// Whether only `--build-runtime` can make these libraries.
    fn is_installed_apart(self) -> bool {
        self.target != Target::HOST && !self.has_unwind_tables
    }

    fn contents(self, part: usize) -> Result<Cow<'static, [u8]>> {
        let mut library = match self.target {
            Target::HOST => Cow::from(HOST_LIBRARIES[part]),
            other => fs::read(&Runtime::plain(other).lasting_libraries()?[part])?.into(),
        };
        if self.has_unwind_tables {
            let [spare, real] =
                [SPARE_UNWIND_TABLES, UNWIND_TABLES].map(|name| format!("{name}\0"));
            for start in Vec::from_iter(memchr::memmem::find_iter(&library, &spare)) {
                library.to_mut()[start..][..spare.len()].copy_from_slice(real.as_bytes());
            }
        }
        Ok(library)
    }

    /// The hash keeps each version of davit to the runtime that it was built with.
    fn cached_folder(self) -> Result<PathBuf> {
        Ok(cache()?.join(format!("{}-{}", self.target, env!("DAVIT_RUNTIME_HASH"))))
    }

    fn paths(self, folder: &Path) -> Vec<PathBuf> {
        let kind = if self.has_unwind_tables { "_g" } else { "" };
        PARTS.iter().map(|part| folder.join(format!("libdavit_{part}{kind}.a"))).collect()
    }

    fn store(self, libraries: Vec<Vec<u8>>) -> Result<()> {
        let folder = self.cached_folder()?;
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create `{}`", folder.display()))?;
        let files = self.paths(&folder).into_iter().zip(libraries);
        outputs::write(&Vec::from_iter(files.map(|(path, library)| Output::file(&path, library))))
    }
}

/// Makes sure that the libraries for `target` are in the cache.
pub fn install(target: Target) -> Result<()> {
    if Runtime::plain(target).lasting_libraries().is_ok() {
        return Ok(());
    }
    let build = archive::Build {
        sources: SOURCES,
        profile: env!("DAVIT_RUNTIME_PROFILE_USED"),
        triple: &target.full_triple(),
        cargo: "cargo",
        objcopy: &link::tool(target, "objcopy"),
    };
    let libraries = build.run(&cache()?.join("build")).map_err(|error| {
        anyhow::anyhow!("cannot build the runtime: {error:#}\n{}", setup_advice(target))
    })?;
    Runtime::plain(target).store(libraries)
}

/// All that linking for the other target needs.
pub fn setup_advice(target: Target) -> String {
    format!(
        "help: to link for {target}, run\n    \
         sudo apt-get install gcc-{package}\n    \
         rustup target add {triple}\n    \
         davit --target={target} --build-runtime",
        package = target.to_string().replace('_', "-"),
        triple = target.full_triple(),
    )
}

fn cache() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("there is no cache folder: set XDG_CACHE_HOME")?.join("davit"))
}
