/** The game of Bölöni et al. Their text gives no numbers, so every number here is our choice. */
import { integer, kind, math, obstacles, oneOf, state, vec, vec2 } from 'pincer';
import type { Agent, Kind, Query, Vec2 } from 'pincer';

export const SIZE = [120, 80];
/** Half the width and height of the rectangle that a creature senses. */
const SENSOR = { x: 12, y: 8 };
export const REACH = 1.5;
export const [MEAL, BIRTH, FULL] = [20, 20, 100];
const [UPKEEP, EFFORT, BLOW, RIPOSTE] = [0.15, 0.15, 0.3, 0.15];

export const rocks = obstacles([
  { centre: { x: 30, y: 22 }, radius: 7 },
  { centre: { x: 90, y: 58 }, radius: 7 },
  { from: { x: 60, y: 10 }, to: { x: 60, y: 30 }, thickness: 3 },
  { from: { x: 60, y: 50 }, to: { x: 60, y: 70 }, thickness: 3 },
  { from: { x: 20, y: 58 }, to: { x: 38, y: 58 }, thickness: 3 },
  { from: { x: 82, y: 22 }, to: { x: 100, y: 22 }, thickness: 3 },
]);

export const food = kind('food', { position: vec2() });
export const creature = kind('creature', {
  position: vec2(),
  heading: 0,
  team: oneOf('home', 'rival'),
  energy: 50,
  // What it last did, to whom and where. Its flock can see these.
  doing: oneOf('rest', 'move', 'feed', 'flee', 'attack', 'mate'),
  target: integer(-1),
  aim: vec2(),
});
export type Creature = Agent<typeof creature.values>;

/** How many blows the home team has struck. */
export const attacks = state('attacks', 0);

export type Action =
  | { do: 'rest' }
  | { do: 'move'; to: Vec2 }
  | { do: 'feed' | 'mate'; target: number }
  | { do: 'attack' | 'flee'; target: number; at: Vec2; speed: number };

/** How far out an offset lies in the sensor's rectangle: 0 at the middle, and 1 at the edge. */
export const extent = ({ x, y }: Vec2) => Math.max(Math.abs(x) / SENSOR.x, Math.abs(y) / SENSOR.y);

/** A sensor for what is in the rectangle and not behind a rock, the nearest first. */
const scan =
  <F extends { position: Vec2 }>(sought: Kind<F>, query?: Query<F>) =>
  (self: Creature) =>
    self
      .near(sought, { within: vec.length(SENSOR), ...query })
      .filter((other) => extent(other.offset) <= 1 && self.sees(other))
      .sort((a, b) => a.distance - b.distance || a.id - b.id);

export const senses = {
  food: scan(food),
  mate: scan(creature, { same: 'team' }),
  stranger: scan(creature, { different: 'team' }),
};

/** Where a step of at most `speed` along `way` ends, turning aside from rocks and the map's edge. */
export function stride(self: Creature, way: Vec2, speed: number): Vec2 {
  for (const eighths of [0, 1, -1, 2, -2, 3, -3, 4]) {
    const to = vec.add(self.position, vec.rotate(vec.limit(way, speed), (eighths * math.TAU) / 8));
    if (to.x >= 0 && to.y >= 0 && to.x <= SIZE[0] && to.y <= SIZE[1] && self.sees(to)) return to;
  }
  return { ...self.position };
}

export function perform(self: Creature, action: Action): void {
  self.doing = action.do;
  self.energy -= UPKEEP;
  if (action.do === 'move') go(self, action.to);
  if (action.do === 'feed') feed(self, action.target);
  if (action.do === 'mate') mate(self, action.target);
  if (action.do === 'attack' || action.do === 'flee') {
    self.target = action.target;
    self.aim = action.at;
    const way = self.offsetTo(action.at);
    go(self, stride(self, action.do === 'flee' ? vec.scale(way, -100) : way, action.speed));
    if (action.do === 'attack') strike(self, action.target);
  }
  self.energy = Math.min(self.energy, FULL);
  if (self.energy <= 0) self.die();
}

function go(self: Creature, to: Vec2): void {
  const step = self.offsetTo(to);
  self.energy -= EFFORT * vec.dot(step, step);
  self.heading = vec.angle(step);
  self.moveTo(to);
}

function feed(self: Creature, id: number): void {
  const meal = self.world.find(food, id);
  if (!meal) return;
  meal.die();
  self.energy += MEAL;
}

/** Each parent gives half of the child's energy. */
function mate(self: Creature, id: number): void {
  const partner = self.world.find(creature, id);
  if (!partner) return;
  self.energy -= BIRTH;
  partner.energy -= BIRTH;
  self.world.spawn(creature, { position: self.position, team: self.team, energy: 2 * BIRTH });
}

/** Each loses a share of the other's energy, the attacker a smaller one. A kill is a meal. */
function strike(self: Creature, id: number): void {
  const foe = self.world.find(creature, id);
  if (!foe || self.distanceTo(foe) > REACH) return;
  if (self.team === 'home') attacks.add(1);
  const [mine, theirs] = [self.energy, foe.energy];
  foe.energy -= BLOW * Math.max(0, mine);
  self.energy -= RIPOSTE * theirs;
  if (foe.energy > 0) return;
  foe.die();
  self.energy += MEAL;
}
