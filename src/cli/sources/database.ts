import { setTimeout as sleep } from "node:timers/promises";
import { checkFileOptions, type FileOptions } from "../../files/options.ts";
import { openSql } from "../../sql/fit-sql.ts";
import { checkSqlOptions, type SqlOptions } from "../../sql/options.ts";
import type { ShowProgress } from "../io/progress.ts";
import { connect } from "./drivers.ts";
import { type DatabaseFlags, needsFile } from "./location.ts";
import type { Source } from "./source.ts";

const cancelMilliseconds = 3000;

/** A table in a database, fitted where it is. */
export async function openDatabaseSource(
  location: string,
  flags: FileOptions & DatabaseFlags,
  show: ShowProgress,
): Promise<Source> {
  const given = checkFileOptions(flags) as Omit<SqlOptions, "dialect">;
  const options = checkSqlOptions({ ...given, dialect: "duckdb" });
  const { dialect, query, cancel, close: disconnect } = await connect(location);
  const stop = new AbortController();
  const began = performance.now();
  let scan = 0;
  const tick = (): void => show(`Scan ${Math.max(scan, 1)}, ${Math.round((performance.now() - began) / 1000)} s`);
  const ticking = setInterval(tick, 250);
  function onProgress(progress: { scan: number }): void {
    scan = progress.scan;
    // Scans cost money, so a log gets a line for each where there is no terminal to show them on.
    if (!process.stderr.isTTY) process.stderr.write(`Scan ${scan}\n`);
  }

  // A server would go on with the scan after this process had ended. A second Ctrl-C does not wait for it.
  let ending: Promise<never> | undefined;
  function interrupt(signal: NodeJS.Signals): void {
    stop.abort();
    ending = Promise.race([cancel().catch(() => {}), sleep(cancelMilliseconds)]).then(
      () => new Promise<never>(() => process.kill(process.pid, signal)),
    );
  }
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  async function close(): Promise<void> {
    clearInterval(ticking);
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    await (ending ?? disconnect());
  }

  try {
    const { design, fit } = await openSql(query, { ...given, dialect, onProgress, signal: stop.signal });
    return {
      options,
      featureCount: design.description.features.length,
      // The model of an interrupted run is neither printed nor saved.
      fit: (own) => fit({ ...own, signal: stop.signal }).then((model) => ending ?? model),
      spreads: () => needsFile("The compare command"),
      plotData: () => needsFile("A plot"),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
