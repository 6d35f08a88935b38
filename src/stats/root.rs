//! Solving an equation in one unknown.

/// Where a rising function crosses zero above `low`, by bisection. `high` is raised until it is past the crossing.
pub fn solve_rising(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    while high.is_finite() && function(high) < 0.0 {
        (low, high) = (high, high + 2.0 * (high - low));
    }
    for _ in 0..55 {
        let middle = (low + high) / 2.0;
        *(if function(middle) < 0.0 { &mut low } else { &mut high }) = middle;
    }
    (low + high) / 2.0
}
