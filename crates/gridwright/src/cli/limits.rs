//! The options that limit a search.

use std::time::Duration;

use super::signals;
use crate::Limits;

// A batch takes these without the seed, since it has a list of seeds.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Limits")]
pub(super) struct Resources {
    /// Time for one puzzle, reading and writing included, or `inf` [default: 10; none for ghosts in the contest's format]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub(super) time_limit: Option<Duration>,
    /// Work for one puzzle, as in 1e8, in place of time: the same seed and threads then give the same result
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub(super) node_limit: Option<u64>,
    /// Memory for the search, as in 500M or 2GiB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// Stop as soon as the plan is proved to be this close to the best
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    gap: Option<f64>,
    /// Threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_threads())]
    threads: Option<u16>,
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitOptions {
    #[command(flatten)]
    pub(super) resources: Resources,
    /// Seed of the search's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
}

impl Resources {
    /// The limits asked for. From now on Ctrl-C and SIGTERM cancel the search, in place of ending the process.
    pub(super) fn limits(&self) -> Limits {
        let limits = Limits::new().gap(self.gap.unwrap_or(0.0)).cancel_by(signals::catch());
        let limits = self.time_limit.into_iter().fold(limits, Limits::time);
        let limits = self.node_limit.into_iter().fold(limits, Limits::nodes);
        let limits = self.memory_limit.into_iter().fold(limits, Limits::memory);
        limits.threads(self.threads.map_or(0, usize::from))
    }
}

impl LimitOptions {
    pub(super) fn limits(&self) -> Limits {
        self.resources.limits().seed(self.seed)
    }
}

/// What `limits` leave for the search, after the time `spent` on reading and an estimate of that for `writing`.
/// At most a third is kept back on an estimate.
pub(super) fn for_search(limits: Limits, spent: Duration, writing: Duration) -> Limits {
    let Some(left) = limits.time_allowed().map(|allowed| allowed.saturating_sub(spent)) else {
        return limits;
    };
    limits.time(left - writing.min(left / 3))
}

pub(super) fn parse_threads() -> clap::builder::RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=Limits::MAX_THREADS as i64)
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.strip_suffix('s').unwrap_or(text).parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err("give a number of seconds, as in 10 or 0.5, or `inf` for no limit"),
    }
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse().ok();
    percent
        .filter(|percent| (0.0..f64::INFINITY).contains(percent))
        .ok_or("give a percentage, as in 5 or 0.1")
}

pub(super) fn parse_count(text: &str) -> Result<u64, &'static str> {
    let digits = text.replace('_', "");
    let whole = |count: &f64| *count >= 0.0 && count.fract() == 0.0;
    let scientific = || digits.parse().ok().filter(whole).map(|count| count as u64);
    digits.parse().ok().or_else(scientific).ok_or("give a whole number, as in 1000000 or 1e6")
}

pub(super) fn parse_size(text: &str) -> Result<u64, &'static str> {
    // `500M` counts in powers of 1,024, as in `ulimit` and Slurm, and `500MB` in powers of 1,000.
    let units = parse_size::Config::new();
    let bytes = if text.ends_with(['b', 'B']) { units } else { units.with_binary() }.parse_size(text);
    // A smaller size is nearly always a number of megabytes whose unit was left out.
    bytes.ok().filter(|&bytes| bytes >= 1_000_000).ok_or("give a size of at least 1M, as in 500M or 2GiB")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_are_read_as_people_write_them() {
        assert_eq!(parse_seconds("0.5"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_seconds("inf"), Ok(Duration::MAX));
        assert_eq!(parse_percent("2.5%"), Ok(2.5));
        assert_eq!(parse_count("2e6"), Ok(2_000_000));
        assert_eq!(parse_count("18_446_744_073_709_551_615"), Ok(u64::MAX));
        assert_eq!(parse_size("1.5G"), Ok(3 << 29));
        assert_eq!(parse_size("200 MB"), Ok(200_000_000));
        assert_eq!(parse_size("67108864"), Ok(64 << 20));
    }

    #[test]
    fn reading_and_writing_come_off_a_time_limit_but_make_none() {
        let seconds = Duration::from_secs;
        let left = |limits, writing| for_search(limits, seconds(1), seconds(writing)).time_allowed();
        assert_eq!([left(Limits::new(), 2), left(Limits::new(), 60)], [Some(seconds(7)), Some(seconds(6))]);
        assert_eq!([left(Limits::new().nodes(5), 2), left(Limits::new().time(Duration::MAX), 2)], [None; 2]);
    }

    #[test]
    fn nonsense_is_refused() {
        assert!(["-1", "nan", "", "ten"].iter().all(|text| parse_seconds(text).is_err()));
        assert!(["-1", "nan", "inf", ""].iter().all(|text| parse_percent(text).is_err()));
        assert!(["-1", "0.5", "inf", ""].iter().all(|text| parse_count(text).is_err()));
        assert!(["500", "-1G", "G", "2 parsecs", ""].iter().all(|text| parse_size(text).is_err()));
    }
}
