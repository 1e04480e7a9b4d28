import { fail, show } from '../../../../base/errors.js';
import { minus } from '../../../../base/lists.js';
import { cos, exp, log, sin } from '../../../../base/math.js';
import { refuseLate } from '../../late-sightings.js';
import { agentOf, checkTime, type Frame, type Sighting } from '../../sighting.js';
import {
  cosineOf,
  extentOf,
  lengthOf,
  middleOf,
  nearestOf,
  sineOf,
  type Point,
} from '../numerics/geometry.js';
import type { Observation } from './observation.js';
import { fieldsRead, type TrackSchema } from './schema.js';
import { averagesAfter, averagesAt, smoothedMotionsOf } from './smoothed-motion.js';

/** What is remembered of one agent. */
export interface AgentHistory {
  readonly agent: string;
  readonly tick: number;
  readonly state: number;
  /** When it was first seen in that state. */
  readonly entered: number;
  readonly event: number;
  readonly origin: Point | null;
  readonly place: Point | null;
  /** When it was at `place`, and where it had been before that. */
  readonly placed: number;
  readonly earlier: Point | null;
  readonly velocity: Point | null;
  readonly earlierVelocity: Point | null;
  /** The moving averages of its place, from which its smoothed motion comes. */
  readonly wake: readonly number[] | null;
}

/** What is remembered of a match, from frame to frame. */
export interface Traces {
  readonly trails: AgentHistory[];
  /** The latest place of each neutral thing. */
  readonly things: (Point | null)[];
}

/** The traces before anything is seen. */
export const noTraces = ({ things }: TrackSchema): Traces => ({
  trails: [],
  things: things.map(() => null),
});

/** A place this many units from the centre is no place, but a mark such as 1e38. */
const FURTHEST = 1e7;

/** Follows agents from frame to frame, and turns their sightings into observations. */
export class Observer {
  readonly #states: Map<string, number>;
  readonly #events: Map<string, number>;

  constructor(private readonly schema: TrackSchema) {
    this.#states = new Map(schema.states.map((name, i) => [name, i]));
    this.#events = new Map(schema.events.map((name, i) => [name, i]));
  }

  /** Brings `traces` up to date, in place. A repeated sighting is passed over, and a late one is an error. */
  observe(traces: Traces, { tick, sightings: given }: Frame): Observation[] {
    const sightings = given.map((seen) => this.#marked(seen));
    for (const seen of sightings) {
      const thing = seen.neutral ? this.schema.things.indexOf(agentOf(seen)) : -1;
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

  /** What was neutral in the tracks that were learned from needs no mark, unless a member could have its number. */
  #marked(seen: Sighting): Sighting {
    const { agent, neutral } = seen;
    const isThing =
      neutral === undefined && this.schema.things.includes(agent as string) && Number.isNaN(+agent);
    return isThing ? { ...seen, neutral: true } : seen;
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
    if (before && tick < before.tick) refuseLate(agent, tick, before.tick);
    if (tick === before?.tick) {
      const same = state === before.state && event === before.event;
      if (same && (!place || place.join() === before.place?.join())) return;
    }
    const moved = place && before?.place && tick > before.placed;
    const velocity = moved ? this.#velocity(before, place, tick) : null;
    const { spans, axes, speed, gap } = this.schema;
    const wake = moved
      ? averagesAfter(before.wake as Point, place, tick - before.placed, spans)
      : (before?.wake ?? (place && averagesAt(place, spans)));
    const origin = before?.origin ?? place;
    const others = place && this.schema.size > 1 ? trails.filter((one) => one !== before) : [];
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
    const anchor = this.schema.size > 1 ? middleOf(mates) : origin;
    return {
      seen,
      slot,
      fresh: !before && slot >= 0,
      gap: before ? (tick - before.tick) / gap : NaN,
      place,
      velocity,
      gait: velocity && before?.velocity ? gaitOf(before.velocity, velocity) : null,
      smoothed:
        velocity &&
        smoothedMotionsOf(wake as Point, axes.length, exp(lengthOf(velocity)) - 1, speed),
      offset: place && anchor && minus(place, anchor),
      nearest: place ? nearestOf(place, mates) : NaN,
      extent: mates.length > 0 ? extentOf([...mates, place as Point]) : null,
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
      `Agent ${agent} was seen with nothing that the library reads, which is: ${fieldsRead(this.schema).join(', ')}.`,
    );
  }

  #vacancy(trails: readonly AgentHistory[]): number {
    if (trails.length < this.schema.capacity) return trails.length;
    return trails.indexOf(trails.reduce((a, b) => (b.tick < a.tick ? b : a)));
  }

  #placeOf(seen: Sighting): Point | null {
    const { agent, position } = seen;
    if (this.schema.axes.length === 0) return null;
    if (!('position' in seen) && 'x' in seen && 'y' in seen)
      fail(`The sighting of agent ${agent} has "x" and "y". Give them as position: { x, y }.`);
    if (!position) return null;
    return this.schema.axes.map(({ name, centre, unit }) => {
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

  #velocity(before: AgentHistory, place: Point, tick: number): Point {
    const step = minus(place, before.place as Point);
    const distance = lengthOf(step);
    if (distance === 0) return step;
    const scale = log(1 + distance / (tick - before.placed) / this.schema.speed) / distance;
    return step.map((part) => part * scale);
  }

  #measure(seen: Sighting, place: Point | null, things: Traces['things']): number[] {
    const { fields, heading, axes } = this.schema;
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

/** A name that was never seen in training gets the number after all that were. A blank is no name. */
function numberOf(name: string | number | undefined, known: Map<string, number>): number {
  if (name === undefined || name === null || known.size === 0) return -1;
  return known.get(String(name)) ?? (name === '' ? -1 : known.size);
}

/** The places or velocities that agents had before this tick, so that the order within a tick does not matter. */
function earlierOf(
  trails: readonly AgentHistory[],
  tick: number,
  latest: 'place' | 'velocity',
  earlier: 'earlier' | 'earlierVelocity',
): Point[] {
  const vectors: Point[] = [];
  for (const trail of trails) {
    const vector = trail.placed < tick ? trail[latest] : trail[earlier];
    if (vector) vectors.push(vector);
  }
  return vectors;
}

function gaitOf(from: Point, to: Point): Point {
  const speed = lengthOf(to);
  return [speed, speed - lengthOf(from), cosineOf(from, to), sineOf(from, to)];
}
