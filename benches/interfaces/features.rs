//! Each feature's rows: the same job, put to each interface that offers it.

use std::hint::black_box;

use spelld_proto::{
    CheckRequest, CheckResponse, CompareRequest, CompareResponse, CompleteRequest,
    CompleteResponse, CorrectBatchRequest, CorrectBatchResponse, CorrectRequest, CorrectResponse,
    CorrectStreamRequest, EvaluateRequest, EvaluateResponse, FixRequest, FixResponse,
    FixStreamRequest, Format,
};
use spelld_service::StreamState;

use crate::fronts::Fronts;
use crate::table::Table;
use crate::texts::Texts;

const INPUT: &str = "input.txt";
/// A sentence or two, a chapter, a book, and ten of them.
const DOCUMENTS: [(&str, usize); 4] = [
    ("200 B", 200),
    ("100 kB", 100_000),
    ("1 MB", 1_000_000),
    ("10 MB", 10_000_000),
];

pub fn time_all(table: &mut Table, fronts: &Fronts<'_>, texts: &Texts) {
    fronts.sandbox.write(INPUT, "");
    let mut rows = Rows {
        table,
        fronts,
        texts,
    };
    rows.one_word();
    for count in [1_000, 10_000] {
        rows.words(count);
    }
    rows.complete();
    rows.compare();
    let query: Vec<_> = texts.pairs[..3].iter().map(|(_, word)| &**word).collect();
    let query = format!("{} {}", query.join(" "), texts.pairs[3].0);
    rows.fix("a query", query, Format::Query);
    for (size, bytes) in DOCUMENTS {
        rows.check(size, texts.document(bytes));
        rows.fix(size, texts.document(bytes), Format::Plain);
    }
    for count in [1_000, 10_000] {
        rows.records(count);
        rows.evaluate(count);
    }
}

struct Rows<'a> {
    table: &'a mut Table,
    fronts: &'a Fronts<'a>,
    texts: &'a Texts,
}

fn done<T, E: std::fmt::Debug>(outcome: Result<T, E>) {
    black_box(outcome.unwrap());
}

