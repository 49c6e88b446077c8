//! Labelled pairs as they are saved.

use spelld_input::{InputError, read_corrections, read_matches};

/// Pairs as `a=b` or `a/b`, and the lines of the unusable rows.
fn read(file: &str) -> (String, Vec<usize>) {
    let corpus = read_matches(file.as_bytes()).unwrap();
    let pairs: Vec<_> = corpus
        .rows
        .iter()
        .map(|pair| [&*pair.a, &*pair.b].join(if pair.is_match { "=" } else { "/" }))
        .collect();
    let lines = corpus.unusable.iter().map(|row| row.line);
    (pairs.join("|"), lines.collect())
}

#[test]
fn every_form_gives_the_same_pairs() {
    for file in [
        "Jon\tJohn\t1\nAl\tJo Ann\t0\n",
        "\u{feff}Jon,John,TRUE,\r\n,,,\r\n\"Al\", \"Jo Ann\",False,\r\n",
        "Jon John yes\nAl \"Jo Ann\" NO\n",
        "Jon;John;Match\nAl;Jo Ann;non-match\n",
        "1,Jon,John\n0,Al,Jo Ann\n",
        "a,b,match\nJon,John,match\nAl,Jo Ann,no match\n",
        "customer,lead,match\nJon,John,1\nAl,Jo Ann,0\n",
        "Our pairs\n\nLabel;Ours;Theirs\nY;Jon;John\nN;Al;Jo Ann\n",
        ",name_1,name_2,verdict\n0,Jon,John,1.0\n1,Al,Jo Ann,0.0\n",
        "id1,id2,left,right,note,is_match,seen\n7,8,Jon,John,,1,1\n9,3,Al,Jo Ann,hm,0,1\n",
        "{\"a\":\"Jon\",\"b\":\"John\",\"match\":true}\n[\"Al\",\"Jo Ann\",0]\n",
    ] {
        assert_eq!(
            read(file),
            ("Jon=John|Al/Jo Ann".into(), vec![]),
            "{file:?}"
        );
    }
}

#[test]
fn unusable_rows_are_reported_by_line() {
    for (file, lines) in [
        ("Al,Bo,maybe\nJon,John,1\n", vec![1]),
        ("Jon,John,1\nAl,Bo,0.5\nAl,Bo,-1\nAl,Bo,2\n", vec![2, 3, 4]),
        ("Jon,John,1\nAl,Bo\n,Bo,0\nAl,Bo,Cy,1\n", vec![2, 3, 4]),
        ("a,b,label\nJon,John,1\nAl,Bo,1,0\n", vec![3]),
        ("[\"Jon\",\"John\",1]\n[\"Al\",\"Bo\",null]\n", vec![2]),
    ] {
        assert_eq!(read(file), ("Jon=John".into(), lines), "{file:?}");
    }
}

#[test]
fn two_pairs_of_columns_are_not_guessed_between() {
    let error = read_matches(b"given1,given2,city1,city2,label\nJon,John,Ely,Ayr,1\n");
    assert!(error.unwrap_err().to_string().contains("`a`, `b`"));
}

#[test]
fn a_file_for_the_other_task_is_named_as_one() {
    for file in ["teh\tthe\n", "teh->the\n", "id,wrong,right\n1,teh,the\n"] {
        assert_eq!(read_matches(file.as_bytes()), Err(InputError::NotMatches));
    }
    for file in [
        "Jon,John,1\nAl,Bo,0\nCy,Di\n",
        "source,target,label\nJon,John,1\n",
        "{\"a\":\"Jon\",\"b\":\"John\",\"label\":1}\n",
    ] {
        let outcome = read_corrections(file.as_bytes());
        assert_eq!(outcome, Err(InputError::NotCorrections), "{file:?}");
    }
}
