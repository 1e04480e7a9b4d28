import { fail } from '../../base/errors.js';
import type { Table } from '../storage/table.js';
import type { LinkHooks, SealedTies, Ties } from '../storage/ties.js';
import { DeferredChanges, settleLinks } from './changes.js';
import { declaredAlike, type LinksSpec, type SealedLinks } from './link-log.js';
import { LinkStore } from './link-store.js';
import { Network } from './network.js';

/** The sets of links of a run or a snapshot. They are made when first asked for. */
export const linkSetsOf = (ties: Ties): LinkSets => (ties.links ??= new LinkSets(ties)) as LinkSets;

/** Every set of links in one run or snapshot. */
class LinkSets implements LinkHooks {
  readonly deferred = new DeferredChanges();
  private readonly stores: LinkStore[] = [];
  /** The declaration that uses each of `stores`. A loaded set has none until the model uses it. */
  private readonly owners: (LinksSpec | undefined)[] = [];

  constructor(private readonly ties: Ties) {}

  /** The links of a declaration. */
  of(declared: LinksSpec): LinkStore {
    const { owners } = this;
    for (let i = 0; i < owners.length; i++) if (owners[i] === declared) return this.stores[i];
    return this.bind(declared);
  }

  /** The links that have this name, for a reader that has no declaration. */
  named(spec: LinksSpec): LinkStore {
    return this.stores.find(({ spec: { name } }) => name === spec.name) ?? new LinkStore(spec);
  }

  /** Adds a stored set. */
  load(stored: SealedLinks): void {
    this.stores.push(this.filled(stored, stored));
    this.owners.push(undefined);
  }

  release(table: Table, row: number): void {
    const { stores } = this;
    for (let i = 0; i < stores.length; i++) stores[i].release(table, row);
  }

  compact(table: Table): void {
    for (const links of this.stores) links.compact(table);
  }

  settle(): void {
    if (this.deferred.size > 0) settleLinks(this.deferred.take());
  }

  discard(): void {
    this.deferred.take();
  }

  /** Empty sets are left out, so that reading one does not change the snapshot. The rest go by name. */
  seal(): SealedLinkSets | undefined {
    const sets = this.stores.filter(({ log }) => log.size > 0).map(({ log }) => log.seal());
    if (sets.length === 0) return undefined;
    return new SealedLinkSets(sets.sort((a, b) => (a.name < b.name ? -1 : 1)));
  }

  private bind(declared: LinksSpec): LinkStore {
    const { stores, owners } = this;
    let at = stores.findIndex(({ spec }) => spec.name === declared.name);
    if (at < 0) at = stores.push(new LinkStore(declared)) - 1;
    else if (owners[at])
      fail(
        `Two sets of links are named "${declared.name}". Declare it once, or give each its own name.`,
      );
    else if (!declaredAlike(stores[at].spec, declared))
      stores[at] = this.filled(declared, stores[at].log.seal());
    owners[at] = declared;
    return stores[at];
  }

  private filled(spec: LinksSpec, stored: SealedLinks): LinkStore {
    const { name, directed, fields } = spec;
    const links = new LinkStore({ name, directed, fields });
    links.load(stored.read(), this.ties.world.tables);
    return links;
  }
}

/** The sets of links in one snapshot. */
export class SealedLinkSets implements SealedTies {
  constructor(readonly sets: readonly SealedLinks[]) {}

  restore(ties: Ties): void {
    for (const set of this.sets) linkSetsOf(ties).load(set);
  }

  /** Each set by its name. */
  networks(ties: () => Ties): Readonly<Record<string, Network>> {
    return Object.freeze(
      Object.fromEntries(this.sets.map((set) => [set.name, networkOf(set, ties)])),
    );
  }
}

/** One sealed set as a snapshot shows it. `ties` indexes the snapshot's links by agent, so it is called only when needed. */
export const networkOf = <F>(set: SealedLinks, ties: () => Ties): Network<F> =>
  new Network(set, ties, () => linkSetsOf(ties()).named(set));
