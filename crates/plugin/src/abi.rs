//! The C ABI between the host and a plugin. A Rust author needs none of it: see [`crate::export!`].
//!
//! A plugin exports one function, named [`ENTRY_SYMBOL`], which returns a [`PluginTable`]. That
//! table and all that it points to stay unchanged for as long as the process lives.
//!
//! - Nothing allocated on one side is freed on the other. The host owns the scores and the
//!   [`Message`]; the plugin owns its instances.
//! - What the host passes is valid only during the call, is never null, and its text is UTF-8.
//! - Every function may be called from any thread and from many at once, and none may unwind.
//! - A struct that starts with its size may gain fields at its end within one [`VERSION`]. A reader
//!   ignores the fields that it does not know.
#![allow(unsafe_code)]

use std::ffi::c_void;

pub use crate::text::Text;
use crate::{Batch, Parameter, Score};

/// Changes whenever a plugin built before would be misread.
pub const VERSION: u32 = 1;

/// The name of the one function that a plugin exports, an [`EntryFn`].
pub const ENTRY_SYMBOL: &str = "spelld_plugin";

/// Returns the plugin's table.
pub type EntryFn = unsafe extern "C" fn() -> *const PluginTable;

/// Makes an instance from one value for each declared parameter, in the order declared.
pub type CreateFn = unsafe extern "C" fn(
    values: *const Text<'_>,
    instance: *mut *mut c_void,
    message: *mut Message,
) -> Status;

/// Frees an instance, after its last use.
pub type DestroyFn = unsafe extern "C" fn(instance: *mut c_void);

/// Writes one score for each candidate of the batch.
pub type ScoreFn = unsafe extern "C" fn(
    instance: *const c_void,
    batch: *const Batch<'_>,
    scores: *mut Score,
    message: *mut Message,
) -> Status;

/// How a call ended. Unless it is [`OK`], the plugin says why in the [`Message`].
pub type Status = u32;
/// The call did its work.
pub const OK: Status = 0;
/// The input or a parameter is at fault.
pub const REFUSED: Status = 1;
/// The metric is at fault.
pub const FAILED: Status = 2;

/// [`Order::BySimilarity`](crate::Order::BySimilarity) in a table.
pub const ORDER_BY_SIMILARITY: u32 = 0;
/// [`Order::ByDistance`](crate::Order::ByDistance) in a table.
pub const ORDER_BY_DISTANCE: u32 = 1;

/// All that a plugin exports.
#[repr(C)]
pub struct PluginTable {
    /// [`VERSION`]. It comes first in every version of the ABI.
    pub abi_version: u32,
    /// The size of this struct in bytes.
    pub size: u32,
    /// One pointer for each metric, so that their tables can grow.
    pub metrics: *const *const MetricTable,
    /// At least 1.
    pub metric_count: usize,
}

/// One metric. The fields mean what the items of [`Metric`](crate::Metric) do.
#[repr(C)]
pub struct MetricTable {
    /// The size of this struct in bytes.
    pub size: u32,
    /// [`ORDER_BY_SIMILARITY`] or [`ORDER_BY_DISTANCE`].
    pub order: u32,
    /// The longest string that it takes, in characters; at least 1.
    pub max_chars: u32,
    /// Up to how many edits fewer edits always rank first.
    pub ranks_by_edits_up_to: u32,
    /// What requests call it.
    pub name: Text<'static>,
    /// Its version.
    pub version: Text<'static>,
    /// What it measures.
    pub description: Text<'static>,
    /// What a request may set. May be null if there is nothing.
    pub parameters: *const Parameter,
    /// The length of `parameters`.
    pub parameter_count: usize,
    /// May be null if there are no parameters: the instance is then null.
    pub create: Option<CreateFn>,
    /// May be null if there is nothing to free.
    pub destroy: Option<DestroyFn>,
    /// Required.
    pub score: Option<ScoreFn>,
}

// SAFETY: a table and all that it points to are never written.
unsafe impl Sync for PluginTable {}
// SAFETY: as above.
unsafe impl Sync for MetricTable {}

/// The host's buffer for the reason why a call failed: UTF-8, ended by a NUL.
#[repr(C)]
pub struct Message([u8; Self::CAPACITY]);

impl Message {
    /// Its size in bytes, the NUL included.
    pub const CAPACITY: usize = 256;
    /// No text.
    pub const EMPTY: Self = Self([0; Self::CAPACITY]);

    /// Holds as much of `text` as fits.
    pub(crate) fn new(text: &str) -> Self {
        let kept = text.floor_char_boundary(Self::CAPACITY - 1);
        let mut message = Self::EMPTY;
        message.0[..kept].copy_from_slice(&text.as_bytes()[..kept]);
        message
    }

    /// The text, whatever a plugin left in the buffer.
    pub fn text(&self) -> String {
        let before_nul = self.0.split(|&byte| byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(before_nul).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_is_cut_between_characters() {
        assert_eq!(Message::new(&"é".repeat(200)).text(), "é".repeat(127));
    }

    #[test]
    fn a_message_with_no_nul_ends_with_its_buffer() {
        assert_eq!(
            Message([b'x'; Message::CAPACITY]).text().len(),
            Message::CAPACITY
        );
    }
}
