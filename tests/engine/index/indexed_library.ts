import { closeCatalog } from "../../../engine/catalog/closing.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

/** A scratch library whose index is closed with it. */
export async function indexedLibrary() {
  const library = await scratchLibrary();
  const names = new Map<number, string>();
  const refresh = async () => {
    const all = await library.catalog.summaries(await library.catalog.filmstrip.photos());
    for (const { id, fileName } of all) names.set(id, fileName.replace(/\.\w+$/, ""));
  };
  const nameOf = (id: number) => names.get(id)!;
  return {
    ...library,
    nameOf,
    idOf: (name: string) => [...names].find(([, it]) => it === name)![0],
    importPaths: (...paths: string[]) => library.run("library.import", { paths }).then(refresh),
    /** The file names in a set, without extensions. */
    async names(set: string): Promise<string[]> {
      return (await library.run("set.get", { set, limit: 1000 })).photos.map(({ id }) => nameOf(id));
    },
    async [Symbol.asyncDispose]() {
      await closeCatalog(library.catalog);
      return library[Symbol.asyncDispose]();
    },
  };
}
