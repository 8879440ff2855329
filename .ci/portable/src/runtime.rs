//! What `std` would supply. It has a panic handler too, so the program does not build if any crate brings `std` in.

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Bytes. Nothing is freed, so this holds all that the program ever allocates.
const HEAP_BYTES: usize = 1 << 28;

static mut HEAP: [u8; HEAP_BYTES] = [0; HEAP_BYTES];

#[global_allocator]
static ALLOCATOR: Bump = Bump { used: AtomicUsize::new(0) };

struct Bump {
    used: AtomicUsize,
}

// SAFETY: each call claims a range of the heap that no other has, with room to align the block inside it.
unsafe impl GlobalAlloc for Bump {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let bytes = layout.size() + layout.align();
        let claim = |used: usize| used.checked_add(bytes).filter(|&end| end <= HEAP_BYTES);
        self.used.fetch_update(Relaxed, Relaxed, claim).map_or(core::ptr::null_mut(), |offset| {
            let start = (&raw mut HEAP).cast::<u8>().wrapping_add(offset);
            start.map_addr(|address| address.next_multiple_of(layout.align()))
        })
    }

    unsafe fn dealloc(&self, _block: *mut u8, _layout: Layout) {}
}

#[cfg_attr(target_family = "wasm", link(wasm_import_module = "env"))]
unsafe extern "C" {
    safe fn exit(status: i32) -> !;
}

#[panic_handler]
fn panic(cause: &core::panic::PanicInfo<'_>) -> ! {
    crate::print(&alloc::format!("{cause}\n"));
    exit(1)
}
