/** The field, the players, and the rules of the game. Distances are in metres. */
import { continuous, kind, obstacles, oneOf, vec, vec2 } from 'pincer';
import type { Agent, World } from 'pincer';

export const SIDE = 30;
export const RADIUS = 0.5;
/** In the order in which they are run. */
export const BASES = [
  { x: 6, y: 6 },
  { x: 6, y: 24 },
  { x: 24, y: 24 },
  { x: 24, y: 6 },
];
export const BASE_RADIUS = 1.5;
export const ROCK_RADIUS = 1.2;
export const ROCKS = BASES.map((base, i) => vec.scale(vec.add(base, BASES[(i + 1) % 4]), 0.5));

/** The seconds for which a base protects a player. */
export const BASE_LIMIT = 3;
/** The seconds for which a player who hits a rock is stunned. */
export const PENALTY = 2;
/** The seconds for which a new It must stand and count. */
export const COUNT = 2;
/** The seconds for which whoever tagged it is safe. */
export const NO_TAG_BACKS = 10;

export const field = continuous({
  size: [SIDE, SIDE],
  terrain: obstacles(ROCKS.map((centre) => ({ centre, radius: ROCK_RADIUS }))),
});

export const player = kind('player', {
  position: vec2(),
  heading: 0,
  speed: 3,
  role: oneOf('simple', 'cognitive', 'user'),
  task: oneOf(
    'runBases',
    'getMitten',
    'protect',
    'readyToTag',
    'chaseUser',
    'chaseAgent',
    'chaseAdversary',
  ),
  it: false,
  /** Whether it cannot be tagged now. */
  safe: false,
  /** The base that it is heading for, and how many it has reached. */
  base: 0,
  bases: 0,
  /** Seconds spent on a base without a break, and how long it means to stay. */
  onBase: 0,
  rest: 0,
  /** The times until which it may not move, and may not be tagged. */
  stillUntil: 0,
  safeUntil: 0,
  mittenLost: false,
  mitten: vec2(),
  /** Its turn rate, and its distance from its target. */
  turning: 0,
  gap: SIDE,
});

export type Player = Agent<typeof player.values>;

/** The user is the first player. */
export const USER = 0;
/** The seconds in a round. Mittens drop once in each. */
export const ROUND = 300;

export const cognitiveIn = (world: World) =>
  world.all(player).filter(({ role }) => role === 'cognitive');

/** Puts everyone in the middle of the field. Two simple players are It. */
export function lineUp(world: World, cognitivePlayers: number, simplePlayers: number): void {
  const { random } = world;
  const add = (fields: Partial<typeof player.values>) =>
    world.spawn(player, {
      position: { x: random.between(9, 21), y: random.between(9, 21) },
      heading: random.angle(),
      base: random.int(BASES.length),
      ...fields,
    });
  add({ role: 'user' });
  for (let i = 0; i < cognitivePlayers; i++) add({ role: 'cognitive', speed: 4 });
  for (let i = 0; i < simplePlayers; i++) add(i < 2 ? { it: true, stillUntil: COUNT } : {});
}

/** Cognitive players drop their mittens `first` seconds into each round, and may pick them up. */
export const mittens = (first: number) => (world: World) => {
  const since = world.tick - Math.max(1, Math.round(first / world.step));
  const drop = since >= 0 && since % Math.round(ROUND / world.step) === 0;
  for (const self of cognitiveIn(world))
    if (drop && !self.mittenLost) Object.assign(self, { mittenLost: true, mitten: self.position });
    else if (self.task === 'getMitten' && self.distanceTo(self.mitten) < 1) self.mittenLost = false;
};

/** Applies the rules after everyone has moved. */
export function referee(world: World): void {
  const players = world.all(player);
  for (const each of players) {
    checkObstacles(each);
    checkBases(each);
  }
  for (const it of players) {
    if (!it.it || world.time < it.stillUntil) continue;
    const caught = it.nearest(player, { within: 2.4 * RADIUS, where: { it: false, safe: false } });
    if (!caught) continue;
    Object.assign(it, { it: false, safe: true, safeUntil: world.time + NO_TAG_BACKS });
    Object.assign(caught, { it: true, stillUntil: world.time + COUNT });
    world.emit('tag', { by: it.id, caught: caught.id });
  }
}

function checkObstacles(self: Player): void {
  const { x, y } = self.position;
  const rock = ROCKS.find((centre) => isWithin(x - centre.x, y - centre.y, ROCK_RADIUS + RADIUS));
  if (!rock) return;
  self.moveTo(vec.add(rock, vec.normalize(vec.subtract({ x, y }, rock), ROCK_RADIUS + 2 * RADIUS)));
  self.stillUntil = self.world.time + PENALTY;
  self.world.emit('penalty', { id: self.id });
}

function checkBases(self: Player): void {
  const { time, step } = self.world;
  const { x, y } = self.position;
  const base = BASES.findIndex((centre) => isWithin(x - centre.x, y - centre.y, BASE_RADIUS));
  self.onBase = base < 0 ? 0 : self.onBase + step;
  self.safe = !self.it && (time < self.safeUntil || (base >= 0 && self.onBase <= BASE_LIMIT));
  if (base !== self.base || self.task !== 'runBases') return;
  self.base = (base + 1) % BASES.length;
  self.bases++;
  self.rest = self.random.between(0, self.role === 'cognitive' ? 1 : BASE_LIMIT + 0.5);
}

const isWithin = (x: number, y: number, radius: number) => x * x + y * y < radius * radius;
