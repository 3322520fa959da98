import { join } from "node:path";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { VERSION } from "../../engine/version.ts";
import type { Bridge, Offer } from "./bridge.ts";
import { appendToPluginLog } from "./logs.ts";
import { pluginInfoSchema } from "./plugin_info.ts";

const progressSchema = z.object({ start: z.boolean().optional() });
const reasonSchema = z.enum(["stopped", "unloaded", "moved"]).catch("unloaded");
const answerSchema = z.object({
  ok: z.boolean(),
  result: z.unknown().optional(),
  error: z.string().optional(),
  refused: z.string().optional(),
});

function offer(c: Context, { command = "null", waited }: Offer): Response {
  return c.body(`{"command":${command},"waited":${waited}}`, 200, { "Content-Type": "application/json" });
}

/** `/v1/agent/*`. The caller has already checked the plug-in's secret. */
export function pluginRoutes(bridge: Bridge): (request: Request) => Response | Promise<Response> {
  const registrationOf = (c: Context): string => c.req.header("Lighthand-Registration") ?? "";
  const heard = (c: Context): boolean => c.req.query("doorbell") === "true";
  const loopOf = (c: Context): number | undefined => bridge.loopOf(registrationOf(c));

  const app = new Hono().basePath("/v1/agent")
    .onError((error, c) => c.json({ error: error.message }, 400))
    .notFound((c) => c.json({ error: "No such route." }, 404))
    .get("/bridge", (c) => c.json(bridge.state()))
    .post("/bridge", async (c) => {
      const body = await c.req.json();
      // Checked first: another version may say other things.
      const { version } = pluginInfoSchema.pick({ version: true }).parse(body);
      if (version !== VERSION) return c.json({ error: "version", message: bridge.refuseVersion(version) }, 409);
      const info = pluginInfoSchema.parse(body);
      const registration = bridge.register(info);
      if (!registration) return c.json({ error: "superseded" }, 409);
      const issued = info.tokenHash && !info.newToken ? bridge.token.adopt(info.tokenHash) : bridge.token.renew();
      const { ping, quiet } = bridge.timing;
      return c.json({ registration, pingSeconds: ping / 1000, quietSeconds: quiet / 1000, ...issued ?? {} });
    })
    .delete("/bridge", (c) => {
      if (loopOf(c) !== undefined) bridge.leave(reasonSchema.parse(c.req.query("reason")));
      return c.json({});
    })
    .get("/commands", async (c) => {
      if (loopOf(c) === undefined) return c.json({ error: "reregister" }, 401);
      return offer(c, await bridge.claim(registrationOf(c), heard(c), c.req.raw.signal));
    })
    .get("/commands/:id/watch", async (c) => {
      if (loopOf(c) === undefined) return c.json({ error: "reregister" }, 401);
      await bridge.watch(c.req.param("id"), c.req.raw.signal);
      return c.json({});
    })
    .post("/commands/:id/progress", async (c) => {
      const { start } = progressSchema.parse(await c.req.json());
      const [id, loop] = [c.req.param("id"), loopOf(c)];
      const wanted = loop !== undefined && (start ? bridge.queue.start(id, loop) : bridge.queue.progress(id));
      return c.json({ cancel: !wanted });
    })
    // The plug-in sends its files and log lines here, because Lua cannot write to every path on Windows.
    .post("/commands/:id/files/:name{[\\w-]+\\.jpg}", async (c) => {
      const folder = loopOf(c) === undefined ? undefined : bridge.queue.folderOf(c.req.param("id"));
      if (!folder) return c.json({ error: "No command waits for this file." }, 404);
      await Deno.writeFile(join(folder, c.req.param("name")), new Uint8Array(await c.req.arrayBuffer()));
      return c.json({});
    })
    .post("/log", async (c) => {
      await appendToPluginLog(bridge.home, await c.req.text());
      return c.json({});
    })
    .post("/commands/:id/result", async (c) => {
      const answer = answerSchema.parse(await c.req.json());
      const current = loopOf(c) !== undefined;
      bridge.queue.answer(c.req.param("id"), answer, current);
      const command = current ? await bridge.followUp(registrationOf(c), heard(c), c.req.raw.signal) : undefined;
      return offer(c, { command, waited: true });
    });
  return (request) => app.fetch(request);
}
