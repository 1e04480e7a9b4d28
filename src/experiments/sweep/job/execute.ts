/** One run of a sweep. Every thread, on this machine or another, does it with this code. */
import { messageOf } from '../../../base/errors.js';
import { seededOnly } from '../../../node/seeded-only.js';
import { checkEnds, stepToEnd } from '../../../node/step-to-end.js';
import type { Team } from '../../../strategy/team/team.js';
import type { Model } from '../../../streams/run/model.js';
import { run } from '../../../streams/run/run.js';
import { teamsOf, withoutTeams } from '../../../streams/run/team-params.js';
import type { Job, ModelOutline, Outcome } from './job.js';
import { MetricCollector } from './metric-collector.js';

const MAX_ERROR = 2000;

/** Makes a run to its end, unless `signal` aborts. It never rejects, since an error is an outcome too. */
export async function execute(
  model: Model,
  { watch, ...job }: Job,
  signal?: AbortSignal,
): Promise<Outcome> {
  try {
    const running = seededOnly(() => run(model, job));
    const { definition, questions } = running;
    const { until, metrics = {} } = definition;
    checkEnds(running, job.ticks);
    const collector = new MetricCollector(metrics, watch);
    await stepToEnd(running, (snapshot) => collector.add(snapshot), signal, seededOnly);
    signal?.throwIfAborted();
    return seededOnly(() => {
      const { snapshot, commands } = running;
      const status = until && !until(snapshot) ? 'cut-off' : 'ended';
      const { tick: ticks, hash } = snapshot;
      return {
        status,
        ticks,
        hash,
        ...collector.result(snapshot),
        ...(questions.possible && { commands }),
      };
    });
  } catch (error) {
    return failure(error);
  }
}

/** Absent if the model cannot be built for this job, whose run will say why. */
export function outline(model: Model, { params, seed, withTeams }: Job): ModelOutline | undefined {
  try {
    const { until, metrics = {} } = model.build(model.resolve(params), seed);
    const found = { ends: !!until, metrics: Object.keys(metrics) };
    if (!withTeams) return found;
    const { stages } = model.build(model.resolve(withoutTeams(params)), seed);
    const first = run(model, { params, seed, ticks: 1 }).step();
    return { ...found, teams: teamsOf<Team>(stages).map((team) => team.outline(first)) };
  } catch (error) {
    return withTeams ? { ends: false, metrics: [], error: messageOf(error) } : undefined;
  }
}

/** The outcome of a run that threw. */
export const failure = (cause: unknown): Outcome => ({
  status: 'failed',
  error: messageOf(cause).slice(0, MAX_ERROR),
});
