/** Where an API server is and how to sign in to it. Certificates and keys are PEM text. */
export interface KubeConnection {
  server: string;
  /** Stands for the address in messages. */
  label?: string;
  /** Without it, the system's certificate authorities are trusted. */
  ca?: string;
  /** The name to expect in the server's certificate, when it differs from the address. */
  serverName?: string;
  /** Of an HTTP proxy. Without it, HTTPS_PROXY and NO_PROXY apply. */
  proxyUrl?: string;
  /** For a server that is near: a try to connect that takes longer is made anew. */
  redialAfterMs?: number;
  token?: string;
  /** Read again for every request, since the kubelet rotates such files. */
  tokenFile?: string;
  clientCertificate?: string;
  clientKey?: string;
}
