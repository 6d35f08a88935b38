//! A network's shape, and the passes forward and back over a batch. All its parameters lie in one
//! array, padded to whole vectors with zeros that stay zero.

use crate::kernels::product::{Finish, LANES, ROWS, Rows, multiply};
use crate::kernels::{Aligned, F32, aligned_zeros, dispatch, expit_slice};

pub struct Network {
    hidden: Vec<Layer>,
    /// Where the output's weights start. Its bias follows them.
    output: usize,
}

#[derive(Clone, Copy)]
struct Layer {
    inputs: usize,
    units: usize,
    /// The padded numbers of each.
    input_stride: usize,
    stride: usize,
    /// Where the weights start: a row for each input, then a row of biases.
    start: usize,
}

impl Layer {
    fn biases(&self) -> usize {
        self.start + self.input_stride * self.stride
    }

    fn end(&self) -> usize {
        self.biases() + self.stride
    }
}

/// A parameter that is not padding.
pub struct Place {
    pub index: usize,
    pub is_bias: bool,
    /// Its layer's inputs plus outputs.
    pub fan: usize,
}

/// The values of one batch, layer by layer.
pub struct Workspace {
    /// The inputs, then each hidden layer's outputs.
    values: Vec<Aligned>,
    /// The loss's slope in each hidden layer's sums.
    slopes: Vec<Aligned>,
    transposed: Aligned,
}

impl Workspace {
    pub fn new(network: &Network, rows: usize) -> Self {
        let batch = |stride: usize| aligned_zeros(rows.next_multiple_of(ROWS) * stride);
        let layers = || network.hidden.iter().map(|layer| batch(layer.stride));
        let largest = network.hidden[1..].iter().map(|layer| layer.input_stride * layer.units).max();
        Self {
            values: std::iter::once(batch(network.input_stride())).chain(layers()).collect(),
            slopes: layers().collect(),
            transposed: aligned_zeros(largest.unwrap_or(0)),
        }
    }

    pub fn inputs(&mut self) -> &mut [f32] {
        &mut self.values[0]
    }
}

impl Network {
    pub fn new(columns: usize, sizes: &[usize]) -> Self {
        let (mut inputs, mut input_stride, mut start) = (columns, columns.max(1).next_multiple_of(ROWS), 0);
        let layer = |&units: &usize| {
            let layer = Layer { inputs, units, input_stride, stride: units.next_multiple_of(LANES), start };
            (inputs, input_stride, start) = (units, layer.stride, layer.end());
            layer
        };
        Self { hidden: sizes.iter().map(layer).collect(), output: start }
    }

    /// The length of the array of parameters.
    pub fn size(&self) -> usize {
        self.output + self.hidden.last().map_or(0, |last| last.stride) + LANES
    }

    /// The padded length of a row of inputs.
    pub fn input_stride(&self) -> usize {
        self.hidden[0].input_stride
    }

    fn last(&self) -> Layer {
        self.hidden[self.hidden.len() - 1]
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        let output = Layer {
            inputs: self.last().units,
            units: 1,
            input_stride: self.last().stride,
            stride: 1,
            start: self.output,
        };
        self.hidden.iter().copied().chain([output]).flat_map(|layer| {
            let rows = (0..layer.inputs).map(move |input| layer.start + input * layer.stride).chain([layer.biases()]);
            let place = move |index| Place { index, is_bias: index >= layer.biases(), fan: layer.inputs + layer.units };
            rows.flat_map(move |start| start..start + layer.units).map(place)
        })
    }

    /// Gives the probability for each of the first rows of the workspace's inputs.
    pub fn forward(&self, parameters: &[f32], space: &mut Workspace, probabilities: &mut [f64]) {
        for (index, layer) in self.hidden.iter().enumerate() {
            let (before, after) = space.values.split_at_mut(index + 1);
            let inputs = Rows { values: &before[index], stride: layer.input_stride };
            let weights =
                Rows { values: &parameters[layer.start..][..layer.inputs * layer.stride], stride: layer.stride };
            multiply::<false>(
                inputs,
                weights,
                probabilities.len(),
                Finish::Rectify(&parameters[layer.biases()..]),
                &mut after[0],
            );
        }
        let (weights, bias) = parameters[self.output..].split_at(self.last().stride);
        let (weights, rows) = (weights.as_chunks().0, space.values[self.hidden.len()].as_chunks().0);
        dispatch!(|simd| for (logit, row) in probabilities.iter_mut().zip(rows.chunks_exact(weights.len())) {
            let mut total = F32::splat(simd, 0.0);
            for (value, weight) in row.iter().zip(weights) {
                total = F32::load(simd, value).mul_add(F32::load(simd, weight), total);
            }
            *logit = f64::from(total.sum() + bias[0]);
        });
        expit_slice(probabilities);
    }

