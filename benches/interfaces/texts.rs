//! Inputs that nothing was tuned to: fortunes, with seeded slips put in.

use std::fs;

use fastrand::Rng;

const WORDS_PER_SLIP: u32 = 50;
const SHORTEST_SLIP: usize = 4;

pub struct Texts {
    /// One fortune each, on one line, in random order.
    records: Vec<String>,
    /// A slip, and the word that it was made from.
    pub pairs: Vec<(String, String)>,
}

impl Texts {
    pub fn read(folder: &str) -> Self {
        let files = fs::read_dir(folder)
            .unwrap()
            .map(|file| file.unwrap().path());
        let mut files: Vec<_> = files
            .filter(|it| it.extension() == Some("u8".as_ref()))
            .collect();
        files.sort();
        let (mut rng, mut records, mut pairs) = (Rng::with_seed(1), Vec::new(), Vec::new());
        for file in files {
            for fortune in fs::read_to_string(file).unwrap().split("\n%") {
                let words = fortune.split_whitespace().map(|word| {
                    let Some(slip) = slip(word, &mut rng) else {
                        return word.to_owned();
                    };
                    pairs.push((slip.clone(), word.to_owned()));
                    if rng.u32(..WORDS_PER_SLIP) == 0 {
                        slip
                    } else {
                        word.to_owned()
                    }
                });
                records.push(words.collect::<Vec<_>>().join(" "));
            }
        }
        rng.shuffle(&mut records);
        rng.shuffle(&mut pairs);
        Self { records, pairs }
    }

    /// Past the end of the fortunes, they repeat.
    pub fn records(&self) -> impl Iterator<Item = &str> {
        self.records.iter().map(String::as_str).cycle()
    }

    /// Paragraphs that come to `bytes`, to the nearest character.
    pub fn document(&self, bytes: usize) -> String {
        let (mut text, mut records) = (String::new(), self.records());
        while text.len() < bytes {
            text.extend([records.next().unwrap(), "\n\n"]);
        }
        text.truncate(text.floor_char_boundary(bytes));
        text
    }
}

/// One edit to a word that is all small letters.
fn slip(word: &str, rng: &mut Rng) -> Option<String> {
    let mut letters: Vec<char> = word.chars().collect();
    if !(SHORTEST_SLIP..30).contains(&letters.len()) || !letters.iter().all(|c| c.is_lowercase()) {
        return None;
    }
    let [at, other] = [(); 2].map(|()| rng.usize(1..letters.len()));
    match rng.u8(..4) {
        0 => _ = letters.remove(at),
        1 => letters.insert(at, letters[other]),
        2 => letters.swap(at - 1, at),
        _ => letters[at] = letters[other - 1],
    }
    Some(String::from_iter(letters)).filter(|slip| slip != word)
}
