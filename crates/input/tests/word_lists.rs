//! Word lists as people save them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spelld_input::{Fault, InputError, Mark, read_corrections, read_word_list};

/// Entries as `word=count`, with `!` for the mark.
fn read(file: impl AsRef<[u8]>) -> String {
    let entries = read_word_list(file.as_ref())
        .unwrap()
        .into_iter()
        .map(|entry| {
            let count = entry
                .count
                .map(|count| format!("={count}"))
                .unwrap_or_default();
            format!(
                "{}{count}{}",
                entry.word,
                match &entry.mark {
                    Mark::None => String::new(),
                    Mark::NeverSuggest => "!".to_owned(),
                    Mark::AlwaysFlag { replacement } =>
                        format!(">{}", replacement.as_deref().unwrap_or("")),
                }
            )
        });
    entries.collect::<Vec<_>>().join("|")
}

#[test]
fn every_way_to_save_a_list_gives_the_same_entries() {
    for file in [
        "river\t1200\nice cream\t5\nC#\t3\n",
        "\u{feff}river 1200\r\nice cream 5\r\nC# 3",
        "river 1,200\rice cream  5\rC# 3\r",
        "river 1200\n\"ice cream\" 5\nC# 3 # a language\n",
        "   1200 river\n      5 ice cream\n      3 C#\n",
        "word count\nriver 1200\nice cream 5\nC# 3\n",
        "1200\triver\n5\tice cream\n3\tC#\n",
        "\"river\", \"1,200\"\n\"ice cream\" , 5\n C# ,3\n",
        "sep=;\nriver;1.200;;\n;;;\n\u{a0}ice cream\u{200b};5;;\nC#;3;;\n",
        "river;1,200\nice cream;5\nC#;3\n",
        "river\t1 200\n\n# \"unclosed, quote\nice cream\t5.0\n\u{feff}C#\t3\t# a language\n",
        "\triver\t1.2E+03\n\tice cream\t5\n\tC#\t3\n",
        "Our words\n\nRank,Frequency,Word,Note\n1,1200,river,\"two\nlines\"\n2,5,ice cream\n3,3,C#,\n",
        "#word\tcount\nriver\t1200\nice cream\t5\nC#\t3\n",
        "river 12e2 # a, b\nice cream 5 # c, d\nC# 3 # e, f\n",
        "river 1200\t# a\nice cream 5\t# b\nC# 3\n",
        "```csv\nriver,1200\nice cream,5\nC#,3\n```\n",
    ] {
        assert_eq!(read(file), "river=1200|ice cream=5|C#=3", "{file:?}");
    }
}

#[test]
fn utf16_is_read_in_both_byte_orders() {
    let units = || "\u{feff}café\t5\r\n".encode_utf16();
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(
            read(units().flat_map(to_bytes).collect::<Vec<_>>()),
            "café=5"
        );
    }
}

#[test]
fn no_real_word_is_lost() {
    for (file, entries) in [
        ("river\r\nlake\r\n", "river|lake"),
        ("word\ncount\n", "word|count"),
        ("word count\nriver\n", "word count|river"),
        ("word\t9\ncount\t4\n", "word=9|count=4"),
        (
            "cat6a\nWindows 10\ndon't\nWashington, D.C.\n'tis\n",
            "cat6a|Windows 10|don't|Washington, D.C.|'tis",
        ),
        ("\"iPhone 15\"\n\"iPhone 16\"\n", "iPhone 15|iPhone 16"),
        ("Windows 10\t4\n1984\t2\nlake\n", "Windows 10=4|1984=2|lake"),
        ("\"a # b\",5\n", "a # b=5"),
        ("iPhone 15,never-suggest\n", "iPhone 15!"),
        ("\"river,100\"\n\"lake/S\"\nsea\n", "river,100|lake/S|sea"),
        (
            "[PAD]\nTCP/IP\nand/or\n16:9\nJohn 3:16\n10,000 Maniacs\n",
            "[PAD]|TCP/IP|and/or|16:9|John 3:16|10,000 Maniacs",
        ),
        ("#note\n#rust\t5\nlake\t3\n", "#rust=5|lake=3"),
        (
            "\"ajar\t1\n5\" disk\t2\nlake\t3\n",
            "\"ajar=1|5\" disk=2|lake=3",
        ),
        (
            "river 5\nlake 3\nriver 5000000000\n",
            "river=5|lake=3|river=5000000000",
        ),
    ] {
        assert_eq!(read(file), entries, "{file:?}");
    }
}

