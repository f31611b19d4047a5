//! Lists the files of `library/`, so that the compiler can hold them.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=library");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("library");
    let mut rows = String::new();
    for entry in WalkDir::new(&root).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|suffix| suffix == "py") {
            writeln!(rows, "({:?}, include_str!({path:?})),", path.strip_prefix(&root)?)?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), format!("&[{rows}]"))?)
}
