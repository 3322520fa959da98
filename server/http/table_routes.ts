import { createHmac } from "node:crypto";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { sameSecret } from "../../bridge/link/secret.ts";
import { type Catalog, requirePart } from "../../engine/catalog/catalog.ts";
import { sortSchema, storedFilterSchema } from "../../engine/catalog/filter.ts";
import { UNWATCHED } from "../../engine/catalog/task.ts";
import { photoId } from "../../engine/runtime/params.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import { STOPPING } from "../../engine/runtime/scheduler.ts";
import { requireKnown } from "../../engine/runtime/targets.ts";
import type { ServerEvent } from "../table/messages.ts";
import { announceCommands } from "../table/notices.ts";
import { CONTENT_SECURITY_POLICY, pageFile } from "../table/page_files.ts";
import { photoRows, sharedDescription } from "../table/photo_rows.ts";
import { filtersOf, libraryPlace, photosOf } from "../table/places.ts";
import { Submissions } from "../table/submissions.ts";
import { windowCall, type Windows } from "../table/windows.ts";
import { answerCommand } from "./rest_routes.ts";

const photoList = z.array(photoId).max(2000);
const listing = z.object({
  set: z.string(),
  collection: z.string(),
  folder: z.string(),
  filter: storedFilterSchema,
  sort: sortSchema,
}).partial();
const submission = z.object({
  key: z.string().max(100),
  command: z.string(),
  params: z.record(z.string(), z.unknown()),
  actor: z.enum(["agent", "person"]),
  client: z.string().max(200).optional(),
  taskTitle: z.string().optional(),
  firstRun: z.string().optional(),
});

const windowOf = (c: Context): string => c.req.query("window") || "unnamed";

/** The light table: its files for anyone, and under `/api` the library, for the holder of the token. */
export function tableRoutes(runner: CommandRunner, windows: Windows, token: string): Hono {
  announceCommands(runner, windows);
  const submissions = new Submissions(runner, windows);
  const refusal = (c: Context): Response =>
    c.json({ error: "Open the table link that `lighthand serve` printed." }, 403);

  return new Hono()
    // The only header that a page can give a WebSocket is its list of protocols.
    .get("/api/events", (c) => {
      const offered = c.req.header("Sec-WebSocket-Protocol")?.split(/, */) ?? [];
      return sameSecret(offered[1], token) ? eventSocket(c, windows, submissions) : refusal(c);
    })
    .use(async (c, next) => {
      await next();
      c.header("Content-Security-Policy", CONTENT_SECURITY_POLICY);
      c.header("X-Content-Type-Options", "nosniff");
      c.header("Referrer-Policy", "no-referrer");
    })
    // The page checks this before it sends its token, in case a stranger has taken the port.
    .get("/proof", (c) => c.text(createHmac("sha256", token).update(c.req.query("nonce") ?? "").digest("hex")))
    .use("/api/*", async (c, next) => sameSecret(c.req.header("Lighthand-Table"), token) ? await next() : refusal(c))
    .route("/api", readingRoutes(runner))
    .route("/api", changingRoutes(submissions))
    .route("/api", windowRoutes(windows))
    .get("/*", async (c) => {
      if (c.req.path === "/table") return c.redirect("/table/");
      const file = await pageFile(c.req.path.slice("/table/".length));
      return file ? c.body(file.text, 200, { "Content-Type": `${file.type}; charset=utf-8` }) : c.notFound();
    });
}

/** A stream over HTTP would use up one of the six connections that a browser's tabs have to share. */
function eventSocket(c: Context, windows: Windows, submissions: Submissions): Response {
  const window = windowOf(c);
  const { socket, response } = Deno.upgradeWebSocket(c.req.raw, { protocol: "lighthand" });
  const send = (event: ServerEvent): void => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(event));
  };
  socket.onopen = () => {
    send({ kind: "hello", run: submissions.run, tasks: submissions.tasks() });
    socket.onclose = windows.attach(window, send);
  };
  return response;
}

/** Commands, and reads in the bulk that a grid needs. */
function readingRoutes(runner: CommandRunner): Hono {
  const catalog = async (): Promise<Catalog> => (await runner.workspace()).catalog;
  return new Hono()
    .post("/commands/:id", (c) => answerCommand(runner, c.req.param("id"), c.req.raw, windowCall(windowOf(c))))
    .get("/place", async (c) => c.json(await libraryPlace(await catalog())))
    .get("/folders", async (c) => c.json(await requirePart(await catalog(), "files").folders()))
    .post("/photos", async (c) => {
      const { set, ...source } = listing.parse(await c.req.json());
      const photos = await photosOf(await catalog(), source, set);
      // Only the marks matter to the page, which foresees when one takes a photo out of the list.
      const marks = (await filtersOf(await catalog(), source))
        .map(({ flag, label, ratingMin, ratingMax }) => ({ flag, label, ratingMin, ratingMax }));
      return c.body(Uint32Array.from(photos).buffer, 200, { "Lighthand-Marks": JSON.stringify(marks) });
    })
    .post("/rows", async (c) => c.json(await photoRows(await catalog(), photoList.parse(await c.req.json()))))
    .post("/description", async (c) => {
      return c.json(await sharedDescription(await catalog(), photoList.parse(await c.req.json())));
    })
    .get("/thumbnails/:id{\\d+}", async (c) => {
      const ids = await requireKnown(await catalog(), [Number(c.req.param("id"))]);
      const size = c.req.query("large") ? 640 : 320;
      const [thumbnail] = await requirePart(await catalog(), "renderer").thumbnails(ids, size, UNWATCHED);
      if ("reason" in thumbnail) return c.json({ error: thumbnail.reason }, 404);
      return c.body(await Deno.readFile(thumbnail.path), 200, { "Content-Type": "image/jpeg" });
    });
}

function changingRoutes(submissions: Submissions): Hono {
  return new Hono()
    .post("/changes", async (c) => {
      return await submissions.submit(submission.parse(await c.req.json()), windowOf(c)).then(
        (result) => c.json(result),
        ({ message }: Error) => c.json({ error: message }, message === STOPPING ? 503 : 400),
      );
    })
    .post("/tasks/:key/cancel", (c) => c.json(submissions.cancel(c.req.param("key")) ?? {}))
    .post("/tasks/:key/dismiss", (c) => c.json(submissions.dismiss(c.req.param("key")) ?? {}));
}

function windowRoutes(windows: Windows): Hono {
  return new Hono()
    .post("/focus", (c) => c.json(windows.bringForward(windowOf(c)) ?? {}))
    .post("/requests/:id/pickup", (c) => c.json({ wanted: windows.pickUp(Number(c.req.param("id"))) }))
    .post(
      "/requests/:id/answer",
      async (c) => c.json(windows.answer(Number(c.req.param("id")), await c.req.json()) ?? {}),
    );
}
