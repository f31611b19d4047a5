//! What the command line means, once its flags have been checked against each other.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use davit_codegen::{Cpu, Target};
use davit_frontend::{Architecture, Frontend};
use davit_midend::passes::{self, Level};

use crate::command_line::Flags;
use crate::dependencies::{self, Rules};
use crate::languages;
use crate::runtime::Runtime;

#[derive(PartialEq, Eq)]
pub enum Action {
    PrintLibraries,
    BuildRuntime,
    Check,
    Listing,
    Object,
    Link,
    /// Holds the program's arguments.
    Run(Vec<OsString>),
}

/// Inputs keep their order, which matters to the linker.
pub enum Input {
    Source(Source),
    LinkerFile(PathBuf),
    LinkerFlag(OsString),
}

pub struct Source {
    pub path: PathBuf,
    pub language: &'static dyn Frontend,
}

impl Input {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Input::Source(Source { path, .. }) | Input::LinkerFile(path) => Some(path),
            Input::LinkerFlag(_) => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Warnings {
    Hidden,
    Shown,
    AreErrors,
}

pub struct Options {
    pub action: Action,
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    pub header: Option<PathBuf>,
    pub accuracy_report: Option<PathBuf>,
    pub rules: Option<Rules>,
    pub response_files: Vec<PathBuf>,
    pub warnings: Warnings,
    pub verbose: bool,
    pub frontend: davit_frontend::Options,
    pub passes: passes::Options,
    pub codegen: davit_codegen::Options,
    /// What goes before the inputs on the linker's command line.
    pub link_flags: Vec<OsString>,
}

impl Options {
    pub fn new(flags: Flags) -> Result<Self> {
        let (action, passes) = (action(&flags)?, pass_options(&flags)?);
        let optimise = passes.level != Level::O0;
        let target = flags.target.unwrap_or(Target::HOST);
        let is_run = matches!(action, Action::Run(_));
        ensure!(!is_run || target == Target::HOST, "this machine cannot run {target} programs");
        let cpu = Cpu::new(target, flags.march.as_deref().or(is_run.then_some("native")))?;
        let debug_folder = flags.debug_info.then(std::env::current_dir).transpose();
        let debug_folder = debug_folder.context("cannot find the current folder")?;
        let mut options = Options {
            inputs: inputs(&flags)?,
            link_flags: link_flags(&flags),
            rules: rules(&flags)?,
            output: flags.output.filter(|_| !flags.only_rules),
            response_files: flags.response_files,
            warnings: match (flags.no_warnings, flags.warnings_are_errors) {
                (true, _) => Warnings::Hidden,
                (false, true) => Warnings::AreErrors,
                (false, false) => Warnings::Shown,
            },
            verbose: flags.verbose,
            frontend: davit_frontend::Options {
                optimise,
                syntax_only: action == Action::Check && passes.dumps.is_empty() && !flags.remarks,
                dump_tree: flags.dump_tree,
                import_path: flags.import_path,
                switches: passes.switches.clone(),
                dumps: passes.dumps.clone(),
                remarks: flags.remarks,
                debug_info: flags.debug_info,
                architecture: match target {
                    Target::X86_64 => Architecture::X86_64,
                    Target::Aarch64 => Architecture::Aarch64,
                },
                has_fma: cpu.has_fma(),
                header: flags.header.as_deref().map(header_name).transpose()?,
                shared: flags.shared,
                node: flags.node,
                instances: flags.instances,
                external_state: flags.external_state,
                reports_accuracy: flags.accuracy_report.is_some(),
                double: flags.double,
                long_int: flags.long_int,
                constants: flags.constants,
            },
            header: flags.header,
            accuracy_report: flags.accuracy_report,
            codegen: davit_codegen::Options { cpu, optimise, debug_folder },
            action,
            passes,
        };
        options.frontend.syntax_only &= !options.frontend.studies_accuracy();
        options.check_inputs()?;
        options.check_nodes()?;
        Ok(options)
    }

    pub fn target(&self) -> Target {
        self.codegen.cpu.target()
    }

