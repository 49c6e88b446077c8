//! An open document, kept in step with the editor's.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use lsp_types::{TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};
use percent_encoding::percent_decode_str;
use ropey::Rope;

use crate::handshake::Session;
use crate::language::Language;
use crate::positions::Encoding;

/// Cheap to clone, as clones share their text.
#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    /// `None` for what is not a local file.
    pub path: Option<PathBuf>,
    pub language: Language,
    /// The editor's number for this text.
    pub version: i32,
    pub text: Rope,
}

impl Document {
    pub fn new(item: TextDocumentItem, session: &Session) -> Self {
        let (id, path) = (item.language_id.as_str(), path_of(item.uri.as_ref()));
        Self {
            language: Language::new(id, path.as_deref(), session.settings.format_of),
            path,
            uri: item.uri,
            version: item.version,
            text: item.text.into(),
        }
    }

    pub fn apply(&mut self, change: Change, encoding: Encoding) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text.into(),
            Change::TextDocumentContentChangePartial(part) => {
                let replaced = encoding.chars(&self.text, part.range);
                self.text.remove(replaced.clone());
                self.text.insert(replaced.start, &part.text);
            }
        }
    }
}

/// The local file that `uri` names, if any.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = uri.strip_prefix("file://")?;
    let path = path.strip_prefix("localhost").unwrap_or(path);
    path.starts_with('/')
        .then(|| OsString::from_vec(percent_decode_str(path).collect()).into())
}
