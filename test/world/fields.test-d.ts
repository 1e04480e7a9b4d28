import { kind, oneOf, plain, reference, vec2, type Kind, type World } from 'pincer';
import { table } from 'pincer/data';
import { expectTypeOf } from 'vitest';

const sheep = kind('sheep', {
  position: vec2(),
  energy: 0,
  coat: oneOf('white', 'black'),
  meals: [] as number[],
  diary: { days: [] as string[] },
  seen: new Set<number>(),
  note: null as unknown,
  mother: reference(),
});
expectTypeOf(sheep.values.energy).toEqualTypeOf<number>();

// @ts-expect-error: `count` is a query.
kind('herd', { position: vec2(), count: 0 });
// @ts-expect-error: every agent has an id.
kind('herd', { id: 'a' });
// @ts-expect-error: a neighbour has a distance.
kind('herd', { distance: 0 });
const shared = { die: true, energy: 0 };
// @ts-expect-error: the fields need not be written in place.
kind('herd', { ...shared });

export const any = <S extends object>(fields: S) => kind('any', fields);
export const open = <S extends Record<string, unknown>>(fields: S) => kind('open', fields);
export const more = <S extends Record<string, number>>(s: S) => kind('more', { ...s, age: 0 });
export const named = <N extends string>(fields: Record<N, number>) => kind('named', fields);
export const listed = (fields: Record<string, number>) => kind('listed', fields);

export function births(world: World, dynamic: Record<string, number>) {
  const [ewe] = world.all(sheep);
  world.spawn(sheep);
  world.spawn(sheep, { energy: 1, coat: 'black', meals: [1], mother: ewe });
  world.spawn(sheep, ewe);
  world.spawn(sheep, { ...plain(ewe), energy: 1 });
  world.spawn(listed(dynamic), dynamic);
  world.populate(sheep, 3, { coat: 'black' });
  world.populate(sheep, 3, () => ({ diary: { days: ['a'] }, seen: new Set([1]), note: null }));
  world.populate(sheep, 3, (i) => ({ coat: i > 0 ? 'black' : 'white', meals: [], mother: 0 }));
  world.populate(sheep, 3, (i) => (i > 0 ? { energy: 1 } : { coat: 'black' }));
  world.populate(sheep, table('energy\n1'), (row) => ({ energy: 2 * row.energy }));

  const misspelt = { coat: 'black' as const, enrgy: 1 };
  // @ts-expect-error: alone.
  world.spawn(sheep, { enrgy: 1 });
  // @ts-expect-error: beside a right one.
  world.spawn(sheep, { coat: 'black', enrgy: 1 });
  // @ts-expect-error: in a variable.
  world.spawn(sheep, misspelt);
  // @ts-expect-error: beside the fields of a copy.
  world.spawn(sheep, { ...plain(ewe), enrgy: 1 });
  // @ts-expect-error: Pincer gives the id.
  world.spawn(sheep, { energy: 1, id: 3 });
  // @ts-expect-error: the values are still checked.
  world.spawn(sheep, { coat: 'blue' });
  // @ts-expect-error: beside a right one.
  world.populate(sheep, 3, { coat: 'black', enrgy: 1 });
  // @ts-expect-error: alone, from a function.
  world.populate(sheep, 3, (i) => ({ enrgy: i }));
  // @ts-expect-error: beside a right one, from a function.
  world.populate(sheep, 3, (i) => ({ coat: 'black', enrgy: i }));
  // @ts-expect-error: in one branch of a function.
  world.populate(sheep, 3, (i) => (i > 0 ? { energy: 1 } : { coat: 'black', enrgy: i }));
  // @ts-expect-error: from a function of a row.
  world.populate(sheep, table('energy\n1'), (row) => ({ coat: 'black', enrgy: row.energy }));
}

export function generic<F>(world: World, of: Kind<F>, some: Partial<F>, all: F) {
  world.spawn(of, some);
  world.spawn(of, all);
  world.populate(of, 3, some);
  world.populate(of, 3, () => some);
}
