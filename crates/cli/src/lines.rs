//! Reads lines of text in the groups in which they arrive.
//!
//! A person's line is handed over as soon as it is typed, and a file's come thousands at a time.

use std::io::{self, BufRead};

use encoding_rs::{Decoder, UTF_8};

/// Far longer than any word: input without line ends is refused instead of filling memory.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Lines of UTF-8 or, after a byte-order mark, UTF-16. Bytes that are neither become U+FFFD.
pub struct Lines<R> {
    input: R,
    decoder: Decoder,
    unfinished: String,
    ended: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            decoder: UTF_8.new_decoder(),
            unfinished: String::new(),
            ended: false,
        }
    }

    /// Waits for at least one line, and returns all that are ready, trimmed. `None` is the end.
    pub fn next_group(&mut self) -> io::Result<Option<Vec<String>>> {
        while !self.ended {
            self.read_more()?;
            let finished = if self.ended {
                self.unfinished.len()
            } else {
                self.unfinished.rfind('\n').map_or(0, |end| end + 1)
            };
            if finished > 0 {
                let lines = self.unfinished[..finished].lines();
                let group = lines.map(|line| line.trim().to_owned()).collect();
                self.unfinished.drain(..finished);
                return Ok(Some(group));
            }
            if self.unfinished.len() > MAX_LINE_BYTES {
                let reason = format!("it is over the limit of {MAX_LINE_BYTES} bytes");
                return Err(io::Error::new(io::ErrorKind::InvalidData, reason));
            }
        }
        Ok(None)
    }

    fn read_more(&mut self) -> io::Result<()> {
        let bytes = self.input.fill_buf()?;
        self.ended = bytes.is_empty();
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        self.unfinished.reserve(room.unwrap_or(bytes.len()));
        let (_, read, _) = self
            .decoder
            .decode_to_string(bytes, &mut self.unfinished, self.ended);
        self.input.consume(read);
        Ok(())
    }
}
