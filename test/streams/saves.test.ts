import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import {
  checkpoint,
  continuous,
  event,
  host,
  kind,
  loadGame,
  machine,
  model,
  oneOf,
  resume,
  run,
  saveGame,
  state,
  vec2,
} from 'pincer';
import { delay, distinctUntilChanged, map, scan } from 'pincer/operators';
import * as rx from 'rxjs';
import { describe, expect, test } from 'vitest';
import fort, * as fortParts from './fixtures/fort.js';

const { pipe } = rx;
const noise = event('noise');

describe('a hosted game', () => {
  const guard = kind('guard', { position: vec2(), alarm: 0, notes: null });
  const crate = kind('crate', { position: vec2(), weight: 1 });
  const yard = model('yard', {
    step: 0.1,
    stages: [
      guard.does(({ mergeOn, act }) =>
        pipe(
          map((tick) => tick % 3),
          mergeOn(noise),
          delay(250),
          act((self, it) => (self.alarm += (it.data ?? it) * self.random.next())),
        ),
      ),
    ],
    commands: { drop: (world, weight) => world.spawn(crate, { weight }) },
  });

  test('goes on from a save in any frame as it would have, with all that waited', () => {
    const moves = fc.array(fc.tuple(fc.nat(6), fc.nat(9)), { minLength: 30, maxLength: 30 });
    const property = fc.property(moves, fc.nat(29), fc.boolean(), (frames, saveAt, bytes) => {
      const play = (at) => {
        let ai = loadGame(yard, null, { seed: 1 });
        const guards = [ai.add(guard)];
        return frames.map(([move, n], frame) => {
          const id = guards[n % guards.length];
          if (move === 0) guards.push(ai.add(guard, { alarm: n }));
          if (move === 1) ai.add(crate);
          if (move === 2) ai.set(guard, id, { position: { x: n, y: -0 } });
          if (move === 3) ai.tell(id, noise, n);
          if (move === 4) ai.remove(id);
          if (move === 5) ai.run.send('drop', n);
          if (frame === at) ai = loadGame(yard, saveGame(ai, { bytes }));
          if (move === 6) guards.push(ai.add(guard));
          return ai.advance(0.035).snapshot.hash;
        });
      };
      expect(play(saveAt)).toEqual(play(-1));
    });
    fc.assert(property, { seed: 3, numRuns: 60 });
  });

  test('keeps any plain data, its own and the game’s', () => {
    const data = fc.anything({
      withMap: true,
      withSet: true,
      withBigInt: true,
      key: fc.constantFrom('$', 'of', 'a', '__proto__'),
    });
    const property = fc.property(data, (notes) => {
      const ai = host(yard, { seed: 1 });
      ai.add(guard, { notes });
      const { hash } = ai.advance(0.1).snapshot;
      const loaded = loadGame(yard, JSON.parse(JSON.stringify(saveGame(ai, { game: notes }))));
      expect(loaded.run.snapshot.hash).toBe(hash);
      expect(loaded.game).toEqual(notes);
    });
    fc.assert(property, { seed: 4, numRuns: 100 });
  });

  test('writes shared data once', () => {
    const route = state(
      'route',
      Array.from({ length: 500 }, (_, x) => ({ x, y: 0 })),
    );
    const follow = guard.does(({ decide }) =>
      pipe(
        decide(() => route.get()),
        delay(500),
      ),
    );
    const game = model('road', {
      step: 0.1,
      setup: (world) => world.populate(guard, 50),
      stages: [follow],
    });
    const ai = host(game);
    for (let frame = 0; frame < 6; frame++) ai.advance(0.1);
    const load = saveGame(ai);
    expect(load.length).toBeLessThan(3 * JSON.stringify(route.spec.default).length + 50 * 5 * 50);
    expect(loadGame(game, load).advance(0.2).snapshot.hash).toBe(ai.advance(0.2).snapshot.hash);
  });

  test('keeps the events of a frame that a refusal cut short', () => {
    const game = model('well', {
      space: continuous({ size: [5, 5] }),
      stages: [(world) => noise.emit(world.tick)],
    });
    const ai = host(game);
    ai.add(guard, { position: { x: 50, y: 0 } });
    expect(() => ai.advance(1)).toThrow(/outside/);
    expect(loadGame(game, saveGame(ai)).advance(0).events).toMatchObject([{ data: 1 }]);
  });

  const ORDER = { to: 'gate' };
  test.each([
    ['a constant', () => map(() => ORDER), 1],
    [
      'a delayed constant',
      () =>
        pipe(
          map(() => ORDER),
          delay(1500),
        ),
      1,
    ],
    ['a total that stays', () => scan((total) => total, { n: 1 }), 1],
    ['new objects', () => map((tick) => ({ early: tick < 2 })), 6],
  ])(
    'passes %s through distinctUntilChanged as RxJS does, whenever it is saved',
    (_, source, count) => {
      const bark = guard.does(({ act }) =>
        pipe(
          source(),
          distinctUntilChanged(),
          act((self) => self.alarm++),
        ),
      );
      const game = model('kennel', { setup: (world) => world.spawn(guard), stages: [bark] });
      // Twins are known as such once there has been a pair, which is in tick 3.
      for (const at of count > 1 ? [1, 3, 4] : [1, 2, 3, 4]) {
        const ai = host(game);
        ai.advance(at);
        expect(
          loadGame(game, saveGame(ai))
            .advance(6 - at)
            .snapshot.sum(guard, 'alarm'),
        ).toBe(count);
      }
    },
  );

  test('has a checkpoint that holds what waits, and survives JSON', () => {
    const ai = host(yard);
    ai.set(guard, ai.add(guard), { alarm: 7 });
    const [saved, json] = [checkpoint(ai.run), JSON.stringify(checkpoint(ai.run))];
    for (const running of [
      resume(yard, saved),
      resume(yard, JSON.parse(json)),
      loadGame(yard, saved).run,
    ])
      expect(running.step().sum(guard, 'alarm')).toBe(7);
    expect(() => resume(yard, JSON.parse(JSON.stringify({ ...saved })))).toThrow(
      /went through JSON/,
    );
    expect(() => host(yard, { from: saved })).toThrow(/loadGame/);
  });

  test('refuses a save that is damaged, later, or of something else', () => {
    const text = saveGame(host(yard));
    const loading = (load) => () => loadGame(yard, load);
    expect(loading(text.slice(0, -9))).toThrow(/cut short or altered/);
    expect(loading(text.replace('save 1', 'save 2'))).toThrow(/version 2/);
    expect(loading('{}')).toThrow(/not a saved game/);
    expect(loading(saveGame(host(model('other', { stages: [] }))))).toThrow(/of model "other"/);
    expect(loading(`\uFEFF${text.replace('\n', '\r\n')}\r\n`)).not.toThrow();
  });
});

