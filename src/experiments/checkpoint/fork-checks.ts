/** Short pairs of runs that show whether a fork would do what it seems to. */
import { fail } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import { clamp } from '../../base/math.js';
import type { Checkpoint } from '../../streams/run/checkpoint-format.js';
import { difference } from '../../streams/run/difference.js';
import { SimulationError } from '../../streams/run/engine.js';
import type { Model } from '../../streams/run/model.js';
import { FEW_TURNS, fromLastTick, rerun, turnsInTick } from '../../streams/run/resume.js';
import type { Run } from '../../streams/run/run.js';

const [FEWEST_TICKS, MOST_TICKS] = [20, 1000];
/** The ticks to compare for a model with no RxJS operators. Few of those have state outside their snapshots. */
const SHORT_TICKS = 50;
/** A cache of the model with which each checkpoint has passed, since many forks may start from one. */
const passedWith = new WeakMap<Checkpoint, Model>();

/**
 * Throws if starting from the snapshot alone changes what happens. An operator's state is opaque, so
 * a run that keeps it is compared with one that does not, under the old parameters and the new.
 */
export function checkNothingIsLost(
  model: Model,
  saved: Checkpoint,
  params: Checkpoint['params'],
  limit?: number,
): void {
  if (saved.replay) {
    const ticks = Math.max(ticksToCompare(saved), saved.snapshot.tick);
    compareWithFreshStart(model, saved, ticks, limit);
    if (digest(params) !== digest(saved.params))
      compareWithFreshStart(model, { ...saved, params }, ticks, limit);
  } else if (passedWith.get(saved) !== model) {
    if (!fromLastTick(model, saved, 0))
      compareWithFreshStart(model, saved, Math.min(ticksToCompare(saved), SHORT_TICKS));
    passedWith.set(saved, model);
  }
}

function compareWithFreshStart(
  model: Model,
  saved: Checkpoint,
  ticks: number,
  limit?: number,
): void {
  const { tick } = saved.snapshot;
  const kept = unlessItFails(() => rerun(model, saved, saved.origin, limit));
  if (!kept || advance(kept, tick - kept.snapshot.tick).done) return;
  const found = firstDifference(kept, rerun(model, saved, kept.snapshot.toData(), limit), ticks);
  if (found)
    fail(
      `Model "${model.name}" holds state outside its snapshots, in RxJS operators such as take() ` +
        `and delay() or in a variable, and a fork at tick ${tick} would lose it: ${found}. Keep ` +
        'it with fold(), memory() or state(), or let it start over with { afresh: true } or --afresh.',
    );
}

/** Throws if one of the changed parameters shapes the set-up, and nothing after the saved tick. */
export function checkParamsMatter(
  model: Model,
  saved: Checkpoint,
  params: Checkpoint['params'],
  limit = 0,
): void {
  const ticks = Math.max(ticksToCompare(saved), limit < Infinity ? limit - saved.snapshot.tick : 0);
  for (const [name, value] of Object.entries(model.resolve(saved.params))) {
    if (digest(value) === digest(params[name])) continue;
    const pair = [params, { ...params, [name]: value }].map((each) => ({ ...saved, params: each }));
    const setUps = pair.map((one) => unlessItFails(() => rerun(model, one, undefined, 0)));
    if (setUps[0]?.snapshot.hash === setUps[1]?.snapshot.hash) continue;
    const [one, other] = pair.map((each) => rerun(model, each, saved.snapshot));
    if (one.done || firstDifference(one, other, ticks)) continue;
    if (digest(one.metrics) === digest(other.metrics))
      fail(
        `Parameter "${name}" shapes the set-up of "${model.name}", which a fork does not repeat, ` +
          `and it changes nothing from tick ${saved.snapshot.tick} to tick ${one.snapshot.tick}. ` +
          "Start a new run with it, or change the world with fork()'s edit. " +
          'If it acts later, give the fork a later tick to stop at.',
      );
  }
}

const ticksToCompare = ({ snapshot }: Checkpoint): number =>
  clamp(FEW_TURNS / turnsInTick(snapshot), FEWEST_TICKS, MOST_TICKS);

/** Steps both runs until they part, for at most `ticks`, and then stops them. */
function firstDifference(one: Run, other: Run, ticks: number): string | undefined {
  try {
    for (let i = 0; i < ticks && !(one.done && other.done); i++) {
      const [expected, found] = [one, other].map((each) => advance(each, 1).snapshot);
      if (expected.tick !== found.tick) return 'the run would end at another tick';
      if (expected.hash !== found.hash)
        return `in tick ${found.tick}, ${difference(expected.toData(), found.toData())}`;
    }
    return undefined;
  } finally {
    one.stop();
    other.stop();
  }
}

const advance = (running: Run, ticks: number): Run => (
  unlessItFails(() => running.step(ticks)),
  running
);

/** A failure only ends the comparison. If the fork has it too, the fork reports it. */
function unlessItFails<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof SimulationError) return undefined;
    throw error;
  }
}
