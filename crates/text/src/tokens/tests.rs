use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_segmentation::UnicodeSegmentation;

use super::Format::{Code, Markdown, Plain, Query};
use super::*;

fn tokens(text: &str, format: Format) -> Vec<Token> {
    let mut tokens = Vec::new();
    let Ok(()) = scan(text, format, |token| {
        tokens.push(token);
        Ok::<_, std::convert::Infallible>(())
    });
    tokens
}

fn those(text: &str, format: Format, keep: impl Fn(&Token) -> bool) -> String {
    let kept = tokens(text, format).into_iter().filter(keep);
    kept.map(|token| &text[token.span])
        .collect::<Vec<_>>()
        .join(" ")
}

fn words(text: &str, format: Format) -> String {
    those(text, format, |token| {
        matches!(token.kind, Kind::Word | Kind::Part)
    })
}

#[track_caller]
fn assert_words(format: Format, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(words(text, format), *expected, "in {text:?}");
    }
}

#[test]
fn prose_is_split_into_words() {
    assert_words(
        Plain,
        &[
            ("'we' shouldn’t ‘go’, don't", "we shouldn’t go don't"),
            (
                "jalapen\u{303}o um\u{AD}brel\u{AD}la किताब می\u{200C}خواهم",
                "jalapen\u{303}o um\u{AD}brel\u{AD}la किताब می\u{200C}خواهم",
            ),
            (
                "and/or one,two three--four five...six up—down",
                "and or one two three four five six up down",
            ),
            ("topsy-turvy (THe) *end*🌻now", "topsy turvy THe end now"),
            ("``quoted'' ``code``", "quoted"),
            ("café...crème l'école", "café crème l'école"),
            ("20 mAh or 5 kg 2 µmol for 3 dogs 9 μs", "or for dogs"),
            ("<a class=\"btn lg\">link</a> if a < b", "link if a b"),
        ],
    );
    assert_words(Query, &[("iPhone case 4070 ti kx-470", "iPhone case")]);
}

#[test]
fn no_piece_of_what_is_not_prose_is_a_word() {
    let spaced = [
        "{{ user nme }}",
        "exam-\r\n ple",
        "a-\nb-\nc",
        r"C:\Program Files\teh",
    ];
    let unspaced = r"https://example.org/teh,paeg?q=a;teh www.teh.com teh.org?q=teh teh.o'neil+x@mail.org
        /usr/teh ~/teh ../teh src/teh a/teh/c \\host\teh teh.txt .gitignor my--teh.txt 5kg 3rd km/h
        1,000 kx-470 v1.2.3-beta 550e8400-e29b-abcd-a716-446655440000 dGVo+teh/Zm9v== @teh #teh $TEH
        --teh-flag -teh {teh} ${teh} %s %(teh)s <br/> &nbsp; caf&eacute;s e.g. snake_teh camelTeh
        XMLTeh word(s) (un)teh f**k teh() `teh` donâ€™t goin' :teh:";
    for opaque in unspaced.split_whitespace().chain(spaced) {
        for text in [
            format!("see {opaque} there"),
            format!("see ({opaque}), there."),
        ] {
            assert_eq!(words(&text, Plain), "see there", "in {text:?}");
        }
    }
}

#[test]
fn sentences_start_after_stops_but_not_after_abbreviations() {
    let text = "One said \"go.\" \"Two met Dr. Varker, J. Varker, Prof. Varker, e.g. Varker... Varker? \
                Three\r\n\r\nFour\nlines\n- Five\n2) Six . Seven";
    assert_eq!(
        those(text, Plain, |token| token.gap == Gap::Sentence),
        "One Two Three Four Five Six Seven"
    );
}

#[test]
fn gaps_tell_how_words_are_joined() {
    use Gap::{Hyphen, Joint, Punctuation, Sentence, Space};
    let gaps = |text, format| {
        tokens(text, format)
            .iter()
            .map(|token| token.gap)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        gaps("a-b\r\nc--d", Plain),
        [Sentence, Hyphen, Space, Punctuation]
    );
    assert_eq!(
        gaps("# a\nb\nc *d*", Markdown),
        [Sentence, Sentence, Space, Punctuation]
    );
    assert_eq!(
        gaps("let oneTwo_three", Code),
        [Sentence, Space, Joint, Joint]
    );
}

