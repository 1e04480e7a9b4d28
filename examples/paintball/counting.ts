/** The baseline: a rule that counts red's players in each lane, with no beliefs and no payoffs. */
import { map } from 'pincer/operators';
import type { Decision, Situation } from 'pincer/strategy';
import type { Engines } from './adaptive.js';
import { LANES, whereIs, type Lane } from './field.js';

/** Ambush the lane of the worst threat. If there is none, rush the emptiest. Its numbers were tuned. */
function reply({ time, strategy, rivals }: Situation): string {
  const fresh = Object.values(rivals?.red.seen ?? {}).filter(({ tick = 0 }) => time - tick <= 7);
  const posts = fresh.map(({ state }) => whereIs(String(state)));
  const count = (lane: Lane, from: number, to: number) =>
    posts.filter((post) => post.lane === lane && post.depth >= from && post.depth <= to).length;
  const threat = (lane: Lane) =>
    (time < 15 ? 0.5 : 0) * count(lane, 1, 2) +
    count(lane, 3, 4) +
    1.5 * count(lane, 5, 7) +
    (lane === 'centre' ? 0.3 : 0);
  const crowd = (lane: Lane) =>
    count(lane, 1, 2) +
    0.5 * count(lane, 3, 7) +
    (lane === 'centre' ? 0.5 : 0) -
    (strategy === `${lane}-rush` ? 1.1 : 0);
  const [worst] = LANES.toSorted((a, b) => threat(b) - threat(a));
  const [emptiest] = LANES.toSorted((a, b) => crowd(a) - crowd(b));
  return time < 5 ? strategy : threat(worst) >= 1 ? `${worst}-ambush` : `${emptiest}-rush`;
}

export const counting: Engines = {
  inference: { red: map(() => ({ belief: { unknown: 1 } })) },
  selection: map((situation: Situation): Decision => {
    const [from, to] = [situation.strategy, reply(situation)];
    return { choice: to === from ? 'ignore' : 'counter', from, to, reason: 'by the count' };
  }),
};
