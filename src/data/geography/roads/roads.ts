import { at, fail, show, suggest } from '../../../base/errors.js';
import type { Random } from '../../../base/random.js';
import { add, subtract, type Vec2 } from '../../../base/vec.js';
import type { Area } from '../../../world/agent.js';
import type { Located } from '../../../world/query/places.js';
import { stretchesOf, type Feature, type FeatureOptions, type Properties } from '../geojson.js';
import { pointOf } from '../regions.js';
import { weightedPicker } from '../weighted-picker.js';
import { RoadNetwork, type RoadEdge } from './road-network.js';
import { largestPart, withEndsJoined } from './road-repairs.js';
import { RoadRouter } from './road-router.js';

/** Which lines become roads, and how they are joined. */
export interface RoadOptions<P> extends FeatureOptions<P> {
  /** The property that is `yes` for a one-way line, or `-1` against its direction. By default none is. */
  oneWay?: string;
  /** A dead end within this many metres of another line is joined to it. The default is 0.5. */
  snap?: number;
  /** Whether to keep only the longest part in which there is a way from everywhere to everywhere. */
  connected?: boolean;
}

const DIRECTIONS = new Map([
  ...['yes', 'true', '1'].map((word) => [word, 1] as const),
  ...['-1', 'reverse'].map((word) => [word, -1] as const),
  ...['no', 'false', '0', '', 'reversible', 'alternating'].map((word) => [word, 0] as const),
]);

/** A network of roads. A space that has one routes along it, and `world.randomPlace` takes one. */
export class Roads<P = Properties> implements Area {
  /** Of all the roads, in metres. */
  readonly length: number;
  readonly #network: RoadNetwork;
  readonly #router: RoadRouter;
  /** By line. */
  readonly #properties: P[] = [];
  readonly #draw: (random: Random) => RoadEdge;

  /** @internal */
  constructor(features: readonly Feature<P>[], { oneWay, snap = 0.5, connected }: RoadOptions<P>) {
    const names = new Set(features.flatMap(({ properties }) => Object.keys(properties as object)));
    if (oneWay !== undefined && !names.has(oneWay))
      fail(`No road has the property ${show(oneWay)}. ${suggest(oneWay, names)}`);
    const stretches = features.flatMap(({ place, properties, lines }) => {
      const direction =
        oneWay === undefined ? 0 : at(place, () => directionOf(properties as Properties, oneWay));
      return lines.flatMap((points) => {
        const line = this.#properties.push(properties) - 1;
        const steps = stretchesOf(direction < 0 ? points.toReversed() : points);
        return steps.map(({ from, to }) => ({ from, to, oneWay: direction !== 0, line }));
      });
    });
    if (stretches.length === 0) fail('The roads have no length. Each needs two different points.');
    this.#network = withEndsJoined(new RoadNetwork(stretches), snap);
    if (connected) {
      const kept = largestPart(this.#network);
      if (kept.length === 0)
        fail('No one-way road leads back to its start. Leave out "connected".');
      if (kept.length < this.#network.edges.length) this.#network = new RoadNetwork(kept);
    }
    this.#router = new RoadRouter(this.#network);
    this.#draw = weightedPicker(this.#network.edges, ({ length }) => length);
    this.length = this.#network.edges.reduce((sum, { length }) => sum + length, 0);
  }

  /** The point of the roads that is nearest to a place or an agent, with its road's properties. */
  nearest(place: Located): { position: Vec2; distance: number; properties: P } {
    const [{ point, distance, edge }] = this.#network.nearest(pointOf(place));
    return { position: { ...point }, distance, properties: this.#properties[edge.line] };
  }

  /** The corners of the shortest way, which end at `to`, or `undefined` if there is none. */
  route(from: Located, to: Located): Vec2[] | undefined {
    const waypoints = this.waypoints(from, to);
    return waypoints && [...waypoints];
  }

  /** @internal */
  waypoints(from: Located, to: Located): Iterable<Vec2> | undefined {
    return this.#router.waypoints(pointOf(from), pointOf(to));
  }

  /** A uniform point along the roads. */
  randomPlace(random: Random): Vec2 {
    const { from, to } = this.#draw(random);
    return add(from, subtract(to, from), random.next());
  }

  /** @internal The roads as they are drawn. */
  get lines(): Vec2[][] {
    const lines: Vec2[][] = [];
    let end = -1;
    for (const edge of this.#network.edges) {
      if (edge.start === end) lines[lines.length - 1].push(edge.to);
      else lines.push([edge.from, edge.to]);
      end = edge.end;
    }
    return lines;
  }
}

function directionOf(properties: Properties, key: string): number {
  const value = (properties[key] ?? '') as string;
  return (
    DIRECTIONS.get(String(value).trim().toLowerCase()) ??
    fail(
      `its ${key} is ${show(value)}. Write yes, no, or -1 for a road that runs against its line.`,
    )
  );
}
