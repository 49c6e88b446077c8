//! The editor front: a language server that turns edits into `Check` requests.
//!
//! One thread owns the open documents and never waits for a check, so a slow or absent daemon does
//! not hold the editor up. A second checks one document at a time, with no suggestions; the edits
//! that arrive meanwhile make one more check, and the answer for an older text is dropped. A third
//! answers requests for code actions, which is when suggestions are worked out.

mod actions;
mod document;
mod handshake;
mod language;
mod positions;
mod server;
mod settings;
mod snapshot;
mod transport;
mod word_lists;

use std::io;
use std::sync::Arc;

use spelld_proto::{CheckRequest, CheckResponse};

pub use settings::{Settings, Severity};

/// What editors show as the source of a finding.
const NAME: &str = "spelld";

/// What answers `Check`: the service in process, or a daemon.
pub trait Checker: Send + Sync {
    /// A checker that reads the user's own word list must first take in any change to it.
    ///
    /// The error is shown to the user, and the request is tried again later.
    fn check(&self, request: CheckRequest) -> Result<CheckResponse, String>;
}

/// Why a session broke off. Only the kind is kept, as the message would quote the user's text.
#[derive(Debug, thiserror::Error)]
#[error("cannot exchange messages with the editor: {0}")]
pub struct LspError(io::ErrorKind);

/// How the editor ended a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It asked for a shutdown first.
    Orderly,
    /// It did not.
    Abrupt,
}

/// Serves one editor on standard input and output, until it leaves.
pub fn serve(checker: Arc<dyn Checker>, settings: Settings) -> Result<Ending, LspError> {
    let (editor, finish) = transport::stdio();
    let session = handshake::agree(&editor, &settings);
    let ending = session.map_or(Ending::Abrupt, move |it| server::run(editor, checker, it));
    finish().map_err(|error| LspError(error.kind()))?;
    Ok(ending)
}
