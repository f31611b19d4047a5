//! Runs davit and the programs that it makes.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use davit_codegen::Target;
use wait_timeout::ChildExt;

pub const OTHER_TARGET: Target = match Target::HOST {
    Target::X86_64 => Target::Aarch64,
    Target::Aarch64 => Target::X86_64,
};

/// Long enough that only a program that will never end reaches it.
const PATIENCE: Duration = Duration::from_secs(180);

pub fn davit() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_davit"));
    isolate(&mut command);
    command
}

/// A shell in `folder` that stops at a failure, and where `davit` is the command under test.
#[allow(dead_code, reason = "the programs' tests need no shell")]
pub fn shell(program: &str, script: &str, folder: &Path) -> Command {
    let binaries = Path::new(env!("CARGO_BIN_EXE_davit")).with_file_name("");
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap_or_default());
    let mut shell = Command::new(program);
    shell.args(["-ec", script]).current_dir(folder).env("PATH", path).env("LC_ALL", "C");
    isolate(&mut shell);
    shell
}

/// Cuts a command off from the user's cache and settings.
pub fn isolate(command: &mut Command) {
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.env_remove("CC").env_remove("PYTHONPATH").env_remove("VIRTUAL_ENV");
}

/// Builds the other target's runtime when it is first needed. Where rustup has no library for that
/// target, `scripts/install-tools` provides a second Rust.
pub fn provide_runtime(target: Target) -> Result<()> {
    static BUILT: LazyLock<Result<()>> = LazyLock::new(|| {
        let mut command = davit();
        let rustc = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools/rust/bin/rustc");
        if rustc.is_file() {
            command.env("RUSTC", rustc);
        }
        let built =
            command.args(["--build-runtime", &format!("--target={OTHER_TARGET}")]).output()?;
        ensure!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        Ok(())
    });
    if target == Target::HOST {
        return Ok(());
    }
    BUILT.as_ref().copied().map_err(|error| anyhow!("{error:#}"))
}

/// The command that starts `program`, under emulation if it needs that.
pub fn launcher(program: &Path, target: Target) -> Command {
    if target == Target::HOST {
        return Command::new(program);
    }
    let mut command = Command::new(format!("qemu-{}", target.architecture()));
    command.args(["-L", &format!("/usr/{target}")]).arg(program);
    command
}

/// The streams are files, so a program never blocks on one.
pub fn run(command: &mut Command, input: &[u8]) -> Result<Output> {
    let (mut stdin, stdout, stderr) =
        (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
    let Some(status) = child.wait_timeout(PATIENCE)? else {
        child.kill()?;
        child.wait()?;
        bail!("{command:?} did not end");
    };
    let contents = |mut file: std::fs::File| {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes).map(|_| bytes)
    };
    Ok(Output { status, stdout: contents(stdout)?, stderr: contents(stderr)? })
}

/// Runs a command that must succeed, and returns its standard output.
pub fn succeed(command: &mut Command) -> Result<String> {
    let outcome = run(command, b"")?;
    let complaint = String::from_utf8_lossy(&outcome.stderr);
    ensure!(outcome.status.success(), "{command:?} gave {}:\n{complaint}", outcome.status);
    Ok(String::from_utf8(outcome.stdout)?)
}
