export interface Progress {
  /** What is being done, such as "Training". A new task starts a new bar. */
  task: string;
  done: number;
  total: number;
  detail?: string;
}

export type ReportProgress = (progress: Progress) => void;
