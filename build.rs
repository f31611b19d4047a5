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
    let recipe = include_str!("src/runtime/archive.rs");
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((&sources, &profile, recipe));
    println!("cargo::rustc-env=DAVIT_RUNTIME_HASH={hash:016x}");
    println!("cargo::rustc-env=DAVIT_RUNTIME_PROFILE_USED={profile}");
    Ok(())
}

/// The folder that holds the runtime's sources, and what ends the names of cargo's files there.
///
/// `cargo package` leaves out every folder that has a `Cargo.toml`, so the published crate has no
/// `runtime`. It has `packaged` instead, whose links lead to the same files under other names.
fn layout() -> (&'static Path, &'static str) {
    if Path::new("runtime").is_dir() { (Path::new(""), "") } else { (Path::new("packaged"), ".in") }
}

/// The paths and texts of a workspace that holds the runtime's crates and none of the compiler's.
fn runtime_workspace() -> Result<Vec<(String, String)>> {
    let (root, suffix) = layout();
    let [manifest, lock] = ["toml", "lock"].map(|it| root.join(format!("Cargo.{it}{suffix}")));
    let crates = root.join("runtime");
    for path in [&manifest, &lock, &crates] {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    let mut files = vec![
        ("Cargo.toml".to_owned(), runtime_manifest(&read(&manifest)?)?),
        ("Cargo.lock".to_owned(), read(&lock)?),
    ];
    for entry in WalkDir::new(crates).sort_by_file_name() {
        let path = entry?.into_path();
        let name = path.strip_prefix(root)?.display().to_string();
        let name = name.strip_suffix(suffix).unwrap_or(&name);
        if name.ends_with("/Cargo.toml") || name.contains("/src/") && name.ends_with(".rs") {
            files.push((name.to_owned(), read(&path)?));
        }
    }
    Ok(files)
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read `{}`", path.display()))
}

fn runtime_manifest(whole: &str) -> Result<String> {
    let mut manifest: Table = whole.parse()?;
    manifest.retain(|section, _| section == "workspace" || section == "profile");
    let workspace = manifest["workspace"].as_table_mut().context("there is no workspace")?;
    workspace.insert("members".to_owned(), Value::from(vec!["runtime/*"]));
    workspace.insert("resolver".to_owned(), Value::from("3"));
    Ok(manifest.to_string())
}
