//! Correction corpora as they are saved and published.

use std::cell::Cell;

use spelld_input::{InputError, read_corrections, read_corrections_while, read_matches_while};

/// Pairs as `wrong>right`, and the lines of the unusable rows.
fn read(file: &str) -> (String, Vec<usize>) {
    let corpus = read_corrections(file.as_bytes()).unwrap();
    let pairs: Vec<_> = corpus
        .rows
        .iter()
        .map(|pair| format!("{}>{}", pair.wrong, pair.right))
        .collect();
    (
        pairs.join("|"),
        corpus.unusable.iter().map(|row| row.line).collect(),
    )
}

#[test]
fn every_form_gives_the_same_pairs() {
    for file in [
        "teh\tthe\nhte\tthe\nalot\ta lot\n",
        "\u{feff}teh,the,\r\n,,\r\n# note\r\n\"hte\", \"the\",\r\nalot,a lot,",
        "teh the\nhte  the\nalot \"a lot\"\n",
        "Our typos\nCorrect word;Typo\nthe;teh\nthe;hte\na lot;alot\n",
        "Id\tMisspelling\tType\tCorrection\n1\tteh\tM\tthe\n2\thte\t\tthe\n3\talot\tM\ta lot\n",
        "word,misspelling\nthe,teh\nthe,hte\nword,misspelling\na lot,alot\n",
        "teh->the\nhte -> the\nalot->a lot,\n",
        "the: teh hte\na lot: alot\n",
        "the: teh*2, hte\na lot: alot\n",
        "$the\nteh 2\nhte\n$a_lot\nalot\n",
        "{\"wrong\":\"teh\",\"right\":\"the\"}\n{\"correction\":\"the\",\"typo\":\"hte\",\"n\":1}\n[\"alot\",\"a lot\"]\n",
        "[\n[\"teh\",\"the\"],\n[\"hte\",\"the\"],\n[\"alot\",\"a lot\"]\n]\n",
    ] {
        assert_eq!(
            read(file),
            ("teh>the|hte>the|alot>a lot".into(), vec![]),
            "{file:?}"
        );
    }
}

#[test]
fn data_that_looks_like_syntax_is_kept() {
    for (file, pairs) in [
        ("corection\tcorrection\n", "corection>correction"),
        (
            "\"Hi,\" he sed\t\"Hi,\" he said\n",
            "\"Hi,\" he sed>\"Hi,\" he said",
        ),
        ("\"teh\tthe\ndon\"t\tdon't\n", "\"teh>the|don\"t>don't"),
        (
            "#hastag\t#hashtag\nroom # 5\troom 5\n",
            "#hastag>#hashtag|room # 5>room 5",
        ),
        ("note: teh\tnote: the\n", "note: teh>note: the"),
    ] {
        assert_eq!(read(file), (pairs.into(), vec![]), "{file:?}");
    }
}

#[test]
fn unusable_rows_are_reported_by_line() {
    for (file, lines) in [
        ("teh\tthe\n\nlonely\na\tb\tc\n\tthe\n", vec![3, 4, 5]),
        ("a,b\nwrong,right\nteh,the\n,the\na,b,c\n", vec![1, 4, 5]),
        ("teh->the\nwich->which, witch\nlonely\n", vec![2, 3]),
        ("the: teh\nlake:\n", vec![2]),
        ("orphan\n$the\nteh\n", vec![1]),
        (
            "[\"teh\",\"the\"]\n{\"wrong\":\n{\"wrong\":1,\"right\":\"a\"}\n",
            vec![2, 3],
        ),
    ] {
        assert_eq!(read(file), ("teh>the".into(), lines), "{file:?}");
    }
}

#[test]
fn unusable_rows_are_all_counted_but_not_all_kept() {
    let file = format!("teh\tthe\n{}", "lonely\n".repeat(1_500));
    let corpus = read_corrections(file.as_bytes()).unwrap();
    assert_eq!(corpus.unusable_count, 1_500);
    assert_eq!(corpus.unusable.len(), 1_000);
}

#[test]
fn a_corpus_with_no_usable_row_is_an_error() {
    for empty in ["", "# note\n", "misspelling,correction\n"] {
        assert_eq!(read_corrections(empty.as_bytes()), Err(InputError::NoRows));
    }
    for (file, cause) in [
        (
            "river\nice cream\nlake\n",
            "line 1: the correction is missing",
        ),
        ("1\tteh\tthe\n2\thte\tthe\n", "line 1: there are 3 columns"),
        (
            "[\n {\n  \"wrong\": \"teh\",\n  \"right\": \"the\"\n }\n]\n",
            "line 2: expected one whole JSON value",
        ),
    ] {
        let error = read_corrections(file.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_header_with_unknown_names_does_not_pass_for_a_pair() {
    for header in ["word1,word2", "Column A,Column B", "typo,what was meant"] {
        let file = format!("{header}\nteh,the\n");
        assert_eq!(read(&file), ("teh>the".into(), vec![1]), "{header}");
    }
    let suspect = |file: &str| read_corrections(file.as_bytes()).unwrap().possible_header;
    assert_eq!(suspect("\nfalsch,richtig\nnichst,nichts\n"), Some(2));
    assert_eq!(suspect("rite,right\nfalsch,richtig\n"), None);
}

#[test]
fn a_cancelled_reading_stops_in_every_form_and_gives_no_part() {
    const LINES: usize = 100;
    let forms = [
        "teh\tthe",
        "teh the",
        "teh->the",
        "the: teh",
        "$the\nteh",
        r#"["teh","the"]"#,
        "Jon,John,1",
    ];
    for line in forms {
        let file = format!("{line}\n").repeat(LINES).into_bytes();
        // Past the first pass, which only looks for a separator.
        let (allowed, polls) = (LINES + LINES / 2, Cell::new(0));
        let keep_going = || polls.replace(polls.get() + 1) < allowed;
        let corrections = (
            read_corrections_while(&file, &keep_going).err(),
            polls.take(),
        );
        let matches = (read_matches_while(&file, &keep_going).err(), polls.take());
        for (error, polls) in [corrections, matches] {
            assert_eq!(error, Some(InputError::Cancelled), "{line}");
            assert!(polls < allowed + 10, "{line}");
        }
    }
}
