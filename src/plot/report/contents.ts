// Which part of a report leads, and which plots each part has.
import { descentPlotNames, fitPlotNames, type PlotName } from "../scene/figures.ts";
import { descentsOf, hasFailed, type Run } from "../scene/run.ts";

interface Contents {
  /** Whether the descent comes before the fit. */
  isAboutDescent: boolean;
  descentPlots: PlotName[];
  fitPlots: PlotName[];
}

/** These show the fit, and the way to it too. */
const ofRows: readonly PlotName[] = ["data", "boundary"];
/** These say why the model is the one that it is, so they come before the checks of it. */
const ofPenalty: readonly PlotName[] = ["path", "validation"];

/** The descent leads where it went wrong, or where the reader steered it with a rate or set runs side by side. */
export function contentsOf(runs: readonly Run[]): Contents {
  const isAboutDescent =
    runs.length > 1 || runs.some((run) => hasFailed(run) || run.status === "stopped" || run.rate !== undefined);
  const descents = descentsOf(runs);
  const rowsLead = isAboutDescent && descents.length > 0;
  // One epoch makes no curve, though a single step that the reader asked for can be seen on the contours.
  const hasCurves = descents.some(({ steps }) => steps.some(({ epoch }) => epoch > 1));
  return {
    isAboutDescent,
    descentPlots: descentPlotNames.filter((name) =>
      ofRows.includes(name) ? rowsLead : hasCurves || (name === "contour" && rowsLead),
    ),
    fitPlots: [...new Set([...(rowsLead ? [] : ofRows), ...ofPenalty, ...fitPlotNames])],
  };
}
