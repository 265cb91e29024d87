import type { Descent } from "../../src/plot/figures/descent.ts";
import { byId } from "./dom.ts";
import { showEpoch } from "./stage.ts";

const play = byId<HTMLButtonElement>("play");
const scrubber = byId<HTMLInputElement>("scrubber");

/** Every epoch that any run has a step for. The scrubber holds a position among them. */
let epochs: number[] = [];
let nextFrame: number | undefined;

function moveTo(position: number): void {
  scrubber.valueAsNumber = position;
  const epoch = epochs[position] ?? 0;
  byId("epoch").textContent = scrubber.ariaValueText = `Epoch ${epoch} of ${epochs.at(-1) ?? 0}`;
  showEpoch(epoch);
}

function pause(): void {
  if (nextFrame !== undefined) cancelAnimationFrame(nextFrame);
  nextFrame = undefined;
  play.textContent = "Play";
}

/** Plays to the end. It starts slowly, since the first steps are the longest, and gathers speed. */
function resume(): void {
  const last = epochs.length - 1;
  let position = scrubber.valueAsNumber < last ? scrubber.valueAsNumber : 0;
  let before = performance.now();
  const advance = (now: number): void => {
    const stepsASecond = 3 + 0.4 * position;
    position = Math.min(last, position + (stepsASecond * Math.max(0, Math.min(now - before, 200))) / 1000);
    before = now;
    if (Math.floor(position) !== scrubber.valueAsNumber) moveTo(Math.floor(position));
    if (position < last) nextFrame = requestAnimationFrame(advance);
    else pause();
  };
  play.textContent = "Pause";
  moveTo(position);
  nextFrame = requestAnimationFrame(advance);
}

function stopAt(position: number): void {
  pause();
  moveTo(position);
}

/** Takes on new runs, and shows their end. */
export function loadRuns(descents: readonly Descent[]): void {
  epochs = [...new Set(descents.flatMap(({ steps }) => steps.map(({ epoch }) => epoch)))].sort((a, b) => a - b);
  const last = Math.max(epochs.length - 1, 0);
  scrubber.max = `${last}`;
  byId<HTMLFieldSetElement>("transport").disabled = last === 0;
  stopAt(last);
}

play.addEventListener("click", () => (nextFrame === undefined ? resume() : pause()));
byId("step").addEventListener("click", () => stopAt((scrubber.valueAsNumber + 1) % epochs.length));
byId("rewind").addEventListener("click", () => stopAt(0));
scrubber.addEventListener("input", () => stopAt(scrubber.valueAsNumber));
