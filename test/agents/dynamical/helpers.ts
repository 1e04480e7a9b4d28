import { model, run } from 'pincer';
import { activations } from 'pincer/dynamical';

/** Runs one agent of `kind` under `system`, and returns the run and a sample of each tick. */
export function trace(kind, system, { seconds = 1, step = 0.1, fields, prepare, ...rest } = {}) {
  const trial = model('trial', {
    step,
    setup(world) {
      const id = world.spawn(kind, fields);
      prepare?.(world.find(kind, id));
    },
    stages: [kind.does(({ decide }) => decide(system))],
    ...rest,
  });
  const running = run(trial, { seed: 1, ticks: Math.round(seconds / step) });
  const samples = [];
  // A failure is thrown by finish().
  activations(running, 0).subscribe({ next: (sample) => samples.push(sample), error: () => {} });
  running.finish();
  const switches = samples.flatMap((sample) => sample.switches);
  return { running, samples, switches, last: samples.at(-1)?.values };
}
