//! Where the runtime libraries come from. The host's are part of davit. The other target's are
//! built from embedded sources on request, and kept in the user's cache.

mod archive;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use davit_codegen::Target;

pub use archive::PARTS;

use crate::link;
use crate::outputs::{self, Output};

static HOST_LIBRARIES: [&[u8]; PARTS.len()] =
    include!(concat!(env!("OUT_DIR"), "/runtime_libraries.rs"));
static SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/runtime_sources.rs"));

/// What follows the libraries on the linker's command line. Nothing in the runtime unwinds, so
/// programs need not load `libgcc_s`.
pub const LINK_FLAGS: [&str; 3] = ["-Wl,--gc-sections", "-static-libgcc", "-lm"];

/// Paths to all the libraries, which stay valid after davit exits.
pub fn lasting_libraries(target: Target) -> Result<Vec<PathBuf>> {
    let is_stored = |paths: &[PathBuf]| paths.iter().all(|path| path.is_file());
    let paths = paths(&cached_folder(target)?);
    if target == Target::HOST && !is_stored(&paths) {
        store(target, HOST_LIBRARIES.map(<[u8]>::to_vec).into())?;
    }
    ensure!(
        is_stored(&paths),
        "the runtime for {target} is not installed\n{}",
        setup_advice(target)
    );
    Ok(paths)
}

/// Paths to the libraries for one link. The host's go in `scratch`, so they need no home folder.
pub fn libraries(target: Target, wanted: &[&str], scratch: &Path) -> Result<Vec<PathBuf>> {
    let is_stored = target != Target::HOST && !wanted.is_empty();
    let all = if is_stored { lasting_libraries(target)? } else { paths(scratch) };
    let mut chosen = Vec::new();
    for ((path, library), _) in
        all.into_iter().zip(HOST_LIBRARIES).zip(PARTS).filter(|(_, part)| wanted.contains(part))
    {
        if !is_stored {
            fs::write(&path, library)
                .with_context(|| format!("cannot write `{}`", path.display()))?;
        }
        chosen.push(path);
    }
    Ok(chosen)
}

/// Makes sure that the libraries for `target` are in the cache.
pub fn install(target: Target) -> Result<()> {
    if lasting_libraries(target).is_ok() {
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
    store(target, libraries)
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

/// The hash keeps each version of davit to the runtime that it was built with.
fn cached_folder(target: Target) -> Result<PathBuf> {
    Ok(cache()?.join(format!("{target}-{}", env!("DAVIT_RUNTIME_HASH"))))
}

fn paths(folder: &Path) -> Vec<PathBuf> {
    PARTS.iter().map(|part| folder.join(format!("libdavit_{part}.a"))).collect()
}

fn store(target: Target, libraries: Vec<Vec<u8>>) -> Result<()> {
    let folder = cached_folder(target)?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot create `{}`", folder.display()))?;
    let files = paths(&folder)
        .into_iter()
        .zip(libraries)
        .map(|(path, library)| Output::file(&path, library));
    outputs::write(&Vec::from_iter(files))
}
