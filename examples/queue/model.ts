/** An M/M/1 queue in continuous time: random arrivals, and one counter that serves them in turn. */
import { alarm, chronological, kind, model, number, reference, state, type World } from 'pincer';
import { pipe } from 'rxjs';

/** Each customer knows who came next, so the line is a chain of references. */
export const customer = kind('customer', { arrived: 0, next: reference() });
export const counter = kind('counter', { first: reference(customer), last: reference(customer) });
const served = alarm('served');
/** The seconds that all customers together have spent in the system, up to the time `until`. */
const spent = state('spent', 0);
const until = state('until', 0);

/** Brings `spent` up to the present. Call it before each change to the number of customers. */
function tally(world: World): void {
  spent.add(world.count(customer) * (world.time - until.get()));
  until.set(world.time);
}

const params = {
  arrival: number(0.8, { min: 0 }),
  service: number(1, { min: 0 }),
  seconds: number(200_000, { min: 0 }),
  step: number(1, { min: 0 }), // the length of a tick, which changes no event
};

export default model('queue', params, ({ arrival, service, seconds, step }) => {
  const arrive = counter.does(({ act, when }) =>
    pipe(
      act(({ world }) => tally(world)),
      act((self) => {
        const { world, last } = self;
        self.last = world.find(customer, world.spawn(customer, { arrived: world.time }));
        if (last) last.next = self.last;
      }),
      when((self) => self.first === undefined),
      act((self) => (self.first = self.last)),
      act((self) => served.set(self, self.random.exponential(1 / service))),
    ),
  );
  const leave = counter.does(({ act, when }) =>
    pipe(
      act(({ world }) => tally(world)),
      act((self) => {
        const { first } = self;
        self.first = first?.next;
        first?.die();
      }),
      when((self) => self.first !== undefined),
      act((self) => served.set(self, self.random.exponential(1 / service))),
    ),
  );
  return {
    step,
    setup: (world) => world.spawn(counter),
    stages: [chronological(arrive.atRate(arrival), leave.on(served)), tally],
    until: ({ time }) => time >= seconds,
    metrics: {
      meanInSystem: (world) => (world.time > 0 ? world.get(spent) / world.time : 0),
      inSystem: (world) => world.count(customer),
    },
  };
});
