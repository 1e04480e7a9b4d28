// A heavier model with state in RxJS's own operators: 400 sheep, which look at their neighbours and
// eat a layer of 1,600 cells. Each remembers its last crowd in pairwise, and its appetite in scan.
import { grid, kind, layer, model, oneOf, sequential, vec2 } from 'pincer';
import { pairwise, pipe, scan } from 'rxjs';

const sheep = kind('sheep', { position: vec2(), weight: 0, mood: oneOf('calm', 'restless') });
const bare = layer('bare');

const graze = sheep.does(({ sense, act }) =>
  pipe(
    sense({ crowd: (self) => self.count(sheep, 1) }),
    pairwise(),
    scan((unease, [before, now]) => 0.9 * unease + now.crowd - before.crowd, 0),
    act((self, unease) => {
      self.mood = unease > 0 ? 'restless' : 'calm';
      self.weight *= 0.99;
      if (self.mood === 'restless' || bare.get(self) > 0) self.moveTo(self.randomPlaceNear());
      else {
        self.weight += 1;
        bare.set(self, 20);
      }
    }),
  ),
);

export default model('grazing', {
  space: grid({ size: [40, 40] }),
  setup: (world) => world.populate(sheep, 400),
  stages: [sequential(graze), () => bare.update((left) => Math.max(0, left - 1))],
});
