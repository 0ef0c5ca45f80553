//! The searches that pages have asked for. They run one at a time, tell how far they have come, and can be
//! stopped. `web/solver.js` is the other side.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use gridwright_base::{Cancel, Limits, Progress};
use serde::Deserialize;
use serde_json::{Value, from_slice, json};

use crate::Refusal;

pub const LONGEST_SEARCH: Duration = Duration::from_secs(60);

/// Hears the news of a running search.
pub type Listener = Arc<dyn Fn(Value) + Send + Sync>;

pub struct Searches {
    limits: Limits,
    /// If there is none, news wait until the page asks for them.
    listener: Option<Listener>,
    turn: Mutex<()>,
    running: Mutex<BTreeMap<u32, Weak<Running>>>,
}

#[derive(Default)]
struct Running {
    cancel: Cancel,
    news: Mutex<Vec<Value>>,
}

/// What a question has besides, if it asks for a search or about one.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Ticket {
    search: Option<u32>,
    seconds: f64,
    stop: bool,
}

impl Searches {
    /// The pages choose the time.
    pub fn new(limits: Limits, listener: Option<Listener>) -> Self {
        Self { limits, listener, turn: Mutex::default(), running: Mutex::default() }
    }

    /// Calls `answer` with the limits that the question `body` is given. Without a ticket it has no time.
    pub fn run<T>(&self, body: &[u8], answer: impl FnOnce(&Limits, &Listener) -> T) -> T {
        let (ticket, running) = (from_slice::<Ticket>(body).unwrap_or_default(), Arc::<Running>::default());
        let cancel = running.cancel.clone();
        let _turn = ticket.search.map(|search| {
            lock(&self.running).retain(|_, earlier| earlier.strong_count() > 0);
            lock(&self.running).insert(search, Arc::downgrade(&running));
            lock(&self.turn)
        });
        let listener =
            self.listener.clone().unwrap_or_else(|| Arc::new(move |news| lock(&running.news).push(news)));
        let tell = listener.clone();
        let limits = Limits {
            time: Some(Duration::try_from_secs_f64(ticket.seconds).unwrap_or_default().min(LONGEST_SEARCH)),
            observer: Some(Arc::new(move |Progress { best, bound }| tell(json!([best, bound])))),
            cancel,
            ..self.limits.clone()
        };
        answer(&limits, &listener)
    }

    /// What a search has told since the last call. The question may also stop it.
    pub fn news(&self, body: &[u8]) -> Result<Value, Refusal> {
        let Ticket { search, stop, .. } = from_slice(body)?;
        let running =
            search.and_then(|search| lock(&self.running).get(&search)?.upgrade()).unwrap_or_default();
        if stop {
            running.cancel.cancel();
        }
        Ok(std::mem::take(&mut *lock(&running.news)).into())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
