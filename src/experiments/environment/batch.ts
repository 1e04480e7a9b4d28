import { fail, show, whole } from '../../base/errors.js';
import { checkOptions, keyed } from '../../base/options.js';
import { immutable, isObject } from '../../base/plain.js';
import { Model } from '../../streams/run/model.js';
import { freshSeed, replicationSeed, seedOf } from '../../streams/run/seeds.js';
import type { ControlledAgent } from './controlled-agents.js';
import type { EnvironmentEpisode } from './episode.js';
import { checkReset, type ResetOptions } from './options.js';
import type { ValueSpace } from './spaces.js';

/** The size of a batch, and its parameters. */
export interface BatchOptions {
  /** How many episodes run side by side. */
  copies: number;
  /** The rows of each copy. By default, as many as its first episode starts with agents. */
  rows?: number;
  /** The number of its first copy, if the batch is part of a larger one. It shapes the seeds. */
  first?: number;
  /** The model's parameters, under those of each reset. */
  params?: object;
}

/** The bits of a row's flags. */
const [ALIVE, TERMINATED, TRUNCATED] = [1, 2, 4];
const MAX_COPIES = 100_000;
const MAX_NUMBERS = 2e7;

/** What a batch needs of its environment. */
interface EpisodeSource {
  readonly model: Model;
  readonly actionSpace: ValueSpace;
  begin<K>(
    seed: string,
    params: object | undefined,
    keep: (observation: unknown) => K,
  ): EnvironmentEpisode<unknown, object, K>;
}

/** One of the batch's copies of the environment. */
interface Copy {
  episode: EnvironmentEpisode<unknown, object, unknown>;
  master: string;
  episodes: number;
  /** Who has each of its rows. */
  readonly holders: (ControlledAgent<object, unknown> | undefined)[];
}

/**
 * Many episodes of one environment, stepped together, with a row for each agent in flat arrays.
 * A newborn takes a free row of its copy, and an episode that ends is followed at once by the next.
 */
export class Batch {
  readonly rows: number;
  /** The numbers in an observation. */
  readonly width: number;
  readonly observations: Float32Array;
  readonly rewards: Float32Array;
  readonly flags: Uint8Array;
  /** The last observation of each row that the latest step ended, in order of row. */
  finals: number[] = [];
  #copies: Copy[] = [];
  #params: object = {};
  #broken = true;

  constructor(
    private readonly source: EpisodeSource,
    private readonly options: BatchOptions,
  ) {
    checkOptions(options, 'A batch', {
      copies: undefined,
      rows: whole,
      first: whole,
      params: keyed,
    });
    whole(options.copies, 'The number of copies', 1, MAX_COPIES);
    const { running, controlled } = source.begin('0', options.params, numbersOf);
    running.stop();
    const [one] = controlled.members;
    if (!one) fail('An episode starts with no agent to control. Check "agents" and "where".');
    this.rows = whole(options.rows ?? controlled.members.length, 'The number of rows', 1);
    this.width = [one.observation].flat().length;
    const size = options.copies * this.rows;
    if (size * (this.width + 1) > MAX_NUMBERS)
      fail(`A batch holds at most ${MAX_NUMBERS} numbers. Ask for fewer copies or rows.`);
    this.observations = new Float32Array(size * this.width);
    this.rewards = new Float32Array(size);
    this.flags = new Uint8Array(size);
  }

