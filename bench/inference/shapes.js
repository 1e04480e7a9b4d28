// Generated tracks of many shapes. Each shape has labels, and makes the sightings of one match.
import { Random } from 'pincer';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const between = (random, low, high) => low + (high - low) * random.next();

/** A lone walker. `move(self, tick)` changes its `heading` and `speed`, and a fix is off by `noise`. */
function walk(random, { ticks, noise, ...start }, move) {
  const self = { x: 0, y: 0, heading: random.angle(), speed: 1, ...start };
  return times(Math.round(ticks), (tick) => {
    move(self, tick);
    self.x += self.speed * Math.cos(self.heading);
    self.y += self.speed * Math.sin(self.heading);
    const position = { x: random.normal(self.x, noise), y: random.normal(self.y, noise) };
    return { tick, agent: 1, position };
  });
}

/** Turns `self` a part of the way towards a place. */
function turnTo(self, { x, y }, part) {
  const turn = Math.atan2(y - self.y, x - self.x) - self.heading;
  self.heading += part * Math.atan2(Math.sin(turn), Math.cos(turn));
}

/** Ways to roam, which differ in how the path bends and not in where it lies. */
function roam(label, random, { ticks, noise, rate = 1 }) {
  const home = { x: random.normal(0, 300), y: random.normal(0, 300) };
  const [pace, side] = [between(random, 0.6, 1.6) / rate, random.pick([-1, 1])];
  let searching = false;
  return walk(random, { ...home, ticks: rate * between(random, ...ticks), noise }, (self) => {
    if (label === 'forage' && random.chance(0.06 / rate)) searching = !searching;
    const wobble = { travel: 0.12, circle: 0.15, forage: searching ? 1 : 0.12 }[label] ?? 0.45;
    self.heading += random.normal(0, wobble / Math.sqrt(rate));
    if (label === 'circle') self.heading += (0.12 * side) / rate;
    if (label === 'home' && Math.hypot(self.x - home.x, self.y - home.y) > 8)
      turnTo(self, home, 0.15 / rate);
    self.speed = pace * (searching ? 0.6 : 1) * between(random, 0.6, 1.4);
  });
}
const GAITS = ['travel', 'wander', 'forage', 'circle', 'home'];

/** A swimmer in a round pool of radius 1, from anywhere on its wall, until it finds the platform. */
function swim(label, random) {
  const [angle, side, platform] = [random.angle(), random.pick([-1, 1]), { x: 0.35, y: 0.35 }];
  const start = { x: 0.95 * Math.cos(angle), y: 0.95 * Math.sin(angle), heading: angle + Math.PI };
  const speed = between(random, 0.025, 0.05);
  const rows = walk(random, { ...start, speed, ticks: 200, noise: 0.005 }, (self) => {
    const ahead = Math.atan2(self.y, self.x) + 0.5 * side;
    const ring = (radius) => ({ x: radius * Math.cos(ahead), y: radius * Math.sin(ahead) });
    const goal = { wall: ring(1), ring: ring(0.55), middle: ring(0), focal: platform }[label];
    self.heading += random.normal(0, 0.35);
    if (goal) turnTo(self, goal, label === 'focal' ? 0.1 : 0.15);
    if (Math.hypot(self.x, self.y) > 0.95) turnTo(self, ring(0), 0.5);
  });
  const isOn = ({ position: { x, y } }) => Math.hypot(x - platform.x, y - platform.y) < 0.05;
  return rows.slice(0, rows.findIndex(isOn) + 1 || undefined);
}

/** One of some curves through five points, drawn anywhere, at any size and pace, and askew. */
function stroke(label, random) {
  const own = new Random('stroke', label);
  const points = times(5, () => [own.normal(), own.normal()].map((at) => random.normal(at, 0.3)));
  const [size, tilt, warp] = [0.35, 0.2, 0.25].map((spread) => random.normal(0, spread));
  const [ticks, left, top] = [30 + random.int(60), random.normal(0, 4), random.normal(0, 4)];
  const [cos, sin] = [Math.cos(tilt), Math.sin(tilt)].map((part) => part * Math.exp(size));
  return times(ticks, (tick) => {
    const along = 4 * (tick / ticks) ** Math.exp(warp);
    const [from, to] = points.slice(Math.floor(along));
    const part = (1 - Math.cos(Math.PI * (along % 1))) / 2;
    const [x, y] = from.map((at, d) => random.normal(at + part * (to[d] - at), 0.02));
    const position = { x: left + cos * x - sin * y, y: top + sin * x + cos * y };
    return { tick, agent: 1, position };
  });
}

