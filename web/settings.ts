import type { FitOptions, MethodName } from "../src/base/options.ts";
import { descentMethods } from "../src/base/options.ts";

/** What the form holds, as it was typed. A blank leaves the choice to fall-line. */
export const blankSettings = {
  /** An example's id, or `"file"`. */
  data: "",
  methods: ["batch"],
  /** `"on"` leaves the rate out, so that columns are scaled and the step is chosen. */
  scaling: "on",
  rate: "",
  start: "",
  epochs: "",
  reduction: "mean",
  target: "",
  features: [] as string[],
  categorical: [] as string[],
  loss: "",
  degree: "",
  l1: "",
  l2: "",
  holdout: "",
  dateOrder: "",
  decimal: "",
};

/** What blank epochs stand for with scaling off, when a run on a real table may need millions to converge. */
export const epochsAtFixedRate = 1000;

export type Settings = typeof blankSettings;

export const settingNames = Object.keys(blankSettings) as (keyof Settings)[];

/** Reads a form's data or a URL's. What is absent comes from `defaults`. */
export function readSettings(source: FormData | URLSearchParams, defaults: Settings): Settings {
  const entries = settingNames
    .filter((name) => source.has(name))
    .map((name) => {
      const values = source.getAll(name).map(String);
      return [name, Array.isArray(blankSettings[name]) ? values.filter(Boolean) : values[0]];
    });
  return { ...defaults, ...Object.fromEntries(entries) };
}

/** The settings that differ from `defaults`, for after a URL's `#`, which browsers send to no server. */
export function writeSettings(settings: Settings, defaults: Settings): string {
  const changed = settingNames.filter(
    (name) => name === "data" || JSON.stringify(settings[name]) !== JSON.stringify(defaults[name]),
  );
  const pairs = changed.flatMap((name) =>
    (settings[name].length === 0 ? [""] : [settings[name]].flat()).map((value) => [name, value]),
  );
  return new URLSearchParams(pairs).toString();
}

/** What is no number stays text, so that the library's own check can show it in its message. */
function typed(text: string): number | string | undefined {
  const plain = text.trim().replaceAll("−", "-");
  return plain === "" ? undefined : Number.isNaN(Number(plain)) ? plain : Number(plain);
}

function defined(options: Record<string, unknown>): FitOptions {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

/** The options that say how a file's cells are read. */
export function readingOptions({ categorical, dateOrder, decimal }: Settings): FitOptions {
  return defined({
    categorical: categorical.length > 0 ? categorical : undefined,
    dateOrder: dateOrder || undefined,
    decimal: decimal || undefined,
  });
}

/** The options that say what is minimised. */
export function problemOptions(settings: Settings): FitOptions {
  const { target, features, loss, degree, l1, l2, holdout, reduction } = settings;
  return defined({
    target,
    features,
    loss: loss || undefined,
    degree: typed(degree),
    l1: typed(l1),
    l2: typed(l2),
    holdout: typed(holdout),
    reduction: reduction === "mean" ? undefined : reduction,
    ...readingOptions(settings),
  });
}

/** The start's entries, however they were set apart, or `undefined` for a blank. */
export function startOf({ start }: Settings): unknown[] | undefined {
  return start.match(/[^\s,;[\]()]+/g)?.map(typed);
}

/** The options of one method's run. `usualRate` stands in for a blank rate. */
export function methodOptions(settings: Settings, method: string, usualRate: number): FitOptions {
  const takesRate = settings.scaling !== "on" && descentMethods.includes(method as MethodName);
  return defined({
    method,
    rate: takesRate ? (typed(settings.rate) ?? usualRate) : undefined,
    start: startOf(settings),
    epochs: typed(settings.epochs) ?? (takesRate ? epochsAtFixedRate : undefined),
  });
}
