import { fail, show } from '../../../base/errors.js';
import { cos, log, sin } from '../../../base/math.js';
import { agentOf, checkTime, type Frame, type Sighting } from '../sighting.js';

type Vector = readonly number[];

/** What is read of sightings, and in which units. */
export interface Reading {
  /** The axes along which positions vary. */
  readonly axes: readonly { name: 'x' | 'y' | 'z'; centre: number; unit: number }[];
  /** The usual ticks between an agent's sightings, and its usual speed in the axes' units. */
  readonly gap: number;
  readonly speed: number;
  readonly states: readonly string[];
  readonly events: readonly string[];
  /** Further numbers of a sighting. */
  readonly fields: readonly string[];
  readonly heading: boolean;
  /** The names of neutral things that have a position. */
  readonly things: readonly string[];
  /** The usual number of agents, and how many are followed before the stalest is forgotten. */
  readonly size: number;
  readonly capacity: number;
}

/** What is remembered of one agent. */
export interface Trace {
  readonly agent: string;
  readonly tick: number;
  readonly state: number;
  readonly event: number;
  readonly origin: Vector | null;
  readonly place: Vector | null;
  /** When it was at `place`, and where it had been before that. */
  readonly placed: number;
  readonly earlier: Vector | null;
  readonly velocity: Vector | null;
}

export interface Traces {
  readonly trails: Trace[];
  /** The latest place of each neutral thing. */
  readonly things: (Vector | null)[];
}

/** A sighting in standard units. A number that it lacks is NaN, and a name that it lacks is −1. */
export interface Observation {
  readonly seen: Sighting;
  /** The agent's place in `trails`, or −1 for something neutral. */
  readonly slot: number;
  /** Whether the agent has just taken that place. */
  readonly fresh: boolean;
  readonly gap: number;
  readonly place: Vector | null;
  /** Its length is the logarithm of 1 + the speed, since speeds have long tails. */
  readonly velocity: Vector | null;
  /** The speed, its change, and the cosine and sine of the turn. */
  readonly gait: Vector | null;
  /** From the middle of the team, or for a lone agent from where it started. */
  readonly offset: Vector | null;
  readonly nearest: number;
  readonly state: number;
  readonly event: number;
  readonly stateBefore: number;
  readonly eventBefore: number;
  /** In the order of `measuresOf`. */
  readonly measures: Vector;
}

export const measuresOf = ({ fields, heading, things, axes }: Reading): string[] => [
  ...fields,
  ...(heading ? ['cosine of the heading', 'sine of the heading'] : []),
  ...things.flatMap((thing) => [
    ...axes.map(({ name }) => `${name} of ${thing}`),
    `distance to ${thing}`,
  ]),
];

/** The fields of a sighting that are read. */
export const kindsOf = ({ axes, states, events, heading, fields }: Reading): string[] => [
  ...Object.entries({
    position: axes.length,
    state: states.length,
    event: events.length,
    heading,
  }).flatMap(([name, read]) => (read ? [name] : [])),
  ...fields,
];

export const noTraces = ({ things }: Reading): Traces => ({
  trails: [],
  things: things.map(() => null),
});

const dot = (a: Vector, b: Vector): number => a.reduce((sum, part, d) => sum + part * b[d], 0);
export const lengthOf = (vector: Vector): number => Math.sqrt(dot(vector, vector));
const minus = (a: Vector, b: Vector): number[] => a.map((part, d) => part - b[d]);

/** Follows agents from frame to frame, and turns their sightings into observations. */
export class Observer {
  readonly #states: Map<string, number>;
  readonly #events: Map<string, number>;

  constructor(private readonly reading: Reading) {
    this.#states = new Map(reading.states.map((name, i) => [name, i]));
    this.#events = new Map(reading.events.map((name, i) => [name, i]));
  }

  /** Brings `traces` up to date, in place. A repeated or outdated sighting is dropped. */
  observe(traces: Traces, { tick, sightings }: Frame): Observation[] {
    for (const seen of sightings) {
      const thing = seen.neutral ? this.reading.things.indexOf(agentOf(seen)) : -1;
      if (thing >= 0) traces.things[thing] = this.#placeOf(seen) ?? traces.things[thing];
    }
    const observations: Observation[] = [];
    for (const seen of sightings) {
      const observation = this.#observe(traces, seen, checkTime(seen.tick ?? tick));
      if (observation) observations.push(observation);
    }
    return observations;
  }

