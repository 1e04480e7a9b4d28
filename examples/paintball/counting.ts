/** The baseline: a rule that counts red's players in each lane, with no beliefs and no payoffs. */
import { map } from 'pincer/operators';
import type { Decision, Situation } from 'pincer/strategy';
import type { Engines } from './adaptive.js';
import { LANES, whereIs, type Lane } from './field.js';

/** Block the lane of the worst threat. If there is none, dash up the emptiest. Its numbers were tuned. */
function reply({ time, strategy, rivals }: Situation): string {
  const fresh = Object.values(rivals?.red.seen ?? {}).filter(({ tick = 0 }) => time - tick <= 10);
  const posts = fresh.map(({ state }) => whereIs(String(state)));
  const count = (lane: Lane, from: number, to: number) =>
    posts.filter((post) => post.lane === lane && post.depth >= from && post.depth <= to).length;
  const threat = (lane: Lane) =>
    (time < 20 ? 0.5 : 0) * count(lane, 1, 2) +
    count(lane, 3, 4) +
    2.5 * count(lane, 5, 7) +
    (lane === 'centre' ? 0.3 : 0);
  const crowd = (lane: Lane) =>
    count(lane, 1, 2) +
    0.5 * count(lane, 3, 7) +
    (lane === 'centre' ? 0.5 : 0) -
    (strategy === `${lane}-dash` ? 1.1 : 0);
  const [worst] = LANES.toSorted((a, b) => threat(b) - threat(a));
  const [emptiest] = LANES.toSorted((a, b) => crowd(a) - crowd(b));
  if (time < 5) return strategy;
  if (threat(worst) < 1) return `${emptiest}-dash`;
  return `${worst}-${threat(worst) < 1.4 ? 'ambush' : 'trap'}`;
}

export const counting: Engines = {
  start: 'centre-trap',
  inference: { red: map(() => ({ belief: { unknown: 1 } })) },
  selection: map((situation: Situation): Decision => {
    const [from, to] = [situation.strategy, reply(situation)];
    return { choice: to === from ? 'ignore' : 'counter', from, to, reason: 'by the count' };
  }),
};
