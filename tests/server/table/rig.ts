// For tests: a small library, its light table in a browser, and an agent.
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writePhoto } from "../../lightroom/rig.ts";
import { httpAgent } from "../../support/agent.ts";
import { openTable, widget } from "../../support/browser.ts";
import { eventually } from "../../support/eventually.ts";
import { serveLibrary } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";

/** Photo N is `photo-N.jpg`, 480 by 320, and the Nth in the grid. */
export async function startTable(count = 8) {
  await using starting = new AsyncDisposableStack();
  const home = starting.use(scratchFolder()).path;
  const at = (...names) => join(home, ...names);
  const serve = (port?) => serveLibrary(["--library", at("library")], { home, cwd: home }, port);
  let server = await serve();
  starting.defer(() => server.stop());
  const agent = starting.use(await httpAgent(server, false, { name: "some-chat" }));
  for (let id = 1; id <= count; id++) {
    await agent.tool("import", { paths: [await writePhoto(at("shoot", `photo-${id}.jpg`), id)] });
  }
  const all = Array.from({ length: count }, (_, index) => index + 1);
  const { page, problems } = starting.use(await openTable(server.table));
  const find = (id) => widget(page, id);
  const stack = starting.move();

  const table = {
    ...{ agent, page, at, all, find, link: server.table },
    details: async (id) => (await agent.tool("get_photo_details", { id })).photos[0],
    settings: async (id) => (await agent.run("develop.get", { id })).settings,
    steps: async () => (await agent.run("edit.history", { limit: 1000 })).steps,
    stop: (signal?) => server.stop(signal),
    restart: async () => void (server = await serve(server.port)),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    /** Waits until `read` gives `expected`. */
    becomes: (read, expected) => eventually(async () => assert.deepEqual(await read(), expected), 10_000),
    /** The ids of the thumbnails that match. */
    thumbnails: (selector = "") =>
      page.locator(`.thumbnail${selector}`).evaluateAll((all) => all.map(({ id }) => Number(id.split("-")[1]))),
    /** Presses on an element and moves on through the other points, which run from 0 to 1 across it. */
    async hold(element, ...points) {
      const { x, y, width, height } = await element.boundingBox();
      for (const [index, [u, v]] of points.entries()) {
        await page.mouse.move(x + u * width, y + v * height, { steps: index === 0 ? 1 : 2 });
        if (index === 0) await page.mouse.down();
      }
    },
    async drag(element, ...points) {
      await table.hold(element, ...points);
      await page.mouse.up();
    },
    stage: page.locator("[data-stage]"),
    /** Makes each change take a while, so that quick input surely overtakes it. */
    slowDown: (ms = 120) => page.route("**/api/changes?*", (route) => sleep(ms).then(() => route.continue())),
    /** Waits until the page has nothing left to save. */
    saved: () => eventually(async () => assert.equal(await page.evaluate("sessionStorage.unsaved"), "[]")),
    /** A step that starts on a new page, with clean photos and photo 1 selected by the person. */
    step: (t, name, check) =>
      t.step(name, async () => {
        await page.mouse.up();
        await page.unrouteAll({ behavior: "ignoreErrors" });
        await table.saved();
        const blank = { rating: 0, flag: "none", label: "none", title: "", caption: "", copyright: "" };
        await agent.tool("update_photos", { ids: all, ...blank });
        await agent.run("develop.reset", { ids: all });
        await agent.run("library.source", { sort: { key: "fileName", ascending: true } });
        await page.evaluate(`sessionStorage.removeItem("drafts")`);
        await page.setViewportSize({ width: 1440, height: 900 });
        await page.reload();
        await find("photo.1").click();
        await table.becomes(async () => (await agent.tool("doc_inspect")).selection, [1]);
        await check();
        assert.deepEqual(problems.splice(0), []);
      }),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
  return table;
}
