//! Compiles `proto/` in pure Rust, so that a build needs no `protoc`.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");

    let mut compiler = protox::Compiler::new(["proto"])?;
    compiler
        .include_source_info(true)
        .include_imports(true)
        .open_file("spelld/v1/admin.proto")?
        .open_file("spelld/v1/speller.proto")?;
    let descriptors = compiler.encode_file_descriptor_set();
    let out_dir = env::var("OUT_DIR")?;
    fs::write(Path::new(&out_dir).join("descriptors.bin"), &descriptors)?;

    // Sorted maps make replies repeatable; `Bytes` lets a corpus be decoded without a copy.
    tonic_prost_build::configure()
        .build_transport(false)
        .btree_map(".")
        .bytes(".")
        .compile_fds(compiler.file_descriptor_set())?;
    pbjson_build::Builder::new()
        .register_descriptors(&descriptors)?
        .btree_map(["."])
        .emit_fields()
        .build(&[".spelld"])?;
    Ok(())
}
