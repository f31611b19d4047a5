//! Tests of the `davit` command itself: its options, the files it writes, and the objects that it
//! hands to other tools.

mod accuracy;
mod build_systems;
mod dataflow;
mod dataflow_sources;
mod debugging;
mod diderot;
mod foreign;
mod image;
mod limits;
mod machine_code;
mod names;
mod nrrd;
mod options;
mod outputs;
mod plugins;
mod python;
#[path = "../toolchain.rs"]
mod toolchain;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use davit_codegen::Target;
use tempfile::TempDir;

const TARGETS: [Target; 2] = [Target::HOST, toolchain::OTHER_TARGET];

/// A folder to work in, which starts with `hello.ir`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("hello.ir", include_str!("../../ir/codegen/hello.ir"));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn write_script(&self, name: &str, text: &str) {
        // A file that this process has open for writing could not be run: any thread may fork.
        self.write("script", &format!("#!/bin/sh\n{text}\n"));
        self.succeed(&format!("mv script draft && cp draft {name} && rm draft"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder, sorted and separated by spaces.
    fn listing(&self) -> String {
        self.succeed("ls -A").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn shell(&self, script: &str) -> Command {
        toolchain::shell("sh", script, self.0.path())
    }

    /// Returns standard output.
    #[track_caller]
    fn succeed(&self, script: &str) -> String {
        toolchain::succeed(&mut self.shell(script)).unwrap()
    }

    /// The script must exit with 1, say `reason`, and leave the folder's names as they were.
    #[track_caller]
    fn refuse(&self, script: &str, reason: &str) {
        let before = self.listing();
        let outcome = toolchain::run(&mut self.shell(script), b"").unwrap();
        let complaint = String::from_utf8_lossy(&outcome.stderr);
        assert!(complaint.contains(reason), "`{script}` said: {complaint}");
        assert_eq!(outcome.status.code(), Some(1), "`{script}` said: {complaint}");
        assert_eq!(self.listing(), before, "after `{script}`");
    }

    /// Runs `a.out`, and returns its standard output.
    #[track_caller]
    fn launch(&self, target: Target) -> String {
        toolchain::succeed(&mut toolchain::launcher(&self.path("a.out"), target)).unwrap()
    }
}

fn c_compiler(target: Target) -> String {
    if target == Target::HOST { "cc".to_owned() } else { format!("{target}-gcc") }
}
