//! Checks a document as it stood at one moment, away from the thread that takes edits.

use std::ops::Range;
use std::sync::Arc;

use lsp_types::Diagnostic;
use spelld_proto::{CheckRequest, Finding, FindingKind, Format};
use spelld_service::ExtraWords;

use crate::Checker;
use crate::document::Document;
use crate::handshake::Session;
use crate::positions::Positions;

/// Enough on each side of a finding to hold its neighbours, which weigh its suggestions.
const CONTEXT_BYTES: usize = 160;

pub struct Snapshot {
    pub document: Document,
    pub words: Arc<ExtraWords>,
    pub session: Arc<Session>,
    pub checker: Arc<dyn Checker>,
}

impl Snapshot {
    /// All of the document's findings, with no suggestions.
    pub fn findings(&self) -> Result<Vec<Finding>, String> {
        self.check(self.text(), self.document.language.format(), true)
    }

    /// `findings` must be in the text's order.
    pub fn diagnostics(&self, findings: &[Finding]) -> Vec<Diagnostic> {
        let mut positions = Positions::new(&self.document.text, self.session.encoding);
        let diagnostic = |finding: &Finding| {
            let [start, end] = [finding.start, finding.end].map(|at| positions.of(at as usize));
            let fault = match finding.kind() {
                FindingKind::RealWord => "Probably the wrong word",
                FindingKind::Doubled => "Repeated word",
                _ => "Unknown word",
            };
            Diagnostic {
                range: lsp_types::Range { start, end },
                severity: Some(self.session.settings.severity.into()),
                source: Some(crate::NAME.into()),
                message: format!("{fault}: {}", finding.word).into(),
                ..Diagnostic::default()
            }
        };
        findings.iter().map(diagnostic).collect()
    }

    /// What might replace `finding`, best first. Only its surroundings are checked for this.
    pub fn suggestions(&self, finding: &Finding) -> Result<Vec<String>, String> {
        let (text, span) = (self.text(), span(finding));
        let format = match self.document.language.format() {
            Format::Code => Format::Code,
            // An excerpt of Markdown cannot be parsed as a part of its whole.
            _ => Format::Plain,
        };
        let around = text.floor_char_boundary(span.start.saturating_sub(CONTEXT_BYTES))
            ..text.ceil_char_boundary(span.end + CONTEXT_BYTES);
        // Read as plain text, markup can hide a word, which is then asked about alone.
        for excerpt in [around, span.clone()] {
            let within = span.start - excerpt.start..span.end - excerpt.start;
            let findings = self.check(text[excerpt].to_owned(), format, false)?;
            if let Some(same) = findings.into_iter().find(|it| self::span(it) == within) {
                return Ok(same.suggestions.into_iter().map(|it| it.word).collect());
            }
        }
        Ok(Vec::new())
    }

    fn text(&self) -> String {
        let document = &self.document;
        document.language.authored(String::from(&document.text))
    }

    fn check(
        &self,
        text: String,
        format: Format,
        no_suggestions: bool,
    ) -> Result<Vec<Finding>, String> {
        let settings = &self.session.settings;
        let check = |request| self.checker.check(request);
        let options = (self.words).options_for(&text, format, &settings.options, check)?;
        let response = check(CheckRequest {
            text,
            format: format.into(),
            options: Some(options),
            real_words: settings.real_words,
            no_suggestions,
            ..CheckRequest::default()
        })?;
        Ok(response.findings)
    }
}

/// In bytes.
pub fn span(finding: &Finding) -> Range<usize> {
    finding.start as usize..finding.end as usize
}
