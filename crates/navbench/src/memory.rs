//! Counts the heap memory that something holds.
//!
//! Every timed bake allocates through this too. So it passes each call on to the system unchanged, and its count is
//! per thread, which keeps threads from waiting on it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// The bytes that this thread has allocated, less those that it has freed.
    static BALANCE: Cell<usize> = const { Cell::new(0) };
}

/// What `make` returns, and the bytes that it allocated and did not free.
pub(crate) fn held_by<T>(make: impl FnOnce() -> T) -> (T, usize) {
    let before = BALANCE.get();
    let made = make();
    (made, BALANCE.get().wrapping_sub(before))
}

fn count(allocated: usize, freed: usize) {
    BALANCE.set(BALANCE.get().wrapping_add(allocated).wrapping_sub(freed));
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call goes to the system's allocator with the same arguments, and counting never allocates.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(new_size, layout.size());
        unsafe { System.realloc(pointer, layout, new_size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, layout.size());
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_kept_counts_and_what_is_freed_does_not() {
        let (_kept, bytes) = held_by(|| {
            drop(vec![1_u8; 5000]);
            let mut kept = vec![0_u8; 100];
            kept.reserve_exact(200);
            kept
        });
        assert_eq!(bytes, 300);
    }
}
