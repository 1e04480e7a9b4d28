import { kind, vec2 } from 'pincer';
import { drive, move, pointMass, seek, steer } from 'pincer/steering';
import { combineLatest, pipe } from 'rxjs';
import { expect, test } from 'vitest';
import { start } from '../../helpers.js';

const cart = kind('cart', { position: vec2(), velocity: vec2() });
const motion = [pointMass({ maxSpeed: 1, maxForce: 100 }), seek({ x: 99, y: 0 })];

test.each([
  ['drive', ({ act }) => act(drive(...motion))],
  ['steer and move', ({ decide, act }) => pipe(decide(steer(...motion)), act(move))],
])('%s keeps to the speed limit when the chain emits twice a tick', (_, moving) => {
  const travelled = (upstream) => {
    const stages = [cart.does((operators) => pipe(upstream, moving(operators)))];
    const setup = (world) => world.spawn(cart);
    return start({ step: 0.1, setup, stages: [...stages, setup] })
      .step(100)
      .all(cart)[0].position.x;
  };
  expect(travelled((ticks) => combineLatest([ticks, ticks]))).toBe(travelled(pipe()));
  expect(travelled(pipe())).toBeCloseTo(10, 0);
});
