// What one curve can tell of its rates, to someone who knows the equations of the mixed epidemic and
// the size of the errors: maximum likelihood, by a Kalman filter on the linear noise approximation.

const [FIRST_CASES, STEPS] = [10, 20];

export function likeliestRates(counts, people, error) {
  let best = { score: -Infinity };
  for (let beta = 0.1; beta < 1.5; beta *= 1.01)
    for (let gamma = 0.05; gamma < 1; gamma *= 1.01) {
      const score = logLikelihood(counts, people, error, beta, gamma);
      if (score > best.score) best = { score, beta, gamma };
    }
  return best;
}

function logLikelihood(counts, people, error, beta, gamma) {
  let [s, i, total] = [people - FIRST_CASES, FIRST_CASES, 0];
  // The covariance of the susceptible and the ill.
  let [ss, si, ii] = [0, 0, 0];
  for (let tick = 1; tick < counts.length; tick++) {
    for (let step = 0; step < STEPS; step++) {
      const [byS, byI] = [(beta * i) / people, (beta * s) / people];
      const [falling, recovering, growth] = [byI * i, gamma * i, byI - gamma];
      const dss = falling - 2 * (byS * ss + byI * si);
      const dsi = byS * (ss - si) - byI * ii + growth * si - falling;
      const dii = 2 * (byS * si + growth * ii) + falling + recovering;
      ss += dss / STEPS;
      si += dsi / STEPS;
      ii += dii / STEPS;
      s -= falling / STEPS;
      i += (falling - recovering) / STEPS;
    }
    // Rounding adds a twelfth.
    const [gap, variance] = [counts[tick] - i, ii + (error * i) ** 2 + 1 / 12];
    total -= (Math.log(variance) + (gap * gap) / variance) / 2;
    s += (si / variance) * gap;
    i += (ii / variance) * gap;
    ss -= (si * si) / variance;
    si *= 1 - ii / variance;
    ii *= 1 - ii / variance;
  }
  return total;
}
