import { Hono } from "hono";
import { parseBounded } from "../../engine/runtime/bounded_json.ts";
import { ImageResult } from "../../engine/runtime/command.ts";
import type { Call } from "../../engine/runtime/scheduler.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import { openApiDocument } from "./openapi.ts";

const REST_CALL = { client: "rest", clientName: "REST" };

/** The registry for scripts: `/commands`, `/commands/<id>` and `/openapi.json`. */
export function restRoutes(runner: CommandRunner): Hono {
  return new Hono()
    .get("/openapi.json", (c) => c.json(openApiDocument(runner, new URL(c.req.url).origin)))
    .get("/commands", async (c) => c.json({ commands: await runner.list(c.req.query("filter")) }))
    .post("/commands/:id", (c) => answerCommand(runner, c.req.param("id"), c.req.raw, REST_CALL));
}

/** Runs a command with a request's body as its parameters. A picture is answered as its bytes. */
export async function answerCommand(
  runner: CommandRunner,
  id: string,
  request: Request,
  call: Call,
): Promise<Response> {
  try {
    const result = await runner.run(id, parseBody(await request.text()), { ...call, signal: request.signal });
    if (!(result instanceof ImageResult)) return Response.json(result);
    return new Response(result.bytes as Uint8Array<ArrayBuffer>, {
      headers: { "Content-Type": result.mimeType, "Lighthand-Result": encodeURIComponent(JSON.stringify(result.info)) },
    });
  } catch (error) {
    const status = !runner.commands.has(id) ? 404 : runner.closedBecause() ? 503 : 400;
    return Response.json({ error: (error as Error).message }, { status });
  }
}

function parseBody(text: string): unknown {
  try {
    return text.trim() ? parseBounded(text) : {};
  } catch (cause) {
    if (cause instanceof RangeError) throw cause;
    throw new Error(`The body is not valid JSON: ${(cause as Error).message}`, { cause });
  }
}
