//! Corrects one field of each record, a round of batches at a time.
//!
//! While all cores work on one round, the next is read, so memory holds two rounds at most.

use std::fs;
use std::io::{self, IsTerminal};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use spelld_input::{Field, Record, Records, Splice};
use spelld_proto::FixStreamRequest;
use spelld_service::ExtraWords;

use super::sink::Destination;
use super::{Run, splices};
use crate::formats::FormatName;
use crate::output::progress_bar;
use crate::sources::{Source, Troubles};

/// A batch ends with the record that passes either limit.
const BATCH_RECORDS: usize = 256;
const BATCH_BYTES: usize = 64 << 10;
const BATCHES_PER_CORE: usize = 8;

/// What to change in a record, or why it stays as it is.
type Outcome = Result<Vec<Splice>, String>;

pub fn fix(run: &Run, source: &Source, field: Field, troubles: &mut Troubles) -> Result<()> {
    let words = run.projects.words_for(source)?;
    let mut sink = run.destination.open(source)?;
    let mut records = Records::new(source.open()?, field)?;
    let progress = progress(source, run.destination);
    let mut round = read_round(&mut records)?;
    while !round.is_empty() {
        let fix_round = || -> Result<Vec<_>> {
            let batches = round.par_iter().with_max_len(1);
            batches.map(|batch| fix_batch(run, batch, &words)).collect()
        };
        let (outcomes, next) = rayon::join(fix_round, || read_round(&mut records));
        for (record, outcome) in round.iter().flatten().zip(outcomes?.into_iter().flatten()) {
            let splices = outcome.unwrap_or_else(|reason| {
                let message = format!("{source}: line {}: left as it is: {reason}", record.line);
                progress.suspend(|| troubles.report(message));
                Vec::new()
            });
            sink.put(&record.bytes, &splices)?;
        }
        let sizes = round.iter().flatten().map(|record| record.bytes.len());
        progress.inc(sizes.sum::<usize>() as u64);
        round = next?;
    }
    sink.finish()
}

/// Counts bytes. It is hidden where it would be drawn among the records.
fn progress(source: &Source, destination: Destination) -> ProgressBar {
    if destination != Destination::InPlace && io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let bar = progress_bar();
    match source.path().map(fs::metadata) {
        Some(Ok(file)) if file.is_file() => bar.set_length(file.len()),
        _ => {
            let style = ProgressStyle::with_template("{spinner} {bytes}  {bytes_per_sec}");
            bar.set_style(style.expect("the template is valid"));
        }
    }
    bar
}

fn read_round(
    records: &mut impl Iterator<Item = io::Result<Record>>,
) -> io::Result<Vec<Vec<Record>>> {
    let mut round = Vec::new();
    for _ in 0..BATCHES_PER_CORE * rayon::current_num_threads() {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < BATCH_RECORDS
            && bytes < BATCH_BYTES
            && let Some(record) = records.next().transpose()?
        {
            bytes += record.bytes.len();
            batch.push(record);
        }
        round.extend((!batch.is_empty()).then_some(batch));
    }
    Ok(round)
}

fn fix_batch(run: &Run, batch: &[Record], words: &ExtraWords) -> Result<Vec<Outcome>> {
    let (places, passages): (Vec<_>, Vec<_>) = (batch.iter().enumerate())
        .filter_map(|(place, record)| Some((place, record.field.as_ref().ok()?.as_ref()?)))
        .unzip();
    let format = run.format.unwrap_or(FormatName::Plain);
    let requests = passages.iter().map(|passage| {
        let request = run.request(passage.text(), format, words)?;
        Ok(FixStreamRequest::new(String::new(), request))
    });
    let requests = requests.collect::<Result<_>>()?;
    let replies = run.projects.backend.fix_many(requests)?;

    let unchanged = |record: &Record| match record.field {
        Ok(_) => Ok(Vec::new()),
        Err(malformed) => Err(malformed.to_string()),
    };
    let mut outcomes: Vec<Outcome> = batch.iter().map(unchanged).collect();
    for ((place, passage), reply) in places.into_iter().zip(passages).zip(replies) {
        outcomes[place] = match reply.error {
            Some(error) => Err(error.message),
            None => Ok(splices(passage, &batch[place].bytes, &reply.edits)),
        };
    }
    Ok(outcomes)
}
