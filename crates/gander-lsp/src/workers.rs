//! Threads that take work off the main loop.

use std::thread::{Builder, JoinHandle};

use crossbeam_channel::{Sender, unbounded};

type Job = Box<dyn FnOnce() + Send>;

/// Threads that start jobs in order. They are not rayon's, which would start a job inside another that holds a lock.
pub struct Workers {
    jobs: Sender<Job>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub fn new(count: usize) -> Workers {
        let (jobs, queue) = unbounded::<Job>();
        let start = |_| {
            let queue = queue.clone();
            spawn(move || queue.into_iter().for_each(|job| job()))
        };
        Workers { jobs, threads: (0..count).map(start).collect() }
    }

    pub fn run(&self, job: impl FnOnce() + Send + 'static) {
        _ = self.jobs.send(Box::new(job));
    }

    /// Waits for the jobs that have been given.
    pub fn finish(self) {
        drop(self.jobs);
        self.threads.into_iter().for_each(|thread| _ = thread.join());
    }
}

/// Starts a thread with as much stack as a main thread has.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    Builder::new().stack_size(8 << 20).spawn(work).expect("a thread can be started")
}
