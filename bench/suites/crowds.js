// Pedestrians against DetourCrowd, and against people: `npm run bench -- crowds [speed|doors|cases]`.
import { run } from 'pincer';
import evacuation, { floorPlan, person } from 'pincer/examples/evacuation';
import { corner, corridor, counterflow, hall, RADIUS, speedAt } from '../crowds/cases.js';
import { inDetour, TUNINGS } from '../crowds/detour.js';
import { figure, mean, race, table } from '../harness.js';

const parts = { speed, doors, cases };
const chosen = process.argv.slice(2).filter((name) => name in parts);
const seeds = (count) => Array.from({ length: count }, (_, i) => `crowds ${i}`);
const span = (values) => `${figure(Math.min(...values))}–${figure(Math.max(...values))}`;
for (const name of chosen.length > 0 ? chosen : Object.keys(parts)) await parts[name]();

/** The first 20 seconds of the evacuation example, and the same people in DetourCrowd. */
async function speed() {
  const [rounds, warmUp, ticks, doorWidth] = [16, 4, 20, 2.4];
  const rows = [];
  for (const people of [1000, 10_000]) {
    const running = run(evacuation, { seed: 'speed', params: { people, doorWidth } });
    const places = () => running.snapshot.all(person).map(({ position }) => position);
    const plan = floorPlan(people, doorWidth);
    const crowds = {
      pincer: { step: () => running.step().count(person), places },
    };
    for (const [name, tuning] of Object.entries(TUNINGS))
      crowds[name] = inDetour(plan, places(), tuning);
    const inside = (crowd) => crowd.places().filter(({ x }) => x < plan.side).length;
    // Pincer's people leave the run, so each contender is charged for those that it has moved.
    const lap =
      ({ step }) =>
      () =>
        mean(Array.from({ length: ticks }, () => step() ?? people));
    const laps = Object.entries(crowds).map(([name, crowd]) => [name, lap(crowd)]);
    const results = await race(Object.fromEntries(laps), { rounds, warmUp });
    const each = ({ ms, values }) => (1000 * ms) / ticks / mean(values);
    for (const [contender, crowd] of Object.entries(crowds))
      rows.push({
        people,
        contender,
        µs: each(results[contender]),
        '× pincer': each(results[contender]) / each(results.pincer),
        'worst overlap, cm': (100 * worstOverlap(crowd.places())).toFixed(2),
        flow: (people - inside(crowd)) / running.snapshot.time / doorWidth,
      });
  }
  table('A room empties: one person for one step', rows);
}

function worstOverlap(places) {
  const sorted = places.toSorted((a, b) => a.x - b.x);
  let least = 2 * RADIUS;
  sorted.forEach((a, i) => {
    for (let j = i + 1; j < sorted.length && sorted[j].x - a.x < least; j++)
      least = Math.min(least, Math.hypot(sorted[j].x - a.x, sorted[j].y - a.y));
  });
  return 2 * RADIUS - least;
}

function doors() {
  const rows = [0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.5, 1.8, 2, 2.5].map((doorWidth) => {
    const params = { people: 200, doorWidth };
    const results = seeds(5).map((seed) => run(evacuation, { seed, params }).finish().metrics);
    const flows = results.map(({ flow }) => flow);
    const stuck = results.reduce((sum, { left }) => sum + params.people - left, 0);
    return { 'door, m': doorWidth, flow: mean(flows), range: span(flows), stuck };
  });
  table('200 people at a door, on 5 seeds: people for each metre and second', rows);
}

function cases() {
  const all = {
    'RiMEA 1': corridor,
    'RiMEA 6': corner,
    ...Object.fromEntries(
      [0, 10, 50, 100].map((against) => [
        `IMO 8, ${against} against`,
        (options) => counterflow(against, options),
      ]),
    ),
    'IMO 9, 4 exits': (options) => hall(4, options),
    'IMO 9, 2 exits': (options) => hall(2, options),
  };
  const rows = Object.entries(all).map(([name, play]) => {
    const results = seeds(3).map((seed) => play({ seed }));
    const seconds = results.map((result) => result.seconds);
    const stuck = results.reduce((sum, result) => sum + result.stuck, 0);
    return { case: name, seconds: mean(seconds), range: span(seconds), stuck };
  });
  table('Standard cases, on 3 seeds', rows);
  table(
    'Speed in a corridor, in metres a second',
    [0.5, 1, 2, 3, 4].map((density) => ({
      'people a square metre': density,
      pincer: mean(seeds(3).map((seed) => speedAt(density, seed))),
      Weidmann: 1.34 * (1 - Math.exp(-1.913 * (1 / density - 1 / 5.4))),
    })),
  );
}
