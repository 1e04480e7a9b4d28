import { decider, kind, machine, memory, near, vec2, type Agent, type Snapshot } from 'pincer';
import { dynamics, navigation } from 'pincer/dynamical';
import { cells, family, interaction, matrix } from 'pincer/interactions';
import { rules } from 'pincer/rules';
import { blend, drive, findNeighbours, pointMass, seek, steeringBehaviour } from 'pincer/steering';
import { expectTypeOf } from 'vitest';

const ant = kind('ant', { position: vec2(), velocity: vec2(), heading: 0, load: 0 });
const stone = kind('stone', { position: vec2() });
declare const snapshot: Snapshot;
declare const live: Agent<typeof ant.values>;

// Outside any chain, `{ kind }` alone types `self`, and each state has its own type.
const mood = machine('mood', {
  kind: ant,
  weights: (self) => ({ carry: self.load }),
  to: { seek: (self) => self.load === 0 },
  states: {
    seek: { do: (self) => self.load, to: { carry: (self) => self.load > 0 } },
    carry: { enter: (self) => expectTypeOf(self.load).toEqualTypeOf<number>() },
  },
});
expectTypeOf(mood.stateOf(live)).toEqualTypeOf<'seek' | 'carry' | undefined>();
expectTypeOf(mood.stateOf(0, snapshot)).toEqualTypeOf<'seek' | 'carry' | undefined>();
expectTypeOf(mood.states).toEqualTypeOf<readonly ('seek' | 'carry')[]>();
// @ts-expect-error A copy is read from its snapshot.
mood.stateOf(snapshot.all(ant)[0]);
// @ts-expect-error A stone has no load.
stone.does(({ decide }) => decide(mood));
// @ts-expect-error There is no such state to go to.
machine('typo', { kind: ant, to: { cary: 1 }, states: { carry: {} } });
// @ts-expect-error Nor to weigh.
machine('typo', { kind: ant, weights: { cary: 1 }, states: { carry: {} } });
// @ts-expect-error Nor to weigh in a function.
machine('typo', { kind: ant, weights: (self) => ({ cary: self.load }), states: { carry: {} } });

const walk = drive(
  'walk',
  { kind: ant },
  pointMass({ maxSpeed: (self) => 2 - self.load, maxForce: 1 }),
  blend([(self) => self.load, seek((self) => ({ x: self.load, y: 0 }))]),
);
ant.does(({ act }) => act(walk));
expectTypeOf(walk.stateOf(0, snapshot).followPath?.passed).toEqualTypeOf<number | undefined>();
// @ts-expect-error A stone has no velocity.
drive('roll', { kind: stone }, pointMass({ maxSpeed: 1, maxForce: 1 }), seek({ x: 0, y: 0 }));

const habit = rules('habit', { kind: ant, remembered: { nest: 0 } }, (rule) => [
  rule('note').assert('nest', (self) => self.load),
]);
expectTypeOf(habit.stateOf(live).nest).toEqualTypeOf<readonly number[]>();

const hunger = dynamics('hunger', {
  kind: ant,
  variables: { need: 0 },
  inputs: { laden: (self) => self.load > 0 },
  modes: { work: { flow: { need: (v, self) => v.laden + v.load + self.load } }, rest: {} },
});
expectTypeOf(hunger.stateOf(live).mode).toEqualTypeOf<'work' | 'rest' | undefined>();
expectTypeOf(hunger.stateOf(live).values).toEqualTypeOf<Readonly<{ need: number }>>();
navigation('way', { kind: ant, target: (self) => ({ x: self.load, y: 0 }) });

// A family keeps its types when it is written inside its matrix, in either form.
const Lift = interaction('Lift', { trigger: 'free', actions: 'lift' });
const Drop = interaction('Drop', { actions: 'drop' });
const work = matrix(
  'work',
  {
    ants: family({
      kind: ant,
      primitives: { free: (self) => self.load === 0, lift: (self) => self.load++ },
      perception: { where: (self, other) => self.load < other.position.x },
    }),
    stones: family(stone, { drop: (self) => self.position.y-- }),
    ground: cells({ drop: (cell) => cell.position.x }),
  },
  { ants: { stones: Lift(1, { within: 1 }) }, stones: { alone: Drop(0) } },
);
expectTypeOf(work.stateOf(live).interactedAt).toEqualTypeOf<number | undefined>();
// @ts-expect-error Ants have no primitive "drop".
work.add({ ants: { alone: Drop(0) } });
// @ts-expect-error Nor has a family with no primitives.
matrix('bare', { ants: family(ant) }, { ants: { alone: Drop(0) } });

// A decider and a behaviour of your own have the same habits.
const trips = memory('trips', 0);
const own = decider((self) => self.load, { kind: ant, state: (recall) => recall(trips) });
expectTypeOf(own(live, 0)).toEqualTypeOf<number | undefined>();
expectTypeOf(own.stateOf(0, snapshot)).toEqualTypeOf<number>();
expectTypeOf(decider(() => 1, { parts: [] })).not.toHaveProperty('stateOf');

const mates = findNeighbours(near(ant, 3));
const tired = steeringBehaviour(
  'tired',
  (me, force) => me.reach(mates(me).centre(force), me.self.load),
  { kind: ant },
);
drive('plod', { kind: ant }, pointMass({ maxSpeed: 1, maxForce: 1 }), tired);
