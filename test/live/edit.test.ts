import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { folderWith } from './command.js';
import { dotModel, eventually, served, watch } from './support.js';

async function editing(files, options = {}) {
  const path = folderWith(files);
  const server = await served(pathToFileURL(path('dots.ts')), {
    seed: 1,
    paused: true,
    ...options,
  });
  const viewer = watch(server.url);
  await viewer.until(({ frame }) => frame);
  return {
    ...viewer,
    path,
    save: (name, text) => writeFileSync(path(name), text),
    east: (east) =>
      viewer.until((now) => now.reading.metrics.east === east && !now.status.error && now),
    error: (text) =>
      viewer.until(({ status }) => status.error?.message.includes(text) && status.error),
  };
}

test('a saved model, import, data file or new view runs again up to the tick on show', async () => {
  const head = `import { stride } from './stride.js';`;
  const files = {
    'dots.ts': dotModel({ head, stride: 'stride' }),
    'stride.ts': 'export const stride = 1;',
  };
  const viewer = await editing(files, { params: { scale: 10 } });
  viewer.request({ type: 'step', ticks: 9 });
  viewer.request({ type: 'seek', tick: 7 });
  const [luck] = (await viewer.east(70)).frame.kinds.dot.columns.luck;

  // As an editor does that writes a draft and renames it.
  viewer.save('draft', 'export const stride = 2;');
  renameSync(viewer.path('draft'), viewer.path('stride.ts'));
  expect((await viewer.east(140)).frame.kinds.dot.columns.luck[0]).toBe(luck);

  viewer.save('n.txt', 'abc');
  viewer.save(
    'stride.ts',
    `import { dataFile } from 'pincer/data';
     export const stride = (await dataFile(new URL('n.txt', import.meta.url))).bytes.length;`,
  );
  await viewer.east(210);
  viewer.save('n.txt', 'abcd');
  await viewer.east(280);

  viewer.save(
    'dots.view.ts',
    `import { view } from 'pincer/live'; import dots from './dots.js';
     export default view(dots, { about: 'New.' });`,
  );
  await viewer.until(({ scene, frame }) => scene.about === 'New.' && frame.tick === 7);
});

test('an edit of a default shows, and a parameter that is gone is left out', async () => {
  const viewer = await editing({ 'dots.ts': dotModel() }, { params: { scale: 10 } });
  viewer.save('dots.ts', dotModel().replace('dots: 1', 'dots: 4').replaceAll('scale', 'gain'));
  const { params } = await viewer.until(({ scene }) => 'gain' in scene.params && scene);
  expect(params).toEqual({ dots: 4, gain: 1 });
  expect(await eventually(() => viewer.notices[0])).toMatch(/no parameter "scale".*left out/);
});

test('each sort of error has its file and line, and a mended model comes back to the tick', async () => {
  const viewer = await editing({ 'dots.ts': dotModel() });
  viewer.request({ type: 'step', ticks: 9 });
  await viewer.east(9);
  for (const [change, said, line, tick] of [
    [{ extra: 'const = 3;' }, 'Expected identifier', 8, 9],
    [{ head: "import './absent.js';" }, 'absent.js', 1, 9],
    [{ head: "import { nothing } from 'pincer'; nothing();" }, 'nothing', 1, 9],
    [{ head: "throw new Error('at the top');" }, 'at the top', 1, 9],
    [{ extra: 'if (self.world.tick === 4) self.no.such;' }, 'Tick 4, dot 0', 8, 3],
  ]) {
    viewer.save('dots.ts', dotModel(change));
    const { place } = await viewer.error(said);
    expect(place).toMatchObject({ file: viewer.path('dots.ts'), line });
    expect(place.text).toContain(change.extra ?? change.head);
    await viewer.until(({ frame }) => frame.tick === tick);
  }
  viewer.save('dots.ts', dotModel({ stride: '2' }));
  await viewer.east(18);
});

test('an import that is missing from another folder loads once it is there', async () => {
  const viewer = await editing({ 'dots.ts': dotModel() });
  mkdirSync(viewer.path('lib'));
  viewer.request({ type: 'step' });
  await viewer.east(1);
  const head = `import { stride } from './lib/stride.js';`;
  viewer.save('dots.ts', dotModel({ head, stride: 'stride' }));
  await viewer.error('stride.js');
  viewer.save('lib/stride.ts', 'export const stride = 6;');
  await viewer.east(6);
});

test("code that hangs is not shown with the earlier code's error", async () => {
  const extra = "if (self.world.tick === 2) throw new Error('old');";
  const viewer = await editing({ 'dots.ts': dotModel({ extra }) });
  viewer.request({ type: 'open', bookmark: { params: {}, tick: 5, playing: false } });
  await viewer.error('old');
  viewer.save('dots.ts', dotModel({ extra: 'while (self.world.tick === 2);' }));
  await viewer.until(({ status }) => status.busy && !status.error);
});

test('an endless loop is stopped, and the model goes on when it is mended or restarted', async () => {
  const extra = 'while (scale === 1 && self.world.tick === 4);';
  const viewer = await editing({ 'dots.ts': dotModel({ extra }) });
  const hang = async () => {
    viewer.request({ type: 'step', ticks: 3 });
    await viewer.east(3);
    viewer.request({ type: 'step' });
    await viewer.until(({ status }) => status.busy);
  };
  await hang();
  viewer.request({ type: 'restart', params: { scale: 2 }, paused: true });
  viewer.request({ type: 'step', ticks: 5 });
  await viewer.east(10);

  viewer.request({ type: 'restart', params: { scale: 1 }, paused: true });
  await hang();
  viewer.request({ type: 'stop' });
  await viewer.until(({ status }) => status.stopped);
  viewer.request({ type: 'seek', tick: 2 });
  await viewer.east(2);
  viewer.save('dots.ts', dotModel({ stride: '5' }));
  expect((await viewer.east(10)).status.stopped).toBeUndefined();
});

test('a model that does not load at first is refused with its line', async () => {
  await expect(editing({ 'dots.ts': dotModel({ extra: 'const = 3;' }) })).rejects.toThrow(
    /dots\.ts:8:11/,
  );
});
