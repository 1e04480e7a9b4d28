import fc from 'fast-check';
import {
  checkpoint,
  event,
  host,
  kind,
  model,
  resume,
  run,
  sequential,
  simultaneous,
} from 'pincer';
import { map, take, throttleTime } from 'pincer/operators';
import { given } from 'pincer/testing';
import * as rx from 'rxjs';
import { expect, test } from 'vitest';
import { start } from '../helpers.js';

const { pipe } = rx;
const paid = event('paid');
const robbed = event('robbed');
const shop = kind('shop', { cash: 0, log: [] });
const buyer = kind('buyer', { cash: 5 });
const pay = buyer.does(({ act }) => act((self) => paid.tell(0, 1) && self.cash--));
const collect = shop.does(({ on, act }) =>
  pipe(
    on(paid),
    act((self, { data, from, tick }) => ((self.cash += data), self.log.push([from, tick]))),
  ),
);
const setup = (world) => (world.spawn(shop), world.populate(buyer, 10));

test('ten simultaneous buyers pay one shop, in order of id', () => {
  const [{ cash, log }] = start({ setup, stages: [pay, collect] })
    .step()
    .all(shop);
  expect(cash).toBe(10);
  expect(log).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((id) => [id, 1]));
});

test.each([simultaneous, sequential])('what is told in a stage is heard after it', (stage) => {
  const running = start({ setup, stages: [stage(pay, collect)] });
  expect([1, 2].map(() => running.step().sum(shop, 'cash'))).toEqual([0, 10]);
});

test('each chain hears each event once, in the order told, across rests, births and a resume', () => {
  const plans = fc.array(fc.array(fc.tuple(fc.nat(3), fc.boolean()), { maxLength: 4 }), {
    minLength: 6,
    maxLength: 6,
  });
  const property = fc.property(plans, fc.nat(6), fc.boolean(), (plan, saveAt, unfused) => {
    const hearing = (name, types) =>
      shop.does(({ on, act }) =>
        pipe(
          on(...types),
          unfused ? rx.map((x) => x) : rx.identity,
          act((self, { data }) => self.log.push(name + data)),
        ),
      );
    const told = [[], [], [], []];
    const messages = plan.map((list, t) =>
      list.map(([id, loud], i) => [id % (t + 1), loud, `${t}.${i}`]),
    );
    for (const [id, loud, data] of messages.flat()) told[id].push([loud, data]);
    const street = model('street', {
      stages: [
        hearing('a', [paid, robbed]).while(({ tick }) => tick % 3 === 0),
        (world) => {
          if (world.tick < 5) world.spawn(shop);
          for (const [id, loud, data] of messages[world.tick - 1] ?? [])
            (loud ? robbed : paid).tell(id, data);
        },
        hearing('b', [paid]),
      ],
    });
    const first = run(street, { seed: 1 });
    first.step(saveAt);
    const shops = resume(street, checkpoint(first))
      .step(9 - saveAt)
      .all(shop);
    for (const { id, log } of shops) {
      const heard = (name) =>
        log.filter((entry) => entry[0] === name).map((entry) => entry.slice(1));
      expect(heard('a')).toEqual(told[id].map(([, data]) => data));
      expect(heard('b')).toEqual(told[id].filter(([loud]) => !loud).map(([, data]) => data));
    }
  });
  fc.assert(property, { seed: 2, numRuns: 60 });
});

test('mergeOn puts the events before the input, even where nothing comes from above', () => {
  given('a-b-')
    .told(paid, 'xy--')
    .told(robbed, '-z-z')
    .through(shop, ({ mergeOn }) =>
      pipe(
        mergeOn(paid, robbed),
        map((it) => it.data ?? it),
      ),
    )
    .expect('[xa][yz]bz');
});

test('a timer that fell due before an event fires before it', () => {
  given('')
    .told(paid, 'abc')
    .through(
      shop,
      ({ on }) =>
        pipe(
          on(paid),
          throttleTime(150),
          map(({ data }) => data),
        ),
      { step: 0.1 },
    )
    .expect('a-c');
});

test('what a chain has stopped listening to does not pile up', () => {
  const once = shop.does(({ on }) => pipe(on(paid), take(1)));
  const { memories } = start({ setup, stages: [pay, once] }).step(5).populations.shop;
  expect(memories['operator:events of paid.events']).toEqual([undefined]);
});

test('telling the dead is false, and telling the deaf or nobody is an error', () => {
  const closing = (world) => world.find(shop, 0)?.die();
  expect(
    start({ setup, stages: [closing, pay, collect] })
      .step()
      .sum(buyer, 'cash'),
  ).toBe(50);
  expect(() => start({ setup, stages: [pay] }).step()).toThrow(/No chain of "shop" hears "paid"/);
  expect(() => start({ setup: () => paid.tell(7), stages: [] })).toThrow(/never been an agent 7/);
  expect(() => start({ setup: () => paid.tell([]), stages: [] })).toThrow(
    /one agent, or to its id/,
  );
  expect(() => paid.tell(0)).toThrow(/only inside a running model/);
  expect(() => shop.does(({ on }) => on('paid'))).toThrow(/made with event\(\)/);
});

test("the run's own telling is logged, and a refused command tells nothing", () => {
  const cheat = () => (paid.tell(0, 100), JSON.parse('{'));
  const street = model('street', { setup, stages: [collect], commands: { cheat } });
  const running = run(street, { seed: 1 });
  running.refusal$.subscribe();
  running.tell(0, paid, 3);
  running.send('cheat');
  expect(running.step().sum(shop, 'cash')).toBe(3);
  const commands = JSON.parse(JSON.stringify(running.commands));
  expect(run(street, { seed: 1, commands }).step().hash).toBe(running.snapshot.hash);
});

test.each([7, 60, 144])(
  "at %i Hz a host's inputs and the model's events each come once",
  (rate) => {
    const echo = shop.does(({ on, act }) =>
      pipe(
        on(paid),
        act((self, { data }) => robbed.emit(data)),
      ),
    );
    const ai = host(model('street', { step: 0.1, stages: [echo] }));
    const id = ai.add(shop);
    const heard = [];
    for (let frame = 0; frame < rate + 20; frame++) {
      if (frame < rate) ai.tell(id, paid, frame);
      heard.push(
        ...ai
          .advance(1 / rate)
          .events.filter(robbed.is)
          .map(({ data }) => data),
      );
    }
    expect(heard).toEqual([...Array(rate).keys()]);
  },
);

test('a host cannot write to an agent that never was, or as another kind', () => {
  const ai = host(model('street', { setup, stages: [] }));
  ai.set(shop, 99, { cash: 1 });
  expect(() => ai.advance(1)).toThrow(/never been an agent 99/);
  ai.set(shop, 1, { cash: 1 });
  expect(() => ai.advance(1)).toThrow(/Agent 1 is of kind "buyer"/);
});