describe('a chain that cannot be saved', () => {
  const guard = kind('guard', {});
  const starting = (chain) => () => loadGame(model('yard', { stages: [guard.does(chain)] }), null);

  test('is refused as a game that loads starts, with the import to change', () => {
    expect(
      starting(() =>
        pipe(
          map((x) => [x].map(String)),
          rx.throttleTime(5),
        ),
      ),
    ).toThrow(/"guard".*Import throttleTime from 'pincer\/operators'/);
    const { filter } = rx;
    expect(starting(() => pipe(delay(1), filter(Boolean)))).toThrow(/Import filter from/);
    expect(starting(() => rx.startWith([1].map(String)))).toThrow(/Import them from/);
    expect(starting(() => rx.switchMap(() => rx.EMPTY))).toThrow(
      /Write switchMap with sequence\(\)/,
    );
    const made = rx.skip(1);
    expect(starting(() => made)).toThrow(/Import them from 'pincer\/operators'/);
  });

  test("names each of RxJS's operators that pincer/operators has too", async () => {
    const ours = Object.keys(await import('pincer/operators')).filter((name) => name in rx);
    const made = rx.skip(1);
    for (const name of ours) expect(starting(() => made)).toThrow(new RegExp(`It has.* ${name},`));
    expect(ours.length).toBeGreaterThan(10);
  });

  test('still runs in a game that does not', () => {
    const ai = host(model('yard', { stages: [guard.does(() => rx.skip(1))] }));
    expect(ai.advance(1).ticks).toBe(1);
    expect(() => saveGame(ai)).toThrow(/Import skip/);
  });
});

test('a stored save of version 1 goes on as a game that was never saved', () => {
  const { guard, noise } = fortParts;
  const advance = (ai) => Array.from({ length: 7 }, () => ai.advance(0.105)).at(-1).snapshot;
  const unbroken = host(fort, { seed: 1 });
  unbroken.add(guard, { position: { x: 1, y: 2 } });
  advance(unbroken);
  unbroken.tell(0, noise, 'steps');
  unbroken.add(guard);

  const loaded = loadGame(fort, readFileSync('test/streams/fixtures/fort-1.save'));
  expect(loaded.game).toEqual({ keys: new Set(['gate']) });
  expect(advance(loaded).all(guard)).toEqual(advance(unbroken).all(guard));
});

