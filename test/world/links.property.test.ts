import fc from 'fast-check';
import {
  checkpoint,
  kind,
  links,
  model,
  reference,
  resume,
  run,
  simultaneous,
  Snapshot,
} from 'pincer';
import { expect, test } from 'vitest';

const cat = kind('cat', { size: 0, idol: reference('cat', 'dog') });
const dog = kind('dog', { size: 0, idol: reference('cat', 'dog') });
const KINDS = { cat, dog };
const SETS = [false, true].map((directed) => links('ties', { directed, fields: { weight: 1 } }));

/** The same world in lists and objects, where nothing is indexed or put off. */
class Naive {
  agents = [];
  links = [];
  born = 0;
  constructor(directed) {
    this.directed = directed;
  }

  find(a, b) {
    return this.links.find(
      ({ from, to }) => (from === a && to === b) || (!this.directed && from === b && to === a),
    );
  }

  apply({ verb, a, b, n }) {
    const link = this.find(a, b);
    const agent = this.agents.find(({ id }) => id === a);
    if (verb === 'spawn')
      this.agents.push({ id: this.born++, kind: n % 3 ? 'cat' : 'dog', size: n, idol: undefined });
    if (verb === 'link' && !link) this.links.push({ from: a, to: b, weight: 1 });
    if (verb === 'unlink') this.links = this.links.filter((other) => other !== link);
    if (verb === 'add' && link) link.weight += n;
    if (verb === 'refer') agent.idol = b;
    if (verb !== 'die') return;
    this.agents = this.agents.filter(({ id }) => id !== a);
    this.links = this.links.filter(({ from, to }) => from !== a && to !== a);
    for (const other of this.agents) if (other.idol === a) other.idol = undefined;
  }

  /** A simultaneous stage, as the manual states its rules. */
  applyTogether(ops) {
    const about = (op, other) =>
      (op.a === other.a && op.b === other.b) ||
      (!this.directed && op.a === other.b && op.b === other.a);
    const shaping = ops.filter(({ verb }) => verb === 'link' || verb === 'unlink');
    const wishes = shaping.filter(
      (op) => op === shaping.findLast((other) => other.a === op.a && about(op, other)),
    );
    const counted = wishes.filter(({ verb, a, b }) => (verb === 'unlink') === !!this.find(a, b));
    for (const op of [...counted, ...ops.filter(({ verb }) => verb === 'refer')]) this.apply(op);
    for (const op of ops) if (op.verb === 'die') this.apply(op);
  }

  reach(id, { out = true, back = !this.directed, hops = 1, least = 0 }) {
    const seen = new Set([id]);
    for (let i = 0; i < hops; i++)
      for (const at of [...seen])
        for (const { from, to, weight } of this.links) {
          if (out && from === at && weight >= least) seen.add(to);
          if (back && to === at && weight >= least) seen.add(from);
        }
    return this.agents.filter((agent) => agent.id !== id && seen.has(agent.id));
  }

  answers(id) {
    const of = (agents, name) => agents.filter(({ kind }) => kind === name);
    const near = this.reach(id, {});
    return {
      idol: this.agents.find((agent) => agent.id === id).idol,
      fans: idsOf(this.agents.filter((agent) => agent.idol === id && agent.id !== id)),
      idle: this.agents.filter((agent) => agent.idol === undefined && agent.id !== id).length,
      near: idsOf(near),
      cats: of(near, 'cat').length,
      size: of(near, 'dog').reduce((sum, { size }) => sum + size, 0),
      least: near.toSorted((a, b) => a.size - b.size || a.id - b.id)[0]?.id,
      back: idsOf(this.reach(id, { out: !this.directed, back: true })),
      wide: idsOf(this.reach(id, { back: true, hops: 2 })),
      heavy: idsOf(this.reach(id, { hops: 3, least: 2 })),
      own: this.links
        .filter(({ from, to }) => from === id || (!this.directed && to === id))
        .map(({ from, to, weight }) => ({ from: id, to: from === id ? to : from, weight }))
        .sort((a, b) => a.to - b.to),
    };
  }
}

const idsOf = (agents) => agents.map(({ id }) => id).sort((a, b) => a - b);

/** What an agent, or a snapshot's view from one, finds. */
function answers(agent, asker, set, reader) {
  const others = (agents) => idsOf(agents).filter((id) => id !== agent.id);
  const pets = [cat, dog];
  return {
    idol: agent.idol?.id ?? agent.idol,
    fans: others(asker.near(pets, { idol: agent })),
    idle: others(asker.near(pets, { idol: undefined })).length,
    near: idsOf(asker.near(pets, set)),
    cats: asker.count(cat, { via: set }),
    size: asker.sum(dog, 'size', set),
    least: asker.leastBy(pets, 'size', set)?.id,
    back: idsOf(asker.near(pets, set.reversed)),
    wide: idsOf(asker.near(pets, set.eitherWay.within(2))),
    heavy: idsOf(asker.near(pets, set.where(({ weight }) => weight >= 2).within(3))),
    own: reader.of(agent).sort((a, b) => a.to - b.to),
  };
}

