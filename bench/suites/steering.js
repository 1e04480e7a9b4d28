// Pincer's steering against Yuka's: `npm run bench -- steering [SCENE…]`.
import { race, table } from '../harness.js';
import { inPincer, inYuka, sideFor } from '../steering/contenders.js';
import { compareForces } from '../steering/forces.js';
import { timeTerrain } from '../steering/terrain.js';
import { SCENES, SIGHT } from '../steering/scenes.js';

table('Forces: the greatest difference from Yuka in 200 random 3D states', compareForces());

const chosen = process.argv.slice(2).filter((name) => name in SCENES);
const rows = [];
for (const name of chosen.length > 0 ? chosen : Object.keys(SCENES))
  for (const count of SCENES[name].counts ?? [100, 10_000])
    rows.push({ behaviour: name, agents: count, ...(await compare(SCENES[name], count)) });
table('Steering: nanoseconds for one agent in one tick', rows);

if (chosen.length === 0) {
  const costs = [];
  for (const count of [10, 100, 1000]) costs.push(await timeTerrain(count));
  table('Obstacles', costs);
}

async function compare(scene, count) {
  const ticks = scene.ticks ?? Math.ceil((scene.sight ? 10_000 : 40_000) / count);
  const cells = scene.sight && (await bestCells(scene, count));
  const start = () => [inPincer(scene, count), inYuka(scene, count, cells)];
  // Each round has a fresh world if the world is small, so that the agents stay as dense.
  // What runs once a tick takes some thousands of ticks to be compiled, so a small world warms up for longer.
  const [rounds, warmUp] = count < 1000 && !scene.sight ? [21, 15] : [9, 3];
  const worlds = count < 1000 ? Array.from({ length: rounds + warmUp }, start) : [start()];
  const lap = (side) => (round) => worlds[round % worlds.length][side].step(ticks);
  const { pincer, yuka } = await race({ pincer: lap(0), yuka: lap(1) }, { rounds, warmUp });
  const each = ({ ms }) => (ms * 1e6) / ticks / count;
  const [ours, theirs] = worlds[0].map((world) => world.positions());
  const gaps = ours.map(({ x, y }, i) => Math.hypot(x - theirs[i].x, y - theirs[i].y));
  return {
    pincer: each(pincer),
    yuka: each(yuka),
    'yuka ÷ pincer': yuka.ms / pincer.ms,
    'furthest apart': scene.wrap ? '' : Math.max(...gaps),
    neighbours: scene.sight ? [ours, theirs].map(meanNeighbours).join(' and ') : '',
  };
}

/** Yuka's query tests every cell, so its best index is coarse. This finds it by trial. */
async function bestCells(scene, count) {
  const balanced = Math.sqrt(sideFor(count) / SIGHT);
  const choices = [1, 1.5, 2.2, 3.3].map((times) => Math.round(balanced * times));
  const worlds = choices.map((cells) => inYuka(scene, count, cells));
  const laps = worlds.map((world, i) => [choices[i], () => world.step(Math.ceil(4000 / count))]);
  const times = await race(Object.fromEntries(laps), { rounds: 3, warmUp: 1 });
  return choices.reduce((best, cells) => (times[cells].ms < times[best].ms ? cells : best));
}

function meanNeighbours(positions) {
  const sample = positions.slice(0, 200);
  const around = (a) => positions.filter((b) => (a.x - b.x) ** 2 + (a.y - b.y) ** 2 <= SIGHT ** 2);
  return (sample.reduce((sum, a) => sum + around(a).length - 1, 0) / sample.length).toFixed(1);
}
