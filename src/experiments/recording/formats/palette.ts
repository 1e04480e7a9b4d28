/** Okabe and Ito's colours, which people with colour blindness can tell apart. */
export const PALETTE = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
