import { descentMethods, lossNames } from "../../src/base/options.ts";
import { formatNumber } from "../../src/statistics/format.ts";
import { listSome } from "../../src/table/messages.ts";
import { type Example, examples } from "../examples.ts";
import { blankSettings, epochsAtFixedRate, readSettings, type Settings, settingNames } from "../settings.ts";
import type { Outcome } from "../worker/outcome.ts";
import { byId, create } from "./dom.ts";

export const form = byId<HTMLFormElement>("settings");
export const slider = byId<HTMLInputElement>("rate-slider");

const tableMethods = [...descentMethods, "lbfgs", "newton", "coordinate", "dual"];
const surfaceMethods = ["batch", "momentum", "nesterov", "adam", "rk4", "lbfgs"];

/** The slider runs from this many powers of ten below the stable limit to this many above it. */
const [below, above] = [2.5, 0.5];

/** The control that holds a setting with one value. */
export function field<Kind extends HTMLInputElement | HTMLSelectElement = HTMLInputElement>(
  name: keyof Settings,
): Kind {
  return form.elements.namedItem(name) as Kind;
}

function offerChoices(name: "methods" | "features" | "categorical", values: readonly string[]): void {
  byId(name).replaceChildren(
    ...values.map((value) => create("label", {}, create("input", { type: "checkbox", name, value }), value)),
  );
}

/** Lists the examples, and the user's file once there is one. */
export function offerData(fileName?: string): void {
  const group = (label: string, members: Example[]): HTMLElement =>
    create("optgroup", { label }, ...members.map(({ id, title }) => new Option(title, id)));
  field<HTMLSelectElement>("data").replaceChildren(
    group(
      "Tables",
      examples.filter(({ file }) => file),
    ),
    group(
      "Surfaces",
      examples.filter(({ file }) => !file),
    ),
    ...(fileName === undefined ? [] : [create("optgroup", { label: "Your file" }, new Option(fileName, "file"))]),
  );
}

/** Lists a table's columns, or with none sets the form up for a surface. The `numeric` ones can be made categories. */
export function offerColumns(columns?: readonly string[], numeric: readonly string[] = []): void {
  document.body.classList.toggle("surface", !columns);
  offerChoices("methods", columns ? tableMethods : surfaceMethods);
  offerChoices("features", columns ?? []);
  offerChoices("categorical", numeric);
  field<HTMLSelectElement>("target").replaceChildren(...(columns ?? []).map((name) => new Option(name, name)));
  field<HTMLSelectElement>("loss").replaceChildren(
    new Option("to suit the target", ""),
    ...lossNames.map((name) => new Option(name)),
  );
}

export function readForm(): Settings {
  // A disabled field is not among a form's data, and the rate should outlast a spell of scaling.
  return readSettings(new FormData(form), { ...blankSettings, methods: [], scaling: "off", rate: field("rate").value });
}

export function writeForm(settings: Settings): void {
  for (const name of settingNames) {
    const boxes = form.querySelectorAll<HTMLInputElement>(`[type="checkbox"][name="${name}"]`);
    for (const box of boxes) box.checked = [settings[name]].flat().includes(box.value);
    if (boxes.length === 0 && !Array.isArray(settings[name])) field(name).value = `${settings[name]}`;
  }
  if (settings.categorical.length > 0) byId<HTMLDetailsElement>("categories").open = true;
}

/** Takes the columns that are not on offer out of sight, and out of the form's data. */
function narrowChoices(name: "features" | "categorical", isOffered: (column: string) => boolean): void {
  for (const box of byId(name).querySelectorAll("input")) {
    (box.parentElement as HTMLElement).hidden = box.disabled = !isOffered(box.value);
  }
}

/** Brings what depends on other settings into line with them. */
export function tidyForm(): void {
  const scaling = field("scaling");
  const surface = document.body.classList.contains("surface");
  scaling.ariaChecked = `${scaling.checked}`;
  byId<HTMLFieldSetElement>("rate-fields").disabled = scaling.checked;
  field("epochs").placeholder = scaling.checked ? "until converged" : `${epochsAtFixedRate}`;
  byId("scaling-name").textContent = surface ? "Choose the step for me" : "Scaling";
  const on = surface
    ? "On: each method finds its own step."
    : "On: columns are centred and scaled, and the step is chosen for you.";
  byId("scaling-hint").textContent = scaling.checked
    ? on
    : "Off: the textbook step, rate × gradient, in the data's own units.";
  narrowChoices("features", (column) => column !== field("target").value);
  const { features } = readForm();
  narrowChoices("categorical", (column) => features.includes(column));
  byId("categories").hidden = !byId("categorical").querySelector("input:enabled");
}

/** Lays the slider out around the stable limit, and says what a blank rate and the start stand for. */
export function showLimits({ limit, usualRate, names }: Outcome): void {
  const centre = Math.log10(limit ?? 10 * usualRate);
  Object.assign(slider, { min: centre - below, max: centre + above, disabled: false });
  slider.parentElement?.style.setProperty("--limit", `${below / (below + above)}`);
  byId("limit").textContent = limit ? `stable limit for batch: ${formatNumber(limit, 4)}` : "";
  field("rate").placeholder = `${usualRate}`;
  byId("start-hint").textContent = `In order: ${listSome(
    names.map((name) => name ?? "0"),
    6,
  )}.`;
  const rate = Number(field("rate").value) || usualRate;
  if (document.activeElement !== slider) slider.valueAsNumber = Math.log10(Math.abs(rate));
  slider.ariaValueText = `${rate}${limit && rate > limit ? ", above the stable limit" : ""}`;
}

/** Takes away all that `showLimits` showed. */
export function clearLimits(): void {
  byId("limit").textContent = byId("start-hint").textContent = field("rate").placeholder = "";
  Object.assign(slider, { disabled: true, ariaValueText: null });
}

/** Brings the choice of a target into view, from a group that may be closed. */
export function focusTarget(): void {
  field("target").closest("details")?.toggleAttribute("open", true);
  field("target").focus();
}

/** Copies the slider's rate into its field. */
export function followSlider(): void {
  field("rate").value = formatNumber(10 ** slider.valueAsNumber, 3);
}
