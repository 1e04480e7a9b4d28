import { fail, show, suggest } from '../../../base/errors.js';
import { refuseLate } from '../late-sightings.js';
import { MAPPINGS, type Library } from '../library/library.js';
import { MAX_ROLES, teamSizeOf } from '../library/lineups.js';
import { mapperOf } from '../library/state-mapping.js';
import { agentOf, checkTick, type Frame, type Sighting, type Whose } from '../sighting.js';
import { MarkovChains } from './markov-chains.js';
import { count, type MoveCounts } from './move-counts.js';
import { isMove, MAX_GAP, MAX_STATES, moveOf, partsOf } from './move.js';

/** What is remembered of one opponent. */
export interface Trail<S extends Sighting = Sighting> {
  readonly agent: string;
  readonly tick: number;
  /** The number of its state, or −1 if its last sighting had none. */
  readonly state: number;
  /** Its last sighting, if the library reads that. */
  readonly last?: S;
  /** Its latest moves, oldest first, each packed by `moveOf`. */
  readonly moves: readonly number[];
}

/** The part of a matcher's state that follows each opponent. */
export interface Trails<S extends Sighting = Sighting> {
  readonly trails: readonly Trail<S>[];
  /** States that the library lacks. They are numbered after its own. */
  readonly newStates: readonly string[];
}

/** What a matcher does with the sightings that a `MoveTracker` accepts. */
export interface TrackerListener<S extends Sighting> {
  /** `slot` is the agent's place in `trails`; `before` is absent at its first sighting. */
  saw(slot: number, seen: S, state: number, gap: number, before: Trail<S> | undefined): void;
  /** A newcomer takes `slot` from the agent that went unseen longest. It comes before its `saw`. */
  replaced(slot: number): void;
}

/** How often an agent made each of its remembered moves since a tick. */
export function movesSince({ moves, tick }: Trail, since: number): MoveCounts {
  const tally: MoveCounts = new Map();
  for (let i = moves.length - 1, at = tick; i >= 0 && at >= since; at -= partsOf(moves[i--]).gap)
    count(tally, moves[i]);
  return tally;
}

/** Turns sightings into moves: it maps states, drops repeats, and keeps each agent's trail. */
export class MoveTracker<S extends Sighting> {
  readonly chains: MarkovChains;
  /** The most roles that a strategy lists. They repeat if more agents are seen at once. */
  readonly size: number;
  /** Whether any policy is a table, so that sightings have states. */
  readonly discrete: boolean;
  /** Whether states that the library lacks are accepted. */
  readonly open: boolean;
  readonly #stateOf: ReturnType<typeof mapperOf<S>>;
  readonly #keepsLast: boolean;

  constructor(
    library: Library<S>,
    private readonly window: number,
  ) {
    const tables = Object.values(library.policies).map((policy) =>
      typeof policy === 'function' ? undefined : policy,
    );
    this.chains = new MarkovChains(tables, Object.keys(library.places ?? {}));
    this.size = teamSizeOf(library);
    this.discrete = tables.some(Boolean);
    this.#stateOf = mapperOf(library);
    this.#keepsLast = tables.includes(undefined) || Boolean(library.stateOf ?? library.sectors);
    this.open = library.newStates ?? MAPPINGS.some((key) => key !== 'places' && library[key]);
  }

