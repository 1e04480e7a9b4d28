// Each version of a game has a Pincer of its own, as it would in another process.
import { pipe } from 'rxjs';
import { describe, expect, test, vi } from 'vitest';

async function start(define, saved) {
  vi.resetModules();
  const pincer = {
    ...(await import('pincer')),
    ...(await import('pincer/operators')),
    ...(await import('pincer/strategy')),
  };
  const { read, ...definition } = define(pincer);
  const model = pincer.model('game', definition);
  return (more) => ({ ai: pincer.loadGame(model, saved, { seed: 1, ...more }), read, pincer });
}

/** Saves version 1 after two ticks. Gives a function that loads it in version 2, and reads that four ticks later. */
async function patched(game) {
  const { ai, pincer } = (await start((pincer) => game(pincer, 1), null))();
  ai.advance(2);
  const load = await start((pincer) => game(pincer, 2), pincer.saveGame(ai));
  return (migrate) => {
    const { ai, read } = load(migrate && { migrate });
    return read(ai.advance(4).snapshot);
  };
}

describe("an operator's state", () => {
  const hero = (chains) =>
    patched((pincer, version) => {
      const kind = pincer.kind('hero', { hp: 100, xp: 0 });
      const later = (amount, ms = 3000) =>
        pipe(
          pincer.take(1),
          pincer.map(() => amount),
          pincer.delay(ms),
        );
      return {
        setup: (world) => world.spawn(kind),
        stages: chains({ ...pincer, later }, version).map((chain) => kind.does(chain)),
        read: (snapshot) => snapshot.all(kind)[0],
      };
    });

  test('follows its chain when stages are reordered, added or retuned', async () => {
    const load = await hero(({ later, scan, take }, version) => {
      const heal = ({ act }) =>
        pipe(
          later(50, 2000 + 1000 * version),
          act((self, x) => (self.hp += x)),
        );
      const poison = ({ act }) =>
        pipe(
          later(1),
          act((self, x) => (self.hp -= x)),
        );
      const learn = ({ act }) =>
        pipe(
          scan((n) => n + 1, 0),
          act((self, n) => (self.xp = n)),
        );
      const gift = ({ act }) =>
        pipe(
          take(1),
          scan((n) => n + 1000, 0),
          act((self, x) => (self.hp += x)),
        );
      return version === 1 ? [heal, poison, learn] : [gift, learn, poison, heal];
    });
    expect(load()).toMatchObject({ hp: 1149, xp: 6 });
  });

  test('stays when its chain gains operators and its callbacks are edited', async () => {
    const load = await hero(({ scan, map, throttleTime }, version) => [
      version === 1
        ? ({ act }) =>
            pipe(
              scan((n) => n + 1, 0),
              act((self, n) => (self.xp = n)),
            )
        : ({ act }) =>
            pipe(
              throttleTime(1),
              scan((n) => n + 10, 0),
              map((n) => -n),
              act((self, n) => (self.hp = n)),
            ),
    ]);
    expect(load()).toMatchObject({ hp: -42 });
  });

  test('is never given to what may be another, until a migration says where it goes', async () => {
    const load = await hero(({ scan, map }, version) => [
      version === 1
        ? ({ act }) =>
            pipe(
              map((n) => n),
              scan((n) => n + 1, 0),
              act((self, n) => (self.xp = n)),
            )
        : ({ act, when }) =>
            pipe(
              when(() => true),
              scan((n) => n + 1, 0),
              act((self, n) => (self.hp = n)),
            ),
    ]);
    expect(load).toThrow(/set operators\['hero scan'\] to 'scan' \(in when scan act\) or null/);
    expect(load(({ operators }) => (operators['hero scan'] = 'scan')).hp).toBe(6);
    expect(load(({ operators }) => (operators['hero scan'] = null)).hp).toBe(4);
    expect(() => load(({ operators }) => (operators['hero scam'] = null))).toThrow(/"hero scan"/);
  });

  test.each([
    [['paid'], ['paid', 'robbed'], 500],
    [['paid', 'robbed'], ['robbed'], 7],
  ])('holds the events of %s that %s still hears', async (before, after, total) => {
    const load = await patched(({ kind, event }, version) => {
      const shop = kind('shop', { till: 0 });
      const heard = (version === 1 ? before : after).map((name) => event(name));
      const amounts = { paid: 500, robbed: 7 };
      return {
        setup: (world) => world.spawn(shop),
        stages: [
          shop.does(({ on, act }) =>
            pipe(
              on(...heard),
              act((self, { data }) => (self.till += data)),
            ),
          ),
          (world) => world.tick === 2 && heard.forEach((it) => it.tell(0, amounts[it.type])),
        ],
        read: (snapshot) => snapshot.sum(shop, 'till'),
      };
    });
    expect(load()).toBe(total);
  });
});

