/** Makes the mistakes of docs/mistakes.md, so that the page goes on quoting the real messages. */
import { readFileSync } from 'node:fs';
import { continuous, grid, kind, loadGame, machine, model, nearest, run } from 'pincer';
import { sequential, state, vec2 } from 'pincer';
import { drive, pointMass, wander } from 'pincer/steering';
import { mergeWith, pipe, Subject, throttleTime } from 'rxjs';
import { expect, test } from 'vitest';

/** Each message on the page, up to where it is cut short. The command line's are left out. */
const quoted = [...readFileSync('docs/mistakes.md', 'utf8').matchAll(/^```text\n([^]*?)\n```/gm)]
  .flatMap(([, block]) => block.split('\n'))
  .filter((line) => !line.startsWith('pincer: '))
  .map((line) => line.replace(/^TypeError: | …$/g, ''));

const sheep = kind('sheep', { position: vec2(), energy: 5, trail: [] });
const wolf = kind('wolf', { position: vec2(), energy: 5 });
const kills = state('kills', 0);

const meadow = (stages, more = {}) =>
  model('meadow', {
    space: continuous({ size: [10, 10] }),
    setup: (world) => [world.populate(sheep, 3), world.populate(wolf, 2)],
    stages,
    ...more,
  });
const play = (stages, more = {}) => run(meadow(stages, more), { seed: 1 }).step(3);
const wolves = (action) => wolf.does(({ act }) => act(action));

// In the order of the page.
const mistakes = [
  () => play([wolves((self) => self.nearest(sheep).die())]),
  () =>
    play([
      wolf.does(({ sense, act }) =>
        pipe(
          sense({ prey: nearest(sheep) }),
          act((self, { prey }) => (prey.energy = 0)),
        ),
      ),
    ]),
  () => (play([]).all(sheep)[0].energy = 3),
  () => {
    let kept;
    const eat = wolves((self) => (kept ??= self.nearest(sheep)).alive && kept.die());
    play([sequential(eat), () => kept.energy]);
  },
  () => play([wolves(() => kills.set(kills.get() + 1))]),
  () => run(meadow([], { metrics: { kills: () => kills.get() } })).metrics,
  () => play([sheep.does(({ act }) => act((self) => (self.trail = [new Date(0)])))]),
  () => play([wolves((self) => (self.energy = NaN))]),
  () => play([], { setup: (world) => world.spawn(sheep, { position: { x: 10, y: 12 } }) }),
  () => play([wolves((self) => self.moveTo({ x: 3.5, y: 0 }))], { space: grid({ size: [5, 5] }) }),
  () => play([wolf.does(({ decide }) => decide(async () => 1))]),
  () => play([wolf.does(({ ask }) => ask(async () => 1))]),
  () => {
    const howls = new Subject();
    const running = run(meadow([wolf.does(() => mergeWith(howls))]));
    running.step();
    howls.next('howl');
    running.step();
  },
  () => play([wolves((self, tick) => machine('mood', { states: { a: () => 1 } })(self, tick))]),
  () => play([wolves(drive(pointMass({ maxSpeed: 1, maxForce: 1 }), wander()))]),
  () => loadGame(meadow([wolf.does(() => throttleTime(500))]), null),
];

test('every message on the page has its mistake here', () => {
  expect(quoted).toHaveLength(mistakes.length);
});

test.each(quoted.map((message, i) => [message, mistakes[i]]))('%s', (message, mistake) => {
  expect(mistake).toThrow(message);
});
