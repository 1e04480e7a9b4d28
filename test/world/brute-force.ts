import { plain, sequential } from 'pincer';
import { expect } from 'vitest';
import { ids, start } from '../helpers.js';

/** Every agent checks its queries against all the others, while they move, die and breed. */
export function checkAgainstBruteForce({
  space,
  of,
  metric,
  radius,
  count,
  seed,
  inSequence,
  place,
}) {
  let checked = 0;
  const check = of.does(({ act }) =>
    act((self) => {
      const { world, random } = self;
      if (random.chance(0.2)) self.moveTo(place(world));
      const within = radius * random.pick([1, 1, 0.3]);
      const others = world
        .all(of)
        .filter(({ id }) => id !== self.id)
        .map((other) => ({ ...plain(other), far: metric(self.position, other.position) }))
        .sort((a, b) => a.far - b.far || a.id - b.id);
      const inside = others.filter(({ far }) => far <= within);
      const mates = inside.filter(({ team }) => team === self.team);
      const found = self.near(of, within);
      expect(ids(found)).toEqual(ids(inside));
      if (found[0])
        expect(found[0].distance).toBeCloseTo(metric(self.position, found[0].position), 6);
      expect(self.count(of, { within, same: 'team' })).toBe(mates.length);
      expect(self.count(of, { within, different: 'team' })).toBe(inside.length - mates.length);
      expect(ids(self.near(of, { within, where: { team: self.team } }))).toEqual(ids(mates));
      expect(self.sum(of, 'mass', within)).toBe(inside.reduce((sum, { mass }) => sum + mass, 0));
      expect(self.nearest(of)?.id).toBe(others[0]?.id);
      expect(self.nearest(of, { within, same: 'team' })?.id).toBe(mates[0]?.id);
      expect(self.near(of, { limit: 3 }).map(({ id }) => id)).toEqual(
        others.slice(0, 3).map(({ id }) => id),
      );
      checked++;
      if (random.chance(0.1)) self.die();
      else if (random.chance(0.11)) world.spawn(of, { position: place(world) });
      else if (random.chance(0.03)) self.team = random.pick(['a', 'b']);
      else self.moveTo(place(world));
    }),
  );
  const setup = (world) =>
    world.populate(of, count, (i) => ({
      position: place(world),
      team: i % 3 ? 'a' : 'b',
      mass: i,
    }));
  start({ space, setup, stages: [inSequence ? sequential(check) : check] }, { seed }).step(2);
  expect(checked).toBeGreaterThanOrEqual(count);
}
