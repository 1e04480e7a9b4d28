// Links and continuous time. One part can be run alone: node bench/suites/societies.js events
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import FlatQueue from 'flatqueue';
import { alarm, chronological, count, graph, kind, links, mean, model, near } from 'pincer';
import { networks, Random, randomOne, run, sequential } from 'pincer';
import epidemic from 'pincer/examples/epidemic';
import queue from 'pincer/examples/queue';
import { pipe } from 'rxjs';
import { mean as average, race, table } from '../harness.js';

/** The same questions of the same network, as links and as a `graph` with an agent on each node. */
async function queries() {
  const ties = links('ties');
  const free = kind('free', { ill: false, wealth: 0, seen: 0 });
  const seated = kind('seated', { position: 0, ill: false, wealth: 0, seen: 0 });
  const sensors = {
    'count the ill': (of, query) => count(of, { ...query, ill: true }),
    'mean of a field': (of, query) => mean(of, 'wealth', query),
    'a random one': (of, query) => randomOne(of, query),
    'list them': (of, query) => near(of, query),
    'count within two': (of, { via }) => count(of, via ? via.within(2) : 2),
  };
  const rows = [];
  for (const agents of [2000, 100_000]) {
    const edges = [...networks.random({ degree: 8 })(agents, new Random(1))];
    const values = (i) => ({ ill: i % 3 === 0, wealth: i % 10 });
    for (const [question, sensor] of Object.entries(sensors)) {
      const ticks = Math.ceil(100_000 / agents);
      const contender = (of, query, definition) => {
        const look = of.does(({ sense, act }) =>
          pipe(
            sense({ answer: sensor(of, query) }),
            act((self, { answer }) => (self.seen = answer?.length ?? +Boolean(answer))),
          ),
        );
        const running = run(model('look', { ...definition, stages: [look] }), { seed: 1 });
        return () => running.step(ticks).sum(of, 'seen');
      };
      const results = await race(
        {
          links: contender(
            free,
            { via: ties },
            {
              setup: (world) => [world.populate(free, agents, values), ties.connect(free, edges)],
            },
          ),
          graph: contender(
            seated,
            { within: 1 },
            {
              space: graph({ nodes: agents, edges, exclusive: true }),
              setup: (world) =>
                world.populate(seated, agents, (i) => ({ ...values(i), position: i })),
            },
          ),
        },
        { rounds: 3, warmUp: 1 },
      );
      if (results.links.values[0] !== results.graph.values[0]) throw new Error('They disagree.');
      const [linked, fixed] = [results.links, results.graph].map(
        ({ ms }) => (ms * 1e6) / agents / ticks,
      );
      rows.push({
        agents,
        question,
        'links, ns': linked,
        'graph, ns': fixed,
        ratio: linked / fixed,
      });
    }
  }
  table('A turn that asks one question, at a mean degree of 8', rows);
}

/** A million events in ten ticks, set-up included. Each adds one to a field. */
async function events() {
  const atom = kind('atom', { hits: 0 });
  const bell = alarm('bell');
  const hit = atom.does(({ act }) => act((self) => self.hits++));
  const rows = [];
  for (const agents of [1000, 100_000, 1_000_000]) {
    const rate = 1e5 / agents;
    const wait = (self) => bell.set(self, self.random.exponential(1 / rate));
    const rung = atom.does(({ act }) => act((self) => (self.hits++, wait(self))));
    const contender = (timed, start) => (seed) => {
      const setup = (world) => [
        world.populate(atom, agents),
        start && world.all(atom).forEach(start),
      ];
      const subject = model('atoms', { setup, stages: [chronological(timed)] });
      return run(subject, { seed }).step(10).sum(atom, 'hits');
    };
    const results = await race(
      {
        'a fixed rate': contender(hit.atRate(rate)),
        'a rate that changes': contender(hit.atRate(({ hits }) => rate * (hits % 2 ? 1.001 : 1))),
        alarms: contender(rung.on(bell), wait),
        'a bare loop': (seed) => bareEvents(agents, rate, new Random(seed)),
      },
      { rounds: 3, warmUp: 1 },
    );
    const seconds = Object.entries(results).map(([name, { ms, values }]) => [
      name,
      (ms * 1e3) / values[0],
    ]);
    rows.push({ agents, ...Object.fromEntries(seconds) });
  }
  table('Seconds for a million events', rows);
}

/** The same events from a heap and a typed array, with no agents and no snapshots. */
function bareEvents(agents, rate, random) {
  const hits = new Float64Array(agents);
  const heap = new FlatQueue(agents, Float64Array, Uint32Array);
  for (let id = 0; id < agents; id++) heap.push(id, random.exponential() / rate);
  for (let now; (now = heap.peekValue()) <= 10;) {
    const id = heap.pop();
    hits[id]++;
    heap.push(id, now + random.exponential() / rate);
  }
  return hits.reduce((sum, each) => sum + each);
}

