import { integer, model, number, oneOf, state, vec, vec2, type Vec2, type World } from 'pincer';
import { advance, navigation } from 'pincer/dynamical';
import { pipe } from 'rxjs';
import { BASES, field, player, referee, SIDE, type Player } from './field.js';
import { affinities, mind, simple, tally, USER, type Plan } from './minds.js';

export * from './field.js';
export { affinities, hunt, mind, USER } from './minds.js';

type Goal = Parameters<typeof mind.train>[1];

/** What the control manages, over seeds of its own. */
const CONTROL_BASES = 3.2;
const slower: Goal = {
  measure: 'secondsAsIt',
  target: [25, 45],
  coefficient: 'speed',
  effect: 'lowers',
};
const asManyBases: Goal = {
  measure: 'basesPerRun',
  target: CONTROL_BASES,
  coefficient: 'tedium',
  effect: 'lowers',
  rate: 1,
};
const GOALS = { none: [], speed: [slower], 'speed-and-bases': [slower, asManyBases] };

/** Where the person at the keys wants to go. */
const stick = state('stick', vec2());

const cognitive = (world: World) => world.all(player).filter(({ role }) => role === 'cognitive');

const wary = navigation<typeof player.values, Plan>('wary', {
  target: (_self, { target }) => target,
  repellers: (self, { task }) =>
    self.it || task === 'readyToTag' ? [] : self.near(player, { within: 8, where: { it: true } }),
});
/** A protector has eyes only for its friend. */
const headlong = navigation<typeof player.values, Plan>('headlong', {
  target: (_self, { target }) => target,
  repulsion: 0,
});

function follow(self: Player, plan: Plan): void {
  self.task = plan.task;
  if (self.world.time < self.stillUntil) return;
  const course = (plan.task === 'protect' ? headlong : wary)(self, plan);
  advance(self, course);
  self.turning = course.turnRate;
  self.gap = Math.min(course.distance, SIDE);
}

function obey(self: Player): void {
  const direction = stick.get();
  if (vec.length(direction) === 0 || self.world.time < self.stillUntil) return;
  self.heading = vec.angle(direction);
  self.moveBy(direction, self.speed * self.world.step);
}

const params = {
  learning: oneOf('none', 'speed', 'speed-and-bases'),
  user: oneOf('scripted', 'human'),
  simplePlayers: integer(5, { min: 3, max: 100 }),
  cognitivePlayers: integer(2, { min: 0, max: 100 }),
  /** In seconds: the whole game, the part of it that is for learning, and when mittens first drop. */
  seconds: number(8000, { min: 0 }),
  training: number(4000, { min: 0 }),
  mittenDrop: number(60, { min: 0 }),
};

export default model(
  'tag',
  params,
  ({ learning, user, seconds, training, mittenDrop, ...count }) => {
    const step = user === 'human' ? 1 / 30 : 0.1;
    const ticks = (time: number) => Math.round(time / step);
    const isHuman = (self: Player) => user === 'human' && self.id === USER;

    const play = player.does(({ when, decide, act }) =>
      pipe(
        when((self) => !isHuman(self)),
        decide((self, tick) => (self.role === 'cognitive' ? mind(self, tick) : simple(self))),
        act(follow),
      ),
    );
    const steer = player.does(({ when, act }) => pipe(when(isHuman), act(obey)));

    function mittens(world: World): void {
      const since = world.tick - Math.max(1, ticks(mittenDrop));
      const drops = since >= 0 && since % ticks(300) === 0;
      for (const self of cognitive(world))
        if (drops && !self.mittenLost)
          Object.assign(self, { mittenLost: true, mitten: self.position });
        else if (self.task === 'getMitten' && self.distanceTo(self.mitten) < 1)
          self.mittenLost = false;
    }

    function endTraining(world: World): void {
      if (world.tick !== ticks(training)) return;
      tally.set({ turnsAsIt: 0, secondsAsIt: 0, runs: 0, bases: 0 });
      if (learning !== 'none') cognitive(world).forEach(mind.stopTraining);
    }

    return {
      space: field,
      step,
      setup(world) {
        const { random } = world;
        const somewhere = () => ({
          position: { x: random.between(9, 21), y: random.between(9, 21) },
          heading: random.angle(),
          base: random.int(BASES.length),
        });
        world.spawn(player, { ...somewhere(), role: 'user' });
        world.populate(player, count.cognitivePlayers, () => ({
          ...somewhere(),
          role: 'cognitive',
          speed: 4,
        }));
        world.populate(player, count.simplePlayers, (i) => ({
          ...somewhere(),
          it: i < 2,
          stillUntil: i < 2 ? 2 : 0,
        }));
        for (const self of cognitive(world)) {
          affinities.set(
            self,
            world.all(player).map(({ id }) => random.between(-8, 8) - (id === USER ? 2 : 0)),
          );
          if (training > 0) mind.train(self, ...GOALS[learning]);
        }
      },
      stages: [user === 'human' ? steer : [], play, referee, mittens, endTraining],
      until: ({ tick }) => tick >= ticks(seconds),
      metrics: {
        meanSecondsAsIt: (world) =>
          world.get(tally).secondsAsIt / (world.get(tally).turnsAsIt || 1),
        meanBasesPerRun: (world) => world.get(tally).bases / (world.get(tally).runs || 1),
      },
      commands: {
        steer: (_world, direction: Vec2) => stick.set(vec.normalize(direction)),
        train: (world, goal: Goal) => cognitive(world).forEach((self) => mind.train(self, goal)),
      },
    };
  },
);
