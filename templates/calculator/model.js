// From one person's predictors to a probability: imputation, encoding, the learner and calibration, as in src/learn.
// A value is a number, 0 or 1 for a logical, the position of a level, or NaN where it is not known.

const levelsOf = (scale) => (scale === "Number" ? null : (scale.Category ?? ["No", "Yes"]));

// Solves a symmetric system by elimination. An unknown that earlier ones determine is zero.
function solve(matrix, right) {
  const rows = matrix.map((row, at) => [...row, right[at]]);
  const isFree = rows.map(() => true);
  rows.forEach((pivot, at) => {
    isFree[at] = pivot[at] > 1e-11 * matrix[at][at];
    for (const row of rows.filter((row) => isFree[at] && row !== pivot)) {
      const factor = row[at] / pivot[at];
      pivot.forEach((value, column) => (row[column] -= factor * value));
    }
  });
  return rows.map((row, at) => (isFree[at] ? row.at(-1) / row[at] : 0));
}

// A missing number becomes its mean given the known predictors, and a missing level the likeliest one.
function expected({ means, spreads, precision }, scales, values) {
  const parts = (scale, feature) =>
    levelsOf(scale)?.slice(1).map((_, level) => ({ feature, value: Number(values[feature] === level + 1) })) ??
    [{ feature, value: values[feature] }];
  const columns = scales.flatMap(parts).map((column, at) => ({ ...column, at }));
  const unknown = columns.filter(({ feature }) => Number.isNaN(values[feature]));
  const known = columns.filter(({ feature }) => !Number.isNaN(values[feature]));
  const cell = (first, second) => precision[first.at * columns.length + second.at];
  const standard = ({ value, at }) => (value - means[at]) / spreads[at];
  const pull = unknown.map((first) => -known.reduce((total, second) => total + cell(first, second) * standard(second), 0));
  const solved = solve(unknown.map((first) => unknown.map((second) => cell(first, second))), pull);
  unknown.forEach((column, place) => (column.value = means[column.at] + solved[place] * spreads[column.at]));
  return values.map((value, feature) => {
    if (!Number.isNaN(value)) return value;
    const shares = unknown.filter((column) => column.feature === feature).map((column) => column.value);
    if (scales[feature] === "Number") return shares[0];
    shares.unshift(1 - shares.reduce((total, share) => total + share, 0));
    return shares.indexOf(Math.max(...shares));
  });
}

function imputed({ filler, scales }, values) {
  if (filler.Conditional) return expected(filler.Conditional, scales, values);
  return values.map((value, feature) => (Number.isNaN(value) ? filler.Typical[feature] : value));
}

// One nonlinear term of a restricted cubic spline.
function curve(x, knots, term) {
  const [knot, penultimate, last] = [knots[term], knots.at(-2), knots.at(-1)];
  const cube = (knot) => (x < knot ? 0 : (x - knot) * (x - knot) * (x - knot));
  const tail = ((penultimate - knot) * cube(last) - (last - knot) * cube(penultimate)) / (last - penultimate);
  return (cube(knot) + tail) / ((last - knots[0]) * (last - knots[0]));
}

function encoded({ columns }, values) {
  const factor = ({ Value, Level, Curve }) => {
    if (Value) return values[Value.feature];
    if (Level) return Number(values[Level.feature] === Level.level);
    return curve(values[Curve.feature], Curve.knots, Curve.term);
  };
  const product = (factors) => factors.reduce((total, next) => total * factor(next), 1);
  return columns.map(({ factors, centre, spread }) => (product(factors) - centre) / spread);
}

// The mean over imputations. Regressions are averaged on their linear scale.
function pooled([model], scores) {
  if (scores.length === 1) return scores[0];
  const open = scores.map((score) => clamp(score, 2 ** -1022, 1 - Number.EPSILON));
  if (model.cox) return -Math.expm1(-Math.exp(mean(open.map((risk) => Math.log(-Math.log1p(-risk))))));
  return model.logistic || model.lda ? expit(mean(open.map(logit))) : mean(scores);
}

function predictor({ fit, finish }) {
  const scorers = fit.models.map(scorer);
  return (values) => {
    const complete = imputed(fit.encoder, values);
    const x = encoded(fit.encoder, complete);
    const score = x.every(Number.isFinite) ? pooled(fit.models, scorers.map((score) => score(x))) : NaN;
    const probability = finish.sigmoid ? calibrated(finish.sigmoid, logit(clamp(score, 1e-6, 1 - 1e-6))) : score;
    return { probability, complete };
  };
}

