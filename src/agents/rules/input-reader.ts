import { fail, show } from '../../base/errors.js';
import type { FactRelation } from './relation.js';

/** Turns a cycle's input into the sensed facts. */
export class InputReader {
  /** The keys of the last input in order, and where each went. Most inputs have the same. */
  readonly #keys: string[] = [];
  readonly #targets: (FactRelation | undefined)[] = [];

  constructor(
    private readonly baseName: string,
    private readonly sensed: readonly FactRelation[],
  ) {}

  read(input: unknown): void {
    if (this.sensed.length === 0) return;
    const readings = input as Record<string, unknown>;
    let at = 0;
    let found = 0;
    // Walking the input's own keys is faster than looking up each of ours.
    for (const key in readings) {
      if (this.#keys[at] !== key) this.#learn(at, key);
      const relation = this.#targets[at++];
      if (!relation) continue;
      relation.load(readings[key]);
      found++;
    }
    if (found < this.sensed.length) this.#refuse(input);
  }

  #learn(at: number, key: string): void {
    this.#keys[at] = key;
    this.#targets[at] = this.sensed.find(({ type }) => type.name === key);
  }

  #refuse(input: unknown): never {
    const keys = typeof input === 'object' && input !== null ? Object.keys(input) : [];
    const missing = this.sensed.map(({ type }) => type.name).find((name) => !keys.includes(name));
    return fail(
      `The input of "${this.baseName}" has no "${missing}". ` +
        (keys.length > 0 ? `It has: ${keys.join(', ')}. ` : `It is ${show(input)}. `) +
        `Put sense({ ${missing}: … }) before decide(); a sensor may give undefined.`,
    );
  }
}
