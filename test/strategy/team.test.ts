import fc from 'fast-check';
import {
  checkpoint,
  decider,
  kind,
  machine,
  model,
  oneOf,
  resume,
  run,
  sequential,
  simultaneous,
} from 'pincer';
import {
  evaluate,
  follow,
  inferStrategy,
  oracle,
  ordersOf,
  report,
  reward,
  rollouts,
  select,
  team,
  teamsIn,
} from 'pincer/strategy';
import { watch } from 'pincer/testing';
import { map, pipe, tap, throttleTime } from 'rxjs';
import { expect, test } from 'vitest';

const ant = kind('ant', { team: oneOf('red', 'blue', 'green'), did: '', size: 0 });
const saying = (...words) => Object.fromEntries(words.map((word) => [word, () => word]));
const obeying = (plans, policies = saying('a', 'b', 'c')) =>
  ant.does(({ decide, act }) =>
    pipe(
      decide(follow(plans, policies)),
      act((self, did) => (self.did = did)),
    ),
  );
const deeds = (world) =>
  world
    .all(ant)
    .map(({ did }) => did)
    .join('');

const nest = (sizes, stages, commands = {}) =>
  model('nest', {
    setup: (world) =>
      Object.entries(sizes).forEach(([team, size]) => world.populate(ant, size, { team })),
    stages,
    commands: {
      kill: (world, id) => world.find(id).die(),
      hatch: (world) => world.spawn(ant),
      edit: (world, [id, fields]) => Object.assign(world.find(id), fields),
      ...commands,
    },
  });

function decisions(running) {
  const all = [];
  running.event$.subscribe(({ data }) => all.push(data));
  return all;
}

test.each([simultaneous, sequential])(
  'members follow the policies of their roles, in a %o stage',
  (stage) => {
    const red = team('red', { members: ant, strategies: { one: ['a', 'b'], two: ['c'] } });
    const script = (world) => world.tick === 3 && red.order(world, 'two');
    watch(nest({ red: 3 }, [script, red, stage(obeying(red))]), ({ world$ }) =>
      world$.pipe(map(deeds)),
    ).expect('_xxy', { _: '', x: 'aba', y: 'ccc' });
  },
);

test('whoever is lost or born, the first roles are filled and nobody else moves', () => {
  const red = team('red', { members: ant, strategies: { plan: ['a', 'b', 'c'] } });
  const colony = nest({ red: 6 }, [red, obeying(red)]);
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.subarray([0, 1, 2, 3, 4, 5]), fc.nat(2)), { maxLength: 5 }),
      (changes) => {
        const running = run(colony, { seed: 1 });
        let before = red.get(running.step()).members;
        for (const [lost, born] of changes) {
          for (const role of lost) if (role < before.length) running.send('kill', before[role]);
          for (let i = 0; i < born; i++) running.send('hatch');
          const world = running.step();
          const { members } = red.get(world);
          expect(members.toSorted((a, b) => a - b)).toEqual(world.all(ant).map(({ id }) => id));
          members.forEach((id, role) => {
            expect(world.find(ant, id).did).toBe('abc'[role % 3]);
            if (members.includes(before[role])) expect(id).toBe(before[role]);
          });
          before = members;
        }
      },
    ),
    { seed: 2 },
  );
});

test('a rank deals the roles afresh, and a defector takes a role in its new team', () => {
  const red = team('red', {
    members: ant,
    strategies: { plan: ['a', 'b'] },
    rank: ({ size }) => size,
  });
  const blue = team('blue', { members: ant, strategies: { plan: ['c'] } });
  const running = run(nest({ red: 2 }, [blue, red, obeying(red)]));
  const after = (id, fields) => (running.send('edit', [id, fields]), deeds(running.step()));
  expect([after(0, {}), after(0, { size: 1 }), after(1, { team: 'blue' })]).toEqual([
    'ab',
    'ba',
    'ac',
  ]);
  expect(() => after(0, { team: 'green' })).toThrow(/in no team/);
});

test('teams of teams hand down strategies and weights, and pass up rewards and sightings', () => {
  const mind = machine('mind', { states: saying('x', 'y', 'z') });
  const plans = { attack: ['a'], hold: { policies: ['b'], weights: { x: 0 } } };
  const [red, blue] = ['red', 'blue'].map((name) =>
    team(name, { members: ant, strategies: plans }),
  );
  const wing = team('wing', {
    members: [red, blue],
    strategies: { rest: ['hold'], split: ['attack', 'hold'] },
  });
  const army = team('army', {
    members: [wing],
    strategies: { wait: ['rest'], go: { policies: ['split'], weights: { y: 0 } } },
    start: 'go',
    evaluation: evaluate(),
    inference: { green: map(({ sightings }) => ({ belief: { count: sightings.length } })) },
  });
  const work = ant.does(({ act }) =>
    act((self) => (reward(self, 2), report(self, { agent: self.team, state: 'here' }))),
  );
  const running = run(
    nest({ red: 2, blue: 3 }, [army, obeying(plans, { a: () => 'a', b: mind }), work]),
  );
  const world = running.step(10);
  expect(deeds(world)).toBe('aazzz');
  expect(army.get(world)).toMatchObject({
    scores: { split: { mean: 10 } },
    rivals: { green: { belief: { count: 2 } } },
  });
  for (const id of [0, 1]) running.send('kill', id);
  expect(deeds(running.step())).toBe('aaa');
  expect(blue.get(running.snapshot).last).toMatchObject({
    choice: 'order',
    reason: 'wing plays split',
  });
});

