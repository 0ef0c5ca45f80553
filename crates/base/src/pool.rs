//! The threads of one search. They start when first needed, and wait between jobs until the search ends.

use std::sync::{Arc, OnceLock};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

#[derive(Clone)]
pub(crate) struct Pool {
    /// How many threads there may be beside the caller's.
    helpers: usize,
    threads: Arc<OnceLock<ThreadPool>>,
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self { helpers: threads.saturating_sub(1), threads: Arc::default() }
    }

    /// Runs `work` on each of `jobs`, the first on the caller's thread, and gives the results in their order.
    pub fn map<Job: Send, T: Send>(&self, jobs: Vec<Job>, work: impl Fn(Job) -> T + Sync) -> Vec<T> {
        if jobs.len() < 2 || self.helpers == 0 {
            return jobs.into_iter().map(work).collect();
        }
        let mut results: Vec<Option<T>> = jobs.iter().map(|_| None).collect();
        self.threads().in_place_scope(|scope| {
            let work = &work;
            let mut pairs = jobs.into_iter().zip(&mut results);
            let own = pairs.next();
            pairs.for_each(|(job, result)| scope.spawn(move |_| *result = Some(work(job))));
            own.into_iter().for_each(|(job, result)| *result = Some(work(job)));
        });
        results.into_iter().flatten().collect()
    }

    fn threads(&self) -> &ThreadPool {
        let start = || ThreadPoolBuilder::new().num_threads(self.helpers).build();
        self.threads.get_or_init(|| start().expect("the system refused the threads; ask for fewer"))
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn threads_are_kept_between_calls_and_results_keep_their_order() {
        let pool = Pool::new(2);
        let [first, second] = [(); 2].map(|()| pool.map(vec![1, 2], |job| (job, thread::current().id())));
        assert_eq!((first[0], first[1].0), ((1, thread::current().id()), 2));
        assert!(first[0].1 != first[1].1 && first == second);
    }

    #[test]
    fn one_thread_starts_no_other() {
        assert_eq!(Pool::new(1).map(vec![(); 3], |()| thread::current().id()), [thread::current().id(); 3]);
    }
}
