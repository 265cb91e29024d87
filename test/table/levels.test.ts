import { expect, test } from "vitest";
import { fit, predict } from "../../src/index.ts";

const y = [1, 5, 1, 5, 1, 5];
const townsWith = (odd) => ({ town: ["Zürich", "Bern", odd, "Bern", "Zürich", "Bern"], y });

test("an accented letter is one level whether it is one character or two", () => {
  const apart = "Zürich".normalize("NFD");
  const model = fit(townsWith(apart));
  expect(model.features).toEqual(["town=Zürich"]);
  expect(predict(model, { town: [apart, "Zürich"] })).toEqual([1, 1]);
  expect(predict(fit({ town: [apart, "Bern", apart], y: [1, 5, 1] }), { town: ["Zürich"] })).toEqual([1]);
});

test.each(["zürich", "Zürich.", "Ｚürich"])("%s stays apart from Zürich, with a note that names both", (odd) => {
  const { features, notes } = fit(townsWith(odd));
  expect(features).toHaveLength(2);
  expect(notes.join()).toContain(`"Zürich" and "${odd}"`);
});

test("classes that may be one, typed two ways, are pointed out", () => {
  const { notes } = fit({ x: [1, 2, 3, 4, 5, 6], won: ["yes", "no", "Yes", "no", "yes", "Yes"] }, { l2: 1 });
  expect(notes.join()).toContain('Column "won" has both "Yes" and "yes"');
});

test("a note says that NA is missing, where it may be a region's code", () => {
  const notesOf = (levels) => fit({ region: [...levels, "NA", ...levels, "NA"], y }).notes.join();
  expect(notesOf(["EU", "AS"])).toContain('NA counts as missing. If it is one of the codes in "region"');
  expect(notesOf(["east", "west"])).not.toContain("NA counts");
});
