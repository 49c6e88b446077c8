//! The words that benchmarks correct.

use std::env;

/// Real misspellings in lower case: those of the corpus file that `SPELLD_BENCH_CORPUS` names, or
/// else an even sample of those that the `typos` project has collected.
pub fn read() -> Vec<String> {
    let Some(path) = env::var_os("SPELLD_BENCH_CORPUS") else {
        let all: Vec<_> = typos_dict::WORD
            .map
            .keys()
            .map(|word| word.to_string())
            .collect();
        let step = all.len() / 2_000;
        return all.into_iter().step_by(step).collect();
    };
    let corpus = spelld_input::read_corrections(&std::fs::read(path).unwrap()).unwrap();
    corpus
        .rows
        .iter()
        .map(|pair| pair.wrong.to_lowercase())
        .collect()
}
