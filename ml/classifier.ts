import type { Prediction, Thread } from '#core/thread';

/** A model as one blob, so that it can be kept in a file, in SQLite or in Redis. */
export interface ModelFile {
  /** A hash of the bytes. Each prediction records it. */
  version: string;
  bytes: Uint8Array;
}

export interface ThreadPrediction {
  /** One for each post after the question, in order. */
  replies: Prediction[];
  /** False when the thread is in another language, and so was judged by thread signals alone. */
  isEnglish: boolean;
}

/** One thing that moved a prediction, in plain words. */
export interface Reason {
  text: string;
  /** The words of the reply that it is about, as they stand in the text. */
  phrase?: string;
  /** How far it moved the answer probability, from -1 to 1. */
  effect: number;
}

export interface Classifier {
  label(threads: readonly Thread[]): Promise<ThreadPrediction[]>;
  /** The strongest reasons first, for the post at `postIndex` of `thread.posts`. */
  explain(thread: Thread, postIndex: number): Promise<Reason[]>;
}
