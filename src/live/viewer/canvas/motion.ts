import type { LiveFrame } from '../../protocol/frames.js';
import type { Spot } from '../../view/marks.js';
import type { Vector } from '../../../base/vec.js';
import type { ViewBox } from './camera.js';

/** Where one kind's agents were in one frame. */
export interface FramePositions {
  readonly time: number;
  readonly ids: Float64Array;
  readonly points: Float64Array;
}

export type PositionsByKind = ReadonlyMap<string, FramePositions>;

const MAX_PAST_FRAMES = 1500;
/** The most agents of a kind whose paths are kept, and the most points of those paths. */
const MAX_TRAILED = 2000;
const MAX_POINTS = 300_000;
/** Frames that come further apart than this, in milliseconds, are interpolated between. */
const INTERPOLATE_FROM = 25;
const MAX_INTERPOLATED = 4000;
const INTERPOLATE_UP_TO = 500;
/** A move of more than this share of the world is a jump: across a seam, or to a new home. */
const JUMP = 0.48;

/** Remembers where agents have been, for their trails and to interpolate from frame to frame. */
export class MotionHistory {
  readonly #past = new Map<string, FramePositions[]>();
  #now = new Map<string, FramePositions>();
  #before = new Map<string, FramePositions>();
  #tick = NaN;
  #arrived = 0;
  #interval = 0;
  #jump = Infinity;

  add(frame: LiveFrame, places: Map<string, Float64Array>, box: ViewBox, playing: boolean): void {
    const { time, tick } = frame;
    // Interpolating draws more often, which is no help to a page that is skipping ticks already.
    const count = [...places.values()].reduce((sum, { length }) => sum + length / 3, 0);
    const smooth = playing && tick === this.#tick + 1 && count <= MAX_INTERPOLATED;
    this.#tick = tick;
    const arrived = performance.now();
    const interval = arrived - this.#arrived;
    this.#interval =
      smooth && interval > INTERPOLATE_FROM ? Math.min(interval, INTERPOLATE_UP_TO) : 0;
    this.#arrived = arrived;
    const side = Math.min(box.max[0] - box.min[0], box.max[1] - box.min[1]);
    this.#jump = { grid: 1.5, continuous: JUMP * side, graph: Infinity }[frame.space.type];
    this.#before = this.#now;
    this.#now = new Map();
    for (const [kind, points] of places) {
      const { ids } = frame.kinds[kind];
      this.#now.set(kind, { time, ids, points });
      const past = this.#past.get(kind) ?? [];
      this.#past.set(kind, past);
      if (ids.length > MAX_TRAILED || time <= (past.at(-1)?.time ?? -Infinity)) continue;
      // The copy lets the rest of the frame's buffer go.
      past.push({ time, ids: ids.slice(), points });
      while (past.length > Math.min(MAX_PAST_FRAMES, MAX_POINTS / ids.length)) past.shift();
    }
  }

  get interpolating(): boolean {
    return performance.now() < this.#arrived + this.#interval;
  }

  /** Where the agents are drawn now, which between two frames is interpolated. */
  positions(): PositionsByKind {
    const left = 1 - (performance.now() - this.#arrived) / this.#interval;
    const between = new Map(this.#now);
    for (const [kind, now] of left > 0 ? this.#now : []) {
      const before = this.#before.get(kind) ?? now;
      const points = now.points.slice();
      this.pair(now, before, (to, from) => {
        for (let axis = 0; axis < 3; axis++)
          points[to + axis] += left * (before.points[from + axis] - points[to + axis]);
      });
      between.set(kind, { time: now.time + left * (before.time - now.time), ids: now.ids, points });
    }
    return between;
  }

  /** The positions of the `seconds` before `now`, the latest first, and no more than `most`. */
  trail(kind: string, now: FramePositions, seconds: number, most: number): FramePositions[] {
    const past = this.#past.get(kind) ?? [];
    const recent = past.filter(({ time }) => time < now.time && time >= now.time - seconds);
    const stride = Math.ceil(recent.length / most);
    return [now, ...recent.reverse().filter((_, i) => i % stride === stride - 1)];
  }

  /** Visits each agent that is in both `a` and `b` and did not jump, with its offsets in them. */
  pair(a: FramePositions, b: FramePositions, visit: (inA: number, inB: number) => void): void {
    for (let i = 0, j = 0; i < a.ids.length; i++) {
      while (b.ids[j] < a.ids[i]) j++;
      if (b.ids[j] !== a.ids[i]) continue;
      let moved = 0;
      for (let axis = 0; axis < 3; axis++)
        moved = Math.max(moved, Math.abs(a.points[3 * i + axis] - b.points[3 * j + axis]));
      if (moved <= this.#jump) visit(3 * i, 3 * j);
    }
  }
}

/** Where an agent is drawn, if it is. */
export function whereIs(positions: PositionsByKind, kind: string, id: number): Vector | undefined {
  const now = positions.get(kind);
  const row = now?.ids.indexOf(id) ?? -1;
  if (!now || row < 0) return undefined;
  const [x, y, z] = now.points.subarray(3 * row);
  return { x, y, z };
}

export const pointOf = (
  spot: Spot,
  positions: PositionsByKind,
  drawnAt: (place: Vector) => Vector,
): Vector =>
  'position' in spot
    ? (whereIs(positions, spot.kind, spot.id) ?? drawnAt(spot.position))
    : drawnAt(spot);
