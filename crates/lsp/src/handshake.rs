//! Agrees with the editor on what each side can do.

use std::path::PathBuf;

use lsp_server::{ErrorCode, Message, Request, Response};
use lsp_types::{
    CodeActionKind, CodeActionOptions, ExecuteCommandOptions, InitializeResult,
    PositionEncodingKind, ServerCapabilities, ServerInfo, TextDocumentSyncKind,
    TextDocumentSyncOptions,
};
use serde::Deserialize;
use serde_json::Value;

use crate::Settings;
use crate::actions::AddWord;
use crate::document::path_of;
use crate::positions::Encoding;
use crate::transport::Editor;

/// What holds from `initialize` to the end.
pub struct Session {
    pub settings: Settings,
    pub encoding: Encoding,
    /// Whether an edit may name the version of the text that it is for.
    pub takes_versioned_edits: bool,
    pub workspace_folders: Vec<PathBuf>,
}

/// `None` if the editor leaves first.
pub fn agree(editor: &Editor, settings: &Settings) -> Option<Session> {
    for message in &editor.messages {
        let Message::Request(Request { id, method, params }) = message else {
            continue;
        };
        let (code, message) = match &*method {
            "initialize" => match session(&params, settings.clone()) {
                Ok(session) => {
                    editor.respond(Response::new_ok(id, offer(session.encoding)));
                    return Some(session);
                }
                Err(error) => (
                    ErrorCode::InvalidParams,
                    format!("initializationOptions: {error}"),
                ),
            },
            _ => (
                ErrorCode::ServerNotInitialized,
                "expected initialize".into(),
            ),
        };
        editor.respond(Response::new_err(id, code as i32, message));
    }
    None
}

/// Reads only the fields that matter, so that an editor's quirk in any other does no harm.
fn session(params: &Value, settings: Settings) -> serde_json::Result<Session> {
    let capabilities = &params["capabilities"];
    let encoding = items(&capabilities["general"]["positionEncodings"])
        .filter_map(|kind| PositionEncodingKind::deserialize(kind).ok())
        .find_map(Encoding::of);
    let workspace_folders = items(&params["workspaceFolders"])
        .map(|folder| &folder["uri"])
        .chain([&params["rootUri"]])
        .filter_map(|uri| path_of(uri.as_str()?))
        .collect();
    Ok(Session {
        settings: settings.overridden(&params["initializationOptions"])?,
        encoding: encoding.unwrap_or(Encoding::Utf16),
        takes_versioned_edits: capabilities["workspace"]["workspaceEdit"]["documentChanges"]
            == true,
        workspace_folders,
    })
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn offer(encoding: Encoding) -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Incremental),
        ..TextDocumentSyncOptions::default()
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QuickFix]),
        ..CodeActionOptions::default()
    };
    InitializeResult {
        capabilities: ServerCapabilities {
            position_encoding: Some(encoding.into()),
            text_document_sync: Some(sync.into()),
            code_action_provider: Some(actions.into()),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: AddWord::COMMANDS.map(String::from).into(),
                ..ExecuteCommandOptions::default()
            }),
            ..ServerCapabilities::default()
        },
        server_info: Some(ServerInfo {
            name: crate::NAME.into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        }),
    }
}
