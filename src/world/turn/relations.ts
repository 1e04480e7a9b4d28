import { fail } from '../../base/errors.js';
import { NeighbourBuffer, STRIDE } from '../space/neighbour-buffer.js';

/** An agent's stamp, less `Relations.base`, is the index of its offset in `Relations.found`. */
export interface Stamped {
  $stamp: number;
}

/** The place that marks an agent with two offsets. Any lower one is from an earlier callback. */
export const AMBIGUOUS = -1;
const FIRST_BASE = 2;
const MAX_BASE = 0x20000000;

/**
 * Where the present callback's queries have found each live agent.
 *
 * An agent is one object, however it was found, so its `offset` is kept apart from it. An agent that
 * is found at a second offset has none, and reading it is an error.
 */
export class Relations {
  /** Rises after each callback that found anyone, which outdates every stamp at once. */
  base = FIRST_BASE;
  found = new NeighbourBuffer();
  /** While a test runs, each agent that it has stamped, followed by its old stamp. */
  private readonly replaced: (Stamped | number)[] = [];
  private testing = 0;

  constructor(
    /** Whether offsets have a z. */
    readonly is3D: boolean,
    /** Lists every agent that can have a stamp. */
    private readonly agents: () => Iterable<Stamped | undefined>,
  ) {}

  /** Whether nothing has been found yet, so that `adopt` can be used. */
  get empty(): boolean {
    return this.found.size === 0 && this.testing === 0;
  }

  /**
   * Keeps the buffer of a search, which saves copying it, and gives the search another. The caller
   * must stamp each result, in steps of `STRIDE` from the stamp that is returned.
   */
  adopt(search: { results: NeighbourBuffer }): number {
    const { results } = search;
    search.results = this.found;
    this.found = results;
    return this.base;
  }

  /** Notes where one of the results was found. */
  note(agent: Stamped, results: NeighbourBuffer, index: number): void {
    const { found } = this;
    const at = agent.$stamp - this.base;
    if (this.testing > 0) this.replaced.push(agent, agent.$stamp);
    if (at < AMBIGUOUS) {
      found.reserve(found.size + 1);
      found.take(results, index, found.size);
      agent.$stamp = this.base + STRIDE * found.size++;
    } else if (at >= 0 && differ(found.offsets, at, results.offsets, index * STRIDE))
      agent.$stamp = this.base + AMBIGUOUS;
  }

  forget(): void {
    if (this.found.size === 0) return;
    this.base += STRIDE * this.found.size + 1;
    this.found.size = 0;
    if (this.base > MAX_BASE) this.restart();
  }

  /** Calls a test on one of the results. Whatever is found for it or by it is forgotten afterwards. */
  test(
    agent: Stamped,
    results: NeighbourBuffer,
    index: number,
    test: (other: never) => unknown,
  ): unknown {
    const { replaced, found } = this;
    const begun = replaced.length;
    const { size } = found;
    this.testing++;
    try {
      if (results.isMeasured(index)) this.note(agent, results, index);
      return test(agent as never);
    } finally {
      this.testing--;
      found.size = size;
      while (replaced.length > begun) {
        const stamp = replaced.pop() as number;
        (replaced.pop() as Stamped).$stamp = stamp;
      }
    }
  }

  /** Keeps stamps within the integers that engines store unboxed. */
  private restart(): void {
    for (const agent of this.agents()) if (agent) agent.$stamp = 0;
    this.base = FIRST_BASE;
  }
}

/** Two indexes may round one wrapped offset differently, which does not count. */
function differ(a: Float64Array, i: number, b: Float64Array, j: number): boolean {
  for (let k = 0; k < STRIDE; k++) {
    const least = Math.min(Math.abs(a[i + k]), Math.abs(b[j + k]));
    if (Math.abs(a[i + k] - b[j + k]) > 1e-12 * least) return true;
  }
  return false;
}

/** Throws, since `at` is not the place of an offset. */
export function refuseRelation(at: number): never {
  const cause =
    at === AMBIGUOUS
      ? 'This agent was found at two different offsets in one callback, so it has no one offset, distance or bearing.'
      : 'Only an agent that a query from a place has found in this callback has an offset, distance or bearing.';
  return fail(`${cause} Ask offsetTo(other) or distanceTo(other).`);
}
