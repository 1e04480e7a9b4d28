/** Two ways to run away. Both are functions of what anyone in the arena can see. */
import { math, vec, type Random, type Vec2 } from 'pincer';
import { aim, CAPTURE_RADIUS, HEIGHT, WIDTH } from './arena.js';

export interface Scene {
  position: Vec2;
  pursuers: readonly Vec2[];
}

/** The heading away from the pursuers and the walls. The nearer each is, the harder it pushes. */
export function flee({ position, pursuers }: Scene): number {
  const { x, y } = position;
  const walls = [
    { x: -1, y },
    { x: WIDTH + 1, y },
    { x, y: -1 },
    { x, y: HEIGHT + 1 },
  ];
  const push = (sum: Vec2, threat: Vec2) => {
    const away = vec.subtract(position, threat);
    return vec.add(sum, away, 1 / (vec.dot(away, away) || 1));
  };
  return vec.angle([...pursuers, ...walls].reduce(push, { x: 0, y: 0 }));
}

export interface Forecast {
  speed: number;
  pursuerSpeed: number;
  /** Whether the pursuers are expected to aim and miss. */
  pincer: boolean;
}

const HEADINGS = Array.from({ length: 32 }, (_, i) => (i * math.TAU) / 32);
const [STEPS, STEP, NOISE] = [15, 0.1, 0.5];

/** The heading that keeps the pursuers farthest away over the next 1.5 s, judged with some noise. */
export function lookAhead(scene: Scene, forecast: Forecast, random: Random): number {
  const worths = HEADINGS.map(
    (heading) => clearance(scene, heading, forecast) + random.normal(0, NOISE),
  );
  return HEADINGS[worths.indexOf(Math.max(...worths))];
}

/** How near the pursuers would come if the evader held `heading`. It is negative if they would catch it. */
function clearance(
  scene: Scene,
  heading: number,
  { speed, pursuerSpeed, pincer }: Forecast,
): number {
  const stride = vec.fromAngle(heading, speed * STEP);
  const me = { ...scene.position };
  const chasers = scene.pursuers.map(({ x, y }) => ({ x, y }));
  let least = Infinity;
  for (let step = 0; step < STEPS; step++) {
    if (pincer) rank(chasers, me);
    const was = { ...me };
    me.x = math.clamp(me.x + stride.x, 0, WIDTH);
    me.y = math.clamp(me.y + stride.y, 0, HEIGHT);
    for (let role = 0; role < chasers.length; role++) {
      const chaser = chasers[role];
      const way = aim({ x: was.x - chaser.x, y: was.y - chaser.y }, pincer ? 1 - role : 0);
      const share = (pursuerSpeed * STEP) / (vec.length(way) || 1);
      chaser.x += way.x * share;
      chaser.y += way.y * share;
      least = Math.min(least, vec.length({ x: me.x - chaser.x, y: me.y - chaser.y }));
    }
    // Being caught later leaves more time to think again.
    if (least < CAPTURE_RADIUS) return step - STEPS;
  }
  return least;
}

/** Sorts the chasers from left to right of their line of approach. */
function rank(chasers: Vec2[], target: Vec2): void {
  const toward = (chaser: Vec2) => vec.normalize(vec.subtract(target, chaser));
  const line = chasers.map(toward).reduce((a, b) => vec.add(a, b));
  chasers.sort((a, b) => vec.cross(line, toward(a)) - vec.cross(line, toward(b)));
}
