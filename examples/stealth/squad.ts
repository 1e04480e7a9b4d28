/** The squad works out the thief's style from its guards' reports, and picks a strategy to meet it. */
import { bufferTime, map } from 'pincer/operators';
import { inferStrategy, library, select, team, type Sighting, type Watch } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { guard } from './cast.js';

export const strategies = {
  patrol: ['watchman', 'watchman', 'watchman', 'watchman'],
  hunt: ['hunter', 'hunter', 'hunter', 'hunter'],
  hold: ['sentry', 'sentry', 'sentry', 'sentry'],
} as const;

/** What guards can report, the most telling first. */
const SIGNS = ['chime', 'creeping', 'chase', 'running', 'quiet'] as const;
export type Sign = (typeof SIGNS)[number];

/** All that was reported in a span of time counts as one sign, however many guards reported it. */
function summarise(span: Watch[]) {
  const reported = span.flatMap(({ sightings }) => sightings.map(({ event }) => event));
  const event = SIGNS.find((sign) => reported.includes(sign)) ?? 'quiet';
  return { tick: span[span.length - 1].tick, sightings: [{ agent: 'thief', event }] };
}

/** A policy that is known by the chance of each sign. */
const giving = (chances: Record<Sign, number>) => (seen: Sighting) => chances[seen.event as Sign];

/** How often each style gave each sign, in 300 games. */
const styles = library({
  policies: {
    runner: giving({ chime: 0.01, creeping: 0.04, chase: 0.4, running: 0.23, quiet: 0.32 }),
    sneak: giving({ chime: 0.005, creeping: 0.045, chase: 0.18, running: 0.04, quiet: 0.73 }),
    trickster: giving({ chime: 0.08, creeping: 0.07, chase: 0.21, running: 0.03, quiet: 0.61 }),
  },
  strategies: { runner: ['runner'], sneak: ['sneak'], trickster: ['trickster'] },
  switchProbability: 0.0005,
  unknown: 0,
});

/** The share of 100 games in which each strategy caught each style. */
const payoffs = {
  patrol: { runner: 0.33, sneak: 0.32, trickster: 0.48 },
  hunt: { runner: 0.73, sneak: 0.45, trickster: 0.45 },
  hold: { runner: 0.24, sneak: 0.49, trickster: 0.57 },
};

export const squad = (strategy: keyof typeof strategies | 'adaptive') =>
  team('squad', {
    members: guard,
    strategies,
    inference: { thief: pipe(bufferTime<Watch>(2000), map(summarise), inferStrategy(styles)) },
    ...(strategy === 'adaptive'
      ? { start: 'hunt', selection: select({ payoffs }) }
      : { start: strategy }),
  });
