//! Writes an evaluation as one HTML page, with no script and no outside resource.
//!
//! maud escapes all that is spliced in, except the style sheet and the plots.

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use spelld_proto::{CurvePoint, EvaluateResponse, Misses, Report};

use super::Task;
use super::figures::{self, Table};
use super::plots::{Line, Pen, plot};
use crate::output::Escaped;

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub fn render(corpus: &str, task: Task, response: &EvaluateResponse) -> Result<String> {
    let reports = &response.reports;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (Escaped(corpus)) " · spelld evaluation" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    p.kicker { "spelld evaluation" }
                    h1 { (Escaped(corpus)) }
                    @if let Some(report) = reports.first() {
                        p { (figures::summary(task, report)) }
                    }
                    (verdict(task, reports))
                    @for warning in &response.warnings {
                        p.warning { "Warning: " (warning) }
                    }
                    @if response.unusable_count > 0 { (unusable(response)) }
                }
                (comparison(task, reports)?)
                @for figures in figures::tables(task, reports) { (table(&figures, reports)) }
                section {
                    h2 { "Each metric, with examples" }
                    @for (index, report) in reports.iter().enumerate() {
                        (details(task, index, report)?)
                    }
                }
                footer {
                    @if task == Task::Text {
                        "Tokens are separated by spaces, and case is ignored. A threshold is a "
                        "minimum confidence. Precision is the edits that are right, and recall the "
                        "wrong tokens fixed. "
                    } @else {
                        "TP, FP, TN and FN are true and false positives and negatives. "
                    }
                    "Speeds are for one thread. The best threshold is fitted to these very rows: "
                    "check it on others with --threshold."
                }
            }
        }
    };
    Ok(page.into_string())
}

/// Names the leader; of equals, the first.
fn verdict(task: Task, reports: &[Report]) -> Markup {
    let merit = |report: &Report| match task {
        Task::Correction => report.top1,
        Task::Matching => report.best.unwrap_or_default().f_measure,
        Task::Text => report.at_default.unwrap_or_default().f_measure,
    };
    let leader = reports.iter().min_by(|a, b| merit(b).total_cmp(&merit(a)));
    html! {
        @if let Some(leader) = leader {
            p.verdict {
                @if reports.len() > 1 { "Highest here: " }
                strong { (figures::label(leader)) }
                @match task {
                    Task::Correction => {
                        ", right first time for " (figures::percent(leader.top1))
                        " of misspellings."
                    }
                    Task::Matching => {
                        ", with F " (format!("{:.3}", merit(leader))) " at threshold "
                        (figures::score(leader.best.unwrap_or_default().threshold)) "."
                    }
                    Task::Text => {
                        @let point = leader.at_default.unwrap_or_default();
                        ", which by default fixes " (figures::percent(point.recall))
                        " of wrong tokens, and breaks "
                        (figures::count(leader.right_words.saturating_sub(point.true_negatives)))
                        " of " (figures::count(leader.right_words)) " right ones."
                    }
                }
            }
        }
    }
}

fn comparison(task: Task, reports: &[Report]) -> Result<Markup> {
    let penned = || (0..).map(Pen::nth).zip(reports);
    let precision = penned().map(|(pen, r)| Line::precision_by_recall(pen, &r.curve, r.best));
    let f_measure = penned().map(|(pen, r)| Line::by_threshold(pen, &r.curve, r.best, f_measure));
    let calibration = penned().map(|(pen, r)| Line::accuracy_by_confidence(pen, &r.calibration));
    let calibration = [Line::diagonal()].into_iter().chain(calibration);
    Ok(html! {
        section {
            div.plots {
                figure {
                    h2 { "Precision and recall" }
                    (PreEscaped(plot("recall", "precision", precision)?))
                }
                figure {
                    h2 { "F-measure by threshold" }
                    (PreEscaped(plot("threshold", "F-measure", f_measure)?))
                }
                @if task == Task::Correction {
                    figure {
                        h2 { "Accuracy by confidence" }
                        (PreEscaped(plot("stated confidence", "observed accuracy", calibration)?))
                    }
                }
            }
            p.legend {
                @for (pen, report) in penned() { (key(pen, &figures::label(report))) }
                span.key { "● best F" }
                @if task == Task::Correction { (key(Pen::GUIDE, "as often right as stated")) }
            }
        }
    })
}

fn f_measure(point: &CurvePoint) -> f64 {
    point.f_measure
}

fn key(pen: Pen, name: &str) -> Markup {
    html! { span.key { i style=(pen.css()) {} (name) } }
}

fn table(table: &Table, reports: &[Report]) -> Markup {
    html! {
        section {
            h2 { (table.title) }
            table.figures {
                tr { th { "metric" } @for heading in &table.headings { th { (heading) } } }
                @for (index, row) in &table.rows {
                    tr {
                        td { (key(Pen::nth(*index), &figures::label(&reports[*index]))) }
                        @for cell in row { td { (cell) } }
                    }
                }
            }
        }
    }
}

fn details(task: Task, index: usize, report: &Report) -> Result<Markup> {
    let [first, second, third] = [0, 1, 5].map(Pen::nth);
    let lines = [
        Line::by_threshold(first, &report.curve, None, |point| point.precision),
        Line::by_threshold(second, &report.curve, None, |point| point.recall),
        Line::by_threshold(third, &report.curve, report.best, f_measure),
    ];
    Ok(html! {
        details open[index == 0] {
            summary { (key(Pen::nth(index), &figures::label(report))) }
            div.columns {
                figure {
                    (PreEscaped(plot("threshold", "share", lines)?))
                    p.legend { (key(first, "precision")) (key(second, "recall")) (key(third, "F")) }
                }
                @for misses in &report.misses { (examples(task, misses)) }
            }
        }
    })
}

fn examples(task: Task, misses: &Misses) -> Markup {
    let headings: &[&str] = match task {
        Task::Correction => &["line", "typed", "meant", "suggested", "score"],
        Task::Text => &["line", "written", "meant", "changed to", "confidence"],
        Task::Matching => &["line", "a", "b", "score"],
    };
    html! {
        div {
            h3 { (figures::miss_name(misses.kind())) ": " (figures::count(misses.count)) }
            table.examples {
                tr { @for heading in headings { th { (heading) } } }
                @for example in &misses.examples {
                    tr {
                        td { (example.line) }
                        td dir="auto" { (Escaped(&example.a)) }
                        td dir="auto" { (Escaped(&example.b)) }
                        @if task != Task::Matching {
                            td dir="auto" { (Escaped(&example.suggestion)) }
                        }
                        td { (example.score.map(figures::score).unwrap_or_default()) }
                    }
                }
            }
        }
    }
}

fn unusable(response: &EvaluateResponse) -> Markup {
    let unlisted = (response.unusable_count as usize).saturating_sub(response.unusable_rows.len());
    html! {
        details.warning {
            summary { "Rows that could not be used: " (figures::count(response.unusable_count)) }
            ul {
                @for row in &response.unusable_rows { li { "line " (row.line) ": " (row.reason) } }
                @if unlisted > 0 { li { "and " (unlisted) " more" } }
            }
        }
    }
}