#[test]
fn markdown_gives_only_its_prose() {
    assert_words(
        Markdown,
        &[
            (
                "\u{FEFF}---\ntitle: teh\n---\n# Head\n\n```teh\nteh\n```\n\n    teh\n",
                "Head",
            ),
            (
                "[text](teh \"teh\") ![alt](teh.png) <http://a.b/teh> `teh`s $teh$",
                "text alt",
            ),
            ("[teh] [teh][] [text][teh] [[teh]]\n\n[teh]: /teh", "text"),
            (
                "un**bel**ievable caf&eacute; teh\\_teh don\\'t _fine_ ~~too~~",
                "fine too",
            ),
            (
                "| one | two |\n|-|-|\n| three<br>four | <code>teh</code> |",
                "one two three four",
            ),
            (
                "- [x] done[^teh]\n\n[^teh]: note\n\n<div>\nteh\n</div>",
                "done note",
            ),
            (
                "> [!NOTE]\n> exam-\n> ple https://a.b/*teh*/teh here",
                "here",
            ),
        ],
    );
}

#[test]
fn code_is_split_at_joints_and_escapes() {
    assert_words(
        Code,
        &[
            (
                "parseXMLHeadr(MAX_SIZE, utf8name, allURLs)",
                "parse XML Headr MAX SIZE utf name all URLs",
            ),
            (
                r#""first\nsecond \u00e9cole %steh" // doesn't"#,
                "first second doesn't",
            ),
            (
                "get('https://a.b/teh', r'raw', self.size)",
                "get r raw self size",
            ),
            (
                "0xdeadbeef #fafafa 3fa9c1d 550e8400-e29b-abcd-a716 dGVoIHF1aWNrIGJyb3du",
                "",
            ),
            (r"teh@mail.de /usr/teh C:\teh", ""),
        ],
    );
    assert_eq!(
        those("lone twoParts", Code, |token| token.kind == Kind::Word),
        "lone"
    );
}

#[test]
fn a_blob_is_too_long_but_a_url_is_not() {
    for format in [Plain, Markdown, Code, Query] {
        for blob in ["qZ7x".repeat(5000), "a".repeat(65)] {
            let text = format!("{blob} https://a.b/{blob} bad tokn");
            assert_eq!(
                those(&text, format, |token| token.kind == Kind::TooLong),
                blob
            );
            assert_eq!(words(&text, format), "bad tokn");
        }
    }
}

fn any_text() -> impl Strategy<Value = String> {
    let fragment = prop_oneof![
        4 => "[ -~\n\r\t]",
        4 => "[abAB1 éÉ語Ⅷⓐ’\u{301}\u{AD}\u{200D}\u{FEFF}\0]{1,3}",
        4 => r"\[|\]|\[\[|\]\]|\]\(|!\[|\[\^|\*\*|\n\n|\n> |\n- |-\n|---\n|\|-\|\n|&amp;|&fjlig;|<b>|://|\]: a",
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(fragment, 0..30).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spans_are_in_order_on_character_boundaries(text in any_text()) {
        for format in [Plain, Markdown, Code, Query] {
            let mut end = 0;
            for Token { span, .. } in tokens(&text, format) {
                prop_assert!(end <= span.start && !span.is_empty(), "{format:?} {span:?}");
                prop_assert!(text.get(span.clone()).is_some(), "{format:?} {span:?}");
                end = span.end;
            }
        }
    }

    #[test]
    fn ascii_words_are_unicode_words(text in r#"(['"(]?[abA][ab]{0,3}((['-]|--|\.\.\.)[ab]{1,2})?([ \n,;!]|[.,')] )){0,8}"#) {
        prop_assert_eq!(words(&text, Plain), text.unicode_words().collect::<Vec<_>>().join(" "));
    }

    #[test]
    fn the_fast_path_changes_nothing(text in "[abA1ßÞıάΩџЯ× \n.,;'/@{}<-]{0,24}") {
        // A tab is white space that only the general path reads.
        let kinds = |text: &str| tokens(text, Plain).into_iter().map(|token| (token.span, token.kind)).collect::<Vec<_>>();
        prop_assume!(!text.contains("- "));
        prop_assert_eq!(kinds(&text), kinds(&text.replace(' ', "\t")));
    }
}
