import { minus } from '../../../base/lists.js';
import { fail, show } from '../../../base/errors.js';
import { cos, exp, log, sin } from '../../../base/math.js';
import { agentOf, checkTime, type Frame, type Sighting } from '../sighting.js';
import { coursesOf, wakeAfter, wakeAt, type Course } from './course.js';
import { cosineOf, extentOf, lengthOf, middleOf, nearestOf, sineOf } from './geometry.js';
import type { Vector } from './geometry.js';

/** What is read of sightings, and in which units. */
export interface Reading {
  /** The axes along which positions vary. */
  readonly axes: readonly { name: 'x' | 'y' | 'z'; centre: number; unit: number }[];
  /** The usual ticks between an agent's sightings, and its usual speed in the axes' units. */
  readonly gap: number;
  readonly speed: number;
  /** The ticks over which an agent's course is taken, the shortest first. */
  readonly spans: readonly number[];
  readonly states: readonly string[];
  /** Whether agents are often seen again in the same state, so that the length of a stay can be told. */
  readonly stays: boolean;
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
  /** When it was first seen in that state. */
  readonly entered: number;
  readonly event: number;
  readonly origin: Vector | null;
  readonly place: Vector | null;
  /** When it was at `place`, and where it had been before that. */
  readonly placed: number;
  readonly earlier: Vector | null;
  readonly velocity: Vector | null;
  readonly earlierVelocity: Vector | null;
  /** The moving averages from which its courses come. */
  readonly wake: readonly number[] | null;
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
  /** One for each of the reading's spans. */
  readonly courses: readonly Course[] | null;
  /** From the middle of the team, or for a lone agent from where it started. */
  readonly offset: Vector | null;
  readonly nearest: number;
  /** The length and width of the team. */
  readonly extent: Vector | null;
  /** The cosine of the angle between its motion and the mean of its teammates'. */
  readonly alignment: number;
  readonly state: number;
  readonly event: number;
  readonly stateBefore: number;
  /** How long it had been in that earlier state, in usual gaps. */
  readonly stay: number;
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

/** A place this many units from the centre is no place, but a mark such as 1e38. */
const FURTHEST = 1e7;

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
    // Once the team has been read, a sighting of another sort, such as a lone event, is passed over.
    if (traces.trails.length === 0)
      for (const seen of sightings)
        if (!seen.neutral && (seen.position ?? seen.state ?? seen.event ?? null) !== null)
          this.#refuse(agentOf(seen));
    return observations;
  }

  #observe({ trails, things }: Traces, seen: Sighting, tick: number): Observation | undefined {
    const agent = agentOf(seen);
    const state = numberOf(seen.state, this.#states);
    const event = numberOf(seen.event, this.#events);
    const place = seen.neutral ? null : this.#placeOf(seen);
    const measures = this.#measure(seen, place, things);
    if (!place && state < 0 && event < 0 && measures.every(Number.isNaN)) return undefined;
    if (seen.neutral && seen.position && state < 0 && event < 0) return undefined;
    let slot = seen.neutral ? -1 : trails.findIndex((trail) => trail.agent === agent);
    const before = slot < 0 ? undefined : trails[slot];
    if (before && tick <= before.tick) {
      const same = state === before.state && event === before.event;
      if (tick < before.tick || (same && (!place || place.join() === before.place?.join()))) return;
    }
    const moved = place && before?.place && tick > before.placed;
    const velocity = moved ? this.#velocity(before, place, tick) : null;
    const { spans, axes, speed, gap } = this.reading;
    const wake = moved
      ? wakeAfter(before.wake as Vector, place, tick - before.placed, spans)
      : (before?.wake ?? (place && wakeAt(place, spans)));
    const origin = before?.origin ?? place;
    const others = place && this.reading.size > 1 ? trails.filter((one) => one !== before) : [];
    const mates = earlierOf(others, tick, 'place', 'earlier');
    const drift = middleOf(earlierOf(others, tick, 'velocity', 'earlierVelocity'));
    if (!seen.neutral) {
      if (!before) slot = this.#vacancy(trails);
      trails[slot] = {
        agent,
        tick,
        state: state < 0 ? (before?.state ?? -1) : state,
        entered: before && (state < 0 || state === before.state) ? before.entered : tick,
        event: event < 0 ? (before?.event ?? -1) : event,
        origin,
        place: place ?? before?.place ?? null,
        placed: place ? tick : (before?.placed ?? tick),
        earlier: moved ? before.place : (before?.earlier ?? null),
        velocity: velocity ?? before?.velocity ?? null,
        earlierVelocity: moved ? before.velocity : (before?.earlierVelocity ?? null),
        wake,
      };
    }
    const anchor = this.reading.size > 1 ? middleOf(mates) : origin;
    return {
      seen,
      slot,
      fresh: !before && slot >= 0,
      gap: before ? (tick - before.tick) / gap : NaN,
      place,
      velocity,
      gait: velocity && before?.velocity ? gaitOf(before.velocity, velocity) : null,
      courses:
        velocity && coursesOf(wake as Vector, axes.length, exp(lengthOf(velocity)) - 1, speed),
      offset: place && anchor && minus(place, anchor),
      nearest: place ? nearestOf(place, mates) : NaN,
      extent: mates.length > 0 ? extentOf([...mates, place as Vector]) : null,
      alignment: velocity && drift ? cosineOf(velocity, drift) : NaN,
      state,
      event,
      stateBefore: before?.state ?? -1,
      stay: before && before.state >= 0 && state >= 0 ? (tick - before.entered) / gap : NaN,
      eventBefore: before?.event ?? -1,
      measures,
    };
  }

  #refuse(agent: string): never {
    return fail(
      `Agent ${agent} was seen with nothing that the library reads, which is: ${kindsOf(this.reading).join(', ')}.`,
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
      const standard = ((value as number) - centre) / unit;
      if (Math.abs(standard) > FURTHEST)
        fail(
          `The ${name} of agent ${agent} is ${value}, and the tracks that are learned from lie around ${centre}. If it marks a missing place, leave it out.`,
        );
      return standard;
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

/** The places or velocities that agents had before this tick, so that the order within a tick does not matter. */
function earlierOf(
  trails: readonly Trace[],
  tick: number,
  latest: 'place' | 'velocity',
  earlier: 'earlier' | 'earlierVelocity',
): Vector[] {
  const vectors: Vector[] = [];
  for (const trail of trails) {
    const vector = trail.placed < tick ? trail[latest] : trail[earlier];
    if (vector) vectors.push(vector);
  }
  return vectors;
}

function gaitOf(from: Vector, to: Vector): Vector {
  const speed = lengthOf(to);
  return [speed, speed - lengthOf(from), cosineOf(from, to), sineOf(from, to)];
}
