// The floor: each model as loops over typed arrays, with no history and no checks.
import { generator, range, shortest, shuffle, Steer, stepFrom, wrap } from './rules.js';

/** Lists of items by cell, linked both ways. */
class Cells {
  constructor(cells, items) {
    this.head = new Int32Array(cells).fill(-1);
    this.next = new Int32Array(items);
    this.previous = new Int32Array(items);
    this.cell = new Int32Array(items);
  }

  add(item, cell) {
    const head = this.head[cell];
    this.next[item] = head;
    this.previous[item] = -1;
    if (head >= 0) this.previous[head] = item;
    this.head[cell] = item;
    this.cell[item] = cell;
  }

  remove(item) {
    const next = this.next[item];
    const previous = this.previous[item];
    if (next >= 0) this.previous[next] = previous;
    if (previous >= 0) this.next[previous] = next;
    else this.head[this.cell[item]] = next;
  }
}

export function flocking({ side, birds, vision }, steps, seed) {
  const random = generator(seed);
  const x = Float64Array.from({ length: birds }, () => random() * side);
  const y = Float64Array.from({ length: birds }, () => random() * side);
  const vx = Float64Array.from({ length: birds }, () => random() * 2 - 1);
  const vy = Float64Array.from({ length: birds }, () => random() * 2 - 1);
  const across = Math.floor(side / vision);
  const lane = (at) => Math.min(((at * across) / side) | 0, across - 1);
  const cells = new Cells(across * across, birds);
  for (let i = 0; i < birds; i++) cells.add(i, lane(y[i]) * across + lane(x[i]));
  const order = Int32Array.from(range(birds));
  const steer = new Steer(vision);
  const fly = (i) => {
    const column = lane(x[i]);
    const row = lane(y[i]);
    steer.start();
    for (let r = row - 1; r <= row + 1; r++)
      for (let c = column - 1; c <= column + 1; c++)
        for (
          let j = cells.head[wrap(r, across) * across + wrap(c, across)];
          j >= 0;
          j = cells.next[j]
        ) {
          const dx = shortest(x[j] - x[i], side);
          const dy = shortest(y[j] - y[i], side);
          if (j !== i && steer.sees(dx, dy)) steer.add(dx, dy, vx[j], vy[j]);
        }
    steer.turn(vx[i], vy[i]);
    x[i] = wrap(x[i] + (vx[i] = steer.x), side);
    y[i] = wrap(y[i] + (vy[i] = steer.y), side);
    const cell = lane(y[i]) * across + lane(x[i]);
    if (cell === cells.cell[i]) return;
    cells.remove(i);
    cells.add(i, cell);
  };
  for (let step = 0; step < steps; step++) {
    shuffle(order, random);
    for (let k = 0; k < birds; k++) fly(order[k]);
  }
  return { meanNeighbours: steer.total / birds / steps };
}

export function schelling({ side, people, within, needs }, steps, seed) {
  const random = generator(seed);
  const cells = shuffle(Int32Array.from(range(side * side)), random);
  const homes = cells.subarray(0, people);
  const empty = cells.subarray(people);
  const groups = new Int8Array(side * side);
  const happy = new Uint8Array(people);
  for (let i = 0; i < people; i++) groups[homes[i]] = 1 + (i % 2);
  const order = Int32Array.from(range(people));
  let moves = 0;
  for (let step = 0; step < steps; step++) {
    shuffle(order, random);
    for (let k = 0; k < people; k++) {
      const i = order[k];
      const group = groups[homes[i]];
      const x = homes[i] % side;
      const y = (homes[i] / side) | 0;
      const left = Math.max(0, x - within);
      const right = Math.min(side - 1, x + within);
      let alike = -1;
      for (let row = Math.max(0, y - within); row <= Math.min(side - 1, y + within); row++)
        for (let column = left; column <= right; column++)
          alike += +(groups[row * side + column] === group);
      happy[i] = alike >= needs ? 1 : 0;
      if (happy[i]) continue;
      const pick = Math.floor(random() * empty.length);
      const home = empty[pick];
      groups[(empty[pick] = homes[i])] = 0;
      groups[(homes[i] = home)] = group;
      moves++;
    }
  }
  return { moves };
}

const ROOM = 1 << 15;

/** A species. An animal keeps its slot for life, and the slots of the dead are reused. */
class Herd extends Cells {
  constructor(cells) {
    super(cells, ROOM);
    this.energy = new Float64Array(ROOM);
    this.alive = new Uint8Array(ROOM);
    this.members = new Int32Array(ROOM);
    this.free = new Int32Array(ROOM);
    this.count = this.freed = this.used = 0;
  }

  bear(cell, energy) {
    const i = this.freed > 0 ? this.free[--this.freed] : this.used++;
    this.members[this.count++] = i;
    this.alive[i] = 1;
    this.energy[i] = energy;
    this.add(i, cell);
  }

  kill(i) {
    this.alive[i] = 0;
    this.remove(i);
  }

  sweep() {
    let kept = 0;
    for (let k = 0; k < this.count; k++) {
      const i = this.members[k];
      if (this.alive[i]) this.members[kept++] = i;
      else this.free[this.freed++] = i;
    }
    this.count = kept;
  }
}

export function wolfSheep({ side, flock, pack, regrowth, lambing, whelping }, steps, seed) {
  const random = generator(seed);
  const int = (count) => Math.floor(random() * count);
  const area = side * side;
  const [sheep, wolves] = [new Herd(area), new Herd(area)];
  for (let i = 0; i < flock; i++) sheep.bear(int(area), int(10));
  for (let i = 0; i < pack; i++) wolves.bear(int(area), int(26));
  const bare = new Int32Array(area).map(() => (random() < 0.5 ? 0 : 1 + int(regrowth)));
  let activations = 0;
  const graze = (cell) => {
    if (bare[cell] > 0) return 0;
    bare[cell] = regrowth + 1;
    return 5;
  };
  const hunt = (cell) => {
    let count = 0;
    for (let i = sheep.head[cell]; i >= 0; i = sheep.next[i]) count++;
    if (count === 0) return 0;
    let prey = sheep.head[cell];
    for (let skip = int(count); skip > 0; skip--) prey = sheep.next[prey];
    sheep.kill(prey);
    return 13;
  };
  const live = (herd, fertility) => {
    const { count, members, energy } = herd;
    shuffle(members, random, count);
    activations += count;
    for (let k = 0; k < count; k++) {
      const i = members[k];
      const cell = stepFrom(herd.cell[i], side, random);
      herd.remove(i);
      herd.add(i, cell);
      energy[i] += (herd === sheep ? graze(cell) : hunt(cell)) - 1;
      if (energy[i] < 0) herd.kill(i);
      else if (random() < fertility) herd.bear(cell, (energy[i] /= 2));
    }
  };
  for (let step = 0; step < steps; step++) {
    live(sheep, lambing);
    live(wolves, whelping);
    sheep.sweep();
    wolves.sweep();
    for (let cell = 0; cell < area; cell++) bare[cell] -= +(bare[cell] > 0);
  }
  return { activations, sheep: sheep.count, wolves: wolves.count };
}
