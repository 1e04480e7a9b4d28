import { fail, trueOrFalse, whole } from '../../base/errors.js';
import { digest } from '../../base/hash.js';
import { callable, checkOptions, keyed } from '../../base/options.js';
import { checkModel, type Checkpoint } from '../../streams/run/checkpoint-format.js';
import type { Commands, Model } from '../../streams/run/model.js';
import { ANSWER } from '../../streams/run/questions.js';
import { checkpoint, recover, refuse, rerun } from '../../streams/run/resume.js';
import type { RunOptions } from '../../streams/run/run-options.js';
import { run, type Run } from '../../streams/run/run.js';
import { seedOf } from '../../streams/run/seeds.js';
import type { World } from '../../world/agent.js';
import { Snapshot } from '../../world/snapshot/snapshot.js';
import { checkNothingIsLost, checkParamsMatter } from './fork-checks.js';
import { teamOrders } from './team-orders.js';

/** Where a fork branches, and what it changes. */
export interface ForkOptions<P> extends Pick<RunOptions<P>, 'seed' | 'params' | 'edit' | 'ticks'> {
  /** The tick to branch at. By default, the checkpoint's. */
  at?: number;
  /** Starts from the snapshot alone, even if RxJS operators or closures hold state that it lacks. */
  afresh?: boolean;
}

/**
 * A run that shares a saved run's past, and goes on with another seed, other parameters, an edited
 * world or edited code. It throws if it cannot have that past, or would lose state on the way.
 *
 * @example fork(pursuit, saved, { at: 300, params: { strategy: 'direct' } }).finish()
 */
export function fork<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: Checkpoint,
  options: ForkOptions<NoInfer<P>> = {},
): Run<P, M, C> {
  checkOptions(options, 'fork()', {
    at: undefined,
    seed: undefined,
    params: keyed,
    edit: callable,
    ticks: whole,
    afresh: trueOrFalse,
  });
  checkModel(model.name, saved);
  const { at = saved.snapshot.tick, edit, ticks, afresh = false } = options;
  whole(at, 'The tick to fork at', saved.origin?.tick ?? 0);
  if (ticks !== undefined && ticks < at)
    fail(
      `A fork at tick ${at} cannot stop at tick ${ticks}. Ticks count from the whole run's start.`,
    );
  const seed = seedOf(options.seed ?? saved.snapshot.seed);
  const changes = Object.entries(options.params ?? {}).filter(([, value]) => value !== undefined);
  const params = model.resolve({ ...saved.params, ...Object.fromEntries(changes) } as Partial<P>);
  const sameParams = digest(params) === digest(model.resolve(saved.params as Partial<P>));
  const unchanged = sameParams && seed === saved.snapshot.seed && !edit && !afresh;

  const goOn = (): Run<P, M, C> => {
    const running = recover(model, saved, ticks);
    return typeof running === 'string' ? branch(model, saved, { ticks, afresh }) : running;
  };
  const change = { seed, params, edit, ticks, afresh };
  if (at === saved.snapshot.tick) return unchanged ? goOn() : branch(model, saved, change);

  const running = at < saved.snapshot.tick ? rewind(model, saved, ticks) : goOn();
  const { tick } = running.step(at - running.snapshot.tick);
  if (tick < at) fail(`The run ends at tick ${tick}, so it cannot be forked at tick ${at}.`);
  if (unchanged) return running;
  running.stop();
  return branch(model, checkpoint(running), change);
}

/**
 * The saved run again, standing at its start, with its commands queued. It ends where it was saved,
 * and throws at once if the model would end elsewhere.
 */
export function replay<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: Checkpoint,
): Run<P, M, C> {
  checkModel(model.name, saved);
  return rewind(model, saved, saved.snapshot.tick);
}

/** A run from the saved snapshot alone. */
function branch<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: Checkpoint,
  { afresh, ...options }: Omit<ForkOptions<P>, 'at'>,
): Run<P, M, C> {
  const { snapshot } = saved;
  // Later answers are to questions that the fork may put otherwise.
  const commands = saved.commands.filter(
    ({ name, tick }) => name !== ANSWER || tick <= snapshot.tick,
  );
  const params = model.resolve(options.params ?? (saved.params as Partial<P>));
  if (!afresh) checkNothingIsLost(model, saved, params, options.ticks);
  if (!options.edit) checkParamsMatter(model, saved, params, options.ticks);
  const from = Snapshot.fromData(model.build(params, snapshot.firstSeed).space, snapshot);
  const orders = teamOrders(model, saved, params);
  const edit = orders ? (world: World) => (orders(world), options.edit?.(world)) : options.edit;
  return run(model, { ...options, params, from, commands, edit });
}

/** The saved run at its start. Only the saved snapshot can show that the model still makes its past. */
function rewind<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  saved: Checkpoint,
  ticks: number | undefined,
): Run<P, M, C> {
  const proof = recover(model, saved, saved.snapshot.tick, true);
  if (typeof proof === 'string') refuse(saved, proof);
  return rerun(model, saved, saved.origin, ticks);
}
