import { fail, show } from '../../base/errors.js';
import { inFile } from '../../base/files/file-error.js';
import { checkOptions } from '../../base/options.js';
import {
  LEVEL_OPTIONS,
  levelOf,
  type Level,
  type LevelOptions,
} from '../../world/terrain/levels/level.js';
import { tilesOfRows, type Legend } from '../../world/terrain/levels/sources.js';
import { textIn, type Data } from '../file.js';

/** Ground and swamp can be crossed. Trees, water and what is out of bounds cannot. */
const LEGEND: Legend = {
  '.': 'floor',
  G: 'floor',
  S: 'floor',
  '@': 'wall',
  O: 'wall',
  T: 'wall',
  W: 'wall',
};

/**
 * Reads a `.map` file of the Moving AI benchmarks. As there, a diagonal step costs √2 by default.
 * The file's first row is the top, so its row `r` has y = height − 1 − r.
 *
 * @example const arena = movingAi(await dataFile(new URL('arena.map', import.meta.url)));
 */
export function movingAi(data: Data, options: LevelOptions = {}): Level {
  const { legend, diagonal = Math.SQRT2 } = checkOptions(options, 'movingAi()', LEVEL_OPTIONS);
  const { name, text } = textIn(data, 'The map');
  return inFile(name, () => {
    const lines = text
      .split(/\r\n?|\n/)
      .map((line) => line.trim())
      .filter(Boolean);
    const start = lines.findIndex((line) => line.toLowerCase() === 'map') + 1;
    if (start === 0)
      fail('It has no line "map" above its rows. For bare rows of text, use level().');
    const [width, height] = ['width', 'height'].map((key) => {
      const line = lines.slice(0, start).find((line) => line.toLowerCase().startsWith(key));
      const count = Number(line?.slice(key.length));
      return count > 0 ? count : fail(`It needs a line such as "${key} 64", not ${show(line)}.`);
    });
    const rows = lines.slice(start);
    if (rows.length !== height || rows[0].length !== width)
      fail(
        `It says that it is ${width} × ${height}, but has ${rows.length} rows, the first of ${rows[0]?.length ?? 0} cells. Is it whole?`,
      );
    return levelOf(tilesOfRows(rows, { ...LEGEND, ...legend }), { ...options, diagonal });
  });
}
