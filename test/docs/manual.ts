import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);

const fenced = /^ *```(.*)\n([\s\S]*?)^ *```$/gm;

/** Every block whose fence has exactly this label, so none that is marked `no-run`. */
export function blocks(label) {
  return pages.flatMap((page) => {
    const text = readFileSync(join(root, page), "utf8");
    return [...text.matchAll(fenced)]
      .filter((match) => match[1] === label)
      .map(({ 2: code, index }) => ({ place: `${page}:${text.slice(0, index).split("\n").length}`, code }));
  });
}

/** A page without its blocks. */
export function prose(page) {
  return readFileSync(join(root, page), "utf8").replace(fenced, "");
}

/** Gives a folder the example data, the built package and this repository's other packages. */
export function furnish(folder) {
  cpSync(join(root, "examples"), join(folder, "examples"), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/fall-line"));
  for (const name of readdirSync(join(root, "node_modules")).filter((name) => !name.startsWith("."))) {
    symlinkSync(join(root, "node_modules", name), join(folder, "node_modules", name));
  }
}
