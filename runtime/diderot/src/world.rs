//! One run of a program: its globals, its strands, and the super-steps that they take.

use std::ffi::CString;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{mem, ptr};

use davit_diderot_abi::{Entry, Status, StrandSet, traits};

use crate::console::Console;
use crate::images::Images;
use crate::layout::{Globals, Shared, Strand};
use crate::neighbours::{self, Neighbours, Radii};
use crate::outputs::{Piece, Table};
use crate::team::Team;
use crate::worker::{COMPANY, Worker};
use crate::{Program, Result};

/// Programs count strands in an `int`.
const MAX_STRANDS: usize = i32::MAX as usize;
/// Work that took less than this is not worth waking a thread for.
const BRIEF: Duration = Duration::from_micros(60);
/// Fewer strands than this stay in the cache in any order.
const MANY: usize = 2048;

pub struct World {
    pub program: &'static Program,
    pub globals: Globals,
    pub console: Console,
    pub team: Team,
    pub images: Images,
    /// The values of string inputs.
    pub strings: Vec<CString>,
    /// Of the creation clause's iterators, slowest first. Empty if the program makes its strands.
    pub extents: Vec<usize>,
    pub steps: u64,
    /// The states of the strands that were created or regrouped together. Each that is born later
    /// has its own allocation.
    block: Vec<u128>,
    /// In order of birth, until they are regrouped. The dead stay until they are in the way.
    all: Vec<Strand>,
    active: Vec<Strand>,
    stable: usize,
    /// How many at the end of `active` have not run yet.
    fresh: usize,
    births: u64,
    neighbours: Option<Box<dyn Neighbours>>,
    last_round: Duration,
}

/// What became of one job's strands.
struct Round {
    /// They have been moved to the front of the job.
    still_active: usize,
    stable: usize,
    steps: u64,
    births: Vec<Strand>,
    radii: Radii,
}

impl Shared<'_> {
    fn worker(&self) -> Worker {
        let mut worker = Worker::new(self.0.program, self.0.globals.address(), &self.0.console);
        worker.neighbours = self.0.neighbours.as_deref().map(ptr::from_ref);
        worker
    }

    fn progress(&self, describe: impl FnOnce() -> (f64, String)) {
        self.0.console.progress(describe);
    }
}

impl World {
    /// The inputs have their default values, but for those that are files.
    pub fn new(program: &'static Program, console: Console) -> Result<World> {
        let mut world = World {
            program,
            globals: Globals::new(program),
            console,
            team: Team::new(0),
            images: Images::default(),
            strings: Vec::new(),
            extents: Vec::new(),
            steps: 0,
            block: Vec::new(),
            all: Vec::new(),
            active: Vec::new(),
            stable: 0,
            fresh: 0,
            births: 0,
            neighbours: neighbours::for_program(program),
            last_round: Duration::MAX,
        };
        world.run_global(program.defaults)?;
        Ok(world)
    }

    pub fn has(&self, traits: u64) -> bool {
        self.program.traits & traits != 0
    }

    /// How many strands run together.
    fn company(&self) -> usize {
        if self.has(traits::TAKES_TURNS) { COMPANY } else { 1 }
    }

    /// Who takes turns with whom must not depend on the number of threads.
    fn job_size(&self, strands: usize) -> usize {
        self.team.job_size(strands).next_multiple_of(self.company())
    }

    pub fn count(&self, set: StrandSet) -> usize {
        match set {
            StrandSet::All => self.active.len() + self.stable,
            StrandSet::Active => self.active.len(),
            StrandSet::Stable => self.stable,
        }
    }

    /// Sets up the globals from the inputs, and gives the size of the creation clause.
    pub fn initialize(&mut self) -> Result<usize> {
        self.run_global(self.program.initialize)?;
        self.images.drop_files();
        let start = usize::from(!self.extents.is_empty());
        let count = self.extents.iter().fold(start, |count, &extent| count.saturating_mul(extent));
        match count {
            0..=MAX_STRANDS => Ok(count),
            _ => Err(format!("the creation clause calls for more than {MAX_STRANDS} strands")),
        }
    }

    pub fn create(&mut self, count: usize) -> Result<()> {
        let strands = Strand::in_block(self.program, &mut self.block, count);
        let (size, shared) = (self.job_size(count), Shared(self));
        let create = |worker: &mut Worker, (job, strands)| {
            worker.call(worker.program.create, strands, (job * size) as u64)
        };
        self.team.run(
            &self.console,
            strands.chunks(size).enumerate(),
            || shared.worker(),
            create,
        )?;
        self.welcome(strands);
        self.run_global(self.program.start)
    }

