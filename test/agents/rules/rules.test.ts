import { checkpoint, decider, kind, model, oneOf, resume, run, vec2 } from 'pincer';
import { above, atLeast, atMost, below, not, rules } from 'pincer/rules';
import { follow, team } from 'pincer/strategy';
import { given } from 'pincer/testing';
import { map, pipe } from 'rxjs';
import { describe, expect, test } from 'vitest';

const sheep = kind('sheep', { position: vec2(), energy: 10, did: '' });
const deciding =
  (base) =>
  ({ decide }) =>
    decide(base);

const shy = rules(
  'shy',
  {
    kind: sheep,
    sensed: { wolf: { id: 0, distance: 0 } },
    derived: { afraid: { of: 0 }, peckish: false },
    params: { range: 5 },
  },
  (rule) => [
    rule('graze').decide('graze'),
    rule('feel-hunger', 9)
      .when('self', { energy: below(20) })
      .assert('peckish'),
    rule('take-fright', 5)
      .when('wolf', { id: '?id', distance: ['?gap', below('$range')] })
      .unless('wolf', { distance: below('?gap') })
      .assert('afraid', { of: '?id' }),
    rule('flee', 3).when('afraid', { of: '?id' }).decide({ flee: '?id' }),
  ],
);
const WOLVES = {
  n: { wolf: undefined },
  f: { wolf: { id: 7, distance: 8 } },
  c: {
    wolf: [
      { id: 7, distance: 4 },
      { id: 8, distance: 2 },
    ],
  },
};
const ACTIONS = { g: 'graze', 7: { flee: 7 }, 8: { flee: 8 } };

