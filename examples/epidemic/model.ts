/** An SIR epidemic in continuous time, among people who mix freely or along a network. */
import { chronological, integer, kind, links, model, networks, number, oneOf } from 'pincer';
import { randomOne, state, type Agent } from 'pincer';
import { pipe } from 'rxjs';

const [FIRST_CASES, DEGREE] = [10, 8];

export const person = kind('person', { health: oneOf('susceptible', 'infected', 'recovered') });
export const contacts = links('contacts');
const cases = state('cases', FIRST_CASES);
const infected = state('infected', FIRST_CASES);
type Person = Agent<typeof person.values>;

const NETWORKS = {
  random: networks.random({ degree: DEGREE }),
  'small-world': networks.smallWorld({ degree: DEGREE, rewiring: 0.3 }),
  'scale-free': networks.scaleFree({ degree: DEGREE }),
};

const recover = person.does(({ act }) =>
  act((self) => {
    self.health = 'recovered';
    infected.add(-1);
  }),
);

/** A case meets someone, and if they are susceptible, `outcome` follows. */
const meet = (mixed: boolean, outcome: (other: Person, ill: Person) => void) =>
  person.does(({ sense, when, act }) =>
    pipe(
      sense({ met: randomOne(person, mixed ? undefined : contacts) }),
      when((_, { met }) => met?.health === 'susceptible'),
      act((self, { met }) => met && self.claim(met, (ill, other) => outcome(other, ill))),
    ),
  );

function fallIll(other: Person): void {
  other.health = 'infected';
  cases.add(1);
  infected.add(1);
}

/** Drops a contact who is ill, and takes up with a stranger instead. */
function shun(other: Person, ill: Person): void {
  const stranger = other.randomOne(person);
  if (stranger && contacts.link(other, stranger)) contacts.unlink(other, ill);
}

const params = {
  people: integer(1000, { min: FIRST_CASES }),
  network: oneOf('mixed', 'random', 'small-world', 'scale-free'),
  beta: number(0.5, { min: 0 }), // on a network, beta ÷ DEGREE along each link
  gamma: number(0.25, { min: 0 }),
  rewiring: number(0, { min: 0 }), // the rate at which a susceptible person shuns each ill contact
};

export default model('epidemic', params, ({ people, network, beta, gamma, rewiring }) => {
  const mixed = network === 'mixed';
  const ill = ({ health }: Person) => health === 'infected';
  const ties = (self: Person) => (mixed ? DEGREE : contacts.degree(self));
  const events = [
    recover.atRate((self) => (ill(self) ? gamma : 0)),
    meet(mixed, fallIll).atRate((self) => (ill(self) ? (beta * ties(self)) / DEGREE : 0)),
  ];
  if (rewiring > 0 && !mixed)
    events.push(meet(mixed, shun).atRate((self) => (ill(self) ? rewiring * ties(self) : 0)));
  return {
    setup: (world) => {
      world.populate(person, people);
      for (const first of world.randomSample(person, FIRST_CASES)) first.health = 'infected';
      if (!mixed) contacts.connect(person, NETWORKS[network]);
    },
    stages: [chronological(...events)],
    until: (world) => world.get(infected) === 0,
    metrics: {
      attackRate: (world) => world.get(cases) / people,
      infected: (world) => world.get(infected),
    },
  };
});
