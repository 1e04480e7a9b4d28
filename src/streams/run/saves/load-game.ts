/** Going on from a saved game, with code that may have been patched since. */
import { equal } from '../../../base/equal.js';
import { checkKeys, fail, show } from '../../../base/errors.js';
import { immutable } from '../../../base/plain.js';
import type { World } from '../../../world/agent.js';
import { Snapshot } from '../../../world/snapshot/snapshot.js';
import { DataColumn } from '../../../world/storage/column.js';
import { MIGRATE } from '../../../world/storage/recast.js';
import type { PopulationData, Table } from '../../../world/storage/table.js';
import { context } from '../../chain/context.js';
import { OPERATOR_MEMORY } from '../../chain/slot.js';
import type { OpenQuestion } from '../../operators/ask.js';
import { noteLoaded } from '../../operators/rx/kept.js';
import { Engine } from '../engine.js';
import { Host } from '../host.js';
import type { Command } from '../inbox.js';
import { Model, type Commands } from '../model.js';
import { TELL } from '../own-commands.js';
import { ANSWER, type Answer } from '../questions.js';
import { checkModel, readCheckpoint, type Checkpoint } from '../checkpoint-format.js';
import { run, type Run } from '../run.js';
import { RUN_OPTIONS, type RunOptions } from '../run-options.js';
import type { Slots } from '../slots.js';
import { behavioursIn } from '../stages/stage.js';
import { checkAlarms, fitWorld } from './fit.js';
import { migrated, type SavedGame } from './migrate.js';
import type { OwnDeclaration } from './namesakes.js';
import type { Save } from './save.js';
import { checkSaveable } from './saveable.js';
import { matchOperators, signaturesOf, slotOf, type Moves } from './signatures.js';
import type { SaveText } from './text.js';

/** The options of `loadGame`: those of `run`, and two for a game that has been patched. */
export interface LoadGameOptions<P = Record<string, unknown>> extends RunOptions<P> {
  /** Changes a save before it is loaded, such as for a field that a patch has renamed. */
  migrate?: (saved: SavedGame) => unknown;
  /** Kinds, states and layers that are this model's own. One needs listing only if a load cannot tell it from another of the same name. */
  declarations?: readonly OwnDeclaration[];
}

/**
 * Hosts `model` from what `saveGame` gave, or from a checkpoint. With `null` it starts a new game.
 * Either way it refuses at once a model that could not be saved.
 *
 * @example const ai = loadGame(tactics, localStorage.getItem('save'));
 */
export function loadGame<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: SaveText | Checkpoint | null,
  options: LoadGameOptions<NoInfer<P>> = {},
): Host<P, M, C> {
  if (!(model instanceof Model))
    fail(`loadGame() takes a model, and then the save. It was given ${show(model)} first.`);
  checkKeys(options, [...RUN_OPTIONS, 'migrate', 'declarations'], 'loadGame()');
  const { migrate, declarations, ...rest } = options;
  if (declarations !== undefined && !Array.isArray(declarations))
    fail(`"declarations" of loadGame() is a list, not ${show(declarations)}.`);
  const [running, save] =
    saved === null || saved === undefined
      ? [run(model, rest)]
      : restoreSave(model, saved, { ...rest, migrate, declarations });
  checkSaveable(running.engine);
  return new Host(running, save);
}

/** The saved run in today's model, and the save as `migrate` left it. */
function restoreSave<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  given: Save | SaveText,
  { migrate, declarations = [], params: changed, edit, ticks, ...others }: LoadGameOptions<P>,
): [Run<P, M, C>, Save] {
  const stored = readCheckpoint(given);
  checkModel(model.name, stored);
  if (stored.replay)
    fail('This checkpoint needs a replay for its RxJS operators. Go on from it with resume().');
  if (others.from ?? others.commands)
    fail('A save has its own world. Leave out from and commands.');
  const [save, moves] = migrate ? migrated(stored, migrate) : [stored, {}];
  const { snapshot, step } = save;
  const lost = Object.keys(save.params).find(
    (name) => !Object.hasOwn(model.params, name) && !model.assigns(name),
  );
  if (lost) fail(`Model "${model.name}" no longer has the parameter "${lost}". ${MIGRATE}`);
  const params = model.resolve({ ...save.params, ...changed });
  const definition = model.build(params, snapshot.firstSeed);
  if (step !== undefined && step !== definition.step)
    fail(
      `This game was saved with a step of ${step} s, and its model now has ${definition.step} s. Keep the step.`,
    );

  const users = [...behavioursIn(definition.stages), ...(definition.solids ?? [])];
  const known = [...declarations, ...users.map(({ kind }) => kind)];
  const world = fitWorld(save, definition.space, known);
  const { slots } = new Engine(definition, snapshot.seed).compile();
  const { populations, commands } = fitOperators(save, world.populations, slots, moves);
  const running = run(model, {
    from: Snapshot.fromData(definition.space, { ...world, populations }),
    params,
    ticks,
    commands,
    edit(world) {
      const { runtime } = context.driver as Engine;
      for (const table of runtime.store.tables)
        for (const column of table.memories.columns) {
          const [, part] = slotOf(column) ?? [];
          if (!(column instanceof DataColumn) || part === undefined) continue;
          if (stored !== given) noteLoaded(column.data);
          if (part === 'question') renewQuestions(column, table, world);
        }
      checkAlarms(runtime.store);
      runtime.store.ties.reassign();
      return edit?.(world);
    },
  });
  return [running, save];
}

/** Gives each operator's state, and each answer that waits, to the slot that it has today. What no chain can take any more is dropped. */
function fitOperators(
  { operators, commands, snapshot }: Save,
  populations: readonly PopulationData[],
  { uses, stateful }: Slots,
  moves: Moves,
): { populations: PopulationData[]; commands: Command[] } {
  const present = signaturesOf(stateful);
  const slotFor = matchOperators(operators ?? present, present, populations, moves);
  const heard = new Set(uses.flatMap(({ transducer }) => transducer.listens ?? []));
  const carried = (command: Command): Command[] => {
    if (command.name === TELL)
      return heard.has((command.payload as { type: string }).type) ? [command] : [];
    if (command.name !== ANSWER) return [command];
    const answer = command.payload as Answer;
    const asker = populations.find(({ ids }) => ids.includes(answer.id));
    const to = asker && slotFor(asker.kind, answer.to);
    return to ? [{ ...command, payload: { ...answer, to } }] : [];
  };
  return {
    populations: populations.map((data) => ({
      ...data,
      memories: data.memories.flatMap((memory) => {
        const [slot, part] = slotOf(memory) ?? [];
        if (slot === undefined) return memory;
        const to = slotFor(data.kind, slot);
        return to ? { ...memory, name: `${OPERATOR_MEMORY}${to}.${part}` } : [];
      }),
    })),
    commands: commands.filter(({ tick }) => tick > snapshot.tick).flatMap(carried),
  };
}

/** An open question has a copy of its agent, which is made anew if the kind has other fields now. */
function renewQuestions(column: DataColumn, table: Table, world: World): void {
  for (let row = 0; row < table.count; row++) {
    const question = column.data[row] as OpenQuestion | undefined;
    const self = question && immutable(world.find(table.ids.data[row]));
    if (self && !equal(Object.keys(self), Object.keys(question.self)))
      column.put(row, { ...question, self });
  }
}
