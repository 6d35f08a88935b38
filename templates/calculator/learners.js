// Each learner's score of one encoded row, as src/learn/learners computes it.
// Where that works in single precision, so does this, in the same order.

const single = Math.fround;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const expit = (logit) => 1 / (1 + Math.exp(-logit));
const logit = (probability) => Math.log(probability / (1 - probability));
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
const linear = ({ intercept, coefficients }, x) => coefficients.reduce((total, value, at) => total + value * x[at], intercept);
const calibrated = (sigmoid, score) => expit(sigmoid.intercept + sigmoid.slope * score);

const regression = (equation) => (x) => expit(linear(equation, x));

function cox({ event, competing }) {
  const hazard = (equation, x) => Math.exp(clamp(linear(equation, x), -300, 300));
  if (!competing) return (x) => -Math.expm1(-hazard(event, x));
  return (x) => {
    const [ofEvent, ofOther] = [hazard(event, x), hazard(competing.equation, x)];
    let [incidence, free] = [0, 1];
    for (const [eventShare, otherShare] of competing.steps) {
      const own = ofEvent * eventShare;
      const both = own + ofOther * otherShare;
      const leaving = -free * Math.expm1(-both);
      if (both > 0) incidence = Math.min(incidence + (leaving * own) / both, 1);
      free -= leaving;
    }
    return incidence;
  };
}

function naiveBayes({ prior, columns }) {
  const distance = ({ mean, variance }, value) => Math.min((value - mean) ** 2 / variance, 1e300);
  const evidence = ([other, ill], value) =>
    (distance(other, value) - distance(ill, value) + Math.log(other.variance / ill.variance)) / 2;
  return (x) => expit(columns.reduce((total, classes, at) => total + evidence(classes, x[at]), prior));
}

const tree = (nodes) => (x) => {
  let place = 0;
  while (nodes[place].split) {
    const { column, cut, above } = nodes[place].split;
    place = x[column] <= cut ? place + 1 : above;
  }
  return nodes[place].leaf.risk;
};

// Four bytes a node, level by level. An odd word is a split, with its cut in the other bits, and an even one a leaf.
function trees({ link, cuts, sizes, nodes }) {
  const text = atob(nodes);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const words = new DataView(bytes.buffer);
  const isSplit = (place) => bytes[4 * place] & 1;
  const [roots, leftOf] = [[], new Uint32Array(bytes.length / 4)];
  let root = 0;
  for (const size of sizes) {
    for (let place = root, left = root + 1; place < root + size; place++) {
      leftOf[place] = left;
      left += 2 * isSplit(place);
    }
    roots.push(root);
    root += size;
  }
  return (x) => {
    const values = x.map((value) => single(clamp(value, -3.4028234e38, 3.4028234e38)));
    let sum = 0;
    for (let place of roots) {
      while (isSplit(place)) {
        const { column, threshold } = cuts[words.getUint32(4 * place, true) >>> 1];
        place = leftOf[place] + (values[column] > single(threshold));
      }
      sum = single(sum + words.getFloat32(4 * place, true));
    }
    return link === "mean" ? sum / sizes.length : expit(link.logistic.intercept + sum);
  };
}

// The weights come layer by layer: each input's, then the biases.
function network({ layers, weights: listed }) {
  const weights = Float32Array.from(listed);
  return (x) => {
    let [values, start] = [Float32Array.from(x, (value) => clamp(value, -1e15, 1e15)), 0];
    for (const units of layers) {
      const sums = new Float32Array(units);
      for (const value of values) {
        for (let unit = 0; unit < units; unit++) sums[unit] += value * weights[start++];
      }
      values = sums.map((sum) => Math.max(sum + weights[start++], 0));
    }
    const lanes = new Float32Array(16);
    values.forEach((value, unit) => (lanes[unit % 16] += value * weights[start++]));
    for (const half of [8, 4, 2, 1]) {
      for (let lane = 0; lane < half; lane++) lanes[lane] += lanes[lane + half];
    }
    return expit(single(lanes[0] + weights[start]));
  };
}

function ensemble({ members }) {
  const scorers = members.map(({ model, sigmoid }) => {
    const score = scorer(model);
    return sigmoid ? (x) => calibrated(sigmoid, score(x)) : score;
  });
  return (x) => mean(scorers.map((score) => score(x)));
}

const LEARNERS = {
  logistic: regression,
  lda: regression,
  cox,
  naive_bayes: naiveBayes,
  tree,
  forest: (forest) => trees(forest.trees),
  boosting: trees,
  symmetric_boosting: trees,
  mlp: network,
  easy_ensemble: ensemble,
};

function scorer(model) {
  const [[learner, fitted]] = Object.entries(model);
  return LEARNERS[learner](fitted);
}

