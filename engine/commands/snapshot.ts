import { z } from "zod";
import type { Cell } from "../catalog/cell.ts";
import { command } from "../runtime/command.ts";

const name = z.string().trim().min(1).max(200);

function snapshotCells(photos: number[], name: string): Cell[] {
  return photos.map((photo) => ({ kind: "snapshot", photo, name }));
}

const list = command({
  id: "snapshot.list",
  title: "List snapshots",
  description: "The names of a photo's saved develop states.",
  effect: "read",
  needs: ["snapshots"],
  targets: "photo",
  params: {},
  run: async ({ photo }, { catalog }) => ({ id: photo, snapshots: await catalog.snapshots.names(photo) }),
});

const create = command({
  id: "snapshot.create",
  title: "Create a snapshot",
  description: "Save the photos' present develop settings under a name. An existing snapshot is never replaced.",
  effect: "write",
  needs: ["snapshots"],
  menu: "Develop",
  targets: "photos",
  params: { name },
  run: ({ photos, name }, { catalog, write }) =>
    write(`Create snapshot ${name}`, async () => {
      const cells = snapshotCells(photos, name);
      const taken = await catalog.writer.read(cells);
      const reason = `It already has a snapshot "${name}". Choose another name.`;
      return {
        assignments: cells.map((cell) => ({ cell, value: true })),
        skipped: photos.filter((_, index) => taken[index]).map((id) => ({ id, reason })),
      };
    }),
});

const restore = command({
  id: "snapshot.restore",
  title: "Restore a snapshot",
  description: "Give photos the develop settings saved in their snapshot of this name.",
  effect: "write",
  needs: ["snapshots"],
  menu: "Develop",
  targets: "photos",
  params: { name },
  async run({ photos, name }, { catalog, observe, task }) {
    const exists = await catalog.writer.read(snapshotCells(photos, name));
    if (!exists.includes(true)) {
      throw new Error(`There is no snapshot "${name}". snapshot.list shows a photo's snapshots.`);
    }
    const having = photos.filter((_, index) => exists[index]);
    const lacking = photos.filter((_, index) => !exists[index]).map((id) => ({
      id,
      reason: `It has no snapshot "${name}".`,
    }));
    return observe(`Restore snapshot ${name}`, having, () => catalog.snapshots.restore(having, name, task), lacking);
  },
});

export const commands = [list, create, restore];
