import { kind, math, near, nearest, vec2, type ShapeInput, type Vec2 } from 'pincer';
import * as s from 'pincer/steering';

const fields = { position: vec2(), velocity: vec2(), heading: 0 };
/** The agents that show the behaviour. */
export const agent = kind('agent', fields);
/** What they chase, follow or flee. */
export const mark = kind('mark', fields);

export const SIZE = [100, 60];

export interface Scene {
  steering: s.Steering<s.Headed>;
  agents?: number;
  /** Where the agents start. */
  start?: Vec2;
  /** How far from there they may be. */
  spread?: number;
  marks?: number;
  /** How the marks move. Without it they stand still. */
  lead?: s.Steering;
  shapes?: ShapeInput[];
  wrap?: boolean;
  /** Waypoints, for a view to draw. */
  path?: Vec2[];
}

const at = (x: number, y: number) => ({ x, y });
const [west, centre, east] = [at(10, 30), at(50, 30), at(90, 30)];
const path = [at(15, 15), at(50, 22), at(85, 12), at(80, 48), at(45, 40), at(20, 48)];
const rocks = [at(32, 16), at(34, 42), at(48, 30), at(76, 14), at(78, 44)].map((centre) => ({
  centre,
  radius: 5,
}));
const maze = [
  { from: at(30, 0), to: at(30, 45), thickness: 1 },
  { points: [at(50, 15), at(75, 15), at(75, 60), at(65, 60), at(65, 25), at(50, 25)] },
];
const doorway = [
  { points: [at(35, 0), at(60, 0), at(60, 27), at(56, 27)] },
  { points: [at(35, 60), at(60, 60), at(60, 33), at(56, 33)] },
];

const target = nearest(mark);
const mates = near(agent, 10);
const inside = (...rest: s.Steering[]) =>
  s.priority(s.contain({ margin: 3 }), s.avoidObstacles(), ...rest);
const roam = inside(s.wander());
const roaming = { marks: 1, lead: roam };
const touring = { marks: 1, lead: s.circle(centre, { radius: 18 }) };
const crowd = { agents: 40, wrap: true, start: centre, spread: 30 };
const squad = (pattern: s.Pattern) => ({
  ...touring,
  agents: 6,
  steering: s.formation(target, pattern, { members: near(agent) }),
});

export const scenes = {
  seek: { marks: 1, steering: s.seek(target) },
  flee: {
    ...roaming,
    agents: 8,
    start: centre,
    steering: inside(s.flee(target, { within: 20 }), s.cruise(0)),
  },
  arrive: { marks: 1, steering: s.arrive(target) },
  pursue: { ...roaming, steering: s.pursue(target, { predictor: s.intercept() }) },
  evade: {
    marks: 1,
    lead: s.seek(nearest(agent)),
    wrap: true,
    steering: s.priority(s.evade(target, { within: 20 }), s.cruise(0)),
  },
  'offset-pursuit': { ...touring, steering: s.offsetPursuit(target, at(-4, 5)) },
  interpose: { ...roaming, steering: s.interpose(target, west) },
  hide: { ...roaming, shapes: rocks, steering: inside(s.hide(target)) },
  wander: { agents: 8, wrap: true, steering: s.wander() },
  circle: { marks: 1, agents: 3, steering: s.circle(target, { radius: 15 }) },
  'follow-path': { path, steering: s.followPath(path, { loop: true, reach: 4 }) },
  'stay-on-path': {
    path,
    agents: 5,
    steering: s.priority(s.stayOnPath(path, { loop: true, oneWay: true }), s.cruise(8)),
  },
  navigate: { agents: 3, shapes: maze, steering: s.navigate(east) },
  'follow-flow': {
    ...crowd,
    steering: s.followFlow(({ x }) => at(8, 6 * math.sin((x * math.TAU) / 50))),
  },
  'follow-wall': {
    shapes: [{ points: path }],
    start: at(90, 30),
    steering: s.priority(s.followWall(), s.seek(centre)),
  },
  contain: {
    agents: 12,
    start: centre,
    steering: s.priority(s.contain({ min: at(25, 10), max: at(75, 50) }), s.wander()),
  },
  'follow-leader': {
    ...roaming,
    agents: 8,
    steering: s.blend(s.followLeader(target), [0.5, s.separation(near(agent, 4))]),
  },
  queue: {
    agents: 12,
    wrap: true,
    shapes: doorway,
    steering: s.priority(
      s.avoidObstacles({ margin: 0 }),
      s.blend(
        s.queue(
          mates,
          s.followFlow(({ y }) => at(8, (30 - y) / 2)),
        ),
        [0.2, s.separation(near(agent, 2.5))],
      ),
    ),
  },
  'avoid-obstacles': { agents: 8, shapes: rocks, steering: roam },
  'avoid-agents': {
    ...crowd,
    agents: 20,
    steering: s.priority(s.avoidAgents(near(agent, 16)), s.wander({ speed: 6 })),
  },
  separation: { ...crowd, spread: 8, steering: s.blend(s.separation(mates), s.cruise(0)) },
  alignment: { ...crowd, steering: s.blend(s.alignment(mates), s.cruise(8)) },
  cohesion: { ...crowd, steering: s.blend(s.cohesion(mates), s.wander()) },
  face: { ...roaming, agents: 5, steering: s.face(target) },
  'match-velocity': { ...roaming, agents: 5, wrap: true, steering: s.matchVelocity(target) },
  line: squad(s.line(4)),
  column: squad(s.column(3)),
  wedge: squad(s.wedge(4)),
  ring: squad(s.ring(7)),
  claw: squad(s.claw(8)),
} satisfies Record<string, Scene>;
