import fc from 'fast-check';
import { kind, model, run, vec2 } from 'pincer';
import { activations, dynamics, navigation, pcm } from 'pincer/dynamical';
import { equations, formula } from 'pincer/equations';
import { pipe } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { trace } from './helpers.js';

const child = kind('child', { position: vec2(), heading: 0, turning: 0, gap: 0, toys: 0 });
const fields = { position: { x: 0, y: 0 } };
const tasks = (more) =>
  Object.fromEntries([...'abcd'].map((name) => [name, { intention: `i${name}`, ...more }]));

describe('tasks', () => {
  it('are done in the order of the initial intentions, summed as sequencing intentions', () => {
    const system = dynamics('s', child, {
      activations: { ia: 0, ib: 0, ic: 0, id: 0 },
      modes: tasks({ done: formula('elapsed > 1') }),
    });
    const strengths = fc.uniqueArray(fc.integer({ min: -8, max: 10 }), {
      minLength: 4,
      maxLength: 4,
    });
    const inOrder = fc.property(strengths, ([ia, ib, ic, id]) => {
      const all = { a: ia, b: ib, c: ic, d: id };
      const priority = (first) =>
        Object.values(all).reduce((sum, other) => sum + all[first] - other, 0);
      const expected = [...'abcd'].sort((a, b) => priority(b) - priority(a));
      const prepare = (self) => {
        system.set(self, { ia, ib, ic, id });
        expect(system.sequenceOf(self)).toEqual(expected);
        expect(system.modeOf(self)).toBeUndefined();
      };
      const { samples, last } = trace(child, system, { seconds: 6, step: 0.3, fields, prepare });
      expect([...new Set(samples.map(({ mode }) => mode))].slice(0, 4)).toEqual(expected);
      expect(Object.values(last)).toEqual([-10, -10, -10, -10]);
    });
    fc.assert(inOrder, { seed: 8, numRuns: 30 });
  });

  it('re-sequence when an intention leads by the margin', () => {
    const system = dynamics('s', child, {
      activations: { ia: 3, ib: 2, ic: -1, id: -5 },
      flow: { ic: 2 },
      margin: 0.5,
      modes: tasks(),
    });
    const { switches, samples } = trace(child, system, { seconds: 3, fields });
    expect(switches).toEqual([
      { from: 'a', to: 'c', why: 'overtaken', time: expect.closeTo(2.25, 9) },
    ]);
    expect([0, 17, 29].map((i) => samples[i].sequence.join(''))).toEqual(['abcd', 'acbd', 'cabd']);
  });

  it('alternate through boredom', () => {
    const system = dynamics('s', child, {
      activations: { ia: 1, ib: 0, ic: -10, id: -10 },
      modes: tasks({ boredom: 1 }),
    });
    // Each must fall by 2, and falls by elapsed² / 2.
    const { switches } = trace(child, system, { seconds: 6.5, fields });
    expect(switches.map(({ to, time }) => `${to} ${time.toFixed(6)}`)).toEqual([
      'b 2.000000',
      'a 4.000000',
      'b 6.000000',
    ]);
  });

  it('come to rest when all are done, though their intentions grow back', () => {
    const system = dynamics('s', child, {
      activations: { ia: 5, ib: 4, ic: 3, id: 2 },
      flow: { ia: 1, ib: 1, ic: 1, id: 1 },
      modes: tasks({ done: formula('toys == 0') }),
    });
    const { samples } = trace(child, system, { seconds: 10, fields });
    expect(Math.max(...samples.flatMap((each) => Object.values(each.activations)))).toBeLessThan(
      -8.99,
    );
  });
});

describe('the physical-cognitive multiplier', () => {
  it('runs from 1 + p at rest on the target down to 1', () => {
    expect(pcm(0, 0, 0.4, 1)).toBeCloseTo(1.4, 12);
    expect(pcm(-Math.LN2 / 2, Math.LN2 / 2, 0.6, 1)).toBeCloseTo(1.2, 12);
    expect(pcm(0, Infinity, 0.4, 1)).toBe(1);
  });

  it('speeds activations, and not variables', () => {
    const options = {
      activations: { a: 0 },
      variables: { v: 0 },
      flow: { a: 1, v: 1 },
      multiplier: 3,
    };
    expect(trace(child, dynamics('s', child, options), { step: 1, fields }).last).toEqual({
      a: 3,
      v: 1,
    });
  });

  it.each([
    [0.5, true],
    [0, false],
  ])('at p = %s, makes the twin that faces its target change mode sooner: %s', (p, sooner) => {
    const mind = dynamics('mind', child, {
      activations: { iWait: 4, iPlay: 0 },
      coefficients: { p },
      flow: equations("iWait' = -0.2 iWait; iPlay' = 0.3 (10 - iPlay)"),
      multiplier: formula('pcm(turning, gap, p, 0.5)'),
      modes: { wait: { intention: 'iWait' }, play: { intention: 'iPlay' } },
    });
    const turnOnTheSpot = child.does(({ decide, act }) =>
      pipe(
        decide(navigation('way', { target: { x: 1, y: 0 } })),
        act((self, { heading, turnRate, distance }) =>
          Object.assign(self, { heading, turning: turnRate, gap: distance }),
        ),
        decide(mind),
      ),
    );
    const setup = (world) => world.populate(child, 2, (i) => ({ ...fields, heading: 2.8 * i }));
    const twins = run(model('twins', { step: 0.02, setup, stages: [turnOnTheSpot] }), { seed: 1 });
    const times = [];
    for (const id of [0, 1])
      activations(twins, id).subscribe(({ switches }) => (times[id] ??= switches[0]?.time));
    twins.step(200);
    if (sooner) expect(times[0]).toBeLessThan(times[1] - 0.05);
    else expect(times[0]).toBeCloseTo(times[1], 9);
  });
});
