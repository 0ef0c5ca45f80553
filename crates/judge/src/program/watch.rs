//! Telling a hang from a busy machine.
//!
//! Once the time limit has passed on the clock, a program hangs if it has had that much CPU time, or if it
//! has stopped asking for any.

use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use super::Misconduct;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// A program that shows no work for this long is waiting.
const IDLE: Duration = Duration::from_secs(1);
/// A program that naps in a loop gains CPU time too slowly to reach the limit. It is stopped after so many
/// times the limit on the clock.
const MOST_STRETCH: u32 = 20;

pub(super) struct Watch {
    program: Pid,
    limit: Duration,
    start: Instant,
    /// Since the start.
    next_look: Duration,
    last_work: Duration,
    cpu_time: Option<Duration>,
}

impl Watch {
    pub(super) fn start(program: u32, limit: Duration) -> Self {
        let (program, start) = (Pid::from_u32(program), Instant::now());
        Self { program, limit, start, next_look: limit, last_work: limit, cpu_time: None }
    }

    pub(super) fn overtime(&self) -> Option<Misconduct> {
        (self.start.elapsed() >= self.limit).then_some(Misconduct::TimedOut(self.limit))
    }

    pub(super) fn hang(&mut self) -> Option<Misconduct> {
        let now = self.start.elapsed();
        if now < self.next_look {
            return None;
        }
        self.next_look = now + BETWEEN_LOOKS;
        let (cpu_time, wants_a_core) = self.look();
        if cpu_time >= self.limit {
            return Some(Misconduct::TimedOut(self.limit));
        }
        if self.cpu_time.replace(cpu_time).is_some_and(|before| cpu_time != before) || wants_a_core {
            self.last_work = now;
        }
        let is_idle = now - self.last_work >= IDLE.min(self.limit);
        let is_overdue = now >= self.limit.max(IDLE).saturating_mul(MOST_STRETCH);
        (is_idle || is_overdue).then_some(Misconduct::Stalled(self.limit))
    }

    /// The CPU time of the program and of the processes under it, and whether one is ready to run.
    fn look(&self) -> (Duration, bool) {
        let Ok(mut system) = System::new() else { return (Duration::ZERO, false) };
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let is_ours = |process: &&Process| {
            let lineage = std::iter::successors(Some(process.pid()), |&id| system.process(id)?.parent());
            // Ids that were used again can make a cycle.
            lineage.take(system.processes().len()).any(|id| id == self.program)
        };
        let family: Vec<&Process> = system.processes().values().filter(is_ours).collect();
        let milliseconds = family.iter().map(|process| process.accumulated_cpu_time()).sum();
        // Other systems call a sleeping process running too.
        let wants_a_core =
            cfg!(target_os = "linux") && family.iter().any(|process| process.status() == ProcessStatus::Run);
        (Duration::from_millis(milliseconds), wants_a_core)
    }
}
