//! The simulator's command line.

use std::ffi::OsStr;
use std::path::PathBuf;

use lexopt::Arg::{Long, Short, Value};
use lexopt::{Parser, ValueExt};

use crate::model::{Column, Model};
use crate::{Result, console};

#[derive(Default)]
pub struct Options {
    /// None for standard input.
    pub trace: Option<PathBuf>,
    pub steps: Option<u64>,
    pub csv: bool,
    pub waveform: Option<PathBuf>,
}

impl Options {
    pub fn parse(arguments: &[&OsStr], model: &Model) -> Result<Self> {
        let parsed = Options::read(Parser::from_iter(arguments));
        let Some(options) =
            parsed.map_err(|error| format!("error: {error}; --help shows the usage"))?
        else {
            console::print(&help(model))?;
            console::flush()?;
            std::process::exit(0)
        };
        if options.csv && options.is_quiet() {
            return Err("error: `--csv` and `--vcd -` both write to standard output".to_owned());
        }
        Ok(options)
    }

    /// Gives nothing if help is asked for.
    fn read(mut parser: Parser) -> std::result::Result<Option<Self>, lexopt::Error> {
        let mut options = Options::default();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("steps") => options.steps = Some(parser.value()?.parse()?),
                Long("csv") => options.csv = true,
                Long("vcd") => options.waveform = Some(parser.value()?.into()),
                Long("help") | Short('h') => return Ok(None),
                Value(path) if options.trace.is_none() => {
                    options.trace = (path != "-").then(|| path.into())
                }
                _ => return Err(argument.unexpected()),
            }
        }
        Ok(Some(options))
    }

    /// Whether the waveform takes the place of the output trace.
    pub fn is_quiet(&self) -> bool {
        self.waveform.as_ref().is_some_and(|path| path.as_os_str() == "-")
    }
}

fn help(model: &Model) -> String {
    let list = |columns: &[Column]| -> String {
        columns
            .iter()
            .map(|column| format!("  {:<12} {}\n", column.name, column.expectation()))
            .collect()
    };
    format!(
        "Simulates the node `{}`, an instant for each line of a trace.

Usage: [OPTIONS] [TRACE]

TRACE, by default standard input, has the inputs in order, separated by spaces. It may instead be
CSV whose first row names the inputs. A port whose clock is false is written as a dot.

Options:
  --steps N    Stop after N instants. A node without inputs then reads no trace
  --csv        Write the outputs as CSV, under a row of their names
  --vcd FILE   Also write a waveform of the inputs and outputs; with -, write only that
  -h, --help   Print this help

Inputs:
{}
Outputs:
{}",
        model.name,
        list(&model.inputs),
        list(&model.outputs)
    )
}
