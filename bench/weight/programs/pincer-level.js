import { continuous, kind, level, loadGame, machine, model, saveGame, solid, vec2 } from 'pincer';
import { drive, navigate, pointMass } from 'pincer/steering';

const house = level(['A#B', '.+.'], { legend: { AB: 'floor' }, cellSize: 2 });
const [[bed], [post]] = [house.centresOf('A'), house.centresOf('B')];
const guard = kind('guard', { position: vec2(), velocity: vec2() });
const duty = machine('duty', { states: { march: navigate(post, { opens: true }) } });
const game = model('level', {
  space: continuous({ size: house.size, terrain: house }),
  solids: [solid(guard, { radius: 0.3 })],
  step: 0.1,
  setup: (world) => world.spawn(guard, { position: bed }),
  stages: [guard.does(({ act }) => act(drive(pointMass({ maxSpeed: 2, maxForce: 12 }), duty)))],
});
const { run } = loadGame(game, saveGame(loadGame(game, null)));
console.log(run.step(100).all(guard)[0].position.x.toFixed(1));
