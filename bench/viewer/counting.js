// Walkers that keep a total in RxJS's own scan, or in a closure. No snapshot holds either.
import { continuous, kind, model, oneOf, vec2 } from 'pincer';
import { pipe, scan } from 'rxjs';

const walker = kind('walker', { position: vec2(), steps: 0 });

function walk(self, steps) {
  self.steps = steps;
  self.moveTo(self.randomPlaceNear(1));
}

const params = { walkers: 20, keptIn: oneOf('scan', 'closure') };

export default model('counting', params, ({ walkers, keptIn }) => {
  let total = 0;
  return {
    space: continuous({ size: [40, 40] }),
    setup: (world) => world.populate(walker, walkers),
    stages: [
      walker.does(({ act }) =>
        keptIn === 'scan'
          ? pipe(
              scan((steps) => steps + 1, 0),
              act(walk),
            )
          : act((self) => walk(self, ++total)),
      ),
    ],
  };
});
