import { z } from "zod";
import { checkKeywordName, resolveKeywords } from "../catalog/keywords.ts";
import { fold, showPath } from "../catalog/tree_path.ts";
import { command } from "../runtime/command.ts";
import { pageOf } from "../runtime/page.ts";
import { fittedPaging } from "../runtime/params.ts";

const list = command({
  id: "keyword.list",
  title: "List keywords",
  description: "The keyword tree as paths, with photo counts. Read it before tagging, to reuse the user's own words.",
  effect: "read",
  params: {
    filter: z.string().optional().describe("Only paths that contain this text"),
    ...fittedPaging,
  },
  async run({ filter = "", ...page }, { catalog }) {
    const all = (await catalog.keywords()).map(({ path, count }) => ({ path: showPath(path), count }));
    const { items, ...rest } = pageOf(all.filter(({ path }) => fold(path).includes(fold(filter))), page);
    return { ...rest, keywords: items };
  },
});

const rename = command({
  id: "keyword.rename",
  title: "Rename a keyword",
  description: "Rename a keyword where it stands in the tree. Its photos and children keep it.",
  effect: "write",
  params: { keyword: z.string().describe('Its name or path: "Trips > Rome"'), name: z.string().trim() },
  run: ({ keyword, name }, { catalog, write }) =>
    write(`Rename keyword to ${name}`, async () => {
      checkKeywordName(name);
      const path = (await resolveKeywords(catalog.writer, [keyword])).get(keyword)!;
      const [parent, old] = [path.slice(0, -1), path.at(-1)!];
      const [exists, taken] = await catalog.writer.read([
        { kind: "keyword", path },
        { kind: "keyword", path: [...parent, name] },
      ]);
      if (!exists) throw new Error(`There is no keyword "${keyword}". keyword.list shows them all.`);
      if (taken && fold(name) !== fold(old)) {
        throw new Error(`"${showPath([...parent, name])}" already exists. To merge them, retag the photos instead.`);
      }
      return { assignments: [{ cell: { kind: "keywordName", parent, names: [old, name] }, value: name }] };
    }),
});

export const commands = [list, rename];
