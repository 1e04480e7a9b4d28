/** How hexagons lie in rows, where neighbouring centres are 1 apart. */

/** How far apart the rows are. */
export const ROW_PITCH = Math.sqrt(3) / 2;

/** How much further along x a row lies. */
export const inset = (row: number): number => (row & 1) / 2;
