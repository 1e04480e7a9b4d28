import { checkKeys, fail, inRange, show, trueOrFalse, whole } from '../../base/errors.js';
import { grown } from '../../base/grown.js';
import { checkOptions, keyed } from '../../base/options.js';
import { immutable, isRecord } from '../../base/plain.js';
import type { Random } from '../../base/random.js';
import type { Identified } from '../agent.js';
import { declare } from '../declarations.js';
import { specOf, type Values } from '../fields.js';
import { checkName, Kind } from '../kind.js';
import { allLinks, copyBetween, degreeOf, linkBetween, linksAt } from './reading.js';
import { checkValues, Via } from './via.js';
import { declaredAlike, LinkLog, type Link, type LinksSpec } from './link-log.js';
import { linkSetsOf, networkOf } from './link-sets.js';
import type { Network } from './network.js';
import { NONE, type LinkStore } from './link-store.js';
import type { End, Ties } from '../storage/ties.js';
import { endIn } from '../turn/ends.js';
import { AgentHandle } from '../turn/handle.js';
import { changeLink, join, type LinkChange } from './changes.js';
import { activeTurn, running, type Turn } from '../turn/turn.js';

/** The options of `links()`. */
export interface LinksOptions<S> {
  /** Whether a link goes from one end to the other. By default it joins the two alike. */
  directed?: boolean;
  /** Each link's own fields, declared as a kind's are. */
  fields?: S;
}

/** The places of two agents in a list, and perhaps the values of their link's fields. */
export type Pair<F = object> = readonly [from: number, to: number, values?: Partial<F>];

/** Makes the pairs of a network of `count` agents. `networks` has the usual ones. */
export type Topology<F = object> = (count: number, random: Random) => Iterable<Pair<F>>;

/**
 * A named set of links between agents of any kinds. It lives in the snapshot, and a link goes when
 * either end dies. Read it from a snapshot with `snapshot.get(friends)`.
 *
 * @example
 * const friends = links('friends', { fields: { trust: 0.5 } });
 * act((self, { stranger }) => friends.link(self, stranger, { trust: 0.1 }));
 * sense({ ill: count(person, { via: friends, health: 'infected' }) });
 */
export function links<S extends object = object>(
  name: string,
  options: LinksOptions<S> = {},
): Links<Values<S>> {
  checkName(name, 'A set of links');
  checkOptions(options, 'links()', { directed: trueOrFalse, fields: keyed });
  const specs = Object.entries(options.fields ?? {}).map(([field, declared]) => {
    if (field === 'from' || field === 'to' || field in Object.prototype)
      fail(`"${name}" cannot have a field "${field}": links use that name. Rename it.`);
    return [field, specOf(declared, `Field "${field}" of "${name}"`)];
  });
  const fields = Object.freeze(Object.fromEntries(specs) as LinksSpec['fields']);
  const spec = Object.freeze({ name, directed: options.directed ?? false, fields });
  return new Links(declare('set of links', spec));
}

/**
 * A set of links with the fields `F`. An end is given as an agent, a copy of one, or an id. In a
 * simultaneous stage an agent changes only its own links, and all see the changes when the stage ends.
 */
export class Links<F = object> extends Via<F> {
  /** The name of the set in a snapshot. */
  readonly name: string;
  /** Whether a link goes from one end to the other. */
  readonly directed: boolean;
  /** How the links' fields are declared. */
  readonly fields: LinksSpec['fields'];

  /** @internal */
  constructor(spec: LinksSpec) {
    super({ links: spec, outward: true, inward: false, hops: 1, test: undefined });
    ({ name: this.name, directed: this.directed, fields: this.fields } = spec);
  }

  /** Links two agents, or if they are linked, sets the values. Says whether the link is new. The dead are not linked. */
  link(from: Identified, to: Identified, values?: Partial<F>): boolean {
    return this.#change('link', from, to, values);
  }

  /** Cuts the link between two agents, and says whether there was one. */
  unlink(from: Identified, to: Identified): boolean {
    return this.#change('unlink', from, to, undefined);
  }

  /** Sets fields of a link. In a simultaneous stage it is an error if that undoes the other end's change. */
  set(from: Identified, to: Identified, values: Partial<F>): void {
    this.#change('set', from, to, values ?? null);
  }

  /** Adds to number fields of a link. Every agent's addition counts. */
  add(
    from: Identified,
    to: Identified,
    amounts: { [K in keyof F as F[K] extends number ? K : never]?: number },
  ): void {
    this.#change('add', from, to, amounts ?? null);
  }

