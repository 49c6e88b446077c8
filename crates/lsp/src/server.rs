//! Takes the editor's messages, and keeps every open document's diagnostics up to date.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Sender, select_biased, tick, unbounded};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::{
    CodeActionKind, CodeActionParams, Diagnostic, DidChangeTextDocumentParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, LspNotificationMethod, LspRequestMethod,
    MessageType, PublishDiagnosticsNotification, PublishDiagnosticsParams, ShowMessageNotification,
    ShowMessageParams, Uri,
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use spelld_service::ExtraWords;
use spelld_service::limits::MAX_TEXT_BYTES;

use crate::actions::{self, AddWord};
use crate::document::{Document, path_of};
use crate::handshake::Session;
use crate::snapshot::Snapshot;
use crate::transport::Editor;
use crate::word_lists::WordLists;
use crate::{Checker, Ending};

/// How often failed checks are tried again, and the word lists are looked at for changes.
const UPKEEP: Duration = Duration::from_millis(500);

type Job = Box<dyn FnOnce() -> Done + Send>;

enum Done {
    Check {
        uri: Uri,
        revision: u64,
        outcome: Result<Vec<Diagnostic>, Failure>,
    },
    Request(Response),
}

/// Why a job has no result.
struct Failure {
    cause: String,
    /// The same job would fail again.
    is_lasting: bool,
}

struct Open {
    document: Document,
    words: Arc<ExtraWords>,
    /// Rises, across all documents, whenever the text or the words change.
    revision: u64,
    state: State,
}

#[derive(PartialEq, Eq)]
enum State {
    Due,
    /// This revision is being checked, or has been.
    Taken,
    Failed,
}

/// A request's error.
struct Refusal(ErrorCode, String);

struct Server {
    editor: Editor,
    session: Arc<Session>,
    checker: Arc<dyn Checker>,
    lists: WordLists,
    open: HashMap<Uri, Open>,
    revisions: u64,
    checks: Sender<Job>,
    is_checking: bool,
    requests: Sender<Job>,
    /// The user has been told of a failure, and is not told again until the checks succeed.
    has_warned: bool,
    ending: Ending,
}

pub fn run(editor: Editor, checker: Arc<dyn Checker>, session: Session) -> Ending {
    let (report, done) = unbounded();
    let upkeep = tick(UPKEEP);
    let mut server = Server {
        editor,
        lists: WordLists::new(&session),
        session: session.into(),
        checker,
        open: HashMap::new(),
        revisions: 0,
        checks: worker(report.clone()),
        is_checking: false,
        requests: worker(report),
        has_warned: false,
        ending: Ending::Abrupt,
    };
    loop {
        // An edit that is waiting makes a result stale, so it goes first.
        select_biased! {
            recv(server.editor.messages) -> message => match message {
                Ok(Message::Request(request)) => server.on_request(request),
                Ok(Message::Notification(notification)) => server.on_notification(notification),
                Ok(Message::Response(_)) => {}
                Err(_) => return server.ending,
            },
            recv(done) -> done => server.on_done(done.expect("the workers outlive the loop")),
            recv(upkeep) -> _ => server.on_upkeep(),
        }
        server.start_check();
    }
}

/// It is never joined, so that a call which hangs cannot delay the exit.
fn worker(report: Sender<Done>) -> Sender<Job> {
    let (submit, jobs) = unbounded::<Job>();
    thread::spawn(move || jobs.iter().try_for_each(|job| report.send(job()).ok()));
    submit
}

/// A panic costs this job alone, and not its worker.
fn attempt<T>(job: impl FnOnce() -> Result<T, String>) -> Result<T, Failure> {
    let (cause, is_lasting) = match catch_unwind(AssertUnwindSafe(job)) {
        Ok(Ok(result)) => return Ok(result),
        Ok(Err(cause)) => (cause, false),
        Err(_) => ("an internal error".into(), true),
    };
    Err(Failure { cause, is_lasting })
}

