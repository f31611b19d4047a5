//! Shares jobs among threads. Results, prints and the choice of failure are all as if the jobs
//! had run in order.

use std::mem;
use std::sync::{Mutex, OnceLock};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::Result;
use crate::console::Console;
use crate::worker::Worker;

pub const MAX_THREADS: usize = 1024;
/// Enough jobs for each thread that none waits long for the last.
const JOBS_PER_THREAD: usize = 64;
const MAX_JOB_STRANDS: usize = 512;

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

    pub fn run<Job, Done: Send>(
        &self,
        console: &Console,
        jobs: impl ExactSizeIterator<Item = Job> + Send,
        new_worker: impl Fn() -> Worker + Sync,
        work: impl Fn(&mut Worker, Job) -> Result<Done> + Sync,
    ) -> Result<Vec<Done>> {
        const HEALTHY: &str = "a panic ends the program";
        let helpers = self.threads.min(jobs.len()).saturating_sub(1);
        let (queue, outcomes) = (Mutex::new(Some(jobs.enumerate())), Mutex::new(Vec::new()));
        self.together(helpers, &|| {
            let (mut worker, mut own) = (new_worker(), Vec::new());
            let next = || queue.lock().expect(HEALTHY).as_mut()?.next();
            while let Some((number, job)) = next() {
                worker.job = number;
                let outcome = work(&mut worker, job);
                if outcome.is_err() {
                    *queue.lock().expect(HEALTHY) = None;
                }
                console.finish(number, mem::take(&mut worker.text), outcome.is_err());
                own.push((number, outcome));
            }
            outcomes.lock().expect(HEALTHY).append(&mut own);
        });
        let mut outcomes = outcomes.into_inner().expect(HEALTHY);
        let mut ordered = Vec::from_iter(outcomes.iter().map(|_| None));
        outcomes.drain(..).for_each(|(number, outcome)| ordered[number] = Some(outcome));
        console.flush()?;
        ordered.into_iter().flatten().collect()
    }

    /// Runs `task` here, and on so many other threads at once.
    fn together(&self, helpers: usize, task: &(dyn Fn() + Sync)) {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads - 1).build().ok();
        match (helpers > 0).then(|| self.helpers.get_or_init(start)) {
            Some(Some(pool)) => pool.in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| task()));
                task();
            }),
            _ => task(),
        }
    }
}
