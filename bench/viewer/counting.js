// Twenty walkers whose chains keep a total in RxJS's own scan, so that only a replay can restore them.
import { continuous, kind, model, vec2 } from 'pincer';
import { pipe, scan } from 'rxjs';

const walker = kind('walker', { position: vec2(), steps: 0 });
const walk = walker.does(({ act }) =>
  pipe(
    scan((steps) => steps + 1, 0),
    act((self, steps) => {
      self.steps = steps;
      self.moveTo(self.randomPlaceNear(1));
    }),
  ),
);

export default model('counting', {
  space: continuous({ size: [40, 40] }),
  setup: (world) => world.populate(walker, 20),
  stages: [walk],
});