/** Ships in degrees and epoch seconds, which report at odd times and are sometimes wildly misplaced. */
function voyage(label, random) {
  const start = 1.7e9 + random.int(3e7);
  return roam(label, random, { ticks: [150, 600], noise: 0.05 })
    .filter(() => random.chance(0.3))
    .map(({ tick, agent, position: { x, y } }) => ({
      tick: start + 60 * tick + random.int(20),
      agent,
      position: random.chance(0.005) ? { x: 0, y: 0 } : { x: 12 + x / 400, y: 55 + y / 700 },
    }));
}

/** States that follow from the last, and last for a time that only the label sets. */
function routine(label, random) {
  const [order, stay] = [label[0] === 'a' ? 1 : -1, label[1] === '1' ? 3 : 8];
  let [state, left] = [random.int(6), 0];
  return times(30 + random.int(120), (tick) => {
    if (left-- <= 0) {
      state = (state + (random.chance(0.7) ? order : -order) + 6) % 6;
      left =
        label[1] === '3' ? random.exponential() * stay - 0.5 : stay * between(random, 0.8, 1.2);
    }
    return { tick, agent: 1, state: `s${state}` };
  });
}

/** Events at odd times. Every label has each as often, but makes its own three come in a row. */
function log(label, random) {
  const own = new Random('habit', label).permutation(10).slice(0, 3);
  const events = times(3 + random.int(8), () => {
    const rest = times(10, (event) => [event]).filter(([event]) => !own.includes(event));
    return random.shuffled([random.chance(0.6) ? [...own] : random.shuffled([...own]), ...rest]);
  }).flat(2);
  let tick = 0;
  return events.map((event) => ({ tick: (tick += random.exponential()), agent: 1, event }));
}

/** Three to six agents, who come and go, and keep a formation that faces any way. */
function squad(label, random) {
  const centre = roam('travel', random, { ticks: [30, 80], noise: 0 });
  const facing = random.angle();
  return times(3 + random.int(4), (agent) => {
    const [ahead, aside] = {
      file: [2 * agent, 0],
      wedge: [Math.ceil(agent / 2) * 1.5, Math.ceil(agent / 2) * (agent % 2 ? 1.5 : -1.5)],
      huddle: [random.normal(), random.normal()],
    }[label].map((at) => random.normal(at, 0.3));
    return centre.slice(random.int(10)).map(({ tick, position: { x, y } }) => ({
      tick,
      agent,
      position: {
        x: random.normal(x + ahead * Math.cos(facing) - aside * Math.sin(facing), 0.3),
        y: random.normal(y + ahead * Math.sin(facing) + aside * Math.cos(facing), 0.3),
      },
    }));
  }).flat();
}

const walker = (options) => (label, random) => roam(label, random, options);

/** `each` is the number of training matches of each label. */
export const SHAPES = {
  'lone walkers': { labels: GAITS, each: 25, make: walker({ ticks: [40, 300], noise: 0.1 }) },
  'the same, three of each': {
    labels: GAITS,
    each: 3,
    make: walker({ ticks: [40, 300], noise: 0.1 }),
  },
  'the same, filmed fast with jitter': {
    labels: GAITS,
    each: 15,
    make: walker({ ticks: [40, 150], noise: 0.2, rate: 8 }),
  },
  'ships, at odd times with outliers': { labels: GAITS, each: 20, make: voyage },
  'swimmers in a pool': {
    labels: ['wall', 'ring', 'middle', 'focal', 'anywhere'],
    each: 20,
    make: swim,
  },
  'pen strokes': { labels: times(12, (i) => `sign ${i}`), each: 10, make: stroke },
  'states alone': { labels: ['a1', 'a2', 'a3', 'b1', 'b2', 'b3'], each: 15, make: routine },
  'events alone': { labels: times(5, (i) => `habit ${i}`), each: 15, make: log },
  'squads of any size': { labels: ['file', 'wedge', 'huddle'], each: 15, make: squad },
};

/** `count` matches of each label, each as its rows. */
export const matchesOf = ({ labels, make }, count, seed) =>
  labels.flatMap((strategy) =>
    times(count, (i) => {
      const match = `${seed} ${strategy} ${i}`;
      return make(strategy, new Random(match)).map((row) => ({ ...row, match, strategy }));
    }),
  );
