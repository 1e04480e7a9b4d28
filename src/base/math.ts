/**
 * Elementary functions that give the same bits on every JavaScript engine.
 *
 * The language leaves the last digit of `Math.sin` and its kin to the engine, and a simulation
 * amplifies that digit. These use only arithmetic that IEEE 754 defines exactly. They agree with
 * `Math` to about 1e-15, for angles up to a million radians.
 */

/** A full turn, in radians. */
export const TAU = 2 * Math.PI;

const HALF_PI = Math.PI / 2;
// Each constant is split so that a whole multiple of its head is exact.
const HALF_PI_HEAD = Math.floor(HALF_PI * 0x100000000) / 0x100000000;
const HALF_PI_TAIL = HALF_PI - HALF_PI_HEAD + 6.123233995736766e-17;
const LN2_HEAD = Math.floor(Math.LN2 * 0x100000000) / 0x100000000;
const LN2_TAIL = Math.LN2 - LN2_HEAD + 2.3190468138462996e-17;

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
const series = (length: number, term: (k: number) => number): Float64Array =>
  Float64Array.from({ length }, (_, k) => term(k));
const SINE = series(9, (k) => 1 / factorial(2 * k + 1));
const COSINE = series(9, (k) => 1 / factorial(2 * k));
const EXPM1 = series(13, (k) => 1 / factorial(k + 1));

const float = new DataView(new ArrayBuffer(8));

function polynomial(coefficients: Float64Array, x: number): number {
  let sum = 0;
  for (let k = coefficients.length - 1; k >= 0; k--) sum = sum * x + coefficients[k];
  return sum;
}

/** The series 1 + x/3 + x²/5 + …, written out because each sensed neighbour's bearing needs it. */
function odd(x: number): number {
  const high = (((((1 / 23) * x + 1 / 21) * x + 1 / 19) * x + 1 / 17) * x + 1 / 15) * x + 1 / 13;
  return (((((high * x + 1 / 11) * x + 1 / 9) * x + 1 / 7) * x + 1 / 5) * x + 1 / 3) * x + 1;
}

function powerOfTwo(exponent: number): number {
  float.setUint32(0, (exponent + 1023) << 20);
  float.setUint32(4, 0);
  return float.getFloat64(0);
}

function shiftedSine(angle: number, quarterTurns: number): number {
  const x = Math.abs(angle) < 1e6 ? angle : angle % TAU;
  const quarters = Math.floor(x / HALF_PI + 0.5);
  const rest = x - quarters * HALF_PI_HEAD - quarters * HALF_PI_TAIL;
  const quadrant = (quarters + quarterTurns) & 3;
  const square = -rest * rest;
  const value = quadrant & 1 ? polynomial(COSINE, square) : rest * polynomial(SINE, square);
  return quadrant & 2 ? -value : value;
}

/** The sine of an angle in radians. */
export const sin = (angle: number): number => shiftedSine(angle, 0);

/** The cosine of an angle in radians. */
export const cos = (angle: number): number => shiftedSine(angle, 1);

/** The tangent of an angle in radians. */
export const tan = (angle: number): number => sin(angle) / cos(angle);

/** The angle whose tangent is `x`. */
export function atan(x: number): number {
  const steep = Math.abs(x) > 1;
  let t = steep ? 1 / x : x;
  // Halving the angle twice brings it where the series converges fast.
  t /= 1 + Math.sqrt(1 + t * t);
  t /= 1 + Math.sqrt(1 + t * t);
  const angle = 4 * t * odd(-t * t);
  return steep ? Math.sign(x) * HALF_PI - angle : angle;
}

/** The angle from the x axis to the point (x, y), in [−π, π]. It is 0 at the origin. */
export function atan2(y: number, x: number): number {
  if (x === 0) return Math.sign(y) * HALF_PI;
  const angle = atan(y / x);
  return x > 0 ? angle : y < 0 ? angle - Math.PI : angle + Math.PI;
}

/** The angle whose sine is `x`. */
export const asin = (x: number): number => atan2(x, Math.sqrt((1 - x) * (1 + x)));

/** The angle whose cosine is `x`. */
export const acos = (x: number): number => atan2(Math.sqrt((1 - x) * (1 + x)), x);

/** e to the power `x`. */
export function exp(x: number): number {
  if (x > 710) return Infinity;
  if (x < -746) return 0;
  const doublings = Math.floor(x / Math.LN2 + 0.5);
  const rest = x - doublings * LN2_HEAD - doublings * LN2_TAIL;
  const half = doublings >> 1;
  return (1 + rest * polynomial(EXPM1, rest)) * powerOfTwo(half) * powerOfTwo(doublings - half);
}

/** The natural logarithm. */
export function log(x: number): number {
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : x > 0 ? x : NaN;
  if (x < 1e-300) return log(x * powerOfTwo(100)) - 100 * Math.LN2;
  if (x > 1e300) return log(x * powerOfTwo(-100)) + 100 * Math.LN2;
  float.setFloat64(0, x * Math.SQRT2);
  const doublings = (float.getUint32(0) >> 20) - 1023;
  const rest = x * powerOfTwo(-doublings);
  const t = (rest - 1) / (rest + 1);
  return doublings * LN2_HEAD + (2 * t * odd(t * t) + doublings * LN2_TAIL);
}

/** `base` to the power `exponent`. The error grows with the size of the result's logarithm. */
export function pow(base: number, exponent: number): number {
  const bits = exponent & 7;
  if (bits !== exponent) return anyPower(base, exponent);
  // The commonest powers take no loop, and multiply in the loop's order.
  const square = base * base;
  return (bits & 1 ? base : 1) * (bits & 2 ? square : 1) * (bits & 4 ? square * square : 1);
}

function anyPower(base: number, exponent: number): number {
  if (!Number.isInteger(exponent)) return exp(exponent * log(base));
  let result = 1;
  for (let n = Math.abs(exponent), square = base; n > 0; n = Math.floor(n / 2), square *= square)
    if (n % 2 === 1) result *= square;
  return exponent < 0 ? 1 / result : result;
}

/** The hyperbolic tangent. */
export function tanh(x: number): number {
  if (Math.abs(x) > 20) return Math.sign(x);
  const grown = Math.abs(x) < 0.17 ? 2 * x * polynomial(EXPM1, 2 * x) : exp(2 * x) - 1;
  return grown / (grown + 2);
}

/** `x`, held between `min` and `max`. */
export const clamp = (x: number, min: number, max: number): number =>
  x < min ? min : x > max ? max : x;

/** The same direction as `angle`, in (−π, π]. */
export const wrapAngle = (angle: number): number => angle - TAU * Math.ceil(angle / TAU - 0.5);
