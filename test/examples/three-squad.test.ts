import { vec } from 'pincer';
import { expect, test } from 'vitest';
import { Arena } from '../../examples/three-squad/arena.js';

const circling = ({ hero: { position } }) =>
  vec.add(vec.rotate(position, Math.PI / 2), position, (14 - position.length()) / 8);
const fleeing = ({ hero, hunters }) =>
  hunters
    .map(({ position }) => vec.subtract(hero.position, position))
    .reduce((a, b) => (vec.length(a) < vec.length(b) ? a : b));

/** The share of the frames in which the squad played each strategy. */
function play(arena, habit, seconds, rate = 60) {
  const shares = { pincer: 0, ambush: 0 };
  for (let frame = 0; frame < seconds * rate; frame++) {
    arena.advance(habit(arena), 1 / rate);
    shares[arena.thinking.strategy] += 1 / (seconds * rate);
  }
  return shares;
}

test.each([30, 60, 144])('at %i Hz the squad follows the changing habit of the player', (rate) => {
  const arena = new Arena();
  expect(play(arena, circling, 30, rate).ambush).toBeGreaterThan(0.9);
  expect(play(arena, fleeing, 30, rate).pincer).toBeGreaterThan(0.8);
  expect(arena.catches).toBeGreaterThan(5);
});

test('a disposed squad has ended, and makes no more ticks', () => {
  const arena = new Arena();
  play(arena, circling, 1);
  let completed = false;
  arena.ai.run.world$.subscribe({ complete: () => (completed = true) });
  arena.dispose();
  const { tick } = arena.ai.run.snapshot;
  expect(arena.ai.advance(1).snapshot.tick).toBe(tick);
  expect(completed).toBe(true);
});
