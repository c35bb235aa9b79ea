import type * as onnxRuntime from 'onnxruntime-web';

export type RuntimeName = 'node' | 'web';

export interface Values<Data = Float32Array | Int32Array> {
  data: Data;
  shape: readonly number[];
}

export type RunGraph = (inputs: Record<string, Values>) => Promise<Record<string, Values<Float32Array>>>;

/** The native runtime is too large to be a dependency, so a package install has only the WebAssembly one. */
async function loadRuntime(name?: RuntimeName): Promise<typeof onnxRuntime> {
  if (name === 'node') return import('onnxruntime-node');
  if (name !== 'web') return loadRuntime('node').catch(() => loadRuntime('web'));
  const runtime = await import('onnxruntime-web');
  runtime.env.wasm.numThreads = 1;
  return runtime;
}

/** Opens an ONNX graph on the calling thread alone, in the fastest runtime that is installed unless one is named. */
export async function openGraph(graph: Uint8Array, runtimeName?: RuntimeName): Promise<RunGraph> {
  const { InferenceSession, Tensor } = await loadRuntime(runtimeName);
  const session = await InferenceSession.create(graph, {
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    logSeverityLevel: 3,
  });
  return async (inputs) => {
    const feeds = Object.entries(inputs).map(
      ([name, { data, shape }]) => [name, new Tensor(data as Float32Array, shape)] as const,
    );
    const outputs = Object.entries(await session.run(Object.fromEntries(feeds)));
    return Object.fromEntries(
      outputs.map(([name, { data, dims }]) => [name, { data: data as Float32Array, shape: dims }]),
    );
  };
}
