import { build } from 'esbuild';
import fc from 'fast-check';
import { evaluate } from 'mathjs/number';
import { kind } from 'pincer';
import { dynamics, pcm } from 'pincer/dynamical';
import { equations, formula } from 'pincer/equations';
import { describe, expect, it } from 'vitest';
import { trace } from './helpers.js';

const dot = kind('dot', { level: 0 });

/** The value of an expression: what one Euler step of a second adds to 0. */
function valueOf(text, coefficients = {}) {
  const flow = equations(`level' = ${text}`);
  return trace(dot, dynamics('s', dot, { coefficients, flow, method: 'euler' }), { step: 1 }).last
    .level;
}

describe('agreement with mathjs', () => {
  const template = (parts, ...arbitraries) =>
    fc.tuple(...arbitraries).map((values) => String.raw(parts, ...values));
  const one = fc.constantFrom;
  const leaf = one('a', 'b', 'c', '2', '0.5', '3e-1', 'pi', 'e', '2 a', '(3 / 4 b)', 'a b', 'a^2');
  const values = fc.record(
    Object.fromEntries(
      ['a', 'b', 'c'].map((name) => [name, fc.integer({ min: -300, max: 300 }).map((n) => n / 97)]),
    ),
  );

  it('is to the last bit for arithmetic, whatever the precedence', () => {
    const { sum } = fc.letrec((tie) => ({
      sum: fc.oneof(
        { maxDepth: 6, depthSize: 'large' },
        leaf,
        template`${tie('sum')} ${one('+', '-', '*')} ${tie('sum')}`,
        template`${tie('sum')} ${one('+', '-', '*')} ${tie('sum')}`,
        template`${tie('sum')} / ${one('a', '2', 'b^2', '-c', '(a b)', '(a + 2)')}`,
        template`${one('-', '+', '', '2', 'abs')}(${tie('sum')})`,
        template`-${tie('sum')}`,
      ),
    }));
    const agrees = fc.property(sum, values, (text, scope) => {
      const expected = evaluate(text, { ...scope });
      fc.pre(Math.abs(expected) < 1e50);
      expect(valueOf(text, scope)).toBe(0 + expected);
    });
    fc.assert(agrees, { seed: 8, numRuns: 400 });
  });

  it('is to nine digits with functions, comparisons and choices', () => {
    const smooth = one('sin', 'cos', 'atan', 'tanh');
    const { term } = fc.letrec((tie) => ({
      // The offset keeps the sides apart, since mathjs takes nearly equal numbers as equal.
      test: fc.oneof(
        { maxDepth: 2 },
        template`(${tie('term')}) ${one('<', '>', '<=', '>=', '==', '!=')} (${tie('term')}) + 0.0123`,
        template`${one('a', 'b')} ${one('<', '<=', '==')} ${one('a', 'c')} ${one('>', '>=', '!=')} c`,
        template`(${tie('test')}) ${one('and', 'or', 'xor')} not (${tie('test')})`,
      ),
      term: fc.oneof(
        { maxDepth: 4, depthSize: 'large' },
        leaf,
        template`${tie('term')} ${one('+', '-', '*')} ${tie('term')}`,
        template`${smooth}(${tie('term')})`,
        template`${one('exp', 'tan', 'asin', 'acos')}(0.9 * ${smooth}(${tie('term')}) / 2)`,
        template`${one('sqrt', 'log')}(1 + abs(${tie('term')}))`,
        template`${one('floor', 'ceil', 'round', 'sign')}(${one('a', 'b', '-2.5', '2.5')})`,
        template`${one('min', 'max')}(${tie('term')}, ${tie('term')}, c)`,
        template`${one('hypot', 'atan2', 'mod')}(${one('a', 'b')}, ${one('1.37', '-0.71')})`,
        template`-(1 + abs(a))^${one('b', '-2', '3', '0.5^2')}`,
        template`(${tie('test')} ? ${tie('term')} : ${tie('term')})`,
      ),
    }));
    const agrees = fc.property(term, values, (text, scope) => {
      const expected = evaluate(text, { ...scope });
      const error = Math.abs(valueOf(text, scope) - expected);
      expect(error).toBeLessThan(1e-9 * Math.max(1, Math.abs(expected)));
    });
    fc.assert(agrees, { seed: 8, numRuns: 400 });
  });
});

