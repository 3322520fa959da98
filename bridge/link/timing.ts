/** The protocol's intervals, in milliseconds. */
export interface Timing {
  /** Between pings of the doorbell; also the length of a long poll. */
  ping: number;
  /** A command that has not started by then never does. A read that shows no progress by then fails. */
  start: number;
  /** How long a command that has shown progress may go without more; also a plug-in that has no doorbell. */
  silence: number;
  /** How long the plug-in has to get in touch after one of its connections closes. */
  grace: number;
  /** How long Lightroom may take to compute one photo's AI settings. */
  computing: number;
  /** The activity bar stays this long after the last command. */
  quiet: number;
  /** The server exits after this long without a plug-in. */
  alone: number;
}

const USUAL: Timing = {
  ping: 5000,
  start: 30_000,
  silence: 180_000,
  grace: 800,
  computing: 60_000,
  quiet: 8000,
  alone: 300_000,
};

/** `LIGHTHAND_BRIDGE_TIMING` overrides any of them, as JSON. */
export function bridgeTiming(): Timing {
  return { ...USUAL, ...JSON.parse(Deno.env.get("LIGHTHAND_BRIDGE_TIMING") ?? "{}") };
}
