//! Whether a right program is quick and small enough for a judge.

use std::fmt;
use std::time::Duration;

use crate::Usage;

/// A judge's limits for one file.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub cpu_time: Duration,
    /// In bytes.
    pub memory: u64,
}

/// How a program fared on a file as heavy as the judge's. It is displayed as a whole report.
#[derive(Clone, Debug)]
pub struct Speed {
    pub input: String,
    pub allowance: Allowance,
    /// `Err` with the time after which it was stopped.
    pub usage: Result<Usage, Duration>,
}

impl Speed {
    pub fn is_too_slow(&self) -> bool {
        self.usage.map_or(true, |usage| usage.cpu_time > self.allowance.cpu_time)
    }

    pub fn is_too_large(&self) -> bool {
        self.usage.is_ok_and(|usage| usage.peak_memory > self.allowance.memory)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match (self.is_too_slow(), self.is_too_large()) {
            (false, false) => "Within the limits",
            (true, false) => "Too slow",
            (false, true) => "Too much memory",
            (true, true) => "Too slow, and too much memory",
        };
        writeln!(out, "{verdict} on a file as heavy as the judge's:")?;
        let (seconds, mebibytes) =
            (self.allowance.cpu_time.as_secs_f64(), |bytes| bytes as f64 / f64::from(1 << 20));
        match self.usage {
            Err(stopped) => {
                writeln!(out, "  stopped after {} s, with {seconds} s allowed", stopped.as_secs_f64())
            }
            Ok(Usage { cpu_time, peak_memory }) => {
                writeln!(out, "  {:.2} s of CPU time, with {seconds} s allowed", cpu_time.as_secs_f64())?;
                if peak_memory == 0 {
                    return writeln!(out, "  its memory is not judged, since this system does not report it");
                }
                let (used, allowed) = (mebibytes(peak_memory), mebibytes(self.allowance.memory));
                writeln!(out, "  {used:.0} MiB at its peak, with {allowed:.0} MiB allowed")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Wine reports a peak of 0.
    #[test]
    fn memory_that_was_not_measured_is_not_shown_as_small() {
        let allowance = Allowance { cpu_time: Duration::from_secs(8), memory: 1 << 20 };
        let usage = Ok(Usage { cpu_time: Duration::from_secs(1), peak_memory: 0 });
        assert!(Speed { input: String::new(), allowance, usage }.to_string().contains("not judged"));
    }
}
