// AI masks, adaptive profiles and Lens Blur are computed only on request. Until then they do not show, and exporting
// the photo opens a dialog that holds up Lightroom.
import { setTimeout as sleep } from "node:timers/promises";
import type { Skipped } from "../../engine/catalog/plan.ts";
import { type AdobeTable, tablesIn } from "../../engine/develop/adobe/local/table.ts";
import { isOn } from "../../engine/develop/adobe/switches.ts";
import { photoReading, readRows } from "../reading/photos.ts";
import type { Edit } from "../link/protocol.ts";
import type { Row } from "../reading/rows.ts";
import { lightroomVersion, type Session } from "../session.ts";
import { MASK_LIST } from "./masks.ts";

/** Before version 15.6, a request made sooner than this after a preset is lost. */
const PAUSE_MS = 150;
const ASK_AGAIN_MS = 3000;

const READ_ONLY = "Its AI settings need an update, which read-only does not allow. The user can choose Photo > " +
  "Develop Settings > Update AI Settings.";
const NOT_UPDATED = "Lightroom has not updated its AI settings. It may lack its models, or need more time. The user " +
  "can choose Photo > Develop Settings > Update AI Settings.";

/** For a Lightroom before 15.3, which does not tell: whether a setting lacks what computing it leaves behind. */
function looksUncomputed({ develop = {} }: Row): boolean {
  const components = tablesIn(develop[MASK_LIST]).flatMap(({ CorrectionMasks }) => tablesIn(CorrectionMasks));
  const hasNewMask = components.some((it) => it.What === "Mask/Image" && !it.MaskDigest && !Number(it.ErrorReason));
  const lacksDepth = isOn(develop.LensBlur) && !isOn(develop.DepthMapInfo);
  const lacksLook = /^Adaptive/.test(`${(develop.Look as AdobeTable | undefined)?.Name}`) && !isOn(develop.AILook);
  return hasNewMask || lacksDepth || lacksLook;
}

/** The photos that are not ready, each with whether Lightroom is at work on it. */
async function unready(session: Session, ids: number[]): Promise<{ id: number; computing: boolean }[]> {
  const tells = tellsAiState(session);
  const rows = await readRows(session, ids, ["fileFormat", tells ? "aiState" : "develop"]);
  return rows.flatMap((row, index) => {
    const isUnready = row && (tells ? (row.aiState ?? "ready") !== "ready" : looksUncomputed(row));
    return isUnready ? { id: ids[index], computing: row.aiState === "computing" } : [];
  });
}

function tellsAiState(session: Session): boolean {
  const [major, minor] = lightroomVersion(session).split(".").map(Number);
  return major > 15 || (major === 15 && minor >= 3);
}

/** Has Lightroom compute what these photos lack, and waits for it. Returns those for which it has not. */
export async function updateAiSettings(session: Session, ids: number[]): Promise<Skipped[]> {
  let waiting = await unready(session, ids);
  const { plugin, timing } = session.bridge;
  if (plugin?.readOnly) return waiting.map(({ id }) => ({ id, reason: READ_ONLY }));
  let giveUpAt = Date.now() + timing.computing;
  let askedAt = -Infinity;
  while (waiting.length > 0 && Date.now() < giveUpAt) {
    await sleep(PAUSE_MS);
    const idle = session.records.uuids(waiting.filter(({ computing }) => !computing).map(({ id }) => id));
    // An older Lightroom may be computing without saying so, and must not be disturbed.
    const mayAskAgain = tellsAiState(session) && Date.now() - askedAt > ASK_AGAIN_MS;
    if (idle.length > 0 && (askedAt === -Infinity || mayAskAgain)) {
      const edits = idle.map((uuid): Edit => ({ op: "updateAiSettings", uuid }));
      await session.send("change_catalog", { edits, reading: photoReading(idle, []) }, { title: "Update AI settings" });
      session.previews.noteDeveloped(waiting.map(({ id }) => id));
      askedAt = Date.now();
    }
    const still = await unready(session, waiting.map(({ id }) => id));
    if (still.length < waiting.length) giveUpAt = Date.now() + timing.computing;
    waiting = still;
  }
  return waiting.map(({ id }) => ({ id, reason: NOT_UPDATED }));
}
