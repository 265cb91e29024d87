// The memory that a network's kernels and their caller share. Both import this file, so it holds constants alone.

// A layer's fields, as positions of 32-bit words. The first layer stands for the inputs, and has no parameters.
/** How many units it has. For the inputs: the dense columns. */
export const UNITS = 0;
/** Bytes from one row of its values to the next: the units, as floats, rounded up to a multiple of `LANES`. */
export const ROW_BYTES = 1;
/** Its parameters as floats: a row of biases, a row for each unit of the layer before, then one a sparse column. */
export const WEIGHTS = 2;
/** Its units' values, for a chunk of rows. */
export const VALUES = 3;
/** The slope of the loss in each unit's input, laid out like the values. */
export const SLOPES = 4;
export const LAYER_WORDS = 5;

// A row's record, as offsets in bytes: three doubles, the addresses between which its sparse entries lie, then floats.
export const TARGET = 0;
export const WEIGHT = 8;
export const OFFSET = 16;
export const FIRST_ENTRY = 24;
export const END_ENTRY = 28;
export const DENSE = 32;

// The lists of doubles that cover every parameter, in their order in memory.
export const POINT = 0;
export const GRADIENT = 1;
export const MEANS = 2;
export const SQUARES = 3;
export const RATES = 4;
export const RIDGES = 5;
export const AVERAGE = 6;
/** In floats: the parameters, and then the sums of their slopes. */
export const SINGLES = 7;
export const LISTS = 8;

/** A product works on this many columns at once. */
export const LANES = 8;
/** Rows go through the layers this many at a time, so that their values stay in the cache. A multiple of four. */
export const CHUNK = 100;
