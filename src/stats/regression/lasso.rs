//! Newton's step under a lasso penalty.

use crate::kernels::{Matrix, add_scaled};

const SWEEPS: usize = 20_000;

/// The step to the maximum of the quadratic model less the penalty, by coordinate descent. `reach`
/// is how far a unit of each coefficient can move a linear predictor.
pub fn step(
    information: &Matrix,
    gradient: &[f64],
    parameters: &[f64],
    aliased: &[bool],
    reach: &[f64],
    l1: f64,
) -> Vec<f64> {
    let (mut slope, mut next) = (gradient.to_vec(), parameters.to_vec());
    for _ in 0..SWEEPS {
        let mut moved: f64 = 0.0;
        for index in (0..next.len()).filter(|&index| !aliased[index] && information[(index, index)] > 0.0) {
            let (penalty, reach) = if index == 0 { (0.0, 1.0) } else { (l1, reach[index - 1]) };
            let pull = slope[index] + information[(index, index)] * next[index];
            let value = (pull - pull.clamp(-penalty, penalty)) / information[(index, index)];
            if value != next[index] {
                add_scaled(&mut slope, next[index] - value, information.column(index));
                moved = moved.max((value - next[index]).abs() * reach);
                next[index] = value;
            }
        }
        if moved < 1e-10 {
            break;
        }
    }
    add_scaled(&mut next, -1.0, parameters);
    next
}
