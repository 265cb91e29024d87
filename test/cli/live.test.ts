import { once } from "node:events";
import { expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { scratchFolder, start } from "../support/command.ts";

const scratch = scratchFolder();
const line = scratch("line.json", JSON.stringify(fit([1, 2, 3], [3, 5, 7])));
const wait = () => new Promise((resolve) => setTimeout(resolve, 500));

/** Sends each piece in turn, and takes the answer that it must bring while the input stays open. */
async function converse(exchanges) {
  const { child, ended } = start(["predict", line, "-"]);
  let output = "";
  let expected = "";
  child.stdout.on("data", (text) => {
    output += text;
  });
  for (const [piece, answer] of exchanges) {
    child.stdin.write(piece);
    expected += answer;
    if (!answer) await wait();
    while (output.length < expected.length) await once(child.stdout, "data");
    expect(output).toBe(expected);
  }
  child.stdin.end();
  const ending = await ended;
  return { ...ending, rest: output.slice(expected.length) };
}

test("CSV rows are answered as they come, but for a title, half a row and a total", async () => {
  const ending = await converse([
    ["Monthly report\n", ""],
    ["name,x\na,1\n", "name,x,prediction\na,1,3\n"],
    ['b,2\r\n"c\n', "b,2,5\n"],
    ['d",3\ne,1', '"c\nd",3,7\n'],
    ["0\n", "e,10,21\n"],
    ["Total,16\n", ""],
  ]);
  expect(ending).toMatchObject({
    status: 0,
    rest: "",
    stderr: expect.stringMatching(/Line 8 \("Total"\) was left out/),
  });
});

test("a blank line that comes alone does not hide the total after it", async () => {
  const ending = await converse([
    ["name,x\na,1\nb,2\n", "name,x,prediction\na,1,3\nb,2,5\n"],
    ["\n", ""],
    ["Total,3\n", ""],
  ]);
  expect(ending).toMatchObject({
    status: 0,
    rest: "",
    stderr: expect.stringMatching(/Line 5 \("Total"\) was left out/),
  });
});

test.each([
  ["JSON Lines", '{"x":1}\n', "x,prediction\n1,3\n", '{"x":2}\n', "2,5\n"],
  ["LIBSVM", "0 1:1\n", "label,prediction\n0,3\n", "0 1:2\n", "0,5\n"],
])("%s rows are answered as they come", async (_, first, answer, second, next) => {
  const ending = await converse([
    [first, answer],
    [second, next],
  ]);
  expect(ending).toMatchObject({ status: 0, rest: "" });
});

test("a document on one line is not taken for a row when its pipe closes late", async () => {
  const ending = await converse([['[{"x":1},{"x":2}]\n', ""]]);
  expect(ending).toMatchObject({ status: 0, rest: "x,prediction\n1,3\n2,5\n" });
});
