import { look, view, type Mark } from 'pincer/live';
import { payoff } from './game.js';
import roshambo, { lastRound, netWins, reader, rival } from './model.js';

const MOVES = ['rock', 'paper', 'scissors'];

/** One of the three moves, in a column beside its player, lit if it was just thrown. */
function hand(x: number, colour: string, thrown: number | undefined): Mark[] {
  return MOVES.flatMap((text, move) => {
    const at = { x, y: (1 - move) * 0.42 };
    const lit = move === thrown;
    return [
      {
        name: lit ? 'just thrown' : 'not thrown',
        circle: at,
        radius: 0.18,
        colour,
        fill: lit ? 0.45 : 0,
        opacity: lit ? 1 : 0.35,
      },
      { text, at, size: 0.065, opacity: lit ? 1 : 0.5 },
    ];
  });
}

const threw = ({ move }: { move: number }, { tick }: { tick: number }): string =>
  tick > 0 ? `It threw ${MOVES[move]}.` : '';

export default view(roshambo, {
  about:
    'Rock, paper, scissors. The reader infers how its rival chooses, and plays the best reply. The number in the middle is its wins less its losses.',
  tips: [
    'Watch the chart falter when the rival switches its method, and then climb again.',
    'Choose the random opponent, whom nobody can read.',
  ],
  speed: 12,
  bounds: [-0.75, -0.8, 1.75, 0.8],
  looks: [
    look(reader, { colour: 'blue', size: 0.07, label: () => 'reader', why: threw }),
    look(rival, { colour: 'orange', size: 0.07, label: () => 'rival', why: threw }),
  ],
  marks: (world) => {
    const round = world.get(lastRound);
    const verdict = round ? ['loses', 'draws', 'wins'][payoff(round) + 1] : 'waits';
    return [
      ...hand(-0.4, 'blue', round?.ours),
      ...hand(1.4, 'orange', round?.theirs),
      {
        text: world.get(netWins).toLocaleString('en', { signDisplay: 'exceptZero' }),
        at: { x: 0.5, y: 0.05 },
        size: 0.2,
      },
      { text: `the reader ${verdict}`, at: { x: 0.5, y: -0.18 }, size: 0.065, opacity: 0.7 },
    ];
  },
  charts: { netWins: { name: 'wins less losses' } },
  ending: (_, { throws }, { netWins: lead }) =>
    lead === 0
      ? `After ${throws} throws they are level.`
      : `After ${throws} throws the ${lead > 0 ? 'reader' : 'rival'} is ${Math.abs(lead)} wins ahead.`,
});
