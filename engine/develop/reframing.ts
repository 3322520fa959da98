import { type Size, turnOrientation } from "../image/orientation.ts";
import { parseAspect } from "./aspect.ts";
import { developedSize, effectiveCrop, moveRect, tidyRect, turnedSize } from "./crop.ts";
import { orientShape, orientSpot, pointMover } from "./mask_geometry.ts";
import { masksOf, type Shape, type Spot } from "./masks.ts";
import { parseSettings } from "./parse_settings.ts";
import { applyPatch, MIN_CROP_SHARE, type Rect, type Settings, type SettingsPatch, sliderValue } from "./settings.ts";

const MIN_CROP_PIXELS = 8;

/** What `crop.set` is asked for. */
export interface CropRequest {
  rect?: readonly number[];
  angle?: number;
  aspect?: number | string;
  reset?: boolean;
}

/** The patch for a crop request. `aspect` takes the largest centred rect of that shape in `rect`, or in the photo. */
export function planCrop(photo: Size, settings: Settings, { rect, angle, aspect, reset }: CropRequest): SettingsPatch {
  if (rect === undefined && angle === undefined && aspect === undefined && !reset) {
    throw new Error("Give at least one of rect, angle, aspect or reset: true.");
  }
  const patch = { ...(reset ? parseSettings({ crop: null }) : {}), ...parseSettings({ crop: { rect, angle } }) };
  const size = turnedSize(photo, settings);
  if (aspect !== undefined) {
    const [x0, y0, x1, y1] = (patch["crop.rect"] ?? [0, 0, 1, 1]) as Rect;
    const shape = parseAspect(aspect, size) * size.height / size.width;
    const halfX = Math.min(x1 - x0, (y1 - y0) * shape) / 2;
    const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
    patch["crop.rect"] = [x - halfX, y - halfX / shape, x + halfX, y + halfX / shape];
  }
  if (!patch["crop.rect"]) return patch;
  const fitted = patch["crop.rect"] = tidyRect(effectiveCrop(photo, applyPatch(settings, patch)));
  const { width, height } = developedSize(photo, applyPatch(settings, patch));
  const narrowest = Math.min(fitted[2] - fitted[0], fitted[3] - fitted[1]);
  if (
    narrowest < MIN_CROP_SHARE - 1e-9 || Math.min(width, height) < Math.min(MIN_CROP_PIXELS, size.width, size.height)
  ) {
    throw new Error(
      `That crop is a sliver of ${width} x ${height} pixels. Keep at least ${MIN_CROP_PIXELS} pixels and ` +
        `${MIN_CROP_SHARE * 100}% of each side.`,
    );
  }
  return patch;
}

/** The geometry sliders that give the same picture after a quarter turn clockwise; none if there are none to turn. */
function turnGeometry(settings: Settings): Settings {
  const value = (name: string): number => sliderValue(settings, `geometry.${name}`);
  const turned = {
    vertical: value("horizontal"),
    horizontal: 0 - value("vertical"),
    aspect: 0 - value("aspect"),
    offsetX: value("offsetY"),
    offsetY: 0 - value("offsetX"),
  };
  const changed = Object.entries(turned).filter(([name, to]) => to !== value(name));
  return Object.fromEntries(changed.map(([name, to]) => [`geometry.${name}`, to]));
}

/** The patch that turns a photo clockwise by 90, 180 or 270 degrees, with its geometry, crop, masks and spots. */
export function planRotation(settings: Settings, degrees: number): SettingsPatch {
  const orientation = turnOrientation(1, degrees);
  const turnShapes = (shapes: Shape[]): Shape[] => shapes.map((shape) => orientShape(shape, orientation));
  const patch: SettingsPatch = { rotation: ((sliderValue(settings, "rotation") + degrees) % 360 + 360) % 360 };
  if (settings["crop.rect"]) patch["crop.rect"] = moveRect(settings["crop.rect"] as Rect, pointMover(orientation));
  for (let turned = 0; turned < degrees; turned += 90) {
    Object.assign(patch, turnGeometry({ ...settings, ...patch } as Settings));
  }
  if (settings.masks) {
    patch.masks = masksOf(settings).map((mask) => ({ ...mask, shapes: turnShapes(mask.shapes) }));
  }
  if (settings.spots) {
    patch.spots = (settings.spots as Spot[]).map((spot) => orientSpot(spot, orientation));
  }
  return patch;
}
