//! Reads and writes what C points to. Each unsafe function needs a pointer that is null, or valid for its use.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::error::{Code, Outcome};

/// Marks a definition that came from its default, and not from zeros or whatever was on the stack.
pub(crate) const DEFINED: u32 = 0x6E61_7631;

fn check<T>(pointer: *const T, name: &str) -> Outcome {
    match pointer {
        _ if pointer.is_null() => Err(Code::NullPointer.because(format_args!("`{name}` is null"))),
        _ if !pointer.is_aligned() => Err(Code::BadInput.because(format_args!("`{name}` is not aligned"))),
        _ => Ok(()),
    }
}

/// A definition. Each starts with its mark, which is looked at before any field that might not be valid.
pub(crate) unsafe fn definition<'a, T>(def: *const T) -> Outcome<&'a T> {
    check(def, "def")?;
    if unsafe { def.cast::<u32>().read() } != DEFINED {
        return Err(Code::BadInput.because("the definition must start from its navDefault function"));
    }
    Ok(unsafe { &*def })
}

/// A place for a result. Take it before doing the work, so that a null pointer changes nothing.
pub(crate) unsafe fn output<'a, T>(out: *mut T, name: &str) -> Outcome<&'a mut MaybeUninit<T>> {
    check(out, name)?;
    Ok(unsafe { &mut *out.cast() })
}

/// An empty list may be null.
pub(crate) unsafe fn list<'a, T>(items: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(items, name)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Code::BadInput.because(format_args!("`{name}` cannot have {count} items")));
    }
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    check(text, name)?;
    let text = unsafe { CStr::from_ptr(text) }.to_str();
    text.map_err(|_| Code::BadInput.because(format_args!("`{name}` is not UTF-8")))
}

/// The caller's buffer for a list of results. It counts those that do not fit too.
pub(crate) struct Buffer<'a, T> {
    items: *mut T,
    capacity: usize,
    length: usize,
    count: &'a mut MaybeUninit<usize>,
}

impl<T> Buffer<'_, T> {
    pub(crate) unsafe fn new(items: *mut T, capacity: usize, count: *mut usize) -> Outcome<Self> {
        let count = unsafe { output(count, "count") }?;
        count.write(0);
        if capacity > 0 {
            check(items, "the buffer")?;
        }
        Ok(Self { items, capacity, length: 0, count })
    }

    pub(crate) fn push(&mut self, item: T) {
        if self.length < self.capacity {
            // SAFETY: `new` was promised room for so many.
            unsafe { self.items.add(self.length).write(item) };
        }
        self.length += 1;
    }

    /// Adds the last items, and gives the count.
    pub(crate) fn fill(mut self, items: impl IntoIterator<Item = T>) -> Outcome {
        items.into_iter().for_each(|item| self.push(item));
        let Self { length, capacity, count, .. } = self;
        count.write(length);
        if length > capacity {
            return Err(Code::ShortBuffer.because(format_args!("the buffer holds {capacity}, but {length} are needed")));
        }
        Ok(())
    }
}

impl Buffer<'_, c_char> {
    /// Ends it with a zero, even if that cuts the text short.
    pub(crate) fn spell(self, text: &str) -> Outcome {
        let kept = self.capacity.saturating_sub(1);
        self.fill(text.bytes().chain([0]).enumerate().map(|(at, byte)| if at < kept { byte as c_char } else { 0 }))
    }
}