describe('a cycle', () => {
  test('sensed and derived facts are new in each tick, and chain to an action', () => {
    given('nfcn-c', WOLVES).through(sheep, deciding(shy)).expect('gg8g-8', ACTIONS);
  });

  test('a profile changes saliences and parameters, and leaves the original alone', () => {
    const under = (profile) => given('nfc', WOLVES).through(sheep, deciding(shy.with(profile)));
    under({ params: { range: 9 } }).expect('g78', ACTIONS);
    under({ salience: { graze: 4 } }).expect('ggg', ACTIONS);
    under({ salience: { graze: 'off' } }).expect('--8', ACTIONS);
    under({ params: { range: undefined } }).expect('gg8', ACTIONS);
    expect(shy.profile).toMatchObject({ salience: { graze: 0, flee: 3 }, params: { range: 5 } });
  });

  test('equal saliences go in the order written, and a list of readings from its start', () => {
    const base = rules('tie', { sensed: { n: 0 } }, (rule) => [
      rule('first').when('n', '?n', above(1)).decide('?n'),
      rule('second').when('n').decide('second'),
    ]);
    expect([[1, 3, 2], [1], []].map((n) => base.consult({ n }).decision)).toEqual([
      3,
      'second',
      undefined,
    ]);
  });

  test('an action ends the cycle', () => {
    const base = rules('stop', { derived: { late: false } }, (rule) => [
      rule('act', 1).decide(0),
      rule('after').assert('late'),
    ]);
    expect(base.consult()).toMatchObject({ decision: 0, facts: { late: [] } });
  });

  test('a rule fires once for the same facts, even when a retraction unblocks it again', () => {
    const base = rules('once', { sensed: { n: 0 }, derived: { busy: false } }, (rule) => [
      rule('work').when('n').unless('busy').assert('busy'),
      rule('finish').when('busy').retract('busy'),
    ]);
    const names = base.consult({ n: [1, 2] }).fired.map(({ rule }) => rule);
    expect(names).toEqual(['work', 'finish', 'work', 'finish']);
  });

  test.each([
    [above(2), [3]],
    [atLeast(2), [2, 3]],
    [below(2), [1]],
    [atMost(2), [1, 2]],
    [not(2), [1, 3]],
    [2, [2]],
    [(n) => n % 2 === 1, [1, 3]],
    [[above(1), below(3)], [2]],
  ])('pattern %# lets the right numbers through', (pattern, expected) => {
    const base = rules('sift', { sensed: { n: 0 } }, (rule) => [
      rule('pass').when('n', pattern).decide(1),
    ]);
    expect([1, 2, 3].filter((n) => base.consult({ n }).decision)).toEqual(expected);
  });

  test('vectors join by value, with and without an index', () => {
    const base = rules(
      'meet',
      { sensed: { a: { at: vec2() }, b: vec2() }, derived: { both: vec2() } },
      (rule) => [rule('meet').when('b', '?at').when('a', { at: '?at' }).assert('both', '?at')],
    );
    for (const length of [3, 30]) {
      const a = Array.from({ length }, (_, x) => ({ at: { x, y: 0 } }));
      const b = [
        { y: -0, x: 2 },
        { x: 2, y: 0 },
        { x: 2, y: 1 },
      ];
      expect(base.consult({ a, b }).facts.both).toEqual([b[0]]);
    }
  });

  test("the agent's own live position joins by value, and instances of a class by identity", () => {
    const home = rules('home', { kind: sheep, sensed: { den: vec2() } }, (rule) => [
      rule('home').when('self', { position: '?at' }).when('den', '?at').decide('?at'),
    ]);
    const position = { x: 1, y: 2 };
    given('ab', { a: { den: { x: 2, y: 1 } }, b: { den: position } })
      .through(sheep, deciding(home), { fields: { position } })
      .expect('-p', { p: position });
    const clash = rules('clash', { sensed: { a: { on: null }, b: { on: null } } }, (rule) => [
      rule('clash').when('a', { on: '?day' }).when('b', { on: '?day' }).decide(true),
    ]);
    const [a, b] = [1, 2].map((time) => ({ on: new Date(time) }));
    expect([a, b].map((b) => clash.consult({ a, b }).decision)).toEqual([true, undefined]);
  });

  test('helpers bind variables and parameters, and decline with undefined', () => {
    const base = rules('help', { kind: sheep, sensed: { n: 0 }, derived: { tried: 0 } }, (rule) => [
      rule('halve')
        .when('n', '?n')
        .bind('?half', (self, { n }) => (n % 2 === 0 ? n / 2 : undefined))
        .assert('tried', '?n')
        .decide((self, variables) => (variables.half > self.energy ? variables : undefined)),
      rule('rest').decide({ nap: [1], for: [(self) => self.energy] }),
    ]);
    const { decision, facts } = base.consult({ n: [9, 4, 8] }, { energy: 3 });
    expect([decision, facts.tried]).toEqual([{ n: 8, half: 4 }, [8]]);
    expect(base.consult({ n: 4 }).decision).toEqual({ nap: [1], for: [10] });
  });

  test('modify keeps the other slots, and retract takes a pattern', () => {
    const base = rules('edit', { sensed: { job: { id: 0, left: 0 } } }, (rule) => [
      rule('work')
        .when('job', '?job', { left: above(0) })
        .modify('?job', { left: (self, { job }) => job.left - 1 }),
      rule('no change').when('job', '?job').modify('?job', { left: 0 }),
      rule('tidy', -1).retract('job', { id: above(1) }),
    ]);
    const job = [1, 2, 3].map((id) => ({ id, left: id }));
    expect(base.consult({ job }).facts.job).toEqual([{ id: 1, left: 0 }]);
  });

  test('a recursive rule finds each pair of a long chain once', () => {
    const pair = { from: 0, to: 0 };
    const base = rules(
      'reach',
      { sensed: { link: pair }, derived: { path: pair }, limit: 5050 },
      (rule) => [
        rule('link').when('link', '?link').assert('path', '?link'),
        rule('path')
          .when('path', { from: '?a', to: '?b' })
          .when('link', { from: '?b', to: '?c' })
          .assert('path', { from: '?a', to: '?c' }),
      ],
    );
    const link = Array.from({ length: 100 }, (_, from) => ({ from, to: from + 1 }));
    expect(base.consult({ link }).facts.path).toHaveLength(5050);
  });
});

