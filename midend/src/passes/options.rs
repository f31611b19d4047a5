//! Switching, dumping, timing and explaining stages, whether they are passes or a front end's own.

use std::fmt::Write;
use std::time::{Duration, Instant};

use crate::ir::Position;

/// A step of compilation that the command line can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    pub name: &'static str,
    pub summary: &'static str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Only the stages switched on by name.
    O0,
    #[default]
    O2,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub level: Level,
    /// Stages switched on or off by name. The last mention wins.
    pub switches: Vec<(String, bool)>,
    /// The stages whose results are shown. `INPUT`, `FINAL` and `ALL` may be among them.
    pub dumps: Vec<String>,
    /// Whether stages say what they did.
    pub opt_info: bool,
    pub timing: bool,
    /// Whether functions keep their origins, and bodies their inlined calls.
    pub debug_info: bool,
}

impl Options {
    /// Names the IR as it reaches the first pass.
    pub const INPUT: &str = "input";
    /// Names the IR as it leaves the last pass.
    pub const FINAL: &str = "final";
    /// Names every dump.
    pub const ALL: &str = "all";

    pub fn is_enabled(&self, stage: &str) -> bool {
        self.switch(stage).unwrap_or(self.level == Level::O2)
    }

    pub(super) fn switch(&self, stage: &str) -> Option<bool> {
        self.switches.iter().rfind(|(name, _)| name == stage).map(|&(_, enabled)| enabled)
    }

    pub fn is_dumped(&self, stage: &str) -> bool {
        self.dumps.iter().any(|name| name == stage || name == Self::ALL)
    }
}

/// Something that a stage did, or could not do.
#[derive(Clone, Debug)]
pub struct Remark {
    pub stage: &'static str,
    pub position: Position,
    pub message: String,
}

/// What the options asked to be told.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The dumps, each under a comment that names its stage.
    pub dumps: String,
    pub remarks: Vec<Remark>,
    /// Each stage's total, in the order of first appearance.
    pub timings: Vec<(&'static str, Duration)>,
}

impl Report {
    /// Runs and times `work`, unless the stage is switched off.
    pub fn run<T>(
        &mut self,
        options: &Options,
        stage: Stage,
        work: impl FnOnce(&mut Report) -> T,
    ) -> Option<T> {
        options.is_enabled(stage.name).then(|| self.time(options, stage.name, work))
    }

    /// Runs and times a step that cannot be switched off.
    pub fn time<T>(
        &mut self,
        options: &Options,
        stage: &'static str,
        work: impl FnOnce(&mut Report) -> T,
    ) -> T {
        let start = Instant::now();
        let result = work(self);
        self.add_time(options, stage, start.elapsed());
        result
    }

    pub fn dump(&mut self, options: &Options, stage: &str, text: impl FnOnce() -> String) {
        if options.is_dumped(stage) {
            let _ = writeln!(self.dumps, "; stage {stage}\n{}", text());
        }
    }

    pub fn remark(
        &mut self,
        options: &Options,
        stage: &'static str,
        position: Position,
        message: impl FnOnce() -> String,
    ) {
        if options.opt_info {
            self.remarks.push(Remark { stage, position, message: message() });
        }
    }

    pub fn append(&mut self, later: Report) {
        self.dumps += &later.dumps;
        self.remarks.extend(later.remarks);
        for (stage, time) in later.timings {
            self.accumulate(stage, time);
        }
    }

    pub(super) fn add_time(&mut self, options: &Options, stage: &'static str, time: Duration) {
        if options.timing {
            self.accumulate(stage, time);
        }
    }

    fn accumulate(&mut self, stage: &'static str, time: Duration) {
        match self.timings.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, total)) => *total += time,
            None => self.timings.push((stage, time)),
        }
    }
}
