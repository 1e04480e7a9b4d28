/** One run of a sweep. Every thread, on this machine or another, does it with this code. */
import { seededOnly } from '../../node/seeded-only.js';
import type { Command } from '../../streams/run/inbox.js';
import type { Model } from '../../streams/run/model.js';
import { run } from '../../streams/run/run.js';
import { fail, messageOf } from '../../base/errors.js';
import { isRecord } from '../../base/plain.js';
import { teamsOf, withoutTeams } from '../../streams/run/team-params.js';
import type { Team, TeamOutline } from '../../strategy/team/team.js';
import { Watcher, type Series, type Watch } from './watcher.js';

/** What is the same for all the runs of a study. */
export interface Terms {
  readonly ticks?: number;
  readonly watch?: Watch;
}

export interface Job extends Terms {
  readonly seed: string;
  readonly params: Record<string, unknown>;
  /** The answers of an earlier run, so that its repeat asks nothing. */
  readonly commands?: readonly Command[];
  /** Asks an outline for the model's teams, which takes a tick. */
  readonly withTeams?: boolean;
}

/** `cut-off`: the tick limit came before the model's own end. */
export const STATUSES = ['ended', 'cut-off', 'failed', 'timed-out'] as const;
export type Status = (typeof STATUSES)[number];

/** How a run went. One that failed or timed out has an `error`, and no ticks, hash or metrics. */
export interface Outcome<M extends string = string> {
  readonly status: Status;
  readonly ticks?: number;
  readonly hash?: string;
  readonly metrics?: Readonly<Record<M, number>>;
  /** With `every`, each metric at ticks 0, `every`, 2 × `every` and so on, as far as the run went. */
  readonly series?: Series<M>;
  /** If the model asks questions, their answers. With the seed and parameters, they replay the run. */
  readonly commands?: readonly Command[];
  readonly error?: string;
}

/** A run that has been made. Its `params` are all of the model's. */
export interface MadeRun extends Omit<Job, keyof Terms>, Outcome {}

/** What a model's definition says before any run. */
export interface Outline {
  readonly ends: boolean;
  readonly metrics: readonly string[];
  /** If they were asked for: its teams, or else why its first tick fails. */
  readonly teams?: readonly TeamOutline[];
  readonly error?: string;
}

/** Whatever carries out a sweep's jobs. */
export interface Executor {
  /** How many jobs to give it at a time. */
  readonly capacity: number;
  /** Rejects only if the sweep cannot go on. */
  readonly run: (job: Job) => Promise<Outcome>;
  close(): Promise<void>;
}

const MAX_ERROR = 2000;

export async function execute(model: Model, { watch, ...job }: Job): Promise<Outcome> {
  try {
    const running = seededOnly(() => run(model, job));
    const { definition, questions } = running;
    const { until, metrics = {} } = definition;
    if (!until && job.ticks === undefined) refuseEndless(model);
    const watcher = new Watcher(metrics, watch);
    seededOnly(() => watcher.see(running.snapshot));
    while (!running.done) {
      if (questions.pending) await running.answered();
      seededOnly(() => {
        while (!running.done && !questions.pending) watcher.see(running.step());
      });
    }
    return seededOnly(() => {
      const { snapshot, commands } = running;
      const status = until && !until(snapshot) ? 'cut-off' : 'ended';
      const { tick: ticks, hash } = snapshot;
      return {
        status,
        ticks,
        hash,
        ...watcher.conclude(snapshot),
        ...(questions.possible && { commands }),
      };
    });
  } catch (error) {
    return failure(error);
  }
}

export const refuseEndless = ({ name }: Model): never =>
  fail(`Model "${name}" has no end. Give it until, or a limit such as --ticks 1000.`);

/** Absent if the model cannot be built for this job, whose run will say why. */
export function outline(model: Model, { params, seed, withTeams }: Job): Outline | undefined {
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

export const failure = (cause: unknown): Outcome => ({
  status: 'failed',
  error: messageOf(cause).slice(0, MAX_ERROR),
});

/** The outcome in a parsed piece of JSON, where NaN is null. Absent if it holds no whole one. */
export function outcomeIn(data: unknown): Outcome | undefined {
  const { status, ticks, hash, metrics, series, commands, error } = (data ?? {}) as Record<
    string,
    unknown
  >;
  if (status === 'failed' || status === 'timed-out')
    return typeof error === 'string' ? { status, error } : undefined;
  if (status !== 'ended' && status !== 'cut-off') return undefined;
  if (typeof ticks !== 'number' || typeof hash !== 'string' || !isRecord(metrics)) return undefined;
  for (const name in metrics) if (typeof (metrics[name] ??= NaN) !== 'number') return undefined;
  const outcome: Outcome = {
    status,
    ticks,
    hash,
    metrics: metrics as Record<string, number>,
    ...(Array.isArray(commands) && { commands }),
  };
  if (series === undefined) return outcome;
  return isRecord(series) && Object.values(series).every(restoreNumbers)
    ? { ...outcome, series: series as Series }
    : undefined;
}

/** Whether `values` is a list of numbers, once each null in it has been made NaN again. */
function restoreNumbers(values: unknown): boolean {
  if (!Array.isArray(values)) return false;
  for (let i = 0; i < values.length; i++) if (typeof (values[i] ??= NaN) !== 'number') return false;
  return true;
}

/** The run in a parsed piece of JSON. Absent if it holds no whole one. */
export function runIn(data: unknown): MadeRun | undefined {
  const outcome = outcomeIn(data);
  if (!outcome) return undefined;
  const { seed, params } = data as Record<string, unknown>;
  return typeof seed === 'string' && isRecord(params) ? { seed, params, ...outcome } : undefined;
}