describe('memory', () => {
  const facts = {
    sensed: { face: '' },
    remembered: { met: '', polite: false },
    initially: { polite: true },
  };
  const host = rules('host', facts, (rule) => [
    rule('sulk', 1).when('face', 'x').retract('polite'),
    rule('greet')
      .when('polite')
      .when('face', '?face')
      .unless('met', '?face')
      .assert('met', '?face')
      .decide('hello'),
    rule('nod').decide('nod'),
  ]);
  const faces = Object.fromEntries([...'abx'].map((face) => [face, { face }]));

  test('remembered facts and traits last, and each agent has its own', () => {
    given({ ann: 'aabab', bo: '-axb-' }, faces)
      .through(sheep, deciding(host))
      .expect({ ann: 'hnhnn', bo: '-hnn-' }, { h: 'hello', n: 'nod' });
  });

  test('memories can be set from outside, and profiles share them', () => {
    const setup = (world) => host.memories.met.set(world.all(sheep)[0], ['a']);
    given('ab', faces)
      .through(sheep, deciding(host.with({})), { setup })
      .expect('nh', { h: 'hello', n: 'nod' });
  });

  const party = (between) =>
    model('party', {
      setup: (world) => world.populate(sheep, 5, { position: { x: 0, y: 0 } }),
      stages: [
        sheep.does(({ sense, decide, act }) =>
          pipe(
            sense({ face: (self) => `guest ${self.random.int(12)}` }),
            between,
            decide(host),
            act((self, action) => (self.did += action[0])),
          ),
        ),
      ],
    });

  test('a run resumes exactly without a replay, and is the same unfused or inspected', () => {
    const fused = party((source) => source);
    const { hash } = run(fused, { seed: 1 }).step(20);
    const saved = checkpoint(run(fused, { seed: 1, ticks: 8 }).finish());
    expect(saved.replay).toBe(false);
    expect(resume(fused, saved).step(12).hash).toBe(hash);
    const watched = run(party(map((input) => input)), { seed: 1 });
    watched.inspect(2).subscribe();
    expect(watched.step(20).hash).toBe(hash);
  });
});

describe('nesting', () => {
  test('a rule delegates to another decider, and the cycle goes on if that decides nothing', () => {
    const outer = rules('outer', {}, (rule) => [
      rule('ask').delegate(shy.with({ salience: { graze: 'off' } })),
      rule('doze').decide('z'),
    ]);
    given('nc', WOLVES).through(sheep, deciding(outer)).expect('z8', ACTIONS);
  });

  test('a rule may call its own base', () => {
    const sum = rules('sum', { sensed: { n: 0 } }, (rule) => [
      rule('none').when('n', 0).decide(0),
      rule('more')
        .when('n', '?n')
        .decide((self, variables) => sum(self, { n: variables.n - 1 }) + variables.n),
    ]);
    given('a', { a: { n: 4 } })
      .through(sheep, deciding(sum))
      .expect('t', { t: 10 });
  });

  test('a team hands out rule bases as policies', () => {
    const flock = team('flock', { members: sheep, strategies: { mixed: ['shy', 'bold'] } });
    const policies = { shy, bold: shy.with({ params: { range: 1 } }) };
    const live = sheep.does(({ sense, decide, act }) =>
      pipe(
        sense({ wolf: () => WOLVES.c.wolf }),
        decide(follow(flock, policies)),
        act((self, action) => (self.did = action.flee ? 'flee' : action)),
      ),
    );
    const setup = (world) => world.populate(sheep, 2, { position: { x: 0, y: 0 } });
    const world = run(model('team', { setup, stages: [flock, live] })).step();
    expect(world.all(sheep).map(({ did }) => did)).toEqual(['flee', 'graze']);
  });

  test('a part that needs a sequential stage is refused in another', () => {
    const pushy = decider(() => 'push', { needsSequential: 'pushing' });
    const base = rules('crowd', {}, (rule) => [rule('push').delegate(pushy)]);
    expect(() => given('a').through(sheep, deciding(base)).expect('p')).toThrow(/uses pushing/);
    given('a').through(sheep, deciding(base), { sequential: true }).expect('p', { p: 'push' });
  });
});

