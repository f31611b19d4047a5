//! Runs the commands of the README and of each page in `docs/`, as `docs/testing.md` describes.

#[path = "../../examples/plugin/main.rs"]
mod plugin_example;
#[expect(dead_code, reason = "the manual's commands start their own programs")]
mod toolchain;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Trial};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The folder is also the home, once the stand-ins have noted where Rust is.
const PRELUDE: &str =
    r#"set -o pipefail; exec 2>&1; . "$ROOT/tests/manual/stand-ins.sh"; HOME=$PWD"#;

enum Step {
    File {
        name: String,
        text: String,
    },
    /// What it prints, to either stream, is checked if the page shows that.
    Run {
        script: String,
        output: Option<String>,
    },
}

fn main() -> Result<ExitCode> {
    // Standing in for `cargo run --example plugin` keeps that current without a nested build.
    if env::var_os("DAVIT_BE_PLUGIN_EXAMPLE").is_some() {
        return Ok(plugin_example::main());
    }
    let mut pages = vec![Path::new(ROOT).join("README.md")];
    for entry in Path::new(ROOT).join("docs").read_dir()? {
        pages.extend(Some(entry?.path()).filter(|it| it.extension().is_some_and(|it| it == "md")));
    }
    let mut trials = Vec::new();
    for page in pages {
        let name = page.file_stem().unwrap_or_default().display().to_string();
        let steps = steps(&fs::read_to_string(&page)?).context(name.clone())?;
        if !steps.is_empty() {
            let test = format!("manual::{name}");
            let run = move || follow(&name, &steps).map_err(|error| format!("{error:#}").into());
            trials.push(Trial::test(test, run));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn steps(page: &str) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    let mut parts = page.split("```");
    while let Some(prose) = parts.next() {
        let spans = prose.split('`').skip(1).step_by(2).map(|span| span.replace('\n', " "));
        let commands = spans.filter(|span| is_whole_command(span));
        steps.extend(commands.map(|script| Step::Run { script, output: None }));

        let Some(block) = parts.next() else { break };
        let (kind, text) = block.split_once('\n').context("a block of code has no lines")?;
        let marker = prose.trim_end().lines().last().unwrap_or_default().trim();
        if let Some(name) =
            marker.strip_prefix("<!-- file: ").and_then(|it| it.strip_suffix(" -->"))
        {
            steps.push(Step::File { name: name.to_owned(), text: text.to_owned() });
        } else if ["sh", "bash", "shell"].contains(&kind) {
            steps.push(Step::Run { script: text.to_owned(), output: None });
        } else if kind == "console" {
            let (commands, output): (Vec<_>, Vec<_>) =
                text.split_inclusive('\n').partition(|line| line.starts_with("$ "));
            let script = commands.iter().map(|line| &line[2..]).collect();
            steps.push(Step::Run { script, output: Some(output.concat()) });
        }
    }
    Ok(steps)
}

/// Prose also names commands, as in `davit run`, and gives their forms, as in `davit -c FILE`.
fn is_whole_command(span: &str) -> bool {
    let is_placeholder =
        |word: &str| word.starts_with(|first: char| first == '[' || first.is_uppercase());
    let has_work = span.contains('.') || span.ends_with("--help");
    span.starts_with("davit ") && has_work && !span.split([' ', '=']).any(is_placeholder)
}

fn follow(page: &str, steps: &[Step]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let run = |script: &str| {
        // The shell would overlook a failure before `&&`.
        let script = script.replace(" && ", "\n");
        let script = format!("{PRELUDE}\n{script}");
        let mut shell = toolchain::shell("bash", &script, folder.path());
        shell.env("ROOT", ROOT).env("PLUGIN_EXAMPLE", env::current_exe()?);
        let outcome = toolchain::run(&mut shell, b"")?;
        let printed = String::from_utf8_lossy(&outcome.stdout).into_owned();
        ensure!(outcome.status.success(), "{}, after printing:\n{printed}", outcome.status);
        Ok(printed)
    };
    run(&format!(
        r#"cp -r "$ROOT/examples" .
           if [ -d "$ROOT/tests/manual/{page}" ]; then cp -r "$ROOT/tests/manual/{page}/." .; fi"#
    ))?;
    for step in steps {
        match step {
            Step::File { name, text } => fs::write(folder.path().join(name), text)?,
            Step::Run { script, output } => {
                if script.contains("--target") {
                    toolchain::provide_runtime(toolchain::OTHER_TARGET)?;
                }
                let printed = run(script).with_context(|| format!("running\n{script}\n"))?;
                let is_right = output.as_ref().is_none_or(|shown| matches(shown, &printed));
                ensure!(is_right, "the page shows other output for\n{script}\nIt is:\n{printed}");
            }
        }
    }
    Ok(())
}

/// In what a page shows, `...` stands for any text.
fn matches(shown: &str, printed: &str) -> bool {
    let Some((first, rest)) = shown.split_once("...") else { return shown == printed };
    let Some(printed) = printed.strip_prefix(first) else { return false };
    (0..=printed.len()).filter_map(|start| printed.get(start..)).any(|tail| matches(rest, tail))
}
