import { fail, PincerError } from '../../../base/errors.js';
import { teamOrders } from '../../../experiments/checkpoint/team-orders.js';
import {
  checkNothingIsLost,
  checkParamsMatter,
} from '../../../experiments/checkpoint/fork-checks.js';
import { ANSWER } from '../../../streams/run/questions.js';
import { checkpoint } from '../../../streams/run/resume.js';
import type { Checkpoint } from '../../../streams/run/checkpoint-format.js';
import { run, type Run } from '../../../streams/run/run.js';
import type { RunOptions } from '../../../streams/run/run-options.js';
import { Snapshot } from '../../../world/snapshot/snapshot.js';
import type { Bookmark } from '../../protocol/bookmark.js';
import type { YieldingJob } from '../scheduling/job.js';
import type { LiveRun } from '../run/live-run.js';
import { parsed } from '../run/params.js';

export type ForkPlan = NonNullable<Bookmark['fork']>;

const REMEDY = 'Compare from the start instead.';

/** A run that shares the live one's past and its commands, and has other parameters or another seed. */
export class ForkedRun {
  /** How many of the original's commands it has been given. */
  #commandCount: number;

  private constructor(
    readonly plan: ForkPlan,
    readonly live: LiveRun,
    private readonly original: Run,
  ) {
    this.#commandCount = original.inbox.log.length;
  }

  /** Makes the fork of a plan, and throws if the comparison would mislead. At tick 0, the fork has a set-up of its own. */
  static *of(base: LiveRun, plan: ForkPlan): YieldingJob<ForkedRun> {
    const original = base.run as Run;
    const { model } = original;
    const params = model.resolve({ ...original.params, ...parsed(model, plan.params) });
    const previous = yield* base.reach(Math.max(0, plan.tick - 1));
    const snapshot = yield* base.reach(plan.tick);
    const { tick, firstSeed } = snapshot;
    let start: Pick<RunOptions, 'from' | 'edit'> = {};
    if (tick > 0) {
      const past = {
        snapshot: snapshot.toData(),
        hash: snapshot.hash,
        previous: previous.toData(),
      };
      const saved = { ...checkpoint(original), ...past };
      const from = Snapshot.fromData(model.build(params, firstSeed).space, saved.snapshot);
      checkIsFair(saved, original, params);
      start = { from, edit: teamOrders(model, saved, params) };
    }
    // Later answers are to questions that the fork may put otherwise.
    const commands = original.inbox.log.filter((each) => each.name !== ANSWER || each.tick <= tick);
    const running = run(model, { seed: plan.seed ?? original.seed, params, commands, ...start });
    running.refusal$.subscribe();
    return new ForkedRun({ ...plan, tick }, base.sibling(running), original);
  }

  *reach(tick: number): YieldingJob<Snapshot> {
    const running = this.live.run as Run;
    const { log } = this.original.inbox;
    for (const command of log.slice(this.#commandCount))
      if (command.name !== ANSWER && command.tick > running.snapshot.tick)
        running.inbox.repeat(command);
    this.#commandCount = log.length;
    return yield* this.live.reach(tick);
  }
}

/** Makes the checks that `fork()` makes, and words their remedies for the page. */
function checkIsFair(saved: Checkpoint, { model }: Run, params: Checkpoint['params']): void {
  const { tick } = saved.snapshot;
  const trial = (check: typeof checkNothingIsLost, cause: string): void => {
    try {
      check(model, saved, params);
    } catch (error) {
      if (error instanceof PincerError) fail(`${cause} ${REMEDY}`);
      throw error;
    }
  };
  trial(
    checkNothingIsLost,
    `This model holds state in RxJS operators or variables, which a fork at tick ${tick} would lose.`,
  );
  trial(
    checkParamsMatter,
    `A changed parameter shapes only the set-up, which is past by tick ${tick}.`,
  );
}
