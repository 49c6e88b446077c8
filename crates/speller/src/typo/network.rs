//! Turns a candidate's features into a log score: a weighted sum, plus one small hidden layer for
//! what a sum cannot say, such as that frequency matters more in short words.

use std::array::from_fn;

/// A network of `N` inputs and `H` hidden units.
#[derive(Clone)]
pub struct Network<const N: usize, const H: usize> {
    /// The weight of each input in the score.
    pub direct: [f32; N],
    /// The weight of each input in each hidden unit.
    pub hidden: [[f32; H]; N],
    /// What each hidden unit starts from.
    pub biases: [f32; H],
    /// The weight of each hidden unit in the score.
    pub outputs: [f32; H],
}

impl<const N: usize, const H: usize> Network<N, H> {
    /// The network that has no hidden layer to speak of.
    pub fn sum(direct: [f32; N]) -> Self {
        Self {
            direct,
            hidden: [[0.0; H]; N],
            biases: [0.0; H],
            outputs: [0.0; H],
        }
    }

    /// The network whose score is the mean of the `members`' scores. Their units must fill its own.
    pub fn mean_of<const PART: usize>(members: &[Network<N, PART>]) -> Self {
        assert_eq!(members.len() * PART, H);
        let count = members.len() as f32;
        let unit = |at: usize| (&members[at / PART], at % PART);
        Self {
            direct: from_fn(|input| {
                members
                    .iter()
                    .map(|member| member.direct[input])
                    .sum::<f32>()
                    / count
            }),
            hidden: from_fn(|input| from_fn(|at| unit(at).0.hidden[input][unit(at).1])),
            biases: from_fn(|at| unit(at).0.biases[unit(at).1]),
            outputs: from_fn(|at| unit(at).0.outputs[unit(at).1] / count),
        }
    }

    /// Every weight, in the order in which files hold them.
    pub fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        let Self {
            direct,
            hidden,
            biases,
            outputs,
        } = self;
        direct
            .iter_mut()
            .chain(hidden.as_flattened_mut())
            .chain(biases)
            .chain(outputs)
    }

    /// The hidden units, each 0 or more.
    // Inlined into `score`, its sums may not be made into vectors, and take several times as long.
    #[inline(never)]
    pub fn units(&self, inputs: &[f32; N]) -> [f32; H] {
        let mut units = self.biases;
        for (input, weights) in inputs.iter().zip(&self.hidden) {
            units = from_fn(|at| units[at] + input * weights[at]);
        }
        units.map(|unit| unit.max(0.0))
    }

    /// The score. Only differences between candidates mean anything.
    #[inline]
    pub fn score(&self, inputs: &[f32; N]) -> f32 {
        dot(&self.direct, inputs) + dot(&self.outputs, &self.units(inputs))
    }
}

/// Four running sums, since the compiler may not reorder one into a vector.
#[inline]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut sums = [0.0; 4];
    for at in 0..N {
        sums[at % 4] += a[at] * b[at];
    }
    sums[0] + sums[2] + (sums[1] + sums[3])
}

/// Turns log scores into probabilities, in place.
pub fn softmax(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores
        .iter_mut()
        .for_each(|score| *score = (*score - best).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}
