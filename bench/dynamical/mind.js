// One cognitive system, of the shape of the paper's equation 1, written three ways.

export const START = {
  bAmIt: 0,
  bNear: 1,
  dRun: 5,
  dTag: 2,
  iRun: 6,
  iTag: -3,
  iProtect: 1,
  iMitten: -6,
};
export const COEFFICIENTS = {
  c1: 0.2,
  c2: 0.1,
  d1: 0.3,
  d2: 0.15,
  d3: 0.05,
  e1: 0.25,
  e2: 0.12,
  e3: 0.04,
  k: 0.6,
};

export const TEXT = {
  bAmIt: 'd2 * iTag - c2 * iRun - k * bAmIt',
  bNear: 'c1 * iProtect + e3 * dTag - k * bNear + 1',
  dRun: '-c1 * bAmIt + c2 * iRun - k * dRun + 2',
  dTag: 'd1 * bAmIt + d3 * iTag + c2 * bNear - k * dTag',
  iTag: 'd1 * bAmIt - d2 * dRun + d3 * iTag - k * iTag',
  iRun: '-e1 * bAmIt - e2 * dTag + e3 * iRun + k * (dRun - iRun)',
  iProtect: 'c1 * bNear - e1 * bAmIt - e2 * iMitten - k * iProtect',
  iMitten: 'e3 * dRun - d2 * iProtect - k * iMitten',
};

export const TYPED = {
  bAmIt: (v) => v.d2 * v.iTag - v.c2 * v.iRun - v.k * v.bAmIt,
  bNear: (v) => v.c1 * v.iProtect + v.e3 * v.dTag - v.k * v.bNear + 1,
  dRun: (v) => -v.c1 * v.bAmIt + v.c2 * v.iRun - v.k * v.dRun + 2,
  dTag: (v) => v.d1 * v.bAmIt + v.d3 * v.iTag + v.c2 * v.bNear - v.k * v.dTag,
  iTag: (v) => v.d1 * v.bAmIt - v.d2 * v.dRun + v.d3 * v.iTag - v.k * v.iTag,
  iRun: (v) => -v.e1 * v.bAmIt - v.e2 * v.dTag + v.e3 * v.iRun + v.k * (v.dRun - v.iRun),
  iProtect: (v) => v.c1 * v.bNear - v.e1 * v.bAmIt - v.e2 * v.iMitten - v.k * v.iProtect,
  iMitten: (v) => v.e3 * v.dRun - v.d2 * v.iProtect - v.k * v.iMitten,
};

const { c1, c2, d1, d2, d3, e1, e2, e3, k } = COEFFICIENTS;

/** The rates by hand, in the order of START. */
export function bare(x, rates) {
  const bAmIt = x[0],
    bNear = x[1],
    dRun = x[2],
    dTag = x[3];
  const iRun = x[4],
    iTag = x[5],
    iProtect = x[6],
    iMitten = x[7];
  rates[0] = d2 * iTag - c2 * iRun - k * bAmIt;
  rates[1] = c1 * iProtect + e3 * dTag - k * bNear + 1;
  rates[2] = -c1 * bAmIt + c2 * iRun - k * dRun + 2;
  rates[3] = d1 * bAmIt + d3 * iTag + c2 * bNear - k * dTag;
  rates[4] = -e1 * bAmIt - e2 * dTag + e3 * iRun + k * (dRun - iRun);
  rates[5] = d1 * bAmIt - d2 * dRun + d3 * iTag - k * iTag;
  rates[6] = c1 * bNear - e1 * bAmIt - e2 * iMitten - k * iProtect;
  rates[7] = e3 * dRun - d2 * iProtect - k * iMitten;
}