  #observe({ trails, things }: Traces, seen: Sighting, tick: number): Observation | undefined {
    const agent = agentOf(seen);
    const state = numberOf(seen.state, this.#states);
    const event = numberOf(seen.event, this.#events);
    const place = seen.neutral ? null : this.#placeOf(seen);
    const measures = this.#measure(seen, place, things);
    if (!place && state < 0 && event < 0 && measures.every(Number.isNaN)) {
      if (!seen.neutral && (seen.position ?? seen.state ?? seen.event ?? null) !== null)
        this.#refuse(agent);
      return undefined;
    }
    if (seen.neutral && seen.position && state < 0 && event < 0) return undefined;
    let slot = seen.neutral ? -1 : trails.findIndex((trail) => trail.agent === agent);
    const before = slot < 0 ? undefined : trails[slot];
    if (before && tick <= before.tick) {
      const same = state === before.state && event === before.event;
      if (tick < before.tick || (same && (!place || place.join() === before.place?.join()))) return;
    }
    const moved = place && before?.place && tick > before.placed;
    const velocity = moved ? this.#velocity(before, place, tick) : null;
    const origin = before?.origin ?? place;
    const mates = place && this.reading.size > 1 ? matesOf(trails, before, tick) : [];
    if (!seen.neutral) {
      if (!before) slot = this.#vacancy(trails);
      trails[slot] = {
        agent,
        tick,
        state: state < 0 ? (before?.state ?? -1) : state,
        event: event < 0 ? (before?.event ?? -1) : event,
        origin,
        place: place ?? before?.place ?? null,
        placed: place ? tick : (before?.placed ?? tick),
        earlier: moved ? before.place : (before?.earlier ?? null),
        velocity: velocity ?? before?.velocity ?? null,
      };
    }
    const anchor = this.reading.size > 1 ? middleOf(mates) : origin;
    return {
      seen,
      slot,
      fresh: !before && slot >= 0,
      gap: before ? (tick - before.tick) / this.reading.gap : NaN,
      place,
      velocity,
      gait: velocity && before?.velocity ? gaitOf(before.velocity, velocity) : null,
      offset: place && anchor && minus(place, anchor),
      nearest: place ? nearestOf(place, mates) : NaN,
      state,
      event,
      stateBefore: before?.state ?? -1,
      eventBefore: before?.event ?? -1,
      measures,
    };
  }

  #refuse(agent: string): never {
    return fail(
      `Agent ${agent} was seen with nothing that the library reads, which is: ${kindsOf(this.reading).join(', ') || 'nothing'}.`,
    );
  }

  #vacancy(trails: readonly Trace[]): number {
    if (trails.length < this.reading.capacity) return trails.length;
    return trails.indexOf(trails.reduce((a, b) => (b.tick < a.tick ? b : a)));
  }

  #placeOf({ agent, position }: Sighting): Vector | null {
    if (!position || this.reading.axes.length === 0) return null;
    return this.reading.axes.map(({ name, centre, unit }) => {
      const value = position[name];
      if (value === undefined && name === 'z') return 0;
      if (!Number.isFinite(value))
        fail(`The ${name} of agent ${agent} must be a number, not ${show(value)}.`);
      return ((value as number) - centre) / unit;
    });
  }

  #velocity(before: Trace, place: Vector, tick: number): Vector {
    const step = minus(place, before.place as Vector);
    const distance = lengthOf(step);
    if (distance === 0) return step;
    const scale = log(1 + distance / (tick - before.placed) / this.reading.speed) / distance;
    return step.map((part) => part * scale);
  }

  #measure(seen: Sighting, place: Vector | null, things: Traces['things']): number[] {
    const { fields, heading, axes } = this.reading;
    const measures = fields.map((field) => {
      const value: unknown = seen[field as keyof Sighting];
      return Number.isFinite(value) || typeof value === 'boolean' ? Number(value) : NaN;
    });
    if (heading) measures.push(cos(seen.heading ?? NaN), sin(seen.heading ?? NaN));
    for (const thing of things) {
      for (let d = 0; d < axes.length; d++) measures.push(thing ? thing[d] : NaN);
      measures.push(thing && place ? lengthOf(minus(thing, place)) : NaN);
    }
    return measures;
  }
}

/** A name that was never seen in training gets the number after all that were. */
function numberOf(name: string | number | undefined, known: Map<string, number>): number {
  if (name === undefined || name === null || known.size === 0) return -1;
  return known.get(String(name)) ?? known.size;
}

/** Where the others were before this tick, so that the order within a tick does not matter. */
function matesOf(trails: readonly Trace[], self: Trace | undefined, tick: number): Vector[] {
  const places: Vector[] = [];
  for (const trail of trails) {
    const place = trail.placed < tick ? trail.place : trail.earlier;
    if (place && trail !== self) places.push(place);
  }
  return places;
}

const middleOf = (places: readonly Vector[]): Vector | null =>
  places[0]?.map((_, d) => places.reduce((sum, place) => sum + place[d], 0) / places.length) ??
  null;

function nearestOf(place: Vector, others: readonly Vector[]): number {
  let least = Infinity;
  for (const other of others) {
    let square = 0;
    for (let d = 0; d < place.length; d++) square += (place[d] - other[d]) * (place[d] - other[d]);
    least = Math.min(least, square);
  }
  return least < Infinity ? Math.sqrt(least) : NaN;
}

function gaitOf(from: Vector, to: Vector): Vector {
  const [before, speed] = [lengthOf(from), lengthOf(to)];
  const both = before * speed || Infinity;
  const cross = to.length > 1 ? from[0] * to[1] - from[1] * to[0] : 0;
  return [speed, speed - before, dot(from, to) / both, cross / both];
}
