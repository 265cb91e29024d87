import { isGapAmongValues } from "../../table/cells.ts";
import type { TextRecord } from "../scan/records.ts";
import { countFilled, filledWidth, isValue, isWord, usualWidth } from "./cells.ts";
import { isComment } from "./separator.ts";

/** What stands above a table's rows. */
export interface Heading {
  /** One for each column, empty where it has no name. */
  header: string[];
  /** The record that names the columns. */
  named?: TextRecord;
  /** A row of units below it. */
  units?: TextRecord;
  /** The last record that is no row, if there is one. */
  above?: TextRecord;
  /** The columns that hold numbers, dates or booleans. */
  valueColumns: number[];
}

const unit =
  /^(?:[([].*[)\]]|\D*[/%°\p{Sc}²³µ].*|[kcmnMG]?(?:m[23]?|g|s|l|L|W|Wh|J|N|Pa|V|A|Hz|B)|[hKCFt]|min|sec|hrs?|days?|years?|yrs?|lbs?|oz|ft|in|mi|mph|mpg|hp|rpm|psi|bar|hPa|ppm|deg[CF]?|pcs|USD|EUR|GBP|units?)$/u;

function findValueColumns(rows: readonly TextRecord[], width: number): number[] {
  const regular = rows.filter(({ cells }) => cells.length === width);
  const body = regular.slice(regular.length > 1 ? 1 : 0).slice(-Math.max(5, Math.min(20, 5000 / width)));
  return Array.from({ length: width }, (_, column) => column).filter((column) => {
    const cells = body.map((row) => row.cells[column]).filter((cell) => !isGapAmongValues(cell));
    return cells.length > 0 && cells.filter(isValue).length >= cells.length / 2;
  });
}

/** Whether a first row of numbers is names all the same: years above other amounts, or pandas's 0, 1, 2. */
function hasNumbersForNames([first, ...body]: readonly TextRecord[], valueColumns: readonly number[]): boolean {
  if (body.length === 0) return false;
  const names = first.cells[0] === "" ? first.cells.slice(1) : first.cells;
  if (first.cells.length > 2 && names.every((name, column) => name === String(column))) {
    return names !== first.cells || body.some(({ cells }) => cells.some((cell) => /\.\d/.test(cell)));
  }
  const isYear = (cell: string): boolean => /^(?:19|20)\d\d$/.test(cell);
  const isPeriod = (cell: string): boolean => isYear(cell) || /^\d{4}-\d\d/.test(cell);
  const [own, ...below] = [first, ...body].map(({ cells }) => valueColumns.map((column) => cells[column]));
  const likeThem = below.flat().filter(isPeriod).length;
  // An amount can look like a year by chance, which is less likely of a whole row that counts up.
  const countsUp = own.length > 1 && own.every((cell, place) => +cell === +own[0] + place);
  return (
    (valueColumns.length > 2 || valueColumns.length < first.cells.length) &&
    own.every(isPeriod) &&
    likeThem <= (countsUp ? (own.length * below.length) / 2 : 0)
  );
}

/** Whether a record has words where the rows below it have values. */
function holdsNames({ cells }: TextRecord, below: readonly TextRecord[], valueColumns: readonly number[]): boolean {
  const wordy = valueColumns.filter((column) => isWord(cells[column]));
  if (wordy.length === valueColumns.length) return true;
  // A word that starts like a number is a slip in a row, and one with more words below it is a code.
  return wordy.some((column) => !/^[-+]?\d/.test(cells[column]) && !below.some((row) => isWord(row.cells[column])));
}

/** Among the first `count` records, the one with the most names. After a gap, a tie goes to the later. */
function findNames(
  rows: readonly TextRecord[],
  count: number,
  width: number,
  valueColumns: number[],
): TextRecord | undefined {
  let best: TextRecord | undefined;
  rows.slice(0, count).forEach((record, at) => {
    const { cells, line } = record;
    if (cells.length < Math.min(width, 2) || !holdsNames(record, rows.slice(at + 1), valueColumns)) return;
    if (best) {
      const gain = new Set(cells.filter(Boolean)).size - new Set(best.cells.filter(Boolean)).size;
      const followsGap = line > rows[at - 1].line + rows[at - 1].lineCount;
      const isBetter = (gain > 0 && countFilled(cells) > countFilled(best.cells)) || (gain >= 0 && followsGap);
      if (!isBetter || valueColumns.some((column) => isValue(cells[column] ?? ""))) return;
    }
    best = record;
  });
  return best;
}