  /** With a seed `S`, copy `n` plays the series of episodes that `S_cn` starts. */
  reset(options: ResetOptions<object>): void {
    checkReset(options);
    const { seed } = options;
    const { copies, first = 0 } = this.options;
    const params = { ...this.options.params, ...options.params };
    this.source.model.resolve(params);
    const earlier = this.#copies;
    for (const { episode } of earlier) episode.running.stop();
    this.#broken = true;
    this.#params = params;
    this.#clear();
    const base = seedOf(seed ?? freshSeed());
    this.#copies = Array.from({ length: copies }, (_, i) => {
      const { master = `${base}_c${first + i}`, episodes = 0 } =
        (seed === undefined && earlier.at(i)) || {};
      const holders = new Array<undefined>(this.rows).fill(undefined);
      return { master, episodes: episodes + 1, holders, episode: this.#begin(master, episodes) };
    });
    this.#copies.forEach((copy, i) => this.#show(copy, i * this.rows));
    this.#broken = false;
  }

  /** Takes each row's action, one after another. Those of rows with no agent are not read. */
  step(actions: Float64Array): void {
    if (this.#broken) fail('There are no episodes under way. Call reset() first.');
    const { rows, source } = this;
    const size = source.actionSpace.type === 'box' ? source.actionSpace.low.length : 0;
    const expected = this.flags.length * (size || 1);
    if (actions.length !== expected)
      fail(
        `The actions of ${this.flags.length} rows are ${expected} numbers, not ${actions.length}.`,
      );
    const payloads = this.#copies.map(({ episode }, i) =>
      episode.payloadOf(({ row }) => {
        const at = i * rows + row;
        return size ? Array.from(actions.subarray(at * size, (at + 1) * size)) : actions[at];
      }),
    );
    this.#broken = true;
    this.#clear();
    this.#copies.forEach((copy, i) => {
      copy.episode.step(payloads[i]);
      this.#settle(copy, i * rows);
      if (copy.episode.controlled.members.length === 0) {
        copy.episode.running.stop();
        copy.episode = this.#begin(copy.master, copy.episodes++);
      }
      this.#show(copy, i * rows);
    });
    this.#broken = false;
  }

  #begin(master: string, number: number): Copy['episode'] {
    const episode = this.source.begin(replicationSeed(master, number), this.#params, numbersOf);
    episode.running.inbox.stopLogging();
    episode.watchRefusals();
    if (episode.controlled.members.length > 0) return episode;
    return fail(`The episode with the seed ${episode.running.seed} has no agent to control.`);
  }

  #clear(): void {
    for (const array of [this.observations, this.rewards, this.flags]) array.fill(0);
    this.finals = [];
  }

  /** Writes how the step went for those who acted in it, and frees the rows of those that are done. */
  #settle({ holders }: Copy, start: number): void {
    holders.forEach((member, row) => {
      if (!member) return;
      this.rewards[start + row] = member.reward + member.owed;
      member.owed = 0;
      if (!member.terminated && !member.truncated) return;
      this.flags[start + row] = member.terminated ? TERMINATED : TRUNCATED;
      this.#write(member, this.finals, this.finals.length);
      holders[row] = undefined;
    });
  }

  /** Gives each newcomer a row, and writes what everyone observes. */
  #show({ episode, holders }: Copy, start: number): void {
    const { members } = episode.controlled;
    let free = 0;
    for (const member of members) {
      if (member.row < 0) {
        free = member.row = holders.indexOf(undefined, free);
        if (free < 0)
          fail(
            `An episode has ${members.length} agents, and a copy ${this.rows} rows. Raise rows.`,
          );
        holders[free] = member;
        member.owed = member.reward;
      }
      this.flags[start + member.row] |= ALIVE;
      this.#write(member, this.observations, (start + member.row) * this.width);
    }
  }

  #write(
    { name, observation }: ControlledAgent<object, unknown>,
    to: number[] | Float32Array,
    at: number,
  ): void {
    const numbers = (Array.isArray(observation) ? observation : [observation]) as number[];
    if (numbers.length !== this.width)
      fail(
        `"${name}" observes ${numbers.length} numbers, and the first agent ${this.width}. ` +
          'Pad the observations to one length.',
      );
    for (let i = 0; i < numbers.length; i++) to[at + i] = numbers[i];
  }
}

/** An observation as one number, or else as a flat list of them. */
const numbersOf = (observation: unknown): number | number[] =>
  typeof observation === 'number' ? observation : gather(observation, []);

function gather(value: unknown, numbers: number[]): number[] {
  if (typeof value === 'number' || typeof value === 'boolean') numbers.push(+value);
  else if (!isObject(value))
    fail(`A learner needs numbers, and an observation holds ${show(value)}. Give it a code.`);
  else
    for (const part of Array.isArray(value) ? value : Object.values(immutable(value)))
      gather(part, numbers);
  return numbers;
}
