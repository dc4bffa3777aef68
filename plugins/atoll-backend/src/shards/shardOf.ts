import { crc32 } from 'node:zlib';

/** The table `shards` has this many rows, and stored orders name them. */
export const SHARDS = 256;

/** @param group A cluster's name, a project's, or that of a resource outside projects. */
export const shardOf = (group: string) => crc32(group) % SHARDS;
