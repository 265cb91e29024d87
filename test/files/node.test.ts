import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { fitFile, openFile, openTable, readBatches } from "../../src/files/index.ts";
import { createSpillFile } from "../../src/files/node/spill-file.ts";
import { PagedList } from "../../src/files/store/paged-list.ts";
import { Storage } from "../../src/files/store/storage.ts";
import { fit } from "../../src/index.ts";
import { predict } from "../../src/model/predict.ts";
import { collect, columnsOf, lines, scratchFolder } from "./helpers.ts";

const write = scratchFolder();
const folder = dirname(write("empty.csv", ""));

/** Runs a script in its own process, with the built package's `fall-line/files` as `files`. */
function run(script, { entry = resolve("dist/files.js"), flags = [], ...options } = {}) {
  const source = `import * as files from "${pathToFileURL(entry)}";\n${script}`;
  const command = [...flags, "--input-type=module", "-e", source];
  const { stdout, stderr, status } = spawnSync(process.execPath, command, {
    encoding: "utf8",
    timeout: 50_000,
    ...options,
  });
  expect([status, stderr]).toEqual([0, ""]);
  return stdout.trim();
}

describe("opening a file", () => {
  it.each([
    ["a missing file", join(folder, "none.csv"), /none.csv" does not exist/],
    ["a folder", folder, /is a folder/],
    ["an empty file", join(folder, "empty.csv"), /is empty/],
    [
      "a workbook",
      write("a.csv", "PK\x03\x04\x14\0\0\0[Content_Types].xml"),
      /is an Excel workbook. Save the sheet as CSV/,
    ],
    ["an old workbook", write("a.xls", Buffer.from("d0cf11e0a1b11ae1", "hex")), /is an Excel workbook/],
    ["a zip archive", write("a.zip", "PK\x03\x04\x14\0\0\0data.csv"), /is a zip archive/],
    ["a web page", write("b.csv", "<!DOCTYPE html>\n<p>Not found"), /is a web page/],
    [
      "binary data",
      write(
        "a.bin",
        Uint8Array.from({ length: 500 }, (_, at) => at * 37),
      ),
      /is not text/,
    ],
    ["unmarked UTF-16", write("c.csv", Buffer.from("x,y\n1,2\n", "utf16le")), /utf-16le/],
    ["gzip that was cut short", write("a.gz", gzipSync(lines(9000, (row) => `${row},1`)).subarray(0, -9)), /cut short/],
  ])("refuses %s", async (_, path, message) => {
    await expect(openFile(path)).rejects.toMatchObject({ code: "bad-file", message: expect.stringMatching(message) });
  });

  it.each([
    { format: "xlsx" },
    { separator: "ab" },
    { separator: '"' },
    { encoding: "x" },
    { header: 1 },
    { onProgress: 1 },
  ])("refuses the option %j", async (options) => {
    await expect(openFile("examples/simple.csv", options)).rejects.toMatchObject({ code: "bad-option" });
  });

  it("takes the format from the option, else the name, else the contents", async () => {
    const format = async (name, options?) => (await openFile(write(name, gzipSync("1 2:3\n4 5:6\n")), options)).format;
    expect([await format("a.CSV.gz", { format: "libsvm" }), await format("a.CSV.gz"), await format("a")]).toEqual([
      "libsvm",
      "csv",
      "libsvm",
    ]);
  });

  it("reads gzip files that were joined, from a URL", async () => {
    const path = write("joined.gz", Buffer.concat([gzipSync("x,y\n1,2\n"), gzipSync("3,4\n")]));
    expect(columnsOf(await openTable(pathToFileURL(path)))).toEqual({ x: [1, 3], y: [2, 4] });
  });

  it("reads standard input, twice over if a late cell changes a column", () => {
    const input = gzipSync(`day,y\n${lines(50_000, () => "01/02/1970,1")}01/13/1970,2\n`);
    expect(run('console.log((await files.openTable("-")).read(0, 0, 1)[0])', { input })).toBe("1");
  });

  it("reports progress, and stops at a signal", async () => {
    const path = write("long.csv", `x,y\n${lines(400_000, (row) => `${row},1`)}`);
    const shares = [];
    await openFile(path, { onProgress: ({ share }) => shares.push(share) });
    expect(shares.length).toBeGreaterThan(2);
    expect([shares, shares.at(-1)]).toEqual([shares.toSorted(), 1]);
    const controller = new AbortController();
    const stopping = openFile(path, { signal: controller.signal, onProgress: () => controller.abort() });
    await expect(stopping).rejects.toMatchObject({ code: "aborted" });
  });

  it.runIf(process.platform !== "win32")("stops at a signal while standard input is silent", () => {
    const script = `import { openFile } from "${pathToFileURL("dist/files.js")}";
      await openFile("-", { signal: AbortSignal.timeout(50) }).catch((error) => console.log(error.code));`;
    const parent = `import { spawn } from "node:child_process";
      const child = spawn(process.execPath, ["${write("silent.mjs", script)}"], { stdio: ["pipe", 1, 2] });`;
    expect(run(parent)).toBe("aborted");
  });

  it.runIf(existsSync("/proc/self/fd"))("leaves nothing open, however it ends", () => {
    const rows = lines(300_000, (row) => `${row},1`);
    const paths = [
      write("good.csv", rows),
      write("bad.csv", `1,2\n3\n${rows}`),
      write("bad.gz", gzipSync(`1,2\n3\n${rows}`)),
    ];
    const script = `import { readdirSync } from "node:fs";
      async function use() {
        for (const path of ${JSON.stringify(paths)}) {
          await files.openFile(path).then((file) => file.close(), () => {});
          try { for await (const batch of files.readBatches(path)) break; } catch {}
        }
        return readdirSync("/proc/self/fd").length;
      }
      console.log(await use() === await use());`;
    expect(run(script)).toBe("true");
  });
});

describe("fitFile", () => {
  it("fits a file, and passes on its notes and both phases of progress", async () => {
    const phases = new Set();
    const path = write("fit.csv", `Prices\nx;y\n${lines(30_000, (row) => `${row},5;${2 * row + 2}`)}Total;1\n`);
    const model = await fitFile(path, { separator: ";", onProgress: ({ phase }) => phases.add(phase) });
    expect(model).toMatchObject({
      rows: 30_000,
      intercept: expect.closeTo(1, 8),
      coefficients: [expect.closeTo(2, 10)],
    });
    expect([[...phases], model.notes[0]]).toEqual([["reading", "fitting"], expect.stringContaining("Line 30003")]);
  });

  it("fits LIBSVM", async () => {
    const model = await fitFile(write("fit.svm", "3 1:1\n4 2:1\n6 1:1 2:1\n1\n"));
    expect([model.intercept, ...model.coefficients]).toEqual([1, 2, 3].map((value) => expect.closeTo(value, 6)));
  });

  it("refuses a wrong option before it reads", async () => {
    await expect(fitFile("none.csv", { epoch: 3 })).rejects.toThrow('Did you mean "epochs"?');
  });
});

describe("limits", () => {
  const refusal = (path) =>
    run(`await files.openFile(${JSON.stringify(path)}).catch((error) => console.log(error.code, error.message))`, {
      flags: ["--max-old-space-size=150"],
    });
  const repeated = (text, megabytes) => Buffer.concat(Array(megabytes).fill(gzipSync(Buffer.alloc(2 ** 20, text))));

  it("refuse too many columns", () => {
    expect(
      refusal(
        write(
          "wide.csv",
          lines(2, () => "1,".repeat(2_000_000)),
        ),
      ),
    ).toMatch(/^too-large.*100000 columns/);
  });

  it("refuse an endless cell, and an endless quote", () => {
    const file = (start, text) => write("cell.csv.gz", Buffer.concat([gzipSync(start), repeated(text, 40)]));
    expect(refusal(file("x,y\n1,2\n3,", "a"))).toMatch(/^too-large Line 3 is longer than 16 MB/);
    expect(refusal(file('x,y\n1,2\n3,"', "abcdefg\n"))).toMatch(/^bad-file Line 3 opens a quote/);
  });

  it("refuse JSON that is too long to parse whole, or whose rows share no keys", () => {
    const long = write("long.json", `[\n${lines(20_000, () => '{"x":1},')}`);
    truncateSync(long, 300 * 2 ** 20);
    expect(refusal(long)).toMatch(/^too-large.*256 MB of JSON/);
    expect(
      refusal(
        write(
          "keys.jsonl",
          lines(90_000, (row) => `{"k${row}":1}`),
        ),
      ),
    ).toMatch(/^too-large.*different keys/);
  });

  it("refuse gzip that grows without end", () => {
    const bomb = Buffer.concat([gzipSync(`x,y\n${lines(99, () => "1,2")}`), repeated("\n".padStart(64), 2000)]);
    expect(refusal(write("bomb.csv.gz", bomb))).toMatch(/^too-large.*unpacks to over 256 MB/);
  });
});

describe("storage", () => {
  it("gives back any range, from memory or from disk, until it is closed", () => {
    const storage = new Storage(500, createSpillFile);
    const list = new PagedList(storage, Float64Array, 16);
    const all = Float64Array.from({ length: 200 }, (_, at) => at);
    for (let at = 0; at < 200; at += 25) list.append(all.subarray(at, at + 25));
    expect(storage.spilled).toBe(true);
    for (let start = 0; start <= 200; start += 8) {
      for (let end = start; end <= 200; end += 12) expect(list.read(start, end)).toEqual(all.subarray(start, end));
    }
    storage.close();
    expect(() => list.read(64, 100)).toThrow("has been closed");
  });
});

describe("a file larger than the memory budget", () => {
  const block = lines(
    5000,
    (row) => `${row}.5,"${row % 700 ? `level ${row % 9}` : "two\nlines"}",${row % 11 ? row : "NA"},${"1,".repeat(16)}2`,
  );
  const csv = write("large.csv", `a,b,c,${"d,".repeat(16)}y\n${block.repeat(130)}`);
  const libsvm = write(
    "large.svm",
    lines(
      5000,
      (row) => `${row % 2} ${lines(30, (at) => `${at * 50 + 1 + (row % 50)}:${row}`).replaceAll("\n", " ")}`,
    ).repeat(32),
  );
  const digest = (path, threads) => `import { createHash } from "node:crypto";
    const file = await files.openFile(${JSON.stringify(path)}, { threads: ${threads} });
    const hash = createHash("sha1");
    const { table, rowCount } = file;
    if (table) table.columns.forEach((column, at) => hash.update(JSON.stringify(column)).update(table.read(at, 0, rowCount)));
    else for (const part of ["data", "indices", "indptr"]) hash.update(file.matrix().x[part]);
    console.log(rowCount, file.design().rows.grain > 1000, table?.locate(rowCount - 1), table?.read(0, rowCount - 1, rowCount)[0], hash.digest("hex"));`;
  function copyOfPackage(name) {
    cpSync("dist", join(folder, name), { recursive: true });
    writeFileSync(join(folder, name, "package.json"), '{"type":"module"}');
    cpSync("node_modules/valibot", join(folder, name, "node_modules/valibot"), { recursive: true });
    return { entry: join(folder, name, "files.js"), worker: join(folder, name, "files-worker.js") };
  }

  it("spills, and is the same for any number of threads, or with no worker file", () => {
    const temporary = join(folder, "spill");
    cpSync("examples", temporary, { recursive: true });
    const alone = run(digest(csv, 1), { env: { ...process.env, TMPDIR: temporary } });
    expect(alone).toMatch(/^650000 true Line 651041 4999.5 /);
    expect(readdirSync(temporary)).toEqual(readdirSync("examples"));
    expect(run(digest(csv, 3))).toBe(alone);
    const { entry, worker } = copyOfPackage("bundle");
    rmSync(worker);
    expect(run(digest(csv, 3), { entry })).toBe(alone);
    const sparse = run(digest(libsvm, 1));
    expect([sparse, run(digest(libsvm, 3))]).toEqual([expect.stringMatching(/^160000 true/), sparse]);
  });

  it("fails, and does not hang, if a thread dies", () => {
    const { entry, worker } = copyOfPackage("broken");
    writeFileSync(
      worker,
      'import { parentPort as port } from "node:worker_threads"; port.on("message", () => process.exit()); port.postMessage("ready");',
    );
    // Reading is slowed, so that the thread starts before the file ends.
    const options =
      "{ threads: 2, onProgress: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100) }";
    const script = `await files.openFile(${JSON.stringify(csv)}, ${options}).catch((error) => console.log(error.code))`;
    expect(run(script, { entry })).toBe("worker-failed");
  });

  it.runIf(process.platform === "linux")("says so if there is no room to spill", () => {
    const script = `import { openFile } from "${pathToFileURL("dist/files.js")}";
      process.on("SIGXFSZ", () => {});
      await openFile(${JSON.stringify(csv)}).catch((error) => console.log(error.message));`;
    const command = ["-c", 'ulimit -f 100; exec "$0" "$1"', process.execPath, write("full.mjs", script)];
    expect(spawnSync("sh", command, { encoding: "utf8" }).stdout).toMatch(
      /temporary folder .* is full. Free some space/,
    );
  });
});

describe("batches", () => {
  const line = { format: 1, loss: "squared", target: "y", intercept: 1 };

  it("give the cells as they were written, their lines, and data to predict from", async () => {
    const inputs = [
      { name: "x", kind: "number" },
      { name: "code", kind: "text", levels: ["01", "A"] },
    ];
    const model = {
      ...line,
      features: ["x", "code=A"],
      coefficients: [2, 10],
      inputs,
      terms: [[{ input: 0 }], [{ input: 1 }]],
    };
    const path = write("new.csv", 'Title\n;x;code\n"a\n""b""";1,50;01\n\nc;NA;01\nTotal;1,5;\n');
    const [batch, ...rest] = await collect(readBatches(path, { model }));
    expect([rest, batch.header, batch.cells(0), batch.locate(1)]).toEqual([
      [],
      ["", "x", "code"],
      ['a\n"b"', "1,50", "01"],
      "Line 6",
    ]);
    expect(predict(model, batch.data)).toEqual([4, null]);
    expect(batch.notes).toEqual([expect.stringContaining("Line 7")]);
  });

  it("keep what an earlier batch showed, and stay valid", async () => {
    const path = write("days.csv", `day,y\n01/13/1970,0\n${lines(60_000, (row) => `01/02/1970,${row}`)}`);
    const batches = await collect(readBatches(path));
    expect(batches.length).toBeGreaterThan(2);
    const { data, rowCount, locate } = batches.at(-1);
    expect([columnsOf(data).day[0], locate(rowCount - 1)]).toEqual([1, "Line 60002"]);
    expect([batches[0].locate(0), batches.reduce((sum, batch) => sum + batch.rowCount, 0)]).toEqual(["Line 2", 60_001]);
  });

  it("follow a decimal mark that only another column of a later batch shows", async () => {
    const path = write("marks.tsv", `x\ty\n${lines(60_000, () => "1\t2")}1.234\t2,5\n`);
    expect(columnsOf((await collect(readBatches(path))).at(-1).data).x.at(-1)).toBe(1234);
  });

  it("spell the values of typed formats", async () => {
    const [parquet] = await collect(readBatches("test/fixtures/files/snappy.parquet"));
    expect(parquet.cells(1)).toEqual(["", "2.5", "", "1970-01-03", "", "false"]);
    const [json] = await collect(readBatches(write("a.jsonl", '{"a":[1],"b":2}\n{"b":3}\n')));
    expect([json.cells(0), json.cells(1)]).toEqual([
      ["[1]", "2"],
      ["", "3"],
    ]);
  });

  it("give sparse rows for LIBSVM, with or without labels", async () => {
    const model = { ...line, features: ["x1", "x2"], coefficients: [2, 10] };
    const [batch] = await collect(readBatches(write("new.svm", "-1 1:1 7:9\n\n2:1\n"), { model }));
    expect([predict(model, batch.data), batch.cells(0), batch.cells(1), batch.locate(1)]).toEqual([
      [3, 11],
      ["-1"],
      [""],
      "Line 3",
    ]);
  });

  it("give the header of a file with no rows", async () => {
    const [batch] = await collect(readBatches(write("header.csv", "x,y\n")));
    expect([batch.header, batch.rowCount]).toEqual([["x", "y"], 0]);
  });
});

it("points from fit to fitFile for a path", () => {
  expect(() => fit("houses.csv", { target: "price" })).toThrow('use fitFile from "fall-line/files"');
});
