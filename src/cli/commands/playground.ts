import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { FallLineError } from "../../base/error.ts";
import { print, systemReason } from "../io/output.ts";

const host = "127.0.0.1";
const usualPort = 4747;

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    const message = `Cannot listen on port ${port}: ${systemReason(cause)}. Choose another with --port.`;
    throw new FallLineError("bad-file", message, { cause });
  }
}

/** Serves the playground to this machine until the process is ended. */
export async function playgroundCommand({ port }: { port?: number }): Promise<void> {
  // The folder is listed once, here. A request is looked up in that list, and never becomes a path on the disk.
  const serveFile = sirv(fileURLToPath(new URL("./web", import.meta.url)), {
    etag: true,
    setHeaders: (response) => response.setHeader("X-Content-Type-Options", "nosniff"),
  });
  const server = createServer((request, response) => {
    if (request.method === "GET" || request.method === "HEAD") serveFile(request, response);
    else response.writeHead(405, { Allow: "GET, HEAD" }).end();
  });
  if (port === undefined) await listen(server, usualPort).catch(() => listen(server, 0));
  else await listen(server, port);
  await print(
    `The playground is at http://${host}:${(server.address() as AddressInfo).port}/ until you press Ctrl-C.\n`,
  );
}
