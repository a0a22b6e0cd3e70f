use std::sync::OnceLock;

/// The value in a cell, which `make` gives if it has none yet.
///
/// No thread waits for another, so several may make it at once. `OnceLock::get_or_init` could
/// deadlock, since a thread of a rayon pool takes up other calls while it waits for its own tasks.
pub fn once<T, E>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    if cell.get().is_none() {
        cell.set(make()?).ok();
    }
    Ok(cell.wait())
}
