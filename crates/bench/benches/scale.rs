//! Build time, memory and query time as a dictionary grows, beside `symspell_rs`.
//!
//! The forms are expanded from Debian's `hunspell-ru` and `hunspell-pl`. The catalogue is made of
//! random English words. Each query is an entry with one or two random edits. With
//! `--features native`, the argument `forms` or `phrases` keeps only those rows.

#[expect(dead_code, reason = "it has its own inputs and table")]
mod common;

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use fastrand::Rng;
use spelld_registry::Registry;
use spelld_speller::{Dictionary, Layers, Settings, Speller};
use symspell_rs::{SymSpell, Verbosity};

const SIZES: [usize; 3] = [125_000, 1_250_000, 5_000_000];
const INFLECTED: [&str; 2] = [
    "/usr/share/hunspell/ru_RU.dic",
    "/usr/share/hunspell/pl_PL.dic",
];
/// Forms are sampled in runs of this many, so that a word keeps its inflections.
const RUN: usize = 50;
const QUERIES: usize = 300;

fn main() {
    common::start("scale");
    if let [mode, from, to] = &env::args().skip(1).collect::<Vec<_>>()[..] {
        return step_and_report(mode, from.as_ref(), to.as_ref());
    }
    println!(
        "| entries | build | its peak | file | open | resident | bound 2 | SymSpell | ratio | `typo` |"
    );
    println!("|---|{}", "--:|".repeat(9));
    let only = env::args().skip(1).find(|argument| argument != "--bench");
    for kind in ["forms", "phrases"] {
        if only.as_ref().is_some_and(|only| only != kind) {
            continue;
        }
        let mut rng = Rng::with_seed(1);
        let all = if kind == "forms" {
            forms()
        } else {
            phrases(&mut rng)
        };
        for size in SIZES {
            let mut runs: Vec<_> = all.chunks(RUN).collect();
            rng.shuffle(&mut runs);
            let mut words: Vec<&str> = runs.into_iter().flatten().map(|it| &**it).collect();
            words.truncate(size);
            rng.shuffle(&mut words);
            print!("| {} {kind} ", words.len());
            measure(&words, &mut rng);
        }
    }
}

fn forms() -> Vec<String> {
    let keys = |path: &&str| {
        let dictionary = Dictionary::load(path.as_ref()).unwrap();
        Vec::from_iter(dictionary.index().keys().iter().map(String::from))
    };
    INFLECTED.iter().flat_map(keys).collect()
}

fn phrases(rng: &mut Rng) -> Vec<String> {
    let english = Dictionary::english();
    let keys = english.index().keys();
    let common = english
        .commonest(vec![0..keys.count() as u32; 1])
        .take(20_000);
    let words: Vec<_> = common.map(|id| keys.get(id)).collect();
    let phrase = |_| {
        let parts: Vec<_> = (0..rng.usize(2..=4))
            .map(|_| words[rng.usize(..words.len())])
            .collect();
        parts.join(" ")
    };
    (0..SIZES[2]).map(phrase).collect()
}

fn measure(words: &[&str], rng: &mut Rng) {
    let folder = tempfile::tempdir().unwrap();
    let [list, compiled] = ["list", "compiled"].map(|name| folder.path().join(name));
    let (mut text, mut peer) = (String::new(), SymSpell::new(2, None, 7, 1));
    for (rank, word) in (1..).zip(words) {
        let count = 1 + 10_000_000 / rank;
        writeln!(text, "{word}\t{count}").unwrap();
        peer.create_dictionary_entry(*word, count);
    }
    fs::write(&list, text).unwrap();
    let [build, peak, _] = in_child("build", &list, &compiled);
    let [open, _, resident] = in_child("open", &compiled, &compiled);
    let file = fs::metadata(&compiled).unwrap().len() as f64 / 1e6;

    let layers = Layers::from(Dictionary::load(&compiled).unwrap());
    layers.warm();
    let typo = Speller::typo(layers.clone(), Settings::default());
    let typed = words.iter().map(|word| mistype(word, rng));
    let typed: Vec<_> = typed
        .filter(|word| !typo.knows(word))
        .take(QUERIES)
        .collect();
    let metrics = Registry::built_in().snapshot();
    let scorer = metrics.get("osa").unwrap().scorer(&[]).unwrap();
    let settings = Settings {
        max_distance: Some(2),
        ..Settings::default()
    };
    let bounded = Speller::new(layers, scorer, settings);
    let [ours, theirs] = common::race(
        &typed,
        |word| bounded.correct(word).unwrap(),
        |word| peer.lookup(word, Verbosity::All, 2, &None, Some(5), false),
    );
    let [typo, _] = common::race(&typed, |word| typo.correct(word).unwrap(), |_| ());
    println!(
        "| {build:.1} s | {peak:.0} MB | {file:.0} MB | {open:.2} s | {resident:.0} MB \
         | {ours:.0} µs | {theirs:.0} µs | {:.1} | {typo:.0} µs |",
        theirs / ours
    );
}

fn mistype(word: &str, rng: &mut Rng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    for _ in 0..rng.usize(1..=2) {
        let [at, other] = [(); 2].map(|()| rng.usize(..letters.len()));
        match rng.u8(..3) {
            0 if letters.len() > 2 => _ = letters.remove(at),
            1 => letters.insert(at, letters[other]),
            _ => letters[at] = letters[other],
        }
    }
    letters.into_iter().collect()
}

/// The seconds, peak MB and final MB of a step that has a process to itself.
fn in_child(mode: &str, from: &Path, to: &Path) -> [f64; 3] {
    let mut child = Command::new(env::current_exe().unwrap());
    let child = child
        .env("MIMALLOC_ALLOW_THP", "0")
        .arg(mode)
        .args([from, to]);
    serde_json::from_slice(&child.output().unwrap().stdout).unwrap()
}

/// Does what `spelld dict build` does, or what `spelld serve` does with its file.
fn step_and_report(mode: &str, from: &Path, to: &Path) {
    let start = Instant::now();
    let dictionary = Dictionary::load(from).unwrap();
    match mode {
        "build" => fs::write(to, dictionary.with_sounds().as_bytes()).unwrap(),
        _ => dictionary.warm(),
    }
    let seconds = start.elapsed().as_secs_f64();
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let megabytes = |field| {
        let value = status.lines().find_map(|line| line.strip_prefix(field));
        let kibibytes = value.unwrap().trim_end_matches("kB").trim();
        kibibytes.parse::<f64>().unwrap() * 1024.0 / 1e6
    };
    println!("{:?}", [seconds, megabytes("VmHWM:"), megabytes("VmRSS:")]);
}
