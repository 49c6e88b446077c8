//! The allocator. Most of a correction's cost outside the search is small allocations.

use libmimalloc_sys::{mi_option_set_default, mi_option_t};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// `mi_option_purge_delay` in `mimalloc.h`, for which the bindings have no name.
const PURGE_DELAY: mi_option_t = 15;

/// Returns freed pages to the system at once, unless `MIMALLOC_PURGE_DELAY` says otherwise. With a
/// delay, a long-running process holds half as much again, and creeps upwards under a steady load.
///
/// Call it before any thread is started.
#[allow(unsafe_code)]
pub fn keep_no_freed_pages() {
    // SAFETY: mimalloc checks the option's number, and no other thread is reading its options.
    unsafe { mi_option_set_default(PURGE_DELAY, 0) };
}
