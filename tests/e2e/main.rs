//! End to end: the real binary, real sockets and real plugin files.
//!
//! This is one executable, because linking takes longer than most of these tests.

mod access;
mod admin;
mod authoring;
mod building;
mod check_files;
mod cli;
mod compare;
mod config;
mod correct;
mod dictionaries;
mod evaluate;
mod evaluate_texts;
mod filter;
mod fix_files;
mod fix_records;
mod formats;
mod harness;
mod help;
mod hunspell;
mod jargon;
mod layers;
mod lifecycle;
mod limits;
mod lsp;
mod lsp_client;
mod lsp_words;
mod memory;
mod plugin_kit;
mod plugins;
mod ranking;
mod reloading;
mod stream;
mod swapping;
mod telemetry;
mod text_cases;
mod texts;
mod training;
mod web;
mod word_files;
mod word_kit;
mod words;
