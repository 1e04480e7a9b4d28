import { look, view } from 'pincer/live';
import { CAPTURE_RADIUS, WIDTH } from './arena.js';
import pursuit, { evader, pursuer } from './model.js';
import { crosses } from './routes.js';

export default view(pursuit, {
  about:
    'Three pursuers chase a faster evader. They watch how it turns, and if it plans ahead they close on it from both sides, in a pincer.',
  tips: [
    'Set strategy to direct, and the evader gets away.',
    'Play it yourself, and see how long you last.',
  ],
  looks: [
    look(pursuer, { colour: 'blue', size: 1.3, trail: 4 }),
    look(evader, { colour: 'orange', size: 1.3, trail: 4 }),
  ],
  marks: (world) => {
    const [prey] = world.all(evader);
    const chasers = world.all(pursuer).toSorted((a, b) => a.side - b.side);
    return [
      { name: 'the pincer', polygon: [...chasers, prey], colour: 'blue', fill: 0.07, width: 0 },
      {
        name: 'capture range',
        circle: prey,
        radius: CAPTURE_RADIUS,
        colour: 'orange',
        fill: 0.12,
        width: 1,
      },
    ];
  },
  study: {
    vary: 'strategy',
    values: ['direct', 'aim-and-miss'],
    games: 3,
    metric: 'captureSeconds',
  },
  hints: { evaderSpeed: "As a multiple of the pursuers' speed." },
  charts: {
    caught: { hidden: true },
    captureSeconds: { name: 'time at large', unit: 's', final: true },
  },
  ending: (last, { evader: player }, { caught }) => {
    const [you, seconds] = [player === 'human', +last.time.toFixed(1)];
    if (!caught && crosses(player) && last.all(evader)[0].position.x >= WIDTH)
      return `The evader wins: it got across in ${seconds} s.`;
    return caught
      ? `The pursuers win: they caught ${you ? 'you' : 'the evader'} after ${seconds} s.`
      : `${you ? 'You win' : 'The evader wins'}: nobody made a capture in ${seconds} s.`;
  },
});
