import { LRUCache } from "lru-cache";
import type { FileInfo } from "../image/file_info.ts";
import type { Size } from "../image/orientation.ts";
import { readFileInfo } from "../image/read_file_info.ts";
import { unreadable } from "../image/unreadable.ts";
import { readCameraProfile } from "./camera_profile.ts";
import { developedSize } from "./crop.ts";
import { develop } from "./development.ts";
import { planLayout } from "./layout.ts";
import { withLookSliders } from "./look.ts";
import { withoutUnfoundMasks } from "./mattes.ts";
import { type Perspective, withUpright } from "./perspective.ts";
import type { Picture } from "./picture.ts";
import { chooseProfileFile } from "./profile_files.ts";
import type { PhotoFile, RenderRequest, Resources } from "./render_request.ts";
import {
  isOrientationKey,
  type Rect,
  type Settings,
  settingsOfStage,
  whyOnlyInLightroom,
  withFileDefaults,
} from "./settings.ts";
import type { StageCache } from "./stage_cache.ts";

/** The size that straight lines are looked for at. */
const LINES_SIZE = 800;
/** The gap between two pictures that are side by side. */
export const SEAM = 6;

/** Which part of a picture to look at, and how large. It is never enlarged. */
export interface Viewport {
  /** The long edge in pixels. */
  size: number;
  /** A part of the developed picture. */
  region?: Rect;
}

/** Works out all that a rendering needs before its pixels: the file, its profiles, its defaults and its layout. */
export class RequestPlanner {
  readonly #infos = new LRUCache<string, FileInfo>({ max: 256 });
  readonly #perspectives = new LRUCache<string, Perspective>({ max: 1024 });

  constructor(readonly pool: Resources["pool"], readonly cache: StageCache, readonly home?: string) {}

  async open(path: string): Promise<PhotoFile> {
    const { size, mtime, ctime } = await Deno.stat(path).catch((error) => Promise.reject(unreadable(path, error)));
    const key = JSON.stringify([path, size, mtime, ctime]);
    const info = this.#infos.get(key) ?? await readFileInfo(path);
    this.#infos.set(key, info);
    return { path, key, info };
  }

  async findPerspective(resources: Resources, picture: Picture): Promise<Perspective> {
    return this.pool.run(
      "findPerspective",
      await develop(resources, await this.request(picture, { size: LINES_SIZE })),
    );
  }

  /** Upright goes by the whole photo with only its lens corrected, so that no other edit moves it. */
  async #uprighted({ path, key: file }: PhotoFile, settings: Settings): Promise<Settings> {
    const turns = Object.entries(settings).filter(([key]) => isOrientationKey(key) || key === "optics.distortion");
    const whole = { path, settings: { ...settingsOfStage(settings, "lens"), ...Object.fromEntries(turns) } };
    const key = JSON.stringify([file, whole.settings]);
    // This runs inside other jobs, so it must not wait for a turn of its own.
    using lease = this.cache.lease(true);
    const found = this.#perspectives.get(key) ??
      await this.findPerspective({ pool: this.pool, lease, warnings: new Set() }, whole);
    this.#perspectives.set(key, found);
    return withUpright(settings, found);
  }

  request(picture: Picture, { size, region = [0, 0, 1, 1] }: Viewport, paired = false): Promise<RenderRequest> {
    return this.requestAt(picture, ({ width, height }) => {
      const across = (paired ? size - SEAM >> 1 : size) / (width * (region[2] - region[0]));
      const scale = Math.min(1, across, size / (height * (region[3] - region[1])));
      return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
    }, region);
  }

  async requestAt(
    { path, settings, mattes }: Picture,
    frameFor: (developed: Size) => Size,
    region?: Rect,
  ): Promise<RenderRequest> {
    const refusal = whyOnlyInLightroom(Object.keys(settings));
    if (refusal) throw new Error(refusal);
    const original = await this.open(path);
    const { info } = original;
    const calibrated = info.raw && this.home && (settings.profile ?? "standard") === "standard";
    const profile = calibrated ? readCameraProfile(this.home!, info) : undefined;
    const geometry = settings.upright ? await this.#uprighted(original, settings) : settings;
    const layout = planLayout(info, geometry, frameFor(developedSize(info, settings)), region);
    return {
      original,
      settings: withLookSliders(withFileDefaults(withoutUnfoundMasks(settings, mattes), info)),
      mattes,
      layout,
      profile,
      // A calibration was fitted on top of the colour that the camera had then, which includes its .dcp.
      ...(info.raw && this.home && chooseProfileFile(this.home, info, `${settings.profile ?? "standard"}`)),
    };
  }
}
