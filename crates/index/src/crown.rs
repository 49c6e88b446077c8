//! The FST as a trie, with its crowded top unfolded into an array.
//!
//! A search with edits to spend visits most nodes near the root and few elsewhere, and decoding
//! them is most of its cost. So the children of each node with many keys are decoded once. Each
//! also notes which letters come in the next steps below it, and that turns most searches away
//! before they take a step. Further down, nodes are read from the FST as they are needed.

use std::num::NonZeroU32;
use std::ops::Range;

use bytes::Bytes;
use fst::raw::Fst;

use crate::ahead::{Ahead, Letter, bit};
use crate::columns::Strings;
use crate::walk::Cursor;

/// A node with more keys than this has its children unfolded.
const CROWDED: u32 = 32;

/// The keys that share a start.
#[derive(Clone)]
pub struct Node {
    /// The last character of that start.
    pub label: char,
    pub ahead: Ahead,
    address: u32,
    first_id: u32,
    /// The id after its last key. Below the crown, it is worked out only when asked for.
    end_id: Option<NonZeroU32>,
    /// In the order of their bits; empty if they are left in the FST.
    children: Range<u32>,
}

impl Node {
    fn at(label: char, cursor: Cursor<'_>) -> Self {
        Self {
            label,
            ahead: Ahead::ANYTHING,
            address: cursor.address(),
            first_id: cursor.first_id(),
            end_id: None,
            children: 0..0,
        }
    }
}

pub struct Crown {
    fst: Fst<Bytes>,
    /// Breadth first, from the root.
    nodes: Vec<Node>,
}

impl Crown {
    /// With nothing unfolded, which takes no time to make.
    pub fn bare(fst: Fst<Bytes>) -> Self {
        let mut nodes = vec![Node::at('\0', Cursor::root(&fst))];
        nodes[0].end_id = NonZeroU32::new(fst.len() as u32);
        Self { fst, nodes }
    }

    pub fn new(fst: Fst<Bytes>, keys: &Strings) -> Self {
        let mut crown = Self::bare(fst);
        // In bytes.
        let mut depths = vec![0];
        let mut next = 0;
        while let Some(&depth) = depths.get(next) {
            crown.unfold(next);
            let children = &crown.nodes[depths.len()..];
            depths.extend(children.iter().map(|it| depth + it.label.len_utf8()));
            next += 1;
        }
        crown.nodes.shrink_to_fit();
        for (at, depth) in depths.into_iter().enumerate().rev() {
            crown.nodes[at].ahead = crown.look_ahead(&crown.nodes[at], depth, keys);
        }
        crown
    }

    fn unfold(&mut self, at: usize) {
        let parent = self.nodes[at].clone();
        if self.ids(&parent).len() <= CROWDED as usize {
            return;
        }
        let first = self.nodes.len();
        Cursor::resume(&self.fst, parent.address, parent.first_id)
            .each_child(|label, child| self.nodes.push(Node::at(label, child)));
        let mut end_id = parent.end_id;
        for child in self.nodes[first..].iter_mut().rev() {
            child.end_id = end_id;
            end_id = NonZeroU32::new(child.first_id);
        }
        self.nodes[first..].sort_unstable_by_key(|child| bit(child.label));
        self.nodes[at].children = first as u32..self.nodes.len() as u32;
    }

    /// Its unfolded children must have looked ahead already.
    fn look_ahead(&self, node: &Node, depth: usize, keys: &Strings) -> Ahead {
        let mut ahead = Ahead::default();
        match self.unfolded(node) {
            [] => (self.ids(node))
                .for_each(|id| ahead.add(&Ahead::way(keys.get(id)[depth..].chars()))),
            children => {
                (children.iter()).for_each(|child| ahead.add(&child.ahead.after(child.label)))
            }
        }
        ahead
    }

    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    /// The ids of the node's keys.
    pub fn ids(&self, node: &Node) -> Range<u32> {
        let walked = || self.cursor(node).last_id().saturating_add(1);
        let end = node.end_id.map_or_else(walked, NonZeroU32::get);
        node.first_id..end.min(self.fst.len() as u32)
    }

    #[inline]
    pub fn each_child(&self, node: &Node, mut enter: impl FnMut(&Node)) {
        match self.unfolded(node) {
            [] => self
                .cursor(node)
                .each_child(|label, child| enter(&Node::at(label, child))),
            children => children.iter().for_each(enter),
        }
    }

    /// The node that `letters` lead to.
    #[inline]
    pub fn follow<'a>(&'a self, mut node: &'a Node, letters: &[Letter]) -> Option<Node> {
        for (at, letter) in letters.iter().enumerate() {
            if !node.ahead.may_hold(&letter.way) {
                return None;
            }
            let children = self.unfolded(node);
            if children.is_empty() {
                let mut labels = letters[at..].iter().map(|letter| letter.label);
                let end = labels.try_fold(self.cursor(node), Cursor::child)?;
                return Some(Node::at(letters.last()?.label, end));
            }
            node = (children
                .iter()
                .skip(node.ahead.letters_before(letter.label)))
            .find(|child| child.label == letter.label)?;
        }
        Some(node.clone())
    }

    fn unfolded(&self, node: &Node) -> &[Node] {
        &self.nodes[node.children.start as usize..node.children.end as usize]
    }

    fn cursor(&self, node: &Node) -> Cursor<'_> {
        Cursor::resume(&self.fst, node.address, node.first_id)
    }
}
