//! Asks Aspell or Hunspell for suggestions, and scores any speller's.

use std::collections::HashSet;
use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use spelld_input::Pair;

/// The shares of the pairs whose answer is their first suggestion, and among their first five.
pub fn accuracy<'a>(rows: impl ExactSizeIterator<Item = (&'a Pair, &'a Vec<String>)>) -> [f64; 2] {
    let place = |(pair, words): (&Pair, &Vec<String>)| {
        // Suggestions that differ in case alone take one place.
        let mut seen = HashSet::new();
        let words = words.iter().map(|word| word.to_lowercase());
        words
            .filter(|word| seen.insert(word.clone()))
            .position(|word| word == pair.right.to_lowercase())
    };
    let pairs = rows.len();
    let places: Vec<usize> = rows.filter_map(place).collect();
    [1, 5].map(|top| places.iter().filter(|&&place| place < top).count() as f64 / pairs as f64)
}

/// Speaks Ispell's pipe protocol: after a banner, each line of text gets a line for each of its
/// words and then an empty one. Suggestions read `& word count offset: first, second`.
pub fn ask(command: &[&str], pairs: &[Pair]) -> Result<Vec<Vec<String>>> {
    let program = command[0];
    let mut input = tempfile::tempfile()?;
    for pair in pairs {
        // The caret keeps a word from being read as a command.
        writeln!(input, "^{}", pair.wrong)?;
    }
    input.rewind()?;
    let output = Command::new(program)
        .args(&command[1..])
        .env("LC_ALL", "C.UTF-8")
        .stdin(input)
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program} failed: {}",
        output.status
    );

    let text = String::from_utf8(output.stdout)?;
    let lines: Vec<&str> = text.lines().skip(1).collect();
    let suggestions = |answer: &[&str]| {
        let lists = answer
            .iter()
            .filter_map(|line| line.strip_prefix('&')?.split_once(": "));
        lists
            .flat_map(|(_, list)| list.split(", "))
            .map(String::from)
            .collect()
    };
    let answers: Vec<_> = lines
        .split_inclusive(|line| line.is_empty())
        .map(suggestions)
        .collect();
    ensure!(
        answers.len() == pairs.len(),
        "{program} gave {} answers for {} words",
        answers.len(),
        pairs.len()
    );
    Ok(answers)
}
