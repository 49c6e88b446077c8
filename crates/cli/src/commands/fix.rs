//! `spelld fix`

mod diff;
mod records;
mod rewrite;
mod sink;

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Args;
use spelld_input::{Field, Passage, Splice};
use spelld_proto::{Edit, FixRequest, FixResponse, Format};
use spelld_service::ExtraWords;

use crate::backend::BackendArgs;
use crate::formats::FormatName;
use crate::options::RankingArgs;
use crate::output::complain;
use crate::projects::Projects;
use crate::reader_left;
use crate::sources::{self, Document, Source, Troubles};
use sink::{Destination, Sink};

/// Correct the misspellings that are beyond doubt, and change nothing else
#[derive(Args)]
#[command(after_help = "Examples:
  spelld fix < draft.txt > final.txt
  spelld fix --diff docs
  spelld fix --write README.md
  spelld fix --csv comment tickets.csv > fixed.csv")]
pub struct Fix {
    /// Files or, with --diff or --write, folders; with none, or -, standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The kind of text; needed for any file but plain text and Markdown [default: by extension]
    #[arg(long)]
    format: Option<FormatName>,

    /// The confidence that an edit needs, 0 to 1; 0 applies every first suggestion [default: 0.9]
    #[arg(long, value_name = "P")]
    min_confidence: Option<f64>,

    /// Also correct real-word slips (faster then) and doubled words
    #[arg(long)]
    real_words: bool,

    /// Print the changes as a unified diff
    #[arg(long, conflicts_with = "write")]
    diff: bool,

    /// Change the files themselves, each whole or not at all
    #[arg(long)]
    write: bool,

    /// Change only this column of a table: a heading, or a number from 1
    #[arg(long, value_name = "COLUMN", conflicts_with = "jsonl")]
    csv: Option<String>,

    /// The table's first row is data
    #[arg(long, requires = "csv")]
    no_header: bool,

    /// Change only this field of each line of JSON: a key, or a path such as user.bio
    #[arg(long, value_name = "FIELD")]
    jsonl: Option<String>,

    #[command(flatten)]
    ranking: RankingArgs,

    #[command(flatten)]
    backend: BackendArgs,
}

impl Fix {
    pub fn run(self) -> Result<ExitCode> {
        let destination = match (self.diff, self.write) {
            (true, _) => Destination::Diff,
            (_, true) => Destination::InPlace,
            _ => Destination::Stdout,
        };
        let column = self.csv.as_deref().map(|column| Field::Csv {
            column,
            has_header: !self.no_header,
        });
        let field = column.or(self.jsonl.as_deref().map(Field::JsonLines));
        if let Some(folder) = self.paths.iter().find(|path| path.is_dir()) {
            let folder = folder.display();
            ensure!(
                field.is_none(),
                "{folder} is a folder; name the files that hold the records"
            );
            ensure!(
                self.diff || self.write,
                "{folder} is a folder; add --diff or --write"
            );
        }
        let run = Run {
            projects: Projects::open(&self.backend, self.ranking)?,
            min_confidence: self.min_confidence,
            real_words: self.real_words,
            format: self.format,
            destination,
        };
        // Bad options are refused once, not for every file or record.
        run.ask("", FormatName::Plain, &ExtraWords::default())?;

        let mut troubles = Troubles::default();
        let mut sources = sources::list(&self.paths, &mut troubles);
        if destination != Destination::Stdout {
            // A file that is reached twice, as through a link, is changed once.
            let mut seen = HashSet::new();
            sources.retain(|source| match source.path().map(fs::canonicalize) {
                Some(Ok(path)) => seen.insert(path),
                _ => true,
            });
        }
        match field {
            Some(field) => {
                for source in &sources {
                    let outcome = records::fix(&run, source, field, &mut troubles);
                    report(source, outcome, &mut troubles)?;
                }
            }
            None => run.fix_documents(sources, &mut troubles)?,
        }
        Ok(troubles.status_or(0))
    }
}

struct Run {
    projects: Projects,
    min_confidence: Option<f64>,
    real_words: bool,
    format: Option<FormatName>,
    destination: Destination,
}

impl Run {
    fn request(&self, text: &str, format: FormatName, words: &ExtraWords) -> Result<FixRequest> {
        let format = Format::from(format);
        Ok(FixRequest {
            text: text.to_owned(),
            format: format.into(),
            options: Some(self.projects.options_for(text, format, words)?),
            min_confidence: self.min_confidence,
            real_words: self.real_words,
            ..FixRequest::default()
        })
    }

    fn ask(&self, text: &str, format: FormatName, words: &ExtraWords) -> Result<FixResponse> {
        self.projects
            .backend
            .fix(self.request(text, format, words)?)
    }

    fn fix_documents(&self, mut sources: Vec<Source>, troubles: &mut Troubles) -> Result<()> {
        let is_unfit = |source: &mut Source| {
            matches!(source, Source::Found(_)) && self.format_of(source).is_err()
        };
        let passed_over = sources.extract_if(.., is_unfit).count();
        for (source, fixed) in sources::in_parallel(&sources, |source| self.fix_document(source)) {
            let outcome = fixed.and_then(|fixed| fixed.map_or(Ok(()), FixedDocument::deliver));
            report(source, outcome, troubles)?;
        }
        if passed_over > 0 {
            complain(format_args!(
                "files passed over, as they are neither plain text nor Markdown: {passed_over}"
            ));
        }
        Ok(())
    }

    fn format_of(&self, source: &Source) -> Result<FormatName> {
        // A missing file is reported as missing, whatever its name.
        source.path().map(fs::metadata).transpose()?;
        match (self.format, source.format()) {
            (Some(format), _) => Ok(format),
            (None, Some(format @ (FormatName::Plain | FormatName::Markdown))) => Ok(format),
            (None, _) => bail!(
                "it may be code or data, which a change of spelling can break; \
                 choose a field with --csv or --jsonl, or say what it is with --format"
            ),
        }
    }

    fn fix_document(&self, source: &Source) -> Result<Option<FixedDocument>> {
        let format = self.format_of(source)?;
        let sink = self.destination.open(source)?;
        let Some(Document { bytes, passage }) = source.read()? else {
            return Ok(None);
        };
        ensure!(
            !(passage.is_utf16() && self.destination == Destination::Diff),
            "a diff cannot show UTF-16; use --write, or save it as UTF-8"
        );
        let words = self.projects.words_for(source)?;
        let fixed = self.ask(passage.text(), format, &words)?;
        let splices = splices(&passage, &bytes, &fixed.edits);
        Ok(Some(FixedDocument {
            bytes,
            splices,
            sink,
        }))
    }
}

struct FixedDocument {
    bytes: Vec<u8>,
    splices: Vec<Splice>,
    sink: Box<dyn Sink>,
}

impl FixedDocument {
    fn deliver(mut self) -> Result<()> {
        self.sink.put(&self.bytes, &self.splices)?;
        self.sink.finish()
    }
}

fn splices(passage: &Passage, bytes: &[u8], edits: &[Edit]) -> Vec<Splice> {
    let edits: Vec<_> = edits
        .iter()
        .map(|edit| (edit.start as usize..edit.end as usize, &*edit.replacement))
        .collect();
    passage.splices(bytes, &edits)
}

/// One source's failure does not stop the others, unless nobody reads the output.
fn report(source: &Source, outcome: Result<()>, troubles: &mut Troubles) -> Result<()> {
    match outcome {
        Err(error) if reader_left(&error) => return Err(error),
        Err(error) => troubles.report(format_args!("{source}: not fixed: {error:#}")),
        Ok(()) => {}
    }
    Ok(())
}
