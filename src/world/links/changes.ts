/** Changing links by the rules of the stage. */
import { fail } from '../../base/errors.js';
import { groups } from '../../base/groups.js';
import { digest } from '../../base/hash.js';
import { linkBetween } from './reading.js';
import { NONE, type LinkStore } from './link-store.js';
import { lostWrite } from '../storage/shared-writes.js';
import type { Table } from '../storage/table.js';
import type { End } from '../storage/ties.js';

/** One call of a verb that changes a link. For `add`, the values are the amounts. */
export interface LinkChange {
  readonly verb: 'link' | 'unlink' | 'set' | 'add';
  readonly links: LinkStore;
  readonly from: End;
  readonly to: End;
  readonly values: Readonly<Record<string, unknown>> | undefined;
}

/** A change that waits for the end of a simultaneous stage, and the id of the agent that made it. */
interface DeferredChange extends LinkChange {
  readonly by: number;
}

/** The changes that wait for the end of a simultaneous stage. */
export class DeferredChanges {
  private readonly changes: DeferredChange[] = [];
  /** Who has asked for which link, in the changes before the one at `indexed`. Few models ask, so it is kept lazily. */
  private readonly promised = new Set<string>();
  private indexed = 0;

  get size(): number {
    return this.changes.length;
  }

  add(change: DeferredChange): void {
    this.changes.push(change);
  }

  /** Whether an agent has asked for this link earlier in the stage. */
  promises(change: LinkChange, by: number): boolean {
    while (this.indexed < this.size) {
      const earlier = this.changes[this.indexed++];
      if (earlier.verb === 'link') this.promised.add(`${earlier.by} ${keyOf(earlier)}`);
    }
    return this.promised.has(`${by} ${keyOf(change)}`);
  }

  /** Gives them all, and forgets them. */
  take(): DeferredChange[] {
    this.promised.clear();
    this.indexed = 0;
    return this.changes.splice(0);
  }
}

/**
 * Carries out a change at once in a sequential stage, and otherwise adds it to `deferred`. Says
 * whether it makes or cuts a link.
 */
export function changeLink(
  change: LinkChange,
  actor: Table | undefined,
  deferred: DeferredChanges,
): boolean {
  const { verb, links, from, to } = change;
  const edits = verb === 'set' || verb === 'add';
  if (from.table.sequential && !edits) return apply(change);
  const stands = linkBetween(links, from, to) !== NONE;
  const by = actor?.ids.data[actor.actorRow] ?? NONE;
  if (edits && !stands && !deferred.promises(change, by))
    fail(
      `There is no link of "${links.spec.name}" from ${named(from)} to ${named(to)}. Ask has() first.`,
    );
  if (from.table.sequential) return apply(change);
  if (!isOwn(from) && !isOwn(to))
    fail(
      `In a simultaneous stage an agent changes only its own links. To change that of ${named(from)} ` +
        `and ${named(to)}, put this behaviour in sequential(…).`,
    );
  deferred.add({ verb, links, from, to, values: change.values, by });
  return stands === (verb === 'unlink');
}

/** Links two nodes if they are not linked, and sets the values. Says whether the link is new. */
export function join(
  links: LinkStore,
  from: number,
  to: number,
  values: LinkChange['values'],
  adding = false,
): boolean {
  const found = links.find(from, to);
  const link = found === NONE ? links.add(from, to) : found;
  if (values === undefined) return found === NONE;
  for (const column of links.log.columns) {
    if (!Object.hasOwn(values, column.name)) continue;
    const value = values[column.name];
    column.put(link, adding ? (column.data[link] as number) + (value as number) : value);
  }
  links.touch(from, to);
  return found === NONE;
}

function apply({ verb, links, from, to, values }: LinkChange): boolean {
  const a = links.ensureNode(from.table, from.row);
  const b = links.ensureNode(to.table, to.row);
  if (verb !== 'unlink') return join(links, a, b, values, verb === 'add');
  const link = links.find(a, b);
  if (link !== NONE) links.cut(a, b, link);
  return link !== NONE;
}

const idOf = ({ table, row }: End): number => table.ids.data[row];
const named = (end: End): string => `${end.table.kind.name} ${idOf(end)}`;

/** Whether an end is the actor, or was born in this stage. */
const isOwn = ({ table, row }: End): boolean => row === table.actorRow || row >= table.visible;

function keyOf({ links: { spec }, from, to }: LinkChange): string {
  const a = idOf(from);
  const b = idOf(to);
  return spec.directed || a < b ? `${a} ${b} ${spec.name}` : `${b} ${a} ${spec.name}`;
}

/**
 * Carries out a simultaneous stage's changes, so that the order of the turns decides nothing. Each
 * agent has the last word on its own changes to a link. A link is then cut if it stood and anyone
 * wants it gone, and made if it did not stand and anyone wants it.
 */
export function settleLinks(changes: readonly DeferredChange[]): void {
  const living = changes.filter(
    ({ from, to }) => !from.table.dead[from.row] && !to.table.dead[to.row],
  );
  for (const same of groups(living, keyOf)) (same.length > 1 ? agreed(same) : same).forEach(apply);
}

/** The changes to one link that count, in the order in which to carry them out. */
function agreed(changes: DeferredChange[]): LinkChange[] {
  const [{ links, from, to }] = changes;
  const cut = changes.filter(({ verb }) => verb === 'unlink').slice(0, 1);
  const requests: DeferredChange[][] = [];
  for (const own of groups(changes, ({ by }) => by)) {
    const verbs = own.map(({ verb }) => verb);
    const lastCut = verbs.lastIndexOf('unlink');
    if (lastCut <= verbs.lastIndexOf('link')) requests.push(own.slice(lastCut + 1));
    else if (linkBetween(links, from, to) !== NONE) return cut;
  }
  refuseLoss(requests);
  return [...cut, ...requests.flat()];
}

const ADDED = 'added';

/** Agents may all set a field to one value, or all add to it. */
function refuseLoss(requests: readonly (readonly DeferredChange[])[]): void {
  const outcomes = new Map<string, unknown>();
  for (const own of requests) {
    const mine = new Map<string, unknown>();
    for (const { verb, values = {} } of own)
      for (const [field, value] of Object.entries(values))
        if (verb !== 'add') mine.set(field, digest(value));
        else mine.set(field, (mine.get(field) ?? ADDED) === ADDED ? ADDED : own);
    for (const [field, outcome] of mine) {
      if ((outcomes.get(field) ?? outcome) !== outcome)
        fail(lostWrite(`field "${field}" of one link of "${own[0].links.spec.name}"`, 'add()'));
      outcomes.set(field, outcome);
    }
  }
}
