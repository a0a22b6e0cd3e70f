//! The system's allocator, with a plain error in place of a crash when the system refuses memory.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

pub struct ExitWhenFull;

// SAFETY: every call is passed on to the system's allocator as it is.
unsafe impl GlobalAlloc for ExitWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps to the same contract.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps to the same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps to the same contract.
        granted(unsafe { System.realloc(pointer, layout, size) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps to the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Nothing here allocates. Outputs appear only once they are whole, so none is left half written.
#[inline(always)]
fn granted(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() {
        let message = b"error: the system has no more memory for this; raise its limit (ulimit -v), or give less input\n";
        // The lock is kept, so that no other thread says the same.
        let mut stderr = std::io::stderr().lock();
        stderr.write_all(message).ok();
        std::process::exit(1);
    }
    pointer
}
