import { checkKeys, fail } from '../../base/errors.js';
import { immutable } from '../../base/plain.js';
import { Snapshot, type SnapshotData } from '../../world/snapshot/snapshot.js';
import { checkModel, readCheckpoint, type Checkpoint } from './checkpoint-format.js';
import { difference, REORDERED } from './difference.js';
import { SimulationError } from './engine.js';
import type { Commands, Model } from './model.js';
import { run, type Run } from './run.js';
import { checkSaveable } from './saves/saveable.js';
import { toText } from './saves/text.js';

/** Raised by each release in which a seed can give other results than in the one before. */
const EDITION = 3;
/** A run of up to this many turns of agents, which take about a second, is resumed by replaying all of it. */
export const FEW_TURNS = 500_000;

/** Captures where a run stands, for `resume`. After a failure, that is its last good snapshot. */
export function checkpoint<P, M extends string, C extends Commands>(
  running: Run<P, M, C>,
): Checkpoint {
  const { model, params, snapshot, engine, inbox } = running;
  const replay = engine.needsReplay;
  if (!inbox.logged) checkSaveable(engine);
  if (running.timersAtOrigin)
    fail(
      'This run was edited while it had timers, so a replay would lose them. Set them in setup or a command, with no edit.',
    );
  const data = snapshot.toData();
  const origin = inbox.logged ? running.origin?.toData() : data;
  const previous = inbox.logged && !replay && running.previous;
  const saved: Checkpoint = {
    model: model.name,
    params,
    snapshot: data,
    hash: snapshot.hash,
    commands: [...(inbox.logged ? running.commands : []), ...immutable(inbox.waiting)],
    replay,
    ...(origin && { origin }),
    ...(previous && { previous: previous.toData() }),
    edition: EDITION,
  };
  return Object.defineProperty(saved, 'toJSON', { value: () => toText(saved) });
}

/**
 * Goes on from a checkpoint, exactly as the run would have. It throws if the model no longer makes
 * the saved snapshot.
 */
export function resume<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: Checkpoint | string,
  options: { ticks?: number } = {},
): Run<P, M, C> {
  checkKeys(options, ['ticks'], 'resume()');
  return restore(model, readCheckpoint(saved), options);
}

interface Restoring {
  readonly ticks?: number;
  /** Whether the model's code is known to have changed. Only a whole replay can then verify it. */
  readonly edited?: boolean;
  /** Is told the first difference, if the checkpoint is from a release of Pincer that gave other results. */
  readonly onDifference?: (difference: string) => void;
}

/** `resume`, for a caller that knows more about the model. */
export function restore<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: Checkpoint,
  { ticks, edited = false, onDifference }: Restoring,
): Run<P, M, C> {
  checkModel(model.name, saved);
  let running = recover(model, saved, ticks, edited);
  if (typeof running === 'string') {
    if (saved.edition === EDITION || saved.replay || edited) refuse(saved, running);
    // Another release made this past, so it cannot be replayed. Later replays start from here.
    onDifference?.(running);
    running = rerun(model, saved, saved.snapshot, notBefore(saved, ticks));
  }
  running.resumedFrom = saved;
  return running;
}

/**
 * Replays a run to its checkpoint, or returns in words how the replay differs. A whole replay also
 * restores what the model's closures held, so only a long run replays just its last tick.
 */
export function recover<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: Checkpoint,
  ticks?: number,
  whole = false,
): Run<P, M, C> | string {
  const last = whole ? undefined : fromLastTick(model, saved, ticks);
  return last ?? replayFrom(model, saved, saved.origin, ticks);
}

/** The saved run, if it is long and its last tick shows no state outside the snapshots. */
export function fromLastTick<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: Checkpoint,
  ticks?: number,
): Run<P, M, C> | undefined {
  const { snapshot, previous = snapshot, origin } = saved;
  const turns = (snapshot.tick - (origin?.tick ?? 0)) * turnsInTick(snapshot);
  if (saved.replay || turns <= FEW_TURNS) return undefined;
  const running = replayFrom(model, saved, previous, ticks);
  if (typeof running === 'string') return undefined;
  running.origin = origin && Snapshot.fromData(running.definition.space, origin);
  return running;
}

/** A run with the saved one's seed, parameters and commands, at `start` or else at its set-up. */
export function rerun<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: Checkpoint,
  start: SnapshotData | undefined,
  ticks?: number,
): Run<P, M, C> {
  const params = model.resolve(saved.params as Partial<P>);
  const from = start && Snapshot.fromData(model.build(params, start.firstSeed).space, start);
  return run(model, { seed: saved.snapshot.seed, params, from, commands: saved.commands, ticks });
}

/** A rough cost of one tick, in turns of agents. */
export const turnsInTick = ({ populations }: SnapshotData): number =>
  populations.reduce((turns, { ids }) => turns + ids.length, 10);

/** Throws, since the model makes another past than the saved one. */
export function refuse({ model, snapshot: { tick }, edition }: Checkpoint, how: string): never {
  return fail(
    `Model "${model}" does not reach the checkpoint's state at tick ${tick}: ${how}. The model ` +
      `${edition === EDITION ? '' : 'or Pincer '}has changed since, or it depends on something ` +
      "besides its seed, parameters and commands, such as a module's variable. To go on from the " +
      `saved snapshot with today's code, fork at tick ${tick}, with fork() or --fork.`,
  );
}

/** Replays from `start` to the checkpoint. Returns the run if it arrives at the saved snapshot, and else the difference. */
function replayFrom<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: Checkpoint,
  start: SnapshotData | undefined,
  ticks: number | undefined,
): Run<P, M, C> | string {
  try {
    const running = rerun(model, saved, start, notBefore(saved, ticks));
    const made = running.step(saved.snapshot.tick - running.snapshot.tick);
    if (made.hash === saved.hash) return running;
    const said = difference(saved.snapshot, made.toData());
    if (said === REORDERED) return running;
    running.stop();
    return said;
  } catch (error) {
    if (!(error instanceof SimulationError)) throw error;
    return `the run fails (${error.message})`;
  }
}

const notBefore = ({ snapshot }: Checkpoint, ticks: number | undefined): number | undefined =>
  ticks === undefined ? ticks : Math.max(ticks, snapshot.tick);
