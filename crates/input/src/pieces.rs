//! Reads a text of any size a few paragraphs at a time.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::InputError;

/// A piece ends at the first blank line past this size, or at any line end past four times it.
const PIECE_BYTES: usize = 1 << 18;

/// Calls `each` with the pieces of a text in UTF-8 or, after a byte-order mark, UTF-16.
pub fn read_in_pieces(input: impl Read, mut each: impl FnMut(&str)) -> io::Result<()> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    let mut input = BufReader::new(decoder.utf8_passthru(true).strip_bom(true).build(input));
    let mut piece = String::new();
    let refuse = |error: InputError| io::Error::new(ErrorKind::InvalidData, error);
    for line in 1.. {
        let start = piece.len();
        let read = input
            .read_line(&mut piece)
            .map_err(|error| match error.kind() {
                ErrorKind::InvalidData => refuse(InputError::Encoding {
                    line,
                    encoding: "UTF-8",
                }),
                _ => error,
            })?;
        if read == 0 {
            break;
        }
        if piece[start..].contains('\0') {
            return Err(refuse(InputError::Binary { line }));
        }
        let is_blank = piece[start..].trim().is_empty();
        if is_blank && piece.len() > PIECE_BYTES || piece.len() > 4 * PIECE_BYTES {
            each(&piece);
            piece.clear();
        }
    }
    each(&piece);
    Ok(())
}
