// Serves one run at 60 ticks a second from a process of its own, as `pincer view` does.
import { continuous, integer, kind, model, vec, vec2 } from 'pincer';
import flocking from 'pincer/examples/flocking';
import { view } from 'pincer/live';
import { serve } from 'pincer/server';

const bird = kind('bird', { position: vec2(), velocity: vec2() });
const params = { birds: integer(1), steps: 0 };
/** It costs next to nothing to run, so the drawing alone sets the pace. */
const gliding = model('gliding', params, ({ birds }) => ({
  space: continuous({ size: [700, 700], wrap: true }),
  setup: (world) =>
    world.populate(bird, birds, () => ({ velocity: vec.fromAngle(world.random.angle()) })),
  stages: [bird.does(({ act }) => act((self) => self.moveBy(self.velocity)))],
  metrics: { east: (world) => world.mean(bird, 'position').x },
}));

const [name, birds] = process.argv.slice(2);
const chosen = { flocking, gliding }[name];
const paced = view(chosen, { speed: 60, params: { birds: Number(birds), steps: 1e9 } });
process.send((await serve(chosen, { view: paced, seed: 1 })).url);
process.on('disconnect', () => process.exit());
