import { Readable } from 'node:stream';
import { z } from 'zod';
import { exportRequestSchema, uploadSchema, uploadStatusSchema } from '#core/api/transfer';
import { defineRoute } from '../route';

const DOWNLOADS = {
  threads: { name: 'threads.jsonl', type: 'application/jsonl' },
  pairs: { name: 'pairs.jsonl', type: 'application/jsonl' },
  csv: { name: 'pairs.csv', type: 'text/csv; charset=utf-8' },
};

export const transferRoutes = [
  defineRoute({
    method: 'GET',
    path: '/api/v1/export',
    role: 'admin',
    summary: 'The threads in the thread format, or their question and answer pairs',
    input: exportRequestSchema,
    produces: 'application/jsonl',
    handle({ services, viewer, input }) {
      const { name, type } = DOWNLOADS[input.format];
      const text = Readable.from(services.transfer.exportText(viewer, input), { objectMode: false });
      return new Response(Readable.toWeb(text) as ReadableStream, {
        headers: { 'content-type': type, 'content-disposition': `attachment; filename="${name}"` },
      });
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/imports',
    role: 'admin',
    summary: 'The latest uploads, and how each went',
    output: z.object({ imports: z.array(uploadStatusSchema) }),
    handle: ({ services, viewer }) => ({ imports: services.uploads.list(viewer) }),
  }),
  defineRoute({
    method: 'POST',
    path: '/api/v1/imports',
    role: 'admin',
    summary: 'Import the file that is the body of the request, in the background',
    takesFile: true,
    input: uploadSchema,
    output: uploadStatusSchema,
    handle: ({ services, viewer, input, request }) =>
      services.uploads.receive(
        viewer,
        input,
        (request.body ?? Readable.from([])) as AsyncIterable<Uint8Array>,
      ),
  }),
];
