//! Programmers' words, which are no findings in code.

use crate::filter::Filter;

fn unknown(format: &str, text: &str) -> Vec<String> {
    let (_, output, _) = Filter::new().run(&format!("check --list --format {format}"), text);
    let output = String::from_utf8(output).unwrap();
    output.lines().map(String::from).collect()
}

#[test]
fn code_is_quiet_but_for_its_typos() {
    let code = "/// Retruns teh mutex's iterators, writting nothing.
        pub async fn recieve_buf(qz: &mut usize) -> impl Iterator { getfilename(stdin) }
        elif isinstance(kwargs, dict): raise ValueError('seperate adn')
        #if WSGI_XQ > MAX_LENGHT + rxqsz
        typedef const struct sockaddr *parseHeadr, *alloctor, selfs;";
    let typos = "Retruns teh writting recieve seperate adn LENGHT Headr alloctor selfs";
    assert_eq!(unknown("code", code).join(" "), typos);
}

#[test]
fn markdown_takes_only_the_terms_and_plain_text_none() {
    let text = "The structs have an elif and a getfilename.";
    assert_eq!(unknown("markdown", text), ["elif", "getfilename"]);
    assert_eq!(unknown("plain", text), ["structs", "elif", "getfilename"]);
}

#[test]
fn no_listed_term_is_a_known_misspelling() {
    let lists = [
        include_str!("../../dictionaries/code/terms.txt"),
        include_str!("../../dictionaries/code/identifiers.txt"),
    ];
    let misspellings: std::collections::HashSet<String> =
        (typos_dict::WORD.map.keys().map(ToString::to_string)).collect();
    let lines = lists.iter().flat_map(|list| list.lines());
    let mut terms = (lines.filter(|line| !line.starts_with('#'))).flat_map(str::split_whitespace);
    assert_eq!(terms.find(|term| misspellings.contains(*term)), None);
}

#[test]
fn a_dictionary_may_still_forbid_a_term() {
    let filter = Filter::new();
    filter.0.write("words.tsv", "the\ngoto,always-flag\n");
    let (_, output, _) = filter.check("--list --format code", "the struct goto");
    assert_eq!(output, "goto\n");
}
