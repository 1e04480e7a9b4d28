// Continuous time over long runs, in long ticks, and at hubs.
import { chronological, kind, links, model, reference, run } from 'pincer';
import { checkpoint, fork, resume } from 'pincer/checkpoint';
import { pipe, scan } from 'rxjs';
import { expect, test } from 'vitest';
import { start } from '../helpers.js';

const cell = kind('cell', { size: 0, parent: reference() });
const touching = links('touching');
const does = (action) => cell.does(({ act }) => act(action));

test('forks with other seeds have independent futures, and each resumes exactly', () => {
  const decay = model('decay', {
    setup: (world) => world.populate(cell, 100),
    stages: [chronological(does((self) => self.die()).atRate(0.5))],
  });
  const running = run(decay, { seed: 1 });
  const from = running.step();
  const left = Array.from({ length: 1200 }, (_, i) =>
    run(decay, { from, seed: i + 2 })
      .step()
      .count(cell),
  );
  // The survivors of one more second are binomial.
  const [trials, chance] = [from.count(cell), Math.exp(-0.5)];
  const variance = left.reduce((sum, count) => sum + (count - trials * chance) ** 2, 0) / 1200;
  expect(variance / (trials * chance * (1 - chance))).toBeCloseTo(1, 0.5);
  expect(new Set(left).size).toBeGreaterThan(10);

  const other = fork(decay, checkpoint(running), { seed: 2 });
  const resumed = resume(decay, checkpoint(other));
  expect(resumed.step(3).hash).toBe(other.step(3).hash);
  expect(run(decay, { from }).step(3).hash).toBe(running.step(3).hash);
});

test('a fixed interval does not drift', () => {
  const running = start({
    step: 1000,
    setup: (world) => world.spawn(cell),
    stages: [chronological(does((self) => self.size++).every(0.1))],
  });
  for (let tick = 1; tick <= 20; tick++) expect(running.step().sum(cell, 'size')).toBe(tick * 1e4);
});

test('a long tick clears away its dead, and has the events of many short ones', () => {
  const divide = cell.does(({ act }) =>
    pipe(
      scan((turns) => turns + 1, 0),
      act((self, turns) => {
        const child = self.world.spawn(cell, { size: turns, parent: self });
        touching.link(child, self.randomOne(cell) ?? self);
        self.world.emit('born', [turns, touching.degree(self), self.count(cell, { parent: self })]);
        if (self.count(cell) >= 50) self.randomOne(cell).die();
      }),
    ),
  );
  const rate = (self) => 1 + self.count(cell, touching) / 4 + (self.parent?.size ?? 0) / 8;
  const eventsWith = (step) => {
    const setup = (world) => world.populate(cell, 50);
    const running = start({ step, setup, stages: [chronological(divide.atRate(rate))] });
    return Array.from({ length: 32 / step }, () => running.step().events)
      .flat()
      .map(({ time, data }) => [time, data]);
  };
  const events = eventsWith(32);
  expect(events.length).toBeGreaterThan(2000);
  expect(events).toEqual(eventsWith(0.5));
});

test("a change to a hub's links asks only the two ends for their rates", () => {
  let asked = 0;
  const toggle = does((self) => [
    touching.unlink(self, 0) || touching.link(self, 0),
    self.world.emit('toggled'),
  ]);
  const rate = (self) => (asked++, self.id === 0 ? 0 : 1 + self.mean(cell, 'size', touching));
  const { events } = start({
    setup: (world) => world.populate(cell, 500),
    stages: [chronological(toggle.atRate(rate))],
  }).step();
  expect(events.length).toBeGreaterThan(400);
  expect(asked).toBe(500 + 2 * events.length);
});

test('rates still follow an agent whom very many have read and outlived', () => {
  const renew = does((self) => [self.world.spawn(cell, { parent: 0 }), self.die()]);
  const running = start({
    setup: (world) => [world.spawn(cell, { size: 50 }), world.populate(cell, 5, { parent: 0 })],
    stages: [
      chronological(renew.atRate((self) => self.parent?.size ?? 0)),
      (world) => void (world.tick === 4 && (world.find(cell, 0).size = 0)),
    ],
  });
  const { nextId } = running.step(4);
  expect(nextId).toBeGreaterThan(800);
  expect(running.step(4).nextId).toBe(nextId);
});

test('a claim to a name, which would last as long as the tick, is refused', () => {
  const grab = does((self) => self.claim('food', () => undefined));
  const running = start({
    setup: (world) => world.spawn(cell),
    stages: [chronological(grab.every(0.5))],
  });
  expect(() => running.step()).toThrow(/A claim to a name holds until its stage ends/);
});
