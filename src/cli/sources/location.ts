// Tells a database from a file, before either is opened.
import { badOption } from "../../table/messages.ts";

/** The flags that say which rows of a database to fit. */
export interface DatabaseFlags {
  from?: string;
  fromQuery?: string;
}

/** An address that may hold a password is never taken for a file's name, which messages show. */
const database = /^(?:(?:trino|postgres|postgresql):\/\/|[\w+]+:\/\/[^/]*:[^/]*@)|\.(?:duckdb|ddb)$/i;

export function isDatabase(location: string, { from, fromQuery }: DatabaseFlags): boolean {
  return from !== undefined || fromQuery !== undefined || database.test(location);
}

export function needsFile(what: string): never {
  throw badOption(`${what} needs the rows themselves, so it takes a file and not a database. Export a sample of them.`);
}

/** Refuses what a database cannot do, before any scan is paid for. */
export function checkLocations(
  command: string,
  locations: readonly string[],
  flags: DatabaseFlags & { report?: string; plots?: string },
): void {
  if (!locations.some((location) => isDatabase(location, flags))) return;
  if (command === "predict")
    throw badOption('To score rows in a database, use the expression that toSql from "fall-line/sql" gives.');
  if (command !== "fit") needsFile(`The ${command} command`);
  if ((flags.report ?? flags.plots) !== undefined) needsFile("A plot");
}
