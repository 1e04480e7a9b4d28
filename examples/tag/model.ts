/** A game of tag, in which some players' beliefs, desires and intentions follow differential equations. */
import { integer, model, number, oneOf, type Vec2, type World } from 'pincer';
import { pipe } from 'rxjs';
import { cognitiveIn, field, lineUp, mittens, player, referee, USER } from './field.js';
import { follow, obey, steer } from './legs.js';
import { affinities, mind, simple, tally } from './minds.js';

export * from './field.js';
export { affinities, hunt, mind } from './minds.js';

type Goal = Parameters<typeof mind.train>[1];

const slower: Goal = {
  measure: 'secondsAsIt',
  target: [25, 45],
  coefficient: 'speed',
  effect: 'lowers',
  rate: 0.2,
};
/** The target is the mean of players who do not learn, measured beforehand. */
const asManyBases: Goal = {
  measure: 'basesPerRun',
  target: 2.57,
  coefficient: 'tedium',
  effect: 'lowers',
  rate: 1,
};
const GOALS = { none: [], speed: [slower], 'speed-and-bases': [slower, asManyBases] };

const params = {
  learning: oneOf('none', 'speed', 'speed-and-bases'),
  user: oneOf('scripted', 'human'),
  simplePlayers: integer(5, { min: 3, max: 100 }),
  cognitivePlayers: integer(2, { min: 0, max: 100 }),
  /** In seconds: the whole game, the part of it that is for learning, and when mittens drop. */
  seconds: number(8000, { min: 0 }),
  training: number(4000, { min: 0 }),
  mittenDrop: number(60, { min: 0 }),
};

export default model('tag', params, (given) => {
  const { learning, user, seconds, training, mittenDrop } = given;
  const human = user === 'human';
  const step = human ? 1 / 30 : 0.1;
  const lastTrainingTick = Math.round(training / step);

  const play = player.does(({ when, decide, act }) =>
    pipe(
      when((self) => !human || self.id !== USER),
      decide((self, tick) => (self.role === 'cognitive' ? mind(self, tick) : simple(self))),
      act(follow),
    ),
  );
  const listen = player.does(({ act }) => act((self) => self.id === USER && obey(self)));

  /** From here on nothing is learnt, and the metrics count afresh. */
  function endTraining(world: World): void {
    if (world.tick !== lastTrainingTick) return;
    tally.set({ turnsAsIt: 0, secondsAsIt: 0, runs: 0, bases: 0 });
    if (learning !== 'none') cognitiveIn(world).forEach(mind.stopTraining);
  }

  return {
    space: field,
    step,
    setup(world) {
      lineUp(world, given.cognitivePlayers, given.simplePlayers);
      for (const self of cognitiveIn(world)) {
        const liking = ({ id }: { id: number }) =>
          world.random.between(-8, 8) - (id === USER ? 2 : 0);
        affinities.set(self, world.all(player).map(liking));
        if (lastTrainingTick > 0) mind.train(self, ...GOALS[learning]);
      }
    },
    stages: [human ? listen : [], play, referee, mittens(mittenDrop), endTraining],
    until: ({ tick }) => tick >= Math.round(seconds / step),
    metrics: {
      meanSecondsAsIt: (world) => world.get(tally).secondsAsIt / (world.get(tally).turnsAsIt || 1),
      meanBasesPerRun: (world) => world.get(tally).bases / (world.get(tally).runs || 1),
    },
    commands: {
      steer: (_world, direction: Vec2) => steer(direction),
      train: (world, goal: Goal) => cognitiveIn(world).forEach((self) => mind.train(self, goal)),
    },
  };
});
