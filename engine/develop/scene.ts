import type { ColorSpaceName } from "../image/color_spaces.ts";
import type { Vignetting } from "../image/lens/correction.ts";
import type { DecodedImage } from "../image/raster.ts";
import type { CameraProfile } from "./camera_profile.ts";
import type { Layout } from "./layout.ts";
import type { Layer } from "./local/layers.ts";
import type { OutputOptions } from "./output_options.ts";
import type { Settings } from "./settings.ts";
import type { Guide } from "./stages/guide.ts";
import type { Statistics } from "./stages/statistics.ts";

/** A mask to show: in red over the picture, or `alone`, as light. */
export interface Overlay {
  mask: number;
  alone?: boolean;
}

/** All that a worker needs to develop any strip of one picture. */
export interface Scene {
  /** The photo, resampled to the layout's source size and retouched. */
  source: DecodedImage;
  layout: Layout;
  settings: Settings;
  statistics: Statistics;
  /** The lens's fall-off, with its centre on the upright photo. */
  vignetting?: Vignetting;
  profile?: CameraProfile;
  /** The whole window after geometry and noise reduction, as linear floats. Without it each strip makes its own. */
  base?: ArrayBufferLike;
  /** Present when the settings need it. */
  guide?: Guide;
  /** For each mask that adjusts rows, by its id. */
  layers?: Record<number, Layer[]>;
  overlay?: Overlay;
  colorSpace: ColorSpaceName;
  sharpen: OutputOptions["sharpen"];
}
