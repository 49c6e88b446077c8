//! The input of one call to a metric.
#![allow(unsafe_code)]

use std::{marker::PhantomData, slice};

use crate::{Candidate, text::Text};

/// One typed word and its candidates, in the ABI's layout.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The size of this struct as the host knows it, so that it can grow at its end.
    pub(crate) size: usize,
    pub(crate) typed: Text<'a>,
    pub(crate) candidates: *const Candidate<'a>,
    pub(crate) candidate_count: usize,
    borrow: PhantomData<&'a [Candidate<'a>]>,
}

impl<'a> Batch<'a> {
    /// Borrows `typed` and `candidates`.
    #[inline]
    pub fn new(typed: &'a str, candidates: &'a [Candidate<'a>]) -> Self {
        Self {
            size: size_of::<Self>(),
            typed: Text::new(typed),
            candidates: candidates.as_ptr(),
            candidate_count: candidates.len(),
            borrow: PhantomData,
        }
    }

    /// The word to be corrected, or the first string of a comparison.
    #[inline]
    pub fn typed(&self) -> &'a str {
        self.typed.as_str()
    }

    /// The strings to score against it.
    #[inline]
    pub fn candidates(&self) -> &'a [Candidate<'a>] {
        // SAFETY: the fields are those of a `&'a [Candidate]`.
        unsafe { slice::from_raw_parts(self.candidates, self.candidate_count) }
    }
}
