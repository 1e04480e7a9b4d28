import { after, checkpoint, continuous, decider, integer, kind, machine, model } from 'pincer';
import { number, resume, run, vec2 } from 'pincer';
import { activations, dynamics } from 'pincer/dynamical';
import { equations, formula } from 'pincer/equations';
import { follow, team } from 'pincer/strategy';
import { given } from 'pincer/testing';
import { map, pipe } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { trace } from './helpers.js';

const dot = kind('dot', { level: 0 });

describe('integration', () => {
  const systems = {
    decay: { start: { x: 1 }, flow: "x' = -2 x", exact: Math.exp(-4) },
    spring: { start: { x: 1, v: 0 }, flow: "x' = v; v' = -4 x", exact: Math.cos(4) },
    logistic: { start: { x: 0.1 }, flow: "x' = x * (1 - x)", exact: 1 / (1 + 9 * Math.exp(-2)) },
    forced: { start: { x: 1 }, flow: 'dx/dt = x * cos(t)', exact: Math.exp(Math.sin(2)) },
  };

  describe.each([
    ['euler', 1],
    ['rk4', 4],
  ])('%s', (method, order) => {
    it.each(Object.keys(systems))(`has order ${order} on %s`, (name) => {
      const { start, flow, exact } = systems[name];
      const system = dynamics('s', dot, { variables: start, flow: equations(flow), method });
      const [coarse, fine] = [1 / 64, 1 / 128].map((step) =>
        Math.abs(trace(dot, system, { seconds: 2, step }).last.x - exact),
      );
      expect(Math.log2(coarse / fine)).toBeCloseTo(order, 0.5);
    });
  });

  it('takes substeps as it would smaller ticks', () => {
    const options = { variables: { x: 1 }, flow: { x: ({ x, t }) => t - x } };
    const split = trace(dot, dynamics('s', dot, { ...options, substeps: 8 }), { step: 1 });
    const small = trace(dot, dynamics('s', dot, options), { step: 1 / 8 });
    expect(split.last.x).toBe(small.last.x);
  });

  it('gives the same bits for text as for typed functions', () => {
    const start = { variables: { x: 1, y: 2 }, coefficients: { a: 0.3, b: 1.7 } };
    const [text, typed] = [
      equations("x' = -a * x - b * y + x * y / 3; y' = x^2 - y"),
      { x: ({ a, b, x, y }) => -a * x - b * y + (x * y) / 3, y: ({ x, y }) => x * x - y },
    ].map((flow) => trace(dot, dynamics('s', dot, { ...start, flow })).last);
    expect(text).toEqual(typed);
  });

  it('reads and drives fields, vectors among them', () => {
    const moon = kind('moon', { position: vec2(1, 0), velocity: vec2(0, 1), mass: 1, lit: true });
    const flows = [
      equations(`
        x' = velocity.x;  y' = velocity.y
        velocity.x' = -pull * x;  velocity.y' = -pull * position.y
        pull = lit * mass / hypot(x, y)^3`),
      {
        x: (v) => v['velocity.x'],
        y: (v) => v['velocity.y'],
        'velocity.x': (v) => -v.lit * v.mass * v.x,
        'velocity.y': (v) => -v.lit * v.mass * v.y,
      },
    ];
    for (const flow of flows) {
      const fields = { position: { x: 1, y: 0 } };
      const { running } = trace(moon, dynamics('orbit', moon, { flow }), { fields, step: 0.01 });
      const [{ position, velocity }] = running.snapshot.all(moon);
      expect(position.x).toBeCloseTo(Math.cos(1), 8);
      expect(velocity.x).toBeCloseTo(-Math.sin(1), 8);
    }
  });

  it('keeps activations, variables and fields in their ranges', () => {
    const tank = kind('tank', { water: number(1, { min: 0 }) });
    const system = dynamics('s', tank, {
      activations: { up: 0, down: 0 },
      variables: { share: number(0, { max: 1 }) },
      flow: equations("up' = 50; down' = down - 50; share' = 3; water' = -4 sqrt(water)"),
    });
    expect(trace(tank, system).last).toEqual({ up: 10, down: -10, share: 1, water: 0 });
  });

  it.each([
    ["x' = x^2", /Tick \d+, dot 0: Dynamics "s": "x" diverges.*damping/],
    ["x' = 1 / (x - 1)", /"x" diverges. It was 1, and its rate is Infinity.*division by 0/],
    ["x' = sqrt(-x)", /"x" diverges.*NaN.*root/],
    ["a' = 1 / a", /"a" diverges/],
  ])('reports that %s diverges', (text, message) => {
    const start = { variables: { x: 1 }, activations: { a: 0 } };
    const system = dynamics('s', dot, { ...start, flow: equations(text) });
    expect(() => trace(dot, system, { seconds: 5 })).toThrow(message);
  });
});

