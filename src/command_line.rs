//! The syntax of the command line: GCC's spellings, `@FILE`, and where `davit run`'s options end.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;
use davit_codegen::Target;

use crate::help;

/// Long options that GCC spells with one dash. The parser is given them with two.
pub const ONE_DASH: [&str; 18] = [
    "shared",
    "static",
    "march",
    "M",
    "MM",
    "MD",
    "MMD",
    "MF",
    "MP",
    "MQ",
    "MT",
    "g0",
    "Werror",
    "fsyntax-only",
    "fdump-tree",
    "fdump-ir",
    "fopt-info",
    "ftime-report",
];

/// GCC's ways to ask for debug information, of which davit has one kind.
const SAME_AS_G: [&str; 7] = ["-g1", "-g2", "-g3", "-ggdb", "-ggdb3", "-gdwarf", "-gdwarf-4"];

pub const USAGE: &str = "davit [OPTIONS] FILE...\n       davit run [OPTIONS] FILE [ARGUMENT]...";

const MAX_RESPONSE_FILES: usize = 1000;

/// Compiles Python, Lustre, Heptagon and Diderot to small, fast native code.
#[derive(Debug, Parser)]
#[command(
    name = "davit",
    version,
    args_override_self = true,
    override_usage = USAGE
)]
pub struct Flags {
    /// Sources; .o, .a and .so files for the linker; or @FILE, which holds more arguments
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Write the output to FILE [default: a.out]
    #[arg(short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Compile to object files, and do not link
    #[arg(short)]
    pub compile_only: bool,
    /// Write a listing of the machine code, and do not link
    #[arg(short = 'S')]
    pub listing: bool,
    /// Report errors and warnings, and write nothing
    #[arg(long = "fsyntax-only")]
    pub syntax_only: bool,
    /// Take the files that follow as LANGUAGE; `none` goes back to their suffixes, and an unknown
    /// one runs the plugin davit-LANGUAGE
    #[arg(short = 'x', value_name = "LANGUAGE")]
    pub languages: Vec<String>,
    /// Look for imports in FOLDER too
    #[arg(short = 'I', value_name = "FOLDER")]
    pub import_path: Vec<PathBuf>,
    /// Show no warnings
    #[arg(short = 'w')]
    pub no_warnings: bool,
    /// Treat warnings as errors
    #[arg(long = "Werror")]
    pub warnings_are_errors: bool,
    /// Show the commands that are run
    #[arg(short)]
    pub verbose: bool,
    /// Also write the C header of Python's exports, dataflow nodes or a Diderot program to FILE
    #[arg(long, value_name = "FILE", conflicts_with = "node")]
    pub header: Option<PathBuf>,
    /// Print a script that completes davit's options in SHELL
    #[arg(long, value_name = "SHELL", exclusive = true)]
    print_completions: Option<Shell>,
    /// Print the man page
    #[arg(long, exclusive = true)]
    print_man_page: bool,

    /// Also write a make rule that lists the files read; -MMD is the same
    #[arg(long = "MD", alias = "MMD", help_heading = "Make rules")]
    pub also_rules: bool,
    /// Print the rule, and compile no further; -MM is the same
    #[arg(long = "M", alias = "MM", help_heading = "Make rules")]
    pub only_rules: bool,
    /// Write the rule to FILE
    #[arg(long = "MF", value_name = "FILE", help_heading = "Make rules")]
    pub rule_file: Option<PathBuf>,
    /// Make TARGET the rule's target, exactly as given
    #[arg(long = "MT", value_name = "TARGET", help_heading = "Make rules")]
    pub rule_targets: Vec<OsString>,
    /// Like -MT, but quote what is special to make
    #[arg(long = "MQ", value_name = "TARGET", help_heading = "Make rules")]
    pub quoted_rule_targets: Vec<PathBuf>,
    /// Add an empty rule for each imported file, so that it can be deleted
    #[arg(long = "MP", help_heading = "Make rules")]
    pub phony_rules: bool,

    /// Make a program that simulates the node NAME; its own --help says how
    #[arg(long, value_name = "NAME", help_heading = "Dataflow", conflicts_with = "shared")]
    pub node: Option<String>,
    /// Also export NODE with these sizes, or other static integers, as in dot=8
    #[arg(long = "instance", value_name = "NODE=N,...", help_heading = "Dataflow")]
    #[arg(value_parser = instance)]
    pub instances: Vec<(String, Vec<i32>)>,
    /// Keep this much for the state of each node that is written in C
    #[arg(long, value_name = "BYTES", default_value_t = 1024, help_heading = "Dataflow")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1 << 29))]
    pub external_state: u32,

