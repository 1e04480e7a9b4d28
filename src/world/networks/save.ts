import { fail, show } from '../../base/errors.js';
import { checkOptions } from '../../base/options.js';
import type { AgentData, AnyKind } from '../agent.js';
import { Kind } from '../kind.js';
import type { Link } from '../links/link-log.js';
import type { Population } from '../snapshot/population.js';
import { Snapshot } from '../snapshot/snapshot.js';
import type { Attributes, GraphologyData } from './graphology.js';
import { checkKey, checkLinks, kindsOf, type NetworkOptions } from './options.js';

/**
 * A snapshot's network as graphology's JSON, with fields as attributes. Its nodes are all the agents
 * of `kind`, or by default of each kind that has one of the links.
 */
export function toGraphology<F>(snapshot: Snapshot, options: NetworkOptions<F>): GraphologyData {
  const { kinds, agents, links, keyOf } = networkIn(snapshot, options, 'networks.toGraphology()');
  const nodes = agents.map(({ id, kind, ...values }) => {
    const attributes: Attributes = values;
    const { fields } = kinds.find(({ name }) => name === kind) as AnyKind;
    for (const name in fields)
      if (fields[name].type === 'reference')
        attributes[name] = keyOf.get(attributes[name] as number) ?? null;
    return {
      key: keyOf.get(id) as string,
      attributes: kinds.length > 1 ? { kind, ...attributes } : attributes,
    };
  });
  return {
    attributes: { name: options.links.name },
    options: {
      type: options.links.directed ? 'directed' : 'undirected',
      multi: false,
      allowSelfLoops: true,
    },
    nodes,
    edges: links.map(({ from, to, ...attributes }) => ({
      source: keyOf.get(from) as string,
      target: keyOf.get(to) as string,
      attributes,
    })),
  };
}

/** A snapshot's links as CSV, with the columns `source`, `target` and then each field. */
export function toEdgeList<F>(snapshot: Snapshot, options: NetworkOptions<F>): string {
  const { links, keyOf } = networkIn(snapshot, options, 'networks.toEdgeList()');
  const fields = Object.keys(options.links.fields);
  const ends = fields.some((name) => /^(source|target)$/i.test(name))
    ? ['from', 'to']
    : ['source', 'target'];
  const rows = links.map((link) => [
    keyOf.get(link.from),
    keyOf.get(link.to),
    ...fields.map((name) => link[name]),
  ]);
  return [[...ends, ...fields], ...rows].map((row) => `${row.map(cellOf).join()}\n`).join('');
}

function networkIn<F>(
  snapshot: Snapshot,
  options: NetworkOptions<F>,
  what: string,
): {
  kinds: AnyKind[];
  agents: readonly AgentData<Attributes>[];
  links: readonly Link<Attributes>[];
  keyOf: Map<number, string>;
} {
  if (!(snapshot instanceof Snapshot))
    fail(`${what} takes a snapshot first, not ${show(snapshot)}.`);
  checkOptions(options, what, { links: undefined, kind: undefined, key: undefined });
  const links = snapshot.get(checkLinks(options.links, what)).all() as Link<Attributes>[];
  const kinds = options.kind ? kindsOf(options.kind) : kindsAt(snapshot, links);
  const { key = 'id' } = options;
  checkKey(options.key, kinds);
  const agents = snapshot.all(kinds) as readonly AgentData<Attributes>[];
  const keyOf = new Map(agents.map((agent) => [agent.id, String(agent[key])]));
  if (new Set(keyOf.values()).size < agents.length)
    fail(`Two agents have the same ${key}, so it cannot be the key.`);
  const outside = links.find(({ from, to }) => !keyOf.has(from) || !keyOf.has(to));
  if (outside)
    fail(
      `Agents ${outside.from} and ${outside.to} are linked, but are not both of the kinds given. List their kinds too.`,
    );
  return { kinds, agents, links, keyOf };
}

function kindsAt({ populations }: Snapshot, links: readonly Link[]): AnyKind[] {
  const ends = new Set<unknown>(links.flatMap(({ from, to }) => [from, to]));
  return (Object.values(populations) as Population[])
    .filter((population) => (population.column('id') as Float64Array).some((id) => ends.has(id)))
    .map(({ kind, fields }) => new Kind(kind, fields));
}

/** Text that a spreadsheet would run as a formula gets a leading apostrophe, which `load` takes off. */
function cellOf(value: unknown): string {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  if (/^(\w([\w ./-]*\w)?)?$/.test(text)) return text;
  return `"${text.replace(/^(?=[=+@＝＋－＠-])/, "'").replaceAll('"', '""')}"`;
}
