//! Fits a network so that the softmax of its scores picks each example's answer.
//!
//! This is Adam (Kingma and Ba, 2015) on standardised inputs, with a rate that falls to zero and
//! decoupled weight decay on the hidden layer, which keeps a small corpus near a weighted sum.

use fastrand::Rng;
use spelld_speller::typo::{Example, Network, softmax};

const EPOCHS: usize = 15;
const BATCH: usize = 32;
const RATE: f32 = 0.01;
const DECAY: f32 = 0.1;
/// How slowly the running mean of the gradient, and of its square, forget.
const MEMORY: [f32; 2] = [0.9, 0.99];
/// A rare yes-or-no feature varies little, and must not be blown up for it.
const LEAST_SPREAD: f32 = 0.5;
/// A choice whose error is smaller teaches nothing worth the time.
const NEGLIGIBLE: f32 = 1e-3;

/// Starts from the weighted sum `direct`.
pub fn descend<const N: usize, const H: usize>(
    direct: [f32; N],
    mut examples: Vec<Example<N>>,
    rng: &mut Rng,
) -> Network<N, H> {
    let scale = Scale::standardise(&mut examples);
    let mut network = Network::<N, H>::sum([0.0; N]);
    network
        .weights()
        .for_each(|weight| *weight = (rng.f32() - 0.5) * 0.3);
    network.direct = std::array::from_fn(|at| direct[at] * scale.spread[at]);

    let mut moments = vec![[0.0f32; 2]; network.weights().count()];
    let steps = EPOCHS * examples.len().div_ceil(BATCH);
    let mut rates = (0..steps).map(|step| RATE * (1.0 - step as f32 / steps as f32));
    for _ in 0..EPOCHS {
        rng.shuffle(&mut examples);
        for (batch, rate) in examples.chunks(BATCH).zip(&mut rates) {
            let mut gradient = Network::<N, H>::sum([0.0; N]);
            batch
                .iter()
                .for_each(|example| add_gradient(&network, example, &mut gradient));
            let direct = network.direct;
            network
                .weights()
                .for_each(|weight| *weight *= 1.0 - rate * DECAY);
            network.direct = direct;
            for ((weight, slope), [mean, square]) in
                network.weights().zip(gradient.weights()).zip(&mut moments)
            {
                *mean += (1.0 - MEMORY[0]) * (*slope - *mean);
                *square += (1.0 - MEMORY[1]) * (slope.powi(2) - *square);
                *weight -= rate * *mean / (square.sqrt() + 1e-6);
            }
        }
    }
    scale.fold_into(&mut network);
    network
}

/// Adds the gradient of `-ln P(answer)`.
fn add_gradient<const N: usize, const H: usize>(
    network: &Network<N, H>,
    example: &Example<N>,
    gradient: &mut Network<N, H>,
) {
    let mut errors: Vec<f32> = example
        .choices
        .iter()
        .map(|inputs| network.score(inputs))
        .collect();
    softmax(&mut errors);
    errors[example.answer] -= 1.0;
    for (inputs, error) in example
        .choices
        .iter()
        .zip(errors)
        .filter(|(_, error)| error.abs() > NEGLIGIBLE)
    {
        let units = network.units(inputs);
        let slopes: [f32; H] = std::array::from_fn(|at| {
            if units[at] > 0.0 {
                error * network.outputs[at]
            } else {
                0.0
            }
        });
        add_scaled(&mut gradient.outputs, error, &units);
        add_scaled(&mut gradient.biases, 1.0, &slopes);
        add_scaled(&mut gradient.direct, error, inputs);
        for (weights, &input) in gradient.hidden.iter_mut().zip(inputs) {
            add_scaled(weights, input, &slopes);
        }
    }
}

fn add_scaled(sums: &mut [f32], factor: f32, values: &[f32]) {
    sums.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += factor * value);
}

/// The mean and standard deviation of each input.
struct Scale<const N: usize> {
    mean: [f32; N],
    spread: [f32; N],
}

impl<const N: usize> Scale<N> {
    fn standardise(examples: &mut [Example<N>]) -> Self {
        let rows = || examples.iter().flat_map(|example| &example.choices);
        let count = rows().count().max(1) as f64;
        let average = |value: &dyn Fn(&[f32; N]) -> f32| {
            (rows().map(|row| f64::from(value(row))).sum::<f64>() / count) as f32
        };
        let mean: [f32; N] = std::array::from_fn(|at| average(&|row| row[at]));
        let spread: [f32; N] = std::array::from_fn(|at| {
            average(&|row| (row[at] - mean[at]).powi(2))
                .sqrt()
                .max(LEAST_SPREAD)
        });
        for row in examples.iter_mut().flat_map(|example| &mut example.choices) {
            *row = std::array::from_fn(|at| (row[at] - mean[at]) / spread[at]);
        }
        Self { mean, spread }
    }

    /// Makes a network of standardised inputs take raw ones.
    fn fold_into<const H: usize>(&self, network: &mut Network<N, H>) {
        for at in 0..N {
            network.direct[at] /= self.spread[at];
            network.hidden[at] = network.hidden[at].map(|weight| weight / self.spread[at]);
            add_scaled(&mut network.biases, -self.mean[at], &network.hidden[at]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_what_no_weighted_sum_can() {
        // The answer is the choice nearest to 100, from either side.
        let mut rng = Rng::with_seed(1);
        let mut example = || {
            let choices: Vec<[f32; 1]> = (0..4).map(|_| [80.0 + 40.0 * rng.f32()]).collect();
            let answer = (0..4)
                .min_by_key(|&at| ((choices[at][0] - 100.0).abs() * 1e3) as u32)
                .unwrap();
            Example { choices, answer }
        };
        let examples = (0..1_000).map(|_| example()).collect();
        let network: Network<1, 8> = descend([0.0], examples, &mut Rng::with_seed(2));
        let [low, middle, high] = [88.0, 100.0, 112.0].map(|input| network.score(&[input]));
        assert!(
            middle > low + 2.0 && middle > high + 2.0,
            "{low} {middle} {high}"
        );
    }
}
