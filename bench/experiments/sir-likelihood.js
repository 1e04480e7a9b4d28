// What one curve can tell of its rates, to someone who knows the equations of the mixed epidemic and
// the size of the errors: maximum likelihood, by a Kalman filter on the linear noise approximation.
import { FIRST_CASES } from './sir-loop.js';

const STEPS = 20;

/** Searches a coarse grid over the ranges, and then a fine one round its best point. */
export function likeliestRates(counts, people, error) {
  const search = ([leastBeta, mostBeta], [leastGamma, mostGamma], ratio) => {
    let best = { score: -Infinity };
    for (let beta = leastBeta; beta < mostBeta; beta *= ratio)
      for (let gamma = leastGamma; gamma < mostGamma; gamma *= ratio) {
        const score = logLikelihood(counts, people, error, beta, gamma);
        if (score > best.score) best = { score, beta, gamma };
      }
    return best;
  };
  const { beta, gamma } = search([0.1, 1.5], [0.05, 1], 1.04);
  return search([beta / 1.3, beta * 1.3], [gamma / 1.3, gamma * 1.3], 1.008);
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
