import { kind, model, number, run } from 'pincer';
import { activations, dynamics } from 'pincer/dynamical';
import { equations, formula } from 'pincer/equations';
import { describe, expect, it } from 'vitest';
import { trace } from './helpers.js';

const pupil = kind('pupil', { pace: number(1, { min: 0.25 }), keen: true });

/** A lap of 10 takes 10 / pace seconds, and `echo` is 2 × gain + 1, and noise. */
const laps = dynamics('laps', pupil, {
  variables: { along: 0 },
  coefficients: { gain: 1, noise: 0 },
  inputs: { draw: (self) => self.random.normal() },
  flow: equations("along' = pace"),
  modes: { lap: { to: { lap: { when: formula('along > 10'), reset: { along: 0 } } } } },
  measures: {
    lapTime: { leaving: 'lap', value: formula('elapsed') },
    echo: { every: 2, value: formula('2 gain + 1 + noise * draw') },
  },
});
const echo = { measure: 'echo', target: 9, coefficient: 'gain', effect: 'raises' };
const lapTime = { measure: 'lapTime', target: 4, coefficient: 'pace', effect: 'lowers' };

const after = (goals, values = {}) => {
  const prepare = (self) => {
    laps.set(self, values);
    laps.train(self, ...goals);
  };
  return trace(pupil, laps, { seconds: 1000, step: 1, prepare }).last;
};

describe('learning', () => {
  it('finds the coefficient and the field that meet two goals at once', () => {
    expect(after([echo, lapTime])).toMatchObject({
      gain: expect.closeTo(4, 3),
      pace: expect.closeTo(2.5, 3),
    });
  });

  it('starts from zero, crosses it, and settles through noise', () => {
    expect(after([echo], { gain: 0 }).gain).toBeCloseTo(4, 3);
    expect(after([{ ...echo, target: -3 }]).gain).toBeCloseTo(-2, 3);
    expect(Math.abs(after([echo], { noise: 2 }).gain - 4)).toBeLessThan(0.4);
  });

  it('leaves alone what is within a range, and stops at its edge', () => {
    expect(after([{ ...echo, target: [2, 5] }]).gain).toBe(1);
    expect(after([{ ...echo, target: [7, 20] }]).gain).toBeCloseTo(3, 3);
  });

  it('stays in range, and finite, when the goal is out of reach', () => {
    expect(after([{ ...lapTime, target: 1000 }]).pace).toBe(0.25);
    expect(after([{ ...echo, effect: 'lowers', rate: 50 }]).gain).toBeGreaterThan(-1e13);
  });

  it('takes goals in mid-run by command, refuses bad ones, and replays', () => {
    const school = model('school', {
      setup: (world) => world.populate(pupil, 2),
      stages: [pupil.does(({ decide }) => decide(laps))],
      commands: {
        train: (world, goal) => laps.train(world.find(pupil, 0), goal),
        stop: (world) => laps.stopTraining(world.find(pupil, 0)),
      },
    });
    const running = run(school, { seed: 1 });
    const [gains, refusals] = [[], []];
    for (const id of [0, 1])
      activations(running, id).subscribe(({ values }) => (gains[id] = values.gain));
    running.refusal$.subscribe(({ reason }) => refusals.push(reason));
    running.step(10);
    const wrong = [
      { measure: 'eco' },
      { coefficient: 'gains' },
      { coefficient: 'keen' },
      { target: [5, 2] },
    ];
    for (const change of [...wrong, { effect: 'up' }, { rate: 0 }, { by: 1 }])
      running.send('train', { ...echo, ...change });
    running.step(10);
    expect(refusals).toEqual(
      [/"echo"\?/, /"gain"\?/, /in steps/, /least, most/, /"raises" or/, /rate/, /no "by"/].map(
        (text) => expect.stringMatching(text),
      ),
    );
    expect(gains).toEqual([1, 1]);

    running.send('train', { ...echo, target: 100 });
    running.send('train', echo);
    running.step(4);
    const [partWay] = gains;
    running.send('stop');
    running.step(50);
    expect(gains).toEqual([partWay, 1]);
    running.send('train', echo);
    running.step(200);
    expect(partWay).toBeGreaterThan(1);
    expect(gains).toEqual([expect.closeTo(4, 3), 1]);
    expect(run(school, { seed: 1, commands: running.commands }).step(274).hash).toBe(
      running.snapshot.hash,
    );
  });
});