test('a rule that was passed over names the condition that it failed, and calls no test again', () => {
  let calls = 0;
  const isBold = () => (calls++, false);
  const facts = { kind: sheep, sensed: { wolf: { id: 0, distance: 0 } } };
  const wary = rules('wary', facts, (rule) => [
    rule('flee', 5)
      .when('wolf', { distance: below(3) })
      .decide('flee'),
    rule('rest', 4).unless('wolf').decide('rest'),
    rule('eat', 3)
      .when('self', { energy: below(5) })
      .decide('eat'),
    rule('charge', 2).when('wolf').test(isBold).decide('charge'),
    rule('watch', 1).decide('watch'),
    rule('sleep')
      .when('self', { energy: below(1) })
      .decide('sleep'),
  ]);
  expect(wary.consult({ wolf: { id: 1, distance: 8 } }).passedOver).toEqual([
    { rule: 'flee', because: 'no wolf with distance below 3' },
    { rule: 'rest', because: 'it is blocked by wolf' },
    { rule: 'eat', because: 'it needs energy below 5' },
    { rule: 'charge', because: 'it fails isBold' },
  ]);
  expect(calls).toBe(1);
});

test('an inspector sees the chain of rules and facts behind the action', () => {
  const live = sheep.does(({ sense, decide }) =>
    pipe(sense({ wolf: () => WOLVES.c.wolf }), decide(shy)),
  );
  const setup = (world) => world.spawn(sheep, { position: { x: 0, y: 0 } });
  const running = run(model('why', { setup, stages: [live] }));
  const reasons = [];
  running.inspect(0).subscribe((trace) => reasons.push(...trace.reasons));
  running.step();
  const [{ by, summary, detail }] = reasons;
  expect([by, summary]).toEqual([
    'rules',
    'take-fright: wolf (id 8, distance 2), no wolf with distance below 2 → afraid (of 8); flee: afraid → (flee 8)',
  ]);
  expect(detail.chain.map(({ rule }) => rule)).toEqual(['take-fright', 'flee']);
  expect(detail.fired[0]).toEqual({
    rule: 'feel-hunger',
    matched: [{ type: 'self', value: { energy: 10 } }],
    absent: [],
    asserted: [{ type: 'peckish', value: true }],
    retracted: [],
  });
});

test('the chain includes a retraction that cleared the way', () => {
  const base = rules('gate', { sensed: { shut: false } }, (rule) => [
    rule('enter', 1).unless('shut').decide('in'),
    rule('open').retract('shut'),
  ]);
  expect(base.consult({ shut: true }).chain.map(({ rule }) => rule)).toEqual(['open', 'enter']);
});