#[test]
fn the_mark_is_read_with_or_without_a_count() {
    for (file, entries) in [
        (
            "darn\t5\tnever-suggest\nheck\t\tnever-suggest\n",
            "darn=5!|heck!",
        ),
        ("word\tnever-suggest\nriver\nlake\n", "word!|river|lake"),
        (
            "darn 5 never-suggest\nheck never-suggest\nlake 3\n",
            "darn=5!|heck!|lake=3",
        ),
        (
            "river\nlake\ndarn,never-suggest\nsea\nheck; never-suggest\n",
            "river|lake|darn!|sea|heck!",
        ),
        (
            "word,count,never-suggest\ndarn,5,yes\nlake,3,\n",
            "darn=5!|lake=3",
        ),
        (
            "word,count\ndarn,5,never-suggest\nheck,never-suggest\n",
            "darn=5!|heck!",
        ),
        (
            "teh,always-flag,the\nirregardless,always-flag\n",
            "teh>the|irregardless>",
        ),
        (
            "river\nlake\ncould of, Always-Flag, could have\n",
            "river|lake|could of>could have",
        ),
        (
            "river\ncould of always-flag could have\n",
            "river|could of>could have",
        ),
        ("river\ne-mail\talways-flag\temail\n", "river|e-mail>email"),
        ("Word;Replacement\nteh;the\nlake;\n", "teh>the|lake"),
        (
            "word,count\nteh,always-flag,the\nadn,,always-flag,and\n",
            "teh>the|adn>and",
        ),
        (
            "always-flag\n\"a,always-flag\"\nlake\nriver\n",
            "always-flag|a,always-flag|lake|river",
        ),
        ("word,never_suggest\ndarn,TRUE\nlake,FALSE\n", "darn!|lake"),
    ] {
        assert_eq!(read(file), entries, "{file:?}");
    }
}

#[test]
fn a_wrong_or_ambiguous_row_is_named() {
    for (file, line, fault) in [
        (
            "river 5\nlake 99999999999999999999\n",
            2,
            Fault::CountTooLarge,
        ),
        ("river\t5\r\n\r\nlake\t-3\r\n", 3, Fault::NotACount),
        ("river\t4.12\n", 1, Fault::NotACount),
        ("Wort;Anzahl\nFluss;5\n", 1, Fault::NotACount),
        ("river 5\nlake many\nsea 2\n", 2, Fault::NoCountAmongCounts),
        ("river 1 200\nlake 3\n", 1, Fault::UnclearCount),
        ("river\t5\nlake 3\nsea 2\n", 2, Fault::NumberInWord),
        ("river,1,200\n", 1, Fault::NotAMark),
        ("teh,always-flg,the\n", 1, Fault::NotAMark),
        ("sku,title,price\nA1,hat,9\n", 1, Fault::NoWordColumn(3)),
        ("sku,word,price\nA1,hat,9\n", 2, Fault::UnnamedCounts(3)),
        ("word,count\nriver,1,200\n", 2, Fault::UnnamedColumn(3)),
        ("river\t5\n\t3\n", 2, Fault::Missing("word")),
        ("12\n7\n", 1, Fault::Missing("word")),
        ("count\n12\n7\n", 2, Fault::Missing("word")),
        ("Our words\nriver\t5\nlake\t3\n", 1, Fault::TitleOrPhrase),
        ("river\t5\nlake\t3\nTotal\t8\n", 3, Fault::TotalRow),
        ("river/S\nlake/MS\n", 1, Fault::Hunspell),
        ("sea\nriver/S\nlake\n", 2, Fault::Hunspell),
        ("Fluss/Tpm\nSee/Sm\n", 1, Fault::Hunspell),
        ("2\nlake/S\nriver\n", 1, Fault::Hunspell),
        (
            "word,n,note\nsea,1,\"a\nb\"\n\"ri\nver\",5\n",
            4,
            Fault::ControlCharacter("word"),
        ),
    ] {
        assert_eq!(
            read_word_list(file.as_bytes()),
            Err(InputError::Row { line, fault }),
            "{file:?}"
        );
    }
}

#[test]
fn a_number_does_not_slip_into_a_word() {
    for file in [
        "river,100\nlake\nsea",
        "100;river\nlake\nsea",
        "cat6, 100, n\nlake\nsea",
        "river,100,never-suggest\nlake\nsea",
        "river 0.5\nlake 0.3",
        "river -3.2\nlake 1e-5",
        "river (5)\nlake (3)",
        "river 5 n\nlake 3 v",
        "1 river 5\n2 lake 3",
        "1. river\n2. lake",
        "river: 5\nlake: 3",
        "river=5\nlake=3",
        "river - 5\nlake - 3",
    ] {
        let fault = Fault::NumberInWord;
        assert_eq!(
            read_word_list(file.as_bytes()),
            Err(InputError::Row { line: 1, fault }),
            "{file:?}"
        );
    }
}

