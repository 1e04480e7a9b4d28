import { fail, suggest, whole } from '../../base/errors.js';
import { callable, checkOptions } from '../../base/options.js';
import type { Commands, Model } from '../../streams/run/model.js';
import { run } from '../../streams/run/run.js';
import type { World } from '../../world/agent.js';
import { currentWorld } from '../../world/internal.js';
import { knowledgeOf, type Knowledge } from './knowledge.js';
import type { PayoffEstimate } from './payoffs.js';

/** How `rollouts()` plays a pair of strategies forward. */
export interface RolloutOptions<P, M> {
  /** The parameters under which our side plays `mine`, and the other `theirs`. */
  params: (mine: string, theirs: string) => Partial<Record<keyof P, unknown>>;
  /** The metric that is the payoff, read at the end. */
  metric: M;
  /** Changes the model's starting world into the one that the team believes in. */
  imagine?: (world: World, knowledge: Knowledge) => unknown;
  /** How many runs to average. The default is 8. */
  runs?: number;
  /** The most ticks in a run. By default, it goes to the model's end. */
  ticks?: number;
}

/** Marks the world of a rollout, whose own rollouts would never end. */
const IS_ROLLOUT = Symbol('rollout');

/**
 * Payoffs for `select`, estimated by playing `model` forward. A rollout starts from the model's
 * set-up, under seeds of its own, and never from the present snapshot: nothing hidden reaches it.
 *
 * @example
 * select({ payoffs: rollouts(skirmish, { params: (ours, theirs) => ({ ours, theirs }), metric: 'won' }) })
 */
export function rollouts<P, M extends string, C extends Commands>(
  model: Model<P, M, C>,
  options: RolloutOptions<NoInfer<P>, NoInfer<M>>,
): PayoffEstimate {
  checkOptions(options, 'rollouts()', {
    params: undefined,
    metric: undefined,
    imagine: callable,
    runs: (value, what) => whole(value, what, 1, 1e6),
    ticks: undefined,
  });
  const { params, metric, imagine, runs = 8, ticks } = options;
  callable(params, '"params" of rollouts()');
  return (mine, theirs, situation) => {
    if (IS_ROLLOUT in (currentWorld() ?? {}))
      fail('A rollout cannot make rollouts of its own. Give its teams fixed strategies in params.');
    const knowledge = knowledgeOf(situation);
    const edit = (world: World): unknown => {
      Object.assign(world, { [IS_ROLLOUT]: true });
      return imagine?.(world, knowledge);
    };
    let sum = 0;
    for (let i = 0; i < runs; i++) {
      // Every pair of strategies meets the same luck.
      const seed = `rollout:${situation.time}:${i}`;
      const given = params(mine, theirs) as Partial<P>;
      const { metrics } = run(model, { seed, params: given, edit, ticks }).finish();
      if (!(metric in metrics))
        fail(`"${model.name}" has no metric "${metric}". ${suggest(metric, Object.keys(metrics))}`);
      sum += metrics[metric];
    }
    return sum / runs;
  };
}