impl Rows<'_> {
    fn name(&self, work: impl std::fmt::Display) -> String {
        format!("{}: {work}", self.fronts.language)
    }

    fn one_word(&mut self) {
        let (fronts, word) = (self.fronts, &self.texts.pairs[0].0);
        let request = || CorrectRequest {
            word: word.clone(),
            options: fronts.options(),
        };
        self.table.row(
            &self.name("correct a word"),
            vec![
                ("in process", &mut || {
                    done(fronts.service.correct(request()))
                }),
                ("CLI", &mut || fronts.cli(&format!("correct {word}"), INPUT)),
                ("unary", &mut || {
                    fronts.unary(async |mut grpc| grpc.correct(request()).await)
                }),
                ("JSON", &mut || {
                    fronts.json::<CorrectResponse>("Correct", &request())
                }),
            ],
        );
    }

    fn words(&mut self, count: usize) {
        let fronts = self.fronts;
        let words: Vec<_> = self.texts.pairs[..count]
            .iter()
            .map(|pair| pair.0.clone())
            .collect();
        fronts.sandbox.write(INPUT, words.join("\n"));
        let request = || CorrectBatchRequest {
            words: words.clone(),
            options: fronts.options(),
        };
        let messages = || {
            let message = |word: &String| CorrectStreamRequest {
                word: word.clone(),
                options: fronts.options(),
            };
            tokio_stream::iter(Vec::from_iter(words.iter().map(message)))
        };
        self.table.row(
            &self.name(format_args!("correct {count} words")),
            vec![
                ("in process", &mut || {
                    done(fronts.service.correct_batch(request(), &|| true))
                }),
                ("CLI", &mut || fronts.cli("correct", INPUT)),
                ("batch", &mut || {
                    fronts.unary(async |mut grpc| grpc.correct_batch(request()).await)
                }),
                ("stream", &mut || {
                    fronts.stream(async |mut grpc| grpc.correct_stream(messages()).await)
                }),
                ("JSON", &mut || {
                    fronts.json::<CorrectBatchResponse>("CorrectBatch", &request())
                }),
            ],
        );
    }

    fn complete(&mut self) {
        let fronts = self.fronts;
        let prefix: String = self.texts.pairs[0].0.chars().take(4).collect();
        let request = || CompleteRequest {
            prefix: prefix.clone(),
            options: fronts.options(),
        };
        self.table.row(
            &self.name("complete"),
            vec![
                ("in process", &mut || {
                    done(fronts.service.complete(request()))
                }),
                ("CLI", &mut || {
                    fronts.cli(&format!("complete {prefix}"), INPUT)
                }),
                ("unary", &mut || {
                    fronts.unary(async |mut grpc| grpc.complete(request()).await)
                }),
                ("JSON", &mut || {
                    fronts.json::<CompleteResponse>("Complete", &request())
                }),
            ],
        );
    }

    fn compare(&mut self) {
        let (fronts, (a, b)) = (self.fronts, &self.texts.pairs[0]);
        let request = || CompareRequest {
            a: a.clone(),
            b: b.clone(),
            ..CompareRequest::default()
        };
        self.table.row(
            &self.name("compare"),
            vec![
                ("in process", &mut || {
                    done(fronts.service.compare(request()))
                }),
                ("CLI", &mut || {
                    drop(fronts.sandbox.succeeds(&format!("compare {a} {b}")))
                }),
                ("unary", &mut || {
                    fronts.unary(async |mut grpc| grpc.compare(request()).await)
                }),
                ("JSON", &mut || {
                    fronts.json::<CompareResponse>("Compare", &request())
                }),
            ],
        );
    }

    /// The editor opens the text anew each time, and gets its diagnostics.
    fn check(&mut self, size: &str, text: String) {
        let fronts = self.fronts;
        fronts.sandbox.write(INPUT, &text);
        let request = || CheckRequest {
            text: text.clone(),
            options: fronts.options(),
            ..CheckRequest::default()
        };
        let mut editor = fronts.editor();
        let mut open = || {
            editor.open("untitled:text", "plaintext", &text);
            editor.diagnostics(1);
        };
        self.table.row(
            &self.name(format_args!("check {size}")),
            vec![
                ("in process", &mut || {
                    done(fronts.service.check(request(), &|| true))
                }),
                ("CLI", &mut || fronts.cli("check", INPUT)),
                ("unary", &mut || {
                    fronts.unary(async |mut grpc| grpc.check(request()).await)
                }),
                ("JSON", &mut || {
                    fronts.json::<CheckResponse>("Check", &request())
                }),
                ("LSP", &mut open),
            ],
        );
    }

    fn fix(&mut self, size: &str, text: String, format: Format) {
        let fronts = self.fronts;
        fronts.sandbox.write(INPUT, &text);
        let command = if format == Format::Query {
            "fix --format query"
        } else {
            "fix"
        };
        let request = || FixRequest {
            text: text.clone(),
            format: format.into(),
            options: fronts.options(),
            ..FixRequest::default()
        };
        self.table.row(
            &self.name(format_args!("fix {size}")),
            vec![
                ("in process", &mut || {
                    done(fronts.service.fix(request(), &|| true))
                }),
                ("CLI", &mut || fronts.cli(command, INPUT)),
                ("unary", &mut || {
                    fronts.unary(async |mut grpc| grpc.fix(request()).await)
                }),
                ("JSON", &mut || {
                    fronts.json::<FixResponse>("Fix", &request())
                }),
            ],
        );
    }

    fn records(&mut self, count: usize) {
        let fronts = self.fronts;
        let records: Vec<_> = self.texts.records().take(count).collect();
        let line = |text| format!("{}\n", serde_json::json!({"text": text}));
        fronts
            .sandbox
            .write(INPUT, records.iter().map(line).collect::<String>());
        let message = |&text: &&str| FixStreamRequest {
            text: text.into(),
            options: fronts.options(),
            ..FixStreamRequest::default()
        };
        let messages = || Vec::from_iter(records.iter().map(message));
        let mut state = StreamState::default();
        self.table.row(
            &self.name(format_args!("fix {count} records")),
            vec![
                ("in process", &mut || {
                    done(fronts.service.fix_stream(&mut state, messages(), &|| true))
                }),
                ("CLI", &mut || fronts.cli("fix --jsonl text", INPUT)),
                ("stream", &mut || {
                    fronts.stream(async |mut grpc| {
                        grpc.fix_stream(tokio_stream::iter(messages())).await
                    })
                }),
            ],
        );
    }

    fn evaluate(&mut self, count: usize) {
        let fronts = self.fronts;
        let rows = self.texts.pairs[..count].iter();
        let corpus: String = rows
            .map(|(slip, word)| format!("{slip}\t{word}\n"))
            .collect();
        fronts.sandbox.write(INPUT, &corpus);
        let request = || EvaluateRequest {
            corpus: corpus.clone().into(),
            options: fronts.options(),
            ..EvaluateRequest::default()
        };
        self.table.row(
            &self.name(format_args!("evaluate {count} pairs")),
            vec![
                ("in process", &mut || {
                    done(fronts.service.evaluate(request(), &|| true, &drop))
                }),
                ("CLI", &mut || fronts.cli(&format!("eval {INPUT}"), INPUT)),
                ("unary", &mut || {
                    fronts.unary(async |mut grpc| grpc.evaluate(request()).await)
                }),
                ("JSON", &mut || {
                    fronts.json::<EvaluateResponse>("Evaluate", &request())
                }),
            ],
        );
    }
}