describe('what a patch renames', () => {
  const rename = (record) => {
    record.new = record.old;
    delete record.old;
  };
  const GAMES = {
    kind: [
      ({ kind, scan }, name) => {
        const orc = kind(name, { age: 0 });
        const live = orc.does(({ act }) =>
          pipe(
            scan((n) => n + 1, 0),
            act((self, n) => (self.age = n)),
          ),
        );
        return {
          setup: (world) => world.spawn(orc),
          stages: [live],
          read: (it) => it.sum(orc, 'age'),
        };
      },
      ({ agents }) => rename(agents),
    ],
    state: [
      ({ state }, name) => {
        const gold = state(name, 0);
        return { stages: [() => gold.add(1)], read: (it) => it.get(gold) };
      },
      ({ state }) => rename(state),
    ],
    memory: [
      ({ kind, memory }, name) => {
        const [orc, xp] = [kind('orc', { age: 0 }), memory(name, 0)];
        const live = orc.does(({ act }) =>
          act((self) => xp.set(self, (self.age = xp.get(self) + 1))),
        );
        return {
          setup: (world) => world.spawn(orc),
          stages: [live],
          read: (it) => it.sum(orc, 'age'),
        };
      },
      ({ agents }) => rename(agents.orc[0].$memories),
    ],
    layer: [
      ({ grid, layer }, name) => {
        const fog = layer(name);
        return {
          space: grid({ size: [2, 2] }),
          stages: [() => fog.add({ x: 1, y: 1 }, 1)],
          read: (it) => it.get(fog).sum(),
        };
      },
      ({ layers }) => rename(layers),
    ],
    'set of links': [
      ({ kind, links }, name) => {
        const [orc, kin] = [kind('orc', {}), links(name)];
        return {
          stages: [(world) => kin.link(world.spawn(orc), world.spawn(orc))],
          read: (it) => it.get(kin).all().length,
        };
      },
      ({ links }) => rename(links),
    ],
  };

  test.each(Object.keys(GAMES))(
    'is refused for a %s, until a migration renames it too',
    async (sort) => {
      const [game, migrate] = GAMES[sort];
      const load = await patched((pincer, version) => game(pincer, version === 1 ? 'old' : 'new'));
      expect(load).toThrow(`no longer declares the ${sort} "old"`);
      expect(load(migrate)).toBe(6);
    },
  );
});

test('a migration drops an agent with its links and the references to it, and adds none', async () => {
  const load = await patched(({ kind, links, reference }) => {
    const [orc, kin] = [kind('orc', { boss: reference() }), links('kin', { fields: { trust: 0 } })];
    const setup = (world) => {
      const [a, b] = [world.spawn(orc), world.spawn(orc)];
      const c = world.spawn(orc, { boss: a });
      kin.link(a, b, { trust: 1 });
      kin.link(b, c, { trust: 2 });
    };
    return {
      setup,
      stages: [],
      read: (it) => [it.all(orc).map(({ id, boss }) => [id, boss]), it.get(kin).all()],
    };
  });
  expect(load(({ agents }) => agents.orc.shift())).toEqual([
    [
      [1, undefined],
      [2, undefined],
    ],
    [{ from: 1, to: 2, trust: 2 }],
  ]);
  expect(() => load(({ agents }) => agents.orc.push({ id: 9 }))).toThrow(/Use the option edit/);
});

describe('a changed declaration', () => {
  const holders = {
    field: ({ kind }, declared, value) => {
      const orc = kind('orc', { it: declared });
      return {
        setup: (world) => world.spawn(orc, { it: value }),
        stages: [],
        read: (it) => it.all(orc)[0].it,
      };
    },
    state: ({ state }, declared, value) => {
      const held = state('it', declared);
      return { setup: () => held.set(value), stages: [], read: (it) => it.get(held) };
    },
  };
  const change = (holder, declare, value) =>
    patched((pincer, version) => holders[holder](pincer, declare(version, pincer), value));

  describe.each(Object.keys(holders))('of a %s', (holder) => {
    test('gives a record its new keys', async () => {
      const declare = (version) =>
        version === 1 ? { won: { a: 0 } } : { won: { a: 0, b: 1 }, lost: 2 };
      expect((await change(holder, declare, { won: { a: 5 } }))()).toEqual({
        won: { a: 5, b: 1 },
        lost: 2,
      });
    });

    test.each([
      [(version) => (version === 1 ? 0 : ''), /is now text, and not 50/],
      [(version, { integer }) => integer(0, { max: version === 1 ? 100 : 2 }), /not 50.*migrate/],
    ])('refuses a value that no longer fits (%#)', async (declare, message) => {
      expect(await change(holder, declare, 50)).toThrow(message);
    });
  });
});

