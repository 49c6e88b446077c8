//! Prints the accuracy and speed of spelld and of `hunspell`, with the same dictionary files.
//!
//! ```text
//! cargo bench -p spelld-bench --bench hunspell -- /usr/share/hunspell/de_DE.dic CORPUS
//! ```
//!
//! Give whole paths. Both run on one thread, and neither's time includes loading. Case is ignored,
//! and a misspelling that is accepted as a word is a miss. With no corpus, only loading is measured.

#[path = "common/ispell.rs"]
mod ispell;

use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result};
use spelld_input::{Pair, read_corrections};
use spelld_speller::{Dictionary, Layers, Settings, Speller};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1).filter(|argument| argument != "--bench");
    let Some(dic) = arguments.next() else {
        println!("skipped: give a .dic, and a corpus of misspellings with their corrections");
        return Ok(());
    };
    let (layers, loading) = timed(|| Dictionary::load(Path::new(&dic)).map(Layers::from))?;
    let start = Instant::now();
    layers.warm();
    let (words, warming) = (layers.words(), start.elapsed());
    println!("{words} words: loaded in {loading:.2?}, search tables built in {warming:.2?}");
    let Some(corpus) = arguments.next() else {
        return Ok(());
    };
    let bytes = fs::read(&corpus).with_context(|| format!("cannot read {corpus}"))?;
    let pairs = read_corrections(&bytes)?.rows;

    let speller = Speller::typo(layers, Settings::default());
    let ask = |pair: &Pair| {
        let suggestions = speller.correct(&pair.wrong)?.suggestions;
        anyhow::Ok(suggestions.into_iter().map(|it| it.word).collect())
    };
    let (ours, our_time) = timed(|| pairs.iter().map(ask).collect::<Result<Vec<_>>>())?;
    let peer = [
        "hunspell",
        "-a",
        "-i",
        "utf-8",
        "-d",
        dic.trim_end_matches(".dic"),
    ];
    let (_, starting) = timed(|| ispell::ask(&peer, &[]))?;
    let (theirs, their_time) = timed(|| ispell::ask(&peer, &pairs))?;
    let their_time = their_time.saturating_sub(starting);

    println!(
        "\n| top-1 / top-5, % | all {} pairs | odd rows | even rows | per word |",
        pairs.len()
    );
    println!("|---|--:|--:|--:|--:|");
    for (name, answers, time) in [("spelld", ours, our_time), ("Hunspell", theirs, their_time)] {
        let [all, odd, even] = [(0, 1), (0, 2), (1, 2)].map(|(first, step)| {
            let rows = pairs.iter().zip(&answers).skip(first).step_by(step);
            let [top1, top5] = ispell::accuracy(rows);
            format!("{:.1} / {:.1}", 100.0 * top1, 100.0 * top5)
        });
        println!(
            "| {name} | {all} | {odd} | {even} | {:.1?} |",
            time / pairs.len() as u32
        );
    }
    println!(
        "\nspelld is {:.0} times as fast",
        their_time.div_duration_f64(our_time)
    );
    Ok(())
}

fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, Duration), E> {
    let start = Instant::now();
    Ok((work()?, start.elapsed()))
}
