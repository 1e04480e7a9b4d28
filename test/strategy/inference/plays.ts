import { Random } from 'pincer';
import { framesOf } from 'pincer/strategy';

/** For each play, where each of three players starts and ends. `cross` and `drift` share their starts. */
export const PLAYS = {
  cross: [
    [0, 0, 30, 30],
    [30, 0, 0, 30],
    [15, 0, 15, 10],
  ],
  drift: [
    [0, 0, 0, 30],
    [30, 0, 30, 30],
    [15, 0, 15, 10],
  ],
  stack: [
    [10, 30, 10, 0],
    [15, 30, 30, 15],
    [20, 30, 0, 15],
  ],
};
export const STRANGE = [
  [40, 40, 20, 20],
  [0, 20, 25, 20],
  [5, 10, 30, 5],
];

/** One noisy run of some routes, with the players named at random. */
export function clip(routes, match, strategy = undefined, start = 0) {
  const random = new Random('clip', match);
  const length = 16 + random.int(8);
  return random.shuffled(routes).flatMap(([x0, y0, x1, y1], agent) => {
    const [dx, dy] = [random.normal(), random.normal()];
    return Array.from({ length }, (_, t) => ({
      match,
      strategy,
      tick: start + t,
      agent,
      position: {
        x: x0 + ((x1 - x0) * t) / length + dx + random.normal(0, 0.2),
        y: y0 + ((y1 - y0) * t) / length + dy + random.normal(0, 0.2),
      },
    }));
  });
}

export const clips = (each, name = 'lesson') =>
  Object.entries(PLAYS).flatMap(([play, routes]) =>
    Array.from({ length: each }, (_, i) => clip(routes, `${name} ${play} ${i}`, play)),
  );

/** A build order. `early` builds its tower by tick 100 and `late` after 200, among the same other things. */
export function build(strategy, match) {
  const random = new Random('build', match);
  const times = {
    start: 0,
    farm: 20 + random.int(60),
    mill: 90 + random.int(200),
    wall: 290 + random.int(10),
    tower: (strategy === 'early' ? 40 : 200) + random.int(60),
  };
  return Object.entries(times).map(([event, tick]) => ({ match, strategy, tick, agent: 1, event }));
}

export const stateOf = (matcher, rows) =>
  framesOf(rows).reduce((state, frame) => matcher.step(state, frame), matcher.initial);
export const beliefOf = (matcher, rows) => matcher.belief(stateOf(matcher, rows));
export const leaderOf = ({ belief }) =>
  Object.keys(belief)
    .filter((name) => name !== 'unknown')
    .reduce((a, b) => (belief[b] > belief[a] ? b : a));