describe('modes', () => {
  const ball = (rest = {}) =>
    dynamics('ball', dot, {
      variables: { height: 5, rise: 0 },
      modes: {
        fly: {
          flow: equations("height' = rise; rise' = -10"),
          to: {
            ...rest,
            fly: { when: formula('height < 0 and rise < 0'), reset: equations('rise = -rise / 2') },
          },
        },
        lie: {},
      },
    });

  it('switches at the moment that a guard comes to hold, within the tick', () => {
    const { switches, last } = trace(dot, ball(), { seconds: 2.8, step: 0.7 });
    expect(switches.map(({ time }) => +time.toFixed(9))).toEqual([1, 2, 2.5, 2.75]);
    expect(last.height).toBeCloseTo(0.625 * 0.05 - 5 * 0.05 ** 2, 9);
  });

  it('refuses endless switching, and accepts the remedy that it names', () => {
    expect(() => trace(dot, ball(), { seconds: 4 })).toThrow(
      /Tick 3[01].*"ball" switches without end.*"fly" to "fly" \(height < 0 and rise < 0\).*rest/,
    );
    const settles = ball({ lie: formula('height < 0 and abs(rise) < 0.01') });
    expect(trace(dot, settles, { seconds: 4 }).samples.at(-1).mode).toBe('lie');
  });

  it('refuses two guards with no gap between them', () => {
    const modes = {
      heat: { flow: { level: 1 }, to: { cool: (v) => v.level > 0.25 } },
      cool: { flow: { level: -1 }, to: { heat: (v) => v.level < 0.25 } },
    };
    expect(() => trace(dot, dynamics('s', dot, { modes }))).toThrow(/without end.*Leave a gap/);
  });

  it('resets all at once, and lets a mode replace a shared equation', () => {
    const system = dynamics('s', dot, {
      variables: { a: 1, b: 2, c: 0 },
      flow: { c: 1 },
      modes: {
        one: { to: { two: { when: formula('elapsed >= 0.5'), reset: equations('a = b; b = a') } } },
        two: { flow: { c: -3 } },
      },
    });
    const { last } = trace(dot, system, { step: 0.25 });
    expect(last).toEqual({ a: 2, b: 1, c: expect.closeTo(-1, 9) });
  });

  it('decides on its mode, from inputs', () => {
    const alarm = dynamics('alarm', dot, {
      inputs: { noise: (_self, heard) => heard === 'n' },
      flow: { level: (v) => (v.noise ? 1 : -1) },
      modes: {
        calm: { to: { wary: (v) => v.level > 1.5 } },
        wary: { to: { calm: (v) => v.level < 0.5 } },
      },
    });
    given('nqnnnqqqq')
      .through(dot, ({ decide }) => decide(alarm), { step: 1 })
      .expect('cccwwwwcc', { c: 'calm', w: 'wary' });
  });

  it('calls exit, then enter, and sees what they change', () => {
    const calls = [];
    const system = dynamics('s', dot, {
      flow: { level: 1 },
      to: { b: (v) => v.level >= 0.5 },
      modes: {
        a: { enter: () => calls.push('start'), exit: (self) => calls.push(self.level) },
        b: { enter: (self) => (self.level = 7) },
      },
    });
    expect(trace(dot, system, { step: 1 }).last.level).toBeCloseTo(7.5, 9);
    expect(calls).toEqual(['start', expect.closeTo(0.5, 9)]);
  });

  it('restarts a machine in a mode, and is restarted in a machine', () => {
    const steps = machine('steps', {
      states: { a: { do: () => 'a', to: { b: (_s, _i, spent) => spent >= 1 } }, b: () => 'b' },
    });
    const outer = dynamics('outer', dot, {
      modes: {
        on: { do: steps, to: { off: (_v, _self, input) => input === 'x' } },
        off: { to: { on: (_v, _self, input) => input !== 'x' } },
      },
    });
    given('oooxoo')
      .through(dot, ({ decide }) => decide(outer), { step: 1 })
      .expect('abb-ab');

    const inner = dynamics('inner', dot, {
      modes: { a: { to: { b: (v) => v.elapsed > 1.5 } }, b: {} },
    });
    const states = {
      on: { do: inner, to: { off: (_self, input) => input === 'x' } },
      off: { to: { on: 1 } },
    };
    given('oooxoo')
      .through(dot, ({ decide }) => decide(machine('outer', { states })), { step: 1 })
      .expect('abb-ab');
  });

  it("takes a machine's after() as a guard on the time in the mode", () => {
    const modes = { a: { to: { b: after(0.25) } }, b: { to: { c: after(0.5) } }, c: {} };
    const times = trace(dot, dynamics('s', dot, { modes })).switches.map(({ time }) => time);
    expect(times).toEqual([expect.closeTo(0.25, 6), expect.closeTo(0.75, 6)]);
  });

  it('passes on the needs of what it calls', () => {
    const bite = decider(() => 1, { needsSequential: 'bite' });
    expect(dynamics('s', dot, { modes: { a: { do: bite } } }).needsSequential).toBe('bite');
  });
});

