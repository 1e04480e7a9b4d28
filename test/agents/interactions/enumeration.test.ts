import fc from 'fast-check';
import { continuous, grid, kind, vec2 } from 'pincer';
import { family, interaction, matrix } from 'pincer/interactions';
import { expect, test } from 'vitest';
import { start } from './support.js';

const SIDE = 6;
const NAMES = ['a', 'b'];
const kinds = {
  a: kind('a', { position: vec2(), mark: 0 }),
  b: kind('b', { position: vec2(), mark: 0 }),
};

const TESTS = {
  odd: (self) => self.mark % 2 === 1,
  big: (self) => self.mark > 2,
  above: (self, other) => self.mark > (other?.mark ?? 1),
};
const LENGTHS = {
  euclidean: (x, y) => Math.sqrt(x * x + y * y),
  moore: (x, y) => Math.max(x, y),
  'von-neumann': (x, y) => x + y,
};

const name = fc.constantFrom(...NAMES);
const call = fc
  .tuple(
    fc.constantFrom('', '', 'not:', 'target:', 'target:not:', 'not:target:'),
    fc.constantFrom(...Object.keys(TESTS)),
  )
  .map((parts) => parts.join(''));
const alternatives = fc.array(fc.array(call, { minLength: 1, maxLength: 2 }), { maxLength: 2 });
const line = fc.record({
  source: name,
  target: fc.option(name, { freq: 5 }),
  priority: fc.nat(2),
  within: fc.constantFrom(0, 1, 1.5, 2, 3, Infinity),
  all: fc.boolean(),
  exclusive: fc.boolean(),
  trigger: alternatives,
  condition: alternatives,
  effect: fc.constantFrom('shift', 'target:shift', 'target:die', 'die'),
});
const scenes = fc.record({
  shape: fc.constantFrom('moore', 'von-neumann', 'plane'),
  wrap: fc.boolean(),
  metric: fc.constantFrom(...Object.keys(LENGTHS)),
  sight: fc.constantFrom(2, Infinity),
  lines: fc.array(line, { minLength: 3, maxLength: 8 }),
  agents: fc.array(
    fc.record({ kind: name, x: fc.nat(SIDE - 1), y: fc.nat(SIDE - 1), mark: fc.nat(5) }),
    { minLength: 6, maxLength: 16 },
  ),
});

/** Runs a scene. The log has an entry for each turn, since anyone can at least idle. */
function play({ shape, wrap, metric, sight, lines, agents }, inspecting) {
  const log = [];
  const primitives = {
    ...TESTS,
    shift(self) {
      self.mark = (self.mark + 1) % 6;
      self.moveTo({ x: (self.position.x + 1) % SIDE, y: self.position.y });
    },
  };
  const rows = { a: {}, b: {} };
  lines.forEach(
    ({ source, target, priority, within, all, exclusive, trigger, condition, effect }, i) => {
      primitives[`log${i}`] = (self, others) =>
        log.push({
          tick: self.world.tick,
          id: self.id,
          i,
          ids: [others ?? []].flat().map(({ id }) => id),
        });
      const any = (anyOf) => (anyOf.length > 0 ? { anyOf } : undefined);
      const made = interaction(`${i}`, {
        exclusive,
        trigger: any(trigger),
        condition: any(condition),
        actions: [`log${i}`, effect],
      });
      const entry = made(priority, target ? { within, policy: all ? 'all' : 'random' } : undefined);
      (rows[source][target ?? 'alone'] ??= []).push(entry);
    },
  );
  const families = { a: family(kinds.a, primitives, sight), b: family(kinds.b, primitives) };
  const size = [SIDE, SIDE];
  const space =
    shape === 'plane' ? continuous({ size, wrap }) : grid({ size, wrap, neighbourhood: shape });
  const setup = (world) =>
    agents.forEach(({ kind, x, y, mark }) =>
      world.spawn(kinds[kind], { position: { x, y }, mark }),
    );
  const running = start(matrix('m', families, rows, { metric }), setup, { space });
  const shown = new Map();
  for (let id = 0; inspecting && id < agents.length; id++)
    running
      .inspect(id)
      .subscribe(({ tick, reasons }) => shown.set(`${tick} ${id}`, reasons[0].detail));
  return { hash: running.step(3).hash, log, shown };
}