    pub fn runtime(&self) -> Runtime {
        Runtime { target: self.target(), has_unwind_tables: self.frontend.debug_info }
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(source) => Some(source),
            _ => None,
        })
    }

    /// The sources that `--header` could be for. One that may well export nothing comes last.
    pub fn declared(&self) -> impl Iterator<Item = &Source> {
        let all = || self.sources().filter(|source| source.language.has_header());
        let is_optional = all().all(|source| source.language.has_exports());
        all().filter(move |source| source.language.has_exports() == is_optional)
    }

    fn check_inputs(&self) -> Result<()> {
        let needs_files = !matches!(self.action, Action::PrintLibraries | Action::BuildRuntime);
        let has_files = self.inputs.iter().any(|input| input.path().is_some());
        ensure!(has_files || !needs_files, "no input files; `davit --help` shows the usage");
        let is_program = |it: &&Source| it.language.needs_runtime() && !it.language.has_exports();
        if let Some(source) = self.sources().find(is_program) {
            let language = source.language.name();
            ensure!(
                !self.frontend.shared,
                "`-shared` is not supported for {language}, which makes programs"
            );
        }
        if matches!(self.action, Action::Check | Action::Listing | Action::Object) {
            for input in &self.inputs {
                if let Input::LinkerFile(path) = input {
                    bail!("`{}` is for the linker, but nothing is being linked", path.display());
                }
            }
            let is_single = self.output.is_none() || self.sources().count() == 1;
            ensure!(is_single, "`-o` names one file, but each source makes its own");
        }
        Ok(())
    }

    fn check_nodes(&self) -> Result<()> {
        let libraries = self.sources().filter(|source| source.language.has_nodes()).count();
        let declared = self.declared().count();
        let (has_header, has_node) = (self.header.is_some(), self.frontend.node.is_some());
        ensure!(
            !has_header || declared == 1,
            "`--header` takes one Python, Lustre, Heptagon or Diderot file"
        );
        for (option, is_given) in
            [("--node", has_node), ("--instance", !self.frontend.instances.is_empty())]
        {
            ensure!(!is_given || libraries == 1, "`{option}` takes one Lustre or Heptagon file");
        }
        let files = self.inputs.iter().filter_map(Input::path).count();
        let is_program =
            matches!(self.action, Action::Link | Action::Run(_)) && !self.frontend.shared;
        ensure!(
            !is_program || !has_header || libraries > 0 || files > 1,
            "with `--header` there is no `main`: use `-c` for an object"
        );
        ensure!(
            !is_program || has_node || libraries < files,
            "nodes alone are not a program: use `--node NAME` for a simulator, or `-c` for an object"
        );
        Ok(())
    }
}

fn header_name(path: &Path) -> Result<String> {
    let name = path.file_name().and_then(OsStr::to_str).filter(|&name| name != "-");
    let name =
        name.with_context(|| format!("`{}` cannot be the name of a C header", path.display()));
    Ok(name?.to_owned())
}

/// As in GCC, the flag that stops earliest wins.
fn action(flags: &Flags) -> Result<Action> {
    let choices = [
        (flags.build_runtime, Action::BuildRuntime),
        (flags.print_libs, Action::PrintLibraries),
        (flags.syntax_only || flags.only_rules, Action::Check),
        (flags.listing, Action::Listing),
        (flags.compile_only, Action::Object),
    ];
    let chosen = choices.into_iter().find_map(|(given, action)| given.then_some(action));
    let Some(arguments) = &flags.run else { return Ok(chosen.unwrap_or(Action::Link)) };
    ensure!(
        chosen.is_none()
            && flags.output.is_none()
            && flags.header.is_none()
            && !flags.shared
            && !flags.also_rules,
        "`davit run` writes no files, so it takes no option that chooses an output"
    );
    Ok(Action::Run(arguments.clone()))
}

fn rules(flags: &Flags) -> Result<Option<Rules>> {
    let mut targets = flags.rule_targets.clone();
    for target in &flags.quoted_rule_targets {
        targets.push(OsString::from_vec(dependencies::escaped(target)?));
    }
    if !flags.also_rules && !flags.only_rules {
        let is_shaped = flags.rule_file.is_some() || flags.phony_rules || !targets.is_empty();
        ensure!(!is_shaped, "`-MF`, `-MP`, `-MQ` and `-MT` need `-MD` or `-M`");
        return Ok(None);
    }
    let printed = flags.only_rules.then(|| flags.output.clone().unwrap_or("-".into()));
    let file = flags.rule_file.clone().or(printed);
    Ok(Some(Rules { file, targets, has_phonies: flags.phony_rules }))
}

