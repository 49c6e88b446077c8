//! Prints how often spelld, Aspell, Hunspell and SymSpell find what was meant, as a Markdown table.
//!
//! ```text
//! cargo run --release -p spelld-bench --example accuracy -- FOLDER
//! ```
//!
//! The folder is the one that `dictionaries/en/recipe/make.py` takes, and `aspell` and `hunspell`
//! need their American English dictionaries. Case is ignored, and a misspelling that is accepted as
//! a word is a miss. The shipped model was fitted on these corpora, so spelld's column comes from
//! training as the recipe does: each half of the pairs is scored by a model fitted on the other.

#[path = "../benches/common/ispell.rs"]
mod ispell;
#[path = "../benches/common/symspell.rs"]
mod symspell;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use spelld_input::{Corpus, Pair, read_corrections};
use spelld_speller::Dictionary;
use symspell_rs::{SymSpell, Verbosity};

const COMPARED: [&str; 3] = ["toefl.tsv", "birkbeck.tsv", "twitter.tsv"];
const ONLY_TRAINED_ON: [&str; 2] = ["native/spell-testset1.txt", "native/wikipedia.dat"];

const ASPELL: [&str; 4] = ["aspell", "-a", "--lang=en_US", "--encoding=utf-8"];
const HUNSPELL: [&str; 6] = ["hunspell", "-a", "-d", "en_US", "-i", "utf-8"];
const SYMSPELL_BOUND: u8 = 3;

fn main() -> Result<()> {
    let folder: PathBuf = env::args_os()
        .nth(1)
        .context("give the folder of corpora")?
        .into();
    let names = COMPARED.iter().chain(&ONLY_TRAINED_ON);
    let corpora: Vec<_> = names
        .map(|name| read(&folder.join(name)))
        .collect::<Result<_>>()?;
    let english = Dictionary::english().into();
    let trained = spelld_train::train(&english, &corpora, &background()?, &|| ())?;
    let symspell = symspell::load(&symspell::word_list("82_765"), SYMSPELL_BOUND);

    println!("| top-1 / top-5, % | pairs | spelld | Aspell | Hunspell | SymSpell |");
    println!("|---|--:|--:|--:|--:|--:|");
    for ((name, corpus), ours) in COMPARED.iter().zip(&corpora).zip(trained.held_out) {
        let pairs = &corpus.rows;
        let accuracy = |answers: Vec<_>| ispell::accuracy(pairs.iter().zip(&answers));
        let [spelld, aspell, hunspell, symspell] = [
            [ours.top1.value(), ours.top5.value()],
            accuracy(ispell::ask(&ASPELL, pairs)?),
            accuracy(ispell::ask(&HUNSPELL, pairs)?),
            accuracy(ask_symspell(&symspell, pairs)),
        ]
        .map(|[top1, top5]| format!("{:.1} / {:.1}", 100.0 * top1, 100.0 * top5));
        let count = pairs.len();
        println!("| `{name}` | {count} | {spelld} | {aspell} | {hunspell} | {symspell} |");
    }
    Ok(())
}

fn read(path: &Path) -> Result<Corpus<Pair>> {
    let read = || anyhow::Ok(read_corrections(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The misspellings of `typos-dict` that have one correction, in the recipe's order.
fn background() -> Result<Vec<Pair>> {
    let entries = typos_dict::WORD.map.entries();
    let mut rows: Vec<String> = entries
        .filter(|(_, corrections)| corrections.len() == 1)
        .map(|(wrong, corrections)| format!("{wrong}\t{}\n", corrections[0]))
        .collect();
    rows.sort();
    Ok(read_corrections(rows.concat().as_bytes())?.rows)
}

fn ask_symspell(symspell: &SymSpell, pairs: &[Pair]) -> Vec<Vec<String>> {
    let ask = |pair: &Pair| {
        let word = pair.wrong.to_lowercase();
        let found = symspell.lookup(
            &word,
            Verbosity::All,
            SYMSPELL_BOUND.into(),
            &None,
            Some(5),
            false,
        );
        let is_accepted = found.first().is_some_and(|best| best.distance == 0);
        found
            .into_iter()
            .filter(|_| !is_accepted)
            .map(|found| found.term)
            .collect()
    };
    pairs.iter().map(ask).collect()
}
