// The models that Lighthand downloads, each from its publisher. All are under the Apache 2.0 licence, but YuNet (MIT).
import type { HubFile } from "./download.ts";

const WEIGHTS = "model.safetensors";
const SIGLIP = { repository: "google/siglip-base-patch16-224", revision: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed" };

export const MODEL_FILES = {
  /** Puts photos and phrases into one space. */
  siglip: {
    ...SIGLIP,
    path: WEIGHTS,
    bytes: 812_672_320,
    sha256: "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
  },
  siglipTokenizer: {
    ...SIGLIP,
    path: "tokenizer.json",
    bytes: 2_399_357,
    sha256: "c6e405cb7c670d56636a9402c81023a55bc6c3c53d89cf02b92f5c5005bfe920",
  },
  /** Outlines what is in a box or under a point. */
  sam: {
    repository: "facebook/sam2.1-hiera-tiny",
    revision: "de431c4043854a71d8101e17995dfe596bf101a5",
    path: WEIGHTS,
    bytes: 155_908_064,
    sha256: "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
  },
  /** Describes each patch of a picture, which shows roughly where the sky and the subject are. */
  dino: {
    repository: "facebook/dinov2-small",
    revision: "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    path: WEIGHTS,
    bytes: 88_249_960,
    sha256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
  },
  /** Puts boxes around people, animals and things. */
  detr: {
    repository: "facebook/detr-resnet-50",
    revision: "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    path: WEIGHTS,
    bytes: 166_587_896,
    sha256: "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
  },
  /** These two find faces and tell whose they are. */
  yunet: {
    repository: "opencv/face_detection_yunet",
    path: "face_detection_yunet_2023mar.onnx",
    bytes: 232_589,
    sha256: "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
  },
  sface: {
    repository: "opencv/face_recognition_sface",
    path: "face_recognition_sface_2021dec_int8bq.onnx",
    bytes: 10_667_852,
    sha256: "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
  },
} satisfies Record<string, HubFile>;

export type ModelName = keyof typeof MODEL_FILES;

/** Where a file goes inside a folder of models. Only ONNX files have names of their own. */
export function placeOf({ repository, path }: HubFile): string {
  return path.endsWith(".onnx") ? path : `${repository}/${path}`;
}
