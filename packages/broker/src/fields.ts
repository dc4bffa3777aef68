import * as z from 'zod';

export const label = z.string().regex(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/);
export const portNumber = z.int().min(1).max(65535);

/** A label's key, an annotation's key, or an application protocol. */
export const qualifiedName = z
  .string()
  .regex(
    /^((?=[^/]{1,253}\/)[a-z0-9]+(-+[a-z0-9]+)*(\.[a-z0-9]+(-+[a-z0-9]+)*)*\/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/,
  );

export const labelValue = z.string().regex(/^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$/);

export const port = z.object({
  name: label.optional(),
  protocol: z.enum(['TCP', 'UDP', 'SCTP']),
  port: portNumber,
  targetPort: z.union([portNumber, z.string()]).optional(),
  // The API server's patterns cannot look ahead, so it checks only the length.
  appProtocol: qualifiedName.max(317).meta({ pattern: undefined }).optional(),
});

export type RecordPort = z.infer<typeof port>;