impl Server {
    fn on_request(&mut self, Request { id, method, params }: Request) {
        let outcome = match method.as_str().into() {
            _ if self.ending == Ending::Orderly => Err(Refusal(
                ErrorCode::InvalidRequest,
                "the server has shut down".into(),
            )),
            LspRequestMethod::Shutdown => {
                self.ending = Ending::Orderly;
                self.open.clear();
                Ok(())
            }
            LspRequestMethod::TextDocumentCodeAction => match parse(params) {
                Ok(params) => return self.start_actions(id, params),
                Err(refusal) => Err(refusal),
            },
            LspRequestMethod::WorkspaceExecuteCommand => self.add_word(params),
            _ => Err(Refusal(
                ErrorCode::MethodNotFound,
                format!("{method} is not supported"),
            )),
        };
        self.editor.respond(match outcome {
            Ok(()) => Response::new_ok(id, ()),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn on_notification(&mut self, Notification { method, params }: Notification) {
        let outcome = match method.as_str().into() {
            LspNotificationMethod::TextDocumentDidOpen => parse(params).map(|it| self.on_open(it)),
            LspNotificationMethod::TextDocumentDidChange => {
                parse(params).map(|it| self.on_change(it))
            }
            LspNotificationMethod::TextDocumentDidClose => {
                parse(params).map(|it| self.on_close(it))
            }
            _ => Ok(()),
        };
        if outcome.is_err() {
            self.warn(format!("ignored a malformed {method}"));
        }
    }

    fn on_open(&mut self, params: DidOpenTextDocumentParams) {
        let document = Document::new(params.text_document, &self.session);
        let open = Open {
            words: self.lists.words_for(document.path.as_deref()),
            document,
            revision: next(&mut self.revisions),
            state: State::Due,
        };
        self.open.insert(open.document.uri.clone(), open);
    }

    fn on_change(&mut self, params: DidChangeTextDocumentParams) {
        let uri = &params.text_document.text_document_identifier.uri;
        let Some(open) = self.open.get_mut(uri) else {
            return;
        };
        for change in params.content_changes {
            open.document.apply(change, self.session.encoding);
        }
        open.document.version = params.text_document.version;
        (open.revision, open.state) = (next(&mut self.revisions), State::Due);
    }

    fn on_close(&mut self, params: DidCloseTextDocumentParams) {
        if let Some(closed) = self.open.remove(&params.text_document.uri) {
            self.publish(&closed.document, Vec::new());
        }
    }

    fn on_upkeep(&mut self) {
        self.refresh_words();
        for open in self.open.values_mut() {
            if open.state == State::Failed {
                open.state = State::Due;
            }
        }
    }

    fn refresh_words(&mut self) {
        for open in self.open.values_mut() {
            let words = self.lists.words_for(open.document.path.as_deref());
            if !Arc::ptr_eq(&words, &open.words) {
                open.words = words;
                (open.revision, open.state) = (next(&mut self.revisions), State::Due);
            }
        }
        for trouble in self.lists.take_troubles() {
            self.warn(trouble);
        }
    }

    /// Starts on the document that changed last, unless a check is running.
    fn start_check(&mut self) {
        let due = (self.open.values_mut()).filter(|open| open.state == State::Due);
        let (false, Some(open)) = (self.is_checking, due.max_by_key(|open| open.revision)) else {
            return;
        };
        open.state = State::Taken;
        self.is_checking = true;
        let (uri, revision) = (open.document.uri.clone(), open.revision);
        let snapshot = self.snapshot(&self.open[&uri]);
        let _ = self.checks.send(Box::new(move || {
            let outcome = attempt(|| Ok(snapshot.diagnostics(&snapshot.findings()?)));
            Done::Check {
                uri,
                revision,
                outcome,
            }
        }));
    }

    fn on_done(&mut self, done: Done) {
        match done {
            Done::Request(response) => self.editor.respond(response),
            Done::Check {
                uri,
                revision,
                outcome,
            } => {
                self.is_checking = false;
                if (self.open.get(&uri)).is_some_and(|open| open.revision == revision) {
                    self.on_checked(&uri, outcome);
                }
            }
        }
    }

    fn on_checked(&mut self, uri: &Uri, outcome: Result<Vec<Diagnostic>, Failure>) {
        let document = &self.open[uri].document;
        let Failure { cause, is_lasting } = match outcome {
            Ok(diagnostics) => {
                self.publish(document, diagnostics);
                if !self.open.values().any(|open| open.state != State::Taken) {
                    self.has_warned = false;
                }
                return;
            }
            Err(failure) => failure,
        };
        if is_lasting || document.text.len_bytes() > MAX_TEXT_BYTES {
            // Only an edit can help.
            self.publish(document, Vec::new());
        } else if let Some(open) = self.open.get_mut(uri) {
            open.state = State::Failed;
        }
        if !std::mem::replace(&mut self.has_warned, true) {
            self.warn(format!("spelling is not being checked: {cause}"));
        }
    }

    fn start_actions(&mut self, id: RequestId, params: CodeActionParams) {
        let only = params.context.only;
        let is_wanted = only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QuickFix));
        let (true, Some(open)) = (is_wanted, self.open.get(&params.text_document.uri)) else {
            return self
                .editor
                .respond(Response::new_ok(id, Value::Array(Vec::new())));
        };
        let in_project = (self.lists.project_list(open.document.path.as_deref())).is_some();
        let snapshot = self.snapshot(open);
        let _ = self.requests.send(Box::new(move || {
            let outcome = attempt(|| actions::at(&snapshot, params.range, in_project));
            Done::Request(match outcome {
                Ok(actions) => Response::new_ok(id, actions),
                Err(it) => Response::new_err(id, ErrorCode::RequestFailed as i32, it.cause),
            })
        }));
    }

    fn add_word(&mut self, params: Value) -> Result<(), Refusal> {
        let command = AddWord::parse(parse(params)?)
            .map_err(|cause| Refusal(ErrorCode::InvalidParams, cause))?;
        let added = match command {
            AddWord::Mine(word) => self.lists.add_to_mine(word),
            AddWord::Project(word, uri) => {
                (self.lists).add_to_project(word, path_of(uri.as_ref()).as_deref())
            }
        };
        added.map_err(|cause| Refusal(ErrorCode::RequestFailed, cause))?;
        self.refresh_words();
        Ok(())
    }

    fn snapshot(&self, open: &Open) -> Snapshot {
        Snapshot {
            document: open.document.clone(),
            words: Arc::clone(&open.words),
            session: Arc::clone(&self.session),
            checker: Arc::clone(&self.checker),
        }
    }

    fn publish(&self, document: &Document, diagnostics: Vec<Diagnostic>) {
        self.editor
            .notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
                uri: document.uri.clone(),
                version: Some(document.version),
                diagnostics,
            });
    }

    fn warn(&self, message: String) {
        self.editor
            .notify::<ShowMessageNotification>(ShowMessageParams {
                kind: MessageType::Warning,
                message: format!("{}: {message}", crate::NAME),
            });
    }
}

fn parse<P: DeserializeOwned>(params: Value) -> Result<P, Refusal> {
    serde_json::from_value(params)
        .map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))
}

fn next(counter: &mut u64) -> u64 {
    *counter += 1;
    *counter
}

#[cfg(test)]
mod tests;
