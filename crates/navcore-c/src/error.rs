//! Error codes, their messages, and the guard that keeps a panic from C.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::Display;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use navcore::{BadInput, ChangeError, OpenError, PathError};
use navcrowd::CrowdError;

/// A longer message is cut short.
const MESSAGE_BYTES: usize = 1024;

thread_local! {
    static MESSAGE: RefCell<[u8; MESSAGE_BYTES]> = const { RefCell::new([0; MESSAGE_BYTES]) };
}

/// What a call returns. Later versions may add codes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    /// It worked.
    Ok = 0,
    /// Both ends are on the map, but no open way joins them.
    Unreachable = 1,
    /// A point is not near any ground.
    OffMap = 2,
    /// The answer depends on a chunk that is not loaded.
    NotLoaded = 3,
    /// A value is NaN, out of range or an unknown name, or a definition did not start from its default.
    BadInput = 4,
    /// A pointer is null.
    NullPointer = 5,
    /// An id is zero, of another kind, or of something that has been destroyed.
    BadHandle = 6,
    /// The buffer is too small. The count says what it needs.
    ShortBuffer = 7,
    /// Another thread, or the call that this callback is in, is using the object.
    Busy = 8,
    /// A file cannot be read, or some bytes are damaged, too new, or for another map.
    BadFile = 9,
    /// The level cannot be baked.
    #[cfg_attr(not(feature = "bake"), expect(dead_code))]
    BakeFailed = 10,
    /// The library was built without the `bake` feature.
    #[cfg_attr(feature = "bake", expect(dead_code))]
    Unsupported = 11,
    /// A fault in the library. Please report it, and destroy the objects that the call was given.
    Internal = 12,
    /// The bake's `isCancelled` returned true.
    #[cfg_attr(not(feature = "bake"), expect(dead_code))]
    Cancelled = 13,
}

pub(crate) type Outcome<T = ()> = Result<T, Code>;

impl Code {
    /// Leaves the message for `navGetError`.
    #[cold]
    pub(crate) fn because(self, message: impl Display) -> Code {
        MESSAGE.with_borrow_mut(|buffer| {
            buffer.fill(0);
            _ = write!(&mut buffer[..MESSAGE_BYTES - 1], "{message}");
            let whole = buffer.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
            buffer[whole..].fill(0);
        });
        self
    }
}

#[inline]
pub(crate) fn guard(work: impl FnOnce() -> Outcome) -> Code {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome.err().unwrap_or(Code::Ok),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Code::Internal.because(format_args!("a fault in navcore: {}", text.unwrap_or("no message")))
        }
    }
}

/// Why the last call that failed on this thread did so, in UTF-8. It is never null, and lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn navGetError() -> *const c_char {
    MESSAGE.with(|buffer| buffer.as_ptr().cast())
}

impl From<BadInput> for Code {
    fn from(error: BadInput) -> Code {
        if matches!(error, BadInput::NotLoaded(_)) { Code::NotLoaded } else { Code::BadInput }.because(error)
    }
}

impl From<OpenError> for Code {
    fn from(error: OpenError) -> Code {
        Code::BadFile.because(error)
    }
}

impl From<PathError> for Code {
    fn from(error: PathError) -> Code {
        match error {
            PathError::BadInput(cause) => cause.into(),
            PathError::OffMap { .. } => Code::OffMap.because(error),
            PathError::NotLoaded(_) => Code::NotLoaded.because(error),
            _ => Code::Unreachable.because(error),
        }
    }
}

impl From<ChangeError> for Code {
    fn from(error: ChangeError) -> Code {
        use ChangeError::{Damaged, NotAChunk, NotAPatch, OtherState, OtherWorld, TooNew};
        match error {
            ChangeError::BadInput(cause) => cause.into(),
            ChangeError::StaleId => Code::BadHandle.because(error),
            ChangeError::OffMap { .. } => Code::OffMap.because(error),
            ChangeError::NotLoaded(_) => Code::NotLoaded.because(error),
            Damaged(_) | NotAChunk | NotAPatch | OtherState | OtherWorld | TooNew => Code::BadFile.because(error),
            _ => Code::BadInput.because(error),
        }
    }
}

impl From<CrowdError> for Code {
    fn from(error: CrowdError) -> Code {
        match error {
            CrowdError::BadInput(cause) => cause.into(),
            CrowdError::StaleId => Code::BadHandle.because(error),
            CrowdError::OffMap { .. } => Code::OffMap.because(error),
            _ => Code::BadInput.because(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message() -> String {
        // SAFETY: the buffer always ends in a zero.
        unsafe { std::ffi::CStr::from_ptr(navGetError()) }.to_str().unwrap().to_owned()
    }

    #[test]
    fn a_panic_becomes_a_code_with_its_message() {
        assert_eq!(guard(|| panic!("the cause")), Code::Internal);
        assert!(message().contains("the cause"));
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        Code::BadInput.because("é".repeat(MESSAGE_BYTES));
        assert_eq!(message(), "é".repeat(MESSAGE_BYTES / 2 - 1));
    }
}
