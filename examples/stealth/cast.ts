/** Who is in the museum, and what they tell one another. */
import { event, kind, oneOf, vec, vec2, type Agent, type Vec2 } from 'pincer';

const walker = { position: vec2(), velocity: vec2(), heading: 0, goal: vec2() };

export const guard = kind('guard', {
  ...walker,
  doing: oneOf('duty', 'investigate', 'chase', 'flank', 'search', 'rest'),
  /** The stop of the round that it is walking to. */
  stop: 0,
});
export const thief = kind('thief', {
  ...walker,
  gait: oneOf('wait', 'creep', 'run'),
  gems: 0,
  lastTheft: 0,
});
export const gem = kind('gem', { position: vec2(), taken: false, missed: false });
export const clock = kind('clock', { position: vec2(), state: oneOf('ready', 'ticking', 'spent') });
export const door = kind('door', { position: vec2(), name: '' });

export type Guard = Agent<typeof guard.values>;
export type Thief = Agent<typeof thief.values>;

/** A reason to think that the thief is at a place. Clues are all that a guard knows of the thief. */
export interface Clue {
  cause: 'sight' | 'shout' | 'footsteps' | 'chime';
  at: Vec2;
  /** How the thief was moving, if anybody saw. */
  velocity?: Vec2;
  time: number;
}
export const clue = event<Clue>('clue');

/** A sound, for the game to play or to draw. */
export const sound = event<{ cause: Clue['cause']; at: Vec2; range: number }>('sound');

/** The gems that the thief must take before leaving. */
export const HAUL = 4;
/** In metres a second. The thief outruns any one guard, so they must cut it off. */
export const SPEEDS = { wait: 0, creep: 2, run: 4.5, patrol: 1.5, hurry: 2.6, chase: 4.1 };
/** How near a chasing guard must come to catch the thief. */
export const REACH = 1.1;
/** How near the thief must come to a gem, a clock or an exit. */
export const GRASP = 0.8;
export const SIGHT = { within: 6.5, fov: 1.7, visible: true };

/** Anything faster than creeping is heard. */
export const isLoud = ({ velocity }: { velocity: Vec2 }) =>
  vec.length(velocity) > 1.2 * SPEEDS.creep;
