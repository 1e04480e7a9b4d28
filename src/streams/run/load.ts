/** Going on from a saved game, with code that may have been patched since. */
import { fail, PincerError } from '../../base/errors.js';
import type { Kind } from '../../world/kind.js';
import { Snapshot } from '../../world/snapshot/snapshot.js';
import { cellsFor, MIGRATE, recast } from '../../world/storage/recast.js';
import type { PopulationData } from '../../world/storage/table.js';
import { context } from '../chain/context.js';
import { latestKinds } from '../kind.js';
import type { Engine } from './engine.js';
import { checkAlarms } from './events/process.js';
import { migrated, type SavedGame } from './migrate.js';
import type { Commands, Model } from './model.js';
import { checkModel, type Checkpoint } from './resume.js';
import { run, type Run, type RunOptions } from './run.js';
import { behavioursIn } from './stage.js';

/** A hosted run's checkpoint, with what its host adds. */
export interface Save extends Checkpoint {
  readonly step?: number;
  /** The part of a tick that had passed. */
  readonly fraction?: number;
  readonly game?: unknown;
}

export interface LoadOptions {
  /** Changes a save before it is loaded, such as for a field that a patch has renamed. */
  migrate?: (saved: SavedGame) => unknown;
  /** Kinds that have no behaviour. They need listing only if another kind in the program has the same name. */
  kinds?: readonly Kind<unknown>[];
}

export function load<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  stored: Save,
  { migrate, kinds = [] }: LoadOptions,
  { params: given, edit, ticks, ...others }: RunOptions<P>,
): [Run<P, M, C>, Save] {
  checkModel(model.name, stored);
  if (stored.replay)
    fail('This checkpoint needs a replay for its RxJS operators. Go on from it with resume().');
  if (others.from ?? others.commands)
    fail('A save has its own world. Leave out from and commands.');
  const save = migrate ? migrated(stored, migrate) : stored;
  const { snapshot, commands, step } = save;
  const lost = Object.keys(save.params).find((name) => !Object.hasOwn(model.params, name));
  if (lost) fail(`Model "${model.name}" no longer has the parameter "${lost}". ${MIGRATE}`);
  const params = model.resolve({ ...save.params, ...given });
  const definition = model.build(params, snapshot.firstSeed);
  if (step !== undefined && step !== definition.step)
    fail(
      `This game was saved with a step of ${step} s, and its model now has ${definition.step} s. Keep the step.`,
    );

  const known = [...kinds, ...behavioursIn(definition.stages).map(({ kind }) => kind)];
  const populations = snapshot.populations.map((data) => {
    const kind = known.find(({ name }) => name === data.kind);
    return kind ? fitted(data, kind) : fittedIfLikely(data);
  });
  const from = Snapshot.fromData(definition.space, { ...snapshot, populations });
  const running = run(model, {
    from,
    params,
    ticks,
    commands: commands.filter(({ tick }) => tick > from.tick),
    edit(world) {
      const { slots, runtime } = context.driver as Engine;
      slots.dropStale();
      checkAlarms(runtime.store);
      runtime.store.ties.reassign();
      return edit?.(world);
    },
  });
  return [running, save];
}

/** A stored population with the fields of `kind`. They go by name, and new ones take their defaults. */
function fitted(data: PopulationData, { name: kind, fields }: Kind<unknown>): PopulationData {
  const names = Object.keys(data.fields);
  const { length } = data.ids;
  const gone = names.find((name) => !Object.hasOwn(fields, name));
  if (gone) fail(`Kind "${kind}" no longer has the field "${gone}". ${MIGRATE}`);
  const columns = Object.entries(fields).map(([name, spec]) => {
    const cells = data.columns[names.indexOf(name)];
    const what = `Field "${name}" of kind "${kind}"`;
    if (cells) return recast(cells, length, data.fields[name], spec, what);
    return cellsFor(spec, new Array(length).fill(spec.default), what);
  });
  return { ...data, fields, columns };
}

/** The latest kind of this name may be another model's. If the model's own does not fit, the run says so when it meets it. */
function fittedIfLikely(data: PopulationData): PopulationData {
  const kind = latestKinds.get(data.kind);
  try {
    return kind ? fitted(data, kind) : data;
  } catch (error) {
    if (error instanceof PincerError) return data;
    throw error;
  }
}
