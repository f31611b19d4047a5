//! A program as a command: its options, its help, and a run from start to end.
//!
//! The options are Teem's kind, a dash and a word followed by a fixed number of values, which
//! may themselves start with a dash. No option library reads those.

use std::ffi::OsStr;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Instant;

use davit_diderot_abi::{Input, StrandSet, traits};

use crate::console::Console;
use crate::layout::{self, items};
use crate::outputs::{self, Table};
use crate::staging::Staging;
use crate::team::{MAX_THREADS, Team};
use crate::world::World;
use crate::{Program, Result, inputs};

/// The short name, the long name, the value, and the meaning of each option that every program has.
const COMMON: [[&str; 4]; 7] = [
    ["l", "limit", "N", "stop after N super-steps; 0 means never"],
    ["s", "snapshot", "N", "also write the outputs at the start and every N steps"],
    ["n", "nworkers", "N", "use N threads; the default is one for each core"],
    ["print", "print", "FILE", "send what the program prints to FILE"],
    ["t", "timing", "", "print how many seconds the strands took"],
    ["v", "verbose", "", "report on the run"],
    ["h", "help", "", "show this help"],
];

#[derive(Default)]
struct Options<'a> {
    /// For each input, the words that give its value.
    inputs: Vec<Option<&'a [&'a OsStr]>>,
    outputs: Vec<PathBuf>,
    limit: u64,
    snapshot: u64,
    threads: usize,
    print: Option<&'a OsStr>,
    timing: bool,
    verbose: bool,
    help: bool,
}

/// Gives the exit status.
pub fn main(program: &'static Program, words: &[&OsStr]) -> i32 {
    let Some((name, words)) = words.split_first() else { return 1 };
    let outcome = parse(program, words).and_then(|options| match options.help {
        true => io::stdout().write_all(help(program, name).as_bytes()).map_err(|it| it.to_string()),
        false => run(program, &options),
    });
    outcome.inspect_err(|message| _ = writeln!(io::stderr(), "error: {message}")).is_err().into()
}

fn word_count(input: &Input) -> usize {
    if inputs::takes_file(input) { 1 } else { input.variable.format.components() }
}

