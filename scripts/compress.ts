// Shapes the browser build so that it is small once a bundler has minified it and a server has gzipped it.
import assert from "node:assert";
import { gzipSync } from "node:zlib";
import { transform } from "esbuild";
import { minify } from "terser";
import type { Rolldown } from "tsdown";
import ts from "typescript";

/** Built-in functions that are called so often that a variable for each is shorter. */
const builtIns = /(?<![\w.$])(Math\.(?:max|min|abs|sqrt|floor|ceil)|Number\.is(?:Finite|NaN))\b/g;

function withAliases(code: string): string {
  const alias = (name: string): string => name.replace(".", "$");
  const declarations = [...new Set(code.match(builtIns))].map((name) => `const ${alias(name)} = ${name};`);
  return declarations.join("") + code.replace(builtIns, alias);
}

/**
 * An order in which each text is the one most like those just before it.
 *
 * @param reach gzip spells a repeat in fewer bits the nearer it is. At this many characters away, one counts for half.
 */
function likeWithLike(texts: string[], gramLength: number, reach: number): number[] {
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

/** A small change to the code can move any one order's size by a few hundred bytes, so several are tried. */
function bestOrder(texts: string[]): number[] {
  const orders = [4, 5].flatMap((length) => [4000, 8000, 16_000].map((reach) => likeWithLike(texts, length, reach)));
  const sizes = orders.map((order) => gzipSync(order.map((index) => texts[index]).join("")).length);
  return orders[sizes.indexOf(Math.min(...sizes))];
}

function statementsOf(code: string): { functions: string[]; others: string[] } {
  const file = ts.createSourceFile("chunk.js", code, ts.ScriptTarget.Latest);
  const texts = (isFunction: boolean): string[] =>
    file.statements
      .filter((node) => ts.isFunctionDeclaration(node) === isFunction)
      .map((node) => node.getFullText(file));
  return { functions: texts(true), others: texts(false) };
}

/** Terser folds away more than the bundlers do. Function declarations are hoisted, so their order is then free to choose. */
export function compress(chunkName: string): Rolldown.Plugin {
  return {
    name: "compress",
    async renderChunk(source, { name }) {
      if (name !== chunkName) return null;
      const { code = "" } = await minify(withAliases(source), {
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
      const { functions, others } = statementsOf(code);
      // What is alike is judged on the text as a bundler will leave it.
      const bundled = await transform(code, { minify: true, format: "esm", treeShaking: false });
      const order = bestOrder(statementsOf(bundled.code).functions);
      assert.equal(order.length, functions.length);
      return [...others, ...order.map((index) => functions[index])].join("\n");
    },
  };
}
