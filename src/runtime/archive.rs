//! Builds the runtime's static libraries with cargo. Both davit and its build script use this.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The features of `davit-runtime`, each of which makes a library. A language's has its name.
pub const PARTS: [&str; 3] = ["diderot", "python", "simulator"];

/// Every Rust static library defines these, and a program may link several, ours or the user's.
const SHARED_WITH_OTHER_RUST: [&str; 3] =
    ["rust_eh_personality", "*EMPTY_PANIC*", "*ARGV_INIT_ARRAY*"];

/// Frame pointers let profilers walk the runtime's frames, and add little to a program's size.
const RUSTC_FLAGS: [&str; 2] = ["-Cforce-unwind-tables=yes", "-Cforce-frame-pointers=yes"];

/// Every Python program links most of its runtime, and is to stay under a megabyte. These save
/// 20 KB, and cost no measurable time.
const COMPACT_CODE: [&str; 2] =
    ["-Cllvm-args=-unroll-runtime=false", "-Cllvm-args=-inline-threshold=125"];

pub const UNWIND_TABLES: &str = ".eh_frame";
/// Nothing in the runtime unwinds, and under this name the linker drops the tables as unused. It
/// is as long as the real name, so that a link with `-g` can put that back in place.
pub const SPARE_UNWIND_TABLES: &str = ".eh_spare";

pub struct Build<'a> {
    /// The path and text of each file in the runtime's workspace.
    pub sources: &'a [(&'a str, &'a str)],
    pub profile: &'a str,
    pub triple: &'a str,
    pub cargo: &'a str,
    pub objcopy: &'a str,
}

impl Build<'_> {
    /// Returns the bytes of each part. What is left in `folder` makes the next build quicker.
    pub fn run(&self, folder: &Path) -> Result<Vec<Vec<u8>>> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create `{}`", folder.display()))?;
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        self.unpack(folder)?;
        PARTS.iter().map(|part| self.library(part, folder)).collect()
    }

    fn library(&self, part: &str, folder: &Path) -> Result<Vec<u8>> {
        let target = folder.join("target");
        let mut cargo = Command::new(self.cargo);
        // Neither the flags nor the lints of a surrounding cargo are meant for the runtime.
        cargo.env("CARGO_ENCODED_RUSTFLAGS", RUSTC_FLAGS.join("\x1f"));
        cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
        // A nested cargo waits for ever on a folder that the outer one has locked.
        cargo.env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
        cargo.args(["rustc", "--package=davit-runtime", "--crate-type=staticlib"]);
        cargo.args(["--features", part, "--profile", self.profile, "--target", self.triple]);
        cargo.arg("--manifest-path").arg(folder.join("Cargo.toml"));
        if (part, self.profile) == ("python", "runtime") {
            cargo.arg("--").args(COMPACT_CODE);
        }
        run(&mut cargo)?;

        // Debug data and bitcode are most of the library, and would slow every link.
        let built = target.join(self.triple).join(self.profile).join("libdavit_runtime.a");
        let trimmed = folder.join("trimmed.a");
        let mut objcopy = Command::new(self.objcopy);
        objcopy.args(["--strip-debug", "--remove-section=.llvm[bc][cm]*", "--wildcard"]);
        objcopy.arg(format!("--rename-section={UNWIND_TABLES}={SPARE_UNWIND_TABLES}"));
        objcopy.args(SHARED_WITH_OTHER_RUST.map(|name| format!("--weaken-symbol={name}")));
        if self.profile == "runtime" {
            // Nothing reaches it in this profile: see `failure.rs` in the library.
            objcopy.arg("--remove-relocations=.text.*DisplayBacktrace*");
        }
        run(objcopy.arg("--enable-deterministic-archives").arg(built).arg(&trimmed))?;
        Ok(fs::read(trimmed)?)
    }

    /// Cargo goes by modification times, so a file that has not changed is left alone.
    fn unpack(&self, folder: &Path) -> Result<()> {
        let paths: Vec<_> = self.sources.iter().map(|(path, _)| *path).collect();
        let earlier = fs::read_to_string(folder.join("unpacked")).unwrap_or_default();
        fs::write(folder.join("unpacked"), paths.join("\n"))?;
        for stale in earlier.lines().filter(|path| !paths.contains(path)) {
            fs::remove_file(folder.join(stale))?;
        }
        for (path, text) in self.sources {
            let path = folder.join(path);
            if fs::read_to_string(&path).ok().as_deref() != Some(text) {
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                fs::write(path, text)?;
            }
        }
        Ok(())
    }
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run `{program}`"))?;
    ensure!(status.success(), "`{program}` failed");
    Ok(())
}
