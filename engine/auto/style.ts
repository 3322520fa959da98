// Edits a photo as the user edited the scenes most like it: nearest neighbours, with nothing trained or kept. What makes
// scenes alike, and how the user follows a frame's light, is chosen by predicting each example from the others.
import { isDeepStrictEqual } from "node:util";
import { controlNamed, onSlider } from "../develop/controls.ts";
import { type Settings, sliderValue } from "../develop/settings.ts";
import { mean } from "./samples.ts";
import type { Scene } from "./scene.ts";

/** A photo that the user has edited. */
export interface Example {
  id: number;
  scene: Scene;
  /** Its settings, without exposure, white balance and those that suit one photo only. */
  look: Settings;
  /** Exposure in stops, then warmth and tint from as shot. */
  light: number[];
}

interface StyledEdit extends Pick<Example, "look" | "light"> {
  /** The examples that it follows, the likest first. */
  examples: number[];
}

type Weights = Record<string, number>;
type Neighbour = { example: Example; weight: number };
/** How much of a frame's light there is, in the units of one of `light`'s numbers. */
type Meter = (scene: Scene) => number;

const NEIGHBOURS = 5;
/** Looks that are nearer than this by `lookDistance` are variations of one. */
const SAME_LOOK = 0.25;
const FIRST_WEIGHTS: Weights = {
  content: 9,
  people: 1,
  colors: 1,
  tones: 0.3,
  sky: 0.3,
  iso: 0.3,
  lines: 1,
  detail: 1,
};
const TRIED_WEIGHTS = [0, 0.3, 1, 3, 9];
/** With fewer examples than this, a better prediction of them is mostly luck. */
const FEWEST_TO_LEARN_FROM = 8;
/** A weight changes only if that takes this share off the error. */
const CLEAR_GAIN = 0.1;
/** Beyond both of these from every example, in content (or without the model, in colours), a scene is of another kind. */
const UNLIKE = { content: 1.05, colors: 0.75 };
/** About how far `wb.warmth` and `wb.tintShift` go for one unit of `chromaOf`. */
const SLIDER_PER_CHROMA = [60, 170];

const METERS: Meter[][] = [
  [({ levels }) => levels.brightest, ({ levels }) => levels.middle],
  ...[0, 1].map((axis) => [({ cast }: Scene) => cast[axis] * SLIDER_PER_CHROMA[axis]]),
];
/** How fully a user may make up for a frame's light. The first is kept unless another predicts clearly better. */
const TRIED_SHARES = [0.5, 1, 0.75, 0.25, 0];

function distanceSquared(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] - b[i]) ** 2;
  return sum;
}

/** The sum of the sliders' differences, each as a share of its range. Any other setting that differs counts a quarter. */
export function lookDistance(a: Settings, b: Settings): number {
  return Object.keys({ ...a, ...b }).reduce((sum, key) => {
    const control = controlNamed(key);
    if (!control) return sum + (isDeepStrictEqual(a[key], b[key]) ? 0 : 0.25);
    return sum + Math.abs(sliderValue(a, key) - sliderValue(b, key)) / (control.max - control.min);
  }, 0);
}

/** Of some choices, the first, unless another has a clearly smaller error. */
function clearlyBest<Choice>(choices: Choice[], errorOf: (choice: Choice) => number): Choice {
  const errors = choices.map(errorOf);
  const least = Math.min(...errors);
  return choices[least < (1 - CLEAR_GAIN) * errors[0] ? errors.indexOf(least) : 0];
}

export class Style {
  readonly #examples: Example[];
  readonly #traits: string[];
  /** Between each two examples. */
  readonly #lookDistances: number[][];
  #weights: Weights = FIRST_WEIGHTS;
  #meters: { meter: Meter; share: number }[];

