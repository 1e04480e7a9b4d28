/** A situation and a strategy, as inputs to a payoff model. */
import { fail } from '../../../base/errors.js';
import { finite } from '../../../base/finite.js';
import { log, pow } from '../../../base/math.js';
import { keyed, oneName } from '../../../base/options.js';
import type { AgentData } from '../../../world/agent.js';
import { sharesOf, type Strategy } from '../../strategies.js';
import { knowledgeOf, type Knowledge } from '../knowledge.js';
import { lineupIn } from '../lineup.js';
import type { Situation } from '../situation.js';
import type { Inputs } from './network.js';

/** What else a payoff depends on, as numbers by name. A name that is left out counts as 0. */
export type Features<A = AgentData> = (
  knowledge: Knowledge<A>,
) => Readonly<Record<string, number | boolean>>;

/** What the name of an input begins with, if it is one of the user's features. */
export const FEATURE = 'feature:';

/** The weight that a sighting keeps for each tick by which it is older than the newest. */
const FRESHNESS = 0.7;
/** Smaller shares are dropped, which keeps the inputs sparse. */
const FAINT = 0.01;

/** The line-up that the rivals are believed to have, where they were seen, and the user's features. */
export function situationInputs(situation: Situation, features?: Features<never>): Inputs {
  const inputs: Record<string, number> = {};
  const add = (name: string, share: number): void => {
    if (share >= FAINT) inputs[name] = (inputs[name] ?? 0) + share;
  };
  for (const [policy, share] of Object.entries(lineupIn(situation))) add(`theirs:${policy}`, share);
  const sightings = Object.values(situation.rivals ?? {}).flatMap(({ seen = {} }) =>
    Object.values(seen),
  );
  const newest = sightings.reduce((most, { tick = 0 }) => Math.max(most, tick), -Infinity);
  const states = new Map<unknown, number>();
  for (const { state, tick = 0 } of sightings)
    if (state !== undefined)
      states.set(state, (states.get(state) ?? 0) + pow(FRESHNESS, newest - tick));
  for (const [state, count] of states) add(`seen:${String(state)}`, count / sightings.length);
  if (!features) return inputs;
  const given = features(knowledgeOf(situation) as Knowledge<never>);
  keyed(given, 'What "features" returns');
  for (const name in given) {
    const value = given[name];
    inputs[FEATURE + name] =
      typeof value === 'boolean' ? +value : squashed(finite(value, `The feature "${name}"`));
  }
  return inputs;
}

/** The share of each policy in a strategy, and its weights. */
export function strategyInputs(strategy: Strategy): Inputs {
  const inputs: Record<string, number> = { bias: 1 };
  for (const [policy, share] of sharesOf(strategy)) inputs[`ours:${policy}`] = share;
  for (const [state, weight = 1] of Object.entries(strategy.weights ?? {}))
    inputs[`weight:${state}`] = squashed(weight - 1);
  return inputs;
}

/** About the same as a small number, and the logarithm of a large one, so that any units will do. */
const squashed = (value: number): number => Math.sign(value) * log(1 + Math.abs(value));

/** Renames an input by renaming the policy, state or feature in it. */
export function renaming(mirror: (name: string) => string): (input: string) => string {
  const known = new Map<string, string>([['bias', 'bias']]);
  return (input) => {
    if (!known.has(input)) {
      const start = input.indexOf(':') + 1;
      const twin = mirror(input.slice(start));
      oneName(twin, `What "mirror" returns for "${input.slice(start)}"`);
      if (mirror(twin) !== input.slice(start))
        fail(
          `"mirror" turns "${input.slice(start)}" into "${twin}", but not back. Swap names in pairs.`,
        );
      known.set(input, input.slice(0, start) + twin);
    }
    return known.get(input) as string;
  };
}
