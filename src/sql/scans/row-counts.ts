import { FallLineError } from "../../base/error.ts";
import type { Database } from "../database.ts";

/** The error for a scan that met other rows than the first did. */
export function changedRows({ scans }: Database, what: string, before: number, now: number): FallLineError {
  return new FallLineError(
    "database",
    `The data changed during the fit: there were ${before} ${what} at first, and ${now} in scan ${scans}. Fit a snapshot, or a query that gives the same rows each time.`,
  );
}
