// Two models in one program use the same names. Each program has a Pincer of its own, as it would in another process.
import { expect, test, vi } from 'vitest';

async function program() {
  vi.resetModules();
  return import('pincer');
}

/** A game with a state, a layer and a kind that has no behaviour. */
function game(pincer, { totals, initial = 0, fields = { weight: 1 }, side = 2 }) {
  const score = pincer.state('score', totals);
  const grass = pincer.layer('grass', { initial });
  const crate = pincer.kind('crate', fields);
  const model = pincer.model('game', {
    space: pincer.grid({ size: [side, 1] }),
    setup(world) {
      score.set(totals);
      grass.fill(5);
      world.spawn(crate);
    },
    stages: [],
  });
  return {
    declarations: [score, grass, crate],
    save: () => pincer.saveGame(pincer.host(model, { seed: 1 })),
    saveAgain: (saved) => pincer.saveGame(pincer.loadGame(model, saved)),
    load(saved, options) {
      const { snapshot } = pincer.loadGame(model, saved, options).run;
      return [snapshot.get(score), snapshot.get(grass).values, snapshot.all(crate)[0]];
    },
  };
}

const FIRST = { totals: { red: 1 } };
const PATCHED = {
  totals: { red: 0, blue: 2 },
  initial: 3,
  fields: { weight: 1, lid: true },
  side: 3,
};
const OTHER = { totals: { green: 7 }, initial: 9, fields: { weight: 1, colour: 'red' } };
const FITTED = [{ red: 1, blue: 2 }, [5, 5, 3], { id: 0, kind: 'crate', weight: 1, lid: true }];

test.each([0, 1])(
  'a save is fitted to its own model, whichever is declared last (%i)',
  async (last) => {
    const both = async (ours) => {
      const pincer = await program();
      return (last ? [OTHER, ours] : [ours, OTHER]).map((it) => game(pincer, it))[last];
    };
    const first = await both(FIRST);
    const saved = first.saveAgain(first.save());
    expect((await both(PATCHED)).load(saved)).toEqual(FITTED);
  },
);

test('a namesake that the save has not met is never guessed at', async () => {
  const saved = game(await program(), FIRST).save();
  const pincer = await program();
  const { load, declarations } = game(pincer, PATCHED);
  game(pincer, OTHER);
  for (const [i, title] of ['state "score"', 'layer "grass"', 'kind "crate"'].entries())
    expect(() => load(saved, { declarations: declarations.toSpliced(i, 1) })).toThrow(
      `declares the ${title} in several ways`,
    );
  expect(load(saved, { declarations })).toEqual(FITTED);
  expect(() => load(saved, { declarations: ['score'] })).toThrow('lists kinds, states and layers');
});

test("another model's state does not stand in for one that a patch has removed", async () => {
  const before = await program();
  game(before, OTHER);
  const saved = game(before, FIRST).save();
  const pincer = await program();
  game(pincer, OTHER);
  const crate = pincer.kind('crate', { weight: 1 });
  const bare = pincer.model('game', { space: pincer.grid({ size: [2, 1] }), stages: [] });
  expect(() => pincer.loadGame(bare, saved, { declarations: [crate] })).toThrow(
    'no longer declares the state "score"',
  );
});