/** Ten agents have an event in each tick, among ever more that have none. */
async function idle() {
  const atom = kind('atom', { busy: false, hits: 0 });
  const hit = atom.does(({ act }) => act((self) => self.hits++));
  const renew = atom.does(({ act }) => act((self) => [self.world.spawn(atom, self), self.die()]));
  const microseconds = async (agents, behaviour, ticks) => {
    const setup = (world) =>
      world.populate(atom, agents, (i) => ({ busy: i % (agents / 10) === 0 }));
    const stages = [chronological(behaviour.atRate(({ busy }) => +busy))];
    const running = run(model('idle', { setup, stages }), { seed: 1 });
    const { tick } = await race({ tick: () => running.step(ticks) }, { rounds: 5 });
    return (1000 * tick.ms) / ticks;
  };
  const rows = [];
  for (const agents of [100, 10_000, 1_000_000])
    rows.push({
      agents,
      'that change a field': await microseconds(agents, hit, 5000),
      'that are each a death and a birth': await microseconds(
        agents,
        renew,
        Math.min(5000, 5e6 / agents),
      ),
    });
  table('Microseconds for a tick with ten events', rows);
}

/** Everyone swaps a contact in each tick. */
async function rewiring() {
  const person = kind('person', {});
  const ties = links('ties');
  const swap = person.does(({ act }) =>
    act((self) => {
      const old = self.randomOne(person, ties);
      if (old && ties.link(self, self.randomOne(person))) ties.unlink(self, old);
    }),
  );
  const rows = [];
  for (const agents of [2000, 100_000]) {
    const ticks = Math.ceil(100_000 / agents);
    const setup = (world) => [
      world.populate(person, agents),
      ties.connect(person, networks.random({ degree: 8 })),
    ];
    const contender = (stage) => {
      const running = run(model('swap', { setup, stages: [stage] }), { seed: 1 });
      return () => running.step(ticks);
    };
    const results = await race(
      { sequential: contender(sequential(swap)), simultaneous: contender(swap) },
      { rounds: 5 },
    );
    const times = Object.entries(results).map(([name, { ms }]) => [
      name,
      (ms * 1e6) / agents / ticks,
    ]);
    rows.push({ agents, ...Object.fromEntries(times) });
  }
  table('Nanoseconds to swap a contact for a stranger', rows);
}

/** Each size has a process of its own, so that its peak of memory is its own. */
function scale() {
  const script = fileURLToPath(import.meta.url);
  const once = (people) =>
    spawnSync(process.execPath, [script, 'outbreak', people], { encoding: 'utf8' });
  table(
    'The epidemic on a random network that changes',
    [1e4, 1e5, 1e6].map((people) => JSON.parse(once(people).stdout)),
  );
}

function outbreak(size, network = 'random') {
  const params = { people: Number(size), network, beta: 1, rewiring: 0.1 };
  const start = performance.now();
  const { metrics } = run(epidemic, { seed: 1, params }).finish();
  const seconds = (performance.now() - start) / 1000;
  const peak = process.resourceUsage().maxRSS / 1024;
  console.log(
    JSON.stringify({
      people: params.people,
      'attack rate': metrics.attackRate,
      seconds,
      'peak MB': peak,
    }),
  );
}

function theory() {
  const row = (subject, params, metric, expected, runs) => {
    const values = Array.from(
      { length: runs },
      (_, i) => run(subject, { seed: `theory ${i}`, params }).finish().metrics[metric],
    );
    const found = average(values);
    const error = Math.sqrt(average(values.map((value) => (value - found) ** 2)) / (runs - 1));
    return {
      model: subject.name,
      params: JSON.stringify(params),
      runs,
      theory: `${expected}`,
      found: found.toFixed(4),
      'standard error': error,
    };
  };
  const queues = [0.5, 0.8].flatMap((arrival) =>
    [0.5, 100].map((step) =>
      row(
        queue,
        { arrival, step, seconds: 100_000 },
        'meanInSystem',
        +(arrival / (1 - arrival)).toFixed(9),
        10,
      ),
    ),
  );
  table('Against theory', [row(epidemic, { people: 10_000 }, 'attackRate', 0.7968, 40), ...queues]);
}

// A child starts with its parent's peak memory, so `scale` goes first.
const PARTS = { scale, queries, rewiring, events, idle, theory };
const [chosen, ...given] = process.argv.slice(2);
if (chosen === 'outbreak') outbreak(...given);
else if (chosen) await PARTS[chosen]();
else for (const part of Object.values(PARTS)) await part();
