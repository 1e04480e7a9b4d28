import flocc from 'flocc';
import { generator, range, shortest, shuffle, Steer, stepFrom, wrap } from './rules.js';

const { Agent, Environment } = flocc;

/** A scan of all birds, which at these sizes beats flocc's k-d tree. */
export function flocking({ side, birds, vision }, steps, seed) {
  const random = generator(seed);
  const world = new Environment({ width: side, height: side, torus: true });
  const steer = new Steer(vision);
  const tick = (bird) => {
    const { x, y, vx, vy } = bird.getData();
    steer.start();
    for (const other of world.getAgents()) {
      const data = other.getData();
      const dx = shortest(data.x - x, side);
      const dy = shortest(data.y - y, side);
      if (other !== bird && steer.sees(dx, dy)) steer.add(dx, dy, data.vx, data.vy);
    }
    steer.turn(vx, vy);
    bird.set({ vx: steer.x, vy: steer.y, x: wrap(x + steer.x, side), y: wrap(y + steer.y, side) });
  };
  for (let i = 0; i < birds; i++) {
    const [x, y, vx, vy] = [random() * side, random() * side, random() * 2 - 1, random() * 2 - 1];
    world.addAgent(new Agent({ x, y, vx, vy, tick }));
  }
  for (let step = 0; step < steps; step++) world.tick({ randomizeOrder: true });
  return { meanNeighbours: steer.total / birds / steps };
}

/** flocc has no grid, so a plain array holds the cells. */
export function schelling({ side, people, within, needs }, steps, seed) {
  const random = generator(seed);
  const world = new Environment();
  const homes = range(side * side).fill(null);
  const empty = shuffle(range(side * side), random);
  let moves = 0;
  const tick = (person) => {
    const { cell, group } = person.getData();
    const [x, y] = [cell % side, Math.floor(cell / side)];
    let alike = -1;
    for (let row = Math.max(0, y - within); row <= Math.min(side - 1, y + within); row++)
      for (let column = Math.max(0, x - within); column <= Math.min(side - 1, x + within); column++)
        if (homes[row * side + column]?.get('group') === group) alike++;
    person.set('happy', alike >= needs);
    if (alike >= needs) return;
    const pick = Math.floor(random() * empty.length);
    person.set('cell', empty[pick]);
    homes[empty[pick]] = person;
    homes[(empty[pick] = cell)] = null;
    moves++;
  };
  empty.splice(0, people).forEach((cell, i) => {
    world.addAgent((homes[cell] = new Agent({ cell, group: i % 2, tick })));
  });
  for (let step = 0; step < steps; step++) world.tick({ randomizeOrder: true });
  return { moves };
}

/** Plain arrays hold the sheep of each cell, and the grass. */
export function wolfSheep({ side, flock, pack, regrowth, lambing, whelping }, steps, seed) {
  const random = generator(seed);
  const int = (count) => Math.floor(random() * count);
  const [sheep, wolves] = [new Environment(), new Environment()];
  const pens = range(side * side).map(() => []);
  const bare = pens.map(() => (random() < 0.5 ? 0 : 1 + int(regrowth)));
  let activations = 0;
  const leave = (animal) => {
    const pen = pens[animal.get('cell')];
    pen.splice(pen.indexOf(animal), 1);
  };
  const kill = (herd, animal) => {
    if (herd === sheep) leave(animal);
    herd.removeAgent(animal);
  };
  const bear = (herd, cell, energy) => {
    const animal = new Agent({ cell, energy, tick });
    herd.addAgent(animal);
    if (herd === sheep) pens[cell].push(animal);
  };
  function tick(animal) {
    const herd = animal.environment;
    const cell = stepFrom(animal.get('cell'), side, random);
    let energy = animal.get('energy') - 1;
    if (herd === sheep) {
      leave(animal);
      pens[cell].push(animal);
      if (bare[cell] === 0) [bare[cell], energy] = [regrowth + 1, energy + 5];
    } else if (pens[cell].length > 0) {
      kill(sheep, pens[cell][int(pens[cell].length)]);
      energy += 13;
    }
    animal.set('cell', cell);
    activations++;
    if (energy < 0) return kill(herd, animal);
    if (random() < (herd === sheep ? lambing : whelping)) bear(herd, cell, (energy /= 2));
    animal.set('energy', energy);
  }
  for (let i = 0; i < flock; i++) bear(sheep, int(side * side), int(10));
  for (let i = 0; i < pack; i++) bear(wolves, int(side * side), int(26));
  for (let step = 0; step < steps; step++) {
    sheep.tick({ randomizeOrder: true });
    wolves.tick({ randomizeOrder: true });
    for (let cell = 0; cell < bare.length; cell++) if (bare[cell] > 0) bare[cell]--;
  }
  return { activations, sheep: sheep.getAgents().length, wolves: wolves.getAgents().length };
}
