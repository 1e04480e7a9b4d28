// A seating problem in the manner of Miss Manners (Brant, Grose, Lofaso and Miranker, 1991):
// neighbours must be of opposite sex and share a hobby. Both engines run the same six rules.
import nools from 'nools';
import { Random } from 'pincer';
import { not, rules } from 'pincer/rules';

/** One fact for each hobby of each guest. Each has two or three of three, so any two share one. */
export function party(seed, size) {
  const random = new Random(seed);
  return random.shuffled(Array(size).keys()).flatMap((name) =>
    random
      .shuffled([0, 1, 2])
      .slice(random.int(2))
      .map((hobby) => ({ name, sex: name % 2, hobby })),
  );
}

/** Whether `order`, a list of names, seats every guest by the rules. */
export function isSeated(order, guests) {
  const about = (name) => guests.filter((guest) => guest.name === name);
  const suit = (a, b) =>
    about(a).some((x) => about(b).some((y) => x.sex !== y.sex && x.hobby === y.hobby));
  return (
    new Set(order).size === order.length &&
    guests.every(({ name }) => order.includes(name)) &&
    order.slice(1).every((name, i) => suit(order[i], name))
  );
}

const namesAt = (places, plan) =>
  places
    .filter((place) => place.plan === plan)
    .sort((a, b) => a.seat - b.seat)
    .map(({ name }) => name);

const facts = {
  sensed: { guest: { name: 0, sex: 0, hobby: 0 }, seats: 0 },
  derived: {
    stage: '',
    count: 0,
    plan: { id: 0, parent: 0, seat: 0, name: 0, copied: false },
    place: { plan: 0, seat: 0, name: 0 },
    tried: { plan: 0, name: 0, hobby: 0 },
  },
  limit: 1e6,
};

const host = rules('host', facts, (rule) => [
  rule('begin')
    .unless('count')
    .when('guest', { name: '?name' })
    .assert('plan', { id: 1, seat: 1, name: '?name', copied: true })
    .assert('place', { plan: 1, seat: 1, name: '?name' })
    .assert('count', 2)
    .assert('stage', 'extend'),
  rule('extend')
    .when('stage', ['?stage', 'extend'])
    .when('plan', { id: '?plan', seat: '?seat', name: '?last', copied: true })
    .when('guest', { name: '?last', sex: '?sex', hobby: '?hobby' })
    .when('guest', { name: '?name', sex: not('?sex'), hobby: '?hobby' })
    .unless('place', { plan: '?plan', name: '?name' })
    .unless('tried', { plan: '?plan', name: '?name', hobby: '?hobby' })
    .when('count', '?id')
    .bind('?next', (self, { seat }) => seat + 1)
    .assert('plan', { id: '?id', parent: '?plan', seat: '?next', name: '?name' })
    .assert('place', { plan: '?id', seat: '?next', name: '?name' })
    .assert('tried', { plan: '?plan', name: '?name', hobby: '?hobby' })
    .modify('?id', (self, { id }) => id + 1)
    .modify('?stage', 'copy'),
  rule('copy', 1)
    .when('stage', 'copy')
    .when('plan', { id: '?plan', parent: '?parent', copied: false })
    .when('place', { plan: '?parent', seat: '?seat', name: '?name' })
    .unless('place', { plan: '?plan', name: '?name' })
    .assert('place', { plan: '?plan', seat: '?seat', name: '?name' }),
  rule('copied')
    .when('stage', ['?stage', 'copy'])
    .when('plan', '?plan', { copied: false })
    .modify('?plan', { copied: true })
    .modify('?stage', 'check'),
  rule('finish', 1)
    .when('stage', 'check')
    .when('seats', '?seats')
    .when('plan', { id: '?plan', seat: '?seats' })
    .decide('?plan'),
  rule('go on').when('stage', ['?stage', 'check']).modify('?stage', 'extend'),
]);

const flow = nools.compile(
  `
  define Guest { name: 0, sex: 0, hobby: 0 }
  define Seats { value: 0 }
  define Stage { value: '' }
  define Count { value: 0 }
  define Plan { id: 0, parent: 0, seat: 0, name: 0, copied: false }
  define Place { plan: 0, seat: 0, name: 0 }
  define Tried { plan: 0, name: 0, hobby: 0 }

  rule begin {
    when { stage: Stage stage.value == 'begin'; g: Guest; }
    then {
      modify(stage, function () { this.value = 'extend'; });
      assert(new Plan({ id: 1, seat: 1, name: g.name, copied: true }));
      assert(new Place({ plan: 1, seat: 1, name: g.name }));
      assert(new Count({ value: 2 }));
    }
  }
  rule extend {
    when {
      stage: Stage stage.value == 'extend';
      p: Plan p.copied == true { id: pid, name: last };
      a: Guest a.name == last { sex: lastSex, hobby: shared };
      b: Guest b.hobby == shared && b.sex != lastSex { name: who };
      not(x: Place x.plan == pid && x.name == who);
      not(t: Tried t.plan == pid && t.name == who && t.hobby == shared);
      count: Count;
    }
    then {
      modify(stage, function () { this.value = 'copy'; });
      assert(new Plan({ id: count.value, parent: pid, seat: p.seat + 1, name: who }));
      assert(new Place({ plan: count.value, seat: p.seat + 1, name: who }));
      assert(new Tried({ plan: pid, name: who, hobby: shared }));
      modify(count, function () { this.value++; });
    }
  }
  rule copy {
    salience: 1;
    when {
      stage: Stage stage.value == 'copy';
      p: Plan p.copied == false { id: pid, parent: up };
      old: Place old.plan == up { name: who };
      not(x: Place x.plan == pid && x.name == who);
    }
    then { assert(new Place({ plan: pid, seat: old.seat, name: who })); }
  }
  rule copied {
    when { stage: Stage stage.value == 'copy'; p: Plan p.copied == false; }
    then {
      modify(stage, function () { this.value = 'check'; });
      modify(p, function () { this.copied = true; });
    }
  }
  rule finish {
    salience: 1;
    when { stage: Stage stage.value == 'check'; s: Seats { value: all }; p: Plan p.seat == all; }
    then { retract(stage); emit('seated', p.id); }
  }
  rule goOn {
    when { stage: Stage stage.value == 'check'; }
    then { modify(stage, function () { this.value = 'extend'; }); }
  }`,
  { name: 'host' },
);

/** Each returns the names in order of seat, and how many rules fired. */
export const hosts = {
  // consult() also records every firing, which a cycle in a run does only under inspection.
  pincer(guests, seats) {
    const { decision, facts, fired } = host.consult({ guest: guests, seats });
    return { order: namesAt(facts.place, decision), firings: fired.length };
  },
  async nools(guests, seats) {
    const make = (type, slots) => new (flow.getDefined(type))(slots);
    const session = flow.getSession(
      ...guests.map((guest) => make('Guest', guest)),
      make('Seats', { value: seats }),
      make('Stage', { value: 'begin' }),
    );
    let plan;
    let firings = 0;
    session.on('seated', (id) => (plan = id)).on('fire', () => firings++);
    await session.match();
    const order = namesAt(session.getFacts(flow.getDefined('Place')), plan);
    session.dispose();
    return { order, firings };
  },
};
