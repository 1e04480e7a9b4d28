// What each feature of the engine costs for an agent and tick, at a usual size and at ten times that.
import { host, loadGame, model, run, saveGame } from 'pincer';
import { pipe } from 'rxjs';
import { add, dot, ENGINE, onPlane } from '../features/engine.js';
import { race, table } from '../harness.js';

const TICKS = 10;

const built = (define, agents) => model('feature', {}, (_, random) => define(agents, random));
const contenders = {
  ...Object.fromEntries(
    Object.entries(ENGINE).map(([name, define]) => [
      name,
      (agents, seed) => run(built(define, agents), { seed, ticks: TICKS }).finish(),
    ]),
  ),
  'snapshot.all': (agents, seed) => {
    const running = run(built(ENGINE['a bare act'], agents), { seed });
    for (let tick = 0; tick < TICKS; tick++) running.step().all(dot);
  },
  "a host's poses": (agents, seed) => {
    const game = host(built(ENGINE['a bare act'], agents), { seed });
    for (let tick = 0; tick < TICKS; tick++) {
      for (let id = 0; id < agents; id++) game.set(dot, id, { position: { x: tick, y: id } });
      game.advance(1);
    }
  },
  'a save and a load': (agents, seed) => {
    const game = built(ENGINE['a bare act'], agents);
    let ai = host(game, { seed });
    for (let tick = 0; tick < TICKS; tick++) ai = loadGame(game, saveGame(ai));
  },
  'ask, and be answered at once': (agents, seed) => {
    const asking = onPlane(({ ask, act }) =>
      pipe(
        ask(async () => 1),
        act(add),
      ),
    );
    return run(built(asking, agents), { seed, ticks: TICKS }).finishAsync();
  },
};

const rows = [];
for (const [feature, go] of Object.entries(contenders)) {
  const sizes = [2000, 20_000];
  const results = await race(
    Object.fromEntries(
      sizes.map((agents) => [agents, async (seed) => void (await go(agents, seed))]),
    ),
    { rounds: 3 },
  );
  rows.push({
    feature,
    ...Object.fromEntries(
      sizes.map((agents) => [`${agents} agents`, (results[agents].ms * 1e6) / agents / TICKS]),
    ),
  });
}
table('Nanoseconds for an agent and tick, set-up included', rows);
