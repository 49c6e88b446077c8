//! A borrowed string in C's layout.
#![allow(unsafe_code)]

use std::{fmt, marker::PhantomData, slice, str};

/// UTF-8 text as a pointer and a length in bytes, with no terminating NUL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub(crate) start: *const u8,
    pub(crate) len: usize,
    borrow: PhantomData<&'a str>,
}

// SAFETY: a `Text` is a `&str` in another layout.
unsafe impl Send for Text<'_> {}
// SAFETY: as above.
unsafe impl Sync for Text<'_> {}

impl<'a> Text<'a> {
    /// Borrows `text`.
    #[inline]
    pub const fn new(text: &'a str) -> Self {
        Self {
            start: text.as_ptr(),
            len: text.len(),
            borrow: PhantomData,
        }
    }

    /// Reads text that a plugin in another language may have made. `None` if it is not UTF-8.
    pub fn checked(self) -> Option<&'a str> {
        if self.start.is_null() {
            return Some("");
        }
        // SAFETY: a `Text` that is not null points to `len` bytes that live for `'a`.
        str::from_utf8(unsafe { slice::from_raw_parts(self.start, self.len) }).ok()
    }

    /// Reads text that was made by [`Text::new`], as all that the host sends is.
    #[inline]
    pub(crate) fn as_str(self) -> &'a str {
        // SAFETY: the fields are those of a `&'a str`.
        unsafe { str::from_utf8_unchecked(slice::from_raw_parts(self.start, self.len)) }
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.checked().unwrap_or("(not UTF-8)").fmt(f)
    }
}
