import { at, fail, show, suggest } from '../../base/errors.js';
import { inFile, onLine } from '../../base/files/file-error.js';
import { checkOptions } from '../../base/options.js';
import type { Agent, AnyKind, World } from '../agent.js';
import type { Links } from '../links/links.js';
import { contentsOf, picked, type NetworkContents, type NetworkPlace } from './contents.js';
import type { Attributes, GraphologyData } from './graphology.js';
import { checkKey, checkLinks, kindsOf, type NetworkOptions } from './options.js';

export interface LoadOptions<F> extends NetworkOptions<F> {
  kind: AnyKind | readonly AnyKind[];
  /** What errors call the data, such as the name of its file. */
  source?: string;
  /** The columns of an edge list's ends, if they have unusual names. */
  from?: string;
  to?: string;
}

/**
 * Loads a network from the text of an edge list, or from graphology's JSON or its text. If the kind
 * has no agents yet, each node becomes one. Otherwise each node must be one of them, by `key` or by id.
 * Columns and attributes fill the fields of their names. It returns each node's id, by its key.
 *
 * @example networks.load(world, text, { kind: member, links: friends, key: 'name' })
 */
export function load<F>(
  world: World,
  data: string | GraphologyData,
  options: LoadOptions<F>,
): Map<string, number> {
  checkOptions(options, 'networks.load()', {
    links: undefined,
    kind: undefined,
    key: undefined,
    source: undefined,
    from: undefined,
    to: undefined,
  });
  const { source = 'The network', key } = options;
  const links = checkLinks(options.links, 'networks.load()');
  const kinds = kindsOf(options.kind);
  checkKey(key, kinds);
  const contents = contentsOf(data, links, source, options);
  return inFile(source, () => {
    const ids = (world.count(kinds) > 0 ? matched : spawned)(world, contents.nodes, kinds, key);
    for (const { key: name, attributes, place } of contents.nodes)
      if (attributes)
        within(place, () =>
          refer(world.find(ids.get(name) as number) as Agent, attributes, kinds, ids),
        );
    for (const { from, to, values, undirected, place } of contents.edges)
      within(place, () => {
        const [a, b] = [from, to].map(
          (end) => ids.get(end) ?? fail(`there is no node ${show(end)}. Add it to the nodes.`),
        );
        linkOnce(links, a, b, values);
        if (undirected && links.directed) linkOnce(links, b, a, values);
      });
    return ids;
  });
}

const within = <T>(place: NetworkPlace, work: () => T): T =>
  typeof place === 'number' ? onLine(place, work) : at(place, work);

function linkOnce(links: Links, from: number, to: number, values: Attributes): void {
  const before = links.get(from, to) as Attributes | undefined;
  const other =
    before &&
    Object.keys(values).find(
      (name) => JSON.stringify(values[name]) !== JSON.stringify(before[name]),
    );
  if (other)
    fail(
      `These two are linked already, with another ${other}. Keep one of the links${links.directed ? '' : `, or declare "${links.name}" as directed`}.`,
    );
  links.link(from, to, values);
}

const fieldsOf = ({ fields }: AnyKind, references: boolean): string[] =>
  Object.keys(fields).filter((name) => (fields[name].type === 'reference') === references);

function spawned(
  world: World,
  nodes: NetworkContents['nodes'],
  kinds: readonly AnyKind[],
  key: string | undefined,
): Map<string, number> {
  const ids = new Map<string, number>();
  for (const { key: name, attributes = {}, place, doubtful } of nodes)
    within(place, () => {
      if (doubtful)
        fail(
          `${show(name)} may mean that nobody is named. Remove such lines, or if it is a name, add the agents first.`,
        );
      if (ids.has(name)) fail('two nodes have this key. Give each its own.');
      const kind =
        (kinds.length === 1 ? kinds[0] : kinds.find((one) => one.name === attributes.kind)) ??
        fail(
          'nothing says of which kind this node is. Add the agents first, or give each node the attribute "kind".',
        );
      const values = picked(attributes, fieldsOf(kind, false));
      const { x, y, z } = attributes;
      if (kind.fields.position?.type.startsWith('vec') && x !== undefined)
        values.position ??= { x, y, z };
      if (key !== undefined)
        values[key] =
          kind.fields[key].type === 'number' && name.trim() && isFinite(+name) ? +name : name;
      ids.set(name, world.spawn(kind, values));
    });
  return ids;
}

function matched(
  world: World,
  nodes: NetworkContents['nodes'],
  kinds: readonly AnyKind[],
  key = 'id',
): Map<string, number> {
  const agents = new Map<string, number>();
  for (const agent of world.all(kinds) as Agent<Attributes>[]) {
    const name = String(agent[key]);
    if (agents.has(name))
      fail(`two agents have the ${key} ${show(name)}, so it cannot be the key.`);
    agents.set(name, agent.id);
  }
  const remedy = (name: string): string =>
    key === 'id'
      ? 'Say which field holds the names, with { key }, or load the network before adding agents.'
      : suggest(name, agents.keys());
  return new Map(
    nodes.map(({ key: name, place }) => [
      name,
      agents.get(name) ??
        within(place, () => fail(`No agent has the ${key} ${show(name)}. ${remedy(name)}`)),
    ]),
  );
}

/** A reference is saved as the key of a node, so it is set once every node has its agent. */
function refer(
  agent: Agent,
  attributes: Attributes,
  kinds: readonly AnyKind[],
  ids: Map<string, number>,
): void {
  const kind = kinds.find(({ name }) => name === agent.kind) as AnyKind;
  for (const [field, key] of Object.entries(
    picked(attributes, fieldsOf(kind, true)) as Record<string, string | null>,
  ))
    if (key !== null)
      Reflect.set(
        agent,
        field,
        ids.get(String(key)) ?? fail(`its ${field} is ${show(key)}, which is no node.`),
      );
}
