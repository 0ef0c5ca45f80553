//! What the machine has to offer. Asking costs more than a small puzzle does, so it is asked late and once.

use std::sync::LazyLock;

pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// The bytes of memory installed, or what a container, a cluster's job or `ulimit` allows if that is less.
pub(crate) fn memory() -> u64 {
    static MEMORY: LazyLock<u64> =
        LazyLock::new(|| granted_memory().min(address_space_left().unwrap_or(u64::MAX)));
    *MEMORY
}

#[cfg(not(target_family = "wasm"))]
fn granted_memory() -> u64 {
    use sysinfo::{MemoryRefreshKind, Pid, ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new().expect("every system that we build for tells its memory");
    let (own, nothing) = (Pid::from_u32(std::process::id()), ProcessRefreshKind::nothing().without_tasks());
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let group = system.process(own).and_then(|process| process.cgroup_limits());
    group.map_or(system.total_memory(), |group| group.total_memory)
}

/// All that WebAssembly can address.
#[cfg(target_family = "wasm")]
fn granted_memory() -> u64 {
    4 << 30
}

/// What `ulimit -v` and `ulimit -d` leave beyond what the process has mapped already.
#[cfg(target_os = "linux")]
fn address_space_left() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    let left = |(resource, key): (Resource, &str)| {
        let limit = getrlimit(resource).current?;
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let kibibytes = |line: &str| line.strip_prefix(key)?.split_whitespace().next()?.parse::<u64>().ok();
        Some(limit.saturating_sub(status.lines().find_map(kibibytes).unwrap_or(0) << 10))
    };
    [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].into_iter().filter_map(left).min()
}

/// Under `ulimit -v`, keeps glibc from reserving 64 MiB of the address space for each thread. That changes the whole
/// process, so only the command does it.
#[cfg(feature = "cli")]
#[allow(unsafe_code)]
pub(crate) fn spare_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if address_space_left().is_some() {
        // SAFETY: `mallopt` takes and returns plain integers.
        let _ = unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

#[cfg(not(target_os = "linux"))]
fn address_space_left() -> Option<u64> {
    None
}
