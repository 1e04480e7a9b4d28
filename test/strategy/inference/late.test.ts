import { bayesFilter, graphMatcher, inferStrategy, loadMatcher } from 'pincer/strategy';
import { from, lastValueFrom } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { playbook, sample } from './playbook.js';

const states = ['home', 'mid', 'mid', 'home', 'mid'];
const track = states.map((state, tick) => ({
  agent: 'ann',
  tick,
  state,
  position: { x: tick, y: 0 },
}));
const lastBelief = (seen, ...settings) =>
  lastValueFrom(from(seen).pipe(inferStrategy(...settings)));

describe.each([
  bayesFilter(playbook),
  graphMatcher(playbook),
  loadMatcher(sample('learned-library.json')),
])('the matcher $name', (matcher) => {
  const late = [0, 1, 3, 2, 4].map((tick) => track[tick]);

  test('refuses a sighting that is older than the same agent’s last', async () => {
    await expect(lastBelief(late, matcher)).rejects.toThrow(
      'Agent ann was seen at tick 3, and its sighting of tick 2 came after that',
    );
  });

  test('drops it when asked to', async () => {
    expect(await lastBelief(late, matcher, { late: 'drop' })).toEqual(
      await lastBelief(track.toSpliced(2, 1), matcher),
    );
  });

  test('uses every sighting of one frame, in whatever order', async () => {
    const [shuffled, sorted, fewer] = await Promise.all(
      [late, track, track.toSpliced(2, 1)].map((sightings) =>
        lastBelief([{ tick: 4, sightings }], matcher),
      ),
    );
    expect(shuffled).toEqual(sorted);
    expect(shuffled).not.toEqual(fewer);
  });
});