#[test]
fn a_model_number_is_not_taken_for_a_count() {
    for (file, line) in [
        ("iPhone 15\nPixel 8\nWindows 11\n", 1),
        ("xbox 360\nNokia 3310\nBosch 2608577\n", 2),
        ("hat 5\ncap 3\nbag 1\niPhone 15\niPhone 14\n", 5),
    ] {
        let fault = Fault::NameOrCount;
        let refusal = Err(InputError::Row { line, fault });
        assert_eq!(read_word_list(file.as_bytes()), refusal, "{file:?}");
    }
    for (file, entries) in [
        ("Name\niPhone 15\nPixel 8\n", "iPhone 15|Pixel 8"),
        (
            "name\niPhone 15 Pro\nKindle\nCatan: 5 players\n",
            "iPhone 15 Pro|Kindle|Catan: 5 players",
        ),
        ("name\nice cream\n", "name|ice cream"),
        ("word count\nOslo 15\nOslo 8\n", "Oslo=15|Oslo=8"),
        ("Oslo\t15\nRome\t8\n", "Oslo=15|Rome=8"),
        ("\"Oslo\" 15\n\"Rome\" 8\n", "Oslo=15|Rome=8"),
        ("15 Oslo\n8 Rome\n", "Oslo=15|Rome=8"),
        ("THE 23135851162\nOF 9\n", "THE=23135851162|OF=9"),
        ("the 9\nOslo 5\nof 3\n", "the=9|Oslo=5|of=3"),
        ("sku,word,price,count\nA1,Pixel 8,599\n", "Pixel 8"),
    ] {
        assert_eq!(read(file), entries, "{file:?}");
    }
}

#[test]
fn json_is_refused() {
    for file in [
        "[\n  \"river\",\n  \"lake\"\n]\n",
        "[\"river\"]",
        "{\n  \"river\": 5\n}",
        "{\"word\": \"river\"}\n{\"word\": \"lake\"}\n",
    ] {
        let error = read_word_list(file.as_bytes()).unwrap_err().to_string();
        assert_eq!(error, "line 1: expected a word on each line, not JSON");
    }
}

#[test]
fn a_line_has_a_limit_on_its_cells() {
    let file = |tabs| format!("river\t5\nlake{}", "\t".repeat(tabs));
    assert_eq!(read(file(65_535)), "river=5|lake");
    let fault = Fault::TooManyCells(65_536);
    for tabs in [65_536, 20_000_000] {
        assert_eq!(
            read_word_list(file(tabs).as_bytes()),
            Err(InputError::Row { line: 2, fault })
        );
    }
}

#[test]
fn a_file_that_is_no_list_is_refused() {
    let latin1 = InputError::Encoding {
        line: 2,
        encoding: "UTF-8",
    };
    assert_eq!(read_word_list(b"river\r\nk\xe4se\r\n"), Err(latin1));
    assert_eq!(
        read_word_list(b"PK\x03\x04\0\xff"),
        Err(InputError::Binary { line: 1 })
    );
    let cut_short = read_word_list(b"\x89spel").unwrap_err();
    assert!(cut_short.to_string().contains("damaged or binary"));
    for empty in ["", "\u{feff}", "# nothing\n\n", "word,count\n", ",,\n"] {
        assert_eq!(
            read_word_list(empty.as_bytes()),
            Err(InputError::NoWords),
            "{empty:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_a_csv_writer_wrote_is_read_back(
        rows in prop::collection::vec(("[aé\"]([aé\" ,;']{0,4}[aé\"])?", any::<u64>()), 1..8),
        separator in prop::sample::select(&b"\t;,"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["word", "count"]).unwrap();
        for row in &rows {
            writer.serialize(row).unwrap();
        }
        let entries = read_word_list(&writer.into_inner().unwrap()).unwrap();
        let read: Vec<_> = entries.into_iter().map(|entry| (entry.word, entry.count.unwrap())).collect();
        prop_assert_eq!(read, rows);
    }

    #[test]
    fn any_text_gives_clean_words_or_an_error(file in "([é1\"#$:,;\t\r\n \u{feff}]|->|never-suggest){0,24}") {
        let entries = read_word_list(file.as_bytes()).into_iter().flatten().map(|entry| entry.word);
        let pairs = read_corrections(file.as_bytes()).into_iter().flat_map(|corpus| corpus.rows);
        for word in entries.chain(pairs.flat_map(|pair| [pair.wrong, pair.right])) {
            prop_assert!(!word.is_empty() && word == word.trim() && !word.contains(char::is_control));
        }
    }
}

#[test]
fn what_only_looks_like_an_entry_is_refused_with_its_line() {
    for (list, line) in [
        ("skort\nHoka\nlake\ndarn,never_suggest\n", "line 4"),
        ("skort\nHoka\nlake\nteh,always-flg,the\n", "line 4"),
        (
            "Product list\nriver,12\nlake,9\nwhilst,always-flag\n",
            "line 1",
        ),
    ] {
        let error = spelld_input::read_word_list(list.as_bytes()).unwrap_err();
        assert!(error.to_string().starts_with(line), "{list}: {error}");
    }
}
