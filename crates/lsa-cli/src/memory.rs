//! How much memory this process can still get.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// In bytes, within the limits of a container, a Slurm job or a systemd unit. `None` if unknown.
pub fn available() -> Option<u64> {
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
