//! Search by running the automaton down the FST, depth first.
//!
//! A branch is left as soon as it is past the bound, and where no edit is left to spend only the
//! labels that can match are followed. The walk needs no tables, so it suits small dictionaries
//! and those made for one request, but it decodes thousands of nodes in a large one.

use bytes::Bytes;
use fst::raw::{Fst, Node};

use crate::Match;
use crate::automaton::{Automaton, State};

pub fn search(fst: &Fst<Bytes>, automaton: &Automaton<'_>, found: &mut Vec<Match>) {
    visit(Cursor::root(fst), automaton, &automaton.start(), found);
}

pub fn prefixes<'a>(fst: &'a Fst<Bytes>, text: &'a str) -> impl Iterator<Item = (usize, u32)> + 'a {
    let path = text
        .char_indices()
        .scan(Cursor::root(fst), |at, (start, label)| {
            *at = at.child(label)?;
            Some((start + label.len_utf8(), at.key_id()))
        });
    path.filter_map(|(end, id)| Some((end, id?)))
}

fn visit(at: Cursor<'_>, automaton: &Automaton<'_>, state: &State, found: &mut Vec<Match>) {
    if let (Some(id), Some(distance)) = (at.key_id(), automaton.accepts(state)) {
        found.push(Match { id, distance });
    }
    let mut enter = |label: char, child: Cursor<'_>| {
        if let Some(state) = automaton.step(state, label) {
            visit(child, automaton, &state, found);
        }
    };
    match automaton.forced(state) {
        Some(labels) => labels
            .filter_map(|label| Some((label, at.child(label)?)))
            .for_each(|(label, child)| enter(label, child)),
        None => at.each_child(enter),
    }
}

/// A place in the FST, moved by characters although its edges are UTF-8 bytes.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    fst: &'a Fst<Bytes>,
    node: Node<'a>,
    /// The sum of the outputs on the way here, which is the id of the first key below.
    id: u64,
}

impl<'a> Cursor<'a> {
    pub fn root(fst: &'a Fst<Bytes>) -> Self {
        Self {
            fst,
            node: fst.root(),
            id: 0,
        }
    }

    /// The place that [`Cursor::address`] and [`Cursor::first_id`] describe.
    pub fn resume(fst: &'a Fst<Bytes>, address: u32, first_id: u32) -> Self {
        let (node, id) = (fst.node(address as usize), first_id.into());
        Self { fst, node, id }
    }

    pub fn address(&self) -> u32 {
        self.node.addr() as u32
    }

    pub fn first_id(&self) -> u32 {
        self.id as u32
    }

    /// The id of the last key below.
    pub fn last_id(mut self) -> u32 {
        while let Some(last) = self.node.len().checked_sub(1) {
            self = self.follow(last).1;
        }
        self.first_id()
    }

    fn key_id(&self) -> Option<u32> {
        let id = || (self.id + self.node.final_output().value()) as u32;
        self.node.is_final().then(id)
    }

    fn follow(&self, edge: usize) -> (u8, Self) {
        let edge = self.node.transition(edge);
        let (node, id) = (self.fst.node(edge.addr), self.id + edge.out.value());
        (edge.inp, Self { node, id, ..*self })
    }

    pub fn child(self, label: char) -> Option<Self> {
        let by_byte = |at: Self, byte| Some(at.follow(at.node.find_input(byte)?).1);
        label
            .encode_utf8(&mut [0; 4])
            .bytes()
            .try_fold(self, by_byte)
    }

    /// Calls `enter` for each character that can follow, in order.
    pub fn each_child(&self, mut enter: impl FnMut(char, Self)) {
        self.each_ending(&mut [0; 4], 0, &mut enter);
    }

    /// Calls `enter` for each character that starts with the first `read` of `bytes`.
    fn each_ending(&self, bytes: &mut [u8; 4], read: usize, enter: &mut impl FnMut(char, Self)) {
        for edge in 0..self.node.len() {
            let (byte, child) = self.follow(edge);
            bytes[read] = byte;
            match str::from_utf8(&bytes[..=read]) {
                Ok(label) => label.chars().for_each(|label| enter(label, child)),
                Err(_) if read + 1 < bytes.len() => child.each_ending(bytes, read + 1, enter),
                Err(_) => {}
            }
        }
    }
}
