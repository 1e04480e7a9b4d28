/** Policies and strategies, as data. */
import { library } from 'pincer/strategy';
import { FAR, route, type Lane, type Way } from './field.js';

/** A policy: where to go, and the weights that it gives the states of a player's machine. */
const policy = (way: Way, goal: number, weights: Record<string, number>) => ({
  weights,
  offence: goal === FAR,
  plan: route(way, goal),
  out: route(way, FAR),
  home: route(way, 0),
});
const run = (way: Way) => policy(way, FAR, { move: 1.2, defend: 0.5 });
const wait = (lane: Lane, depth = 2) => policy(lane, depth, { move: 1.5, attack: 2 });

export const policies = {
  runNorth: run('north'),
  runCentre: run('centre'),
  runSouth: run('south'),
  waitNorth: wait('north'),
  waitCentre: wait('centre'),
  waitSouth: wait('south'),
  guard: policy('centre', 0, { move: 1.5 }),
};

/** Policies that no team has in its library, and that nothing was trained or tuned against. */
export const strangers = {
  holdNorth: wait('north', 4),
  holdSouth: wait('south', 4),
  picket: wait('centre', 1),
  hookNorth: run((depth) => (depth < 4 ? 'centre' : 'north')),
  hookSouth: run((depth) => (depth < 4 ? 'centre' : 'south')),
  cross: run((depth) => (depth < 3 ? 'north' : depth < 5 ? 'centre' : 'south')),
  stalk: policy('centre', FAR, { move: 0.5, attack: 2 }),
};
export type Policy = keyof typeof policies | keyof typeof strangers;

const four = (main: Policy, weights: Record<string, number>) => ({
  policies: [main, main, main, main, 'guard' as const],
  weights,
});
const rush = (main: Policy) => four(main, { move: 1.25 });
const ambush = (main: Policy) => four(main, { attack: 1.5 });

/** An ambush stops a rush in its own lane, and is left behind by a rush in another. */
export const strategies = {
  'centre-ambush': ambush('waitCentre'),
  'north-ambush': ambush('waitNorth'),
  'south-ambush': ambush('waitSouth'),
  'centre-rush': rush('runCentre'),
  'north-rush': rush('runNorth'),
  'south-rush': rush('runSouth'),
};
export const STRATEGIES = Object.keys(strategies) as (keyof typeof strategies)[];

const dash = (main: Policy) => four(main, { move: 4, defend: 0.2 });
const trap = (main: Policy) => four(main, { move: 8, attack: 12, defend: 0.2 });

/** The six strategies above, and a bolder form of each, whose players seldom stop to look or to hide. */
export const widened = {
  ...strategies,
  'centre-trap': trap('waitCentre'),
  'north-trap': trap('waitNorth'),
  'south-trap': trap('waitSouth'),
  'centre-dash': dash('runCentre'),
  'north-dash': dash('runNorth'),
  'south-dash': dash('runSouth'),
};
export type Strategy = keyof typeof widened;

export const SWITCH_CHANCE = 0.03;

/** What a team knows of the other's playbook. Out of range, a player moves in about 3 ticks of 5. */
export const playbook = library({
  policies: Object.fromEntries(
    Object.entries(policies).map(([name, { plan }]) => [name, plan.table(0.55)]),
  ),
  strategies,
  // As likely as not, the other team's line-up is none of these strategies.
  unknown: 0.5,
  switchProbability: SWITCH_CHANCE,
  noise: 0.02,
});
