//! Brings a file's bytes into memory. This is the crate's only `unsafe` code.

use alloc::boxed::Box;
use alloc::vec::Vec;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub(super) fn load(path: &Path) -> io::Result<Box<dyn AsRef<[u8]> + Send + Sync>> {
    let file = File::open(path)?;
    #[cfg(all(unix, target_pointer_width = "64"))]
    if let Some(mapping) = mapping::Mapping::new(&file) {
        return Ok(Box::new(mapping));
    }
    // No .nav file is longer, and a device that never ends must not be read for ever.
    let mut bytes = Vec::new();
    file.take(i32::MAX as u64).read_to_end(&mut bytes)?;
    Ok(Box::new(bytes))
}

#[cfg(all(unix, target_pointer_width = "64"))]
#[allow(unsafe_code)]
mod mapping {
    use core::ffi::{c_int, c_void};
    use std::fs::File;
    use std::os::fd::AsRawFd;

    const PROT_READ: c_int = 1;
    const MAP_PRIVATE: c_int = 2;
    const MAP_FAILED: isize = -1;

    unsafe extern "C" {
        fn mmap(address: *mut c_void, length: usize, access: c_int, flags: c_int, file: c_int, at: i64) -> *mut c_void;
        fn munmap(address: *mut c_void, length: usize) -> c_int;
    }

    pub(super) struct Mapping {
        address: *mut c_void,
        length: usize,
    }

    // SAFETY: the pages are read-only and belong to this value alone.
    unsafe impl Send for Mapping {}
    // SAFETY: as for `Send`.
    unsafe impl Sync for Mapping {}

    impl Mapping {
        /// `None` for what cannot be mapped, such as a pipe or an empty file.
        pub(super) fn new(file: &File) -> Option<Self> {
            let length = usize::try_from(file.metadata().ok()?.len()).ok()?;
            // SAFETY: with a null address the system picks unused pages, and it checks the other arguments.
            let address = unsafe { mmap(core::ptr::null_mut(), length, PROT_READ, MAP_PRIVATE, file.as_raw_fd(), 0) };
            (address as isize != MAP_FAILED).then(|| Self { address, length })
        }
    }

    impl AsRef<[u8]> for Mapping {
        fn as_ref(&self) -> &[u8] {
            // SAFETY: the pages stay mapped until the drop, and `Map::open` asks that nobody changes the file.
            unsafe { core::slice::from_raw_parts(self.address.cast(), self.length) }
        }
    }

    impl Drop for Mapping {
        fn drop(&mut self) {
            // SAFETY: this is the range that `mmap` gave, and no borrow of it outlives `self`.
            unsafe { munmap(self.address, self.length) };
        }
    }
}