  constructor(examples: Example[]) {
    this.#examples = examples;
    this.#traits = Object.keys(examples[0].scene.traits);
    this.#lookDistances = examples.map((a) => examples.map((b) => lookDistance(a.look, b.look)));
    const distances = examples.map(({ scene }) => this.#distancesFrom(scene));
    const neighboursOfEach = (weights: Weights): Neighbour[][] =>
      distances.map((row, own) => this.#neighbours(row, weights, own));
    const lookError = (weights: Weights): number =>
      mean(
        neighboursOfEach(weights).map((neighbours, own) =>
          neighbours.reduce(
            (sum, { example, weight }) => sum + weight * this.#lookDistances[own][examples.indexOf(example)],
            0,
          )
        ),
      );
    for (const trait of examples.length >= FEWEST_TO_LEARN_FROM ? [...this.#traits, ...this.#traits] : []) {
      this.#weights = clearlyBest([
        this.#weights,
        ...TRIED_WEIGHTS.map((weight) => ({ ...this.#weights, [trait]: weight })),
      ], lookError);
    }
    const neighbours = neighboursOfEach(this.#weights);
    this.#meters = METERS.map((meters, slider) =>
      clearlyBest(
        meters.flatMap((meter) => TRIED_SHARES.map((share) => ({ meter, share }))),
        (way) =>
          mean(examples.map(({ scene, light }, own) =>
            Math.abs(lightFor(scene, neighbours[own], slider, way) - light[slider])
          )),
      )
    );
  }

  /** Nothing, if no example is of the same kind. */
  editFor(scene: Scene): StyledEdit | undefined {
    const distances = this.#distancesFrom(scene);
    const isUnlike = (row: Weights): boolean =>
      row.colors > UNLIKE.colors ** 2 && (row.content ?? Infinity) > UNLIKE.content ** 2;
    if (distances.every(isUnlike)) return undefined;
    const neighbours = this.#neighbours(distances, this.#weights);
    return {
      look: blend(neighbours),
      light: this.#meters.map((way, slider) => lightFor(scene, neighbours, slider, way)),
      examples: neighbours.map(({ example }) => example.id),
    };
  }

  /** For each example, the squared distance in each trait. */
  #distancesFrom({ traits }: Scene): Weights[] {
    return this.#examples.map(({ scene }) =>
      Object.fromEntries(this.#traits.map((trait) => [trait, distanceSquared(traits[trait], scene.traits[trait])]))
    );
  }

  /** Of the nearest examples, those with the look that most of them share. Half of one look and half of another is neither. */
  #neighbours(distances: Weights[], weights: Weights, except = -1): Neighbour[] {
    const nearest = distances
      .map((row, index) => ({
        index,
        distance: this.#traits.reduce((sum, trait) => sum + weights[trait] * row[trait], 1e-3),
      }))
      .filter(({ index }) => index !== except).sort((a, b) => a.distance - b.distance).slice(0, NEIGHBOURS)
      .map(({ index, distance }) => ({ index, weight: distance ** -4 }));
    const apart = (a: { index: number }, b: { index: number }): number => this.#lookDistances[a.index][b.index];
    const dissent = nearest.map((it) => nearest.reduce((sum, other) => sum + other.weight * apart(it, other), 0));
    const typical = nearest[dissent.indexOf(Math.min(...dissent))];
    const alike = [typical, ...nearest.filter((it) => it !== typical && apart(it, typical) < SAME_LOOK)];
    const total = alike.reduce((sum, { weight }) => sum + weight, 0);
    return alike.map(({ index, weight }) => ({ example: this.#examples[index], weight: weight / total }));
  }
}

/** Each example's value, moved by a share of how much darker, bluer or greener this frame is. */
function lightFor(
  scene: Scene,
  neighbours: Neighbour[],
  slider: number,
  { meter, share }: { meter: Meter; share: number },
): number {
  return neighbours.reduce(
    (sum, { example, weight }) =>
      sum + weight * (example.light[slider] + share * (meter(example.scene) - meter(scene))),
    0,
  );
}

/** Amounts are averaged. Hues, switches, curves and the like are the first example's. */
function blend(neighbours: Neighbour[]): Settings {
  const look = { ...neighbours[0].example.look };
  for (const key of new Set(neighbours.flatMap(({ example }) => Object.keys(example.look)))) {
    const control = controlNamed(key);
    if (!control || control.isSwitch || control.max === 360 || control.rawDefault !== undefined) continue;
    look[key] = onSlider(
      control,
      neighbours.reduce((sum, { example, weight }) => sum + weight * sliderValue(example.look, key), 0),
    );
  }
  return look;
}
