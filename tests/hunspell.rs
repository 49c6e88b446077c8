//! Holds spelld's verdicts to those of the real `hunspell`, with Debian's dictionaries.
//!
//! ```text
//! apt-get install hunspell hunspell-en-us hunspell-de-de hunspell-fr hunspell-es hunspell-ru
//! cargo test --test hunspell -- --nocapture
//! ```
//!
//! No word of the sample comes from spelld. Stems are taken from the `.dic`, affixes are put on
//! without regard to their conditions, and `hunspell` says which of the results are words. To those
//! come its own suggestions, pairs of words joined, other cases, and slips of the finger.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::io::{Seek, Write};
use std::process::Command;

use fastrand::Rng;

const FOLDER: &str = "/usr/share/hunspell";
const LEAST_AGREEMENT: f64 = 0.995;
/// How many words of each kind are made.
const EACH: usize = 3_000;
/// Hunspell takes up to a tenth of a second to suggest for a word.
const SUGGESTED_FOR: usize = 40;

#[test]
fn english() {
    assert_agreement("en_US");
}

#[test]
fn german() {
    assert_agreement("de_DE");
}

#[test]
fn french() {
    assert_agreement("fr");
}

#[test]
fn spanish() {
    assert_agreement("es_ES");
}

#[test]
fn russian() {
    assert_agreement("ru_RU");
}

fn assert_agreement(language: &str) {
    let kinds = sample(language);
    let words = Vec::from_iter(BTreeSet::from_iter(kinds.values().flatten().cloned()));
    let (ours, theirs) = (
        wrong_to_spelld(language, &words),
        wrong_to_hunspell(language, &words),
    );
    let differs = |word: &&String| ours.contains(*word) != theirs.contains(*word);
    for (kind, words) in &kinds {
        let differing: Vec<_> = words.iter().filter(differs).collect();
        let (count, some) = (differing.len(), &differing[..differing.len().min(8)]);
        println!(
            "{language}, {kind}: {count} of {} differ {some:?}",
            words.len()
        );
    }
    let share = |count: usize| count as f64 / words.len() as f64;
    let agreement = 1.0 - share(words.iter().filter(differs).count());
    let wrong = share(theirs.len());
    println!(
        "{language}: {:.2}% agreement on {} words, of which {:.0}% are wrong",
        100.0 * agreement,
        words.len(),
        100.0 * wrong
    );
    assert!((0.25..0.75).contains(&wrong), "the sample is lopsided");
    assert!(agreement >= LEAST_AGREEMENT);
}

/// Words of each kind.
fn sample(language: &str) -> BTreeMap<&'static str, Vec<String>> {
    let mut rng = Rng::with_seed(1);
    let source = Source::read(language);
    let mut make = |count, word: &dyn Fn(&mut Rng) -> String| -> Vec<String> {
        let words = (0..count).map(|_| word(&mut rng));
        words.filter(|word| is_one_token(word)).collect()
    };
    let stems = make(EACH, &|rng| pick(rng, &source.entries).0.clone());
    let affixed = make(20 * EACH, &|rng| source.affixed(rng));
    let rejected = wrong_to_hunspell(language, &[&stems[..], &affixed].concat());
    let (mut misaffixed, mut inflected): (Vec<_>, Vec<_>) = affixed
        .into_iter()
        .partition(|word| rejected.contains(word));
    misaffixed.truncate(EACH);
    inflected.truncate(2 * EACH);
    let mut real = [&stems[..], &inflected].concat();
    real.retain(|word| !rejected.contains(word));

    let slips = make(EACH, &|rng| slip(rng, &real));
    let suggested = suggested_by_hunspell(language, &slips[..SUGGESTED_FOR]);
    let recased = make(EACH, &|rng| recase(pick(rng, &real).as_str(), rng));
    let joined = make(EACH, &|rng| {
        let link = *pick(rng, &["", "", "", "s", "-"]);
        let (first, last) = (pick(rng, &stems), pick(rng, &real));
        [
            first,
            link,
            &if link == "-" {
                last.clone()
            } else {
                last.to_lowercase()
            },
        ]
        .concat()
    });
    BTreeMap::from([
        ("stems", stems),
        ("inflected", inflected),
        ("wrongly inflected", misaffixed),
        ("slips", slips),
        ("suggested", suggested),
        ("other cases", recased),
        ("joined", joined),
    ])
}

/// Whether the `hunspell` command, which reads text, takes `word` whole.
fn is_one_token(word: &str) -> bool {
    let is_letters = |run: &str| !run.is_empty() && run.chars().all(char::is_alphabetic);
    word.chars().count() <= 64 && word.split(['-', '\'']).all(is_letters)
}

fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

fn slip(rng: &mut Rng, words: &[String]) -> String {
    let [mut word, other] = [(); 2].map(|()| Vec::from_iter(pick(rng, words).chars()));
    let (at, letter) = (rng.usize(..word.len()), other[other.len() / 2]);
    match rng.u8(..4) {
        0 => word.insert(at, letter),
        1 => _ = word.remove(at),
        2 => word[at] = letter,
        _ => word.swap(at.saturating_sub(1), at),
    }
    word.into_iter().collect()
}

