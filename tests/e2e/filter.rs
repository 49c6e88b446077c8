//! Runs the binary on standard input, with a dictionary small enough that every fix is certain.

use std::fs::{self, File};

use crate::harness::Sandbox;

const WORDS: &str = "the\t900\nkettle\t500\nboiled\t400\ngarden\t300\nwater\t300\nin\t800\n";

/// The exit status, standard output and standard error.
pub type Outcome = (i32, Vec<u8>, String);

pub struct Filter(pub Sandbox);

impl Filter {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("words.tsv", WORDS);
        Self(sandbox)
    }

    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        self.0.write("input", input);
        let output = (self.0.command(arguments))
            .stdin(File::open(self.0.path("input")).unwrap())
            .output()
            .unwrap();
        let complaints = String::from_utf8(output.stderr).unwrap();
        (output.status.code().unwrap(), output.stdout, complaints)
    }

    pub fn check(&self, arguments: &str, input: impl AsRef<[u8]>) -> (i32, String, String) {
        let arguments = format!("check --dictionary en=words.tsv --limit 1 {arguments}");
        let (status, output, complaints) = self.run(&arguments, input);
        (status, String::from_utf8(output).unwrap(), complaints)
    }

    pub fn fix(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        let options = "--dictionary en=words.tsv --min-confidence 0 --max-distance 1";
        self.run(&format!("fix {options} {arguments}"), input)
    }

    /// The output of a fix that has nothing to complain of.
    #[track_caller]
    pub fn fixed(&self, arguments: &str, input: impl AsRef<[u8]>) -> String {
        let (status, output, complaints) = self.fix(arguments, input);
        assert_eq!((status, &*complaints), (0, ""));
        String::from_utf8(output).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path(name)).unwrap()
    }
}

pub fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let units = [0xfeff].into_iter().chain(text.encode_utf16());
    units.flat_map(order).collect()
}
