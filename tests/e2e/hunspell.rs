//! Hunspell's `.aff` and `.dic` files as dictionaries.

use serde_json::Value;

use crate::harness::Sandbox;

const COMPOUNDING: &str = "SET UTF-8\nCOMPOUNDBEGIN B\nCOMPOUNDMIDDLE M\nCOMPOUNDEND E\n\
    ONLYINCOMPOUND o\nFORBIDDENWORD !\nNOSUGGEST n\nSFX N Y 1\nSFX N 0 n .\n";
const PARTS: &str = "9\nKranken/Bo\nArbeits/Bo\nHaus/B\nhaus/MEo\nschwester/ENo\nstraße/Eo\n\
    depp/Eon\nHaushaus/!\nund\n";

fn sandbox(aff: impl AsRef<[u8]>, dic: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("words.aff", aff);
    sandbox.write("words.dic", dic);
    sandbox
}

/// For each word of a `correct` command: `ok`, its first suggestion, or `?`.
#[track_caller]
fn answers_from(sandbox: &Sandbox, file: &str, arguments: &str) -> String {
    let lines = sandbox.succeeds(&format!("correct --json --dictionary x={file} {arguments}"));
    let answer = |line| {
        let reply: Value = serde_json::from_str(line).unwrap();
        let first = reply["suggestions"][0]["word"].as_str().unwrap_or("?");
        if reply["known"] == true { "ok" } else { first }.to_owned()
    };
    lines.lines().map(answer).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn answers(sandbox: &Sandbox, arguments: &str) -> String {
    answers_from(sandbox, "words.dic", arguments)
}

#[test]
fn set_governs_decoding() {
    let latin = sandbox("SET ISO8859-1\n", b"1\nk\xE4se\n");
    assert_eq!(answers(&latin, "käse kase"), "ok käse");
    let cyrillic = sandbox("SET microsoft-cp1251\n", b"1\n\xEA\xEE\xF2\n");
    assert_eq!(answers(&cyrillic, "кот кол"), "ok кот");
}

#[test]
fn a_flag_need_not_be_ascii() {
    let sandbox = sandbox("SET UTF-8\nSFX É Y 1\nSFX É 0 s .\n", "1\nlake/É\n");
    assert_eq!(answers(&sandbox, "lake lakes"), "ok ok");
}

#[test]
fn every_way_to_write_the_files_gives_the_same_words() {
    for (aff, dic) in [
        (
            "\u{FEFF}SET UTF-8\r\nSFX S Y 1\r\nSFX S 0 s .\r\n",
            "\u{FEFF}1\r\n\r\nlake/S \r\n",
        ),
        (
            "FLAG long\nSFX Sa Y 1\nSFX Sa 0 s\n",
            "1\nlake/XxSa po:noun\n",
        ),
        (
            "FLAG num\nSFX 300 Y 1\nSFX\t300\t0\ts\t.\tis:pl\n",
            "1\nlake/7,300\tnoun\n",
        ),
        (
            "AF 2\nAF X\nAF XS # 2\nSFX S Y 1\n# plural\nSFX S 0 s .\n",
            "1\n\tcomment\nlake/2\n",
        ),
        ("IGNORE _\nSFX S Y 1\nSFX S 0 _s .\n", "1\nla_ke/S\n"),
    ] {
        assert_eq!(
            answers(&sandbox(aff, dic), "lake lakes lakess"),
            "ok ok lakes",
            "{aff}"
        );
    }
    assert_eq!(answers(&sandbox("", "1\nand\\/or\n"), "and/or"), "ok");
}

#[test]
fn flags_keep_a_word_from_being_suggested_accepted_or_recased() {
    let sandbox = sandbox(
        "NOSUGGEST n\nFORBIDDENWORD f\nKEEPCASE k\nNEEDAFFIX a\nSFX S Y 1\nSFX S 0 s .\n",
        "5\ndamn/nS\nsheep/S\nsheeps/f\nkbit/k\nscissor/aS\n",
    );
    assert_eq!(answers(&sandbox, "damn damns damm"), "ok ok ?");
    assert_eq!(answers(&sandbox, "sheeps Sheeps"), "sheep Sheep");
    assert_eq!(answers(&sandbox, "kbit Kbit KBIT"), "ok kbit kbit");
    assert_eq!(answers(&sandbox, "scissors scissor"), "ok scissors");
}

#[test]
fn the_language_comes_from_lang_or_the_name() {
    let declared = sandbox("SET UTF-8\nLANG tr_TR\n", "1\nizmir\n");
    assert_eq!(answers(&declared, "İZMİR IZMIR"), "ok İZMİR");
    declared.write("tr.aff", "SET UTF-8\n");
    declared.write("tr.dic", "1\nizmir\n");
    assert_eq!(answers_from(&declared, "tr.dic", "İZMİR IZMIR"), "ok İZMİR");
}

#[test]
fn numbers_hyphens_and_converted_characters_are_accepted() {
    let sandbox = sandbox("SET UTF-8\nICONV 1\nICONV ſ s\n", "2\nhouse\ngarden\n");
    assert_eq!(answers(&sandbox, "3.14 house-garden houſe"), "ok ok ok");
    assert_eq!(answers(&sandbox, "house-gardne"), "house-garden");
    sandbox.write("words.aff", "BREAK 0\n");
    assert_ne!(answers(&sandbox, "house-garden"), "ok");
}

#[test]
fn compounds_are_accepted_and_suggested_even_when_compiled() {
    let sandbox = sandbox(COMPOUNDING, PARTS);
    sandbox.succeeds("dict build words.dic --output words.spelld");
    for file in ["words.dic", "words.spelld"] {
        let right = "Krankenhaus Krankenhausschwestern HAUSSTRASSE Hausdepp";
        assert_eq!(answers_from(&sandbox, file, right), "ok ok ok ok");
        for metric in ["typo", "osa", "jaro-winkler"] {
            for (typed, meant) in [
                ("Krankenschwster", "Krankenschwester"),
                ("Arbeithaus", "Arbeitshaus"),
                ("Krankehnaus", "Krankenhaus"),
                ("Krnkenschwster", "Krankenschwester"),
                ("krankenhaus", "Krankenhaus"),
                ("Hausstrasse", "Hausstraße"),
            ] {
                let arguments = format!("--metric {metric} {typed}");
                assert_eq!(answers_from(&sandbox, file, &arguments), meant, "{metric}");
            }
        }
        // A part alone, parts out of place, a forbidden compound, and one with a no-suggest part.
        let wrong =
            "--metric osa --max-distance 1 Kranken Schwesterhaus Haushaus Haushauz Arbeitsdep";
        assert_eq!(answers_from(&sandbox, file, wrong), "? ? ? ? ?");
    }
}

#[test]
fn texts_have_their_compounds_checked_and_fixed() {
    let sandbox = sandbox(COMPOUNDING, PARTS);
    sandbox.write("text.txt", "Krankenhaus und Krankenschwster\n");
    let checked = sandbox
        .command("check text.txt --dictionary x=words.dic")
        .output();
    let report = String::from_utf8(checked.unwrap().stdout).unwrap();
    assert!(report.contains("Krankenschwester") && !report.contains("Krankenhaus"));
    let fixed = sandbox.succeeds("fix text.txt --min-confidence 0 --dictionary x=words.dic");
    assert_eq!(fixed, "Krankenhaus und Krankenschwester\n");
}

#[test]
fn a_typical_mistake_outranks_a_nearer_word_but_keeps_to_the_bound() {
    let words = "3\ncœur\ncour\ncodeur\n";
    assert_eq!(answers(&sandbox("SET UTF-8\n", words), "coeur"), "codeur");
    let hinted = sandbox("SET UTF-8\nREP 1\nREP oe œ\n", words);
    assert_eq!(answers(&hinted, "coeur Coeur"), "cœur Cœur");
    assert_eq!(answers(&hinted, "--max-distance 1 coeur"), "codeur");
}

#[test]
fn a_missing_space_is_found_though_counts_are_guessed() {
    let spanish = sandbox("", "3\npor\nfavor\nporfiador\n");
    assert_eq!(answers(&spanish, "porfavor"), "por favor");
}

#[test]
fn with_no_model_a_fix_makes_only_edits_that_seldom_make_a_real_word() {
    let words = "6\nwir\ndurchführen\neiskalt\ngeschlagen\nPiepsen\nmüde\n";
    let sandbox = sandbox("SET UTF-8\n", words);
    for (typed, fixed) in [
        ("durchfuhren", "durchführen"),
        ("eiskallt", "eiskalt"),
        ("geschalgen", "geschlagen"),
        ("durchrühren", "durchrühren"),
        ("durchfühen", "durchfühen"),
        ("piepsen", "piepsen"),
    ] {
        sandbox.write("text.txt", format!("wir wir {typed}"));
        let output = sandbox.succeeds("fix text.txt --min-confidence 0.5 --dictionary x=words.dic");
        assert_eq!(output, format!("wir wir {fixed}"));
    }
}

#[test]
fn a_part_may_end_in_a_hyphen_in_a_text() {
    let aff = "NEEDAFFIX h\nSFX j Y 1\nSFX j 0 - .\n";
    let sandbox = sandbox(aff, "3\nArbeits/hj\nund\nWohnzimmer\n");
    sandbox.write("text.txt", "Arbeits- und Wohnzimmer\n");
    sandbox.succeeds("check text.txt --dictionary x=words.dic");
    assert_ne!(answers(&sandbox, "Arbeits"), "ok");
}

#[test]
fn short_parts_that_tile_a_word_in_countless_ways_do_not_hang() {
    let sandbox = sandbox("COMPOUNDFLAG C\nCOMPOUNDMIN 1\n", "3\na/C\naa/C\naaa/C\n");
    let run = "a".repeat(60);
    assert_eq!(answers(&sandbox, &run), "ok");
    assert_ne!(answers(&sandbox, &format!("{run}b")), "ok");
}

#[test]
fn a_dictionary_that_is_too_productive_is_refused() {
    let class = |head: &str, flags: &str| {
        let rules = (0..300).map(|n| format!("{head} 0 x{n}{flags} .\n"));
        format!("{head} Y 300\n{}", rules.collect::<String>())
    };
    let aff = class("PFX P", "") + &class("SFX S", "/T") + &class("SFX T", "");
    let command = "correct word --dictionary x=words.dic";
    let causes = ["words.dic", "too productive", "10 million"];
    sandbox(aff, "1\nword/PS\n").fails(command, &causes);
}

#[test]
fn a_fault_is_named_with_its_file_and_line() {
    let command = "correct word --dictionary x=words.dic";
    let word = &b"1\nword\n"[..];
    for (aff, dic, causes) in [
        ("SET KLINGON\n", word, ["words.aff: line 1", "KLINGON"]),
        (
            "\nSFX S Y 2\nSFX S 0 s .\n",
            word,
            ["words.aff: line 2", "lacks 1"],
        ),
        (
            "SFX S Y 1\nSFX S 0 s [a\n",
            word,
            ["words.aff: line 2", "]"],
        ),
        (
            "COMPLEXPREFIXES\n",
            word,
            ["words.aff: line 1", "not supported"],
        ),
        (
            "SET UTF-8\n",
            b"1\nk\xE4se\n",
            ["words.dic: line 2", "not UTF-8"],
        ),
        (
            "",
            "1\nkäse\n".as_bytes(),
            ["words.dic: line 2", "SET UTF-8"],
        ),
        ("AF 1\nAF S\n", b"1\nword/2\n", ["words.dic: line 2", "AF"]),
        ("", b"word\n", ["words.dic: line 1", "number"]),
        ("", b"0\n", ["words.dic", "no words"]),
    ] {
        sandbox(aff, dic).fails(command, &causes);
    }
    sandbox("", word).fails("correct word --dictionary x=words.aff", &[".dic"]);
}

#[test]
fn a_dic_with_no_aff_is_a_word_list_unless_it_has_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("words.dic", "lake\nriver\n");
    assert_eq!(answers(&sandbox, "lake rivr"), "ok river");
    sandbox.write("words.dic", "2\nlake/S\nriver\n");
    sandbox.fails(
        "correct lake --dictionary x=words.dic",
        &["words.aff is missing"],
    );
}
