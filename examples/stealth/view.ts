import type { AgentData, Snapshot } from 'pincer';
import { look, sightFrom, view, type Mark } from 'pincer/live';
import { teamsIn } from 'pincer/strategy';
import { GRASP, HAUL, isLoud, SIGHT } from './cast.js';
import stealth, { clock, door, gem, guard, NIGHT, thief } from './model.js';
import { EXITS } from './museum.js';
import { RANGES } from './sounds.js';

const COLOURS = {
  duty: 'blue',
  investigate: 'yellow',
  search: 'orange',
  flank: 'purple',
  chase: 'red',
  rest: 'grey',
};
const SIGNALS = {
  duty: '',
  investigate: '?',
  search: '?',
  flank: '!',
  chase: '!',
  rest: 'puffing',
};

/** What a guard can see, as far as the walls and closed doors let it. */
function cone(world: Snapshot, { position, heading, doing }: AgentData<typeof guard.values>): Mark {
  const { within, fov } = SIGHT;
  const polygon = sightFrom(world.space, position, { within, fov, facing: heading });
  return { name: 'what a guard sees', polygon, colour: COLOURS[doing], fill: 0.18, width: 0 };
}

const exits = EXITS.map((circle): Mark => ({
  name: 'exit',
  circle,
  radius: 0.5,
  colour: 'green',
  fill: 0.3,
}));

/** How far the thief's footsteps carry, and how far each wound clock will. */
function earshots(world: Snapshot): Mark[] {
  const ring = { name: 'earshot', colour: 'ink', dashed: true, width: 1, opacity: 0.5 };
  return [
    ...world
      .all(thief)
      .filter(isLoud)
      .map((circle) => ({ ...ring, circle, radius: RANGES.footsteps })),
    ...world
      .all(clock, { state: 'ticking' })
      .map((circle) => ({ ...ring, circle, radius: RANGES.chime })),
  ];
}

function opinion(world: Snapshot): string {
  const { strategy, rivals } = teamsIn(world).squad ?? {};
  const [style] =
    Object.entries(rivals?.thief?.belief ?? {}).find(([, chance]) => chance > 0.6) ?? [];
  return style
    ? `The squad suspects a ${style}, and plays ${strategy}.`
    : 'The squad has no opinion yet.';
}

export default view(stealth, {
  about: `A thief must take ${HAUL} gems from a museum and reach an exit. The guards see, hear, shout and flank, and change their strategy as they learn the thief's style.`,
  tips: [
    'Play it yourself. Stand on a gem for a moment to take it. Guards hear you run, even through walls.',
    'Touch a clock, and it chimes four seconds later. Be somewhere else by then.',
    'Choose another player, and see under Teams how the squad answers that style.',
  ],
  gently: 'creep',
  looks: [
    look(door, { shape: 'none' }),
    look(gem, { shape: 'diamond', colour: 'green', size: ({ taken }) => (taken ? 0 : 0.4) }),
    look(clock, {
      shape: 'ring',
      colour: 'sky',
      size: ({ state }) => (state === 'spent' ? 0.15 : 0.35),
      label: ({ state }) => (state === 'ticking' ? 'tick, tock' : ''),
    }),
    look(guard, {
      shape: 'arrow',
      size: 0.45,
      colourBy: 'doing',
      colours: COLOURS,
      label: ({ doing }) => SIGNALS[doing],
    }),
    look(thief, {
      shape: 'circle',
      colour: 'ink',
      size: 0.33,
      trail: 1.5,
      label: (self, world) =>
        world.at(self).count(gem, { within: GRASP, where: { taken: false } }) ? 'lifting…' : '',
    }),
  ],
  marks: (world) => [
    ...exits,
    ...world.all(guard).map((one) => cone(world, one)),
    ...earshots(world),
  ],
  hints: {
    player: 'A runner is loud, a sneak is quiet, and a trickster lures guards with the clocks.',
    squad: 'Adaptive picks among the other three as it goes.',
  },
  charts: { caught: { hidden: true }, escaped: { hidden: true }, gems: 'green' },
  events: {
    sound: ({ cause }: { cause: string }) =>
      ({ shout: 'A guard shouts.', chime: 'A clock chimes.' })[cause] ?? '',
    theft: ({ gems }: { gems: number }) => `The thief has ${gems} of ${HAUL} gems.`,
  },
  caption: (world) => {
    const gems = world.sum(thief, 'gems');
    return `${gems < HAUL ? `${gems} of ${HAUL} gems.` : 'Now for an exit.'} ${Math.ceil(NIGHT - world.time)} s left. ${opinion(world)}`;
  },
  ending: ({ time }, { player }, { caught, escaped, gems }) => {
    const who = player === 'human' ? 'You' : 'The thief';
    if (escaped) return `${who} got away with ${gems} gems in ${Math.round(time)} s.`;
    if (caught)
      return `${who} got caught after ${Math.round(time)} s, with ${gems} of ${HAUL} gems.`;
    return `${who} ran out of time: the museum opens after ${NIGHT} s.`;
  },
});
