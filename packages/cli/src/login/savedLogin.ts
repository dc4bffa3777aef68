import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { z } from 'zod';

const loginSchema = z.object({
  url: z.string(),
  /** Set where the portal has registered atollctl for this sign-in. */
  client: z.object({ client_id: z.string(), client_secret: z.string().optional() }).optional(),
  accessToken: z.string(),
  refreshToken: z.string().optional(),
  /** In milliseconds since 1970. */
  expiresAt: z.number(),
});

export type Login = z.infer<typeof loginSchema>;

const file = () =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'atoll', 'login.json');

export function readLogin(): Login | undefined {
  if (!existsSync(file())) return undefined;
  try {
    return loginSchema.parse(JSON.parse(readFileSync(file(), 'utf8')));
  } catch {
    // The parser's message would quote the tokens.
    throw new Error(`${file()} is damaged. Delete it, and run atollctl login`);
  }
}

export function saveLogin(login: Login): void {
  const draft = `${file()}.${randomUUID()}`;
  mkdirSync(dirname(draft), { recursive: true, mode: 0o700 });
  writeFileSync(draft, JSON.stringify(login), { mode: 0o600 });
  renameSync(draft, file());
}

export const forgetLogin = () => rmSync(file(), { force: true });
