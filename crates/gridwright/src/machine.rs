//! What the machine has to offer. Asking costs more than a small puzzle does, so it is asked late and once.

use std::path::Path;
use std::sync::LazyLock;

/// All that WebAssembly can address.
const ASSUMED_MEMORY: u64 = 4 << 30;

pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// The bytes of memory installed, or what a container, a cluster's job or `ulimit` allows if that is less.
pub(crate) fn memory() -> u64 {
    static MEMORY: LazyLock<u64> = LazyLock::new(|| {
        let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let allowed = group_limit(Path::new("/sys/fs/cgroup"), &groups);
        allowed
            .into_iter()
            .chain(address_space_left())
            .fold(installed_memory().unwrap_or(ASSUMED_MEMORY), u64::min)
    });
    *MEMORY
}

fn installed_memory() -> Option<u64> {
    cfg_select! {
        target_family = "wasm" => None,
        _ => {
            let mut system = sysinfo::System::new().ok()?;
            system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
            Some(system.total_memory()).filter(|&bytes| bytes > 0)
        }
    }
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

/// The tightest memory limit on the Linux control groups in `groups`, or on any group above them.
fn group_limit(root: &Path, groups: &str) -> Option<u64> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let files: &[&str] = match controllers {
            // Above `memory.high` a process is not killed, but slowed to a crawl.
            "" => &["memory.max", "memory.high"],
            "memory" => &["memory.limit_in_bytes"],
            _ => return None,
        };
        let folders = Path::new(group).ancestors().map(|group| root.join(controllers).join(group));
        let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
        paths.filter_map(|path| std::fs::read_to_string(path).ok()?.trim().parse().ok()).min()
    });
    limits.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_on_a_group_above_binds() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("job/step")).unwrap();
        std::fs::write(root.path().join("job/step/memory.max"), "max\n").unwrap();
        assert_eq!(group_limit(root.path(), "0::/job/step\n"), None);
        std::fs::write(root.path().join("job/memory.max"), "4096\n").unwrap();
        assert_eq!(group_limit(root.path(), "3:cpu:/\n0::/job/step\n"), Some(4096));
        std::fs::write(root.path().join("job/step/memory.high"), "1024\n").unwrap();
        assert_eq!(group_limit(root.path(), "0::/job/step\n"), Some(1024));
    }
}
