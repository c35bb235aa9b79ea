import { createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Upload, UploadStatus } from '#core/api/transfer';
import { isUnburyError, messageOf, UnburyError } from '#core/errors';
import { requireRole, type Viewer } from '#core/viewer';
import { recordAction } from '#store/audit';
import type { ServiceContext } from './context';
import { createTransferService } from './transfer';

const MAX_GIGABYTES = 4;
const STATUSES_KEPT = 10;

export interface UploadsService {
  /** Resolves once the file has arrived. It is then imported in the background, and deleted. */
  receive(viewer: Viewer, upload: Upload, bytes: AsyncIterable<Uint8Array>): Promise<UploadStatus>;
  /** The latest uploads since the site started, newest first. */
  list(viewer: Viewer): UploadStatus[];
}

export function createUploadsService(context: ServiceContext): UploadsService {
  const transfer = createTransferService(context);
  const uploadsFolder = join(context.store.folder, 'uploads');
  const statuses: UploadStatus[] = [];
  /** What a stopped site left behind is cleared before the first upload. */
  let ready: Promise<unknown> | undefined;

  async function importUpload(
    viewer: Viewer,
    folder: string,
    file: string,
    upload: Upload,
    status: UploadStatus,
  ): Promise<void> {
    try {
      status.sentence = await transfer.importFiles(
        viewer,
        [file],
        upload,
        ({ done, total }) => (status.progress = done / total),
      );
      Object.assign(status, { state: 'done', progress: 1 });
    } catch (error) {
      Object.assign(status, { state: 'failed', sentence: messageOf(error).replaceAll(folder + sep, '') });
    }
    await rm(folder, { recursive: true, force: true });
  }

  return {
    async receive(viewer, upload, bytes) {
      requireRole(viewer, 'admin');
      await (ready ??= rm(uploadsFolder, { recursive: true, force: true }));
      await mkdir(uploadsFolder, { recursive: true });
      const folder = await mkdtemp(uploadsFolder + sep);
      // The name tells which site a Stack Exchange dump is of, and must not lead out of the folder.
      const file = join(folder, upload.name.replace(/[^\w.-]+|^\.+/g, '_'));
      try {
        await pipeline(capped(bytes), createWriteStream(file));
      } catch (error) {
        await rm(folder, { recursive: true, force: true });
        throw isUnburyError(error)
          ? error
          : new UnburyError('unavailable', `The upload broke off (${messageOf(error)}); send it again.`);
      }
      recordAction(context.store, viewer, { action: 'import', summary: `uploaded ${upload.name}` });
      const status: UploadStatus = {
        id: (statuses[0]?.id ?? 0) + 1,
        name: upload.name,
        state: 'reading',
        progress: 0,
        sentence: 'Reading it.',
      };
      statuses.unshift(status);
      statuses.splice(STATUSES_KEPT);
      importUpload(viewer, folder, file, upload, status).catch((error: unknown) =>
        context.log.warn({ err: error }, 'An upload was not deleted'),
      );
      return { ...status };
    },

    list(viewer) {
      requireRole(viewer, 'admin');
      return statuses.map((status) => ({ ...status }));
    },
  };
}

async function* capped(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of bytes) {
    if ((size += chunk.length) > MAX_GIGABYTES * 2 ** 30) {
      throw new UnburyError(
        'too-large',
        `The upload is over ${MAX_GIGABYTES} GB; import it with \`unbury import\` on the server.`,
      );
    }
    yield chunk;
  }
}
