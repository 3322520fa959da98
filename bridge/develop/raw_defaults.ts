// A raw's defaults depend on its camera and on the user's preferences, and the SDK does not tell them. So they are
// noted whenever a raw is about to be changed while Lightroom still calls it unedited.
import { definitionOf } from "../../engine/develop/setting_table.ts";
import { developStates, editedAmong, readRows } from "../reading/photos.ts";
import type { Session } from "../session.ts";

/** With `again`, also looks at those that were found edited before. */
export async function noteRawDefaults(session: Session, ids: number[], { again = false } = {}): Promise<void> {
  const { records } = session;
  const unseen = again ? ids : ids.filter((id) => records.recall("defaults", id) === undefined);
  if (unseen.length === 0) return;
  const rows = await readRows(session, unseen, ["fileFormat"]);
  const raws = unseen.filter((_, index) => ["RAW", "DNG"].includes(rows[index]?.fileFormat ?? ""));
  const edited = await editedAmong(session, raws);
  const untouched = await developStates(session, raws.filter((id) => !edited.has(id)));
  records.together(() => {
    for (const id of unseen) if (!records.recall("defaults", id)) records.note(false, "defaults", id);
    for (const { id, settings: { rotation: _, ...settings } } of untouched) {
      records.note(Object.fromEntries(Object.entries(settings).filter(([key]) => definitionOf(key))), "defaults", id);
    }
  });
}
