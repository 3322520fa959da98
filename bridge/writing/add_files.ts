import type { AddedFile } from "../../engine/catalog/parts.ts";
import type { Task } from "../../engine/catalog/task.ts";
import type { Edit } from "../link/protocol.ts";
import { photoReading } from "../reading/photos.ts";
import type { Session } from "../session.ts";
import { inChunks } from "./in_chunks.ts";

const FILES_PER_GATE = 20;

export function addFiles(
  session: Session,
  paths: string[],
  task: Task,
): Promise<AddedFile[]> {
  return inChunks(paths, FILES_PER_GATE, task, async (chunk) => {
    const edits = chunk.map((path): Edit => ({ op: "addPhoto", path }));
    const reading = { ...photoReading([], []), paths: chunk };
    const { after, problems } = await session.send("change_catalog", { edits, reading }, {
      title: "Import photos",
      signal: task.signal,
    });
    const added = after.paths!.map((uuid, index) => !problems[index] && uuid);
    const ids = session.records.ids(added.filter((uuid) => uuid !== false)).values();
    return added.map((uuid, index) =>
      uuid ? { id: ids.next().value! } : { reason: problems[index] || "Lightroom did not add it." }
    );
  }, (_, reason) => ({ reason }));
}
