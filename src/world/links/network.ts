import type { Identified } from '../agent.js';
import type { FieldSpec } from '../fields.js';
import { allLinks, copyBetween, degreeOf, linksAt } from './reading.js';
import type { Link, LinksData, SealedLinks } from './link-log.js';
import type { LinkStore } from './link-store.js';
import type { Ties } from '../storage/ties.js';

/** One set of links in a snapshot. It answers as the set does in a run. */
export class Network<F = Record<string, unknown>> {
  /** Frozen copies of the links, oldest first, made when first read. */
  declare readonly links: readonly Link<F>[];
  readonly #sealed: SealedLinks;
  readonly #ties: () => Ties;
  readonly #store: () => LinkStore;
  #links: readonly Link<F>[] | undefined;

  // Being the object's own, this getter is seen by JSON and by deep comparisons.
  static readonly #LINKS = {
    enumerable: true,
    get(this: Network): unknown {
      return (this.#links ??= Object.freeze(allLinks<never>(this.toData())));
    },
  };

  /** @internal */
  constructor(sealed: SealedLinks, ties: () => Ties, store: () => LinkStore) {
    this.#sealed = sealed;
    this.#ties = ties;
    this.#store = store;
    Object.freeze(Object.defineProperty(this, 'links', Network.#LINKS));
  }

  /** The name of the set. */
  get name(): string {
    return this.#sealed.name;
  }

  /** Whether a link goes from one end to the other. */
  get directed(): boolean {
    return this.#sealed.directed;
  }

  /** How the links' fields are declared. */
  get fields(): Readonly<Record<string, FieldSpec>> {
    return this.#sealed.fields;
  }

  /** How many links there are. */
  count(): number {
    return this.#sealed.size;
  }

  /** Frozen copies of all the links, oldest first. */
  all(): readonly Link<F>[] {
    return this.links;
  }

  /** Whether there is a link from one agent to another. */
  has(from: Identified, to: Identified): boolean {
    return this.get(from, to) !== undefined;
  }

  /** A frozen copy of the link from one agent to another, if there is one. */
  get(from: Identified, to: Identified): Link<F> | undefined {
    const ties = this.#ties();
    return copyBetween(this.#store(), ties.locate(from), ties.locate(to));
  }

  /** How many links an agent has. Of directed links it counts those from the agent. */
  degree(agent: Identified): number {
    return degreeOf(this.#store(), this.#ties().locate(agent));
  }

  /** Frozen copies of the links that `degree` counts, oldest first. In each, `from` is the agent. */
  of(agent: Identified): Link<F>[] {
    return linksAt(this.#store(), this.#ties().locate(agent));
  }

  /** A copy of the ends and the fields of all the links as columns, with no object made for each. */
  toData(): LinksData {
    return this.#sealed.read();
  }

  [Symbol.for('nodejs.util.inspect.custom')](): unknown {
    return this.links;
  }
}
