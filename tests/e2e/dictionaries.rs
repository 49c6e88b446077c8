//! `--dictionary`, `ListDictionaries` and `spelld dict`.

use std::fs;

use spelld_proto::ListDictionariesRequest;

use crate::harness::{Sandbox, options, request, words};

#[tokio::test]
async fn word_lists_and_compiled_files_are_served_beside_english() {
    let sandbox = Sandbox::new();
    sandbox.write("ru.txt", "кошка\nкнига\n");
    sandbox.write("shop.txt", "trousers 9\nblouse 4\nscarf 2\n");
    let built = sandbox.succeeds("dict build shop.txt --output shop.dict");
    assert_eq!(built, "wrote 3 words to shop.dict\n");
    let daemon = sandbox.serve("--dictionary ru=ru.txt --dictionary shop=shop.dict");
    let mut client = daemon.client().await;

    let listed = client.list_dictionaries(ListDictionariesRequest {}).await;
    let listed = listed.unwrap().into_inner().dictionaries;
    let sizes: Vec<_> = listed.iter().map(|d| (d.name.as_str(), d.words)).collect();
    assert!(matches!(
        sizes[..],
        [
            ("en", 100_000..),
            ("en-GB", _),
            ("en-US", _),
            ("ru", 2),
            ("shop", 3)
        ]
    ));
    for (name, typed, meant) in [("ru", "кошко", "кошка"), ("shop", "trouers", "trousers")]
    {
        let request = request(typed, options(|o| o.dictionary = name.into()));
        let reply = client.correct(request).await.unwrap();
        assert_eq!(words(&reply.get_ref().suggestions), [meant]);
    }
}

#[test]
fn a_command_uses_its_lone_dictionary_and_must_choose_among_several() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "bell\n");
    sandbox.write("b.txt", "belt\n");
    let one = "correct belz --dictionary a=a.txt";
    assert_eq!(sandbox.succeeds(one), "belz -> bell\n");
    let two = format!("{one} --dictionary b=b.txt");
    sandbox.fails(&two, &["--use"]);
    let chosen = sandbox.succeeds(&format!("{two} --use b"));
    assert_eq!(chosen, "belz -> belt\n");
    sandbox.fails("correct belz --dictionary a.txt", &["NAME=PATH"]);
}

#[test]
fn a_missing_empty_or_corrupt_dictionary_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "garden\nwarden\n");
    sandbox.succeeds("dict build words.txt --output good.dict");
    let mut bytes = fs::read(sandbox.path("good.dict")).unwrap();
    let middle = bytes.len() / 2;
    sandbox.write("cut.dict", &bytes[..middle]);
    bytes[middle] ^= 1;
    sandbox.write("flipped.dict", &bytes);
    sandbox.write("empty.txt", "");

    for (file, cause) in [
        ("missing.txt", "No such file"),
        ("empty.txt", "no words"),
        ("cut.dict", "truncated"),
        ("flipped.dict", "checksum"),
    ] {
        for command in ["serve --listen 127.0.0.1:0", "correct teh"] {
            sandbox.fails(&format!("{command} --dictionary x={file}"), &[file, cause]);
        }
    }
}

#[test]
fn a_failed_build_harms_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "garden\n");
    sandbox.write("empty.txt", "");
    sandbox.write("old.dict", "old");
    sandbox.fails("dict build empty.txt --output old.dict", &["empty.txt"]);
    sandbox.fails("dict build words.txt --output ./words.txt", &["input"]);
    sandbox.fails("dict build words.txt --output bin", &["regular file"]);
    sandbox.fails("dict build words.txt --output no/x", &["no/x", "No such"]);
    assert_eq!(fs::read(sandbox.path("old.dict")).unwrap(), b"old");
    assert_eq!(fs::read(sandbox.path("words.txt")).unwrap(), b"garden\n");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 4);
}
