// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { TEXT_FIELDS } from "../../engine/metadata/description.ts";
import type { Agent } from "../support/agent.ts";
import { meanBrightness } from "../support/brightness.ts";
import type { ContractCase } from "./contract.ts";
import { finds } from "./reading.ts";

/** Lightroom cannot remove a keyword from its list, so all that the contract makes stand under this one. */
const ROOT = "Lighthand test";
const AWKWARD = `It's "fine" ]] $(ls) <b>&amp; ../ \\ %s Ünï 🌄`;

const details = async (agent: Agent, id: number) => (await agent.tool("get_photo_details", { id })).photos[0];
const settings = async (agent: Agent, id: number) => (await agent.run("develop.get", { id })).settings;
const brightness = async (agent: Agent, id: number) => {
  const { bytes } = await agent.image("render_preview", { id, max_side: 200 });
  return meanBrightness(bytes);
};
const collections = async (agent: Agent) =>
  (await agent.tool("list_collections", { limit: 5000 })).collections
    .filter(({ path }: any) => path.startsWith(ROOT))
    .map(({ path, type, count }: any) => `${path}: ${type} ${count ?? ""}`.trim());

export const WRITING: ContractCase[] = [
  {
    name: "a rating, flag and label are written, found, undone and redone",
    async check(agent, [photo]) {
      const wanted = { rating: photo.rating === 4 ? 3 : 4, flag: "pick", label: "purple" };
      assert.equal((await agent.tool("update_photos", { id: photo.id, ...wanted })).changed, 1);
      assert.deepEqual(await details(agent, photo.id), { ...photo, ...wanted });
      assert(await finds(agent, { ratingMin: wanted.rating, flag: "pick", label: "purple" }, photo));
      assert.equal((await agent.tool("update_photos", { id: photo.id, ...wanted })).changed, 0);
      await agent.tool("undo");
      assert.deepEqual(await details(agent, photo.id), photo);
      await agent.run("edit.redo");
      assert.deepEqual(await details(agent, photo.id), { ...photo, ...wanted });
      await agent.run("photo.rate", { id: photo.id, rating: 0 });
      assert(await finds(agent, { ratingMax: 0 }, photo));
    },
  },
  {
    name: "stats count what queries find, in all and for a filter",
    async check(agent, [photo]) {
      await agent.tool("update_photos", { id: photo.id, rating: 2, flag: "reject", label: "blue" });
      await agent.run("develop.set", { id: photo.id, values: { "light.exposure": 0.3 } });
      for (const filter of [{}, { fileName: photo.fileName }]) {
        const found = async (part: object) =>
          (await agent.run("catalog.query", { filter: { ...filter, ...part }, limit: 0 })).total;
        assert.partialDeepStrictEqual(await agent.run("catalog.stats", { filter }), {
          total: await found({}),
          edited: await found({ edited: true }),
          ratings: { 2: await found({ ratingMin: 2, ratingMax: 2 }) },
          flags: { reject: await found({ flag: "reject" }) },
          labels: { blue: await found({ label: "blue" }) },
        });
      }
    },
  },
  {
    name: "every text field and GPS is written, read and cleared",
    async check(agent, [photo]) {
      const texts = Object.fromEntries(TEXT_FIELDS.map((field) => [field, `${field} ${AWKWARD}`]));
      const wanted = { ...texts, caption: `two\nlines ${AWKWARD}`, gps: { latitude: -33.5, longitude: 151.25 } };
      await agent.tool("update_photos", { id: photo.id, ...wanted });
      assert.deepEqual(await details(agent, photo.id), { ...photo, ...wanted });
      assert(await finds(agent, { text: `üNÏ "fine" ]]`, hasGps: true }, photo));
      await agent.tool("update_photos", {
        id: photo.id,
        ...Object.fromEntries(TEXT_FIELDS.map((f) => [f, ""])),
        gps: null,
      });
      assert.deepEqual(Object.keys(await details(agent, photo.id)).filter((key) => key in wanted), []);
    },
  },
  {
    name: "each photo can have its own values, as one step",
    async check(agent, [a, b]) {
      await agent.tool("update_photos", {
        each: [{ id: a.id, title: "One" }, { id: b.id, title: "Two" }],
        city: "Pisa",
      });
      const { photos } = await agent.tool("get_photo_details", { ids: [b.id, a.id] });
      assert.deepEqual(photos.map(({ title, city }: any) => [title, city]), [["Two", "Pisa"], ["One", "Pisa"]]);
      assert.equal((await agent.tool("undo")).changed, 2);
    },
  },
  {
    name: "a bad value or id changes nothing",
    async check(agent, [photo]) {
      const before = await settings(agent, photo.id);
      await agent.refusal("update_photos", { ids: [photo.id, 999_999_999], title: "Never" });
      await agent.refusal("update_photos", { id: photo.id, title: "Never", addKeywords: ["a, b"] });
      const values = { "light.contrast": 33, "light.exposure": 7 };
      assert.match(
        await agent.refusal("develop.set", { id: photo.id, values }),
        /light.exposure must be between -5 and 5, but is 7/,
      );
      assert.match(
        await agent.refusal("develop.set", { id: photo.id, values: { "light.exposur": 1 } }),
        /Did you mean "light.exposure"/,
      );
      assert.deepEqual([await details(agent, photo.id), await settings(agent, photo.id)], [photo, before]);
    },
  },
  {
    name: "keywords are paths that ignore case, and match their children",
    async check(agent, [a, b]) {
      const addKeywords = [`${ROOT} > Trip > Rome`, `${ROOT} > Trip > Pisa`, `${ROOT.toLowerCase()} > trip > rome`];
      await agent.tool("update_photos", { ids: [a.id, b.id], addKeywords, title: "Tagged" });
      const { keywords } = await agent.run("keyword.list", { filter: `${ROOT} > Trip` });
      assert.deepEqual(
        keywords.map(({ path, count }: any) => `${path} ${count}`).sort(),
        [`${ROOT} > Trip 0`, `${ROOT} > Trip > Pisa 2`, `${ROOT} > Trip > Rome 2`],
      );
      assert(await finds(agent, { keywords: [`${ROOT} > trip`] }, a));
      assert(!await finds(agent, { keywords: [`${ROOT} > Tri`] }, a));
      await agent.tool("update_photos", { id: a.id, removeKeywords: [`${ROOT} > Trip > Pisa`] });
      assert.deepEqual((await details(agent, a.id)).keywords.filter((path: string) => path.startsWith(ROOT)), [
        addKeywords[0],
      ]);
      await agent.tool("undo", { steps: 2 });
      assert.deepEqual(await details(agent, a.id), a);
    },
  },
  {
    name: "a bare keyword reuses its one match, and is refused between several",
    async check(agent, [a, b]) {
      const [one, many] = ["Lighthand only", "Lighthand twice"];
      await agent.tool("update_photos", {
        id: a.id,
        addKeywords: [`${ROOT} > A > ${one}`, `${ROOT} > A > ${many}`, `${ROOT} > B > ${many}`],
      });
      await agent.tool("update_photos", { id: b.id, addKeywords: [one.toUpperCase()] });
      assert((await details(agent, b.id)).keywords.includes(`${ROOT} > A > ${one}`));
      assert.match(await agent.refusal("update_photos", { id: b.id, addKeywords: [many] }), /A > .*B > |B > .*A > /);
      await agent.run("keyword.rename", { keyword: one, name: "Lighthand renamed" });
      assert((await details(agent, b.id)).keywords.includes(`${ROOT} > A > Lighthand renamed`));
      await agent.tool("undo");
      assert((await details(agent, b.id)).keywords.includes(`${ROOT} > A > ${one}`));
    },
  },
  {
    name: "collections are made inside new sets, renamed, deleted and brought back",
    async check(agent, [a, b]) {
      const manage = (args: object) => agent.tool("manage_collection", { collection_set: `${ROOT} > 2026`, ...args });
      await manage({ action: "add", name: "Rome", ids: [a.id, b.id] });
      const made = [`${ROOT}: set`, `${ROOT} > 2026: set`, `${ROOT} > 2026 > Rome: collection 2`];
      assert.deepEqual(await collections(agent), made);
      assert.equal((await agent.run("catalog.query", { filter: { collection: ROOT } })).total, 2);
      await manage({ action: "remove", name: "rome", id: a.id });
      await manage({ action: "rename", name: "Rome", newName: "Roma" });
      assert.deepEqual((await details(agent, b.id)).collections.filter((path: string) => path.startsWith(ROOT)), [
        `${ROOT} > 2026 > Roma`,
      ]);
      await manage({ action: "delete", name: "Roma" });
      assert.deepEqual(await collections(agent), made.slice(0, 2));
      await agent.tool("undo", { steps: 3 });
      assert.deepEqual(await collections(agent), made);
      await agent.tool("undo");
      assert.deepEqual(await collections(agent), []);
    },
  },
  {
    name: "a smart collection follows its filter, and a name that matches several is refused",
    async check(agent, [a]) {
      await agent.tool("manage_collection", {
        action: "create",
        name: `${ROOT} > A > Lighthand best`,
        filter: { ratingMin: 5 },
      });
      await agent.run("photo.rate", { id: a.id, rating: 5 });
      assert(await finds(agent, { collection: "Lighthand best" }, a));
      await agent.run("photo.rate", { id: a.id, rating: 1 });
      assert(!await finds(agent, { collection: "Lighthand best" }, a));
      const add = { action: "add", name: "Lighthand best", id: a.id };
      assert.match(await agent.refusal("manage_collection", add), /smart collection/);
      await agent.tool("manage_collection", { action: "create", name: `${ROOT} > B > Lighthand best` });
      assert.match(await agent.refusal("manage_collection", add), /matches several/);
    },
  },
  {
    name: "an edit shows at once, and undo takes it back",
    async check(agent, [photo]) {
      const [before, dim] = [await settings(agent, photo.id), await brightness(agent, photo.id)];
      await agent.run("develop.adjust", { id: photo.id, deltas: { Exposure2012: 1 } });
      assert(await brightness(agent, photo.id) > dim + 5);
      assert((await details(agent, photo.id)).edited);
      await agent.tool("undo");
      assert.deepEqual(await settings(agent, photo.id), before);
      assert(Math.abs(await brightness(agent, photo.id) - dim) < 1);
    },
  },
  {
    name: "photos are found by what they lack, and an unknown keyword gets a hint",
    async check(agent, [photo]) {
      const { id, keywords } = photo;
      await agent.tool("update_photos", { id, title: "", caption: "Here", removeKeywords: keywords });
      assert(await finds(agent, { missing: ["title", "keywords"] }, photo));
      assert(!await finds(agent, { missing: ["title", "caption"] }, photo));
      await agent.tool("update_photos", { id, title: "There", caption: "", addKeywords: ["Lacking"] });
      for (const field of ["title", "caption", "keywords"]) {
        assert.equal(await finds(agent, { missing: [field] }, photo), field === "caption", field);
      }
      assert.match((await agent.run("catalog.query", { filter: { keywords: ["Lack"] } })).note, /whole names/);
    },
  },
  {
    name: "the history of one photo leaves out the others",
    async check(agent, [a, b]) {
      await agent.tool("update_photos", { ids: [a.id, b.id], city: "Both" });
      await agent.tool("update_photos", { id: b.id, caption: `{"photo":${a.id},"photo":${a.id}}` });
      const [latest] = (await agent.run("edit.history", { id: a.id })).steps;
      assert.equal(latest.label, "Set city");
      const { changes } = await agent.run("edit.history", { id: a.id, step: latest.step });
      assert.deepEqual(changes.map(({ id }: { id: number }) => id), [a.id]);
      assert.equal((await agent.run("edit.history", { id: b.id })).steps[0].label, "Set caption");
    },
  },
  {
    name: "settings merge, copy without the crop, and reset",
    async check(agent, [a, b]) {
      const curve = { master: [[0, 10], [128, 140], [255, 250]] };
      await agent.run("develop.reset", { ids: [a.id, b.id] });
      const result = await agent.run("develop.set", { id: a.id, values: { "mixer.red.hue": 12 }, settings: { curve } });
      assert.deepEqual(result, { ok: true, changed: 1, controls: [{ id: "mixer.red.hue", value: 12 }] });
      await agent.run("develop.set", { id: a.id, control: "light.contrast", value: 20 });
      await agent.run("crop.set", { id: a.id, rect: [0.1, 0.2, 0.6, 0.9] });
      assert.deepEqual((await settings(agent, a.id)).crop.rect, [0.1, 0.2, 0.6, 0.9]);
      await agent.run("develop.copy", { from: a.id, id: b.id });
      const copied = await settings(agent, b.id);
      assert.deepEqual([copied.mixer.red.hue, copied.light.contrast, copied.curve, copied.crop], [
        12,
        20,
        curve,
        undefined,
      ]);
      await agent.run("develop.reset", { id: b.id, groups: ["mixer"] });
      const left = await settings(agent, b.id);
      assert.deepEqual([left.mixer, left.light.contrast], [undefined, 20]);
    },
  },
  {
    name: "Kelvin is skipped on a photo that is not raw, and warmth is not",
    async check(agent, photos) {
      const photo = photos.find(({ fileType }) => fileType === "jpeg");
      if (!photo) return;
      const result = await agent.run("develop.set", { id: photo.id, values: { "wb.temp": 4000 } });
      assert.deepEqual([result.changed, result.skipped[0].id], [0, photo.id]);
      assert.match(result.skipped[0].reason, /wb\.warmth/);
      await agent.run("develop.set", { id: photo.id, values: { "wb.warmth": 17 } });
      assert.equal((await settings(agent, photo.id)).wb.warmth, 17);
    },
  },
  {
    name: "a snapshot brings settings back",
    async check(agent, [{ id }]) {
      const contrast = async () => (await settings(agent, id)).light.contrast;
      await agent.run("develop.set", { id, values: { "light.contrast": 11 } });
      await agent.run("snapshot.create", { id, name: ROOT });
      assert((await agent.run("snapshot.list", { id })).snapshots.includes(ROOT));
      await agent.run("develop.set", { id, values: { "light.contrast": 44 } });
      assert.equal((await agent.run("snapshot.restore", { id, name: ROOT })).changed, 1);
      assert.equal(await contrast(), 11);
      await agent.tool("undo");
      assert.equal(await contrast(), 44);
    },
  },
  {
    name: "restoring a snapshot counts only the photos that have it, in a dry run too",
    async check(agent, [{ id }, other]) {
      const name = `${ROOT} of one`;
      await agent.run("snapshot.create", { id, name });
      await agent.run("develop.set", { id, values: { "light.contrast": 43 } });
      for (const dryRun of [true, false]) {
        const { changed, skipped } = await agent.run("snapshot.restore", { ids: [id, other.id], name, dryRun });
        assert.deepEqual([changed, skipped], [1, [{ id: other.id, reason: `It has no snapshot "${name}".` }]]);
      }
    },
  },
  {
    name: "undo names a value that has changed since",
    async check(agent, [photo]) {
      await agent.tool("update_photos", { id: photo.id, title: "First", city: "Lucca" });
      const [{ step }] = (await agent.run("edit.history", { limit: 1 })).steps;
      await agent.tool("update_photos", { id: photo.id, title: "Second" });
      const { left } = await agent.tool("undo", { step, dryRun: true });
      assert.deepEqual(left.map(({ id, what }: any) => [id, what]), [[photo.id, "title"]]);
      await agent.tool("undo", { steps: 2 });
      assert.deepEqual(await details(agent, photo.id), photo);
    },
  },
  {
    name: "photos are selected, and with nothing selected a write is refused",
    async check(agent, [a, b]) {
      const before = await agent.tool("doc_inspect");
      const { photos } = await agent.tool("get_set", { set: "view", limit: 2 });
      const ids = photos.map(({ id }: any) => id);
      const state = await agent.tool("select_photos", { ids, active: ids[1] });
      assert.deepEqual([state.selection.toSorted(), state.active], [ids.toSorted(), ids[1]]);
      assert.equal((await agent.tool("get_photo_details")).total, 2);
      assert.deepEqual((await agent.tool("select_photos", { ids: [ids[0]], mode: "toggle" })).selection, [ids[1]]);
      const cleared = await agent.tool("select_photos", { ids: [] }).catch(() => undefined);
      // Lightroom's SDK has no call that selects nothing.
      if (cleared?.selected === 0) {
        assert.match(await agent.refusal("photo.rate", { rating: 1 }), /Nothing is selected/);
        assert.deepEqual([await details(agent, a.id), await details(agent, b.id)], [a, b]);
      }
      if (before.selected > 0) await agent.tool("select_photos", { ids: before.selection, active: before.active });
    },
  },
];