    /// Whether [`World::stream`] gives what [`World::create`] and [`World::run`] would.
    pub fn can_stream(&self) -> bool {
        self.has(traits::INDEPENDENT) && !self.has(traits::PRINTS_AT_CREATION)
    }

    /// Creates, runs and drops a few strands at a time, and keeps only their outputs.
    pub fn stream(&mut self, count: usize, limit: u64) -> Result<Table> {
        let (size, shared, done) = (self.job_size(count), Shared(self), AtomicUsize::new(0));
        let (is_grid, company) = (self.has(traits::GRID), self.company());
        let run = |worker: &mut Worker, first: usize| {
            let (program, mut states) = (worker.program, Vec::new());
            let strands = Strand::in_block(program, &mut states, size.min(count - first));
            if let Err(failure) = worker.call(program.create, &strands, first as u64) {
                // Had the job been smaller, the strands before the one that failed would have run.
                for (strands, first) in strands.chunks(company).zip((first..).step_by(company)) {
                    worker.call(program.create, strands, first as u64)?;
                    worker.advance(strands, limit)?;
                }
                return Err(failure);
            }
            let steps = worker.advance(&strands, limit)?;
            let is_stable = |strand: &&Strand| strand.status() == Status::Stable;
            let shown = strands.iter().filter(|strand| is_grid || is_stable(strand));
            let (piece, stable) =
                (Piece::new(program, shown), strands.iter().filter(is_stable).count());
            strands.iter().for_each(|strand| strand.discard(program));
            let done = done.fetch_add(strands.len(), Relaxed) + strands.len();
            shared.progress(|| (done as f64 / count as f64, format!("{done} of {count} strands")));
            Ok((piece, stable, steps))
        };
        let jobs =
            self.team.run(&self.console, (0..count).step_by(size), || shared.worker(), run)?;
        self.stable = jobs.iter().map(|job| job.1).sum();
        self.steps = jobs.iter().map(|job| job.2).max().unwrap_or(0);
        Ok(self.table(jobs.into_iter().map(|job| job.0).collect()))
    }

