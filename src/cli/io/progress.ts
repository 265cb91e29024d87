import type { FileProgress } from "../../files/options.ts";

/** Says what is being done and, where it is known, what share of that is done. */
export type ShowProgress = (label: string, share?: number) => void;

/** Shows how much of a file has been read: as a share or, for a pipe, in megabytes. */
export function readingProgress(label: string, show: ShowProgress): (progress: FileProgress) => void {
  return ({ share, bytes = 0 }) => show(share === undefined ? `${label}: ${Math.round(bytes / 1e6)} MB` : label, share);
}

/** Work that ends sooner than this shows no bar. */
const quietMilliseconds = 250;

/** Runs some work with a bar on standard error, if that is a terminal, and takes the bar away after it. */
export async function withProgress<Result>(work: (show: ShowProgress) => Promise<Result>): Promise<Result> {
  if (!process.stderr.isTTY) return work(() => {});
  const { Format, SingleBar } = (await import("cli-progress")).default;
  // The terminal's cursor and wrapping stay as they are, so that Ctrl-C can end the process with nothing to restore.
  const bar = new SingleBar({
    clearOnComplete: true,
    linewrap: true,
    barsize: 30,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    format: (options, { progress }, { label, known }) =>
      known ? `${Format.BarFormat(progress, options)} ${Math.floor(100 * progress)}%  ${label}` : label,
  });
  const began = performance.now();
  try {
    return await work((label, share) => {
      const payload = { label, known: share !== undefined };
      if (bar.isActive) bar.update(share ?? 0, payload);
      else if (performance.now() - began > quietMilliseconds) bar.start(1, share ?? 0, payload);
    });
  } finally {
    bar.stop();
  }
}
