import { run, vec } from 'pincer';
import flocking, { bird } from 'pincer/examples/flocking';
import schelling, { person } from 'pincer/examples/schelling';
import wolfSheep from 'pincer/examples/wolf-sheep';
import { expect, test } from 'vitest';

const meanOver = (seeds, model, size, metric) =>
  Array.from(
    { length: seeds },
    (_, seed) => run(model, { seed, params: { size } }).finish().metrics[metric],
  ).reduce((a, b) => a + b) / seeds;

test('the flock aligns, with the usual number of neighbours', () => {
  /** The mean cosine between the courses of birds that are close together. */
  const alignment = (world) => {
    const birds = world.all(bird);
    const pairs = birds.flatMap((a) =>
      birds
        .filter((b) => a !== b && world.space.distance(a.position, b.position) < 5)
        .map((b) => [a, b]),
    );
    return pairs.reduce((sum, [a, b]) => sum + vec.dot(a.velocity, b.velocity), 0) / pairs.length;
  };
  const running = run(flocking, { seed: 1, params: { size: 'large', steps: 200 } });
  expect(alignment(running.snapshot)).toBeLessThan(0.1);
  expect(alignment(running.finish().snapshot)).toBeGreaterThan(0.5);
  expect(meanOver(10, flocking, 'small', 'meanNeighbours') / 2.8).toBeCloseTo(1, 0.6);
});

test('a larger flock keeps its density', () => {
  const first = (birds) =>
    run(flocking, { seed: 1, params: { size: 'large', birds, steps: 1 } }).finish().metrics;
  expect(first(6400).meanNeighbours).toBeCloseTo((400 / 150 ** 2) * Math.PI * 15 ** 2, 0);
});

test('the town settles, one person to a cell', () => {
  const town = run(schelling, { seed: 1 }).finish().snapshot;
  expect(town.count(person, { happy: true })).toBeGreaterThan(980);
  expect(new Set(town.all(person).map(({ position }) => `${position.x},${position.y}`)).size).toBe(
    1000,
  );
  expect(meanOver(10, schelling, 'small', 'moves') / 1650).toBeCloseTo(1, 0.7);
});

test('wolves and sheep coexist, with the usual number of activations', () => {
  const { activations, sheep, wolves } = run(wolfSheep, {
    seed: 1,
    params: { size: 'large' },
  }).finish().metrics;
  expect(activations / 440_000).toBeCloseTo(1, 0.7);
  expect(Math.min(sheep, wolves)).toBeGreaterThan(500);
});
