import type { Snapshot, Vec2 } from 'pincer';
import { look, view, type Mark } from 'pincer/live';
import { placeOf, POSTS } from './field.js';
import paintball, { player } from './model.js';

interface Shot {
  from: Vec2;
  to: Vec2;
  team: string;
  hit: boolean;
}

const BASES: Partial<Record<string, string>> = { base: 'blue', flag: 'red' };

const bunkers = POSTS.map((post): Mark => {
  const [circle, colour] = [placeOf(post, 'blue'), BASES[post]];
  return colour
    ? { circle, radius: 3.6, colour, fill: 0.12 }
    : { circle, radius: 2.6, colour: 'grey', fill: 0.15, width: 1, opacity: 0.7 };
});

/** Between each pair of opponents who have a clear line to one another. */
function sightLines(world: Snapshot): Mark[] {
  const side = (name: string) => world.all(player).filter(({ team }) => team === name);
  return side('blue').flatMap((ours) =>
    side('red')
      .filter(({ position }) => !world.space.terrain?.raycast(ours.position, position))
      .map((theirs) => ({ line: [ours, theirs], colour: 'grey', width: 1, opacity: 0.2 })),
  );
}

function shots({ events }: Snapshot): Mark[] {
  return events.flatMap(({ type, data }) => {
    if (type !== 'shot') return [];
    const { from, to, team: colour, hit } = data as Shot;
    const splash = { circle: to, radius: 2.4, colour, fill: 0.5, width: 0 };
    return [{ line: [from, to], colour, dashed: !hit, width: 2 }, ...(hit ? [splash] : [])];
  });
}

export default view(paintball, {
  about: "Five a side. Blue works out red's strategy from glimpses, and switches to counter it.",
  speed: 2.5,
  looks: [
    look(player, {
      size: 1.1,
      trail: 6,
      label: ({ carrying }) => (carrying ? 'has the flag' : ''),
    }),
  ],
  marks: (world) => [...bunkers, ...sightLines(world), ...shots(world)],
});
