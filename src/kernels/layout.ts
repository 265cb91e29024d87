// The memory that the kernels and their callers share. Both import this file, so it holds constants alone.

// A task is one block of rows and what to do with it. These are its fields, as positions of 32-bit words.
export const STATE = 0;
export const KERNEL = 1;
export const ROW_COUNT = 2;
export const DENSE_COLUMNS = 3;
export const SPARSE_COLUMNS = 4;
/** The dense columns, the constant and the target, rounded up to a multiple of four. Sparse columns follow. */
export const WIDTH = 5;
/** Entries from one vector of stored columns to the next: `WIDTH` and the sparse columns, rounded up likewise. */
export const STRIDE = 6;
export const DENSE = 7;
export const REMAINDERS = 8;
export const STARTS = 9;
export const INDICES = 10;
export const VALUES = 11;
export const TARGETS = 12;
export const WEIGHTS = 13;
export const OFFSETS = 14;
export const WORK = 15;
export const SUMS = 16;
export const SUM_COUNT = 17;
/** A task that must finish before this one starts, or 0. */
export const AFTER = 18;
export const IS_LAST = 19;
export const SHIFT = 20;
export const SCALE = 21;
export const PARAMETERS = 22;
export const LOSS = 23;
/** Scores a row: 1, or the number of classes above two. */
export const OUTPUTS = 24;
/** A double, so it takes two words. */
export const DELTA = 26;
/** The fields from here on mean what each kernel says. */
export const WITH_CURVATURE = 28;
export const WITH_SATURATED = 29;
export const WHITENING = 30;
export const WHITENED_WIDTH = 31;
export const WITH_LEVERAGE = 32;
export const DESCENT = 33;
export const SEED = 34;
export const IS_UNWHITENED = 35;
export const TASK_WORDS = 48;

// Values of STATE.
export const WAITING = 0;
export const DONE = 1;

// Values of KERNEL.
export const MOMENTS_KERNEL = 0;
export const PRODUCTS_KERNEL = 1;
export const EXTENDED_PRODUCTS_KERNEL = 2;
export const RESIDUALS_KERNEL = 3;
export const LOSS_KERNEL = 4;
export const SANDWICH_KERNEL = 5;
export const HISTOGRAM_KERNEL = 6;
export const STOCHASTIC_KERNEL = 7;

// Values of LOSS, in the order of `lossNames`.
export const SQUARED = 0;
export const HUBER = 1;
export const LOGISTIC = 2;
export const HINGE = 3;
export const SQUARED_HINGE = 4;
export const POISSON = 5;
export const GAMMA = 6;

// Every kernel's sums open with these totals, as positions of doubles.
export const USED_ROWS = 0;
export const LOG_WEIGHTS = 1;
export const VALUE = 2;
export const CURVATURE = 3;
export const SLOPE_SIZES = 4;
export const SLOPE_SQUARES = 5;
export const SATURATED = 6;
export const NORMALISER = 7;
export const WEIGHT = 8;
export const TOTALS = 12;

/** Rows are worked through this many at a time, so that they stay in the fastest cache. */
export const CHUNK = 128;
/** Bytes in a panel: four columns of a chunk, and a gap that keeps panels from competing for one cache set. */
export const PANEL = CHUNK * 32 + 64;
/** A task's work area: three lists for the chunk's rows, then four lists for each output, then the kernel's own. */
export const ROW_LISTS = 3;
export const OUTPUT_LISTS = 4;

/** The residuals kernel holds this many rows, each twice `WIDTH` and four doubles long. */
export const RESIDUAL_ROWS = 8;

/** The histogram of residuals has 64 bins for each power of two from 2^-64 to 2^16. */
export const HISTOGRAM_BINS = 80 * 64;

// The state of a stochastic descent: these doubles, then a vector of stored columns for each output, for each list.
export const BATCH_SIZE = 0;
export const BATCH_FILL = 1;
export const STEP_COUNT = 2;
export const IS_ANCHORED = 3;
export const IS_PENALISED = 4;
export const IS_ADAM = 5;
export const IS_SUMMED = 6;
export const WEIGHT_SCALE = 7;
export const DESCENT_HEADER = 8;
export const POINT_LIST = 0;
export const ANCHOR_LIST = 1;
export const DRIFT_LIST = 2;
export const RATE_LIST = 3;
export const RIDGE_LIST = 4;
export const LASSO_LIST = 5;
/** The batch's gradient so far or, a row at a time, the step at which each sparse column was last brought up to date. */
export const PENDING_LIST = 6;
export const MEAN_LIST = 7;
export const SQUARE_LIST = 8;
export const DESCENT_LISTS = 9;

// The header of a dual descent's state, as positions of doubles.
export const DUAL_INTERCEPT = 0;
/** How far the intercept moves for a unit of imbalance. 0 for a fit with none. */
export const DUAL_PULL = 1;
/** The sum of a t, which is 0 at the minimum when there is an intercept. */
export const DUAL_BALANCE = 2;
/** The dual objective's linear part. */
export const DUAL_SUM = 3;
/** The duality gap, as each row had it when the last sweep came by. */
export const DUAL_GAP = 4;
export const DUAL_ACTIVE = 5;
export const DUAL_SLACK = 6;
export const DUAL_HEADER = 8;

// The queue from which threads take tasks, as positions of 32-bit words.
export const QUEUE_HEAD = 0;
export const QUEUE_TAIL = 16;
export const QUEUE_FAILED = 17;
/** Workers numbered from here up sit a pass out. */
export const QUEUE_WORKERS = 18;
export const QUEUE_TASKS = 32;
export const QUEUE_LENGTH = 64;
