// What one operator adds to a turn, from pincer/operators and from RxJS, once a run has settled.
import { kind, model, Random, run, sequential } from 'pincer';
import * as ours from 'pincer/operators';
import * as rxjs from 'rxjs';
import { race, table } from '../harness.js';

const STEP = 0.1;
const unit = kind('unit', { level: 0, turns: 0 });

/** Each takes numbers or records alike, and `level` reads either. */
const OPERATORS = {
  map: ({ map }) => map((value) => value),
  filter: ({ filter }, level) => filter((value) => level(value) >= 0),
  tap: ({ tap }) => tap(() => undefined),
  scan: ({ scan }, level) => scan((sum, value) => sum + level(value), 0),
  distinctUntilChanged: ({ distinctUntilChanged }) => distinctUntilChanged(),
  pairwise: ({ pairwise }) => pairwise(),
  skip: ({ skip }) => skip(1),
  take: ({ take }) => take(1e9),
  throttleTime: ({ throttleTime }) => throttleTime(200),
  debounceTime: ({ debounceTime }) => debounceTime(50),
  auditTime: ({ auditTime }) => auditTime(200),
  delay: ({ delay }) => delay(300),
  bufferTime: ({ bufferTime }) => bufferTime(500),
  remember: ({ remember }) => remember?.(500),
  sequence: ({ sequence, wait }) => sequence?.(() => ['aim', wait(200), 'fire', wait(300)]),
};

const INPUTS = {
  numbers: [({ decide }) => decide((self, tick) => self.level + tick), (value) => value],
  percepts: [({ sense }) => sense({ level: (self) => self.level }), ({ level }) => level],
};

/** A function that runs `ticks` more ticks of a chain with `operator` in its middle. */
function contender(operator, { agents, ticks, source, stage }) {
  const behaviour = unit.does((verbs) =>
    rxjs.pipe(
      source(verbs),
      operator,
      verbs.act((self) => void self.turns++),
    ),
  );
  const running = run(
    model('operators', {}, () => ({
      step: STEP,
      setup: (world) => world.populate(unit, agents, (i) => ({ level: i })),
      stages: [stage(behaviour)],
    })),
    { seed: 1 },
  );
  return () => void running.step(ticks);
}

/** The same turns with no engine: one subscription for each agent, fed in a shuffled order. */
function bareRxjs(operator, { agents, ticks }) {
  const subscribers = [];
  const turns = new Int32Array(agents);
  for (let i = 0; i < agents; i++)
    new rxjs.Observable((subscriber) => void subscribers.push(subscriber))
      .pipe(operator)
      .subscribe(() => turns[i]++);
  const order = new Random(1).shuffled(subscribers.keys());
  return () => {
    for (let tick = 0; tick < ticks; tick++) for (const i of order) subscribers[i].next(tick);
  };
}

/** The nanoseconds by which a turn with `operator` exceeds one without, as a difference of medians. */
async function added(operator, setting, make = contender) {
  if (!operator) return undefined;
  const { agents, ticks, rounds } = setting;
  const contenders = { bare: make(rxjs.identity, setting), piped: make(operator, setting) };
  const { bare, piped } = await race(contenders, { rounds, warmUp: 3 });
  return Math.round(((piped.ms - bare.ms) * 1e6) / agents / ticks);
}

const rows = [];
for (const [name, make] of Object.entries(OPERATORS)) {
  const row = { operator: name };
  for (const [input, [source, level]] of Object.entries(INPUTS)) {
    const setting = { agents: 20_000, ticks: 10, rounds: 9, source, stage: rxjs.identity };
    row[input] = await added(make(ours, level), setting);
    if (input !== 'numbers') continue;
    row['numbers, RxJS'] = await added(make(rxjs, level), { ...setting, ticks: 5, rounds: 3 });
  }
  rows.push(row);
}
table('Nanoseconds that an operator adds to a turn, at 20,000 agents', rows);

const [source] = INPUTS.numbers;
const setting = { agents: 8000, ticks: 10, rounds: 21, source };
const stateless = () => OPERATORS.map(rxjs);
table("Nanoseconds that RxJS's own map adds to a turn, at 8,000 agents", [
  {
    simultaneous: await added(stateless(), { ...setting, stage: rxjs.identity }),
    sequential: await added(stateless(), { ...setting, stage: sequential }),
    'RxJS alone, in a random order': await added(stateless(), setting, bareRxjs),
  },
]);
