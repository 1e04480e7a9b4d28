// The mixed `epidemic` as a bare loop, by Gillespie's method. It is the same Markov chain, and
// is cheap enough for hundreds of calibrations.
import { model } from 'pincer';

export const FIRST_CASES = 10;

export default model('sir', { people: 1000, beta: 0.5, gamma: 0.25 }, (params, random) => {
  const { people, beta, gamma } = params;
  let [susceptible, ill] = [people - FIRST_CASES, FIRST_CASES];
  const rate = () => ((beta * susceptible) / people + gamma) * ill;
  const wait = () => -Math.log(1 - random.next()) / rate();
  let next = wait();
  function reach({ tick }) {
    for (; ill > 0 && next <= tick; next += wait())
      if (random.next() * rate() < gamma * ill) ill--;
      else {
        susceptible--;
        ill++;
      }
  }
  return {
    stages: [],
    until: (world) => (reach(world), ill === 0),
    metrics: {
      attackRate: (world) => (reach(world), 1 - susceptible / people),
      infected: (world) => (reach(world), ill),
    },
  };
});
