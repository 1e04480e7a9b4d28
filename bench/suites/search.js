// The search on paintball, beside its written playbook and a random search with as many runs.
// It takes some minutes. With OUT=FOLDER it keeps its runs there, and can be stopped and resumed.
import { join } from 'node:path';
import { Random } from 'pincer';
import { policies, strategies } from 'pincer/examples/paintball';
import { search } from 'pincer/studies';
import { sweep } from 'pincer/sweep';
import { lastValueFrom, toArray } from 'rxjs';
import { mean, share, table } from '../harness.js';

const { OUT, SEED: seed = 'study', WORKERS } = process.env;
const GAMES = 1000;
const lab = (name) => ({
  seed: `${seed}-${name}`,
  out: OUT && join(OUT, name),
  workers: WORKERS && Number(WORKERS),
});
// A fixed blue has only the six written strategies, as red has.
const forBlue = { team: 'blue', score: 'won', params: { team: 'centre-ambush' } };

/** For each row of `design`, blue's score in each of `runs` games. */
async function scores(name, design, runs) {
  const results = await lastValueFrom(
    sweep('paintball', { design, runs, ...lab(name) }).pipe(toArray()),
  );
  return design.map((_, row) =>
    results.slice(row * runs, (row + 1) * runs).map(({ metrics }) => metrics.won),
  );
}
const meeting = (blue, red) => ({ 'team.blue': blue, 'team.red': red });

const searched = await search('paintball', { ...forBlue, ...lab('search') });
// The written strategies get their best case: the equilibrium among them.
const written = await search('paintball', {
  ...forBlue,
  rounds: 0,
  candidates: 4,
  runs: 64,
  ...lab('written'),
});

/** The best of as many random strategies as `budget` allows, at 100 games each against the written mix. */
async function randomSearch(budget) {
  const random = new Random(seed);
  const drawn = Array.from({ length: Math.floor(budget / 100) }, () => ({
    policies: Array.from({ length: 5 }, () => random.pick(Object.keys(policies))),
    weights: { move: 4 ** random.between(-1, 1), attack: 4 ** random.between(-1, 1) },
  }));
  const design = drawn.map((strategy) => meeting(strategy, written.rivalPlaybook));
  const means = (await scores('random', design, 100)).map(mean);
  return drawn[means.indexOf(Math.max(...means))];
}

const rivals = {
  'double oracle': searched.playbook,
  'random search': await randomSearch(searched.runs),
  written: written.playbook,
};
const rows = [];
for (const [name, playbook] of Object.entries(rivals)) {
  const key = name.replace(' ', '-');
  const mixes = [written.rivalPlaybook, searched.rivalPlaybook].map((red) =>
    meeting(playbook, red),
  );
  const [ofWritten, ofSearched] = await scores(`${key}-mixes`, mixes, 2 * GAMES);
  const each = await scores(
    `${key}-each`,
    Object.keys(strategies).map((red) => meeting(playbook, red)),
    GAMES / 2,
  );
  const reply = {
    team: 'red',
    score: 'won',
    minimise: true,
    params: { 'team.blue': playbook },
    rounds: 2,
  };
  const { value } = await search('paintball', { ...reply, ...lab(`${key}-reply`) });
  rows.push({
    'blue plays': name,
    'the written mix': share(ofWritten),
    'the worst written strategy': share(each.reduce((a, b) => (mean(b) < mean(a) ? b : a))),
    'the searched mix': share(ofSearched),
    'a reply searched for it': `${(100 * value.mean).toFixed(1)}% ± ${(100 * (value.high - value.mean)).toFixed(1)}`,
  });
}
table("Blue's share of wins against what red plays, on fresh seeds, with 95% intervals", rows);

const { runs, rounds, converged, exploitability } = searched;
table('The search', [{ runs, rounds: rounds.length, converged, ...exploitability }]);