describe('in a run', () => {
  const noisy = dynamics('noisy', dot, {
    activations: { iUp: 1, iDown: 0 },
    coefficients: { k: 1 },
    inputs: { gust: (self) => self.random.normal() },
    flow: equations("iUp' = gust; iDown' = -gust"),
    modes: {
      up: { intention: 'iUp', boredom: 2, flow: equations("level' = k") },
      down: { intention: 'iDown', boredom: 2, flow: equations("level' = -k") },
    },
    measures: { level: { every: 0.5, value: formula('abs(level)') } },
  });
  const goal = { measure: 'level', target: 5, coefficient: 'k', effect: 'raises' };
  const crowd = (between = (source) => source) =>
    model('crowd', {
      step: 0.1,
      space: continuous(),
      setup(world) {
        world.populate(dot, 5);
        noisy.train(world.find(dot, 3), goal);
      },
      stages: [dot.does(({ decide }) => pipe(between, decide(noisy)))],
    });
  const plain = run(crowd(), { seed: 3 }).step(80).hash;

  it('resumes exactly, without a replay', () => {
    const first = run(crowd(), { seed: 3 });
    first.step(37);
    const saved = structuredClone(checkpoint(first));
    expect(saved.replay).toBe(false);
    expect(resume(crowd(), saved).step(43).hash).toBe(plain);
  });

  it('is the same unfused, watched, or interleaved with another run', () => {
    expect(run(crowd(map((x) => x)), { seed: 3 }).step(80).hash).toBe(plain);
    const [watched, other] = [3, 4].map((seed) => run(crowd(), { seed }));
    const times = [];
    activations(watched, 3, 'noisy').subscribe(({ time }) => times.push(time));
    activations(watched, 3, 'other').subscribe(() => times.push(NaN));
    for (let i = 0; i < 80; i++) for (const each of [watched, other]) each.step();
    expect(watched.snapshot.hash).toBe(plain);
    expect(times).toEqual(Array.from({ length: 80 }, (_, i) => (i + 1) * 0.1));
  });

  it("can be a team's policy, and stands still while another is", () => {
    const climb = dynamics('climb', dot, { flow: equations("level' = 2") });
    const crew = team('crew', { members: dot, strategies: { up: ['climb'], off: ['rest'] } });
    const work = dot.does(({ decide }) => decide(follow(crew, { climb, rest: () => 'rest' })));
    const shift = model('shift', {
      setup: (world) => world.spawn(dot),
      stages: [crew, work],
      commands: { order: (world, strategy) => crew.order(world, strategy) },
    });
    const running = run(shift, { seed: 1 });
    const levels = ['up', 'off', 'up'].map((strategy) => {
      running.send('order', strategy);
      return running.step(3).sum(dot, 'level');
    });
    expect(levels).toEqual([6, 6, 12]);
  });

  it('keeps each agent its own values', () => {
    const system = dynamics('s', dot, {
      variables: { x: 0 },
      coefficients: { k: 1 },
      flow: equations("x' = k"),
      do: (_self, _input, v) => v,
    });
    const setup = (world) => system.set(world.find(dot, 1), { k: 3, x: 10 });
    given({ a: 'x', b: 'x', c: 'x' })
      .through(
        dot,
        ({ decide }) =>
          pipe(
            decide(system),
            map(({ x }) => x),
          ),
        { step: 1, setup },
      )
      .expect({ a: 'o', b: 't', c: 'o' }, { o: 1, t: 13 });
  });
});

