//! Prints how noisy a check of source files is, and how many seeded typos it finds, as a table's row.
//!
//! ```text
//! cargo run -p spelld-bench --example code_findings -- NAME FILE...
//! ```
//!
//! Files that end in `.md` are read as Markdown, and all others as code. Every finding in the files
//! as they are counts as a false alarm, and a sample goes to standard error to be read. Then one word
//! in ten that `typos-dict` has misspellings of is replaced by one of them, in the same case.

use std::collections::HashMap;
use std::{env, fs};

use anyhow::{Context, Result};
use spelld_speller::{Case, Dictionary, Settings, Speller};
use spelld_text::tokens::{self, Kind};
use spelld_text::{Checker, Format};

const WORDS_PER_TYPO: u32 = 10;
const SAMPLED: usize = 40;

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let name = arguments.next().context("give a name, then files")?;
    let speller = Speller::typo(Dictionary::english(), Settings::default());
    let (misspellings, mut rng) = (misspellings(), fastrand::Rng::with_seed(1));

    let (mut lines, mut alarms) = (0, Vec::new());
    // Found and seeded: in whole words, and in parts of identifiers.
    let mut tallies = [[0, 0]; 2];
    for path in arguments {
        let text = fs::read_to_string(&path).with_context(|| path.clone())?;
        let format = match path.ends_with(".md") {
            true => Format::Markdown,
            false => Format::Code,
        };
        let checker = Checker::new(speller.clone(), format);
        lines += text.lines().count();
        let findings = checker.find(&text, &|| true)?.findings;
        alarms.extend(findings.into_iter().map(|it| text[it.span].to_owned()));

        let (mut seeded, mut copied, mut typos) = (String::new(), 0, Vec::new());
        tokens::scan(&text, format, |token| {
            let word = &text[token.span.clone()];
            if matches!(token.kind, Kind::Word | Kind::Part)
                && let Some(wrong) = misspellings.get(&*word.to_lowercase())
                && rng.u32(..WORDS_PER_TYPO) == 0
            {
                seeded += &text[copied..token.span.start];
                typos.push((seeded.len(), token.kind));
                seeded += &speller.restyle(&wrong[rng.usize(..wrong.len())], word, Case::of(word));
                copied = token.span.end;
            }
            anyhow::Ok(())
        })?;
        seeded += &text[copied..];
        let findings = checker.find(&seeded, &|| true)?.findings;
        for (start, kind) in typos {
            let [found, all] = &mut tallies[usize::from(kind == Kind::Part)];
            *found +=
                u32::from((findings.binary_search_by_key(&start, |it| it.span.start)).is_ok());
            *all += 1;
        }
    }
    let [words, parts] = tallies.map(|[found, all]| match all {
        0 => String::new(),
        _ => format!("{:.1}% of {all}", 100.0 * f64::from(found) / f64::from(all)),
    });
    let rate = 1000.0 * alarms.len() as f64 / lines as f64;
    println!("| {name} | {lines} | {rate:.1} | {words} | {parts} |");
    eprintln!("{}", rng.choose_multiple(alarms, SAMPLED).join(" "));
    Ok(())
}

/// For each word, its misspellings that are only letters and have no other correction.
fn misspellings() -> HashMap<&'static str, Vec<String>> {
    let mut of_word = HashMap::<_, Vec<_>>::new();
    for (wrong, corrections) in typos_dict::WORD.map.entries() {
        if let [right] = corrections
            && wrong
                .to_string()
                .bytes()
                .all(|byte| byte.is_ascii_lowercase())
        {
            of_word.entry(*right).or_default().push(wrong.to_string());
        }
    }
    of_word
}
