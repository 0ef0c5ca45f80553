//! The best value and the bound over time, as all the threads of one search know them.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::clock::Instant;
use crate::{Budget, Goal, Observer, Progress};

/// A longer history is thinned.
const MAX_MILESTONES: usize = 512;

/// A moment at which the best plan or the bound improved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Milestone {
    pub elapsed: Duration,
    pub progress: Progress,
}

pub(crate) struct History {
    started: Instant,
    observer: Option<Observer>,
    milestones: Mutex<Vec<Milestone>>,
}

impl History {
    pub(crate) fn new(budget: &Budget) -> Self {
        let (started, observer) = (budget.started(), budget.limits().observer.clone());
        Self { started, observer, milestones: Mutex::new(Vec::with_capacity(8)) }
    }

    /// Records what one thread knows, and tells the observer, if any of it is news.
    pub(crate) fn record(&self, goal: Goal, mut progress: Progress) {
        let mut milestones = self.lock();
        if let Some(&Milestone { progress: known, .. }) = milestones.last() {
            progress.best = progress.best.filter(|&best| goal.improves(best, known.best)).or(known.best);
            if !goal.prefers(known.bound, progress.bound) {
                progress.bound = known.bound;
            }
            if progress == known {
                return;
            }
        }
        if milestones.len() == MAX_MILESTONES {
            thin(&mut milestones);
        }
        milestones.push(Milestone { elapsed: self.started.elapsed(), progress });
        // Under the lock, so that the observer hears the news in order.
        self.observer.iter().for_each(|observer| observer(progress));
    }

    pub(crate) fn milestones(&self) -> Vec<Milestone> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Milestone>> {
        self.milestones.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Drops the milestone that leaves the least gap on a logarithmic axis of time. The first plan stays.
fn thin(milestones: &mut Vec<Milestone>) {
    let gap = |three: &[Milestone]| match three[0].progress.best.is_none() && three[1].progress.best.is_some()
    {
        true => f64::INFINITY,
        false => three[2].elapsed.div_duration_f64(three[0].elapsed.max(Duration::from_nanos(1))),
    };
    let least = milestones.windows(3).map(gap).zip(1..).min_by(|one, other| one.0.total_cmp(&other.0));
    if let Some((_, index)) = least {
        milestones.remove(index);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    fn recorded(news: impl IntoIterator<Item = (Option<i64>, i64)>) -> Vec<(Option<i64>, i64)> {
        let history = History::new(&Budget::new(&Limits::default()));
        news.into_iter().for_each(|(best, bound)| history.record(Goal::Least, Progress { best, bound }));
        history.milestones().iter().map(|it| (it.progress.best, it.progress.bound)).collect()
    }

    #[test]
    fn a_thread_that_lags_adds_only_its_news() {
        let news = [(None, 0), (Some(9), 2), (None, 1), (Some(10), 3), (Some(8), 0)];
        assert_eq!(recorded(news), [(None, 0), (Some(9), 2), (Some(9), 3), (Some(8), 3)]);
    }

    #[test]
    fn a_long_history_keeps_its_start_its_first_plan_and_its_end() {
        let plans = (1000..5000).rev().map(|best| (Some(best), 700));
        let kept = recorded((0..=700).map(|bound| (None, bound)).chain(plans));
        assert_eq!(kept.len(), MAX_MILESTONES);
        assert_eq!((kept[0], kept.last()), ((None, 0), Some(&(Some(1000), 700))));
        assert_eq!(kept.iter().find_map(|&(best, _)| best), Some(4999));
    }
}
