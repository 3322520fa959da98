import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { httpAgent } from "../../support/agent.ts";
import { openTable, widget, withoutBrowser } from "../../support/browser.ts";
import { eventually } from "../../support/eventually.ts";
import { serveLibrary } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";

Deno.test("a person at the light table", { ignore: withoutBrowser }, async (t) => {
  using home = scratchFolder();
  const library = ["--demo", "--library", join(home.path, "library")];
  await using server = await serveLibrary(library, { home: home.path });
  await using agent = await httpAgent(server);
  await using table = await openTable(server.table);
  const { page, problems } = table;
  const { photos, total } = await agent.tool("query_photos");
  const [first, second, third] = photos.map(({ id }: { id: number }) => id);
  const details = async (id: number) => (await agent.tool("get_photo_details", { id })).photos[0];
  const settings = async () => (await agent.run("develop.get", { id: first })).settings;
  const shownCount = (count: number) =>
    eventually(async () => assert.equal(await page.locator(".grid .thumbnail").count(), count));
  const drag = async (selector: string, ...points: number[][]) => {
    const { x, y, width, height } = (await page.locator(selector).boundingBox())!;
    for (const [index, [u, v]] of points.entries()) {
      await page.mouse.move(x + u * width, y + v * height, { steps: 4 });
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
  };

  await t.step("culls with Lightroom's keys", async () => {
    assert.equal(new URL(page.url()).hash, "");
    await widget(page, `photo.${first}`).click();
    for (const key of ["5", "p", "ArrowRight", "x", "6"]) await page.keyboard.press(key);
    await page.getByRole("option", { name: /reject, red/ }).waitFor();
    await eventually(async () => {
      const [a, b] = [await details(first), await details(second)];
      assert.deepEqual([a.rating, a.flag, b.flag, b.label], [5, "pick", "reject", "red"]);
    });
    await page.keyboard.press("Control+z");
    await eventually(async () => assert.equal((await details(second)).label, "none"));
    await page.keyboard.press("Control+Shift+z");
    await eventually(async () => assert.equal((await details(second)).label, "red"));
  });

  await t.step("selects several, compares them, and puts them in a collection", async () => {
    await widget(page, `photo.${first}`).click();
    await widget(page, `photo.${third}`).click({ modifiers: ["Shift"] });
    await page.keyboard.press("c");
    await eventually(async () => assert.equal(await page.locator(".candidate canvas").count(), 3));
    await widget(page, "collection.add").fill("Trips > Coast");
    await page.keyboard.press("Enter");
    await widget(page, "collection.Trips > Coast").click();
    await shownCount(3);
    await widget(page, "source.all").click();
    await shownCount(total);
  });

  await t.step("filters, searches and sorts", async () => {
    await widget(page, "filter.stars5").click();
    await shownCount(1);
    await widget(page, "filter.clear").click();
    await shownCount(total);
    await page.keyboard.press("/");
    await page.keyboard.type(photos[1].fileName);
    await page.keyboard.press("Enter");
    await shownCount(1);
    await widget(page, "filter.clear").click();
    await shownCount(total);
    await widget(page, "sort.rating").click();
    await eventually(async () => assert.equal((await agent.tool("doc_inspect")).sort.key, "rating"));
  });

  await t.step("never marks a photo that is out of sight", async () => {
    const selected = (ids: number[]) =>
      eventually(async () => assert.deepEqual((await agent.tool("doc_inspect")).selection, ids));
    await widget(page, `photo.${first}`).click();
    await page.keyboard.press("Control+a");
    await page.keyboard.press("c");
    await page.keyboard.press("End");
    await page.keyboard.press("Control+a");
    await page.locator(".candidate[aria-selected=true]").waitFor();
    await page.keyboard.press("g");
    await page.keyboard.press("Home");
    await widget(page, `photo.${third}`).click({ modifiers: ["Control"] });
    // The filter's answer comes before the label is saved.
    const listed = Promise.withResolvers<void>();
    await page.route(/api\/changes/, (route) => listed.promise.then(() => route.continue()));
    await page.keyboard.press("8");
    await page.keyboard.press("Control+a");
    await widget(page, "filter.green").click();
    await shownCount(0);
    listed.resolve();
    await selected([first, third]);
    await page.unrouteAll({ behavior: "wait" });
    await widget(page, `photo.${first}`).click();
    await page.keyboard.press("9");
    await selected([third]);
    await widget(page, "filter.clear").click();
    await shownCount(total);
  });

  await t.step("moves on to the next photo even when a mark overtakes the filter that hides it", async () => {
    await widget(page, `photo.${first}`).click();
    await page.keyboard.press("8");
    await eventually(async () => assert.equal(await widget(page, `photo.${first}`).locator(".green").count(), 1));
    const marked = Promise.withResolvers<void>();
    await page.route("**/api/photos?*", (route) => marked.promise.then(() => route.continue()));
    await widget(page, "filter.green").click();
    await widget(page, `photo.${first}`).click();
    await Promise.all([page.waitForResponse(/api\/changes/), page.keyboard.press("9")]);
    marked.resolve();
    await shownCount(1);
    await eventually(async () => assert.deepEqual((await agent.tool("doc_inspect")).selection, [third]));
    await page.unrouteAll({ behavior: "wait" });
    await widget(page, "filter.clear").click();
    await shownCount(total);
  });

  await t.step("develops: a slider's drag is one step, and before shows the difference", async () => {
    await widget(page, `photo.${first}`).click();
    await page.keyboard.press("d");
    const picture = () =>
      page.locator(".stage canvas").evaluate((canvas) => (canvas as unknown as { toDataURL(): string }).toDataURL());
    await page.locator(".histogram path").first().waitFor({ state: "attached" });
    const unedited = await picture();
    await drag('[data-widget="light.exposure"]', [0.5, 0.5], [0.55, 0.5], [0.6, 0.5]);
    await eventually(async () => assert(Math.abs((await settings()).light.exposure - 1) < 0.1));
    const [step, earlier] = (await agent.run("edit.history")).steps;
    assert.deepEqual([step.actor, /exposure/.test(step.label), /exposure/.test(earlier.label)], [
      "person",
      true,
      false,
    ]);
    await eventually(async () => assert.notEqual(await picture(), unedited));
    await page.keyboard.press("\\");
    await eventually(async () => assert.equal(await picture(), unedited));
    await page.keyboard.press("\\");
    await widget(page, "light.contrast.value").fill("25");
    await page.keyboard.press("Enter");
    await eventually(async () => assert.equal((await settings()).light.contrast, 25));
  });

  await t.step("crops by a handle, draws a gradient and paints", async () => {
    await page.keyboard.press("r");
    await widget(page, "crop.top-left").waitFor();
    await drag("[data-stage]", [0, 0], [0.25, 0.2]);
    await eventually(async () =>
      assert.deepEqual((await settings()).crop.rect.map((edge: number) => edge.toFixed(2)), [
        "0.25",
        "0.20",
        "1.00",
        "1.00",
      ])
    );
    await page.keyboard.press("m");
    await drag("svg.overlay", [0.5, 0.1], [0.5, 0.5]);
    await widget(page, "mask.exposure").waitFor();
    await page.keyboard.press("k");
    await widget(page, "brush.size").waitFor();
    await drag("svg.overlay", [0.3, 0.7], [0.5, 0.8], [0.7, 0.7]);
    await eventually(async () =>
      assert.deepEqual((await settings()).masks.map(({ shapes: [{ kind }] }: never) => kind), ["linear", "brush"])
    );
    await page.keyboard.press("Escape");
  });

  await t.step("exports", async () => {
    await widget(page, "panel.export").click();
    await widget(page, "export.dir").fill(join(home.path, "out"));
    await widget(page, "export.run").click();
    await page.getByText("Exported 1 photo to").waitFor();
    assert.equal(readdirSync(join(home.path, "out")).length, 1);
  });

  await t.step(
    "sees an agent's change, as text, and takes it back; the agent cannot take back the person's",
    async () => {
      const html = '<img src=x onerror="document.title=1"><script>1</script>';
      await widget(page, "panel.info").click();
      await agent.tool("update_photos", { id: first, caption: html });
      await agent.tool("set_develop", { id: first, values: { "color.vibrance": 9 }, label: html });
      await page.locator(".history .agent").first().getByText(html).waitFor();
      await eventually(async () => assert.equal(await widget(page, "info.caption").inputValue(), html));
      await page.getByRole("button", { name: "Undo Set caption" }).click();
      await eventually(async () => assert.equal((await details(first)).caption, undefined));
      assert.equal((await agent.tool("undo", { steps: 50 })).undone.length, 1);
    },
  );

  await t.step("edits a caption of two lines while an agent moves to another photo", async () => {
    await agent.tool("update_photos", { id: first, caption: "One\nTwo" });
    await eventually(async () => assert.equal(await widget(page, "info.caption").inputValue(), "One\nTwo"));
    await widget(page, "info.caption").focus();
    await page.keyboard.press("Control+End");
    await page.keyboard.type(" bo");
    await agent.tool("set_develop", { id: third, values: { "color.vibrance": 5 }, label: "Elsewhere" });
    await page.locator(".history").getByText("Elsewhere").waitFor();
    await page.keyboard.type("xes");
    await page.keyboard.press("Enter");
    await eventually(async () => assert.equal((await details(first)).caption, "One\nTwo boxes"));
    assert.equal((await details(third)).flag, "none");
    await page.keyboard.press("Escape");
  });

  await t.step("every control has a name", async () => {
    for (const key of ["g", "d", "r", "k"]) {
      await page.keyboard.press(key);
      const { widgets } = await agent.tool("list_widgets");
      assert.deepEqual(widgets.filter(({ name }: { name: string }) => !/\w/.test(name)), []);
      assert.equal(await page.locator("button:not([data-widget]), :is(input, textarea):not([data-widget])").count(), 0);
    }
  });

  await t.step("nothing outside the page and the library can be read", async () => {
    const headers = { "Lighthand-Table": new URL(server.table).hash.slice(1) };
    for (
      const path of [
        "page/..%2Fwindows.ts",
        "page/%2e%2e/%2e%2e/deno.json",
        "page/main.tsx",
        "api/thumbnails/..%2F1",
        "api/thumbnails/999",
      ]
    ) {
      const response = await fetch(`${server.origin}/table/${path}`, { headers });
      assert(!response.ok && "error" in await response.json(), path);
    }
  });

  await t.step("the page says when the server has gone, and carries on when it is back", async () => {
    await server.stop();
    await page.getByText("Reconnecting").waitFor();
    await using _again = await serveLibrary(library, { home: home.path }, server.port);
    await page.getByText("Reconnecting").waitFor({ state: "detached" });
    await page.keyboard.press("2");
    await eventually(async () => assert.equal((await details(first)).rating, 2));
  });

  assert.deepEqual(problems, []);
});
