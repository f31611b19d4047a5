//! What davit says about its own options: the help, the man page and shell completions. All come
//! from the option parser, with GCC's one-dash spellings put back.

use std::fmt::Write;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use davit_codegen::Target;

use crate::command_line::{Flags, ONE_DASH, USAGE};
use crate::languages;

const ENVIRONMENT: [(&str, &str); 6] = [
    ("CC", "the C compiler that links"),
    ("NO_COLOR", "turns off colour in messages"),
    ("PATH", "where -x foo finds the plugin davit-foo"),
    ("PYTHONPATH", "more folders of Python modules"),
    ("VIRTUAL_ENV", "an environment whose packages Python programs may import"),
    ("XDG_CACHE_HOME", "where runtime libraries are kept, in place of ~/.cache"),
];

const STATUSES: [(&str, &str); 3] = [
    ("0", "success"),
    ("1", "an error in the program, the command line or the link"),
    ("4", "a fault in davit itself"),
];

/// Changes the prefix of each one-dash option in `text`. A name is known by its first word, since
/// roff escapes the dashes within it.
pub fn respell(text: &str, from: &str, to: &str) -> String {
    let words = ONE_DASH.iter().filter_map(|name| name.split('-').next());
    words.fold(text.to_owned(), |text, word| {
        text.replace(&format!("{from}{word}"), &format!("{to}{word}"))
    })
}

/// Completes the parser's own help.
pub fn help(options: &str) -> String {
    let mut text = respell(options, "--", " -") + "\nStages:\n";
    for stage in languages::stages() {
        let _ = writeln!(text, "  {:<20}{}", stage.name, stage.summary);
    }
    text
}

pub fn man_page() -> Result<String> {
    let (man, mut page) = (Man::new(Flags::command()).title("DAVIT"), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    let mut synopsis = Roff::new();
    synopsis.control("SH", ["SYNOPSIS"]);
    for form in USAGE.lines() {
        synopsis.text([roman(form.trim())]).control("br", []);
    }
    synopsis.to_writer(&mut page)?;
    man.render_options_section(&mut page)?;

    let stages = Vec::from_iter(languages::stages().iter().map(|it| (it.name, it.summary)));
    let mut lists = Roff::new();
    for (title, rows) in
        [("STAGES", &stages[..]), ("ENVIRONMENT", &ENVIRONMENT), ("EXIT STATUS", &STATUSES)]
    {
        lists.control("SH", [title]);
        for &(term, meaning) in rows {
            lists.control("TP", []).text([bold(term)]).text([roman(meaning)]);
        }
    }
    lists.to_writer(&mut page)?;
    Ok(respell(str::from_utf8(&page)?, r"\-\-", r"\-"))
}

pub fn completions(shell: Shell) -> Result<String> {
    // The parser leaves these open, to give its own messages.
    let choices =
        |values: Vec<String>| |arg: Arg| arg.value_parser(PossibleValuesParser::new(values));
    let names = languages::all().map(|language| language.name()).chain(["none"]);
    let stages = languages::stages().into_iter().map(|stage| stage.name);
    let switches = stages.clone().flat_map(|name| [name.to_owned(), format!("no-{name}")]);
    let mut command = Flags::command()
        .mut_arg("languages", choices(names.map(String::from).collect()))
        .mut_arg(
            "target",
            choices([Target::X86_64, Target::Aarch64].map(|it| it.to_string()).into()),
        )
        .mut_arg("switches", choices(switches.collect()))
        .mut_arg("dumps", choices(stages.map(String::from).collect()));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "davit", &mut script);
    let (from, to) = if shell == Shell::Fish { (" -l ", " -o ") } else { ("--", "-") };
    Ok(respell(&String::from_utf8(script)?, from, to))
}
