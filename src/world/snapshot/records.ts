/**
 * The records that a team's engines keep in a world. They are stored and hashed with the rest, but a
 * snapshot does not list their kinds and states, and they leave every plain name to the model.
 */
import { isRecord } from '../../base/plain.js';
import type { MemoryData } from '../storage/memories.js';
import type { PopulationData } from '../storage/table.js';

/** The name of the state that holds every team. */
export const TEAMS = '$teams';

/** The names of the memories that hold a member's orders, and what it has reported. */
export const ORDERS = '$orders';
export const REPORTS = '$reports';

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

/** The memories' names as a hash has them: a team's lack their `$`, and the later of two namesakes has `#2`. */
export function hashedNames(memories: readonly MemoryData[]): string[] {
  const names = memories.map(({ name }) =>
    name === ORDERS || name === REPORTS ? name.slice(1) : name,
  );
  return names.map((name, i) => (names.indexOf(name) < i ? `${name}#2` : name));
}

/** Whether a value is one that a team keeps in that memory. */
const FITS: Named<(value: unknown) => boolean> = {
  [ORDERS]: (value) =>
    value === null || (isRecord(value) && 'accounts' in value && 'role' in value),
  [REPORTS]: (value) =>
    Array.isArray(value) && value.every((it) => isRecord(it) && 'tick' in it && 'seen' in it),
};

/** Release 0.1.0 stored a team's memories under their hashed names, so there they are told by their shape. */
export function livePopulations(
  populations: readonly PopulationData[],
  states: Named,
): readonly PopulationData[] {
  const current = populations.some(({ memories }) => memories.some(({ name }) => name === ORDERS));
  if (current || !(TEAMS in states)) return populations;
  return populations.map((data) => ({
    ...data,
    memories: Object.keys(FITS).reduce(claimed, data.memories),
  }));
}

/** `memories` with the team's own under `name`, and any namesake under the plain name. */
function claimed(memories: readonly MemoryData[], name: string): MemoryData[] {
  const plain = name.slice(1);
  const namesakes = memories.filter((it) => it.name === plain || it.name === `${plain}#2`);
  const own = namesakes.find(({ cells }) => Array.isArray(cells) && cells.every(FITS[name]));
  return memories.map((it) =>
    own && namesakes.includes(it) ? { ...it, name: it === own ? name : plain } : it,
  );
}

const renamed = (states: Named, from: string, to: string): Named =>
  Object.fromEntries(
    Object.entries(states).map(([name, value]) => [name === from ? to : name, value]),
  );