function carryOut(world, set, { verb, a, b, n }) {
  if (verb === 'spawn') world.spawn(KINDS[n % 3 ? 'cat' : 'dog'], { size: n });
  else if (verb === 'die') world.find(a).die();
  else if (verb === 'refer') world.find(a).idol = n % 2 ? b : world.find(b);
  else if (verb !== 'add') set[verb](n % 2 ? a : world.find(a), b);
  else if (set.has(a, b)) set.add(a, b, { weight: n });
}

const verbs = 'spawn spawn link link link link link unlink unlink add refer refer die'.split(' ');
const op = fc.record({ verb: fc.constantFrom(...verbs), a: fc.nat(), b: fc.nat(), n: fc.nat(5) });
const ops = fc.array(op, { maxLength: 40, size: 'max' });
const script = fc.array(fc.record({ inTurn: ops, together: ops }), { minLength: 2, maxLength: 6 });

/** Gives each step living agents, and notes what the naive world answers after it. */
function plan(directed, ticks) {
  const naive = new Naive(directed);
  const aimed = ({ verb, a, b, n }) => {
    const pick = (i) => naive.agents[i % naive.agents.length]?.id;
    return { verb: naive.agents.length > 2 ? verb : 'spawn', a: pick(a), b: pick(b), n };
  };
  const everyone = () => naive.agents.map(({ id }) => naive.answers(id));
  return ticks.map((tick) => {
    const inTurn = tick.inTurn.map((given) => {
      const step = aimed(given);
      naive.apply(step);
      const witness = naive.agents[given.b % naive.agents.length].id;
      return { ...step, witness, seen: naive.answers(witness) };
    });
    const before = new Map(naive.agents.map(({ id }) => [id, naive.answers(id)]));
    // Each agent takes one turn, in which it may die last. The newborn take none.
    const oldest = naive.born - inTurn.filter(({ verb }) => verb === 'spawn').length;
    const together = tick.together
      .map(aimed)
      .filter(({ verb, a }) => verb !== 'spawn' && verb !== 'add' && a < oldest)
      .filter((one, _, all) => one.verb !== 'link' || !remakes(naive, one, all));
    naive.applyTogether(together);
    return { inTurn, before, together, after: everyone(), count: naive.links.length };
  });
}

/** Cutting a link and making it again resets its fields, which a test of its own covers. */
const remakes = (naive, { a, b }, all) =>
  naive.find(a, b) && all.some((op) => op.verb === 'unlink' && op.a === a && op.b === b);

function modelOf(set, ticks) {
  const inTurn = (world) => {
    for (const step of ticks[world.tick - 1].inTurn) {
      carryOut(world, set, step);
      const witness = world.find(step.witness);
      expect(answers(witness, witness, set, set)).toEqual(step.seen);
    }
  };
  const together = [cat, dog].map((pet) =>
    pet.does(({ act }) =>
      act((self, tick) => {
        const { before, together: steps } = ticks[tick - 1];
        expect(answers(self, self, set, set)).toEqual(before.get(self.id));
        for (const step of steps) if (step.a === self.id) carryOut(self.world, set, step);
      }),
    ),
  );
  return model('pets', { stages: [inTurn, simultaneous(...together)] });
}

test('links and references agree with a naive world, across deaths, saves and forks', () => {
  const property = fc.property(fc.boolean(), script, fc.nat(), (directed, given, cut) => {
    const set = SETS[+directed];
    const ticks = plan(directed, given);
    const pets = modelOf(set, ticks);
    const running = run(pets, { seed: 1 });
    const saveAt = 1 + (cut % (ticks.length - 1));
    let saved;
    const snapshots = ticks.map((_, i) => {
      const snapshot = running.step();
      if (i + 1 === saveAt) saved = structuredClone(checkpoint(running));
      return snapshot;
    });
    // The snapshots are read only now, when the run has long moved on.
    const check = (snapshot) => {
      const network = snapshot.get(set);
      const found = snapshot
        .all([cat, dog])
        .map((it) => answers(it, snapshot.at(it), set, network));
      expect(found).toEqual(ticks[snapshot.tick - 1].after);
      expect(network.all()).toHaveLength(ticks[snapshot.tick - 1].count);
    };
    snapshots.forEach(check);
    const rest = ticks.length - saveAt;
    const from = Snapshot.fromData(running.definition.space, saved.snapshot);
    expect(resume(pets, saved).step(rest).hash).toBe(running.snapshot.hash);
    expect(run(pets, { from }).step(rest).hash).toBe(running.snapshot.hash);
    check(run(pets, { from: snapshots[saveAt - 1], seed: 2 }).step(rest));
  });
  fc.assert(property, { seed: 19, numRuns: 120 });
});