  follow(known: Trails<S>, frame: Frame<S>, listener?: TrackerListener<S>): Trails<S> {
    const next = { trails: [...known.trails], newStates: known.newStates };
    const { trails } = next;
    const slots = trails.length + frame.sightings.length > FEW ? slotsOf(trails) : undefined;
    let vacancies: number[] | undefined;
    for (const seen of frame.sightings) {
      const agent = agentOf(seen);
      const tick = seen.tick ?? frame.tick;
      if (tick !== frame.tick) checkTick(tick);
      let slot = slots ? (slots.get(agent) ?? trails.length) : 0;
      while (slot < trails.length && trails[slot].agent !== agent) slot++;
      const before = trails.at(slot);
      if (before && tick < before.tick) refuseLate(agent, tick, before.tick);
      if (tick === before?.tick) continue;
      if (!before) {
        const large = this.isLarge(slot);
        const vacant =
          large || slot >= this.size
            ? (vacancies ??= vacanciesIn(trails, frame, large)).pop()
            : undefined;
        if (vacant !== undefined) {
          slots?.delete(trails[vacant].agent);
          listener?.replaced((slot = vacant));
        }
        slots?.set(agent, slot);
      }
      const state = this.discrete ? this.#number(this.#stateOf(seen, before?.last), next) : -1;
      const gap = before ? tick - before.tick : 0;
      listener?.saw(slot, seen, state, gap, before);
      let moves = before && gap <= MAX_GAP ? before.moves : [];
      if (before && isMove(before.state, state, gap)) {
        const longer = moves.slice(moves.length < this.window ? 0 : 1);
        longer.push(moveOf(before.state, state, gap));
        moves = longer;
      }
      trails[slot] = this.#keepsLast
        ? { agent, tick, state, moves, last: copyOf(seen) }
        : { agent, tick, state, moves };
    }
    if (trails.length > known.trails.length && (trails.length > this.size || this.isLarge(0)))
      checkOneTeam(frame);
    return next;
  }

  /** Whether a team in which so many agents have been seen is weighed by shares, and not by roles. */
  isLarge(agents: number): boolean {
    return Math.max(this.size, agents) > MAX_ROLES;
  }

  #number(state: string | number | undefined, known: { newStates: readonly string[] }): number {
    if (state === undefined) return -1;
    const { index, states } = this.chains;
    const name = String(state);
    const number = index.get(name);
    if (number !== undefined) return number;
    if (!this.open) fail(`The library has no state ${show(name)}. ${suggest(name, states)}`);
    if (!known.newStates.includes(name)) {
      if (states.length + known.newStates.length === MAX_STATES)
        fail(`Over ${MAX_STATES} states were seen, the last ${show(name)}. Map to coarser ones.`);
      known.newStates = [...known.newStates, name];
    }
    return states.length + known.newStates.indexOf(name);
  }
}

/** More agents than roles may be a larger team, but not if the sightings themselves say otherwise. */
function checkOneTeam({ tick, sightings }: Frame<Sighting & Whose>): void {
  const [one, other] = new Set(sightings.flatMap(({ team }) => team ?? []).map(String));
  if (other !== undefined)
    fail(
      `At tick ${tick}, one frame has agents of the teams ${show(one)} and ${show(other)}. ` +
        'Pass on one team, or use framesOf() and inferTeams().',
    );
}

/** Among this many agents, a search by name is quicker than a map. */
const FEW = 32;

const slotsOf = (trails: readonly Trail[]): Map<string, number> =>
  new Map(trails.map(({ agent }, slot) => [agent, slot]));

/**
 * The slots that newcomers may take, with that of the agent unseen longest last. A large team is
 * seldom seen whole, so there an agent keeps its slot until its trail is too old to use.
 */
function vacanciesIn(trails: readonly Trail[], frame: Frame, large: boolean): number[] {
  const present = new Set(frame.sightings.map(agentOf));
  const stale = frame.tick - (large ? MAX_GAP : 0);
  return [...trails.keys()]
    .filter((slot) => trails[slot].tick < stale && !present.has(trails[slot].agent))
    .sort((a, b) => trails[b].tick - trails[a].tick || b - a);
}

/** A game may reuse its sighting objects and its bodies' vectors from frame to frame. */
function copyOf<S extends Sighting>(seen: S): S {
  if (!seen.position) return { ...seen };
  const { x, y, z } = seen.position;
  return { ...seen, position: z === undefined ? { x, y } : { x, y, z } };
}