fn recase(word: &str, rng: &mut Rng) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    match rng.u8(..3) {
        0 => word.to_lowercase(),
        1 => word.to_uppercase(),
        _ => first.to_uppercase() + rest,
    }
}

/// A plain reading of the two files, which shares no code with spelld's.
struct Source {
    /// Stems with their flags.
    entries: Vec<(String, String)>,
    /// Under each flag, the rules as their fields.
    rules: BTreeMap<String, Vec<Vec<String>>>,
    flag_chars: usize,
}

impl Source {
    fn read(language: &str) -> Self {
        let [aff, dic] = ["aff", "dic"].map(|extension| {
            let path = format!("{FOLDER}/{language}.{extension}");
            fs::read_to_string(&path).unwrap_or_else(|error| panic!("install {path}: {error}"))
        });
        let mut rules = BTreeMap::<_, Vec<_>>::new();
        for line in aff.lines() {
            let fields: Vec<String> = line.split_whitespace().map(Into::into).collect();
            if fields.len() > 4 && ["PFX", "SFX"].contains(&&*fields[0]) {
                rules.entry(fields[1].clone()).or_default().push(fields);
            }
        }
        let entries = dic.lines().filter_map(|line| line.split(' ').next());
        Self {
            entries: entries.map(with_flags).collect(),
            rules,
            flag_chars: if aff.contains("\nFLAG long") { 2 } else { 1 },
        }
    }

    /// A stem with up to three affixes that it, or an earlier affix, names.
    fn affixed(&self, rng: &mut Rng) -> String {
        let (mut word, mut flags) = pick(rng, &self.entries).clone();
        for _ in 0..rng.usize(1..=3) {
            let chars: Vec<char> = flags.chars().collect();
            let flag = rng
                .choice(chars.chunks(self.flag_chars))
                .unwrap_or_default();
            let class = self
                .rules
                .get(&String::from_iter(flag))
                .into_iter()
                .flatten();
            let apply = |rule: &Vec<String>| {
                let (add, opened) = with_flags(&rule[3]);
                let [strip, add] = [&rule[2], &add].map(|text| text.trim_matches('0'));
                Some(match &*rule[0] {
                    "PFX" => ([add, word.strip_prefix(strip)?].concat(), opened),
                    _ => ([word.strip_suffix(strip)?, add].concat(), opened),
                })
            };
            let Some((affixed, opened)) = rng.choice(Vec::from_iter(class.filter_map(apply)))
            else {
                return String::new();
            };
            word = affixed;
            flags += &opened;
        }
        word
    }
}

fn with_flags(field: &str) -> (String, String) {
    let (text, flags) = field.split_once('/').unwrap_or((field, ""));
    (text.into(), flags.into())
}

fn wrong_to_hunspell(language: &str, words: &[String]) -> HashSet<String> {
    hunspell(language, "-L", words)
        .lines()
        .map(Into::into)
        .collect()
}

fn suggested_by_hunspell(language: &str, words: &[String]) -> Vec<String> {
    let answers = hunspell(language, "-a", words).replace('’', "'");
    let lists = answers.lines().filter_map(|line| line.split_once(": "));
    let suggestions = lists.flat_map(|(_, list)| list.split(", "));
    suggestions
        .filter(|word| is_one_token(word))
        .map(Into::into)
        .collect()
}

fn hunspell(language: &str, mode: &str, words: &[String]) -> String {
    let mut command = Command::new("hunspell");
    command.args([mode, "-i", "utf-8", "-d", &format!("{FOLDER}/{language}")]);
    run(command.env("LC_ALL", "C.UTF-8"), words)
}

fn wrong_to_spelld(language: &str, words: &[String]) -> HashSet<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spelld"));
    // Only the verdicts are wanted, and this is the least work.
    command.args([
        "correct",
        "--json",
        "--metric",
        "osa",
        "--max-distance",
        "0",
    ]);
    command.arg(format!("--dictionary=sample={FOLDER}/{language}.dic"));
    let answers = run(&mut command, words);
    assert_eq!(answers.lines().count(), words.len());
    let is_known = |line| {
        let answer: serde_json::Value = serde_json::from_str(line).unwrap();
        answer["known"].as_bool().unwrap()
    };
    let wrong = words
        .iter()
        .zip(answers.lines())
        .filter(|(_, line)| !is_known(line));
    wrong.map(|(word, _)| word.clone()).collect()
}

/// Gives `command` a word on each line, and a home with no personal words in it.
fn run(command: &mut Command, words: &[String]) -> String {
    let (home, mut input) = (tempfile::tempdir().unwrap(), tempfile::tempfile().unwrap());
    writeln!(input, "{}", words.join("\n")).unwrap();
    input.rewind().unwrap();
    command
        .env("HOME", home.path())
        .env("XDG_STATE_HOME", home.path());
    let output = command.stdin(input).output();
    let output = output.unwrap_or_else(|error| panic!("install {command:?}: {error}"));
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
