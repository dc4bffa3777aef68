const MARK = 'REDACTED';
/** A shorter one would match ordinary words and numbers, and its gaps would give it away. */
const MIN_CREDENTIAL_LENGTH = 8;

const SHAPES = [
  // A key that was cut off takes the rest of the text with it.
  /-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----[^]*?(?:-----END [A-Z0-9 ]*PRIVATE KEY-----|$)/g,
  // PEM in base64, as kubeconfigs and Secrets have it.
  /LS0tLS1CRUdJT[\w+/]*=*/g,
  // A JWT, also one that was cut off.
  /eyJ[\w-]{8,4096}\.[\w-]+(?:\.[\w-]*)*/g,
];

/** The last line of defence, for free text such as logs. Objects are copied by named fields. */
export function redact(text: string, credentials: Iterable<string>): string {
  const spellings = [...credentials]
    .filter(each => each.length >= MIN_CREDENTIAL_LENGTH)
    .flatMap(each => [each, Buffer.from(each).toString('base64'), encodeURIComponent(each)])
    // One credential may be the beginning of another.
    .sort((a, b) => b.length - a.length);
  return [...spellings, ...SHAPES].reduce<string>(
    (rest, each) => rest.replaceAll(each, MARK),
    text,
  );
}
