/** One run of a study, as plain data: the job that asks for it, and its outcome. */
import type { TeamOutline } from '../../../strategy/team/team.js';
import type { Command } from '../../../streams/run/inbox.js';

/** What to measure along the way, besides the metrics at the end. */
export interface Measurements {
  /** The series holds ticks 0, `every`, 2 × `every` and so on. */
  readonly every?: number;
  /** Or else it holds these ticks, in rising order. */
  readonly at?: readonly number[];
  /** Derived metrics, by name. */
  readonly metrics?: Readonly<Record<string, string>>;
}

/** Each metric's values at the ticks that were measured. */
export type Series<M extends string = string> = Readonly<Record<M, readonly number[]>>;

/** What is the same for all the runs of a study. */
export interface RunSettings {
  readonly ticks?: number;
  readonly watch?: Measurements;
}

/** All that a thread or a worker needs to make one run. */
export interface Job extends RunSettings {
  readonly seed: string;
  readonly params: Record<string, unknown>;
  /** The answers of an earlier run, so that its repeat asks nothing. */
  readonly commands?: readonly Command[];
  /** Asks an outline for the model's teams, which takes a tick. */
  readonly withTeams?: boolean;
}

/** `cut-off`: the tick limit came before the model's own end. */
export const STATUSES = ['ended', 'cut-off', 'failed', 'timed-out'] as const;
export type RunStatus = (typeof STATUSES)[number];

/** How a run went. One that failed or timed out has an `error`, and no ticks, hash or metrics. */
export interface Outcome<M extends string = string> {
  readonly status: RunStatus;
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
export interface FinishedRun extends Omit<Job, keyof RunSettings>, Outcome {}

/** What a model's definition says before any run. */
export interface ModelOutline {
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

/** One run of a sweep. Its seed and parameters, given to `run`, reproduce it. */
export interface SweepResult<
  P = Record<string, unknown>,
  M extends string = string,
  Derived extends string = never,
> extends Outcome<M> {
  readonly metrics?: Readonly<Record<M | Derived, number>>;
  readonly model: string;
  readonly seed: string;
  readonly params: Readonly<P>;
  /** Counted from 0. */
  readonly replication: number;
}

/** A job, and which replication of its condition it is. */
export interface PlannedRun {
  readonly job: Job;
  readonly replication: number;
}

/** Runs that do not depend on one another's results. */
export interface RunBatch {
  readonly total: number;
  at(index: number): PlannedRun;
}

/** Some of a model's parameters, by name. */
export type Params = Record<string, unknown>;
