import type { Snapshot } from 'pincer';
import { look, view, type Mark } from 'pincer/live';
import queue, { counter, customer } from './model.js';

const ROW = 16;
const SERVED = { name: 'being served', colour: 'orange' };
const WAITING = { name: 'waiting', colour: 'blue' };

/** The line winds away from the counter, and each customer shows the seconds waited. */
function marks(snapshot: Snapshot): Mark[] {
  const line = snapshot.all(customer).slice(0, 6 * ROW);
  const people = line.flatMap(({ arrived }, i): Mark[] => {
    const row = Math.floor(i / ROW);
    const at = { x: row % 2 ? ROW - (i % ROW) : 1 + (i % ROW), y: -1.5 * row };
    return [
      { ...(i === 0 ? SERVED : WAITING), circle: at, radius: 0.4, fill: 0.3 },
      { text: (snapshot.time - arrived).toFixed(0), at },
    ];
  });
  const desk: Mark = { name: 'counter', line: [-0.6, 0.6].map((y) => ({ x: 0.2, y })), width: 6 };
  const caption = `${snapshot.count(customer)} in the system at ${snapshot.time.toFixed(2)} s`;
  return [desk, { text: caption, at: { x: ROW / 2, y: 1 } }, ...people];
}

export default view(queue, {
  about:
    'Customers arrive at random, and one counter serves them in turn. The number on each is the seconds since they came.',
  tips: [
    'Set the speed to max, and watch the mean settle at arrival ÷ (service − arrival).',
    'Raise arrival to 0.95, and the line grows long.',
  ],
  params: { step: 0.25 },
  speed: 5,
  bounds: [-1, -8.5, ROW + 1, 1.5],
  looks: [look(counter, { shape: 'none' }), look(customer, { shape: 'none' })],
  marks,
  charts: {
    meanInSystem: { name: 'mean customers so far', colour: 'ink' },
    inSystem: { name: 'customers', colour: 'blue' },
  },
  hints: {
    arrival: 'Customers a second.',
    service: 'Customers that the counter can serve a second.',
  },
  ending: (_, { arrival, service }, { meanInSystem }) =>
    `There were ${meanInSystem.toFixed(2)} customers on average. ` +
    (arrival < service
      ? `In the long run, theory gives ${(arrival / (service - arrival)).toFixed(2)}.`
      : 'They come as fast as they are served, so the line has no limit.'),
});
