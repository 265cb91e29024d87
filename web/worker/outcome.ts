import type { Terrain } from "../../src/plot/figures/contour.ts";
import type { Descent } from "../../src/plot/figures/descent.ts";
import type { Scene } from "../../src/plot/scene/scene.ts";

/** What the page shows after a change of the settings. */
export interface Outcome {
  /** A table's fits, or a surface. */
  view: { scene: Scene } | { terrain: Terrain };
  descents: Descent[];
  /** What each of a step's parameters is called. One that is fixed has no name. */
  names: (string | undefined)[];
  /** The stable limit of the rate, where the objective has one. */
  limit?: number;
  /** What a blank rate stands for. */
  usualRate: number;
  /** HTML in which the data's own text is already escaped. */
  readingHtml: string;
  fitHtml: string;
  code: string;
  command: string;
}
