// The peers' integrators: plain loops over a typed array, with no engine and no snapshots.
import { compile } from 'mathjs/number';
import { COEFFICIENTS, START, TEXT } from './mind.js';

const NAMES = Object.keys(START);
const SIZE = NAMES.length;

/** The rates by mathjs at its fastest: the number-only build, compiled once, with a Map as scope. */
export function mathjsRates() {
  const compiled = NAMES.map((name) => compile(TEXT[name]));
  const scope = new Map(Object.entries(COEFFICIENTS));
  return (x, rates) => {
    for (let i = 0; i < SIZE; i++) scope.set(NAMES[i], x[i]);
    for (let i = 0; i < SIZE; i++) rates[i] = compiled[i].evaluate(scope);
  };
}

/** Integrates every agent, and returns the last one's `iRun`. */
export function integrate(ratesOf, { agents, ticks, step, method }) {
  const state = new Float64Array(agents * SIZE);
  for (let at = 0; at < state.length; at += SIZE) state.set(Object.values(START), at);
  const [x, rates, slope] = [0, 1, 2].map(() => new Float64Array(SIZE));
  const rk4 = method === 'rk4';
  const weights = rk4 ? [1 / 6, 1 / 3, 1 / 3, 1 / 6] : [1];
  const reach = [step / 2, step / 2, step, 0];
  for (let tick = 0; tick < ticks; tick++)
    for (let at = 0; at < state.length; at += SIZE) {
      for (let i = 0; i < SIZE; i++) {
        x[i] = state[at + i];
        slope[i] = 0;
      }
      for (let stage = 0; stage < weights.length; stage++) {
        ratesOf(x, rates);
        for (let i = 0; i < SIZE; i++) {
          slope[i] += weights[stage] * rates[i];
          x[i] = state[at + i] + reach[stage] * rates[i];
        }
      }
      for (let i = 0; i < SIZE; i++) state[at + i] += step * slope[i];
    }
  return state[state.length - SIZE + NAMES.indexOf('iRun')];
}
