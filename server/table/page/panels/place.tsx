import type { ComponentChildren, JSX } from "preact";
import type { Source } from "../../messages.ts";
import { source } from "../state/listing.ts";
import { openSource } from "../state/selection.ts";
import { drawerOpen, show, ui } from "../state/window.ts";
import { Button } from "../widgets/buttons.tsx";

/** A collection, a folder or a result set; with none, all photos. */
type Opening = Pick<Source, "collection" | "folder"> & { set?: string };

export function isOpen({ collection, folder, set }: Opening): boolean {
  if (set || ui.set.value) return set === ui.set.value;
  return collection === source.value?.collection && folder === source.value?.folder;
}

export function open({ collection, folder, set }: Opening): void {
  show({ set: set ?? null, view: "grid" });
  openSource({ collection, folder });
  drawerOpen.value = false;
}

interface PlaceProps {
  widget: string;
  text: string;
  opens: Opening;
  count?: number;
  depth?: number;
  /** A small button at the end of its row. */
  children?: ComponentChildren;
}

export function Place({ widget, text, opens, count, depth = 0, children }: PlaceProps): JSX.Element {
  return (
    <div class="place" title={opens.folder}>
      <Button widget={widget} pressed={isOpen(opens)} onClick={() => open(opens)}>
        <span style={{ paddingLeft: `${10 * depth}px` }}>{text}</span>
        <small>{count?.toLocaleString("en")}</small>
      </Button>
      <span>{children}</span>
    </div>
  );
}
