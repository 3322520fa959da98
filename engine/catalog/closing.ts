import type { Catalog } from "./catalog.ts";

const cleanUps = new WeakMap<Catalog, (() => void)[]>();

/** For what is opened beside a catalog, such as its index, and must be closed before it. */
export function beforeClosing(catalog: Catalog, cleanUp: () => void): void {
  cleanUps.set(catalog, [...cleanUps.get(catalog) ?? [], cleanUp]);
}

export async function closeCatalog(catalog: Catalog): Promise<void> {
  for (const cleanUp of cleanUps.get(catalog) ?? []) cleanUp();
  cleanUps.delete(catalog);
  await catalog.close?.();
}
