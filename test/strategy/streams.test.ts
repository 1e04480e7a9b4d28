import { clock, host, run } from 'pincer';
import { auditTime } from 'pincer/operators';
import { team } from 'pincer/strategy';
import { expect, test } from 'vitest';
import tactics, { hunter, player, squad } from '../../examples/three-squad/tactics.js';

/** The player runs laps for three seconds, and then stands. Each stream's values are returned. */
function play(...select) {
  const ai = host(tactics, { seed: 1 });
  const id = ai.add(player);
  for (const x of [-1, 0, 1]) ai.add(hunter, { position: { x, y: 0 } });
  const seen = select.map((stream) => {
    const values = [];
    stream(ai.run).subscribe((value) => values.push(value));
    return values;
  });
  for (let tick = 0; tick < 50; tick++) {
    const [x, y, pace] = [Math.cos(tick / 10), Math.sin(tick / 10), tick < 30 ? 10 : 0];
    ai.set(player, id, {
      position: { x: 10 * x, y: 10 * y },
      velocity: { x: -pace * y, y: pace * x },
    });
    ai.advance(0.1);
  }
  return seen;
}

test("belief$ and decision$ give what the team's snapshots hold, as it changes", () => {
  const [snapshots, beliefs, decisions] = play(
    ({ world$ }) => world$,
    (it) => squad.belief$(it),
    (it) => squad.decision$(it.world$),
  );
  const held = snapshots.map((snapshot) => squad.get(snapshot)?.rivals.player?.belief);
  const changes = held.flatMap((belief, tick) =>
    belief && JSON.stringify(belief) !== JSON.stringify(held[tick - 1]) ? { tick, belief } : [],
  );
  expect(beliefs).toMatchObject(changes);
  expect(beliefs[20]).toMatchObject({
    rival: 'player',
    best: 'circling',
    confidence: beliefs[20].belief.circling,
  });
  const made = decisions.filter(({ choice }) => choice !== 'ignore');
  expect(made).toEqual([{ team: 'squad', ...squad.get(snapshots.at(-1)).last }]);
  expect(made[0].to).toBe('ambush');
});

test('time operators work on them', () => {
  const [beliefs] = play((running) => squad.belief$(running).pipe(auditTime(1000, clock)));
  expect(beliefs.map(({ tick }) => tick).slice(0, 2)).toEqual([11, 21]);
});

test('a rival must be one that the team watches', () => {
  expect(() => squad.belief$(run(tactics), 'playr')).toThrow(/Did you mean "player"/);
  const blind = team('blind', { members: hunter, strategies: { all: ['a'] } });
  expect(() => blind.belief$(run(tactics))).toThrow(/There are none/);
});
