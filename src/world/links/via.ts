import { checkKeys, fail, show, whole } from '../../base/errors.js';
import { isObject, isRecord } from '../../base/plain.js';
import { check } from '../fields.js';
import type { Criteria } from '../query/criteria.js';
import type { Search } from '../query/search.js';
import type { SearchableTable } from '../query/searchable-table.js';
import { Traversal } from '../query/traversal.js';
import { gatherLinked, type Walk } from './gather.js';
import type { Link, LinksSpec } from './link-log.js';

/**
 * A way along a set of links, for a query, `share` or a perception to go by. The set itself is the
 * simplest: one link, in its own direction.
 *
 * @example self.count(person, { via: follows.reversed.within(2), active: true })
 */
export class Via<F = object> extends Traversal {
  /** @internal */
  constructor(/** @internal */ readonly walk: Walk) {
    super();
  }

  /** Against the direction of the links. */
  get reversed(): Via<F> {
    const { walk } = this;
    return new Via({ ...walk, outward: walk.inward, inward: walk.outward });
  }

  /** Along the links and against them. */
  get eitherWay(): Via<F> {
    return new Via({ ...this.walk, outward: true, inward: true });
  }

  /** To all who are at most `hops` links away, through agents of any kind. It may be `Infinity`. */
  within(hops: number): Via<F> {
    return new Via({ ...this.walk, hops: whole(hops, 'The number of links to follow', 1) });
  }

  /** Along only the links whose fields have these values, or that pass a test. */
  where(wanted: Partial<F> | ((link: Link<F>) => boolean)): Via<F> {
    const { walk } = this;
    const next = typeof wanted === 'function' ? wanted : matching(walk.links, wanted);
    const test = walk.test ? (link: never) => walk.test?.(link) && next(link) : next;
    return new Via({ ...walk, test });
  }

  /** @internal */
  $gather(
    search: Search,
    table: SearchableTable,
    criteria: Criteria,
    measure: boolean,
    ranked: boolean,
  ): void {
    gatherLinked(this.walk, search, table, criteria, measure, ranked);
  }
}

function matching(links: LinksSpec, wanted: object): (link: object) => boolean {
  if (!isRecord(wanted)) fail(`where() takes values or a function, not ${show(wanted)}.`);
  const entries = Object.entries(checkValues(links, wanted));
  for (const [name, value] of entries)
    if (isObject(value)) fail(`Links cannot match "${name}" by ${show(value)}. Give a function.`);
  return (link) => entries.every(([name, value]) => Reflect.get(link, name) === value);
}

/** @internal Returns `values` if the links' fields can take them, and throws otherwise. */
export function checkValues<V extends object>({ name, fields }: LinksSpec, values: V): V {
  checkKeys(values, Object.keys(fields), `A link of "${name}"`);
  for (const [field, value] of Object.entries(values))
    check(fields[field], value, `Field "${field}" of "${name}"`);
  return values;
}
