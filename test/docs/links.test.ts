import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { pages, prose, root } from "./manual.ts";

/** The anchors that GitHub gives a page's headings. */
function anchors(page) {
  const headings = prose(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((text) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

test.each(pages)("every relative link and anchor in %s resolves", (page) => {
  const links =
    prose(page)
      .replace(/`[^`\n]*`/g, "")
      .match(/(?<=\]\(|src="|href=")(?!\w+:)[^)"\s]+/g) ?? [];
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchors(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
