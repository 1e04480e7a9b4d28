import type { Snapshot } from 'pincer';
import { look, view, type Mark } from 'pincer/live';
import { teamsIn } from 'pincer/strategy';
import { HALFWAY, OUR_FLAG, player, spot, TEAMS, WIDTH } from './field.js';
import game from './model.js';

const ground: Mark[] = [
  {
    name: 'halfway line',
    line: [spot('red', HALFWAY, 0), spot('red', HALFWAY, WIDTH)],
    colour: 'grey',
    dashed: true,
  },
  ...TEAMS.map((colour) => ({
    name: 'flag',
    circle: spot(colour, OUR_FLAG),
    radius: 2,
    colour,
    fill: 0.2,
  })),
];

const halos = (world: Snapshot): Mark[] =>
  world
    .all(player)
    .filter(({ carrying }) => carrying)
    .map((circle) => ({
      name: 'carrying a flag',
      circle,
      radius: 1.4,
      colour: 'yellow',
      fill: 0.5,
    }));

function policyOf({ id, team }: { id: number; team: string }, world: Snapshot): string {
  const { members = [], policies = [] } = teamsIn(world)[team] ?? {};
  return policies[members.indexOf(id)] ?? '';
}

export default view(game, {
  about:
    "Four a side. A flag counts once it is carried over the halfway line, and an intruder who is touched starts again. Blue works out red's strategy from where its players go, and counters it.",
  tips: [
    "Change red's strategy, and watch blue's belief find it.",
    'Give blue a fixed strategy, and compare the score.',
  ],
  speed: 2,
  looks: [look(player, { size: 0.7, trail: 2, label: policyOf })],
  charts: {
    redCaptures: 'red',
    blueCaptures: 'blue',
    identified: { name: "blue knows red's strategy (1 is yes)", colour: 'grey' },
  },
  marks: (world) => [...ground, ...halos(world)],
  events: {
    capture: ({ team, by }: { team: string; by: number }) => `Player ${by} scores for ${team}.`,
  },
  ending: (_, __, { redCaptures: red, blueCaptures: blue }) =>
    red === blue
      ? `A draw, ${red} all.`
      : `${blue > red ? 'Blue' : 'Red'} wins, ${Math.max(red, blue)} to ${Math.min(red, blue)}.`,
});