describe('a patch', () => {
  const STATES = {
    idle: { do: () => 'idle', to: { walk: () => true } },
    walk: () => 'walk',
    dead: () => 'dead',
  };
  const version = ({
    fields,
    heroFields = {},
    states = ['idle', 'walk', 'dead'],
    operators = [],
    params = {},
    step = 1,
  }) => {
    const guard = kind('guard', { did: '', ...fields });
    const hero = kind('hero', { position: vec2(), ...heroFields });
    const mind = machine('mind', {
      states: Object.fromEntries(states.map((name) => [name, STATES[name] ?? STATES.walk])),
    });
    const think = guard.does(({ act }) =>
      pipe(
        ...operators,
        act((self, x) => void (self.did = `${mind(self, x)} ${x}`)),
      ),
    );
    return { guard, hero, game: model('keep', params, () => ({ step, stages: [think] })) };
  };
  const FIELDS = { hp: 10, mood: oneOf('calm', 'wary') };
  const saveOf = (options) => {
    const { guard, hero, game } = version({ fields: FIELDS, ...options });
    const ai = host(game, { seed: 1 });
    ai.add(guard, { mood: 'wary' });
    ai.add(hero);
    ai.advance(2);
    ai.set(guard, 0, { hp: 4 });
    ai.add(guard, { hp: 6 });
    return saveGame(ai, { game: { version: 1 } });
  };

  test('gives new fields their defaults, and finds states and choices by name', () => {
    const load = saveOf();
    const fields = { armour: 3, mood: oneOf('angry', 'wary', 'calm'), hp: 0 };
    const { guard, hero, game } = version({
      fields,
      heroFields: { mana: 9 },
      states: ['idle', 'dead', 'walk'],
    });
    // Both versions are in this one program, and no behaviour says which hero is today's.
    const ai = loadGame(game, load, { declarations: [hero] });
    expect(ai.run.snapshot.find(hero, 1).mana).toBe(9);
    expect(ai.advance(1).snapshot.all(guard)).toMatchObject([
      { armour: 3, mood: 'wary', hp: 4, did: 'walk 3' },
      { armour: 3, mood: 'angry', hp: 6 },
    ]);
  });

  test('that loses something is refused, until a migration says where it goes', () => {
    const load = saveOf({ params: { speed: 2 } });
    const { guard, game } = version({
      fields: { health: 100, mood: oneOf('calm', 'alert') },
      states: ['stroll', 'dead'],
      params: { pace: 1 },
    });
    const steps = [
      [
        /no longer has the parameter "speed".*migrate/,
        (saved) => (saved.params = { pace: saved.params.speed }),
      ],
      [
        /no longer has the field "hp".*migrate/,
        (saved) => saved.agents.guard.forEach((it) => ((it.health = 10 * it.hp), delete it.hp)),
      ],
      [
        /"mood" of kind "guard" cannot be "wary".*migrate/,
        (saved) => (saved.agents.guard[0].mood = 'alert'),
      ],
      [
        /Memory "mind" of kind "guard" cannot be "walk".*migrate/,
        (saved) => (saved.agents.guard[0].$memories.mind = 'stroll'),
      ],
    ];
    const after = (count) => {
      const migrate = (saved) =>
        saved.game.version === 1 && steps.slice(0, count).forEach(([, change]) => change(saved));
      return loadGame(game, load, { migrate }).advance(1).snapshot;
    };
    steps.forEach(([message], count) => expect(() => after(count)).toThrow(message));
    expect(after(4).all(guard)).toMatchObject([{ health: 40, mood: 'alert' }, { health: 60 }]);
  });

  test('to the step is refused', () => {
    const load = saveOf();
    expect(() => loadGame(version({ fields: FIELDS, step: 2 }).game, load)).toThrow(/step of 1 s/);
  });

  test("that only reorders a machine's states also resumes a checkpoint", () => {
    const [before, after] = [undefined, ['idle', 'dead', 'walk']].map((states) => {
      const { guard, game } = version({ states });
      return {
        guard,
        keep: model('keep', { ...game.build({}), setup: (world) => world.spawn(guard) }),
      };
    });
    const running = run(before.keep, { seed: 1 });
    running.step(2);
    expect(resume(after.keep, checkpoint(running)).step().all(after.guard)[0].did).toBe('walk 3');
  });
});

test('a checkpoint of another realm resumes, as under Jest', () => {
  const foreign = runInNewContext(`(function copy(it) {
    if (typeof it !== 'object' || it === null) return it;
    const { name } = it.constructor;
    if (name === 'Object') return Object.fromEntries(Object.entries(it).map(copy));
    const items = Array.from(it, copy);
    return name === 'Array' ? items : new globalThis[name](items);
  })`);
  const hoarder = kind('hoarder', {
    things: { kinds: new Set([1]), places: new Map([['a', {}]]) },
  });
  const score = state('score', { all: [] });
  const den = model('den', {
    setup: (world) => world.spawn(hoarder),
    stages: [() => score.update((it) => void it.all.push({}))],
  });
  const running = run(den, { seed: 1, edit: () => undefined });
  running.step(2);
  const saved = foreign(checkpoint(running));
  expect(saved).not.toBeInstanceOf(Object);
  expect(resume(den, saved).step().hash).toBe(running.step().hash);
});

test('saveGame and loadGame say what they take', () => {
  const empty = model('empty', { stages: [] });
  expect(() => saveGame(run(empty))).toThrow(/takes what host\(\) returns.*checkpoint\(\)/);
  expect(() => loadGame(saveGame(host(empty)), empty)).toThrow(/a model, and then the save/);
  expect(() => loadGame(empty, null, { migrat: Boolean })).toThrow(/Did you mean "migrate"/);
});
