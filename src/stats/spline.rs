//! Restricted cubic splines, with the knots and the scale of R's Hmisc and rms.

use super::describe::interpolated_quantile;

/// Harrell's default knots for the finite values, as `rcspline.eval` places them: at quantiles, with the outer knots
/// at the fifth value from each end in samples under 100, and inside any pile of ties at either end.
/// Ties can give another number of knots than `count`. `None` if they leave fewer than three.
pub fn knots(values: &[f64], count: usize) -> Option<Vec<f64>> {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|value| value.is_finite()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    if count < 3 || sorted.len() < 6 {
        return None;
    }
    let runs: Vec<&[f64]> = sorted.chunk_by(|left, right| left == right).collect();
    let mut knots = if runs.len() <= count + 2 {
        runs.iter().skip(1).take(runs.len().saturating_sub(2)).map(|run| run[0]).collect()
    } else {
        at_quantiles(&sorted, &runs, count)
    };
    knots.sort_unstable_by(f64::total_cmp);
    knots.dedup();
    (knots.len() >= 3).then_some(knots)
}

fn at_quantiles(sorted: &[f64], runs: &[&[f64]], count: usize) -> Vec<f64> {
    let outer = match count {
        3 => 0.1,
        4..=6 => 0.05,
        _ => 0.025,
    };
    let piled = |run: &[f64]| run.len() as f64 / sorted.len() as f64 >= 0.05;
    let last = runs.len() - 1;
    let (mut knots, mut inner) = (Vec::new(), sorted);
    if !runs[1..last].iter().any(|run| piled(run)) {
        if piled(runs[0]) {
            knots.push(runs[1][0]);
            inner = &inner[runs[0].len() + runs[1].len()..];
        }
        if piled(runs[last]) {
            knots.push(runs[last - 1][0]);
            inner = &inner[..inner.len() - runs[last].len() - runs[last - 1].len()];
        }
    }
    let (low_piled, high_piled) = (inner[0] > sorted[0], inner[inner.len() - 1] < sorted[sorted.len() - 1]);
    let wanted = count - knots.len();
    let spread = |first: f64, count: usize| -> Vec<f64> {
        let step = (1.0 - outer - first) / (count - 1).max(1) as f64;
        (0..count).map(|index| interpolated_quantile(inner, first + step * index as f64)).collect()
    };
    let mut placed = spread(if wanted <= 2 { 0.5 } else { outer }, wanted);
    if placed.chunk_by(|left, right| left == right).count() < wanted.min(3) {
        placed = spread(outer, 2 * wanted);
    }
    if wanted > 1 && (5..100).contains(&inner.len()) {
        if !low_piled {
            placed[0] = inner[4];
        }
        if !high_piled {
            placed[wanted - 1] = inner[inner.len() - 5];
        }
    }
    knots.extend(placed);
    knots
}

/// A nonlinear term, numbered from 0 to `knots.len() - 3`. The linear term is `x` itself.
pub fn basis(x: f64, knots: &[f64], term: usize) -> f64 {
    let (knot, penultimate, last) = (knots[term], knots[knots.len() - 2], knots[knots.len() - 1]);
    let cube = |knot: f64| {
        let excess = if x < knot { 0.0 } else { x - knot };
        excess * excess * excess
    };
    let tail = ((penultimate - knot) * cube(last) - (last - knot) * cube(penultimate)) / (last - penultimate);
    (cube(knot) + tail) / ((last - knots[0]) * (last - knots[0]))
}
