//! What the user can do about a finding: replace it, or add it to a word list.

use std::collections::HashMap;

use lsp_types::{
    CodeAction, CodeActionKind, Command, Diagnostic, ExecuteCommandParams,
    OptionalVersionedTextDocumentIdentifier, Range, TextDocumentEdit, TextDocumentIdentifier,
    TextEdit, Uri, WorkspaceEdit,
};
use serde_json::{Value, json};
use spelld_proto::{Finding, FindingKind};

use crate::snapshot::{Snapshot, span};

/// A selection with more findings than this would fill the menu to no purpose.
const MOST_FINDINGS: usize = 5;

/// A command that the server carries out itself, so that it works in every editor.
pub enum AddWord {
    Mine(String),
    /// To the list of this document's project.
    Project(String, Uri),
}

impl AddWord {
    const MINE: &str = "spelld.addToMyDictionary";
    const PROJECT: &str = "spelld.addToProjectDictionary";
    pub const COMMANDS: [&str; 2] = [Self::MINE, Self::PROJECT];

    pub fn parse(params: ExecuteCommandParams) -> Result<Self, String> {
        match (&*params.command, &params.arguments.unwrap_or_default()[..]) {
            (Self::MINE, [Value::String(word)]) => Ok(Self::Mine(word.clone())),
            (Self::PROJECT, [Value::String(word), Value::String(uri)]) => {
                Ok(Self::Project(word.clone(), uri.as_str().into()))
            }
            _ => Err(format!(
                "expected {} with a word, or {} with a word and a document's URI",
                Self::MINE,
                Self::PROJECT
            )),
        }
    }

    fn command(self) -> Command {
        let (command, list, arguments) = match &self {
            Self::Mine(word) => (Self::MINE, "my", vec![json!(word)]),
            Self::Project(word, uri) => (
                Self::PROJECT,
                "this project's",
                vec![json!(word), json!(uri)],
            ),
        };
        let (Self::Mine(word) | Self::Project(word, _)) = self;
        Command {
            title: format!("Add \"{word}\" to {list} dictionary"),
            command: command.into(),
            arguments: Some(arguments),
            ..Command::default()
        }
    }
}

/// The actions for the findings that `range` touches.
///
/// They come from the text as it stands, never from diagnostics, which may be of an older one.
pub fn at(snapshot: &Snapshot, range: Range, in_project: bool) -> Result<Vec<CodeAction>, String> {
    let text = &snapshot.document.text;
    let chars = snapshot.session.encoding.chars(text, range);
    let (start, end) = (text.char_to_byte(chars.start), text.char_to_byte(chars.end));
    let mut findings = snapshot.findings()?;
    findings.retain(|finding| span(finding).start <= end && start <= span(finding).end);
    findings.truncate(MOST_FINDINGS);

    let mut actions = Vec::new();
    for (finding, diagnostic) in findings.iter().zip(snapshot.diagnostics(&findings)) {
        for (rank, suggestion) in snapshot.suggestions(finding)?.into_iter().enumerate() {
            let title = format!("Change \"{}\" to \"{suggestion}\"", finding.word);
            actions.push(CodeAction {
                is_preferred: (rank == 0).then_some(true),
                edit: Some(edit(snapshot, TextEdit::new(diagnostic.range, suggestion))),
                ..quick_fix(title, &diagnostic)
            });
        }
        let Some(word) = word_to_add(finding) else {
            continue;
        };
        let to_project =
            in_project.then(|| AddWord::Project(word.into(), snapshot.document.uri.clone()));
        for add in [AddWord::Mine(word.into())].into_iter().chain(to_project) {
            let command = add.command();
            let action = quick_fix(command.title.clone(), &diagnostic);
            actions.push(CodeAction {
                command: Some(command),
                ..action
            });
        }
    }
    Ok(actions)
}

/// An entry's possessive is right too, so it is the owner that is added.
fn word_to_add(finding: &Finding) -> Option<&str> {
    let word = &finding.word;
    let owner = word.strip_suffix("'s").or(word.strip_suffix("’s"));
    (finding.kind() == FindingKind::Unknown).then_some(owner.unwrap_or(word))
}

fn quick_fix(title: String, diagnostic: &Diagnostic) -> CodeAction {
    CodeAction {
        title,
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: Some(vec![diagnostic.clone()]),
        ..CodeAction::default()
    }
}

fn edit(snapshot: &Snapshot, edit: TextEdit) -> WorkspaceEdit {
    let (uri, version) = (snapshot.document.uri.clone(), snapshot.document.version);
    let mut whole = WorkspaceEdit::default();
    if snapshot.session.takes_versioned_edits {
        let document = TextDocumentIdentifier::new(uri);
        let document = OptionalVersionedTextDocumentIdentifier::new(Some(version), document);
        let change = TextDocumentEdit::new(document, vec![edit.into()]);
        whole.document_changes = Some(vec![change.into()]);
    } else {
        whole.changes = Some(HashMap::from([(uri, vec![edit])]));
    }
    whole
}
