import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { SettingsPatch } from "../../../../engine/develop/settings.ts";
import type { Size } from "../../../../engine/image/orientation.ts";
import { CropOverlay } from "../develop/crop_tool.tsx";
import { MaskOverlay } from "../develop/mask_overlay.tsx";
import { chosenMask, showsMask } from "../develop/masks.ts";
import { edit, trialOn } from "../state/edit.ts";
import { type ShownRow, useRow } from "../state/rows.ts";
import { active } from "../state/selection.ts";
import { ui } from "../state/window.ts";
import { describe } from "../widgets/marks.tsx";
import { useSize } from "../widgets/size.ts";
import { Rendering } from "./rendering.tsx";
import { framing, pan, toggleZoomAt } from "./zoom.ts";

const UNCROPPED = { "crop.rect": null, "crop.angle": null };
/** Masks are placed in the photo as it is before these, so it is shown that way while they are drawn. */
const WARPS = /^(geometry\.|optics\.distortion$)/;
/** Before and after are compared in the same frame. */
const FRAMING = /^(crop\.|geometry\.|optics\.(distortion|lensProfile|lensDistortion)$|rotation$|mirrored$)/;

export function Detail(): JSX.Element {
  const room = useRef<HTMLDivElement>(null);
  const size = useSize(room);
  const row = useRow(active.value);
  return (
    <div ref={room} class="stage-room">
      {active.value === undefined && <p class="empty">Select a photo.</p>}
      {row && size.width > 0 && <Loupe key={row.id} row={row} room={size} />}
    </div>
  );
}

/** The patch that resets those of the photo's settings that pass a test. */
function without(test: (key: string) => boolean): SettingsPatch {
  return Object.fromEntries(Object.keys(edit.value?.settings ?? {}).filter(test).map((key) => [key, null]));
}

function Loupe({ row, room }: { row: ShownRow; room: Size }): JSX.Element {
  const { id } = row;
  const tool = row.locked ? "none" : ui.tool.value;
  const isMasking = tool !== "none" && tool !== "crop";
  const before = ui.before.value;
  const overlay = isMasking && showsMask.value && !before ? chosenMask.value?.id : undefined;
  const settings = {
    ...row.unsaved,
    // The row and the edit arrive apart, and the mask to show is one of the edit's.
    ...(overlay && { masks: edit.value!.settings.masks }),
    ...trialOn(id),
    ...(before && without((key) => !FRAMING.test(key))),
    ...(tool !== "none" && UNCROPPED),
    ...(isMasking && without((key) => WARPS.test(key))),
  };
  const frame = framing(tool === "none" ? row.size : row.frame, room);
  const { size, region } = frame;
  return (
    <div
      class={`stage ${tool} ${region ? "zoomed" : ""}`}
      data-stage
      style={frame.style}
      onPointerDown={(down) => tool === "none" && pan(down, frame, toggleZoomAt)}
    >
      <Rendering
        wanted={{ id, size, region, overlay, settings: Object.keys(settings).length > 0 ? settings : undefined }}
        look={row.look}
        name={describe(row)}
        measured
        turn={tool === "crop" ? -Number(edit.value?.settings["crop.angle"] ?? 0) : 0}
      />
      {edit.value && tool === "crop" && <CropOverlay edit={edit.value} frame={row.frame} />}
      {edit.value && isMasking && <MaskOverlay edit={edit.value} tool={tool} box={frame.box} />}
      {before && <span class="tag">Before</span>}
    </div>
  );
}