describe('a changed space', () => {
  const map = (options) =>
    patched(({ grid, kind, layer, vec2 }, version) => {
      const [orc, fog] = [kind('orc', { position: vec2() }), layer('fog', { initial: 1 })];
      const place = { x: 1, y: 3 };
      return {
        space: grid(version === 1 ? { size: [4, 4] } : options),
        setup: (world) => [fog.set(place, 9), world.populate(orc, 2, () => ({ position: place }))],
        stages: [],
        read: (it) => [it.get(fog).at(place), it.get(fog).sum()],
      };
    });

  test.each([
    [{ size: [8, 8] }, 72],
    [{ size: [2, 8] }, 24],
    [{ size: [6, 6], origin: [-2, -1] }, 44],
  ])("keeps each layer's values at their places: %j", async (options, sum) => {
    expect((await map(options))()).toEqual([9, sum]);
  });

  test.each([
    [{ size: [4, 2] }, /Agent 0 has no place/],
    [{ size: [4, 4], exclusive: true }, /Agents 0 and 1 are in one exclusive cell/],
  ])('refuses agents that cannot stand where they did: %j', async (options, message) => {
    expect(await map(options)).toThrow(message);
  });
});

describe('a team', () => {
  const playing = (strategies) =>
    patched(({ kind, team, follow }, version) => {
      const player = kind('player', { did: '' });
      const red = team('red', {
        members: player,
        strategies: version === 1 ? { rush: ['run', 'run'] } : strategies,
      });
      const play = player.does(({ decide, act }) =>
        pipe(
          decide(follow(red, { run: () => 'run', hold: () => 'hold' })),
          act((self, did) => (self.did = did)),
        ),
      );
      return {
        setup: (world) => world.populate(player, 2),
        stages: [red, play],
        read: (it) => it.all(player).map(({ did }) => did),
      };
    });

  test('plays its strategy as it is written today', async () => {
    expect((await playing({ rush: ['hold', 'run'] }))()).toEqual(['hold', 'run']);
  });

  test('refuses to play one that is gone', async () => {
    const load = await playing({ wait: ['hold'] });
    expect(load).toThrow(/no longer has its strategy "rush"/);
    expect(load(({ state }) => (state.teams.red.strategy = 'wait'))).toEqual(['hold', 'hold']);
  });
});

describe("a machine's state", () => {
  const acting = ({ machine }, kind, state) => {
    const mind = machine('mind', { states: { [state]: () => state } });
    return kind.does(({ act }) => act((self) => (self.did = mind(self))));
  };
  const keep = (state) => (pincer) => {
    const guard = pincer.kind('guard', { did: '' });
    return { setup: (world) => world.spawn(guard), stages: [acting(pincer, guard, state)] };
  };

  test('that is renamed is refused by the load itself, until it is migrated', async () => {
    const { ai, pincer } = (await start(keep('chase'), null))();
    ai.advance(2);
    const load = await start(keep('pursue'), pincer.saveGame(ai));
    expect(() => load()).toThrow(/"mind" of kind "guard" cannot be "chase".*migrate/);
    const asField = ({ agents }) => (agents.guard[0].mind = 'pursue');
    expect(() => load({ migrate: asField })).toThrow('$memories.mind');
    const migrate = ({ agents }) => (agents.guard[0].$memories.mind = 'pursue');
    expect(load({ migrate }).ai.advance(1).snapshot.populations.guard.memories.mind).toEqual([
      'pursue',
    ]);
  });

  test('is not judged by a namesake in the same model, or outside the callback that made it', async () => {
    const { pincer } = (await start(keep('idle'), null))();
    const { kind, loadGame, machine, memory, model, oneOf, saveGame } = pincer;
    const [cat, dog] = ['cat', 'dog'].map((name) => kind(name, { did: '' }));
    let late;
    const lazily = (self) => (late ??= memory('mind', oneOf('dig'))).get(self);
    for (const stages of [
      () => [acting({ machine }, cat, 'purr'), acting({ machine }, dog, 'bark')],
      () => [dog.does(({ decide }) => decide(lazily))],
    ]) {
      const pets = model('pets', {}, () => ({
        setup: (world) => [world.spawn(cat), world.spawn(dog)],
        stages: stages(),
      }));
      const ai = loadGame(pets, null);
      ai.advance(1);
      expect(loadGame(pets, saveGame(ai)).advance(1).snapshot.hash).toBe(
        ai.advance(1).snapshot.hash,
      );
    }
  });
});

test.each([
  ['opened', false],
  ['closed', true],
])('a door that was %s and is renamed is refused, until it is migrated', async (list, open) => {
  const load = await patched(({ grid, level }, version) => {
    const door = version === 1 ? 'door' : 'gate';
    const hall = level(['.+.'], { legend: { '+': { door, open } } });
    return {
      space: grid({ size: hall.size, terrain: hall }),
      setup: () => (open ? hall.close(door) : hall.open(door)),
      stages: [],
      read: (snapshot) => snapshot.get(hall).isOpen(door),
    };
  });
  expect(() => load()).toThrow(`door "door", which is in state['terrain.changes'].${list}`);
  expect(load(({ state }) => (state['terrain.changes'][list] = ['gate']))).toBe(!open);
});
