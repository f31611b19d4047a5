//! What a run shows: the program's prints, in the order of its strands whatever the number of
//! threads, and a progress bar.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::Result;

const BAR_WIDTH: usize = 30;
const QUIET_TIME: Duration = Duration::from_secs(1);
const REDRAW_TIME: Duration = Duration::from_millis(100);

pub struct Console(Mutex<State>);

struct State {
    output: Box<dyn Write + Send>,
    failure: Option<io::Error>,
    /// The job whose text comes next, and the text of later ones that have finished.
    turn: usize,
    waiting: BTreeMap<usize, (Vec<u8>, bool)>,
    /// When to draw the bar, if ever.
    next_drawing: Option<Instant>,
    is_drawn: bool,
    /// The bar would wipe out an unfinished line.
    is_within_line: bool,
}

impl Console {
    pub fn new(output: Box<dyn Write + Send>, shows_progress: bool) -> Console {
        Console(Mutex::new(State {
            output: Box::new(io::BufWriter::new(output)),
            failure: None,
            turn: 0,
            waiting: BTreeMap::new(),
            next_drawing: shows_progress.then(|| Instant::now() + QUIET_TIME),
            is_drawn: false,
            is_within_line: false,
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("a panic ends the program")
    }

    /// Takes the text of a job that is still running, if its turn has come.
    pub fn offer(&self, job: usize, text: &mut Vec<u8>) {
        let mut state = self.state();
        if state.turn == job {
            state.write(text);
            text.clear();
        }
    }

    /// Takes the rest of a job's text. Nothing is shown of the jobs after one that has failed.
    pub fn finish(&self, job: usize, text: Vec<u8>, has_failed: bool) {
        let state = &mut *self.state();
        state.waiting.insert(job, (text, has_failed));
        while let Some((text, has_failed)) = state.waiting.remove(&state.turn) {
            state.write(&text);
            state.turn = if has_failed { usize::MAX } else { state.turn + 1 };
        }
    }

    /// Ends a round of jobs, so that the next counts from 0 again.
    pub fn flush(&self) -> Result<()> {
        let mut state = self.state();
        state.turn = 0;
        state.waiting.clear();
        let outcome = state.failure.take().map_or_else(|| state.output.flush(), Err);
        outcome.map_err(|error| format!("cannot print: {error}"))
    }

    /// `describe` gives the fraction that is done, and a few words.
    pub fn progress(&self, describe: impl FnOnce() -> (f64, String)) {
        let mut state = self.state();
        if state.is_within_line || state.next_drawing.is_none_or(|time| Instant::now() < time) {
            return;
        }
        let (fraction, words) = describe();
        let bar = "#".repeat((fraction * BAR_WIDTH as f64) as usize);
        let line = format!("\r[{bar:BAR_WIDTH$}] {:3}% {words}\x1b[K", (fraction * 100.0) as u32);
        _ = state.output.flush();
        _ = io::stderr().write_all(line.as_bytes());
        (state.next_drawing, state.is_drawn) = (Some(Instant::now() + REDRAW_TIME), true);
    }

    pub fn hide_progress(&self) {
        self.state().erase();
    }
}

impl State {
    fn write(&mut self, text: &[u8]) {
        if let Some(&last) = text.last() {
            self.erase();
            self.is_within_line = last != b'\n';
            self.failure = self.failure.take().or(self.output.write_all(text).err());
        }
    }

    fn erase(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            _ = io::stderr().write_all(b"\r\x1b[K");
        }
    }
}
