/**
 * The records that a team's engines keep in a world. They are stored and hashed with the rest, but a
 * snapshot does not list them, and they leave every plain name to the model.
 */
import { isRecord } from '../../base/plain.js';

/** The name of the state that holds every team. */
export const TEAMS = '$teams';

/** The kind of the agent whose chains are a team's engines. Each further rival needs another. */
export const engineKindName = (team: string, rival?: string): string =>
  rival === undefined ? `${team}:coach` : `${team}:coach:${rival}`;

/** The name of the state that totals a policy's rewards. */
export const accountName = (team: string, policy: string): string => `${team}:earned:${policy}`;

const ENGINE_KIND = /:coach(:|$)/;

export const isEngineKind = (name: string): boolean => name.includes(':') && ENGINE_KIND.test(name);

export const isEngineState = (name: string): boolean => name === TEAMS || name.includes(':earned:');

type Named<T = unknown> = Readonly<Record<string, T>>;

/** `branch` without what is `hidden`, or itself if nothing is. */
export function listed<T>(branch: Named<T>, hidden: (name: string) => boolean): Named<T> {
  let hides = false;
  for (const name in branch) hides ||= hidden(name);
  if (!hides) return branch;
  const shown: Record<string, T> = {};
  for (const name in branch) if (!hidden(name)) shown[name] = branch[name];
  return Object.freeze(shown);
}

/** States as files and hashes have them: the teams go under `teams`, unless the model uses that name. */
export const storedStates = (states: Named): Named =>
  TEAMS in states && !('teams' in states) ? renamed(states, TEAMS, 'teams') : states;

/** The reverse. A model's own `teams` is told from the engines' by its shape. */
export function liveStates(states: Named): Named {
  const views = isRecord(states.teams) ? Object.values(states.teams) : [];
  const isView = (view: unknown): boolean =>
    isRecord(view) && ['strategy', 'plan', 'rivals', 'above'].every((key) => key in view);
  const ours = !(TEAMS in states) && views.length > 0 && views.every(isView);
  return ours ? renamed(states, 'teams', TEAMS) : states;
}

const renamed = (states: Named, from: string, to: string): Named =>
  Object.fromEntries(
    Object.entries(states).map(([name, value]) => [name === from ? to : name, value]),
  );
