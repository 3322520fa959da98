import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import type { PhotoFolder } from "../../../../engine/catalog/parts.ts";
import { save } from "../link/outbox.ts";
import { folders } from "../state/library.ts";
import { Button } from "../widgets/buttons.tsx";
import { Entry } from "../widgets/fields.tsx";
import { byName } from "../widgets/wording.ts";
import { Place } from "./place.tsx";

/** `count` includes the folders inside. */
interface FolderNode extends PhotoFolder {
  name: string;
  inside: FolderNode[];
}

/** The folders below a path of this length. One that only leads to one other is left out. */
function nodesOf(all: PhotoFolder[], above = 0): FolderNode[] {
  const nextLevel = ({ path }: PhotoFolder): string =>
    path.slice(0, above) + /^[/\\]*[^/\\]*/.exec(path.slice(above))![0];
  const nodes = [...Map.groupBy(all, nextLevel)].map(([path, group]) => {
    const inside = nodesOf(group.filter((folder) => folder.path !== path), path.length);
    const count = group.reduce((sum, { count }) => sum + count, 0);
    const name = path.split(/[/\\]/).at(-1) || path;
    return inside.length === 1 && inside[0].count === count ? inside[0] : { path, name, count, inside };
  });
  return nodes.sort((a, b) => byName(a.name, b.name));
}

const tree = computed(() => nodesOf(folders.latest.value?.value ?? []));
const unfolded = signal<Record<string, boolean>>({});

function Folder({ node, depth }: { node: FolderNode; depth: number }): JSX.Element {
  const { path, name, count, inside } = node;
  const isUnfolded = unfolded.value[path] ?? (depth === 0 && inside.length <= 8);
  return (
    <>
      <Place widget={`folder.${path}`} text={name} opens={{ folder: path }} count={count} depth={depth}>
        {inside.length > 0 && (
          <Button
            widget={`folders.${path}`}
            name={`The folders in ${name}`}
            expanded={isUnfolded}
            onClick={() => unfolded.value = { ...unfolded.value, [path]: !isUnfolded }}
          />
        )}
      </Place>
      {isUnfolded && inside.map((child) => <Folder key={child.path} node={child} depth={depth + 1} />)}
    </>
  );
}

export function Folders(): JSX.Element {
  return (
    <>
      {tree.value.map((node) => <Folder key={node.path} node={node} depth={0} />)}
      <ImportEntry widget="import" placeholder="Import a folder by its path…" />
    </>
  );
}

export function ImportEntry({ widget, placeholder }: { widget: string; placeholder: string }): JSX.Element {
  // A file manager's "Copy as path" adds quotes.
  const start = (path: string): unknown =>
    save("library.import", { paths: [path.replace(/^(["'])(.+)\1$/, "$2")] }, { taskTitle: "Import" });
  return (
    <Entry
      widget={widget}
      name="The folder to import"
      placeholder={placeholder}
      action="Import"
      onEnter={start}
    />
  );
}
