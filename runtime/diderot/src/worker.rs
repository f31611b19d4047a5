//! What compiled code on one thread prints, creates, and reports as its failure.

use std::{mem, ptr};

use davit_diderot_abi::{Entry, traits};

use crate::console::Console;
use crate::layout::{self, Strand};
use crate::neighbours::{Neighbours, Radii};
use crate::sequences::Buffer;
use crate::system::CText;
use crate::world::World;
use crate::{Program, Result};

/// A long job's text is passed on in pieces of about this size.
const PRINT_BYTES: usize = 1 << 14;

/// How many strands take turns.
pub const COMPANY: usize = 16;

pub struct Worker {
    pub program: &'static Program,
    pub globals: *mut u8,
    pub console: *const Console,
    /// Set while a global block runs, when nothing else does.
    pub world: *mut World,
    /// Set while strands run, if they make queries.
    pub neighbours: Option<*const dyn Neighbours>,
    pub radii: Radii,
    /// The number of the present job, and what it has printed.
    pub job: usize,
    pub text: Vec<u8>,
    pub failure: Option<String>,
    pub births: Vec<Strand>,
    /// The sequences that the present method may still be using.
    pub buffers: Vec<Buffer>,
    /// Lists of strands that compiled code may be reading, and after them some spare ones.
    pub lists: Vec<Vec<Strand>>,
    lists_in_use: usize,
    /// The strand that asked for those lists.
    asker: *const u8,
    /// Each set of strands that a global block has asked for.
    pub sets: [Option<Vec<Strand>>; 3],
}

impl Worker {
    /// The worker must not outlive the globals or the console.
    pub fn new(program: &'static Program, globals: *mut u8, console: &Console) -> Worker {
        Worker {
            program,
            globals,
            console,
            world: ptr::null_mut(),
            neighbours: None,
            radii: Radii::default(),
            job: 0,
            text: Vec::new(),
            failure: None,
            births: Vec::new(),
            buffers: Vec::new(),
            lists: Vec::new(),
            lists_in_use: 0,
            asker: ptr::null(),
            sets: Default::default(),
        }
    }

    pub fn call(&mut self, entry: Entry<Worker>, strands: &[Strand], argument: u64) -> Result<u64> {
        let outcome = layout::enter(entry, self, strands, argument);
        u64::try_from(outcome).map_err(|_| self.failure.take().unwrap_or_default())
    }

    /// Takes strands through at most `limit` steps. Of independent ones, gives the most that any took.
    pub fn advance(&mut self, strands: &[Strand], limit: u64) -> Result<u64> {
        if self.program.traits & traits::TAKES_TURNS == 0 {
            return self.call(self.program.advance, strands, limit);
        }
        let (mut active, mut most) = (Vec::new(), 0);
        for company in strands.chunks(COMPANY) {
            company.clone_into(&mut active);
            let mut steps = 0;
            while steps < limit && !active.is_empty() {
                self.call(self.program.advance, &active, 1)?;
                active.retain(|strand| strand.is_active());
                steps += 1;
            }
            most = most.max(steps);
        }
        Ok(most)
    }

    /// Notes a failure at a place in the source.
    pub fn fail(&mut self, place: CText, message: &str) {
        self.failure = Some(format!("{}: {message}", place.text()));
    }

    pub fn print(&mut self, console: &Console, append: impl FnOnce(&mut Vec<u8>)) {
        let pieces = self.text.len() / PRINT_BYTES;
        append(&mut self.text);
        if self.text.len() / PRINT_BYTES > pieces {
            console.offer(self.job, &mut self.text);
        }
    }

    /// A list for the answer to a query, which lasts until another strand asks.
    pub fn list_for(&mut self, asker: *const u8) -> &mut Vec<Strand> {
        if mem::replace(&mut self.asker, asker) != asker {
            self.lists_in_use = 0;
        }
        if self.lists_in_use == self.lists.len() {
            self.lists.push(Vec::new());
        }
        self.lists_in_use += 1;
        &mut self.lists[self.lists_in_use - 1]
    }
}
