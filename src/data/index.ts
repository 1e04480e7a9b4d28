/**
 * Readers of the files that a model is built from. Each is a function of `Data` and options. It gets
 * the text with `textIn`, parses it within `inFile` so that errors name their place, and returns
 * something that the engine already takes. To add a format, start from its nearest kin, and export it here.
 *
 * - `tables/` give an `AgentSource`, for `world.populate`. See `table.ts`.
 * - `rasters/` give a `Bitmap`, for a layer's `fill`. See `ascii-grid.ts`.
 * - `levels/` give a `Level`. `moving-ai.ts` is the shortest reader.
 * - `geography/` makes a map of `Feature`s. `geojson.ts` reads them.
 */
export { dataFile, type Data, type DataFile } from './file.js';
export { geography, type Geography } from './geography/geography.js';
export type { GeographyOptions, Site } from './geography/geography.js';
export type { GeoData } from './geography/geojson.js';
export type { Region, Regions } from './geography/regions.js';
export type { Roads } from './geography/roads/roads.js';
export { movingAi } from './levels/moving-ai.js';
export { tiled, type TiledOptions } from './levels/tiled.js';
export { asciiGrid, type AsciiGridOptions } from './rasters/ascii-grid.js';
export type { Bitmap } from './rasters/bitmap.js';
export { png, type PngOptions } from './rasters/png.js';
export { table, type PopulationTable, type TableOptions } from './tables/table.js';
export type { Coordinates } from '../world/space/basemap.js';
