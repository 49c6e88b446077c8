//! Faults that other tools have with whole texts, each on a dictionary of a few words.

use spelld_proto::speller_service_client::SpellerServiceClient;
use spelld_proto::{
    CheckRequest, CheckResponse, CompleteRequest, FixRequest, FixResponse, Format, OffsetUnit,
    Options,
};
use tonic::transport::Channel;

use crate::harness::{Daemon, Sandbox, words};

/// A daemon with a dictionary of a few words, and the settings for its next call.
struct Case {
    client: SpellerServiceClient<Channel>,
    options: Options,
    format: Format,
    unit: OffsetUnit,
    _running: (Daemon, Sandbox),
}

impl Case {
    /// Commas separate the entries, and a colon comes before a count.
    async fn new(entries: &str) -> Self {
        Self::with_bigrams(entries, None).await
    }

    async fn with_bigrams(entries: &str, bigrams: Option<&str>) -> Self {
        let sandbox = Sandbox::new();
        let list = |entries: &str| entries.replace(", ", "\n").replace(':', "\t");
        sandbox.write("words", list(entries));
        let mut file = "words";
        if let Some(bigrams) = bigrams {
            sandbox.write("bigrams", list(bigrams));
            sandbox.succeeds("dict build words --bigrams bigrams --output built");
            file = "built";
        }
        let daemon = sandbox.serve(&format!("--dictionary own={file}"));
        Self {
            client: daemon.client().await,
            options: Options {
                dictionary: "own".into(),
                ..Options::default()
            },
            format: Format::Unspecified,
            unit: OffsetUnit::Unspecified,
            _running: (daemon, sandbox),
        }
    }

    async fn check(&mut self, text: &str) -> CheckResponse {
        let request = CheckRequest {
            text: text.into(),
            format: self.format.into(),
            offset_unit: self.unit.into(),
            options: Some(self.options.clone()),
            ..CheckRequest::default()
        };
        self.client.check(request).await.unwrap().into_inner()
    }

    async fn spans(&mut self, text: &str) -> Vec<(u32, u32)> {
        let findings = self.check(text).await.findings;
        findings.iter().map(|f| (f.start, f.end)).collect()
    }

    async fn fix(&mut self, text: &str) -> FixResponse {
        let request = FixRequest {
            text: text.into(),
            format: self.format.into(),
            options: Some(self.options.clone()),
            ..FixRequest::default()
        };
        self.client.fix(request).await.unwrap().into_inner()
    }

    async fn complete_within_one_edit(&mut self, prefix: &str) -> Vec<String> {
        self.options.max_distance = Some(1);
        let request = CompleteRequest {
            prefix: prefix.into(),
            options: Some(self.options.clone()),
        };
        let response = self.client.complete(request).await.unwrap().into_inner();
        response.suggestions.into_iter().map(|s| s.word).collect()
    }
}

/// A test for each row: a dictionary, the words that a user adds, a format, and a clean text.
macro_rules! has_no_finding {
    ($($name:ident: $entries:literal, $added:expr, $format:ident, $text:literal;)*) => {$(
        #[tokio::test]
        async fn $name() {
            let mut case = Case::new($entries).await;
            case.options.extra_words = $added.map(|word: &str| word.to_owned()).into();
            case.format = Format::$format;
            assert_eq!(case.check($text).await, CheckResponse::default());
        }
    )*};
}

has_no_finding! {
    decomposed_accents_are_the_same_word: "jalapeño", [], Plain, "jalapen\u{303}o";
    a_soft_hyphen_splits_no_word: "umbrella", [], Plain, "um\u{ad}brel\u{ad}la";
    both_apostrophes_are_the_same: "we, shouldn't, go", [], Plain, "we shouldn’t go";
    an_escape_is_a_boundary: "first, second", [], Code, r"first\nsecond";
    a_hyphenated_entry_matches_whole: "topsy-turvy", [], Plain, "topsy-turvy";
    an_added_word_may_differ_in_case_alone: "PayDesk", ["Paydesk"], Plain, "Paydesk PayDesk";
    an_added_word_has_a_possessive: "log", ["Tidewatch"], Plain, "Tidewatch's log";
    an_added_word_may_have_digits: "log", ["cat6a"], Plain, "cat6a";
}

