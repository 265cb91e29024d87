// Shapes the browser build so that it is small once a bundler has minified it and a server has gzipped it.
import assert from "node:assert";
import { gzipSync } from "node:zlib";
import { transform } from "esbuild";
import { minify } from "terser";
import type { Rolldown } from "tsdown";
import ts from "typescript";
import { randomAt } from "../src/base/random.ts";

/** Built-in functions that are called so often that a variable for each is shorter. */
const builtIns = /(?<![\w.$])(Math\.(?:max|min|abs|sqrt|floor|ceil)|Number\.is(?:Finite|NaN))\b/g;

function withAliases(code: string): string {
  const alias = (name: string): string => name.replace(".", "$");
  const declarations = [...new Set(code.match(builtIns))].map((name) => `const ${alias(name)} = ${name};`);
  return declarations.join("") + code.replace(builtIns, alias);
}

/** Plain templates say the same as `String.raw` does, and terser can join them. */
function withPlainTemplates(code: string): string {
  return code.replace(/String\.raw(`[^`]*`)/g, (_, template) => template.replaceAll("\\", "\\\\"));
}

const gramLength = 4;
/** gzip spells a repeat in fewer bits the nearer it is. At this many characters away, one counts for half. */
const reach = 4000;
/** These take about twelve seconds, and twice as many save under 100 more bytes. */
const moves = 3000;

/** An order in which each text is the one most like those just before it. */
function likeWithLike(texts: string[]): number[] {
  const grams = texts.map((text) => [...new Set(Array.from(text, (_, at) => text.slice(at, at + gramLength)))]);
  const holders = new Map<string, { count: number; last: number }>();
  const marks = grams.map((own) =>
    own.map((gram) => {
      const mark = holders.get(gram) ?? { count: 0, last: -Infinity };
      holders.set(gram, mark);
      mark.count++;
      return mark;
    }),
  );
  const left = [...texts.keys()];
  const order: number[] = [];
  for (let written = 0; left.length > 0; ) {
    const likeness = left.map((index) => {
      let sum = 0;
      for (const { count, last } of marks[index]) sum += 1 / (1 + (written - last) / reach) / Math.sqrt(count);
      return sum / (marks[index].length + 20);
    });
    const [next] = left.splice(likeness.indexOf(Math.max(...likeness)), 1);
    order.push(next);
    written += texts[next].length;
    for (const mark of marks[next]) mark.last = written;
  }
  return order;
}

/** The texts of functions and classes, by name. */
type Parts = Map<string | undefined, string>;

/** Improves an order by moving runs of it at random, and keeping each move that gzip likes. */
function bestOrder(bundles: Parts[]): (string | undefined)[] {
  const names = [...new Set(bundles.flatMap((parts) => [...parts.keys()]))];
  // As a product, the sizes count by the share of each that is saved.
  const sizeOf = (order: typeof names): number =>
    bundles.reduce((size, parts) => size * gzipSync(order.map((name) => parts.get(name)).join("")).length, 1);
  const texts = names.map((name) => bundles.find((parts) => parts.has(name))?.get(name) ?? "");
  let best = likeWithLike(texts).map((index) => names[index]);
  let least = sizeOf(best);
  for (let move = 0; move < moves; move++) {
    const order = [...best];
    const run = order.splice(randomAt(1, move) * order.length, 1 + 6 * randomAt(2, move) ** 3);
    order.splice(randomAt(3, move) * order.length, 0, ...run);
    const size = sizeOf(order);
    if (size <= least) [best, least] = [order, size];
  }
  return best;
}

/** Functions are hoisted, and no class is used while the module loads, so both may stand in any order. */
function statementsOf(code: string): { movable: Parts; others: string[] } {
  const file = ts.createSourceFile("chunk.js", code, ts.ScriptTarget.Latest);
  const movable: Parts = new Map();
  const others: string[] = [];
  for (const node of file.statements) {
    if (ts.isFunctionDeclaration(node)) movable.set(node.name?.text, node.getFullText(file));
    else if (!ts.isVariableStatement(node)) others.push(node.getFullText(file));
    else {
      for (const declaration of node.declarationList.declarations) {
        const text = `${node.getFirstToken(file)?.getText(file)} ${declaration.getFullText(file)};`;
        const isClass = declaration.initializer && ts.isClassExpression(declaration.initializer);
        if (isClass) movable.set(declaration.name.getText(file), text);
        else others.push(text);
      }
    }
  }
  return { movable, others };
}

/** What one function reaches, as a bundler will leave it: shaken, and then minified. */
async function bundleOf(code: string, entryName: string): Promise<Parts> {
  const entry = code.replace(/export ?\{[^}]*\}/, `export { ${entryName} }`);
  const partsOf = async (minify: boolean): Promise<Parts> =>
    statementsOf((await transform(entry, { format: "esm", treeShaking: true, minify })).code).movable;
  const names = [...(await partsOf(false)).keys()];
  const texts = [...(await partsOf(true)).values()];
  assert.equal(texts.length, names.length);
  return new Map(names.map((name, place) => [name, texts[place]]));
}

/**
 * Terser folds away more than the bundlers do. Then like is put beside like, for gzip.
 *
 * @param entryNames The functions of the chunk whose bundles are to be small, the largest first.
 */
export function compress(chunkName: string, entryNames: string[]): Rolldown.Plugin {
  return {
    name: "compress",
    async renderChunk(source, { name }) {
      if (name !== chunkName) return null;
      const { code = "" } = await minify(withPlainTemplates(withAliases(source)), {
        module: true,
        // An inlined function's variables take new names in every bundler, and no longer repeat those of its like.
        compress: {
          ecma: 2020,
          passes: 3,
          inline: false,
          reduce_funcs: false,
          pure_getters: true,
          unsafe_arrows: true,
        },
        mangle: { keep_fnames: true, keep_classnames: true },
        format: { preserve_annotations: true },
      });
      const { movable, others } = statementsOf(code);
      const bundles = await Promise.all(entryNames.map((entryName) => bundleOf(code, entryName)));
      const names = new Set([...bestOrder(bundles), ...movable.keys()]);
      return [...others, ...Array.from(names, (own) => movable.get(own))].join("\n");
    },
  };
}
