import { pack, unpack } from 'msgpackr';
import { z } from 'zod';
import { UnburyError } from '#core/errors';
import { bytesSchema, linearModelSchema } from './linear/linearModel';

/** Turns a score into calibrated log-odds: the score times the first number, plus the second. */
const lineSchema = z.tuple([z.number(), z.number()]);
const calibrationSchema = z.object({ answer: lineSchema, solution: lineSchema });
export type Calibration = z.infer<typeof calibrationSchema>;

const network = {
  vocabulary: z.array(z.string()),
  /** In ONNX. */
  graph: bytesSchema,
  /** The logits that TensorFlow.js gave for `samplePassage`. */
  sampleOutputs: z.array(z.number()),
};

const scorerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread'), ...network, phrases: linearModelSchema }),
  z.object({
    type: z.literal('recurrent'),
    ...network,
    tMax: z.int().positive(),
    readsQuestion: z.boolean(),
  }),
  z.object({ type: z.literal('ngrams'), weights: linearModelSchema, readsQuestion: z.boolean() }),
]);
export type ScorerData<Type = string> = Extract<z.infer<typeof scorerSchema>, { type: Type }>;

const modelSchema = z.object({
  /** Goes up whenever tokens, signals or inputs change, since older weights would then misread them silently. */
  format: z.literal(1),
  scorer: scorerSchema,
  calibration: calibrationSchema,
  /** False when no training label gave a kind, so that the model can tell answers only. */
  knowsKinds: z.boolean(),
  /** For threads that are not in English. */
  signalsOnly: linearModelSchema,
});
export type Model = Omit<z.infer<typeof modelSchema>, 'format'>;

export function encodeModel(model: Model): Uint8Array {
  return pack({ format: modelSchema.shape.format.value, ...model });
}

export function decodeModel(bytes: Uint8Array): Model {
  return decode(
    bytes,
    modelSchema,
    'That is not a model that this version of Unbury can read; make one with "unbury train".',
  );
}

export function decode<Value>(bytes: Uint8Array, schema: z.ZodType<Value>, complaint: string): Value {
  try {
    return schema.parse(unpack(bytes));
  } catch (error) {
    throw new UnburyError('invalid', complaint, { cause: error });
  }
}