describe('mistakes', () => {
  const thing = kind('thing', { level: 0, awake: true, legs: integer(0) });
  it.each([
    [{ flows: {} }, /has no "flows". Did you mean "flow"/],
    [{ flow: { levle: 1 } }, /the flow: There is no variable "levle". Did you mean "level"/],
    [{ flow: "level' = 1" }, /bare text. Wrap it in equations\(\) from 'pincer\/equations'/],
    [{ flow: { awake: 1 } }, /"awake" is a field that cannot take every number/],
    [{ flow: { legs: 1 } }, /"legs" is a field that cannot take every number/],
    [{ coefficients: { k: 1 }, flow: { k: 1 } }, /"k" is a coefficient/],
    [{ variables: { level: 1 } }, /"level" is both field and variable/],
    [{ variables: { x: 'a' } }, /variable "x" must be a finite number/],
    [{ activations: { x: 11 } }, /activation "x" must be a number from -10 to 10/],
    [{ modes: { a: { to: { bb: () => true } }, b: {} } }, /no mode "bb".*Did you mean "b"/],
    [{ modes: { a: { to: { a: 0.1 } } } }, /not a number. For a chance, draw it in an input/],
    [{ modes: { a: { to: { a: 'level > 1' } } } }, /bare text. Wrap it in formula/],
    [{ modes: { a: { to: { next: () => true } } } }, /no mode "next"/],
    [{ modes: { a: { intention: 'level' } } }, /"level" is not an activation/],
    [{ modes: { a: { boredom: 1 } } }, /Give it an intention/],
    [{ modes: {} }, /at least one mode/],
    [{ method: 'RK4' }, /Did you mean "rk4"/],
    [{ substeps: 0.5 }, /"substeps" of Dynamics "s" must be/],
    [{ measures: { m: { value: 1, leaving: 'mane' } } }, /Did you mean "main"/],
  ])('refuses %j when it is declared', (options, message) => {
    expect(() => dynamics('s', thing, options)).toThrow(message);
  });

  it.each([
    [{ inputs: { gap: () => undefined } }, /input "gap" must be a number, not undefined/],
    [{ flow: { level: () => undefined } }, /the flow of "level" gave undefined/],
    [{ modes: { a: { to: { a: () => NaN } } } }, /the guard gave NaN/],
    [
      { modes: { a: { to: { a: { when: () => true, reset: { level: 1 / 0 } } } } } },
      /makes "level" Inf/,
    ],
  ])('ends the run on a bad value (%#)', (options, message) => {
    expect(() => trace(thing, dynamics('s', thing, options))).toThrow(message);
  });

  it('refuses a wrong name, a value out of range, and an agent from a snapshot', () => {
    const system = dynamics('s', thing, { activations: { mood: 0 } });
    const setting = (values) => () =>
      trace(thing, system, { prepare: (self) => system.set(self, values) });
    expect(setting({ mod: 1 })).toThrow(/keeps no value "mod". Did you mean "mood"/);
    expect(setting({ mood: 12 })).toThrow(/"mood" must be a number from -10 to 10/);
    const [copy] = trace(thing, system).running.snapshot.all(thing);
    expect(() => system.get(copy, 'mood')).toThrow(/needs a live agent/);
  });
});
