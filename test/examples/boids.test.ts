import { run } from 'pincer';
import boids from 'pincer/examples/boids';
import { expect, test } from 'vitest';

test.each([2, 3])('the flock aligns in %iD', (dimensions) => {
  const flight = run(boids, { seed: 'test', params: { dimensions, birds: 150 } });
  expect(flight.metrics.polarization).toBeLessThan(0.25);
  flight.step(900);
  expect(flight.metrics.polarization).toBeGreaterThan(0.8);
});
