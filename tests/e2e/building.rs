//! `spelld dict build` from several lists, from raw text and in a language, and `spelld dict info`.

use std::fs;

use crate::harness::{Sandbox, assert_mentions};

const PROSE: &str = "The cup of tea is in Oslo. The cup of tea is hot.\n\n\
    However, ten men left Oslo. However, ten men saw ten ships: https://ten.example/typpo typpo\n";

#[test]
fn raw_text_gives_words_in_their_own_case_and_bigrams() {
    let sandbox = Sandbox::new();
    sandbox.write("texts/a.txt", PROSE);
    sandbox.write("texts/b.md", "`codez codez`\n");
    sandbox.write("texts/logo.png", b"\x89PNG\0");
    let built = sandbox.succeeds("dict build --text texts -o own.dict");
    assert_eq!(built, "wrote 9 words to own.dict\n");
    let correct = "correct --dictionary own=own.dict --limit 1 the however oslo tez";
    assert_eq!(
        sandbox.succeeds(correct),
        "the (known)\nhowever (known)\noslo -> Oslo\ntez -> ten\n"
    );
    sandbox.write("typed.txt", "cup of tez");
    let fix = "fix --dictionary own=own.dict --min-confidence 0 typed.txt";
    assert_eq!(sandbox.succeeds(fix), "cup of tea");

    let all = sandbox.succeeds("dict build --text texts --min-count 1 -o all.dict");
    assert_eq!(all, "wrote 15 words to all.dict\n");
    sandbox.fails(
        "dict build --text texts --min-count 9 -o x",
        &["--min-count"],
    );
    sandbox.fails("dict build --text texts -o texts/a.txt", &["is the input"]);
}

#[test]
fn raw_text_is_read_as_people_save_it() {
    let sandbox = Sandbox::new();
    let windows = format!("\u{FEFF}{}", PROSE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let built = [PROSE.as_bytes(), windows.as_bytes(), &utf16].map(|bytes| {
        sandbox.write("text", bytes);
        sandbox.succeeds("dict build --text text -o built");
        fs::read(sandbox.path("built")).unwrap()
    });
    assert!(built[0] == built[1] && built[0] == built[2]);
    sandbox.write("latin1", b"fine\nk\xE4se\n");
    sandbox.fails(
        "dict build --text latin1 -o built",
        &["latin1", "line 2", "UTF-8"],
    );
}

#[test]
fn lists_add_up_and_info_describes_them() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "river,5\nice cream,9\ndarn,1,never-suggest\n");
    sandbox.write("b", "river 7\nteh always-flag the\n");
    sandbox.write("long", format!("fine\n{}\n", "x".repeat(65)));
    sandbox.fails("dict build a long -o built", &["long: line 2"]);
    sandbox.write("to-long", format!("teh,always-flag,{}\n", "x".repeat(65)));
    sandbox.fails("dict build a to-long -o built", &["to-long: line 1"]);
    sandbox.write("other", "teh,always-flag,ten\n");
    sandbox.fails("dict build b other -o built", &["joined", "lines 1 and 2"]);
    sandbox.fails(
        "dict build a --language english -o built",
        &["language code"],
    );
    let built = sandbox.succeeds("dict build a b --language en_gb -o built");
    assert_eq!(built, "wrote 3 words and 1 flagged entries to built\n");
    assert_mentions(
        &sandbox.succeeds("dict info built --json"),
        &[
            r#""language":"en-GB","words":3,"phrases":1,"neverSuggested":1,"alwaysFlagged":1"#,
            r#""commonest":["river","ice cream"],"model":false"#,
        ],
    );
    assert_mentions(&sandbox.succeeds("dict info a"), &["ice cream, river\n"]);
}

#[test]
fn the_built_in_english_goes_by_its_name_and_an_unknown_name_is_told_which_exist() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("dict build en -o copy");
    let info = sandbox.succeeds("dict info en --json");
    assert_mentions(&info, &[r#""language":"en""#, r#""model":true"#]);
    assert_eq!(info, sandbox.succeeds("dict info copy --json"));
    sandbox.fails("dict info en_gb", &["en-GB", "name en"]);
    let unknown = "correct --dictionary shop=en-AU teh";
    sandbox.fails(unknown, &["en-AU: no such file", "en, en-GB, en-US"]);
}

#[test]
fn case_and_accents_follow_the_language() {
    let sandbox = Sandbox::new();
    let run = |language: &str, words: &str, command: &str, text: &str| {
        sandbox.write("words", words);
        sandbox.write("text.txt", text);
        sandbox.succeeds(&format!("dict build words --language {language} -o built"));
        sandbox.succeeds(&format!("{command} --dictionary own=built"))
    };
    assert_eq!(
        run("tr", "iklim\nırmak", "check text.txt", "İklim Irmak"),
        ""
    );
    assert_eq!(run("de", "größe", "check text.txt", "GRÖSSE GRÖẞE"), "");
    let reve = run("fr", "rêve 100\nrive 400", "correct reve", "");
    assert_eq!(reve, "reve -> rêve, rive\n");
    assert_eq!(run("fr", "l'\nécole", "fix text.txt", "l'ecole"), "l'école");
}

#[test]
fn frequencies_rank_a_hunspell_dictionary() {
    let sandbox = Sandbox::new();
    sandbox.write("own.aff", "SET UTF-8\n");
    sandbox.write("own.dic", "2\nbell\nbelt\n");
    for (counts, first) in [
        ("bell 900\nbelt 1\n", "bell"),
        ("bell 1\nbelt 900\n", "belt"),
    ] {
        sandbox.write("counts", counts);
        sandbox.succeeds("dict build own.dic --frequencies counts -o built");
        let completed = sandbox.succeeds("complete --dictionary own=built --limit 1 bel");
        assert_eq!(completed.trim(), first);
    }
    sandbox.fails("dict build own.dic -o own.aff", &["is the input"]);
    sandbox.fails("dict build own.dic counts -o built", &["built alone"]);
}
