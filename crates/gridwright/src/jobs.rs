//! Running many jobs side by side: the cases of a file, the games of a contest, or a batch.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use crate::Error;
use crate::support::lock;

struct Queue<Next> {
    next: Next,
    running: usize,
    /// Set once no more jobs are to start.
    ending: Option<thread::Result<Result<(), Error>>>,
}

/// Does the jobs that `next` gives on up to `threads` threads, of which the caller's is one.
///
/// If `next` gives none while a job is running, it is asked again when that job ends. After a failure or a panic no
/// job starts, and the first is passed on once the running jobs have ended.
pub(crate) fn run<Job>(
    threads: usize,
    next: impl FnMut() -> Option<Job> + Send,
    work: impl Fn(Job) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let (shared, job_ended) = (Mutex::new(Queue { next, running: 0, ending: None }), Condvar::new());
    let worker = || {
        let mut queue = lock(&shared);
        while queue.ending.is_none() {
            let Some(job) = (queue.next)() else {
                if queue.running == 0 {
                    queue.ending = Some(Ok(Ok(())));
                    break;
                }
                queue = job_ended.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            queue.running += 1;
            drop(queue);
            let result = catch_unwind(AssertUnwindSafe(|| work(job)));
            queue = lock(&shared);
            queue.running -= 1;
            if !matches!(result, Ok(Ok(()))) {
                queue.ending.get_or_insert(result);
            }
            job_ended.notify_all();
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(worker);
        }
        worker();
    });
    let ending = lock(&shared).ending.take();
    ending.unwrap_or(Ok(Ok(()))).unwrap_or_else(|panic| resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_may_add_jobs_and_a_failure_starts_no_more() {
        let (waiting, done) = (Mutex::new(vec![0]), Mutex::new(Vec::new()));
        let work = |job: u32| {
            lock(&done).push(job);
            if job == 50 {
                return Err(Error::argument("the last"));
            }
            lock(&waiting).push(job + 1);
            Ok(())
        };
        assert_eq!(run(4, || lock(&waiting).pop(), work).unwrap_err().cause(), "the last");
        assert_eq!(*lock(&done), Vec::from_iter(0..=50));
    }
}
