// One decision by 15 salience rules over 8 readings, for each engine in its own best form. A
// contender takes a list of ticks, each a list of readings, and returns the actions in order.
import { Engine } from 'json-rules-engine';
import nools from 'nools';
import { kind, model, Random, run } from 'pincer';
import { above, below, rules } from 'pincer/rules';
import rools from 'rools';
import { pipe } from 'rxjs';
import { createActor, createMachine } from 'xstate';

export const AGENTS = 1000;
const SENSES = ['health', 'ammo', 'threat', 'food', 'cover', 'allies', 'noise', 'fatigue'];

/**
 * The most salient first. The last always matches, since readings run from 0 to 99. Peers that take
 * functions get these, and the rest get the comparisons that are read from their text.
 */
const RULES = Object.entries({
  flee: (r) => r.health < 20 && r.threat > 60,
  heal: (r) => r.health < 10,
  reload: (r) => r.ammo < 10 && r.threat < 50,
  hide: (r) => r.threat > 80 && r.cover > 50 && r.allies < 40,
  call: (r) => r.threat > 70 && r.allies > 80,
  shoot: (r) => r.threat > 60 && r.ammo > 50 && r.health > 60,
  sleep: (r) => r.fatigue > 90 && r.noise < 60,
  eat: (r) => r.food > 80 && r.health < 60,
  investigate: (r) => r.noise > 85 && r.threat < 60,
  regroup: (r) => r.allies < 10,
  dig: (r) => r.cover < 20 && r.fatigue < 50 && r.threat > 30,
  gather: (r) => r.food > 70 && r.threat < 40,
  rest: (r) => r.fatigue > 70 && r.cover > 50,
  scout: (r) => r.health > 70 && r.fatigue < 40,
  patrol: (r) => r.health > -1,
}).map(([name, holds], i) => ({
  name,
  holds,
  salience: 15 - i,
  tests: [...String(holds).matchAll(/r\.(\w+) ([<>]) (-?\d+)/g)].map(([, sense, sign, limit]) => ({
    sense,
    sign,
    limit: Number(limit),
  })),
}));

export function readings(seed, ticks) {
  const random = new Random(seed);
  const reading = () => Object.fromEntries(SENSES.map((sense) => [sense, random.int(100)]));
  return Array.from({ length: ticks }, () => Array.from({ length: AGENTS }, reading));
}

const each = (choose) => (ticks) => {
  const actions = Array(ticks.length * AGENTS);
  let made = 0;
  for (const tick of ticks) for (const facts of tick) actions[made++] = choose(facts);
  return actions;
};
const eachInTurn = (choose) => async (ticks) => {
  const actions = Array(ticks.length * AGENTS);
  let made = 0;
  for (const tick of ticks) for (const facts of tick) actions[made++] = await choose(facts);
  return actions;
};

/** A whole run, with its set-up, turns and snapshots. `chain` is given what finds a reading. */
function inPincer(chain) {
  const sensed = Object.fromEntries(SENSES.map((sense) => [sense, 0]));
  const mind = rules('soldier', { sensed }, (rule) =>
    RULES.map(({ name, salience, tests }) =>
      tests
        .reduce(
          (draft, { sense, sign, limit }) =>
            draft.when(sense, (sign === '<' ? below : above)(limit)),
          rule(name, salience),
        )
        .decide(name),
    ),
  );
  const soldier = kind('soldier', {});
  return (ticks) => {
    const actions = Array(ticks.length * AGENTS);
    let made = 0;
    const fight = soldier.does((operators) =>
      pipe(
        chain(operators, mind, (self, tick) => ticks[tick - 1][self.id]),
        operators.act((self, action) => void (actions[made++] = action)),
      ),
    );
    const setup = (world) => world.populate(soldier, AGENTS);
    run(model('soldiers', { setup, stages: [fight] }), { seed: 1, ticks: ticks.length }).finish();
    return actions;
  };
}

function inClosures() {
  return each((facts) => RULES.find(({ holds }) => holds(facts)).name);
}

function inXstate() {
  let chosen;
  const transitions = RULES.map((rule) => {
    const { holds } = rule;
    return { guard: ({ event }) => holds(event.facts), actions: () => (chosen = rule.name) };
  });
  const actor = createActor(createMachine({ on: { tick: transitions } })).start();
  return each((facts) => {
    actor.send({ type: 'tick', facts });
    return chosen;
  });
}

async function inRools() {
  let chosen;
  const engine = new rools.Rools();
  await engine.register(
    RULES.map((rule) => {
      const { holds } = rule;
      // rools merges premises by their source text, which these wrappers share.
      const when = Object.assign(({ facts }) => holds(facts), { toString: () => rule.name });
      const then = () => void (chosen = rule.name);
      return new rools.Rule({ name: rule.name, priority: rule.salience, final: true, when, then });
    }),
  );
  return eachInTurn(async (facts) => {
    await engine.evaluate({ facts });
    return chosen;
  });
}

function inNools() {
  class Reading {}
  let chosen;
  const flow = nools.flow('soldier', (flow) => {
    for (const { name, salience, tests } of RULES) {
      const text = tests.map(({ sense, sign, limit }) => `r.${sense} ${sign} ${limit}`);
      flow.rule(name, { salience }, [Reading, 'r', text.join(' && ')], function ({ r }) {
        chosen = name;
        this.retract(r);
      });
    }
  });
  const session = flow.getSession();
  return eachInTurn(async (facts) => {
    session.assert(Object.assign(new Reading(), facts));
    await session.match();
    return chosen;
  });
}

function inJsonRulesEngine() {
  const engine = new Engine(
    RULES.map(({ name, salience, tests }) => ({
      priority: salience,
      event: { type: name },
      conditions: {
        all: tests.map(({ sense, sign, limit }) => ({
          fact: sense,
          operator: sign === '<' ? 'lessThan' : 'greaterThan',
          value: limit,
        })),
      },
    })),
  ).on('success', () => engine.stop());
  return eachInTurn(async (facts) => (await engine.run(facts)).events[0].type);
}

/** Each with how many ticks make a lap of a measurable length. */
export const deciders = {
  pincer: {
    ticks: 100,
    go: inPincer(({ decide }, mind, read) => decide((self, tick) => mind(self, read(self, tick)))),
  },
  'pincer, through 8 sensors': {
    ticks: 100,
    go: inPincer(({ sense, decide }, mind, read) =>
      pipe(
        sense({
          health: (self, tick) => read(self, tick).health,
          ammo: (self, tick) => read(self, tick).ammo,
          threat: (self, tick) => read(self, tick).threat,
          food: (self, tick) => read(self, tick).food,
          cover: (self, tick) => read(self, tick).cover,
          allies: (self, tick) => read(self, tick).allies,
          noise: (self, tick) => read(self, tick).noise,
          fatigue: (self, tick) => read(self, tick).fatigue,
        }),
        decide(mind),
      ),
    ),
  },
  'sorted closures, no engine': { ticks: 100, go: inClosures() },
  xstate: { ticks: 20, go: inXstate() },
  rools: { ticks: 10, go: await inRools() },
  nools: { ticks: 2, go: inNools() },
  'json-rules-engine': { ticks: 1, go: inJsonRulesEngine() },
};
