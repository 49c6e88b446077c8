//! Whether the bytes at an address are a node, in version 3 of the `fst` crate's format.
//!
//! That crate trusts its bytes, and panics on any that it did not write. A node is read backwards
//! from its address. Its first byte gives its kind, and the others are there only if needed:
//!
//! ```text
//! 11 one edge, to the node before   label
//! 10 one edge                       label   widths   distance   output
//! 0f any number; final if `f`       count   widths   table   labels   distances   outputs
//! ```

const VERSION: u64 = 3;
/// The address of the node that ends a key and has no edges. It takes no bytes.
const LEAF: usize = 0;
/// A node with more edges than this has a table from each byte to its edge.
pub const UNTABLED_EDGES: usize = 32;
const TABLE_BYTES: usize = 256;
/// The most bytes in a distance or an output.
const WIDEST: usize = 8;

/// Whether `fst` is laid out as this module expects.
pub fn is_known(fst: &[u8]) -> bool {
    fst.starts_with(&VERSION.to_le_bytes())
}

/// Whether the node at `address` and its edges can be read. They then lead to lower addresses.
#[inline]
pub fn is_node(fst: &[u8], address: usize) -> bool {
    let node = fst.get(..=address).map(Backwards);
    address == LEAF || node.and_then(Backwards::node).is_some()
}

/// The bytes that are yet to be read.
struct Backwards<'a>(&'a [u8]);

impl<'a> Backwards<'a> {
    #[inline]
    fn node(mut self) -> Option<()> {
        let first = self.byte()?;
        let (kind, short) = (first >> 6, first & 0b11_1111);
        // A label or a count that does not fit in the first byte follows it.
        let long = if short == 0 { self.byte()? } else { 0 };
        let (edges, labels) = match (kind, short, long) {
            (0b11, ..) => return self.byte().map(drop),
            (0b10, ..) => (1, 0),
            (_, 0, 1) => (256, 256),
            _ => (short + long, short + long),
        };
        let widths = self.byte()?;
        let (distance_width, output_width) = (widths >> 4, widths & 0b1111);
        if distance_width > WIDEST || output_width > WIDEST || distance_width == 0 && edges > 0 {
            return None;
        }
        let table = usize::from(edges > UNTABLED_EDGES) * TABLE_BYTES;
        self.take(table + labels)?;
        let distances = self.take(edges * distance_width)?;
        self.take((edges + usize::from(kind == 0b01)) * output_width)?;
        let is_inside = |distance: &[u8]| {
            let bytes = distance.iter().rev();
            bytes.fold(0, |sum, &byte| sum << 8 | u64::from(byte)) <= self.0.len() as u64
        };
        let mut distances = distances.chunks(distance_width.max(1));
        distances.all(is_inside).then_some(())
    }

    #[inline]
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(self.0.len().checked_sub(count)?..)
    }

    #[inline]
    fn byte(&mut self) -> Option<usize> {
        self.0.split_off_last().map(|&byte| byte.into())
    }
}
