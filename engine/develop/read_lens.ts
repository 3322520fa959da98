// Finds what is known of a photo's lens: in the file itself, or else in Lensfun's database.
import { orWarn } from "../image/attempt.ts";
import { openContainer } from "../image/header/read_container.ts";
import { isCredible, type LensCorrection } from "../image/lens/correction.ts";
import { readDistortInfo, readLensOpcodes } from "../image/lens/dng_data.ts";
import { lensfunCorrection } from "../image/lens/lensfun.ts";
import { cropFactorOf, readMakerData } from "../image/lens/maker_data.ts";
import { readOpcodes } from "../image/raw/opcodes.ts";

export interface LensData {
  correction: LensCorrection;
  /** Whether the file says that its lateral chromatic aberration has been removed already. */
  lacksAberration: boolean;
  /** Each is a clause about the photo. */
  warnings: string[];
}

/** The names under which Adobe notes, in `aux:`, that a correction is in a file's pixels. */
const ALREADY_APPLIED = {
  distortion: "DistortionCorrectionAlreadyApplied",
  aberration: "LateralChromaticAberrationCorrectionAlreadyApplied",
  vignetting: "VignetteCorrectionAlreadyApplied",
};

const faultsIn = (correction: LensCorrection = {}): LensCorrection =>
  Object.fromEntries(Object.entries(correction).filter(([, remedy]) => remedy));

/** Loading the metadata code takes a worker a while, and most files do not need it. */
async function adobeNotes(xmp: Uint8Array | undefined): Promise<Record<string, unknown>> {
  if (!xmp || !/LensDistortInfo|CorrectionAlreadyApplied/.test(new TextDecoder().decode(xmp))) return {};
  const [{ XmpPacket }, { decodePacket }] = await Promise.all([
    import("../metadata/xmp/packet.ts"),
    import("../metadata/xmp/decode_packet.ts"),
  ]);
  return orWarn([], "XMP", () => XmpPacket.parse(decodePacket(xmp, "embedded")).all("aux")) ?? {};
}

/** With `useDatabase`, Lensfun's measurements stand in for whatever the file lacks. */
export async function readLens(path: string, useDatabase: boolean): Promise<LensData> {
  using opened = openContainer(path);
  const { container, source } = opened;
  const warnings: string[] = [];
  const checked = (what: string, read: () => LensCorrection | undefined): LensCorrection =>
    faultsIn(orWarn(warnings, what, () => {
      const found = read();
      if (found && !isCredible(found)) throw new RangeError();
      return found;
    }));

  const notes = await adobeNotes(container.xmp);
  const { fileType, directories } = container;
  const correction: LensCorrection = {};
  if (fileType === "raw") Object.assign(correction, checked("lens data", () => readMakerData(container, source)));
  if (fileType === "dng") {
    const { picture } = directories!, noted = notes.LensDistortInfo;
    if (noted) Object.assign(correction, checked("lens data", () => ({ distortion: readDistortInfo(`${noted}`) })));
    // A list that cannot be read at all is reported when the raw is.
    Object.assign(correction, checked("lens data", () => readLensOpcodes(readOpcodes(picture, []), picture)));
  }
  if (useDatabase) {
    const info = await (await import("../metadata/photo_info.ts")).readPhotoInfo(path);
    const known = checked("lens profile", () => lensfunCorrection({ ...info, cropFactor: cropFactorOf(container) }));
    // A file with data of its own may have had its shading corrected by the camera, which must not be done twice.
    const hasOwn = Object.keys(correction).length > 0;
    Object.assign(correction, hasOwn ? faultsIn({ distortion: correction.distortion ?? known.distortion }) : known);
    if (!correction.distortion && !correction.vignetting) {
      warnings.push(
        `no profile is known for its lens${info.lens ? ` (${info.lens})` : ""}, so optics.lensProfile does nothing`,
      );
    }
  }
  const isApplied = (fault: string): boolean =>
    /^true$/i.test(`${notes[ALREADY_APPLIED[fault as keyof LensCorrection]]}`);
  const left = Object.entries(correction).filter(([fault]) => !isApplied(fault));
  return { correction: Object.fromEntries(left), lacksAberration: isApplied("aberration"), warnings };
}
