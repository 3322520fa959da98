import type { Cell, Change, NameCell, Value } from "./cell.ts";
import type { Writer, Written } from "./parts.ts";
import { fold, isWithin, type TreePath } from "./tree_path.ts";

/** Stands in for a catalog in a dry run of several steps: it changes nothing, but reads as if its writes were made. */
export class DryRunCells implements Pick<Writer, "read" | "write"> {
  readonly #values = new Map<string, Value>();
  /** The latest first. */
  readonly #renames: NameCell[] = [];

  constructor(readonly writer: Writer) {}

  async read(cells: Cell[]): Promise<Value[]> {
    const stored = cells.map((cell) => this.#beforeRenames(cell));
    const values = await this.writer.read(stored);
    for (const [index, cell] of cells.entries()) {
      const key = keyOf(stored[index]);
      if ("names" in cell) values[index] = await this.#nameIn(cell);
      else if (this.#values.has(key)) values[index] = this.#values.get(key);
    }
    return values;
  }

  write(_label: string, changes: Change[]): Promise<Written[]> {
    for (const { cell, after } of changes) {
      this.#values.set("names" in cell ? spellingKey(cell, after as string) : keyOf(this.#beforeRenames(cell)), after);
      if ("names" in cell) this.#renames.unshift(cell);
    }
    return Promise.resolve(changes.map(({ after }) => ({ value: after })));
  }

  /** Where the catalog has the cell, since it has not seen the renames. Each is a swap of two names. */
  #beforeRenames(cell: Cell): Cell {
    if (!("path" in cell)) return cell;
    const tree = cell.kind === "tag" || cell.kind === "keyword" ? "keywordName" : "collectionName";
    const swap = (path: TreePath, { parent, names }: NameCell): TreePath => {
      const found = names.findIndex((name) => isWithin(path, [...parent, name]));
      return found < 0 ? path : path.with(parent.length, names[1 - found]);
    };
    return { ...cell, path: this.#renames.filter(({ kind }) => kind === tree).reduce(swap, cell.path) };
  }

  async #nameIn(cell: NameCell): Promise<Value> {
    const kind = cell.kind === "keywordName" ? "keyword" : "collection";
    const exists = await this.read(cell.names.map((name) => ({ kind, path: [...cell.parent, name] })));
    const name = cell.names.find((_, index) => exists[index]);
    if (!name || fold(cell.names[0]) !== fold(cell.names[1])) return name ?? null;
    return this.#values.get(spellingKey(cell, name)) ?? (await this.writer.read([cell]))[0] ?? name;
  }
}

function keyOf(cell: Cell): string {
  return JSON.stringify("path" in cell ? { ...cell, path: cell.path.map(fold) } : cell);
}

function spellingKey({ kind, parent }: NameCell, name: string): string {
  return fold(JSON.stringify([kind, parent, name]));
}
