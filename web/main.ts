import { wrap } from "comlink";
import type { Scene } from "../src/plot/scene/scene.ts";
import { formatCount } from "../src/statistics/format.ts";
import { examples } from "./examples.ts";
import { byId, download } from "./page/dom.ts";
import {
  clearLimits,
  field,
  focusTarget,
  followSlider,
  form,
  offerColumns,
  offerData,
  readForm,
  showLimits,
  slider,
  tidyForm,
  writeForm,
} from "./page/form.ts";
import { setStage } from "./page/stage.ts";
import { loadRuns } from "./page/transport.ts";
import { blankSettings, problemOptions, readSettings, type Settings, writeSettings } from "./settings.ts";
import type { Outcome } from "./worker/outcome.ts";
import type { Engine } from "./worker/worker.ts";

const worker = new Worker(new URL("./worker/worker.ts", import.meta.url), { type: "module" });
const engine = wrap<Engine>(worker);

/** The settings that the chosen data starts with. The URL holds only what differs from them. */
let defaults: Settings = blankSettings;
let ownFile: File | undefined;
/** Settings from a link to a file of the user's, which wait until that file is opened. */
let waiting: URLSearchParams | undefined;
let scene: Scene | undefined;
/** The problem that the open data was last fitted for, which the slider's limit and the start's hint describe. */
let fitted: string | undefined;
let newestTask = 0;
/** Changes of the data are made one after another, so that a slow file cannot land after a later choice. */
let changing: Promise<void> | undefined;

function say(status: string): void {
  byId("status").textContent = status;
}

function showProblem(message: string): void {
  Object.assign(byId("problem"), { textContent: message, hidden: message === "" });
  byId("guess").hidden = true;
}

function problemKey(): string {
  return JSON.stringify(problemOptions(readForm()));
}

/** A file that has never fitted may only have the wrong target, which nobody chose. */
function ownUpToGuess(): void {
  const { data, target } = readForm();
  if (data !== "file" || fitted !== undefined || target !== defaults.target) return;
  byId("guessed").textContent = `The last column, "${target}", was taken as the target: the one to predict.`;
  byId("guess").hidden = false;
}

/** Shows nothing rather than results that belong to other settings. */
function withdraw(message: string): void {
  showProblem(message);
  byId("outcome").hidden = true;
  loadRuns([]);
  // After a slip in the rate or the start, the limit and the hint still hold, and help to mend it.
  if (fitted !== problemKey()) clearLimits();
}

/** A failure is always explained. Other explanations stay as the reader left them, and so start out of the plots' way. */
function showReading(markup: string): void {
  const reading = byId("reading");
  const optional = "details:not(:has(.failed))";
  const open = reading.querySelector(`${optional}[open]`) !== null;
  reading.innerHTML = markup;
  for (const details of reading.querySelectorAll(optional)) details.toggleAttribute("open", open);
}

function present(outcome: Outcome): void {
  scene = "scene" in outcome.view ? outcome.view.scene : undefined;
  showProblem("");
  byId("outcome").hidden = false;
  showReading(outcome.readingHtml);
  byId("fit").innerHTML = outcome.fitHtml;
  byId("code").textContent = outcome.code;
  byId("command").textContent = outcome.command;
  byId<HTMLButtonElement>("download-model").disabled = !scene?.subject || !scene.runs.includes(scene.subject.model);
  fitted = problemKey();
  showLimits(outcome);
  setStage(outcome);
  loadRuns(outcome.descents);
}

/** Makes a change, then runs the settings that result. A later change takes over from it. */
async function update(change?: () => Promise<void>): Promise<void> {
  const task = ++newestTask;
  const isNewest = (): boolean => task === newestTask;
  byId("results").ariaBusy = "true";
  let isRead = false;
  try {
    changing = Promise.allSettled([changing]).then(() => change?.());
    await changing;
    if (!isNewest()) return;
    isRead = true;
    tidyForm();
    const outcome = await engine.run(readForm());
    if (isNewest()) present(outcome);
  } catch (error) {
    if (!isNewest()) return;
    withdraw((error as Error).message);
    if (isRead) ownUpToGuess();
  }
  if (!isNewest()) return;
  if (!waiting) history.replaceState(null, "", `#${writeSettings(readForm(), defaults)}`);
  byId("results").ariaBusy = "false";
  say("");
}

