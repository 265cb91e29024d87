import { type DelimitedTask, type ScannedRows, scanDelimited } from "./delimited.ts";
import { type LibsvmTask, type ScannedSparse, scanLibsvm } from "./libsvm.ts";

export type Task = DelimitedTask | LibsvmTask;
type Scanned<Given extends Task> = Given extends DelimitedTask ? ScannedRows : ScannedSparse;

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
  const scanned = task.kind === "delimited" ? scanDelimited(bytes, task, spare) : scanLibsvm(bytes, spare);
  return { task, bytes, scanned: scanned as Scanned<Given> };
}
