//! How much memory this process can still get.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The addresses that a thread reserves. Most are faer's, which takes twice a usual processor's cache.
const THREAD_ADDRESSES: u64 = 72 << 20;

/// The bytes that a job may take: what is asked for, or else four fifths of what is available.
/// It is never more than a limit on the address space leaves room for.
pub(crate) fn allowed(asked: Option<u64>) -> u64 {
    let memory = asked.or_else(|| Some(available()? / 5 * 4)).unwrap_or(u64::MAX);
    // A buffer that grows reserves up to twice the addresses that it uses.
    memory.min(addresses_left().map_or(u64::MAX, |left| left / 3 * 2))
}

/// What [`allowed`] gave by default a moment ago. Asking the system takes longer than a small change.
pub(crate) fn lately_allowed() -> u64 {
    static LAST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let known = last().filter(|(when, _)| when.elapsed() < Duration::from_millis(200));
    let (when, bytes) = known.unwrap_or_else(|| (Instant::now(), allowed(None)));
    last().insert((when, bytes)).1
}

/// How many threads to start under `ulimit -v` or `ulimit -d`. `None` if neither is set.
pub fn threads_within_address_limit() -> Option<usize> {
    let affordable = address_limit()? / 3 / THREAD_ADDRESSES;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Some(affordable.clamp(1, cores as u64) as usize)
}

/// The lower of the limits that `ulimit -v` and `ulimit -d` set.
fn address_limit() -> Option<u64> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
    }
    #[cfg(not(unix))]
    None
}

fn addresses_left() -> Option<u64> {
    let limit = address_limit()?;
    let id = sysinfo::get_current_pid().ok()?;
    let mut system = System::new().ok()?;
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
    let left = limit.saturating_sub(system.process(id)?.virtual_memory());
    // A small job keeps few threads busy, so many threads must not leave it nothing.
    Some(left - (THREAD_ADDRESSES * rayon::current_num_threads() as u64).min(left / 2))
}

/// In bytes, within the limits of a container, a Slurm job or a systemd unit. `None` if unknown.
fn available() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // The system's own limits are those of the root group, so the process's must be asked for too.
    let own = sysinfo::get_current_pid().ok().and_then(|id| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, nothing);
        system.process(id)?.cgroup_limits()
    });
    // A group's cached files count as used, but give way.
    let groups = own.into_iter().chain(system.cgroup_limits());
    let left = groups.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    left.chain([system.available_memory()]).filter(|&bytes| bytes > 0).min()
}

/// The bytes of a size such as `500M` or `2G`.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    let upper = text.to_ascii_uppercase();
    let sized = upper.trim_end_matches('B').trim_end_matches('I');
    let shift = ["K", "M", "G", "T"]
        .iter()
        .position(|unit| sized.ends_with(unit))
        .map_or(0, |at| 10 * (at + 1));
    match sized[..sized.len() - usize::from(shift > 0)].trim().parse::<f64>() {
        Ok(number) if number > 0.0 => Ok((number * (1u64 << shift) as f64) as u64),
        _ => Err("expected a size, such as 500M or 2G"),
    }
}
