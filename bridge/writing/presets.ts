// Only Lightroom knows what its presets hold, so it applies them, and the change is read afterwards.
import { setTimeout as sleep } from "node:timers/promises";
import type { HostPreset } from "../../engine/catalog/parts.ts";
import type { Skipped } from "../../engine/catalog/plan.ts";
import type { Task } from "../../engine/catalog/task.ts";
import { updateAiSettings } from "../develop/ai_settings.ts";
import { noteRawDefaults } from "../develop/raw_defaults.ts";
import { awaitsAuto } from "../develop/state.ts";
import type { Edit } from "../link/protocol.ts";
import { photoReading, readRows } from "../reading/photos.ts";
import { rowsOf } from "../reading/rows.ts";
import type { Session } from "../session.ts";
import { inChunks } from "./in_chunks.ts";
import { snapshotName } from "./snapshot_name.ts";
import { PHOTOS_PER_GATE } from "./write_changes.ts";

const AUTO_TRIES = 40;
const AUTO_PAUSE_MS = 250;

const skipped = (id: number, reason: string): Skipped => ({ id, reason });

/** Lightroom works out a preset's Auto about a second later. Undo needs the values, so this waits for them. */
async function awaitAuto(session: Session, ids: number[]): Promise<void> {
  for (let tries = 0; ids.length > 0 && tries < AUTO_TRIES; tries++) {
    await sleep(AUTO_PAUSE_MS);
    const rows = await readRows(session, ids, ["develop"]);
    ids = ids.filter((_, index) => rows[index] && awaitsAuto(rows[index]));
  }
}

export async function applyPreset(
  session: Session,
  ids: number[],
  preset: HostPreset,
  amount: number,
  task: Task,
): Promise<Skipped[]> {
  const label = `Apply preset ${preset.name}`;
  const outcomes = await inChunks(ids, PHOTOS_PER_GATE, task, async (chunk) => {
    const formats = await readRows(session, chunk, ["fileFormat"]);
    const stills = chunk.filter((_, index) => formats[index]?.fileFormat !== "VIDEO");
    await noteRawDefaults(session, stills);
    const uuids = session.records.uuids(stills);
    const reading = photoReading(uuids, ["develop"]);
    const edits = uuids.map((uuid): Edit => ({
      op: "preset",
      uuid,
      preset: preset.id,
      amount,
      snapshot: snapshotName(label),
    }));
    const { after, problems } = await session.send("change_catalog", { edits, reading }, {
      title: label,
      signal: task.signal,
    });
    const rows = rowsOf(after.photos);
    await awaitAuto(session, session.records.ids(rows.filter(awaitsAuto).map(({ uuid }) => uuid)));
    const uncomputed = await updateAiSettings(session, stills);
    return chunk.map((id) => {
      const reason = stills.includes(id) ? problems[stills.indexOf(id)] : "It is a video, which takes no preset.";
      return reason ? skipped(id, reason) : uncomputed.find((it) => it.id === id);
    });
  }, skipped);
  return outcomes.filter((outcome) => outcome !== undefined);
}
