import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { ResultOf } from "../../../../engine/commands/registry.ts";
import { type ChangeOptions, save } from "../link/outbox.ts";
import { collections } from "../state/library.ts";
import { movingOn, selection } from "../state/selection.ts";
import { saveFor } from "../state/targets.ts";
import { Button } from "../widgets/buttons.tsx";
import { setDraft } from "../widgets/drafts.ts";
import { Entry } from "../widgets/fields.tsx";
import { byName, counted } from "../widgets/wording.ts";
import { isOpen, open, Place } from "./place.tsx";

type Collection = ResultOf<"collection.list">["collections"][number];

/** The path of the collection whose name is being edited. */
const renaming = signal<string | undefined>(undefined);

function add(name: string, options?: ChangeOptions): void {
  saveFor([...selection.value], "collection.manage", { action: "add", name }, options);
}

/** Parents come before what they hold. */
function byPath(a: Collection, b: Collection): number {
  const [first, second] = [a, b].map(({ path }) => path.split(" > "));
  const level = first.findIndex((name, level) => name !== second[level]);
  return level < 0 ? -1 : level >= second.length ? 1 : byName(first[level], second[level]);
}

export function Collections(): JSX.Element {
  const selected = selection.value.size;
  const photos = counted(selected, "photo");
  return (
    <>
      {collections.latest.value?.value.toSorted(byPath).map((collection) => {
        const { name, path, type, count } = collection;
        return (
          <div key={path}>
            <Place
              widget={`collection.${path}`}
              text={type === "smart" ? `${name} ✦` : name}
              opens={{ collection: path }}
              count={count}
              depth={path.split(" > ").length - 1}
            >
              {type === "collection" && selected > 0 && !isOpen({ collection: path }) && (
                <Button
                  widget={`collection.addTo.${path}`}
                  name={`Add ${photos} to ${name}`}
                  onClick={() => add(path)}
                >
                  +
                </Button>
              )}
            </Place>
            {isOpen({ collection: path }) && <Actions collection={collection} />}
          </div>
        );
      })}
      <Entry
        widget="collection.add"
        name={selected > 0 ? `Add ${photos} to a new collection` : "Make a collection"}
        placeholder={selected > 0 ? `New, with ${photos}…` : "New collection…"}
        action="Add"
        onEnter={(name, typed) =>
          selected > 0 ? add(name, { typed }) : save("collection.manage", { action: "create", name }, { typed })}
      />
    </>
  );
}

function Actions({ collection }: { collection: Collection }): JSX.Element {
  const { path: name, type } = collection;
  const remove = (): void =>
    movingOn(() => saveFor([...selection.value], "collection.manage", { action: "remove", name }));
  const discard = (): void => {
    save("collection.manage", { action: "delete", name });
    open({});
  };
  const rename = (): void => {
    setDraft("collection.name", collection.name);
    renaming.value = name;
  };
  if (renaming.value === name) return <NewName collection={collection} />;
  return (
    <div class="chips collection-actions">
      {type === "collection" && selection.value.size > 0 && (
        <Button widget="collection.remove" onClick={remove}>Take out {counted(selection.value.size, "photo")}</Button>
      )}
      <Button widget="collection.rename" onClick={rename}>Rename</Button>
      <Button widget="collection.delete" name="Delete the collection. Its photos stay" onClick={discard}>Delete</Button>
    </div>
  );
}

function NewName({ collection: { name, path } }: { collection: Collection }): JSX.Element {
  useLayoutEffect(() => {
    document.querySelector<HTMLInputElement>('[data-widget="collection.name"]')!.select();
    return () => renaming.value = undefined;
  }, []);
  return (
    <div class="collection-actions" onKeyDown={({ key }) => key === "Escape" && (renaming.value = undefined)}>
      <Entry
        widget="collection.name"
        name={`A new name for ${name}`}
        placeholder={name}
        action="Rename"
        onEnter={(newName, typed) => save("collection.manage", { action: "rename", name: path, newName }, { typed })}
      />
    </div>
  );
}
