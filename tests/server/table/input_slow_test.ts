import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { writePhoto } from "../../lightroom/rig.ts";
import { widget, withoutBrowser } from "../../support/browser.ts";
import { eventually } from "../../support/eventually.ts";
import { startTable } from "./rig.ts";

Deno.test("a person's input is never lost or misplaced", { ignore: withoutBrowser }, async (t) => {
  await using table = await startTable();
  const { agent, page, find, press, becomes, details, settings, hold, drag, stage, thumbnails, all } = table;
  const step = (name, check) => table.step(t, name, check);
  const exposure = async (id) => (await settings(id)).light.exposure;
  const each = (field, ids = all) => Promise.all(ids.map(async (id) => (await details(id))[field]));
  const masks = async (id) => (await settings(id)).masks ?? [];
  const picture = () => page.locator(".stage canvas").evaluate((canvas) => canvas.toDataURL());
  const develop = async (key = "d", ready = "light.exposure") => {
    await press(key);
    await find(ready).waitFor();
  };

  await step("a held slider's value goes to its photo, whatever an agent selects, and on Escape", async () => {
    await develop();
    await hold(find("light.exposure"), [0.5, 0.5], [0.6, 0.5]);
    await agent.tool("set_develop", { id: 2, values: { "color.vibrance": 5 } });
    await agent.tool("select_photos", { ids: [3] });
    await page.getByText("is on photo-3.jpg").waitFor();
    await page.mouse.up();
    await becomes(() => exposure(1), 1);
    await hold(find("light.exposure"), [0.6, 0.5], [0.7, 0.5]);
    await press("Escape");
    await becomes(() => exposure(1), 2);
    await page.mouse.up();

    const render = page.waitForRequest((request) => /render/.test(request.url()) && request.postDataJSON().id === 3);
    await find("follow").click();
    assert.equal((await render).postDataJSON().settings, undefined);
    assert.deepEqual([await thumbnails(".active"), await exposure(2), await exposure(3)], [[3], 0, 0]);
  });

  await step("an agent's look at another photo does not bend a stroke", async () => {
    await develop("k", "brush.size");
    await hold(stage, [0.4, 0.5], [0.5, 0.5]);
    await agent.tool("get_develop", { id: 4 });
    await find("follow").waitFor();
    await page.mouse.up();
    await becomes(async () => (await masks(1)).length, 1);
    assert((await masks(1))[0].shapes[0].points.flat().every((at) => at > 0.39 && at < 0.51));
  });

  await step("neither an import nor a new view moves a person who is culling; a watcher follows", async () => {
    await press("ArrowRight");
    const { set } = await agent.tool("import", { paths: [await writePhoto(table.at("more", "a.jpg"), 40)] });
    await agent.run("library.source", { filter: { ratingMin: 5 } });
    await find("follow").waitFor();
    await press("x");
    await becomes(() => each("flag", [2, 9]), ["reject", "none"]);
    await agent.run("photo.remove", { set });
    await find("follow").click();
    await becomes(thumbnails, []);
    await agent.run("library.source");
    await agent.tool("select_photos", { ids: [5] });
    await becomes(() => thumbnails(".active"), [5]);
  });

  await step("an agent cannot drive the window while the person's hands are on it", async () => {
    await find("info.caption").pressSequentially("half a");
    assert.match(await agent.refusal("set_ui", { state: { view: "compare" } }), /person is working/);
    await page.keyboard.type(" caption");
    await find("follow").click();
    await page.locator(".compare").waitFor();
    await becomes(() => each("caption", [1]), ["half a caption"]);
  });

  await step("what is done while the server is away is saved when it is back, and the page recovers", async () => {
    await find("info.caption").pressSequentially("Typed in the dark");
    await table.stop();
    await page.getByText("Lighthand is not running").waitFor();
    await find("photo.2").click();
    await press("p", "ArrowRight", "3");
    for (let times = 0; times < 5; times++) await find("thumbnails.larger").click();
    await page.getByText("3 changes will be saved").waitFor();
    await page.getByRole("option", { name: "photo-2.jpg, pick" }).waitFor();
    await table.restart();
    await table.saved();
    assert.deepEqual([(await details(1)).caption, (await details(2)).flag, (await details(3)).rating], [
      "Typed in the dark",
      "pick",
      3,
    ]);
    await becomes(() => page.getByText(/not running|Unavailable/).count(), 0);
    await becomes(() => thumbnails(":not(:has(img))"), []);
  });

  await step("a change whose answer was lost is made once, and a reload loses neither queue nor draft", async () => {
    await press("1", "2");
    await table.saved();
    await page.route("**/api/changes?*", (route) => route.fetch().then(() => route.abort()));
    await press("Control+z", "p");
    await becomes(() => each("rating", [1]), [1]);
    await find("info.title").pressSequentially("Unfinished");
    await page.unrouteAll({ behavior: "wait" });
    await page.reload();
    await becomes(() => each("title", [1]), ["Unfinished"]);
    assert.partialDeepStrictEqual(await details(1), { rating: 1, flag: "pick" });
  });

  await step("a list whose answer was dropped is asked for again", async () => {
    await page.route("**/api/photos?*", (route) => route.abort(), { times: 1 });
    await page.reload();
    await becomes(thumbnails, all);
    await becomes(() => page.getByText(/not running/).count(), 0);
  });

  await step("a refused list of keywords stays in its field, and half a name is not saved", async () => {
    await find("info.keywords").fill("beach, bad|one, dog");
    await press("Enter");
    await page.getByText('"bad|one" is not a valid keyword').waitFor();
    assert.equal(await find("info.keywords").inputValue(), "beach, bad|one, dog");
    await find("info.keywords").fill("sunse");
    await find("collection.add").fill("Holi");
    await find("photo.1").click();
    await press("1");
    await becomes(() => each("rating", [1]), [1]);
    assert.deepEqual([(await details(1)).keywords, (await agent.tool("list_collections")).collections], [[], []]);
    assert.equal(await find("info.keywords").inputValue(), "sunse");
  });

  await step("typing goes on as text after Enter and when an agent selects; an IME's Enter is its own", async () => {
    await find("info.keywords").click();
    await page.keyboard.type("dog\npixel");
    await agent.tool("select_photos", { ids: [2] });
    await find("follow").waitFor();
    await page.keyboard.type(" 5x\n");
    await becomes(() => each("keywords", [1, 2]), [["dog", "pixel 5x"], []]);
    assert.deepEqual([await each("flag", [1, 2]), await each("rating", [1, 2])], [["none", "none"], [0, 0]]);
    const session = await page.context().newCDPSession(page);
    await session.send("Input.imeSetComposition", { text: "とうきょう", selectionStart: 5, selectionEnd: 5 });
    await session.send("Input.dispatchKeyEvent", { type: "keyDown", key: "Enter", windowsVirtualKeyCode: 229 });
    await session.send("Input.insertText", { text: "東京" });
    await press("Enter");
    await becomes(() => each("keywords", [1]), [["dog", "pixel 5x", "東京"]]);
  });

  await step("an export holds up no edit, and outlasts a reload", async () => {
    const { ids } = await agent.run("photo.virtualCopy", { ids: all });
    await becomes(async () => (await thumbnails()).length, 16);
    await press("Control+a", "Control+Shift+e");
    await find("export.dir").fill(table.at("slow"));
    await find("export.format.avif").click();
    await find("export.run").click();
    await find("photo.2").click();
    await press("4");
    await becomes(() => each("rating", [2]), [4]);
    assert.equal(await find("task.cancel").count(), 1);
    await page.reload();
    await page.getByText("Exported 16 photos").waitFor({ timeout: 60_000 });
    assert.equal(readdirSync(table.at("slow")).length, 16);
    await find("task.dismiss").click();
    await agent.run("photo.remove", { ids });
  });

  await step("every quick stroke is kept in one mask, which stays with its photo", async () => {
    await agent.run("mask.add", { id: 2, shapes: [{ kind: "brush", points: [[0.1, 0.1]], size: 0.1 }], adjust: {} });
    await table.slowDown(40);
    await develop("k", "brush.size");
    for (let stroke = 1; stroke <= 18; stroke++) await drag(stage, [stroke / 20, 0.2], [stroke / 20, 0.4]);
    await press("ArrowRight");
    await find("mask.1").waitFor();
    await becomes(() => find("mask.exposure").count(), 0);
    await drag(stage, [0.5, 0.5], [0.6, 0.6]);
    await table.saved();
    const strokes = async (id) => (await masks(id)).map(({ shapes }) => shapes.length);
    assert.deepEqual([await strokes(1), await strokes(2)], [[18], [1, 1]]);
  });

  await step("twenty quick arrows move a slider by twenty", async () => {
    await table.slowDown();
    await develop();
    await find("light.contrast").focus();
    await press(...Array(20).fill("ArrowRight"));
    await table.saved();
    assert.equal((await settings(1)).light.contrast, 20);
  });

  await step("five quick presses of U unflag five picks, in a filter or a smart collection", async () => {
    await agent.tool("manage_collection", { action: "create", name: "Picks", filter: { flag: "pick" } });
    await table.slowDown();
    for (const opener of ["collection.Picks", "filter.pick"]) {
      await agent.tool("update_photos", { ids: all.slice(0, 7), flag: "pick" });
      await find("source.all").click();
      await find(opener).click();
      await becomes(thumbnails, all.slice(0, 7));
      await find("photo.1").click();
      await press(..."uuuuu");
      await table.saved();
      await becomes(thumbnails, [6, 7]);
      assert.deepEqual(await each("flag"), [...Array(5).fill("none"), "pick", "pick", "none"]);
    }
  });

  await step("a search survives a quick click on a filter", async () => {
    await agent.tool("update_photos", { ids: [3, 4], rating: 2 });
    await page.route("**/api/**", (route) => setTimeout(() => route.continue().catch(() => {}), 100));
    await find("filter.text").fill("photo-3");
    await find("filter.stars2").click();
    await becomes(async () => (await agent.tool("doc_inspect")).filter, { text: "photo-3", ratingMin: 2 });
    await becomes(thumbnails, [3]);
  });

  await step("text and presets go to the whole selection, or say that they do not", async () => {
    await find("photo.3").click({ modifiers: ["Shift"] });
    await find("info.copyright").fill("© Me");
    await find("section.presets").click();
    await find("preset.classic-mono").click();
    await becomes(() => each("edited", [1, 2, 3, 4]), [true, true, true, false]);
    assert.deepEqual(await each("copyright", [1, 2, 3, 4]), ["© Me", "© Me", "© Me", undefined]);
    await develop();
    assert.equal(await find("scope.photo").getAttribute("aria-pressed"), "true");
    await find("develop.reset").click();
    await becomes(() => each("edited", [1, 2, 3]), [true, true, false]);
    await find("scope.selection").click();
    await find("develop.reset").click();
    await becomes(() => each("edited", [1, 2, 3]), [false, false, false]);
  });

  await step("photos that an agent takes out of the view, or selects outside it, take no marks or text", async () => {
    await agent.tool("update_photos", { ids: [1, 2, 3], label: "red" });
    await find("filter.red").click();
    await becomes(thumbnails, [1, 2, 3]);
    await press("Control+a");
    await agent.tool("update_photos", { id: 2, label: "blue" });
    await becomes(thumbnails, [1, 3]);
    await press("5");
    await becomes(() => each("rating", [1, 2, 3]), [5, 0, 5]);
    await agent.tool("select_photos", { ids: [3, 4] });
    await find("follow").click();
    await find("info.title").fill("Seen");
    await press("Enter");
    await becomes(() => each("title", [3, 4]), ["Seen", undefined]);
  });

  await step("neither a double click on Undo nor a later Enter redoes the step", async () => {
    await press("3");
    await table.saved();
    const [{ step }] = await table.steps();
    const { x, y } = await find(`history.${step}`).boundingBox();
    await page.mouse.click(x + 9, y + 9);
    await page.getByRole("button", { name: "Redo Rate 3 stars" }).waitFor();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await press("Enter", "p");
    await becomes(() => each("flag", [1]), ["pick"]);
    assert.equal((await details(1)).rating, 0);
  });

  await step("on a slider, a double click only resets; a right click and a click on the knob do nothing", async () => {
    await agent.tool("set_develop", { id: 1, values: { "light.exposure": 1, "light.contrast": 20 } });
    await develop();
    await becomes(() => find("light.contrast.value").inputValue(), "20");
    const [{ step: last }] = await table.steps();
    const { width } = await find("light.contrast").boundingBox();
    await find("light.contrast").click({ button: "right", position: { x: 5, y: 10 } });
    await find("light.contrast").click({ position: { x: 0.6 * width + 4, y: 10 } });
    await find("light.exposure").dblclick({ position: { x: 10, y: 10 }, delay: 60 });
    await table.saved();
    const made = (await table.steps()).filter(({ step }) => step > last);
    assert.deepEqual(made.map(({ label }) => label), ["Set light.exposure to 0"]);
  });

  await step("a stroke lands under the pointer on a photo with corrected perspective", async () => {
    await agent.tool("set_develop", { id: 1, values: { "geometry.vertical": -40 } });
    await develop("k", "brush.size");
    await drag(stage, [0.2, 0.2], [0.2, 0.2]);
    const reddest = () =>
      page.locator(".stage canvas").evaluate((canvas) => {
        const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const red = [...Array(width * height).keys()].filter((at) => data[4 * at] - data[4 * at + 1] > 40);
        const mean = (of) => red.reduce((sum, at) => sum + of(at), 0) / red.length;
        return [mean((at) => at % width) / width, mean((at) => at / width) / height];
      });
    await eventually(async () => assert((await reddest()).every((at) => Math.abs(at - 0.2) < 0.01)));
  });

  await step("a straightened crop keeps its size as it is moved, and Before keeps its shape", async () => {
    await agent.tool("crop", { id: 1, rect: [0.3, 0.2, 0.7, 0.8], angle: 12 });
    await agent.tool("set_develop", { id: 1, values: { "light.exposure": 1 } });
    await develop("r", "crop.whole");
    await page.getByText("192 × 192").waitFor();
    for (const to of [[3, -2], [-3, 3], [0.5, -3]]) await drag(find("crop.whole"), [0.5, 0.5], to);
    await table.saved();
    const [x0, y0, x1, y1] = (await settings(1)).crop.rect;
    assert(Math.abs(x1 - x0 - 0.4) < 1e-4 && Math.abs(y1 - y0 - 0.6) < 1e-4 && y0 < 0.15);
    const after = await picture();
    await press("\\");
    await eventually(async () => assert.notEqual(await picture(), after));
    assert.equal(await page.locator(".stage canvas").evaluate(({ width, height }) => width / height), 1.5);
  });

  await step("eight tabs all show photos and save marks, each in its own place", async () => {
    const tabs = [];
    for (let count = 0; count < 7; count++) {
      tabs.push(await page.context().newPage());
      await tabs.at(-1).goto(table.link);
      await tabs.at(-1).locator(".thumbnail img").first().waitFor();
    }
    await widget(tabs.at(-1), "photo.6").click();
    await tabs.at(-1).keyboard.press("2");
    await page.getByRole("option", { name: "photo-6.jpg, 2 stars" }).waitFor();
    await press("4");
    await becomes(() => each("rating", [1, 6]), [4, 2]);
    for (const tab of tabs) await tab.close();
  });
});
