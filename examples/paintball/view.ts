import type { Snapshot, Vec2 } from 'pincer';
import { look, view, type Mark } from 'pincer/live';
import { placeOf, POSTS } from './field.js';
import paintball, { match, player } from './model.js';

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
    ? { name: 'base and flag', circle, radius: 3.6, colour, fill: 0.12 }
    : { name: 'post', circle, radius: 2.6, colour: 'grey', fill: 0.15, width: 1, opacity: 0.7 };
});

const muddyLanes = (world: Snapshot) =>
  (world.get(match).mud ?? []).map((lane): Mark => {
    const line = [2, 6].map((depth) => placeOf(`${lane}${depth}`, 'blue'));
    return { name: 'mud', line, thickness: 8, colour: 'saddlebrown', opacity: 0.25 };
  });

/** Between each pair of opponents who have a clear line to one another. */
function sightLines(world: Snapshot): Mark[] {
  const side = (name: string) => world.all(player).filter(({ team }) => team === name);
  return side('blue').flatMap((ours) =>
    side('red')
      .filter(({ position }) => !world.space.terrain?.raycast(ours.position, position))
      .map((theirs) => ({
        name: 'clear line of fire',
        line: [ours, theirs],
        colour: 'grey',
        width: 1,
        opacity: 0.2,
      })),
  );
}

function shots({ events }: Snapshot): Mark[] {
  return events.flatMap(({ type, data }) => {
    if (type !== 'shot') return [];
    const { from, to, team: colour, hit } = data as Shot;
    const splash = { name: 'hit', circle: to, radius: 2.4, colour, fill: 0.5, width: 0 };
    const name = hit ? 'shot that hits' : 'shot that misses';
    return [{ name, line: [from, to], colour, dashed: !hit, width: 2 }, ...(hit ? [splash] : [])];
  });
}

const left = (world: Snapshot, side: string): number =>
  world.all(player).filter(({ team }) => team === side).length;

export default view(paintball, {
  about:
    "Five a side. A team wins by bringing the other's flag home, or by hitting all its players. Blue works out red's strategy from glimpses, and switches to counter it.",
  tips: [
    "Compare blue's belief with the strip of truth above it.",
    'Click a tick under Switches to see why a team changed its strategy.',
    'Set without to inference, and blue plays blind.',
  ],
  speed: 2.5,
  looks: [
    look(player, {
      size: 1.1,
      trail: 6,
      label: ({ carrying }) => (carrying ? 'has the flag' : ''),
    }),
  ],
  marks: (world) => [...muddyLanes(world), ...bunkers, ...sightLines(world), ...shots(world)],
  hints: {
    team: "Blue's way of playing. An oracle is told red's strategy.",
    lineup: "Red's five policies, if opponent is lineup.",
    teamLineup: "Blue's, if team is lineup.",
    weather: 'In the wet, two lanes are muddy, and neither team is told which.',
    without: 'An engine for blue to do without.',
  },
  charts: { won: { hidden: true } },
  events: { shot: ({ team, hit }: Shot) => (hit ? `A ${team} player hits an opponent.` : '') },
  caption: (world) => `Still playing: ${left(world, 'blue')} blue and ${left(world, 'red')} red.`,
  ending: (world, _, { won }) => {
    const count = `${left(world, 'blue')} blue and ${left(world, 'red')} red players are left.`;
    if (won === 0.5) return `A draw. ${count}`;
    const [winner, loser] = won ? ['Blue', 'red'] : ['Red', 'blue'];
    const how =
      left(world, loser) === 0 ? `hitting every ${loser} player` : `bringing ${loser}'s flag home`;
    return `${winner} wins by ${how}. ${count}`;
  },
});
