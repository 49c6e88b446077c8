//! An edit distance in which hitting a nearby key is cheap, and the template for a Rust plugin.
//!
//! It is optimal string alignment with weighted substitutions: their cost grows with the distance
//! between the two keys, up to the 1 that any other edit costs. Time is the product of the lengths.
#![forbid(unsafe_code)]

mod layout;

use spelld_plugin::{Metric, Order, Parameter, Parameters, Score, ScoreError};

use layout::{Key, Layout};

spelld_plugin::export!(Keyboard);

/// The cost of the right key with the wrong case.
const SAME_KEY_COST: f64 = 0.25;
const COST_PER_KEY_WIDTH: f64 = 0.25;

#[derive(Default)]
struct Keyboard {
    layout: Layout,
}

impl Metric for Keyboard {
    const NAME: &str = "keyboard";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const DESCRIPTION: &str = "Edit distance in which hitting a nearby key is cheap.";
    const MAX_CHARS: u32 = 256;
    const ORDER: Order = Order::ByDistance;
    const PARAMETERS: &[Parameter] = &[Parameter::new(
        "layout",
        "qwerty",
        "The keyboard: qwerty, azerty or qwertz.",
    )];

    fn with_parameters(parameters: &Parameters<'_>) -> Result<Self, ScoreError> {
        let layout = parameters.get("layout")?;
        Ok(Self { layout })
    }

    fn compare(&self, a: &str, b: &str) -> Score {
        let (a, b) = (self.layout.keys(a), self.layout.keys(b));
        Score::from_distance(distance(&a, &b), a.len().max(b.len()) as f64)
    }
}

fn distance(a: &[Key], b: &[Key]) -> f64 {
    let mut row: Vec<f64> = (0..=b.len()).map(|j| j as f64).collect();
    let (mut above, mut two_above) = (row.clone(), row.clone());
    for i in 0..a.len() {
        (two_above, above, row) = (above, row, two_above);
        row[0] = above[0] + 1.0;
        for j in 0..b.len() {
            let substituted = above[j] + substitution_cost(&a[i], &b[j]);
            row[j + 1] = substituted.min(above[j + 1] + 1.0).min(row[j] + 1.0);
            let is_swap = i > 0
                && j > 0
                && a[i].character == b[j - 1].character
                && a[i - 1].character == b[j].character;
            if is_swap {
                row[j + 1] = row[j + 1].min(two_above[j - 1] + 1.0);
            }
        }
    }
    row[b.len()]
}

fn substitution_cost(a: &Key, b: &Key) -> f64 {
    if a.character == b.character {
        return 0.0;
    }
    let cost = |widths| f64::min(SAME_KEY_COST + COST_PER_KEY_WIDTH * widths, 1.0);
    a.distance_to(b).map_or(1.0, cost)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_follow_the_layout_and_are_symmetric() {
        for (layout, a, b, expected) in [
            ("qwerty", "", "", 0.0),
            ("qwerty", "", "abc", 3.0),
            ("qwerty", "cat", "Cat", 0.25),
            ("qwerty", "cat", "cst", 0.5),
            ("qwerty", "cat", "cpt", 1.0),
            ("qwerty", "cat", "cta", 1.0),
            ("qwerty", "cat", "cart", 1.0),
            ("qwerty", "кот", "кит", 1.0),
            ("qwerty", "t", "z", 1.0),
            ("qwertz", "t", "z", 0.5),
            ("qwertz", "l", "ö", 0.5),
            ("azerty", "a", "z", 0.5),
        ] {
            let layout = layout.parse().unwrap();
            let metric = Keyboard { layout };
            assert_eq!(metric.compare(a, b).distance, expected, "{a} {b}");
            assert_eq!(metric.compare(b, a).distance, expected, "{b} {a}");
        }
    }
}
