/** What `GET /v1/agent/bridge` answers. Anyone on this computer may read it, so it has no secret and no path. */
export interface BridgeState {
  registered: boolean;
  /** Why no agent is served now. */
  closedBecause?: string;
  /** Whether the plug-in hears it. If not, commands go by long poll. */
  doorbell: boolean;
  permissions?: { readOnly: boolean; developer: boolean; warningAccepted: boolean };
  versions: { server: string; plugin?: string; lightroom?: string };
  /** When a client with the right proof last made a request. */
  lastAgentCall?: string;
  busy?: { with: string; seconds: number };
  waiting: number;
}
