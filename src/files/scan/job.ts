import { type LibsvmTask, type ScannedSparse, scanLibsvm } from "./libsvm.ts";
import { type DelimitedTask, type JsonLinesTask, type ScannedRows, scanRows } from "./rows.ts";

export type Task = DelimitedTask | JsonLinesTask | LibsvmTask;
type Scanned<Given extends Task> = Given extends LibsvmTask ? ScannedSparse : ScannedRows;

/** A segment to scan, on any thread. Its buffers go there and come back. */
export interface Job<Given extends Task = Task> {
  task: Given;
  bytes: Uint8Array<ArrayBuffer>;
  spare?: ArrayBuffer;
}

export interface Done<Given extends Task = Task> {
  task: Given;
  bytes: Uint8Array<ArrayBuffer>;
  scanned: Scanned<Given>;
}

export function runJob<Given extends Task>({ task, bytes, spare }: Job<Given>): Done<Given> {
  const scanned = task.kind === "libsvm" ? scanLibsvm(bytes, spare) : scanRows(bytes, task, spare);
  return { task, bytes, scanned: scanned as Scanned<Given> };
}