    /// Writes the gradient, after a forward pass. `errors` holds the loss's slope in each row's log
    /// odds, padded with zeros to a multiple of `ROWS`.
    pub fn backward(&self, parameters: &[f32], space: &mut Workspace, errors: &[f32], gradient: &mut [f32]) {
        let (rows, depth) = (errors.len(), self.hidden.len());
        let (weight_slopes, bias_slope) = gradient[self.output..].split_at_mut(self.last().stride);
        bias_slope[0] = through_output(
            &parameters[self.output..],
            &space.values[depth],
            errors,
            &mut space.slopes[depth - 1],
            weight_slopes,
        );
        for (index, layer) in self.hidden.iter().enumerate().rev() {
            let (before, after) = space.slopes.split_at_mut(index);
            let slopes = Rows { values: &after[0][..rows * layer.stride], stride: layer.stride };
            let inputs = Rows { values: &space.values[index], stride: layer.input_stride };
            multiply::<true>(inputs, slopes, layer.inputs, Finish::Plain, &mut gradient[layer.start..layer.biases()]);
            column_sums(slopes.values, &mut gradient[layer.biases()..layer.end()]);
            if let Some(earlier) = before.last_mut() {
                let transposed = &mut space.transposed[..layer.units * layer.input_stride];
                for (unit, row) in transposed.chunks_exact_mut(layer.input_stride).enumerate() {
                    for (cell, weights) in row.iter_mut().zip(parameters[layer.start..].chunks_exact(layer.stride)) {
                        *cell = weights[unit];
                    }
                }
                let weights = Rows { values: transposed, stride: layer.input_stride };
                multiply::<false>(slopes, weights, rows, Finish::Gate(inputs.values), earlier);
            }
        }
    }
}

/// Passes the errors back to the last hidden layer and to the output's weights, and returns their sum.
fn through_output(
    weights: &[f32],
    values: &[f32],
    errors: &[f32],
    slopes: &mut [f32],
    weight_slopes: &mut [f32],
) -> f32 {
    let (weights, values, slopes) = (weights.as_chunks().0, values.as_chunks().0, slopes.as_chunks_mut().0);
    let (totals, mut bias_slope) = (weight_slopes.as_chunks_mut::<LANES>().0, 0.0);
    let lines = totals.len();
    totals.fill([0.0; LANES]);
    let blocks = values.chunks_exact(ROWS * lines).zip(slopes.chunks_exact_mut(ROWS * lines));
    dispatch!(|simd| for (errors, (values, slopes)) in errors.as_chunks::<ROWS>().0.iter().zip(blocks) {
        for (line, total) in totals.iter_mut().enumerate() {
            let (weight, mut sum) = (F32::load(simd, &weights[line]), F32::splat(simd, 0.0));
            for (row, &error) in errors.iter().enumerate() {
                let (value, error) = (F32::load(simd, &values[row * lines + line]), F32::splat(simd, error));
                sum = value.mul_add(error, sum);
                slopes[row * lines + line] = (weight * error).gated(value).array();
            }
            *total = (F32::load(simd, total) + sum).array();
        }
        bias_slope += errors.iter().sum::<f32>();
    });
    bias_slope
}

fn column_sums(values: &[f32], totals: &mut [f32]) {
    let (values, totals) = (values.as_chunks().0, totals.as_chunks_mut::<LANES>().0);
    let lines = totals.len();
    totals.fill([0.0; LANES]);
    dispatch!(|simd| for block in values.chunks_exact(ROWS * lines) {
        for (line, total) in totals.iter_mut().enumerate() {
            let mut sum = F32::load(simd, &block[line]);
            for row in 1..ROWS {
                sum = sum + F32::load(simd, &block[row * lines + line]);
            }
            *total = (F32::load(simd, total) + sum).array();
        }
    })
}
