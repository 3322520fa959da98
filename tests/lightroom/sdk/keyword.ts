// Keywords.
import { allYielding } from "../machine.ts";
import { stage, stageBirth, stagePhoto } from "./gate.ts";

export const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();
export const lineage = (node) => node ? [...lineage(node.parent), node] : [];
export const keywordPath = (keyword) => lineage(keyword).map(({ name }) => name).join(" > ");
const childrenOf = (catalog, parent) => catalog.keywords.filter((keyword) => keyword.parent === parent);

/** Finds or makes a keyword, as the user would. */
export function ensureKeyword(catalog, names) {
  return names.reduce((parent, name) => {
    const existing = childrenOf(catalog, parent).find((keyword) => sameName(keyword.name, name));
    if (existing) return existing;
    catalog.keywords.push({ sdkType: "LrKeyword", localIdentifier: catalog.nextId++, name, parent, synonyms: [] });
    return catalog.keywords.at(-1);
  }, undefined);
}

function checkName(name) {
  if (typeof name !== "string" || !name.trim() || /[,;|<>]|\*$/.test(name)) throw new Error(`Invalid keyword: ${name}`);
}

function checkKeyword(keyword) {
  if (keyword?.sdkType !== "LrKeyword") throw new Error("Expected an LrKeyword");
}

function born(keyword) {
  if (keyword?.unborn) throw new Error("bad argument #2 to 'format' (number expected, got nil)");
  return keyword;
}

export function keywordSdk(app) {
  const taken = (name, parent, except) =>
    childrenOf(app.catalog, parent).find((keyword) => keyword !== except && sameName(keyword.name, name));
  return {
    LrCatalog: allYielding({
      getKeywordsByLocalId: (catalog, ids) => catalog.keywords.filter((it) => ids.includes(it.localIdentifier)),
      getKeywords: (catalog) => childrenOf(catalog, undefined),
      createKeyword(catalog, name, synonyms = [], includeOnExport, parent, returnExisting) {
        stage(app, "createKeyword", () => {});
        checkName(name);
        if (parent !== undefined) checkKeyword(born(parent));
        const existing = taken(name, parent);
        if (existing) return returnExisting ? existing : false;
        const twin = (other) => other.sdkType === "LrKeyword" && other.parent === parent && sameName(other.name, name);
        if (app.gate.births.some(twin)) throw new Error("assertion failed!");
        const keyword = { sdkType: "LrKeyword", name, parent, synonyms, includeOnExport };
        return stageBirth(app, "createKeyword", keyword, () => catalog.keywords.push(keyword));
      },
    }),
    LrPhoto: allYielding({
      addKeyword(photo, keyword) {
        checkKeyword(keyword);
        // The harsher report: a keyword from this same gate does not stick.
        const sticks = !keyword.unborn || !app.strict;
        stagePhoto(app, "addKeyword", photo, () => sticks && photo.keywords.add(keyword));
      },
      removeKeyword(photo, keyword) {
        checkKeyword(keyword);
        stagePhoto(app, "removeKeyword", photo, () => photo.keywords.delete(keyword));
      },
    }),
    LrKeyword: {
      type: () => "LrKeyword",
      ...allYielding({
        getName: (keyword) => born(keyword).name,
        getParent: (keyword) => born(keyword).parent,
        getSynonyms: (keyword) => born(keyword).synonyms,
        getChildren: (keyword) => childrenOf(app.catalog, born(keyword)),
        getPhotos: (keyword) => app.catalog.photos.filter((photo) => photo.keywords.has(born(keyword))),
        getAttributes: (keyword) => ({
          keywordName: born(keyword).name,
          synonyms: keyword.synonyms,
          includeOnExport: keyword.includeOnExport ?? true,
          keywordType: keyword.keywordType,
        }),
        setAttributes(keyword, { keywordName = keyword.name, synonyms = keyword.synonyms }) {
          checkName(keywordName);
          const free = !taken(keywordName, keyword.parent, keyword);
          // A rename that changes only case is ignored.
          const name = sameName(keywordName, keyword.name) ? keyword.name : keywordName;
          stage(app, "setAttributes", () => free && Object.assign(keyword, { name, synonyms }));
          return free;
        },
        setParent: (keyword, parent) => stage(app, "setParent", () => keyword.parent = born(parent)),
      }),
    },
  };
}