  /**
   * Links the agents of a kind, in order of id, or those of a list, by their places in it.
   *
   * @example friends.connect(person, networks.smallWorld({ degree: 6, rewiring: 0.1 }))
   */
  connect(
    agents: Kind<unknown> | readonly Identified[],
    pairs: Topology<F> | Iterable<Pair<F>>,
  ): void {
    const turn = this.#turn();
    if (!turn.store.sequential)
      fail('connect() links others, so call it in setup, a function stage or sequential(…).');
    const links = linkSetsOf(turn.ties).of(this.walk.links);
    const nodes = nodesOf(turn, links, agents);
    const given = typeof pairs === 'function' ? pairs(nodes.length, turn.random) : pairs;
    if (typeof given?.[Symbol.iterator] !== 'function')
      fail(`connect() takes agents, and then a network or a list of pairs, not ${show(given)}.`);
    const values: LinkChange['values'][] = [];
    let ends = new Int32Array(64);
    let size = 0;
    for (const pair of given) {
      if (size === ends.length) ends = grown(ends, new Int32Array(2 * size));
      if (!(pair?.length >= 2) || (pair[2] !== undefined && !isRecord(pair[2])))
        fail(
          `Each pair to connect is [i, j] or [i, j, { field: value }], and pair ${size / 2} is ${show(pair)}.`,
        );
      if (pair[2] !== undefined) values[size / 2] = checkValues(links.spec, { ...pair[2] });
      for (let end = 0; end < 2; end++)
        ends[size++] = nodes[whole(pair[end] as number, 'Each end of a pair', 0, nodes.length - 1)];
    }
    links.reserve(ends.subarray(0, size));
    for (let i = 0; i < size; i += 2) join(links, ends[i], ends[i + 1], values[i / 2]);
  }

  /** Whether there is a link from one agent to another. */
  has(from: Identified, to: Identified): boolean {
    return linkBetween(this.#read(from, to), endOf(from), endOf(to)) !== NONE;
  }

  /** A frozen copy of the link from one agent to another, if there is one. */
  get(from: Identified, to: Identified): Link<F> | undefined {
    return copyBetween(this.#read(from, to), endOf(from), endOf(to));
  }

  /** How many links an agent has. Of directed links it counts those from the agent. */
  degree(agent: Identified): number {
    return degreeOf(this.#read(agent), endOf(agent));
  }

  /** Frozen copies of the links that `degree` counts, oldest first. In each, `from` is the agent. */
  of(agent: Identified): Link<F>[] {
    return linksAt(this.#read(agent), endOf(agent));
  }

  /** How many links there are. */
  count(): number {
    return this.#read().log.size;
  }

  /** Frozen copies of all the links, oldest first. */
  all(): Link<F>[] {
    return allLinks(this.#read().log.seal().read());
  }

  /** @internal What `snapshot.get` gives. A loaded set keeps its stored declaration until the model uses it, but is read by this one. */
  $readFrom({
    links,
    ties,
  }: {
    links?: Readonly<Record<string, Network | undefined>>;
    ties: () => Ties;
  }): Network {
    const stored = links?.[this.name];
    if (stored && declaredAlike(stored, this)) return stored;
    const log = stored ? linkSetsOf(ties()).of(this.walk.links).log : new LinkLog(this);
    return networkOf(log.seal(), ties);
  }

  #turn(): Turn {
    return running.turn ?? activeTurn(`"${this.name}"`);
  }

  #read(one?: Identified, other?: Identified): LinkStore {
    const { ties, reads } = this.#turn();
    const links = linkSetsOf(ties).of(this.walk.links);
    reads?.linksOf(links, isActor(one) || isActor(other));
    return links;
  }

  #change(verb: LinkChange['verb'], one: Identified, other: Identified, given: unknown): boolean {
    const turn = this.#turn();
    const sets = linkSetsOf(turn.ties);
    const links = sets.of(this.walk.links);
    const values = given === undefined ? given : immutable(checked(links.spec, verb, given));
    const from = endOf(one);
    const to = endOf(other);
    if (!from || !to) return false;
    return changeLink({ verb, links, from, to, values }, turn.actor, sets.deferred);
  }
}

const isActor = (agent: unknown): boolean =>
  agent instanceof AgentHandle && agent.$row === agent.$table.actorRow;

const endOf = (agent: Identified): End | undefined => endIn(running.turn as Turn, agent);

function nodesOf(
  { store }: Turn,
  links: LinkStore,
  agents: Kind<unknown> | readonly Identified[],
): Int32Array {
  if (agents instanceof Kind) {
    const table = store.table(agents);
    const nodes = new Int32Array(table.living);
    for (let row = 0, i = 0; row < table.count; row++)
      if (table.isVisible(row)) nodes[i++] = links.ensureNode(table, row);
    return nodes;
  }
  if (!Array.isArray(agents))
    fail(`connect() takes a kind or a list of agents, not ${show(agents)}.`);
  return Int32Array.from(agents as Identified[], (agent, i) => {
    const { table, row } = endOf(agent) ?? fail(`Agent ${i} of those to connect has died.`);
    return links.ensureNode(table, row);
  });
}

function checked(spec: LinksSpec, verb: LinkChange['verb'], given: unknown): LinkChange['values'] {
  const values = given as Record<string, number>;
  if (verb !== 'add') return checkValues(spec, values);
  const numeric = Object.keys(spec.fields).filter((name) => spec.fields[name].type === 'number');
  checkKeys(values, numeric, `add() of "${spec.name}"`);
  for (const name in values) inRange(values[name], `The amount to add to "${name}"`, -Infinity);
  return values;
}
