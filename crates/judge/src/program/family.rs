//! A process and those that it starts. On Unix they share a process group; elsewhere only the first is known.

use std::io::{self, PipeReader};
use std::process::{Child, Command, ExitStatus};

#[cfg(unix)]
use rustix::process::{self, Pid, Signal};
use wait4::{ResUse, Wait4};

use super::Usage;

/// Dropping it ends them all.
pub(super) struct Family {
    first: Child,
    /// Once it is reaped, its id may be another process's.
    has_ended: bool,
}

impl Family {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(target_os = "linux")]
        end_with_us(command);
        Ok(Self { first: command.spawn()?, has_ended: false })
    }

    pub(super) fn id(&self) -> u32 {
        self.first.id()
    }

    /// How the first process ended, if it has, and what it took.
    pub(super) fn ending(&mut self) -> io::Result<Option<(ExitStatus, Usage)>> {
        let ending = self.first.try_wait4()?;
        self.has_ended = ending.is_some();
        Ok(ending.map(|ResUse { status, rusage }| {
            (status, Usage { cpu_time: rusage.utime + rusage.stime, peak_memory: rusage.maxrss })
        }))
    }

    /// Whether, the first process having ended, no other is left.
    pub(super) fn is_gone(&self) -> bool {
        cfg_select! {
            unix => process::test_kill_process_group(Pid::from_child(&self.first)).is_err(),
            _ => true,
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to end.
        #[cfg(unix)]
        let _ = process::kill_process_group(Pid::from_child(&self.first), Signal::KILL);
        if !self.has_ended {
            let _ = self.first.kill();
            let _ = self.first.wait();
        }
    }
}

/// Has the first process killed when the thread that watches it ends, even if that is by a SIGKILL of ours.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn end_with_us(command: &mut Command) {
    let request = || Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?);
    // SAFETY: it makes one system call, and neither allocates nor locks.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, request) };
}

/// Ends the children that left the process group, found by their hold on the writing end of the program's
/// `pipe`, which they can only have inherited.
#[cfg(target_os = "linux")]
pub(super) fn end_writers(pipe: &PipeReader) {
    use std::fs;
    use std::os::fd::AsRawFd;

    let Ok(name) = fs::read_link(format!("/proc/self/fd/{}", pipe.as_raw_fd())) else { return };
    let writes = |link: fs::DirEntry| {
        fs::read_link(link.path()).is_ok_and(|target| target == name)
            && link.metadata().is_ok_and(|link| !link.permissions().readonly())
    };
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(pid) = entry.file_name().to_str().and_then(|name| Pid::from_raw(name.parse().ok()?))
            && pid != process::getpid()
            && fs::read_dir(entry.path().join("fd")).into_iter().flatten().flatten().any(writes)
        {
            let _ = process::kill_process(pid, Signal::KILL);
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn end_writers(_: &PipeReader) {}
