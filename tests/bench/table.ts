import { join } from "node:path";
import { openTable, widget } from "../support/browser.ts";
import { serveLibrary } from "../support/lighthand.ts";
import { scratchFolder } from "../support/scratch.ts";
import { sharedPhoto } from "../support/shared.ts";
import { httpAgent } from "../support/agent.ts";
import { median, type Row, sideBySide } from "./timing.ts";

/** In the page: moves the held slider, and resolves with the time until the canvas has its new picture. */
const MOVE_SLIDER = (x: number): string =>
  `new Promise((resolve) => {
    const draw = CanvasRenderingContext2D.prototype.drawImage, start = performance.now();
    CanvasRenderingContext2D.prototype.drawImage = function (...args) {
      CanvasRenderingContext2D.prototype.drawImage = draw;
      draw.apply(this, args);
      resolve(performance.now() - start);
    };
    dispatchEvent(new PointerEvent("pointermove", { clientX: ${x}, pointerId: 1 }));
  })`;

/** In the page: resolves once every thumbnail on show has its picture. */
const FILLED = `async () => {
  const full = () => document.querySelector(".thumbnail") && !document.querySelector(".thumbnail:not(:has(img))");
  do await new Promise(requestAnimationFrame); while (!full());
}`;

export async function* measure(): AsyncGenerator<Row> {
  yield* slider();
  yield* grid();
}

async function* slider(): AsyncGenerator<Row> {
  using home = scratchFolder();
  const library = ["--library", join(home.path, "library"), sharedPhoto("camera/kodak-az521-16mp.jpg")];
  await using server = await serveLibrary(library, { home: home.path });
  await using agent = await httpAgent(server);
  await agent.run("develop.set", {
    values: {
      "light.contrast": 15,
      "light.highlights": -40,
      "light.shadows": 30,
      "color.vibrance": 20,
      "effects.clarity": 20,
    },
  });
  await using table = await openTable(server.table, { routable: false });
  const { page } = table;
  await page.keyboard.press("d");
  await page.locator(".histogram path").first().waitFor({ state: "attached" });
  const size = Number(await page.locator(".stage canvas").getAttribute("width"));
  const box = (await widget(page, "light.exposure").boundingBox())!;
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.down();

  const [onPage, bare]: number[][] = [[], []];
  for (let run = 0; run < 41; run++) {
    await page.waitForTimeout(60);
    onPage.push(await page.evaluate(MOVE_SLIDER(box.x + box.width / 2 + run - 20.5)));
    await page.waitForTimeout(60);
    const body = JSON.stringify({ size, format: "jpeg", settings: { "light.exposure": run / 41 } });
    const init = { method: "POST", headers: { Authorization: `Bearer ${server.token}` }, body };
    bare.push(
      ...await sideBySide(1, async () => (await fetch(`${server.origin}/v1/commands/photo.render`, init)).bytes()),
    );
  }
  const job = "From moving a slider to the new picture on the page";
  yield {
    job,
    note: `${size} px`,
    ours: median(onPage),
    theirs: median(bare),
    against: "the bare render",
    target: 1.5,
  };
}

async function* grid(): AsyncGenerator<Row> {
  const times: number[][] = [];
  for (const count of [1000, 100_000]) {
    using home = scratchFolder();
    await using server = await serveLibrary(["--demo"], { home: home.path });
    await using agent = await httpAgent(server);
    // Virtual copies are whole photos to the grid, and share their thumbnails, so only the grid is timed.
    for (let total = 0; (total = (await agent.tool("doc_inspect")).counts.photos) < count;) {
      await agent.run("photo.virtualCopy", {
        ids: Array.from({ length: Math.min(total, count - total) }, (_, at) => at + 1),
      });
    }
    await agent.image("contact_sheet", { ids: Array.from({ length: 20 }, (_, at) => at + 1) });
    await using table = await openTable(server.table, { routable: false });
    const { page } = table;
    const open = async () => void (await page.reload(), await page.evaluate(`(${FILLED})()`));
    const scroll = (run: number) =>
      page.evaluate(`(async (grid) => {
        grid.scrollTop = grid.scrollHeight * ${(run * 0.37 + 0.2) % 0.95};
        await new Promise(requestAnimationFrame);
        await (${FILLED})();
      })(document.querySelector(".grid"))`);
    times.push([...await sideBySide(9, open), ...await sideBySide(15, scroll)]);
  }
  const against = "with 1,000";
  yield { job: "Open a grid of 100,000 photos", ours: times[1][0], theirs: times[0][0], against, target: 1.5 };
  yield { job: "Jump to a new screenful of it", ours: times[1][1], theirs: times[0][1], against, target: 1.5 };
}