/** Every realizable tuple of `self`, by looking at every line and every agent. */
function enumerate({ lines, wrap, metric, sight }, world, self) {
  const gap = (a, b) =>
    wrap ? Math.min(Math.abs(a - b), SIDE - Math.abs(a - b)) : Math.abs(a - b);
  const answer = (call, other) => {
    const onTarget = call.includes('target:');
    if (onTarget && !other) return true;
    const ask = TESTS[call.split(':').at(-1)];
    return (onTarget ? ask(other, self) : ask(self, other)) !== call.includes('not:');
  };
  return lines.flatMap(({ source, target, priority, within, exclusive, trigger, condition }, i) => {
    if (source !== self.kind) return [];
    const reach = Math.min(within, source === 'a' ? sight : Infinity);
    const eligible = (other) =>
      other !== self &&
      other.kind === target &&
      !other.dead &&
      !(exclusive && other.spent) &&
      LENGTHS[metric](gap(self.x, other.x), gap(self.y, other.y)) <= reach;
    return (target ? world.filter(eligible) : [undefined])
      .filter((other) =>
        [trigger, condition].every(
          (any) => any.length === 0 || any.some((all) => all.every((call) => answer(call, other))),
        ),
      )
      .map((other) => ({ i, priority, id: other?.id }));
  });
}

function apply({ effect, exclusive }, self, targets) {
  self.spent = true;
  for (const target of targets) target.spent ||= exclusive;
  for (const one of effect.startsWith('target:') ? targets : [self])
    if (effect.endsWith('die')) one.dead = true;
    else Object.assign(one, { mark: (one.mark + 1) % 6, x: (one.x + 1) % SIDE });
}

test('each turn agrees with a plain enumeration, and no exclusive target is used twice', () => {
  let exclusiveUses = 0;
  const idle = { target: null, priority: -1, trigger: [], condition: [], effect: 'target:die' };
  const property = fc.property(scenes, (drawn) => {
    const scene = {
      ...drawn,
      lines: [...drawn.lines, ...NAMES.map((source) => ({ ...idle, source }))],
    };
    const { log, hash } = play(scene, false);
    const { shown, hash: inspectedHash } = play(scene, true);
    expect(inspectedHash).toBe(hash);
    const world = scene.agents.map((agent, id) => ({ ...agent, id }));
    for (const tick of [1, 2, 3]) {
      const used = [];
      for (const agent of world) agent.spent = false;
      for (const { id, i, ids } of log.filter((entry) => entry.tick === tick)) {
        const self = world[id];
        const line = scene.lines[i];
        expect(self.dead || self.spent).toBe(false);
        const tuples = enumerate(scene, world, self);
        const best = tuples.filter((tuple) =>
          tuples.every(({ priority }) => priority <= tuple.priority),
        );
        const offered = best.filter((tuple) => tuple.i === i).map((tuple) => tuple.id);
        if (line.target && line.all) expect(ids.toSorted()).toEqual(offered.toSorted());
        else expect(offered).toContain(ids[0]);
        const { realizable } = shown.get(`${tick} ${id}`);
        expect(
          realizable.map(({ interaction, targets }) => `${interaction} ${targets[0]?.id}`).sort(),
        ).toEqual(best.map((tuple) => `${tuple.i} ${tuple.id}`).sort());
        if (line.exclusive) used.push(...ids);
        apply(
          line,
          self,
          ids.map((target) => world[target]),
        );
      }
      expect(new Set(used).size).toBe(used.length);
      expect(world.filter(({ dead, spent }) => !dead && !spent)).toEqual([]);
      exclusiveUses += used.length;
    }
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
  expect(exclusiveUses).toBeGreaterThan(300);
});
