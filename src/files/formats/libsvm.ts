import { checkFeatureCount } from "../../table/matrix-rows.ts";
import { show } from "../../table/messages.ts";
import { checkSparse } from "../../table/sparse-matrix.ts";
import { decodeText } from "../bytes/text.ts";
import type { Bytes, Host } from "../host.ts";
import { badFile, longRow } from "../limits.ts";
import type { FileOptions } from "../options.ts";
import { scanInOrder } from "../scan/in-order.ts";
import { type LibsvmTask, type ScannedSparse, scanLibsvm } from "../scan/libsvm.ts";

/** Rows of a LIBSVM file, with ascending indices as the file counts them. It is valid until the next is asked for. */
export type SparseChunk = Pick<
  ScannedSparse,
  "labels" | "rowLines" | "data" | "indices" | "indptr" | "highest" | "hasZero"
>;

/** The index of the first column, where the user has said or a model shows it. */
export function knownBase({ zeroBased, model }: FileOptions): number | undefined {
  const fromZero = zeroBased ?? (model && !model.inputs ? model.features[0] === "x0" : undefined);
  return fromZero === undefined ? undefined : fromZero ? 0 : 1;
}

/** Takes 1 from each index, and returns whether one was 0. */
export function countFromZero(indices: Int32Array): boolean {
  let signs = 0;
  for (let entry = 0; entry < indices.length; entry++) signs |= --indices[entry];
  return signs < 0;
}

export function zeroIndex({ indices, indptr, rowLines }: SparseChunk): Error {
  const entry = indices.indexOf(0);
  const line = rowLines[indptr.findIndex((start) => start > entry) - 1];
  return badFile(`Line ${line} has index 0, but indices count from 1 here. If they count from 0, set \`zeroBased\`.`);
}

function badToken(bytes: Uint8Array, at: number, line: number): Error {
  const [token] = decodeText(bytes.subarray(at, at + 100)).split(/[ \t\r\n]/);
  const startsLine = /^$|[\r\n][ \t]*$/.test(decodeText(bytes.subarray(Math.max(0, at - 100), at)));
  const expected = startsLine && !token.includes(":") ? "one number as the label" : "index:value, such as 3:0.5";
  return badFile(`Line ${line}: expected ${expected}, found ${show(token)}.`);
}

/** Reads lines of `label index:value ...`. Indices may be in any order, and the values of a repeated one add up. */
export async function* readLibsvm(host: Host, bytes: Bytes): AsyncGenerator<SparseChunk> {
  const task: LibsvmTask = { kind: "libsvm" };
  let line = 1;
  // A few rows do not show whether indices count from 0.
  const isEnough = (): boolean => knownBase(host.options) !== undefined;
  for await (const turn of scanInOrder(host, bytes, () => task, isEnough)) {
    if (turn.overlong) throw longRow(line);
    const scanned = turn.done?.scanned ?? scanLibsvm(turn.bytes);
    const { rows, rowLines, highest } = scanned;
    if (scanned.fault) throw badToken(turn.bytes, scanned.stop, line + scanned.lines);
    checkFeatureCount(highest);
    for (let row = 0; row < rows; row++) rowLines[row] += line;
    line += scanned.lines;
    if (scanned.unordered) {
      const { data, indices, indptr } = checkSparse({ ...scanned, columns: highest + 1 });
      Object.assign(scanned, { data, indices, indptr });
      const overflow = data.findIndex((value) => !Number.isFinite(value));
      if (overflow >= 0) throw badFile(`The values of the repeated index ${indices[overflow]} add up to infinity.`);
    }
    if (rows > 0) yield scanned;
  }
}
