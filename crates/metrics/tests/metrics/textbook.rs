//! The definitions, written with no regard for speed.

use std::collections::HashMap;

/// Lowrance and Wagner's matrix, where a swap may cross at most `widest_gap` characters.
pub fn edit_distance(a: &str, b: &str, widest_gap: Option<usize>) -> f64 {
    let [a, b]: [Vec<char>; 2] = [a, b].map(|text| text.chars().collect());
    let mut d = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            if i == 0 || j == 0 {
                d[i][j] = i + j;
                continue;
            }
            let substitute = d[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            d[i][j] = substitute.min(d[i - 1][j] + 1).min(d[i][j - 1] + 1);
            if let Some(widest_gap) = widest_gap
                && let Some(k) = a[..i - 1].iter().rposition(|&c| c == b[j - 1])
                && let Some(l) = b[..j - 1].iter().rposition(|&c| c == a[i - 1])
                && let gap = (i - k - 2) + (j - l - 2)
                && gap <= widest_gap
            {
                d[i][j] = d[i][j].min(d[k][l] + gap + 1);
            }
        }
    }
    d[a.len()][b.len()] as f64
}

pub fn jaro(a: &str, b: &str) -> f64 {
    let [a, b]: [Vec<char>; 2] = [a, b].map(|text| text.chars().collect());
    let reach = (a.len().max(b.len()) / 2).saturating_sub(1);
    let mut partners = Vec::new();
    for (i, c) in a.iter().enumerate() {
        let is_free = |j: &usize| b[*j] == *c && i.abs_diff(*j) <= reach && !partners.contains(j);
        partners.extend((0..b.len()).find(is_free));
    }
    if partners.is_empty() {
        return f64::from(a == b);
    }
    let mut in_order = partners.clone();
    in_order.sort_unstable();
    let moved = partners
        .iter()
        .zip(in_order)
        .filter(|&(&i, j)| b[i] != b[j]);
    let [a, b, m, t] = [a.len(), b.len(), partners.len(), moved.count() / 2].map(|n| n as f64);
    (m / a + m / b + (m - t) / m) / 3.0
}

/// How many padded q-grams only `a` has, and how many only `b` has.
pub fn unshared_grams(a: &str, b: &str, q: usize) -> [f64; 2] {
    let mut surplus: HashMap<Vec<Option<char>>, i32> = HashMap::new();
    for (text, sign) in [(a, 1), (b, -1)] {
        let padding = vec![None; q - 1];
        let padded = [padding.clone(), text.chars().map(Some).collect(), padding].concat();
        for gram in padded.windows(q) {
            *surplus.entry(gram.to_vec()).or_default() += sign;
        }
    }
    [1, -1].map(|sign| surplus.values().map(|n| f64::from((n * sign).max(0))).sum())
}
