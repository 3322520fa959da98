import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { launchBrowser, withoutBrowser } from "../../support/browser.ts";
import { eventually } from "../../support/eventually.ts";
import { movieBytes } from "../../support/videos.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

Deno.test(
  "a client marks favourites offline, and their list finds those photos",
  { ignore: withoutBrowser },
  async () => {
    await using lib = await scratchLibrary();
    await lib.add("one/IMG_1.jpg", "two/IMG_1.jpg", "one/a, b #1 & <c>.jpg", "one/IMG_4.jpg");
    await lib.run("library.import", { paths: [lib.write("one/clip.mp4", movieBytes())] });
    const title = '</title><img src=x onerror="document.title=1">';
    await lib.run("photo.update", { id: 3, title, caption: `"${title}`, copyright: title });
    const { gallery } = await lib.run("app.export", { ids: [1, 2, 3, 4, 5], dir: lib.at("client"), gallery: title });

    await using browser = await launchBrowser();
    const context = await browser.newContext({ offline: true, permissions: ["clipboard-read", "clipboard-write"] });
    const page = await context.newPage();
    const problems = [];
    page.on("pageerror", (error) => problems.push(error));
    page.on("console", (entry) => /Security Policy/.test(entry.text()) && problems.push(entry.text()));
    await page.goto(pathToFileURL(gallery).href);
    assert.deepEqual([await page.title(), await page.locator("figure").count()], [title, 5]);
    await page.waitForFunction(() =>
      [...document.querySelectorAll("figure img")].every((it) => it.naturalWidth === 48)
    );

    await page.locator('input[value="IMG_1.jpg #2"]').check();
    await page.locator('figure:has([value="IMG_1.jpg #2"]) img').click();
    await page.keyboard.press("ArrowRight");
    await page.locator("#mark").click();
    await page.reload();
    await page.locator("#only").check();
    await eventually(async () => assert.equal(await page.locator("figure:visible").count(), 2));
    await page.locator("#copy").click();
    await page.getByText("The list is copied").waitFor();
    const names = await page.evaluate(() => navigator.clipboard.readText());
    assert.deepEqual((await lib.run("catalog.query", { filter: { names } })).photos.map(({ id }) => id), [2, 3]);
    assert.deepEqual(problems, []);
  },
);

Deno.test("a gallery keeps the client's marks", { ignore: withoutBrowser }, async (t) => {
  await using lib = await scratchLibrary();
  await lib.add("a.jpg", "b.jpg", "c.jpg");
  const { gallery } = await lib.run("app.export", { ids: [1, 2, 3], dir: lib.at("client"), gallery: true });
  await using browser = await launchBrowser();
  const open = async (context) => {
    const page = await context.newPage();
    await page.goto(pathToFileURL(gallery).href);
    return page;
  };
  const box = (page, name) => page.locator(`input[value="${name}"]`);
  const marked = (page) => page.locator("figure :checked").evaluateAll((boxes) => boxes.map((it) => it.value));
  const expectAfterReload = async (page, names) => {
    await page.reload();
    await eventually(async () => assert.deepEqual(await marked(page), names));
  };

  await t.step("when Chromium drops what a page from disk writes to localStorage", async () => {
    await using context = await browser.newContext();
    await context.addInitScript("Storage.prototype.setItem = () => {}");
    const page = await open(context);
    await box(page, "a.jpg").check();
    await box(page, "b.jpg").check();
    await box(page, "a.jpg").uncheck();
    await expectAfterReload(page, ["b.jpg"]);
  });

  await t.step("from two tabs", async () => {
    await using context = await browser.newContext();
    const [first, second] = [await open(context), await open(context)];
    await box(first, "a.jpg").check();
    await box(second, "c.jpg").check();
    await expectAfterReload(first, ["a.jpg", "c.jpg"]);
  });

  await t.step("until the page closes, in a browser that stores nothing", async () => {
    await using context = await browser.newContext();
    await context.addInitScript(`IDBFactory.prototype.open = () => { throw new DOMException("", "SecurityError") }`);
    const page = await open(context);
    await box(page, "b.jpg").check();
    await page.locator("#copy").click();
    assert.equal(await page.locator("textarea").inputValue(), "b.jpg");
  });
});
