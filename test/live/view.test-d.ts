import { run, type Vec2 } from 'pincer';
import pursuit, { pursuer } from 'pincer/examples/pursuit';
import { agentsOf, frames, look, view } from 'pincer/live';
import { serve } from 'pincer/server';
import { expectTypeOf } from 'vitest';

view(pursuit, {
  params: { evader: 'human' },
  looks: [look(pursuer, { colourBy: 'heading', size: ({ heading }) => heading })],
  marks: (world, { pursuerSpeed }) => [{ circle: world.all(pursuer)[0], radius: pursuerSpeed }],
  charts: { caught: 'red' },
  keys: 'steer',
});

// @ts-expect-error There is no such field.
look(pursuer, { colourBy: 'mood' });
// @ts-expect-error There is no such command.
view(pursuit, { keys: 'fly' });
// @ts-expect-error There is no such metric.
view(pursuit, { charts: { won: 'red' } });
// @ts-expect-error There is no such evader.
void serve(pursuit, { params: { evader: 'ghost' } });

void serve(run(pursuit));
void serve(run(pursuit).world$);
run(pursuit)
  .world$.pipe(frames())
  .subscribe((frame) => expectTypeOf(agentsOf(frame, pursuer)[0].position).toEqualTypeOf<Vec2>());