test.each([undefined, select({ payoffs: { plan: { unknown: 0 } } })])(
  'advice takes effect, with selection or without: %#',
  (selection) => {
    const red = team('red', {
      members: ant,
      strategies: { plan: ['a', 'a', 'b'] },
      spare: ['c'],
      evaluation: evaluate({ explore: true, keep: ['a'] }),
      selection,
    });
    const pay = ant.does(({ act }) =>
      act((self) =>
        reward(self, self.random.normal({ a: 0, b: 1, c: 2 }[ordersOf(self).policy], 0.3)),
      ),
    );
    const running = run(nest({ red: 3 }, [red, obeying(red), pay]), { seed: 1 });
    const made = decisions(running);
    expect([...deeds(running.step(70))].sort().join('')).toBe('acc');
    expect(made.find(({ choice }) => choice === 'adapt')).toMatchObject({
      from: 'a',
      to: 'b',
      reason: /b scores .* ± /,
    });
  },
);

test('a reward earned in the moment of dying counts', () => {
  const seen = [];
  const red = team('red', {
    members: ant,
    strategies: { plan: ['a'] },
    evaluation: pipe(
      tap(({ earned }) => seen.push(earned.a)),
      evaluate(),
    ),
  });
  const sting = ant.does(({ act }) => act((self) => (reward(self, 5), self.die())));
  run(nest({ red: 2 }, [red, sting])).step(2);
  expect(seen).toEqual([10]);
});

const hands = { rock: ['a'], paper: ['b'], scissors: ['c'] };
const payoffs = {
  rock: { rock: 0, paper: -1, scissors: 1 },
  paper: { rock: 1, paper: 0, scissors: -1 },
  scissors: { rock: -1, paper: 1, scissors: 0 },
};
const habit = (state) =>
  Object.fromEntries([...'abc'].map((from) => [from, { a: 0.1, b: 0.1, c: 0.1, [state]: 0.8 }]));
const playbook = { policies: { a: habit('a'), b: habit('b'), c: habit('c') }, strategies: hands };

/** Blue watches red, who changes from rock to paper at tick 10, and green, who keeps to scissors. */
function contest(engines, sees = ['red']) {
  const blue = team('blue', {
    members: ant,
    strategies: hands,
    selection: select({ payoffs, switchCost: 0.5 }),
    ...engines,
  });
  const red = team('red', { members: ant, strategies: hands });
  const green = team('green', { members: ant, strategies: hands, start: 'scissors' });
  const look = ant.does(({ act }) =>
    act((self) =>
      report(
        self,
        self.world
          .all(ant)
          .filter(({ team }) => sees.includes(team))
          .map(({ id, did, team }) => ({ agent: id, state: did, team })),
      ),
    ),
  );
  const script = (world) => world.tick === 10 && red.order(world, 'paper');
  return nest({ blue: 2, red: 1, green: 1 }, [script, red, green, blue, obeying(hands), look]);
}

const blueStrategy = ({ world$ }) =>
  world$.pipe(map((world) => teamsIn(world).blue?.strategy[0] ?? '_'));

test('a team infers from reports, counters, and says why', () => {
  const game = contest({ inference: { red: inferStrategy(playbook) } });
  watch(game, blueStrategy).expect('_rrppppppppppps');
  const running = run(game);
  const made = decisions(running);
  running.step(20);
  expect(made.filter(({ choice }) => choice !== 'ignore')).toMatchObject([
    { team: 'blue', choice: 'counter', from: 'rock', to: 'paper', reason: /rock is likeliest/ },
    { team: 'red', choice: 'order' },
    { team: 'blue', choice: 'counter', to: 'scissors' },
  ]);
  expect(made.at(-1)).toMatchObject({
    choice: 'ignore',
    reason: 'it looks like paper, and scissors is the best reply',
  });
  expect(made.length).toBeLessThan(10);
});

test('with no reports it learns nothing, where the oracle knows at once', () => {
  watch(contest({ inference: { red: inferStrategy(playbook) } }, []), blueStrategy).expect(
    '_rrrrrrrrrrrrrr',
  );
  watch(contest({ inference: { red: oracle() } }, []), blueStrategy).expect('_rppppppppsssss');
});

test('a team watches several rivals, and resumes from its snapshot alone', () => {
  const inference = { red: inferStrategy(playbook), green: inferStrategy(playbook) };
  const game = contest({ inference, evaluation: evaluate() }, ['red', 'green']);
  const running = run(game, { seed: 1 });
  const { rivals } = teamsIn(running.step(9)).blue;
  expect(Math.min(rivals.red.belief.rock, rivals.green.belief.scissors)).toBeGreaterThan(0.9);
  expect(rivals.green.seen).toEqual({ 3: { agent: 3, state: 'c', team: 'green', tick: 8 } });
  const saved = structuredClone(checkpoint(running));
  expect(saved.replay).toBe(false);
  expect(resume(game, saved).step(12).hash).toBe(running.step(12).hash);
});

