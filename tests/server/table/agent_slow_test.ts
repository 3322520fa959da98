import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { stdioAgent } from "../../support/agent.ts";
import { meanDifference } from "../../support/brightness.ts";
import { openTable, widget, withoutBrowser } from "../../support/browser.ts";
import { eventually } from "../../support/eventually.ts";
import { lighthand, serveLibrary } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";

Deno.test("an agent at the light table", { ignore: withoutBrowser }, async (t) => {
  using home = scratchFolder();
  await using server = await serveLibrary(["--demo"], { home: home.path });
  await using agent = await stdioAgent(["--connect"], { home: home.path });
  assert.match(await agent.refusal("inspect_ui"), /not open in a browser/);
  await using table = await openTable(server.table, { viewport: { width: 1280, height: 640 } });
  const { page, problems } = table;
  const settings = async () => (await agent.run("develop.get", { id: 2 })).settings;

  await t.step("its changes and its result sets appear on the page", async () => {
    await agent.tool("update_photos", { ids: [2, 3], rating: 4 });
    const { set } = await agent.tool("query_photos", { filter: { ratingMin: 4 } });
    await widget(page, `set.${set}`).waitFor();
    assert.deepEqual((await agent.tool("set_ui", { state: { set } })).visible.toSorted(), [2, 3]);
    assert.equal(await page.getByRole("option", { name: /4 stars/ }).count(), 2);
    assert.match(await agent.refusal("set_ui", { state: { set: "s999" } }), /no set/);
    await agent.tool("set_ui", { state: { set: null } });
  });

  await t.step("clicks, keys and typing go through the page, and are the agent's own steps", async () => {
    assert.equal((await agent.tool("click", { widget: "photo.2", count: 2 })).view, "detail");
    await agent.tool("press_key", { key: "p" });
    await agent.tool("click", { widget: "info.title" });
    await agent.tool("type_text", { text: "Morning" });
    await agent.tool("press_key", { key: "enter" });
    const [photo] = (await agent.tool("get_photo_details", { id: 2 })).photos;
    assert.deepEqual([photo.flag, photo.title], ["pick", "Morning"]);
    assert.equal((await agent.tool("doc_inspect")).undo, "Set title");

    await agent.tool("press_key", { key: "d" });
    const [{ rect: [x, y, width, height] }] = (await agent.tool("list_widgets", { filter: "light.contrast" })).widgets;
    await agent.tool("click", { x: x + 0.75 * width, y: y + height / 2 });
    await agent.tool("press_key", { key: "ArrowRight", shift: true });
    assert(Math.abs((await settings()).light.contrast - 60) <= 2);
    assert.match(await agent.refusal("click", { widget: "nothing" }), /no widget "nothing"/);
  });

  await t.step("a gesture drags the real crop handle and paints a real stroke", async () => {
    const stroke = (...points: number[][]) => ({
      events: points.map(([x, y], at) => ({
        kind: at === 0 ? "down" : at === points.length - 1 ? "up" : "drag",
        x,
        y,
      })),
    });
    await agent.tool("set_ui", { state: { tool: "crop" } });
    await agent.tool("pointer_gesture", stroke([1, 1], [0.9, 0.9], [0.8, 0.7]));
    assert.deepEqual((await settings()).crop.rect, [0, 0, 0.8, 0.7]);
    await agent.tool("set_ui", { state: { tool: "brush" } });
    await agent.tool("pointer_gesture", stroke([0.2, 0.5], [0.4, 0.6], [0.6, 0.5]));
    assert.deepEqual((await settings()).masks[0].shapes[0].points, [[0.2, 0.5], [0.4, 0.6], [0.6, 0.5]]);
  });

  await t.step("a screenshot waits for its pictures and matches the browser's own", async () => {
    const views = [
      () => agent.tool("set_develop", { id: 2, values: { "light.exposure": -1.5 } }),
      () => agent.tool("set_ui", { state: { tool: "crop" } }),
      () => agent.run("view.compare", { ids: [4, 5, 6] }),
      () =>
        agent.tool("set_ui", { state: { view: "grid", thumbnailSize: 300 } }).then(() =>
          agent.tool("press_key", { key: "End" })
        ),
    ];
    for (const [index, show] of views.entries()) {
      await show();
      const { bytes } = await agent.image("screenshot", { format: "png" });
      const difference = await meanDifference(bytes, await page.screenshot());
      assert(difference < 1.5, `view ${index} differs by ${difference}`);
    }
    const { info } = await agent.image("screenshot", { maxSize: 640, path: join(home.path, "window.png") });
    assert.deepEqual([info.width, existsSync(info.path)], [640, true]);
  });

  await t.step("a saved screenshot holds what its name says, or is refused", async () => {
    const path = join(home.path, "window.jpg");
    assert.match(await agent.refusal("screenshot", { path, format: "png" }), /must end in \.png/);
    assert.match(await agent.refusal("screenshot", { path: `${path}.webp` }), /must end in \.png or \.jpg/);
    await agent.image("screenshot", { path, maxSize: 64 });
    assert.deepEqual([...Deno.readFileSync(path).subarray(0, 2)], [0xff, 0xd8]);
    const { info } = await agent.image("screenshot", { path, maxSize: 64, conflict: "skip" });
    assert.match(info.warnings[0], /nothing was saved/);
  });

  await t.step("run --connect drives it too", async () => {
    assert.equal((await agent.tool("set_ui", { state: { view: "compare" } })).view, "compare");
    assert.match(await agent.refusal("set_ui", { view: "grid", state: { view: "detail" } }), /view is given twice/);
    const flat = await lighthand(["run", "--connect", "ui.set", "view=detail", "ui.set", "view=grid"], {
      home: home.path,
    });
    assert.deepEqual(flat.lines.map(({ result }) => result.view), ["detail", "grid"]);
    const input =
      '{"method": "ui.set", "params": {"state": {"zoom": "100%", "mode": "detail"}}}\n{"method": "ui.inspect"}';
    const { lines } = await lighthand(["run", "--connect", "--script", "-"], { home: home.path, input });
    assert.partialDeepStrictEqual(lines[1].result, { zoom: "100%", view: "detail", mode: "detail" });
  });

  await t.step("a frozen tab fails quickly and does nothing when it wakes; a closed one says so", async () => {
    const freezing = page.waitForEvent("console", (entry) => entry.text() === "freezing");
    const frozen = page.evaluate("console.log('freezing'); for (const end = Date.now() + 3500; Date.now() < end;);");
    await freezing;
    assert.match(await agent.refusal("press_key", { key: "g" }), /frozen/);
    await frozen;
    assert.equal((await agent.tool("inspect_ui")).view, "detail");
    await page.close();
    await eventually(async () => assert.match(await agent.refusal("inspect_ui"), /not open in a browser/), 5000);
  });

  assert.deepEqual(problems, []);
});
