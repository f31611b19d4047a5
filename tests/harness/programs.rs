//! Runs every program under `tests/` through the `davit` command, and compares what happens with
//! the files beside it. `docs/testing.md` describes those files.

mod case;
mod toolchain;

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use davit_codegen::Target;
use libtest_mimic::{Arguments, Trial};
use similar::TextDiff;

use case::Case;

/// One way to compile and run a program. No way may change a result.
struct Way {
    name: &'static str,
    level: &'static str,
    target: Target,
    /// Whether it runs again, with a collection at every allocation.
    is_stressed: bool,
}

const WAYS: [Way; 3] = [
    Way { name: "O0", level: "-O0", target: Target::HOST, is_stressed: false },
    Way { name: "O2", level: "-O2", target: Target::HOST, is_stressed: true },
    Way {
        name: toolchain::OTHER_TARGET.architecture(),
        level: "-O2",
        target: toolchain::OTHER_TARGET,
        is_stressed: false,
    },
];

fn main() -> Result<()> {
    let cases: &[Case] = case::find_all()?.leak();
    let mut trials = Vec::new();
    for case in cases {
        let runs = case.expects("out");
        if runs {
            trials.extend(WAYS.iter().map(|way| trial(case, way.name, || check_run(case, way))));
        }
        if case.expects("snap") || !runs && !cases.iter().any(|other| other.imports(case)) {
            trials.push(trial(case, "snapshot", || check_snapshot(case)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn trial(case: &Case, way: &str, check: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    let name = format!("{}::{way}", case.name);
    Trial::test(name, || check().map_err(|error| format!("{error:#}").into()))
}

/// The compiler sees only the file's name, so no path of the checkout gets into a result.
fn compiler(case: &Case) -> Command {
    let mut command = toolchain::davit();
    command.current_dir(case.folder()).arg(case.file_name());
    command
}

fn check_run(case: &Case, way: &Way) -> Result<()> {
    if case.needs_runtime() {
        toolchain::provide_runtime(way.target)?;
    }
    let built = tempfile::tempdir()?;
    let program = built.path().join("program");
    let mut compiler = compiler(case);
    compiler.args([way.level, "-w", &format!("--target={}", way.target), "-o"]).arg(&program);
    compiler.args(case.setting("options")).args(case.is_dataflow().then_some("--node=top"));
    toolchain::succeed(&mut compiler)?;

    let launcher = || toolchain::launcher(&program, way.target);
    check_outcome(case, &mut launcher())?;
    if way.is_stressed && case.has_collector() {
        check_outcome(case, launcher().env("DAVIT_GC_STRESS", "1"))
            .context("with DAVIT_GC_STRESS=1")?;
    }
    Ok(())
}

fn check_outcome(case: &Case, command: &mut Command) -> Result<()> {
    let empty = tempfile::tempdir()?;
    command.args(case.setting("args")).current_dir(empty.path());
    let outcome = toolchain::run(command, &case.sibling("in"))?;
    let status = case.setting("status").first().map_or(Ok(0), |status| status.parse())?;
    let mut faults = difference("standard output", &case.sibling("out"), &outcome.stdout);
    faults += &difference("standard error", &case.sibling("err"), &outcome.stderr);
    if outcome.status.code() != Some(status) {
        faults += &format!("expected exit status {status}, got {}\n", outcome.status);
    }
    ensure!(faults.is_empty(), faults);
    Ok(())
}

fn check_snapshot(case: &Case) -> Result<()> {
    let mut compiler = compiler(case);
    compiler.args(["-c", "-o", "/dev/null"]).args(case.setting("flags"));
    let outcome = toolchain::run(&mut compiler, b"")?;
    let mut printed = [outcome.stdout, outcome.stderr].concat();
    match outcome.status.code() {
        Some(0) => {}
        Some(1) => printed.extend(b"[exit status 1]\n"),
        _ => anyhow::bail!("davit crashed:\n{}", String::from_utf8_lossy(&printed)),
    }
    if env::var_os("DAVIT_UPDATE").is_some() {
        return Ok(fs::write(case.path.with_extension("snap"), printed)?);
    }
    ensure!(case.expects("snap"), "there is no .out or .snap file, and no test imports this one");
    let faults = difference("what davit prints", &case.sibling("snap"), &printed);
    ensure!(faults.is_empty(), "{faults}DAVIT_UPDATE=1 accepts the change");
    Ok(())
}

/// Empty if the two are the same.
fn difference(what: &str, expected: &[u8], actual: &[u8]) -> String {
    const MAX_LINES: usize = 40;
    if expected == actual {
        return String::new();
    }
    let [expected, actual] = [expected, actual].map(String::from_utf8_lossy);
    let diff = TextDiff::from_lines(&*expected, &*actual);
    let diff = diff.unified_diff().context_radius(2).to_string();
    let shown: String = diff.split_inclusive('\n').take(MAX_LINES).collect();
    format!("{what} differs (- expected, + actual):\n{shown}")
}
