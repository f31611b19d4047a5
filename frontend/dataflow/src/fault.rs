//! How the stages of the front end fail, and the limits at which they do.

use davit_frontend::{Diagnostic, Severity, Span};

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

pub fn fail<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message).into())
}

/// "1 input", or "2 inputs".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The one of `candidates` that `name` is most likely a slip for.
pub fn suggest<'a>(
    error: Diagnostic,
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Box<Diagnostic> {
    let lower = name.to_lowercase();
    let near = candidates.filter(|other| other.len().abs_diff(name.len()) <= 2 && name.len() < 100);
    let best = near.map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other)).min();
    Box::new(match best {
        Some((edits, other)) if edits <= name.len() / 3 => {
            error.help(format!("did you mean `{other}`?"))
        }
        _ => error,
    })
}

pub mod limit {
    pub const EXPRESSION_DEPTH: usize = 10_000;
    pub const BLOCK_DEPTH: usize = 200;
    /// Of types and constants that are defined by later ones.
    pub const DEFINITION_DEPTH: usize = 200;
    pub const TYPE_DEPTH: u32 = 64;
    pub const CLOCK_DEPTH: usize = 1000;
    /// In one value.
    pub const SCALARS: u64 = 1 << 24;
    /// Of nodes with static parameters.
    pub const INSTANCES: usize = 100_000;
    /// Of `fbyn`.
    pub const DELAY: i32 = 1_000_000;
    /// Of errors, and of warnings.
    pub const REPORTS: usize = 20;
    /// Enough stack for an expression of that depth in a debug build.
    pub const EXPRESSION_STACK_BYTES: usize = 128 << 20;
}

/// The first few errors and warnings. Instances of one node share their mistakes, so each place
/// is reported once.
#[derive(Default)]
pub struct Reports {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// Counts those that were not kept, too.
    pub failures: usize,
    has_more_warnings: bool,
}

impl Reports {
    pub fn add(&mut self, report: Diagnostic) {
        let is_error = report.severity == Severity::Error;
        self.failures += usize::from(is_error);
        let list = if is_error { &mut self.errors } else { &mut self.warnings };
        if list.iter().any(|earlier| earlier.span == report.span) {
            return;
        }
        if list.len() < limit::REPORTS {
            list.push(report);
        } else {
            self.has_more_warnings |= !is_error;
        }
    }

    /// Whether there is no room for another error.
    pub fn is_full(&self) -> bool {
        self.errors.len() == limit::REPORTS
    }

    /// In the order of the source.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        let has_more = self.is_full() || self.has_more_warnings;
        let mut all = [self.errors, self.warnings].concat();
        all.sort_by_key(|report| report.span);
        if let Some(last) = all.pop_if(|_| has_more) {
            all.push(last.note(format!("only {} of a kind are shown", limit::REPORTS)));
        }
        all
    }
}
