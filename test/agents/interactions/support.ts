import { grid, kind, model, run, vec2 } from 'pincer';
import { expect } from 'vitest';

export const hunter = kind('hunter', { position: vec2(), heading: 0, energy: 0 });
export const hare = kind('hare', { position: vec2(), weight: 1 });
export const deer = kind('deer', { position: vec2(), weight: 1 });

export const at = (x, y) => ({ position: { x, y } });
export const anywhere = { within: Infinity };

/** A run of a matrix's stages, on a 9 × 9 grid unless the definition says otherwise. */
export const start = (table, setup, definition = {}, seed = 'interactions') =>
  run(model('trial', { space: grid({ size: [9, 9] }), setup, stages: [table], ...definition }), {
    seed,
  });

/** Expects each outcome within four standard errors of its share, and no other outcome at all. */
export function expectShares(outcomes, shares) {
  expect([...new Set(outcomes.map(String))].sort()).toEqual(Object.keys(shares).sort());
  const n = outcomes.length;
  expect(n).toBeGreaterThanOrEqual(2000);
  for (const [outcome, share] of Object.entries(shares)) {
    const seen = outcomes.filter((one) => String(one) === outcome).length / n;
    const error = Math.sqrt((share * (1 - share)) / n);
    expect(Math.abs(seen - share), `${outcome}: ${seen}`).toBeLessThanOrEqual(4 * error);
  }
}

export const evenly = (...outcomes) =>
  Object.fromEntries(outcomes.map((outcome) => [outcome, 1 / outcomes.length]));
