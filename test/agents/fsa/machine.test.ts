import fc from 'fast-check';
import {
  after,
  checkpoint,
  decider,
  kind,
  machine,
  model,
  resume,
  run,
  sequential,
  weighted,
} from 'pincer';
import { given } from 'pincer/testing';
import { expect, test } from 'vitest';

const ant = kind('ant', { did: '', zeal: 1 });
const saying = (...words) => Object.fromEntries(words.map((word) => [word, () => word]));
const trial = (diagram, mind, options) =>
  given(diagram).through(ant, ({ decide }) => decide(mind), options);
const on = (letter) => (self, input) => input === letter;

const colony = (mind, count, fields = {}) =>
  model('colony', {
    setup: (world) => world.populate(ant, count, fields),
    stages: [ant.does(({ act }) => act((self) => (self.did = mind(self))))],
  });

function shares(mind, ticks = 1, fields = {}) {
  const ants = run(colony(mind, 4000, fields), { seed: 'shares' })
    .step(ticks)
    .all(ant);
  return (word) => ants.filter(({ did }) => did === word).length / ants.length;
}

test('a guard moves the agent, and its new state decides in the same turn', () => {
  const mind = machine('mood', {
    states: {
      graze: { do: () => 'g', to: { flee: on('w') } },
      flee: { do: () => 'f', to: { graze: after(0.003) } },
    },
  });
  trial('aawaaaa', mind).expect('ggfffgg');
});

test("the first guard that holds wins, and the machine's own come before a state's", () => {
  const mind = machine('order', {
    to: { c: on('x') },
    states: {
      a: { do: () => 'a', to: { b: () => true } },
      b: { do: () => 'b', to: { a: 1, c: on('y') } },
      c: { do: () => 'c', to: { a: 1 } },
    },
  });
  trial('xaaya', mind).expect('cabca');
});

test('a sub-machine restarts on each entry, and is left from the inside out', () => {
  const log = [];
  const hooks = (name) => ({ enter: () => log.push(`+${name}`), exit: () => log.push(`-${name}`) });
  const inner = machine('inner', {
    states: {
      one: { do: () => 'p', to: { two: after(0.001) } },
      two: { do: () => 'q', ...hooks('two') },
    },
  });
  const outer = machine('outer', {
    states: {
      work: { do: weighted(inner, { two: 2 }), to: { rest: on('r') }, ...hooks('work') },
      rest: { to: { work: 1 } },
    },
  });
  trial('aaaraa', outer).expect('pqq-pq');
  expect(log).toEqual(['+work', '+two', '-two', '-work', '+work', '+two']);
});

test('chances give the stationary distribution of their Markov chain', () => {
  const mind = machine('weather', {
    states: {
      dry: { do: () => 'dry', to: { wet: 0.1 } },
      wet: { do: () => 'wet', to: { dry: 0.3 } },
    },
  });
  expect(shares(mind, 20)('wet')).toBeCloseTo(0.1 / (0.1 + 0.3), 1.5);
});

test('the chance of a state is personality × policy × strategy', () => {
  const weight = fc.double({ min: 0.1, max: 5, noNaN: true });
  fc.assert(
    fc.property(weight, weight, weight, (zeal, policy, strategy) => {
      const mind = machine('mind', {
        states: saying('dig', 'nap'),
        weights: (self) => ({ dig: self.zeal }),
      });
      const share = shares(weighted(weighted(mind, { dig: policy }), { nap: strategy }), 1, {
        zeal,
      });
      expect(Math.abs(share('dig') - (zeal * policy) / (zeal * policy + strategy))).toBeLessThan(
        0.03,
      );
    }),
    { seed: 1, numRuns: 10 },
  );
});

test('weights reach sub-machines, end with their call, and do not touch a guard', () => {
  const inner = machine('inner', { states: saying('a', 'b') });
  const outer = machine('outer', { states: { only: inner } });
  const [noA, noB] = [weighted(outer, { a: 0 }), weighted(outer, { b: 0 })];
  trial('xyxy', (self, input) => (input === 'x' ? noA : noB)(self, input)).expect('baba');
  const door = machine('door', {
    states: { a: { do: () => 'a', to: { b: () => true } }, b: () => 'b' },
  });
  trial('xx', weighted(door, { b: 0 })).expect('bb');
});

