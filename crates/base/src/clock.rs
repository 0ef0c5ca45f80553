//! The clock: the standard one, or in a browser the one that the page's worker supplies.
//!
//! `web-time` does the same through wasm-bindgen, whose tool the static page would then need to be built.

#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

#[cfg(target_family = "wasm")]
pub use self::browser::Instant;

#[cfg(target_family = "wasm")]
mod browser {
    use std::ops::Add;
    use std::time::Duration;

    #[allow(unsafe_code)]
    #[link(wasm_import_module = "clock")]
    // SAFETY: `crates/view/web/worker.js` supplies it, with this signature.
    unsafe extern "C" {
        safe fn milliseconds() -> f64;
    }

    /// The time since the worker began.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Instant(Duration);

    impl Instant {
        pub fn now() -> Self {
            Self(Duration::from_secs_f64(milliseconds() / 1000.0))
        }

        pub fn elapsed(&self) -> Duration {
            Self::now().saturating_duration_since(*self)
        }

        pub fn checked_add(&self, time: Duration) -> Option<Self> {
            self.0.checked_add(time).map(Self)
        }

        pub fn saturating_duration_since(&self, earlier: Self) -> Duration {
            self.0.saturating_sub(earlier.0)
        }
    }

    impl Add<Duration> for Instant {
        type Output = Self;

        fn add(self, time: Duration) -> Self {
            Self(self.0 + time)
        }
    }
}
