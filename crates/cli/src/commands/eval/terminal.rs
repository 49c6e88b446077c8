//! Prints an evaluation as plain text.

use std::io::{self, Write};

use spelld_proto::{EvaluateResponse, MissExample, Report};

use super::Task;
use super::figures::{self, Table};
use crate::output::Escaped;

const MAX_SHOWN_ROWS: usize = 10;
const MAX_SHOWN_EXAMPLES: usize = 3;

pub fn write(out: &mut impl Write, task: Task, response: &EvaluateResponse) -> io::Result<()> {
    let reports = &response.reports;
    let Some(first) = reports.first() else {
        return Ok(());
    };
    writeln!(out, "{}", figures::summary(task, first))?;
    let labels: Vec<String> = reports.iter().map(figures::label).collect();
    for table in figures::tables(task, reports) {
        write_table(out, &labels, &table)?;
    }
    write_examples(out, first)?;
    write_unusable(out, response)
}

fn write_table(out: &mut impl Write, labels: &[String], table: &Table) -> io::Result<()> {
    let mut lines = vec![[&["metric"], &table.headings[..]].concat()];
    for (index, row) in &table.rows {
        let label = &labels[*index];
        lines.push([label].into_iter().chain(row).map(String::as_str).collect());
    }
    let widest = |column: usize| {
        let widths = lines.iter().map(|line| line[column].chars().count());
        widths.max().unwrap_or(0)
    };
    writeln!(out, "\n{}", table.title)?;
    for line in &lines {
        write!(out, "  {:1$}", line[0], widest(0))?;
        for (column, cell) in line.iter().enumerate().skip(1) {
            write!(out, "  {cell:>0$}", widest(column))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_examples(out: &mut impl Write, report: &Report) -> io::Result<()> {
    if !report.misses.is_empty() {
        let label = figures::label(report);
        writeln!(
            out,
            "\nExamples for {label} (--report and --json have more)"
        )?;
    }
    for misses in &report.misses {
        writeln!(out, "  {}", figures::miss_name(misses.kind()))?;
        for example in misses.examples.iter().take(MAX_SHOWN_EXAMPLES) {
            writeln!(out, "    {}", Escaped(&describe(example)))?;
        }
    }
    Ok(())
}

fn describe(example: &MissExample) -> String {
    let result = match (example.suggestion.as_str(), example.score) {
        ("", None) => String::new(),
        ("", Some(score)) => format!(", scored {}", figures::score(score)),
        (suggestion, _) => format!(", got {suggestion}"),
    };
    format!(
        "line {}: {} / {}{result}",
        example.line, example.a, example.b
    )
}

fn write_unusable(out: &mut impl Write, response: &EvaluateResponse) -> io::Result<()> {
    let count = response.unusable_count as usize;
    if count == 0 {
        return Ok(());
    }
    writeln!(out, "\nRows that could not be used: {count}")?;
    for row in response.unusable_rows.iter().take(MAX_SHOWN_ROWS) {
        writeln!(out, "  line {}: {}", row.line, Escaped(&row.reason))?;
    }
    if count > MAX_SHOWN_ROWS {
        writeln!(out, "  and {} more", count - MAX_SHOWN_ROWS)?;
    }
    Ok(())
}
