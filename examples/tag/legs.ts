/** How the players move: by heading dynamics toward a plan's target, or as a person steers. */
import { PincerError, state, vec, vec2, type Vec2 } from 'pincer';
import { advance, navigation } from 'pincer/dynamical';
import { player, SIDE, type Player } from './field.js';
import type { Plan } from './minds.js';

const target = (_self: Player, plan: Plan) => plan.target;

const wary = navigation('wary', {
  target,
  repellers: (self, { task }) =>
    self.it || task === 'readyToTag' ? [] : self.near(player, { within: 8, where: { it: true } }),
});
/** A protector heads straight for its target, and avoids no other player. */
const headlong = navigation('headlong', { target, repulsion: 0 });

export function follow(self: Player, plan: Plan): void {
  self.task = plan.task;
  if (self.world.time < self.stillUntil) return;
  const course = (plan.task === 'protect' ? headlong : wary)(self, plan);
  advance(self, course);
  self.turning = course.turnRate;
  self.gap = Math.min(course.distance, SIDE);
}

/** Where the person at the keys wants to go. */
const stick = state('stick', vec2());

export function steer(direction: Vec2): void {
  if (!Number.isFinite(direction?.x) || !Number.isFinite(direction.y))
    throw new PincerError('steer takes a direction, such as { x: 1, y: 0 }, or zero to stop.');
  stick.set(vec.normalize({ x: direction.x, y: direction.y }));
}

export function obey(self: Player): void {
  const direction = stick.get();
  if (vec.length(direction) === 0 || self.world.time < self.stillUntil) return;
  self.heading = vec.angle(direction);
  self.moveBy(direction, self.speed * self.world.step);
}
