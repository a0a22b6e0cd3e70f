//! Large buffers.
#![allow(unsafe_code)]

use bytemuck::Zeroable;

/// `len` zeros, on huge pages where the system grants them on request.
///
/// First touches of small pages otherwise cost as much as the arithmetic on a big buffer.
/// Pages that are never touched take no memory.
pub fn zeroed<T: Zeroable>(len: usize) -> Vec<T> {
    let buffer = bytemuck::zeroed_vec(len);
    #[cfg(target_os = "linux")]
    advise_huge_pages(&buffer);
    buffer
}

#[cfg(target_os = "linux")]
fn advise_huge_pages<T>(buffer: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = buffer.as_ptr().cast::<u8>();
    let skip = start.align_offset(HUGE_PAGE);
    let len = size_of_val(buffer).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range lies inside `buffer`, and this advice never changes its contents.
        // A refusal only means small pages.
        unsafe { libc::madvise(start.add(skip).cast_mut().cast(), len, libc::MADV_HUGEPAGE) };
    }
}

/// Hands freed memory back to the system, before a stage that needs much of another size.
///
/// glibc keeps freed buffers of up to 32 MB, which would add to that stage's peak.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only what the allocator holds as free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Makes all threads share one heap. Call it before they start.
///
/// glibc otherwise reserves 64 MB of addresses for each, which a limit on those cannot spare.
pub fn use_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a parameter of the allocator.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// Asks for the cache line at `place`, which need not be valid, ahead of its use.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    let _address = place.cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only a hint, which may name any address, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}

/// [`prefetch`] some way past `place`, for a loop too busy to run ahead of its reads by itself.
#[inline(always)]
pub fn read_ahead<T>(place: *const T) {
    prefetch(place.wrapping_byte_add(2048));
}
