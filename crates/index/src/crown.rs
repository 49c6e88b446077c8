//! The FST as a trie, with its crowded top unfolded into an array.
//!
//! A search with edits to spend visits most nodes near the root and few elsewhere, and decoding
//! them is most of its cost. So the children of each node with many keys are decoded once. Each
//! also notes which letters come one and two steps below it, and that turns most searches away
//! before they take a step. Further down, nodes are read from the FST as they are needed.

use std::num::NonZeroU32;
use std::ops::Range;

use bytes::Bytes;
use fst::raw::Fst;

use crate::walk::Cursor;

/// A node with more keys than this has its children unfolded.
const CROWDED: u32 = 32;

/// Two sets of letters, for the next step and for the one after. Letters share 32 bits a set, so
/// a set may seem to hold a letter that it does not.
#[derive(Clone, Copy, Default)]
pub struct Ahead(u64);

impl Ahead {
    const ANYTHING: Self = Self(u64::MAX);

    /// The way that goes through `label` and then on as `self` does.
    pub fn after(self, label: char) -> Self {
        Self(self.0 << u32::BITS | u64::from(bit(label)))
    }

    #[inline]
    pub fn may_hold(self, way: Self) -> bool {
        way.0 & !self.0 == 0
    }

    fn add(&mut self, way: Self) {
        self.0 |= way.0;
    }

    /// At least this many children have a lower bit than `label`.
    fn children_before(self, label: char) -> usize {
        (self.0 as u32 & (bit(label) - 1)).count_ones() as usize
    }
}

fn bit(label: char) -> u32 {
    1 << (u32::from(label) % u32::BITS)
}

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
    pub fn new(fst: Fst<Bytes>) -> Self {
        let mut nodes = vec![Node::at('\0', Cursor::root(&fst))];
        nodes[0].end_id = NonZeroU32::new(fst.len() as u32);
        let mut crown = Self { fst, nodes };
        let mut next = 0;
        while next < crown.nodes.len() {
            crown.unfold(next);
            next += 1;
        }
        crown.nodes.shrink_to_fit();
        for at in (0..crown.nodes.len()).rev() {
            crown.nodes[at].ahead = crown.look_ahead(&crown.nodes[at]);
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
    fn look_ahead(&self, node: &Node) -> Ahead {
        let mut ahead = Ahead::default();
        match self.unfolded(node) {
            [] => self.cursor(node).each_child(|label, child| {
                ahead.add(Ahead::default().after(label));
                child.each_child(|next, _| ahead.add(Ahead::default().after(next).after(label)));
            }),
            children => children
                .iter()
                .for_each(|child| ahead.add(child.ahead.after(child.label))),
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

    #[inline]
    pub fn child(&self, node: &Node, label: char) -> Option<Node> {
        match self.unfolded(node) {
            [] => Some(Node::at(label, self.cursor(node).child(label)?)),
            children => children[node.ahead.children_before(label)..]
                .iter()
                .find(|child| child.label == label)
                .cloned(),
        }
    }

    fn unfolded(&self, node: &Node) -> &[Node] {
        &self.nodes[node.children.start as usize..node.children.end as usize]
    }

    fn cursor(&self, node: &Node) -> Cursor<'_> {
        Cursor::resume(&self.fst, node.address, node.first_id)
    }
}
