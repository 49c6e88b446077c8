//! Every feature through every interface, in English and in Russian, against the call in process.
//!
//! It needs Debian's `fortunes`, `fortunes-ru`, `hunspell-ru` and `aspell-en`. An argument keeps only
//! the rows whose name holds it.

mod features;
mod fronts;
#[allow(dead_code)]
#[path = "../../tests/e2e/harness.rs"]
mod harness;
#[allow(dead_code)]
#[path = "../../tests/e2e/lsp_client.rs"]
mod lsp_client;
mod table;
mod texts;

use std::fs;
use std::process::Command;

use fronts::Fronts;
use harness::Sandbox;
use table::{Table, medians};
use texts::Texts;

/// The daemon's allocator, so that the call in process differs from it by the interface alone.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FORTUNES: &str = "/usr/share/games/fortunes";

fn main() {
    let sandbox = Sandbox::new();
    at_rest(&sandbox);
    sandbox.succeeds("dict build /usr/share/hunspell/ru_RU.dic --output ru.dict");
    let mut table = Table::new();
    for (name, file, folder) in [("en", None, ""), ("ru", Some("ru.dict"), "ru")] {
        let fronts = Fronts::new(&sandbox, name, file);
        let texts = Texts::read(&format!("{FORTUNES}/{folder}"));
        features::time_all(&mut table, &fronts, &texts);
    }
}

/// The idle daemon's memory, and a whole one-word process beside Aspell's.
fn at_rest(sandbox: &Sandbox) {
    let daemon = sandbox.serve("");
    let resident = daemon.process().status().unwrap().vmrss.unwrap();
    println!("The idle daemon holds {resident} kB.");

    sandbox.write("teh.txt", "teh\n");
    let mut ours = || drop(sandbox.succeeds("correct teh"));
    let mut theirs = || {
        let word = fs::File::open(sandbox.path("teh.txt")).unwrap();
        let mut aspell = Command::new("aspell");
        let output = aspell.args(["-a", "--lang", "en"]).stdin(word).output();
        assert!(output.unwrap().status.success());
    };
    let times = medians(&mut [&mut ours, &mut theirs]);
    let [ours, theirs] = [times[0] * 1e3, times[1] * 1e3];
    let ratio = ours / theirs;
    println!(
        "`spelld correct teh` takes {ours:.1} ms, {ratio:.2} times `aspell -a`'s {theirs:.1} ms."
    );
}