/** Opens an example or a file, and fills the form from a link's settings or else the data's own. */
async function choose(data: string | File, link?: URLSearchParams): Promise<void> {
  const example = typeof data === "string" ? (examples.find(({ id }) => id === data) ?? examples[0]) : undefined;
  const file = typeof data === "string" ? example?.file && new File([example.file.text], example.file.name) : data;
  const { columns, numeric, rows = 0, ...usual } = file ? await engine.open(file) : {};
  if (!example) ownFile = file;
  waiting = undefined;
  defaults = { ...blankSettings, ...usual, ...example?.settings, data: example?.id ?? "file" };
  const linked = link && readSettings(link, defaults);
  const fits = linked && (!columns || [linked.target, ...linked.features].every((name) => columns.includes(name)));
  offerData(ownFile?.name);
  offerColumns(columns, numeric);
  fitted = undefined;
  writeForm({ ...(fits ? linked : defaults), data: defaults.data });
  byId("about").textContent =
    example?.about ?? `${formatCount(rows, "row")} and ${formatCount(columns?.length ?? 0, "column")}.`;
}

function openFile(file: File | undefined): void {
  if (!file) return;
  say(`Reading ${file.name}`);
  update(() => choose(file, waiting));
}

function followLink(): void {
  const link = new URLSearchParams(location.hash.slice(1));
  const data = link.get("data") ?? "";
  update(async () => {
    if (data !== "file" || ownFile) return choose(data === "file" && ownFile ? ownFile : data, link);
    await choose(examples[0].id);
    waiting = link;
    tidyForm();
    field("data").value = "";
    throw new Error(
      "This link holds settings for a file, but not the file itself. Open it again, or choose an example.",
    );
  });
}

/** A start and a rate suit one objective, so a change of the objective clears those that it would spoil. */
function changeSetting(name: string): void {
  if (waiting && name !== "data") return;
  const changesTerms = ["features", "categorical", "target", "degree", "loss"].includes(name);
  if (changesTerms) field("start").value = "";
  if (changesTerms || name === "reduction") field("rate").value = "";
  const { data, target, ...rest } = readForm();
  if (name === "data") update(() => choose(data === "file" && ownFile ? ownFile : data));
  else if (name !== "target") update();
  else update(async () => writeForm({ ...rest, data, target, loss: "", features: await engine.usualFeatures(target) }));
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => {
  const { name } = target as HTMLInputElement;
  if (name) changeSetting(name);
});
slider.addEventListener("input", () => {
  followSlider();
  update();
});

const picker = byId<HTMLInputElement>("file");
byId("open").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  openFile(picker.files?.[0]);
  picker.value = "";
});
for (const kind of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind === "drop") openFile(event.dataTransfer.files[0]);
  });
}

for (const button of document.querySelectorAll<HTMLButtonElement>("[data-copy]")) {
  button.addEventListener("click", async () => {
    const source = byId(button.dataset.copy ?? "");
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      say("Copied");
    } catch {
      getSelection()?.selectAllChildren(source);
      say("The browser would not copy it, so it is selected for you to copy.");
    }
    setTimeout(() => say(""), 2500);
  });
}
byId("download-model").addEventListener("click", () => {
  download(
    "model.json",
    "application/json",
    `${JSON.stringify({ ...scene?.subject?.model, trace: undefined }, null, 2)}\n`,
  );
});
byId("download-report").addEventListener("click", async () => {
  if (scene) download("report.html", "text/html", await engine.report(scene));
});
byId("choose-target").addEventListener("click", focusTarget);
byId("skip").addEventListener("click", () => byId("play").focus());

worker.addEventListener("message", ({ data }) => {
  if (typeof data?.progress === "string" && byId("results").ariaBusy === "true") say(data.progress);
});
worker.addEventListener("error", () => withdraw("The part of this page that fits has stopped. Reload the page."));
addEventListener("hashchange", followLink);

if (matchMedia("(max-width: 760px)").matches) for (const group of form.querySelectorAll("details")) group.open = false;
followLink();
