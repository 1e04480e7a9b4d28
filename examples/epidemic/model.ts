import { integer, kind, model, number, oneOf, state, type World } from 'pincer';

export const person = kind('person', { health: oneOf('susceptible', 'infected', 'recovered') });
const FIRST_CASES = 10;
const cases = state('cases', FIRST_CASES);
const recoveries = state('recoveries', 0);

const params = {
  people: integer(1000, { min: FIRST_CASES }),
  network: oneOf('mixed'),
  beta: number(0.5, { min: 0 }),
  gamma: number(0.25, { min: 0 }),
  rewiring: number(0, { min: 0 }),
};

export default model('epidemic', params, ({ people, beta, gamma }) => {
  /** Gillespie's direct method. People who mix are all alike, so they fall ill in order of id. */
  function spread(world: World): void {
    const { random } = world;
    let [ill, over] = [cases.get(), recoveries.get()];
    for (let time = 0; ill > over;) {
      const infection = (beta * (people - ill)) / people;
      time += random.exponential(1 / ((infection + gamma) * (ill - over)));
      if (!(time < world.step)) break;
      const infects = random.chance(infection / (infection + gamma));
      const patient = world.find(person, infects ? ill++ : over++);
      if (patient) patient.health = infects ? 'infected' : 'recovered';
    }
    cases.set(ill);
    recoveries.set(over);
  }
  return {
    setup: (world) =>
      world.populate(person, people, (i) => (i < FIRST_CASES ? { health: 'infected' } : {})),
    stages: [spread],
    until: (world) => world.get(cases) === world.get(recoveries),
    metrics: {
      attackRate: (world) => world.get(cases) / people,
      infected: (world) => world.get(cases) - world.get(recoveries),
    },
  };
});
