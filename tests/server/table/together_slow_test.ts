import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { withoutBrowser } from "../../support/browser.ts";
import { startTable } from "./rig.ts";

const SEEDS = [1, 2];
const PHOTOS = 6;

const among = (...values) => fc.constantFrom(...values);
const actions = (kinds, count, seed) =>
  fc.sample(fc.tuple(among(...kinds), fc.noBias(fc.integer({ min: 1, max: 5 }))), { seed, numRuns: count });

Deno.test("a person and an agent at once lose no input", { ignore: withoutBrowser }, async (t) => {
  await using table = await startTable(PHOTOS);
  const { agent, page, find, press, details, settings, all } = table;

  for (const seed of SEEDS) {
    await table.step(t, `seed ${seed}, with slow and lost answers`, async () => {
      const fresh = () => ({ rating: 0, flag: "none", caption: undefined, contrast: 0, strokes: 0, keywords: [] });
      const expected = Object.fromEntries(all.map((id) => [id, fresh()]));
      const vibrance = Object.fromEntries(all.map((id) => [id, 0]));
      let on = 1;
      let words = 0;

      const faults = await fc.sample(fc.noBias(fc.nat(60)), { seed, numRuns: 500 });
      await page.route("**/api/changes?*", async (route) => {
        const fault = faults.pop() ?? 1;
        await sleep(fault);
        await (fault % 20 === 0 ? route.fetch().then(() => route.abort()) : route.continue()).catch(() => {});
      });
      const open = async (key, ready) => {
        await press("e", key);
        await page.locator(`:not([inert]) > .tool-controls [data-widget="${ready}"]`).waitFor();
      };
      const leave = () => page.evaluate("document.activeElement.blur()");

      const person = {
        next: () => (on = Math.min(PHOTOS, on + 1), press("ArrowRight")),
        back: () => (on = Math.max(1, on - 1), press("ArrowLeft")),
        rate: (stars) => (expected[on].rating = stars, press(String(stars))),
        flag: (n) => (expected[on].flag = ["pick", "reject", "none"][n % 3], press("pxu"[n % 3])),
        async caption() {
          await press("e");
          await find("info.caption").fill("");
          await page.keyboard.type(expected[on].caption = `pix ${++words}`);
          await leave();
        },
        async keyword() {
          await press("e");
          await find("info.keywords").click();
          expected[on].keywords.push(`up${seed}x${++words}`);
          await page.keyboard.type(`${expected[on].keywords.at(-1)}\n`);
          await press("Escape");
        },
        async nudge(times) {
          await open("d", "develop.auto");
          await find("light.contrast").focus();
          await press(...Array(times).fill("ArrowRight"));
          expected[on].contrast += times;
          await leave();
        },
        async paint(times) {
          await open("k", "brush.size");
          for (let n = 1; n <= times; n++) await table.drag(table.stage, [n / 7, 0.3], [n / 7, 0.6]);
          expected[on].strokes += times;
        },
      };
      const meddling = {
        select: (id) => agent.tool("select_photos", { ids: [id] }),
        look: (id) => agent.tool("get_develop", { id }),
        develop: (id) => agent.tool("set_develop", { id, values: { "color.vibrance": ++vibrance[id] } }),
        mask: (id) => agent.run("mask.add", { id, shapes: [{ kind: "luminance", range: [0, 9] }], adjust: {} }),
        view: (stars) => agent.run("library.source", { filter: { ratingMin: stars } }),
        title: (id) => agent.tool("update_photos", { id, title: `${words}` }),
      };

      let isDone = false;
      const agentWork = (async () => {
        for (const [kind, number] of await actions(Object.keys(meddling), 150, seed)) {
          if (!isDone) await meddling[kind](number).then(() => sleep(10 * number));
        }
      })();
      try {
        const kinds = [...Object.keys(person), "next"];
        for (const [kind, number] of await actions(kinds, 45, seed)) await person[kind](number);
      } finally {
        isDone = true;
        await agentWork;
      }
      await table.saved();

      for (const id of all) {
        const [{ rating, flag, caption, keywords }, { light, color, masks = [] }] = [
          await details(id),
          await settings(id),
        ];
        const strokes = masks.flatMap(({ shapes }) => shapes).filter(({ kind }) => kind === "brush").length;
        const own = keywords.filter((keyword) => keyword.startsWith(`up${seed}x`));
        assert.deepEqual(
          { rating, flag, caption, contrast: light.contrast, strokes, keywords: own },
          expected[id],
          `${id}`,
        );
        assert.equal(color.vibrance, vibrance[id]);
      }
      const authors = new Set((await table.steps()).map(({ actor, client }) => `${actor} in ${client}`));
      assert.deepEqual(authors, new Set(["agent in some-chat", "person in light table"]));
    });
  }
});
