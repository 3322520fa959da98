import assert from "node:assert/strict";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { writePhoto } from "../../lightroom/rig.ts";
import { withoutBrowser } from "../../support/browser.ts";
import { eventually } from "../../support/eventually.ts";
import { startTable } from "./rig.ts";

Deno.test("the light table's tools", { ignore: withoutBrowser }, async (t) => {
  await using table = await startTable(12);
  const { agent, page, find, press, becomes, details, settings, drag, stage, thumbnails, at, all } = table;
  const step = (name, check) => table.step(t, name, check);
  const selected = () => thumbnails("[aria-selected=true]");
  const collections = async () => (await agent.tool("list_collections")).collections.map((it) => [it.path, it.count]);
  const near = (actual, expected) => assert(Math.abs(actual - expected) < 0.011, `${actual} is not ${expected}`);

  await step("Shift extends a selection from where it began, and shrinks it again", async () => {
    await find("photo.3").click();
    await press("Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft");
    assert.deepEqual(await selected(), [3, 4]);
    await find("photo.1").click({ modifiers: ["Shift"] });
    assert.deepEqual(await selected(), [1, 2, 3]);
    await press("Shift+ArrowDown");
    assert.deepEqual(await selected(), [3, 4, 5, 6]);
    await press("Shift+End");
    assert.deepEqual(await selected(), all.slice(2));
  });

  await step("collections are filled without retyping, emptied, renamed and deleted, and sort naturally", async () => {
    for (const name of ["Day 10", "Day 2"]) await agent.tool("manage_collection", { action: "create", name });
    await find("photo.3").click({ modifiers: ["Shift"] });
    await find("collection.addTo.Day 2").click();
    assert.deepEqual(await page.locator('[data-widget^="collection.Day"] span').allTextContents(), ["Day 2", "Day 10"]);
    await find("collection.Day 2").click();
    await becomes(thumbnails, [1, 2, 3]);
    await find("photo.2").click();
    await find("collection.remove").click();
    await becomes(selected, [3]);
    await find("collection.rename").click();
    await page.keyboard.type("Best\n");
    await page.locator('[data-widget="collection.Best"][aria-pressed=true]').waitFor();
    await becomes(thumbnails, [1, 3]);
    await find("collection.delete").click();
    await becomes(collections, [["Day 10", 0]]);
    await becomes(thumbnails, all);
  });

  await step("compared photos pan together at 100%, and the next photo keeps the zoom and place", async () => {
    await page.setViewportSize({ width: 900, height: 420 });
    const regions = new Map();
    const note = (request) =>
      /render/.test(request.url()) && regions.set(request.postDataJSON().id, request.postDataJSON().region);
    page.on("request", note);
    await press("Shift+ArrowRight", "c", "z");
    await drag(page.locator(".candidate .stage.zoomed").first(), [0.7, 0.7], [0.1, 0.1]);
    await eventually(() => assert(regions.get(1)[2] > 0.999 && String(regions.get(1)) === String(regions.get(2))));
    await find("mode.detail").click();
    await press("ArrowRight", "ArrowRight");
    await eventually(() => assert(regions.get(3)[3] > 0.999 && regions.get(3)[1] > 0));
    page.off("request", note);
  });

  await step("an edit is copied and pasted to many, without its crop", async () => {
    await agent.tool("set_develop", { id: 1, values: { "light.shadows": 30, "crop.angle": 3 } });
    await press("Control+c", "ArrowRight", "Shift+ArrowRight", "Control+v");
    await becomes(async () => (await settings(3)).light.shadows, 30);
    assert.deepEqual([(await settings(2)).light.shadows, (await settings(2)).crop], [30, undefined]);
  });

  await step("the tone curve shows an agent's points, and takes the person's", async () => {
    await agent.tool("set_develop", { id: 1, settings: { curve: { master: [[0, 0], [64, 40], [255, 255]] } } });
    await press("d");
    await find("section.curve").click();
    await page.getByRole("button", { name: "makes 64 into 40" }).scrollIntoViewIfNeeded();
    await drag(page.locator(".graph svg"), [0.7, 0.3], [0.8, 0.1]);
    await find("curve.point.1").dblclick();
    await table.saved();
    const { master } = (await settings(1)).curve;
    assert.equal(master.length, 3);
    near(master[1][0] / 255, 0.8);
    near(master[1][1] / 255, 0.9);
  });

  await step("a crop keeps its ratio while it is dragged, and says what it is", async () => {
    await press("r");
    await find("crop.aspect.4:5").click();
    await page.getByText("256 × 320 · 4:5").waitFor();
    await drag(find("crop.bottom-right"), [0.5, 0.5], [-2, -9]);
    await table.saved();
    const [x0, y0, x1, y1] = (await settings(1)).crop.rect;
    near((x1 - x0) * 480 / ((y1 - y0) * 320), 0.8);
    assert(y1 < 0.9);
  });

  await step("a mask is seen, moved, resized, erased from and deleted", async () => {
    const shapes = async () => (await table.saved(), (await settings(1)).masks?.[0].shapes);
    await press("Shift+M");
    await find("mask.add").waitFor();
    const overlay = page.waitForResponse((it) => it.ok() && /"overlay"/.test(it.request().postData() ?? ""));
    await drag(stage, [0.3, 0.3], [0.4, 0.5]);
    await overlay;
    await drag(stage, [0.3, 0.3], [0.5, 0.5]);
    await drag(stage, [0.6, 0.5], [0.8, 0.5]);
    const [{ center, radius }] = await shapes();
    [...center, ...radius].forEach((value, index) => near(value, [0.5, 0.5, 0.3, 0.2][index]));
    await press("k");
    await find("brush.erase").click();
    await drag(stage, [0.5, 0.4], [0.5, 0.6]);
    await find("brush.move").click();
    await drag(stage, [0.1, 0.1], [0.2, 0.1]);
    const [moved, erased] = await shapes();
    assert.equal(erased.op, "subtract");
    near(moved.center[0], 0.6);
    near(erased.points[0][0], 0.6);
    await find("mask.remove").click();
    assert.equal(await shapes(), undefined);
  });

  await step("masks by content are asked for as tasks, in shapes that the engine takes", async () => {
    const asked = [];
    // The models are tested elsewhere, and are a large download.
    await page.route(
      "**/api/changes?*",
      (route) => (asked.push(route.request().postDataJSON()), route.fulfill({ json: {} })),
    );
    await press("Shift+W");
    await find("mask.find.sky").click();
    await drag(stage, [0.5, 0.5], [0.25, 0.25]);
    await table.saved();
    assert.deepEqual(asked.map(({ params, taskTitle }) => [params.shapes[0].kind, taskTitle]), [
      ["sky", "Finding the sky"],
      ["object", "Finding the object"],
    ]);
    for (const { params } of asked) {
      await agent.run("develop.set", { id: 1, settings: { masks: [{ ...params, id: 1 }] }, dryRun: true });
    }
  });

  await step("every preset is offered", async () => {
    await agent.tool("set_develop", { id: 1, values: { "light.shadows": 30 } });
    const create = (index) => ({ id: "preset.create", params: { name: `Look ${index}`, id: 1 } });
    assert.equal((await agent.tool("command_batch", { steps: [...Array(55).keys()].map(create) })).failed, 0);
    await find("section.presets").click();
    await becomes(() => page.locator('[data-widget^="preset."]').count(), (await agent.run("presets.list")).total);
  });

  await step("an export's report stays, and gives the real folder, new names and failures", async () => {
    await agent.tool("export", { id: 1, dir: at("out"), longEdge: 100 });
    Deno.renameSync(at("shoot", "photo-3.jpg"), at("away.jpg"));
    await find("photo.3").click({ modifiers: ["Shift"] });
    // The preset that was chosen last has been deleted since, so the panel's own options count.
    await page.evaluate(`localStorage.export = '{"preset": "Deleted"}'`);
    await page.reload();
    await find("photo.1").waitFor();
    await find("panel.export").click();
    await find("export.dir").fill("out");
    await find("export.longEdge.1080").click();
    await find("export.run").click();
    await page.getByText(`Exported 2 photos to ${realpathSync(at("out"))}`).waitFor();
    Deno.renameSync(at("away.jpg"), at("shoot", "photo-3.jpg"));
    await press("1");
    await page.reload();
    await page.getByText("photo-1.jpg became photo-1-2.jpg").waitFor();
    await page.locator(".report").getByText(/^photo-3\.jpg: /).waitFor();
    assert.doesNotMatch(await page.locator(".report").innerText(), /photo\.relink|dontEnlarge/);
    await find("task.dismiss").click();

    await find("panel.export").click();
    assert.equal(await find("export.dir").inputValue(), "out");
    assert.equal(await find("export.longEdge.1080").getAttribute("aria-pressed"), "true");
    await find("export.dir").fill("cancelled");
    await find("export.format.avif").click();
    await press("Control+a");
    await find("export.run").click();
    await page.getByText(/Export: \d+ of 12/).waitFor();
    await find("task.cancel").click();
    await page.getByText("Export was cancelled").waitFor();
    assert(!existsSync(at("cancelled")) || readdirSync(at("cancelled")).length < 12);
    await find("task.dismiss").click();
  });

  await step("the history goes all the way back, and names the photo, the client and what an undo left", async () => {
    await agent.tool("set_develop", { id: 2, values: { "light.exposure": 0.5 } });
    await agent.tool("set_develop", { id: 2, values: { "light.exposure": 1 } });
    const rate = (index) => ({ id: "photo.rate", params: { id: 4, rating: 1 + index % 2 } });
    await agent.tool("command_batch", { steps: [...Array(110).keys()].map(rate) });
    await find("history.more").click();
    await becomes(() => page.locator(".history li").count(), 100);
    await find("history.more").click();
    const entry = page.locator(".history li", { hasText: "Set Exposure to 0.5" });
    await entry.getByText("photo-2.jpg").waitFor();
    await entry.getByText("some-chat").waitFor();
    await entry.getByRole("button").click();
    await entry.getByText("Left alone in photo-2.jpg. Exposure: It has been changed since.").waitFor();
  });

  await step("every filter shows and can be taken off, and a keyword is found as its chip shows it", async () => {
    await agent.tool("update_photos", { id: 5, addKeywords: ["Trips > Rome"] });
    await agent.run("library.source", { filter: { ratingMax: 0, edited: false, fileType: "jpeg", isoMin: 0 } });
    await find("follow").click();
    await find("filter.remove.isoMin").click();
    await find("filter.text").fill("Trips > Rome");
    await press("Enter");
    await becomes(thumbnails, [5]);
    assert.deepEqual((await page.locator(".conditions button").allTextContents()).sort(), [
      "Clear",
      "JPEG files ×",
      "Unedited ×",
      "Unrated ×",
      "“Trips > Rome” ×",
    ]);
  });

  await step("nothing is cut off or out of the window at 720 px", async () => {
    await page.setViewportSize({ width: 720, height: 800 });
    await agent.tool("select_photos", { ids: [2] });
    await find("follow").waitFor();
    const overflowing = () =>
      page.locator("header, aside, main, .bar, .choice, button, .slider .name, h2").evaluateAll((all) =>
        all.filter((it) => it.scrollWidth > it.clientWidth + 1 || it.getBoundingClientRect().right > 721)
          .map((it) => it.outerHTML.slice(0, 80))
      );
    for (const key of ["g", "c", "e", "d", "r", "k", "Shift+W", "Control+Shift+e"]) {
      await press(key);
      await agent.tool("inspect_ui");
      assert.deepEqual(await overflowing(), [], key);
    }
    await find("sidebar").click();
    await find("source.all").click();
  });

  await step("the empty page imports a folder and tells how to connect; its folders can be opened", async () => {
    await agent.run("photo.remove", { ids: all });
    await page.getByText("lighthand mcp --connect").waitFor();
    for (const day of [10, 2]) await writePhoto(at("trip", `day ${day}`, "a.jpg"), 20 + day);
    await find("welcome.import").fill(`"${at("trip")}"`);
    await press("Enter");
    await page.getByText("Imported 2 photos").waitFor();
    await becomes(() => page.locator('[data-widget^="folder."] span').allTextContents(), ["trip", "day 2", "day 10"]);
    await page.locator('[data-widget$="day 10"]').click();
    await becomes(async () => (await thumbnails()).length, 1);
    assert.match((await details((await thumbnails())[0])).path, /day 10/);
  });
});
