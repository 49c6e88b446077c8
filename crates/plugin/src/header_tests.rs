//! Keeps `include/spelld_plugin.h` in step with the Rust types: the C compiler checks Rust's
//! sizes, offsets and constants against the header's.

use std::{
    io::Write,
    mem::offset_of,
    process::{Command, Stdio},
};

use crate::{
    Batch, Candidate, Parameter, Score,
    abi::{self, Message, MetricTable, PluginTable, Status, Text},
};

fn size_of_field<T, F>(_: fn(&T) -> &F) -> usize {
    size_of::<F>()
}

/// C expressions about a type, each with its value in Rust. `as` gives a field's name in C.
macro_rules! layout {
    ($rust:ty, $c:ident $(, $field:tt $(as $renamed:ident)?)*) => {
        vec![
            (format!("sizeof({})", stringify!($c)), size_of::<$rust>()),
            (format!("_Alignof({})", stringify!($c)), align_of::<$rust>()),
            $(
                (
                    format!("offsetof({}, {})", stringify!($c), [$(stringify!($renamed),)? stringify!($field)][0]),
                    offset_of!($rust, $field),
                ),
                (
                    format!("sizeof((({} *)0)->{})", stringify!($c), [$(stringify!($renamed),)? stringify!($field)][0]),
                    size_of_field(|value: &$rust| &value.$field),
                ),
            )*
        ]
    };
}

#[test]
fn the_header_agrees_with_the_rust_types() {
    #[rustfmt::skip]
    let layouts = [
        layout!(Status, spelld_status),
        layout!(Message, spelld_message),
        layout!(Text<'_>, spelld_text, start, len),
        layout!(Candidate<'_>, spelld_candidate, text, edits, log_frequency),
        layout!(Batch<'_>, spelld_batch, size, typed, candidates, candidate_count),
        layout!(Score, spelld_score, similarity, distance),
        layout!(Parameter, spelld_parameter, name, default as default_value, description),
        layout!(PluginTable, spelld_plugin_table, abi_version, size, metrics, metric_count),
        layout!(MetricTable, spelld_metric, size, order, max_chars, ranks_by_edits_up_to, name,
            version, description, parameters, parameter_count, create, destroy, score),
    ];
    let constants = [
        ("SPELLD_ABI_VERSION", abi::VERSION),
        ("SPELLD_OK", abi::OK),
        ("SPELLD_REFUSED", abi::REFUSED),
        ("SPELLD_FAILED", abi::FAILED),
        ("SPELLD_ORDER_BY_SIMILARITY", abi::ORDER_BY_SIMILARITY),
        ("SPELLD_ORDER_BY_DISTANCE", abi::ORDER_BY_DISTANCE),
        ("SPELLD_UNKNOWN_EDITS", Candidate::UNKNOWN_EDITS),
        ("SPELLD_MESSAGE_CAPACITY", Message::CAPACITY as u32),
    ];
    let constants = constants.map(|(name, value)| (name.to_owned(), value as usize));

    let mut source = String::from(include_str!("../include/spelld_plugin.h"));
    for (expression, value) in layouts.into_iter().flatten().chain(constants) {
        source += &format!("_Static_assert({expression} == {value}, \"{expression}\");\n");
    }
    let entry = abi::ENTRY_SYMBOL;
    source += &format!("const spelld_plugin_table *(*entry)(void) = {entry};\n");

    let mut compiler = Command::new("cc")
        .args("-std=c11 -Wall -Wextra -pedantic -Werror -fsyntax-only -x c -".split(' '))
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = compiler.stdin.take().unwrap();
    input.write_all(source.as_bytes()).unwrap();
    drop(input);
    assert!(compiler.wait().unwrap().success());
}
