/** Refuses files that are said to be in metres, but that name a coordinate system which is not. */
import { fail } from '../../base/errors.js';
import { verticesOf, type Collection } from './geojson.js';

const DEGREES = ['CRS84', '4326', '4269', '4258'];
const MERCATOR = ['3857', '3395', '3785', '900913', '102100'];

/** Throws if a file is in degrees or Mercator, or if two are in different systems. */
export function checkInMetres(collections: readonly Collection[]): void {
  const named = collections.filter(({ system }) => system !== undefined);
  const inMetres = named.filter(({ name, features, system = '' }) => {
    if (MERCATOR.includes(system))
      fail(
        `${name} is in Mercator (EPSG:${system}), which stretches lengths. ` +
          'Export it in WGS 84 (EPSG:4326), and leave out "projected".',
      );
    if (!DEGREES.includes(system)) return true;
    // Some programs write this label on any file, so the numbers must bear it out.
    if (features.flatMap(verticesOf).every(({ x, y }) => Math.abs(x) <= 360 && Math.abs(y) <= 90))
      fail(`${name} is in degrees (${system}). Leave out "projected", or export it in metres.`);
    return false;
  });
  const [first] = inMetres;
  const other = inMetres.find(({ system }) => system !== first.system);
  if (other)
    fail(
      `${first.name} is in the system ${first.system}, and ${other.name} in ${other.system}. Export them in one.`,
    );
}
