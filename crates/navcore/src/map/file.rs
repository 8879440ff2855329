//! Opens a map from a file, by reading it or by mapping it into memory. This is the crate's only `unsafe` code.

use alloc::vec::Vec;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Map;
use crate::OpenError;

/// No `.nav` file is longer, and a device that never ends must not be read for ever.
const MOST_BYTES: u64 = i32::MAX as u64;

impl Map<'static> {
    /// Reads a `.nav` file. Nothing that happens to the file afterwards affects the map.
    ///
    /// Fails if the file cannot be read, or as [`from_bytes`](Self::from_bytes) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = path.as_ref();
        Self::from_bytes(read(path).map_err(|cause| OpenError::Io { path: path.into(), cause })?)
    }

    /// As [`open`](Self::open), but on 64-bit Unix it maps the file into memory.
    ///
    /// That saves little time. It suits a large world, since the system can drop pages that are not in use, and share
    /// them between processes. Where a file cannot be mapped, it is read.
    ///
    /// # Safety
    ///
    /// Nothing may write into the file or shorten it while the map lasts, as `cp` and many asset tools do. It is safe to
    /// delete the file, or to rename another over it, as `navbake` does.
    #[allow(unsafe_code)]
    pub unsafe fn open_mapped(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        #[cfg(all(unix, target_pointer_width = "64"))]
        if let Some(mapping) = File::open(&path).ok().and_then(|file| mapping::Mapping::new(&file)) {
            return Self::from_bytes(mapping);
        }
        Self::open(path)
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(MOST_BYTES) as usize);
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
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
            // SAFETY: the pages stay mapped until the drop, and `open_mapped` requires that nobody changes the file.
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
