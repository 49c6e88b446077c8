//! A proportion, and how far a sample of its size can be trusted.

/// The normal quantile that leaves 2.5% on each side.
const Z: f64 = 1.959_963_984_540_054;

/// So many out of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    /// How many.
    pub part: usize,
    /// Out of how many.
    pub whole: usize,
}

impl Share {
    /// From 0 to 1. A share of nothing is 0.
    pub fn value(self) -> f64 {
        self.part as f64 / self.whole.max(1) as f64
    }

    /// The ends of Wilson's 95% score interval, which unlike the normal approximation holds for
    /// small samples and near 0 and 1.
    pub fn interval(self) -> [f64; 2] {
        let low = |part: usize| {
            let (k, n) = (part as f64, self.whole as f64);
            let spread = Z * (k * (n - k) / n + Z * Z / 4.0).sqrt();
            match part {
                0 => 0.0,
                _ => (k + Z * Z / 2.0 - spread) / (n + Z * Z),
            }
        };
        [low(self.part), 1.0 - low(self.whole - self.part)]
    }
}

impl std::ops::Add for Share {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            part: self.part + other.part,
            whole: self.whole + other.whole,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_solve_the_score_equation() {
        for (part, whole) in [(1, 2), (81, 263), (1, 29), (999, 1_000)] {
            let share = Share { part, whole };
            let [low, high] = share.interval();
            let z = |p: f64| (share.value() - p) / (p * (1.0 - p) / whole as f64).sqrt();
            assert!((z(low) - Z).abs() < 1e-9 && (z(high) + Z).abs() < 1e-9);
        }
    }

    #[test]
    fn intervals_reach_the_ends() {
        let interval = |part, whole| Share { part, whole }.interval();
        assert_eq!(interval(0, 0), [0.0, 1.0]);
        assert_eq!((interval(0, 20)[0], interval(20, 20)[1]), (0.0, 1.0));
    }
}
