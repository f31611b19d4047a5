//! Writes a value change dump (IEEE 1364, section 18), with a unit of time for each instant.

use std::fmt::Write;
use std::path::Path;

use crate::Result;
use crate::console::Output;
use crate::model::{Column, Model, Type, Value};

pub struct Waveform<'a> {
    output: Output<'a>,
    signals: Vec<Signal<'a>>,
    end: u64,
}

struct Signal<'a> {
    column: &'a Column<'a>,
    code: String,
    last: Option<Value>,
}

impl<'a> Waveform<'a> {
    pub fn create(path: &'a Path, model: &'a Model) -> Result<Self> {
        let columns = model.inputs.iter().chain(&model.outputs).enumerate();
        let signals: Vec<_> = columns
            .map(|(index, column)| Signal { column, code: code(index), last: None })
            .collect();
        let mut text = format!("$timescale 1 ms $end\n$scope module {} $end\n", model.name);
        for Signal { column, code, .. } in &signals {
            let declaration = match column.ty {
                Type::Bool => "wire 1",
                Type::Int | Type::Enum(_) => "integer 32",
                Type::Float | Type::Double => "real 64",
            };
            // Viewers take an index for a bit of a vector.
            let name = column.name.replace('[', "(").replace(']', ")");
            let _ = writeln!(text, "$var {declaration} {code} {name} $end");
        }
        let output = Output::create(path)?;
        output.write(&(text + "$upscope $end\n$enddefinitions $end\n"))?;
        Ok(Waveform { output, signals, end: 0 })
    }

    pub fn record(&mut self, instant: u64, ports: &[u8]) -> Result<()> {
        let mut text = format!("#{}\n", instant - 1);
        for Signal { column, code, last } in &mut self.signals {
            let value = column.load(ports);
            if last.replace(value) == Some(value) {
                continue;
            }
            let _ = match (&column.ty, value) {
                (Type::Bool, Value::Absent) => writeln!(text, "x{code}"),
                (Type::Bool, Value::Bits(bits)) => writeln!(text, "{}{code}", u8::from(bits != 0)),
                (Type::Float | Type::Double, Value::Absent) => writeln!(text, "rNaN {code}"),
                (Type::Float | Type::Double, _) => {
                    text.push('r');
                    column.write(value, &mut text);
                    writeln!(text, " {code}")
                }
                (_, Value::Absent) => writeln!(text, "bx {code}"),
                (_, Value::Bits(bits)) => writeln!(text, "b{bits:b} {code}"),
            };
        }
        self.end = instant;
        self.output.write(&text)
    }

    /// Gives the last instant its width.
    pub fn finish(self) -> Result<()> {
        self.output.write(&format!("#{}\n", self.end))?;
        self.output.flush()
    }
}

/// A signal's short name. The format allows any printable characters, but `$` and `#` confuse readers.
fn code(index: usize) -> String {
    let digits = std::iter::successors(Some(index), |&rest| (rest >= 26).then_some(rest / 26));
    digits.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect()
}
