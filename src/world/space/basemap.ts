import type { Vec2 } from '../../base/vec.js';

/** A place on the Earth, in degrees. */
export interface Coordinates {
  readonly longitude: number;
  readonly latitude: number;
}

/** Turns a map's own coordinates into metres east and north of its centre, and back. */
export interface Projection {
  project(coordinates: Coordinates): Vec2;
  unproject(place: Vec2): Coordinates;
}

/** What a space that was made from a map knows of it, for the viewer and for other data. */
export interface Basemap {
  /** Absent if the map's coordinates were metres already. */
  readonly projection: Projection | undefined;
  readonly regions: readonly {
    readonly name: string;
    readonly centre: Vec2;
    /** Each is an outline, and then its holes. */
    readonly polygons: readonly (readonly (readonly Vec2[])[])[];
  }[];
  readonly roads: readonly (readonly Vec2[])[];
  /** Its obstacles, which the space's terrain may hide behind its roads. */
  readonly obstacles: object | undefined;
}
