//! Ctrl-C and SIGTERM: the first asks for the best plan so far, and a later one ends the process.
//! A closed terminal and a limit on CPU time only ever ask, since their signals repeat by themselves.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::Exit;
use crate::{Cancel, Error};

/// `timeout` and some shells send one signal twice over, which must not count as insisting.
const ECHO_MILLISECONDS: u64 = 1000;
const NEVER: u64 = u64::MAX;

static FIRST_SIGNAL_AT: AtomicU64 = AtomicU64::new(NEVER);

/// From now on a signal throws the returned switch, in place of ending the process.
pub(super) fn catch() -> Cancel {
    static SWITCH: OnceLock<Cancel> = OnceLock::new();
    let install = || {
        let (switch, started) = (Cancel::default(), Instant::now());
        for signal in [SIGINT, SIGTERM] {
            let switch = switch.clone();
            handle(signal, move || {
                let now = started.elapsed().as_millis() as u64;
                if now.saturating_sub(FIRST_SIGNAL_AT.fetch_min(now, Ordering::SeqCst)) > ECHO_MILLISECONDS {
                    signal_hook::low_level::exit(Exit::INTERRUPTED.0.into());
                }
                switch.cancel();
            });
        }
        #[cfg(unix)]
        for signal in [libc::SIGHUP, libc::SIGXCPU].into_iter().filter(|&signal| !is_ignored(signal)) {
            let switch = switch.clone();
            handle(signal, move || {
                FIRST_SIGNAL_AT.fetch_min(started.elapsed().as_millis() as u64, Ordering::SeqCst);
                switch.cancel();
            });
        }
        switch
    };
    SWITCH.get_or_init(install).clone()
}

pub(super) fn interrupted() -> bool {
    FIRST_SIGNAL_AT.load(Ordering::SeqCst) != NEVER
}

/// Whether `error` only says that an interruption cut the input short.
pub(super) fn cut_short(error: &Error) -> bool {
    interrupted() && error.place().is_some()
}

/// Makes a write past `ulimit -f` fail as on a full disk, in place of ending the process.
pub(super) fn survive_file_size_limit() {
    #[cfg(unix)]
    {
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| handle(signal_hook::consts::SIGXFSZ, || {}));
    }
}

/// Whether whoever started us chose that, as `nohup` does.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[allow(unsafe_code)]
fn handle(signal: i32, action: impl Fn() + Send + Sync + 'static) {
    // SAFETY: the actions above only read the clock, use atomics and call `_exit`, all of which a signal
    // handler may do. If the system refuses the handler, the signal keeps its default action.
    let _ = unsafe { signal_hook::low_level::register(signal, action) };
}