test('the state is in the snapshot, so a run resumes without a replay', () => {
  const mind = machine('mind', {
    states: { a: { do: () => 'a', to: { b: 0.3 } }, b: { do: () => 'b', to: { a: after(2) } } },
  });
  const ants = colony(mind, 20);
  const first = run(ants, { seed: 1 });
  const { populations } = first.step(5);
  expect(populations.ant.memories.mind).toEqual(first.snapshot.all(ant).map(({ did }) => did));
  const saved = checkpoint(first);
  expect(saved.replay).toBe(false);
  expect(resume(ants, saved).step(9).hash).toBe(first.step(9).hash);
});

test('it says why, with the chances', () => {
  const mind = machine('mind', { states: saying('a', 'b'), weights: { a: 0, b: 3 } });
  const running = run(
    colony((self) => `${mind.stateOf(self)} ${mind(self)} ${mind.stateOf(self)}`, 1),
  );
  const reasons = [];
  running.inspect(0).subscribe((trace) => reasons.push(...trace.reasons));
  expect(running.step().all(ant)[0].did).toBe('undefined b b');
  expect(reasons).toMatchObject([
    { summary: 'mind: a → b (100%)', detail: { chances: { a: 0, b: 1 } } },
  ]);
});

test('it says which guard held, by its name or its code', () => {
  const bored = () => true;
  const mind = machine('mind', {
    states: {
      a: { do: () => 'a', to: { b: bored } },
      b: { do: () => 'b', to: { c: (self) => self.alive } },
      c: { do: () => 'c', to: { a: after(2) } },
    },
  });
  const running = run(colony(mind, 1));
  const summaries = [];
  running.inspect(0).subscribe(({ reasons }) => summaries.push(reasons[0].summary));
  running.step(4);
  expect(summaries).toEqual([
    'mind: a → b (bored)',
    'mind: b → c (self.alive)',
    'mind: stays in c (100%)',
    'mind: c → a (after(2))',
  ]);
});

test("a state's need for a sequential stage is the machine's", () => {
  const mind = weighted(
    machine('mind', { states: { a: decider(() => 'a', { needsSequential: 'a bite' }) } }),
    {},
  );
  expect(() => trial('a', mind).expect('a')).toThrow(/a bite.*sequential/);
  expect(() => sequential(ant.does(({ decide }) => decide(mind)))).not.toThrow();
});

test.each([
  [() => machine('m', { states: {} }), /at least one state/],
  [() => machine('m', { states: { graze: { to: { grase: 1 } } } }), /no state "grase".*"graze"/],
  [() => machine('m', { states: { a: { does: () => 1 } } }), /no "does".*"do"/],
  [
    () => machine('m', { states: { a: { do: 'eat' } } }),
    /"do" of Machine "m": state "a" must be a function/,
  ],
  [() => machine('m', { states: { a: 3 } }), /state "a" must be a function/],
  [() => machine('m', { states: { a: { to: { a: -1 } } } }), /chance from "a" to "a"/],
  [() => weighted(machine('m', { states: saying('attack') }), { atack: 2 }), /"attack"/],
  [() => shares(machine('m', { states: { a: { to: { a: () => NaN } } } })), /chance from "a".*NaN/],
  [
    () => shares(machine('m', { states: saying('a'), weights: () => ({ a: -1 }) })),
    /weight of "a"/,
  ],
])('a mistake is named: %#', (make, message) => expect(make).toThrow(message));

test('a guard to its own state leaves and enters it, and starves no later guard', () => {
  const log = [];
  const note = (word) => (self, input) => log.push(`${word} ${self.world.tick}${input}`);
  const mind = machine('heart', {
    states: {
      beat: {
        do: () => 'b',
        enter: note('enter'),
        exit: note('exit'),
        to: { beat: after(2), rest: on('x') },
      },
      rest: () => 'r',
    },
  });
  trial('aaaaax', mind, { step: 1 }).expect('bbbbbr');
  expect(log).toEqual(['enter 1a', 'exit 3a', 'enter 3a', 'exit 5a', 'enter 5a', 'exit 6x']);
});

test('a chance of staying, or a guard of every state, does not enter again', () => {
  let entries = 0;
  const flee = { do: () => 'f', enter: () => entries++, to: { flee: 1, graze: on('a') } };
  const mind = machine('mood', { to: { flee: on('w') }, states: { graze: () => 'g', flee } });
  trial('awwbba', mind).expect('gffffg');
  expect(entries).toBe(1);
});

test('a timer of every state does not trap the agent in its target', () => {
  const rest = { do: () => 'r', to: { work: after(3) } };
  const mind = machine('shift', { to: { rest: after(2) }, states: { work: () => 'w', rest } });
  trial('aaaaaaaa', mind, { step: 1 }).expect('wwrrrwwr');
});
