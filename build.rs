//! Builds the host's runtime libraries for davit to embed. The runtime's sources are embedded too,
//! so that `davit --build-runtime` can build them for the other target without this checkout.

#[path = "src/runtime/archive.rs"]
mod archive;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use toml::{Table, Value};
use walkdir::WalkDir;

fn main() -> Result<()> {
    for path in ["runtime", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={path}");
    }
    println!("cargo::rerun-if-env-changed=DAVIT_RUNTIME_PROFILE");
    let default = if env::var("PROFILE")? == "release" { "runtime" } else { "runtime-checked" };
    let profile = env::var("DAVIT_RUNTIME_PROFILE").unwrap_or_else(|_| default.to_owned());

    let files = runtime_workspace()?;
    let sources: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    let build = archive::Build {
        sources: &sources,
        profile: &profile,
        triple: &env::var("TARGET")?,
        cargo: &env::var("CARGO")?,
        objcopy: "objcopy",
    };
    // Clippy and a plain build get different folders, but can share the runtime beside them.
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let mut includes = String::new();
    for (part, library) in
        archive::PARTS.iter().zip(build.run(&folder.join("../../davit-runtime"))?)
    {
        fs::write(folder.join(format!("{part}.a")), library)?;
        includes += &format!("include_bytes!(\"{part}.a\"),");
    }
    fs::write(folder.join("runtime_libraries.rs"), format!("[{includes}]"))?;
    fs::write(folder.join("runtime_sources.rs"), format!("&{sources:?}"))?;
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((&sources, &profile));
    println!("cargo::rustc-env=DAVIT_RUNTIME_HASH={hash:016x}");
    println!("cargo::rustc-env=DAVIT_RUNTIME_PROFILE_USED={profile}");
    Ok(())
}

/// The paths and texts of a workspace that holds the runtime's crates and none of the compiler's.
fn runtime_workspace() -> Result<Vec<(String, String)>> {
    let mut files = vec![("Cargo.toml".to_owned(), runtime_manifest()?), source("Cargo.lock")?];
    for entry in WalkDir::new("runtime").sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|suffix| suffix == "rs" || suffix == "toml") {
            files.push(source(path)?);
        }
    }
    Ok(files)
}

fn source(path: impl AsRef<Path>) -> Result<(String, String)> {
    let name = path.as_ref().display().to_string();
    let text = fs::read_to_string(path).with_context(|| format!("cannot read `{name}`"))?;
    Ok((name, text))
}

fn runtime_manifest() -> Result<String> {
    let mut manifest: Table = fs::read_to_string("Cargo.toml")?.parse()?;
    manifest.retain(|section, _| section == "workspace" || section == "profile");
    let workspace = manifest["workspace"].as_table_mut().context("there is no workspace")?;
    workspace.insert("members".to_owned(), Value::from(vec!["runtime/*"]));
    workspace.insert("resolver".to_owned(), Value::from("3"));
    Ok(manifest.to_string())
}
