//! Sets stated confidence against observed accuracy.

use crate::Share;

/// The least confidence of each band. The last band is what is safe to apply unasked.
const FLOORS: [f64; 6] = [0.0, 0.2, 0.4, 0.6, 0.8, 0.9];

/// The first suggestions whose confidence is from `floor` up to the next band's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    /// The least confidence.
    pub floor: f64,
    /// Their mean confidence, or 0 if there are none.
    pub stated: f64,
    /// Those that were right, of them all.
    pub right: Share,
}

/// Sorts first suggestions, each a confidence and whether it was right, into bands.
pub fn bands(firsts: impl Iterator<Item = (f64, bool)>) -> Vec<Band> {
    let mut bands = FLOORS.map(|floor| Band {
        floor,
        stated: 0.0,
        right: Share::default(),
    });
    for (confidence, is_right) in firsts {
        let place = FLOORS.iter().rposition(|&floor| confidence >= floor);
        let band = &mut bands[place.unwrap_or(0)];
        band.right.part += usize::from(is_right);
        band.right.whole += 1;
        band.stated += (confidence - band.stated) / band.right.whole as f64;
    }
    bands.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_has_the_mean_confidence_and_the_share_right() {
        let bands = bands([(1.0, true), (0.9, false), (0.25, true)].into_iter());
        let filled = bands.iter().filter(|band| band.right.whole > 0);
        let figures: Vec<_> = filled
            .map(|band| (band.floor, band.stated, band.right.value()))
            .collect();
        assert_eq!(figures, [(0.2, 0.25, 1.0), (0.9, 0.95, 0.5)]);
    }
}
