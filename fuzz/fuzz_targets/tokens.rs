//! Tokens are in order and on character boundaries, in every format.
#![no_main]

use std::convert::Infallible;

use libfuzzer_sys::fuzz_target;
use spelld_fuzz::text::{FORMATS, assert_spans};

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for format in FORMATS {
        let mut spans = Vec::new();
        let Ok(()) = spelld_text::tokens::scan(&text, format, |token| {
            spans.push(token.span);
            Ok::<_, Infallible>(())
        });
        assert_spans(&text, &spans);
    }
});
