/** What `npm start` shows: teams that read their opponents, in paintball and in pursuit. */
import { run, type Run } from 'pincer';
import { teamsIn, type TeamEvent } from 'pincer/strategy';
import paintball from './paintball/model.js';
import pursuit from './pursuit/model.js';

const percent = (share: number) => `${Math.round(100 * share)}%`;
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const seeds = (count: number) => Array.from({ length: count }, (_, i) => `start-${i}`);

/** Plays a game, and prints what `team` believes of `rival` as that changes, and every switch. */
function commentate(game: Run, team: string, rival: string): void {
  let told = '';
  game.world$.subscribe((world) => {
    const say = (line: string) => console.log(`  ${world.time.toFixed(1).padStart(5)} s  ${line}`);
    const teams = teamsIn(world);
    const { strategy, policies = [] } = teams[rival] ?? {};
    const theirs = strategy === 'lineup' ? policies.join('+') : strategy;
    if (world.tick === 1)
      say(`${team} start with ${teams[team]?.strategy}, ${rival} with ${theirs}`);
    const ranked = Object.entries(teams[team]?.rivals[rival]?.belief ?? {}).sort(
      (a, b) => b[1] - a[1],
    );
    const gist = ranked.length > 0 && ranked[0][1] > 0.8 ? ranked[0][0] : told || 'unsure';
    if (ranked.length > 0 && gist !== told) {
      told = gist;
      const odds = ranked.slice(0, 3).map(([name, chance]) => `${name} ${percent(chance)}`);
      say(`belief about ${rival}: ${odds.join(', ')}`);
    }
    for (const event of world.events.filter(({ type }) => type === 'decision')) {
      const { team: who, choice, from, to, reason } = event.data as TeamEvent;
      if (choice !== 'ignore') say(`${who}: ${from} → ${to} (${choice}: ${reason})`);
    }
  });
  game.finish();
}

console.log(
  'Paintball: five a side, against line-ups that blue has never met, 200 matches each.\n',
);
const sides = [
  ['adaptive', { team: 'adaptive' }, "infers each opponent's policy"],
  ['counting', { team: 'counting' }, 'a tuned rule that counts opponents in each lane'],
  ['centre-trap', { 'team.blue': 'centre-trap' }, 'the best fixed strategy'],
] as const;
for (const [team, blue, about] of sides) {
  const params = { ...blue, opponent: 'lineup' } as const;
  const won = seeds(200).map((seed) => run(paintball, { seed, params }).finish().metrics.won);
  console.log(`  ${team.padEnd(13)} won ${percent(mean(won)).padStart(4)}  (${about})`);
}
console.log(
  '  (Chance moves each by about 5 points.)\n\nOne match of the adaptive team, in blue:\n',
);
const match = run(paintball, { seed: 'start', params: { opponent: 'lineup' } });
commentate(match, 'blue', 'red');
const outcome = ['red wins', 'a draw', 'blue wins'][2 * match.metrics.won];
console.log(`  ${match.snapshot.time.toFixed(1).padStart(5)} s  ${outcome}`);

console.log('\nPursuit: three pursuers against a faster evader that looks ahead, 10 games each.\n');
for (const strategy of ['direct', 'aim-and-miss', 'adaptive'] as const) {
  const games = seeds(10).map(
    (seed) => run(pursuit, { seed, params: { strategy } }).finish().metrics,
  );
  const caught = percent(mean(games.map((game) => game.caught)));
  const seconds = mean(games.map((game) => game.captureSeconds)).toFixed(1);
  console.log(
    `  ${strategy.padEnd(13)} caught ${caught.padStart(4)}, mean time ${seconds.padStart(4)} s`,
  );
}
console.log('  (A game without a capture counts as 60 s.)\n\nOne adaptive game:\n');
const chase = run(pursuit, { seed: 'start' });
commentate(chase, 'pursuers', 'evader');
const { caught, captureSeconds } = chase.metrics;
console.log(`  ${captureSeconds.toFixed(1).padStart(5)} s  ${caught ? 'caught' : 'escaped'}`);
