//! Finds the test programs, and reads what each expects.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

const SUFFIXES: [&str; 5] = ["py", "ir", "ept", "lus", "diderot"];

pub struct Case {
    /// The path below `tests/`.
    pub name: String,
    pub path: PathBuf,
    text: String,
}

pub fn find_all() -> Result<Vec<Case>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let mut cases = Vec::new();
    let entries = WalkDir::new(&root).sort_by_file_name().into_iter();
    let others = [root.join("harness"), root.join("manual")];
    for entry in entries.filter_entry(|entry| others.iter().all(|other| other != entry.path())) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|suffix| SUFFIXES.map(OsStr::new).contains(&suffix)) {
            let name = path.strip_prefix(&root)?.display().to_string();
            let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
            cases.push(Case { name, path, text });
        }
    }
    Ok(cases)
}

impl Case {
    pub fn folder(&self) -> &Path {
        self.path.parent().expect("cases are below `tests`")
    }

    pub fn file_name(&self) -> &OsStr {
        self.path.file_name().expect("cases are files")
    }

    pub fn has_collector(&self) -> bool {
        self.name.ends_with(".py")
    }

    /// It is run as a simulator of its node `top`.
    pub fn is_dataflow(&self) -> bool {
        self.name.ends_with(".ept") || self.name.ends_with(".lus")
    }

    pub fn needs_runtime(&self) -> bool {
        !self.name.ends_with(".ir")
    }

    pub fn expects(&self, suffix: &str) -> bool {
        self.path.with_extension(suffix).is_file()
    }

    /// The contents of the file with this suffix, which are empty if there is none.
    pub fn sibling(&self, suffix: &str) -> Vec<u8> {
        fs::read(self.path.with_extension(suffix)).unwrap_or_default()
    }

    /// The words after `test-NAME:` in a comment line.
    pub fn setting(&self, name: &str) -> Vec<String> {
        let key = format!(" test-{name}:");
        let value = self.text.lines().find_map(|line| {
            line.trim_start_matches(['#', ';', '-', '/'])
                .strip_prefix(&key)
                .filter(|_| !line.starts_with(' '))
        });
        shlex::split(value.unwrap_or_default()).expect("the setting's quotations are closed")
    }

    /// Whether an import statement mentions `module`, or the package that it starts. A dataflow
    /// module may be named anywhere.
    pub fn imports(&self, module: &Case) -> bool {
        if module.is_dataflow() {
            let name = module.path.file_stem().unwrap_or_default();
            let mut words = self.text.split(|it: char| !it.is_alphanumeric() && it != '_');
            let is_neighbour = self.folder() == module.folder() && self.path != module.path;
            return is_neighbour && words.any(|word| name.eq_ignore_ascii_case(word));
        }
        let is_package = module.file_name() == "__init__.py";
        let name = if is_package { module.folder().file_name() } else { module.path.file_stem() };
        let statements = self.text.lines().filter(|line| line.contains("import"));
        let mut words = statements.flat_map(|line| line.split([' ', ',', '.', '(', ')', ';', '"']));
        module.has_collector() && words.any(|word| Some(OsStr::new(word)) == name)
    }
}
