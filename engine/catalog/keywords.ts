import { mapInBatches } from "./batches.ts";
import type { Assignment } from "./cell.ts";
import type { Writer } from "./parts.ts";
import { fold, lineage, parsePath, pathKey, showPath, type TreePath } from "./tree_path.ts";

const MAX_DEPTH = 20;
const MAX_NAME = 255;

/** Refuses a name that Lightroom would not take, so that keywords can travel between the hosts. */
export function checkKeywordName(name: string, typed: string = name): void {
  if (name === "" || name.length > MAX_NAME || /[,;|<>\p{Cc}]|\*$/u.test(name)) {
    const shown = JSON.stringify(typed.slice(0, 300));
    throw new Error(
      `${shown} is not a valid keyword. Each name has 1 to ${MAX_NAME} characters, none ` +
        'of , ; | < or a line break, and no * at the end. Give one keyword per item, with " > " between its levels.',
    );
  }
}

/**
 * What typed keywords mean. A path starts at the top. A bare name means the top-level keyword of that name, else the
 * only keyword of that name anywhere, else a new one at the top; between several it does not guess.
 */
export async function resolveKeywords(writer: Writer, typed: string[]): Promise<Map<string, TreePath>> {
  const paths = new Map<string, TreePath>(typed.map((text) => [text, parsePath(text)]));
  const bare = [...paths].filter(([, path]) => path.length === 1);
  const existing = bare.length > 0 ? await writer.keywordsNamed(bare.map(([, [name]]) => name)) : [];
  const byName = Map.groupBy(existing, (path) => fold(path.at(-1)!));
  for (const [text, [name]] of bare) {
    const matches = byName.get(fold(name)) ?? [];
    const top = matches.find((path) => path.length === 1);
    if (!top && matches.length > 1) {
      const candidates = matches.map((path) => `"${showPath(path)}"`).join(", ");
      throw new Error(`"${name}" matches several keywords: ${candidates}. Give the whole path.`);
    }
    paths.set(text, top ?? matches[0] ?? [name]);
  }
  return paths;
}

export interface Tagging {
  photo: number;
  add?: string[];
  remove?: string[];
}

/** Makes the keywords that are missing, parents first and each once, then tags and untags. */
export async function planTagging(writer: Writer, taggings: Tagging[]): Promise<Assignment[]> {
  const added = [...new Set(taggings.flatMap(({ add = [] }) => add))];
  const removed = [...new Set(taggings.flatMap(({ remove = [] }) => remove))];
  for (const text of added) {
    const path = parsePath(text);
    if (path.length > MAX_DEPTH) throw new Error(`A keyword may be at most ${MAX_DEPTH} levels deep.`);
    for (const name of path) checkKeywordName(name, text);
  }
  const paths = await resolveKeywords(writer, [...added, ...removed]);

  // The first spelling of a name is the one that is kept, for its children too.
  const keywords = new Map<string, TreePath>();
  for (const path of added.flatMap((text) => lineage(paths.get(text)!))) {
    const parent = keywords.get(pathKey(path.slice(0, -1))) ?? [];
    if (!keywords.has(pathKey(path))) keywords.set(pathKey(path), [...parent, path.at(-1)!]);
  }
  const keys = new Map([...paths].map(([text, path]) => [text, pathKey(path)]));

  const tags = await mapInBatches(taggings, ({ photo, add = [], remove = [] }) => {
    const wanted = new Map<string, Assignment>();
    for (const text of add) {
      wanted.set(keys.get(text)!, { cell: { kind: "tag", photo, path: keywords.get(keys.get(text)!)! }, value: true });
    }
    for (const text of remove) {
      if (wanted.get(keys.get(text)!)?.value) throw new Error(`"${text}" is both added and removed. Choose one.`);
      wanted.set(keys.get(text)!, { cell: { kind: "tag", photo, path: paths.get(text)! }, value: false });
    }
    return [...wanted.values()];
  });
  return [...keywords.values()].map((path): Assignment => ({ cell: { kind: "keyword", path }, value: true }))
    .concat(tags.flat());
}
