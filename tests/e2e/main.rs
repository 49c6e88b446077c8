//! End to end: the real binary, real sockets and real plugin files.
//!
//! This is one executable, because linking takes longer than most of these tests.

mod admin;
mod authoring;
mod cli;
mod compare;
mod correct;
mod dictionaries;
mod evaluate;
mod harness;
mod lifecycle;
mod plugin_kit;
mod plugins;
mod ranking;
mod stream;
mod swapping;
mod training;
