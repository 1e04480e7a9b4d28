import { generator, shortest, shuffle, Steer, wrap } from './rules.js';

// agentscript asks for a canvas as it loads, and draws nothing here.
globalThis.OffscreenCanvas ??= class {
  getContext() {
    return {};
  }
};
const { Model } = await import('agentscript/dist/agentscript.js');

const square = (side) =>
  new Model({ minX: 0, maxX: side - 1, minY: 0, maxY: side - 1, minZ: 0, maxZ: 0 });

/** A scan of all birds, which at these sizes beats agentscript's `inRadius`. */
export function flocking({ side, birds, vision }, steps, seed) {
  const random = generator(seed);
  const place = (bird, x, y) => bird.setxy(wrap(x + 0.5, side) - 0.5, wrap(y + 0.5, side) - 0.5);
  const flock = square(side).turtles.create(birds, (bird) => {
    place(bird, random() * side, random() * side);
    bird.vx = random() * 2 - 1;
    bird.vy = random() * 2 - 1;
  });
  const steer = new Steer(vision);
  const fly = (bird) => {
    steer.start();
    for (let i = 0; i < birds; i++) {
      const other = flock[i];
      const dx = shortest(other.x - bird.x, side);
      const dy = shortest(other.y - bird.y, side);
      if (other !== bird && steer.sees(dx, dy)) steer.add(dx, dy, other.vx, other.vy);
    }
    steer.turn(bird.vx, bird.vy);
    place(bird, bird.x + (bird.vx = steer.x), bird.y + (bird.vy = steer.y));
  };
  for (let step = 0; step < steps; step++) shuffle(flock, random).forEach(fly);
  return { meanNeighbours: steer.total / birds / steps };
}

/** With agentscript's own query, over its cache of the patches around each patch. */
export function schelling({ side, people, within, needs }, steps, seed) {
  const random = generator(seed);
  const { turtles, patches } = square(side);
  patches.cacheRect(within, within, true);
  const empty = shuffle([...patches], random);
  const town = turtles.create(people, (person) => {
    person.moveTo(empty.pop());
    person.group = person.id % 2;
  });
  let moves = 0;
  const settle = (person) => {
    let alike = -1;
    for (const patch of patches.patchRect(person.patch, within, within, true))
      if (patch.turtlesHere[0]?.group === person.group) alike++;
    person.happy = alike >= needs;
    if (person.happy) return;
    const pick = Math.floor(random() * empty.length);
    const home = empty[pick];
    empty[pick] = person.patch;
    person.moveTo(home);
    moves++;
  };
  for (let step = 0; step < steps; step++) shuffle(town, random).forEach(settle);
  return { moves };
}

/** Dead turtles are set aside and reused, which is far faster than `die` and `hatch`. */
export function wolfSheep({ side, flock, pack, regrowth, lambing, whelping }, steps, seed) {
  const random = generator(seed);
  const int = (count) => Math.floor(random() * count);
  const { turtles, patches } = square(side);
  patches.ask((patch) => (patch.bare = random() < 0.5 ? 0 : 1 + int(regrowth)));
  const herds = { sheep: [], wolves: [] };
  const spare = [];
  let activations = 0;
  const bear = (species, patch, energy) => {
    const animal = spare.pop() ?? turtles.createOne();
    animal.moveTo(patch);
    animal.species = species;
    animal.energy = energy;
    herds[species].push(animal);
  };
  const live = (animal) => {
    const { neighbors } = animal.patch;
    const patch = neighbors[int(neighbors.length)];
    const grazes = animal.species === 'sheep';
    animal.moveTo(patch);
    animal.energy--;
    activations++;
    if (!grazes) {
      const prey = [];
      for (const other of patch.turtlesHere) if (other.species === 'sheep') prey.push(other);
      if (prey.length > 0)
        [prey[int(prey.length)].species, animal.energy] = ['', animal.energy + 13];
    } else if (patch.bare === 0) [patch.bare, animal.energy] = [regrowth + 1, animal.energy + 5];
    if (animal.energy < 0) animal.species = '';
    else if (random() < (grazes ? lambing : whelping))
      bear(animal.species, patch, (animal.energy /= 2));
  };
  for (let i = 0; i < flock; i++) bear('sheep', patches[int(patches.length)], int(10));
  for (let i = 0; i < pack; i++) bear('wolves', patches[int(patches.length)], int(26));
  for (let step = 0; step < steps; step++) {
    for (const herd of Object.values(herds)) shuffle([...herd], random).forEach(live);
    for (const [species, herd] of Object.entries(herds))
      herds[species] = herd.filter((animal) => animal.species || !spare.push(animal));
    patches.ask((patch) => patch.bare > 0 && patch.bare--);
  }
  return { activations, sheep: herds.sheep.length, wolves: herds.wolves.length };
}
