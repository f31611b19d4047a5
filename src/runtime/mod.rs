//! Where the runtime library comes from. The host's is part of davit. The other target's is built
//! from embedded sources on request, and kept in the user's cache.

mod archive;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use davit_codegen::Target;

use crate::link;
use crate::outputs::{self, Output};

const LIBRARY_NAME: &str = "libdavit_runtime.a";
static HOST_LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.a"));
static SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/runtime_sources.rs"));

/// What follows the library on the linker's command line. Nothing in the runtime unwinds, so
/// programs need not load `libgcc_s`.
pub const LINK_FLAGS: [&str; 3] = ["-Wl,--gc-sections", "-static-libgcc", "-lm"];

/// A path to the library that stays valid after davit exits.
pub fn lasting_library(target: Target) -> Result<PathBuf> {
    let path = cached_library(target)?;
    if target == Target::HOST && !path.is_file() {
        store(&path, HOST_LIBRARY.to_vec())?;
    }
    ensure!(path.is_file(), "the runtime for {target} is not installed\n{}", setup_advice(target));
    Ok(path)
}

/// A path to the library for one link. The host's goes in `scratch`, so it needs no home folder.
pub fn library(target: Target, scratch: &Path) -> Result<PathBuf> {
    if target != Target::HOST {
        return lasting_library(target);
    }
    let path = scratch.join(LIBRARY_NAME);
    fs::write(&path, HOST_LIBRARY).with_context(|| format!("cannot write `{}`", path.display()))?;
    Ok(path)
}

/// Makes sure that the library for `target` is in the cache.
pub fn install(target: Target) -> Result<()> {
    if lasting_library(target).is_ok() {
        return Ok(());
    }
    let build = archive::Build {
        sources: SOURCES,
        profile: env!("DAVIT_RUNTIME_PROFILE_USED"),
        triple: &target.full_triple(),
        cargo: "cargo",
        objcopy: &link::tool(target, "objcopy"),
    };
    let library = build.run(&cache()?.join("build")).map_err(|error| {
        anyhow::anyhow!("cannot build the runtime: {error:#}\n{}", setup_advice(target))
    })?;
    store(&cached_library(target)?, library)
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
fn cached_library(target: Target) -> Result<PathBuf> {
    Ok(cache()?.join(format!("{target}-{}", env!("DAVIT_RUNTIME_HASH"))).join(LIBRARY_NAME))
}

fn store(path: &Path, library: Vec<u8>) -> Result<()> {
    let folder = path.parent().expect("the library is in a folder");
    fs::create_dir_all(folder).with_context(|| format!("cannot create `{}`", folder.display()))?;
    outputs::write(&[Output::file(path, library)])
}
