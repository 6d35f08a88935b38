//! Newton's method for the one or two coefficients of a calibration model.

use super::Undefined;

/// Minimises a convex loss whose parameters are on a scale near one.
/// `evaluate` gives the loss at a point and the Newton step from it.
pub fn minimise<const N: usize>(
    mut point: [f64; N],
    evaluate: impl Fn([f64; N]) -> (f64, [f64; N]),
) -> Result<[f64; N], Undefined> {
    let (mut loss, mut step) = evaluate(point);
    let mut length = 1.0;
    for _ in 0..500 {
        let next = std::array::from_fn(|index| point[index] + length * step[index]);
        if (0..N).all(|index| step[index].abs() <= 1e-7 * (1.0 + point[index].abs())) {
            return Ok(next);
        }
        let (next_loss, next_step) = evaluate(next);
        if next_loss <= loss + 1e-11 * loss.abs() && next_step.iter().all(|part| part.is_finite()) {
            (point, loss, step, length) = (next, next_loss, next_step, 1.0);
        } else {
            length /= 2.0;
        }
    }
    Err(Undefined::NotConverged)
}
