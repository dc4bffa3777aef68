import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export interface Sealed {
  keyId: string;
  /** Base64 of nonce, tag and ciphertext. */
  sealed: string;
}

const derive = (secret: string, purpose: string, bytes: number) =>
  Buffer.from(hkdfSync('sha256', secret, 'atoll', purpose, bytes));

/** Encrypts with the first key, and decrypts with any. A text opens only for its own subject. */
export class Keyring {
  readonly currentKeyId: string;
  readonly #keys: Map<string, Buffer>;
  readonly #fingerprintKey: Buffer;

  constructor(secrets: [string, ...string[]]) {
    const idOf = (secret: string) => derive(secret, 'key id', 6).toString('hex');
    this.currentKeyId = idOf(secrets[0]);
    this.#fingerprintKey = derive(secrets[0], 'fingerprints', 32);
    this.#keys = new Map(secrets.map(secret => [idOf(secret), derive(secret, 'credentials', 32)]));
  }

  has(keyId: string): boolean {
    return this.#keys.has(keyId);
  }

  /** Tells equal texts from others, and gives no way to guess one without the key. */
  fingerprint(text: string): string {
    return createHmac('sha256', this.#fingerprintKey).update(text).digest('base64url').slice(0, 22);
  }

  seal(text: string, subject: string): Sealed {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key(this.currentKeyId), nonce);
    cipher.setAAD(Buffer.from(subject));
    const encrypted = Buffer.concat([cipher.update(text), cipher.final()]);
    const sealed = Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString('base64');
    return { keyId: this.currentKeyId, sealed };
  }

  open({ keyId, sealed }: Sealed, subject: string): string {
    const bytes = Buffer.from(sealed, 'base64');
    const decipher = createDecipheriv(CIPHER, this.#key(keyId), bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAAD(Buffer.from(subject));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const encrypted = bytes.subarray(NONCE_BYTES + TAG_BYTES);
    return Buffer.concat([decipher.update(encrypted), decipher.final()]).toString();
  }

  #key(keyId: string): Buffer {
    const key = this.#keys.get(keyId);
    if (key) return key;
    throw new Error(
      'The credential was encrypted with a key that is not in atoll.encryptionKeys. Put that key back, or import the cluster again',
    );
  }
}
