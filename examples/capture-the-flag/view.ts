import { vec, type Snapshot } from 'pincer';
import { look, view, type Mark } from 'pincer/live';
import { teamsIn } from 'pincer/strategy';
import { HALFWAY, OUR_FLAG, player, spot, TEAMS, WIDTH } from './field.js';
import game from './model.js';

const ground: Mark[] = [
  { line: [spot('red', HALFWAY, 0), spot('red', HALFWAY, WIDTH)], colour: 'grey', dashed: true },
  ...TEAMS.map((colour) => ({ circle: spot(colour, OUR_FLAG), radius: 2, colour, fill: 0.2 })),
];

/** Each player's policy, and a halo on those who carry a flag. */
const badges = (world: Snapshot): Mark[] =>
  world.all(player).flatMap((at) => {
    const { members = [], policies = [] } = teamsIn(world)[at.team] ?? {};
    const text = policies[members.indexOf(at.id)] ?? '';
    const label = { text, at: vec.add(at.position, { x: 0, y: 2 }) };
    const halo = { circle: at, radius: 1.4, colour: 'yellow', fill: 0.5 };
    return at.carrying ? [halo, label] : [label];
  });

export default view(game, {
  about: "Four a side. Blue works out red's strategy from where its players go, and counters it.",
  speed: 2,
  looks: [look(player, { size: 0.7, trail: 2 })],
  charts: { redCaptures: 'red', blueCaptures: 'blue' },
  marks: (world) => [...ground, ...badges(world)],
});