    /// Make `real` 64 bits wide
    #[arg(long, help_heading = "Diderot")]
    pub double: bool,
    /// Make `int` 64 bits wide
    #[arg(long, help_heading = "Diderot")]
    pub long_int: bool,
    /// Give the `const` NAME this value
    #[arg(short = 'C', value_name = "NAME=VALUE", help_heading = "Diderot", value_parser = constant)]
    pub constants: Vec<(String, String)>,

    /// 0 compiles quickly; any other level optimises fully [default: 2]
    #[arg(short = 'O', value_name = "LEVEL", help_heading = "Code")]
    #[arg(value_parser = ["0", "1", "2", "3", "s"], hide_possible_values = true)]
    pub level: Option<String>,
    /// Describe source lines and functions to debuggers and profilers
    #[arg(short = 'g', help_heading = "Code")]
    pub debug_info: bool,
    #[arg(long = "g0", hide = true, overrides_with = "debug_info")]
    no_debug_info: bool,
    /// x86_64-linux-gnu or aarch64-linux-gnu [default: this machine]
    #[arg(long, value_name = "TRIPLE", help_heading = "Code")]
    pub target: Option<Target>,
    /// Use the instructions of CPU, or with `native` those of this machine
    #[arg(long, value_name = "CPU", help_heading = "Code")]
    pub march: Option<String>,
    /// Switch a stage on; -fno-STAGE switches it off
    #[arg(short = 'f', value_name = "STAGE", help_heading = "Code")]
    pub switches: Vec<String>,
    /// Print the symbol tree
    #[arg(long = "fdump-tree", help_heading = "Code")]
    pub dump_tree: bool,
    /// Print the IR after STAGE, or at `input`, `final` (the default) or `all`
    #[arg(long = "fdump-ir", value_name = "STAGE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = davit_midend::passes::Options::FINAL, help_heading = "Code")]
    pub dumps: Vec<String>,
    /// Say what the optimiser did
    #[arg(long = "fopt-info", help_heading = "Code")]
    pub remarks: bool,
    /// Bound the round-off of each output, and also write the bounds to FILE as JSON
    #[arg(long, value_name = "FILE", help_heading = "Code")]
    pub accuracy_report: Option<PathBuf>,
    /// Say how long each stage took
    #[arg(long = "ftime-report", help_heading = "Code")]
    pub timing: bool,

    /// Link a shared library
    #[arg(long, help_heading = "Linking", conflicts_with = "static_link")]
    pub shared: bool,
    /// Link the C library statically
    #[arg(long = "static", help_heading = "Linking")]
    pub static_link: bool,
    /// Leave the symbol table out
    #[arg(short, help_heading = "Linking")]
    pub strip: bool,
    /// Look for libraries in FOLDER too
    #[arg(short = 'L', value_name = "FOLDER", help_heading = "Linking")]
    pub library_path: Vec<PathBuf>,
    /// Link the library NAME
    #[arg(short = 'l', value_name = "NAME", help_heading = "Linking")]
    pub libraries: Vec<OsString>,
    /// Pass the comma-separated OPTIONS to the linker, as in -Wl,--as-needed
    #[arg(short = 'W', value_name = "l,OPTIONS", help_heading = "Linking")]
    pub linker_options: Vec<OsString>,
    /// Print what must follow davit's objects when you link them yourself
    #[arg(long, help_heading = "Linking", conflicts_with = "files")]
    pub print_libs: bool,
    /// Build the runtime for --target, and keep it for later links
    #[arg(long, help_heading = "Linking", conflicts_with = "files")]
    pub build_runtime: bool,

    // diderotc needs these for what davit always does.
    #[arg(long, alias = "snapshot", hide = true)]
    exec: bool,

    /// The program's arguments, under `davit run`.
    #[arg(skip)]
    pub run: Option<Vec<OsString>>,
    #[arg(skip)]
    pub response_files: Vec<PathBuf>,
    #[arg(skip)]
    matches: ArgMatches,
}

impl Flags {
    /// Where on the command line each value of a field stood.
    pub fn places(&self, field: &str) -> impl Iterator<Item = usize> {
        self.matches.indices_of(field).into_iter().flatten()
    }
}

fn instance(text: &str) -> Result<(String, Vec<i32>)> {
    let (node, values) = text.split_once('=').context("write NODE=N, as in dot=8")?;
    Ok((node.to_owned(), values.split(',').map(|it| it.trim().parse()).collect::<Result<_, _>>()?))
}

fn constant(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').context("write NAME=VALUE, as in -Csize=8")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub enum Request {
    /// The help, the version or the like.
    Text(String),
    Work(Box<Flags>),
}

