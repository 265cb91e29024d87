import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inFlagTerms } from "../../src/cli/text/flag-terms.ts";
import inference from "../fixtures/inference.json" with { type: "json" };
import { expectClose, parametersOf } from "../support/agreement.ts";
import { run, runJson, scratchFolder, toCsv, toFlags } from "../support/command.ts";

const scratch = scratchFolder();
const chocolate = "examples/chocolate.csv";
const houses = scratch("houses.csv", toCsv(inference.data));

describe("the text", () => {
  test("has the equation, the table, the measures and the ending, with notes apart", () => {
    const { status, stdout, stderr } = run(["fit", chocolate]);
    expect(status).toBe(0);
    const [equation, table, measures, ending] = stdout.split("\n\n");
    expect(equation).toBe(
      "Nobel laureates per 10M population = -3.7922 + 2.5487 × chocolate consumption (kg/yr/capita)",
    );
    expect(table).toMatch(/capita\) +2\.548737 +0\.43678 +5\.84 +8\.6e-6 +1\.6404 +3\.4571$/);
    expect(measures).toMatch(/^r 0\.78647 +R² 0\.61853/);
    expect(ending).toMatch(/^Solved exactly on 23 rows.*\n$/);
    expect(stderr).toMatch(/^Note: .*"country".*\n$/);
  });

  test("of a descent gives the stable limit, and the steps if they are asked for", () => {
    const { stdout } = run([
      "fit",
      chocolate,
      "--reduction",
      "sum",
      "--rate",
      "0.001",
      "--start",
      "4,1",
      "--epochs",
      "3",
      "--trace",
    ]);
    expect(stdout).toMatch(/^ +0 +\S+ +4 +1$/m);
    expect(stdout).toMatch(
      /Stopped after 3 epochs of batch at rate 0\.001.*limit 0\.001018, condition number \d+ in the data's units\.\n$/,
    );
  });

  test("of a wide model is short, keeps the largest terms and counts the rest", () => {
    const lines = Array.from({ length: 500 }, (_, row) => `${row === 321 ? 1000 : row % 7} ${row + 1}:1`).join("\n");
    const { stdout } = run(["fit", "-", "--format", "libsvm", "--l2", "0.1"], lines);
    expect(stdout.split("\n").length).toBeLessThan(40);
    expect(stdout).toMatch(/^x322 .*Not shown: 476 terms/ms);
    expect(run(["fit", "-", "--format", "libsvm", "--l2", "0.1", "--all-terms"], lines).stdout).toMatch(/^x500 /m);
  });

  test.each([[[]], [["--json"]], [["--target", "\u001b[2J"]], [["--\u001b[2J"]]])(
    "carries no escapes with %j",
    (flags) => {
      const { stdout, stderr } = run(["fit", "-", ...flags], "x\u001b[31m,y\u009b2J\n1,3\n2,5\n3,8\n");
      expect(stdout + stderr).toContain("\\u001b");
      expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
    },
  );
});

