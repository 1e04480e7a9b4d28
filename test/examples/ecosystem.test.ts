import { checkpoint, grid, model, resume, run, sequential } from 'pincer';
import ecosystem, { goat, grass, sheep, web, wolf } from 'pincer/examples/ecosystem';
import { expect, test } from 'vitest';

test('all four species are alive after 1,000 ticks', () => {
  const { snapshot, metrics } = run(ecosystem, { seed: 'meadow' }).finish();
  expect(snapshot.tick).toBe(1000);
  expect(Object.keys(metrics)).toEqual(['wolves', 'sheep', 'goats', 'grass']);
  for (const count of Object.values(metrics)) expect(count).toBeGreaterThan(20);
});

test('it resumes exactly', () => {
  const running = run(ecosystem, { seed: 1, params: { side: 20 } });
  running.step(30);
  expect(resume(ecosystem, checkpoint(running)).step(30).hash).toBe(running.step(30).hash);
});

/** What the first of these agents, all on one cell, chooses to do. */
function firstChoice(...agents) {
  const setup = (world) => agents.forEach(([kind, values]) => world.spawn(kind, values));
  const scene = model('scene', {
    space: grid({ size: [1, 1] }),
    setup,
    stages: [sequential(agents[0][0].does(({ decide }) => decide(web)))],
  });
  const running = run(scene, { seed: 1 });
  let choice;
  running.inspect(0).subscribe(({ reasons }) => (choice = reasons.at(-1).detail.chosen));
  running.step();
  return `${choice.interaction} ${choice.targets[0]?.family ?? ''}`.trim();
}

test('a sheep prefers Die to Eat to Reproduce to Move', () => {
  const fit = [sheep, { energy: 30 }];
  expect(firstChoice([sheep, { energy: 0 }], fit, [grass])).toBe('Die');
  expect(firstChoice(fit, fit, [grass])).toBe('Eat grass');
  expect(firstChoice(fit, fit)).toBe('Reproduce sheep');
  expect(firstChoice(fit)).toBe('Move');
});

test('a wolf prefers goats to sheep', () => {
  expect(firstChoice([wolf], [sheep], [sheep], [goat])).toBe('Eat goats');
  expect(firstChoice([wolf], [sheep])).toBe('Eat sheep');
});
