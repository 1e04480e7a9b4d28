import fc from 'fast-check';
import { integer, model, oneOf, run, state } from 'pincer';
import { sweep } from 'pincer/sweep';
import { firstValueFrom, lastValueFrom, take, toArray } from 'rxjs';
import { describe, expect, it } from 'vitest';

const draw = state('draw', 0);
const params = { x: 0, n: integer(1), red: oneOf('a', 'b', 'c'), blue: oneOf('c', 'b', 'a', 'z') };
let begun = 0;
const toy = model('toy', params, ({ x, n }) => ({
  setup: (world) => (begun++, draw.set(x + world.random.next())),
  stages: [],
  until: ({ tick }) => tick >= n,
  metrics: { draw: (world) => world.get(draw) },
}));

const all = (plan) => lastValueFrom(sweep(toy, { seed: 's', ...plan }).pipe(toArray()));
const column = async (plan, name) => (await all(plan)).map(({ params }) => params[name]);

describe('a plan', () => {
  it('runs every combination, in order, each as run() does', async () => {
    const results = await all({ vary: { x: [5, 7], red: ['b', 'a'] }, params: { n: 2 }, runs: 2 });
    expect(results.map(({ params, seed }) => `${params.x}${params.red} ${seed}`).join()).toBe(
      '5b s,5b s_r1,5a s,5a s_r1,7b s,7b s_r1,7a s,7a s_r1',
    );
    for (const { seed, params, ...result } of results) {
      const { snapshot, metrics } = run(toy, { seed, params }).finish();
      expect(result).toMatchObject({ status: 'ended', ticks: 2, hash: snapshot.hash, metrics });
    }
  });

  it('keeps the seeds and results of earlier runs when values and runs are added', async () => {
    const before = await all({ vary: { x: [1, 3] }, runs: 2 });
    const after = await all({ vary: { red: ['c', 'a'], x: [0, 3, 2, 1] }, runs: 3 });
    expect(after).toEqual(expect.arrayContaining(before));
  });

  it('steps through a range in the decimals that were written', async () => {
    const range = (x) => column({ vary: { x } }, 'x');
    expect(await range({ from: -0.3, to: 0.3, step: 0.1 })).toEqual([
      -0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3,
    ]);
    expect(await range({ from: 1, to: 3.5 })).toEqual([1, 2, 3]);
    expect(await range({ from: 1e-9, to: 3e-9, step: 1e-9 })).toEqual([1e-9, 2e-9, 3e-9]);
  });

  it('puts one point of a Latin hypercube in each part of each range', async () => {
    const property = fc.asyncProperty(
      fc.integer({ min: 1, max: 20 }),
      fc.nat(),
      async (points, seed) => {
        const ranges = { x: { from: -2, to: 2 }, n: { from: 0, to: 2 * points - 1 } };
        const found = (await all({ seed, sample: { points, ranges } })).map(({ params }) => params);
        const parts = (share) => found.map((one) => Math.floor(share(one))).sort((a, b) => a - b);
        expect(parts(({ x }) => ((x + 2) / 4) * points)).toEqual([...Array(points).keys()]);
        expect(parts(({ n }) => n / 2)).toEqual([...Array(points).keys()]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  it('has each pair of a tournament play on both sides', async () => {
    const games = await all({ tournament: { sides: ['red', 'blue'], score: 'draw' } });
    expect(games.map(({ params }) => params.red + params.blue).join()).toBe('ab,ac,ba,bc,ca,cb');
  });

  it('marks the runs that the tick limit cuts off', async () => {
    const results = await all({ vary: { n: [2, 3, 4] }, ticks: 3 });
    expect(results.map(({ status, ticks }) => `${status} ${ticks}`)).toEqual([
      'ended 2',
      'ended 3',
      'cut-off 3',
    ]);
  });

  it('starts on ten million runs at once, and stops when unsubscribed', async () => {
    begun = 0;
    const huge = sweep(toy, { vary: { x: { from: 1, to: 1e6 } }, runs: 10 });
    expect((await lastValueFrom(huge.pipe(take(11)))).params.x).toBe(2);
    await new Promise((resolve) => setTimeout(resolve, 20));
    expect(begun).toBe(11);
  });

  it.each([
    [{ vary: { y: [1] } }, 'has no parameter "y"'],
    [{ vary: { red: ['a', 'd'] } }, 'cannot be "d"'],
    [{ vary: { x: [] } }, 'at least one value'],
    [{ vary: { x: [1, 1] } }, 'the value 1 twice'],
    [{ vary: { x: 3 } }, 'a list of values, or a range'],
    [{ vary: { n: { from: 1, to: 3, step: 0.5 } } }, 'whole number, not 1.5'],
    [{ vary: { x: { from: 3, to: 1 } } }, 'Swap the two'],
    [{ vary: { x: { from: 1, to: 3, step: 0 } } }, 'above 0'],
    [{ vary: { x: { from: 1, to: 1e12 } } }, 'at most 16,000,000'],
    [{ vary: { x: [1] }, params: { x: 2 } }, 'its values twice'],
    [{ tournament: { sides: ['red', 'blue'], score: 'drew' } }, 'Did you mean "draw"?'],
    [{ tournament: { sides: ['red', 'x'], score: 'draw' } }, 'needs 2 to 1000 players'],
    [{ out: 'study' }, "the path of the model's file"],
    [{ vary: [[1, 2]] }, '"vary" must be an object'],
    [{ seed: {} }, 'A seed is a text or a number'],
    [{ retry: 'false' }, 'must be true or false'],
    [{ run: 3 }, 'Did you mean "runs"?'],
  ])('refuses %j', async (plan, message) => {
    await expect(async () => all(plan)).rejects.toThrow(message);
  });

  it('takes a metric of null as missing, and one of text as a failure', async () => {
    const odd = model('odd', { x: 0 }, ({ x }) => ({
      stages: [],
      metrics: { value: () => [null, true, 'tall'][x] },
    }));
    const results = await lastValueFrom(
      sweep(odd, { vary: { x: [0, 1, 2] }, ticks: 0 }).pipe(toArray()),
    );
    expect(results.map(({ metrics, error }) => error ?? metrics.value)).toEqual([
      NaN,
      1,
      expect.stringMatching(/value.*"tall"/),
    ]);
  });

  it('refuses a model with no end', async () => {
    await expect(firstValueFrom(sweep(model('still', { stages: [] })))).rejects.toThrow(
      'has no end',
    );
  });
});
