// Our spots, and the entries of Adobe's `RetouchAreas`. There `SourceX` and `OffsetY` are both the source's position.
import { clamp } from "../../../image/clamp.ts";
import { inverseOrientation, orientSize } from "../../../image/orientation.ts";
import { orientSpot, rounded } from "../../mask_geometry.ts";
import { type Spot, spotSchema } from "../../masks.ts";
import type { OrientedPhoto } from "../crop.ts";
import { paintFromStroke, strokesFromPaint } from "./strokes.ts";
import { type AdobeTable, NoEquivalent, numberIn, tablesIn } from "./table.ts";

const inside = (point: number[]): number[] => point.map((share) => clamp(share, 0, 1));

/** Throws `NoEquivalent` for what Adobe fills by its own means. */
export function spotFromArea(area: AdobeTable, id: number, photo: OrientedPhoto): Spot {
  const mode = area.SpotType ?? "clone";
  if (mode !== "heal" && mode !== "clone") throw new NoEquivalent("content-aware removal");
  const strokes = tablesIn(area.Masks).flatMap((mask) =>
    mask.What === "Mask/Ellipse"
      ? { points: [[numberIn(mask, "X"), numberIn(mask, "Y")]], radius: numberIn(mask, "SizeX") }
      : strokesFromPaint(mask, orientSize(photo, photo.orientation))
  );
  if (strokes.length !== 1) throw new NoEquivalent("several strokes");
  const points = strokes[0].points.map(inside);
  const opacity = Math.round(100 * numberIn(area, "Opacity", 1));
  const { data } = spotSchema.safeParse({
    id,
    mode,
    at: points[0],
    source: inside([numberIn(area, "SourceX"), numberIn(area, "OffsetY")]),
    ...(points.length > 1 && { points }),
    radius: Math.max(0.001, strokes[0].radius),
    feather: Math.round(100 * numberIn(area, "Feather", 0)),
    ...(opacity < 100 && { opacity }),
  });
  if (data) return orientSpot(data, photo.orientation);
  throw new NoEquivalent("a size beyond Lighthand's limits");
}

/** An entry of `RetouchInfo`, the form before 2013, as an area. In XMP it is text: `centerX = 0.29, centerY = ...`. */
export function areaFromInfo(info: unknown): AdobeTable {
  const pairs = typeof info === "string" ? info.split(",").map((pair) => pair.split("=").map((it) => it.trim())) : [];
  const { centerX, centerY, radius, sourceX, sourceY, spotType, opacity } = tablesIn([info])[0] ??
    Object.fromEntries(pairs);
  const Masks = [{ What: "Mask/Ellipse", X: centerX, Y: centerY, SizeX: radius }];
  return { SpotType: spotType, SourceX: sourceX, OffsetY: sourceY, Opacity: opacity, Masks };
}

/** An area has one source, so a stroke whose segments have their own becomes several. */
export function areasFromSpot(spot: Spot, photo: OrientedPhoto): AdobeTable[] {
  const { at, source, points, sources, radius, mode, feather = 50, opacity = 100 } = orientSpot(
    spot,
    inverseOrientation(photo.orientation),
  );
  const area = ([SourceX, OffsetY]: number[], mask: AdobeTable): AdobeTable => ({
    SpotType: mode,
    SourceState: "sourceSetExplicitly",
    Method: "gaussian",
    SourceX,
    OffsetY,
    Opacity: rounded(opacity / 100),
    Feather: rounded(feather / 100),
    Seed: 2,
    Masks: [mask],
  });
  const paint = (points: number[][]): AdobeTable =>
    paintFromStroke({ points, radius }, orientSize(photo, photo.orientation));
  if (points && sources) return points.slice(1).map((end, i) => area(sources[i] ?? source, paint([points[i], end])));
  if (points) return [area(source, paint(points))];
  const circle = { X: at[0], Y: at[1], SizeX: radius, SizeY: radius, Alpha: 0, CenterValue: 1, PerimeterValue: 0 };
  return [area(source, { What: "Mask/Ellipse", MaskValue: 1, ...circle })];
}
