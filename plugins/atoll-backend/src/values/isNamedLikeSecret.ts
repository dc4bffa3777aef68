const SECRET_NAME =
  /(passw(or)?d|passphrase|pass|secrets?|token|credentials?|(api|access|private|secret|license|licence|encryption|signing)key)$/;
/** Such a key names a Secret, or says what to do about one. */
const NOT_ITSELF = /^(existing|use|create|bypass)|(pull|tls|mount.*)(secrets?|token)$/;
const SECRET_FORMS = [
  /:\/\/[^/\s:@]*:[^/\s@]+@/,
  // A MySQL address as Go programs write it.
  /:[^\s:@]+@(tcp|unix)\(/,
  // A connection string, a query or a program's flag. A variable or a template is none.
  /(passw(or)?d|pwd|client[-_]?secret|token|api[-_]?key)=[^\s;&${]/i,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/,
];

function isSecretKey(key: string): boolean {
  const plain = key.toLowerCase().replace(/[^a-z]/g, '');
  return SECRET_NAME.test(plain) && !NOT_ITSELF.test(plain);
}

/** Whether a value is, or contains, what its name or form gives away as a secret. */
export function isNamedLikeSecret(value: unknown, path: string[]): boolean {
  if (Array.isArray(value)) return value.some(item => isNamedLikeSecret(item, path));
  if (typeof value === 'object' && value !== null) {
    const { name } = value as { name?: unknown };
    // As in a container's `env`.
    return Object.entries(value).some(([key, child]) =>
      isNamedLikeSecret(child, [...path, key === 'value' && typeof name === 'string' ? name : key]),
    );
  }
  if (typeof value !== 'number' && (typeof value !== 'string' || !value)) return false;
  const [key = '', parent = ''] = path.toReversed();
  const isEntry =
    isSecretKey(parent) && !/(name|key|path|ref|type)$/i.test(key) && /(s|secret)$/i.test(parent);
  return isSecretKey(key) || isEntry || SECRET_FORMS.some(form => form.test(String(value)));
}
