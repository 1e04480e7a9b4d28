// The time of an update, and of `pincer infer` on long files.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Random } from 'pincer';
import { bayesFilter, graphMatcher, inferStrategy } from 'pincer/strategy';
import { from } from 'rxjs';
import { race, table } from '../harness.js';
import { drifting, play, randomLibrary } from './synthetic.js';

const FRAME_MS = 1000 / 60;
const CLI = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

function match(shape, ticks) {
  const random = new Random('speed', JSON.stringify(shape));
  const library = randomLibrary(random, shape);
  return {
    library,
    frames: play(random, library, { ticks, plan: drifting(random, library, 0.01) }),
  };
}

export async function updates() {
  const rows = [];
  for (const [shape, ticks] of [
    [{ agents: 5, strategies: 20, policies: 8 }, 2000],
    [{ agents: 5, strategies: 20, policies: 20, distinct: true }, 2000],
    [{ agents: 11, strategies: 100, policies: 12 }, 60],
    [{ agents: 11, strategies: 100, policies: 30, distinct: true }, 40],
    [{ agents: 40, strategies: 100, policies: 12 }, 40],
  ]) {
    const { library, frames } = match(shape, ticks);
    const through = (matcher) => () => from(frames).pipe(inferStrategy(matcher)).subscribe();
    const { filter, graph } = await race(
      { filter: through(bayesFilter(library)), graph: through(graphMatcher(library)) },
      { rounds: 3, warmUp: 1 },
    );
    rows.push({
      opponents: shape.agents,
      strategies: shape.strategies,
      policies: `${shape.policies}${shape.distinct ? ', none twice in a team' : ''}`,
      'filter µs': (1000 * filter.ms) / ticks,
      '% of a frame': (100 * filter.ms) / ticks / FRAME_MS,
      'graph µs': (1000 * graph.ms) / ticks,
    });
  }
  table('One update and its belief, through inferStrategy', rows);
}

export async function files() {
  const folder = mkdtempSync(join(tmpdir(), 'pincer-tracks-'));
  const [libraryFile, tracksFile] = [join(folder, 'library.json'), join(folder, 'tracks.csv')];
  const rows = [];
  for (const [shape, sizes] of [
    [{ agents: 5, strategies: 2, policies: 2 }, [1e5, 1e6]],
    [{ agents: 5, strategies: 20, policies: 8 }, [1e5, 1e6]],
  ])
    for (const size of sizes) {
      const { library, frames } = match(shape, size / shape.agents);
      const lines = frames.flatMap(({ tick, sightings }) =>
        sightings.map(({ agent, state }) => `${tick},${agent},${state}\n`),
      );
      writeFileSync(libraryFile, JSON.stringify(library));
      writeFileSync(tracksFile, `tick,agent,state\n${lines.join('')}`);
      const infer = () =>
        execFileSync(process.execPath, [CLI, 'infer', libraryFile, tracksFile, '--json'], {
          stdio: ['ignore', 'ignore', 'inherit'],
        });
      const { ms } = (await race({ infer }, { rounds: 1, warmUp: 0 })).infer;
      rows.push({
        strategies: shape.strategies,
        rows: size,
        seconds: ms / 1000,
        'µs a row': (1000 * ms) / size,
      });
    }
  rmSync(folder, { recursive: true });
  table('pincer infer --json, from start to exit', rows);
}