    /// Takes steps until no strand is active, or `until` have been taken in all.
    pub fn run(&mut self, until: u64) -> Result<()> {
        while !self.active.is_empty() && self.steps < until {
            if self.has(traits::INDEPENDENT) {
                self.steps += self.advance(0, until - self.steps)?.0;
                continue;
            }
            self.step()?;
            let (active, all) = (self.active.len(), self.count(StrandSet::All).max(1));
            self.console.progress(|| {
                let done = (self.steps as f64 / until as f64).max(1.0 - active as f64 / all as f64);
                (done, format!("step {}, {active} of {all} strands active", self.steps))
            });
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        if let Some(mut neighbours) = self.neighbours.take() {
            let is_worth_regrouping =
                self.all.len() >= MANY && !self.has(traits::PRINTS_IN_METHODS);
            self.living();
            if neighbours.rebuild(&self.all, &self.team) && is_worth_regrouping {
                self.regroup(neighbours.order());
                neighbours.rebuild(&self.all, &self.team);
            }
            self.neighbours = Some(neighbours);
        }
        let mut births = Vec::new();
        let fresh = mem::take(&mut self.fresh);
        if self.has(traits::HAS_START_METHOD) && fresh > 0 {
            births = self.advance(self.active.len() - fresh, 0)?.1;
        }
        births.append(&mut self.advance(0, 1)?.1);
        self.welcome(births);
        if self.all.len() > 2 * self.count(StrandSet::All) {
            self.living();
        }
        self.steps += 1;
        self.run_global(self.program.update)
    }

    /// Moves the states of all strands into one block in a new order, which they then run in. With
    /// near ones together, a strand finds in the cache what the one before it has read.
    fn regroup(&mut self, order: Vec<Strand>) {
        let mut states = Vec::new();
        self.all = Strand::in_block(self.program, &mut states, order.len());
        for (old, new) in order.into_iter().zip(&self.all) {
            new.copy_from(old, self.program);
            old.free(self.program, &self.block);
        }
        self.block = states;
        let with =
            |status| self.all.iter().copied().filter(move |strand| strand.status() == status);
        self.active = with(Status::Active).chain(with(Status::Fresh)).collect();
    }

    /// Runs the active strands from `first` on. Gives the most steps taken, and the newborn.
    fn advance(&mut self, first: usize, limit: u64) -> Result<(u64, Vec<Strand>)> {
        let mut active = mem::take(&mut self.active);
        let (count, start) = (active.len() - first, Instant::now());
        let is_alone = self.last_round < BRIEF && limit <= 1;
        let size = if is_alone { count.max(1) } else { self.job_size(count) };
        let (shared, done) = (Shared(self), AtomicUsize::new(0));
        let run = |worker: &mut Worker, strands: &mut [Strand]| {
            let steps = worker.advance(strands, limit)?;
            let (mut still_active, mut stable) = (0, 0);
            for index in 0..strands.len() {
                let strand = strands[index];
                strands[still_active] = strand;
                still_active += usize::from(strand.is_active());
                stable += usize::from(strand.status() == Status::Stable);
            }
            if limit > 1 {
                let done = done.fetch_add(strands.len(), Relaxed) + strands.len();
                shared.progress(|| {
                    (done as f64 / count as f64, format!("{done} of {count} strands"))
                });
            }
            Ok(Round {
                still_active,
                stable,
                steps,
                births: mem::take(&mut worker.births),
                radii: mem::take(&mut worker.radii),
            })
        };
        let rounds = self.team.run(
            &self.console,
            active[first..].chunks_mut(size),
            || shared.worker(),
            run,
        )?;

        let (mut end, mut steps, mut births, mut radii) = (first, 0, Vec::new(), Radii::default());
        for (from, mut round) in (first..).step_by(size).zip(rounds) {
            active.copy_within(from..from + round.still_active, end);
            (end, steps) = (end + round.still_active, steps.max(round.steps));
            self.stable += round.stable;
            births.append(&mut round.births);
            radii.merge(round.radii);
        }
        self.neighbours.iter_mut().for_each(|neighbours| neighbours.expect(radii));
        active.truncate(end);
        (self.active, self.last_round) = (active, start.elapsed());
        Ok((steps, births))
    }

    fn welcome(&mut self, strands: Vec<Strand>) {
        if self.neighbours.is_some() {
            strands
                .iter()
                .zip(self.births..)
                .for_each(|(strand, number)| strand.set_number(number));
        }
        self.births += strands.len() as u64;
        self.fresh += strands.len();
        self.all.extend(&strands);
        self.active.extend(strands);
    }

    fn run_global(&mut self, entry: Entry<Worker>) -> Result<()> {
        let mut worker = Worker::new(self.program, self.globals.address(), &self.console);
        worker.world = self;
        let outcome = worker.call(entry, &[], 0);
        self.globals.keep(&mut worker.buffers);
        self.welcome(mem::take(&mut worker.births));
        self.console.offer(0, &mut worker.text);
        outcome.and(self.console.flush())
    }

    /// Frees the dead, and gives the rest.
    fn living(&mut self) -> &[Strand] {
        if self.all.len() > self.count(StrandSet::All) {
            let mut all = mem::take(&mut self.all);
            all.extract_if(.., |strand| strand.status() == Status::Dead)
                .for_each(|dead| self.free(dead));
            self.all = all;
        }
        &self.all
    }

    fn free(&self, strand: Strand) {
        strand.discard(self.program);
        strand.free(self.program, &self.block);
    }

    pub fn list(&self, set: StrandSet) -> Vec<Strand> {
        let is_wanted = |strand: &Strand| match strand.status() {
            Status::Dead => false,
            status => set == StrandSet::All || status == Status::Stable,
        };
        match set {
            StrandSet::Active => self.active.clone(),
            _ if self.all.len() == self.count(set) => self.all.clone(),
            _ => self.all.iter().copied().filter(is_wanted).collect(),
        }
    }

    /// The present outputs: of every strand, or of a grid's and of a collection's stable ones.
    pub fn outputs(&mut self, of_all: bool) -> Table {
        let (program, of_all) = (self.program, of_all || self.has(traits::GRID));
        let mut shown = Vec::from_iter(
            self.living().iter().copied().filter(|strand| of_all || !strand.is_active()),
        );
        if self.neighbours.is_some() {
            shown.sort_by_cached_key(|strand| strand.number());
        }
        let piece = Piece::new(program, shown.iter());
        self.table(vec![piece])
    }

    fn table(&self, pieces: Vec<Piece>) -> Table {
        Table { pieces, grid: self.has(traits::GRID).then(|| self.extents.clone()) }
    }

    /// Runs every active strand's `stabilize` method, or kills it.
    pub fn end_all(&mut self, status: Status) -> Result<()> {
        // The `stabilize` method may make queries, even before any step.
        if let Some(neighbours) = self.neighbours.as_mut().filter(|_| !self.active.is_empty()) {
            let living = self.all.iter().copied().filter(|strand| strand.status() != Status::Dead);
            neighbours.rebuild(&Vec::from_iter(living), &self.team);
        }
        self.active.iter().for_each(|strand| strand.set_status(status));
        self.fresh = 0;
        if status == Status::Stopping {
            let births = self.advance(0, 0)?.1;
            self.welcome(births);
        } else {
            self.active.clear();
        }
        Ok(())
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.all.iter().for_each(|&strand| self.free(strand));
    }
}
