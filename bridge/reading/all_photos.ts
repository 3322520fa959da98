// The whole catalog, newest first. Reading every photo's uuid and date takes seconds in a large one, so that is done
// only when Lightroom's own list has changed, and a page reads only the photos around it.
import { type Moment, momentOf, sortMoments } from "../../engine/metadata/capture_order.ts";
import { capturedOf } from "./fields.ts";
import type { ParamsOf, ReplyTo } from "../link/protocol.ts";
import { type Columns, rowsOf, wanted } from "./rows.ts";
import { EVERY_PHOTO } from "./search_rules.ts";
import type { Session } from "../session.ts";

/** How many photos are read on each side of a page, at each try. */
const MARGINS = [60, 2000];
/** Lightroom sorts by local time and we by UTC, so our orders can differ between photos that are this close. */
const DISORDER_MS = 2 * 86_400_000;

export class AllPhotos {
  #listed?: { version: number; ids: number[] };

  constructor(readonly session: Pick<Session, "records" | "send">) {}

  async ids(): Promise<number[]> {
    const known = this.#listed;
    const { version, photos } = await this.#list({ knownVersion: known?.version });
    const ids = photos ? sortMoments(this.#momentsOf(photos), false) : known!.ids;
    this.#listed = { version, ids };
    return [...ids];
  }

  /** The same photos as that part of `ids()`. */
  async page(offset: number, limit: number): Promise<{ ids: number[]; total: number }> {
    for (const margin of MARGINS) {
      const known = this.#listed;
      const first = Math.max(0, offset - margin);
      const stretch = { offset: first, limit: offset - first + limit + margin };
      const { total, photos } = await this.#list({ ...stretch, knownVersion: known?.version });
      if (!photos) return { ids: known!.ids.slice(offset, offset + limit), total };

      const moments = this.#momentsOf(photos);
      const times = new Map(moments.map(({ id, local }) => [id, local]));
      const ids = sortMoments(moments, false).slice(offset - first, offset - first + limit);
      const unreadNeighbours = [
        ...first > 0 ? moments.slice(0, 1) : [],
        ...first + moments.length < total ? moments.slice(-1) : [],
      ];
      const isClear = (id: number): boolean =>
        unreadNeighbours.every(({ local }) => Math.abs(local - times.get(id)!) > DISORDER_MS);
      if (ids.every(isClear)) return { ids, total };
    }
    const all = await this.ids();
    return { ids: all.slice(offset, offset + limit), total: all.length };
  }

  #list(params: Omit<ParamsOf<"list_all">, "rules" | "wanted">): Promise<ReplyTo<"list_all">> {
    const keys = wanted(["uuid", "dateTimeOriginalISO8601"]);
    return this.session.send("list_all", { ...params, rules: EVERY_PHOTO, wanted: keys });
  }

  #momentsOf(photos: Columns): (Moment & { id: number })[] {
    const rows = rowsOf(photos);
    const ids = this.session.records.ids(rows.map(({ uuid }) => uuid));
    return rows.map((row, index) => ({ id: ids[index], ...momentOf(capturedOf(row)) }));
  }
}