/// After one dash an input's name wins, and after two a common option's does.
fn parse<'a>(program: &Program, mut words: &'a [&'a OsStr]) -> Result<Options<'a>> {
    let (inputs, outputs) = (items(&program.inputs), items(&program.outputs));
    let names = Vec::from_iter(outputs.iter().map(|output| layout::name(output)));
    let mut options = Options {
        inputs: vec![None; inputs.len()],
        outputs: names.iter().map(|name| format!("{name}.nrrd").into()).collect(),
        ..Options::default()
    };
    while let Some(word) = words.split_off_first().map(|word| word.to_string_lossy()) {
        let mut take = |count: usize| {
            let values = if count == 1 { "a value".to_owned() } else { format!("{count} values") };
            words.split_off(..count).ok_or_else(|| format!("`{word}` takes {values}"))
        };
        let number = |words: &[&OsStr]| {
            let number = words[0].to_str().and_then(|word| word.parse::<u64>().ok());
            number.ok_or_else(|| {
                format!("`{word}` takes a whole number, not `{}`", words[0].display())
            })
        };
        let name = word.strip_prefix("--").or(word.strip_prefix('-')).unwrap_or_default();
        let common =
            COMMON.iter().find(|option| option[..2].contains(&name)).map(|option| option[1]);
        let input = inputs.iter().position(|input| layout::name(&input.variable) == name);
        let is_common = word.starts_with("--") && (common == Some(name) || name == "output");
        let output = match name.split_once('-') {
            Some(("o" | "output", variable)) => names.iter().position(|name| name == variable),
            _ => (names.len() == 1 && ["o", "output"].contains(&name)).then_some(0),
        };
        match (input.filter(|_| !is_common), output, common) {
            (Some(input), ..) => options.inputs[input] = Some(take(word_count(&inputs[input]))?),
            (_, Some(output), _) => options.outputs[output] = take(1)?[0].into(),
            (.., Some("limit")) => options.limit = number(take(1)?)?,
            (.., Some("snapshot")) => options.snapshot = number(take(1)?)?,
            (.., Some("nworkers")) => options.threads = number(take(1)?)? as usize,
            (.., Some("print")) => options.print = Some(take(1)?[0]),
            (.., Some("timing")) => options.timing = true,
            (.., Some("verbose")) => options.verbose = true,
            (.., Some(_)) => return Ok(Options { help: true, ..options }),
            _ if name == "o" => {
                return Err(format!(
                    "there are several outputs: use `-o-{}`",
                    names.join("` or `-o-")
                ));
            }
            _ => return Err(format!("unknown option `{word}`; `--help` lists the options")),
        }
    }
    if options.threads > MAX_THREADS {
        return Err(format!("there can be at most {MAX_THREADS} threads"));
    }
    Ok(options)
}

fn help(program: &Program, name: &OsStr) -> String {
    let (inputs, outputs) = (items(&program.inputs), items(&program.outputs));
    let is_free = |name: &str| inputs.iter().all(|input| layout::name(&input.variable) != name);
    let mut rows = Vec::new();
    for input @ Input { variable, .. } in inputs {
        let default = layout::default(input)
            .map_or("required".to_owned(), |default| format!("default: {}", default.display()));
        let usage = format!("-{} <{}>", layout::name(variable), layout::type_name(variable));
        rows.push((usage, format!("{} ({default})", layout::help(input))));
    }
    for output in outputs {
        let name = layout::name(output);
        let usage =
            if outputs.len() == 1 && is_free("o") { "-o".into() } else { format!("-o-{name}") };
        rows.push((
            usage + " FILE",
            format!("write `{name}` to this NRRD or PNG file (default: {name}.nrrd)"),
        ));
    }
    for [short, long, value, meaning] in COMMON {
        let short =
            if is_free(short) && short != long { format!("-{short}, ") } else { String::new() };
        rows.push((format!("{short}--{long} {value}"), meaning.to_owned()));
    }
    let width = rows.iter().map(|(usage, _)| usage.chars().count()).max().unwrap_or(0);
    let mut help = format!("Usage: {} [OPTION]...\n\n", name.display());
    rows.iter()
        .for_each(|(usage, meaning)| _ = writeln!(help, "  {usage:width$}  {}", meaning.trim()));
    help
}

fn run(program: &'static Program, options: &Options) -> Result<()> {
    let printed: Box<dyn Write + Send> = match options.print.filter(|&path| path != "-") {
        Some(path) => Box::new(
            File::create(path).map_err(|it| format!("cannot write `{}`: {it}", path.display()))?,
        ),
        None => Box::new(io::stdout()),
    };
    // The process is about to end, so there is no need to free each strand.
    let world = Box::leak(Box::new(World::new(
        program,
        Console::new(printed, io::stderr().is_terminal()),
    )?));
    world.team = Team::new(options.threads);
    for (input, words) in items(&program.inputs).iter().zip(&options.inputs) {
        let set = words.map_or(Ok(()), |words| world.set_from_words(input, words));
        set.map_err(|fault| format!("`-{}`: {fault}", layout::name(&input.variable)))?;
    }
    world.complete_inputs(&Vec::from_iter(options.inputs.iter().map(Option::is_some)))?;
    let count = world.initialize()?;
    let grid_axes = if world.has(traits::GRID) { world.extents.len() } else { 0 };
    for (output, path) in items(&program.outputs).iter().zip(&options.outputs) {
        outputs::check(output, grid_axes, path)?;
    }
    if options.verbose {
        let (strands, threads) = (count + world.count(StrandSet::All), world.team.threads());
        eprintln!("running {strands} strands on up to {threads} threads");
    }

    let start = Instant::now();
    let table = run_strands(world, count, options);
    world.console.hide_progress();
    let (table, seconds, stable) =
        (table?, start.elapsed().as_secs_f64(), world.count(StrandSet::Stable));
    if options.verbose {
        eprintln!("done: {} steps in {seconds:.6} seconds; {stable} stable strands", world.steps);
    }
    if options.timing {
        _ = writeln!(io::stdout(), "usr={seconds:.6}");
    }
    if stable == 0 {
        return Err("no strand is stable at the end, so there is no output".to_owned());
    }
    write(program, &table, options.outputs.iter().cloned())
}

fn run_strands(world: &mut World, count: usize, options: &Options) -> Result<Table> {
    let limit =
        if options.limit == 0 { i64::MAX as u64 } else { options.limit.min(i64::MAX as u64) };
    if options.snapshot == 0 && world.can_stream() {
        return world.stream(count, limit);
    }
    world.create(count)?;
    while options.snapshot > 0 && world.count(StrandSet::All) > 0 {
        let tag = format!("{:04}", world.steps);
        let paths = options.outputs.iter().map(|path| outputs::tagged(path, &tag));
        write(world.program, &world.outputs(true), paths)?;
        if world.steps == limit || world.count(StrandSet::Active) == 0 {
            break;
        }
        world.run(limit.min(world.steps.saturating_add(options.snapshot)))?;
    }
    world.run(limit)?;
    Ok(world.outputs(false))
}

fn write(program: &Program, table: &Table, paths: impl Iterator<Item = PathBuf>) -> Result<()> {
    let mut staging = Staging::default();
    for (number, (output, path)) in items(&program.outputs).iter().zip(paths).enumerate() {
        table.write(number, &output.format, &path, &mut staging)?;
    }
    staging.finish()
}
