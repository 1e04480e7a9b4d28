import { continuous, integer, kind, model, state, vec2 } from 'pincer';
import { connect } from 'pincer/live';
import { serve } from 'pincer/server';
import { pipe } from 'rxjs';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';

export const walker = kind('walker', { position: vec2(), name: 'anon', notes: [] });
const wind = state('wind', 0);

/** Walkers drift at random, and in a wind that the command `blow` sets. */
export const drift = model(
  'drift',
  { walkers: integer(5, { min: 1 }), steps: 1e9, failAt: -1 },
  ({ walkers, steps, failAt }) => ({
    space: continuous({ size: [100, 100], wrap: true }),
    step: 0.01,
    setup: (world) => world.populate(walker, walkers),
    stages: [
      walker.does(({ sense, decide, act }) =>
        pipe(
          sense({ gust: (self) => self.random.next() }),
          decide((self, { gust }) => {
            if (self.world.tick === failAt && self.id === 2) throw new Error('<b>tripped</b>');
            return gust + wind.get();
          }),
          act((self, x) => self.moveBy({ x, y: 0 })),
        ),
      ),
    ],
    until: ({ tick }) => tick === steps,
    metrics: { east: (world) => world.mean(walker, 'position').x },
    commands: { blow: (_, strength) => wind.set(strength) },
  }),
);

export async function served(subject, options = {}) {
  const server = await serve(subject, options);
  onTestFinished(() => server.close());
  return server;
}

/** An example's exports, with its `model` and its `view`. */
export async function example(name) {
  const [model, view] = await Promise.all(
    ['model', 'view'].map((file) => import(`../../examples/${name}/${file}.ts`)),
  );
  return { ...model, model: model.default, view: view.default };
}

/** The address of an example that this process serves, which is quicker than starting `pincer view`. */
export async function servedExample(name, options) {
  const { model, view } = await example(name);
  return (await served(model, { view, ...options })).url;
}

/** A client that keeps every update. `latest` merges them, and `until` waits for a test of that. */
export function watch(target) {
  const live = connect(target, { WebSocket });
  const [updates, notices, latest] = [[], [], {}];
  live.update$.subscribe((update) => updates.push(update) && Object.assign(latest, update));
  live.notice$.subscribe((notice) => notices.push(notice));
  onTestFinished(() => live.close());
  const until = (test) => eventually(() => latest.status && test(latest));
  return { ...live, updates, notices, latest, until };
}

export const eventually = (test) => vi.waitUntil(test, { timeout: 60_000, interval: 5 });

/** The text of a model's file. Its dot goes `stride` east in each tick, after `extra` on line 8. */
export const dotModel = ({ stride = '1', extra = '', head = '' } = {}) => `\
import { continuous, kind, model, vec2 } from 'pincer'; ${head}
const dot = kind('dot', { position: vec2(), east: 0, luck: 0 });
export default model('dots', { dots: 1, scale: 1 }, ({ dots, scale }) => ({
  space: continuous({ size: [50, 50], wrap: true }),
  step: 0.05,
  setup: (world) => world.populate(dot, dots),
  stages: [dot.does(({ act }) => act((self) => {
    ${extra}
    self.east += scale * ${stride};
    self.luck = self.random.next();
    self.moveBy({ x: 1, y: 0 });
  }))],
  metrics: { east: (world) => world.mean(dot, 'east') },
}));
`;
