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
  const { BulkMemory, MutableGlobals, NontrappingFPToInt, SIMD128, SignExt } = binaryen.Features;
  const module = binaryen.readBinary(bytes);
  module.setFeatures(binaryen.Features.Atomics | BulkMemory | MutableGlobals | NontrappingFPToInt | SIMD128 | SignExt);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(2);
  binaryen.setLowMemoryUnused(true);
  binaryen.setAlwaysInlineMaxSize(24);
  binaryen.setOneCallerInlineMaxSize(1e6);
  for (let round = 0; round < 3; round++) module.optimize();
  return module.emitBinary();
}

/** The characters from " " to "z" that need no escape in a string, about in order of how common they are in minified code. */
const alphabet = "e,t()n.=rosial;:uhcdf0[]p&+1mg-b*?y!wvxk2<>/NMA$SFTEICPLDORj3B5486U79WGVHKzqJY_XZQ%^#@ '";

/**
 * Spells bytes as text that gzip does well with: unlike in base 64, a byte is spelled the same wherever it stands. "{", "|"
 * or "}" and a character from "#" up spell any byte. The text opens with 91 of those, which say what byte each character
 * from " " up stands for alone. The commonest bytes get the characters that the code around them has most.
 */
function encode(bytes: Uint8Array): string {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const commonest = [...counts.keys()].sort((one, other) => counts[other] - counts[one]);
  const spell = (byte = 0): string => "{|}"[Math.floor(byte / 88)] + String.fromCharCode(35 + (byte % 88));
  const key = Array.from({ length: 91 }, (_, code) =>
    spell(commonest[alphabet.indexOf(String.fromCharCode(32 + code))]),
  );
  return [...key, ...Array.from(bytes, (byte) => alphabet[commonest.indexOf(byte)] ?? spell(byte))].join("");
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
