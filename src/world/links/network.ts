import type { Identified } from '../agent.js';
import type { FieldSpec } from '../fields.js';
import { allLinks, copyBetween, degreeOf, linksAt } from './reading.js';
import type { Link } from './via.js';
import type { LinksData, SealedLinks } from './link-log.js';
import type { LinkStore } from './link-store.js';
import type { Ties } from '../storage/ties.js';

/** One set of links in a snapshot. It answers as the set does in a run. */
export class Network<F = Record<string, unknown>> {
  /** Frozen copies of the links, oldest first, made when first read. */
  declare readonly links: readonly Link<F>[];
  readonly #sealed: SealedLinks;
  readonly #ties: () => Ties;
  #links: readonly Link<F>[] | undefined;

  // Being the object's own, this getter is seen by JSON and by deep comparisons.
  static readonly #LINKS = {
    enumerable: true,
    get(this: Network): unknown {
      return (this.#links ??= Object.freeze(allLinks<never>(this.toData())));
    },
  };

  /** @internal `ties` gives the snapshot's links by agent, which are worked out when first needed. */
  constructor(sealed: SealedLinks, ties: () => Ties) {
    this.#sealed = sealed;
    this.#ties = ties;
    Object.freeze(Object.defineProperty(this, 'links', Network.#LINKS));
  }

  get name(): string {
    return this.#sealed.name;
  }

  get directed(): boolean {
    return this.#sealed.directed;
  }

  get fields(): Readonly<Record<string, FieldSpec>> {
    return this.#sealed.fields;
  }

  count(): number {
    return this.#sealed.size;
  }

  all(): readonly Link<F>[] {
    return this.links;
  }

  has(from: Identified, to: Identified): boolean {
    return this.get(from, to) !== undefined;
  }

  get(from: Identified, to: Identified): Link<F> | undefined {
    const ties = this.#ties();
    return copyBetween(this.#store(), ties.locate(from), ties.locate(to));
  }

  degree(agent: Identified): number {
    return degreeOf(this.#store(), this.#ties().locate(agent));
  }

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

  #store(): LinkStore {
    return this.#ties().named(this.#sealed);
  }
}
