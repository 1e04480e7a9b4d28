import fc from 'fast-check';
import {
  checkpoint,
  continuous,
  kind,
  model,
  obstacles,
  oneOf,
  resume,
  run,
  sequential,
  simultaneous,
  vec2,
} from 'pincer';
import { given } from 'pincer/testing';
import { pipe } from 'rxjs';
import { expect, test } from 'vitest';

const scout = kind('scout', { team: oneOf('a', 'b') });
const spy = kind('spy', { team: oneOf('b', 'a') });

test('each listener hears what a log of all that was said gives, and a run resumes in mid-flight', () => {
  const cases = fc.record({
    delay: fc.constantFrom(0, 1, 3, 12),
    inSequence: fc.boolean(),
    audience: fc.constantFrom('team', 'everyone'),
    seed: fc.nat(),
  });
  const property = fc.property(cases, ({ delay, inSequence, audience, seed }) => {
    const said = [];
    let checking = true;
    const say = (self, tick) => {
      if (self.random.chance(0.3)) return undefined;
      said.push({ from: self.id, tick, value: self.random.int(99) });
      return said.at(-1).value;
    };
    const expected = ({ world, team }) =>
      world.all([scout, spy], audience === 'team' ? { team } : {}).flatMap(({ id }) => {
        const arrived = said.filter(({ from, tick }) => from === id && tick + delay <= world.tick);
        return inSequence
          ? arrived.slice(-1)
          : arrived.filter(({ tick }) => tick + delay === world.tick);
      });
    const chain = ({ share, act }) =>
      pipe(
        share(say, { delay, audience }),
        act((self, { heard }) => {
          const { random, world } = self;
          if (checking) expect(heard).toEqual(expected(self));
          if (inSequence && random.chance(0.03)) self.die();
          if (random.chance(0.04)) world.spawn(scout);
          if (inSequence && random.chance(0.1)) self.team = random.pick(['a', 'b']);
        }),
      );
    const talk = model('talk', {
      setup: (world) => [scout, spy, scout].map((one) => world.populate(one, 3)),
      stages: [(inSequence ? sequential : simultaneous)(scout.does(chain), spy.does(chain))],
    });
    const running = run(talk, { seed });
    running.step(30);
    checking = false;
    const resumed = resume(talk, structuredClone(checkpoint(running)));
    expect(resumed.step(15).hash).toBe(running.step(15).hash);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([Infinity, 7])('walls block a message within %d, if it must be visible', (radius) => {
  const guard = kind('guard', { position: vec2() });
  const terrain = obstacles([{ from: { x: 5, y: 0 }, to: { x: 5, y: 6 } }]);
  const fields = [
    { x: 2, y: 2 },
    { x: 8, y: 2 },
    { x: 2, y: 8 },
  ].map((position) => ({ position }));
  const shouting = (visible) =>
    given({ west: 'w', east: 'e', north: 'n' }).through(
      guard,
      ({ share, decide }) =>
        pipe(
          share((self, word) => word, { radius, visible }),
          decide((self, { heard }) => heard.map(({ value }) => value).join('')),
        ),
      { space: continuous({ size: [10, 10], terrain }), fields },
    );
  shouting(true).expect({ west: 'x', east: 'e' }, { x: 'wn' });
  shouting(false).expect({ west: 'x' }, { x: 'wen' });
});
