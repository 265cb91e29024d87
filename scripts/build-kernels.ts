// Compiles each module in src/kernels/modules and embeds its bytes in a source file, so that bundlers need no setting.
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";

const modules = "src/kernels/modules";
const generated = "src/compute/generated";

/** The first page holds the modules' constants. The limit must agree with the memory in compute/workspace.ts. */
const flags = [
  ...["--noAssert", "--runtime", "stub", "--use", "abort=", "--enable", "simd,threads"],
  ...["--importMemory", "--noExportMemory", "--sharedMemory", "--initialMemory", "1", "--maximumMemory", "65536"],
];

async function compile(file: string, level: string): Promise<Uint8Array> {
  let bytes: Uint8Array | undefined;
  const { error, stderr } = await asc.main([`${modules}/${file}`, "--outFile", "module.wasm", level, ...flags], {
    writeFile(_name: string, contents: Uint8Array | string): void {
      if (typeof contents !== "string") bytes = contents;
    },
  });
  if (error || !bytes) throw new Error(`${file} did not compile.\n${stderr.toString()}`);
  return bytes;
}

/** Optimises for size, but still inlines the small helpers that every loop is written in. The compiler has no such level. */
function shrink(bytes: Uint8Array): Uint8Array {
  const { Atomics, BulkMemory, MutableGlobals, NontrappingFPToInt, SIMD128, SignExt } = binaryen.Features;
  const module = binaryen.readBinary(bytes);
  module.setFeatures(Atomics | BulkMemory | MutableGlobals | NontrappingFPToInt | SIMD128 | SignExt);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(2);
  binaryen.setLowMemoryUnused(true);
  binaryen.setAlwaysInlineMaxSize(24);
  binaryen.setOneCallerInlineMaxSize(1e6);
  for (let round = 0; round < 3; round++) module.optimize();
  return module.emitBinary();
}

/**
 * Each byte plus 3, as one of 88 characters from "%" up, after "}" or "~" for each 88 that it is over. Unlike base 64 this
 * spells a byte the same way wherever it stands, so gzip makes it a quarter smaller. The 3 brings round the prefix of
 * the SIMD instructions.
 */
function encode(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => {
    const code = (byte + 3) % 256;
    return ["", "}", "~"][Math.floor(code / 88)] + String.fromCharCode(37 + (code % 88));
  }).join("");
}

await rm(generated, { recursive: true, force: true });
await mkdir(generated, { recursive: true });
for (const file of (await readdir(modules)).filter((name) => name.endsWith(".ts"))) {
  // A browser downloads this one for every fit.
  const encoded = encode(file === "fitting.ts" ? shrink(await compile(file, "-O0")) : await compile(file, "-O3"));
  // The call keeps a bundler from copying the text to each place that uses it.
  await writeFile(
    `${generated}/${file}`,
    `export const encoded = /* @__PURE__ */ String(${JSON.stringify(encoded)});\n`,
  );
}
