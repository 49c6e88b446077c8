//! The generated messages, client and server of `spelld.v1`.
//!
//! Through serde, every message reads and writes proto JSON, zero values included.

mod evaluation;
mod text;

#[allow(missing_docs, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/spelld.v1.rs"));
    include!(concat!(env!("OUT_DIR"), "/spelld.v1.serde.rs"));
}

pub use generated::*;

/// The encoded descriptors of the proto files, comments included, for server reflection.
pub const FILE_DESCRIPTOR_SET: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