fn pass_options(flags: &Flags) -> Result<passes::Options> {
    let stages = languages::stages();
    let stage = |name: &str| stages.iter().find(|stage| stage.name == name);
    let mut switches = Vec::new();
    // Code is always position-independent.
    let is_switch = |flag: &&String| !["pic", "pie"].contains(&&*flag.to_ascii_lowercase());
    for flag in flags.switches.iter().filter(is_switch) {
        let (name, on) = flag.strip_prefix("no-").map_or((&**flag, true), |name| (name, false));
        match stage(name) {
            Some(stage) => ensure!(on || stage.optional, "the stage `{name}` must always run"),
            None => bail!("unknown option `-f{flag}`; `davit --help` lists the stages"),
        }
        switches.push((name.to_owned(), on));
    }
    let points = [passes::Options::INPUT, passes::Options::FINAL, passes::Options::ALL];
    for name in &flags.dumps {
        let is_known = points.contains(&name.as_str()) || stage(name).is_some();
        ensure!(is_known, "unknown stage in `-fdump-ir={name}`; `davit --help` lists the stages");
    }
    Ok(passes::Options {
        level: if flags.level.as_deref() == Some("0") { Level::O0 } else { Level::O2 },
        switches,
        dumps: flags.dumps.clone(),
        opt_info: flags.remarks,
        timing: flags.timing,
        debug_info: flags.debug_info,
    })
}

fn inputs(flags: &Flags) -> Result<Vec<Input>> {
    let mut overrides = Vec::new();
    for (place, name) in flags.places("languages").zip(&flags.languages) {
        overrides.push((place, (name != "none").then(|| languages::named(name)).transpose()?));
    }
    let mut inputs = Vec::new();
    for (place, path) in flags.places("files").zip(&flags.files) {
        let chosen = overrides.iter().rfind(|(at, _)| *at < place).and_then(|&(_, chosen)| chosen);
        let input = match chosen {
            None if is_for_linker(path) => Input::LinkerFile(path.clone()),
            None => Input::Source(Source { path: path.clone(), language: languages::of(path)? }),
            Some(language) => Input::Source(Source { path: path.clone(), language }),
        };
        inputs.push((place, input));
    }
    for (place, name) in flags.places("libraries").zip(&flags.libraries) {
        inputs.push((place, Input::LinkerFlag(joined("-l", name))));
    }
    for (place, rest) in flags.places("linker_options").zip(&flags.linker_options) {
        match rest.as_bytes() {
            [b'l', b',', ..] => inputs.push((place, Input::LinkerFlag(joined("-W", rest)))),
            // Every warning is on already.
            b"all" | b"extra" => {}
            _ => bail!("unknown option `-W{}`", rest.display()),
        }
    }
    // `davit run` has its file last, but libraries must follow what needs them.
    let is_run_source = |input: &Input| flags.run.is_some() && matches!(input, Input::Source(_));
    inputs.sort_by_key(|(place, input)| (!is_run_source(input), *place));
    Ok(inputs.into_iter().map(|(_, input)| input).collect())
}

/// Shared libraries may have version numbers after their suffix.
fn is_for_linker(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let unversioned = name.trim_end_matches(|last: char| last == '.' || last.is_ascii_digit());
    name.ends_with(".o") || name.ends_with(".a") || unversioned.ends_with(".so")
}

fn link_flags(flags: &Flags) -> Vec<OsString> {
    let switches = [
        (flags.shared, "-shared"),
        // Code reaches the library's own symbols directly, so nothing may override them.
        (flags.shared, "-Wl,-Bsymbolic"),
        (flags.static_link, "-static"),
        (flags.strip, "-s"),
    ];
    let switches = switches.into_iter().filter(|(given, _)| *given).map(|(_, flag)| flag.into());
    switches.chain(flags.library_path.iter().map(|folder| joined("-L", folder))).collect()
}

fn joined(option: &str, value: impl AsRef<OsStr>) -> OsString {
    [option.as_ref(), value.as_ref()].into_iter().collect()
}
