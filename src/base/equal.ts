import { digest } from './hash.js';
import { isObject, isRecord } from './plain.js';

/** Whether two pieces of data have the same contents. Numbers may differ by `tolerance`. */
export function equal(a: unknown, b: unknown, tolerance = 0): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a === 'number' && typeof b === 'number')
    return tolerance > 0 && Math.abs(a - b) <= tolerance;
  if (!isObject(a) || !isObject(b)) return false;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, i) => equal(item, b[i], tolerance));
  if (!isRecord(a) || !isRecord(b)) return digest(a) === digest(b);
  for (const key in a) if (!(key in b) || !equal(a[key], b[key], tolerance)) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}