describe('mistakes', () => {
  const facts = {
    kind: sheep,
    sensed: { wolf: { id: 0, coat: oneOf('grey', 'white'), at: vec2() } },
    derived: { afraid: false, count: 0 },
    params: { range: 5 },
  };
  const build = (write) => rules('flock', facts, (rule) => [write(rule('r'), rule)].flat());
  const wolf = { id: 1, coat: 'grey', at: { x: 0, y: 0 } };

  test.each([
    [(r, rule) => [r.decide(1), rule('r').decide(2)], 'has two rules named "r"'],
    [
      (r) => r.when('wolf', { id: '?id' }).decide({ to: '?ib' }),
      /"r" of "flock" uses \?ib.*mean "\?id"/,
    ],
    [(r) => r.when('wolf', { id: above('?n') }).decide(1), 'uses ?n, which no earlier when()'],
    [(r) => r.unless('wolf', { id: '?id' }).decide(1), 'uses ?id'],
    [(r) => r.assert('count', '?n'), 'uses ?n'],
    [(r) => r.retract('?wolf'), 'uses ?wolf'],
    [(r) => r.decide('$rang'), /no parameter. Did you mean "\$range"/],
    [(r) => r.when('count', '?range').decide(1), '"range" is a parameter'],
    [(r) => r.when('wolves').decide(1), 'the fact "wolves", which is not declared'],
    [(r) => r.when('wolf', { cost: 1 }).decide(1), 'has no "cost". Did you mean "coat"?'],
    [(r) => r.when('wolf', { coat: 'gray' }).decide(1), 'Did you mean "grey"?'],
    [(r) => r.when('wolf', { coat: above(1) }).decide(1), '"wolf.coat" is not a number'],
    [(r) => r.when('wolf', { id: undefined }).decide(1), 'must be a number, not undefined'],
    [(r) => r.when('wolf', { at: { x: '?x' } }).decide(1), 'is matched as a whole'],
    [(r) => r.when('afraid', false).decide(1), 'is a flag'],
    [(r) => r.assert('afraid', false), 'is a flag'],
    [(r) => r.assert('wolf', { id: 'one' }), '"wolf.id" must be a number'],
    [(r) => r.assert('self', {}), 'cannot assert "self"'],
    [(r) => r.when('wolf', { id: '?id' }).retract('?id'), 'stands for one whole fact'],
    [(r) => r.assert('afraid').when('wolf'), 'has when() after assert()'],
    [(r) => r.when('wolf'), 'does nothing'],
    [(r, rule) => rule('s', NaN).decide(1), 'salience of rule "s" must be a finite number'],
  ])('mistake %# is refused when the base is built', (write, message) => {
    expect(() => build(write)).toThrow(message);
  });

  test('wrong declarations and profiles are refused', () => {
    const declare = (options) => () => rules('x', options, () => []);
    expect(declare({ sensed: { a: 0 }, derived: { a: 0 } })).toThrow('two facts named "a"');
    expect(declare({ sensed: { a: [] } })).toThrow('Give one example');
    expect(declare({ sense: {} })).toThrow('Did you mean "sensed"?');
    expect(declare({ remembered: { a: 0 }, initially: { a: 'one' } })).toThrow('not "one"');
    expect(() => shy.with({ salience: { fle: 1 } })).toThrow('Did you mean "flee"?');
    expect(() => shy.with({ params: { range: '3' } })).toThrow('"range" of "shy" must be a number');
  });

  test('wrong input and wrong helpers are refused when they are met, and the base recovers', () => {
    const base = build((r) =>
      r.when('wolf', { id: '?id' }).assert('count', (self, { id }) => id / id),
    );
    expect(() => base.consult({ wolves: [] })).toThrow('has no "wolf". It has: wolves.');
    expect(() => base.consult({ wolf: 3 })).toThrow('must be a record with id, coat, at, not 3');
    expect(() => base.consult({ wolf: {} })).toThrow('A "wolf" fact has no "id"');
    expect(() => base.consult({ wolf: { ...wolf, id: 0 } })).toThrow('must be a number, not NaN');
    expect(base.consult({ wolf }).facts.count).toEqual([1]);
    expect(() => build((r) => r.decide((self, { id }) => id)).consult({ wolf })).toThrow(
      'uses ?id',
    );
    expect(() => build((r) => r.test(async () => false).decide(1)).consult({ wolf })).toThrow(
      'promise',
    );
  });

  test('a loop stops at the limit, and only its own rules are named', () => {
    const base = build((r, rule) => [
      r.assert('count', 0),
      rule('up').when('count', ['?n', 0]).modify('?n', 1),
      rule('down').when('count', ['?n', 1]).modify('?n', 0),
    ]);
    expect(() => base.consult({ wolf })).toThrow(
      'fired 10000 times in one cycle, and these were still firing: "up", "down".',
    );
  });
});