/** Whether a row holds units such as "kg" or "(m/s)", with perhaps a dash for a column that has none. */
function isUnits({ cells }: TextRecord, valueColumns: readonly number[]): boolean {
  const filled = cells.filter((cell) => cell === "-" || !isGapAmongValues(cell));
  const units = filled.filter((cell) => cell === "-" || unit.test(cell));
  if (filled.some(isValue) || units.length <= filled.length / 2) return false;
  const inValues = valueColumns.map((column) => cells[column]);
  return inValues.some(isWord) || (units.length === filled.length && inValues.includes("-"));
}

/** R's `write.table` leaves out the name of its column of row names. */
function hasRowNames(bytes: Uint8Array, body: readonly TextRecord[], nameCount: number): boolean {
  const isNamed = ({ cells, start }: TextRecord): boolean =>
    cells.length === nameCount + 1 && cells[nameCount] !== "" && bytes[start] === 34;
  return body.length > 1 && body.every(isNamed) && new Set(body.map(({ cells }) => cells[0])).size === body.length;
}

/** Finds the header among a file's first records, below any titles and comments. `given` is the user's own word. */
export function findHeading(bytes: Uint8Array, sample: readonly TextRecord[], given?: boolean): Heading {
  const uncommented = sample.filter((record) => !isComment(record)).map(({ cells }) => cells);
  const width = usualWidth(uncommented.filter(({ length }) => length > 1)) || usualWidth(uncommented);
  // A # with a row's cells may be a name, as in "#,price" or "# of rooms,price", or a cell such as #1.
  const isRow = (record: TextRecord): boolean =>
    !isComment(record) || (record.cells.length >= width && /^#(?! )/.test(record.cells[0]) && width !== 1);
  const rows = sample.filter(isRow);
  const valueColumns = findValueColumns(rows, width);
  const isTitle = ({ cells }: TextRecord): boolean => width > 1 && filledWidth(cells) === 1 && isWord(cells[0]);
  const isData = ({ cells }: TextRecord): boolean =>
    cells.length >= width &&
    !valueColumns.some((column) => isWord(cells[column])) &&
    valueColumns.filter((column) => isValue(cells[column])).length > valueColumns.length / 2;
  const untitled = rows.slice(
    Math.max(
      0,
      rows.findIndex((record) => !isTitle(record)),
    ),
  );

  let named: TextRecord | undefined;
  if (given !== false && valueColumns.length === 0) {
    named = untitled.find(({ cells }) => countFilled(cells) >= width / 2) ?? untitled[0];
  } else if (given !== false) {
    const firstData = rows.findIndex(isData);
    named = findNames(rows, firstData < 0 ? rows.length : firstData, width, valueColumns);
    if (!named && (given || hasNumbersForNames(untitled, valueColumns))) named = untitled[0];
  }
  let names = named?.cells;
  const before = sample[sample.indexOf(untitled[0]) - 1] as TextRecord | undefined;
  if (!named && given !== false && before && isComment(before)) {
    // NumPy writes its header as a comment.
    const [first, ...rest] = before.cells;
    const cells = first === "#" ? rest : [first.replace(/^#(?! of )\s*/, ""), ...rest];
    if (cells.length === width && cells.every(isWord)) [named, names] = [before, cells];
  }

  const below = named ? rows.filter(({ start }) => start > named.start) : untitled;
  const units = named && below.length > 1 && isUnits(below[0], valueColumns) ? below[0] : undefined;
  const header = names && hasRowNames(bytes, below, names.length) ? ["", ...names] : (names ?? Array(width).fill(""));
  // Trailing separators make no column.
  const used = Math.max(filledWidth(header), ...below.map(({ cells }) => filledWidth(cells)));
  return { header: header.slice(0, used), named, units, above: units ?? named ?? before, valueColumns };
}
