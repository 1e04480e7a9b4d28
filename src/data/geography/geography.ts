import { at, fail, inRange, positive, show, trueOrFalse } from '../../base/errors.js';
import { callable, checkOptions, keyed, oneName } from '../../base/options.js';
import type { Vec2 } from '../../base/vec.js';
import type { Located } from '../../world/query/places.js';
import type { Coordinates, Projection } from '../../world/space/basemap.js';
import { continuous } from '../../world/space/continuous.js';
import type { Space, Terrain } from '../../world/space/space.js';
import { Obstacles } from '../../world/terrain/obstacles.js';
import { boxOf } from './boxes.js';
import { checkInMetres } from './coordinate-systems.js';
import {
  readGeoJson,
  verticesOf,
  type Collection,
  type Feature,
  type FeatureOptions,
  type GeoData,
  type Properties,
} from './geojson.js';
import { obstaclesOf, type MapObstacleOptions } from './obstacles.js';
import { localProjection, middleOf, projectPath } from './projection.js';
import { pointOf, Regions, type RegionOptions } from './regions.js';
import { Roads, type RoadOptions } from './roads/roads.js';

/** Which features `geography()` covers, and how it turns them into metres. */
export interface GeographyOptions extends FeatureOptions<Properties> {
  /** The place that becomes (0, 0). The default is the middle of the files. */
  centre?: Coordinates;
  /** Whether the files' coordinates are metres already, and so are taken as they are. */
  projected?: boolean;
  /** The metres of space beyond the furthest feature. The default is 2% of the longer side. */
  margin?: number;
}

/** What a space takes from a map. The viewer draws it all. */
export interface MapParts {
  regions?: Regions<unknown> | readonly Regions<unknown>[];
  /** They block sight, and with no `roads` routes go round them. */
  obstacles?: Obstacles;
  /** Routes go along them. */
  roads?: Roads<unknown>;
}

/** A point of a map. Whatever takes a place takes one. */
export interface Site<P = Properties> {
  readonly position: Vec2;
  readonly properties: P;
}

const metres = (value: number, what: string): number => inRange(value, what, 0, Number.MAX_VALUE);

/**
 * A map that spans one or more GeoJSON files, in metres east and north of its centre.
 *
 * @example
 * const town = geography([wardFile, streetFile]);
 * const [wards, streets] = [town.regions(wardFile), town.roads(streetFile)];
 * const space = town.space({ regions: wards, roads: streets });
 */
export function geography(
  files: GeoData | readonly GeoData[],
  options: GeographyOptions = {},
): Geography {
  checkOptions(options, 'geography()', {
    where: callable,
    centre: keyed,
    projected: trueOrFalse,
    margin: metres,
  });
  if (options.centre && options.projected) fail('A map that is projected already takes no centre.');
  return new Geography([files].flat(), options);
}

/** What `geography()` makes. */
export class Geography {
  /** The ground that its files cover with the margin, as `continuous()` takes it. */
  readonly extent: { readonly origin: readonly number[]; readonly size: readonly number[] };
  readonly #projection: Projection | undefined;
  readonly #collections = new Map<GeoData, Collection>();