describe("flags", () => {
  test.each(Object.entries(inference.cases))("give R's %s fit", (_, { options, terms }) => {
    const { summary } = runJson(["fit", houses, ...toFlags(options), "--level", "0.9"]);
    expectClose(
      summary.terms.map((term) => term.lower),
      terms.lower,
      1e-5,
    );
  });

  test("--start takes negative numbers", () => {
    const model = runJson(["fit", chocolate, "--rate", "0.001", "--start", "-4,-1e-1", "--epochs", "1", "--trace"]);
    expect(model.trace[0].parameters).toEqual([-4, -0.1]);
  });

  test("--start continues from a saved model", () => {
    const descent = ["fit", chocolate, "--rate", "0.01", "--epochs"];
    run([...descent, "5", "--save", scratch("half.json")]);
    const continued = runJson([...descent, "5", "--start", scratch("half.json")]);
    expectClose(parametersOf(continued), parametersOf(runJson([...descent, "10"])), 1e-12);
  });

  test.each([
    [["--features", '"size, m2",age']],
    [["--features", "size, m2,age"]],
    [["--features", "size, m2", "--features", "age"]],
  ])("%j names a column that holds a comma", (flags) => {
    const { size, age, visits, price } = inference.data;
    const path = scratch("commas.csv", toCsv({ age, '"size, m2"': size, visits, price }));
    expect(runJson(["fit", path, ...flags]).features).toEqual(["size, m2", "age"]);
  });

  test("--l1 auto chooses a strength, and --holdout scores the rows left out", () => {
    const model = runJson(["fit", "examples/multiple.csv", "--l1", "auto", "--folds", "4", "--holdout", "0.25"]);
    expect(model).toMatchObject({ rows: 75, holdout: { rows: 25 }, validation: { penalty: "l1", folds: 4 } });
    expect(model.validation.strengths).toContain(model.l1);
  });

  test("--no-header and --separator overrule what the file suggests", () => {
    expect(runJson(["fit", "-", "--header", "--separator", "tab"], "1\t3\n2\t5\n3\t7\n4\t9\n")).toMatchObject({
      rows: 3,
    });
    expect(runJson(["fit", "-", "--no-header"], "1,3\n2,5\n3,7\n4,9\n")).toMatchObject({ rows: 4 });
  });

  test("messages name flags, and leave the user's text alone", () => {
    expect(inFlagTerms('Option batchSize: set `dateOrder`, or l2: 0.1, or loss: "huber".')).toBe(
      "Option --batch-size: set --date-order, or --l2 0.1, or --loss huber.",
    );
    expect(inFlagTerms('Row 2, column "rate: 5": found "`seed`".')).toBe('Row 2, column "rate: 5": found "`seed`".');
  });

  test.each([
    ["Option forget must be a share.", "Option --forget must be a share."],
    ["Name it in `ignore`, or list them in `classes`.", "Name it in --ignore, or list them in --classes."],
    ['Fill it in, or use missing: "drop".', "Fill it in, or use --missing drop."],
    ["Use intercept: false, or header: false.", "Use --no-intercept, or --no-header."],
    ...['Nothing came from: "x".', "The loss: 5 rows.", "It has no `intercept`.", "`constructor`"].map((same) => [
      same,
      same,
    ]),
  ])("%s is shown as %s", (sentence, shown) => {
    expect(inFlagTerms(sentence)).toBe(shown);
  });

  test("a damaged model's field is not taken for a flag", () => {
    const { stderr } = run(["fit", chocolate, "--start", scratch("damaged.json", '{"format":1}')]);
    expect(stderr).toMatch(/damaged.*loss/);
    expect(stderr).not.toContain("--loss");
  });
});

describe("files", () => {
  test("--save writes the model that --json prints, less its summary", () => {
    const { summary, ...model } = runJson(["fit", chocolate, "--save", scratch("model.json", "old")]);
    expect(summary.terms).toHaveLength(2);
    expect(JSON.parse(readFileSync(scratch("model.json"), "utf8"))).toEqual(model);
  });

  test("a run that diverges still has its report and its plots, but no model", () => {
    const [page, plots, model] = ["diverged.html", "diverged", "none.json"].map((name) => scratch(name));
    const { status, stderr } = run([
      "fit",
      chocolate,
      "--rate",
      "0.03",
      "--report",
      page,
      "--plots",
      plots,
      "--save",
      model,
    ]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("diverged at epoch")]);
    expect(readFileSync(page, "utf8")).toMatch(/Diverged.*stable limit of 0\.0234.*<svg/s);
    expect(readdirSync(plots)).toContain("contour.svg");
    expect(existsSync(model)).toBe(false);
  });

  test("so does a fit of separable classes", () => {
    const { status } = run(["fit", "-", "--report", scratch("apart.html")], "x,y\n1,a\n2,a\n3,b\n4,b\n");
    expect([status, readFileSync(scratch("apart.html"), "utf8")]).toEqual([1, expect.stringMatching(/separate/)]);
  });

  test("--report and --plots draw the descent, and leave the trace out of the model", () => {
    const flags = [
      "--rate",
      "0.01",
      "--epochs",
      "50",
      "--report",
      scratch("report.html"),
      "--plots",
      scratch("new/plots"),
    ];
    expect(runJson(["fit", chocolate, ...flags])).not.toHaveProperty("trace");
    expect(readFileSync(scratch("report.html"), "utf8")).toMatch(/^<!doctype html>.*Switzerland/is);
    expect(readdirSync(scratch("new/plots"))).toEqual(expect.arrayContaining(["data.svg", "objective.svg"]));
  });
});

