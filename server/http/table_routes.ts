import { createHmac } from "node:crypto";
import { once } from "node:events";
import { Hono } from "hono";
import { z } from "zod";
import { sameSecret } from "../../bridge/secret.ts";
import { requirePart } from "../../engine/catalog/catalog.ts";
import { UNWATCHED } from "../../engine/catalog/task.ts";
import { photoId } from "../../engine/runtime/params.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import { requireKnown, resolveSet } from "../../engine/runtime/targets.ts";
import { CONTENT_SECURITY_POLICY, pageFile } from "../table/page_files.ts";
import { photoRows } from "../table/photo_rows.ts";
import type { Windows } from "../table/windows.ts";
import { jsonLines } from "./json_lines.ts";
import { answerCommand } from "./rest_routes.ts";

const WINDOW_CLIENT = "window ";

/** The light table: its files for anyone, and under `/api` the library, for the holder of the token. */
export function tableRoutes(runner: CommandRunner, windows: Windows, token: string): Hono {
  runner.watchers.add(({ id, title }, { actor = "agent", client }, changed) => {
    const window = client?.startsWith(WINDOW_CLIENT) ? client.slice(WINDOW_CLIENT.length) : undefined;
    if (changed || !window) windows.announce({ command: id, title, actor, changed, window });
  });

  return new Hono()
    .use(async (c, next) => {
      await next();
      c.header("Content-Security-Policy", CONTENT_SECURITY_POLICY);
      c.header("X-Content-Type-Options", "nosniff");
      c.header("Referrer-Policy", "no-referrer");
    })
    // The page checks this before it sends its token, in case a stranger has taken the port.
    .get("/proof", (c) => c.text(createHmac("sha256", token).update(c.req.query("nonce") ?? "").digest("hex")))
    .use("/api/*", async (c, next) => {
      if (sameSecret(c.req.header("Lighthand-Table"), token)) return await next();
      return c.json({ error: "Open the table link that `lighthand serve` printed." }, 403);
    })
    .route("/api", libraryRoutes(runner))
    .route("/api", windowRoutes(windows))
    .get("/*", async (c) => {
      if (c.req.path === "/table") return c.redirect("/table/");
      const file = await pageFile(c.req.path.slice("/table/".length));
      return file ? c.body(file.text, 200, { "Content-Type": `${file.type}; charset=utf-8` }) : c.notFound();
    });
}

/** Every change is a command. The other routes are reads in the bulk that a grid needs. */
function libraryRoutes(runner: CommandRunner): Hono {
  return new Hono()
    .post("/commands/:id", (c) => {
      const actor = c.req.query("actor") === "agent" ? "agent" : "person";
      // A listener for progress makes the call wait for its result, however long that takes.
      const call = { client: WINDOW_CLIENT + c.req.query("window"), actor, onProgress: () => {} } as const;
      return answerCommand(runner, c.req.param("id"), c.req.raw, call);
    })
    .get("/sets/:name", async (c) => {
      const photos = await resolveSet((await runner.workspace()).catalog, c.req.param("name"));
      return c.body(Uint32Array.from(photos).buffer);
    })
    .post("/rows", async (c) => {
      const ids = z.array(photoId).max(2000).parse(await c.req.json());
      return c.json(await photoRows((await runner.workspace()).catalog, ids));
    })
    .get("/thumbnails/:id{\\d+}", async (c) => {
      const { catalog } = await runner.workspace();
      const ids = await requireKnown(catalog, [Number(c.req.param("id"))]);
      const [thumbnail] = await requirePart(catalog, "renderer").thumbnails(
        ids,
        c.req.query("large") ? 640 : 320,
        UNWATCHED,
      );
      if ("reason" in thumbnail) return c.json({ error: thumbnail.reason }, 404);
      return c.body(await Deno.readFile(thumbnail.path), 200, { "Content-Type": "image/jpeg" });
    });
}

function windowRoutes(windows: Windows): Hono {
  return new Hono()
    .get("/events", (c) =>
      jsonLines((send, gone) => {
        send({});
        return once(gone, "abort").then(windows.attach(c.req.query("window") ?? "", send));
      }))
    .post("/focus", (c) => c.json(windows.bringForward(c.req.query("window") ?? "") ?? {}))
    .post("/requests/:id/pickup", (c) => c.json({ wanted: windows.pickUp(Number(c.req.param("id"))) }))
    .post(
      "/requests/:id/answer",
      async (c) => c.json(windows.answer(Number(c.req.param("id")), await c.req.json()) ?? {}),
    );
}
