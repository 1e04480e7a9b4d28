import type { Snapshot } from 'pincer';
import { look, view, type Mark } from 'pincer/live';
import { teamsIn } from 'pincer/strategy';
import { HALFWAY, OUR_FLAG, player, spot, TEAMS, WIDTH } from './field.js';
import game from './model.js';

const ground: Mark[] = [
  { line: [spot('red', HALFWAY, 0), spot('red', HALFWAY, WIDTH)], colour: 'grey', dashed: true },
  ...TEAMS.map((colour) => ({ circle: spot(colour, OUR_FLAG), radius: 2, colour, fill: 0.2 })),
];

const halos = (world: Snapshot): Mark[] =>
  world
    .all(player)
    .filter(({ carrying }) => carrying)
    .map((circle) => ({ circle, radius: 1.4, colour: 'yellow', fill: 0.5 }));

function policyOf({ id, team }: { id: number; team: string }, world: Snapshot): string {
  const { members = [], policies = [] } = teamsIn(world)[team] ?? {};
  return policies[members.indexOf(id)] ?? '';
}

export default view(game, {
  about: "Four a side. Blue works out red's strategy from where its players go, and counters it.",
  speed: 2,
  looks: [look(player, { size: 0.7, trail: 2, label: policyOf })],
  charts: { redCaptures: 'red', blueCaptures: 'blue' },
  marks: (world) => [...ground, ...halos(world)],
});
