import type Flatbush from 'flatbush';
import { at, fail, show, suggest } from '../../base/errors.js';
import type { Random } from '../../base/random.js';
import { folded } from '../../base/table/cells.js';
import { spelling } from '../../base/table/table.js';
import { add, scale, type Vec2 } from '../../base/vec.js';
import type { Area } from '../../world/agent.js';
import { placeOf, type Located } from '../../world/query/places.js';
import { checkPoint } from '../../world/space/points.js';
import { indexOf } from './boxes.js';
import type { Feature, FeatureOptions, Properties } from './geojson.js';
import { MapPolygon } from './polygon.js';
import { weightedPicker } from './weighted-picker.js';

/** Which polygons become regions, and what names them. */
export interface RegionOptions<P> extends FeatureOptions<P> {
  /** The property that names a region. The default is `name`, or else the feature's id or number. */
  key?: string;
}

/** The checked position of a place or an agent. */
export const pointOf = (place: Located): Vec2 =>
  checkPoint(placeOf(place) as Vec2, 'A place on a map');

/** A named part of a map. `world.randomPlace` takes one. */
export class Region<P = Properties> implements Area {
  /** In square metres. */
  readonly area: number;
  /** Its centroid, which lies outside a region that is bent far enough. */
  readonly centre: Vec2;
  /** Each is an outline, and then its holes. */
  readonly polygons: readonly (readonly (readonly Vec2[])[])[];
  readonly #parts: MapPolygon[];
  readonly #draw: (random: Random) => MapPolygon;

  /** @internal */
  constructor(
    readonly name: string,
    readonly properties: P,
    polygons: Vec2[][][],
  ) {
    this.polygons = polygons;
    const parts = (this.#parts = polygons.map((rings) => new MapPolygon(rings)));
    this.area = parts.reduce((sum, { area }) => sum + area, 0);
    if (!(this.area > 0)) fail('its polygon has no area. Mend it, or leave it out with { where }.');
    const moment = parts.reduce((sum, part) => add(sum, part.moment), { x: 0, y: 0 });
    this.centre = Object.freeze(scale(moment, 1 / this.area));
    this.#draw = weightedPicker(parts, ({ area }) => area);
  }

  /**
   * Whether a place or an agent is in it.
   *
   * @example world.count(person, { where: harbour.contains })
   */
  readonly contains = (place: Located): boolean => {
    const { x, y } = pointOf(place);
    return this.#parts.some((part) => part.contains(x, y));
  };

  /** A uniform point of it, whatever stands there. */
  randomPlace(random: Random): Vec2 {
    return this.#draw(random).randomPlace(random);
  }
}

/** The regions of one file. `world.randomPlace` takes them, and draws by area. */
export class Regions<P = Properties> implements Area {
  /** In the file's order. */
  readonly all: readonly Region<P>[];
  readonly #index: Flatbush;
  readonly #byName = new Map<string, Region<P>[]>();
  readonly #draw: (random: Random) => Region<P>;

  /** @internal */
  constructor(features: readonly Feature<P>[], key: string | undefined) {
    this.all = Object.freeze(
      features.map((feature) =>
        at(
          feature.place,
          () => new Region(nameOf(feature, key), feature.properties, feature.polygons),
        ),
      ),
    );
    for (const region of this.all) {
      const alike = this.#byName.get(folded(region.name));
      if (alike) alike.push(region);
      else this.#byName.set(folded(region.name), [region]);
    }
    this.#index = indexOf(this.all, ({ polygons }) => polygons.flatMap(([outline]) => outline));
    this.#draw = weightedPicker(this.all, ({ area }) => area);
  }

  /** The region of this name, whatever its letter case. */
  named(name: string | number): Region<P> {
    const found = this.#byName.get(folded(String(name))) ?? [];
    if (found.length === 1) return found[0];
    if (found.length > 1)
      fail(
        `${found.length} regions are named ${show(name)}. Name them by another property, with { key }.`,
      );
    return fail(
      `There is no region ${show(name)}. ${suggest(
        String(name),
        this.all.map((one) => one.name),
      )}`,
    );
  }

  /** The region that holds a place or an agent. Of several, it is the smallest. */
  at(place: Located): Region<P> | undefined {
    const point = pointOf(place);
    let best: Region<P> | undefined;
    for (const i of this.#index.search(point.x, point.y, point.x, point.y)) {
      const region = this.all[i];
      if (region.area < (best?.area ?? Infinity) && region.contains(point)) best = region;
    }
    return best;
  }

  randomPlace(random: Random): Vec2 {
    return this.#draw(random).randomPlace(random);
  }
}

function nameOf({ properties, id }: Feature<unknown>, key: string | undefined): string {
  const given = properties as Record<string, string | null>;
  const names = Object.keys(given);
  const name = given[spelling(key ?? 'name', names) ?? ''] ?? undefined;
  if (name !== undefined) return String(name);
  return key === undefined
    ? id
    : fail(`it has no ${show(key)} to name it by. ${suggest(key, names)}`);
}
