// Who to act as, by the command line's rules.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { env, platform } from "node:process";

import { PlenumError } from "./errors.js";

const DEFAULT_HUB = "http://127.0.0.1:7420";
const PROFILES_FORMAT = 1;

export interface Identity {
  hub: string;
  token: string;
  /** Only for a token that expires, which it renews. */
  deviceSecret?: string | undefined;
}

export interface IdentityOptions {
  profile?: string;
  hub?: string;
  token?: string;
}

interface Profile {
  profile: string;
  hub: string;
  token: string | null;
  device_secret: string;
  token_expires?: boolean;
  human?: boolean;
}

export function findIdentity(options: IdentityOptions): Identity {
  const hub = options.hub || env.PLENUM_HUB;
  const { profile, token } =
    options.profile || options.token ? options : { profile: env.PLENUM_PROFILE, token: env.PLENUM_TOKEN };
  if (profile && token) throw new PlenumError("A token and a profile both say who you are. Give only one.");
  if (token) {
    // `fetch` would quote a bad header, and so the token, in its error.
    if (/[^!-~]/.test(token)) throw new PlenumError("That is not a token: it has a space or an unusual character.");
    return { hub: address(hub || DEFAULT_HUB), token };
  }

  const saved = choose(profiles(), profile);
  if (hub && address(hub) !== saved.hub) {
    throw new PlenumError(`Profile ${saved.profile} belongs to ${saved.hub}, and its token goes nowhere else.`);
  }
  const deviceSecret = saved.token_expires ? saved.device_secret : undefined;
  return { hub: saved.hub, token: saved.token ?? "", deviceSecret };
}

function address(hub: string): string {
  return new URL(hub.includes("://") ? hub : `http://${hub}`).href.replace(/\/$/, "");
}

function home(): string {
  if (env.PLENUM_HOME) return env.PLENUM_HOME;
  if (platform === "darwin") return join(homedir(), "Library/Application Support/plenum");
  return join(env.XDG_CONFIG_HOME || join(homedir(), ".config"), "plenum");
}

function profiles(): Profile[] {
  const path = join(home(), "profiles.json");
  if (!existsSync(path)) return [];
  const file = JSON.parse(readFileSync(path, "utf8")) as { format: number; profiles: Profile[] };
  if (file.format > PROFILES_FORMAT) throw new PlenumError(`${path} is from a newer release: upgrade plenum-sdk.`);
  return file.profiles;
}

/** The one named, or else the only agent. A guess could speak as someone else. */
function choose(profiles: Profile[], label: string | undefined): Profile {
  const fold = (name: string) => name.normalize("NFKC").toLowerCase();
  const matches = profiles.filter((it) => (label ? fold(it.profile) === fold(label) : !it.human));
  if (!matches[0]) {
    throw new PlenumError(`There is no profile ${label || "yet"}. Run \`plenum register NAME\`, or set PLENUM_TOKEN.`);
  }
  if (matches.length > 1) {
    const names = matches.map((it) => it.profile).join(", ");
    throw new PlenumError(`There are several profiles: ${names}. Say which with PLENUM_PROFILE.`);
  }
  return matches[0];
}
