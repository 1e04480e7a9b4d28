import { kind, layer, vec2, type Vec2, type World } from 'pincer';
import { geography, table } from 'pincer/data';
import { expectTypeOf } from 'vitest';

declare const world: World;
const person = kind('person', { position: vec2(), age: 0 });
const wards = geography('').regions<{ people: number }>('');

world.populate(person, table(''), (row) => ({ age: row.age + 1 }));
// @ts-expect-error A row has the kind's fields.
world.populate(person, table(''), (row) => ({ age: row.years }));
expectTypeOf(wards.all[0].properties.people).toEqualTypeOf<number>();

const place = world.randomPlace(wards);
const here = world.at(place);
expectTypeOf(here.bestPlaceNear(2, ({ x }) => x)).toEqualTypeOf<Vec2 | undefined>();
here.bestPlaceNear(2, ({ x }) => x, { empty: true });
here.bestPlaceNear(2, (food, risk) => food - risk, { layers: [layer('food'), layer('risk')] });