/// A test for each row: a dictionary, a format, a text, and that text after a default fix.
macro_rules! is_fixed_to {
    ($($name:ident: $entries:literal, $format:ident, $text:literal => $fixed:literal;)*) => {$(
        #[tokio::test]
        async fn $name() {
            let mut case = Case::new($entries).await;
            case.format = Format::$format;
            let response = case.fix($text).await;
            assert_eq!(response.text, $fixed, "{response:?}");
        }
    )*};
}

is_fixed_to! {
    vowel_signs_belong_to_their_word: "किताब", Plain, "किताब" => "किताब";
    an_identifier_keeps_its_style: "parse, xml, header", Code, "parseXMLHeadr" => "parseXMLHeader";
    a_number_is_no_word: "of, room, in", Plain, "room 42" => "room 42";
    a_near_code_is_another_product: "kx-410, filter", Plain, "kx-470 filtr" => "kx-470 filter";
    punctuation_and_spacing_stay: "wait, the, kettle, boiled", Plain,
        "Wait,  the ketle (boiled)!" => "Wait,  the kettle (boiled)!";
    a_url_is_no_prose: "see, the, page", Plain,
        "see https://example.org/teh paeg" => "see https://example.org/teh page";
    a_name_stays: "ask, in, street, about, the, parcel, marker", Plain,
        "Ask in Varker Street about the parcl" => "Ask in Varker Street about the parcel";
    a_query_gets_all_its_spaces: "red, wool, winter, hat", Query,
        "redwoolwinterhat" => "red wool winter hat";
}

#[tokio::test]
async fn offsets_after_an_emoji_are_in_the_unit_asked_for() {
    let mut case = Case::new("nice, garden").await;
    for (unit, span) in [
        (OffsetUnit::Unspecified, (10, 15)),
        (OffsetUnit::Utf8, (10, 15)),
        (OffsetUnit::Utf16, (8, 13)),
        (OffsetUnit::CodePoint, (7, 12)),
    ] {
        case.unit = unit;
        assert_eq!(case.spans("🌻 nice gardn").await, [span]);
    }
}

#[tokio::test]
async fn a_word_may_be_right_only_in_its_phrase() {
    let mut case = Case::new("ad hoc:1, an:1, ad:1, plan:1").await;
    assert_eq!(case.spans("an ad hoc plan, hoc").await, [(16, 19)]);
}

#[tokio::test]
async fn the_neighbour_decides() {
    let entries = "cup:500, of:9000, tea:200, ten:900";
    let mut case = Case::with_bigrams(entries, Some("of tea:150")).await;
    let response = case.fix("cup of tez").await;
    assert_eq!(response.text, "cup of tea", "{response:?}");
}

#[tokio::test]
async fn a_tie_is_left_alone_and_reported() {
    let mut case = Case::new("bell:500, belt:500").await;
    case.options.metric = "damerau-levenshtein".into();
    let response = case.fix("belz").await;
    assert_eq!(response.text, "belz");
    assert_eq!(words(&response.findings[0].suggestions), ["bell", "belt"]);
}

#[tokio::test]
async fn a_long_token_is_skipped_and_reported() {
    let mut case = Case::new("bad, token").await;
    let text = format!("{} bad tokn", "qZ7x".repeat(5_000));
    assert_eq!(case.spans(&text).await, [(20_005, 20_009)]);
    let skipped = case.check(&text).await.skipped;
    let skipped: Vec<_> = skipped.iter().map(|span| (span.start, span.end)).collect();
    assert_eq!(skipped, [(0, 20_000)]);
}

#[tokio::test]
async fn a_large_text_is_read_to_its_end() {
    let mut case = Case::new("river").await;
    let text = format!("{}rivr", "river ".repeat(100_000));
    assert_eq!(case.spans(&text).await, [(600_000, 600_004)]);
}

#[tokio::test]
async fn a_prefix_may_have_a_typo() {
    let mut case = Case::new("strawberry, stream").await;
    assert_eq!(
        case.complete_within_one_edit("strwab").await,
        ["strawberry"]
    );
}

#[tokio::test]
async fn an_exact_prefix_comes_first() {
    let mut case = Case::new("lantern:10, landscape:900").await;
    assert_eq!(
        case.complete_within_one_edit("lant").await,
        ["lantern", "landscape"]
    );
}