test('any operator can stand in an engine', () => {
  const selection = pipe(throttleTime(6000), select({ payoffs }));
  watch(contest({ inference: { red: oracle() }, selection }), blueStrategy).expect(
    '_rpppppppppppps',
  );
});

test('rollouts run inside a tick, on what the team knows', () => {
  const duel = model('duel', { ours: 'rock', theirs: 'rock' }, ({ ours, theirs }) => ({
    setup: (world) => world.populate(ant, 7),
    stages: [],
    metrics: { won: () => payoffs[ours][theirs] },
  }));
  let known;
  const imagine = (world, knowledge) => (known = knowledge);
  const estimate = rollouts(duel, {
    params: (ours, theirs) => ({ ours, theirs }),
    metric: 'won',
    imagine,
    runs: 1,
    ticks: 1,
  });
  const selection = select({ payoffs: estimate, switchCost: 0.5 });
  watch(contest({ inference: { red: inferStrategy(playbook) }, selection }), blueStrategy).expect(
    '_rrppppppppppps',
  );
  expect(known.agents.map(({ id, team }) => `${team} ${id}`)).toEqual(['blue 0', 'blue 1']);
  expect(Object.keys(known.rivals.red.seen)).toEqual(['2']);
});

test('an inspector sees the orders', () => {
  const running = run(contest({}));
  const reasons = [];
  running.inspect(1).subscribe((trace) => reasons.push(...trace.reasons));
  running.step();
  expect(reasons).toMatchObject([{ by: 'team', summary: 'blue plays rock, in which role 1 is a' }]);
});

const red = (options) => team('red', { members: ant, strategies: hands, ...options });
const started = (...stages) => run(nest({ red: 1 }, stages)).step(3);
const reporting = (seen) => ant.does(({ act }) => act((self) => report(self, seen(self))));
const unsure = map(() => ({ belief: { unknown: 1 } }));
const bee = kind('bee', {});
const hive = (name) => team(name, { members: bee, strategies: hands });

test.each([
  [() => red({ strategies: { rush: [] } }), /Strategy "rush" of Team "red" needs a list/],
  [() => red({ members: 'ant' }), /needs members/],
  [() => red({ start: 'rok' }), /no strategy "rok".*"rock"/],
  [() => red({ inference: oracle() }), /inference by rival/],
  [() => red({ selection: { payoffs } }), /must be an operator, such as select/],
  [() => red({ inference: { blue: {} } }), /must be an operator, such as inferStrategy/],
  [() => red({ selection: select }), /given select itself. Call it/],
  [() => red({ evaluation: evaluate }), /given evaluate itself. Call it/],
  [() => red({ inference: { blue: oracle } }), /given oracle itself. Call it/],
  [() => started(red({ inference: { bleu: unsure } })), /watches "bleu".*Did you mean "blue"/],
  [() => started(reporting((self) => self)), /ant 0: A sighting must say who was seen/],
  [() => team('rde', { members: ant, strategies: hands }), /No ant can be in team "rde"/],
  [() => team('army', { members: [red()], strategies: { go: ['rocks'] } }), /no strategy "rocks"/],
  [() => follow(hands, saying('a', 'b')), /no policy "c"/],
  [() => started(obeying(hands), red()), /stages before its behaviours/],
  [() => started(red(), red()), /Two teams are named "red"/],
  [() => started((world) => world.spawn(bee), hive('one'), hive('two')), /both have every bee/],
  [() => started(red({ rank: () => undefined })), /rank of agent 0/],
  [() => started(red({ inference: { blu: oracle() } })), /no team "blu"/],
  [
    () =>
      started(
        red(),
        ant.does(({ act }) => act((self) => reward(self, NaN))),
      ),
    /finite/,
  ],
  [
    () =>
      started(
        obeying(hands, {
          ...saying('a', 'b'),
          c: decider(() => 'c', { needsSequential: 'a bite' }),
        }),
      ),
    /a bite.*sequential/,
  ],
])('a mistake is named: %#', (make, message) => expect(make).toThrow(message));

test('a rival need not be a team, if no other side could be meant', () => {
  const scouts = team('scouts', { members: bee, strategies: hands, inference: { keeper: unsure } });
  const swarm = team('swarm', { members: [scouts], strategies: { go: ['rock'] } });
  expect(scouts.get(started(swarm)).rivals).toHaveProperty('keeper');
});

test('a member that reports undefined has seen nothing', () => {
  const frames = [];
  const watching = pipe(
    tap(({ sightings }) => frames.push(sightings)),
    unsure,
  );
  started(
    red({ inference: { blue: watching } }),
    reporting(() => undefined),
  );
  expect(frames).toEqual([[], []]);
});