describe("a run that fails", () => {
  const copy = scratch("copy.csv", "x,y\n1,3\n2,5\n3,8\n");

  test.each([
    [2, /--method/, [chocolate, "--metod", "batch"]],
    [2, /Expected a number/, [chocolate, "--rate", ""]],
    [2, /Expected a number/, [chocolate, "--start", "1,x"]],
    [2, /--rate must be/, ["absent.csv", "--rate", "-1"]],
    [2, /--rate does not apply/, [chocolate, "--method", "exact", "--rate", "1"]],
    [2, /--level must be/, [chocolate, "--level", "95"]],
    [2, /Did you mean "price"/, [houses, "--target", "prise"]],
    [2, /replace the data/, [copy, "--save", copy]],
    [2, /own name/, [copy, "--save", scratch("same"), "--report", scratch("same")]],
    [2, /argument 'file'/, []],
    [1, /absent\.csv/, ["absent.csv"]],
    [1, /Cannot write.*no such file/, [chocolate, "--save", scratch("absent/model.json")]],
    [1, /not JSON/, [chocolate, "--start", chocolate]],
    [1, /stable limit/, [chocolate, "--rate", "1", "--epochs", "100", "--save", copy]],
  ])("exits with %d and says %s", (status, reason, args) => {
    const result = run(["fit", ...args]);
    expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(reason) });
    expect(result.stderr).not.toMatch(/^\s+at /m);
    expect(readFileSync(copy, "utf8")).toBe("x,y\n1,3\n2,5\n3,8\n");
  });
});

test.each(["--help", "--version"])("%s succeeds", (flag) => {
  expect(run([flag])).toMatchObject({ status: 0, stdout: expect.stringMatching(/playground|^\d+\.\d+\.\d+/) });
});

describe("a newcomer's first tries", () => {
  const steps = Array.from({ length: 60 }, (_, row) => row);
  const [casual, members] = [steps.map((row) => (row * 7) % 11), steps.map((row) => 5 + ((row * row) % 13))];
  const rides = toCsv({
    heat: steps.map((row) => Math.sin(row)),
    casual,
    "members, paid": members,
    rides: steps.map((row) => casual[row] + members[row]),
  }).replace("members, paid", '"members, paid"');
  const counts = ["fit", scratch("rides.csv", rides), "--loss", "poisson"];

  test("are told of features that add up to a count, and can leave them out", () => {
    expect(run(counts).stderr).toContain(
      'The target is an exact sum of "casual", "members, paid". If they give it away, name them in --ignore.',
    );
    const { features, notes } = runJson([...counts, "--ignore", "casual,members, paid"]);
    expect({ features, notes }).toEqual({ features: ["heat"], notes: [] });
    expect(runJson([...counts, "--ignore", "casual"]).notes).toEqual([]);
  });

  test("are pointed to --target when a label that came last is separable", () => {
    const labelled = "size,kind\n1,a\n2,a\n3,b\n4,b\n";
    expect(run(["fit", "-"], labelled).stderr).toContain("To predict another column, name it in --target.");
    expect(run(["fit", "-", "--target", "kind"], labelled).stderr).not.toContain("--target");
  });

  test("are shown the baselines, the unit of dates and what the lasso left out", () => {
    const table =
      "day,town,noise,y\n2024-01-01,York,1,1\n2024-01-02,Leeds,0,12\n2024-01-03,York,0,21\n2024-01-04,Leeds,1,32\n";
    const { stdout } = run(["fit", "-", "--l1", "2"], table);
    expect(stdout).toContain(
      "Levels are set against town=Leeds.\nCounted in days from 1970-01-01: day.\n" +
        "The lasso kept 1 of 3 features, and left out town=York, noise.\n",
    );
    expect(run(["fit", "-", "--features", "town", "--no-intercept"], table).stdout).not.toContain("Levels");
  });

  test.each([
    ["--lasso", "--l1"],
    ["--learning-rate=0.1", "--rate"],
    ["--exclude", "--ignore"],
  ])("with %s are offered %s", (typed, ours) => {
    expect(run(["fit", chocolate, typed])).toMatchObject({
      status: 2,
      stderr: `Error: unknown option '${typed}'\n(Did you mean ${ours}?)\n`,
    });
  });
});
