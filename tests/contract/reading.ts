// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import type { Agent } from "../support/agent.ts";
import type { ContractCase } from "./contract.ts";

const idsOf = (answer: any): number[] => answer.photos.map((photo: any) => photo.id);

/** Whether a filter finds a photo, however many others it finds. */
export async function finds(agent: Agent, filter: object, photo: any): Promise<boolean> {
  const answer = await agent.run("catalog.query", { filter: { fileName: photo.fileName, ...filter }, limit: 1000 });
  return idsOf(answer).includes(photo.id);
}

export const READING: ContractCase[] = [
  {
    name: "a query answers a set and a page, and the set pages in the same order",
    async check(agent) {
      const first = await agent.run("catalog.query", { filter: {}, limit: 3 });
      assert.match(first.set, /^s\d+$/);
      assert.equal(first.total, (await agent.tool("doc_inspect")).counts.photos);
      for (const key of ["id", "fileName", "width", "height", "rating", "flag", "label", "edited"]) {
        assert(key in first.photos[0], `a photo has no ${key}`);
      }
      assert.deepEqual(
        idsOf(await agent.tool("get_set", { set: first.set, offset: 1, limit: 2 })),
        idsOf(first).slice(1),
      );
    },
  },
  {
    name: "photos come newest first with ties by id, or as sorted",
    async check(agent) {
      const order = async (sort?: object) =>
        (await agent.run("catalog.query", { filter: {}, sort, limit: 100 })).photos;
      const compare = (a: string, b: string) => a < b ? -1 : a > b ? 1 : 0;
      const newest = await order();
      assert.deepEqual(
        newest,
        newest.toSorted((a: any, b: any) => compare(b.captured ?? "", a.captured ?? "") || a.id - b.id),
      );
      const named = await order({ key: "fileName", ascending: true });
      const padded = ({ fileName }: any) => fileName.toLowerCase().replace(/\d+/g, (it) => it.padStart(20, "0"));
      assert.deepEqual(
        named,
        named.toSorted((a: any, b: any) => compare(padded(a), padded(b)) || a.id - b.id),
      );
    },
  },
  {
    name: "dates are inclusive at both ends, and may be a month or a year",
    async check(agent, photos) {
      const photo = photos.find(({ captured }) => captured);
      const day = photo.captured.slice(0, 10);
      const shifted = (days: number) => new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);
      for (const date of [day, day.slice(0, 7), day.slice(0, 4)]) {
        for (const filter of [{ dateFrom: date }, { dateTo: date }, { dateFrom: date, dateTo: date }]) {
          assert(await finds(agent, filter, photo), JSON.stringify(filter));
        }
      }
      assert(!await finds(agent, { dateFrom: shifted(1) }, photo));
      assert(!await finds(agent, { dateTo: shifted(-1) }, photo));
      assert.match(await agent.refusal("catalog.query", { filter: { dateFrom: "2026-02-30" } }), /dateFrom.*real date/);
    },
  },
  {
    name: "a photo is found by each thing that it is, and not by the opposite",
    async check(agent, photos) {
      for (const photo of photos.slice(0, 3)) {
        const { rating, flag, label, edited, fileType, camera, iso } = photo;
        const folder = photo.path.split(/[\\/]/).at(-2);
        const hasGps = "gps" in photo;
        const is = {
          ratingMin: rating,
          ratingMax: rating,
          flag,
          label,
          edited,
          fileType,
          hasGps,
          folder,
          isoMin: iso,
          isoMax: iso,
        };
        assert(await finds(agent, { ...is, camera: camera?.toUpperCase(), text: photo.fileName.toUpperCase() }, photo));
        const isNot = [
          { edited: !edited },
          { hasGps: !hasGps },
          { flag: flag === "pick" ? "reject" : "pick" },
          rating ? { ratingMax: rating - 1 } : { ratingMin: 1 },
          { isoMin: (iso ?? 0) + 1 },
          { text: `no "such' ]] %_* words` },
        ];
        for (const filter of isNot) assert(!await finds(agent, filter, photo), JSON.stringify(filter));
      }
    },
  },
  {
    name: "sets combine",
    async check(agent, [photo]) {
      const all = await agent.run("catalog.query", { filter: {}, limit: 0 });
      const one = await agent.run("catalog.query", { filter: { fileName: photo.fileName } });
      const combine = (op: string) => agent.tool("combine_sets", { op, sets: [all.set, one.set] });
      assert.deepEqual(idsOf(await combine("intersect")), idsOf(one));
      assert.equal((await combine("subtract")).total, all.total - one.total);
      assert.equal((await combine("union")).total, all.total);
      assert.match(await agent.refusal("get_set", { set: "s999999999" }), /no set "s999999999"/);
    },
  },
  {
    name: "an unknown id fails the whole call",
    async check(agent, [photo]) {
      assert.match(
        await agent.refusal("get_photo_details", { ids: [photo.id, 999_999_999] }),
        /no such photo 999999999/,
      );
    },
  },
  {
    name: "a preview has the size asked for, and a contact sheet is one picture",
    async check(agent, photos) {
      const { info, mimeType } = await agent.image("render_preview", { id: photos[0].id, max_side: 300 });
      assert.deepEqual([info.id, Math.max(info.width, info.height), mimeType], [photos[0].id, 300, "image/jpeg"]);
      assert((await agent.image("contact_sheet", { ids: photos.slice(0, 3).map(({ id }) => id) })).bytes.length > 2000);
    },
  },
  {
    name: "a dry run reports the change and makes none",
    async check(agent, [photo]) {
      const rating = (photo.rating + 1) % 6;
      const result = await agent.tool("update_photos", { id: photo.id, rating, dryRun: true });
      assert.deepEqual(result.changes, [{ id: photo.id, what: "rating", from: photo.rating, to: rating }]);
      assert.deepEqual((await agent.tool("get_photo_details", { id: photo.id })).photos, [photo]);
    },
  },
];