  /** @internal */
  constructor(
    files: readonly GeoData[],
    { where = () => true, centre, projected, margin }: GeographyOptions,
  ) {
    const given = files.map(readGeoJson).map(({ name, features, system }) => ({
      name,
      system,
      features: features.filter(({ properties }) => where(properties)),
    }));
    const features = given.flatMap((collection) => collection.features);
    if (!features.some((feature) => verticesOf(feature).length > 0))
      fail(`${given[0]?.name ?? 'The list of files'} has no points, lines or polygons to map.`);
    if (projected) checkInMetres(given);
    else {
      const places = features.flatMap(degreesOf);
      this.#projection = localProjection(centre ?? middleOf(places));
    }
    files.forEach((file, i) => this.#collections.set(file, this.#inMetres(given[i])));
    const [left, bottom, right, top] = boxOf(
      [...this.#collections.values()].flatMap((collection) =>
        collection.features.flatMap(verticesOf),
      ),
    );
    const room = margin ?? Math.max(1, 0.02 * Math.max(right - left, top - bottom));
    const origin = [left, bottom].map((low) => Math.floor(low - room));
    this.extent = {
      origin,
      size: [right, top].map((high, axis) => Math.floor(high + room) + 1 - origin[axis]),
    };
  }

  /** The polygons of a file, as regions. */
  regions<P = Properties>(file: GeoData, options: RegionOptions<P> = {}): Regions<P> {
    checkOptions(options, 'regions()', { where: callable, key: oneName });
    return new Regions(this.#features(file, options, ['polygons']), options.key);
  }

  /** The polygons of a file as obstacles, and if asked its lines and points too. */
  obstacles<P = Properties>(file: GeoData, options: MapObstacleOptions<P> = {}): Obstacles {
    const checks = { where: callable, thickness: metres, radius: positive, clearance: metres };
    const { thickness, radius } = checkOptions(options, 'obstacles()', checks);
    const parts: GeometryType[] = ['polygons'];
    if (thickness !== undefined) parts.push('lines');
    if (radius !== undefined) parts.push('points');
    return obstaclesOf(this.#features(file, options, parts), options);
  }

  /** The lines of a file, as roads that join wherever they share a point. */
  roads<P = Properties>(file: GeoData, options: RoadOptions<P> = {}): Roads<P> {
    checkOptions(options, 'roads()', {
      where: callable,
      oneWay: oneName,
      snap: metres,
      connected: trueOrFalse,
    });
    return new Roads(this.#features(file, options, ['lines']), options);
  }

  /** The points of a file. */
  sites<P = Properties>(file: GeoData, options: FeatureOptions<P> = {}): Site<P>[] {
    checkOptions(options, 'sites()', { where: callable });
    return this.#features(file, options, ['points']).flatMap(({ points, properties }) =>
      points.map((point) => Object.freeze({ position: Object.freeze(point), properties })),
    );
  }

  /** A continuous space that covers the map. */
  space(parts: MapParts = {}): Space {
    const madeBy =
      (type: abstract new (...args: never) => unknown, method: string) =>
      (value: unknown, what: string) =>
        [value].flat().every((part) => part instanceof type) ||
        fail(`${what} must be made with ${method}(), not ${show(value)}.`);
    const {
      regions = [],
      obstacles,
      roads,
    } = checkOptions(parts, 'space()', {
      regions: madeBy(Regions, 'regions'),
      obstacles: madeBy(Obstacles, 'obstacles'),
      roads: madeBy(Roads, 'roads'),
    });
    const space = continuous({
      ...this.extent,
      terrain: roads ? roadTerrain(roads, obstacles) : obstacles,
    });
    space.basemap = {
      projection: this.#projection,
      regions: [regions].flat().flatMap(({ all }) => all),
      roads: roads?.lines ?? [],
      obstacles,
    };
    return space;
  }

  /** The place that has a longitude and a latitude. */
  project(coordinates: Coordinates): Vec2 {
    keyed(coordinates, 'The coordinates for project()');
    return this.#projecting().project(coordinates);
  }

  /** The longitude and latitude of a place or an agent. */
  unproject(place: Located): Coordinates {
    return this.#projecting().unproject(pointOf(place));
  }

  #projecting(): Projection {
    return (
      this.#projection ??
      fail('This map is in metres already, so it knows no longitudes or latitudes.')
    );
  }

  #inMetres({ name, features }: Collection): Collection {
    const projection = this.#projection;
    if (!projection) return { name, features };
    const projected = features.map((feature) =>
      at(`${feature.place}, which has ${brief(feature.properties)}`, () => ({
        ...feature,
        points: feature.points.map(({ x, y }) => projection.project({ longitude: x, latitude: y })),
        lines: feature.lines.map((line) => projectPath(projection, line)),
        polygons: feature.polygons.map((rings) =>
          rings.map((ring) => projectPath(projection, [...ring, ring[0]]).slice(0, -1)),
        ),
      })),
    );
    return { name, features: projected };
  }

  #features<P>(
    file: GeoData,
    { where }: FeatureOptions<P>,
    parts: readonly GeometryType[],
  ): Feature<P>[] {
    const { name, features } =
      this.#collections.get(file) ??
      fail('This file is not part of the map. Give it to geography() with the others.');
    const fitting = features.filter((feature) =>
      parts.some((part) => feature[part].length > 0),
    ) as Feature<P>[];
    const kept = where ? fitting.filter(({ properties }) => where(properties)) : fitting;
    if (kept.length > 0) return kept;
    const sought = parts.join(' or ');
    return fail(
      fitting.length > 0
        ? `${name}: "where" keeps none of its ${fitting.length} ${sought}. The first has ${brief(fitting[0].properties)}.`
        : `${name} has no ${sought}. Check that it is the right file.`,
    );
  }
}

type GeometryType = 'points' | 'lines' | 'polygons';

const brief = (properties: unknown): string => JSON.stringify(properties).slice(0, 100);

const degreesOf = (feature: Feature): Coordinates[] =>
  verticesOf(feature).map(({ x, y }) => {
    if (x >= -180 && x <= 360 && Math.abs(y) <= 90) return { longitude: x, latitude: y };
    return fail(
      `${feature.place}: [${x}, ${y}] is not [longitude, latitude]. Export the file in WGS 84 (EPSG:4326), ` +
        'or if it is in true metres, give geography() { projected: true }.',
    );
  });

const roadTerrain = (roads: Roads<unknown>, obstacles: Obstacles | undefined): Terrain => ({
  raycast: (from, to) => obstacles?.raycast(from, to),
  contains: obstacles && ((point) => obstacles.contains(point)),
  route: (from, to) => roads.route(from, to),
  waypoints: (from, to) => roads.waypoints(from, to),
  identity: obstacles?.identity,
  asOf: obstacles && ((state) => roadTerrain(roads, obstacles.asOf(state))),
});
