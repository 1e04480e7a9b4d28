// A utility chooser, written on the public API alone, ranks with the built-in deciders.
import { checkpoint, decider, explain, inspected, kind, machine, memory, model } from 'pincer';
import { restart, resume, run, simultaneous, weighted, weightOf } from 'pincer';
import { follow, team } from 'pincer/strategy';
import { expect, test } from 'vitest';

/** Does the option with the highest weighted score, and restarts the one that it turns away from. */
function utility(name, options) {
  const current = memory(name, '');
  const leave = (self, input) => {
    restart(options[current.get(self)]?.do, self, input);
    current.set(self, '');
  };
  const choose = (self, input) => {
    const scores = {};
    for (const [option, { score }] of Object.entries(options))
      scores[option] = score(self, input) * weightOf(option);
    const best = Object.keys(scores).reduce((a, b) => (scores[b] > scores[a] ? b : a));
    if (best !== current.get(self)) leave(self, input);
    current.set(self, best);
    if (inspected()) explain({ by: 'utility', name, summary: `${name}: ${best}`, detail: scores });
    return options[best].do(self, input);
  };
  return decider(choose, {
    name,
    states: Object.keys(options),
    state: (recall) => recall(current) || undefined,
    leave,
    parts: Object.values(options).map((option) => option.do),
  });
}

const cat = kind('cat', { did: '' });
const doing = (decide) =>
  cat.does(({ act }) => act((self, tick) => void (self.did += decide(self, tick))));
const home = (decide, ...before) =>
  model('home', { setup: (world) => world.spawn(cat), stages: [...before, doing(decide)] });
const deeds = (definition, ticks) => run(definition, { seed: 1 }).step(ticks).all(cat)[0].did;

/** It stalks in its first turn, and pounces from then on. */
const hunt = machine('hunt', {
  states: {
    begin: { to: { stalk: 1 } },
    stalk: { do: () => 's', to: { pounce: 1 } },
    pounce: () => 'p',
  },
});
const wants = utility('wants', {
  nap: { score: (_, tick) => (tick === 3 ? 3 : 1), do: () => 'n' },
  prowl: { score: () => 2, do: hunt },
});

test('a machine nests in it, and restarts when it is chosen again', () => {
  expect(deeds(home(wants), 5)).toBe('spnsp');
});

test('it nests in a machine, which restarts it and the machine within it', () => {
  const day = machine('day', {
    states: {
      out: { do: wants, to: { in: (_, tick) => tick === 6 } },
      in: { do: () => 'i', to: { out: 1 } },
    },
  });
  expect(deeds(home(day), 8)).toBe('spnspisp');
});

test('weights reach its states and those of its parts, and a wrong one is refused', () => {
  expect(deeds(home(weighted(wants, { nap: 5 })), 2)).toBe('nn');
  expect(deeds(home(weighted(weighted(wants, { nap: 1.5 }), { nap: 1.5 })), 2)).toBe('nn');
  expect(deeds(home(weighted(wants, { pounce: 0 })), 2)).toBe('ss');
  expect(() => weighted(wants, { npa: 5 })).toThrow(/has no "npa"/);
});

test("a team's strategy weighs it", () => {
  const under = (weights) => {
    const cats = team('cats', {
      members: cat,
      strategies: { lazy: { policies: ['wants'], weights } },
    });
    return home(follow(cats, { wants }), cats);
  };
  expect(deeds(under({ nap: 5 }), 2)).toBe('nn');
  expect(() => deeds(under({ sleep: 5 }), 2)).toThrow(/weighs "sleep"/);
});

test('its state is in the snapshot, so a run resumes exactly', () => {
  const definition = home(wants);
  const running = run(definition, { seed: 1 });
  const napping = running.step(3);
  const resumed = resume(definition, checkpoint(running));
  expect(wants.stateOf(napping.all(cat)[0], napping)).toBe('nap');
  expect(hunt.stateOf(napping.all(cat)[0], napping)).toBeUndefined();
  expect(resumed.step(2).hash).toBe(running.step(2).hash);
});

test('its reason comes before that of the part that it chose', () => {
  const running = run(home(wants), { seed: 1 });
  const traces = [];
  running.inspect(running.snapshot.all(cat)[0].id).subscribe((trace) => traces.push(trace));
  running.step();
  expect(traces[0].reasons).toMatchObject([
    { by: 'utility', name: 'wants', detail: { nap: 1, prowl: 2 } },
    { by: 'machine', name: 'hunt' },
  ]);
});

test('it takes on the needs of its parts', () => {
  const bite = decider(() => 'b', { needsSequential: 'a bite' });
  const fierce = utility('fierce', { bite: { score: () => 1, do: bite } });
  expect(() => simultaneous(cat.does(({ decide }) => decide(fierce)))).toThrow(/a bite/);
});

test('weights do not reach a run that is stepped under them', () => {
  const coin = machine('coin', { states: { heads: () => 'h', tails: () => 't' } });
  const rollout = decider(() => deeds(home(coin), 20), { parts: [coin] });
  expect(deeds(home(weighted(rollout, { tails: 0 })), 1)).toBe(deeds(home(coin), 20));
});

test('a misspelt trait is refused', () => {
  expect(() => decider(() => 1, { part: [] })).toThrow(/Did you mean "parts"/);
});
