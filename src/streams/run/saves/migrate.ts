/** Letting a user change a save before it is loaded. */
import { fail } from '../../../base/errors.js';
import { mapValues } from '../../../base/map-values.js';
import { refusePromise } from '../../../base/plain.js';
import { allLinks } from '../../../world/links/reading.js';
import type { LayerData } from '../../../world/storage/store.js';
import type { Command } from '../inbox.js';
import { ADD, writesIn } from '../own-commands.js';
import { fieldsOf, linksData, recordsOf, withRecords } from './records.js';
import type { SavedAgent, SavedLinks } from './records.js';
import type { Save } from './save.js';
import type { Moves } from './signatures.js';

/* eslint-disable @typescript-eslint/no-explicit-any -- An old save has types that the code no longer knows. */

/** A save as plain data, which `migrate` changes in place. */
export interface SavedGame {
  readonly tick: number;
  /** What the game gave to `saveGame` as its own. It is the place for a version number. */
  game: any;
  params: Record<string, any>;
  state: Record<string, any>;
  /** By the name of the kind. Those that wait to be added are among them. Agents can be dropped, and a list given another name. */
  agents: Record<string, SavedAgent[]>;
  /** By name. Each can be deleted or given another name. */
  layers: Record<string, unknown>;
  /** By the name of the set. One that has no links is absent. */
  links: Record<string, SavedLinks>;
  /** Where the state of an operator goes, when a load cannot tell. The refusal says what to write here. */
  operators: Moves;
}

/* eslint-enable */

/** The save as `migrate` leaves it, and where that sends the state of operators. */
export function migrated(save: Save, migrate: (saved: SavedGame) => unknown): [Save, Moves] {
  const { snapshot, commands } = save;
  const agents = agentsOf(save);
  const origins = new Map(
    Object.entries(agents).flatMap(([kind, all]) => all.map(({ id }) => [id, kind])),
  );
  const game: SavedGame = {
    tick: snapshot.tick,
    ...structuredClone({ game: save.game, params: save.params, state: snapshot.state }),
    agents,
    layers: Object.fromEntries(snapshot.layers.map((layer) => [layer.name, layer])),
    links: mapValues(snapshot.links ?? {}, (set) => ({
      directed: set.directed,
      all: structuredClone(allLinks(set)),
    })),
    operators: {},
  };
  refusePromise(migrate(game));

  const kept = new Map<number, { kind: string; agent: SavedAgent }>();
  const operators = [...(save.operators ?? [])];
  const populations = Object.entries(game.agents).flatMap(([kind, all]) => {
    const origin = all.length > 0 ? origins.get(all[0].id) : kind;
    for (const agent of all) {
      if (origin === undefined || origins.get(agent.id) !== origin || kept.has(agent.id))
        fail(
          `A migration has put agent ${agent.id} in "${kind}". It can drop agents and rename a kind, but not add, mix or renumber them. Use the option edit.`,
        );
      kept.set(agent.id, { kind, agent });
    }
    for (const signature of origin === kind ? [] : (save.operators ?? []))
      if (signature.kind === origin) operators.push({ ...signature, kind });
    const data = snapshot.populations.find((it) => it.kind === origin);
    return data ? withRecords(data, kind, new Map(all.map((agent) => [agent.id, agent]))) : [];
  });
  const carried = (command: Command): Command[] => {
    const [write] = writesIn([command]);
    if (!write) return [command];
    const { kind: name, agent } = (command.name === ADD && kept.get(write.id)) || {};
    if (!agent) return [];
    return [
      { ...command, payload: { ...write, kind: { ...write.kind, name }, values: fieldsOf(agent) } },
    ];
  };
  const layers = Object.entries(game.layers).map(([name, it]) => ({ ...(it as LayerData), name }));
  const dropped = (id: number): boolean => origins.has(id) && !kept.has(id);
  const links = mapValues(game.links, ({ directed, all }, name) =>
    linksData(
      { directed, all: all.filter(({ from, to }) => !dropped(from) && !dropped(to)) },
      name,
    ),
  );
  const changed: Save = {
    ...save,
    game: game.game as unknown,
    params: game.params,
    snapshot: { ...snapshot, state: game.state, populations, layers, links },
    commands: commands.flatMap(carried),
    operators: save.operators && operators,
  };
  return [changed, game.operators];
}

/** The agents of a save. What waits to be written is shown as written, so that it is migrated with the rest. */
function agentsOf({ snapshot, commands }: Save): SavedGame['agents'] {
  const agents = Object.fromEntries(
    snapshot.populations.map((data) => [data.kind, recordsOf(data)]),
  );
  const byId = new Map(Object.values(agents).flatMap((all) => all.map((it) => [it.id, it])));
  for (const { kind, id, values } of writesIn(commands)) {
    if (id >= snapshot.nextId && !byId.has(id)) {
      const defaults = Object.entries(kind.fields).map(([name, spec]) => [name, spec.default]);
      const fields = Object.fromEntries(defaults.filter(([name]) => name !== 'position')) as object;
      const agent = { ...structuredClone(fields), id, $memories: {} };
      byId.set(id, agent);
      (agents[kind.name] ??= []).push(agent);
    }
    Object.assign(byId.get(id) ?? {}, structuredClone(values));
  }
  return agents;
}
