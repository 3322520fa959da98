import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { clamp } from "../../../../engine/image/clamp.ts";
import { shown } from "../state/listing.ts";
import { useRow } from "../state/rows.ts";
import { active, activeIndex, select, selection } from "../state/selection.ts";
import { Caption, describe } from "../widgets/marks.tsx";
import { useSize } from "../widgets/size.ts";
import { Rendering } from "./rendering.tsx";
import { framing, pan, toggleZoomAt } from "./zoom.ts";

/** The four selected photos around the active one, or with fewer than two, the active photo and the next. */
function compared(): number[] {
  if (selection.value.size > 1) {
    const ids = [...selection.value];
    const start = clamp(4 * Math.floor(ids.indexOf(active.value!) / 4), 0, Math.max(0, ids.length - 4));
    return ids.slice(start, start + 4);
  }
  const first = clamp(activeIndex.value, 0, Math.max(0, shown.value.length - 2));
  return shown.value.slice(first, first + 2);
}

export function Compare(): JSX.Element {
  const ids = compared();
  const chosen = selection.value.size > 1 ? [...selection.value] : ids;
  return (
    <div class="compare" role="listbox" aria-label="Compared photos">
      {ids.map((id) => <Candidate key={id} id={id} onChoose={() => select(chosen, id)} />)}
    </div>
  );
}

function Candidate({ id, onChoose }: { id: number; onChoose(): void }): JSX.Element {
  const room = useRef<HTMLDivElement>(null);
  const size = useSize(room);
  const row = useRow(id);
  const frame = row && size.width > 0 && framing(row.size, size);
  return (
    <div
      class="candidate"
      role="option"
      aria-selected={active.value === id}
      aria-label={row && describe(row)}
      data-widget={`compare.${id}`}
      onClick={onChoose}
    >
      <div ref={room} class="stage-room">
        {frame && (
          <div
            class={frame.region ? "stage zoomed" : "stage"}
            style={frame.style}
            onPointerDown={(down) => pan(down, frame)}
            onDblClick={(event) => toggleZoomAt(event.currentTarget.getBoundingClientRect(), event)}
          >
            <Rendering wanted={{ id, size: frame.size, region: frame.region }} look={row.look} name={row.fileName} />
          </div>
        )}
      </div>
      {row && <Caption photo={row} />}
    </div>
  );
}
