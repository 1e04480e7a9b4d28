/** V8 keeps an array of up to 8 doubles on its heap. A buffer for a longer one costs 500 ns. */
const ON_HEAP = 8;
const SHARED_UP_TO = 1024;
const SLAB = 4096;
let slab = new ArrayBuffer(0);
let slabUsed = SLAB;

/** The first `length` numbers. Short copies share a buffer, which nothing writes twice. */
export function sealedCopy(cells: Float64Array, length: number): Float64Array {
  if (length <= ON_HEAP || length > SHARED_UP_TO) return cells.slice(0, length);
  if (slabUsed + length > SLAB) [slab, slabUsed] = [new ArrayBuffer(8 * SLAB), 0];
  const copy = new Float64Array(slab, 8 * slabUsed, length);
  if (length > 64) copy.set(length === cells.length ? cells : cells.subarray(0, length));
  else for (let i = 0; i < length; i++) copy[i] = cells[i];
  slabUsed += length;
  return copy;
}
