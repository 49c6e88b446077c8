//! Finds the keys that start with nearly the query, as ranges of ids.
//!
//! The walk takes a matching character for free, which is never worse than an edit, and at any
//! other tries each kind of edit in turn. So it reaches a node in at most 4^bound ways, however
//! long the query. It stops where the query is used up: every key below matches, and since ids are
//! ranks they are one range, which is never listed.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

use crate::Edits;
use crate::ahead::{Ahead, Letter};
use crate::crown::{Crown, Node};

pub fn search(crown: &Crown, query: &str, bound: u8, edits: Edits) -> Vec<Range<u32>> {
    let backwards = query.chars().rev().scan(Ahead::default(), |way, label| {
        *way = way.after(label);
        Some(Letter { label, way: *way })
    });
    let mut query: SmallVec<[Letter; 16]> = backwards.collect();
    query.reverse();
    let mut walk = Walk {
        crown,
        edits,
        found: Vec::new(),
    };
    walk.below(crown.root(), &query, bound.into());
    let mut found = walk.found;
    // Two nodes' ranges are apart, or one holds the other.
    found.sort_unstable_by_key(|ids| (ids.start, Reverse(ids.end)));
    found.dedup_by(|inner, outer| inner.end <= outer.end);
    found
}

struct Walk<'a> {
    crown: &'a Crown,
    edits: Edits,
    found: Vec<Range<u32>>,
}

impl Walk<'_> {
    /// Matches `rest` below `node`, with `spare` edits to spend.
    fn below(&mut self, node: &Node, rest: &[Letter], spare: usize) {
        let crown = self.crown;
        match spare {
            _ if rest.len() <= spare => self.found.push(crown.ids(node)),
            0 => self.exactly(node, rest),
            1 if !node.ahead.may_nearly_hold(&rest[0].way) => {}
            1 => crown.each_child(node, |child| self.with_last_edit(child, rest)),
            _ => crown.each_child(node, |child| self.through(child, rest, spare)),
        }
    }

    /// Matches `rest`, which is longer than `spare`, from the node's own label on.
    fn through(&mut self, node: &Node, rest: &[Letter], spare: usize) {
        if spare == 1 {
            return self.with_last_edit(node, rest);
        }
        if node.label == rest[0].label {
            return self.below(node, &rest[1..], spare);
        }
        // The query has a wrong letter, lacks one, has one too many, or has two swapped.
        self.below(node, &rest[1..], spare - 1);
        self.below(node, rest, spare - 1);
        self.through(node, &rest[1..], spare - 1);
        if node.label == rest[1].label {
            self.swapped(node, rest, spare - 1);
        }
    }

    /// [`Walk::through`] with one edit to spend, where nearly all the time goes.
    #[inline(always)]
    fn with_last_edit(&mut self, node: &Node, rest: &[Letter]) {
        if node.label == rest[0].label {
            return self.below(node, &rest[1..], 1);
        }
        if node.ahead.may_hold(&rest[1].way) {
            self.exactly(node, &rest[1..]);
        }
        if node.ahead.may_hold(&rest[0].way) {
            self.exactly(node, rest);
        }
        if node.label == rest[1].label {
            self.exactly(node, &rest[2..]);
            self.swapped(node, rest, 0);
        }
    }

    /// Goes on from a node whose label is the second letter of `rest`, through the first.
    fn swapped(&mut self, node: &Node, rest: &[Letter], spare: usize) {
        let label = rest[0].label;
        let way = match rest.get(2) {
            Some(next) if spare == 0 => next.way.after(label),
            _ => Ahead::default().after(label),
        };
        if self.edits == Edits::WithSwaps
            && let Some(child) = self.crown.follow(node, &[Letter { label, way }])
        {
            self.below(&child, &rest[2..], spare);
        }
    }

    fn exactly(&mut self, node: &Node, rest: &[Letter]) {
        if let Some(end) = self.crown.follow(node, rest) {
            self.found.push(self.crown.ids(&end));
        }
    }
}
