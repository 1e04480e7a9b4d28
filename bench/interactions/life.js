// Conway's Life on a torus, as a matrix of cells and as plain callbacks with the same queries.
import { grid, layer, model } from 'pincer';
import { cells, loadMatrix } from 'pincer/interactions';

const [alive, company] = [layer('alive'), layer('company')];
const around = (vantage) => vantage.placesNear().reduce((sum, place) => sum + alive.get(place), 0);
const changing = (cell) => {
  const count = company.get(cell);
  return +(count === 3 || (count === 2 && alive.get(cell) === 1)) !== alive.get(cell);
};
const flip = (cell) => alive.set(cell, 1 - alive.get(cell));

const life = (name, stages) =>
  model(name, { side: 100 }, ({ side }) => ({
    space: grid({ size: [side, side], wrap: true }),
    setup: ({ random }) => alive.fill(() => +random.chance(0.3)),
    stages,
    metrics: { alive: (world) => world.get(alive).sum() },
  }));

const patches = cells({ changing, flip, count: (cell) => company.set(cell, around(cell)) });
const { stages } = loadMatrix(
  'life',
  { patches },
  {
    matrix: 'patches Count 0 UPDATE\npatches Flip 0',
    interactions:
      'interaction Count\nactions count\nend\ninteraction Flip\ntrigger changing?\nactions flip\nend',
  },
);

export const lifeMatrix = life('matrix', stages);

export const lifeCallbacks = life('callbacks', [
  (world) => company.fill((place) => around(world.at(place))),
  () => alive.fill((place) => alive.get(place) ^ changing(place)),
]);
