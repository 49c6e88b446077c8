//! Dictionaries stacked under one name, and the user words that they inherit.

use spelld_proto::ListDictionariesRequest;

use crate::harness::{Sandbox, assert_mentions};

const SHOP: &str = "--dictionary shop=en --dictionary shop=products.txt";

/// Those of these space-separated words that a one-shot command knows.
fn known(sandbox: &Sandbox, words: &str, flags: &str) -> String {
    let replies = sandbox.succeeds(&format!("correct --json {words} {flags}"));
    let known = words.split(' ').zip(replies.lines()).filter(|(_, reply)| {
        serde_json::from_str::<serde_json::Value>(reply).unwrap()["known"] == true
    });
    known.map(|(word, _)| word).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_repeated_name_stacks_its_sources_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write("products.txt", "jeggings\nutilize,always-flag,use\n");
    let words = "garden jeggings utilize";
    assert_eq!(known(&sandbox, words, SHOP), "garden jeggings");
    let reversed = "--dictionary shop=products.txt --dictionary shop=en";
    assert_eq!(known(&sandbox, words, reversed), words);
    let corrected = sandbox.succeeds(&format!("correct --limit 1 jegings utilize {SHOP}"));
    assert_eq!(corrected, "jegings -> jeggings\nutilize -> use\n");
}

#[test]
fn a_bare_built_in_name_is_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("en", "zorvix\n");
    for (source, expected) in [
        ("en", "color colour"),
        ("EN_gb", "colour"),
        ("en-us", "color"),
        ("./en", "zorvix"),
    ] {
        let flags = format!("--dictionary x={source}");
        assert_eq!(known(&sandbox, "color colour zorvix", &flags), expected);
    }
}

#[test]
fn words_added_to_english_reach_its_dialects_and_stacks_but_not_back() {
    let sandbox = Sandbox::new();
    sandbox.write("products.txt", "garden\n");
    sandbox.succeeds("words add zorvix");
    sandbox.succeeds("words remove garden");
    sandbox.succeeds("words add quembal --use en-GB");
    let words = "zorvix quembal garden";
    for (flags, expected) in [
        ("", "zorvix"),
        ("--use en-US", "zorvix"),
        ("--use en-GB", "zorvix quembal"),
        ("--dictionary uk=en-GB", "zorvix quembal"),
        (SHOP, "zorvix garden"),
        ("--dictionary shop=products.txt", "garden"),
    ] {
        assert_eq!(known(&sandbox, words, flags), expected, "{flags}");
    }
    sandbox.succeeds("words remove zorvix --use en-US");
    assert_eq!(known(&sandbox, "zorvix", "--use en-US"), "");
    assert_eq!(known(&sandbox, "zorvix", ""), "zorvix");
}

#[test]
fn a_command_reads_no_user_words_but_those_that_it_needs() {
    let sandbox = Sandbox::new();
    sandbox.write("state/words/en-GB.txt", "one,two,three\n");
    assert_eq!(known(&sandbox, "garden", "--state-dir state"), "garden");
    let causes = ["en-GB.txt", "line 1"];
    sandbox.fails("correct garden --state-dir state --use en-GB", &causes);
    sandbox.fails("serve --listen 127.0.0.1:0 --state-dir state", &causes);
}

#[tokio::test]
async fn a_file_under_two_names_is_loaded_once() {
    let sandbox = Sandbox::new();
    sandbox.write("products.txt", "jeggings\ngarden\n");
    let daemon = sandbox.serve(&format!("{SHOP} --dictionary only=./products.txt"));
    sandbox.write("products.txt", "jeggings\ngarden\nskort\n");
    let reloaded = sandbox.succeeds(&format!("reload --server {}", daemon.address));
    assert_mentions(&reloaded, &["only: 3 words, revision 1"]);
    assert_eq!(sandbox.log().matches("reloaded a dictionary").count(), 1);

    let mut client = daemon.client().await;
    let listed = client.list_dictionaries(ListDictionariesRequest {}).await;
    let listed = listed.unwrap().into_inner().dictionaries;
    let [en, _, _, only, shop] = &listed[..] else {
        panic!("{listed:?}");
    };
    assert_eq!((&*only.language, &*shop.language), ("und", "en"));
    assert_eq!((en.revision, shop.revision), (0, 1));
    assert_eq!(shop.words, en.words + 2);
}

#[test]
fn adding_a_word_undoes_its_removal_in_another_case() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("words remove london");
    assert_eq!(known(&sandbox, "London", ""), "");
    sandbox.succeeds("words add london");
    assert_eq!(known(&sandbox, "London", ""), "London");
}
