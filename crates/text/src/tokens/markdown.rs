//! Scans Markdown.
//!
//! Each block is rendered as a reader sees it and scanned as prose, and its tokens are traced back
//! to the source. One that is not there letter for letter, as in `un**bel**ievable`, is opaque.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{Format, Gap, Kind, Token, prose};

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    .union(Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);
/// Stands for code and the like. It is opaque, and so is an ending that is glued to it.
const STAND_IN: &str = "x0";
/// HTML elements whose content is not prose.
const LITERAL_ELEMENTS: [&str; 7] = ["code", "kbd", "samp", "script", "style", "tt", "var"];

pub fn scan<E>(text: &str, mut each: impl FnMut(Token) -> Result<(), E>) -> Result<(), E> {
    // A byte order mark would hide front matter from the parser.
    let body = text.trim_start_matches('\u{FEFF}');
    let shift = text.len() - body.len();
    let mut block = Block {
        source: text,
        ..Block::default()
    };
    let mut events = Parser::new_ext(body, EXTENSIONS).into_offset_iter();
    let mut in_literal = false;
    while let Some((event, span)) = events.next() {
        let span = span.start + shift..span.end + shift;
        match event {
            Event::Text(text) if !in_literal => block.push(&text, span),
            Event::Text(_) | Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {
                block.push(STAND_IN, span)
            }
            Event::SoftBreak | Event::HardBreak => block.push("\n", span),
            Event::FootnoteReference(_) => block.push(" ", span),
            Event::InlineHtml(tag) => {
                let name = tag
                    .split(|c: char| !c.is_ascii_alphanumeric())
                    .find(|name| !name.is_empty());
                let is =
                    |element: &str| name.is_some_and(|name| name.eq_ignore_ascii_case(element));
                if LITERAL_ELEMENTS.into_iter().any(is) {
                    in_literal = !tag.starts_with("</");
                } else if is("br") {
                    block.push("\n", span);
                }
            }
            Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. }) => {
                if text_is_target(link_type) {
                    skip_element(&mut events);
                    block.push(STAND_IN, span);
                }
            }
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_) | Tag::HtmlBlock) => {
                skip_element(&mut events);
                block.flush(&mut each)?;
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough)
            | Event::End(
                TagEnd::Emphasis
                | TagEnd::Strong
                | TagEnd::Strikethrough
                | TagEnd::Link
                | TagEnd::Image,
            ) => {}
            _ => {
                in_literal = false;
                block.flush(&mut each)?;
            }
        }
    }
    block.flush(&mut each)
}

/// Whether rewriting a link's text would break the link.
fn text_is_target(link: LinkType) -> bool {
    !matches!(link, LinkType::Inline | LinkType::Reference)
}

/// Consumes the rest of the element that has just started.
fn skip_element<'a>(events: impl Iterator<Item = (Event<'a>, Range<usize>)>) {
    let mut depth = 0_usize;
    for (event, _) in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => return,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
}

/// A stretch of rendered text, and where it came from.
struct Stretch {
    rendered: Range<usize>,
    source: Range<usize>,
    is_verbatim: bool,
}

/// The text of a paragraph, heading, list item or table cell.
#[derive(Default)]
struct Block<'a> {
    source: &'a str,
    rendered: String,
    stretches: Vec<Stretch>,
    /// Where the last token ended in the source.
    end: usize,
}

impl Block<'_> {
    fn push(&mut self, text: &str, source: Range<usize>) {
        let is_verbatim = self.source.get(source.clone()) == Some(text);
        let rendered = self.rendered.len()..self.rendered.len() + text.len();
        self.rendered.push_str(text);
        match self.stretches.last_mut() {
            Some(last) if is_verbatim && last.is_verbatim && last.source.end == source.start => {
                (last.rendered.end, last.source.end) = (rendered.end, source.end);
            }
            _ => self.stretches.push(Stretch {
                rendered,
                source,
                is_verbatim,
            }),
        }
    }

    /// Emits the tokens so far, and starts a new block.
    fn flush<E>(&mut self, each: &mut impl FnMut(Token) -> Result<(), E>) -> Result<(), E> {
        let mut at = 0;
        prose::scan(
            &self.rendered,
            Format::Plain,
            |Token { span, kind, gap }| {
                let mut stretch_of = |byte| {
                    while self.stretches[at].rendered.end <= byte {
                        at += 1;
                    }
                    &self.stretches[at]
                };
                let (first, last) = (stretch_of(span.start), stretch_of(span.end - 1));
                let start = first
                    .trace(span.start)
                    .unwrap_or(first.source.start)
                    .max(self.end);
                let end = last.trace(span.end).unwrap_or(last.source.end);
                if start >= end {
                    return Ok(());
                }
                let is_whole = self.source[start..end] == self.rendered[span];
                let between = &self.source[self.end..start];
                let has_markup = match gap {
                    Gap::Space => !between.trim().is_empty(),
                    Gap::Hyphen => between.chars().nth(1).is_some(),
                    _ => false,
                };
                self.end = end;
                each(Token {
                    span: start..end,
                    kind: if kind == Kind::Word && !is_whole {
                        Kind::Opaque
                    } else {
                        kind
                    },
                    gap: if has_markup { Gap::Punctuation } else { gap },
                })
            },
        )?;
        self.rendered.clear();
        self.stretches.clear();
        Ok(())
    }
}

impl Stretch {
    /// Where a place in the rendered text is in the source, if it is anywhere.
    fn trace(&self, byte: usize) -> Option<usize> {
        self.is_verbatim
            .then(|| self.source.start + byte - self.rendered.start)
    }
}
