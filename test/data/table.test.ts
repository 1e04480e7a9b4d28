import { continuous, integer, kind, oneOf, reference, vec2 } from 'pincer';
import { dataFile, geography, table } from 'pincer/data';
import { describe, expect, test } from 'vitest';
import { start } from '../helpers.js';

const person = kind('person', {
  position: vec2(),
  name: '',
  age: integer(0, { min: 0 }),
  income: 0,
  sex: oneOf('female', 'male'),
  insured: false,
  visits: [] as number[],
});
const space = continuous({ size: [10, 10] });
const populated = (text, options?, more?, where = space) =>
  start({
    space: where,
    setup: (world) => world.populate(person, table(text, options), more),
    stages: [],
  }).snapshot.all(person);

const CLEAN =
  'name,age,income,sex,insured,x,y\nAda,36,1.5,female,true,1,2\n007,41,20,male,false,3,4\n';

describe('a table', () => {
  test("becomes agents, by the fields' types", () => {
    expect(populated(CLEAN)).toMatchObject([
      { name: 'Ada', age: 36, income: 1.5, sex: 'female', insured: true, position: { x: 1, y: 2 } },
      { name: '007', age: 41, income: 20, sex: 'male', insured: false, position: { x: 3, y: 4 } },
    ]);
    expect(populated('visits\n"[1,2]"')[0].visits).toEqual([1, 2]);
  });

  test.each([
    'Census\r\n\r\nName;AGE;Income;Sex;Insured;X;Y;note\r\nAda;36;1,5;Female;YES;1;2;a\r\n;;;;;;;\r\n007;41;20;MALE;no;3;4;\r\n',
    CLEAN.replace('x,y', 'position.x,position.y'),
    new Uint8Array(Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le')),
    '{"name":"Ada","age":36,"income":1.5,"sex":"female","insured":true,"x":1,"y":2}\n{"name":"007","age":41,"income":20,"sex":"male","insured":false,"x":3,"y":4}',
  ])('reads the same however it was saved (%#)', (text) => {
    expect(populated(text)).toEqual(populated(CLEAN));
  });

  test('reads a percentage as a spreadsheet does', () => {
    const incomes = (text) => populated(text).map(({ income }) => income);
    expect(incomes('name;income\nAda;98,3%\nBo;-7\u00a0%\nCy;2')).toEqual([0.983, -0.07, 2]);
    expect(() => incomes('income\n1.2.3%')).toThrow(/must be a number.*"1.2.3%"/);
    expect(() => incomes('name;income\nAda;1.250%')).toThrow(/may be in thousands/);
  });

  test('takes other names, a count for each row, and values for what it lacks', () => {
    const options = { columns: { age: 'years', position: ['e', 'n'] }, count: 'people' };
    const more = ({ age }, i) => ({ income: 10 * age + i, sex: 'male' });
    const text = 'years,e,n,people,sex\n5,1,1,2,female\n6,1,1,0,male\n7,2,2,1,NA';
    expect(populated(text, options, more).map(({ income, sex }) => [income, sex])).toEqual([
      [50, 'female'],
      [51, 'female'],
      [72, 'male'],
    ]);
  });

  test('places agents on a map by longitude and latitude', () => {
    const map = geography({
      type: 'MultiPoint',
      coordinates: [
        [4, 52],
        [5, 53],
      ],
    });
    const [{ position }] = populated('Lat,Lon\n52.25,4.5', {}, {}, map.space());
    expect(position).toEqual(map.project({ longitude: 4.5, latitude: 52.25 }));
  });

  describe('on a map', () => {
    const map = geography({ type: 'Point', coordinates: [4.5, 52.25] }, { margin: 9000 });
    const there = map.project({ longitude: 4.55, latitude: 52.3 });

    test.each(['X,Y\n4.55,52.3', 'X,Y,lon,lat\n121,487,4.55,52.3'])('reads degrees (%#)', (text) =>
      expect(populated(text, {}, {}, map.space())[0].position).toEqual(there),
    );

    test('reads metres from columns that are listed', () => {
      const columns = { position: ['x', 'y'] };
      const [{ position }] = populated('x,y\n4,52', { columns }, {}, map.space());
      expect(position).toEqual({ x: 4, y: 52 });
    });

    test('reads any vector from degrees', () => {
      const commuter = kind('commuter', { home: vec2(), work: vec2() });
      const rows = table('home_lon,home_lat,a,b\n4.55,52.3,4.55,52.3', {
        columns: { work: { longitude: 'a', latitude: 'b' } },
      });
      const setup = (world) => world.populate(commuter, rows);
      expect(start({ space: map.space(), setup, stages: [] }).snapshot.all(commuter)).toMatchObject(
        [{ home: there, work: there }],
      );
    });

    test.each(['WKT,age\n"POINT (4 52)",3', 'Easting,Northing,age\n1,2,3'])(
      'does not scatter agents whose places it cannot read (%#)',
      (text) => expect(() => populated(text, {}, {}, map.space())).toThrow(/for each axis/),
    );
  });

  test('takes lists from JSON Lines as they are', () => {
    expect(populated('{"visits":[1,2]}')[0].visits).toEqual([1, 2]);
  });

  test('may have a heading that wraps', () => {
    expect(populated('name,"Rent\n(euro)",age,sex\nAda,5,36,female')).toMatchObject([
      { name: 'Ada', age: 36 },
    ]);
  });

  test('refers to agents by a key, even to those on later rows', () => {
    const firm = kind('firm', { name: '' });
    const worker = kind('worker', { name: '', employer: reference(firm), boss: reference() });
    const staffed = (text) =>
      start({
        setup(world) {
          world.populate(firm, table('name\nMill\nMine'));
          world.populate(worker, table(text, { key: 'name' }));
        },
        stages: [],
      }).snapshot;
    const world = staffed('name,employer,boss\nAda,Mine,Bo\nBo,Mill,\n');
    const [ada, bo] = world.all(worker);
    expect([world.find(firm, ada.employer).name, ada.boss, bo.boss]).toEqual([
      'Mine',
      bo.id,
      undefined,
    ]);
    expect(() => staffed('name,employer\nAda,Mil')).toThrow(
      /:2: .*no firm has that name. Did you mean "Mill"/,
    );
  });

  test.each([
    ['age\n3\nold', /:3: age must be a number/],
    ['age\n3\n\n2.5', /:4: .*whole number/],
    ['age,sex\n3,femal', /:2: .*Did you mean "female"/],
    ['age,name\n3,a\n,b', /:3: It has no age/],
    ['x,y\n1,1\n1,30', /:3: .*outside the world/],
    ['x,y\n1,', /:2: It has no y/],
    ['x,age\n1,2', /no column "y"/],
    ['name,Age (years)\na,3', /"age" has no column, and the column "Age \(years\)" has no field/],
    ['name,incme\na,3', /"income" has no column/],
    ['lon,lat\n4,52', /space is no map/],
    ['a,b\n1,2', /no column for any field of "person"/],
    ['people.csv', /await dataFile\(new URL\("people.csv"/],
    [Promise.resolve(), /must be awaited/],
  ])('is refused, with the place and the cause: %j', (text, message) => {
    expect(() => populated(text)).toThrow(message);
  });
});

test('a data file is read by its address, and named in errors', async () => {
  const file = await dataFile(new URL(import.meta.url));
  expect(() => populated(file)).toThrow(/table\.test\.ts/);
  await expect(dataFile(new URL('none.csv', import.meta.url))).rejects.toThrow(
    /no file .*none\.csv/,
  );
  await expect(dataFile('a.csv')).rejects.toThrow(/new URL\("a.csv", import.meta.url\)/);
});
