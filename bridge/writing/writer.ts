import { Journal } from "../../engine/catalog/journal.ts";
import type { Writer } from "../../engine/catalog/parts.ts";
import { fold } from "../../engine/catalog/tree_path.ts";
import { lightroomVersion } from "../session.ts";
import type { Sessions } from "../sessions.ts";
import { whyImpossible, whyUnwritable } from "./cell_kinds.ts";
import { readCells } from "./cells.ts";
import { writeChanges } from "./write_changes.ts";

const READ_ONLY = "Lighthand is read-only. The user can change that in Lightroom's Plug-in Manager.";

export function lightroomWriter(sessions: Sessions): Writer {
  return {
    read(cells) {
      const session = sessions.current();
      const settlesPendingStep = new Journal(session.records).steps("pending", 1).length > 0;
      if (settlesPendingStep) sessions.ignoreCancelling();
      return readCells(session, cells);
    },
    write(label, changes, task) {
      const session = sessions.current();
      const developed = changes.flatMap(({ cell }) => cell.kind === "develop" ? cell.photo : []);
      return session.previews.whileDeveloping(developed, () => writeChanges(session, label, changes, task));
    },
    async keywordsNamed(names) {
      const wanted = new Set(names.map(fold));
      const keywords = await sessions.current().send("list_keywords", { counts: false });
      return keywords.map(({ path }) => path).filter((path) => wanted.has(fold(path.at(-1)!)));
    },
    irreversible: ({ cell, before, after }) =>
      whyImpossible({ cell, before: after, after: before }, lightroomVersion(sessions)),
    whyRefused: (change) => whyImpossible(change, lightroomVersion(sessions)),
    whyUnwritable,
    whyReadOnly: () => sessions.bridge.plugin?.readOnly ? READ_ONLY : undefined,
  };
}
