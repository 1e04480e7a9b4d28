import { kind, layer, machine, model, sequential, vec2, type Vec2 } from 'pincer';
import { cells, family, interaction, matrix, operative, type Choice } from 'pincer/interactions';
import { follow, team } from 'pincer/strategy';
import { pipe } from 'rxjs';
import { expectTypeOf } from 'vitest';

const wolf = kind('wolf', { position: vec2(), energy: 0 });
const hare = kind('hare', { position: vec2(), weight: 1 });
const rock = kind('rock', { position: vec2() });
const scent = layer('scent');

const families = {
  wolves: family(
    wolf,
    {
      hungry: (self) => self.energy < 5,
      digest: (self, prey: { weight: number }) => (self.energy += prey.weight),
      approach: (self, other) => {
        expectTypeOf(self.energy).toEqualTypeOf<number>();
        expectTypeOf(other.position).toEqualTypeOf<Vec2>();
        self.moveTo(other);
      },
      count: (self, all: readonly { id: number }[]) => (self.energy = all.length),
    },
    { where: (self, other) => self.distanceTo(other) < self.energy },
  ),
  hares: family(hare, { plump: (self) => self.weight > 2, weight: (self) => self.weight }),
  rocks: family(rock, { plump: () => true }),
  patches: cells({ weight: (cell) => scent.get(cell) + cell.count(wolf, 1) }),
};

const Eat = interaction('Eat', {
  trigger: { anyOf: ['hungry', ['not:hungry', 'target:not:plump']] },
  actions: ['digest', 'target:die'],
});
const Approach = interaction('Approach', { actions: 'approach' });
const Count = interaction('Count', { actions: 'count' });
const Starve = interaction('Starve', { trigger: 'hungry', actions: ['die', 'target:mourn'] });
const near = { within: 1 };

const hunting = matrix('hunting', families, {
  wolves: {
    update: Starve(0),
    hares: [Eat(2, { within: 1, policy: 'best:weight' }), Count(1, { within: 9, policy: 'all' })],
    patches: Approach(0, { within: 2, policy: 'prorata:weight' }),
  },
});

// @ts-expect-error Hares have no primitive "hungry".
hunting.add({ hares: { alone: Starve(0) } });
// @ts-expect-error "digest" needs a weight, and rocks have none.
hunting.add({ wolves: { rocks: Eat(0, near) } });
// @ts-expect-error Wolves are not "plump", or otherwise.
hunting.add({ wolves: { wolves: Eat(0, near) } });
// @ts-expect-error "approach" needs a target.
hunting.add({ wolves: { alone: Approach(0) } });
// @ts-expect-error "approach" takes one target, not a list.
hunting.add({ wolves: { hares: Approach(0, { within: 1, policy: 'all' }) } });
// @ts-expect-error "count" takes a list.
hunting.add({ wolves: { hares: Count(0, near) } });
// @ts-expect-error Rocks have no "weight" to score them by.
hunting.add({ wolves: { rocks: Approach(0, { within: 1, policy: 'best:weight' }) } });
// @ts-expect-error A target needs a distance.
hunting.add({ wolves: { hares: Approach(0) } });
// @ts-expect-error There is no such family.
matrix('wrong', families, { wolves: { foxes: Approach(0, near) } });

const pack = team('pack', { members: wolf, strategies: { hunt: ['hunting'] } });
const obey = wolf.does(({ when, decide, act }) =>
  pipe(
    when(operative),
    decide(follow(pack, { hunting })),
    act((self, choice) => expectTypeOf(choice).toExtend<Choice>()),
  ),
);
model('both', { stages: [hunting, sequential(obey)] });

const Flee = interaction('Flee', { trigger: 'alarmed' });
const alarmed = (self: unknown, other: unknown, { noise }: { noise: number }): boolean => noise > 1;
const wary = matrix('wary', { hares: family(hare, { alarmed }) }, { hares: { alone: Flee(0) } });
hare.does(({ sense, decide }) => pipe(sense({ noise: () => 2 }), decide(wary)));
// @ts-expect-error Its primitives need a noise.
hare.does(({ sense, decide }) => pipe(sense({ smell: () => 2 }), decide(wary)));
// @ts-expect-error It has no family of rocks.
rock.does(({ sense, decide }) => pipe(sense({ noise: () => 2 }), decide(wary)));

const Prowl = interaction('Prowl', { actions: 'prowl' });
const prowlers = family(wolf, {
  prowl: machine('prowl', {
    states: {
      rest: { do: (self) => self.energy++, to: { hunt: 0.5 } },
      hunt: (self) => self.energy--,
    },
  }),
});
matrix('nested', { prowlers }, { prowlers: { alone: Prowl(0), prowlers: Prowl(1, near) } });
