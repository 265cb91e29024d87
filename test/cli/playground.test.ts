import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { run, start } from "../support/command.ts";

async function serve() {
  const [announcement] = await once(start(["playground", "--port", "0"]).child.stdout, "data");
  const [, port] = announcement.match(/http:\/\/127\.0\.0\.1:(\d+)\//);
  // `fetch` would tidy the path before sending it.
  async function ask(path, method = "GET") {
    const [response] = await once(request({ host: "127.0.0.1", port, path, method, agent: false }).end(), "response");
    return { status: response.statusCode, type: response.headers["content-type"], body: await text(response) };
  }
  return { port, ask };
}

test("the page and its script are served", async () => {
  const { ask } = await serve();
  const page = await ask("/?rate=0.1");
  expect(page).toMatchObject({ status: 200, type: expect.stringContaining("text/html") });
  const [, script] = page.body.match(/<script[^>]* src="\.?([^"]+)"/);
  expect(await ask(script)).toMatchObject({ status: 200, type: expect.stringContaining("javascript") });
});

test("nothing but the page's own files is served", async () => {
  const { ask } = await serve();
  for (const path of [
    "/../cli.js",
    "/%2e%2e/cli.js",
    "/..%2f..%2fpackage.json",
    "/assets/",
    "/%",
    "/%00",
    "//",
    "/__proto__",
  ]) {
    const { status, body } = await ask(path);
    expect(status === 404 || body === (await ask("/")).body, path).toBe(true);
  }
  expect((await ask("/", "POST")).status).toBe(405);
});

test("a port that is taken, or is no port, gets a message", async () => {
  const { port } = await serve();
  expect(run(["playground", "--port", port])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/in use.*--port/),
  });
  expect(run(["playground", "--port", "99999"]).status).toBe(2);
});
