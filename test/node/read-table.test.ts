import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DataTable } from '../../src/base/table/table.js';

const read = (text: string) => new DataTable(text, 'cases.csv', ['tick', 'newCases']);

describe('a table as people save it', () => {
  it.each([
    'tick,newCases\n1,2.5\n2,\n3,1250',
    'Cases; by tick, in town\n\nTICK;NewCases;\r\n1;2,5;\r\n;;\r\n2;NA;\r\n3;1250;\r\n',
    '"","tick","newCases"\r"1",1, "2,5"\r"2",2,NA\r"3",3,1250',
    'tick\tnewcases\n1\t2,5\n2\t\n3\t1250\n',
    '{"tick":1,"newCases":2.5}\n{"tick":2}\n{"NEWCASES":1250,"tick":3}',
  ])('reads %j', (text) => {
    const table = read(text);
    expect(table.columns).toEqual(['tick', 'newCases']);
    expect(table.numbers('tick')).toEqual([1, 2, 3]);
    expect(table.numbers('newCases')).toEqual([2.5, undefined, 1250]);
  });

  it('reads one column with decimal commas, and truths', () => {
    expect(read('newCases\n0,5\n1,250').numbers('newCases')).toEqual([0.5, 1.25]);
    expect(read('tick,ill\n1,TRUE\n2,no').booleans('ill')).toEqual([true, false]);
  });

  it.each([
    ['tick;newCases\n1;3\n\n2;1.250', /^cases.csv:4: 1.250 may be in thousands/],
    ['tick,newCases\n1,"1,250"', /:2: 1,250 may be in thousands. Write 1250 or 1.250/],
    ['tick,newCases,note\n1,2,"a\nb"\n2,many,', /:4: newCases must be a number/],
    ['tick,newCases\n1,"2\n2,3', /:2: This line opens a quote/],
    ['tick,newCases\n1,2,5', /:2: This line has 3 cells/],
    ['tick,newCases,\n1,2,5', /:2: This line has "5" in column 3, which has no name/],
    ['tick,newCase\n1,2', /no column "newCases". Did you mean "newCase"/],
    ['tick,newCases,NewCases\n1,2,3', /Two columns/],
    ['tick,newCases\n', /has no rows/],
  ])('refuses %j', (text, message) =>
    expect(() => read(text).numbers('newCases')).toThrow(message),
  );

  it('reads back whatever csv-stringify writes', () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a ,;|"') }).map((text) => `a${text}\na`);
    const options = fc.record({
      delimiter: fc.constantFrom(',', ';', '\t', '|'),
      quoted: fc.boolean(),
    });
    fc.assert(
      fc.property(fc.array(cell, { minLength: 1 }), options, (cells, how) => {
        const rows = [['tick', 'newCases'], ...cells.map((text, i) => [i, text])];
        expect(read(stringify(rows, how)).texts('newCases')).toEqual(cells);
      }),
      { seed: 1 },
    );
  });
});
