import { join } from 'node:path';
import { UnpackedImages } from '../../lab/nodes/UnpackedImages';
import { Host } from './Host';

/** The machines that belong to no cluster of the lab's own. */
export class Hosts {
  running = new Map();
  // The lab's clusters take their addresses from the other end.
  #slot = 254;

  constructor(lab, images) {
    const { supervisor, images: usual } = lab.facilities;
    const all = [...Object.values(usual), ...images];
    const unpacked = new UnpackedImages(join(lab.dir, 'host-images'), all, supervisor);
    this.parts = { lab, images, unpacked };
  }

  async start(name, version) {
    const host = new Host(name, this.#slot--, this.parts);
    this.running.set(name, host);
    await host.boot(version);
    return host;
  }

  async destroy(name) {
    await this.running.get(name)?.destroy();
    this.running.delete(name);
  }
}
