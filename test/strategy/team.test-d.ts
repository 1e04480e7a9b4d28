import { kind, machine, model, nearest, run, vec2, type Snapshot } from 'pincer';
import {
  aimedAt,
  evaluate,
  follow,
  inferStrategy,
  library,
  report,
  select,
  team,
} from 'pincer/strategy';
import type { Sighting } from 'pincer/strategy';
import { map, pipe } from 'rxjs';
import { expectTypeOf } from 'vitest';

const sheep = kind('sheep', { position: vec2() });
const wolf = kind('wolf', { position: vec2(), age: 0 });

const herds = library({
  policies: { bolt: aimedAt((seen: Sighting & { away: number }) => seen.away) },
  strategies: { scatter: ['bolt'] },
});

const pack = team('pack', {
  members: wolf,
  strategies: { rush: ['chase'], surround: { policies: ['chase', 'flank'], weights: { wide: 2 } } },
  start: 'surround',
  rank: (member) => member.age,
  inference: { herd: inferStrategy(herds) },
  evaluation: evaluate(),
  selection: select(),
});

const hunt = wolf.does(({ sense, decide, act }) =>
  pipe(
    sense({ prey: nearest(sheep) }),
    act((self, { prey }) => prey && report(self, { agent: prey.id, away: prey.bearing })),
    decide(
      follow(pack, {
        chase: (self, { prey }) => prey?.bearing,
        flank: machine('flank', {
          states: { wide: (self) => self.age, close: (self, { prey }) => prey?.distance },
        }),
      }),
    ),
    act((self, heading) => expectTypeOf(heading).toEqualTypeOf<number>()),
  ),
);

model('hunt', { stages: [pack, hunt, (world) => pack.order(world, 'rush')] });
// @ts-expect-error There is no such strategy.
model('typo', { stages: [(world) => pack.order(world, 'rsh')] });
// @ts-expect-error The policy "flank" is missing.
wolf.does(({ decide }) => decide(follow(pack, { chase: () => 0 })));
// @ts-expect-error There is no such strategy.
team('typo', { members: wolf, strategies: { rush: ['chase'] }, start: 'rsh' });

team('army', {
  members: [pack, sheep, wolf],
  strategies: { go: ['rush', 'graze'] },
  inference: { foe: map(({ sightings }) => ({ belief: { many: +(sightings[0].agent === 1) } })) },
});

expectTypeOf(pack.get({} as Snapshot)?.strategy).toEqualTypeOf<string | undefined>();

const mixed = follow({ both: ['howl', 'count'] }, { howl: () => 'howl', count: () => ({ n: 1 }) });
wolf.does(({ decide }) => decide(mixed));
wolf.does(({ decide, act }) =>
  pipe(
    decide(follow(pack, { chase: () => 'run', flank: (self) => self.age || undefined })),
    act((self, decision) => expectTypeOf(decision).toEqualTypeOf<'run' | number>()),
  ),
);

const crowd = team('crowd', {
  members: wolf,
  strategies: { most: { shares: { chase: 0.8, flank: 0.2 } }, all: ['chase'] },
  start: { most: 0.5, all: 0.5 },
});
library({ policies: herds.policies, strategies: crowd.strategies });
// @ts-expect-error A policy that only shares name is needed too.
follow(crowd, { chase: () => 1 });

const moor = model('moor', { wolves: 3 }, () => ({ stages: [crowd] }));
run(moor, { params: { wolves: 4, 'team.crowd': 'all' } });
// @ts-expect-error Any other parameter must be the model's.
run(moor, { params: { wolfs: 4 } });

const blends = {
  most: { shares: { chase: 4, flank: 1 } },
  few: { shares: { rest: 1 } },
  all: ['chase'],
} as const;
follow(blends, { chase: () => 1, flank: () => 2, rest: () => 3 });
