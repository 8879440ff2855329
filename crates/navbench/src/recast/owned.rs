//! A C++ object that is freed when it is dropped.

use std::ptr::NonNull;

pub(super) struct Owned<T> {
    pointer: NonNull<T>,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// # Safety
    /// `pointer` must be null or have no other owner, and `free` must be the function that releases it.
    pub(super) unsafe fn new(pointer: *mut T, free: unsafe extern "C" fn(*mut T)) -> Result<Self, &'static str> {
        Ok(Self { pointer: NonNull::new(pointer).ok_or("it ran out of memory")?, free })
    }

    pub(super) fn raw(&self) -> *mut T {
        self.pointer.as_ptr()
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the caller of `new` promised that this is the only owner, and the right function.
        unsafe { (self.free)(self.raw()) }
    }
}
