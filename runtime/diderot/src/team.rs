//! Shares jobs among threads. Results, prints and the choice of failure are all as if the jobs
//! had run in order.

use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use davit_diderot_abi::traits;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::Result;
use crate::console::Console;
use crate::system::HeldSignals;
use crate::worker::Worker;

pub const MAX_THREADS: usize = 1024;
/// Enough jobs for each thread that none waits long for the last.
const JOBS_PER_THREAD: usize = 64;
const MAX_JOB_STRANDS: usize = 512;

/// As much as a main thread commonly has.
const STACK_BYTES: usize = 8 << 20;

pub struct Team {
    threads: usize,
    /// All but the calling thread, started when first needed. The work gets done without them.
    helpers: OnceLock<Option<ThreadPool>>,
}

impl Team {
    /// Zero means one for each core.
    pub fn new(threads: usize) -> Team {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = if threads == 0 { cores() } else { threads };
        Team { threads: threads.min(MAX_THREADS), helpers: OnceLock::new() }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// How many of so many strands make a job.
    pub fn job_size(&self, strands: usize) -> usize {
        (strands / (self.threads * JOBS_PER_THREAD)).clamp(1, MAX_JOB_STRANDS)
    }

    /// Runs jobs of compiled code.
    pub fn run<Job: Send, Done: Send>(
        &self,
        console: &Console,
        jobs: impl Iterator<Item = Job>,
        new_worker: impl Fn() -> Worker + Sync,
        work: impl Fn(&mut Worker, Job) -> Result<Done> + Sync,
    ) -> Result<Vec<Done>> {
        let jobs = Vec::from_iter(jobs);
        let mut outcomes = Vec::from_iter(jobs.iter().map(|_| None));
        let first_failure = AtomicUsize::new(usize::MAX);
        let jobs = jobs.into_iter().enumerate().zip(&mut outcomes);
        self.share(jobs, new_worker, |worker, ((number, job), outcome)| {
            if number < first_failure.load(Relaxed) {
                worker.job = number;
                let has_failed = outcome.insert(work(worker, job)).is_err();
                if has_failed {
                    first_failure.fetch_min(number, Relaxed);
                }
                if worker.program.traits & (traits::PRINTS_AT_CREATION | traits::PRINTS_IN_METHODS)
                    != 0
                {
                    console.finish(number, mem::take(&mut worker.text), has_failed);
                }
            }
        });
        console.flush()?;
        outcomes.into_iter().flatten().collect()
    }

    pub fn each<Job: Send>(&self, jobs: impl Iterator<Item = Job>, work: impl Fn(Job) + Sync) {
        self.share(jobs, || (), |(), job| work(job));
    }

    /// Each thread starts with the same stretch of the jobs every time, whose data is then still in
    /// its cache. When that is done, it takes from the far ends of the others' stretches.
    fn share<Job: Send, Tools>(
        &self,
        jobs: impl Iterator<Item = Job>,
        new_tools: impl Fn() -> Tools + Sync,
        work: impl Fn(&mut Tools, Job) + Sync,
    ) {
        let mut jobs = Vec::from_iter(jobs).into_iter();
        let threads = self.threads.min(jobs.len());
        let stretch = |thread| {
            let length = jobs.len().div_ceil(threads - thread);
            Stretch(Mutex::new(Vec::from_iter(jobs.by_ref().take(length)).into_iter()))
        };
        let stretches = Vec::from_iter((0..threads).map(stretch));
        let task = |thread: usize| {
            let mut tools = new_tools();
            for turn in 0..threads {
                let next = || {
                    let mut jobs = stretches[(thread + turn) % threads]
                        .0
                        .lock()
                        .expect("a panic ends the program");
                    if turn == 0 { jobs.next() } else { jobs.next_back() }
                };
                std::iter::from_fn(next).for_each(|job| work(&mut tools, job));
            }
        };
        self.together(threads, &task);
    }

    /// Runs `task` here with 0, and at once on other threads with their own numbers.
    fn together(&self, threads: usize, task: &(dyn Fn(usize) + Sync)) {
        let start = || {
            // The helpers inherit this, so that signals go to the thread that writes files.
            let _signals = HeldSignals::new();
            ThreadPoolBuilder::new()
                .num_threads(self.threads - 1)
                .stack_size(STACK_BYTES)
                .build()
                .ok()
        };
        match (threads > 1).then(|| self.helpers.get_or_init(start)) {
            Some(Some(pool)) => pool.in_place_scope(|scope| {
                for _ in 1..threads {
                    scope.spawn(|_| task(1 + rayon_core::current_thread_index().unwrap_or(0)));
                }
                task(0);
            }),
            _ => task(0),
        }
    }
}

/// Some jobs, on a cache line of their own.
#[repr(align(128))]
struct Stretch<Job>(Mutex<std::vec::IntoIter<Job>>);
