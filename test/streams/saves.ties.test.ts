// Saved games that hold links, references and pending events.
import {
  alarm,
  chronological,
  event,
  host,
  kind,
  links,
  loadGame,
  model,
  oneOf,
  reference,
  saveGame,
} from 'pincer';
import { run, vec2 } from 'pincer';
import { delay } from 'pincer/operators';
import { pipe } from 'rxjs';
import { describe, expect, test } from 'vitest';

const order = event('order');

function version({
  fields = {},
  linked = { fields: { trust: 1, sort: oneOf('kin', 'pal') } },
  names = { links: 'friends', alarm: 'bell' },
  intervals = [10],
} = {}) {
  const post = kind('post', {});
  const guard = kind('guard', { position: vec2(), hp: 9, boss: reference(), ...fields });
  const friends = links(names.links, linked);
  const bell = alarm(names.alarm);
  const says = (what) => guard.does(({ act }) => act(({ world, id }) => world.emit(what, id)));
  const game = model('watch', {
    setup: (world) => {
      world.populate(guard, 3, (i) => ({ boss: i > 0 ? 0 : undefined }));
      world.spawn(post);
      friends.link(0, 1, { trust: 5, sort: 'pal' });
      friends.link(2, 0);
      bell.set(1, 3.5);
    },
    stages: [
      chronological(
        says('bell').on(bell),
        says('cough').atRate((self) => friends.degree(self)),
        ...intervals.map((seconds) => says(`every ${seconds}`).every(seconds)),
      ),
    ],
  });
  return { post, guard, friends, game };
}

function saveOf(options) {
  const { guard, game } = version(options);
  const ai = loadGame(game, null, { seed: 1 });
  ai.advance(2.5);
  ai.set(guard, 2, { boss: undefined });
  ai.add(guard, { boss: 1 });
  return { ai, load: saveGame(ai) };
}

const eventsOf = (ai, seconds) =>
  Array.from({ length: seconds }, () => ai.advance(1).events).flat();
const timesOf = (events, what) =>
  events.filter(({ type, data }) => type === what && data === 1).map(({ time }) => time);

test('a save goes on as the game would have, with or without a migration that changes nothing', () => {
  for (const migrate of [undefined, () => undefined]) {
    const { ai, load } = saveOf();
    const { guard, game } = version();
    const loaded = loadGame(game, load, { migrate });
    const events = eventsOf(loaded, 9);
    expect(events).toEqual(eventsOf(ai, 9));
    expect([timesOf(events, 'bell'), timesOf(events, 'every 10')]).toEqual([[3.5], [10]]);
    expect(loaded.run.snapshot.hash).toBe(ai.run.snapshot.hash);
    expect(loaded.run.snapshot.all(guard).map(({ boss }) => boss)).toEqual([
      undefined,
      0,
      undefined,
      1,
    ]);
  }
});

describe('a patch', () => {
  const { load } = saveOf();
  const patched = (options, migrate) => {
    const parts = version(options);
    return { ...parts, ai: loadGame(parts.game, load, { migrate }) };
  };

  test("gives links' new fields their defaults, and finds their choices by name", () => {
    const fields = { age: 7, sort: oneOf('foe', 'pal', 'kin'), trust: 0 };
    const { ai, friends } = patched({ linked: { fields } });
    for (const snapshot of [ai.run.snapshot, ai.advance(1).snapshot])
      expect(snapshot.get(friends).of(0)).toEqual([
        { from: 0, to: 1, age: 7, sort: 'pal', trust: 5 },
        { from: 0, to: 2, age: 7, sort: 'kin', trust: 1 },
      ]);
  });

  test('that adds an interval starts that one, and the others run on', () => {
    const events = eventsOf(patched({ intervals: [1, 10] }).ai, 10);
    expect(timesOf(events, 'every 1').slice(0, 2)).toEqual([3, 4]);
    expect(timesOf(events, 'every 10')).toEqual([10]);
  });

  test.each([
    [{ linked: { fields: { trust: 0 } } }, /no longer have the field "sort".*migrate/],
    [{ linked: { fields: { trust: 0, sort: oneOf('kin') } } }, /"sort" of "friends".*migrate/],
    [{ linked: { directed: true } }, /are undirected.*migrate/],
    [{ names: { links: 'friends', alarm: 'gong' } }, /alarm "bell", which is pending.*migrate/],
    [{ fields: { boss: reference('post') } }, /refers to a post, and not to guard 0/],
    [{ fields: { boss: 0 } }, /"boss" of kind "guard".*migrate/],
    [{ fields: { position: vec2(), hp: reference() } }, /No agent has the id 9/],
  ])('that loses something is refused (%#)', (options, message) => {
    expect(() => patched(options).ai.advance(1)).toThrow(message);
  });

  test('can rename links, their fields and an alarm, by a migration', () => {
    const options = {
      names: { links: 'follows', alarm: 'gong' },
      linked: { directed: true, fields: { faith: 0 } },
    };
    const { ai, friends } = patched(options, (saved) => {
      const all = saved.links.friends.all.map(({ from, to, trust }) => ({
        from,
        to,
        faith: trust,
      }));
      saved.links = { follows: { directed: true, all } };
      for (const { $memories } of saved.agents.guard) {
        $memories['alarm:gong'] = $memories['alarm:bell'];
        delete $memories['alarm:bell'];
      }
    });
    expect(timesOf(eventsOf(ai, 3), 'bell')).toEqual([3.5]);
    expect(ai.run.snapshot.get(friends).all()).toEqual([
      { from: 0, to: 1, faith: 5 },
      { from: 2, to: 0, faith: 1 },
    ]);
  });

  test.each([
    [
      ({ links }) => links.friends.all.push({ from: 1, to: 0 }),
      /two "friends" between agents 0 and 1/,
    ],
    [({ links }) => (links.friends.all[0].to = 77), /ends at agent 77/],
    [({ agents }) => (agents.guard[0].boss = 'Ada'), /takes an agent.*"Ada".*migrate/],
  ])('whose migration breaks a tie is refused (%#)', (migrate, message) => {
    expect(() => patched({}, migrate).ai.advance(1)).toThrow(message);
  });
});

test('a write that is refused for its reference changes nothing', () => {
  const { guard, game } = version();
  const ai = host(game, { seed: 1 });
  ai.set(guard, 1, { position: { x: 4, y: 4 }, hp: 1, boss: 3 });
  expect(() => ai.advance(1)).toThrow(/not to post 3/);
  expect(ai.advance(1).snapshot.find(guard, 1)).toMatchObject({
    position: { x: 0 },
    hp: 9,
    boss: 0,
  });
});

test('an agent that waits in an event, a delay or a question has its reference as an id', async () => {
  const guard = kind('guard', { boss: reference() });
  const obey = guard.does(({ on, ask, act }) =>
    pipe(
      on(order),
      delay(1000),
      ask(async (self, { data }) => [self.boss, data.boss]),
      act(({ world, boss }, ids) => world.emit('obeyed', [boss?.id, ...ids])),
    ),
  );
  const setup = (world) => {
    world.populate(guard, 2, { boss: undefined });
    const [chief, other] = world.all(guard);
    other.boss = chief;
    order.tell(other, other);
  };
  const fall = (world) => world.tick === 2 && world.find(0).die();
  const running = run(model('orders', { setup, stages: [obey, fall] }), { seed: 1 });
  running.step(2);
  await running.answered();
  expect(running.step().events.map(({ data }) => data)).toEqual([[undefined, 0, 0]]);
});