pub fn parse(arguments: Vec<OsString>) -> Result<Request> {
    let mut rest = arguments.into_iter().peekable();
    let is_run = rest.next_if(|first| first == "run").is_some();
    let mut words = Words { words: vec!["davit".into()], response_files: Vec::new() };
    for argument in rest.by_ref() {
        words.push(argument)?;
        if is_run && words.parse().is_ok_and(|matches| matches.contains_id("files")) {
            break;
        }
    }
    let matches = match words.parse() {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => bail!(complaint(&error)),
        Err(text) if text.kind() == clap::error::ErrorKind::DisplayHelp => {
            return Ok(Request::Text(help::help(&text.to_string())));
        }
        Err(text) => return Ok(Request::Text(text.to_string())),
    };
    let (run, response_files) = (is_run.then(|| rest.collect()), words.response_files);
    let flags = Flags::from_arg_matches(&matches)?;
    Ok(match flags.print_completions {
        Some(shell) => Request::Text(help::completions(shell)?),
        None if flags.print_man_page => Request::Text(help::man_page()?),
        None => Request::Work(Box::new(Flags { run, response_files, matches, ..flags })),
    })
}

/// The arguments in the form that the parser takes.
struct Words {
    words: Vec<OsString>,
    response_files: Vec<PathBuf>,
}

impl Words {
    fn push(&mut self, word: OsString) -> Result<()> {
        let is_like_option = matches!(word.as_bytes(), [b'-' | b'@', ..]);
        if self.words.iter().any(|earlier| earlier == "--") {
            self.words.push(word);
            return Ok(());
        } else if let Some(option) =
            self.words.last_mut().filter(|it| is_like_option && wants_value(it))
        {
            option.extend([OsStr::new("="), &word]);
            return Ok(());
        } else if let Some(path) = word.as_bytes().strip_prefix(b"@") {
            return self.push_file(Path::new(OsStr::from_bytes(path)));
        }
        let text = word.to_string_lossy();
        let name = text.strip_prefix('-').and_then(|option| option.split('=').next());
        if name.is_some_and(|name| ONE_DASH.contains(&name)) {
            self.words.push([OsStr::new("-"), &word].into_iter().collect());
        } else if let [b'-', b'M', letter @ (b'F' | b'Q' | b'T'), value @ ..] = word.as_bytes() {
            let option = format!("--M{}", char::from(*letter));
            self.words.extend([option.into(), OsStr::from_bytes(value).into()]);
        } else if SAME_AS_G.contains(&&*text) {
            self.words.push("-g".into());
        } else if word.as_bytes().starts_with(b"--C") {
            self.words.push(OsStr::from_bytes(&word.as_bytes()[1..]).into());
        } else if word == "-O" {
            self.words.push("-O1".into());
        } else if name.is_some_and(is_cluster) {
            bail!("unknown option `{text}`; `davit --help` lists the options");
        } else {
            self.words.push(word);
        }
        Ok(())
    }

    fn push_file(&mut self, path: &Path) -> Result<()> {
        let name = path.display();
        ensure!(self.response_files.len() < MAX_RESPONSE_FILES, "`@{name}` includes itself");
        self.response_files.push(path.to_owned());
        let text = fs::read_to_string(path).with_context(|| format!("cannot read `{name}`"))?;
        let words = shlex::split(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
            .with_context(|| format!("a quotation in `{name}` is not closed"))?;
        words.into_iter().try_for_each(|word| self.push(word.into()))
    }

    fn parse(&self) -> Result<ArgMatches, clap::Error> {
        Flags::command().try_get_matches_from(&self.words)
    }
}

/// Whether the word after this one is its value, whatever that starts with.
fn wants_value(word: &OsStr) -> bool {
    let is_spelt = |option: &&clap::Arg| {
        let short = option.get_short().map(|letter| format!("-{letter}"));
        short
            .into_iter()
            .chain(option.get_long().map(|name| format!("--{name}")))
            .any(|it| *word == *it)
    };
    let wants =
        |option: &clap::Arg| option.get_action().takes_values() && !option.is_require_equals_set();
    word.as_bytes().starts_with(b"-")
        && Flags::command().get_arguments().find(is_spelt).is_some_and(wants)
}

/// The parser would read `-std=c99` as `-s -t -d`. GCC never joins options that way.
fn is_cluster(name: &str) -> bool {
    let mut letters = name.chars();
    let (first, has_more) = (letters.next(), letters.next().is_some());
    let takes_value =
        |option: &clap::Arg| option.get_short() == first && option.get_action().takes_values();
    has_more && first != Some('-') && !Flags::command().get_arguments().any(takes_value)
}

/// The parser's message, without the usage that follows it.
fn complaint(error: &clap::Error) -> String {
    let text = help::respell(&error.to_string(), "--", "-");
    let parts = text.trim_start_matches("error: ").split("\n\n");
    let is_message = |part: &&str| !part.starts_with("Usage") && !part.starts_with("For more");
    parts.take_while(is_message).collect::<Vec<_>>().join("\n")
}
