/** Reading links, in a run or in a snapshot. An agent that has died has no end, and so no links. */
import { decode } from '../storage/cells.js';
import type { Link, LinksData } from './link-log.js';
import { NONE, type LinkStore } from './link-store.js';
import type { End } from '../storage/ties.js';

type MaybeEnd = End | undefined;

export const nodeOf = (links: LinkStore, end: MaybeEnd): number =>
  end ? links.nodeAt(end.table, end.row) : NONE;

export const linkBetween = (links: LinkStore, from: MaybeEnd, to: MaybeEnd): number =>
  links.find(nodeOf(links, from), nodeOf(links, to));

export function copyBetween<F>(
  links: LinkStore,
  from: MaybeEnd,
  to: MaybeEnd,
): Link<F> | undefined {
  const link = linkBetween(links, from, to);
  if (link === NONE) return undefined;
  return links.log.copy(link, links.idOf(nodeOf(links, from))) as Link<F>;
}

export function degreeOf(links: LinkStore, end: MaybeEnd): number {
  const node = nodeOf(links, end);
  return node === NONE ? 0 : links.outward.degree(node);
}

export function linksAt<F>(links: LinkStore, end: MaybeEnd): Link<F>[] {
  const node = nodeOf(links, end);
  if (node === NONE) return [];
  const { outward, log } = links;
  const id = links.idOf(node);
  const copies: Link<F>[] = [];
  for (let i = outward.start(node), last = outward.end(node); i < last; i += 2)
    copies.push(log.copy(outward.pool[i + 1], id) as Link<F>);
  return copies;
}

export function allLinks<F>({ fields, from, to, columns }: LinksData): Link<F>[] {
  return Array.from(from, (id, link) => {
    const copy: Record<string, unknown> = { from: id, to: to[link] };
    for (const name in fields) copy[name] = decode(fields[name], columns[name], link);
    return Object.freeze(copy) as Link<F>;
  });
}