describe('text', () => {
  const start = { variables: { x: 1, φ: 2 }, coefficients: { k: 0.5 } };
  const result = (text) => trace(dot, dynamics('s', dot, { ...start, flow: equations(text) })).last;

  it.each([
    ['as in print', 'x′ = −k · x + φ\ndφ/dt = x × φ ÷ 4'],
    ['saved on Windows', "\uFEFFx’ = -k*x\u00A0+\tφ\r\n\r\nφ' = x*φ/4\r\n"],
    ['with comments', "# rates; a = 1\nx' = -k * x + φ # decay\nφ' = x * φ / 4;"],
    ['over several lines', "x' = -k * x\n  + φ\nφ' =\n x * φ / 4"],
    ['with parts in any order', "x' = loss + φ; loss = -k * same; same = x; φ' = same * φ / 4"],
  ])('reads equations %s', (_, text) => {
    expect(result(text)).toEqual(result("x' = -k * x + φ\nφ' = x * φ / 4"));
  });

  it.each([
    ['-k/m x', 'line 1, column 12: "a / b c" can be read in two ways. Write (a / b) * c'],
    ['x / 2 pi', 'can be read in two ways'],
    ['k / (m + 1) (x + 1)', 'can be read in two ways'],
    ['not x < 1', 'Write not (a < b)'],
    ['k\n m x', 'line 2, column 2: This line has no "="'],
  ])('asks for brackets or a sign in %j', (text, message) =>
    expect(() => valueOf(text, { k: 6, m: 2, x: 5 })).toThrow(message),
  );

  it.each([
    ['-(k/m) x', -15],
    ['-k/(m x)', -0.6],
    ['-k/m * x', -15],
    ['1/2 m x^2', 25],
    ['not (x < 1)', 1],
    ['not x or\n k\n and m', 1],
  ])('reads %j', (text, value) => expect(valueOf(text, { k: 6, m: 2, x: 5 })).toBe(value));

  it("has Pincer's own functions, and lets a declared name hide a constant", () => {
    expect(valueOf('clamp(5, 0, 2) + e', { e: 0.5 })).toBe(2.5);
    expect(valueOf('wrapAngle(tau + 1)')).toBeCloseTo(1, 12);
    expect(valueOf('pcm(1, 2, 0.5, 0.3)')).toBe(pcm(1, 2, 0.5, 0.3));
  });

  it('points at a misspelt name, and gives the likely one', () => {
    const flow = equations(`
      iTag' = 1
      iRun' = -e1 * bAmit + iRun`);
    const options = { activations: { iRun: 0, iTag: 0, bAmIt: 0 }, coefficients: { e1: 1 } };
    expect(() => dynamics('mind', dot, { ...options, modes: { run: { flow } } })).toThrow(
      'Dynamics "mind", mode "run": the flow, line 3, column 21: ' +
        'There is no variable "bAmit". Did you mean "bAmIt"?\n' +
        "  iRun' = -e1 * bAmit + iRun\n" +
        '                ^',
    );
  });

  it.each([
    ["x' = 1:1e12", 7, /":" is not allowed/],
    ["x' = sum(1:1e12)", 6, /no function "sum"/],
    ["x' = import(k)", 6, /no function "import"/],
    ["x' = evaluate(k)", 6, /no function "evaluate"/],
    ["x' = constructor(k)", 6, /no function "constructor"/],
    ["x' = k.constructor", 6, /no variable "k.constructor"/],
    ["x' = __proto__", 6, /no variable "__proto__"/],
    ["pi = 3; x' = pi", 1, /"pi" is built in/],
    ["sin = 3; x' = 1", 1, /"sin" is built in/],
    ["t' = 2", 1, /"t" is built in/],
    ['sin(x) = 3', 1, /begins with a name/],
    ["x' = (k = 2)", 9, /"=" is not allowed/],
    ["x' = 2 * random()", 10, /random\(\) would make runs differ/],
    ["x' = sqr(x)", 6, /Did you mean "sqrt"/],
    ["x' = k + k(x + 1)", 10, /write k \* \(…\)/],
    ["x' = sin", 6, /Write sin\(…\)/],
    ["x' = atan2(x)", 6, /takes 2 values, not 1/],
    ["x' = [1, 2]", 6, /"\[" is not allowed/],
    ['x\' = "a"', 6, /not allowed/],
    ["x' = k!", 7, /"!" is not allowed/],
    ["x' = k ** 2", 8, /Write \^/],
    ["x' = k²", 7, /Write \^2/],
    ["x' = k << 2", 8, /"<<" is not allowed/],
    ["x' = k to x", 8, /"to" is not allowed/],
    ["x' = 1 + null", 10, /null is not a finite number/],
    ["x' = (k + 1", 12, /Parenthesis \) expected/],
    ["x' = k * / 2", 10, /Value expected/],
    ["x' = ", 5, /A value is missing/],
    ["x'' = -x", 1, /second derivative takes two equations/],
    ["x' = 1; x' = 2", 9, /two equations/],
    ['x = 1', 1, /Write "x' = …"/],
    ['levl = 1', 1, /No line uses "levl".*Did you mean "level"/],
    ["x' = a; a = b; b = a", 20, /"a" depends on itself: a → b → a/],
    [`x' = ${'('.repeat(5000)}`, 70, /too big/],
    [`x' = ${'-'.repeat(5000)}x`, 507, /too big/],
    [`x' = ${'k+'.repeat(5000)}x`, 4006, /too big/],
  ])('refuses a mistake when it loads, with its place (%#)', (text, column, message) => {
    const load = () => dynamics('s', dot, { ...start, flow: equations(text) });
    expect(load).toThrow(message);
    expect(load).toThrow(`, line 1, column ${column}:`);
  });

  it.each(['k + ', 'k * ', 'k / ', 'k and ', '1 k '])('takes the longest chain of "%s"', (link) => {
    expect(valueOf(`${link.repeat(1999)}k`, { k: 1 })).toBe(link === 'k + ' ? 2000 : 1);
  });

  it('refuses what is not text, too long, or of the wrong sort', () => {
    expect(() => equations(3)).toThrow(/takes text/);
    expect(() => equations(' # nothing')).toThrow(/at least one equation/);
    expect(() => equations(' '.repeat(2e6))).toThrow(/at most 1000000 characters/);
    expect(() => formula('x = 1')).toThrow(/Write == to compare/);
    const to = { a: { when: formula('true'), reset: equations("level' = 1") } };
    expect(() => dynamics('s', dot, { modes: { a: { to } } })).toThrow(/Write "level = …"/);
  });
});

describe('mathjs', () => {
  const bundle = async (entry) => {
    const options = { bundle: true, minify: true, write: false, metafile: true, format: 'esm' };
    const { metafile } = await build({ entryPoints: [entry], ...options });
    const isMathjs = (file) => file.includes('node_modules/mathjs/');
    const kept = Object.entries(Object.values(metafile.outputs)[0].inputs).filter(([file]) =>
      isMathjs(file),
    );
    return {
      loaded: Object.keys(metafile.inputs).some(isMathjs),
      bytes: kept.reduce((sum, [, { bytesInOutput }]) => sum + bytesInOutput, 0),
    };
  };

  it.each(['src/index.ts', 'src/agents/dynamical/index.ts'])(
    'is not loaded by %s',
    async (entry) => {
      expect((await bundle(entry)).loaded).toBe(false);
    },
  );

  it('adds only its parser, and what that depends on, to a bundle of the equations', async () => {
    const { loaded, bytes } = await bundle('src/agents/dynamical/equations/index.ts');
    expect(loaded).toBe(true);
    expect(bytes).toBeLessThan(140_000);
  });
});
