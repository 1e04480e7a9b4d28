import type { Snapshot } from 'pincer';
import { look, view, type Mark } from 'pincer/live';
import queue, { counter, customer } from './model.js';

const ROW = 16;

/** The line winds away from the counter, and each customer shows the seconds waited. */
function marks(snapshot: Snapshot): Mark[] {
  const line = snapshot.all(customer).slice(0, 6 * ROW);
  const people = line.flatMap(({ arrived }, i): Mark[] => {
    const row = Math.floor(i / ROW);
    const at = { x: row % 2 ? ROW - (i % ROW) : 1 + (i % ROW), y: -1.5 * row };
    return [
      { circle: at, radius: 0.4, colour: i === 0 ? 'orange' : 'blue', fill: 0.3 },
      { text: (snapshot.time - arrived).toFixed(0), at },
    ];
  });
  const desk: Mark = { line: [-0.6, 0.6].map((y) => ({ x: 0.2, y })), width: 6 };
  const caption = `${snapshot.count(customer)} in the system at ${snapshot.time.toFixed(2)} s`;
  return [desk, { text: caption, at: { x: ROW / 2, y: 1 } }, ...people];
}

export default view(queue, {
  about: 'Customers arrive at random, and one counter serves them in turn.',
  params: { step: 0.25 },
  speed: 5,
  bounds: [-1, -8.5, ROW + 1, 1.5],
  looks: [look(counter, { shape: 'none' }), look(customer, { shape: 'none' })],
  marks,
  charts: { meanInSystem: 'ink', inSystem: 'blue' },
});
