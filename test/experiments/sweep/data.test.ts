import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { scratch } from '../recording/harness.js';
import { all, linesOf, readManifest, sweep } from './fixtures/built.js';

const MODEL = `
import { kind, model } from 'pincer';
import { dataFile, table } from 'pincer/data';
const census = table(await dataFile(new URL('census.csv', import.meta.url)));
const person = kind('person', { age: 0 });
export default model('town', {
  setup: (world) => world.populate(person, census),
  stages: [],
  until: () => true,
  metrics: { age: (world) => world.mean(person, 'age') },
});`;

it('counts a declared data file as part of the model, even where the stored runs repeat', async () => {
  const path = scratch();
  const [file, out, census] = ['town.ts', 'study', 'census.csv'].map((name) => path(name));
  writeFileSync(file, MODEL);
  writeFileSync(census, 'age,spare\n30,1\n40,1\n');
  expect((await all(sweep(file, { out, runs: 1 })))[0].metrics).toEqual({ age: 35 });
  const manifest = readManifest(`${out}/manifest.json`);
  expect(Object.keys(manifest.model.data)).toEqual(['census.csv']);

  const original = readFileSync(census);
  writeFileSync(census, 'age,spare\n30,2\n40,2\n');
  await expect(all(sweep(file, { out, runs: 2 }))).rejects.toThrow(
    /another version of census\.csv/,
  );
  await expect(all(sweep(manifest))).rejects.toThrow(/another version of census\.csv/);

  writeFileSync(census, original);
  await all(sweep(file, { out, runs: 2 }));
  expect(linesOf(`${out}/runs.jsonl`)).toHaveLength(2);
});
