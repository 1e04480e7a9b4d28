/** What a sweep and its workers say to each other. Nothing that the queue holds is trusted. */
import { z } from 'zod';
import { sha } from '../../../node/code-digest.js';
import { withData } from '../../../node/data-digest.js';
import { versionOf } from '../../../node/packages.js';
import { failure } from '../job/execute.js';
import type { Job, Outcome } from '../job/job.js';
import { outcomeIn } from '../job/parse-outcome.js';
import { MAX_TIMEOUT } from '../threads/pool.js';
import type { ModelSource } from '../threads/source.js';

/** The version of these messages. A sweep and a worker that differ in it use different queues. */
export const PROTOCOL = 2;

/** A job names no file and holds no code. It travels as text, which keeps −0 and infinity. */
const JOB_MESSAGE = z.strictObject({
  protocol: z.literal(PROTOCOL),
  version: z.string(),
  timeout: z.number().positive().max(MAX_TIMEOUT),
  job: z.strictObject({
    seed: z.string(),
    commands: z
      .array(z.strictObject({ tick: z.int(), name: z.string(), payload: z.unknown() }))
      .optional(),
    params: z.record(z.string(), z.unknown()),
    ticks: z.int().nonnegative().optional(),
    watch: z
      .strictObject({
        every: z.int().positive().optional(),
        at: z.array(z.int().nonnegative()).optional(),
        metrics: z.record(z.string(), z.string().max(1000)).optional(),
      })
      .optional(),
  }),
});
export type JobMessage = Omit<z.infer<typeof JOB_MESSAGE>, 'job'> & { readonly job: Job };

/** Parses a job, and throws if it has any other shape. */
export const readJobMessage = (text: string): JobMessage => JOB_MESSAGE.parse(JSON.parse(text));

/** A worker's answer: the outcome of the run, and the worker's name. */
export function readAnswer(text: string): { outcome: Outcome; worker?: string } {
  try {
    const answer = JSON.parse(text) as { worker?: string };
    const outcome = outcomeIn(answer);
    if (outcome) return { outcome, worker: answer.worker && String(answer.worker).slice(0, 100) };
  } catch {
    // It is no JSON.
  }
  return { outcome: failure('A worker gave an answer that is not the outcome of a run.') };
}

/** The names in Redis under which a sweep and its workers meet. */
export interface Address {
  /** Stands for the model's code and data, and for Pincer's version. */
  readonly version: string;
  /** Each version has a queue of its own. Its workers also listen on a channel of this name. */
  readonly queue: string;
  /** The channel on which the workers of every version listen. */
  readonly family: string;
  /** The channel of the queue's workers in this database. Channels, unlike keys, span them all. */
  readonly local: string;
}

/** The address for one version of a model, its data and Pincer. */
export function addressOf(name: string, { code, data }: ModelSource, database: number): Address {
  const version = sha(`${PROTOCOL} ${versionOf('pincer')} ${withData(code.digest, data)}`);
  const family = `pincer-${encodeURIComponent(name)}`;
  const queue = `${family}-${version}`;
  return { version, family, queue, local: `pincer-${database}@${queue}` };
}
