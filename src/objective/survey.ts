import { FallLineError } from "../base/error.ts";
import { copy, zeros } from "../base/vector.ts";
import type { Frame, Moments, Products } from "../compute/requests.ts";
import { ask, type Task } from "../compute/task.ts";

/** The first look at the rows. Its vectors cover the constant, the terms and the target, in the frame's units. */
export interface Survey {
  frame: Frame;
  rowCount: number;
  logWeights: number;
  weight: number;
  means: Float64Array;
  /** Population standard deviations. 0 for a column that varies by no more than its own rounding. */
  deviations: Float64Array;
  /** The sums of w u u', where there are few enough terms. */
  matrix?: Float64Array;
}

/** Values that differ by this share of their size, or less, may be the same number rounded two ways. */
export const rounding: number = 2 * Number.EPSILON;

type Look = Survey & { squares: Float64Array };

function* look(withMatrix: boolean, frame?: Frame, sample?: number): Task<Look> {
  const answer = withMatrix ? yield* ask({ kind: "products", frame, sample }) : yield* ask({ kind: "moments", frame });
  const size = answer.frame.shift.length;
  const { matrix, sums = matrix as Float64Array, squares = zeros(size) }: Partial<Products & Moments> = answer;
  const weight = sums[0];
  const means = zeros(size);
  const deviations = zeros(size);
  const { shift, scale } = answer.frame;
  for (let column = 0; column < size; column++) {
    if (matrix) squares[column] = matrix[column * (size + 1)];
    const mean = sums[column] / weight;
    const variance = squares[column] / weight - mean * mean;
    const noise = rounding * Math.abs(shift[column] * scale[column] + mean);
    means[column] = mean;
    deviations[column] = variance > Math.max(noise * noise, 1e-13 * mean * mean) ? Math.sqrt(variance) : 0;
  }
  const { rowCount, logWeights } = answer;
  return { frame: answer.frame, rowCount, logWeights, weight, means, deviations, matrix, squares };
}

/** Powers of two, which round nothing, that bring columns whose squares overflow or vanish back to about 1. */
function* rescaled(survey: Survey, suspects: number[], names: (column: number) => string): Task<Frame | undefined> {
  const { sizes } = yield* ask({ kind: "moments", frame: survey.frame });
  const { shift } = survey.frame;
  const scale = copy(survey.frame.scale);
  for (const column of suspects) {
    const size = Math.max(sizes[column] / survey.rowCount, rounding * Math.abs(shift[column]));
    if (size === 0) continue;
    if (!(size > 1e-280 && size < 1e280)) {
      const extreme = size < 1 ? "too close to 0 (within 1e-280)" : "too large (beyond 1e280)";
      throw new FallLineError(
        "too-large",
        `Column ${names(column)}: its values are ${extreme} to fit. Change its units.`,
      );
    }
    scale[column] = 2 ** -Math.round(Math.log2(size));
  }
  return suspects.some((column) => scale[column] !== 1) ? { shift, scale } : undefined;
}

/** Moves the frame's shifts to 0, for a fit through the origin. */
function uncentre(survey: Survey): Survey {
  const { frame, means, matrix } = survey;
  const size = means.length;
  const moves = frame.shift.map((shift, column) => shift * frame.scale[column]);
  const moved = matrix?.map((sum, index) => {
    const row = Math.floor(index / size);
    const column = index % size;
    return sum + (moves[row] * matrix[column] + moves[column] * matrix[row]) + moves[row] * moves[column] * matrix[0];
  });
  const shifted = means.map((mean, column) => mean + moves[column]);
  return { ...survey, frame: { shift: zeros(size), scale: frame.scale }, means: shifted, matrix: moved };
}

function isOrdinary({ frame, weight, rowCount, squares }: Look, column: number): boolean {
  const shifted = (frame.shift[column] ** 2 * weight) / rowCount;
  return (squares[column] >= 1e-140 || shifted >= 1e-100) && squares[column] + shifted < 1e140;
}

function isCentred({ means, deviations }: Survey, column: number): boolean {
  return Math.abs(means[column]) <= 30 * deviations[column];
}

/** The survey of a sample of the rows, if every column varies there and nothing calls for a closer look. */
export function* glimpse(sample: number, hasIntercept: boolean): Task<Survey | undefined> {
  const survey = yield* look(true, undefined, sample);
  const isPlain = survey.deviations.every(
    (deviation, column) => column === 0 || (deviation > 0 && isOrdinary(survey, column) && isCentred(survey, column)),
  );
  return !isPlain ? undefined : hasIntercept ? survey : uncentre(survey);
}

/** Usually one pass. Another is made where the first rows misled about a column's centre, or its size is extreme. */
export function* surveyRows(
  withMatrix: boolean,
  hasIntercept: boolean,
  names: (column: number) => string,
): Task<Survey> {
  let survey = yield* look(withMatrix);
  const size = survey.means.length;
  const suspects: number[] = [];
  for (let column = 1; column < size; column++) if (!isOrdinary(survey, column)) suspects.push(column);
  const frame = suspects.length > 0 ? yield* rescaled(survey, suspects, names) : undefined;
  if (frame) survey = yield* look(withMatrix, frame);
  const { means } = survey;
  let centred = 1;
  while (centred < size && isCentred(survey, centred)) centred++;
  if (centred < size) {
    const { shift, scale } = survey.frame;
    const centres = shift.map((value, column) => (column > 0 ? value + means[column] / scale[column] : 0));
    survey = yield* look(withMatrix, { shift: centres, scale });
  }
  return hasIntercept ? survey : uncentre(survey);
}
