import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import ts from 'typescript';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BUNDLERS, gzippedKilobytes } from '../../bench/weight/bundlers.js';
import { pagesIn, sectionsOf } from '../../scripts/markdown.js';

const root = mkdtempSync(join(tmpdir(), 'pincer-package-'));
afterAll(() => rmSync(root, { recursive: true }));

function sh(cwd, command, ...args) {
  try {
    return execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    throw new Error(`${command} ${args.join(' ')} failed:\n${error.stdout}${error.stderr}`, {
      cause: error,
    });
  }
}

/** An empty project that has installed Pincer from `source`. */
function project(name, source) {
  const folder = join(root, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  sh(folder, 'npm', 'install', '--no-audit', '--no-fund', source);
  return folder;
}

/** Each whole program in the manual, and in that of 0.1.0, by the name of a file for it. */
const samples = [
  ...pagesIn('.').filter((page) => !page.startsWith('docs/api/')),
  'test/system/fixtures/programs-0.1.0.md',
].flatMap((page) =>
  sectionsOf(page)
    .flatMap((section) => section.samples)
    .filter(({ language }) => language === 'ts')
    .map(({ code }, i) => ({ file: `${page.replace(/\W/g, '-')}-${i + 1}.ts`, code })),
);

let packed;
beforeAll(() => {
  sh('.', 'npm', 'pack', '--pack-destination', root);
  packed = project(
    'packed',
    join(
      root,
      readdirSync(root).find((file) => file.endsWith('.tgz')),
    ),
  );
});

/** What tsc says of these files in the project that has the packed package. */
function typeCheck(files) {
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2023',
    declaration: true,
    noEmit: true,
    skipLibCheck: true,
    types: ['node'],
    typeRoots: [resolve('node_modules/@types')],
  };
  writeFileSync(join(packed, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
  return sh(packed, resolve('node_modules/.bin/tsc'));
}

test.each(['npm pack', 'git'])(
  "installed from %s, it runs pursuit and a user's model",
  (source) => {
    const folder =
      source === 'git' ? project('cloned', `git+${pathToFileURL(resolve('.'))}`) : packed;
    const metricsOf = (...args) =>
      JSON.parse(sh(folder, 'npx', '--no', 'pincer', 'run', ...args, '--json')).metrics;
    expect(metricsOf('pursuit', '--seed', '1', '--set', 'strategy=aim-and-miss').caught).toBe(1);
    cpSync('examples/schelling/model.ts', join(folder, 'mine.ts'));
    expect(metricsOf('mine.ts', '--seed', '1').moves).toBeGreaterThan(1000);
  },
);

test('every link in its docs leads to a file of the package, and to a heading there', () => {
  const installed = join(packed, 'node_modules', 'pincer');
  const pages = new Map(
    pagesIn(installed).map((page) => [join(installed, page), sectionsOf(join(installed, page))]),
  );
  const isDead = (page, link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return anchor
      ? !pages.get(target)?.some((each) => each.anchor === anchor)
      : !existsSync(target);
  };
  const links = [...pages].flatMap(([page, sections]) =>
    sections.flatMap(({ links }) => links.map((link) => [page, link])),
  );
  expect(links.length).toBeGreaterThan(1000);
  expect(links.filter(([page, link]) => !/^https?:/.test(link) && isDead(page, link))).toEqual([]);
});

test('it passes publint', () => {
  expect(sh('.', 'npx', 'publint', '--strict')).toMatch(/All good/);
});

test('the browser entries bundle with Vite, with no warning, and the main one without mathjs', async () => {
  const bundle = async (entries) => {
    const entry = join(packed, 'page.js');
    writeFileSync(
      entry,
      entries.map((name, i) => `export * as entry${i} from 'pincer${name}';`).join('\n'),
    );
    const warnings = [];
    const note = (message) => warnings.push(message);
    const customLogger = { info() {}, warn: note, warnOnce: note, error: note };
    const [{ output }] = await build({
      root: packed,
      configFile: false,
      customLogger,
      build: { write: false, lib: { entry, formats: ['es'] } },
    });
    expect(warnings).toEqual([]);
    return output.flatMap(({ moduleIds = [] }) => moduleIds).join();
  };
  expect(
    await bundle([
      '',
      '/operators',
      '/strategy',
      '/steering',
      '/interactions',
      '/rules',
      '/dynamical',
      '/data',
      '/testing',
      '/live',
    ]),
  ).not.toMatch(/mathjs/);
  expect(await bundle(['/equations'])).toMatch(/mathjs/);
});

/** Gzipped kilobytes. Each is just above what the heavier bundler makes of a program in bench/weight. */
const BUDGETS = { vector: 1.2, least: 75, steering: 81, saving: 88 };

describe.each(Object.keys(BUNDLERS))('bundled by %s,', (bundler) => {
  test.each(Object.entries(BUDGETS))('the %s program works in %d kB', async (name, budget) => {
    const file = join(packed, `${name}.js`);
    cpSync(`bench/weight/programs/pincer-${name}.js`, file);
    const { code } = await BUNDLERS[bundler](file);
    writeFileSync(join(root, 'bundle.mjs'), code);
    expect(sh(root, process.execPath, 'bundle.mjs')).toBe('4\n');
    expect(gzippedKilobytes(code)).toBeLessThan(budget);
  });

  test("a chain may use RxJS's defer, and is refused only if that gives a promise", async () => {
    const file = join(packed, 'deferring.js');
    const program = `
      import { kind, model, run } from 'pincer';
      import { defer } from 'rxjs';
      const ant = kind('ant', {});
      for (const source of [(ticks) => ticks, async () => 1]) {
        const wait = ant.does(() => (ticks) => defer(() => source(ticks)));
        const nest = model('nest', { setup: (world) => world.spawn(ant), stages: [wait] });
        try {
          console.log(run(nest).step(2).tick);
        } catch (error) {
          console.log(error.message);
        }
      }`;
    writeFileSync(file, program);
    writeFileSync(join(root, 'bundle.mjs'), (await BUNDLERS[bundler](file)).code);
    expect(sh(root, process.execPath, 'bundle.mjs')).toMatch(/^2\n.*cannot wait for a promise/);
  });
});

test('it has the browser build', () => {
  const pincer = pathToFileURL(join(packed, 'node_modules/pincer/dist/browser/pincer.js'));
  const script = `console.log(typeof (await import('${pincer}')).host)`;
  expect(sh(root, process.execPath, '--input-type=module', '-e', script)).toBe('function\n');
});

test('an export compiles as a value only if it exists at run time', () => {
  const installed = join(packed, 'node_modules', 'pincer');
  const { exports } = JSON.parse(readFileSync(`${installed}/package.json`));
  const entries = Object.entries(exports)
    .filter(([path, { types }]) => types && !path.includes('*'))
    .map(([path, { types }]) => ({ name: `pincer${path.slice(1)}`, file: join(installed, types) }));
  const program = ts.createProgram(
    entries.map(({ file }) => file),
    { module: ts.ModuleKind.NodeNext, noLib: true, types: [] },
  );
  const checker = program.getTypeChecker();
  const script = `for (const name of process.argv.slice(1)) console.log(Object.keys(await import(name)).join())`;
  const present = sh(
    packed,
    process.execPath,
    '--input-type=module',
    '-e',
    script,
    ...entries.map(({ name }) => name),
  ).split('\n');

  const uses = entries.flatMap(({ name, file }, i) => [
    `import * as entry${i} from '${name}';`,
    ...checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
      .flatMap(({ name: exported }) => {
        const expected = present[i].split(',').includes(exported) ? '' : '// @ts-expect-error\n';
        return [
          `import { ${exported} as ${exported}_${i} } from '${name}';`,
          `${expected}void ${exported}_${i};`,
          `${expected}void entry${i}.${exported};`,
        ];
      }),
  ]);
  expect(uses).toContain('// @ts-expect-error\nvoid Host_0;');
  writeFileSync(join(packed, 'values.ts'), uses.join('\n'));
  expect(typeCheck(['values.ts'])).toBe('');
});

describe("the docs' samples, against the installed package,", () => {
  // Exporting each constant shows that a library which is built on Pincer can name its type.
  beforeAll(() => {
    for (const { file, code } of samples)
      writeFileSync(join(packed, file), code.replace(/^const /gm, 'export const '));
  });

  test('type-check, with declarations', () => {
    expect(typeCheck(samples.map(({ file }) => file))).toBe('');
  });

  const outputOf = (file) => {
    const script = file.replace(/ts$/, 'js');
    sh(packed, resolve('node_modules/.bin/esbuild'), file, `--outfile=${script}`);
    return sh(packed, process.execPath, script);
  };

  test.each(samples)('run: $file', ({ file }) => expect(() => outputOf(file)).not.toThrow());

  test("begin with the README's, which is fused and can be saved", () => {
    const saving = `
      import { loadGame, saveGame } from 'pincer';
      const ai = loadGame(meadow, null);
      ai.advance(1);
      const loaded = loadGame(meadow, saveGame(ai));
      console.log(hunt.fused, loaded.advance(5).snapshot.hash === ai.advance(5).snapshot.hash);`;
    writeFileSync(join(packed, 'saving.ts'), samples[0].code + saving);
    expect(outputOf('saving.ts')).toMatch(/true true\n$/);
  });
});
