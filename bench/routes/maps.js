// Maps with pairs of cells to route between: generated ones, and any Moving AI files in a folder.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from 'pincer';

/** Each `.map` that has a `.map.scen` beside it, with that file's pairs and published lengths. */
export function mapsIn(folder) {
  const files = readdirSync(folder);
  return files
    .filter((file) => files.includes(`${file}.scen`))
    .map((file) => {
      const lines = (name) => readFileSync(join(folder, name), 'utf8').trim().split(/\r?\n/);
      const rows = lines(file).slice(4);
      const pairs = lines(`${file}.scen`)
        .slice(1)
        .map((line) => {
          const [x0, y0, x1, y1, length] = line.trim().split(/\s+/).slice(4).map(Number);
          const at = (x, y) => ({ x, y: rows.length - 1 - y });
          return { from: at(x0, y0), to: at(x1, y1), length };
        });
      return { name: file.replace(/\.map$/, ''), rows, pairs };
    });
}

export const textOf = (rows) =>
  `type octile\nheight ${rows.length}\nwidth ${rows[0].length}\nmap\n${rows.join('\n')}\n`;

export const isFree = (rows, x, y) => '.GS'.includes(rows[rows.length - 1 - y][x]);

export const generatedMaps = () => [rooms(512, 32), rocks(512)];

/** Square rooms, with a doorway in each wall. */
export function rooms(side, room) {
  const random = new Random('rooms');
  const count = Math.ceil(side / room);
  const gaps = Array.from({ length: 2 * count * count }, () => 1 + random.int(room - 3));
  return drawn(`rooms of ${room}`, side, (x, y) => {
    const own = 2 * (Math.floor(y / room) * count + Math.floor(x / room));
    if (x % room === 0) return y % room !== gaps[own];
    return y % room === 0 && x % room !== gaps[own + 1];
  });
}

function rocks(side) {
  const random = new Random('rocks');
  const discs = Array.from({ length: 60 }, () => [side, side, 30].map((n) => random.int(n)));
  return drawn('rocks', side, (x, y) => discs.some(([a, b, r]) => Math.hypot(x - a, y - b) < r));
}

function drawn(name, side, isWall) {
  const count = [...Array(side).keys()];
  const rows = count.map((y) => count.map((x) => (isWall(x, y) ? '@' : '.')).join(''));
  const random = new Random(name);
  const free = () => {
    const place = { x: random.int(side), y: random.int(side) };
    return isFree(rows, place.x, place.y) ? place : free();
  };
  return { name, rows, pairs: Array.from({ length: 1000 }, () => ({ from: free(), to: free() })) };
}
